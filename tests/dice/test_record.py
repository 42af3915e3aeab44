import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicehall.dice import evaluate, parse_text
from dicehall.dice.core.term_summary import summary_of
from tests.dice.strategies import terms, valid


class Highest(random.Random):
    """Always draws a d2's 2."""

    def getrandbits(self, width):
        return 1


@pytest.mark.parametrize(
    ("text", "dice", "total"),
    [
        ("d2!", 41, 82),
        ("60d2!", 100, 200),
        ("61d2!", 141, 282),
        ("2d2!!", 2, 164),
        ("2d2!p", 82, 84),
        ("3*WildDie(2)", 123, 246),
        ("3*WildDie(2, whole_pool=False)", 43, 86),
    ],
)
def test_explosions_stop_at_their_cap_and_say_so(text, dice, total):
    parsed = parse_text(text)
    roll = evaluate(parsed, Highest())
    assert (len(roll.terms[0].dice), roll.total) == (dice, total)
    assert roll.capped
    assert "cap" in str(roll)
    assert parsed.extent.range.high == total


@pytest.mark.parametrize(
    ("text", "multipliers", "modifier"),
    [
        ("3d6*2 + d8 - d4 + 2*3 - 1", [2, 1, -1], 5),
        ("-(d6+2) + 3*1d6", [-1, 3], -2),
        ("max(d6,d8)+2", [1, 1], 0),
        ("2*(1d6+3)", [1], 0),
        ("8d6/2+1", [1], 0),
        ("(1d4)d6+1", [1, 1], 0),
        ("5", [], 5),
    ],
)
def test_only_a_plain_sum_has_multipliers_and_a_modifier(text, multipliers, modifier):
    roll = evaluate(parse_text(text), random.Random(3))
    assert [term.multiplier for term in roll.terms] == multipliers
    assert roll.modifier == modifier
    for term in roll.terms:
        assert term.subtotal == term.multiplier * sum(die.value for die in term.dice)


@pytest.mark.parametrize(
    ("text", "success", "margin", "verdict"),
    [
        ("10 vs 10", True, 0, "success on the number"),
        ("10 > 12", False, -2, "failure by 2"),
        ("10 < 12", True, 2, "success by 2"),
        ("10 <= 9", False, -1, "failure by 1"),
        ("10", None, None, ""),
    ],
)
def test_stakes_are_won_on_the_number(text, success, margin, verdict):
    roll = evaluate(parse_text(text))
    assert (roll.success, roll.margin, roll.verdict) == (success, margin, verdict)


def test_only_kept_dice_crit_or_fumble():
    dice = evaluate(parse_text("4d6dh1dl1"), random.Random(42)).terms[0].dice
    assert [(die.crit, die.fumble) for die in dice] == [(1, 0), (0, 1), (0, 0), (0, 0)]


@settings(max_examples=300)
@given(terms(5, 6), st.integers(0, 999))
def test_the_dice_on_record_add_up_to_the_total(text, seed):
    parsed = valid(text)
    roll = evaluate(parsed, random.Random(seed))
    score = summary_of(parsed.tree).score
    assert sum(score(die.value) for die in roll.terms[-1].dice if die.kept) == roll.total
    for index, die in enumerate(roll.terms[-1].dice):
        assert die.exploded == (die.cause is not None and die.cause < index)
        assert set(die.landed + die.rerolled) <= set(parsed.tree.faces)
