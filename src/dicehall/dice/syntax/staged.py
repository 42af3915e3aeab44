"""Reading the modifiers that apply where they are written: `~`, and those with braces."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

from dicehall.dice.core.points import Point
from dicehall.dice.core.stages import (
    MOST_BUDGET,
    FilterDice,
    PickedExplode,
    PickedReroll,
    Picks,
    StageStep,
    Worth,
)
from dicehall.dice.core.steps import Step
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.scanner import Scanner

_PICKS = "braces pick dice by value or by rank, as in 4d6only{>2} or 4d6ro{l1,h1}upto1"
_WORTHS = "as says what dice are worth, as in 6d6as{1:-1, <4:-face, even:1, else:0}"


class _TermReader(Protocol):
    scanner: Scanner

    def items(self, usage: str) -> Iterator[None]: ...
    def needed_number(self, usage: str) -> int: ...
    def point(self) -> Point | None: ...


def read_staged(term: _TermReader, word: str) -> Step:
    """The rest of a modifier, after its `word` and its opening brace."""
    if word == "~":
        return StageStep()
    if word == "as":
        return Worth(tuple([(_pick(term), _worth(term)) for _ in term.items(_PICKS)]))
    picks = Picks(tuple([_pick(term, "h", "l") for _ in term.items(_PICKS)]))
    if word in ("only", "except"):
        return FilterDice(picks, word == "only")
    scanner = term.scanner
    budget = term.needed_number(_PICKS) if scanner.take("upto") else None
    if budget is not None and not 1 <= budget <= MOST_BUDGET:
        raise DiceError(f"upto takes a number from 1 to {MOST_BUDGET:,}")
    if word == "r" and budget is None:
        raise scanner.error("r with braces needs a limit, as in 4d6r{l1}upto2; ro rerolls once")
    return (PickedReroll if "r" in word else PickedExplode)(picks, "o" in word, budget or 0)


def _pick(term: _TermReader, *ranks: str) -> Point:
    if word := term.scanner.take("even", "odd", "else"):
        return Point(word, 0)
    rank = term.scanner.take(*ranks)
    point = Point(rank, term.needed_number(_PICKS)) if rank else term.point()
    if point is None or (rank and point.value < 0):
        raise term.scanner.error(_PICKS)
    return point


def _worth(term: _TermReader) -> int | None:
    scanner = term.scanner
    if scanner.skip_spaces() != ":":
        raise scanner.error(_WORTHS)
    scanner.position += 1
    scanner.skip_spaces()
    return None if scanner.take("-face") else term.needed_number(_WORTHS)
