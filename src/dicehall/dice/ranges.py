"""The least and the most that each kind of node can come to, given its operands' ranges."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from dicehall.dice.rules import (
    EXPLOSION_CAP,
    OPERATIONS,
    DieRules,
    explosion_cap,
    kept_ranks,
    rules_of,
)
from dicehall.dice.tree import Dice, Operator


class Range(NamedTuple):
    """No total lies outside `low` to `high`. When `tight`, both ends can be rolled."""

    low: int
    high: int
    tight: bool = True

    def __neg__(self) -> Range:
        return Range(-self.high, -self.low, self.tight)


def _around(values: Iterable[int], tight: bool = True) -> Range:
    values = list(values)
    return Range(min(values), max(values), tight)


def step_range(left: Range, operator: Operator, right: Range) -> Range:
    """The range of a product or a division. A divisor's range must not include zero."""
    operate = OPERATIONS[operator]
    corners = (operate(a, b) for a in left[:2] for b in right[:2])
    return _around(corners, left.tight and right.tight)


def call_range(function: str, arguments: list[Range]) -> Range:
    tight = all(argument.tight for argument in arguments)
    if function != "abs":
        pick = min if function == "min" else max
        return Range(pick(a.low for a in arguments), pick(a.high for a in arguments), tight)
    low, high, _ = arguments[0]
    if low < 0 < high:
        # The operand may skip zero.
        return Range(0, max(-low, high), tight=False)
    return _around((abs(low), abs(high)), tight)


def most_dice(dice: Dice, quantity: int) -> int:
    """The most dice that compete for the keep in a term that starts with `quantity`."""
    if dice.explosion == "!":
        return quantity + explosion_cap(quantity)
    if dice.explosion in ("!p", "wild"):
        return quantity * (1 + EXPLOSION_CAP)
    if dice.explosion == "wild die" and quantity:
        return quantity + EXPLOSION_CAP
    return quantity


def dice_range(dice: Dice, quantity: Range) -> Range:
    rules = rules_of(dice)
    ends = [_pool_range(dice, rules, count) for count in {quantity.low, quantity.high}]
    tight = quantity.tight and all(end.tight for end in ends)
    return _around((value for end in ends for value in end[:2]), tight)


def die_range(rules: DieRules) -> Range:
    """The range of one die's value, a compounded chain included."""
    stop, boom = _ends(rules, scored=False)
    if rules.dice.explosion == "!!" and boom:
        return _around(_chain_ends(1, EXPLOSION_CAP, stop, boom))
    extra = [value - 1 for value in stop + boom] if rules.dice.explosion == "!p" and boom else []
    return _around(stop + boom + extra)


def _pool_range(dice: Dice, rules: DieRules, quantity: int) -> Range:
    stop, boom = _ends(rules, scored=True)
    if not boom:
        return _kept_range(dice, [quantity], _around(stop))
    if dice.explosion == "!" and not dice.keeps:
        return _around(_chain_ends(quantity, explosion_cap(quantity), stop, boom))
    if dice.explosion == "!!" and not dice.successes:
        return _kept_range(dice, [quantity], die_range(rules))
    if dice.explosion == "!p" and not dice.successes and not dice.keeps:
        later = _chain_ends(1, EXPLOSION_CAP - 1, [v - 1 for v in stop], [v - 1 for v in boom])
        chains = stop + [first + rest for first in boom for rest in later]
        return _kept_range(dice, [quantity], _around(chains))
    if not dice.successes:
        each = die_range(rules)
    elif dice.explosion in ("!!", "!p"):
        each = Range(-1 if dice.failures else 0, 1)
    else:
        each = _around(stop + boom)
    return _kept_range(dice, [quantity, most_dice(dice, quantity)], each)._replace(tight=False)


def _ends(rules: DieRules, scored: bool) -> tuple[list[int], list[int]]:
    """The extreme values of a die that stops, and of one that explodes."""
    stop: list[int] = []
    boom: list[int] = []
    for run in rules.runs:
        ends = map(rules.score, run[:2]) if scored else run[:2]
        (boom if run.low in rules.explodes else stop).extend(ends)
    return [min(stop), max(stop)], [min(boom), max(boom)] if boom else []


def _chain_ends(quantity: int, cap: int, stop: list[int], boom: list[int]) -> list[int]:
    """A total is linear in the number of explosions, so these three cases hold its extremes."""
    mixes = ((quantity, 0), (quantity, cap), (0, quantity + cap))
    return [stops * s + booms * b for stops, booms in mixes for s in stop for b in boom]


def _kept_range(dice: Dice, quantities: list[int], each: Range) -> Range:
    windows = [kept_ranks(dice.keeps, quantity) for quantity in quantities]
    return _around((stop - start) * value for start, stop in windows for value in each[:2])
