"""Hosting a table. Its event loop has a thread of its own, so no screen or game can stall it."""

import asyncio
import random
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import NamedTuple

from aiohttp import web

from dicehall.arena.styles import CLASSIC, Style
from dicehall.dice import DiceError
from dicehall.dice.seeds import Seed
from dicehall.dice.syntax.sheets import Scope
from dicehall.sitting import thrower
from dicehall.sitting.memory import Memory
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.sitting import Sitting
from dicehall.storage.campaigns import campaign_folder
from dicehall.storage.errors import SaveError, SaveInUseError
from dicehall.storage.roll_log import RollLog
from dicehall.web import scenery
from dicehall.web.connection import Connection
from dicehall.web.links import Link, TableError
from dicehall.web.odds_page.service import Admission, OddsPage
from dicehall.web.protocol import MOST_SEATS, MOST_WATCHERS, SOCKET_PATH, USUAL_PORT, Refusal
from dicehall.web.roster import Roster
from dicehall.web.seat_rulebook import sheets_of
from dicehall.web.site import PAGE, Site
from dicehall.web.table import Table
from dicehall.web.visit import visit

_MOST_SOCKETS = 2 * (MOST_SEATS + MOST_WATCHERS)
_REFRESH_SECONDS = 1
_SWITCH_SECONDS = 0.0002
"""Each send gives up the GIL, and would wait the usual 5 ms for a thread that is busy rolling."""


class Hosting(NamedTuple):
    campaign: str = ""
    name: str = ""
    port: int = USUAL_PORT
    lan: bool = False
    public_url: str = ""
    seed: Seed | None = None
    logged: bool = True
    style: Style = CLASSIC


class Server:
    """It serves from when it is made until it is closed. Making it raises TableError."""

    def __init__(self, hosting: Hosting, rulebook: Rulebook) -> None:
        """`rulebook` is the host's own."""
        self._hosting, self.rulebook = hosting, rulebook
        self._site = Site(lan=hosting.lan, public_url=hosting.public_url)
        self._sockets = 0
        with ExitStack() as opened:
            roster, sitting = _open_files(hosting, opened)
            opened.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(_SWITCH_SECONDS)
            _allow_open_files(_MOST_SOCKETS + 200)
            started: Future[tuple[Table, Callable[[], object]]] = Future()
            serving = self._serve(sitting, roster, started)
            thread = threading.Thread(target=asyncio.run, args=[serving], name="table", daemon=True)
            thread.start()
            self.table, stop = started.result()
            opened.callback(thread.join, 10)
            opened.callback(stop)
            self.port = self._site.port
            self.advice = self._advice()
            """On who can reach the link."""
            self.close = opened.pop_all().close

    @property
    def link(self) -> Link:
        return self.table.link

    @property
    def host_link(self) -> Link:
        return Link(self.table.address, self.table.roster.host_secret)

    def _advice(self) -> list[str]:
        site, hosting = self._site, self._hosting
        others = site.addresses()[1:-1]
        if hosting.public_url:
            lines = [f"Point your tunnel or proxy at 127.0.0.1:{site.port}."]
        elif not hosting.lan:
            lines = [
                "Only this computer can reach it. Add --lan to let in your local network, "
                "or --public-url with the address of a tunnel."
            ]
        elif len(site.addresses()) == 1:
            lines = ["This computer is on no network, so only it can reach the table."]
        else:
            lines = ["Anyone on your local network who has the link can join."]
        return lines + [f"It is also at {', '.join(others[:3])}"] * bool(others)

    async def _serve(
        self,
        sitting: Sitting,
        roster: Roster,
        started: "Future[tuple[Table, Callable[[], object]]]",
    ) -> None:
        loop, site, stopping = asyncio.get_running_loop(), self._site, asyncio.Event()
        try:
            table = Table(sitting, roster, lambda: self.rulebook.sheets)
            table.is_seeded, table.felt = self._hosting.seed is not None, self._hosting.style.felt
            site.add(SOCKET_PATH, partial(self._connect, table))
            site.add_assets("scenery/", scenery.asset)
            site.add_folder("", PAGE)
            odds_page = OddsPage(site, partial(_admit_to_odds, table))
            await site.start(self._hosting.port)
            table.address = site.addresses()[0]
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result((table, lambda: loop.call_soon_threadsafe(stopping.set)))
        thrower.warm_up()
        threading.Thread(target=scenery.warm_up, args=[table.felt], daemon=True).start()
        while not stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _REFRESH_SECONDS)
            await table.run(sitting.refresh)
        odds_page.close()
        await table.close()
        await site.stop()

    async def _connect(self, table: Table, request: web.Request) -> web.StreamResponse:
        if self._sockets >= _MOST_SOCKETS:
            raise web.HTTPServiceUnavailable(text="This table has too many connections.\n")
        connection = Connection(request)
        self._sockets += 1
        try:
            await connection.open()
            try:
                await visit(table, connection)
            finally:
                await connection.closed()
        finally:
            self._sockets -= 1
        return connection.socket


def _admit_to_odds(table: Table, secret: str, token: str) -> Admission:
    """A seat has its own sheets there, and a watcher none."""
    member = table.roster.admit(secret, token)
    own = sheets_of(member.sheets) if member else ()
    if member and member.is_host:
        return Admission(Scope((*own, *table.host_scope().sheets)), table.roster.secret)
    return Admission(Scope(own), secret)


def _open_files(hosting: Hosting, opened: ExitStack) -> tuple[Roster, Sitting]:
    try:
        roster = opened.enter_context(Roster(campaign_folder(hosting.campaign) / "table.sqlite"))
        roster.seat_host(hosting.name, hosting.style.dice)
        memory = Memory(hosting.campaign, logged=hosting.logged, strict=True)
        opened.enter_context(closing(memory)).write(RollLog.last_number)
    except SaveInUseError:
        raise TableError(
            "this campaign's table is open already: use that one, or another --campaign"
        ) from None
    except (SaveError, Refusal, DiceError) as error:
        raise TableError(str(error)) from None
    sitting = Sitting(hosting.seed, memory)
    if hosting.seed is None:
        # The usual generator can be foretold from enough of its rolls.
        sitting.rng = random.SystemRandom()
    return roster, sitting


def _allow_open_files(needed: int) -> None:
    """macOS starts a process with only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < needed:
            most = needed if hard < 0 else min(needed, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
