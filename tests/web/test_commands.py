"""`--share`, `--table` and `log --table`, as they are typed."""

import csv
import json
import signal
import subprocess
import sys

import pytest

from tests.web.hosts import hosted
from tests.web.test_site import free_port

pytestmark = pytest.mark.usefixtures("unhurried")


@pytest.fixture
def at(table, run):
    return lambda name, *words: run("--table", str(table.link), "--name", name, *words)


def test_a_roll_at_a_table_prints_as_it_does_alone(run):
    for form in ("-p", "-v", "--json", "--markdown"):
        for roll in ("2d20kh1+5 vs 99", "dnd_attack(7, 15, 2d6, 4)", "6d6>4"):
            with hosted(seed=3, logged=False) as table:
                there = run("--table", str(table.link), "--name", "Mira", form, roll)
            here = run("--seed", "3", form, roll)
            assert (there.code, there.out) == (here.code, here.out)
            assert there.err == f"dicehall: the host has seeded this table's dice\n{here.err}"


def test_a_refusal_is_the_usual_one(at, run):
    assert at("Mira", "-p", "2d6 + d") == run("-p", "2d6 + d")


def test_a_name_is_this_computers_and_no_others(at, monkeypatch, tmp_path):
    assert [at(name, "-p", "7").out for name in ("Mira", "mira", "Bob")] == ["7\n"] * 3
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    code, _, err = at("Mira", "-p", "7")
    assert code == 2 and "the name Mira is taken" in err


def test_sheets_values_and_dialects_go_with_the_roll(at, tmp_path):
    (sheet := tmp_path / "mira.dice").write_text("def hit = 3d1 + dex\ndef dex = 1", "utf-8")
    assert at("Mira", "--sheet", str(sheet), "-p", "mira.hit").out == "4\n"
    assert at("Mira", "--sheet", str(sheet), "--set", "dex=4", "-p", "hit").out == "7\n"
    assert "unknown name" in at("Mira", "-p", "hit").err
    assert at("Mira", "--dialect", "roll20", "-p", "/r 5d1>1").out == "5\n"
    sheet.write_text("def hit = 3d", "utf-8")
    assert "mira.dice, line 1" in at("Mira", "--sheet", str(sheet), "-p", "hit").err
    assert at("Mira", "--sheet", str(sheet), "-p", "2d1").out == "2\n"


def test_a_line_that_changes_a_counter(at):
    assert at("Mira", "-p", "hp = 9").out == "mira.hp is 9.\n"
    assert at("Mira", "-p", "hp -= 2d1")[1:] == ("2\n", "dicehall: mira.hp: 9 → 7.\n")


def test_the_log_has_what_the_link_may_see(table, at, run):
    at("Mira", "3d1 # open")
    at("=Bob", "/hide 4d1 # secret")
    at("Mira", "5d1")

    def log(link, *words):
        code, out, _ = run("log", "--table", str(link), *words)
        assert code == 0
        return out

    records = [json.loads(line) for line in log(table.link, "--json").splitlines()]
    told = [(each["player"], each["result"], each["hidden"]) for each in records]
    assert told == [("Mira", "3", False), ("=Bob", "", True), ("Mira", "5", False)]
    assert [row["player"] for row in csv.DictReader(log(table.link, "--csv").splitlines())][1][
        0
    ] != "="
    assert "secret" not in log(table.link) and "a hidden roll" in log(table.link)
    assert log(table.host_link, "--json") == run("log", "--json").out
    assert log(table.host_link, "-n", "2") == run("log", "-n", "2").out


def test_a_table_that_cannot_be_reached(table, run):
    gone = table.link._replace(address=f"http://127.0.0.1:{free_port()}/")
    for link, told in (
        (gone, "nothing is listening"),
        (table.link._replace(secret="old"), "ask the host for the latest"),
        (table.link._replace(address=table.link.address + "else/"), "HTTP 404"),
        (table.link.address, "lost its end"),
    ):
        code, _, err = run("--table", str(link), "--name", "Mira", "d6")
        assert code == 2 and told in err
        assert run("log", "--table", str(link))[::2] == (1, err)


def test_another_protocol_is_named_by_the_client(at, monkeypatch):
    monkeypatch.setattr("dicehall.web.client.PROTOCOL", 2)
    assert "speaks protocol 1, not protocol 2" in at("Mira", "d6").err


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("--lan", "--lan goes with --share"),
        ("--port 0 d6", "--port goes with --share"),
        ("--share --port 70000", "from 0 to 65535"),
        ("--share --public-url dice.example", "is not an address"),
        ("--share --name " + "x" * 25, "too long"),
        ("--share -p", "cannot go with --print"),
        ("--share d6", "only serves"),
        ("--share --webhook t0ken", "a webhook is an address"),
        ("--table L d6", "needs your name"),
        ("--table L --name M", "give an expression"),
        ("--table L --name M --seed 1 d6", "cannot go with --seed"),
        ("--table L --name M -n 2 d6", "cannot go with --count"),
        ("--table L --name M -", "cannot go with -"),
        ("--webhook U -p d6", "goes with the arena"),
        ("--name M -p d6", "--name goes with"),
        ("log --table L --clear", "cannot go with --clear"),
    ],
)
def test_flags_that_do_not_go_together(run, words, told):
    code, out, err = run(*words.split())
    assert (code, out) == (2, "") and told in err


def test_a_printed_roll_ignores_the_webhooks_variable(run, monkeypatch):
    monkeypatch.setenv("DICE_WEBHOOK", "t0ken")
    assert run("-p", "7") == (0, "7\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_with_no_terminal_it_says_how_to_let_others_in_and_serves_until_stopped(run):
    command = [sys.executable, "-m", "dicehall", "--share", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as host:
        try:
            link = host.stdout.readline().split()[-1]
            assert run("--table", link, "--name", "Mira", "7").out == "7\n"
        finally:
            host.send_signal(signal.SIGTERM)
        assert "--lan" in host.stdout.read() and host.stderr.read() == ""
    assert host.returncode == 0
