"""Room on Python's stack for a rule that calls itself."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

# Two hundred calls, each through a body some tens of levels deep.
_FRAMES = 15_000
_lock = Lock()
_users = 0
_usual = 0


@contextmanager
def deep_stack() -> Iterator[None]:
    """Raises the recursion limit. All threads share it, so the last to leave restores it."""
    global _users, _usual
    with _lock:
        if not _users:
            _usual = sys.getrecursionlimit()
            sys.setrecursionlimit(max(_usual, _FRAMES))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                sys.setrecursionlimit(_usual)
