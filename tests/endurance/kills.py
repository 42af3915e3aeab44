"""Kills the casino as it plays, and arenas as they roll: `python -m tests.endurance.kills 200`."""

import re
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from dicehall.casino.floor.simulation import Floor
from dicehall.sitting.memory import state_in
from dicehall.storage.roll_log import RollLog
from tests.arena.terminal import Terminal
from tests.casino.floor.nights import assert_sound
from tests.casino.screens.driver import Driver

# The floor saves all the time, so that many of the kills land in a write.
_SAVING_OFTEN = "import dicehall.casino.floor.live as live; live.SAVE_EVERY = 0"
# The way to a table, and keys that play round after round at it.
_TABLES = [
    ("19", "pmo6f x"),
    ("21", "b\rxs"),
    ("25", "b\rxw"),
    ("41", " x"),
    ("45", " rxcx"),
    ("13", " x"),
]


def kill_repeatedly(times, folder, rng):
    """Returns the player's rounds, the floor's bets, and how many stakes were given back."""
    path = folder / "dicehall" / "casino.sqlite"
    rounds = bets = refunds = 0
    for sitting in range(times):
        env = {"XDG_DATA_HOME": str(folder)}
        with Terminal("casino", "--mute", env=env, first=_SAVING_OFTEN) as terminal:
            terminal.wait_for("Good evening")
            terminal.press("ar" if sitting else "a4")
            terminal.wait_for("Casino's vault")
            way, keys = _TABLES[sitting % len(_TABLES)]
            terminal.press(f"ssss{'rt' + chr(13) + 'qq' if sitting % 20 == 1 else ''}")
            terminal.wait_for("10x")
            terminal.press(f"q{way}")
            terminal.wait_for("Leave")
            deadline = time.monotonic() + rng.uniform(0.2, 1)
            while time.monotonic() < deadline:
                terminal.press(keys)
                terminal.read(0.05)
                time.sleep(0.02)
            terminal.process.kill()
        reopened = Driver(path=path)
        reopened.assert_mirrored()
        night = Floor.reopen(reopened.casino.floor.saved_text()).snapshot()
        assert_sound(night)
        now = reopened.player.books.tally("wallet/rounds"), night.history.now.total.bets
        assert now[0] >= rounds and now[1] >= bets, "something saved earlier was lost"
        rounds, bets = now
        refunds += len(reopened.player.refunds)
        while reopened.player.chips < 50_000:
            reopened.player.restake()
        reopened.player.save.close()
    return rounds, bets, refunds


def kill_arenas(times, folder, rng):
    """Two at a time, on one log. Returns how many results were seen, all of which are logged."""
    seen, env = set(), {"XDG_DATA_HOME": str(folder)}
    for sitting in range(0, times, 2):
        with Terminal("--mute", env=env) as one, Terminal("--mute", env=env) as other:
            for terminal in (one, other):
                terminal.wait_for("insta")
            for turn in range(rng.randrange(4, 30)):
                terminal = (one, other)[turn % 2]
                # With no dice to throw, the result is given at once.
                terminal.press(f"60+1 #{sitting}.{turn}.\r")
                terminal.wait_for(
                    lambda t=terminal: "Total" in t.text
                ) if turn < 2 else terminal.read(0.02)
                seen.update(re.findall(r"= 61 # (\d+\.\d+\.)", terminal.text))
            one.process.kill()
            other.process.kill()
        with RollLog(folder / "dicehall" / "rolls.sqlite") as log:
            assert log.run("PRAGMA integrity_check") == [("ok",)]
            assert seen <= {roll.breakdown.split()[-1] for roll in log.rolls(0, None, whole=False)}
    return len(seen)


def kill_counters(times, folder, rng):
    """Two arenas wound one ogre. Returns how many wounds there were, each logged with its roll."""
    env, lowest, wounds = {"XDG_DATA_HOME": str(folder)}, 999999, []
    arguments = "--mute", "--campaign", "ogre"
    for sitting in range(0, times, 2):
        with Terminal(*arguments, env=env) as one, Terminal(*arguments, env=env) as other:
            if not sitting:
                one.wait_for("insta")
                one.press("\togre = 999999\r")
            for terminal in (one, other):
                terminal.wait_for(lambda t=terminal: re.search(r"│ ogre +\d", t.text))
            for turn in range(rng.randrange(4, 30)):
                terminal = (one, other)[turn % 2]
                # So many dice are tallied at once, with no throw to wait for.
                terminal.press("ogre -= 61d2 - 60\r")
                terminal.wait_for("→") if turn < 2 else terminal.read(0.02)
                lowest = min([lowest, *map(int, re.findall(r"→ (\d+)\.", terminal.text))])
            one.process.kill()
            other.process.kill()
        (path,) = folder.glob("dicehall/campaigns/*/rolls.sqlite")
        with RollLog(path) as log:
            assert log.run("PRAGMA integrity_check") == [("ok",)]
            wounds = [int(roll.result) for roll in log.rolls(whole=False)]
            assert state_in(log).counter("ogre").value == 999999 - sum(wounds) <= lowest
    return len(wounds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        counts = kill_repeatedly(int(sys.argv[1]), Path(scratch), Random())
        rolls = kill_arenas(int(sys.argv[1]) // 4, Path(scratch), Random())
        wounds = kill_counters(int(sys.argv[1]) // 4, Path(scratch), Random())
    print(f"{rolls:,} results seen in the arena, all logged")
    print(f"{wounds:,} changes to a counter, each with its roll")
    print("{:,} rounds by hand, {:,} bets on the floor, {:,} stakes returned".format(*counts))
