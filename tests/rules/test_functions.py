"""A built-in function is one record, and a user's name can hide it."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from rich.console import Console

from dicehall import DiceError, Rules, odds, roll
from dicehall.chance import answers
from dicehall.chance.rules import folds
from dicehall.cli import rules as rules_command
from dicehall.dice import parse_text
from dicehall.dice.core.functions import FUNCTIONS, NUMBERED_POOL, BuiltIn
from dicehall.dice.core.kinds import NUMBER
from dicehall.dice.core.pools import Pool
from dicehall.dice.core.ranges import Range
from dicehall.dice.syntax.sheets import GAMES_ONLY
from dicehall.sitting.completion import names_of, offer_at
from dicehall.tui.arena.help import HelpPane
from tests.rules.test_odds import agrees_with_the_roller, some_pool_rule


def ends(pool):
    return Pool(pool.members[:1] + pool.members[1:][-1:])


SPREAD_HELP = "The highest die less the lowest."


@pytest.fixture
def added():
    @BuiltIn(
        "spread(p)",
        SPREAD_HELP,
        required=(NUMBERED_POOL,),
        gives=NUMBER,
        bounds=lambda pool: Range(0, pool.each.high - pool.each.low, tight=False),
        uses=ends,
        singles_out=lambda _, pool: ends(pool),
    )
    def spread(pool):
        return pool.values[0] - pool.values[-1] if pool.values else 0

    # The least that a record can say, for a function that makes dice of its own.
    @BuiltIn("gaps(p)", "The steps between neighbouring dice.", (NUMBERED_POOL,))
    def gaps(pool):
        return Pool.of(map(int.__sub__, pool.values, pool.values[1:]))

    yield
    del FUNCTIONS["spread"], FUNCTIONS["gaps"]
    parse_text.cache_clear()


def test_an_added_function_is_checked_bounded_and_rolled(added):
    made = roll("spread(5d20)", rng=random.Random(3))
    dice = sorted(made.terms[0].dice, key=lambda die: die.value)
    assert made.total == dice[-1].value - dice[0].value
    assert [d.marked for d in dice] == [d.counts for d in dice] == [True, False, False, False, True]
    assert str(made).startswith("spread(5d20 (")
    assert parse_text("spread(5d20)").extent.range.ends == (0, 19)
    made = roll("highest(gaps(4d20))", rng=random.Random(3))
    values = sorted(die.value for die in made.terms[0].dice)
    assert made.total == max(map(int.__sub__, values[1:], values))
    assert all(die.counts for die in made.terms[0].dice)
    for text, words in [
        ("spread(3)", "spread needs a pool of numbered dice"),
        ("spread(3d6, 2)", r"is written spread\(p\)"),
        ("spraed(3d6)", "the nearest is spread"),
        ("6 / spread(2d6)", "includes zero"),
    ]:
        with pytest.raises(DiceError, match=words):
            roll(text)


@pytest.mark.parametrize(
    ("text", "worked"),
    [
        ("spread(4d6)", lambda a, b, c, d: d - a),
        (
            "let p = 4d6; spread(highest(p, 3)) * count(p == 6)",
            lambda *p: (p[3] - p[1]) * p.count(6),
        ),
        ("let p = 4d6; highest(gaps(p)) + p", lambda *p: max(map(int.__sub__, p[1:], p)) + sum(p)),
    ],
)
def test_an_added_function_has_exact_odds(added, text, worked):
    throws = Counter(worked(*sorted(throw)) for throw in product(range(1, 7), repeat=4))
    found = odds(text)
    assert found.exact
    assert dict(found.items()) == {value: Fraction(ways, 6**4) for value, ways in throws.items()}


def test_sorted_throws_are_enumerated_and_only_too_many_are_sampled(added):
    # 6**12 throws, of which 6,188 differ once sorted. The spread is 5 if a 1 and a 6 both show.
    found = odds("spread(12d6)")
    assert found.exact and found.p(5) == 1 - Fraction(2 * 5**12 - 4**12, 6**12)
    [(_, sampled)] = answers.answer(parse_text("spread(40d100)"), seconds=0.3)
    assert sampled.sampled_within.ends == (0, 99)


def test_an_added_function_is_in_the_help_and_the_completion(added, capsys):
    offer = offer_at("spr", 3, lambda _: names_of(GAMES_ONLY.entries()))
    assert (offer.rest, offer.about.usage, offer.about.help) == ("ead()", "spread(p)", SPREAD_HELP)
    Console(width=80).print(HelpPane.page())
    assert SPREAD_HELP in capsys.readouterr().out
    for words in ([], ["spread"]):
        assert rules_command.main(words) == 0
        assert SPREAD_HELP in capsys.readouterr().out


def test_a_fold_changes_only_the_speed(monkeypatch):
    assert set(folds.FOLDS) <= set(FUNCTIONS)
    monkeypatch.setattr(folds, "FOLDS", {})
    rng = random.Random(2)
    assert sum(agrees_with_the_roller(some_pool_rule(rng), 500) for _ in range(30)) > 15


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("def count(p) = p + 100; count(3d1)", 103),
        ("def repeat(a, b) = a - b; repeat(5, 2)", 3),
        ("def highest(n=7) = n; highest + highest() + highest(n=1)", 15),
        ("def spread(p) = 9; spread(2d1)", 9),
        ("(def mod(a, b) = 0; mod(7, 4)) + mod(7, 4)", 3),
        ("def f(count) = count + 1; f(2)", 3),
        # A name without parameters hides only the bare word.
        ("let pool = 3d1; pool(pool, d1)", 4),
        ("def count = 2; count(5d1) * count", 10),
        ("def f(nth) = nth(3d1, nth) + nth; f(2)", 3),
        # Braces and their modifiers are no calls.
        ("def highest(p, n) = 0; def kh(p, n) = 0; {3, 4, 5}kh2", 9),
    ],
)
def test_a_name_hides_a_function(added, text, total):
    assert roll(text).total == odds(text).mean == total
    assert roll(str(parse_text(text))).total == total


def test_a_sheet_or_a_value_hides_a_function_but_not_within_a_game():
    rules = Rules("def count(p) = 100\ndef highest(p) = 0\ndef mine = count(2d1)")
    assert roll("mine + highest(d6)", rules=rules).total == 100
    assert roll("count(3d1) + count", values={"count": 10}).total == 13
    assert dict(odds("blades(3)", rules=rules).items()) == dict(odds("blades(3)").items())
    assert odds("shadowrun(6).hits", rules=rules).mean == 2
