"""Pools and readers as small machines that are shown each value in turn, from the highest down."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

Counts = tuple[int, ...]
# The state of a stream that will pass no more dice.
DRY = None


class Stream(NamedTuple):
    """`step` takes a state, a value and each group's dice that show it, and gives the next state
    and the pool's dice that show it. `size` is the pool's number of dice, or a bound on it."""

    start: Any
    step: Callable[[Any, Any, Counts], tuple[Any, int]]
    size: int

    def mapped(self, passing: Callable[[Any, int], int]) -> Stream:
        """`passing` takes a value and the dice that show it, and says how many of them go on."""

        def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
            state, dice = self.step(state, value, counts)
            return state, passing(value, dice)

        return self._replace(step=step)

    def window(self, skip: int, end: int) -> Stream:
        """The dice from place `skip` up to place `end`, counting from the highest."""

        def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
            if state is DRY:
                return DRY, 0
            below, seen = state
            below, dice = self.step(below, value, counts)
            passed = dice and max(0, min(seen + dice, end) - max(seen, skip))
            seen += dice
            if seen >= end or below is DRY:
                return DRY, passed
            # Once past the dropped dice, with no end ahead, the count no longer matters.
            return (below, min(seen, skip) if end > self.size else seen), passed

        return Stream((self.start, 0), step, min(end, self.size) - min(skip, self.size))

    def at_places(self, places: tuple[int, ...]) -> Stream:
        """The dice at these places, which rise from 1 for the highest."""

        def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
            if state is DRY:
                return DRY, 0
            below, seen = state
            below, dice = self.step(below, value, counts)
            passed = bisect_right(places, seen + dice) - bisect_right(places, seen)
            is_dry = seen + dice >= places[-1] or below is DRY
            return DRY if is_dry else (below, seen + dice), passed

        return Stream((self.start, 0), step, bisect_right(places, self.size))

    def paired(
        self, other: Stream, passing: Callable[[int, int], int], adds: bool = False
    ) -> Stream:
        """`passing` takes the dice of each that show a value. Unless it `adds`, they are ours."""

        def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
            if state is DRY:
                return DRY, 0
            ours, dice = self.step(state[0], value, counts)
            theirs, others = other.step(state[1], value, counts)
            is_dry = ours is DRY and (theirs is DRY or not adds)
            return DRY if is_dry else (ours, theirs), passing(dice, others)

        return Stream((self.start, other.start), step, self.size + other.size * adds)

    def beating(self, other: Stream, partners: int) -> Stream:
        """The dice that are higher than their partner among the `partners` dice of `other`."""

        def step(state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
            if state is DRY:
                return DRY, 0
            ours, dice = self.step(state[0], value, counts)
            theirs, others = other.step(state[1], value, counts)
            start, matched = state[2], state[3] + others
            end = start + dice if start + dice < partners else partners
            # A die wins if its partner has not come up yet.
            first = start if start > matched else matched
            is_dry = ours is DRY or end >= pairs or matched >= pairs
            return DRY if is_dry else (ours, theirs, end, matched), (end - first) * (end > first)

        pairs = min(self.size, partners)
        return Stream((self.start, other.start, 0, 0), step, pairs)


class Collector(NamedTuple):
    """`step` takes a state, a value and how many dice show it."""

    start: Any
    step: Callable[[Any, Any, int], Any]
    finish: Callable[[Any], Any]
