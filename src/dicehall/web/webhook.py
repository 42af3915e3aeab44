"""Posting rolls to a Discord channel, on a thread, so that no roll ever waits for it."""

import http.client
import json
import queue
import re
import threading
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from dicehall.dice import Roll
from dicehall.dice.roll.markdown import escaped
from dicehall.version import __version__
from dicehall.web.links import TableError

_LONGEST_CONTENT = 2000
_SUPPRESS_EMBEDS = 1 << 2
_UNFIT_NAME = re.compile(r"clyde|discord|[@#:]|```|^(everyone|here)$", re.IGNORECASE)
_GONE = (401, 403, 404)
"""Discord bans an address that keeps trying after one of these."""
_MOST_WAITING = 200
_MOST_TRIES = 5
_LONGEST_WAIT = 3600
_TIMEOUT = 10
_FAREWELL_SECONDS = 3


class Webhook:
    """`complain` is called at most once, from another thread, with what went wrong."""

    def __init__(self, url: str, complain: Callable[[str], None]) -> None:
        self._url, self.complain = urlsplit(_checked(url)), complain
        self._waiting: queue.Queue[tuple[str, Roll, str] | None] = queue.Queue()
        self._complained = self._is_gone = False
        self._not_before = 0.0
        self._thread = threading.Thread(target=self._run, name="webhook", daemon=True)
        self._thread.start()

    def post(self, player: str, roll: Roll, typed: str = "") -> None:
        if self._waiting.qsize() >= _MOST_WAITING:
            self._report("Discord takes rolls more slowly than they are made, so some are left out")
        elif not self._is_gone:
            self._waiting.put((player, roll, typed))

    def close(self) -> None:
        """Gives what is waiting a moment to go out."""
        self._waiting.put(None)
        self._thread.join(_FAREWELL_SECONDS)

    def _run(self) -> None:
        while (item := self._waiting.get()) and not self._is_gone:
            try:
                self._deliver(json.dumps(_message(*item)).encode())
            except (OSError, http.client.HTTPException, ValueError) as error:
                # It may have arrived, and must not be posted twice.
                reason = getattr(error, "strerror", None) or type(error).__name__
                self._report(f"A roll did not reach Discord: {reason}")

    def _deliver(self, body: bytes) -> None:
        for _ in range(_MOST_TRIES):
            time.sleep(max(self._not_before - time.monotonic(), 0))
            if (status := self._send(body)) != 429:
                break
        if status in _GONE:
            self._is_gone = True
            self._report(f"Discord refuses this webhook ({status}), so no more rolls are posted")
        elif status >= 300:
            self._report(f"A roll did not reach Discord, which answered {status}")

    def _send(self, body: bytes) -> int:
        url = self._url
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        # Without `wait`, Discord reports no failure to keep a message.
        target = f"{url.path}?{url.query}{'&' * bool(url.query)}wait=true"
        headers = {"Content-Type": "application/json", "User-Agent": f"dicehall/{__version__}"}
        connection = kind(url.netloc, timeout=_TIMEOUT)
        try:
            connection.request("POST", target, body, headers)
            response = connection.getresponse()
            self._not_before = time.monotonic() + _pause(response)
            return response.status
        finally:
            connection.close()

    def _report(self, trouble: str) -> None:
        if not self._complained:
            self._complained = True
            self.complain(f"{trouble}. Play goes on, and the log has every roll.")


def _checked(url: str) -> str:
    """The address is a secret, so it is never quoted, and never sent in the clear."""
    try:
        parts = urlsplit(url := url.strip())
        is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        if (is_local or parts.scheme == "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise TableError("a webhook is an address such as https://discord.com/api/webhooks/ID/TOKEN")


def _message(player: str, roll: Roll, typed: str) -> dict[str, object]:
    """A name that Discord would refuse as a sender's goes into the text instead."""
    is_fit = bool(player) and not _UNFIT_NAME.search(player)
    lead = f"**{escaped(player)}**: " if player and not is_fit else ""
    # A breakdown shows dice, and not the name that they were rolled by.
    if typed and "".join(typed.split()) not in "".join(roll.expression.split()):
        lead += f"{escaped(typed[:200])} → "
    return {
        **({"username": player} if is_fit else {}),
        "content": lead + roll.markdown(_LONGEST_CONTENT - len(lead)),
        "allowed_mentions": {"parse": []},
        "flags": _SUPPRESS_EMBEDS,
    }


def _pause(response: http.client.HTTPResponse) -> float:
    """How long Discord asks us to wait before the next request."""
    asked: list[object] = []
    if response.getheader("X-RateLimit-Remaining") == "0":
        asked.append(response.getheader("X-RateLimit-Reset-After"))
    if response.status == 429:
        try:
            asked.append(json.loads(response.read(4096))["retry_after"])
        except (ValueError, TypeError, KeyError):
            asked.append(response.getheader("Retry-After"))
    return max(map(_seconds, asked), default=0)


def _seconds(given: object) -> float:
    try:
        seconds = float(str(given))
    except ValueError:
        return 1
    return min(seconds, _LONGEST_WAIT) if seconds >= 0 else 1
