"""Campaigns from the command line, and logs that cannot be written."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from dicehall.sitting.memory import Memory
from dicehall.storage.roll_log import RollLog, log_path
from tests.cli.conftest import run  # noqa: F401
from tests.log.evenings import play

# ruff: noqa: F811

RELEASED = Path(__file__).with_name("released")


def test_a_campaign_keeps_its_sheets_counters_and_log(run, tmp_path):
    (sheet := tmp_path / "ogre.dice").write_text("def hp = 59\ndef club = 4d1", encoding="utf-8")

    def keep(*words):
        return run("--campaign", "The Keep", *words)

    assert keep("--sheet", str(sheet), "ogre.club").out == "4\n"
    assert keep("ogre -= last").out == "ogre.hp: 59 → 55.\n"
    roll, table = map(json.loads, keep("--json", "ogre -= 5d1").out.splitlines())
    assert roll["total"] == 5 and table["counters"] == {"ogre.hp": 50}
    assert json.loads(keep("odds", "--json", "ogre.hp + club").out)["mean"] == 54
    assert keep("-p", "d1 vs ogre.hp").code == 1 and keep("--no-log", "/drop ogre").code == 0
    assert "ogre -= 5d1  |  5d1 (1, 1, 1, 1, 1) = 5" in keep("log").out
    assert "No rolls" in run("log").out and run("-p", "ogre.hp").code == 2
    keep("log", "--clear")
    sheet.unlink()
    gone = keep("ogre.hp")
    assert gone.out == "50\n" and "ogre.dice is missing" in gone.err
    assert keep("/unload ogre").code == 0 and not keep("d1").err


def test_the_log_shows_what_was_typed_unless_the_breakdown_does(run):
    play("4d6dl1+2 vs 14 # why", "d100 <= 40", "pbta(1)")
    lines = run("log").out.splitlines()
    assert ["  |  " in line for line in lines[:3]] == [False, False, True]


def test_the_rolls_of_format_1_gain_what_was_typed_and_reading_changes_no_byte(run):
    log_path().parent.mkdir(parents=True)
    shutil.copy(RELEASED / "format-1.sqlite", log_path())
    rolls = [json.loads(line) for line in run("log", "--json").out.splitlines()]
    assert len(rolls) == 5 and all(each["typed"] == each["expression"] for each in rolls)
    assert log_path().read_bytes() == (RELEASED / "format-1.sqlite").read_bytes()


def test_format_2_opens_with_its_table():
    log_path().parent.mkdir(parents=True)
    shutil.copy(RELEASED / "format-2.sqlite", log_path())
    with closing(Memory()) as memory:
        table, (secret,) = memory.table(), memory.history("ann")
        assert memory.sheets() == ["/games/party"]
        assert memory.read(lambda log: log.has_request("Ann", "r1"))
    assert [tuple(each) for each in table.counters] == [
        ("gold", 7, 9, False),
        ("ogre", 59, 59, True),
    ]
    assert (table.order.names, table.order.turn, table.order.round) == (["bob", "rat1"], 1, 1)
    assert (secret.typed, secret.hidden, secret.is_secret) == ("/hide d20", True, False)


# The first takes away the right to write, from root too. The second lets no file grow.
_READ_ONLY = "os.getuid() or os.setuid(65534)"
_FULL = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and limits")
@pytest.mark.parametrize(
    ("limit", "left_by"),
    [(_READ_ONLY, "release"), (_READ_ONLY, "kill"), (_FULL, "exit"), (_FULL, "kill")],
)
def test_the_log_is_read_where_nothing_can_be_written(limit, left_by):
    with tempfile.TemporaryDirectory() as home:
        (folder := Path(home, "dicehall")).mkdir()
        if left_by == "release":
            shutil.copy(RELEASED / "format-1.sqlite", folder / "rolls.sqlite")
        else:
            with closing(Memory()) as memory:
                play(*["d6"] * 5, memory=memory)
                if left_by == "exit":
                    memory.close()
                shutil.copytree(log_path().parent, folder, dirs_exist_ok=True)
        for path in (*folder.iterdir(), folder, Path(home)) if limit == _READ_ONLY else ():
            path.chmod(0o555)
        # What it imports may be out of another user's reach.
        script = f"import os, sys, dicehall.cli.log as log; log.build_parser(); {limit}; "
        done = subprocess.run(
            [sys.executable, "-B", "-c", script + "sys.exit(log.main(['--json']))"],
            env=os.environ | {"XDG_DATA_HOME": home},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    assert (done.stderr, done.stdout.count("\n")) == ("", 5)


@pytest.mark.parametrize(
    "write",
    [RollLog.clear, lambda log: log.set("a", "b"), lambda log: log.add([])],
)
def test_no_write_or_checkpoint_runs_beside_another(write):
    """SQLite's own lock is let go before a checkpoint, which is where its WAL-reset bug lies."""
    with (
        RollLog(log_path()) as log,
        closing(sqlite3.connect(log_path().with_suffix(".lock"))) as other,
    ):
        statements = []

        def watch(statement):
            other.execute("PRAGMA busy_timeout = 0")
            try:
                other.execute("BEGIN EXCLUSIVE")
                other.rollback()
                statements.append((statement, "unguarded"))
            except sqlite3.OperationalError:
                statements.append((statement, "guarded"))

        log._database.set_trace_callback(watch)
        write(log)
        assert statements and {state for _, state in statements} == {"guarded"}
