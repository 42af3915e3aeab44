import os
from fractions import Fraction

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dicehall import odds
from dicehall.chance.exact import plan_exact
from dicehall.chance.moments import moments_of
from dicehall.chance.odds import Moments
from dicehall.chance.planners import uniform
from dicehall.dice import parse_text
from tests.chance.brute_force import TooManyPathsError, enumerate_odds, explosion_cap
from tests.dice.cases import each_case
from tests.dice.strategies import expressions, terms, valid

EXAMPLES = int(os.environ.get("DICEHALL_EXAMPLES", "250"))


@each_case
def test_the_published_cases(case):
    found = odds(case["expression"])
    assert found.exact
    assert found.min == int(case["min"])
    assert not case["max"] or found.max == int(case["max"])
    assert found.mean == pytest.approx(float(case["mean"]), abs=1e-7)
    if case["chance"]:
        assert found.chance == pytest.approx(float(case["chance"]), abs=1e-7)


def check_against_the_roller(parsed, most_paths=3000):
    expected = enumerate_odds(parsed, most_paths)
    plan = plan_exact(parsed.tree)
    weights = plan.run()
    assert {total: Fraction(w, weights.total()) for total, w in weights.items()} == expected
    assert moments_of(parsed.tree) == Moments.of(weights)
    assert Moments.of(weights).mean == sum(total * p for total, p in expected.items())
    low, high = min(expected), max(expected)
    assert parsed.extent.range.low <= low and high <= parsed.extent.range.high
    assert not parsed.extent.range.tight or (low, high) == parsed.extent.range.ends
    # The estimate of the cost rests on the shape being an upper bound.
    assert plan.shape.low <= low and high <= plan.shape.high
    assert len(expected) <= plan.shape.totals
    assert all((total - plan.shape.low) % (plan.shape.step or 1) == 0 for total in expected)


def check_if_small(text, cap):
    with explosion_cap(cap):
        try:
            check_against_the_roller(valid(text))
        except TooManyPathsError:
            assume(False)


@settings(max_examples=2 * EXAMPLES)
@given(terms(4, 4), st.integers(2, 3))
def test_a_term_matches_brute_force(text, cap):
    check_if_small(text, cap)


@settings(max_examples=EXAMPLES)
@given(expressions(terms(2, 3), 4))
def test_an_expression_matches_brute_force(text):
    check_if_small(text, 2)


@pytest.mark.parametrize(
    "text",
    [
        *["3d4!2kh2", "3d4!2dl1", "3d4!<2dh1", "3d3!dh1dl1", "3d3!pkh2", "2d4!pdl1", "2d4!p2kl2"],
        *["2d4!p>2dh1dl1", "3d3!!dh1dl1", "2d4!!cs>4f1", "2d4!pcs3", "3d4!kh2cs>2f1", "5d4dh1dl2"],
        *[
            "(3*WildDie(2)).kh(2)",
            "(2*WildDie(3)).dl(1)",
            "WildDie(3, n=3, whole_pool=False).kl(2)",
        ],
        *["WildDie(3).times(Die(3)).kh(2)", "(d3)d3!", "(d4)d4kh2", "(d3-1)d3!p", "2d4r1ro2min3!"],
        *["3d{1,1000000000000,5}kh2", "2d{1,999999}!", "d6*1000000000+2d6", "-(d6*99999+d6)"],
        *["(5*WildDie(2, whole_pool=False)).dl(1)", "5d2!pdh1", "7d3!2dl2", "6d3!2dh1cs>1f1"],
        *["3d{2,4,6}kl2", "4d{0,10,20,30}kh3", "d6*d6*d6", "abs(2*1d6-7)", "d20/(d4-5)", "3d17"],
    ],
)
def test_each_method_matches_brute_force(text):
    with explosion_cap(2):
        check_against_the_roller(parse_text(text), most_paths=100_000)


def as_fractions(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


@settings(max_examples=60)
@given(st.integers(1, 14), st.integers(2, 24), st.data())
def test_keeps_match_icepool(dice, sides, data):
    low = data.draw(st.integers(0, dice - 1))
    high = data.draw(st.integers(0, dice - 1 - low))
    die, modifier = data.draw(
        st.sampled_from(
            [
                (icepool.d(sides), ""),
                (icepool.d(sides), ""),
                (icepool.d(sides).reroll([1], depth=1), "ro1"),
                (icepool.d(sides).map(lambda face: max(face, 2)), "min2"),
            ]
        )
    )
    for drop_low, drop_high in ((low, high), (low, 0), (0, high)):
        expected = die.pool(dice)[drop_low : dice - drop_high].sum()
        found = odds(f"{dice}d{sides}{modifier}dl{drop_low}dh{drop_high}")
        assert dict(found.items()) == as_fractions(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("20d20kh10", lambda: icepool.d20.highest(20, 10)),
        ("12d30", lambda: 12 @ icepool.d(30)),
        ("3d6!!", lambda: 3 @ icepool.d6.explode(depth=40)),
        ("3d4!!kh2", lambda: icepool.d4.explode(depth=40).highest(3, 2)),
        ("d10!>8", lambda: icepool.d10.explode([9, 10], depth=40)),
        ("(2d6)d8", lambda: (2 @ icepool.d6) @ icepool.d8),
        ("3d6*2d8/d4", lambda: (3 @ icepool.d6) * (2 @ icepool.d8) // icepool.d4),
    ],
)
def test_larger_rolls_match_icepool(text, expected):
    assert dict(odds(text).items()) == as_fractions(expected())


@pytest.mark.parametrize(("sides", "dice"), [(2, 1), (2, 9), (16, 3), (17, 4), (100, 7)])
def test_the_recurrence_for_sums_matches_convolution(sides, dice):
    assert uniform.sum_weights(sides, dice) == list((dice @ icepool.d(sides)).quantities())


def test_rolls_that_icepool_cannot_finish_are_exact():
    plain = odds("60d1000")
    assert plain.exact and plain.mean == 30030 and plain.p(61) == Fraction(60, 1000**60)
    best = odds("10d1000kh3")
    assert best.exact and best.p(3) == Fraction(1, 1000**10)
    # The highest three and the lowest seven make up the whole pool.
    assert best.mean + odds("10d1000kl7").mean == 5005
