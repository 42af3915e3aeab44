"""Odds for many clients from a few processes."""

import asyncio
import time

from dicehall.dice import Parsed
from dicehall.sitting.odds_watcher import OddsWatcher
from dicehall.sitting.odds_worker import Answer

_PROCESSES = 2
_TURN_SECONDS = 2.0
"""How long a question keeps its process while others wait for one."""


class _Asker:
    def __init__(self) -> None:
        self.answer: Answer | None = None
        self.answered = asyncio.Event()
        self.watcher = OddsWatcher(self._show)

    def _show(self, answer: Answer | None) -> None:
        self.answer = answer
        self.answered.set() if answer or self.watcher.failure else self.answered.clear()


class OddsPool:
    def __init__(self) -> None:
        self._all = [_Asker() for _ in range(_PROCESSES)]
        # The latest used is taken first, so a second process starts only when two ask at once.
        self._free: asyncio.LifoQueue[_Asker] = asyncio.LifoQueue()
        for asker in self._all:
            self._free.put_nowait(asker)
        self._waiting = 0

    async def answer(self, parsed: Parsed) -> Answer | None:
        """None if there are none, or they took too long. Cancelling this ends the work."""
        self._waiting += 1
        try:
            asker = await self._free.get()
        finally:
            self._waiting -= 1
        try:
            asker.watcher.ask(parsed)
            deadline = time.monotonic() + _TURN_SECONDS
            while not (self._waiting and time.monotonic() > deadline):
                try:
                    async with asyncio.timeout(_TURN_SECONDS / 8):
                        await asker.answered.wait()
                    return asker.answer
                except TimeoutError:
                    continue
            return None
        finally:
            asker.watcher.ask(None)
            self._free.put_nowait(asker)

    def close(self) -> None:
        for asker in self._all:
            asker.watcher.close()
