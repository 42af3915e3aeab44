"""Steps that apply where they are written, for rolls that do not keep the usual order.

Each ends a stage: steps are never reordered across it, and the rerolls and bounds before it do not
apply to the dice that are added afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable

from dicehall.dice.core import steps
from dicehall.dice.core.points import Point
from dicehall.dice.core.ranges import PoolRange, Range
from dicehall.dice.core.steps import Step
from dicehall.dice.core.value import Value
from dicehall.dice.core.working_pool import Thrown, WorkingPool

MOST_BUDGET = 1000
EVEN, ODD, ELSE = (Point(word, 0) for word in ("even", "odd", "else"))


class StageStep(Step):
    """By itself it is `~`, which only ends a stage. A subclass puts its effect in `work`."""

    ends_stage = True

    def apply(self, pool: WorkingPool) -> None:
        pool.on_draw = ()
        self.work(pool)
        for die in pool.dice:
            die.depth = 0

    def work(self, pool: WorkingPool) -> None:
        pass

    def spelling(self) -> str:
        return "~"


class Picks(Value):
    """Selects dice by value or by rank: the operators "h" and "l" take the highest or the lowest.

    Among equal dice a rank takes the earliest, so `h1` and `l1` can be the same die.
    """

    points: tuple[Point, ...]

    @property
    def has_ranks(self) -> bool:
        return any(point.operator in ("h", "l") for point in self.points)

    def matches(self, value: int) -> bool:
        return any(fits(point, value) for point in self.points)

    def among(self, dice: list[Thrown]) -> list[Thrown]:
        picked: set[Thrown] = set()
        for point in self.points:
            if point.operator in ("h", "l"):
                ranked = sorted(dice, key=lambda die: die.value, reverse=point.operator == "h")
                picked.update(ranked[: point.value])
            else:
                picked.update([die for die in dice if fits(point, die.value)])
        return [die for die in dice if die in picked]

    def __str__(self) -> str:
        return _braced(map(_spelled, self.points))


class FilterDice(StageStep):
    """Keeps only the picked dice, or all except them."""

    picks: Picks
    keeps: bool
    is_symmetric = True

    def work(self, pool: WorkingPool) -> None:
        dice = pool.kept()
        picked = set(self.picks.among(dice))
        for die in dice:
            die.kept = (die in picked) == self.keeps

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        return PoolRange(Range(0, pool.size.high, False), pool.each)

    def spelling(self) -> str:
        return f"{'only' if self.keeps else 'except'}{self.picks}"


class _Repeating(StageStep):
    """Acts on the picked dice, and unless `once` picks again. A `budget` limits the new throws."""

    picks: Picks
    once: bool
    budget: int = 0
    caps: int = 1
    # Except for rerolls on a budget, which have their own method in the odds.
    is_symmetric = True

    def most_draws(self, quantity: int) -> int:
        if self.once:
            return min(quantity, self.budget or quantity)
        return self.budget or steps.Explode(caps=self.caps).most_extra(quantity)

    def _spelled(self, word: str) -> str:
        return f"{word}{'o' * self.once}{self.picks}{f'upto{self.budget}' * bool(self.budget)}"


class PickedReroll(_Repeating):
    def work(self, pool: WorkingPool) -> None:
        dice = pool.kept()
        left = self.most_draws(len(dice))
        while picked := [die for die in self.picks.among(dice) if not die.held][:left]:
            for die in picked:
                die.rerolled, die.score = (*die.rerolled, die.face), None
                die.face = die.bounded = die.value = pool.draw()
            left = 0 if self.once else left - len(picked)
            dice = dice if self.picks.has_ranks else picked

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        return PoolRange(pool.size, pool.each | die)

    def spelling(self) -> str:
        return self._spelled("r")


class PickedExplode(_Repeating):
    def work(self, pool: WorkingPool) -> None:
        dice = pool.kept()
        left, spent = self.most_draws(len(dice)), set[Thrown]()
        while picked := [die for die in self.picks.among(dice) if die not in spent][:left]:
            places = {die: place for place, die in enumerate(pool.dice)}
            for die in picked:
                die.exploded = True
                dice.append(pool.add(places[die]))
            spent.update(picked)
            left = 0 if self.once else left - len(picked)
            pool.capped |= not (left or self.once or self.budget)

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        most = pool.size.high + self.most_draws(pool.size.high)
        return PoolRange(Range(pool.size.low, most, False), pool.each | die)

    def spelling(self) -> str:
        return self._spelled("!")


class Worth(StageStep):
    """What a die adds, by the first arm that fits it. None stands for minus its face.

    Later steps still see its face, and a die that fits no arm is worth what it was.
    """

    arms: tuple[tuple[Point, int | None], ...]
    scores = True

    def __call__(self, value: int) -> int | None:
        for point, worth in self.arms:
            if fits(point, value):
                return -value if worth is None else worth
        return None

    def work(self, pool: WorkingPool) -> None:
        counts = self.arms[-1][0] == ELSE and all(w in (-1, 0, 1) for _, w in self.arms)
        for die in pool.kept():
            if (worth := self(die.value)) is not None:
                die.score, die.worth = worth, None if counts else worth

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        ends = [e for _, w in self.arms for e in ((-pool.each).ends if w is None else (w,))]
        each = Range.around(ends, False)
        return PoolRange(pool.size, each if self.arms[-1][0] == ELSE else each | pool.each)

    def spelling(self) -> str:
        arms = [f"{_spelled(p)}:{'-face' if worth is None else worth}" for p, worth in self.arms]
        return f"as{_braced(arms)}"


def fits(point: Point, value: int) -> bool:
    if point.operator in ("even", "odd", "else"):
        return point.operator in ("else", "odd" if value % 2 else "even")
    start, stop = point.span()
    return start <= value < stop


def _spelled(point: Point) -> str:
    return point.operator if point in (EVEN, ODD, ELSE) else str(point)


def _braced(texts: Iterable[str]) -> str:
    return f"{{{','.join(texts)}}}"
