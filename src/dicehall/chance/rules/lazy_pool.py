"""Pools whose dice have not been rolled, and are known only by what has been read from them.

A rule runs against these with the real evaluator. When it asks for a reading that has no value yet,
`Unread` takes it back to the Binding that owns the dice. That works out the joint odds of all its
readings so far, and runs the rule again for each combination.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from dicehall.dice.core.pools import (
    ANY_DIE,
    AnyPool,
    Matched,
    Only,
    Pool,
    Predicate,
    Ranked,
    Selection,
    Straight,
)


class LikeDice(NamedTuple):
    """Independent dice with the same weights on their values, or else dice that all differ."""

    faces: dict[Any, int]
    dice: int
    is_distinct: bool = False


# One way for a source to be composed, with the weight of that.
Case = tuple[int, list[LikeDice]]


class Best(NamedTuple):
    """Reads the dice that `matched` or `straight` would choose, or only how many they are."""

    selection: Selection
    is_size: bool


class Lowest(NamedTuple):
    """Reads the lowest dice themselves; all of them if `dice` is None."""

    dice: int | None


# A Predicate reads how many dice pass it, and None their total.
Question = Predicate | Best | Lowest | None
EVERY_DIE = Lowest(None)
UNREAD: Any = object()


class Binding:
    """The owner of some sources, while a body runs with them."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.is_open = True
        self.readings: list[Reading] = []


class Reading:
    __slots__ = ("pool", "reader", "value", "was_read")

    def __init__(self, pool: LazyPool, reader: Question) -> None:
        self.pool = pool
        self.reader = reader
        self.value = UNREAD
        self.was_read = False


class Unread(Exception):
    def __init__(self, reading: Reading) -> None:
        self.reading = reading


class LazyPool:
    """These compare by identity, and an operation on the same operands gives the same object."""

    # Whether its number of dice is settled by how its sources are composed.
    is_sized = True

    def __init__(self, *parts: LazyPool) -> None:
        self.parts = parts
        self.sources: list[DiceSource] = list(dict.fromkeys(s for p in parts for s in p.sources))
        self._readings: dict[Question, Reading] = {}
        self._derived: dict[object, LazyPool] = {}

    def __len__(self) -> int:
        return 0

    def total(self) -> int:
        return self.read(None)  # type: ignore[no-any-return]

    def tally(self, test: Predicate) -> int:
        return self.read(test)  # type: ignore[no-any-return]

    def shown(self) -> Sequence[Any]:
        return self.read(EVERY_DIE).values  # type: ignore[no-any-return]

    def select(self, selection: Selection) -> AnyPool:
        return self._derive(selection, lambda: Selected(self, selection))

    def joined(self, other: AnyPool) -> AnyPool:
        return self._met(other, Joined)

    def without(self, other: AnyPool) -> AnyPool:
        return self._met(other, Without)

    def like_this(self, pool: Pool) -> LazyPool:
        return self._derive(pool, lambda: Known(pool))

    def rebuilt(self, change: Callable[[DiceSource], AnyPool]) -> AnyPool:
        """The same operations on other sources."""
        return self._over([part.rebuilt(change) for part in self.parts])

    @property
    def binding(self) -> Binding | None:
        """The innermost owner of its sources."""
        owners = [source.owner for source in self.sources if source.owner]
        return max(owners, key=lambda owner: owner.depth, default=None)

    def read(self, reader: Question) -> Any:
        reading = self._readings.get(reader)
        if reading is not None and reading.value is not UNREAD:
            reading.was_read = True
            return reading.value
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
        parts = [part._foldable(binding) for part in self.parts]
        is_same = all(new is old for new, old in zip(parts, self.parts, strict=True))
        return self if is_same else self._over(parts)

    def _over(self, parts: list[AnyPool]) -> AnyPool:
        return self

    def _met(self, other: AnyPool, kind: type[Joined | Without]) -> LazyPool:
        second = self.like_this(other) if isinstance(other, Pool) else other
        assert isinstance(second, LazyPool)
        key = (self, kind, second)
        for pool in (self, second):
            if key in pool._derived:
                return pool._derived[key]
        # The shorter-lived of the two remembers what they make together.
        ours, theirs = self.binding, second.binding
        holder = second if theirs and (not ours or theirs.depth > ours.depth) else self
        return holder._derive(key, lambda: kind(self, second))

    def _derive(self, key: object, make: Callable[[], LazyPool]) -> LazyPool:
        derived = self._derived.get(key)
        return self._derived.setdefault(key, make()) if derived is None else derived


class DiceSource(LazyPool):
    """Dice that one term, or one repeat, would roll. Sources with equal keys have the same odds."""

    def __init__(
        self, key: Hashable, cases: Callable[[], list[Case]], owner: Binding | None = None
    ) -> None:
        super().__init__()
        self.sources = [self]
        self.key = key
        self.cases = cases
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


class Selected(LazyPool):
    def __init__(self, pool: LazyPool, selection: Selection) -> None:
        super().__init__(pool)
        self.selection = selection
        self.is_sized = pool.is_sized and isinstance(selection, Ranked)

    def _over(self, parts: list[AnyPool]) -> AnyPool:
        return parts[0].select(self.selection)

    def _read_by_parts(self, reader: Question) -> Any:
        pool, selection = self.parts[0], self.selection
        if reader is ANY_DIE and isinstance(selection, Only):
            return pool.read(selection.test) if _is_yes_or_no(selection.test) else UNREAD
        if reader is ANY_DIE and isinstance(selection, Matched | Straight):
            return pool.read(Best(selection, True))
        return UNREAD

    def _foldable(self, binding: Binding | None) -> AnyPool:
        """A fold meets the values from the highest down, and cannot take back a die."""
        pool, selection = self.parts[0], self.selection
        if isinstance(selection, Matched | Straight):
            return pool.read(Best(selection, False))  # type: ignore[no-any-return]
        if isinstance(selection, Ranked) and not pool.is_sized:
            turns = selection.keep.turns
            if any(rule in ("kl", "dl") for rule, _ in turns):
                lowest = Lowest(turns[0][1] if turns[0][0] == "kl" else None)
                return pool.read(lowest).select(selection)  # type: ignore[no-any-return]
        return super()._foldable(binding)


class Joined(LazyPool):
    def __init__(self, first: LazyPool, second: LazyPool) -> None:
        super().__init__(first, second)
        self.is_sized = first.is_sized and second.is_sized

    def _over(self, parts: list[AnyPool]) -> AnyPool:
        return parts[0].joined(parts[1])

    def _read_by_parts(self, reader: Question) -> Any:
        is_additive = reader is None or isinstance(reader, Predicate)
        is_split = len({s.owner for s in self.sources}) > 1 or not all(
            p.sources for p in self.parts
        )
        return (
            sum([part.read(reader) for part in self.parts]) if is_additive and is_split else UNREAD
        )


class Without(LazyPool):
    is_sized = False

    def _over(self, parts: list[AnyPool]) -> AnyPool:
        return parts[0].without(parts[1])


def read_from(pool: AnyPool, reader: Question) -> Any:
    if isinstance(pool, LazyPool):
        return pool.read(reader)
    if isinstance(reader, Best):
        chosen = pool.select(reader.selection)
        return len(chosen) if reader.is_size else chosen
    if isinstance(reader, Lowest):
        values = pool.shown()
        return pool if reader.dice is None else Pool.of(values[max(0, len(values) - reader.dice) :])
    return pool.total() if reader is None else pool.tally(reader)


def _is_yes_or_no(test: Predicate) -> bool:
    return not hasattr(test, "word")
