"""The odds of two fields together."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from dicehall.library.shown import Shown

if TYPE_CHECKING:
    from dicehall.chance.pairs import JointOdds
    from dicehall.charts.showing import Showable


class JointDistribution(Shown):
    """What `odds(...)["a", "b"]` gives. When `exact` is false, it describes a sample."""

    def __init__(self, odds: JointOdds) -> None:
        self._odds = odds
        self._weights = dict(odds.results())

    @property
    def exact(self) -> bool:
        return self.samples is None

    @property
    def samples(self) -> int | None:
        return self._odds.together.samples

    @property
    def tail(self) -> Fraction:
        """The probability of all that `items` leaves out: 0, unless the results have no end."""
        return self._odds.together.tail

    def p(self, first: int | str, second: int | str) -> Fraction:
        """The probability of both of these results in one roll."""
        return Fraction(self._weights.get((first, second), 0), self._odds.together.whole)

    def items(self) -> Iterator[tuple[tuple[Any, ...], Fraction]]:
        """Each possible pair of results with its probability."""
        return ((pair, self.p(*pair)) for pair in self._weights)

    def __repr__(self) -> str:
        kind = "exact" if self.exact else f"sampled from {self.samples:,} rolls"
        fields = " and ".join(self._odds.fields)
        return f"<JointDistribution of {self._odds.expression}: {fields}, {kind}>"

    def _showable(self) -> Showable:
        from dicehall.charts.joint import JointTable

        return JointTable(self._odds)
