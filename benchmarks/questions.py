"""Designers' questions beside icepool. Name some to time only those."""

import json
import subprocess
import sys
from math import prod
from pathlib import Path
from time import process_time

HERE = Path(__file__).parent
LINES = (HERE.parent / "tests/rules/questions.jsonl").read_text("utf-8").splitlines()
QUESTIONS = {case["name"]: case for case in map(json.loads, LINES)}
# None may take both longer than this, and more than so many times icepool's time.
SLOW_SECONDS, SLOW_RATIO = 0.5, 3
# Those that take icepool longer than this make up the geometric mean.
HARD_SECONDS = 0.05


def time_one(engine, name):
    """Runs in a fresh process, so that every cache is cold. Imports are not timed."""
    case = QUESTIONS[name]
    if engine == "icepool":
        import questions_in_icepool

        sys.setrecursionlimit(5000)
        start = process_time()
        found = getattr(questions_in_icepool, name)()
        if "chances" in case:
            figures = list(map(found.probability, case["chances"]))
        else:
            figures = [found.mean() if hasattr(found, "mean") else found]
    else:
        import dicehall.chance.answers
        import dicehall.chance.rules.results
        import dicehall.dice.misreads
        import dicehall.dice.syntax.dialects.avrae
        import dicehall.dice.syntax.dialects.foundry
        import dicehall.dice.syntax.dialects.roll20
        import dicehall.dice.syntax.reader
        import dicehall.library.distribution  # noqa: F401
        from dicehall import odds

        start = process_time()
        found = odds(case["roll"])
        figures = list(map(found.p, case["chances"])) if "chances" in case else [found.mean]
        assert found.exact
    print(process_time() - start)
    expected = case["chances"].values() if "chances" in case else [case["mean"]]
    assert all(abs(a - b) < 1e-7 for a, b in zip(figures, expected, strict=True)), (engine, name)


def fresh(engine, name):
    code = f"import questions; questions.time_one({engine!r}, {name!r})"
    return float(subprocess.check_output([sys.executable, "-c", code], cwd=HERE))


def best_times(name):
    """Of three, by turns since the machine's speed drifts. What takes seconds is run once."""
    times = {"dicehall": [], "icepool": []}
    for _ in range(3):
        for engine, own in times.items():
            if not own or own[0] < 3:
                own.append(fresh(engine, name))
    return map(min, times.values())


def main(names):
    print(f"{'question':<28}{'dicehall':>10}{'icepool':>11}{'ratio':>8}")
    ratios, slow = [], []
    for name in names:
        ours, theirs = best_times(name)
        print(
            f"{name:<28}{ours * 1e3:>7.1f} ms{theirs * 1e3:>8.1f} ms{theirs / ours:>7.1f}x",
            flush=True,
        )
        ratios += [theirs / ours] * (theirs > HARD_SECONDS)
        slow += [name] * (ours > max(SLOW_SECONDS, SLOW_RATIO * theirs))
    if ratios:
        mean = prod(ratios) ** (1 / len(ratios))
        print(f"geometric mean of the {len(ratios)} over {HARD_SECONDS} s in icepool: {mean:.1f}x")
    print(
        f"over {SLOW_SECONDS} s and {SLOW_RATIO} times icepool's time: {', '.join(slow) or 'none'}"
    )


if __name__ == "__main__":
    main(sys.argv[1:] or QUESTIONS)
