"""The fast ways to the odds of the built-in functions, and the slow way that always works.

A fold meets each value in turn, from the highest down, and is told how many dice show it. It
keeps only what it needs, so throws that it cannot tell apart are counted together.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from operator import add
from typing import Any

from dicehall.chance.rules.lazy_pool import (
    EVERY_DIE,
    UNREAD,
    AnyPool,
    Best,
    Binding,
    Derived,
    DiceSource,
    HandKey,
    Known,
    LazyPool,
    Lowest,
    Question,
    read_from,
)
from dicehall.chance.rules.streams import Collector, Stream
from dicehall.dice.core import functions
from dicehall.dice.core.functions import BuiltIn, keeping
from dicehall.dice.core.points import BEYOND
from dicehall.dice.core.pools import ANY_DIE, Equal, Has, Pool, Predicate, Scoring, Within
from dicehall.dice.core.steps import Keep
from dicehall.dice.core.value import cached


class Only(Derived):
    evaluate = staticmethod(functions.only)

    def stream(self, inner: Stream) -> Stream:
        [test] = self.options
        return inner.mapped(lambda value, dice: dice if test(value) else 0)

    def _read_by_parts(self, reader: Question) -> Any:
        # `has` counts a die once for each time that the word is on it.
        is_same = reader is ANY_DIE and not isinstance(self.options[0], Has)
        return self.parts[0].read(self.options[0]) if is_same else UNREAD


class Sets(Derived):
    evaluate = staticmethod(functions.sets)

    def stream(self, inner: Stream) -> Stream:
        fewest = max(1, self.options[0])
        return inner.mapped(lambda value, dice: int(dice >= fewest))


class Kept(Derived):
    evaluate = staticmethod(functions.kept)
    keeps_size_known = True

    def stream(self, inner: Stream) -> Stream:
        # From the top, the ranks are the same for any size, unless the lowest are kept or dropped.
        size = inner.size if self.is_sized else BEYOND
        start, stop = self.options[0].ranks(size)
        return inner.window(size - stop, size - start)

    def _foldable(self, binding: Binding | None) -> AnyPool:
        """Without the size, a fold from the top cannot tell which dice are the lowest."""
        [keep] = self.options
        if self.is_sized or not any(rule in ("kl", "dl") for rule, _ in keep.turns):
            return super()._foldable(binding)
        rule, amount = keep.turns[0]
        return functions.kept(self.parts[0].read(Lowest(amount if rule == "kl" else None)), keep)


class Joined(Derived):
    evaluate = staticmethod(functions.joined)
    keeps_size_known = True

    def stream(self, first: Stream, second: Stream) -> Stream:
        return first.paired(second, add, adds=True)

    def _read_by_parts(self, reader: Question) -> Any:
        is_additive = reader is None or isinstance(reader, Predicate)
        is_split = len({s.owner for s in self.sources}) > 1 or not all(
            part.sources for part in self.parts
        )
        if reader == EVERY_DIE and is_split:
            return functions.joined(*[part.read(reader) for part in self.parts])
        return sum([p.read(reader) for p in self.parts]) if is_additive and is_split else UNREAD


def as_one_source(pool: LazyPool) -> LazyPool:
    """For a free pool. A fold can then treat dice as alike once their higher faces are past."""
    sources = [pool]
    while any(type(part) is Joined for part in sources):
        sources = [s for part in sources for s in (part.parts if type(part) is Joined else [part])]
    if len(sources) == 1 or sources != pool.sources:
        return pool
    if any(type(s.key) is HandKey or len(s.cases()) > 1 for s in pool.sources):
        return pool
    groups = [group for source in pool.sources for group in source.cases()[0][1]]
    return DiceSource(tuple([source.key for source in pool.sources]), lambda: [(1, groups)])


class Without(Derived):
    evaluate = staticmethod(functions.without)

    def stream(self, first: Stream, second: Stream) -> Stream:
        return first.paired(second, lambda dice, others: max(0, dice - others))


class OneOf(Predicate):
    values: frozenset[Any]
    holds: bool

    def __call__(self, value: Any) -> int:
        return (value in self.values) == self.holds


class Among(Derived):
    evaluate = staticmethod(functions.among)

    def stream(self, first: Stream, second: Stream) -> Stream:
        [holds] = self.options
        return first.paired(second, lambda dice, others: dice * (bool(others) == holds))

    @classmethod
    def of(cls, *arguments: Any) -> AnyPool:
        pool, other, holds = arguments
        if isinstance(other, Pool):
            return Only.of(pool, OneOf(frozenset(other.values), holds))
        return super().of(*arguments)


class Beats(Derived):
    """Its option is the number of dice in the second pool, unless that pool is sized."""

    evaluate = staticmethod(lambda pool, other, *size: functions.beats(pool, other))

    def stream(self, first: Stream, second: Stream) -> Stream:
        return first.beating(second, self.options[0] if self.options else second.size)


class AtPlaces(Derived):
    evaluate = staticmethod(functions.at_places)

    def stream(self, inner: Stream) -> Stream:
        return inner.at_places(self.options)


class Table(Predicate):
    """A result for each value. As a reader of a pool, it gives the total of them."""

    results: tuple[tuple[Any, Any], ...]

    @cached
    def _by_value(self) -> dict[Any, Any]:
        return dict(self.results)

    def __call__(self, value: Any) -> Any:
        # A fold also meets the values of other pools, with no dice of this one on them.
        return self._by_value.get(value, 0)


class Mapped(Derived):
    """Each die replaced by its result in a Table. That upsets their order, so it has no stream."""

    evaluate = staticmethod(lambda pool, table: Pool.of(map(table, pool.values)))

    def _read_by_parts(self, reader: Question) -> Any:
        [table] = self.options
        if isinstance(reader, Predicate):
            table = Table(tuple((value, +reader(result)) for value, result in table.results))
        return UNREAD if isinstance(reader, Best | Lowest) else self.parts[0].read(table)

    def _foldable(self, binding: Binding | None) -> AnyPool:
        return self.evaluate(self.parts[0].read(EVERY_DIE), *self.options)


def values_in(pool: LazyPool) -> list[Any]:
    """Every value that its dice can show, and perhaps some more."""
    if isinstance(pool, DiceSource):
        groups = [group for _, groups in pool.cases() for group in groups if group.dice]
        return sorted({value for group in groups for value in group.faces})
    if isinstance(pool, Mapped):
        return sorted({result for _, result in pool.options[0].results})
    if isinstance(pool, Known | Sizes):
        return sorted(set(pool.values))
    return sorted({value for part in pool.parts for value in values_in(part)})


class _Chosen(Derived):
    """Dice that are settled only by the last value, and so are collected and not passed on."""

    @staticmethod
    def collector(is_size: bool) -> Collector:
        raise NotImplementedError

    def _read_by_parts(self, reader: Question) -> Any:
        return self._best(is_size=True) if reader is ANY_DIE else UNREAD

    def _foldable(self, binding: Binding | None) -> AnyPool:
        return self._best(is_size=False)  # type: ignore[no-any-return]

    def _best(self, is_size: bool) -> Any:
        return self.parts[0].read(Best(self.evaluate, self.collector, is_size))


class Matched(_Chosen):
    evaluate = staticmethod(functions.matched)

    @staticmethod
    def collector(is_size: bool) -> Collector:
        def widest(state: tuple[int, Any], value: Any, dice: int) -> tuple[int, Any]:
            return (dice, 0 if is_size else value) if dice > state[0] else state

        return Collector((0, 0), widest, lambda s: s[0] if is_size else Pool.of([s[1]] * s[0]))


class Straight(_Chosen):
    evaluate = staticmethod(functions.straight)

    @staticmethod
    def collector(is_size: bool) -> Collector:
        def longest(state: tuple[int, int, int, int], value: int, dice: int) -> tuple[int, ...]:
            best, top, run, last = state
            if not dice:
                return best, top, 0, 0
            run = run + 1 if last == value + 1 else 1
            if run > best:
                return run, 0 if is_size else value + run - 1, run, value
            return best, top, run, value

        def finish(state: tuple[int, ...]) -> int | Pool:
            return state[0] if is_size else Pool.of(range(state[1], state[1] - state[0], -1))

        return Collector((0, 0, 0, 0), longest, finish)


class Sizes(_Chosen):
    evaluate = staticmethod(functions.sizes)

    @staticmethod
    def collector(is_size: bool) -> Collector:
        if is_size:
            return Collector(0, lambda sets, value, dice: sets + bool(dice), int)
        return Collector(
            (), lambda s, value, dice: tuple(sorted((*s, dice))) if dice else s, Pool.of
        )

    def _read_by_parts(self, reader: Question) -> Any:
        """A count by size needs no list of the sizes, of which a large pool has very many."""
        if isinstance(reader, Equal) and reader.holds:
            reader = Within(+reader.wanted, reader.wanted + 1)  # type: ignore[operator]
        if not isinstance(reader, Within):
            return super()._read_by_parts(reader)
        if reader.stop <= max(1, reader.start):
            return 0
        least, beyond = (Sets.of(self.parts[0], size) for size in (reader.start, reader.stop))
        return read_from(least, ANY_DIE) - (reader.stop < BEYOND and read_from(beyond, ANY_DIE))


def _beats(pool: AnyPool, other: AnyPool) -> AnyPool:
    if isinstance(other, Pool) or other.is_sized:
        return Beats.of(pool, other)
    return Beats.of(pool, other, other.read(ANY_DIE))


def _at_places(pool: LazyPool, *places: int) -> AnyPool:
    wanted = sorted({+place for place in places if place > 0})
    return AtPlaces.of(pool, *wanted) if wanted else Pool([])


def _keep(rule: str, pool: LazyPool, amount: int = 1) -> AnyPool:
    return Kept.of(pool, keeping(rule, amount))


@lru_cache(maxsize=256)
def _nth(place: int) -> Keep:
    return Keep((("dh", place - 1), ("kh", 1)))


# By function, what stands in for its `evaluate` while any of its pools is not rolled.
FOLDS: dict[str, Callable[..., Any]] = {
    "count": lambda pool, test=ANY_DIE: pool.read(test),
    "only": Only.of,
    "nth": lambda pool, place: Kept.of(pool, _nth(place)).total() if place > 0 else 0,
    "matched": Matched.of,
    "straight": Straight.of,
    "sets": Sets.of,
    "sizes": Sizes.of,
    "without": Without.of,
    "beats": _beats,
    "in": lambda pool, other: Among.of(pool, other, True),
    "not in": lambda pool, other: Among.of(pool, other, False),
    "nth places": _at_places,
    "pool": lambda *pools: reduce(Joined.of, pools),
    **{name: partial(_keep, rule) for name, rule in functions.KEEPS.items()},
    "cs": lambda pool, *tests: pool.read(Scoring.of(tests, has_failure=False)),
    "csf": lambda pool, *tests: pool.read(Scoring.of(tests, has_failure=True)),
}


def over_lazy_pools(function: BuiltIn) -> Callable[..., Any]:
    """`function.evaluate`, for arguments of which some are pools that have not been rolled."""
    evaluate = function.evaluate

    def by_enumeration(*arguments: Any) -> Any:
        """To read every die is to run the rule once for each sorted throw."""
        return evaluate(*[a.read(EVERY_DIE) if isinstance(a, LazyPool) else a for a in arguments])

    return FOLDS.get(function.name, by_enumeration)
