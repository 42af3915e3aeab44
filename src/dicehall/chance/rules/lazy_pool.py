"""Pools whose dice have not been rolled, and are known only by what has been read from them.

A rule runs against these with the real evaluator. When it asks for a reading that has no value yet,
`Unread` takes it back to the Binding that owns the dice, which runs the rule again for each value.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeAlias

from dicehall.chance.rules.streams import Collector, Stream
from dicehall.dice.core.functions import count
from dicehall.dice.core.points import BEYOND
from dicehall.dice.core.pools import Pool, Predicate


class LikeDice(NamedTuple):
    """Independent dice with the same weights on their values.

    Or else, if they are distinct, cards from a deck that has so many of each value. The groups
    that `share_deck` are hands of one deal.
    """

    faces: dict[Any, int]
    dice: int
    is_distinct: bool = False
    shares_deck: bool = False


class HandKey(NamedTuple):
    """The key of a source that is one hand of a deal, and so is not independent of the others."""

    cards: Pool
    size: int


# One way for a source to be composed, with the weight of that.
Case = tuple[int, list[LikeDice]]


class Best(NamedTuple):
    """Reads the dice that a function such as `matched` would choose, or only how many they are."""

    choose: Callable[[Pool], Pool]
    collector_for: Callable[[bool], Collector]
    is_size: bool

    def of(self, pool: Pool) -> Pool | int:
        return len(self.choose(pool)) if self.is_size else self.choose(pool)

    def collector(self) -> Collector:
        return self.collector_for(self.is_size)


class Lowest(NamedTuple):
    """Reads the lowest dice themselves; all of them if `dice` is None."""

    dice: int | None

    def of(self, pool: Pool) -> Pool:
        return pool if self.dice is None else Pool(pool.members[max(0, len(pool) - self.dice) :])

    def collector(self) -> Collector:
        most = BEYOND if self.dice is None else self.dice
        return Collector(
            (), lambda s, value, dice: ((value,) * min(dice, most) + s)[:most], Pool.of
        )


# A Predicate reads how many dice pass it, and None their total.
Question = Predicate | Best | Lowest | None
EVERY_DIE = Lowest(None)
UNREAD: Any = object()
AnyPool: TypeAlias = "Pool | LazyPool"


class Binding:
    """The owner of some sources, while a body runs with them."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.is_open = True
        # Those that have a value at present.
        self.readings: tuple[Reading, ...] = ()


class Reading:
    __slots__ = ("pool", "reader", "value")

    def __init__(self, pool: LazyPool, reader: Question) -> None:
        self.pool = pool
        self.reader = reader
        self.value = UNREAD


class Unread(Exception):
    def __init__(self, reading: Reading) -> None:
        self.reading = reading


class LazyPool:
    """These compare by identity. As a Pool does, one has a `total` and `values`."""

    # Whether its number of dice is settled by how its sources are composed.
    is_sized = True

    def __init__(self, *parts: LazyPool) -> None:
        self.parts = parts
        self.sources: list[DiceSource] = list(dict.fromkeys(s for p in parts for s in p.sources))
        self._readings: dict[Question, Reading] = {}
        self._derived: dict[object, LazyPool] = {}

    def total(self) -> int:
        return self.read(None)  # type: ignore[no-any-return]

    @property
    def values(self) -> Sequence[Any]:
        return self.read(EVERY_DIE).values  # type: ignore[no-any-return]

    def rebuilt(self, change: Callable[[DiceSource], AnyPool]) -> AnyPool:
        """The same operations on other sources."""
        raise NotImplementedError

    def settled(self, is_listed: Callable[[DiceSource], bool]) -> AnyPool:
        """With known dice in place of its largest parts that are made of these sources alone."""
        return self.read(EVERY_DIE) if all(map(is_listed, self.sources)) else self

    @property
    def binding(self) -> Binding | None:
        """The innermost owner of its sources."""
        owners = [source.owner for source in self.sources if source.owner]
        return max(owners, key=lambda owner: owner.depth, default=None)

    def read(self, reader: Question) -> Any:
        reading = self._readings.get(reader)
        if reading is not None and reading.value is not UNREAD:
            return reading.value
        if (whole := self._readings.get(EVERY_DIE)) and whole.value is not UNREAD:
            return read_from(whole.value, reader)
        value = self._read_by_parts(reader)
        if value is not UNREAD:
            return value
        # Once all of its dice are known, there is no binding left to ask.
        simpler = self._foldable(self.binding) if self.sources else self.rebuilt(lambda s: s)
        if simpler is not self:
            return read_from(simpler, reader)
        raise Unread(self._readings.setdefault(reader, Reading(self, reader)))

    def _read_by_parts(self, reader: Question) -> Any:
        return UNREAD

    def _foldable(self, binding: Binding | None) -> AnyPool:
        """With known dice in place of all that one fold over this binding's sources cannot do."""
        return self


