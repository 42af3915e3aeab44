"""The distribution of one result, before any formatting."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from dicehall.dice.core.nodes import Stake
from dicehall.dice.core.ranges import Range
from dicehall.dice.core.value import Value, cached

# Importing Weights loads FLINT, and `from dicehall import *` must work without it.
if TYPE_CHECKING:
    from dicehall.chance.weights import Weights


class Moments(NamedTuple):
    mean: Fraction
    variance: Fraction

    @classmethod
    def of(cls, weights: Weights) -> Moments:
        return cls.of_sums(*weights.moments())

    @classmethod
    def of_sums(cls, count: int, first: int, second: int) -> Moments:
        return cls(Fraction(first, count), Fraction(second * count - first * first, count * count))


class RolledStake(Value):
    """A stake whose target is rolled too, with the chance of making it."""

    goal: str
    chance: Fraction


class Odds(Value):
    """With `words`, the totals of `weights` are indices into them.

    Only a sample has `sampled_within`: the range of the roll if known, and else of the sample.
    Results without end are listed only so far: `unlisted` has the weights under and over the list,
    and `whole_moments` the moments of it all. `condition` is the chance that a `given` held.
    It is `capped` if the cap on explosions shows in its figures, and may then have `uncapped_mean`.
    With `is_rounded`, the weights are not exact, though they are finer than any float.
    """

    weights: Weights
    stake: Stake | RolledStake | None = None
    sampled_within: Range | None = None
    words: tuple[str, ...] = ()
    is_truth: bool = False
    unlisted: tuple[int, int] = (0, 0)
    whole_moments: Moments | None = None
    condition: Fraction | None = None
    capped: bool = False
    uncapped_mean: Fraction | None = None
    is_rounded: bool = False

    @property
    def whole(self) -> int:
        return self.below[-1] + self.unlisted[1]

    @property
    def tail(self) -> Fraction:
        return Fraction(sum(self.unlisted), self.whole)

    @property
    def samples(self) -> int | None:
        return None if self.sampled_within is None else self.below[-1]

    @property
    def ends(self) -> tuple[int, int]:
        return (
            self.sampled_within.ends if self.sampled_within else (self.totals[0], self.totals[-1])
        )

    @cached
    def moments(self) -> Moments:
        return self.whole_moments or Moments.of(self.weights)

    @cached
    def _items(self) -> tuple[list[int], list[int]]:
        items = self.weights.items()
        below = accumulate([weight for _, weight in items], initial=self.unlisted[0])
        return [total for total, _ in items], list(below)

    @property
    def totals(self) -> list[int]:
        return self._items[0]

    @property
    def below(self) -> list[int]:
        """The weight of all totals before each one, and lastly of all up to the last one."""
        return self._items[1]

    @property
    def chance(self) -> Fraction | None:
        stake = self.stake
        if not isinstance(stake, Stake):
            return None if stake is None else stake.chance
        return self.between(
            *((stake.target, None) if stake.goal == "over" else (None, stake.target))
        )

    def between(self, low: int | None, high: int | None) -> Fraction:
        start = 0 if low is None else self.below[bisect_left(self.totals, low)]
        stop = self.whole if high is None else self.below[bisect_right(self.totals, high)]
        return Fraction(stop - start, self.whole)

    def quantile(self, share: Fraction) -> int:
        totals, below = self._items
        wanted = -(-share.numerator * self.whole // share.denominator)
        return totals[min(len(totals), max(1, bisect_left(below, wanted))) - 1]

    def weighted(self) -> Iterator[tuple[int, int]]:
        below = self.below
        return ((total, below[i + 1] - below[i]) for i, total in enumerate(self.totals))

    def __reduce__(self) -> tuple[object, ...]:
        # Turning a large polynomial into lists, or back, would hold up whoever receives it.
        names = [name for name in (*self.__match_args__, "moments", "_items") if name != "weights"]
        return _Listed, (), {name: getattr(self, name) for name in names}


class _Listed(Odds):
    """Odds that are held as lists: small ones, and those that came from another process."""

    def __init__(self) -> None:
        """Its maker fills in the lists, and `weights` follows from them."""

    def but(self, **changes: Any) -> Odds:  # type: ignore[override]
        return Odds(**self._fields() | changes)

    @cached  # type: ignore[misc]
    def weights(self) -> Weights:  # type: ignore[override]
        from dicehall.chance.weights import Weights

        return Weights.of(dict(self.weighted()))


def listed_odds(weights: Mapping[int, int], stake: Stake | None) -> Odds:
    """For a few totals, a polynomial would cost more than it saves."""
    totals, below, first, second = sorted(weights), [0], 0, 0
    for total in totals:
        below.append(below[-1] + (weight := weights[total]))
        first, second = first + weight * total, second + weight * total * total
    odds = _Listed()
    vars(odds).update(
        stake=stake, _items=(totals, below), moments=Moments.of_sums(below[-1], first, second)
    )
    return odds


FieldOdds: TypeAlias = "Odds | dict[str, FieldOdds]"
# The text and the odds of each roll in an expression.
Answer: TypeAlias = "list[tuple[str, FieldOdds]]"


def leaves(odds: FieldOdds, path: str = "") -> Iterator[tuple[str, Odds]]:
    """Each field's odds under its name, with dots between the names of nested fields."""
    if isinstance(odds, Odds):
        yield path, odds
        return
    for name, inner in odds.items():
        yield from leaves(inner, f"{path}.{name}" if path else name)
