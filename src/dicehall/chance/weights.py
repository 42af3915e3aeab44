"""Integer weights on totals, held as a polynomial: adding two rolls multiplies their weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import gcd
from typing import Any

from dicehall.chance.budget import afford
from dicehall.packages import naming_what_is_lacking

with naming_what_is_lacking():
    from flint import fmpz_mpoly_ctx, fmpz_poly

_SPARSE = fmpz_mpoly_ctx.get(("x", 1))
# A polynomial is written out in full while that takes at most this many slots for each total.
SLOTS_PER_TOTAL = 24
_ALWAYS_DENSE = 256


class Weights:
    """The coefficient of x**e is the weight of the total `low + step * e`.

    `poly` is an fmpz_poly, or an fmpz_mpoly where totals lie far apart, as in `d6*1000000+d6`.
    `step` is 0 for a single total. `terms` is at least the number of totals with any weight.
    """

    __slots__ = ("low", "poly", "slots", "step", "terms")

    def __init__(self, low: int, step: int, poly: Any, slots: int, terms: int) -> None:
        self.low = low
        self.step = step if slots > 1 else 0
        self.poly = poly
        self.slots = slots
        self.terms = min(terms, slots)

    @classmethod
    def point(cls, total: int, weight: int = 1) -> Weights:
        return cls(total, 0, fmpz_poly([weight]), 1, 1)

    @classmethod
    def run(cls, low: int, step: int, weights: list[int]) -> Weights:
        """Weights for evenly spaced totals, starting at `low`."""
        return cls(low, step, fmpz_poly(weights), len(weights), len(weights))

    @classmethod
    def of(cls, weights: Mapping[int, int]) -> Weights:
        if not weights:
            return NOTHING
        low = min(weights)
        step = gcd(*[total - low for total in weights]) or 1
        slots = (max(weights) - low) // step + 1
        if _is_dense(slots, len(weights)):
            poly: Any = fmpz_poly([weights.get(low + step * e, 0) for e in range(slots)])
        else:
            poly = _SPARSE.from_dict({((t - low) // step,): w for t, w in weights.items()})
        return cls(low, step, poly, slots, len(weights))

    def items(self) -> list[tuple[int, int]]:
        """Each possible total with its weight, lowest first."""
        return [(self.low + self.step * e, int(weight)) for e, weight in self._coefficients()]

    def total(self) -> int:
        return int(self.poly(1))

    def moments(self) -> tuple[int, int, int]:
        """The sums of weight, weight * total and weight * total**2."""
        variable = () if isinstance(self.poly, fmpz_poly) else (0,)
        slope = self.poly.derivative(*variable)
        count, first = self.total(), int(slope(1))
        second = int(slope.derivative(*variable)(1)) + first
        low, step = self.low, self.step
        return (
            count,
            low * count + step * first,
            low * low * count + 2 * low * step * first + step * step * second,
        )

    def weighted(self, factor: int) -> Weights:
        if factor == 0 or self is NOTHING:
            return NOTHING
        return Weights(self.low, self.step, self.poly * factor, self.slots, self.terms)

    def in_lowest_terms(self) -> Weights:
        common = self.poly.content()
        if common <= 1:
            return self
        return Weights(self.low, self.step, self.poly // common, self.slots, self.terms)

    def shifted(self, offset: int) -> Weights:
        if self is NOTHING:
            return NOTHING
        return Weights(self.low + offset, self.step, self.poly, self.slots, self.terms)

    def scaled(self, factor: int) -> Weights:
        """Every total multiplied by `factor`."""
        if factor == 0:
            return Weights.point(0, self.total())
        if factor > 0:
            return Weights(self.low * factor, self.step * factor, self.poly, self.slots, self.terms)
        if not isinstance(self.poly, fmpz_poly):
            return Weights.of({total * factor: weight for total, weight in self.items()})
        coefficients = self.poly.coeffs()[::-1]
        high = self.low + self.step * (len(coefficients) - 1)
        poly = fmpz_poly(coefficients)
        return Weights(high * factor, self.step * -factor, poly, self.slots, self.terms)

    def __mul__(self, other: Weights) -> Weights:
        """The sum of two independent rolls."""
        if self is NOTHING or other is NOTHING:
            return NOTHING
        step = gcd(self.step, other.step) or 1
        slots = (self._span() + other._span()) // step + 1
        terms = self.terms * other.terms
        dense = _is_dense(slots, terms)
        poly = self._laid_out(step, 0, dense) * other._laid_out(step, 0, dense)
        return Weights(self.low + other.low, step, poly, slots, terms)._recounted()

    def __add__(self, other: Weights) -> Weights:
        """Either of two cases that exclude each other."""
        if self is NOTHING or other is NOTHING:
            return other if self is NOTHING else self
        low = min(self.low, other.low)
        step = gcd(self.step, other.step, self.low - other.low) or 1
        slots = (max(self.low + self._span(), other.low + other._span()) - low) // step + 1
        terms = self.terms + other.terms
        dense = _is_dense(slots, terms)
        poly = self._laid_out(step, self.low - low, dense)
        poly = poly + other._laid_out(step, other.low - low, dense)
        return Weights(low, step, poly, slots, terms)._recounted()

    def __pow__(self, times: int) -> Weights:
        """The sum of `times` rolls."""
        if times <= 1 or self is NOTHING:
            return self if times else CERTAIN
        slots = (self.slots - 1) * times + 1
        terms = multisets(self.terms, times, slots)
        poly = self._laid_out(self.step or 1, 0, _is_dense(slots, terms)) ** times
        return Weights(self.low * times, self.step, poly, slots, terms)

    def __reduce__(self) -> tuple[object, ...]:
        # Not every FLINT polynomial pickles.
        return Weights.of, (dict(self.items()),)

    def _span(self) -> int:
        return self.step * (self.slots - 1)

    def _recounted(self) -> Weights:
        if not isinstance(self.poly, fmpz_poly):
            self.terms = len(self.poly)
        return self

    def _coefficients(self) -> list[tuple[int, Any]]:
        if isinstance(self.poly, fmpz_poly):
            return [(e, weight) for e, weight in enumerate(self.poly.coeffs()) if weight]
        return [(int(e), weight) for (e,), weight in self.poly.terms()][::-1]

    def _laid_out(self, step: int, offset: int, dense: bool) -> Any:
        """The polynomial for totals `step` apart that start `offset` below this one's."""
        # Every long computation passes here often, so it is the place to check the clock.
        afford()
        stretch, shift, poly = self.step // step or 1, offset // step, self.poly
        if dense != isinstance(poly, fmpz_poly):
            spread = {e * stretch + shift: weight for e, weight in self._coefficients()}
            if dense:
                return fmpz_poly([spread.get(e, 0) for e in range(max(spread, default=0) + 1)])
            return _SPARSE.from_dict({(e,): weight for e, weight in spread.items()})
        if stretch > 1:
            poly = poly.inflate(stretch if dense else [stretch])
        if shift:
            poly = poly.left_shift(shift) if dense else poly * _SPARSE.from_dict({(shift,): 1})
        return poly


