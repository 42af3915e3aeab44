"""Odds for a program that has an event loop to keep turning."""

import asyncio
import atexit
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from time import monotonic

from dicehall.dice import DiceError, Parsed
from dicehall.library.distribution import Distribution, distribution_of
from dicehall.library.worker import Worker

# A process that worked for longer than this may hold much memory, so it is not kept.
_QUICK_SECONDS = 1.5
# At most one, to spare the next call the start of a process. A fork cannot share it.
_idle: dict[int, Worker] = {}


@cache
def _waiters(process: int) -> ThreadPoolExecutor:
    """A thread waits on each worker, which bounds them and leaves the loop's own threads free.

    A fork has none of its parent's threads, so each process has its own.
    """
    return ThreadPoolExecutor(max(2, os.cpu_count() or 1), "dicehall-odds")


async def awaited(parsed: Parsed, seconds: float) -> Distribution:
    worker = _idle.pop(os.getpid(), None)
    if worker is None or not worker.is_alive:
        worker = Worker()
    start = monotonic()
    coming = _waiters(os.getpid()).submit(worker.call, distribution_of, parsed, seconds)
    try:
        return await asyncio.wrap_future(coming)
    finally:
        is_over = coming.done() and not coming.cancelled()
        is_sound = is_over and isinstance(coming.exception(), DiceError | None)
        may_stay = is_sound and monotonic() - start < _QUICK_SECONDS
        if not (may_stay and _idle.setdefault(os.getpid(), worker) is worker):
            worker.end()


@atexit.register
def end_idle() -> None:
    if worker := _idle.pop(os.getpid(), None):
        worker.end(wait=True)
