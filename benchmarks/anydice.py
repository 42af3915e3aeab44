"""AnyDice programs, beside AnyDice's recorded answers and beside dyceum.

CLONE is a clone of github.com/posita/anydice-data. `agree` and `speed` need
`pip install --pre dyceum`.
"""

import argparse
import gzip
import json
import random
import shelve
import signal
import sqlite3
from collections import Counter
from pathlib import Path
from statistics import geometric_mean, quantiles
from time import process_time

TOLERANCE = 1e-7
SLOW_SECONDS = 0.1


class OutOfTime(BaseException):
    """Not an Exception, so that nothing in the peer catches it."""


def ours(text):
    from dicehall import DiceError, anydice_odds

    start = process_time()
    try:
        outputs = anydice_odds(text)
    except DiceError as error:
        return f"error: {error}", process_time() - start
    seconds = process_time() - start
    return [(name, {t: float(p) for t, p in odds.items()}) for name, odds in outputs], seconds


def theirs(text, limit):
    from dyceum.anydice import run

    def stop(*_):
        raise OutOfTime

    signal.signal(signal.SIGPROF, stop)
    start = process_time()
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, limit)
            outputs = run(text)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except OutOfTime:
        return "out of time", limit
    except Exception as error:
        return f"error: {type(error).__name__}: {str(error)[:200]}", process_time() - start
    seconds = process_time() - start
    totals = [h.total for _, h in outputs]
    return [
        (name, {int(t): w / whole for t, w in h.items() if w})
        for (name, h), whole in zip(outputs, totals, strict=True)
    ], seconds


def difference(found, wanted):
    """The first way in which the odds differ, or ''."""
    if isinstance(found, str):
        return found
    if len(found) != len(wanted):
        return f"{len(found)} outputs for {len(wanted)}"
    for place, ((_, a), (_, b)) in enumerate(zip(found, wanted, strict=True), 1):
        for total in a.keys() | b.keys():
            if abs(a.get(total, 0) - b.get(total, 0)) > TOLERANCE:
                return f"output {place}, total {total}: {a.get(total, 0)} for {b.get(total, 0)}"
    return ""


def recorded(options):
    """An answer has a pair of nulls wherever its totals skip a number."""
    database = sqlite3.connect(":memory:")
    database.deserialize(gzip.decompress((options.clone / "anydice-programs.db.gz").read_bytes()))
    counts = Counter()
    for number, text, output in database.execute(
        "SELECT program_id, program, output FROM programs"
        " WHERE program_id NOT IN (SELECT program_id FROM annotations)"
    ):
        if not output.startswith('{"distributions"'):
            continue
        answer = json.loads(output)["distributions"]
        pairs = [pair for data in answer["data"] for pair in data]
        kind = "with nulls" if any(None in pair for pair in pairs) else "without nulls"
        wanted = [
            (name, {total: percent / 100 for total, percent in data if percent is not None})
            for name, data in zip(answer["labels"], answer["data"], strict=True)
        ]
        found, _ = ours(text)
        counts[kind] += 1
        if fault := difference(found, wanted):
            print(f"{number:x} ({kind}): {fault}")
        else:
            counts[f"{kind}, matched"] += 1
            counts["matched, but named otherwise"] += [n for n, _ in found] != answer["labels"]
    for kind, count in sorted(counts.items()):
        print(f"{count:6}  {kind}")


def sampled(options):
    """The name and text of each program in the sample, and dyceum's answer and time."""
    paths = sorted(options.clone.glob("anydice.com/program/*/*/*.txt"))
    random.Random(options.seed).shuffle(paths)
    with shelve.open(options.cache) as cache:
        for path in paths[: options.programs]:
            text = path.read_text(encoding="utf-8", errors="replace")
            if path.stem not in cache:
                cache[path.stem] = theirs(text, options.limit)
            yield path.stem, text, *cache[path.stem]


def agree(options):
    counts = Counter()
    for name, text, wanted, _ in sampled(options):
        found, _ = ours(text)
        if isinstance(wanted, str):
            verdict = "we refuse" if isinstance(found, str) else "we answer"
            counts[f"dyceum {wanted.partition(':')[0]}, {verdict}"] += 1
        elif fault := difference(found, wanted):
            print(f"{name}: {fault}", flush=True)
            counts["dyceum answers, we differ"] += 1
        else:
            counts["dyceum answers, we agree"] += 1
    for kind, count in sorted(counts.items()):
        print(f"{count:6}  {kind}")


def speed(options):
    """The cache only picks the programs. Both are timed afresh, from text to distributions."""
    ours("output 2d6"), theirs("output 2d6", 60)
    timed = []
    for name, text, wanted, seconds in sampled(options):
        if isinstance(wanted, str) or seconds < SLOW_SECONDS * 0.7:
            continue
        wanted, slow = theirs(text, 2 * options.limit)
        if slow > SLOW_SECONDS and not isinstance(wanted, str):
            found, fast = ours(text)
            if isinstance(found, str):
                print(f"{name:>6}  left out: {found}")
            else:
                timed.append((slow / fast, name, slow, fast))
    for ratio, name, slow, fast in sorted(timed)[:10]:
        print(f"{name:>6}  dyceum {slow:6.3f} s  dicehall {fast:6.3f} s  {ratio:5.1f}x")
    ratios = [ratio for ratio, *_ in timed]
    print(
        f"{len(ratios)} programs: geometric mean {geometric_mean(ratios):.1f}x, quartiles", end=""
    )
    print("".join(f" {ratio:.1f}x" for ratio in quantiles(ratios)))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (recorded, agree, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("clone", type=Path, metavar="CLONE")
    parser.add_argument("--programs", type=int, default=6000, help="the size of the sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=2, help="dyceum's CPU seconds for each")
    parser.add_argument("--cache", help="a file that keeps dyceum's answers between runs")
    options = parser.parse_args()
    options.cache = options.cache or str(options.clone / "dyceum-answers")
    jobs[options.job](options)
