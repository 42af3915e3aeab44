"""The joint odds of any readings of some pools, by placing their dice on each value in turn."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from math import comb, factorial, perm, prod
from typing import Any

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, paced, spend
from dicehall.chance.rules.lazy_pool import Best, Derived, LazyPool, LikeDice, Lowest, Reading
from dicehall.chance.rules.outcomes import Outcomes
from dicehall.chance.rules.streams import DRY, Collector, Counts, Stream
from dicehall.dice.core.pools import Predicate

# The most bits that the sums of one state are packed into.
_MOST_PACKED_BITS = 400_000
_BYTES_PER_STATE = 400
_NOT_ZERO = re.compile(rb"[^\0]")

# For each source or known pool, the places of its groups among all.
Places = dict[LazyPool, range]
# How many dice of each source go on a value, the dice that each group has left, and the weight.
Option = tuple[Counts, Counts, int]


def scorer(reader: Predicate | None) -> Callable[[Any], int]:
    return (lambda value: value) if reader is None else lambda value: +reader(value)


def _stream(pool: LazyPool, places: Places, groups: list[LikeDice]) -> Stream:
    if isinstance(pool, Derived):
        return pool.stream(*[_stream(part, places, groups) for part in pool.parts])
    own, size = list(places).index(pool), sum([groups[place].dice for place in places[pool]])
    return Stream(0, lambda state, value, counts: (0, counts[own]), size)


def _size(pool: LazyPool) -> int:
    return 1 + sum(map(_size, pool.parts))


class Fold:
    """A state is what the readers have seen, and the dice that each group has left. Sums stay out
    of it where they can: each state's weight is then a polynomial in them, held as one integer
    with `width` bits to a coefficient."""

    def __init__(self, readings: Sequence[Reading], groups: list[LikeDice], places: Places) -> None:
        self.groups, self.spans = groups, list(places.values())
        self.values = sorted({value for group in groups for value in group.faces}, reverse=True)
        self.streams = [_stream(r.pool, places, groups) for r in readings]
        self.step_seconds = [1e-6 + 6e-7 * _size(r.pool) for r in readings]
        # A derived pool may yet let dice through when its sources have none left.
        self.is_direct = not any(isinstance(r.pool, Derived) for r in readings)
        weights = [sum(group.faces.values()) for group in groups]
        whole = _ways_to_fall(groups, weights, [group.dice for group in groups])
        self.width = 8 * (whole.bit_length() // 8 + 1)
        # For each reading a Collector, or else its scores by value, its stride and its span.
        self.readers: list[Collector | tuple[dict[Any, int], int, int]] = []
        self.slots = 1
        for reading, stream in zip(readings, self.streams, strict=True):
            self.readers.append(self._reader(reading, stream.size))

    def _reader(self, reading: Reading, size: int) -> Collector | tuple[dict[Any, int], int, int]:
        if isinstance(reading.reader, Best | Lowest):
            return reading.reader.collector()
        scores = {value: scorer(reading.reader)(value) for value in self.values}
        span = size * max(scores.values(), default=0) + 1
        if (
            min(scores.values(), default=0) < 0
            or self.slots * span * self.width > _MOST_PACKED_BITS
        ):
            return Collector(0, lambda total, value, dice: total + dice * scores[value], int)
        stride, self.slots = self.slots, self.slots * span
        return scores, stride, span

    def _mover(self, place: int, value: Any) -> Callable[[Any, Counts], tuple[Any, int]]:
        """For one reading: its next state, and how many bits the weight shifts."""
        flow, reader = self.streams[place].step, self.readers[place]
        if isinstance(reader, Collector):
            collect = reader.step

            def collected(state: Any, counts: Counts) -> tuple[Any, int]:
                following, dice = flow(state[0], value, counts)
                return (following, collect(state[1], value, dice)), 0

            return collected
        bits = reader[0][value] * reader[1] * self.width

        def added(state: Any, counts: Counts) -> tuple[Any, int]:
            following, dice = flow(state[0], value, counts)
            return (following, 0), dice * bits

        return added

    def _moves(self, value: Any) -> Callable[[Any], Callable[[Counts], tuple[Any, int]]]:
        """The same for all. Their states share the states of each, whose moves are remembered."""
        movers = [self._mover(place, value) for place in range(len(self.streams))]
        if len(movers) == 1:
            return lambda state: partial(movers[0], state)
        known: list[dict[Any, Any]] = [{} for _ in movers]

        def moves(states: Any) -> Callable[[Counts], tuple[Any, int]]:
            own = [
                (move, state, seen.setdefault(state, {}))
                for move, state, seen in zip(movers, states, known, strict=True)
            ]

            def moved(counts: Counts) -> tuple[Any, int]:
                following, bits = [], 0
                for move, state, seen in own:
                    if (found := seen.get(counts)) is None:
                        found = seen[counts] = move(state, counts)
                    following.append(found[0])
                    bits += found[1]
                return tuple(following), bits

            return moved

        return moves

    def run(self) -> Outcomes:
        groups, is_one = self.groups, len(self.streams) == 1
        start = tuple(
            (stream.start, reader.start if isinstance(reader, Collector) else 0)
            for stream, reader in zip(self.streams, self.readers, strict=True)
        )
        states: dict[Any, dict[Counts, int]]
        states = {start[0] if is_one else start: {tuple(group.dice for group in groups): 1}}
        ahead = [sum(group.faces.values()) for group in groups]
        finished: dict[Any, int] = {}
        options: _Options | None = None
        most_states = MAX_BYTES / 3 / (_BYTES_PER_STATE + self.slots * self.width / 7)
        option_seconds = 2.5e-7 + 8e-11 * self.slots * self.width
        move_seconds = sum(self.step_seconds) / (1 if is_one else 2)
        for value in paced(self.values, len(self.values), 2e-5):
            here = [group.faces.get(value, 0) for group in groups]
            before, ahead = ahead, [a - h for a, h in zip(ahead, here, strict=True)]
            fresh, moves_of = _Options(groups, self.spans, value, here, ahead), self._moves(value)
            options = options if options is not None and options.terms == fresh.terms else fresh
            following: dict[Any, dict[Counts, int]] = {}
            held = 0
            for state, lefts in states.items():
                is_dry = state[0] is DRY if is_one else all(flow is DRY for flow, _ in state)
                if is_dry or (self.is_direct and not any(map(any, lefts))):
                    self._finish(finished, [state] if is_one else state, lefts, before)
                    continue
                moves: dict[Counts, tuple[dict[Counts, int], int]] = {}
                moved = moves_of(state)
                for left, weight in lefts.items():
                    spend(1e-6 + option_seconds * len(own := options[left]))
                    for counts, rest, ways in own:
                        if (move := moves.get(counts)) is None:
                            after, shift = moved(counts)
                            move = moves[counts] = following.setdefault(after, {}), shift
                        target, shift = move
                        if rest in target:
                            target[rest] += weight * ways << shift
                        else:
                            target[rest] = weight * ways << shift
                            held += 1
                    if held + options.held > most_states:
                        raise TooCostlyError
                spend(move_seconds * len(moves))
            states = following
        for state, lefts in states.items():
            self._finish(finished, [state] if is_one else state, lefts, ahead)
        return self._unpacked(finished)

    def _finish(
        self, finished: dict[Any, int], state: Any, lefts: dict[Counts, int], ahead: list[int]
    ) -> None:
        """The dice that are left may fall anywhere."""
        spend(6e-6 + 2e-6 * len(lefts))
        seen = tuple(
            reader.finish(seen) if isinstance(reader, Collector) else 0
            for reader, (_, seen) in zip(self.readers, state, strict=True)
        )
        finished[seen] = finished.get(seen, 0) + sum(
            weight * _ways_to_fall(self.groups, ahead, left) for left, weight in lefts.items()
        )

    def _unpacked(self, finished: dict[Any, int]) -> Outcomes:
        if self.slots == 1:
            return Outcomes({seen: weight for seen, weight in finished.items() if weight})
        size, weights = self.width // 8, dict[Any, int]()
        for seen, packed in finished.items():
            data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
            at, held = 0, len(weights)
            while found := _NOT_ZERO.search(data, at):
                exponent = found.start() // size
                at = (exponent + 1) * size
                values = [
                    value if isinstance(reader, Collector) else exponent // reader[1] % reader[2]
                    for reader, value in zip(self.readers, seen, strict=False)
                ]
                weights[tuple(values)] = int.from_bytes(data[at - size : at], "little")
            spend(2e-6 + 1e-8 * len(data) + 2e-6 * (len(weights) - held))
        return Outcomes(weights)


def _ways_to_fall(groups: list[LikeDice], weights: Sequence[int], dice: Sequence[int]) -> int:
    """For so many dice of each group, on faces of so much weight."""
    ways, dealt = 1, 0
    for group, weight, count in zip(groups, weights, dice, strict=True):
        if group.shares_deck:
            weight, dealt = max(0, weight - dealt), dealt + count
        ways *= comb(weight, count) if group.is_distinct else weight**count
    return ways


class _Options(dict[Counts, list[Option]]):
    """Each way to put dice on one value, by the dice that each group has left."""

    held = 0

    def __init__(
        self,
        groups: list[LikeDice],
        spans: list[range],
        value: Any,
        here: list[int],
        ahead: list[int],
    ) -> None:
        self._groups, self._spans, self._here, self._ahead = groups, spans, here, ahead
        self._of_source: dict[tuple[range, Counts], list[tuple[int, Counts, int]]] = {}
        # Below 11 a d12 is a d10. Such groups of one source go on as the first of them.
        self._heirs = list(range(len(groups)))
        for span in [span for span in spans if len(span) > 1]:
            firsts: dict[Any, int] = {}
            for place in [place for place in span if not groups[place].is_distinct]:
                spend(1e-6 + 1e-7 * len(groups[place].faces))
                lower = frozenset([face for face in groups[place].faces.items() if face[0] < value])
                self._heirs[place] = firsts.setdefault(lower, place)
        # All that the options rest on. For fair dice it is the same at each value but the last.
        later = [w if g.is_distinct else w > 0 for g, w in zip(groups, ahead, strict=True)]
        self.terms = here, later, self._heirs

    def __missing__(self, left: Counts) -> list[Option]:
        each = [self._source(span, left[span.start : span.stop]) for span in self._spans]
        self._make_room(prod(map(len, each)))
        options: list[Option] = [((count,), rest, ways) for count, rest, ways in each[0]]
        for own in each[1:]:
            options = [
                ((*a, k), b + rest, c * ways) for a, b, c in options for k, rest, ways in own
            ]
        if any(group.shares_deck for group in self._groups):
            options = self._dealt(options)
        self[left] = options
        return options

    def _make_room(self, options: int) -> None:
        self.held += options
        if self.held * _BYTES_PER_STATE > MAX_BYTES / 3:
            raise TooCostlyError
        spend(3e-6 + 7e-7 * options)

    def _source(self, span: range, left: Counts) -> list[tuple[int, Counts, int]]:
        if (found := self._of_source.get((span, left))) is not None:
            return found
        if len(span) == 1:
            found = [(k, (left[0] - k,), ways) for k, ways in self._group(span.start, left[0])]
            return self._of_source.setdefault((span, left), found)
        options: dict[tuple[int, Counts], int] = {(0, (0,) * len(span)): 1}
        for place, dice in compress(zip(span, left, strict=True), left):
            own, at = self._group(place, dice), self._heirs[place] - span.start
            self._make_room(len(options) * len(own))
            earlier, options = options, {}
            for (placed, rest), weight in earlier.items():
                for count, ways in own:
                    key = placed + count, (*rest[:at], rest[at] + dice - count, *rest[at + 1 :])
                    options[key] = options.get(key, 0) + weight * ways
        found = self._of_source[span, left] = [(*key, w) for key, w in options.items()]
        return found

    def _group(self, place: int, dice: int) -> list[tuple[int, int]]:
        weight, later = self._here[place], self._ahead[place]
        if self._groups[place].is_distinct:
            return [
                (k, comb(weight, k)) for k in range(max(0, dice - later), min(dice, weight) + 1)
            ]
        counts = range(0 if later else dice, dice + 1 if weight else 1)
        spend(len(counts) * dice * 1e-8)
        return [(k, comb(dice, k) * weight**k) for k in counts]

    def _dealt(self, options: list[Option]) -> list[Option]:
        """The hands of a deal compete for the cards of this value, and for those that are left."""
        spend(1e-5 + 5e-6 * len(options))
        groups = [group.shares_deck for group in self._groups]
        sources = [any(groups[span.start : span.stop]) for span in self._spans]
        spend(4e-6 * len(options))
        cards, later = self._here[groups.index(True)], self._ahead[groups.index(True)]
        return [
            (counts, rest, ways // prod(comb(cards, k) for k in taken) * _hands_from(cards, taken))
            for counts, rest, ways in options
            if sum(taken := list(compress(counts, sources))) <= cards
            and sum(compress(rest, groups)) <= later
        ]


def _hands_from(cards: int, sizes: list[int]) -> int:
    return perm(cards, sum(sizes)) // prod(map(factorial, sizes))
