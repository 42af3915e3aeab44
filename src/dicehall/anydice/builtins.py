"""AnyDice's function library."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dicehall.anydice.nodes import ARGUMENT, Signature
from dicehall.anydice.settings import Settings
from dicehall.anydice.values import EMPTY, Numbers, Pool, Value, as_pool, pool_of
from dicehall.chance.variables import RandomVariable, sum_of_ranks

# From this many values, a table is quicker than a search.
_MANY_VALUES = 20


class BuiltIn(NamedTuple):
    """`evaluate` takes the Settings, and then an argument for each of `types`.

    As for any function, dice are expanded for a type n or s. A type N or S takes dice as they are.
    """

    written: str
    types: str
    evaluate: Callable[..., Value]


def _absolute(_: Settings, value: int | Pool) -> Value:
    return abs(value) if isinstance(value, int) else pool_of(value.total.mapped(abs))


def _count(_: Settings, values: Numbers, within: Numbers | Pool) -> int | Pool:
    if isinstance(within, tuple) and len(values) < _MANY_VALUES:
        return sum(map(within.count, values))
    values = tuple(values)
    times = values.count if len(values) < _MANY_VALUES else Counter(values).__getitem__
    if isinstance(within, Pool):
        return EMPTY if within is EMPTY else Pool(within.die.mapped(times).repeated(within.count))
    return sum(map(times, within)) if isinstance(within, tuple) else within.scored(values, times)


def _contains(settings: Settings, within: Numbers | Pool, value: int) -> Value:
    if not isinstance(within, Pool):
        return +(_count(settings, (value,), within) != 0)
    matches = pool_of(within.die.mapped(lambda face: +(face == value)), within.count)
    return _keep("highest", settings, 1, matches)


def _explode(settings: Settings, dice: Pool) -> Value:
    return dice if dice is EMPTY else Pool(dice.total.exploded(settings.explode_depth))


def _extreme(
    function: Callable[[int, int], int], _: Settings, a: int | Pool, b: int | Pool
) -> Value:
    if isinstance(a, int) and isinstance(b, int):
        return function(a, b)
    if a is EMPTY or b is EMPTY:
        return EMPTY
    return Pool(as_pool(a).total.extreme(function.__name__, as_pool(b).total))


def _keep(end: str, _: Settings, amount: int, *parts: Numbers | Pool) -> Value:
    pools = [part for part in parts if isinstance(part, Pool)]
    numbers = sorted([number for part in parts if not isinstance(part, Pool) for number in part])
    size = len(numbers) + sum([pool.count for pool in pools])
    amount = max(0, min(amount, size))
    start = {"lowest": 0, "middle": (size - amount + 1) // 2, "highest": size - amount}[end]
    if not pools:
        return sum(numbers[start : start + amount])
    if any(pool is EMPTY for pool in pools):
        return EMPTY
    groups = [(pool.die, pool.count) for pool in pools]
    groups += [(RandomVariable.constant(n), times) for n, times in Counter(numbers).items()]
    return Pool(sum_of_ranks(groups, range(start, start + amount)))


def _maximum(_: Settings, dice: Pool) -> int:
    return dice.count * max(dice.die.faces, default=0)


def _reverse(_: Settings, numbers: Numbers | Pool) -> Value:
    # Each throw would give a sequence, and those are summed.
    return pool_of(numbers.total) if isinstance(numbers, Pool) else tuple(numbers)[::-1]


def _sort(settings: Settings, numbers: Numbers | Pool) -> Value:
    if isinstance(numbers, Pool):
        return pool_of(numbers.total)
    return tuple(sorted(numbers, reverse=settings.highest_first))


_FUNCTIONS = (
    BuiltIn("absolute NUMBER", "N", _absolute),
    BuiltIn("SEQUENCE contains NUMBER", "Sn", _contains),
    BuiltIn("count VALUES in SEQUENCE", "sS", _count),
    BuiltIn("explode DIE", "d", _explode),
    BuiltIn("highest NUMBER of DICE", "nd", partial(_keep, "highest")),
    BuiltIn("lowest NUMBER of DICE", "nd", partial(_keep, "lowest")),
    BuiltIn("middle NUMBER of DICE", "nd", partial(_keep, "middle")),
    BuiltIn("highest of NUMBER and NUMBER", "NN", partial(_extreme, max)),
    BuiltIn("lowest of NUMBER and NUMBER", "NN", partial(_extreme, min)),
    BuiltIn("maximum of DIE", "d", _maximum),
    BuiltIn("reverse SEQUENCE", "S", _reverse),
    BuiltIn("sort SEQUENCE", "S", _sort),
    *[
        BuiltIn(f"{end} NUMBER of DICE{' and DICE' * more}", "nS" + "S" * more, partial(_keep, end))
        for end in ("highest", "lowest")
        for more in (1, 2)
    ],
)
LIBRARY: dict[Signature, BuiltIn] = {
    tuple([ARGUMENT if word.isupper() else word for word in each.written.split()]): each
    for each in _FUNCTIONS
}
