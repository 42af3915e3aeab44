"""The rules of a dice term that the roller, the limits and the odds all share."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from operator import floordiv, mul
from typing import NamedTuple

from dicehall.dice.points import FaceSet, Point
from dicehall.dice.tree import Dice, Keep, Operator

EXPLOSION_CAP = 40
DICE_PER_CAP = 60

OPERATIONS: dict[Operator, Callable[[int, int], int]] = {
    "*": mul,
    "/": floordiv,
    "/up": lambda left, right: -(-left // right),
}


def explosion_cap(quantity: int) -> int:
    """The most dice that `!` adds to a term of this many."""
    return EXPLOSION_CAP * -(-quantity // DICE_PER_CAP)


def kept_ranks(keeps: tuple[Keep, ...], quantity: int) -> tuple[int, int]:
    """The slice of a pool, sorted lowest first, that survives its keeps and drops."""
    start, stop = 0, quantity
    for rule, amount in keeps:
        if rule == "kh":
            start = max(start, stop - amount)
        elif rule == "kl":
            stop = min(stop, start + amount)
        elif rule == "dh":
            stop = max(start, stop - amount)
        else:
            start = min(stop, start + amount)
    return start, stop


class Run(NamedTuple):
    """Consecutive values of one die that are equally likely and that every rule treats alike."""

    low: int
    high: int
    weight: int


class DieRules:
    """What each face of one of a term's dice does."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.reroll = FaceSet(dice.reroll)
        self.reroll_once = FaceSet(dice.reroll_once)
        default = (Point("=", dice.highest_face),) if dice.explosion else ()
        self.explodes = FaceSet(dice.explode_on or default)
        self.successes = FaceSet(dice.successes)
        self.failures = FaceSet(dice.failures)
        self.is_bounded = dice.floor is not None or dice.ceiling is not None
        natural = self._natural_runs()
        clear = [run for run in natural if run.low not in self.reroll]
        self._clear_weight = total_weight(clear)
        self._once_weight = total_weight([run for run in clear if run.low in self.reroll_once])
        # The values that a die can have after rerolls and bounds; empty if it never clears.
        self.runs = [self._settled(run) for run in clear]

    def bound(self, face: int) -> int:
        floor, ceiling = self.dice.floor, self.dice.ceiling
        if floor is not None and face < floor:
            return floor
        if ceiling is not None and face > ceiling:
            return ceiling
        return face

    def score(self, value: int) -> int:
        """What a kept die adds to its term."""
        if not self.dice.successes:
            return value
        return (value in self.successes) - (value in self.failures)

    @property
    def draws_per_die(self) -> float:
        """The expected number of draws that one die's rerolls take."""
        return (
            len(self.dice.faces) / self._clear_weight * (1 + self._once_weight / self._clear_weight)
        )

    @property
    def explosion_chance(self) -> float:
        exploding = [run for run in self.runs if run.low in self.explodes]
        return total_weight(exploding) / total_weight(self.runs)

    def _natural_runs(self) -> list[Run]:
        faces = self.dice.faces
        if not isinstance(faces, range):
            return [Run(face, face, faces.count(face)) for face in sorted(set(faces))]
        sets = (self.reroll, self.reroll_once, self.explodes, self.successes, self.failures)
        edges = {edge for face_set in sets for edge in face_set.edges}
        edges |= {faces.start, faces.stop}
        if self.dice.floor is not None:
            edges.add(self.dice.floor)
        if self.dice.ceiling is not None:
            edges.add(self.dice.ceiling + 1)
        cuts = sorted(edge for edge in edges if edge >= faces.start)
        cuts = cuts[: bisect_right(cuts, faces.stop)]
        return [Run(start, stop - 1, 1) for start, stop in pairwise(cuts)]

    def _settled(self, run: Run) -> Run:
        weight = run.weight
        if self._once_weight:
            # A face stands on the first draw, or comes up on the second after any `ro` face.
            stands = 0 if run.low in self.reroll_once else self._clear_weight
            weight *= stands + self._once_weight
        low, high = self.bound(run.low), self.bound(run.high)
        return Run(low, high, weight * (run.high - run.low + 1) // (high - low + 1))


def total_weight(runs: list[Run]) -> int:
    return sum((run.high - run.low + 1) * run.weight for run in runs)


@lru_cache(maxsize=512)
def rules_of(dice: Dice) -> DieRules:
    return DieRules(dice)
