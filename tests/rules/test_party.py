"""Several sheets at once, and names with a dot."""

from pathlib import Path

import pytest

from dicehall import DiceError, Rules, odds, parse, roll
from dicehall.dice import evaluate, parse_text
from dicehall.dice.syntax.sheets import Scope, ValueSheet, file_sheets

PARTY = Path(__file__).parents[2] / "examples" / "party"
FILES = {
    "Mira.dice": "def str = 4\ndef hp = 48\ndef lift = str * 10 + aid\ndef count(n) = n + str\n"
    "def hurt = hp - 1\ndef both = a: str, b: hp\ndef shared = carry(2)",
    "old-bob.dice": "def str = 1\ndef lift = str + 100\ndef copy = mira.lift + str",
    "a.dice": "def aid = 2\ndef carry(n) = n * str\ndef goblin.hp = 7\ndef goblin.cut(n) = n + 1",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "portrait.png").write_bytes(b"\x89PNG")
    return tmp_path


@pytest.mark.parametrize(
    ("text", "values", "result"),
    [
        ("mira.lift", {}, 42),
        ("old_bob.lift", {}, 101),
        ("old_bob.copy", {}, 43),
        ("MIRA.Str + @mira.hp", {}, 52),
        ("mira.shared", {}, 8),
        ("mira.count(1)", {}, 5),
        ("mira.both.b", {}, 48),
        ("goblin.hp + goblin.cut(n=2)", {}, 10),
        ("def a.b.c = 3; def a.f(x) = x; a.b.c + a.f(1)", {}, 4),
        ("let mira = 1; mira.hp + mira", {}, 49),
        ("let mira = hp: 3; mira.hp", {}, 3),
        ("def goblin = hp: 3; goblin.hp", {}, 3),
        ("def goblin(n) = hp: n; goblin.hp + goblin(1).hp", {}, 8),
        ('def goblin = "{goblin.hp} hp"; goblin', {}, "7 hp"),
        ("mira.lift", {"str": 5}, 52),
        ("mira.lift + old_bob.lift", {"mira.str": 5}, 153),
        ("hurt + hp + mira.hp", {"mira": {"hp": 10}}, 29),
        ("abilities.str.mod", {"abilities": {"str": {"mod": 3}}}, 3),
    ],
)
def test_a_dotted_name(folder, text, values, result):
    rules = Rules.load(folder)
    rolled = roll(text, rules=rules, values=values)
    assert (rolled.result, rolled.hints) == (result, ())
    assert roll(str(parse(text, rules=rules, values=values)), rules=rules, values=values).result


def test_a_bare_name_is_the_last_sheets_with_a_hint(folder):
    rolled = roll("both.a", rules=Rules.load(folder))
    assert rolled.result == 1
    assert rolled.hints == (
        "str here is old_bob.str, not mira.str; "
        "a roll written mira.NAME uses that sheet's own names",
    )
    assert not roll("hp + aid", rules=Rules.load(folder)).hints
    assert not roll("str", rules=Rules.load(folder), values={"str": 2}).hints


def test_values_that_do_not_override_leave_a_sheet_its_own(folder):
    counters = ValueSheet((("hp", "1"), ("mira.str", "0")), "counters", overrides=False)
    scope = Scope((counters, *file_sheets([str(folder)])))
    assert evaluate(parse_text("hp; mira.hurt; mira.lift", scope)).result == (1, 47, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mira.lfit", "unknown name 'mira.lfit'; the nearest is mira.lift"),
        ("mra.count(1)", "dice"),
        ("mira.cuont(1)", "the nearest is mira.count"),
        ("mira.aid", "unknown name"),
        ("mira.hp.x", "has no field x"),
        ("dnd_attack.damage", "needs its bonus"),
    ],
)
def test_a_wrong_dotted_name_is_refused(folder, text, words):
    with pytest.raises(DiceError, match=words):
        roll(text, rules=Rules.load(folder))


def test_the_example_party_fights():
    party = Rules.load(PARTY)
    assert odds("mira.athletics", rules=party).mean == 17.5
    assert odds("bob.athletics", rules=party).mean == 9.5
    assert odds("goblin.scimitar(mira.ac)", rules=party)["outcome"].p("miss") == pytest.approx(0.65)
    assert str(roll("mira.athletics", rules=party)).startswith("mira.athletics: d20 (")


def test_every_example_rolls():
    examples = Rules.load(PARTY.parent)
    assert odds("mira.stealth", rules=examples).mean == odds("2d20kl1").mean
    assert odds("forest", rules=examples).p("A green dragon, who would like a word") * 100 == 1
    for text in ("mira.strike adv", "bob.strike", "draw(3, trinkets)", "canopy", "hero.bow(15)"):
        assert not roll(text, rules=examples).hints
