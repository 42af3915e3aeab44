"""One client's WebSocket. Sending never waits, so no client can hold up another."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web

from dicehall.web.protocol import MOST_MESSAGE_BYTES, Error, Message, Refusal, encode

MOST_BACKLOG = 4 << 20
"""Bytes that may wait for a client before it is dropped. It can come back and resume."""
_HEARTBEAT = 30
_CLOSING_SECONDS = 2


class RateLimit:
    """At most so many in any one second."""

    def __init__(self, most: int, what: str) -> None:
        self._times: deque[float] = deque(maxlen=most)
        self._refusal = f"too fast: the limit is {most} {what}"

    def count(self) -> None:
        now = time.monotonic()
        if len(self._times) == self._times.maxlen and now - self._times[0] < 1:
            raise Refusal("rate", self._refusal)
        self._times.append(now)


def error_message(refusal: Refusal, request_id: str = "", *, final: bool = False) -> Error:
    return Error(
        type="error",
        id=request_id,
        code=refusal.code,
        message=refusal.message,
        position=refusal.position,
        final=final,
    )


class _Socket(web.WebSocketResponse):
    async def close(self, *, code: int = WSCloseCode.OK, **rest: Any) -> bool:
        """aiohttp closes the socket by itself at an oversized message, and would not say why."""
        if code == WSCloseCode.MESSAGE_TOO_BIG and not self.closed:
            reason = f"this message is too large: the limit is {MOST_MESSAGE_BYTES:,} bytes"
            with suppress(OSError):
                message = encode(error_message(Refusal("malformed", reason), final=True))
                await self.send_frame(message, WSMsgType.TEXT)
        return await super().close(code=code, **rest)


class Connection:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        # Compression would be done anew for each of hundreds of clients.
        self.socket = _Socket(
            max_msg_size=MOST_MESSAGE_BYTES,
            heartbeat=_HEARTBEAT,
            compress=False,
            timeout=_CLOSING_SECONDS,
        )
        self.backlog = 0
        self.is_open = True
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._writer: asyncio.Task[None] | None = None

    async def open(self) -> None:
        await self.socket.prepare(self._request)

    async def incoming(self) -> AsyncIterator[str | bytes]:
        async for message in self.socket:
            if self.is_open and message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                yield message.data

    def send(self, message: Message | bytes) -> None:
        """It waits in the outbox until `release`."""
        if self.backlog > MOST_BACKLOG:
            self.drop()
        if self.is_open:
            data = message if isinstance(message, bytes) else encode(message)
            self.backlog += len(data)
            self._outbox.put_nowait(data)

    async def send_ahead(self, message: Message | bytes) -> None:
        """Before `release`, send something ahead of the outbox, at the pace that it is read."""
        data = message if isinstance(message, bytes) else encode(message)
        await self.socket.send_frame(data, WSMsgType.TEXT)

    def release(self) -> None:
        self._writer = self._writer or asyncio.create_task(self._write())

    def close(self, refusal: Refusal | None = None, request_id: str = "") -> None:
        """After what is in the outbox. With a refusal, the client is told not to come back."""
        if refusal is not None:
            self.send(error_message(refusal, request_id, final=True))
        self.is_open = False
        self._outbox.put_nowait(None)
        self.release()
        asyncio.get_running_loop().call_later(2 * _CLOSING_SECONDS, self.drop)

    async def closed(self) -> None:
        if self.is_open:
            self.close()
        assert self._writer
        await self._writer

    def drop(self) -> None:
        self.is_open = False
        self._outbox.put_nowait(None)
        if self._request.transport is not None:
            self._request.transport.abort()

    async def _write(self) -> None:
        with suppress(OSError):
            while (data := await self._outbox.get()) is not None:
                await self.send_ahead(data)
                self.backlog -= len(data)
            await self.socket.close()
