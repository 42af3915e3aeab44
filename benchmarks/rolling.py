"""Start-up beside a bare interpreter, rolling beside d20, and the memory of a long run."""

import os
import subprocess
import sys
from itertools import count
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from timeit import Timer

COMMAND = str(Path(sys.executable).with_name("dicehall"))
ROLLS = ("1d20+5", "4d6kh3", "8d6+2d8+4")
# Users have cached bytecode and buffered output.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


def run(*command):
    """The wall time and peak megabytes of a whole process."""
    start = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0
    return perf_counter() - start, usage.ru_maxrss / 1024


def cpu_time(*command):
    before = os.times()
    run(*command)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def start_up():
    pairs = [
        (run(COMMAND, "-p", "3d6")[0], run(sys.executable, "-c", "pass")[0]) for _ in range(60)
    ]
    # The machine's speed jumps, so two medians could come from different speeds.
    ours, bare = (min(times) * 1e3 for times in zip(*pairs, strict=True))
    print(f"dicehall -p 3d6: {ours:.1f} ms; python -c pass: {bare:.1f} ms; {ours / bare:.2f}x")


def streaming():
    for rolls in ("1000", "1000000"):
        seconds, megabytes = run(COMMAND, "-n", rolls, "3d6")
        print(f"dicehall -n {rolls} 3d6: {seconds:.2f} s, {megabytes:.1f} MB")


def rule_file():
    with TemporaryDirectory() as folder:
        for size in (1, 48_000):
            path = Path(folder, f"{size}.dice")
            path.write_text("".join(f"def a{n} = d20 + {n % 9}\n" for n in range(size)), "utf-8")
            seconds = min(cpu_time(COMMAND, "-p", "a0", "--sheet", str(path)) for _ in range(5))
            print(f"one roll from {path.stat().st_size:,} bytes of rules: {seconds:.2f} s of CPU")


def rolling():
    # Imported late: a child process inherits its parent's peak memory.
    import d20

    import dicehall

    unseen = count()
    jobs = {
        "total": lambda roll, text: lambda: roll(text).total,
        "breakdown": lambda roll, text: lambda: str(roll(text)),
        # d20's str is Markdown already.
        "markdown": lambda roll, text: (
            (lambda: str(roll(text))) if roll is d20.roll else lambda: roll(text).markdown()
        ),
        # Both packages remember the texts that they have parsed, so this adds a new number to each.
        "new text, breakdown": lambda roll, text: lambda: str(roll(f"{text}+{next(unseen)}")),
    }
    for name, job in jobs.items():
        ratios = []
        for text in ROLLS:
            timers = [
                Timer(job(module.roll, text), timer=process_time) for module in (dicehall, d20)
            ]
            # By turns, since the machine's speed drifts.
            turns = [[timer.timeit(300) / 300 * 1e6 for timer in timers] for _ in range(30)]
            ours, theirs = map(min, zip(*turns, strict=True))
            ratios.append(theirs / ours)
            print(f"{name:<20}{text:<10}{ours:7.2f} us; d20 {theirs:6.1f} us; {ratios[-1]:4.1f}x")
        print(f"{name}, geometric mean: {prod(ratios) ** (1 / len(ratios)):.1f}x")


def bots():
    """Markdown beside the roll that it tells, and how long odds stall an event loop."""
    import asyncio

    from dicehall import odds, odds_async, roll

    for text in ("99d9999r<9999", "10000d6", "10000x d6", "repeat(10000, d6)"):
        start = process_time()
        rolled, middle = roll(text), process_time()
        rolled.markdown()
        print(f"{text:<18}roll {middle - start:.3f} s, markdown {process_time() - middle:.3f} s")

    async def watched(coming):
        task, start, longest = asyncio.ensure_future(coming), perf_counter(), 0
        while not task.done():
            before = perf_counter()
            await asyncio.sleep(0.001)
            longest = max(longest, perf_counter() - before)
        return f"{perf_counter() - start:.2f} s, longest stall {longest * 1e3:.0f} ms"

    for text in ("2d6", "3d6", "1000d100"):
        print(f"{text:<10}odds_async: {asyncio.run(watched(odds_async(text)))}")
        print(f"{text:<10}in a thread: {asyncio.run(watched(asyncio.to_thread(odds, text)))}")


def building():
    from dicehall import D6

    for parts in (1000, 10_000):
        start = process_time()
        sum([D6] * parts).roll()
        print(f"sum([D6] * {parts}), and one roll: {process_time() - start:.2f} s")


if __name__ == "__main__":
    parts = ("start_up", "streaming", "rule_file", "rolling", "bots", "building")
    for part in sys.argv[1:] or parts:
        globals()[part]()