NOTHING = Weights.point(0, 0)
CERTAIN = Weights.point(0)


def _is_dense(slots: int, terms: int) -> bool:
    return slots <= _ALWAYS_DENSE + SLOTS_PER_TOTAL * terms


def multisets(kinds: int, size: int, limit: int) -> int:
    """How many ways there are to pick `size` from `kinds` with repeats, or `limit` if more."""
    ways, fewer, more = 1, min(size, kinds - 1), max(size, kinds - 1)
    for taken in range(1, fewer + 1):
        ways = ways * (more + taken) // taken
        if ways >= limit:
            return limit
    return ways


def blend(coefficients: Sequence[int | Weights], first: Weights, second: Weights) -> Weights:
    """The sum over i of coefficients[i] * first**i * second**(last i - i).

    Halving keeps the operands of each multiplication of like size, where FLINT is fastest.
    """
    powers: dict[tuple[bool, int], Weights] = {}

    def power(of_first: bool, times: int) -> Weights:
        if (of_first, times) not in powers:
            powers[of_first, times] = (first if of_first else second) ** times
        return powers[of_first, times]

    def part(start: int, stop: int) -> Weights:
        if stop - start == 1:
            coefficient = coefficients[start]
            return CERTAIN.weighted(coefficient) if isinstance(coefficient, int) else coefficient
        middle = (start + stop) // 2
        lower = part(start, middle) * power(False, stop - middle)
        return lower + part(middle, stop) * power(True, middle - start)

    return part(0, len(coefficients))