class DiceSource(LazyPool):
    """Dice that one term, or one repeat, would roll. Sources with equal keys have the same odds."""

    def __init__(
        self, key: Hashable, cases: Callable[[], list[Case]], owner: Binding | None = None
    ) -> None:
        super().__init__()
        self.sources = [self]
        self.key = key
        self.cases: Callable[[], list[Case]] = cases if owner else cache(cases)
        self.owner = owner

    @property
    def is_free(self) -> bool:
        return self.owner is None or not self.owner.is_open

    def rebuilt(self, change: Callable[[DiceSource], AnyPool]) -> AnyPool:
        return change(self)

    def _foldable(self, binding: Binding | None) -> AnyPool:
        return self if self.owner is binding else self.read(EVERY_DIE)


class Known(LazyPool):
    def __init__(self, pool: Pool) -> None:
        super().__init__()
        self.pool = pool

    def rebuilt(self, change: Callable[[DiceSource], AnyPool]) -> AnyPool:
        return self.pool

    def _read_by_parts(self, reader: Question) -> Any:
        return read_from(self.pool, reader)


class Derived(LazyPool):
    """The pool that a function gives. Its arguments are the `parts`, and then the `options`."""

    # The same function on rolled dice.
    evaluate: ClassVar[Callable[..., Pool]]
    keeps_size_known = False
    # From the Stream of each part to its own.
    stream: Callable[..., Stream]

    def __init__(self, *arguments: Any) -> None:
        pools = [each for each in arguments if isinstance(each, Pool | LazyPool)]
        super().__init__(*[Known(pool) if isinstance(pool, Pool) else pool for pool in pools])
        self.options = arguments[len(pools) :]
        self.is_sized = self.keeps_size_known and all(part.is_sized for part in self.parts)

    @classmethod
    def of(cls, *arguments: Any) -> AnyPool:
        """The same arguments give the same object, which holds what has been read from it."""
        key, lazy = (cls, *arguments), []
        for each in arguments:
            if isinstance(each, LazyPool):
                if (derived := each._derived.get(key)) is not None:
                    return derived
                lazy.append(each)
        if not lazy:
            return cls.evaluate(*arguments)
        # The shortest-lived of them remembers what they make together.
        holder = max(lazy, key=lambda pool: pool.binding.depth if pool.binding else 0)
        return holder._derived.setdefault(key, cls(*arguments))

    def rebuilt(self, change: Callable[[DiceSource], AnyPool]) -> AnyPool:
        return self.of(*[part.rebuilt(change) for part in self.parts], *self.options)

    def settled(self, is_listed: Callable[[DiceSource], bool]) -> AnyPool:
        listed = list(map(is_listed, self.sources))
        if all(listed) or not any(listed):
            return super().settled(is_listed)
        return self.of(*[part.settled(is_listed) for part in self.parts], *self.options)

    def _foldable(self, binding: Binding | None) -> AnyPool:
        parts = [
            part._foldable(binding)
            if not part.sources or any(source.owner is binding for source in part.sources)
            else part.read(EVERY_DIE)
            for part in self.parts
        ]
        is_same = all(new is old for new, old in zip(parts, self.parts, strict=True))
        return self if is_same else self.of(*parts, *self.options)


def read_from(pool: AnyPool, reader: Question) -> Any:
    if isinstance(pool, LazyPool):
        return pool.read(reader)
    if isinstance(reader, Best | Lowest):
        return reader.of(pool)
    return pool.total() if reader is None else count(pool, reader)
