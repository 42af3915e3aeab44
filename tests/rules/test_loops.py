"""The exact odds of calls that come back to themselves."""

import json
import random
from collections import Counter
from fractions import Fraction
from math import comb, sqrt

import icepool
import pytest

from dicehall import DiceError, combine, odds
from dicehall.chance.answers import exact_answer
from dicehall.chance.budget import TooCostlyError
from dicehall.chance.rules.loops import linear
from dicehall.cli.odds import main
from dicehall.dice import parse_text

FAILURES = "def go = if d2 == 1 then 0 else 1 + go; "
# What an arm does with the result of its call: in a rule, and in Python.
USES = {
    "{}": lambda value: [value],
    "1 + {}": lambda value: [value + 1],
    "{} + d{{0,2}}": lambda value: [value, value + 2],
    "{} - 1": lambda value: [value - 1],
    "1 - {}": lambda value: [1 - value],
    "max(d2, {})": lambda value: [max(1, value), max(2, value)],
    "mod({} + 1, 3)": lambda value: [(value + 1) % 3],
    "(let r = {}; if r > 1 then r else 0)": lambda value: [value * (value > 1)],
}
TAIL_CALLS, RISING, FALLING, LINEAR, FINITE = (
    [list(USES)[place] for place in places]
    for places in ([0], [0, 1, 2], [0, 3], [0, 1, 3, 4], [0, 4, 6, 7])
)


def some_chain(rng, uses):
    """For each state three arms: a number, or a use and the state that it calls."""
    size = rng.randint(1, 4)
    return [
        [rng.randint(-1, 3), *[(rng.choice(uses), rng.randrange(size)) for _ in range(2)]]
        for _ in range(size)
    ]


def written(arms):
    texts = [str(arm) if type(arm) is int else arm[0].format(f"go({arm[1]})") for arm in arms]
    return f"lookup(d{len(arms)}, {', '.join(f'{n}: {t}' for n, t in enumerate(texts, 1))})"


def rule_of(bodies):
    arms = ", ".join(f"{state}: {body}" for state, body in enumerate(bodies))
    return f"def go(s) = lookup(s, {arms}); go(0)"


def one_step(arms, known):
    chances = Counter()
    for arm in arms:
        if type(arm) is int:
            chances[arm] += 1 / len(arms)
            continue
        for value, p in known[arm[1]].items():
            for result in (results := USES[arm[0]](value)) if p > 1e-17 else ():
                chances[result] += p / len(results) / len(arms)
    return chances


def mean_of(chances):
    return sum(value * p for value, p in chances.items())


def check_against(found, expected):
    assert found.exact and found.tail < 1e-12
    assert sum(p for _, p in found.items()) + found.tail == 1
    for value in {*expected, *dict(found.items())}:
        assert found.p(value) == pytest.approx(expected[value], abs=1e-11)
    variance = sum((value - mean_of(expected)) ** 2 * p for value, p in expected.items())
    assert (found.mean, found.stdev**2) == pytest.approx((mean_of(expected), variance), abs=1e-9)


@pytest.mark.parametrize(
    "uses", [TAIL_CALLS, RISING, FALLING, LINEAR, FINITE, [*TAIL_CALLS, "max(d2, {})"]], ids=str
)
def test_random_loops_match_going_round_them(uses):
    for seed in range(8):
        chain = some_chain(random.Random(seed), uses)
        known = [{} for _ in chain]
        for _ in range(90):
            known = [one_step(arms, known) for arms in chain]
        check_against(odds(rule_of(map(written, chain))), known[0])


@pytest.mark.parametrize("uses", [TAIL_CALLS, RISING, FALLING, LINEAR], ids=str)
def test_random_choices_in_loops_match_value_iteration(uses):
    for seed in range(8):
        rng = random.Random(seed)
        first = some_chain(rng, uses)
        # The other option of each state has another number, and calls the same states otherwise.
        second = [[rng.randint(-1, 3), *[(rng.choice(uses), s) for _, s in a[1:]]] for a in first]
        picks = [rng.choice([max, min]) for _ in first]
        known = [{} for _ in first]
        for _ in range(80):
            known = [
                pick((one_step(arms, known) for arms in both), key=lambda c: round(mean_of(c), 10))
                for pick, *both in zip(picks, first, second, strict=True)
            ]
        bodies = [
            f"{'best' if pick is max else 'worst'}({written(one)}, {written(other)})"
            for pick, one, other in zip(picks, first, second, strict=True)
        ]
        assert odds(rule_of(bodies)).mean == pytest.approx(mean_of(known[0]), abs=1e-8)


