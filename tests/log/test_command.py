"""`dicehall log`."""

import csv
import io
import json
import time
from collections import Counter
from datetime import datetime

import icepool
import pytest

from dicehall.chance.luck import luck_of
from dicehall.storage.roll_log import log_path
from tests.cli.conftest import run  # noqa: F401
from tests.log.evenings import NOON, play

# ruff: noqa: F811


def test_it_lists_each_roll_and_how_each_size_of_die_has_run(run):
    rolls = play("4d6dl1", "d20r<10 vs 12", "2d6!", "4dF")
    code, out, _ = run("log")
    lines = out.splitlines()
    assert code == 0 and [line[28:] for line in lines[:4]] == [str(roll) for roll in rolls]
    assert lines[0].split()[:3] == ["1", *str(datetime.fromtimestamp(NOON)).split()]
    sixes = [die.value for roll in (rolls[0], rolls[2]) for die in roll.terms[0].dice]
    figures = [len(sixes), f"{sum(sixes) / len(sixes):.2f}", "3.50", sixes.count(6), sixes.count(1)]
    assert lines[6].split()[:6] == ["d6", *map(str, figures)]
    twenty = rolls[1].terms[0].dice[0]
    assert twenty.rerolled and lines[7].split()[:2] == ["d20", str(1 + len(twenty.rerolled))]
    assert len(lines) == 8


@pytest.mark.parametrize(("sides", "thrown", "total"), [(6, 20, 86), (20, 30, 240), (2, 50, 75)])
def test_the_chance_of_a_run_is_near_the_exact_one(sides, thrown, total):
    low, extra = divmod(total, thrown)
    luck = luck_of(sides, Counter({low: thrown - extra, low + 1: extra}))
    totals, middle = thrown @ icepool.d(sides), thrown * (sides + 1) / 2
    exact = totals.map(lambda each: abs(each - middle) >= abs(total - middle)).probability(True)
    assert luck.p == pytest.approx(float(exact), rel=0.1)
    assert luck.verdict.split(":")[0] == {6: "high", 20: "low", 2: "as expected"}[sides]


def test_json_and_csv_hold_the_same_rolls_and_users_text_stays_text(run):
    texts = ["-d6", "d20 vs 30 # =1+1; \x1b[31m火", "d4"]
    rolls = play(*texts)
    objects = [json.loads(line) for line in run("log", "--json").out.splitlines()]
    released = "number time expression result success was breakdown"
    assert " ".join(objects[0]) == f"{released} typed player hidden roll"
    assert [each["expression"] for each in objects] == [roll.expression for roll in rolls]
    assert [each["success"] for each in objects] == [None, False, None]
    assert datetime.fromisoformat(objects[1]["time"]).timestamp() == NOON + 60
    table = run("log", "--csv").out
    rows = list(csv.DictReader(io.StringIO(table)))
    assert list(rows[0]) == list(objects[0])[:-1]
    assert [int(row["result"]) for row in rows] == [roll.total for roll in rolls]
    assert rows[0]["expression"] == "'-d6" and ";" not in table and "火" in table
    assert "\x1b" not in table + run("log").out
    figures = "sides thrown mean expected_mean top_faces ones expected_each p"
    assert " ".join(json.loads(run("log", "--dice", "--json").out.splitlines()[0])) == figures
    assert run("log", "--dice", "--csv").out.splitlines()[0] == figures.replace(" ", ",")


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        ("-n 2", [449, 450]),
        ("-n 999", list(range(1, 451))),
        ("--since 1H", [449, 450]),
        ("--since 3d -n 1", [450]),
        ("--since 3d", [448, 449, 450]),
        ("--since 2999-01-01", []),
    ],
)
def test_choosing_rolls(run, words, numbers):
    play(*["d6"] * 447, start=time.time() - 10 * 86400)
    play("d6", start=time.time() - 2 * 86400)
    play("d6", "d6", start=time.time() - 600)
    printed = run("log", "--json", *words.split()).out.splitlines()
    assert [json.loads(line)["number"] for line in printed] == numbers


def test_reading_and_scripts_write_nothing(run):
    assert "No rolls yet" in run("log").out and run("log", "--json").out == ""
    assert run("-p", "3d6").code == run("log", "--clear").code == 0
    assert not log_path().parent.exists()


def test_clearing_leaves_no_trace_and_mends_a_damaged_log(run):
    play("d6 # a secret")
    assert run("log", "--clear", "-n", "1").code == 2 and "secret" in run("log").out
    assert run("log", "--clear").code == 0 and "No rolls" in run("log").out
    assert not any(b"secret" in file.read_bytes() for file in log_path().parent.iterdir())
    log_path().write_bytes(b"?" * 999)
    code, _, err = run("log")
    assert code == 1 and "damaged" in err
    assert run("log", "--clear").code == run("log").code == 0
