"""Start-up beside a bare interpreter, rolling beside d20, and the memory of a long run."""

import os
import subprocess
import sys
from math import prod
from pathlib import Path
from statistics import median
from time import perf_counter
from timeit import repeat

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


def start_up():
    pairs = [
        (run(COMMAND, "-p", "3d6")[0], run(sys.executable, "-c", "pass")[0]) for _ in range(60)
    ]
    ours, bare = (median(times) * 1e3 for times in zip(*pairs, strict=True))
    print(f"dicehall -p 3d6: {ours:.1f} ms; python -c pass: {bare:.1f} ms; {ours / bare:.2f}x")


def streaming():
    for count in ("1000", "1000000"):
        seconds, megabytes = run(COMMAND, "-n", count, "3d6")
        print(f"dicehall -n {count} 3d6: {seconds:.2f} s, {megabytes:.1f} MB")


def rolling():
    # Imported late: a child process inherits its parent's peak memory.
    import d20

    import dicehall

    def microseconds(roll, text):
        return min(repeat(lambda: roll(text).total, number=5000, repeat=7)) / 5000 * 1e6

    ratios = []
    for text in ROLLS:
        ours, theirs = microseconds(dicehall.roll, text), microseconds(d20.roll, text)
        ratios.append(theirs / ours)
        print(f"{text:<10} dicehall {ours:5.2f} us; d20 {theirs:5.1f} us; {ratios[-1]:.1f}x")
    print(f"geometric mean: {prod(ratios) ** (1 / len(ratios)):.1f}x")


if __name__ == "__main__":
    start_up()
    streaming()
    rolling()
