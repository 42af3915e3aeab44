"""Asking for odds without waiting. FLINT holds the GIL, so they come from another process."""

import asyncio
import json
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from dicehall.chance.digest import Digest
from dicehall.dice import Parsed

_REMEMBERED = 8
# An answer that nobody wants any more gets this long before its process is ended.
_PATIENCE = 0.3
# The process holds memory, so it does not outstay its use.
_IDLE_SECONDS = 30


class OddsWatcher:
    """Calls `show` with the odds of the latest expression asked about, on the event loop.

    `show` gets None while there is no answer: before it comes, and when nothing is asked.
    `failed` is true if the process died on the expression.
    """

    def __init__(self, show: Callable[[Digest | None], None]) -> None:
        self.failed = False
        self._show = show
        self._wanted: Parsed | None = None
        self._known: dict[str, Digest] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._task: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()

    def ask(self, parsed: Parsed | None) -> None:
        self._wanted, self.failed = parsed, False
        known = None if parsed is None else self._known.get(parsed.text)
        self._show(known)
        if parsed is not None and known is None and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._serve())
        self._changed.set()

    def close(self) -> None:
        self._wanted = None
        if self._task is not None:
            self._task.cancel()
        self._end_process()

    async def _serve(self) -> None:
        try:
            while True:
                self._changed.clear()
                wanted = self._wanted
                if wanted is not None and wanted.text not in self._known and not self.failed:
                    await self._work_out(wanted.text)
                else:
                    await asyncio.wait_for(self._changed.wait(), _IDLE_SECONDS)
        except TimeoutError:
            pass
        finally:
            self._end_process()

    async def _work_out(self, text: str) -> None:
        process = self._process = self._process or _start()
        answer = asyncio.ensure_future(asyncio.to_thread(_exchange, process, text))
        while not (await asyncio.wait([answer], timeout=_PATIENCE))[0]:
            if not self._is_wanted(text):
                self._end_process()
        digest = answer.result()
        if digest is not None:
            self._known[text] = digest
            if len(self._known) > _REMEMBERED:
                del self._known[next(iter(self._known))]
        elif process is not self._process:
            return
        else:
            self._end_process()
        if self._is_wanted(text):
            self.failed = digest is None
            self._show(digest)

    def _is_wanted(self, text: str) -> bool:
        return self._wanted is not None and self._wanted.text == text

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:
                pass


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        # -P keeps a folder called dicehall in the current directory from being imported.
        [sys.executable, "-P", "-m", "dicehall.tui.odds.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _exchange(process: subprocess.Popen[bytes], text: str) -> Digest | None:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(json.dumps(text).encode() + b"\n")
        process.stdin.flush()
        digest: Digest = pickle.load(process.stdout)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return None
    return digest
