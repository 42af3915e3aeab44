"""A distribution in floats, for showing: light enough to pass between processes."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from math import fsum, nextafter, sqrt, ulp
from typing import NamedTuple

from dicehall.dice.core.nodes import Stake

Z_95 = 1.959963984540054
_ALMOST_CERTAIN = nextafter(1, 0)


def share(weight: int, whole: int) -> float:
    """A probability that rounds to 0 or 1 only when it is 0 or 1."""
    near = weight / whole
    if 0 < near < 1 or weight in (0, whole):
        return near
    return _ALMOST_CERTAIN if near else ulp(0)


def share_interval(probability: float, samples: int | None) -> tuple[float, float]:
    """Wilson's 95% interval, which holds for rare totals too."""
    if samples is None:
        return probability, probability
    spread = Z_95**2 / samples
    centre = probability + spread / 2
    margin = sqrt(spread * probability * (1 - probability) + spread**2 / 4)
    low, high = (centre - margin) / (1 + spread), (centre + margin) / (1 + spread)
    return max(0.0, min(low, probability)), min(1.0, max(high, probability))


def mean_margin(stdev: float, samples: int | None, reach: float) -> float:
    """The normal margin, widened as Wilson's is by a few more rolls `reach` from the mean.

    That covers a skewed roll, whose sample may hold few of the totals that matter, or none.
    """
    return 0.0 if samples is None else Z_95 * stdev / sqrt(samples) + Z_95**2 * reach / samples


def reach_of(mean: float, totals: Sequence[int], ends: tuple[int, int]) -> float:
    """How far from its mean a sample goes. If it never varies, how far the roll could."""
    low, high = (totals[0], totals[-1]) if len(totals) > 1 else ends
    return max(1, mean - low, high - mean)


class Digest(NamedTuple):
    """The odds of one result: a whole roll's, or one `field` of it.

    `samples` is None when exact. `below` and `not_below` have one more entry than `totals`, which
    for `words` are their indices. `close_mean` keeps the digits that a float loses in a large mean.
    """

    expression: str
    stake: Stake | None
    samples: int | None
    low: int
    high: int
    mean: float
    stdev: float
    median: int
    totals: array[int]
    exactly: array[float]
    below: array[float]
    not_below: array[float]
    close_mean: Fraction
    field: str = ""
    words: tuple[str, ...] = ()
    is_truth: bool = False
    # For a stake whose target is rolled too: its goal, and the chance of making it.
    rolled_stake: tuple[str, float] | None = None
    # The chance of all that is not listed, where results have no end.
    tail: float = 0.0
    # The chance that the roll's `given` holds at a throw.
    condition: float | None = None
    # What its series is called, if not by its expression.
    name: str = ""
    # Whether the cap on explosions shows in its figures, and the mean with none, if that is known.
    capped: bool = False
    uncapped_mean: float | None = None

    @property
    def outcomes(self) -> tuple[str, ...]:
        """What each total is called, unless it is just a number."""
        return ("no", "yes") if self.is_truth else self.words

    def at_least(self, total: int) -> float:
        return self.not_below[bisect_left(self.totals, total)]

    def at_most(self, total: int) -> float:
        return self.below[bisect_right(self.totals, total)]

    def between(self, low: int, high: int) -> float:
        start, stop = bisect_left(self.totals, low), bisect_right(self.totals, high)
        if stop - start == 1:
            return self.exactly[start]
        # Subtracting on the nearer side keeps a thin tail's digits.
        if self.below[stop] <= self.not_below[start]:
            difference = self.below[stop] - self.below[start]
        else:
            difference = self.not_below[start] - self.not_below[stop]
        return max(difference, ulp(0)) if stop > start else 0.0

    def quantile(self, wanted: float) -> int:
        return self.totals[min(len(self.totals), max(1, bisect_left(self.below, wanted))) - 1]

    @property
    def chance(self) -> float | None:
        stake, rolled = self.stake, self.rolled_stake
        if stake is None:
            return None if rolled is None else rolled[1]
        return (self.at_least if stake.goal == "over" else self.at_most)(stake.target)

    def interval(self, probability: float) -> tuple[float, float]:
        return share_interval(probability, self.samples)

    @property
    def mean_margin(self) -> float:
        return mean_margin(self.stdev, self.samples, self._reach)

    @property
    def stdev_margin(self) -> float:
        """The variance is the mean of the squared deviations, and has a mean's margin."""
        if self.samples is None:
            return 0.0
        variance, pairs = self.stdev**2, zip(self.totals, self.exactly, strict=True)
        spread = sqrt(fsum(p * ((total - self.mean) ** 2 - variance) ** 2 for total, p in pairs))
        margin = mean_margin(spread, self.samples, self._reach**2)
        return max(
            sqrt(variance + margin) - self.stdev, self.stdev - sqrt(max(0, variance - margin))
        )

    @property
    def _reach(self) -> float:
        return reach_of(self.mean, self.totals, (self.low, self.high))

    @property
    def median_interval(self) -> tuple[int, int]:
        low, high = self.interval(0.5)
        return self.quantile(low), self.quantile(high)


class Duel(NamedTuple):
    """How one roll fares against an independent roll of another."""

    wins: float
    ties: float
    losses: float
    # The smaller sample behind the figures; None when both rolls are exact.
    samples: int | None

    @classmethod
    def between(cls, ours: Digest, theirs: Digest) -> Duel:
        pairs = list(zip(ours.totals, ours.exactly, strict=True))
        sizes = [digest.samples for digest in (ours, theirs) if digest.samples]
        return cls(
            min(1.0, fsum(p * theirs.at_most(total - 1) for total, p in pairs)),
            min(1.0, fsum(p * theirs.between(total, total) for total, p in pairs)),
            min(1.0, fsum(p * theirs.at_least(total + 1) for total, p in pairs)),
            min(sizes, default=None),
        )
