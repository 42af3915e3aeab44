"""A step that is written in one place rolls, prints, is bounded and has exact odds."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from dicehall.chance.answers import answer
from dicehall.dice import DiceError, Parsed, evaluate, parse_text
from dicehall.dice.core.ranges import PoolRange, Range
from dicehall.dice.core.stages import StageStep
from dicehall.dice.syntax.build import with_step


class CancelPairs(StageStep):
    """Equal dice cancel each other, two by two."""

    is_symmetric = True

    def work(self, pool):
        unpaired = {}
        for die in pool.kept():
            if twin := unpaired.pop(die.value, None):
                die.kept = twin.kept = False
            else:
                unpaired[die.value] = die

    def bounds(self, pool, die):
        return PoolRange(Range(0, pool.size.high, False), pool.each)

    def spelling(self):
        return "cancel"


def cancelling(text, step=CancelPairs):
    return Parsed(with_step(parse_text(text).tree, step()))


def unpaired_sum(faces):
    return sum(face for face, count in Counter(faces).items() if count % 2)


def test_it_rolls_and_prints_within_its_bounds():
    parsed, rng = cancelling("4d4min2"), random.Random(1)
    assert parsed.extent.range.ends == (0, 16)
    assert str(evaluate(cancelling("3d1"))) == "3d1cancel ([1], [1], 1) = 1"
    for _ in range(50):
        roll = evaluate(parsed, rng)
        assert roll.total == unpaired_sum(die.value for die in roll.terms[0].dice)
    with pytest.raises(DiceError, match="word dice"):
        cancelling('2d{"a", "b"}')


def test_its_odds_are_exact():
    [(_, odds)] = answer(cancelling("4d4min2"))
    expected = Counter(map(unpaired_sum, product((2, 2, 3, 4), repeat=4)))
    assert odds.sampled_within is None
    found = {total: Fraction(weight, odds.below[-1]) for total, weight in odds.weighted()}
    assert found == {total: Fraction(ways, 4**4) for total, ways in expected.items()}


def test_its_odds_are_sampled_unless_it_says_that_order_does_not_matter():
    class Ordered(CancelPairs):
        is_symmetric = False

    [(_, odds)] = answer(cancelling("2d2", Ordered), 0.3)
    assert odds.sampled_within is not None
    assert list(odds.totals) == [0, 3]
