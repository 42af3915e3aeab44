"""Room on Python's stack for deep brackets, and for a rule that calls itself."""

import sys
from _thread import allocate_lock  # Every roll comes here, and `threading` is slow to import.

# Two hundred calls, each through a body some tens of levels deep.
_FRAMES = 15_000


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
