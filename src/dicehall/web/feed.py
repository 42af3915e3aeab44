"""A table's rolls, in order: the latest at hand, the rest in the log, and the throw of each."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any, TypeVar

from dicehall.dice import DiceError, Roll
from dicehall.sitting import thrower
from dicehall.sitting.outcomes import Rolled
from dicehall.sitting.sitting import Sitting
from dicehall.storage.roll_log import LoggedRoll, RollLog
from dicehall.web.entries import Post
from dicehall.web.protocol import Refusal
from dicehall.web.roster import Roster
from dicehall.web.throws import TRAY, pack

MOST_RECENT = 200
_MOST_KEPT, _MOST_KEPT_BYTES = 200, 8_000_000
_PAGE = 200
_MOST_WAITING_THROWS, _MOST_WAITING_DICE = 8, 120
_BYTES_A_DIE = 2000
_BYTES_A_SECOND, _BURST_SECONDS = 5_000_000, 3
_CROWD, _LATE_SECONDS = 50, 0.1
"""A crowd is sent no throw while its results are this late, as on a slow or busy host."""

Answer = TypeVar("Answer")


class Feed:
    """Only rolls with a player are the table's. The log also has what the host rolled alone."""

    def __init__(self, sitting: Sitting, roster: Roster) -> None:
        self._sitting, self._roster = sitting, roster
        self._kept: dict[int, Post] = {}
        self._waiting: list[Rolled] = []
        self._sent_by = 0.0
        """When the throws so far will have gone out, at the rate that is allowed them."""
        self.latest = next(iter(self._newest(1)), 0)

    # From any thread.

    def logged(self, number: int) -> LoggedRoll:
        roll = self.read(lambda log: log.roll(number))
        if roll is None or not roll.player:
            raise Refusal("roll", f"this table has no roll {number}")
        return roll

    def post_of(self, rolled: Rolled) -> Post:
        """Dresses the roll for the table, so it is called before any view hears of it."""
        logged, player = self.logged(rolled.number), self._roster.named(rolled.player)
        rolled.tray = TRAY
        if player is not None:
            rolled.pieces = [replace(piece, dice=player.dice) for piece in rolled.pieces]
        return Post.of(logged, rolled, self._roster.colour_of(rolled.player))

    def page(self, after: int, last: int | None = None) -> list[LoggedRoll]:
        """Whole records, oldest first, up to about a megabyte of them."""
        if last is not None and len(newest := self._newest(max(last, 0) + 1)) > last:
            after = max(after, newest[-1])
        rolls, size = [], 0
        for number in self._numbers_after(after):
            rolls.append(self.logged(number))
            if (size := size + len(rolls[-1].roll)) > 1_000_000:
                break
        return rolls

    def number_of(self, request_id: str) -> int | None:
        return self.read(lambda log: log.number_of(request_id))

    def read(self, query: Callable[[RollLog], Answer]) -> Answer | None:
        with self._sitting.lock:
            return self._sitting.memory.read(query)

    def _newest(self, count: int) -> list[int]:
        return self.read(lambda log: log.shared_numbers(count)) or []

    def _numbers_after(self, after: int) -> list[int]:
        return self.read(lambda log: log.shared_numbers(_PAGE, after)) or []

    def _load(self, number: int) -> Post:
        return self.post_of(self.rolled(self.logged(number)))

    def rolled(self, logged: LoggedRoll) -> Rolled:
        number = logged.number
        try:
            roll = Roll.from_json(logged.roll)
        except DiceError:
            raise Refusal("log", f"roll {number} cannot be read from the log") from None
        notes = [] if logged.was is None else [f"Thrown again. It was {logged.was[:200]}."]
        with self._sitting.lock:
            rolled = Rolled(roll, notes, abs(logged.motion), logged.power, dyer=self._sitting.dyer)
        rolled.number, rolled.player, rolled.typed = number, logged.player, logged.typed
        return rolled

    # On the table's loop.

    def keep(self, post: Post) -> None:
        self._kept[post.logged.number] = post
        self.latest = max(self.latest, post.logged.number)
        while len(self._kept) > _MOST_KEPT or (
            sum(len(each.logged.roll) for each in self._kept.values()) > _MOST_KEPT_BYTES
        ):
            del self._kept[next(iter(self._kept))]

    async def post(self, number: int) -> Post:
        if post := self._kept.get(number):
            return post
        post = await asyncio.to_thread(self._load, number)
        # Meanwhile it may have been revealed. A newer one is kept when it is announced.
        if number not in self._kept and number <= self.latest:
            self.keep(post)
        return self._kept.get(number, post)

    async def missed(self, after: int | None, recent: int, latest: int) -> AsyncIterator[Post]:
        if after is None or after > latest:
            newest = await asyncio.to_thread(self._newest, min(max(recent, 0), MOST_RECENT))
            after = min([latest + 1, *newest]) - 1
        while after < latest and (page := await asyncio.to_thread(self._numbers_after, after)):
            for after in page:
                if after <= latest:
                    try:
                        yield await self.post(after)
                    except Refusal:  # One damaged roll must not shut everyone out.
                        continue

    def has_room(self, rolled: Rolled, viewers: int) -> bool:
        """Whether one more throw can be worked out and sent without delaying results."""
        dice = sum(len(each.pieces) for each in self._waiting)
        now = time.monotonic()
        if len(self._waiting) >= _MOST_WAITING_THROWS or dice > _MOST_WAITING_DICE:
            return False
        is_behind = viewers > _CROWD and time.time() - rolled.time > _LATE_SECONDS
        if is_behind or self._sent_by > now + _BURST_SECONDS:
            return False
        size = viewers * _BYTES_A_DIE * (len(rolled.pieces) + 1)
        self._sent_by = max(self._sent_by, now) + size / _BYTES_A_SECOND
        return True

    def throw(self, rolled: Rolled) -> "asyncio.Task[dict[str, Any]]":
        async def packed() -> dict[str, Any]:
            try:
                thrown = rolled.thrown or await thrower.simulate_here(rolled, TRAY)
            finally:
                self._waiting.remove(rolled)
                rolled.release()
            return await asyncio.to_thread(pack, thrown)

        self._waiting.append(rolled)
        return asyncio.create_task(packed())
