"""The save's guarantees, most of them against real processes."""

import ctypes
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from dicehall.casino import save as save_file
from dicehall.casino.games.registry import GAMES
from dicehall.casino.player.items import GOLD
from dicehall.casino.player.player import Player
from dicehall.casino.player.read_only import saved_style
from dicehall.casino.save import SaveFile, save_path
from dicehall.storage.errors import DamagedSaveError, NewerSaveError, SaveError
from tests.casino.screens.driver import Driver
from tests.casino.screens.house.process import run, running, saved_player, send

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's folders and capabilities")


def played_save():
    driver = Driver("baccarat", path=save_path()).press("b enter space space")
    driver.player.save.close()
    return driver.player


def tamper(statement):
    with closing(sqlite3.connect(save_path())) as database, database:
        database.execute(statement)


@linux
def test_the_save_is_in_the_data_folder(monkeypatch, private_home):
    assert save_path() == private_home / "data/dicehall/casino.sqlite"
    monkeypatch.delenv("XDG_DATA_HOME")
    assert save_path() == private_home / ".local/share/dicehall/casino.sqlite"


def test_a_kill_at_any_moment_loses_no_settled_round_and_makes_no_chip(monkeypatch, tmp_path):
    twin, wallets = Driver("baccarat", seed=5).press("b enter"), [100_000]
    for _ in range(150):
        wallets.append(twin.player.chips)
        twin.casino.press("space")
    rng = Random(1)
    for attempt in range(8):
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / str(attempt)))
        with running("baccarat", "--seed", "5") as process:
            send(process, " " * 150, until=" · You ")
            time.sleep(rng.random() * 0.03)
            process.kill()
            shown = 1 + process.stdout.read().count(" · You ".encode())
        reopened = Driver(path=save_path())
        rounds = reopened.player.stats("baccarat").rounds
        assert shown <= rounds < 150 and reopened.player.chips == wallets[rounds]
        reopened.assert_mirrored()


