"""AnyDice's three kinds of value: a number, a sequence and dice."""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

from dicehall.anydice.errors import ProgramError
from dicehall.anydice.probes import Probe
from dicehall.chance.variables import IMPOSSIBLE, RandomVariable
from dicehall.dice.core.value import cached

MOST_DIGITS = 300
MOST_DICE = 1_000_000
LONGEST_SEQUENCE = 2_000_000


class Pool:
    """One or more like dice. Their sum is worked out only if it is needed."""

    def __init__(self, die: RandomVariable, count: int = 1) -> None:
        self.die, self.count = die, count
        if count == 1:
            self.total = die

    @cached
    def total(self) -> RandomVariable:
        return self.die.repeated(self.count)


Numbers: TypeAlias = tuple[int, ...] | Probe
Value: TypeAlias = int | Numbers | Pool

EMPTY = Pool(IMPOSSIBLE)


def pool_of(die: RandomVariable, count: int = 1) -> Pool:
    """The empty die is always `EMPTY` itself."""
    return Pool(die, count) if die.whole else EMPTY


def total(value: int | Numbers) -> int:
    if isinstance(value, int):
        return value
    return sum(value) if isinstance(value, tuple) else value.scored("total", int)


def summed(value: Value) -> int | Pool:
    return value if isinstance(value, Pool) else total(value)


def as_pool(value: int | Pool) -> Pool:
    return value if isinstance(value, Pool) else Pool(RandomVariable.constant(value))


def as_number(value: Value, role: str, at: int) -> int:
    if isinstance(value, Pool):
        raise dice_for_a_number(role).placed(at)
    return total(value)


def as_outcomes(value: Value) -> RandomVariable:
    """What `output` shows. A sequence is a die with those faces."""
    if isinstance(value, int | Pool):
        return as_pool(value).total
    return RandomVariable.of(Counter(value))


def dice_for_a_number(role: str) -> ProgramError:
    return ProgramError(
        f"{role} must be a number, not dice; pass the dice to a function with a parameter such as"
        " ROLL:n, which is given each result in turn"
    )


def check_length(length: int, at: int) -> None:
    if length > LONGEST_SEQUENCE:
        raise ProgramError(
            f"this sequence is too long: the limit is {LONGEST_SEQUENCE:,} numbers", at
        )


def spelled(value: Value) -> str:
    """What `[NAME]` becomes in the name of an output."""
    if isinstance(value, int):
        return str(value)
    if not isinstance(value, Pool):
        return "{?}"
    faces, count = value.die.faces, str(value.count) if value.count > 1 else ""
    if not faces:
        return "d{}"
    low, high = min(faces), max(faces)
    if len(faces) <= high - low or len(set(faces.values())) > 1:
        return f"{count}d{{?}}"
    return f"{count}d{high}" if low == 1 else f"{count}d{{{low}..{high}}}"
