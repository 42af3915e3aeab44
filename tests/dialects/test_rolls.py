"""Rolls of the kinds that each roller's manual shows. The translations are model-labelled."""

import csv
import pickle
import random
import subprocess
import sys
from fractions import Fraction
from itertools import product
from math import ceil, floor, fmod, trunc
from pathlib import Path

import pytest

import dicehall
from dicehall.cli.main import main
from dicehall.dice import DiceError, evaluate, parse_text


def rows(name):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file, delimiter="\t")][1:]


@pytest.mark.parametrize(("dialect", "text", "mean"), rows("means.tsv"))
def test_the_mean_and_that_of_the_translation(dialect, text, mean):
    odds = dicehall.odds(text, dialect=dialect)
    assert odds.exact
    assert float(odds.mean) == pytest.approx(float(mean), abs=1e-7)
    assert dicehall.odds(str(parse_text(text, dialect=dialect))).mean == odds.mean


@pytest.mark.parametrize(("dialect", "text", "translation"), rows("rolls.tsv"))
def test_the_translation_rolls_the_same(dialect, text, translation):
    theirs, ours = parse_text(text, dialect=dialect), parse_text(translation)
    assert str(theirs) == translation
    rolls = [evaluate(parsed, random.Random(7)) for parsed in (theirs, ours)]
    assert rolls[0].result == rolls[1].result
    assert rolls[0].expression == text
    assert pickle.loads(pickle.dumps(theirs)).dialect == dialect


