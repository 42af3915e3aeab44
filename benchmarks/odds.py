"""Exact odds beside icepool. With --estimates, the planner's estimates beside the real cost."""

import argparse
import subprocess
import sys
from math import prod
from pathlib import Path
from time import process_time

ICEPOOL = {
    "60d6": lambda d: 60 @ d(6),
    "60d100": lambda d: 60 @ d(100),
    "1000d6": lambda d: 1000 @ d(6),
    "20d20kh10": lambda d: d(20).highest(20, 10),
    "60d20kh30": lambda d: d(20).highest(60, 30),
    "30d100kh15": lambda d: d(100).highest(30, 15),
    "60d100kh30": lambda d: d(100).highest(60, 30),
    # icepool caps each die rather than the term; this is its nearest roll.
    "10d10!": lambda d: 10 @ d(10).explode(depth=40),
}
EVERYDAY = {
    "3d6": lambda d: 3 @ d(6),
    "4d6kh3": lambda d: d(6).highest(4, 3),
    "2d20kh1": lambda d: d(20).highest(2, 1),
    "8d6": lambda d: 8 @ d(6),
}
BEYOND_ICEPOOL = ("60d1000", "10d1000kh3")
NEAR_THE_LIMIT = (
    *("6000d6", "700d100", "100d10000", "200d100+200d90", "300d100kh150", "60d1000kh30"),
    *("1000d6kh500", "10000d6kh3", "60d100ro1kh30", "10d1000ro1kh3", "40d100dh10dl10"),
    *("200d6dh50dl50", "1000d6!", "100d100!", "100d6!!", "60d20!p", "60d6!dl1", "20d100!kh10"),
    *("8d6!pkh3", "6d6!pdl1", "10d6!5kh5", "6d100!!kh3", "8d10!!dh1dl1", "(20d20)d20"),
    *("(10d10)d20kh5", "(6d6)d6!", "d2000*d1000", "100d100/d100", "max(300d100,300d90)"),
    *("30*WildDie(6)", "(8*WildDie(6)).kh(3)", "(3*WildDie(6)).dl(1)", "10000d10cs>=6f1"),
    *("2000d10!cs>=8", "40d{1,1000,1000000,1000000000}", "d10000*1000+d100", "10000d10000"),
)


def time_one(engine, text, is_first=True):
    """Runs in a fresh process, so that every cache is cold. Imports are not timed.

    Unless the roll `is_first`, one with other dice goes before it and pays for any set-up.
    """
    if engine == "icepool":
        import icepool

        # It recurses once for each die.
        sys.setrecursionlimit(5000)
        if not is_first:
            (icepool.d(4).highest(3, 2) + 2 @ icepool.d(3)).mean()
        start = process_time()
        mean = (ICEPOOL | EVERYDAY)[text](icepool.d).mean()
    else:
        import dicehall.chance.answers
        import dicehall.library.distribution  # noqa: F401
        from dicehall import odds

        if not is_first:
            _ = odds("3d4kh2 + 2d3").mean
        start = process_time()
        found = odds(text)
        # The median makes it list every weight, as icepool has by now.
        mean, _ = found.mean, found.median
        assert found.exact
    print(process_time() - start, float(mean))


def time_second(engine, text):
    time_one(engine, text, is_first=False)


def estimate_one(_, text):
    import resource

    from dicehall.chance.answers import answer
    from dicehall.chance.budget import TooCostlyError
    from dicehall.chance.exact import plan_exact
    from dicehall.charts.digesting import digests_of
    from dicehall.dice import parse_text

    parsed = parse_text(text)
    try:
        estimate = f"{plan_exact(parsed.tree).seconds:.2f}"
    except TooCostlyError:
        estimate = "sampled"
    start = process_time()
    digests_of(answer(parsed))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(estimate, f"{process_time() - start:.2f}", megabytes)


def fresh(job, engine, text):
    code = f"import odds; odds.{job}({engine!r}, {text!r})"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True
    )
    return done.stdout.decode().split()


def against_icepool(texts, runs, job="time_one"):
    title = "first roll" if job == "time_one" else "second roll"
    print(f"{title:<12}{'dicehall':>12}{'icepool':>12}{'ratio':>8}")
    ratios = []
    for text in texts:
        # By turns, since the machine's speed drifts.
        turns = [
            [tuple(map(float, fresh(job, e, text))) for e in ("dicehall", "icepool")]
            for _ in range(runs)
        ]
        (ours, our_mean), (theirs, their_mean) = map(min, zip(*turns, strict=True))
        assert abs(our_mean - their_mean) < 1e-9
        ratios.append(theirs / ours)
        print(f"{text:<12}{ours * 1e3:>9.2f} ms{theirs * 1e3:>9.2f} ms{ratios[-1]:>7.1f}x")
    print(f"geometric mean: {prod(ratios) ** (1 / len(ratios)):.1f}x")


def beyond_icepool():
    for text in BEYOND_ICEPOOL:
        print(f"{text:<12}{float(fresh('time_one', 'dicehall', text)[0]) * 1e3:>9.1f} ms")


def estimates(texts):
    print(f"{'roll':<32}{'estimate s':>11}{'actual s':>10}{'MB':>6}")
    for text in texts:
        estimate, actual, megabytes = fresh("estimate_one", "dicehall", text)
        print(f"{text:<32}{estimate:>11}{actual:>10}{megabytes:>6}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--estimates", nargs="*", metavar="EXPR")
    chosen = parser.parse_args().estimates
    if chosen is None:
        against_icepool(EVERYDAY, runs=25)
        against_icepool(EVERYDAY, runs=25, job="time_second")
        against_icepool(ICEPOOL, runs=1)
        beyond_icepool()
    else:
        estimates(chosen or NEAR_THE_LIMIT)
