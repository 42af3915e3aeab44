"""Room on Python's stack for deep brackets, and for a rule that calls itself."""

from __future__ import annotations

import sys
from _thread import allocate_lock  # Every roll comes here, and `threading` is slow to import.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    _Result = TypeVar("_Result")

# No higher: Python 3.11 relies on this limit to keep the C stack from overflowing.
_FRAMES = 15_000
# The levels of a tree that one stack takes, at up to ten frames for each.
LEVELS_PER_STACK = 1_200


class _DeepStack:
    """The limit is the whole process's, so the last thread to leave puts it back."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._users = self._usual = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, _FRAMES))
            self._users += 1

    def __exit__(self, *fault: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual)


_DEEP_STACK = _DeepStack()


def deep_stack() -> _DeepStack:
    return _DEEP_STACK


def on_new_stack(function: Callable[..., _Result], *arguments: object) -> _Result:
    """Each thread has the limit to itself, so a call goes deeper on another while this waits."""
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import copy_context

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(copy_context().run, function, *arguments).result()
