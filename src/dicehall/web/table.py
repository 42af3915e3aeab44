"""Who is at a table, and what each of them is told. This all runs on the table's event loop."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from dicehall.arena.styles import CLASSIC
from dicehall.dice.syntax.sheets import Scope
from dicehall.sitting.outcomes import Changed, Outcome, Rolled
from dicehall.sitting.sitting import LocalSeat, Sitting
from dicehall.web import protocol
from dicehall.web.connection import Connection, RateLimit
from dicehall.web.entries import Post, controls, sees, tracker
from dicehall.web.feed import Feed
from dicehall.web.links import Link, qr_rows
from dicehall.web.odds_pool import OddsPool
from dicehall.web.protocol import MOST_SEATS, Notice, Player, Players, Refusal, Thrown, encode
from dicehall.web.roster import COLOURS, Member, Roster
from dicehall.web.seat_rulebook import SeatRulebook

_ROLL_CALL_SECONDS = 0.1
"""Comings and goings within this time are told together."""
_SLOW_BACKLOG = 500_000
"""A client with this much still to read is spared throws."""

Answer = TypeVar("Answer")


@dataclass(eq=False)
class Client:
    connection: Connection
    secret: str
    token: str
    wants: Collection[str]
    member: Member | None = None

    @property
    def is_host(self) -> bool:
        return self.member is not None and self.member.is_host


@dataclass(eq=False)
class Place:
    """A member's seat in the sitting, which all of their connections share."""

    seat: LocalSeat
    rulebook: SeatRulebook
    rate: RateLimit = field(
        default_factory=partial(RateLimit, protocol.ROLLS_A_SECOND, "rolls a second from a seat")
    )


