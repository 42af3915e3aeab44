"""What each operator makes of each kind of value."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from typing import TypeAlias

from dicehall.anydice.errors import ProgramError
from dicehall.anydice.values import (
    EMPTY,
    MOST_DICE,
    MOST_DIGITS,
    Numbers,
    Pool,
    Value,
    as_outcomes,
    as_pool,
    pool_of,
    summed,
)
from dicehall.chance.throws import weighted_ranks
from dicehall.chance.variables import RandomVariable, sum_of_ranks

OnNumbers: TypeAlias = Callable[[int, int], int]

_BEYOND = 10**MOST_DIGITS
_TOO_LARGE = f"this number is too large: the limit is {MOST_DIGITS} digits"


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
_MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


def calculate(sign: str, a: int | Pool, b: int | Pool) -> Pool:
    """The empty die is zero to +, - and |, unless both sides are empty. It empties the others."""
    function = ARITHMETIC[sign]
    if a is EMPTY or b is EMPTY:
        if a is b or sign not in "+-|":
            return EMPTY
        a, b = (0, b) if a is EMPTY else (a, 0)
    left, right = as_pool(a).total, as_pool(b).total
    if sign in "+-":
        return Pool(left.plus(right if sign == "+" else right.negated))
    return Pool(left.combined(function, right))


def compare_dice(sign: str, a: int | Pool, b: int | Pool) -> Pool:
    truths = {0: 0, 1: 0}
    for side, weight in enumerate(as_pool(a).total.order(as_pool(b).total), -1):
        truths[+COMPARISONS[sign](side, 0)] += weight
    return pool_of(RandomVariable.of({truth: w for truth, w in truths.items() if w}))


def compare_sequences(sign: str, a: int | Numbers, b: int | Numbers) -> int:
    """Against a number, it counts the numbers that pass. Two compare as words in a dictionary."""
    holds = COMPARISONS[sign]
    if isinstance(a, int):
        return compare_sequences(_MIRRORED.get(sign, sign), b, a)
    if not isinstance(b, int):
        return +holds(tuple(a), tuple(b))
    if not isinstance(a, tuple):
        return a.scored((sign, b), partial(COMPARISONS[_MIRRORED.get(sign, sign)], b))
    return a.count(b) if sign == "=" else sum(map(holds, a, repeat(b)))


def negate(value: Value) -> Value:
    value = summed(value)
    return -value if isinstance(value, int) else pool_of(value.die.negated, value.count)


def invert(value: Value) -> Value:
    value = summed(value)
    return compare_dice("=", value, 0) if isinstance(value, Pool) else +(not value)


def length(value: Value) -> int:
    if isinstance(value, Pool):
        return 0 if value is EMPTY else value.count
    return len(str(abs(value)) if isinstance(value, int) else value)


UNARY: dict[str, Callable[[Value], Value]] = {"-": negate, "!": invert, "#": length}


def roll(count: int | Pool, faces: Value) -> Pool:
    """The `d` operator. One of some dice is those dice, still apart."""
    if isinstance(faces, int):
        faces = Pool(RandomVariable.uniform(min(faces, 1), max(faces, -1))) if faces else as_pool(0)
    elif not isinstance(faces, Pool):
        faces = pool_of(as_outcomes(faces))
    if faces is EMPTY or count is EMPTY:
        return EMPTY
    if isinstance(count, Pool):
        return Pool(faces.total.repeated_by(count.total))
    if count in (0, 1):
        return faces if count else as_pool(0)
    if abs(count) > MOST_DICE:
        raise ProgramError(f"too many dice: the limit is {MOST_DICE:,}")
    return Pool(faces.total if count > 0 else faces.total.negated, abs(count))


def select(positions: int | Numbers, value: Value, highest_first: bool) -> Value:
    """The `@` operator. Positions count from 1, and one that does not exist gives 0."""
    if isinstance(value, int):
        digits = [int(digit) if value > 0 else -int(digit) for digit in str(abs(value))]
        value = tuple(digits if highest_first else reversed(digits))
    size = value.count if isinstance(value, Pool) else len(value)
    positions = (positions,) if isinstance(positions, int) else positions
    indices = [position - 1 for position in positions if 0 < position <= size]
    if isinstance(value, Pool):
        return _ranked(value, [size - 1 - index for index in indices] if highest_first else indices)
    if isinstance(value, tuple):
        return sum([value[index] for index in indices])
    return value.at(tuple(indices))


def _ranked(pool: Pool, ranks: Sequence[int]) -> Pool:
    """The sum of the dice at these ranks, which count from 0 at the lowest."""
    if pool is EMPTY:
        return EMPTY
    window = range(min(ranks, default=0), max(ranks, default=-1) + 1)
    times = Counter(ranks)
    if len(ranks) == len(times) == len(window):
        return Pool(sum_of_ranks([(pool.die, pool.count)], window))
    weights = weighted_ranks(pool.die.faces, pool.count, times)
    return Pool(RandomVariable(weights, weights.total()))
