"""The largest set or the longest run of like dice, by exponential generating functions.

The coefficient of t**k, times k!, is the weight of the ways for k dice to fall, so the series of
separate values multiply. Each is held times n!, which keeps it whole, and cut off after t**n.
"""

from __future__ import annotations

from math import factorial
from typing import Any

from flint import fmpz_poly

from dicehall.chance.budget import afford, paced
from dicehall.chance.faces import merged
from dicehall.chance.rules.lazy_pool import Best, LikeDice
from dicehall.chance.rules.outcomes import Outcomes
from dicehall.chance.rules.streams import Collector
from dicehall.dice.core.functions import matched, straight
from dicehall.dice.core.pools import Pool

# Past this the series' coefficients cost more than the fold's states.
MOST_DICE = 300


def best_tally(readers: list[Best], group: LikeDice) -> Outcomes | None:
    """The readers share one function. None if it has no series."""
    best = readers[0]
    if best.choose is matched:
        found = _Series(group).matched()
    elif best.choose is straight:
        found = _Series(group).straight(best.collector_for(all(r.is_size for r in readers)))
    else:
        return None

    def read(dice: Any, reader: Best) -> Any:
        return len(dice) if reader.is_size and isinstance(dice, Pool) else dice

    return Outcomes(merged((tuple(read(dice, r) for r in readers), w) for dice, w in found if w))


class _Series:
    def __init__(self, group: LikeDice) -> None:
        self._dice, self._scale = group.dice, factorial(group.dice)
        self._faces = sorted(group.faces.items(), reverse=True)
        shares = [self._scale // factorial(k) for k in range(group.dice + 1)]
        self._terms = {
            weight: [share * weight**k for k, share in enumerate(shares)]
            for weight in set(group.faces.values())
        }

    def _times(self, first: Any, second: Any) -> Any:
        afford()
        return first.mul_low(second, self._dice + 1) // self._scale

    def _running(self, faces: list[tuple[Any, int]], most: int) -> list[Any]:
        """For each place, the series of the values before it, with at most `most` dice on each."""
        products = [fmpz_poly([self._scale])]
        capped = {weight: fmpz_poly(terms[: most + 1]) for weight, terms in self._terms.items()}
        for _, weight in faces:
            products.append(self._times(products[-1], capped[weight]))
        return products

    def matched(self) -> list[tuple[Pool, int]]:
        """A set wins if the higher values have fewer dice, and the lower ones no more."""
        dice, faces, found = self._dice, self._faces, []
        widths = range(-(-dice // len(faces)), dice + 1)
        for width in paced(widths, len(widths)):
            higher = self._running(faces[:-1], width - 1)
            lower = self._running(faces[:0:-1], width)[::-1]
            for (value, weight), above, below in zip(faces, higher, lower, strict=True):
                rest = int(above.mul_low(below, dice - width + 1)[dice - width])
                ways = rest * self._terms[weight][width] // self._scale**2
                found.append((Pool.of([value] * width), ways))
        return found

    def straight(self, collector: Collector) -> list[tuple[Any, int]]:
        """A run cares only whether a value shows at all."""
        states = {collector.start: fmpz_poly([self._scale])}
        for value, weight in paced(self._faces, len(self._faces)):
            shows = fmpz_poly([0, *self._terms[weight][1:]])
            following: dict[Any, Any] = {}
            for state, series in states.items():
                for dice, moved in ((0, series), (1, self._times(series, shows))):
                    if moved:
                        after = collector.step(state, value, dice)
                        following[after] = following[after] + moved if after in following else moved
            states = following
        return [(collector.finish(state), int(s[self._dice])) for state, s in states.items()]
