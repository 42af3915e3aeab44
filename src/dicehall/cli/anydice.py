"""`dicehall odds --anydice`: the outputs of an AnyDice program, for the usual charts."""

import os
import re
import sys

from dicehall.anydice.interpreter import run
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.cli.messages import complain
from dicehall.dice import DiceError
from dicehall.dice.syntax.rule_files import read_source, read_stream


def outputs_of(path: str, seconds: float) -> list[list[Digest]]:
    """A roll for each output, under its name. One that is the empty die has no totals."""
    if re.search(r"(?i)\boutput [\d\[({d]", path) and not os.path.exists(path):  # noqa: PTH110
        raise DiceError("--anydice takes a file; to type a program, pipe it to --anydice -")
    source = read_stream(sys.stdin.buffer, "standard input") if path == "-" else read_source(path)
    outputs, hints = run(source, seconds)
    if not outputs:
        raise DiceError(hints[0])
    for hint in hints:
        complain(f"hint: {hint}")
    return digests_of(list(outputs))