KILLED_AT_A_STATEMENT = """
import itertools, os, signal, sys
from pathlib import Path
from random import Random
from dicehall.casino.games.registry import GAMES
from dicehall.casino.player.player import Player
from dicehall.casino.save import SaveFile

run, game = SaveFile.run, GAMES["war"]
for last in itertools.count():
    if not os.fork():
        counter = itertools.count()
        def fatal(save, *arguments):
            rows = run(save, *arguments)
            if next(counter) == last:
                os.kill(os.getpid(), signal.SIGKILL)
            return rows
        SaveFile.run = fatal
        player = Player(SaveFile(Path(sys.argv[1], f"{last}.sqlite")))
        player.record("war", game.play(game.plans[0], 1000, Random(1)))
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@posix
def test_a_kill_after_any_statement_leaves_the_round_whole_or_absent(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_AT_A_STATEMENT, tmp_path], check=True, timeout=200)
    states = []
    for path in tmp_path.glob("*.sqlite"):
        driver = Driver(path=path)
        driver.assert_mirrored()
        player = driver.player
        states.append((player.chips, player.stats("war").rounds, len(player.bankroll())))
    assert len(states) > 30 and set(states) == {(100_000, 0, 1), (101_000, 1, 2)}


def test_one_copy_holds_the_save_and_a_kill_frees_it_and_returns_the_stake():
    with running("blackjack", "--seed", "1") as first:
        send(first, "b25\n", until="Your move")
        before = save_path().read_bytes()
        second = run("war", keys="b\n")
        assert second.returncode == 1 and "Another copy" in second.stderr
        assert save_path().read_bytes() == before
    text = run().stdout
    assert "Blackjack was cut short" in text and "stake of 25" in text and "1,000 chips" in text
    assert saved_player().refunds == {} and saved_player().ledger.balance == 0


DAMAGE = {
    "text": lambda path: path.write_text("player.name=Ada\n" * 50),
    "no bytes": lambda path: path.write_bytes(b""),
    "one byte": lambda path: path.write_bytes(b"x"),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "a page wiped": lambda path: path.write_bytes(
        (data := path.read_bytes())[:4096] + bytes(4096) + data[8192:]
    ),
    "another program's": lambda path: tamper("PRAGMA application_id = 7"),
    "a table gone": lambda path: tamper("DROP TABLE tallies"),
    "the chart gone": lambda path: tamper("DROP TABLE bankroll"),
    "chips from nowhere": lambda path: tamper("UPDATE accounts SET balance = balance + 1"),
    "words for money": lambda path: tamper("UPDATE accounts SET balance = 'lots'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_save_is_reported_and_never_overwritten(damage):
    played_save()
    DAMAGE[damage](save_path())
    before = save_path().read_bytes()
    with pytest.raises(DamagedSaveError, match="move it away"):
        saved_player()
    assert save_path().read_bytes() == before
    save_path().unlink()
    assert saved_player().chips == 100_000


def test_random_damage_is_either_reported_or_harmless():
    played_save()
    sound, rng, reported = save_path().read_bytes(), Random(2), 0
    places = [at for at, byte in enumerate(sound) if byte]
    for _ in range(150):
        data = bytearray(sound)
        data[rng.choice(places)] = rng.randrange(256)
        save_path().write_bytes(data)
        try:
            with SaveFile(save_path()) as save:
                assert sum(Player(save).books.balances().values()) == 0
        except SaveError:
            reported += 1
            assert save_path().read_bytes() == data
    assert reported > 50


def test_a_newer_save_is_left_for_a_newer_dicehall():
    played_save()
    tamper("PRAGMA user_version = 99")
    before, done = save_path().read_bytes(), run("war", keys="b\n")
    assert done.returncode == 1 and "format 99" in done.stderr and "Upgrade" in done.stderr
    assert save_path().read_bytes() == before


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(monkeypatch):
    chips, shipped = played_save().chips, save_file.MIGRATIONS
    before = save_path().read_bytes()
    monkeypatch.setattr(save_file, "MIGRATIONS", (*shipped, ("CREATE TABLE new (a)", "nonsense")))
    with pytest.raises(SaveError):
        saved_player()
    assert save_path().read_bytes() == before
    monkeypatch.setattr(save_file, "MIGRATIONS", (*shipped, ("CREATE TABLE new (a)",)))
    assert saved_player().chips == saved_player().chips == chips
    monkeypatch.setattr(save_file, "MIGRATIONS", shipped)
    with pytest.raises(NewerSaveError):
        saved_player()


def test_a_disk_that_fills_up_closes_the_casino_with_every_shown_round_saved():
    driver = Driver("baccarat", path=save_path(), chips=100_000).press("b enter")
    driver.player.save.run("PRAGMA max_page_count = 1")
    for _ in range(2000):
        chips = driver.player.chips
        driver.casino.press("space")
    assert driver.casino.closed and "the disk is full" in str(driver.casino.failure)
    driver.assert_mirrored()
    driver.player.save.close()
    assert saved_player().chips == chips


@posix
def test_a_disk_with_no_room_at_all_gets_a_message():
    import resource

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    played_save()
    before = save_path().read_bytes()
    done = run("war", keys="b\n", preexec_fn=no_room, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 1 and "disk is full" in done.stderr
    assert save_path().read_bytes() == before


def obey_permissions():
    """Root ignores them, until it gives up the capability to."""
    drop_from_bounding_set, dac_override = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, dac_override, 0, 0, 0)


@linux
@pytest.mark.parametrize("locked", ["file", "folder", "home"])
def test_a_read_only_place_gets_a_message_before_any_bet(locked, private_home):
    if locked != "home":
        played_save()
    path = {"file": save_path(), "folder": save_path().parent, "home": private_home}[locked]
    path.chmod(0o555)
    try:
        probe = subprocess.run(["test", "-w", path], preexec_fn=obey_permissions)
        if probe.returncode == 0:
            pytest.skip("permissions do not bind this user")
        done = run("war", keys="b\n", preexec_fn=obey_permissions)
    finally:
        path.chmod(0o755)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search("read-only.*XDG_DATA_HOME", done.stderr)


def test_a_data_folder_that_is_a_file_gets_a_message():
    Path(os.environ["XDG_DATA_HOME"]).write_text("")
    with pytest.raises(SaveError, match="set XDG_DATA_HOME"):
        saved_player()


def test_rubbish_in_the_lock_file_is_no_obstacle():
    chips = played_save().chips
    save_path().with_suffix(".lock").write_text("rubbish" * 200)
    assert saved_player().chips == chips


def test_the_arena_can_look_for_gold_dice_while_the_save_is_held():
    assert saved_style().dice == "classic" and not save_path().parent.exists()
    with SaveFile(save_path()) as save:
        Player(save).buy(GOLD)
        assert saved_style().dice == "gold"


def test_the_bankroll_chart_stays_small_and_keeps_both_ends():
    player, game, rng = Player(SaveFile(None)), GAMES["baccarat"], Random(1)
    for _ in range(4100):
        player.record(game.key, game.play(game.plans[0], 100, rng))
    points = player.bankroll()
    assert len(points) < 2100 and (points[0], points[-1]) == ((0, 100_000), (4100, player.chips))


def test_a_commit_syncs_the_journals_removal_and_the_drives_cache():
    with SaveFile(save_path()) as save:
        settings = [
            save.run(f"PRAGMA {name}") for name in ("journal_mode", "synchronous", "fullfsync")
        ]
    extra = 3
    assert settings == [[("delete",)], [(extra,)], [(1,)]]


def test_a_journal_left_by_a_save_that_was_moved_away_stays_out_of_the_new_one():
    played_save()
    journal = Path(f"{save_path()}-journal")
    with closing(sqlite3.connect(save_path(), isolation_level=None)) as database:
        database.execute("PRAGMA cache_size = 1")
        database.execute("BEGIN")
        database.execute("DELETE FROM accounts")
        database.execute("INSERT INTO documents VALUES ('spill', zeroblob(500000))")
        hot = journal.read_bytes()
    journal.write_bytes(hot)
    save_path().unlink()
    assert saved_player().chips == 100_000 and saved_player().stats("baccarat").rounds == 0
