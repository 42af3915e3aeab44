"""Running a body once for each value that its names can have, and mixing what it gives."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, paced
from dicehall.chance.rules.joint import description, joint
from dicehall.chance.rules.lazy_pool import (
    EVERY_DIE,
    AnyPool,
    Binding,
    DiceSource,
    HandKey,
    LazyPool,
    Reading,
    Unread,
)
from dicehall.chance.rules.outcomes import Mixer, Outcomes, holds_pools, with_pools

# With more readings than this, listing the dice themselves is the cheaper way to all of them.
_MOST_READINGS = 16
# The least that a body takes, in seconds.
_BODY = 2e-6

Body = Callable[..., Any]


class OddsCache:
    """What has been worked out so far. Several questions may share one."""

    def __init__(self) -> None:
        self.known: dict[Hashable, Any] = {}
        # For results that rest on the readings of pools, and so last only as long as those do.
        self.passing: dict[Hashable, Any] = {}
        self._serials: dict[Hashable, int] = {}
        self._held: set[Outcomes] = set()
        self._bytes = 0
        self._depth = 0
        # Whether anything here went round a loop, made a choice, or cut endless results short.
        self.has_looped = self.has_chosen = self.has_cut = False

    def serial(self, key: Hashable) -> int:
        """A small number in place of a key that is slow to compare."""
        return self._serials.setdefault(key, len(self._serials))

    def remember(self, key: Hashable, outcome: Any) -> Any:
        self._bytes += 300
        if type(outcome) is Outcomes and outcome not in self._held:
            self._held.add(outcome)
            self._bytes += outcome.bytes
        if self._bytes > MAX_BYTES / 2:
            raise TooCostlyError
        self.known[key] = outcome
        return outcome

    def tidy(self) -> None:
        """Make room for the next question."""
        if self._bytes > MAX_BYTES / 8:
            self.known, self._held, self._bytes = {}, set(), 0

    def bind(self, outcomes: Sequence[Any], body: Body) -> Any:
        """`body` takes a value of each of some independent outcomes, and may read their pools."""
        if Outcomes not in map(type, outcomes):
            return self.with_values(outcomes, body)
        if any(holds_pools(Outcomes.of(outcome)) for outcome in outcomes):
            return self.for_each(outcomes, lambda *values: self.with_values(values, body))
        return self.for_each(outcomes, body)

    def for_each(self, outcomes: Sequence[Any], body: Body) -> Any:
        if Outcomes not in map(type, outcomes):
            return body(*outcomes)
        return self._mix(_combinations(list(map(Outcomes.of, outcomes))), body)

    def _mix(self, cases: Iterator[tuple[Sequence[Any], int]], run: Body) -> Any:
        mixer = Mixer()
        for count, (values, weight) in enumerate(cases):
            if count & 0x3FFF == 0x3FFF and mixer.bytes > MAX_BYTES / 4:
                raise TooCostlyError
            mixer.add(run(*values), weight)
        return mixer.mixed()

    def with_values(self, values: Sequence[Any], body: Body) -> Any:
        if not any(isinstance(v, LazyPool) and any(s.is_free for s in v.sources) for v in values):
            return body(*values)
        self._depth += 1
        binding, passing = Binding(self._depth), self.passing
        try:
            return self._read_through(binding, [_owned(value, binding) for value in values], body)
        finally:
            binding.is_open, self.passing = False, passing
            self._depth -= 1

    def _read_through(self, binding: Binding, values: list[Any], body: Body) -> Any:
        def as_known(source: DiceSource) -> AnyPool:
            return source.read(EVERY_DIE) if source.owner is binding else source

        def run() -> Any:
            self.passing = {}
            outcome = body(*([with_pools(v, as_known) for v in values] if is_listing else values))
            # A pool that leaves here is no longer free of what was read from it.
            return with_pools(outcome, as_known) if parts else outcome

        is_listing = False
        while True:
            parts = _independent(binding.readings)
            try:
                states = _combinations([self._joint(part) for part in parts])
                return self._mix(states, _Runs([r for part in parts for r in part], run))
            except Unread as unread:
                if unread.reading.pool.binding is not binding:
                    raise
                binding.readings.append(unread.reading)
            if len(binding.readings) > _MOST_READINGS and not is_listing:
                is_listing = True
                binding.readings = [r for r in binding.readings if _lists_a_source(r)]

    def _joint(self, readings: list[Reading]) -> Outcomes:
        key = description(readings)
        return self.known.get(key) or self.remember(key, joint(readings))  # type: ignore[no-any-return]


class _Runs:
    """Runs a body with values for its readings, unless it has run with the same values of all
    those that it then looked at."""

    def __init__(self, readings: list[Reading], run: Callable[[], Any]) -> None:
        self._readings = readings
        self._run = run
        # By the places of the readings that a run looked at: their values, and its outcome.
        self._earlier: dict[tuple[int, ...], tuple[Callable[[Any], Any], dict[Any, Any]]] = {}

    def __call__(self, *parts: tuple[Any, ...]) -> Any:
        values, readings = sum(parts, ()), self._readings
        for pick, outcomes in self._earlier.values():
            if (key := pick(values)) in outcomes:
                return outcomes[key]
        for reading, value in zip(readings, values, strict=True):
            reading.value, reading.was_read = value, False
        outcome = self._run()
        read = tuple([place for place, reading in enumerate(readings) if reading.was_read])
        if 0 < len(read) < len(readings) and len(self._earlier) < _MOST_READINGS:
            pick, outcomes = self._earlier.setdefault(read, (itemgetter(*read), {}))
            outcomes[pick(values)] = outcome
        return outcome


def _lists_a_source(reading: Reading) -> bool:
    return isinstance(reading.pool, DiceSource) and reading.reader == EVERY_DIE


def _owned(value: Any, binding: Binding) -> Any:
    """With fresh sources, since the same outcome may be bound again, for other dice."""
    if not isinstance(value, LazyPool):
        return value
    fresh = {s: DiceSource(s.key, s.cases, binding) for s in value.sources if s.is_free}
    return value.rebuilt(lambda source: fresh.get(source, source))


def _combinations(tallies: Sequence[Outcomes]) -> Iterator[tuple[Sequence[Any], int]]:
    size = prod([len(tally.weights) for tally in tallies])
    weights = map(prod, product(*[tally.weights.values() for tally in tallies]))
    return paced(
        zip(product(*[tally.weights for tally in tallies]), weights, strict=True), size, _BODY
    )


def _independent(readings: list[Reading]) -> list[list[Reading]]:
    """Readings in groups that share no dice."""
    parts: list[tuple[set[object], list[Reading]]] = []
    for reading in readings:
        # A binding has at most one deal, whose hands count as one source.
        sources: set[object]
        sources = {HandKey if type(s.key) is HandKey else s for s in reading.pool.sources}
        members = [reading]
        for part in [part for part in parts if part[0] & sources]:
            parts.remove(part)
            sources, members = sources | part[0], part[1] + members
        parts.append((sources, members))
    return [members for _, members in parts]
