"""AnyDice's three kinds of value: a number, a sequence and dice."""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

from dicehall.anydice.errors import ProgramError
from dicehall.chance.variables import IMPOSSIBLE, RandomVariable
from dicehall.dice.core.value import cached

MOST_DIGITS = 300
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

    def __hash__(self) -> int:
        return hash(self.die) + self.count

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pool) and self.count == other.count and self.die == other.die


Numbers: TypeAlias = tuple[int, ...]
Value: TypeAlias = int | Numbers | Pool

EMPTY = Pool(IMPOSSIBLE)


def pool_of(die: RandomVariable, count: int = 1) -> Pool:
    """The empty die is always `EMPTY` itself."""
    return Pool(die, count) if die.whole else EMPTY


def summed(value: Value) -> int | Pool:
    return sum(value) if isinstance(value, tuple) else value


def as_pool(value: Value) -> Pool:
    value = summed(value)
    return value if isinstance(value, Pool) else Pool(RandomVariable.constant(value))


def as_number(value: Value, role: str) -> int:
    value = summed(value)
    if isinstance(value, Pool):
        raise dice_for_a_number(role)
    return value


def as_outcomes(value: Value) -> RandomVariable:
    """What `output` shows. A sequence is a die with those faces."""
    return RandomVariable.of(Counter(value)) if isinstance(value, tuple) else as_pool(value).total


def dice_for_a_number(role: str) -> ProgramError:
    return ProgramError(
        f"{role} must be a number, not dice; pass the dice to a function with a parameter such as"
        " ROLL:n, which is given each result in turn"
    )


def check_length(length: int) -> None:
    if length > LONGEST_SEQUENCE:
        raise ProgramError(f"this sequence is too long: the limit is {LONGEST_SEQUENCE:,} numbers")


def spelled(value: Value) -> str:
    """What `[NAME]` becomes in the name of an output."""
    if isinstance(value, int):
        return str(value)
    if isinstance(value, tuple):
        return "{?}"
    faces, count = value.die.faces, str(value.count) if value.count > 1 else ""
    if not faces:
        return "d{}"
    low, high = min(faces), max(faces)
    if len(faces) <= high - low or len(set(faces.values())) > 1:
        return f"{count}d{{?}}"
    return f"{count}d{high}" if low == 1 else f"{count}d{{{low}..{high}}}"