def test_every_listed_chance_is_exact():
    found = odds("def go(n) = if n == 0 then 0 else 1 + go(n - (d3 == 1)); go(4)")
    p = Fraction(1, 3)
    assert all(share == comb(n - 1, 3) * p**4 * (1 - p) ** (n - 4) for n, share in found.items())
    assert (found.mean, found.min, found.stdev) == (12, 4, sqrt(24))
    assert found.tail < Fraction(1, 10**12) <= found.tail + found.p(found.max)
    assert found.at_least(4) == 1 and found.at_least(5) == 1 - p**4
    falling = odds("def go = let x = d6; best(x, go - 1); go")
    assert falling.at_most(6) == 1 and falling.p(6) == Fraction(1, 6) and falling.max == 6


@pytest.mark.parametrize("most_fill", [150, -1])
def test_a_tangled_chain_matches_icepool(monkeypatch, most_fill):
    monkeypatch.setattr(linear, "_MOST_FILL", most_fill)
    rule = "def go(s) = if s < 2 then {} else {} go(mod(s * d4 + d6, 17)); go(5)"

    def step(s):
        return s if s < 2 else (s * icepool.d4 + icepool.d6) % 17

    ends = icepool.Die([5]).map(step, repeat="inf")
    assert odds(rule.format("s", "")).p(1) == ends.probability(1)
    rounds = odds(rule.format(0, "1 +"))
    assert rounds.mean == icepool.Die([5]).mean_time_to_absorb(step)
    assert rounds.at_most(6) == icepool.Die([5]).map(step, repeat=6).probability("<", 2)


@pytest.mark.parametrize(
    ("roll", "mean", "variance"),
    [
        ("go + go", 2, 4),
        ("go - go", 0, 4),
        ("repeat(d3, go)", 2, Fraction(14, 3)),
        ("10 - go * 100", -90, 20_000),
        ("d2 * go", Fraction(3, 2), Fraction(21, 4)),
        ("min(go, 2)", Fraction(3, 4), Fraction(11, 16)),
        ("(go >= 3)", Fraction(1, 8), Fraction(7, 64)),
    ],
)
def test_what_is_made_of_endless_results_is_exact(roll, mean, variance):
    found = odds(FAILURES + roll)
    assert (found.mean, found.stdev) == (mean, sqrt(variance))
    assert bool(found.tail) == (roll[0] not in "m(")


def test_any_other_use_of_them_is_right_to_twenty_places():
    for roll, mean in (("max(go, go)", Fraction(5, 3)), ("(go)d6", Fraction(7, 2))):
        found = odds(FAILURES + roll)
        assert abs(found.mean - mean) < 1e-20 and 0 < found.tail < 1e-12
    assert abs(odds(FAILURES + "go vs go").chance - Fraction(2, 3)) < 1e-20
    assert odds(FAILURES + "go vs 3").chance == Fraction(1, 8)
    assert odds(FAILURES + "a: go > 3, b: 30d6")["b"].max == 180
    words = odds(FAILURES + '"{go} misses"')
    assert words.p("2 misses") == Fraction(1, 8) and 0 < words.tail < 1e-12


def test_a_very_long_list_is_rounded_but_its_moments_are_not():
    found = odds("def go = if d500 == 1 then 1 else 1 + go; go")
    assert found.mean == 500 and found.tail < 1e-12
    assert abs(found.p(900) - Fraction(499, 500) ** 899 / 500) < 1e-50


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("def go = let p = 2d3; if count(p == 1) then go else p; highest(go)", Fraction(11, 4)),
        ("def go(p) = if count(p == 6) then 0 else 1 + go(2d6); go(2d6)", Fraction(25, 11)),
        ("let p = 2d2; def go = if d2 <= highest(p) then 1 else 1 + go; go", Fraction(5, 4)),
        ("def go(roll x) = if x == 1 then 1 else 1 + go(x); go(d4)", 4),
        ("def go(x) = if x == 0 or x == 400 then x else go(x + d{-1,1}); go(7)", 7),
        ("def go(n) = if n == 0 then 0 else d2 + go(n - 1); go(300)", 450),
        ("def go(n) = if n == 0 then 0 else max(d2, go(n - 1)); go(300)", 2 - Fraction(1, 2**300)),
        ("def go = if d2 == 1 then 0 else (given d3 > 1; 1 + go); go", Fraction(2, 3)),
        (FAILURES + "def war = go + (if d2 == 1 then 0 else war); war", 2),
        (
            "def go = if d2 == 1 then (n: 0, w: d2) else (let r = go; n: r.n + 1, w: r.w); go.n",
            1,
        ),
    ],
)
def test_loops_with_pools_rolls_fields_and_depth(text, mean):
    found = odds(text)
    assert found.exact and found.mean == mean


