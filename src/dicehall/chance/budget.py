"""The time that an exact answer may take. Estimates refuse early; the clock has the last word."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import TypeVar

MAX_SECONDS = 10.0
MAX_BYTES = 1e9
# A pace is judged over at least this long, and this many items.
_STRETCH_SECONDS, _STRETCH_ITEMS = 0.4, 4

_Item = TypeVar("_Item")

# The most that an estimate may come to, and the moment at which the work must end.
_current = ContextVar("budget", default=(MAX_SECONDS, inf))


class TooCostlyError(Exception):
    """The exact answer would pass the limits on time or memory."""


class budget:
    """Allows work that is estimated at `seconds`, and ends it once `share` of them have passed."""

    def __init__(self, seconds: float, share: float = 1) -> None:
        self._limits = seconds, monotonic() + seconds * share

    def __enter__(self) -> None:
        self._token = _current.set(self._limits)

    def __exit__(self, *error: object) -> None:
        _current.reset(self._token)


def afford(seconds: float = 0) -> None:
    """Raises TooCostlyError if the time is up, or if work of this length is out of the question."""
    most, deadline = _current.get()
    if seconds > most or monotonic() > deadline:
        raise TooCostlyError


def paced(items: Iterable[_Item], size: int) -> Iterator[_Item]:
    """Yields `items`, raising TooCostlyError once their pace shows that time will run out.

    That leaves the time to a larger sample. The first stretch is not judged, since it fills caches.
    """
    deadline, since, done_then = _current.get()[1], monotonic(), 0
    for done, item in enumerate(items):
        now = monotonic()
        if now > deadline:
            raise TooCostlyError
        if now - since > _STRETCH_SECONDS and done - done_then >= _STRETCH_ITEMS:
            if done_then and (now - since) / (done - done_then) * (size - done) > 2 * (
                deadline - now
            ):
                raise TooCostlyError
            since, done_then = now, done
        yield item
