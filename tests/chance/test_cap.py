"""The cap on explosions is mentioned exactly when it moves a printed figure."""

from fractions import Fraction

import pytest

from dicehall.chance.answers import answer
from dicehall.chance.cap import cap_chance
from dicehall.chance.odds import leaves
from dicehall.dice import parse_text


def fields(text, seconds=10):
    return dict(leaves(answer(parse_text(text), seconds)[0][1]))


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("40d6!>=4", 280),
        ("d6!!>=2", 21),
        ("(d40)d6!>=4", 143.5),
        ("def pool_of(n) = (n)d6!>=4; if d2 == 1 then pool_of(40) else 0", 140),
        ("let p = 30d2!; count(p == 2)", 30),
    ],
)
def test_it_is_mentioned_with_the_mean_that_would_have_been(text, mean):
    odds = fields(text, 60)[""]
    assert odds.capped and odds.moments.mean < mean - 0.001
    assert odds.uncapped_mean is None or float(odds.uncapped_mean) == pytest.approx(mean)


@pytest.mark.parametrize(
    "text",
    [
        *["d6!", "d2!", "60d6!", "5d10!!kh3", "d6! vs 100", "40d6!o>=4", "3d6!{6}upto2"],
        # These reach the cap often, and it makes no difference.
        *["min(40d6!>=4, 50)", "let p = 30d2!; (count(p == 2) > 3)"],
    ],
)
def test_it_is_not_mentioned_where_it_changes_nothing(text):
    assert not fields(text)[""].capped


def test_only_the_fields_and_stakes_that_it_moves_are_marked():
    found = fields("wild: 40d6!>=4, tame: 3d6!")
    assert found["wild"].capped and not found["tame"].capped
    assert fields("d6! vs 250")[""].capped


@pytest.mark.parametrize(
    "text", ["1000d100!>=40", "def go(n) = if d2 > 1 then go(n + 1) else n; go(0) + 9d6!>1"]
)
def test_a_sample_mentions_it_too(text):
    odds = fields(text, 0.05)[""]
    assert odds.samples and odds.capped


def test_the_chance_of_reaching_it():
    assert cap_chance(parse_text("d2!").tree, 1, 1) == pytest.approx(Fraction(1, 2**41))
    # 41 or more of 81 coins, which is as likely as not.
    assert cap_chance(parse_text("d2!").tree, 41, 41) == pytest.approx(0.5)
