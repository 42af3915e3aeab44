"""Where values fall among the cells of a terminal's chart, and round numbers to mark them by."""

from collections.abc import Iterator
from itertools import count
from math import ceil, floor
from typing import NamedTuple


class Scale(NamedTuple):
    """`low` falls in the first of `size` places, and `high` in the last."""

    low: float
    high: float
    size: int

    def place(self, value: float) -> int:
        if self.high == self.low:
            return self.size // 2
        return round((value - self.low) / (self.high - self.low) * (self.size - 1))


def round_steps(smallest: int = 0) -> Iterator[float]:
    """1, 2, 5, 10 and so on, from this power of ten."""
    return (digit * 10**power for power in count(smallest) for digit in (1, 2, 5))


def ruler(scale: Scale) -> tuple[str, str]:
    """A line with ticks, and the totals that go under them."""
    low, high = ceil(scale.low), floor(scale.high)
    room = 2 + max(len(str(low)), len(str(high)))
    step = int(next(s for s in round_steps() if s * (scale.size - 1) >= room * (high - low)))
    line, labels = ["─"] * scale.size, ""
    for total in range(low + -low % step, high + 1, step) or [low]:
        place, label = scale.place(total), str(total)
        start = max(0, min(place - len(label) // 2, scale.size - len(label)))
        if not labels or start > len(labels):
            line[place], labels = "┬", labels.ljust(start) + label
    return "".join(line), labels
