"""Pools of dice as values: their members, and the tests that can be put to one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, groupby, repeat
from operator import itemgetter
from typing import Any

from dicehall.dice.core.points import BEYOND, Point
from dicehall.dice.core.value import Value


class Predicate(Value):
    """Says how many times a die counts."""

    def __call__(self, value: Any) -> int:
        return 1


class Within(Predicate):
    """From `start` up to but not including `stop`."""

    start: int
    stop: int

    def __call__(self, value: int) -> int:
        return self.start <= value < self.stop


class Equal(Predicate):
    wanted: int | str
    holds: bool = True

    def __call__(self, value: int | str) -> int:
        return (value == self.wanted) == self.holds


class Outside(Predicate):
    inside: Predicate

    def __call__(self, value: int) -> int:
        return not self.inside(value)


class Has(Predicate):
    word: str

    def __call__(self, value: str) -> int:
        return _occurrences(self.word, value)


class Scoring(Predicate):
    successes: tuple[Predicate, ...]
    failures: tuple[Predicate, ...]

    @classmethod
    def of(cls, tests: tuple[Predicate, ...], has_failure: bool) -> Scoring:
        """The test for a failure comes last."""
        return cls(tests[:-1], tests[-1:]) if has_failure else cls(tests, ())

    def __call__(self, value: int) -> int:
        return any(t(value) for t in self.successes) - any(t(value) for t in self.failures)


ANY_DIE = Predicate()


@lru_cache(maxsize=1024)
def test_for(operator: str, *operands: Any) -> Predicate:
    """The Predicate of a Condition whose operands have these values."""
    if operator in ("==", "!="):
        return Equal(operands[0], operator == "==")
    if operator in ("has", "else"):
        return Has(operands[0]) if operands else ANY_DIE
    if operator.startswith("not "):
        return Outside(test_for(operator.removeprefix("not "), *operands))
    if ".." not in operator:
        return Within(*Point(operator, operands[0]).span())
    start = operands[0] if "a" in operator else -BEYOND
    return Within(start, operands[-1] + 1 if "b" in operator else BEYOND)


@lru_cache(maxsize=256)
def _occurrences(word: str, face: str) -> int:
    wanted, words = ("".join(f" {w} " for w in t.replace(",", " ").split()) for t in (word, face))
    return words.count(wanted) if wanted else not words


# A die's value, and then what tells it from every other: its place and its pool's serial number.
Member = tuple[Any, int, int]
_SERIALS = count()


class Pool:
    """Dice that have been rolled, the highest first. Two are equal when their values are."""

    __slots__ = ("members", "values")

    def __init__(self, members: list[Member]) -> None:
        self.members = members
        self.values = tuple([member[0] for member in members])

    @classmethod
    def of(cls, values: Iterable[Any]) -> Pool:
        return cls(sorted(zip(values, count(0, -1), repeat(next(_SERIALS))), reverse=True))

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pool) and self.values == other.values

    def __hash__(self) -> int:
        return hash(self.values)

    def total(self) -> int:
        return sum(self.values)

    def split(self, values: Iterable[Any]) -> tuple[Pool, Pool]:
        """One equal die for each of these values, as far as there are any, and the other dice."""
        owed = Counter(values)
        taken: list[Member] = []
        left: list[Member] = []
        for member in self.members:
            owed[member[0]] -= 1
            (left if owed[member[0]] < 0 else taken).append(member)
        return Pool(taken), Pool(left)

    def groups(self) -> list[list[Member]]:
        """The dice of each value."""
        return [list(members) for _, members in groupby(self.members, itemgetter(0))]