class Table:
    def __init__(self, sitting: Sitting, roster: Roster, host_scope: Callable[[], Scope]) -> None:
        self.sitting, self.roster, self.host_scope = sitting, roster, host_scope
        self.address, self.felt, self.is_seeded = "", CLASSIC.felt, False
        self.feed, self.odds = Feed(sitting, roster), OddsPool()
        self.clients: dict[Client, None] = {}
        """Oldest first."""
        self.places: dict[str, Place] = {}
        self.turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By the member's id, like `places`. A seat does one thing at a time."""
        self.has_arena = False
        self.roll_call = self._roll_call()
        self.on_open_roll: Callable[[Rolled], None] = lambda _: None
        self.on_reveal: Callable[[Rolled], None] = lambda _: None
        self.on_trouble: Callable[[str], None] = lambda _: None
        """These two are for the host's own screen, which has no connection."""
        self.state = sitting.table
        self._loop = asyncio.get_running_loop()
        # A thread for each seat, so that one heavy roll waits for no other.
        self._threads = ThreadPoolExecutor(MOST_SEATS + 2, "seat")
        self._tasks: set[asyncio.Task[Any]] = set()
        self._is_roll_call_due = False
        sitting.listeners.append(self._hear)

    @property
    def link(self) -> Link:
        return Link(self.address, self.roster.secret)

    def link_message(self) -> protocol.Link:
        return protocol.Link(type="link", link=str(self.link), qr=qr_rows(self.link))

    async def run(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        return await self._loop.run_in_executor(self._threads, work, *arguments)

    def start(self, work: Coroutine[Any, Any, Answer]) -> "asyncio.Task[Answer]":
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        """Clients are not told to stay away, so they come back when the host does."""
        self.sitting.listeners.remove(self._hear)
        self.send_away(self.clients, None)
        self.odds.close()
        await asyncio.to_thread(self._threads.shutdown)

    def clients_of(self, member: Member | None) -> list[Client]:
        key = member and member.id
        return [each for each in self.clients if (each.member and each.member.id) == key]

    def tell(self, clients: Iterable[Client], message: protocol.Message) -> None:
        data = encode(message)
        for client in clients:
            client.connection.send(data)

    def send_away(self, clients: Iterable[Client], refusal: Refusal | None) -> None:
        for client in list(clients):
            client.connection.close(refusal)
            self.clients.pop(client, None)
        self.call_the_roll()

    def call_the_roll(self) -> None:
        def call() -> None:
            self._is_roll_call_due = False
            if (players := self._roll_call()) != self.roll_call:
                self.roll_call = players
                self.tell(self.clients, players)

        if not self._is_roll_call_due:
            self._is_roll_call_due = True
            # Each of hundreds is told of each of the others.
            self._loop.call_later(_ROLL_CALL_SECONDS * (1 + len(self.clients) / 20), call)

    def tracker_for(self, is_host: bool) -> protocol.Tracker:
        return tracker(self.state if is_host else self.state.for_players())

    # The host's powers, and revealing. These write to the disk, on the thread of whoever asks.

    def reveal(self, member: Member, number: int) -> None:
        with self.sitting.lock:
            if not controls(member, logged := self.feed.logged(number)):
                raise Refusal("forbidden", "only its roller and the host can reveal a roll")
            if not logged.is_secret:
                return
            self.sitting.memory.write(lambda log: log.reveal(number, time.time()))
        self.soon(lambda: self.start(self._post_again(number)))

    def remove(self, name: str) -> str:
        self.roster.remove(member := self.roster.player(name))
        self.soon(self._unseat, member, Refusal("removed", "the host has removed you"))
        return f"{member.name} is removed. /newlink keeps them from joining again."

    def release(self, name: str) -> str:
        self.roster.release(member := self.roster.player(name))
        self.soon(self._unseat, member, Refusal("removed", "the host has released your seat"))
        return f"The next to join as {member.name} takes that seat, with its sheets."

    def replace_link(self) -> str:
        def tell() -> None:
            self.send_away(self.clients_of(None), Refusal("link", "the host has replaced the link"))
            self.tell(self.clients_of(self.roster.host), self.link_message())

        self.roster.replace_link()
        self.soon(tell)
        return "The link is replaced. Those who have a seat keep it."

    def _unseat(self, member: Member, refusal: Refusal) -> None:
        self.send_away(self.clients_of(member), refusal)
        if place := self.places.pop(member.id, None):
            self.start(self.run(self.sitting.leave, place.seat))

    # From the sitting to the clients.

    def soon(self, call: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # The table has closed.
            self._loop.call_soon_threadsafe(call, *arguments)

    def _hear(self, outcome: Outcome) -> None:
        """On the thread of whoever made it, in the log's order, which the loop's queue keeps."""
        if isinstance(outcome, Rolled):
            post = self.feed.post_of(outcome)
            outcome.hold()
            self.soon(self._post, post, outcome)
        elif isinstance(outcome, Changed):
            self.soon(self._change, outcome)

    def _post(self, post: Post, rolled: Rolled, *, thrown: bool = True) -> None:
        self.feed.keep(post)
        viewers = {
            client
            for client in self.clients
            if "throws" in client.wants
            and sees(client.member, post.logged)
            and client.connection.backlog < _SLOW_BACKLOG
        }
        is_watched = viewers or self.has_arena
        if thrown and rolled.pieces and is_watched and self.feed.has_room(rolled, len(viewers)):
            self.start(self._send_throw(rolled.number, self.feed.throw(rolled), viewers))
        else:
            viewers = set()
            rolled.release()
        for client in self.clients:
            form = {"throw": client in viewers, "record": "records" in client.wants}
            client.connection.send(post.encoded(client.member, **form))
        if not post.logged.is_secret:
            self.on_open_roll(rolled)

    async def _post_again(self, number: int) -> None:
        post = (await self.feed.post(number)).revealed(await self.run(self.feed.logged, number))
        rolled = post.rolled or await self.run(self.feed.rolled, post.logged)
        rolled.hidden = False
        self._post(post, rolled, thrown=False)
        self.on_reveal(rolled)

    async def _send_throw(
        self, number: int, coming: "asyncio.Task[dict[str, Any]]", viewers: Collection[Client]
    ) -> None:
        message = Thrown(type="throw", number=number, throw=None)
        try:
            message["throw"] = await coming
        finally:  # Whatever went wrong, nobody is left waiting for it.
            self.tell(viewers, message)

    def _change(self, changed: Changed) -> None:
        before = {is_host: self.tracker_for(is_host) for is_host in (True, False)}
        self.state = changed.table
        for is_host, seen in ((True, changed), (False, changed.for_players())):
            clients = [client for client in self.clients if client.is_host == is_host]
            if (after := self.tracker_for(is_host)) != before[is_host]:
                self.tell(clients, after)
            if seen.notes:
                colour, lines = self.roster.colour_of(seen.player), list(seen.notes)
                self.tell(
                    clients,
                    Notice(
                        type="notice",
                        player=seen.player,
                        colour=colour,
                        typed=seen.typed,
                        lines=lines,
                    ),
                )

    def _roll_call(self) -> Players:
        present = {client.member.id for client in self.clients if client.member}
        players = [
            Player(
                name=each.name,
                colour=COLOURS[each.colour],
                host=each.is_host,
                present=each.id in present or (each.is_host and self.has_arena),
            )
            for each in self.roster.members.values()
        ]
        players.sort(key=lambda player: not player["host"])
        return Players(type="players", players=players, watchers=len(self.clients_of(None)))
