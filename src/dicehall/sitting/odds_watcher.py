"""Asking for odds without waiting. FLINT holds the GIL, so they come from another process."""

import asyncio
from collections.abc import Callable
from typing import Any

from dicehall.dice import DiceError, Parsed
from dicehall.library.worker import Worker
from dicehall.sitting.odds_worker import Answer, answer_for, load

_REMEMBERED = 8
_MOST_TOTALS_REMEMBERED = 500_000
# An answer that nobody wants any more gets this long before its process is ended.
_PATIENCE = 0.3
# The process holds memory, so it does not outstay its use.
_IDLE_SECONDS = 30


class OddsWatcher:
    """Calls `show` with the odds of the latest expression asked about, on the event loop.

    `show` gets None while there is no answer: before it comes, and when nothing is asked.
    `failure` says why, if none will come.
    """

    def __init__(self, show: Callable[[Answer | None], None]) -> None:
        self.failure = ""
        self._show = show
        self._wanted: Parsed | None = None
        self._known: dict[object, Answer] = {}
        self._worker: _Worker | None = None
        self._task: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()

    def ask(self, parsed: Parsed | None) -> None:
        self._wanted, self.failure = parsed, ""
        self._report()
        if self._unanswered() and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._serve())
        self._changed.set()

    def close(self) -> None:
        self._wanted = None
        if self._task is not None:
            self._task.cancel()
        self._end_worker()

    def _report(self) -> None:
        wanted = self._wanted
        if wanted is None or (known := self._known.get(_key(wanted))) is None:
            self._show(None)
        elif wanted.rule and wanted.rule.texts:
            self._show(known)
        else:
            changes: dict[str, Any] = {"expression": wanted.text, "stake": wanted.stake}
            self._show(
                Answer([p._replace(digest=p.digest._replace(**changes)) for p in known.parts])
            )

    def _unanswered(self) -> Parsed | None:
        wanted = self._wanted
        return None if wanted is None or self.failure or _key(wanted) in self._known else wanted

    async def _serve(self) -> None:
        try:
            while True:
                self._changed.clear()
                if wanted := self._unanswered():
                    await self._work_out(wanted)
                else:
                    await asyncio.wait_for(self._changed.wait(), _IDLE_SECONDS)
        except TimeoutError:
            pass
        finally:
            self._end_worker()

    async def _work_out(self, parsed: Parsed) -> None:
        worker = self._worker = self._worker or _Worker()
        coming = asyncio.ensure_future(asyncio.to_thread(worker.answer, parsed))
        while not (await asyncio.wait([coming], timeout=_PATIENCE))[0]:
            # One that is still loading would only have to be loaded again.
            if worker.loaded and not self._is_wanted(parsed):
                self._end_worker()
                return
        answer = coming.result()
        if answer is None:
            self._end_worker()
        elif isinstance(answer, Answer):
            self._remember(_key(parsed), answer)
        if self._is_wanted(parsed):
            if not isinstance(answer, Answer):
                self.failure = answer or "These odds could not be worked out."
            self._report()

    def _remember(self, key: object, answer: Answer) -> None:
        known = self._known
        while len(known) >= _REMEMBERED or (
            sum(len(part.digest.totals) for each in known.values() for part in each.parts)
            > _MOST_TOTALS_REMEMBERED
        ):
            del known[next(iter(known))]
        known[key] = answer

    def _is_wanted(self, parsed: Parsed) -> bool:
        return self._wanted is not None and _key(self._wanted) == _key(parsed)

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            worker.end()


def _key(parsed: Parsed) -> object:
    """Without the stake and the comment, so that typing another needs no new answer."""
    return parsed.tree, parsed.scope


class _Worker(Worker):
    loaded = False

    def answer(self, parsed: Parsed) -> Answer | str | None:
        """Blocks. Text says why the roll has no odds, and None that the process has failed."""
        try:
            if not self.loaded:
                self.call(load)
                self.loaded = True
            return self.call(answer_for, parsed)
        except DiceError as error:
            return error.message
        except Exception:
            return None
