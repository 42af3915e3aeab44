"""The limits on time and memory, which are measured: a program's cost is not known beforehand."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic, thread_time
from typing import TypeVar

from dicehall.anydice.errors import ProgramError
from dicehall.chance.budget import MAX_BYTES, TooCostlyError, budget, paced

_Item = TypeVar("_Item")

_INTERVAL = 0.01
_MANY_ITEMS = 100
# Room for what is allocated between two checks, and for showing the outputs.
_MOST_GROWTH = 0.85 * MAX_BYTES


class Watch:
    """Keeps `budget` to the processor's clock, which then refuses work that cannot fit."""

    def __init__(self, seconds: float) -> None:
        self.budget = budget(seconds, overrun=1)
        self._start, self._bytes_before = thread_time(), _peak_bytes()
        self._next = monotonic() + _INTERVAL

    def check(self) -> None:
        if (now := monotonic()) < self._next:
            return
        self._next = now + _INTERVAL
        self.budget.spent = thread_time() - self._start
        if self.budget.left < 0:
            raise TooCostlyError
        if _peak_bytes() - self._bytes_before > _MOST_GROWTH:
            raise ProgramError("this needs too much memory: the limit is 1 GB")

    def over(self, items: Iterable[_Item], size: int) -> Iterable[_Item]:
        """Checks between items if they are many, and gives up once their pace is too slow."""
        return items if size < _MANY_ITEMS else self.checking(paced(items, size, 0))

    def checking(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            self.check()
            yield item


def _peak_bytes() -> int:
    """Windows does not say, which leaves it the limits on each value."""
    if sys.platform == "win32":
        return 0
    from resource import RUSAGE_SELF, getrusage

    return getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