def test_five_alike_take_the_published_number_of_throws():
    again = "go(pool(matched(p), (5 - count(matched(p)))d6))"
    found = odds(f"def go(p) = if count(matched(p)) == 5 then 1 else 1 + {again}; go(5d6)")
    assert found.mean == Fraction(191283, 17248)
    assert float(found.at_most(3)) == pytest.approx(0.046028643)


def test_two_players_who_may_both_pass():
    roll = "(let r = d6; if r == 1 then 1 - pig(you, me, 0) else pig(me, you, pot + r))"
    hold = "1 - pig(you, me + pot, 0)"
    found = odds(
        f"def pig(me, you, pot) = if me + pot >= 10 then 1 else best({roll}, {hold}); pig(0,0,0)"
    )
    wins = Counter()

    def win(me, you, pot):
        return 1 if me + pot >= 10 else wins[me, you, pot]

    states = [(me, you, pot) for me in range(10) for you in range(10) for pot in range(10 - me)]
    for _ in range(40):
        for me, you, pot in reversed(states):
            rolled = (1 - win(you, me, 0) + sum(win(me, you, pot + r) for r in range(2, 7))) / 6
            wins[me, you, pot] = max(rolled, 1 - win(you, me + pot, 0) if pot else 0)
    assert found.mean == pytest.approx(wins[0, 0, 0], abs=1e-9)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def go(n) = if n then 1 else go(d1 - 1); go(d3 - 1)", "go calls itself for ever is 1/3"),
        (
            "def go(n) = if n == 0 or d2 == 1 and n < 3 then 1 else 1 + go(min(3, n + 1)); go(1)",
            "1/4",
        ),
        ("def go(n) = if n == d1 then 1 else go(n); let x = go(2); 5", "never ends"),
        ("def go = let x = d6; best(x, go + 1); go", "never ends: go, with the best play, calls"),
        ("def go = let x = d6; best(go, x); go", "never ends"),
        ("def go(n) = if n then 6 / (d6 - 1 + n - 1) else go(d2 - 1); go(0)", "zero"),
        ("def go(n) = if n == 0 then d2 else 2 * go(n - 1); go(100)", "10\\^18"),
    ],
)
def test_a_loop_that_may_fail_or_never_end_is_refused(text, words):
    with pytest.raises(DiceError, match=words):
        odds(text)


@pytest.mark.parametrize(
    "text",
    [
        "def go(x, y) = if x == 0 and y == 0 then 0 else go(x + d{-1,1}, y + d{-1,1}); go(2, 2)",
        "def go(n) = if d6 == 6 then n else go(n + 1); go(1)",
        "def go = if d3 == 1 then go + go else 1; go",
        "def go = if d2 == 1 then 1 else 2 * go; go",
        "def go = if 1000d6 == 6000 then 1 else 1 + go; go",
        FAILURES + "go + 999999999999999999",
    ],
)
def test_what_has_no_finite_system_is_left_to_a_sample(text):
    with pytest.raises(TooCostlyError):
        exact_answer(parse_text(text))


def test_the_tail_is_shown_and_kept_out_of_other_rolls(capsys):
    found = odds(FAILURES + "go")
    assert found.tail == Fraction(1, 2**40) and odds("d6").tail == 0
    assert "a tail of 9.1e-13 is not listed" in str(found) and "tail" in found._repr_html_()
    main([FAILURES + "go", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert (printed["exact"], printed["tail"], printed["max"], printed["mean"]) == (
        True,
        2**-40,
        39,
        1,
    )
    for use in (lambda: found + 1, lambda: combine(abs, found)):
        with pytest.raises(DiceError, match="end"):
            use()
