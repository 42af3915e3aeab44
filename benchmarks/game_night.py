"""The arena under an evening's wear: piled-up keys and a long log. It needs Linux.

Run: python benchmarks/game_night.py
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.processes import cpu_seconds, drain, until
from dicehall.dice import evaluate, parse_text
from dicehall.sitting.memory import as_logged
from dicehall.sitting.outcomes import Rolled
from dicehall.storage.roll_log import RollLog
from tests.arena.terminal import Terminal

TRIALS = 7
LOGGED = 100_000


def interrupted(folder, enters, wait):
    """Seconds from Ctrl-C to the end of the process."""
    with Terminal("--mute", "--no-log", env={"XDG_DATA_HOME": folder}, drawn=False) as terminal:
        until(terminal, b"insta")
        terminal.press("\t60d6")
        drain(terminal, 1)
        terminal.press("\r" * enters)
        drain(terminal, wait)
        began = time.perf_counter()
        terminal.press("\x03")
        terminal.finish()
        return time.perf_counter() - began


def opening(folder):
    """Seconds and CPU seconds to the first screen."""
    with Terminal("--mute", env={"XDG_DATA_HOME": folder}, drawn=False) as terminal:
        return until(terminal, b"insta"), cpu_seconds(terminal.process.pid)


def fill(folder):
    rng = Random(1)
    rolls = [evaluate(parse_text(f"4d6dl1+{n} vs 14"), rng) for n in range(100)]
    with RollLog(Path(folder, "dicehall", "rolls.sqlite")) as log:
        log.add([as_logged(Rolled(roll)) for roll in rolls] * 1000)


def main(empty, full):
    print("Ctrl-C to the end of the process, with 60d6 typed (target 0.5 s)")
    cases = {"100 Enters": (100, 0), "100 Enters, 0.1 s later": (100, 0.1), "no Enter": (0, 0)}
    for name, case in cases.items():
        times = [interrupted(empty, *case) for _ in range(TRIALS)]
        print(f"  {name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
    fill(full)
    print("Launch to the first screen, by turns")
    trials = [(opening(empty), opening(full)) for _ in range(TRIALS)]
    for name, times in zip(("no log", f"{LOGGED:,} rolls"), zip(*trials, strict=True), strict=True):
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        print(f"  {name}: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        main(one, other)
