"""The odds of every total."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import sqrt

from dicehall.chance.digest import Digest, mean_margin, share, share_interval
from dicehall.chance.exact import plan_exact
from dicehall.chance.lines import plain
from dicehall.chance.moments import Moments
from dicehall.chance.plan import TooCostlyError
from dicehall.chance.report import report
from dicehall.chance.weights import Weights
from dicehall.dice import DiceError, Parsed
from dicehall.dice.ranges import Range
from dicehall.dice.tree import Stake


class Distribution:
    """The odds of a roll. Probabilities and the mean are Fractions.

    When `exact` is false, they describe a sample of `samples` rolls instead, and `min` and `max`
    are bounds that no roll can pass.
    """

    def __init__(
        self,
        weights: Weights,
        expression: str,
        stake: Stake | None = None,
        sampled_within: Range | None = None,
    ) -> None:
        self._weights = weights
        self._stake = stake
        self._sampled_within = sampled_within
        self.expression = expression

    @property
    def exact(self) -> bool:
        return self._sampled_within is None

    @property
    def samples(self) -> int | None:
        return None if self.exact else self._weights.total()

    @property
    def min(self) -> int:
        return self._sampled_within.low if self._sampled_within else self._totals[0]

    @property
    def max(self) -> int:
        return self._sampled_within.high if self._sampled_within else self._totals[-1]

    @property
    def mean(self) -> Fraction:
        return self._moments.mean

    @property
    def stdev(self) -> float:
        return sqrt(self._moments.variance)

    @property
    def median(self) -> int:
        return self.quantile(0.5)

    @property
    def chance(self) -> Fraction | None:
        """The probability of making the stake; None without one."""
        if self._stake is None:
            return None
        goal, target = self._stake
        return self.at_least(target) if goal == "over" else self.at_most(target)

    def p(self, total: int) -> Fraction:
        """The probability of exactly `total`."""
        return self._share(bisect_left(self._totals, total), bisect_right(self._totals, total))

    def at_least(self, total: int) -> Fraction:
        return self._share(bisect_left(self._totals, total), len(self._totals))

    def at_most(self, total: int) -> Fraction:
        return self._share(0, bisect_right(self._totals, total))

    def quantile(self, share: float | Fraction) -> int:
        """The lowest total that at least this share of rolls do not exceed."""
        if not 0 <= share <= 1:
            raise DiceError(f"a quantile lies between 0 and 1, not at {share}")
        # Through its text, so that 0.1 is a tenth and not the float just above it.
        wanted = (Fraction(str(share)) if isinstance(share, float) else share) * self._below[-1]
        return self._totals[max(1, bisect_left(self._below, wanted)) - 1]

    def interval(self, probability: float | Fraction) -> tuple[float, float]:
        """The 95% interval around a probability read from here; one point when exact."""
        return share_interval(float(probability), self.samples)

    @property
    def mean_interval(self) -> tuple[float, float]:
        """The 95% interval around the mean; one point when exact."""
        mean, margin = float(self.mean), mean_margin(self.stdev, self.samples)
        return mean - margin, mean + margin

    def items(self) -> Iterator[tuple[int, Fraction]]:
        """Each possible total with its probability, lowest first."""
        whole = self._below[-1]
        return ((total, Fraction(weight, whole)) for total, weight in self._weighted())

    def __str__(self) -> str:
        return plain(report(digest(self)))

    def __repr__(self) -> str:
        kind = "exact" if self.exact else f"sampled from {self.samples:,} rolls"
        return f"<Distribution of {self.expression}: {self.min} to {self.max}, {kind}>"

    def _repr_html_(self) -> str:
        from dicehall.chance.notebook import html_chart

        return html_chart(digest(self))

    def _share(self, start: int, stop: int) -> Fraction:
        return Fraction(self._below[stop] - self._below[start], self._below[-1])

    def _weighted(self) -> Iterator[tuple[int, int]]:
        below = self._below
        return ((total, below[i + 1] - below[i]) for i, total in enumerate(self._totals))

    @cached_property
    def _moments(self) -> Moments:
        return Moments.of(self._weights)

    @cached_property
    def _listing(self) -> tuple[list[int], list[int]]:
        items = self._weights.items()
        return [total for total, _ in items], [0, *accumulate(weight for _, weight in items)]

    @property
    def _totals(self) -> list[int]:
        return self._listing[0]

    @property
    def _below(self) -> list[int]:
        """The weight of all totals before each one, and lastly the whole weight."""
        return self._listing[1]

    def __reduce__(self) -> tuple[object, ...]:
        # Not every FLINT polynomial pickles.
        return _restored, (
            dict(self._weighted()),
            self.expression,
            self._stake,
            self._sampled_within,
        )


def _restored(
    weights: dict[int, int], expression: str, stake: Stake | None, within: Range | None
) -> Distribution:
    return Distribution(Weights.of(weights), expression, stake, within)


def distribution_of(parsed: Parsed) -> Distribution:
    """Exact where that is within reach, and otherwise sampled."""
    try:
        return Distribution(plan_exact(parsed.tree).run(), parsed.text, parsed.stake)
    except TooCostlyError:
        from dicehall.chance.sampling import sample

        return Distribution(sample(parsed.tree), parsed.text, parsed.stake, parsed.range)


def digest(odds: Distribution) -> Digest:
    below = odds._below
    whole = below[-1]

    def shares(weights: Iterable[int]) -> array[float]:
        return array("d", (share(weight, whole) for weight in weights))

    return Digest(
        expression=odds.expression,
        stake=odds._stake,
        samples=odds.samples,
        low=odds.min,
        high=odds.max,
        mean=float(odds.mean),
        stdev=odds.stdev,
        median=odds.median,
        totals=array("q", odds._totals),
        exactly=shares(weight for _, weight in odds._weighted()),
        below=shares(below),
        not_below=shares(whole - weight for weight in below),
    )
