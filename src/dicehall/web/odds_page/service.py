"""The odds page on a Site: its files, and a socket on which only the latest question counts."""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from aiohttp import web

from dicehall.chance.budget import MAX_SECONDS
from dicehall.dice.syntax.sheets import Scope
from dicehall.web.connection import Connection, RateLimit, error_message
from dicehall.web.odds_page.messages import MOST_CHARACTERS, REQUESTS, Hello, Question
from dicehall.web.odds_page.workers import Workers
from dicehall.web.protocol import SOCKET_PATH, Refusal
from dicehall.web.site import PAGE, Site
from dicehall.web.validation import id_in, read_object, read_request

PATH = "odds/"
MOST_PAGES = 100
_HELLO_SECONDS = 10
_REQUESTS_A_SECOND = 40
_PATIENCE = 0.4
"""How long an outdated question may run on. Starting a new process takes about as long."""


class Admission(NamedTuple):
    scope: Scope
    """The sheets that this visitor may use."""
    secret: str
    """For the page's address, which people copy. So it is never the host's."""


Admit = Callable[[str, str], Admission]
"""From a link's secret and a seat's token. Raises Refusal."""


class OddsPage:
    """Make it on the site's event loop, before the site starts."""

    def __init__(
        self,
        site: Site,
        admit: Admit,
        start: Mapping[str, str] | None = None,
        seconds: float = MAX_SECONDS,
    ) -> None:
        """`start` is what an address without a text stands for, where there is no table."""
        self._admit, self._start = admit, start
        self._overridden = tuple(key[1:] for key in start or () if key.startswith("@"))
        self._workers, self._connections = Workers(seconds), set[Connection]()
        site.add(PATH + SOCKET_PATH, self._connect)
        site.add_folder(PATH, PAGE / "odds")

    def close(self) -> None:
        for connection in self._connections:
            connection.drop()
        self._workers.close()

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        if len(self._connections) >= 2 * MOST_PAGES:
            raise web.HTTPServiceUnavailable(text="Too many odds pages are open.\n")
        self._connections.add(connection := Connection(request))
        try:
            await connection.open()
            connection.release()
            try:
                await self._visit(connection)
            except Refusal as refusal:
                connection.close(refusal)
            except (OSError, StopAsyncIteration):  # Gone, or silent.
                pass
            await connection.closed()
        finally:
            self._connections.discard(connection)
        return connection.socket

    async def _visit(self, connection: Connection) -> None:
        incoming, rate = connection.incoming(), RateLimit(_REQUESTS_A_SECOND, "requests a second")
        async with asyncio.timeout(_HELLO_SECONDS):
            hello = read_request(read_object(await anext(incoming)), REQUESTS)
        if not isinstance(hello, Hello):
            raise Refusal("link", "the first message must be a hello with the link's secret")
        secret, admission = self._admitted(hello)
        if len(self._connections) > MOST_PAGES:
            raise Refusal("full", f"too many odds pages are open: the limit is {MOST_PAGES}")
        connection.send(_encoded(type="ready", secret=admission.secret, start=self._start))
        asker = _Asker(self._workers, connection)
        try:
            async for text in incoming:
                # Each time, since the host may have removed the player or replaced the link.
                scope, request_id = self._admit(secret, hello.token).scope, ""
                try:
                    request_id = id_in(data := read_object(text))
                    rate.count()
                    if isinstance(request := read_request(data, REQUESTS), Question):
                        asker.ask(replace(request, overridden=self._overridden), scope)
                    connection.send(_encoded(type="done", id=request_id))
                except Refusal as refusal:
                    connection.send(error_message(refusal, request_id))
                await asyncio.sleep(0)
        finally:
            asker.close()

    def _admitted(self, hello: Hello) -> tuple[str, Admission]:
        *others, last = hello.secrets[:4] or ("",)
        for secret in others:
            with suppress(Refusal):
                return secret, self._admit(secret, hello.token)
        return last, self._admit(last, hello.token)


class _Asker:
    """One page's questions. It has at most one at work or waiting, however fast they come."""

    def __init__(self, workers: Workers, connection: Connection) -> None:
        self._workers, self._send = workers, connection.send
        self._next: tuple[Question, Scope] | None = None
        self._task: asyncio.Task[None] | None = None

    def ask(self, question: Question, scope: Scope) -> None:
        is_first_to_outdate, self._next = self._next is None, (question, scope)
        if len(question.text) > MOST_CHARACTERS:
            self._next = None
            self.close()
            limit = f"{MOST_CHARACTERS:,} characters"
            raise Refusal("malformed", f"this text is too long: the limit is {limit}")
        if self._task is None:
            self._begin()
        elif is_first_to_outdate:
            # A quick one is left to finish, so that the charts follow a slider as it is dragged.
            asyncio.get_running_loop().call_later(_PATIENCE, self._task.cancel)

    def close(self) -> None:
        self._next = None
        if self._task is not None:
            self._task.cancel()

    def _begin(self, _: object = None) -> None:
        asked, self._next, self._task = self._next, None, None
        if asked is not None:
            self._task = asyncio.create_task(self._answer(*asked))
            self._task.add_done_callback(self._begin)

    async def _answer(self, question: Question, scope: Scope) -> None:
        if self._workers.are_busy:
            self._send(_encoded(type="queued", id=question.id))
        try:
            self._send(await self._workers.answer(question, scope))
            return
        except TimeoutError:
            limit = self._workers.most_seconds
            message = f"this is too much to work out: it was stopped after {limit:g} seconds"
        except ChildProcessError as error:
            message = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The odds page has met a bug in dicehall")
            message = "this met a bug in dicehall"
        self._send(_encoded(type="failed", id=question.id, message=message))


def _encoded(**message: object) -> bytes:
    return json.dumps(message).encode()
