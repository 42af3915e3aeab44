"""A table's log, read through its link."""

import time
from collections.abc import Iterator
from typing import Any

from dicehall.storage.roll_log import LoggedRoll, RollLog
from dicehall.web.client import TableClient
from dicehall.web.links import Link, TableError
from dicehall.web.protocol import REQUESTS_A_SECOND, Log, Message, Refusal


class RemoteLog(RollLog):
    """Only `rolls` has anything to give. It raises TableError."""

    def __init__(self, link: Link) -> None:
        super().__init__(None)
        self._page: list[dict[str, Any]] = []
        self._asked = 0.0
        self._client = TableClient(link, recent=0, wants=())
        self._client.hear = self._hear
        self._opened.callback(self._client.close)
        self._client.open()

    def rolls(
        self, since: float = 0, last: int | None = None, *, whole: bool, after: int = 0
    ) -> Iterator[LoggedRoll]:
        while page := self._ask(Log(after=after, last=last)):
            # Rolls made since the reading began are left out, or a busy table would never end it.
            page = [roll for roll in page if roll.number <= self._client.welcome["latest"]]
            yield from (roll for roll in page if roll.time >= since)
            if not page:
                return
            after, last = page[-1].number, None

    def _ask(self, request: Log) -> list[LoggedRoll]:
        # Half of the host's limit on requests.
        time.sleep(max(self._asked + 2 / REQUESTS_A_SECOND - time.monotonic(), 0))
        self._asked = time.monotonic()
        try:
            self._client.ask(request)
        except Refusal as refusal:
            raise TableError(refusal.message) from None
        return [
            self._checked([each.get(name) for name in LoggedRoll._fields]) for each in self._page
        ]

    def _hear(self, message: Message) -> None:
        if message["type"] == "logged":
            self._page = message["rolls"]
