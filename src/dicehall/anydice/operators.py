"""What each operator makes of each kind of value."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from dicehall.anydice.errors import ProgramError
from dicehall.anydice.values import (
    EMPTY,
    MOST_DIGITS,
    Pool,
    Value,
    as_outcomes,
    as_pool,
    dice_for_a_number,
    pool_of,
    summed,
)
from dicehall.chance.throws import weighted_ranks
from dicehall.chance.variables import RandomVariable, sum_of_ranks

OnNumbers: TypeAlias = Callable[[int, int], int]

_BEYOND = 10**MOST_DIGITS
_TOO_LARGE = f"this number is too large: the limit is {MOST_DIGITS} digits"
ZERO = as_pool(0)


def _multiply(a: int, b: int) -> int:
    if -_BEYOND < (product := a * b) < _BEYOND:
        return product
    raise ProgramError(_TOO_LARGE)


def _divide(a: int, b: int) -> int:
    """Rounds toward zero, and a division by zero is zero."""
    if not b:
        return 0
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(base: int, exponent: int) -> int:
    if (abs(base).bit_length() - 1) * abs(exponent) > _BEYOND.bit_length():
        if exponent < 0:
            return 0
        raise ProgramError(_TOO_LARGE)
    power: int = base ** abs(exponent)
    return _divide(1, power) if exponent < 0 else _multiply(power, 1)


ARITHMETIC: dict[str, OnNumbers] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "^": _power,
    "&": lambda a, b: 1 if a and b else 0,
    "|": lambda a, b: 1 if a or b else 0,
}
COMPARISONS: dict[str, Callable[..., bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def calculate(sign: str, left: Value, right: Value) -> Value:
    """The empty die is zero to +, - and |, unless both sides are empty. It empties the others."""
    a, b, function = summed(left), summed(right), ARITHMETIC[sign]
    if a is EMPTY or b is EMPTY:
        if a is b or sign not in "+-|":
            return EMPTY
        a, b = (ZERO, b) if a is EMPTY else (a, ZERO)
    if isinstance(b, int):
        if isinstance(a, int):
            return function(a, b)
        if sign in "+-":
            return Pool(a.total.shifted(function(0, b)))
        return Pool(a.total.mapped(lambda value: function(value, b)))
    if sign in "+-":
        addend = b.total if sign == "+" else b.total.negated
        return Pool(addend.shifted(a) if isinstance(a, int) else a.total.plus(addend))
    if isinstance(a, int):
        return Pool(b.total.mapped(partial(function, a)))
    return Pool(a.total.combined(function, b.total))


def compare(sign: str, a: Value, b: Value) -> Value:
    """A sequence against a number counts its numbers that pass."""
    holds = COMPARISONS[sign]
    if isinstance(a, Pool) or isinstance(b, Pool):
        truths = {0: 0, 1: 0}
        for side, weight in enumerate(as_pool(a).total.order(as_pool(b).total), -1):
            truths[+holds(side, 0)] += weight
        return pool_of(RandomVariable.of({truth: w for truth, w in truths.items() if w}))
    if isinstance(a, tuple) and isinstance(b, int):
        return a.count(b) if sign == "=" else len([1 for each in a if holds(each, b)])
    if isinstance(a, int) and isinstance(b, tuple):
        return b.count(a) if sign == "=" else len([1 for each in b if holds(a, each)])
    return +holds(a, b)


def negate(value: Value) -> Value:
    value = summed(value)
    return -value if isinstance(value, int) else pool_of(value.die.negated, value.count)


def invert(value: Value) -> Value:
    value = summed(value)
    return (
        +(not value) if isinstance(value, int) else pool_of(value.total.mapped(lambda v: +(not v)))
    )


def length(value: Value) -> int:
    if isinstance(value, tuple):
        return len(value)
    if isinstance(value, int):
        return len(str(abs(value)))
    return 0 if value is EMPTY else value.count


UNARY: dict[str, Callable[[Value], Value]] = {"-": negate, "!": invert, "#": length}


def roll(count: Value, faces: Value) -> Pool:
    """The `d` operator. One of some dice is those dice, still apart."""
    count = summed(count)
    if isinstance(faces, int):
        faces = Pool(RandomVariable.uniform(min(faces, 1), max(faces, -1)) if faces else ZERO.die)
    elif isinstance(faces, tuple):
        faces = pool_of(as_outcomes(faces))
    if faces is EMPTY or count is EMPTY:
        return EMPTY
    if isinstance(count, Pool):
        return Pool(faces.total.repeated_by(count.total))
    if count in (0, 1):
        return faces if count else ZERO
    return Pool(faces.total if count > 0 else faces.total.negated, abs(count))


def select(positions: Value, value: Value, highest_first: bool) -> Value:
    """The `@` operator. Positions count from 1, and one that does not exist gives 0."""
    if isinstance(positions, Pool):
        raise dice_for_a_number("a position before @")
    if isinstance(positions, int):
        positions = (positions,)
    if isinstance(value, Pool):
        count = value.count
        ranks = [count - at if highest_first else at - 1 for at in positions if 0 < at <= count]
        return ranked(value, ranks)
    if isinstance(value, int):
        digits = [int(digit) if value > 0 else -int(digit) for digit in str(abs(value))]
        value = tuple(digits if highest_first else reversed(digits))
    size = len(value)
    return sum([value[at - 1] for at in positions if 0 < at <= size])


def ranked(pool: Pool, ranks: Sequence[int]) -> Pool:
    """The sum of the dice at these ranks, which count from 0 at the lowest."""
    if pool is EMPTY:
        return EMPTY
    window = range(min(ranks, default=0), max(ranks, default=-1) + 1)
    times = Counter(ranks)
    if len(ranks) == len(times) == len(window):
        return Pool(sum_of_ranks([(pool.die, pool.count)], window))
    weights = weighted_ranks(pool.die.faces, [times[rank] for rank in range(pool.count)])
    return Pool(RandomVariable(weights, weights.total()))
