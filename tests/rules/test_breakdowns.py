"""A rule's breakdown adds up."""

import operator
import random
import re

import pytest

from dicehall import Roll, roll
from dicehall.arena.result import summary, working
from dicehall.dice.roll.roll import result_lines
from tests.rules.test_language import thrown

CALLS = (
    *("dnd_attack(7, 15, 2d6, 4)", "dnd_strike(7, 2d6, 4, crit=19)", "dnd_save(2, 15, 8d6)"),
    *("pf2e(7, 15)", "pbta(-1)", "ironsworn(6)", "daggerheart(2, 12)", "vampire(7, 2, 3)"),
    *("cthulhu(50, 1)", "savage(8, 1)", "cyberpunk(3)", "shadowrun(4)", "risk(5, 4)"),
    *("year_zero(3, 2, 1, 1)", "genesys(1, 1, 1, 1)", "death_saves()"),
)
RELATIONS = {" >= ": operator.ge, " <= ": operator.le, " > ": operator.gt, " < ": operator.lt}


@pytest.mark.parametrize(
    ("text", "faces", "breakdown"),
    [
        (
            "dnd_attack(7, 15, 2d6, 4)",
            (8, 3, 1),
            "natural: d20 (8) + bonus (7) = 15 >= ac (15); damage: 2d6 (3, 1) + plus (4) = 8"
            " -> outcome: hit, damage: 8",
        ),
        (
            "dnd_attack(7, 15, d4, -3)",
            (7,),
            "natural: d20 (7) + bonus (7) = 14 < ac (15) -> outcome: miss, damage: 0",
        ),
        (
            "dnd_attack(0, 9, d4, -3).damage",
            (9, 1),
            "natural: d20 (9) + bonus (0) = 9 >= ac (9); "
            "damage: max(0, d4 (1) + plus (-3)) = 0 -> 0",
        ),
        (
            "ironsworn(2)",
            (5, 5, 8),
            "action: d6 (5) + bonus (2) = 7; challenge: 2d10 (5, 8)"
            " -> outcome: weak hit, match: no",
        ),
        (
            "def double(n) = n * 2; let a = d6; let b = a + 1; double(b) + 1",
            (3,),
            "a: d6 (3); b: a (3) + 1 = 4; double: n (4) * 2 = 8; double (8) + 1 = 9",
        ),
        ('if 2d6 >= 10 then "a" else "b"', (3, 4), "2d6 (3, 4) = 7 < 10 -> b"),
        (
            'let dc = 4; let x = d6; if x in dc..5 then "a" else "b"',
            (6,),
            "x: d6 (6); x (6) not in dc (4)..5 -> b",
        ),
        ('let x = d6; if x == 6 then "a" else "b"', (6,), "x: d6 (6) -> a"),
    ],
)
def test_it_has_every_number_that_mattered(text, faces, breakdown):
    assert str(thrown(text, *faces)) == breakdown


def worked_out(text):
    """As a reader would: each name, reading or term is worth the numbers in brackets after it."""
    text = re.sub(r"(?:count|lowest|highest)\([^()]*\)", "x", text)
    text = re.sub(
        r"[\w\[\]!]+ \(([-\d, +!]+)\)",
        lambda found: f"({found[1].replace('!', '').replace(',', '+')})",
        text,
    )
    return eval(text.replace("/", "//"), {"__builtins__": {"min": min, "max": max}})


@pytest.mark.parametrize("call", CALLS)
def test_every_sum_and_comparison_in_a_games_breakdown_is_true(call):
    rng, checked = random.Random(call), 0
    for _ in range(40):
        for clause in str(roll(call, rng=rng)).partition(" -> ")[0].split("; "):
            claim = clause.rpartition(": ")[2]
            sign = next((s for s in RELATIONS if s in claim), "")
            left, _, right = claim.partition(sign) if sign else (claim, "", "")
            if " = " in left or sign:
                (value,) = {worked_out(side) for side in left.split(" = ")}
                assert not sign or RELATIONS[sign](value, worked_out(right)), clause
                checked += 1
    assert checked >= 30


@pytest.mark.parametrize(
    ("text", "faces", "reading"),
    [
        ("dnd_strike(7, 2d6[slashing], 4)", (16, 5, 5), "23 to hit, 14 slashing"),
        ("dnd_strike(7, d8, 4)", (20, 1, 2), "27 to hit, critical, 7 damage"),
        ("dnd_strike(d4[bless], d8[cut] + d6[fire], 1)", (2, 9, 3, 5), "11 to hit, 4 cut + 5 fire"),
        ("dnd_strike(0, d4[cut], -9)", (9, 1), "9 to hit, 0 damage"),
    ],
)
def test_a_strike_reads_as_it_is_called_out(text, faces, reading):
    rolled = thrown(text, *faces)
    assert list(rolled.result) == ["to_hit", "critical", "damage"]
    assert str(Roll.from_json(rolled.to_json())) == f"{working(rolled)} -> {reading}"
    assert summary(rolled) == reading
    assert rolled.markdown().endswith(f"**{reading}**")


@pytest.mark.parametrize("name", ["blow", "dnd_strike"])
def test_a_users_rule_with_a_strikes_fields_still_prints_them(name):
    rule = f"def {name} = to_hit: d20 + d4[bless], critical: 1 == 2, damage: d8[cut]; {name}"
    rolled = thrown(rule, 11, 2, 5)
    assert result_lines(rolled) == "to_hit: 13, critical: no, damage: 5"
    assert str(rolled).endswith(result_lines(rolled))
    assert rolled.by_label == {"bless": 2, "cut": 5}
