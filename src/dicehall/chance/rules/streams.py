"""Pools and readers as small machines that are shown each value in turn, from the highest down."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dicehall.chance.rules.lazy_pool import (
    Best,
    DiceSource,
    Joined,
    Known,
    LazyPool,
    Lowest,
    Selected,
)
from dicehall.dice.core.points import BEYOND
from dicehall.dice.core.pools import Matched, Only, Pool, Ranked, Sets

Counts = tuple[int, ...]
# The state of a stream that will pass no more dice.
DRY = None


class Stream(NamedTuple):
    """`step` takes a state, a value and each group's dice that show it, and gives the next state
    and the pool's dice that show it. `size` is the pool's number of dice, or a bound on it."""

    start: Any
    step: Callable[[Any, Any, Counts], tuple[Any, int]]
    size: int


class Collector(NamedTuple):
    """`step` takes a state, a value and how many dice show it."""

    start: Any
    step: Callable[[Any, Any, int], Any]
    finish: Callable[[Any], Any]


def stream_of(pool: LazyPool, groups: dict[LazyPool, range], sizes: Sequence[int]) -> Stream:
    """`groups` has the places of each source's groups, and `sizes` the dice in each group."""
    if isinstance(pool, DiceSource | Known):
        own = slice(groups[pool].start, groups[pool].stop)
        return Stream(0, lambda state, value, counts: (0, sum(counts[own])), sum(sizes[own]))
    first, *others = [stream_of(part, groups, sizes) for part in pool.parts]
    if not isinstance(pool, Selected):
        return _meeting(first, others[0], adds=isinstance(pool, Joined))
    selection = pool.selection
    if isinstance(selection, Ranked):
        # From the top, the ranks are the same for any size, unless the lowest are kept or dropped.
        size = first.size if pool.is_sized else BEYOND
        start, stop = selection.keep.ranks(size)
        return _window(first, size - stop, size - start)

    def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
        state, dice = first.step(state, value, counts)
        if isinstance(selection, Sets):
            return state, int(dice > 0 and dice >= selection.size)
        assert isinstance(selection, Only)
        return state, dice if selection.test(value) else 0

    return Stream(first.start, step, first.size)


def _window(inner: Stream, skip: int, end: int) -> Stream:
    def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
        if state is DRY:
            return DRY, 0
        below, seen = state
        below, dice = inner.step(below, value, counts)
        passed = max(0, min(seen + dice, end) - max(seen, skip))
        seen += dice
        if seen >= end or below is DRY:
            return DRY, passed
        # Once past the dropped dice, with no end ahead, the count no longer matters.
        return (below, min(seen, skip) if end > inner.size else seen), passed

    return Stream((inner.start, 0), step, min(end, inner.size) - min(skip, inner.size))


def _meeting(first: Stream, second: Stream, adds: bool) -> Stream:
    def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
        if state is DRY:
            return DRY, 0
        ours, dice = first.step(state[0], value, counts)
        theirs, others = second.step(state[1], value, counts)
        is_dry = ours is DRY and (theirs is DRY or not adds)
        return DRY if is_dry else (ours, theirs), dice + others if adds else max(0, dice - others)

    return Stream((first.start, second.start), step, first.size + second.size * adds)


def collector_of(reader: Best | Lowest) -> Collector:
    if isinstance(reader, Lowest):
        most = BEYOND if reader.dice is None else reader.dice

        def lowest(state: tuple[Any, ...], value: Any, dice: int) -> tuple[Any, ...]:
            return ((value,) * min(dice, most) + state)[:most]

        return Collector((), lowest, Pool.of)
    is_size = reader.is_size
    if isinstance(reader.selection, Matched):

        def widest(state: tuple[int, Any], value: Any, dice: int) -> tuple[int, Any]:
            return (dice, 0 if is_size else value) if dice > state[0] else state

        return Collector((0, 0), widest, lambda s: s[0] if is_size else Pool.of([s[1]] * s[0]))

    def longest(state: tuple[int, int, int, int], value: int, dice: int) -> tuple[int, ...]:
        best, top, run, last = state
        if not dice:
            return best, top, 0, 0
        run = run + 1 if last == value + 1 else 1
        return (
            (run, 0 if is_size else value + run - 1, run, value)
            if run > best
            else (best, top, run, value)
        )

    return Collector(
        (0, 0, 0, 0), longest, lambda s: s[0] if is_size else Pool.of(range(s[1], s[1] - s[0], -1))
    )
