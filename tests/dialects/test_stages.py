"""Our own spellings for steps out of the usual order."""

import random

import pytest

import dicehall
from dicehall.chance.answers import exact_answer
from dicehall.chance.budget import TooCostlyError
from dicehall.dice import DiceError, Roll, evaluate, parse_text
from dicehall.dice.roll.again import reroll
from tests.chance.brute_force import TooManyPathsError, enumerate_odds, explosion_cap

MODIFIERS = """~ ~ ~ ro1 ro>2 min2 max2 !3 !o !<2 kh1 kl2 dl1 cs>1 cs3f1
only{>1} except{2} only{h1,l1}
except{h1,1} ro{l1} ro{<3}upto1 r{1}upto2 !o{3}upto1 !o{h2} !{h1} !{>1}upto2 as{1:-face}
r{l1}upto2 r{h2}upto3 r{l1,3}upto2 as{even:1,else:0} as{<2:5} crit2 s""".split()  # noqa: SIM905


def test_the_exact_odds_are_those_of_the_roller_and_lie_within_the_bounds():
    rng, compared = random.Random(4), 0
    with explosion_cap(2):
        for _ in range(260):
            term = f"{rng.choice([1, 2, 3, '(d2)'])}d3{''.join(rng.choices(MODIFIERS, k=3))}"
            text = rng.choice([term, term, term, f"let p = {term}; count(p > 1) * 10 + nth(p, 1)"])
            try:
                parsed = parse_text(text)
                ((_, odds),) = exact_answer(parsed)
                expected = enumerate_odds(parsed, most_paths=300)
            except (DiceError, TooCostlyError, TooManyPathsError):
                continue
            assert {t: odds.between(t, t) for t in odds.totals} == expected, text
            assert parse_text(str(parsed)) == parse_text(parsed.spelled("D")) == parsed, text
            if span := parsed.extent.range:
                assert span.low <= min(expected) <= max(expected) <= span.high, text
            compared += 1
    assert compared > 150


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("d3r{l1}upto2", "dicehall"),
        ("3d3r{l1}upto3", "dicehall"),
        ("3d3r{l2}upto3", "dicehall"),
        ("3d3ro{h2}upto1", "dicehall"),
        ("3d3ro{l1,h1}upto1kh2", "dicehall"),
        ("2d3ro1!o~r{<3}upto1", "dicehall"),
        ("2d3as{odd:1,else:0}!o{3}r{l1}upto2kl2", "dicehall"),
        ("1d2oddxo2odddh3", "foundry"),
        ("3d3oddxo2dh1", "foundry"),
    ],
)
def test_steps_that_take_the_earliest_dice_are_exact(text, dialect):
    parsed = parse_text(text, dialect=dialect)
    ((_, odds),) = exact_answer(parsed)
    assert {t: odds.between(t, t) for t in odds.totals} == enumerate_odds(parsed)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("d6r1~!", 4 + 4.2 / 5),
        ("d6min3~r<4", 5),
        ("10d10ro1~!cs>=8", 10 * (0.33 + 0.11 / 3)),
        ("d20r{l1}upto30", 10.5),
        ("100d6only{>3}", 250),
        ("20d20ro{1}upto1", 210 + 9.5 * (1 - 0.95**20)),
    ],
)
def test_large_and_endless_terms_are_exact(text, mean):
    odds = dicehall.odds(text)
    assert odds.exact
    assert float(odds.mean) == pytest.approx(mean)


@pytest.mark.parametrize(
    ("text", "breakdown"),
    [
        ("4d6as{<3:-face}", "4d6as{<3:-face} (6, 1->-1, 1->-1, 6) = 10"),
        ("4d6ro{l1}", "4d6ro{l1} (6, 1r3, 1, 6) = 16"),
        ("4d6kl3~!", "4d6kl3~! (6!, 1, 1, [6], 3) = 11"),
    ],
)
def test_the_breakdown_tells_what_happened(text, breakdown):
    roll = evaluate(parse_text(text), random.Random(42))
    assert str(roll) == breakdown
    assert Roll.from_json(roll.to_json()) == roll


@pytest.mark.parametrize("text", ["9d6min3~ro<4", "9d6min4~!", "9d6ro{l2}!o{h1}as{<3:-face}"])
def test_dice_that_are_not_picked_to_be_thrown_again_keep_their_total(text):
    parsed = parse_text(text)
    for seed in range(20):
        roll = evaluate(parsed, random.Random(seed))
        assert reroll(parsed, roll, ()).total == roll.total


def test_marks_change_which_dice_stand_out_and_nothing_else():
    text = "30d20cs>19cf<2m3"
    (term,) = dicehall.roll(text, dialect="roll20", rng=random.Random(1)).terms
    values = [die.value for die in term.dice]
    assert term.subtotal == dicehall.roll("30d20", rng=random.Random(1)).total
    found = [(die.crit, die.fumble, die.marked) for die in term.dice]
    assert found == [(v >= 19, v <= 2, values.count(v) >= 3) for v in values]
    assert all(map(any, zip(*found, strict=True)))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6only{}", "braces pick dice"),
        ("4d6as{1}", "what dice are worth"),
        ("4d6r{l1}", "needs a limit"),
        ("4d6!{6}upto0", "from 1 to 1,000"),
        ("4d6!!~kh1", "do not go with ~"),
        ("4d6kh3~r<7", "never clear"),
        ("4d6kh3~!>0", "every face"),
        ("10000d6" + "~!>1" * 9, "draws"),
    ],
)
def test_refused(text, words):
    with pytest.raises(DiceError, match=words):
        parse_text(text)
