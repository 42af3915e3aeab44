"""The joint odds of several readings of some pools."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import Any

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, paced
from dicehall.chance.faces import merged
from dicehall.chance.plan import Plan
from dicehall.chance.planners.sums import plan_sum
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.rules import series
from dicehall.chance.rules.fold_runner import Fold, Places, scorer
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
from dicehall.dice.core.functions import matched, sizes


def description(readings: Sequence[Reading]) -> tuple[Any, ...]:
    """Equal for two lists of readings that have the same joint odds."""
    if len(readings) == 1 and (pattern := _pattern(readings[0])):
        return pattern
    sources: dict[DiceSource, int] = {}
    return tuple([(described(r.pool, sources), type(r.reader), r.reader) for r in readings])


def _pattern(reading: Reading) -> tuple[Any, ...] | None:
    """To the sizes of their sets, kept dice beside fair ones differ only by their own sets."""
    reader, pool = reading.reader, reading.pool
    if type(pool) is not Joined or type(reader) is not Best:
        return None
    if not (reader.choose is sizes or (reader.choose is matched and reader.is_size)):
        return None
    kept, thrown = sorted(pool.parts, key=lambda part: type(part) is not Known)
    if type(kept) is not Known or type(thrown) is not DiceSource:
        return None
    (_, groups), *others = thrown.cases()
    if others or len(groups) != 1 or len(set(groups[0].faces.values())) > 1:
        return None
    sets = Counter(kept.pool.values)
    pattern = sorted([(value in groups[0].faces, dice) for value, dice in sets.items()])
    return reader, type(thrown.key), thrown.key, *pattern


def described(pool: LazyPool, sources: dict[DiceSource, int]) -> tuple[Any, ...]:
    """`sources` numbers them as they are met."""
    if isinstance(pool, DiceSource):
        return sources.setdefault(pool, len(sources)), type(pool.key), pool.key
    if isinstance(pool, Derived):
        return type(pool), pool.options, *[described(part, sources) for part in pool.parts]
    assert isinstance(pool, Known)
    return (pool.pool.values,)


def joint(readings: Sequence[Reading]) -> Outcomes:
    """The weights of each tuple of values that the readings can have together."""
    leaves = list(dict.fromkeys(leaf for reading in readings for leaf in _leaves(reading.pool)))
    choices = [leaf.cases() if isinstance(leaf, DiceSource) else _known(leaf) for leaf in leaves]
    size = prod(map(len, choices))
    mixer, held = Mixer(), 0
    for cases in paced(product(*choices), size, 5e-5):
        groups: list[LikeDice] = []
        places: Places = {}
        for leaf, (_, own) in zip(leaves, cases, strict=True):
            places[leaf] = range(len(groups), len(groups) + len(own))
            groups += own
        tally = _by_series(readings, groups) or _by_powers(readings, groups, places)
        tally = tally or Fold(readings, groups, places).run()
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
        score, low, high = scorer(reading.reader), 0, 0  # type: ignore[arg-type]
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
    plan = plan_window(group.faces, scorer(reading.reader), group.dice, *ranks)  # type: ignore[arg-type]
    return Outcomes({(total,): weight for total, weight in Outcomes.run(plan).weights.items()})
