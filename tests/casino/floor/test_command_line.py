import json
import os
import subprocess
import sys

import pytest

from dicehall.cli.main import main

RUN = "import sys; from dicehall.cli.main import main; sys.exit(main())"


def report(capsys, *arguments):
    assert main(["floor", *arguments]) == 0
    return capsys.readouterr().out


def test_the_json_has_the_night_in_chips_and_dollars(capsys, private_home):
    night = json.loads(report(capsys, "--preset", "Quiet", "--hours", "0.5", "--seed=7", "--json"))
    assert list(night) == [
        *("seed", "tables", "simulated_seconds", "rounds", "bets", "handle", "payouts"),
        *("chips_at_open", "chips_at_close", "cash_at_open", "cash_at_close"),
        *("buy_ins", "cash_outs", "costs", "owed", "profit"),
        *("patrons_known", "visits", "tournaments_finished", "games"),
    ]
    assert (night["seed"], night["tables"], night["simulated_seconds"]) == (7, 6, 1800)
    assert night["chips_at_open"] == night["chips_at_close"] == 500_000
    assert night["cash_at_close"] == pytest.approx(
        250_000 + night["buy_ins"] - night["cash_outs"] - night["costs"]
    )
    assert sum(game["bets"] for game in night["games"]) == night["bets"] > night["rounds"] > 1000
    assert night["tournaments_finished"] == 1
    assert list(private_home.iterdir()) == []


def test_the_same_seed_gives_the_same_bytes_in_any_process():
    command = [sys.executable, "-c", RUN, "floor", "--hours", "0.35", "--seed", "owl"]
    first, second = (
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": order}, capture_output=True)
        for order in "12"
    )
    assert (first.returncode, first.stderr) == (0, b"")
    assert first.stdout == second.stdout
    text = first.stdout.decode()
    assert text.splitlines()[0] == "The full floor: 51 tables for 21m, seed owl"
    assert max(map(len, text.splitlines())) <= 80


def test_a_night_without_a_seed_can_be_repeated_from_its_report(capsys, monkeypatch):
    first = report(capsys, "--hours", "0.01", "--json")
    monkeypatch.setenv("DICE_SEED", str(json.loads(first)["seed"]))
    assert report(capsys, "--hours", "0.01", "--json") == first


def test_copies_multiply_tables_and_people(capsys):
    night = json.loads(report(capsys, "--copies", "3", "--hours", "0.05", "--seed", "1", "--json"))
    assert night["tables"] == 153
    assert 240 < night["patrons_known"] <= 360


def test_no_time_at_all_still_has_a_report(capsys):
    assert "0 rounds, 0 bets" in report(capsys, "--hours", "0")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--hours -1", "from 0 to"),
        ("--hours nan", "from 0 to"),
        ("--hours 1e9", "from 0 to"),
        ("--copies 0", "from 1 up"),
        ("--copies 101", "100 at most"),
        ("--preset huge", "invalid choice"),
        ("busy", "try --preset busy"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(capsys, arguments, cause):
    with pytest.raises(SystemExit) as stopped:
        main(["floor", *arguments.split()])
    assert stopped.value.code == 2
    assert cause in capsys.readouterr().err


def test_profit_is_net_of_the_chips_that_are_still_out(capsys):
    night = ("--preset", "busy", "--hours", "0.05", "--seed", "7")
    books = json.loads(report(capsys, *night, "--json"))
    # The cage keeps a sixth of each buy-in, and a chip won or lost is worth a twelfth of a dollar.
    earned = books["buy_ins"] / 6 + (books["handle"] - books["payouts"]) / 12 - books["costs"]
    assert books["profit"] == pytest.approx(earned, abs=0.05) and books["owed"] > 5_000
    assert f"Profit +${books['profit']:,.2f}" in " ".join(report(capsys, *night).split())
