"""The arena's memory: it outlasts the process, and its troubles cost one message and no roll."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from dicehall.sitting.memory import Memory, as_logged
from dicehall.sitting.outcomes import Rethrow, Rolled
from dicehall.storage.roll_log import log_path
from tests.log.evenings import play


@pytest.fixture
def memory():
    with closing(Memory()) as opened:
        yield opened


def breakdowns(memory):
    return [roll.breakdown for roll in reversed(memory.history())]


def test_history_and_recall_come_back_and_are_bounded(memory):
    rolls = play(*(f"d6+{n}" for n in range(250)), "d6+100")
    assert breakdowns(memory) == [str(roll) for roll in rolls[-200:]]
    assert memory.lines() == [f"d6+{n}" for n in [*range(50, 100), *range(101, 250), 100]]


def test_a_sitting_out_of_the_log_reads_it_and_changes_nothing():
    unlogged = Memory(logged=False)
    (first,) = play("d4", memory=unlogged)
    unlogged.set("mode", "insta")
    assert breakdowns(unlogged) == [str(first)] and not log_path().parent.exists()
    (other,) = play("d8")
    assert breakdowns(unlogged) == [str(other), str(first)]
    unlogged.close()
    with closing(Memory()) as later:
        assert (breakdowns(later), later.lines(), later.settings()) == ([str(other)], ["d8"], {})


@pytest.mark.parametrize(
    "file",
    sorted(Path(__file__).with_name("released").glob("*.sqlite")),
    ids=lambda file: file.stem,
)
def test_a_log_of_each_released_format_opens_whole(memory, file):
    log_path().parent.mkdir(parents=True)
    shutil.copy(file, log_path())
    # Each later format's file was begun in the one before.
    count = len(memory.history())
    history = memory.history()[-5:]
    assert [(each.result, each.was) for each in history[:2]] == [("8; 4", "7; 4"), ("7; 4", None)]
    assert [str(memory.roll_of(each)).replace("\n", "; ") for each in history] == [
        each.breakdown for each in history
    ]
    assert history[4].breakdown == "4d6dl1 (2, 5, [1], 3) + 2 = 12 vs 14: failure by 2 # 力"
    assert memory.settings() == {"mode": "insta", "sound": "off"} and len(memory.lines()) == 4
    play("d6", memory=memory)
    assert memory.history()[0].number == count + 1 and not memory.take_trouble()


def test_a_reroll_counts_only_the_dice_that_were_thrown():
    (roll,) = play("3d1")
    logged = as_logged(Rolled(roll, rethrow=Rethrow(roll, None, (), {(0, 0), (0, 2)})))
    assert logged.faces == '{"1":{"1":1}}'


def _garble(path):
    path.write_bytes(b"not a database, but somebody's notes" * 200)


def _cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def _from_the_future(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def _folder_in_its_place(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (_garble, "damaged"),
        (_cut_short, "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (_from_the_future, "newer"),
        (_folder_in_its_place, "not a file"),
    ],
)
def test_a_log_that_cannot_be_used_costs_one_message_and_is_left_alone(memory, mishap, cause):
    play("d6", "d8")
    mishap(path := log_path())
    before = path.is_file() and path.read_bytes()
    rolls, messages = [], []
    for text in ("d10", "d12", "d20"):
        rolls += play(text, memory=memory)
        messages.append(memory.take_trouble())
    assert cause in messages[0] and str(path) in messages[0] and messages[1:] == ["", ""]
    assert breakdowns(memory) == [str(roll) for roll in rolls]
    memory.close()
    assert (path.is_file() and path.read_bytes()) == before


def test_rolls_made_while_the_log_is_locked_are_written_when_it_is_free(memory):
    rolls = play("d4", memory=memory)
    with closing(sqlite3.connect(log_path(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        rolls += play("d6", memory=memory)
        assert "for now" in memory.take_trouble()
    rolls += play("d8", memory=memory)
    with closing(Memory()) as later:
        assert breakdowns(later) == [str(roll) for roll in rolls]


_ROLLING_ON = """
import sys
from tests.log.evenings import Memory, as_logged, play
memory = Memory()
for turn in range(10**6):
    play(f"d6 # {sys.argv[1]} {turn}", memory=memory)
    if not memory._unwritten:
        print(turn, flush=True)
"""


def test_several_processes_share_a_new_log_and_a_kill_loses_nothing_that_was_recorded():
    root = Path(__file__).parents[2]
    players = [
        subprocess.Popen([sys.executable, "-c", _ROLLING_ON, name], stdout=-1, text=True, cwd=root)
        for name in "abc"
    ]
    recorded = {}
    for name, player in zip("abc", players, strict=True):
        with player:
            turns = [player.stdout.readline() for _ in range(30)]
            player.kill()
            recorded[name] = max(map(int, [*turns, *player.stdout.read().split()]))
    with closing(sqlite3.connect(log_path())) as log:
        assert log.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        lines = [text for (text,) in log.execute("SELECT breakdown FROM rolls ORDER BY number")]
    for name, last in recorded.items():
        turns = [int(line.split()[-1]) for line in lines if line.split()[-2] == name]
        assert turns[: last + 1] == list(range(last + 1))
