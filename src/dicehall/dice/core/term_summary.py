"""The combined effect of a term's steps, worked out once for the limits, hints and odds."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise, takewhile

from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.points import NO_FACES
from dicehall.dice.core.ranges import PoolRange, Range
from dicehall.dice.core.steps import Bound, Count, DieStep, Explode, Keep, Reroll, Run, Unique
from dicehall.dice.errors import DiceError

_UNBOUNDED = Bound()


class TermSummary:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.on_draw = [
            step
            for step in takewhile(lambda step: isinstance(step, DieStep), dice.steps)
            if isinstance(step, DieStep)
        ]
        self.later = dice.steps[len(self.on_draw) :]
        # The fields below assume one step of each kind in the usual order, unless this is true.
        self.is_staged = any(step.ends_stage for step in self.later)
        head = {type(step): step for step in self.on_draw}
        reroll, bound = head.get(Reroll), head.get(Bound)
        self.until_clear, self.once = reroll.faces if isinstance(reroll, Reroll) else [NO_FACES] * 2
        self.bound = bound if isinstance(bound, Bound) else _UNBOUNDED
        self.unique = Unique in head
        self.explode, self.keep, self.count = dice.step(Explode), dice.step(Keep), dice.step(Count)
        self.explodes = self.explode.faces(dice.face_ends[1]) if self.explode else NO_FACES
        natural = self._natural_runs()
        clear = [run for run in natural if run[0] not in self.until_clear]
        self._all_weight, self._clear_weight = _weight(natural), _weight(clear)
        self._once_weight = _weight([run for run in clear if run[0] in self.once])
        # The values of a die after its rerolls and bounds; empty if every face is rerolled.
        self.runs = [self._settled(run) for run in clear]

    def score(self, value: int) -> int:
        """What a kept die adds to its term."""
        return self.count(value) if self.count else value

    def ranks(self, quantity: int) -> tuple[int, int]:
        return self.keep.ranks(quantity) if self.keep else (0, quantity)

    def work(self, quantity: int, limits: Limits) -> tuple[float, float]:
        """The expected numbers of dice and of draws. Raises DiceError if it cannot be rolled."""
        if quantity > limits.dice:
            raise limits.refusal("dice")
        # Only a Distribution that is rolled can have more faces than the usual limit.
        if limits.sides < min(len(self.dice.faces), Limits.sides):
            raise limits.refusal("sides")
        if not self.runs:
            raise DiceError("this rerolls every face, so it can never clear; ro rerolls once")
        if self.is_staged:
            return self._staged_work(quantity, limits)
        dice = self._expected_dice(quantity)
        tries = dice + sum([step.expected_repeats(quantity, self.runs) for step in self.on_draw])
        if self._all_weight > self._clear_weight * 10**300:
            raise limits.refusal("draws")
        per_die = self._all_weight / self._clear_weight
        return dice, tries * per_die * (1 + self._once_weight / self._clear_weight)

    def pool_range(self, quantity: Range) -> PoolRange:
        """Bounds on the kept dice, or on their scores under a count."""
        die = Range(min(run[0] for run in self.runs), max(run[1] for run in self.runs))
        pool = PoolRange(quantity, die)
        if not self.is_staged:
            for step in self.later:
                pool = step.bounds(pool, die)
            return pool
        die, scores = die | Range(*self.dice.face_ends), list[int]()
        for step in self.later:
            after = step.bounds(pool, die)
            if not step.scores:
                pool = after
            elif step is self.later[-1] and isinstance(step, Count):
                return after
            else:
                scores += after.each.ends
        return PoolRange(pool.size, Range.around([*pool.each.ends, *scores], False))

    def _staged_work(self, quantity: int, limits: Limits) -> tuple[float, float]:
        """The first stage's work, plus each later step's as if it were the only step."""
        steps, anywhere = self.dice.steps, Range(0, 0)
        first = tuple(takewhile(lambda step: not step.ends_stage, steps))
        dice, draws = summary_of(self.dice.but(steps=first)).work(quantity, limits)
        for step in steps[len(first) :]:
            size = int(dice) + 1
            if isinstance(step, Reroll | Explode):
                grown, thrown = summary_of(self.dice.but(steps=(step,))).work(1, limits)
                dice, draws = dice * grown, draws + dice * thrown
            else:
                after = step.bounds(PoolRange(Range(size, size), anywhere), anywhere)
                dice += max(0, after.size.high - size)
                draws += size + step.most_draws(size)
            if draws > limits.draws:
                raise limits.refusal("draws")
        return dice, draws

    def _expected_dice(self, quantity: int) -> float:
        explode = self.explode
        if explode is None:
            return quantity
        exploding, whole = _weight([r for r in self.runs if r[0] in self.explodes]), self._whole
        if exploding == whole and explode.is_capped:
            raise DiceError("this explodes on every face, so it would never stop")
        chance, most = exploding / whole, explode.most_extra(quantity)
        if chance == 1:
            return quantity + most
        chain = chance * (1 - chance**explode.depth if explode.depth else 1) / (1 - chance)
        return quantity + min(most, chain * (1 if explode.wild == "die" else quantity))

    @property
    def _whole(self) -> int:
        return _weight(self.runs)

    def _natural_runs(self) -> list[Run]:
        faces = self.dice.faces
        if not isinstance(faces, range):
            weights = dict.fromkeys(sorted(faces), 0)
            for face, weight in zip(faces, self.dice.weights or [1] * len(faces), strict=True):
                weights[face] += weight
            return [(face, face, weight) for face, weight in weights.items()]
        edges = {faces.start, faces.stop}
        for face_set in (self.until_clear, self.once, self.explodes):
            edges.update(face_set.edges)
        for face_set in self.count.faces if self.count else ():
            edges.update(face_set.edges)
        if self.bound.floor is not None:
            edges.add(self.bound.floor)
        if self.bound.ceiling is not None:
            edges.add(self.bound.ceiling + 1)
        cuts = sorted([edge for edge in edges if faces.start <= edge <= faces.stop])
        return [(start, stop - 1, 1) for start, stop in pairwise(cuts)]

    def _settled(self, run: Run) -> Run:
        first, last, weight = run
        if self._once_weight:
            # A face stands on the first draw, or comes up on the second after any `ro` face.
            stands = 0 if first in self.once else self._clear_weight
            weight *= stands + self._once_weight
        low, high = self.bound(first), self.bound(last)
        return low, high, weight * (last - first + 1) // (high - low + 1)


def _weight(runs: list[Run]) -> int:
    return sum([(high - low + 1) * weight for low, high, weight in runs])


def summary_of(dice: Dice) -> TermSummary:
    """The same object for equal terms, which makes it a quick key for other caches."""
    if dice.summary is None:
        dice.summary = _shared_summary(dice)
    return dice.summary  # type: ignore[no-any-return]


_shared_summary = lru_cache(maxsize=512)(TermSummary)
