"""Pools of dice as values: the tests that can be put to a die, and the ways to choose some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count, groupby, repeat
from typing import Any, Protocol

from dicehall.dice.core.points import BEYOND, Point
from dicehall.dice.core.steps import Keep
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


class Has(Predicate):
    word: str

    def __call__(self, value: str) -> int:
        return _occurrences(self.word, value)


class Scoring(Predicate):
    successes: tuple[Predicate, ...]
    failures: tuple[Predicate, ...]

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
    if ".." not in operator:
        return Within(*Point(operator, operands[0]).span())
    start = operands[0] if "a" in operator else -BEYOND
    return Within(start, operands[-1] + 1 if "b" in operator else BEYOND)


@lru_cache(maxsize=256)
def _occurrences(word: str, face: str) -> int:
    wanted, words = ("".join(f" {w} " for w in t.replace(",", " ").split()) for t in (word, face))
    return words.count(wanted) if wanted else not words


class Selection(Value):
    def pick(self, values: Sequence[Any]) -> Iterable[int]:
        """The places of the chosen dice among `values`, which run from the highest down."""
        raise NotImplementedError


class Only(Selection):
    test: Predicate

    def pick(self, values: Sequence[Any]) -> Iterable[int]:
        return [place for place, value in enumerate(values) if self.test(value)]


class Ranked(Selection):
    keep: Keep

    def pick(self, values: Sequence[Any]) -> Iterable[int]:
        start, stop = self.keep.ranks(len(values))
        return range(len(values) - stop, len(values) - start)


class Matched(Selection):
    def pick(self, values: Sequence[Any]) -> Iterable[int]:
        return max(_sets(values), key=len, default=())


class Straight(Selection):
    def pick(self, values: Sequence[Any]) -> Iterable[int]:
        firsts = [places[0] for places in _sets(values)]
        # Along a run the value falls as the index rises, so their sum stays the same.
        runs = groupby(enumerate(firsts), lambda pair: pair[0] + values[pair[1]])
        return max(([place for _, place in run] for _, run in runs), key=len, default=())


class Sets(Selection):
    size: int

    def pick(self, values: Sequence[Any]) -> Iterable[int]:
        return [places[0] for places in _sets(values) if len(places) >= self.size]


def _sets(values: Sequence[Any]) -> list[list[int]]:
    return [list(places) for _, places in groupby(range(len(values)), values.__getitem__)]


class AnyPool(Protocol):
    """What a rule may ask of a pool. The odds answer for dice that have not been rolled."""

    def __len__(self) -> int:
        """How many dice an answer has to look at."""

    def total(self) -> int: ...
    def tally(self, test: Predicate) -> int: ...
    def select(self, selection: Selection) -> AnyPool: ...
    def joined(self, other: AnyPool) -> AnyPool: ...
    def without(self, other: AnyPool) -> AnyPool: ...
    def shown(self) -> Sequence[Any]: ...
    def like_this(self, pool: Pool) -> AnyPool:
        """Known dice, as a pool that can meet this one."""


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

    def tally(self, test: Predicate) -> int:
        return len(self.values) if test is ANY_DIE else sum(map(test, self.values))

    def select(self, selection: Selection) -> Pool:
        return Pool([self.members[place] for place in selection.pick(self.values)])

    def joined(self, other: AnyPool) -> AnyPool:
        if not isinstance(other, Pool):
            return other.like_this(self).joined(other)
        return Pool(sorted(self.members + other.members, reverse=True))

    def without(self, other: AnyPool) -> AnyPool:
        if not isinstance(other, Pool):
            return other.like_this(self).without(other)
        owed, left = Counter(other.values), []
        for member in self.members:
            owed[member[0]] -= 1
            if owed[member[0]] < 0:
                left.append(member)
        return Pool(left)

    def shown(self) -> Sequence[Any]:
        return self.values

    def like_this(self, pool: Pool) -> Pool:
        return pool
