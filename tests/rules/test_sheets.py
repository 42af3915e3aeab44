import random
from fractions import Fraction
from pathlib import Path

import platformdirs
import pytest

from dicehall import D6, DiceError, Rules, odds, roll
from dicehall.cli.sheets import own_rules_path
from dicehall.dice import evaluate, parse_text
from dicehall.dice.syntax.rule_files import source_of
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope, TextSheet

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"
SHEET = """\
# Sheet
def attack(ac) =
    let bonus = größe + prof;  # a "quote in a comment
    def half(n) = n / 2;
    "#{half(bonus + ac)}"

def größe = 3; def prof = 2  # proficiency
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_is_read_as_editors_save_it(tmp_path, encoding, line_end):
    path = tmp_path / "hero.dice"
    path.write_bytes(SHEET.replace("\n", line_end).encode(encoding))
    assert roll("attack(5)", rules=Rules.load(path)).result == "#5"


def test_rules_in_a_python_string_may_be_indented():
    assert roll("a", rules=Rules("\n    def a = b + 1\n    def b = 2\n")).total == 3


def test_the_first_place_that_has_a_name_wins():
    rules = Rules("def dex = 1\ndef hide = dex + 10\ndef pbta(n) = n\ndef clash(a, b) = 99")
    assert roll("hide", rules=rules, values={"DEX": 5}).total == 15
    assert roll("let dex = 7; hide", rules=rules).total == 11
    assert roll("pbta(4)", rules=rules).total == 4
    assert odds("risk(2, 1)", rules=rules)["armies"].mean == odds("risk(2, 1)")["armies"].mean
    assert odds("x1 + x2", values={"x1": "2d6", "x2": D6}).mean == 10.5


@pytest.mark.parametrize(
    ("text", "used", "line", "column", "words"),
    [
        ("def a = 1\ndef b = 2 +\ndef c = 3", "a", 2, 12, "should follow"),
        ("def a = 1\n\n3d6", "a", 3, 1, "holds defs"),
        ("dex = 3", "a", 1, 1, "holds defs"),
        ("def a = 1\ndef A = 2", "a", 2, 5, "defined twice"),
        ('def a = "x\ndef b = "y"', "a", 1, 9, "never closed"),
        ("def a = 1\n# note\ndef b =\n  a + c", "b", 4, 7, "unknown name 'c'"),
        ("def a = 1\ndef b(n) = 1 + n", 'b("x")', 2, 16, "gives words"),
        ("def a = 0\ndef b = 6 / a", "b", 2, 13, "divides by zero"),
        ("\n\ndef b = blades(20000)", "b", 3, 9, "in blades, too many dice"),
    ],
)
def test_a_fault_in_a_file_has_its_line_and_column(tmp_path, text, used, line, column, words):
    path = tmp_path / "bad.dice"
    path.write_text(text)
    with pytest.raises(DiceError) as caught:
        roll(used, rules=Rules.load(path))
    assert str(caught.value).startswith(f"{path}, line {line}, column {column}: ")
    assert words in caught.value.message
    assert caught.value.pointer()[0] == text.split("\n")[line - 1]


def test_a_file_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "huge.dice").write_text("#" * (2**20 + 1))
    for name, words in (("huge.dice", "1 MB"), ("none.dice", "cannot read"), ("", "cannot read")):
        with pytest.raises(DiceError, match=words):
            Rules.load(tmp_path / name)


@pytest.mark.parametrize("values", [{"d6": 1}, {"x": 1.5}, {"x": "2 +"}, {"x": None}, {3: 3}, [1]])
def test_bad_values_are_refused(values):
    with pytest.raises(DiceError):
        roll("x", values=values)


def test_the_users_file_is_where_platformdirs_would_put_it():
    folder = platformdirs.user_config_path("dicehall", appauthor=False)
    assert Path(own_rules_path()) == folder / "rules.dice"


def test_the_library_never_reads_the_users_file():
    own = Path(own_rules_path())
    own.parent.mkdir(parents=True)
    own.write_text("def mine = 3")
    with pytest.raises(DiceError, match="unknown name"):
        roll("mine")


def test_there_are_nineteen_games_and_each_has_help():
    entries = GAMES_ONLY.entries()
    assert len(entries) == 19
    assert all(len(entry.help) > 40 for entry in entries.values())


def test_the_example_files_work():
    hero, tables = (Rules.load(EXAMPLES / name) for name in ("hero.dice", "tables.dice"))
    assert odds("stealth", rules=hero).mean == 17.5
    assert odds("bow(15)", rules=hero)["outcome"].p("miss") == 0.25
    assert odds("volley(15); sword(12); cure(2); concentration(30)", rules=hero).exact
    assert len(set(roll("200x encounter", rules=tables, rng=random.Random(0)).result)) > 50


def test_a_released_rule_file_and_the_games_seeded_results_stand():
    """Both files are promises: lines may be added to them, and none changed."""
    rules = Rules.load(HERE / "released" / "format-1.dice")
    lines = (HERE / "released" / "seeded.tsv").read_text("utf-8").splitlines()
    for text, results in (line.split("\t") for line in lines):
        rng = random.Random(42)
        assert repr([roll(text, rules=rules, rng=rng).result for _ in range(4)]) == results
    assert set(GAMES_ONLY.names()) <= {line.partition("(")[0] for line in lines}


def test_a_long_table_is_not_searched_arm_by_arm():
    arms = ", ".join(f"{face}: {face * face}" for face in range(1, 2001))
    rules = Rules(f"def square = lookup(d2000, {arms})")
    assert odds("square", rules=rules).mean == Fraction(2001 * 4001, 6)
    assert len(roll("repeat(2000, square)", rules=rules).terms) == 2000


def test_a_hint_in_a_sheet_reaches_the_roll_that_uses_it(tmp_path):
    (path := tmp_path / "hero.dice").write_text("def a = 1\ndef b = 3\n-----\n2\ndef c = d66")
    rules = Rules.load(path)
    assert not roll("a", rules=rules).hints
    joined = roll("b", rules=rules)
    assert joined.total == 1
    assert joined.hints[0].startswith(f"{path}, line 3: a line of dashes joins")
    assert "line 5: d66 is one die" in roll("hero.c", rules=rules).hints[0]


@pytest.mark.parametrize(
    ("last", "used", "words"),
    [
        ("def z = (d6 +", "a7", "should follow"),
        ("def a9 = d20 + 1", "a7", "defined twice"),
        ("def z = d0 + 1", "z", "at least one side"),
    ],
)
def test_a_huge_file_is_read_on_demand_and_its_faults_have_their_lines(last, used, words):
    text = "".join(f"def a{n} = d1 + {n}\n" for n in range(5000))
    scope = Scope((TextSheet(source_of(f"{text}def b = def a1 = 2; a1 + a4999", "big.dice")),))
    assert evaluate(parse_text("b + a1", scope)).total == 5004
    with pytest.raises(DiceError, match=f"big.dice, line 5001, .*{words}"):
        parse_text(used, Scope((TextSheet(source_of(text + last, "big.dice")),)))


def test_a_numbered_foe_uses_its_kinds_sheet_and_its_own_values(tmp_path):
    (tmp_path / "goblin.dice").write_text("def hp = 7\ndef half = hp / 2")
    (tmp_path / "goblin9.dice").write_text("def half = 50")
    (tmp_path / "mira.dice").write_text("def hp = 40")
    rules, values = Rules.load(tmp_path), {"goblin2.hp": 2}
    names = ("goblin.half", "goblin1.half", "goblin_3.half", "goblin2.half", "goblin9.half")
    rolls = [roll(name, rules=rules, values=values) for name in names]
    assert [each.total for each in rolls] == [3, 3, 3, 1, 50]
    assert not any(each.hints for each in rolls)
