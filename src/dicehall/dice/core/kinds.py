"""The kinds of value, and how a result reads."""

from __future__ import annotations

from enum import Enum
from typing import Any, TypeAlias


class Simple(Enum):
    NUMBER = "a number"
    TRUTH = "a truth"
    POOL = "a pool of dice"
    WORDS = "words"
    WORD_POOL = "a pool of word dice"
    # What a call gives while its own body is being checked for the first time.
    PENDING = "not yet known"


NUMBER, TRUTH, POOL, WORDS, WORD_POOL, PENDING = Simple
# Fields are each name with its kind.
Kind: TypeAlias = "Simple | tuple[tuple[str, Kind], ...]"
Result: TypeAlias = "int | str | dict[str, Result]"
_NUMERIC = (NUMBER, TRUTH, POOL)
# The kind of one die of a pool.
EACH_DIE: dict[Kind, Kind] = {POOL: NUMBER, WORD_POOL: WORDS, PENDING: PENDING}


def described(kind: Kind) -> str:
    if isinstance(kind, Simple):
        return kind.value
    return f"fields ({', '.join(name for name, _ in kind)})"


def common(first: Kind, second: Kind) -> Kind | None:
    """The kind that two branches share, or None."""
    if first == second or PENDING in (first, second):
        return second if first is PENDING else first
    if isinstance(first, tuple) and isinstance(second, tuple):
        others = dict(second)
        if others.keys() != dict(first).keys():
            return None
        shared = [(name, common(kind, others[name])) for name, kind in first]
        fitting = tuple((name, kind) for name, kind in shared if kind is not None)
        return fitting if len(fitting) == len(shared) else None
    if first in _NUMERIC and second in _NUMERIC:
        return NUMBER
    return WORDS if {first, second} == {WORDS, WORD_POOL} else None


def result_of(value: Any, kind: Kind) -> Result:
    """While a roll runs, a truth may be any 0 or 1, and fields are pairs."""
    if isinstance(kind, tuple):
        values = dict(value)
        return {name: result_of(values[name], inner) for name, inner in kind}
    return str(value) if kind is WORDS else bool(value) if kind is TRUTH else int(value)
