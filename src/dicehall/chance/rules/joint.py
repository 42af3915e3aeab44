"""The joint odds of several readings of some pools."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import compress, product
from math import comb, factorial, perm, prod
from typing import Any

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, afford, paced
from dicehall.chance.faces import merged
from dicehall.chance.plan import Plan
from dicehall.chance.planners.sums import plan_sum
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.rules import series
from dicehall.chance.rules.folds import Joined, Kept, Only
from dicehall.chance.rules.lazy_pool import (
    Best,
    Derived,
    DiceSource,
    Known,
    LazyPool,
    LikeDice,
    Lowest,
    Reading,
)
from dicehall.chance.rules.outcomes import Mixer, Outcomes
from dicehall.chance.rules.streams import DRY, Collector, Counts, Stream
from dicehall.dice.core.pools import Predicate

# The most bits that the sums of one state are packed into.
_MOST_PACKED_BITS = 400_000
_BYTES_PER_STATE = 400

Places = dict[LazyPool, range]


def description(readings: Sequence[Reading]) -> tuple[Any, ...]:
    """Equal for two lists of readings that have the same joint odds."""
    sources: dict[DiceSource, int] = {}

    def described(pool: LazyPool) -> tuple[Any, ...]:
        if isinstance(pool, DiceSource):
            return sources.setdefault(pool, len(sources)), pool.key
        if isinstance(pool, Derived):
            return type(pool), pool.options, *map(described, pool.parts)
        assert isinstance(pool, Known)
        return (pool.pool,)

    return tuple([(described(each.pool), type(each.reader), each.reader) for each in readings])


def joint(readings: Sequence[Reading]) -> Outcomes:
    """The weights of each tuple of values that the readings can have together."""
    leaves = list(dict.fromkeys(leaf for reading in readings for leaf in _leaves(reading.pool)))
    choices = [leaf.cases() if isinstance(leaf, DiceSource) else _known(leaf) for leaf in leaves]
    size = prod(map(len, choices))
    afford(size * 1e-4)
    mixer, held = Mixer(), 0
    for cases in paced(product(*choices), size):
        groups: list[LikeDice] = []
        places: Places = {}
        for leaf, (_, own) in zip(leaves, cases, strict=True):
            places[leaf] = range(len(groups), len(groups) + len(own))
            groups += own
        tally = _by_series(readings, groups) or _by_powers(readings, groups, places)
        tally = tally or _Fold(readings, groups, places).run()
        if (held := held + tally.bytes) > MAX_BYTES / 3:
            raise TooCostlyError
        mixer.add(tally, prod(weight for weight, _ in cases))
    return Outcomes.of(mixer.mixed())


def _leaves(pool: LazyPool) -> Iterator[LazyPool]:
    if not pool.parts:
        yield pool
    for part in pool.parts:
        yield from _leaves(part)


def _known(leaf: Any) -> list[tuple[int, list[LikeDice]]]:
    return [(1, [LikeDice({value: 1}, dice) for value, dice in Counter(leaf.pool.values).items()])]


def _scorer(reader: Predicate | None) -> Callable[[Any], int]:
    return (lambda value: value) if reader is None else lambda value: +reader(value)


def _passes(pool: LazyPool, group: int, value: Any, places: Places) -> int | None:
    """How many times one die of a group is in a pool; None if that depends on other dice."""
    if not pool.parts:
        return int(group in places[pool])
    parts = [_passes(part, group, value, places) for part in pool.parts]
    if None in parts:
        return None
    if isinstance(pool, Joined):
        return sum(part or 0 for part in parts)
    if isinstance(pool, Only):
        return parts[0] if pool.options[0](value) else 0
    return None


def _by_series(readings: Sequence[Reading], groups: list[LikeDice]) -> Outcomes | None:
    """For one choice of set or run from like dice, whether its size is read, its dice or both."""
    readers = [
        r.reader for r in readings if isinstance(r.reader, Best) and isinstance(r.pool, DiceSource)
    ]
    if len(readers) < len(readings) or len({reader.choose for reader in readers}) > 1:
        return None
    if len(groups) > 1 or not 0 < groups[0].dice <= series.MOST_DICE or groups[0].is_distinct:
        return None
    return series.best_tally(readers, groups[0])


def _by_powers(
    readings: Sequence[Reading], groups: list[LikeDice], places: Places
) -> Outcomes | None:
    """Readings that add up die by die share one exponent, with a stride for each."""
    if any(isinstance(r.reader, Best | Lowest) for r in readings) or any(
        g.is_distinct for g in groups
    ):
        return None
    if len(readings) == len(groups) == 1 and (window := _one_window(readings[0], groups[0])):
        return window
    packed: list[dict[Any, int]] = [dict.fromkeys(group.faces, 0) for group in groups]
    stride, fields = 1, []
    for reading in readings:
        score, low, high = _scorer(reading.reader), 0, 0  # type: ignore[arg-type]
        for place, group in enumerate(groups):
            scores = {}
            for value in group.faces:
                if (times := _passes(reading.pool, place, value, places)) is None:
                    return None
                scores[value] = times and times * score(value)
            least = min(scores.values())
            low, high = low + least * group.dice, high + max(scores.values()) * group.dice
            for value, points in scores.items():
                packed[place][value] += (points - least) * stride
        fields.append((stride, high - low + 1, low))
        stride *= high - low + 1
    plans = [
        plan_sum(merged((exponents[v], weight) for v, weight in group.faces.items()), group.dice)
        for exponents, group in zip(packed, groups, strict=True)
    ]
    sums = Outcomes.run(reduce(Plan.plus, plans, Plan.known({0: 1})))
    return Outcomes(
        {
            tuple([exponent // stride % span + low for stride, span, low in fields]): weight
            for exponent, weight in sums.weights.items()
        }
    )


def _one_window(reading: Reading, group: LikeDice) -> Outcomes | None:
    """The sum of some ranks of like dice, for which a plain keep has faster ways."""
    pool = reading.pool
    if not (isinstance(pool, Kept) and isinstance(pool.parts[0], DiceSource) and group.dice):
        return None
    ranks = pool.options[0].ranks(group.dice)
    plan = plan_window(group.faces, _scorer(reading.reader), group.dice, *ranks)  # type: ignore[arg-type]
    return Outcomes({(total,): weight for total, weight in Outcomes.run(plan).weights.items()})


def _stream(pool: LazyPool, places: Places, sizes: Sequence[int]) -> Stream:
    """`sizes` has the number of dice in each group."""
    if isinstance(pool, Derived):
        return pool.stream(*[_stream(part, places, sizes) for part in pool.parts])
    own = slice(places[pool].start, places[pool].stop)
    return Stream(0, lambda state, value, counts: (0, sum(counts[own])), sum(sizes[own]))


class _Fold:
    """Places the dice on each value in turn. A state is what the readers have seen, and the dice
    that each group has left. Sums stay out of it where they can: each state's weight is then a
    polynomial in them, held as one integer with `width` bits to a coefficient."""

    def __init__(self, readings: Sequence[Reading], groups: list[LikeDice], places: Places) -> None:
        self.groups = groups
        self.values = sorted({value for group in groups for value in group.faces}, reverse=True)
        self.streams = [_stream(r.pool, places, [g.dice for g in groups]) for r in readings]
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
        scores = {value: _scorer(reading.reader)(value) for value in self.values}
        span = size * max(scores.values(), default=0) + 1
        if (
            min(scores.values(), default=0) < 0
            or self.slots * span * self.width > _MOST_PACKED_BITS
        ):
            return Collector(0, lambda total, value, dice: total + dice * scores[value], int)
        stride, self.slots = self.slots, self.slots * span
        return scores, stride, span

    def moved(self, state: Any, value: Any, counts: Counts) -> tuple[Any, int]:
        """The readers' next state, and how many bits the weight shifts."""
        following, exponent = [], 0
        for stream, reader, (flow, seen) in zip(self.streams, self.readers, state, strict=True):
            flow, dice = stream.step(flow, value, counts)
            if isinstance(reader, Collector):
                seen = reader.step(seen, value, dice)
            else:
                exponent += dice * reader[0][value] * reader[1]
            following.append((flow, seen))
        return tuple(following), exponent * self.width

    def run(self) -> Outcomes:
        groups = self.groups
        start = tuple(
            (stream.start, reader.start if isinstance(reader, Collector) else 0)
            for stream, reader in zip(self.streams, self.readers, strict=True)
        )
        states: dict[Any, dict[Counts, int]] = {start: {tuple(g.dice for g in groups): 1}}
        ahead = [sum(group.faces.values()) for group in groups]
        finished: dict[Any, int] = {}
        most_states = MAX_BYTES / 3 / (_BYTES_PER_STATE + self.slots * self.width / 7)
        for value in paced(self.values, len(self.values)):
            here = [group.faces.get(value, 0) for group in groups]
            before, ahead = ahead, [a - h for a, h in zip(ahead, here, strict=True)]
            options: dict[Counts, list[tuple[Counts, Counts, int]]] = {}
            following: dict[Any, dict[Counts, int]] = {}
            held = 0
            for state, lefts in states.items():
                if all(flow is DRY for flow, _ in state):
                    self._finish(finished, state, lefts, before)
                    continue
                moves: dict[Counts, tuple[dict[Counts, int], int]] = {}
                for left, weight in lefts.items():
                    afford()
                    if left not in options:
                        options[left] = _options(groups, left, here, ahead)
                        held += len(options[left])
                    for counts, rest, ways in options[left]:
                        if counts not in moves:
                            moved, shift = self.moved(state, value, counts)
                            moves[counts] = following.setdefault(moved, {}), shift
                        target, shift = moves[counts]
                        if rest in target:
                            target[rest] += weight * ways << shift
                        else:
                            target[rest] = weight * ways << shift
                            held += 1
                    if held > most_states:
                        raise TooCostlyError
            states = following
        for state, lefts in states.items():
            self._finish(finished, state, lefts, ahead)
        return self._unpacked(finished)

    def _finish(
        self, finished: dict[Any, int], state: Any, lefts: dict[Counts, int], ahead: list[int]
    ) -> None:
        """The dice that are left may fall anywhere."""
        afford()
        seen = tuple(
            reader.finish(seen) if isinstance(reader, Collector) else 0
            for reader, (_, seen) in zip(self.readers, state, strict=True)
        )
        finished[seen] = finished.get(seen, 0) + sum(
            weight * _ways_to_fall(self.groups, ahead, left) for left, weight in lefts.items()
        )

    def _unpacked(self, finished: dict[Any, int]) -> Outcomes:
        size, weights = self.width // 8, {}
        for seen, packed in finished.items():
            afford()
            data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
            for exponent, at in enumerate(range(0, len(data), size)):
                if weight := int.from_bytes(data[at : at + size], "little"):
                    values = [
                        value
                        if isinstance(reader, Collector)
                        else exponent // reader[1] % reader[2]
                        for reader, value in zip(self.readers, seen, strict=True)
                    ]
                    weights[tuple(values)] = weight
        return Outcomes(weights)


