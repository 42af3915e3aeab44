import csv
import json

import pytest

PROGRAM = '\\ Zoë \\\nloop N over {1..2} {\n  output Nd2 named "Zoë [N]"\n}\n'


def test_outputs_are_compared_under_their_names(run):
    code, out, err = run("odds", "--anydice", "-", stdin=PROGRAM.encode())
    assert (code, err) == (0, "")
    assert "Zoë 1" in out and "Zoë 2" in out and "25.00%" in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_json(run, tmp_path, encoding):
    path = tmp_path / "program.txt"
    path.write_bytes((PROGRAM + "output d{}").replace("\n", "\r\n").encode(encoding))
    code, out, err = run("odds", "--anydice", str(path), "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["expression"] for line in lines] == ["Zoë 1", "Zoë 2", "output 3"]
    chances = [[row["p"] for row in line["distribution"]] for line in lines]
    assert chances == [[0.5, 0.5], [0.25, 0.5, 0.25], []]
    assert code == 0 and 'came out of "output 3"' in err


def test_names_stay_text(run):
    program = b'output 1 named "=1+1\x1b[2J"'
    _, row = csv.reader(run("odds", "--anydice", "-", "--csv", stdin=program).out.splitlines())
    assert row[0].startswith("'=1+1")
    assert "\x1b" not in row[0] + run("odds", "--anydice", "-", stdin=program).out


def test_many_outputs_are_shown(run):
    program = b'loop N over {1..30} { output dN named "size [N]" }'
    code, out, _ = run("odds", "--anydice", "-", stdin=program)
    assert code == 0 and "size 30" in out


def test_a_plot_leaves_out_the_empty_die(run, tmp_path):
    program = b'output d{} named "nothing" output d4 named "small" output d6'
    code, out, _ = run("odds", "--anydice", "-", "--plot", str(tmp_path / "a.svg"), stdin=program)
    assert code == 0
    for shown in (out, (tmp_path / "a.svg").read_text("utf-8")):
        assert "small" in shown and "nothing" not in shown


def test_a_mistake_has_its_file_line_and_caret(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("output d6\n  Output d8\n")
    code, out, err = run("odds", "--anydice", str(path))
    assert (code, out) == (2, "")
    assert err.splitlines() == [
        f"dicehall: {path}, line 2, column 3: only variables have capitals; write output d8",
        "    Output d8",
        "    ^",
    ]


@pytest.mark.parametrize(
    ("words", "stdin", "said"),
    [
        (["-"], b"X: 3", "shows nothing"),
        (["-"], b" " * 2**21, "1 MB"),
        (["-", "3d6"], b"", "takes a whole program"),
        (["no such file"], b"", "cannot read"),
        (["output 3d6"], b"", "takes a file"),
    ],
    ids=["no output", "too large", "a roll too", "no file", "text for a file"],
)
def test_refusals(run, words, stdin, said):
    code, out, err = run("odds", "--anydice", *words, stdin=stdin)
    assert (code, out) == (2, "") and said in err


def test_a_cut_short_recursion_is_mentioned(run):
    code, _, err = run("odds", "--anydice", "-", stdin=b"function: f {result: 1 + [f]} output [f]")
    assert code == 0 and "maximum function depth" in err
