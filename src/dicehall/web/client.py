"""A connection to a table that mends itself, on a thread of its own."""

import asyncio
import hmac
import json
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import aiohttp

from dicehall.storage.database import data_folder
from dicehall.web.links import TABLE_ID_LENGTH, Link, TableError
from dicehall.web.protocol import PROTOCOL, Done, Hello, Message, Refusal, Request, Welcome, encode

_CONNECT_SECONDS = 15
_ANSWER_SECONDS = 60
_HEARTBEAT = 15
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 3.0
_MOST_BYTES = 64 << 20


def token_for(link: Link, name: str) -> str:
    """The same each week for one name at one table, and of no use at another."""
    path = data_folder() / "seat.key"
    try:
        if not (path.exists() and path.stat().st_size):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            path.write_bytes(secrets.token_hex(32).encode())
        key = path.read_bytes()
    except OSError as error:
        raise TableError(f"cannot keep your seat's key in {path}: {error.strerror}") from None
    seat = f"{link.secret[:TABLE_ID_LENGTH]} {''.join(name.casefold().split())}"
    return hmac.new(key, seat.encode(errors="replace"), "sha256").hexdigest()


class TableClient:
    """`hear` and `on_trouble` are called on its thread. With no name, it watches."""

    welcome: Welcome

    def __init__(self, link: Link, name: str = "", **hello: Any) -> None:
        token = token_for(link, name) if name else ""
        self._link = link
        self._hello = Hello(protocol=PROTOCOL, secret=link.secret, token=token, name=name, **hello)
        self.hear: Callable[[Message], None] = lambda _: None
        self.on_trouble: Callable[[], None] = lambda: None
        self.trouble = "not connected yet"
        """Why requests cannot be sent now; empty while they can."""
        self.is_over = False
        self._pending: dict[str, tuple[Request, Future[Done]]] = {}
        self._outbox: asyncio.Queue[Request] = asyncio.Queue()
        self._veiled: set[int] = set()
        self._after: int | None = None
        self._opened: Future[None] = Future()
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._stay())
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)

    def open(self) -> None:
        """Returns once it has caught up, or raises TableError."""
        self._thread.start()
        self._opened.result()

    def close(self) -> None:
        with suppress(RuntimeError):  # It has ended by itself.
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(_CONNECT_SECONDS)

    def send(self, request: Request) -> Future[Done]:
        """It is sent again after a lost connection. The future raises Refusal or TableError."""
        answer: Future[Done] = Future()
        request = replace(request, id=request.id or secrets.token_hex(8))

        def enqueue() -> None:
            self._pending[request.id] = request, answer
            self._outbox.put_nowait(request)

        try:
            self._loop.call_soon_threadsafe(enqueue)
        except RuntimeError:
            answer.set_exception(TableError(self.trouble))
        return answer

    def ask(self, request: Request) -> Done:
        try:
            return self.send(request).result(_ANSWER_SECONDS)
        except TimeoutError:
            raise TableError("the table has stopped answering; see its log for your roll") from None

    def _run(self) -> None:
        reason = "you have left the table"
        try:
            self._loop.run_until_complete(self._task)
        except asyncio.CancelledError:
            pass
        except TableError as error:
            reason = str(error)
        except (ValueError, TypeError, LookupError, AttributeError):
            reason = f"{self._link.address} does not speak as a dicehall table does"
        finally:
            self.trouble, self.is_over = reason, True
            self._loop.run_until_complete(self._loop.shutdown_default_executor())
            self._loop.close()
            if not self._opened.done():
                self._opened.set_exception(TableError(reason))
            for _, answer in self._pending.values():
                answer.set_exception(TableError(reason))
        self.on_trouble()

    async def _stay(self) -> None:
        pause = _FIRST_PAUSE
        async with aiohttp.ClientSession() as session:
            while True:
                try:
                    await self._connect(session)
                    cause = "it closed the connection"
                except (aiohttp.ClientError, OSError) as error:
                    cause = _cause(error)
                if not self._opened.done():
                    raise TableError(f"cannot reach the table at {self._link.address}: {cause}")
                if not self.trouble:
                    self.trouble, pause = "the table is out of reach; trying again", _FIRST_PAUSE
                    self.on_trouble()
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)

    async def _connect(self, session: aiohttp.ClientSession) -> None:
        async with asyncio.timeout(_CONNECT_SECONDS) as greeting:
            socket = await session.ws_connect(
                self._link.socket, heartbeat=_HEARTBEAT, max_msg_size=_MOST_BYTES
            )
            writer = asyncio.create_task(self._write(socket))
            try:
                async for frame in socket:
                    greeting.reschedule(None)
                    if frame.type is aiohttp.WSMsgType.TEXT:
                        self._take(cast(Message, json.loads(frame.data)))
            finally:
                writer.cancel()
                await socket.close()

    async def _write(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._outbox = asyncio.Queue()
        hello = replace(self._hello, after=self._after, veiled=tuple(self._veiled))
        for request in (hello, *(request for request, _ in self._pending.values())):
            self._outbox.put_nowait(request)
        with suppress(aiohttp.ClientError, OSError):
            while True:
                await socket.send_frame(encode(await self._outbox.get()), aiohttp.WSMsgType.TEXT)

    def _take(self, message: Message) -> None:
        if message["type"] == "error" and message["final"]:
            raise TableError(message["message"])
        if message["type"] == "welcome":
            if message["protocol"] != PROTOCOL:
                raise TableError(
                    f"this table speaks protocol {message['protocol']}, not {PROTOCOL}"
                )
            self.welcome = message
            if (self._after or 0) > message["latest"]:
                self._after = None
        elif message["type"] == "entry":
            self._after = max(self._after or 0, message["number"])
            (self._veiled.add if message["veiled"] else self._veiled.discard)(message["number"])
        elif message["type"] == "ready":
            self._after, self.trouble = max(self._after or 0, self.welcome["latest"]), ""
        self.hear(message)
        if message["type"] == "ready" and not self._opened.done():
            self._opened.set_result(None)
        elif message["type"] == "done" and message["id"] in self._pending:
            self._pending.pop(message["id"])[1].set_result(message)
        elif message["type"] == "error" and message["id"] in self._pending:
            refusal = Refusal(message["code"], message["message"], message["position"])
            self._pending.pop(message["id"])[1].set_exception(refusal)


def _cause(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientResponseError):
        hint = "; its host may need --public-url" if error.status == 403 else ""
        return f"it answered with HTTP {error.status}{hint}"
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its certificate is not trusted"
    if isinstance(getattr(error, "os_error", None), ConnectionRefusedError):
        return "nothing is listening there. Is the host running, with --lan or --public-url?"
    if isinstance(error, TimeoutError):
        return "it does not answer"
    return getattr(error, "strerror", None) or str(error)
