import csv
import io
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from dicehall import Roll, Rules, odds, roll
from dicehall.chance.rules import operations
from dicehall.cli.sheets import own_rules_path

ATTACK = "dnd_attack(7, ac, d8, 4)"


@pytest.mark.parametrize(
    ("text", "printed", "total", "result"),
    [
        ("(2 > 1)", "yes", 1, True),
        ('"a b"', "a b", None, "a b"),
        ("hits: 3, glitch: 1 > 2", "hits: 3, glitch: no", None, {"hits": 3, "glitch": False}),
    ],
)
def test_each_kind_of_result_prints(run, text, printed, total, result):
    assert run("-p", "-n", "2", text).out == f"{printed}\n" * 2
    found = json.loads(run("--json", text).out)
    assert repr((found["total"], found["result"])) == repr((total, result))


def test_several_rolls_take_a_line_each_and_one_object(run):
    assert run("-p", "1 vs 1; 2x 5")[:2] == (2, "")
    assert run("-p", "1 vs 1; 2x 4+1")[:2] == (0, "1\n5\n5\n")
    assert run("-v", "1 vs 2; 5").code == 1
    printed = run("--json", "d6 vs 1; d8").out
    found = json.loads(printed)
    assert found["total"] is None and "result" not in found
    assert [(r["expression"], r.get("success")) for r in found["rolls"]] == [
        ("d6 vs 1", True),
        ("d8", None),
    ]
    assert Roll.from_json(printed).to_json() + "\n" == printed
    assert len(run("odds", "--json", "d6; d8").out.splitlines()) == 2


def test_expectations_cover_words_and_fields(run):
    assert run("-e", 'n: d4, w: lookup(d4, 1: "a", else: "b"); (d2 > 1)').out.splitlines() == [
        "n: range 1 to 4, mean 2.5, stdev 1.118; w: a 25.00%, b 75.00%",
        "no 50.00%, yes 50.00%",
    ]


def test_names_come_from_set_then_the_last_sheet_then_the_users_file(run, tmp_path):
    own, first, last = Path(own_rules_path()), tmp_path / "1.dice", tmp_path / "2.dice"
    own.parent.mkdir(parents=True)
    own.write_text('def a = 1\ndef b = 1\ndef c = 1\ndef e = 1\ndef all = "{a}{b}{c}{e}"')
    first.write_text("def a = 2\ndef b = 2\ndef c = 2")
    last.write_text("def a = 3\ndef b = 3")
    flags = ("--sheet", str(first), "--sheet", str(last), "--set", "A = 2+2")
    assert run(*flags, "-p", "all").out == "4321\n"
    assert run(*flags, "rules", "b").out == "def b = 3\n"
    assert "all" in run("rules").out


def test_no_file_is_opened_for_a_roll_without_names(run):
    assert run("--sheet", "missing.dice", "-p", "{d1, 2}kh2") == (0, "3\n", "")
    counted = run("--sheet", "missing.dice", "-v", "count(3d1)")
    assert counted[0] == 0 and "the built-in count was used" in counted.err
    assert run("--sheet", "missing.dice", "-p", "count(3d1)")[:2] == (0, "3\n")
    code, _, err = run("--sheet", "missing.dice", "-p", "dex")
    assert code == 2 and "cannot read missing.dice" in err


