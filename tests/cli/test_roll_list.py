"""`dicehall -`, on lists as people save them, and as a program writes them."""

import json
import re
import subprocess
import sys

import pytest

ROLLED = "d8 (2) + 3 = 5 # Épée, long\nmax(d6 (1), d8 (5)) = 5 # Best\n"


def listed(run, text, *flags):
    return run("-", "--seed", "42", *(flags or ["-v"]), stdin=text.encode())


@pytest.mark.parametrize(
    "saved",
    [
        'Name,Roll\n"Épée, long",d8+3\nBest,"max(d6,d8)"\n',
        "\ufeffsep=;\r\nname;DICE;kg\r\nÉpée, long;d8+3;1,5\r\n;;\r\nBest;max(d6,d8);2\r\n",
        "Expression \tItem\nd8+3\tÉpée, long\nmax(d6,d8)\tBest\t\t\n",
        '#,Weapon,Damage dice\n1, "Épée, long", d8+3\n2,Best,"max(d6,d8)"\n',
        'Notes,Name,Roll\n"two\nlines","Épée, long","d8+3"\nNotes,Name,Roll\n,Best,"max(d6,d8)"',
        "```\n| Name | Roll |\n|---|:-:|\n| Épée, long | `d8+3` |\n| Best | max(d6,d8) |\n```",
        'Rolls\n"d8+3 # Épée, long",\n""\n"# a note",,\n* max(d6,d8) # Best\n',
    ],
)
def test_the_same_rolls_however_they_were_laid_out(run, saved):
    assert listed(run, saved) == (0, ROLLED, "")


@pytest.mark.parametrize(
    "line", ["3d6,", "3d6;", ",3d6,,", '3d6,""', '"3d6";', '"3d6",""', "1. 3d6", "• 3d6", "3d6\t"]
)
def test_empty_cells_quotes_and_bullets_are_no_part_of_a_roll(run, line):
    assert listed(run, line) == (0, "3d6 (6, 1, 1) = 8\n", "")


@pytest.mark.parametrize(
    ("line", "out"),
    [
        ("d6,d6", "7\n"),
        ("d6; d6", "6\n1\n"),
        ("-d6", "-6\n"),
        ("d6\t# a\tb, 2", "6\n"),
        ("d6\t+\t2", "8\n"),
        ("max(d6,2)", "6\n"),
        ('"{d6} imps"', "6 imps\n"),
        ("a: d6, b: 2", "a: 6, b: 2\n"),
    ],
)
def test_notation_keeps_its_separators_and_gets_no_hint(run, line, out):
    assert listed(run, line, "-p") == (0, out, "")


@pytest.mark.parametrize(
    ("line", "out", "cause"),
    [
        ("2d6\t12", "19\n", "a tab"),
        ("2,d20+5", "11\n", "the 2 beside the , is added"),
        ("2d6,12", "19\n", "the 12 beside the , is added"),
        ("2;d6", "2\n6\n", "the 2 beside the ; is a roll of its own"),
        ("- 2d8", "-3\n", "bullet"),
    ],
)
def test_a_layout_that_is_valid_notation_gets_a_hint(run, line, out, cause):
    code, printed, err = listed(run, line, "-p")
    assert (code, printed) == (0, out)
    assert "line 1: hint: " in err and cause in err
    assert cause in json.loads(listed(run, line, "--json").out)["hints"][0]


@pytest.mark.parametrize("rest", ["7\n", ",\nName,Roll\nLuck,7\n"])
def test_a_title_is_passed_over_with_a_note(run, rest):
    code, out, err = listed(run, f"Session 12, at the inn\n{rest}", "-p")
    assert (code, out) == (0, "7\n")
    assert "line 1: passed over as a title" in err


