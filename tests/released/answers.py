"""What dicehall answers for a roll, through its public surface alone.

With a release on the path, `python -m tests.released.answers FILE COUNT` records its answers.
"""

import io
import json
import lzma
import random
import sys
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from hashlib import sha256
from pathlib import Path

import dicehall
from dicehall.cli.main import main
from tests.released.texts import Texts

SHEET = Path(__file__).with_name("sheet.dice")
NAMES = {"rules": dicehall.Rules.load(SHEET), "values": {"bonus": "d4"}}
NAME_FLAGS = ["--sheet", str(SHEET), "--set", "bonus=d4"]
# To keep the test quick, every other roll has its odds recorded, if they take under these seconds.
QUICK = 0.008


def printed(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        main(list(arguments))
    return out.getvalue(), err.getvalue()


def options(dialect, sheet):
    return {"dialect": dialect, **(NAMES if sheet else {})}


def answers(text, seed, dialect="dicehall", sheet=False):
    """Everything but the odds. Raises DiceError for text that is refused."""
    die = dicehall.parse(text, **options(dialect, sheet))
    roll = dicehall.roll(text, rng=random.Random(seed), **options(dialect, sheet))
    flags = ["--dialect", dialect, *(NAME_FLAGS if sheet else []), "--", text]
    out, err = printed("--json", "--seed", str(seed), *flags)
    found = {
        "breakdown": str(roll),
        "json": json.loads(out),
        "hints": err.splitlines(),
        "spellings": [str(die), repr(die)],
    }
    if dialect != "dicehall":
        found["translation"] = printed("translate", *flags)[0]
    return found


def exact_odds(text, dialect="dicehall", sheet=False, seconds=10):
    """A digest of every result's chance, or None if they are sampled."""

    def table(odds):
        if odds.fields:
            return " ".join(f"{name}({table(odds[name])})" for name in odds.fields)
        if odds.rolls:
            return "; ".join(map(table, odds.rolls))
        chances = " ".join(f"{t}:{p.numerator:x}/{p.denominator:x}" for t, p in odds.items())
        return f"{chances} {odds.chance}"

    odds = dicehall.odds(text, seconds=seconds, **options(dialect, sheet))
    return sha256(table(odds).encode()).hexdigest()[:12] if odds.exact else None


def is_rule(text, dialect="dicehall", sheet=False):
    """Nothing public tells this. It chooses what is recorded, and no test asks it."""
    return bool(dicehall.parse(text, **options(dialect, sheet))._as_parsed().rule)


def without_wording(found):
    """A rule's breakdown may come to say more, so only what it tells of is recorded."""
    if isinstance(found, list):
        return list(map(without_wording, found))
    if not isinstance(found, dict):
        return found
    wording = ("breakdown", "layout", "target_layout", "working")
    return {key: without_wording(value) for key, value in found.items() if key not in wording}


def recorded(case, seed):
    found = answers(seed=seed, **case)
    start = time.process_time()
    with suppress(dicehall.DiceError):
        odds = seed % 2 == 0 and exact_odds(**case, seconds=QUICK * 10)
        if odds and time.process_time() - start < QUICK:
            found["odds"] = odds
    return {**case, "seed": seed, **(without_wording(found) if is_rule(**case) else found)}


if __name__ == "__main__":
    texts, seed = Texts(random.Random(Path(sys.argv[1]).name)), 0
    with lzma.open(sys.argv[1], "wt", encoding="utf-8") as file:
        while seed < int(sys.argv[2]):
            # A refusal may become valid, so none is recorded.
            with suppress(dicehall.DiceError):
                print(json.dumps(recorded(texts.case(), seed)), file=file)
                seed += 1
