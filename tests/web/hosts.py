"""Real hosts on loopback, as a process or in this one, and a bare client to talk to them."""

import asyncio
import itertools
import json
import secrets
import subprocess
import sys
from contextlib import asynccontextmanager, closing, contextmanager
from types import SimpleNamespace

import aiohttp

from dicehall.dice.syntax.sheets import GAMES_ONLY
from dicehall.sitting.rulebook import Rulebook
from dicehall.web.server import Hosting, Server

PATIENCE = 60
"""Only there to end a test that has gone wrong."""


@contextmanager
def hosted(scope=GAMES_ONLY, **hosting):
    """A table in this process: `str(server.link)`, `str(server.host_link)`, `server.table`."""
    with closing(Server(Hosting(**{"port": 0} | hosting), Rulebook(scope))) as server:
        yield server


@contextmanager
def host_process(*arguments, port=0, **popen):
    """`dicehall --share --json`: gives its `link`, `host_link`, `port` and `process`."""
    command = [sys.executable, "-m", "dicehall", "--share", "--json", f"--port={port}", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **popen) as process:
        try:
            links = json.loads(process.stdout.readline())
            port = port or int(links["link"].split("/")[2].rpartition(":")[2])
            yield SimpleNamespace(**links, port=port, process=process)
        finally:
            process.terminate()


class Guest:
    """It shares no code with the real client. `heard` has every message, and `raw` their text."""

    _ids = itertools.count()

    def __init__(self, socket, token):
        self.socket, self.token, self.heard, self.raw = socket, token, [], []
        self._taken = set()

    async def read(self):
        """None once the host has closed the socket."""
        message = await asyncio.wait_for(self.socket.receive(), PATIENCE)
        if message.type is not aiohttp.WSMsgType.TEXT:
            return None
        self.raw.append(message.data)
        self.heard.append(json.loads(message.data))
        return self.heard[-1]

    async def next(self, *types, **fields):
        """The first such message that no earlier call has given."""
        place = -1
        while True:
            place += 1
            assert place < len(self.heard) or await self.read(), f"closed after {self.heard[-1:]}"
            message = self.heard[place]
            fits = message["type"] in types and fields.items() <= message.items()
            if fits and place not in self._taken:
                self._taken.add(place)
                return message

    async def send(self, type, **fields):
        fields.setdefault("id", f"r{next(self._ids)}")
        await self.socket.send_json({"type": type, **fields})
        return fields["id"]

    async def ask(self, type, **fields):
        """The `done` or `error` that answers it."""
        return await self.next("done", "error", id=await self.send(type, **fields))

    async def roll(self, line, **fields):
        done = await self.ask("enter", line=line, **fields)
        assert done["type"] == "done", done
        return await self.next("entry", number=done["number"])

    def all(self, type):
        return [message for message in self.heard if message["type"] == type]


@asynccontextmanager
async def guests(**session):
    """Gives `await connect(link, name)`. With no name, it watches."""
    connector = aiohttp.TCPConnector(limit=0, **session)
    async with aiohttp.ClientSession(connector=connector) as client:

        async def connect(link, name="", *, token=None, headers=None, **hello):
            address, _, secret = str(link).partition("#key=")
            socket = await client.ws_connect(f"{address}socket", headers=headers, max_msg_size=0)
            guest = Guest(socket, secrets.token_hex(16) if token is None else token)
            fields = {"protocol": 1, "secret": secret, "token": guest.token, "name": name}
            await guest.send("hello", **fields | hello)
            guest.greeting = await guest.next("ready", "error")
            return guest

        yield connect
