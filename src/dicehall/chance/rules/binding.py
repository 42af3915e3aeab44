"""Running a body once for each value that its names can have, and mixing what it gives."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import count, islice, product
from math import prod
from typing import Any

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, paced, spend
from dicehall.chance.rules.folds import as_one_source
from dicehall.chance.rules.joint import described, description, joint
from dicehall.chance.rules.lazy_pool import (
    EVERY_DIE,
    AnyPool,
    Binding,
    DiceSource,
    LazyPool,
    Reading,
)
from dicehall.chance.rules.outcomes import Mixer, Outcomes, holds_pools, with_pools
from dicehall.chance.rules.reading import Reader, TooManyReadingsError
from dicehall.chance.rules.remainders import Remainder, check_handed

# The least that a body takes.
_CASE_SECONDS = 3e-6
# So many are run between two looks at the pace.
_BATCH = 32
_BYTES_PER_FUNCTION = 40_000
_ALWAYS_KEPT = 8_000_000

Body = Callable[..., Any]


class OddsCache:
    """What has been worked out so far. Several questions may share one."""

    def __init__(self, lifts_cap: bool = False) -> None:
        self.lifts_cap = lifts_cap
        # The most that any term here was likely to reach the cap on explosions.
        self.cap_chance = 0.0
        self.known: dict[Hashable, Any] = {}
        # For results that rest on the readings of pools, and so last only as long as those do.
        self.passing: dict[Hashable, Any] = {}
        self._serials: dict[Hashable, int] = {}
        self._next_serial = count()
        self._held: set[Outcomes] = set()
        self._bytes = 0
        # What was held before the latest question, and the most that any question has added.
        self._bytes_before = self._most_added = 0
        # How many bindings are open.
        self.depth = 0
        # Whether anything here went round a loop, made a choice, or cut endless results short.
        self.has_looped = self.has_chosen = self.has_cut = False

    def serial(self, key: Hashable) -> int:
        """A small number in place of a key that is slow to compare."""
        return self._serials.setdefault(key, next(self._next_serial))

    def remember(self, key: Hashable, outcome: Any) -> Any:
        self._bytes += 300
        if type(outcome) is Outcomes and outcome not in self._held:
            self._held.add(outcome)
            self._bytes += outcome.bytes
        if self._bytes > MAX_BYTES / 2:
            raise TooCostlyError
        self.known[key] = outcome
        return outcome

    def count_compiled(self, functions: int) -> None:
        """Keys hold on to the rule that they were compiled from."""
        self._bytes += _BYTES_PER_FUNCTION * (1 + functions)

    def tidy(self) -> None:
        """Make room for the next question. A run of small questions stays small."""
        self._most_added = max(self._most_added, self._bytes - self._bytes_before)
        if self._bytes > min(MAX_BYTES / 8, _ALWAYS_KEPT + 20 * self._most_added):
            self.known, self._serials, self._held, self._bytes = {}, {}, set(), 0
        self._bytes_before = self._bytes

    def bind(self, outcomes: Sequence[Any], body: Body, start: Body | None = None) -> Any:
        """`body` takes a value of each of some independent outcomes, and may read their pools.

        `start` takes the same, and is the part of the body that comes before any dice.
        """
        if Outcomes not in map(type, outcomes):
            return self.with_values(outcomes, body, start)
        for each in outcomes:
            if holds_pools(each) if type(each) is Outcomes else isinstance(each, LazyPool):
                return self.for_each(
                    outcomes, lambda *values: self.with_values(values, body, start)
                )
        return self.for_each(outcomes, body)

    def for_each(self, outcomes: Sequence[Any], body: Body) -> Any:
        if Outcomes not in map(type, outcomes):
            return body(*outcomes)
        tables = [each.weights if type(each) is Outcomes else {each: 1} for each in outcomes]
        size, mixer = prod(map(len, tables)), Mixer()
        weights = map(prod, product(*[table.values() for table in tables]))
        cases, mixed = zip(product(*tables), weights, strict=True), mixer.cases
        spend((4 + size) * _CASE_SECONDS)
        starts = range(0, size, _BATCH)
        for start in paced(starts, len(starts)) if size > _BATCH else starts:
            for values, weight in islice(cases, _BATCH):
                outcome = body(*values)
                mixed[outcome] = mixed.get(outcome, 0) + weight
            if start % 0x4000 == _BATCH and mixer.bytes > MAX_BYTES / 4:
                raise TooCostlyError
        return mixer.mixed()

    def with_values(self, values: Sequence[Any], body: Body, start: Body | None = None) -> Any:
        """Takes any pools among them that nothing owns yet, while the body runs."""
        for value in values:
            if isinstance(value, LazyPool) and any(source.is_free for source in value.sources):
                break
        else:
            return body(*values)
        spend(3e-5)
        self.depth += 1
        binding, passing = Binding(self.depth), self.passing
        try:
            outcome = self._read_through(binding, [_owned(v, binding) for v in values], body, start)
        finally:
            binding.is_open, self.passing = False, passing
            self.depth -= 1
        return with_pools(outcome, self.interned)

    def _read_through(
        self, binding: Binding, values: list[Any], body: Body, start: Body | None
    ) -> Any:
        def listed(pool: LazyPool) -> AnyPool:
            return pool.settled(lambda source: source.owner is binding)

        def run(values: Sequence[Any] = values) -> Any:
            self.passing = {}
            outcome = body(*values)
            # A pool that leaves here is no longer free of what was read from it.
            if type(outcome) is not int and (binding.readings or is_handed):
                return with_pools(outcome, listed)
            return outcome

        def run_listed() -> Any:
            return run([v.read(EVERY_DIE) if own else with_pools(v, listed) for v, own in pairs])

        is_handed = any(isinstance(v, DiceSource) and type(v.key) is Remainder for v in values)
        try:
            return Reader(
                binding, self._joint, run, start and partial(start, *values), may_give_up=True
            ).outcome()
        except TooManyReadingsError:
            owners = [
                {s.owner for s in v.sources} if isinstance(v, LazyPool) else () for v in values
            ]
            pairs = [(value, own == {binding}) for value, own in zip(values, owners, strict=True)]
            return Reader(binding, self._joint, run_listed, None, may_give_up=False).outcome()

    def _joint(self, readings: list[Reading]) -> Outcomes:
        for reading in readings:
            check_handed(reading)
        key = description(readings)
        return self.known.get(key) or self.remember(key, joint(readings))  # type: ignore[no-any-return]

    def interned(self, pool: LazyPool) -> AnyPool:
        """One object for all pools that are free and alike, so that they are one case."""
        if not all(source.is_free for source in pool.sources):
            return pool
        key = LazyPool, described(pool, {})
        return self.known.get(key) or self.remember(key, as_one_source(pool))  # type: ignore[no-any-return]


def _owned(value: Any, binding: Binding) -> Any:
    """With fresh sources, since the same outcome may be bound again, for other dice."""
    if not isinstance(value, LazyPool):
        return value
    fresh = {s: DiceSource(s.key, s.cases, binding) for s in value.sources if s.is_free}
    return value.rebuilt(lambda source: fresh.get(source, source))