@pytest.mark.parametrize(
    ("text", "work_out"),
    [
        ("1d6/1d4+1d3/2", lambda a, b, c: a / b + c / 2),
        ("round((1d6-4)/1d4)*1d3", lambda a, b, c: floor((a - 4) / b + Fraction(1, 2)) * c),
        ("ceil(1d6/(1d4-5)-1d3/4)", lambda a, b, c: ceil(a / (b - 5) - c / 4)),
        ("trunc((1d6-3)/(1d4-5)+1d3/3)", lambda a, b, c: trunc((a - 3) / (b - 5) + c / 3)),
        ("(1d6-4)%(1d4-5)*1d3", lambda a, b, c: fmod(a - 4, b - 5) * c),
        ("4*((1d6-4)/2%1d4)+1d3", lambda a, b, c: 4 * fmod((a - 4) / 2, b) + c),
        ("12*abs(1d6/1d4-1d3)", lambda a, b, c: 12 * abs(a / b - c)),
        ("6*min(1d6/1d4,1d3/2,1.25)", lambda a, b, c: 6 * min(a / b, c / 2, Fraction(5, 4))),
        ("1d6 > 3 ? 1d4/2 : 1d3", lambda a, b, c: b / 2 if a > 3 else c),
        ("1d6-3 && 1d4-1 || 1d3", lambda a, b, c: (a - 3 and b - 1) or c),
        ("1d6/(1d4/1d3)", lambda a, b, c: a / (b / c)),
        ("99*pow(1d6/1d4,-2)+1d3", lambda a, b, c: 99 * (a / b) ** -2 + c),
        ("sign(1d6/2-1d4)*1d3", lambda a, b, c: ((a / 2 > b) - (a / 2 < b)) * c),
        ("{1d6/1d4,1d3/2}cs>=(3/2)", lambda a, b, c: (a / b >= 1) + (c / 2 >= 1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_fractions_are_exact_until_the_total(text, work_out):
    throws = list(product(range(1, 7), range(1, 5), range(1, 4)))
    totals = [floor(work_out(*map(Fraction, faces))) for faces in throws]
    expected = {total: Fraction(totals.count(total), len(totals)) for total in totals}
    assert dict(dicehall.odds(text, dialect="foundry").items()) == expected
    assert dict(dicehall.odds(str(parse_text(text, dialect="foundry"))).items()) == expected


@pytest.mark.parametrize(
    ("dialect", "text", "words"),
    [
        ("roll20", "1d6/2", "rounded down"),
        ("foundry", "1d6*1.5", "rounded down"),
        ("roll20", "4d6 k3", "'k3' is only a comment"),
        ("avrae", "3d6!", "'!' is only a comment"),
        ("avrae", "2d6 adv", "only a roll that starts with 1d20"),
        ("avrae", "1d20+5 adv", None),
        ("roll20", "1d4\n/r 1d6", "'1d4' is only chat"),
        ("roll20", "floor(1d6/2) Fire", None),
        ("foundry", "1d6/2*2", None),
        ("avrae", "1d6/2 *ouch*", None),
    ],
)
def test_hints(dialect, text, words):
    hints = dicehall.roll(text, dialect=dialect).hints
    assert [words in hint for hint in hints] == [True] * bool(words)


@pytest.mark.parametrize(
    ("dialect", "text", "column", "words"),
    [
        ("roll20", "1d20+@{dex}", 6, "@{dex} has no value"),
        ("roll20", "@{str}+1d20+?{Bonus}", 13, "?{Bonus} has no value"),
        ("roll20", "@{str}+@{str}+", 15, "should follow"),
        ("roll20", "1t[loot]", 1, "rollable table"),
        ("roll20", "#attack", 1, "a macro"),
        ("roll20", "%{Bob|axe}", 1, "an ability"),
        ("roll20", "@{loop}", 1, "too long"),
        ("roll20", "1d6**0.5", 9, "root"),
        ("roll20", "{1d6+1d8}>4", 12, "only one term"),
        ("roll20", "1d6/(1d2-1)", 4, "includes zero"),
        ("roll20", "[[1d6", 1, "no closing ]]"),
        ("roll20", "(" * 51 + "1" + ")" * 51, 51, "50 levels"),
        ("foundry", "6d6>4", 4, "cs counts dice"),
        ("foundry", "1d20+@abilities.dex.mod", 6, "@abilities.dex.mod has no value"),
        ("foundry", "log(1d6)", 1, "log is not one of the functions"),
        ("foundry", "1+dcBonus(2)", 3, "dcBonus is not one of the functions"),
        ("foundry", "game.roll(2)", 1, "game.roll is not one of the functions"),
        ("foundry", "1d6 ? 2", 8, "a : should follow"),
        ("foundry", "/em swings\n/r 1d6+", 19, "should follow"),
        ("foundry", "3d6!", 4, "'!' is not understood"),
        ("foundry", "{1d6,1d8}df", 12, "df is not read after braces"),
        ("foundry", "@scale.sneak-attack", 1, "@scale.sneak-attack has no value"),
        ("avrae", "!rr 6 4d6kh3", 1, "!rr is a command"),
        ("avrae", "4d6rrl1", 1, "never clear"),
        ("avrae", "2d20kh", 7, "needs a selector"),
        ("avrae", "10001d6", 1, "too many dice"),
        ("savage", "d6", None, "no dialect 'savage'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refused_by_name(dialect, text, column, words):
    with pytest.raises(DiceError) as caught:
        dicehall.parse(text, dialect=dialect, values={"str": 3, "loop": "@{loop}+1"})
    assert words in caught.value.message
    assert caught.value.position == (column and column - 1)


SHEET = dicehall.Rules(
    "def prof = 2\ndef abilities.dex.mod = 4\ndef axe = d12!+str\ndef to_hit = 7"
)
VALUES = {"str": -1, "Number of Dice": 3, "stance": "advantage", "abilities": {"str": {"mod": 5}}}


@pytest.mark.parametrize(
    ("dialect", "text", "translation"),
    [
        ("roll20", "1d20+@{STR}+@{selected|prof} by @{name}", "d20-1+2 # by @{name}"),
        ("roll20", "?{Number of Dice|1}d6>@{prof}", "3d6cs>=2"),
        ("roll20", "?{Stance|Normal,1d20|Advantage,2d20kh1}", "2d20kh1"),
        ("roll20", "1d20+?{To hit?|@{prof}}", "d20+7"),
        ("roll20", "@{axe}*2", "axe*2"),
        ("foundry", "1d20+@abilities.str.mod+@abilities.dex.mod", "d20+5+4"),
        ("foundry", "(@prof)d6kh@prof+@prof-1", "2d6kh2+2-1"),
    ],
)
def test_variables(dialect, text, translation):
    die = dicehall.parse(text, dialect=dialect, rules=SHEET, values=VALUES)
    assert str(die) == str(dicehall.parse(translation, rules=SHEET, values={"str": -1}))
    assert die.mean == dicehall.parse(translation, rules=SHEET, values={"str": -1}).mean


@pytest.mark.parametrize(
    ("dialect", "text", "translation"),
    [
        ("roll20", "/roll 1d20+2 attack\n/roll 2d6+1 damage", "d20+2; 2d6+1 # attack; damage"),
        ("foundry", "/r 1d20+2 # hit\r\n\r\n/r 2d6+1 # harm", "d20+2; 2d6+1 # hit; harm"),
        *((name, "The orc swings!\n/r 1d20+2", "d20+2") for name in ("roll20", "foundry")),
        *((name, "/em bites\n/r d20\nfor [[2d4]]", "d20; 2d4") for name in ("roll20", "foundry")),
        *((name, "2 wolves bite for [[2d4]]", "2d4") for name in ("roll20", "foundry")),
        *((name, "/r 1d20\n+2", "d20+2") for name in ("roll20", "foundry")),
        ("roll20", "3/day: [[1d6]]", "d6"),
        ("roll20", "2[bonus]+floor([[1d6]]/2)", "2[bonus]+d6/2"),
        ("roll20", "?{A|x,?{B&#124;p&#44;?{C&amp;#124;d8&amp;#125;&#124;q&#44;3&#125;|y,2}", "d8"),
        ("roll20", "You meet [[1t[Marsh-Beasts]]]", "marsh_beasts"),
        ("roll20", "2t[marsh_beasts]", "repeat(2, marsh_beasts)"),
        ("foundry", "@level >= 5 ? 2d6 : 1d6", "2d6"),
        ("foundry", "1d6 + (@level > 4 && !@level ? 1d4 : 1)", "d6+1"),
        ("foundry", "@level < 3 ? 1 : @level != 5 || 0 ? 2 : 3", "3"),
        ("foundry", "1d8x=", "d8!"),
        ("avrae", "!r", "d20"),
    ],
)
def test_macros_chat_tables_and_choices(dialect, text, translation):
    rules = dicehall.Rules('def marsh_beasts = d{"a toad", "a hag"}')
    theirs = dicehall.parse(text, dialect=dialect, rules=rules, values={"level": 5})
    assert str(theirs) == str(dicehall.parse(translation, rules=rules))


def test_the_command_takes_its_dialect_from_the_flag_and_then_the_environment(capsys, monkeypatch):
    monkeypatch.setenv("DICE_DIALECT", "Roll20")
    assert main(["translate", "2d6r<2"]) == 0
    assert main(["--dialect", "foundry", "translate", "2d6r<@n", "--set", "n=2"]) == 0
    assert main(["-p", "--dialect", "avrae", "3d1k1"]) == 0
    assert main(["-p", "--dialect", "dicehall", "3d1k1"]) == 0
    assert capsys.readouterr().out.split() == ["2d6r<=2", "2d6ro<2", "3", "1"]
    assert main(["odds", "--json", "@{n}d6>4", "--vary", "n=2,4"]) == 0
    assert capsys.readouterr().out.count("\n") == 2
    assert main(["translate", "1t[loot]"]) == 2


def test_everyday_rolls_load_no_dialect():
    code = (
        "import sys; from dicehall.cli.main import main\n"
        "for text in '3d6', '4d6r1k3+2 vs 9': main(['-p', text])\n"
        "print([m for m in sys.modules if 'dialects' in m or m.endswith(('stages', 'misreads'))])"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines()[2] == "[]"
