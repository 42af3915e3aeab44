"""The arena's frames, latencies and memory. The whole-process figures need Linux.

Run: python benchmarks/arena.py [frames] [delivery] [process] [memory] [link]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks.processes import cpu_seconds, drain, megabytes, until  # noqa: E402
from tests.arena.terminal import Terminal  # noqa: E402

POOLS = {10: "2d20+2d12+2d10+2d8+2d6", 60: "12d20+12d12+12d10+12d8+12d6"}
BLOCKS = (120, 40)
PIXELS, CELL = (120, 36), (8, 18)
"""At this size the tray is 960 by 540 pixels."""
FIRST_PICTURE = {"blocks": "▄".encode(), "kitty": b"a=p", "sixel": b"\x1bP0;1q"}
RECEIPT = b"\x1b[6n"
"""Follows every frame."""


@contextmanager
def arena(*arguments, kind="blocks", env=(), **options):
    """The program on a pseudo-terminal, with a data folder of its own."""
    options |= {"kitty": kind == "kitty", "sixel": kind == "sixel", "drawn": False}
    with tempfile.TemporaryDirectory() as folder:
        env = dict(env, XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        with Terminal(*arguments, env=env, **options) as terminal:
            yield terminal


def frames():
    budget = 1000 / 60
    print(f"CPU time to draw and encode a frame (baseline: {budget:.1f} ms, at 60 a second)")
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    for dice, text in POOLS.items():
        for kind in ("pixels", "blocks"):
            command = [sys.executable, str(ROOT / "benchmarks/frame_costs.py"), kind, text]
            cost = 1000 * float(subprocess.check_output(command, env=env))
            print(f"  {dice} dice, {kind}: {cost:4.1f} ms, {cost / budget:.0%} of the baseline")


def delivery():
    print("Frames that reach a prompt terminal in three throws (target: 60 a second, sixel 30)")
    for dice, text in POOLS.items():
        for kind in FIRST_PICTURE:
            size = BLOCKS if kind == "blocks" else PIXELS
            gaps, cpu, sent = _watch(text, kind=kind, size=size, cell=CELL)
            print(
                f"  {dice} dice, {kind:6} {len(gaps) / sum(gaps):4.1f} a second,"
                f" 95% of gaps under {1000 * statistics.quantiles(gaps, n=20)[-1]:3.0f} ms;"
                f" {1000 * cpu / len(gaps):4.1f} ms CPU, {sent / len(gaps) / 1000:.0f} kB"
            )


def _watch(text, **options):
    """The gaps between frames, and the CPU time and the bytes, while dice are in the air."""
    gaps, cpu, sent = [], 0, 0
    with arena("--seed", "1", "--mute", **options) as terminal:
        until(terminal, b"insta")
        terminal.press(f"\t{text}")
        drain(terminal, 4)
        for _ in range(3):
            terminal.output.clear()
            terminal.press("\r")
            until(terminal, RECEIPT)
            arrivals, before = [time.perf_counter()], cpu_seconds(terminal.process.pid)
            searched, seen = 0, len(terminal.output)
            while terminal.output.find(b"Total", searched) < 0:
                terminal.read()
                count = terminal.output.count(RECEIPT, seen - len(RECEIPT) + 1)
                arrivals += [time.perf_counter()] * count
                searched, seen = max(seen - 4, 0), len(terminal.output)
                assert time.perf_counter() - arrivals[-1] < 20, "the frames stopped"
            cpu += cpu_seconds(terminal.process.pid) - before
            sent += len(terminal.output)
            gaps += [later - earlier for earlier, later in pairwise(arrivals)]
            drain(terminal, 1.5)
    return gaps, cpu, sent


def process():
    print("The whole process on a pseudo-terminal of 120x40, with 10 dice")
    for name in FIRST_PICTURE:
        launches = []
        for _ in range(5):
            with arena(size=BLOCKS, kind=name) as terminal:
                launches.append(until(terminal, FIRST_PICTURE[name]))
        with arena(size=BLOCKS, kind=name) as terminal:
            until(terminal, RECEIPT)
            terminal.press(f"\t{POOLS[10]}")
            drain(terminal, 1)
            delays = []
            for _ in range(5):
                terminal.press("\r")
                delays.append(1000 * until(terminal, RECEIPT))
                until(terminal, b"Total")
                drain(terminal, 1.2)
            before = cpu_seconds(terminal.process.pid)
            drain(terminal, 5)
            idle = (cpu_seconds(terminal.process.pid) - before) / 5
        print(
            f"  {name}: first frame {statistics.median(launches):.2f} s (target 1);"
            f" Enter to movement {statistics.median(delays):.0f} ms, {delays[0]:.0f} the first time"
            f" (target 100); at rest {idle:.2%} CPU (target 1%)"
        )


def memory():
    print("Resident memory in pixels at 120x40 (target 250 MB, flat)")
    with arena(size=BLOCKS, kind="kitty") as terminal:
        until(terminal, RECEIPT)
        terminal.press(f"\t\t{POOLS[10]}")
        drain(terminal, 1)
        for throws in range(1, 1001):
            terminal.output.clear()
            terminal.press("\r")
            terminal.wait_for(lambda: b"Total" in terminal.output and b"a=t" in terminal.output)
            if throws in (100, 250, 500, 1000):
                print(f"  after {throws} throws: {megabytes(terminal.process.pid):.0f} MB")
        print(f"  peak: {megabytes(terminal.process.pid, 'VmHWM'):.0f} MB")


def link(bytes_per_second=125_000):
    print("A key's echo in mid-throw over a 1 Mbit/s link that buffers without limit")
    for name in FIRST_PICTURE:
        env = {"SSH_TTY": "remote"}
        with arena(size=BLOCKS, kind=name, env=env) as terminal:
            os.set_blocking(terminal.master, False)
            on_the_way, delays = deque(), []
            _carry(terminal, on_the_way, bytes_per_second, 60, b"insta")
            terminal.press(f"\t{POOLS[10]} #")
            _carry(terminal, on_the_way, bytes_per_second, 5, None)
            for mark in "αβγδεζ":
                terminal.press("\r")
                _carry(terminal, on_the_way, bytes_per_second, 1.0, None)
                terminal.press(mark)
                delays.append(_carry(terminal, on_the_way, bytes_per_second, 60, mark.encode()))
        print(f"  {name}: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")


def _carry(terminal, on_the_way, bytes_per_second, seconds, wanted):
    began = time.monotonic()
    while (now := time.monotonic()) - began < seconds:
        try:
            data = os.read(terminal.master, 2048)
            free = max(now, on_the_way[-1][0]) if on_the_way else now
            on_the_way.append((free + len(data) / bytes_per_second, data))
        except BlockingIOError:
            time.sleep(0.001)
        while on_the_way and on_the_way[0][0] <= now:
            terminal.show(on_the_way.popleft()[1])
            if wanted and wanted in terminal.output[-2100:]:
                return now - began
    return seconds


if __name__ == "__main__":
    parts = {part.__name__: part for part in (frames, delivery, process, memory, link)}
    for name in sys.argv[1:] or parts:
        parts[name]()
