"""Serving our pages: their files, the headers that confine them, and whose requests to take."""

import asyncio
import errno
import gzip
import os
import socket
from collections.abc import Awaitable, Callable, Container
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote, urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from dicehall.web.links import TableError, lan_addresses

Asset = tuple[bytes, str]
"""The content and its media type."""

PAGE = Path(__file__).with_name("page")

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".json": "application/json",
    ".png": "image/png",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Server": "dicehall",
}


class Site:
    """Add routes, then `start` it.

    Each route is served both at the root and under the path of `public_url`, since some proxies
    take that path off and others pass it on. So a page refers to everything by relative address.
    """

    def __init__(self, *, lan: bool = False, public_url: str = "") -> None:
        self._lan, self._public_url, self._public = lan, public_url, urlsplit(public_url)
        self._app = web.Application(middlewares=[self._checked])
        self._app.on_response_prepare.append(_add_headers)
        self._runner = web.AppRunner(self._app, access_log=None, shutdown_timeout=0.5)
        self._names = {*_LOOPBACK, self._public.hostname}
        if lan:
            name = socket.gethostname().lower()
            self._names |= {name, f"{name.partition('.')[0]}.local"}
        self._roots = dict.fromkeys(["/", unquote(self._public.path) or "/"])
        if self._public.path.strip("/"):
            self._app.router.add_get(unquote(self._public.path).rstrip("/"), self._add_slash)
        self.port = 0

    def add(self, path: str, handler: Handler) -> None:
        for root in self._roots:
            self._app.router.add_get(root + path, handler)

    def add_assets(self, path: str, find: Callable[[str], Asset | None]) -> None:
        """Serve `find(name)` at `path` + name. It is called on a thread, and may block."""

        async def serve(request: web.Request) -> web.StreamResponse:
            return await _answer(request, find, request.match_info.get("name", "index.html"))

        self.add(path, serve)
        self.add(path + r"{name:[^/]+\.\w+}", serve)

    def add_folder(self, path: str, folder: Path, only: Container[str] | None = None) -> None:
        """A request only ever picks from the folder's listing, so it can name no other file."""
        files = {file.name: file for file in folder.glob("*") if file.suffix in _TYPES}

        def find(name: str) -> Asset | None:
            file = files.get(name) if only is None or name in only else None
            return (file.read_bytes(), _TYPES[file.suffix]) if file else None

        self.add_assets(path, find)

    async def start(self, port: int, *, or_any: bool = False) -> None:
        await self._runner.setup()
        interface = "0.0.0.0" if self._lan else "127.0.0.1"
        try:
            await web.TCPSite(self._runner, interface, port, backlog=1024).start()
        except OSError as error:
            if or_any:
                await self.start(0)
                return
            await self._runner.cleanup()
            reason = os.strerror(error.errno) if error.errno else str(error)
            cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({reason})"
            raise TableError(
                f"port {port} {cause}: choose another with --port, or --port 0 for any free one"
            ) from None
        self.port = self._runner.addresses[0][1]

    async def stop(self) -> None:
        await self._runner.cleanup()

    def addresses(self) -> list[str]:
        """Where it can be reached, with the likeliest for others first and loopback last."""
        hosts = [*(lan_addresses() if self._lan else ()), "127.0.0.1"]
        own = [f"http://{host}:{self.port}/" for host in hosts]
        return [self._public_url, *own] if self._public_url else own

    @web.middleware
    async def _checked(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """Host keeps out a site whose name was pointed here, and Origin one that calls across."""
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        reached = request.get_extra_info("sockname", ("",))[0]
        if not name or (name not in self._names and name != reached):
            raise web.HTTPForbidden(text=_NOT_OURS.format("Host"))
        ours = (f"http://{host}", f"https://{host}", self._public_origin)
        if origin is not None and origin.lower() not in ours:
            raise web.HTTPForbidden(text=_NOT_OURS.format("Origin"))
        return await handler(request)

    @property
    def _public_origin(self) -> str | None:
        scheme, place = self._public[:2]
        usual_port = ":443" if scheme == "https" else ":80"
        return f"{scheme}://{place.removesuffix(usual_port)}" if place else None

    async def _add_slash(self, _: web.Request) -> web.StreamResponse:
        raise web.HTTPFound(self._public.path)


_NOT_OURS = (
    "The {} of this request is not an address of this table. "
    "Behind a tunnel or a proxy, start dicehall with --public-url and that address.\n"
)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def _answer(
    request: web.Request, find: Callable[[str], Asset | None], name: str
) -> web.Response:
    asset = await asyncio.to_thread(find, name)
    if asset is None:
        raise web.HTTPNotFound
    content, kind = asset
    tag, packed = await asyncio.to_thread(_tagged_and_packed, content)
    headers = {"ETag": f'W/"{tag}"', "Vary": "Accept-Encoding"}
    if any(each.value == tag for each in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", "") and len(packed) < 0.9 * len(content):
        content, headers["Content-Encoding"] = packed, "gzip"
    charset = "utf-8" if kind.startswith("text/") else None
    return web.Response(body=content, content_type=kind, charset=charset, headers=headers)


@lru_cache(maxsize=128)
def _tagged_and_packed(content: bytes) -> tuple[str, bytes]:
    return sha256(content).hexdigest()[:20], gzip.compress(content, 6)
