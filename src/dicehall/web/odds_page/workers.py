"""A few processes that all the odds pages share, taken in the order of asking."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope
from dicehall.library.worker import Worker
from dicehall.sitting.odds_worker import load
from dicehall.web.odds_page.messages import Question

PROCESSES = 2
_SPARE_SECONDS = 15
"""The engine keeps to its time by itself. This covers reading the text and making the charts."""
_IDLE_SECONDS = 300


def _load() -> None:
    load()
    _answer(Question(text="let x = d2; x + x"), GAMES_ONLY, 1)


def _answer(question: Question, scope: Scope, seconds: float) -> bytes:
    # Imported here, so that only the worker loads FLINT.
    from dicehall.web.odds_page.answer import answer

    return answer(question, scope, seconds)


class _Process:
    def __init__(self, threads: ThreadPoolExecutor) -> None:
        self.worker = Worker()
        self.loaded = asyncio.wrap_future(threads.submit(self.worker.call, _load))
        # Nobody may be left to hear that it was ended while it loaded.
        self.loaded.add_done_callback(lambda loaded: loaded.cancelled() or loaded.exception())
        self.expiry: asyncio.TimerHandle | None = None


class Workers:
    def __init__(self, seconds: float) -> None:
        self._seconds, self.most_seconds = seconds, seconds + _SPARE_SECONDS
        self._turns = asyncio.Semaphore(PROCESSES)
        self._threads = ThreadPoolExecutor(PROCESSES, "odds page")
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()

    @property
    def are_busy(self) -> bool:
        return self._turns.locked()

    async def answer(self, question: Question, scope: Scope) -> bytes:
        """Cancelling this ends the work. Raises TimeoutError, or ChildProcessError."""
        async with self._turns:
            process, is_sound = self._take(), True
            try:
                # One that is still loading is kept, or steady typing would never be answered.
                await asyncio.wait([process.loaded])
                is_sound = False
                process.loaded.result()
                work = partial(process.worker.call, _answer, question, scope, self._seconds)
                call = self._threads.submit(work)
                answer = await asyncio.wait_for(asyncio.wrap_future(call), self.most_seconds)
                is_sound = True
                return answer
            finally:
                self._keep(process) if is_sound else self._end(process)

    def close(self) -> None:
        for process in list(self._all):
            self._end(process)
        self._threads.shutdown(wait=False)

    def _take(self) -> _Process:
        process = self._idle.pop() if self._idle else _Process(self._threads)
        self._all.add(process)
        if process.expiry:
            process.expiry.cancel()
        return process

    def _keep(self, process: _Process) -> None:
        self._idle.append(process)
        process.expiry = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._end, process)

    def _end(self, process: _Process) -> None:
        process.worker.end()
        self._all.discard(process)
        if process in self._idle:
            self._idle.remove(process)
