"""The least and the most that something can come to, and the arithmetic of that."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import floordiv, mul

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "*": mul,
    "/": floordiv,
    "/up": lambda left, right: -(-left // right),
}


class Range:
    """No value lies outside `low` to `high`. When `tight`, both ends can be rolled."""

    __slots__ = ("high", "low", "tight")

    def __init__(self, low: int, high: int, tight: bool = True) -> None:
        self.low = low
        self.high = high
        self.tight = tight

    @classmethod
    def around(cls, values: Iterable[int], tight: bool = True) -> Range:
        values = list(values)
        return cls(min(values), max(values), tight)

    @property
    def ends(self) -> tuple[int, int]:
        return self.low, self.high

    def __neg__(self) -> Range:
        return Range(-self.high, -self.low, self.tight)

    def __add__(self, other: Range) -> Range:
        return Range(self.low + other.low, self.high + other.high, self.tight and other.tight)

    def __or__(self, other: Range) -> Range:
        """The union. It is not tight, since either side may never occur."""
        return Range(min(self.low, other.low), max(self.high, other.high), False)

    def operated(self, operator: str, right: Range) -> Range:
        """The range of a product or a division. A divisor's range must not include zero."""
        operate = OPERATIONS[operator]
        corners = [operate(a, b) for a in self.ends for b in right.ends]
        return Range.around(corners, self.tight and right.tight)


class PoolRange:
    """How many dice a pool can hold, and what each can show."""

    __slots__ = ("each", "size")

    def __init__(self, size: Range, each: Range) -> None:
        self.size = size
        self.each = each

    def total(self) -> Range:
        return Range(*self.size.operated("*", self.each).ends, tight=False)


def call_range(function: str, arguments: list[Range]) -> Range:
    tight = all(argument.tight for argument in arguments)
    if function != "abs":
        pick = min if function == "min" else max
        return Range(pick(a.low for a in arguments), pick(a.high for a in arguments), tight)
    low, high = arguments[0].ends
    if low < 0 < high:
        # The operand may skip zero.
        return Range(0, max(-low, high), tight=False)
    return Range.around((abs(low), abs(high)), tight)
