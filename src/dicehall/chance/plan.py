"""A computation that has been sized and priced but not yet run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import gcd, log2
from typing import NamedTuple

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, afford, spend
from dicehall.chance.weights import SLOTS_PER_TOTAL, Weights, multisets

MAX_TOTALS = 2_000_000

# Unit costs in seconds on a modest core. `benchmarks/odds.py --estimates` checks them.
CALL = 5e-6
LOOP = 3e-7
ADD_BYTE = 4e-10
MULTIPLY_BYTE = 4e-8
# A product's FFT buffers, and the copy that Python takes of a result, as multiples of its size.
_WORKING_COPIES = 7
_BYTES_PER_TOTAL = 200


class Shape(NamedTuple):
    """An upper bound on the size of a Weights. `bits` is the logarithm of its whole weight."""

    low: int
    high: int
    step: int
    totals: int
    bits: float

    @classmethod
    def within(cls, low: int, high: int, step: int, totals: int, bits: float) -> Shape:
        slots = (high - low) // step + 1 if step else 1
        return cls(low, high, step if slots > 1 else 0, min(totals, slots), bits)

    @classmethod
    def of(cls, weights: Mapping[int, int]) -> Shape:
        low = min(weights)
        step = gcd(*[total - low for total in weights])
        return cls(low, max(weights), step, len(weights), log2(sum(weights.values())))

    @property
    def slots(self) -> int:
        """How many coefficients are stored."""
        full = (self.high - self.low) // self.step + 1 if self.step else 1
        return min(full, SLOTS_PER_TOTAL * self.totals)

    @property
    def bytes(self) -> float:
        return self.slots * (self.bits / 8 + 8)

    def plus(self, other: Shape) -> Shape:
        return Shape.within(
            self.low + other.low,
            self.high + other.high,
            gcd(self.step, other.step),
            self.totals * other.totals,
            self.bits + other.bits,
        )

    def repeated(self, times: int) -> Shape:
        totals = multisets(self.totals, times, 10**19)
        return Shape.within(
            self.low * times, self.high * times, self.step, totals, self.bits * times
        )

    def either(self, other: Shape) -> Shape:
        return Shape.within(
            min(self.low, other.low),
            max(self.high, other.high),
            gcd(self.step, other.step, self.low - other.low),
            self.totals + other.totals,
            max(self.bits, other.bits),
        )

    @property
    def product_seconds(self) -> float:
        """The time of a multiplication of like polynomials that gives this shape."""
        return CALL + MULTIPLY_BYTE * self.bytes

    @property
    def pass_seconds(self) -> float:
        """The time to add two polynomials of this shape, or to scale one by a word."""
        return CALL + self.slots * 3e-8 + ADD_BYTE * self.bytes

    @property
    def listing_seconds(self) -> float:
        """The time to turn the weights into Python integers, or back."""
        return CALL + self.totals * (1.5e-6 + 1e-9 * self.bits)


class Plan:
    """The constructor raises TooCostlyError if need be. `seconds` includes the plans it runs."""

    # The answer, where planning has found it already.
    listed: Mapping[int, int] | None = None

    def __init__(self, shape: Shape, seconds: float, run: Callable[[], Weights]) -> None:
        memory = _WORKING_COPIES * shape.bytes + _BYTES_PER_TOTAL * shape.totals
        if memory > MAX_BYTES or shape.totals > MAX_TOTALS:
            raise TooCostlyError
        afford(seconds)
        self.shape = shape
        self.seconds = seconds
        self.run = run

    @classmethod
    def known(cls, weights: Mapping[int, int]) -> Plan:
        shape = Shape.of(weights)
        plan = cls(shape, shape.listing_seconds, lambda: Weights.of(weights))
        plan.listed = weights
        return plan

    def counted(self) -> Weights:
        """Runs a plan that is a part of some larger work, whose size is not known beforehand."""
        spend(self.seconds)
        return self.run()

    def taking(self, more_seconds: float) -> Plan:
        """Adds to the estimate in place, so it is only for a plan that nothing else holds yet."""
        self.seconds += more_seconds
        afford(self.seconds)
        return self

    def plus(self, other: Plan) -> Plan:
        """The sum of two independent rolls."""
        shape = self.shape.plus(other.shape)
        seconds = self.seconds + other.seconds + convolution_seconds(self.shape, other.shape, shape)
        return Plan(shape, seconds, lambda: self.run() * other.run())

    def repeated(self, times: int) -> Plan:
        shape = self.shape.repeated(times)
        seconds = self.seconds + power_seconds(self.shape, times, shape)
        return Plan(shape, seconds, lambda: self.run() ** times)


def convolution_seconds(left: Shape, right: Shape, result: Shape) -> float:
    shorter = min(left, right, key=lambda shape: shape.slots)
    if shorter.slots < 8:
        # FLINT multiplies these term by term.
        return shorter.slots * result.pass_seconds * (1 + shorter.bits / 500)
    is_sparse = result.slots == SLOTS_PER_TOTAL * result.totals
    return result.product_seconds + (left.totals * right.totals * 5e-8 if is_sparse else 0)


def power_seconds(base: Shape, times: int, result: Shape) -> float:
    if times <= 1:
        return 0
    # FLINT has a recurrence for high powers of short polynomials, and otherwise squares.
    if base.bits < 64 and base.slots < min(times / 3, 150):
        return base.slots * result.pass_seconds
    return 1.5 * result.product_seconds
