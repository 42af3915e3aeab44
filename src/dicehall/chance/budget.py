"""The work that an exact answer may take.

Work is counted, in seconds of a modest core, and not timed, so a busy machine gives the same answer
as an idle one. The processor's clock only stops work whose count proves far too low.
"""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from math import inf
from time import monotonic, thread_time
from typing import Self, TypeVar

MAX_SECONDS = 10.0
MAX_BYTES = 1e9
# How many times its allowance some work may really take.
_OVERRUN = 2.5
# A pace is judged over at least this much work, and this many items.
_STRETCH_SECONDS, _STRETCH_ITEMS = 0.4, 4
# The least that lies between two checks.
_TICK = 1e-6

_Item = TypeVar("_Item")


class TooCostlyError(Exception):
    """The exact answer would pass the limits on work or memory."""


class budget:
    """Allows a plan that is estimated at `seconds`, and `share` of that in counted work.

    It may be entered again, to go on with what is `left`.
    """

    def __init__(self, seconds: float, share: float = 1, overrun: float = _OVERRUN) -> None:
        self.most = seconds
        self.spent = 0.0
        self._allowed = seconds * share
        self._overrun = overrun

    @property
    def left(self) -> float:
        return self._allowed - self.spent

    def __enter__(self) -> Self:
        grace = max(1, self._overrun * self.left)
        # The wall clock is the cheaper to read, and is never behind the processor's.
        self._wall, self._processor = monotonic() + grace, thread_time() + grace
        self._token = _current.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        _current.reset(self._token)


_UNCOUNTED = budget(MAX_SECONDS, inf)
_UNCOUNTED._wall = inf
_current = ContextVar("budget", default=_UNCOUNTED)


def spend(seconds: float) -> None:
    """Counts work that is about to be done. Raises TooCostlyError if there is no room for it."""
    current = _current.get()
    if current.spent + seconds > current._allowed or (
        monotonic() > current._wall and thread_time() > current._processor
    ):
        raise TooCostlyError
    current.spent += seconds


def spent() -> float:
    return _current.get().spent


def afford(seconds: float = 0) -> None:
    """Raises TooCostlyError if the budget is spent, or work of this size is out of the question."""
    if seconds > _current.get().most:
        raise TooCostlyError
    spend(_TICK)


def paced(items: Iterable[_Item], size: int, each: float = _TICK) -> Iterator[_Item]:
    """Yields `items`, raising TooCostlyError once their pace shows that the budget will run out.

    That leaves the time to a larger sample. The first stretch is not judged, since it fills caches.
    """
    spend(size * each)
    current = _current.get()
    spent_then, done_then = current.spent, 0
    for done, item in enumerate(items):
        if not done & 0xFF:
            spend(0)
        if current.spent - spent_then > _STRETCH_SECONDS and done - done_then >= _STRETCH_ITEMS:
            pace = (current.spent - spent_then) / (done - done_then)
            if done_then and pace * (size - done) > 2 * current.left:
                raise TooCostlyError
            spent_then, done_then = current.spent, done
        yield item
