import csv
import io
import json
from xml.etree import ElementTree

import pytest
from PIL import Image

from dicehall.chance import sample_size


def test_json_has_the_keys_that_scripts_use(run):
    assert json.loads(run("odds", "d4", "vs", "4", "--json").out) == {
        "expression": "d4 vs 4",
        "exact": True,
        "min": 1,
        "max": 4,
        "mean": 2.5,
        "stdev": 1.118033988749895,
        "chance": 0.25,
        "distribution": [{"total": total, "p": 0.25} for total in (1, 2, 3, 4)],
    }


def test_a_comparison_gives_the_chance_of_beating(run):
    first, second = map(
        json.loads, run("--json", "odds", "d4", "--compare", "-d2+4").out.splitlines()
    )
    assert "chance" not in first
    assert first["against"] == [
        {"expression": "-d2+4", "exact": True, "wins": 0.375, "ties": 0.25, "losses": 0.375}
    ]
    assert second["min"] == 2
    assert (
        "A beats B 31.25%   tie 12.50%   B beats A 56.25%"
        in run("odds", "d6", "--compare", "d8").out
    )


def test_the_chart_fits_the_terminal_and_says_what_it_left_out(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    out = run("odds", "60d100").out
    assert 50 < max(map(len, out.splitlines())) < 60
    assert len(out.splitlines()) <= 26
    assert "grouped" in out and "folded" in out


def test_csv_is_not_a_formula(run):
    rows = list(csv.DictReader(io.StringIO(run("odds", "--csv", "-d2 # a,b").out)))
    assert [row["expression"] for row in rows] == ["'-d2 # a,b"] * 2
    assert [(row["total"], row["p"], row["at_least"], row["at_most"]) for row in rows] == [
        ("-2", "0.5", "1.0", "0.5"),
        ("-1", "0.5", "0.5", "1.0"),
    ]


def test_sampled_figures_carry_their_intervals_in_every_form(run, monkeypatch, tmp_path):
    monkeypatch.setattr(sample_size, "_MOST_ROLLS_A_SECOND", 50)
    roll = ("1000d1000", "vs", "500500")
    found = json.loads(run("odds", *roll, "--json").out)
    assert found["exact"] is False
    assert found["mean_interval"][0] < 500_500 < found["mean_interval"][1]
    assert found["stdev_interval"][0] < 9128.7 < found["stdev_interval"][1]
    assert found["chance_interval"][0] < 0.5 < found["chance_interval"][1]
    row = next(csv.DictReader(io.StringIO(run("odds", *roll, "--csv").out)))
    assert row["exact"] == "false" and float(row["p_low"]) < float(row["p"]) < float(row["p_high"])
    picture = tmp_path / "odds.svg"
    for words in (("-e",), ("odds", "--compare", "d6"), ("odds", "--plot", str(picture))):
        assert "Sampled" in run(*words, *roll).out
    assert "Sampled" in picture.read_text()


def test_plots_are_real_pictures(run, tmp_path):
    png, svg = tmp_path / "a.PNG", tmp_path / "a.svg"
    assert run("odds", r"3d6 vs 12 # $\frac$ é", "--plot", str(png))[::2] == (0, "")
    assert len(Image.open(png).getcolors(1 << 20)) > 20
    assert run("odds", "3d6", "--compare", "d20", "--plot", str(svg)).code == 0
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("odds", "give an expression"),
        ("odds d6 --compare d6x", "column 3"),
        ("odds d6 --plot a.bmp", ".png or .svg"),
        ("odds d6 --plot nowhere/a.png", "no folder"),
        ("odds d6 --view most", "they are exactly, at-least, at-most, summary"),
        ("odds (n)d6 --vary n=1..1001 --view summary", "the limit is 1,000"),
        ("odds d6 --joint a,b", "a roll with fields"),
        ("odds a:d6,b:d6 --joint a,c", "no field c; there are a, b"),
        ("odds a:d6,b:d6 --joint a", "two different fields"),
        ("odds a:d6,b:d6 --joint a,b --compare d6", "takes one roll"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(run, words, cause):
    code, out, err = run(*words.split())
    assert (code, out) == (2, "")
    assert cause in err


def test_every_form_says_when_the_explosion_cap_moves_it(run):
    for words in (("-e",), ("odds",), ("odds", "--compare", "d6"), ("-e", "let a = d2; a - a +")):
        assert "with none, the mean is 280" in run(*words, "40d6!>=4").out
        assert "explosions" not in run(*words, "4d6!").out
    assert "explosions" in run("odds", "(n)d6!>=4", "--vary", "n=1,40").out
    assert "explosions" not in run("odds", "(n)d6!>=4", "--vary", "n=1,2").out
    found = json.loads(run("odds", "40d6!>=4", "--json").out)
    assert found["capped"] is True and found["uncapped_mean"] == pytest.approx(280)
    assert "capped" not in json.loads(run("odds", "4d6!", "--json").out)


def test_seconds_sets_the_time_in_every_form(run, tmp_path):
    brief = ("odds", "--seconds", "0.0001")
    assert "Sampled" not in run("odds", "200d20kh100").out
    assert "Sampled" in run(*brief, "200d20kh100", "--compare", "d6").out
    assert "sampled" in run(*brief, "(n)d20kh100", "--vary", "n=200,201").out
    program = tmp_path / "program.txt"
    program.write_text("output [highest 100 of 200d20]", encoding="utf-8")
    assert "0.0001 seconds" in run(*brief, "--anydice", str(program)).err
    for bad in ("0", "nan", "soon", "1e9"):
        assert "above 0" in run("odds", "d6", "--seconds", bad).err