@pytest.mark.parametrize(
    ("saved", "out", "cause"),
    [
        ("sword\n", "", "line 1, column 1"),
        ("3d6x\n7\n", "7\n", "line 1, column 4"),
        ("dex+2\n7\n", "7\n", "line 1, column 1"),
        ("7\nsword\n", "7\n", "line 2, column 1"),
        ("Axe,d12+3\n", "", "a header such as Name,Roll"),
        ('"3d6";"2d6"\n', "", "this has 2 cells"),
        ('"3d6x"\n', "", "column 4"),
        ("Name,Roll\nAxe,2d6,12\nLuck,7\n", "7\n", "line 2, this row has more cells"),
        ("Name,Roll\n2d6\nLuck,7\n", "7\n", "line 2, this row ends before"),
        ('Name,Roll\n"Axe,2d6\nLuck,7\n', "7\n", "line 2, a quote opens"),
        ("Name,Roll\nAttack roll,swrod\nLuck,7\n", "7\n", "line 2, column 1"),
        ("PK\x03\x04\x14", "", "save it as CSV"),
        *(("d6" + " " * gap + "+100\n7\n", "7\n", "too long") for gap in (9000, 200_000)),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_by_its_cause(run, saved, out, cause):
    code, printed, err = listed(run, saved, "-p")
    assert (code, printed) == (2, out)
    assert cause in err


@pytest.mark.parametrize("gap", [9000, 59_999, 200_000])
def test_any_amount_of_space_round_a_roll_is_only_space(run, gap):
    assert listed(run, f"{' ' * gap}17{' ' * gap}\n8\n", "-p") == (0, "17\n8\n", "")


def test_a_row_that_looks_like_a_header_is_a_row(run):
    saved = "Name,Roll\nDice,\nRoll,x\nAttack roll,x+1\n"
    code, out, err = listed(run, saved, "-p", "--set", "x=4")
    assert (code, out) == (0, "4\n5\n")
    assert "line 2: passed over, since its Roll cell is empty" in err


def test_inline_errors_give_one_reply_for_each_line_as_it_comes():
    lines = ["Name,Roll", "", "# hi", "6d6>4", "d6; d8", "let x = d1-1; 1/x", "7" * 70_000, "7"]
    command = [sys.executable, "-m", "dicehall", "--json", "--inline-errors", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    replies = []
    with subprocess.Popen(command, text=True, **pipes) as bot:
        for line in lines:
            print(line, file=bot.stdin, flush=True)
            replies.append(json.loads(bot.stdout.readline()))
        assert (bot.communicate(), bot.returncode) == (("", ""), 2)
    assert [reply["line"] for reply in replies if "error" in reply] == [1, 2, 3, 6, 7]
    assert replies[5] == {"error": "this divides by zero", "line": 6, "column": 17}
    assert replies[3]["hints"] and len(replies[4]["rolls"]) == 2 and replies[7]["total"] == 7


def test_inline_errors_need_json_lines(run):
    assert "goes with --json -" in run("--inline-errors", "-").err


@pytest.mark.parametrize(
    ("saved", "out", "note"),
    [
        ("Roll,Result\n1-2,Rain", "-1\n", "line 2: hint: 1-2 is rolled as 1 minus 2; .* --sheet"),
        ("Roll,Result\n96+,Rain", "", "line 2, .*row of a table; .* --sheet"),
        ("01–10 Rain", "", "line 1, .*row of a table; .* --sheet"),
        ("Name,Roll\nBow,2024-03-14", "2007\n", "line 2: hint: 2024-03-14 is rolled as arithmetic"),
        ("Name,Roll\nAxe,#NAME?", "", "line 2: passed over, .* error: #NAME"),
        ("Roll,Name\n#REF!,Axe", "", "line 2: passed over, .* error, #REF!"),
        ("Name,Roll\n#1 Sword,d8", "", "line 2: passed over as a comment"),
        ("Name,Roll\n# Sword,d8\n#old\nAxe,5-2", "3\n", r"\A\Z"),
    ],
)
def test_a_row_that_is_not_what_it_seems_gets_a_note(run, saved, out, note):
    found = listed(run, saved, "-p")
    assert found.out == out
    assert re.search(note, found.err)