def _ways_to_fall(groups: list[LikeDice], weights: Sequence[int], dice: Sequence[int]) -> int:
    """For so many dice of each group, on faces of so much weight."""
    ways, dealt = 1, 0
    for group, weight, count in zip(groups, weights, dice, strict=True):
        if group.shares_deck:
            weight, dealt = max(0, weight - dealt), dealt + count
        ways *= comb(weight, count) if group.is_distinct else weight**count
    return ways


def _options(
    groups: list[LikeDice], left: Counts, here: list[int], ahead: list[int]
) -> list[tuple[Counts, Counts, int]]:
    """Each way to put dice on a value: how many of each group, those left, and its weight."""
    each = []
    for group, dice, weight, later in zip(groups, left, here, ahead, strict=True):
        if group.is_distinct:
            counts = range(max(0, dice - later), min(dice, weight) + 1)
            each.append([(k, dice - k, comb(weight, k)) for k in counts])
        else:
            counts = range(0 if later else dice, dice + 1 if weight else 1)
            afford(len(counts) * dice * 1e-8)
            each.append([(k, dice - k, comb(dice, k) * weight**k) for k in counts])
    if prod(map(len, each)) * _BYTES_PER_STATE > MAX_BYTES / 3:
        raise TooCostlyError
    options: list[tuple[Counts, Counts, int]] = [((), (), 1)]
    for own in each:
        options = [((*a, k), (*b, rest), c * ways) for a, b, c in options for k, rest, ways in own]
    if not any(group.shares_deck for group in groups):
        return options
    # The hands of a deal compete for the cards of this value, and for those that are left.
    hands = [group.shares_deck for group in groups]
    cards, later = here[hands.index(True)], ahead[hands.index(True)]
    return [
        (counts, rest, ways // prod(comb(cards, k) for k in taken) * _hands_from(cards, taken))
        for counts, rest, ways in options
        if sum(taken := list(compress(counts, hands))) <= cards
        and sum(compress(rest, hands)) <= later
    ]


def _hands_from(cards: int, sizes: list[int]) -> int:
    return perm(cards, sum(sizes)) // prod(map(factorial, sizes))
