"""`adv`, `dis` and `crit` after a roll."""

import random
from fractions import Fraction

import icepool
import pytest

from dicehall import DiceError, Rules, odds, parse, roll

SHEET = Rules("""
def str = 4
def athletics = d20 + str
def sneak = d20 + 1 dis
def sword(ac, advantage=0) = dnd_attack(7, ac, 2d6, str, advantage)
def smite(level, plus=0) = (level + 1)d8 + plus
def burn(n) = if n then d4 + burn(n - 1) else 1
def late = if d2 == 1 then late else d20
def twice(roll x) = x + x
def never = d6 + (if d2 == 1 then never else 0)
def adv = 3
""")


def table(text):
    found = odds(text, rules=SHEET)
    assert found.exact
    parts = found.rolls or [found[name] for name in found.fields] or [found]
    return [(dict(part.items()), part.chance) for part in parts]


@pytest.mark.parametrize(
    ("text", "written_out"),
    [
        ("d20+5 adv", "2d20kh1+5"),
        ("d4 + d20 + d20 DIS", "d4 + 2d20kl1 + d20"),
        ("athletics adv dis", "d20+4"),
        ("athletics adv adv", "2d20kh1+4"),
        ("athletics adv2", "3d20kh1+4"),
        ("athletics adv vs 15 # jump", "2d20kh1+4 vs 15"),
        ("athletics <= 15 dis", "2d20kl1+4 <= 15"),
        ("d20 adv > 15", "2d20kh1 vs 15"),
        ("athletics vs athletics adv", "2d20kh1+4 vs d20+4"),
        ("athletics vs (athletics adv)", "d20+4 vs 2d20kh1+4"),
        ("let dc = d20; athletics adv vs dc", "2d20kh1+4 vs d20"),
        ("(athletics adv) + athletics", "2d20kh1+d20+8"),
        ("let n = d20; n + n adv", "2d20kh1*2"),
        ("let n = d20; (athletics adv) - n", "2d20kh1+4-d20"),
        ("if athletics >= 15 then 1 else 0 adv", "if 2d20kh1 >= 11 then 1 else 0"),
        ("2x athletics dis; athletics", "2x 2d20kl1+4; d20+4"),
        ("sneak", "2d20kl1+1"),
        ("sneak adv", "d20+1"),
        ("d20 + adv adv", "2d20kh1+3"),
        ("sword(15) dis", "sword(15, -1)"),
        ("sword(15, 1) dis", "sword(15)"),
        ("sword(15, -1) adv", "sword(15)"),
        ("sword(15, 2) adv", "sword(15, 2)"),
        ("dnd_attack(0, 9, d20) adv", "dnd_attack(0, 9, d20, 0, 1)"),
        ("let p = d20!o; count(p > 20) adv", "(max(d20!o, d20!o) > 20) + 0"),
        ("let n = 2; d20ro<=(n) dis", "2d20ro<=2kl1"),
        ("2d6+4 crit", "4d6+4"),
        ("d6 + str crit vs d6", "2d6+4 vs d6"),
        ("smite(2, plus=d4) crit", "6d8+2d4"),
        ("burn(2) crit", "4d4+1"),
        ("twice(d4+1) crit", "4d4+2"),
        ("let x = 3d4kh2; x + 1 crit", "3d4kh2+3d4kh2+1"),
        ("fire: d6, cold: str crit", "fire: 2d6, cold: 4"),
    ],
)
def test_the_odds_are_those_of_the_roll_written_out(text, written_out):
    assert table(text) == table(written_out)
    assert table(str(parse(text, rules=SHEET))) == table(text)
    assert str(roll(text, rules=SHEET))


def test_a_call_of_itself_keeps_the_advantage():
    rng = random.Random(1)
    rolls = [roll("late adv", rules=SHEET, rng=rng) for _ in range(20)]
    assert {rolled.terms[-1].notation for rolled in rolls} == {"2d20kh1"}
    assert max(len(rolled.terms) for rolled in rolls) > 2
    assert roll("never + d20 adv", rules=SHEET).terms[-1].notation == "2d20kh1"


def test_a_seed_gives_the_dice_of_the_roll_written_out():
    ours, theirs = (
        roll(text, rules=SHEET, rng=random.Random(3)) for text in ("sword(9) adv", "sword(9, 1)")
    )
    assert (ours.result, ours.terms) == (theirs.result, theirs.terms)


def test_the_library_has_the_same_words():
    assert parse("athletics", rules=SHEET).with_advantage(-1) == parse("athletics dis", rules=SHEET)
    assert parse("2d6+4 crit") == parse("2d6+4").double_dice() == parse("4d6+4")
    assert odds(parse("athletics adv vs d20", rules=SHEET) + 1).mean == Fraction(753, 40)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("2d6 adv", 5, "no single d20 to roll with advantage$"),
        ("smite(1) dis", 10, "no single d20 to roll with disadvantage"),
        ("3d20 adv dis", 6, "no single d20"),
        ("d6 vs d20 adv", 11, "no single d20"),
        ("sword(15) crit", 11, "cannot tell which dice of sword"),
        ("let n = d4; (n)d6 crit", 19, "cannot tell which dice"),
        ("def f = if d2 == 1 then (f adv) else d20; f", 28, "cannot call itself"),
        ("adv athletics", 5, "write athletics adv"),
        ("(" * 30 + "3d4kh2" + " crit)" * 30, 128, "too long"),
    ],
)
def test_refusals(text, column, words):
    with pytest.raises(DiceError, match=words) as caught:
        roll(text, rules=SHEET)
    assert caught.value.position + 1 == column


def test_a_strike_has_icepools_odds():
    natural = icepool.d20.highest(2)
    damage = natural.map(lambda n: (4 if n >= 19 else 2) @ icepool.d6 + 4)
    ours = odds("dnd_strike(7, 2d6, 4, crit=19) adv")
    assert ours["to_hit"].mean == natural.mean() + 7
    assert dict(ours["damage"].items()) == {n: damage.probability(n) for n in damage.outcomes()}
