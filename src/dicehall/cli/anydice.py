"""`dicehall odds --anydice`: the outputs of an AnyDice program, for the usual charts."""

import os
import re
import sys
from collections.abc import Iterable

from dicehall.anydice.interpreter import run
from dicehall.chance.odds import Answer
from dicehall.cli.messages import complain
from dicehall.dice import DiceError
from dicehall.dice.core.nodes import Source
from dicehall.dice.syntax.rule_files import read_source, read_stream


def read_program(path: str) -> Source:
    if re.search(r"(?i)\boutput [\d\[({d]", path) and not os.path.exists(path):  # noqa: PTH110
        raise DiceError("--anydice takes a file; to type a program, pipe it to --anydice -")
    return read_stream(sys.stdin.buffer, "standard input") if path == "-" else read_source(path)


def outputs_of(
    source: Source, seconds: float, said: set[str], values: Iterable[tuple[str, int]] = ()
) -> Answer:
    """Each output under its name. The empty die has no totals. A hint is `said` only once."""
    outputs, hints = run(source, seconds, values)
    if not outputs:
        raise DiceError(hints[0])
    for hint in hints:
        if hint not in said:
            said.add(hint)
            complain(f"hint: {hint}")
    return list(outputs)