def test_a_plain_roll_loads_nothing_that_resolves_a_rule():
    script = (
        "import sys; from dicehall.cli.main import main; main(['-p', '3d6']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "dicehall.dice.roll.evaluator" in loaded
    assert not {"typing", "dataclasses", "dicehall.dice.core.resolver"} & set(loaded)


def test_a_fault_while_rolling_is_reported_with_its_caret(run):
    code, out, err = run("-p", "6/x", "--set", "x=0")
    assert (code, out, err.splitlines()[1:]) == (2, "", ["  6/x", "    ^"])


def test_a_games_source_is_a_sheet_that_plays_the_same(run):
    listing = run("rules").out
    assert "risk(attackers, defenders)" in listing and "clash" not in listing
    own = Rules(run("rules", "RISK").out.replace("risk(", "mine("))
    assert dict(odds("mine(3, 2)", rules=own)["armies"].items()) == dict(
        odds("risk(3, 2)")["armies"].items()
    )
    assert roll("mine(1, 0)", rules=own).result["winner"] == "attacker"
    assert "the nearest is risk" in run("rules", "risc").err
    assert "daggerheart" in run("completion", "bash").out


def test_the_odds_of_words_and_fields_as_data(run):
    found = json.loads(run("odds", "--json", ATTACK, "--set", "ac=15").out)
    assert found["exact"] and list(found["fields"]) == ["outcome", "damage"]
    assert found["fields"]["outcome"]["distribution"][-1] == {"result": "critical", "p": 0.05}
    assert found["fields"]["damage"]["mean"] == pytest.approx(0.6 * 8.5 + 0.05 * 13)
    rows = list(csv.DictReader(io.StringIO(run("odds", "--csv", 'w: d{"=1", "火"}, n: d2').out)))
    assert [(r["field"], r["result"], r["p"]) for r in rows[:3]] == [
        ("w", "'=1", "0.5"),
        ("w", "火", "0.5"),
        ("n", "1", "0.5"),
    ]
    assert "chance of the target or more: 61.75%" in run("odds", "d20+5 vs d20+3").out


def test_words_are_compared_outcome_by_outcome(run):
    rows = [
        line.split()
        for line in run("odds", 'd{"a","b"}', "--compare", 'd{"c","b","b"}').out.splitlines()
    ]
    shares = {row[0]: [cell for cell in row if "%" in cell] for row in rows if row}
    assert [shares[key] for key in "abc"] == [["50.00%"], ["50.00%", "66.67%"], ["33.33%"]]


def test_a_huge_mean_stays_within_its_range(run):
    assert "mean 999999999999999993.5\n" in run("odds", "999999999999999990+d6").out
    found = json.loads(run("odds", "--json", "999999999999999990+d6").out)
    assert found["min"] < found["mean"] < found["max"]


def test_vary_gives_a_row_for_each_value(run):
    rows = [line.split() for line in run("odds", ATTACK, "--vary", "ac=10..20:5").out.splitlines()]
    assert rows[1:3] == [["outcome", "damage"], ["ac", "miss", "hit", "critical", "mean"]]
    assert rows[4] == ["15", "35.00%", "60.00%", "5.00%", "5.750"]


def test_a_second_vary_makes_a_grid(run):
    out = run("odds", "die_ vs dc", "--vary", "die_=d4,max(d4,d4)", "--vary", "dc=3..4").out
    assert [line.split() for line in out.splitlines()[-2:]] == [
        ["d4", "50.00%", "25.00%"],
        ["max(d4,d4)", "75.00%", "43.75%"],
    ]


def test_vary_as_data(run):
    words = ("odds", "d20 vs dc", "--compare", "2d20kh1 vs dc", "--vary", "dc=11,-1")
    assert run(*words, "--csv").out.splitlines() == [
        "dc,d20 vs dc chance,2d20kh1 vs dc chance,exact",
        "11,0.5,0.75,true",
        "-1,1.0,1.0,true",
    ]
    lines = list(map(json.loads, run(*words, "--json").out.splitlines()))
    assert [(line["values"], line["chance"]) for line in lines[:2]] == [
        ({"dc": 11}, 0.5),
        ({"dc": 11}, 0.75),
    ]


def test_points_share_their_work_but_never_their_answers(run, monkeypatch):
    planned, planner = [], operations.TermPlanner
    monkeypatch.setattr(
        operations, "TermPlanner", lambda term: planned.append(term) or planner(term)
    )
    text = "def step(n) = if n then d6 + up + step(n - 1) else 0; step(2)"
    out = run("odds", text, "--vary", "up=1..30", "--csv").out
    assert [float(row.split(",")[1]) for row in out.splitlines()[1:]] == [
        7 + 2 * up for up in range(1, 31)
    ]
    assert len(planned) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("d6 --vary x=1..3", "does not use the name x"),
        ("x --vary x", "a name and its values"),
        ("x --vary x=1..99999999999", "10,000"),
        ("x --vary x=1 --vary x=2", "twice"),
        ("6/x --vary x=-1..1", "with x=0"),
        ('"{(x)d100}" --vary x=1', "too many outcomes"),
        ("x --set x", "a name and a value"),
        ("x --set d6=1", "reads as a die"),
    ],
)
def test_bad_names_and_values_are_explained(run, words, cause):
    code, _, err = run("odds", *words.split())
    assert code == 2 and cause in err


@pytest.mark.parametrize(
    ("extra", "shown"),
    [("--set ac=15", "critical"), ("--vary ac=9..11 --vary n=1,2", "damage: mean")],
)
def test_rules_are_plotted(run, tmp_path, extra, shown):
    picture = tmp_path / "odds.svg"
    text = ATTACK.replace("d8", "(n)d8") if "n=" in extra else ATTACK
    assert run("odds", text, *extra.split(), "--plot", str(picture)).code == 0
    assert shown in picture.read_text()


def test_markdown_is_the_librarys(run):
    text = "2x 2d20kh1[a_b] + 5 vs 15 # @all"
    printed = run("--markdown", "--seed", "4", text)
    assert printed == (0, roll(text, rng=random.Random(4)).markdown() + "\n", "")
    assert "~~" in printed.out


def test_a_party_is_listed_with_the_names_that_a_later_sheet_hides(run):
    party = ("--sheet", str(Path(__file__).parents[2] / "examples" / "party"))
    assert "  goblin.hp = 7\n" in run("rules", *party).out
    assert run("rules", "bob.hp", *party).out == "def hp = 44\n"


def test_a_fault_in_one_table_does_not_stop_the_others(run, tmp_path):
    (path := tmp_path / "notes.md").write_text("# Good\n- rain\n# Bad\n1. a\n3. b")
    assert run("-p", "good", "--sheet", str(path)) == (0, "rain\n", "")
    code, _, err = run("-p", "bad", "--sheet", str(path))
    assert code == 2 and "notes.md, line 5" in err


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("loot.md", "| d2 | Find |\n|---|---|\n| 1 | Rope |\n| 2 | Gold |\n"),
        ("loot.csv", "d2,Find\n1,Rope\n2,Gold\n"),
        ("loot.txt", "Rope\nGold\n"),
    ],
)
def test_a_table_is_printed_with_its_header(run, tmp_path, name, table):
    (tmp_path / name).write_text(table, encoding="utf-8")
    assert run("rules", "loot", "--sheet", str(tmp_path / name)).out == table
