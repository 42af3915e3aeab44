"""How a typed line begins: with a command, with counters to change, or with its roll."""

import re

from dicehall.dice.syntax.words import folded, reads_as_die

TARGET = r"[^\W\d]\w*+(?:\.[^\W\d]\w*+|(?<=\d)\.\.\d{1,3})?"
"""A counter's name, or a run of them such as `goblin1..6`."""
COMMAND = re.compile(r"\s*+(/[a-z]++)(?!\S)", re.IGNORECASE)
_HIDE = re.compile(r"(?:\s*+/hide(?!\S))*+", re.IGNORECASE)
_ASSIGNMENT = re.compile(rf"\s*+(@?{TARGET}(?:\s*+,\s*+@?{TARGET})*+)\s*+([-+−]?)=(?!=)")


def assignment_at(line: str, start: int = 0) -> re.Match[str] | None:
    """The names and the sign. `d6=3` is no assignment: it is a count in some dialects."""
    found = _ASSIGNMENT.match(line, start)
    return found if found and not reads_as_die(folded(found[1])) else None


def hiding_end(line: str) -> int:
    """Where the line goes on after `/hide`; 0 without it."""
    return found.end() if (found := _HIDE.match(line)) else 0


def roll_start(line: str) -> int:
    start = hiding_end(line)
    return found.end() if (found := assignment_at(line, start)) else start
