"""`odds --vary` over a grid of attacks: the whole command's CPU time and peak memory, on Unix.

The baseline asks `odds()` at each of a few points, which shares no work between them.
"""

import os
import subprocess
import sys
from time import process_time

from dicehall import odds

ATTACK = "dnd_attack(bonus, ac, 2d6, 4)"


def command(side, form):
    grid = ["--vary", f"bonus=1..{side}", "--vary", f"ac=1..{side}"]
    argv = [sys.executable, "-m", "dicehall", "odds", ATTACK, *grid, *form.split()]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def unshared(side=10):
    odds(ATTACK, values={"bonus": 0, "ac": 0})
    start = process_time()
    for bonus in range(1, 101, side):
        for ac in range(1, 101, side):
            assert odds(ATTACK, values={"bonus": bonus, "ac": ac})["damage"].mean
    return (process_time() - start) * side**2


if __name__ == "__main__":
    for side, form in ((30, "--csv"), (100, "--csv"), (100, ""), (100, "--json")):
        seconds, megabytes = command(side, form)
        print(f"{side} by {side} {form:6}  {seconds:5.1f} s  {megabytes:4.0f} MB", flush=True)
    print(f"100 by 100, each point alone (from 100 of them)  {unshared():.0f} s")
