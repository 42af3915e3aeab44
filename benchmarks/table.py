"""A shared table on loopback: `python benchmarks/table.py [SECONDS]`. Linux only, for /proc.

First three players take turns at 10d6. Then 50 seats make 10 rolls a second between them for 500
watchers. The host is a process of its own, and all the clients share this one, so their time to
read is in every figure. The baseline is a ping from a seat, under the same load.
"""

import asyncio
import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import quantiles

import aiohttp
from processes import cpu_seconds, megabytes

SEATS, WATCHERS, ROLLS_A_SECOND = 50, 500, 10
LINES = ("d20+5 vs 15", "2d20kh1+7", "10d6", "2d6+4", "dnd_attack(7, 15, 2d6, 4)", "4d6dl1")
ENTRY, THROW = '{"type":"entry","number":', '{"type":"throw","number":'


class Client:
    def __init__(self, socket):
        self.socket, self.entries, self.throws, self.answers = socket, [], {}, {}
        self.largest_throw, self.ready = 0, asyncio.Event()
        self.reader = asyncio.create_task(self.read())

    async def read(self):
        async for message in self.socket:
            text, now = message.data, time.perf_counter()
            if text.startswith((ENTRY, THROW)):
                number = int(text[len(ENTRY) : text.index(",", len(ENTRY))])
                if text.startswith(ENTRY):
                    self.entries.append((number, now))
                else:
                    self.throws[number] = now
                    self.largest_throw = max(self.largest_throw, len(text))
            elif text.startswith(('{"type":"done"', '{"type":"error"')):
                answer = json.loads(text)
                assert answer["type"] == "done", answer
                self.answers.pop(answer["id"]).set_result(answer["number"])
            elif text.startswith('{"type":"ready"'):
                self.ready.set()

    async def ask(self, kind, **fields):
        """When it was sent and answered, and the number of its roll."""
        key, sent = secrets.token_hex(8), time.perf_counter()
        answer = self.answers[key] = asyncio.get_running_loop().create_future()
        await self.socket.send_json({"type": kind, "id": key, **fields})
        number = await asyncio.wait_for(answer, 30)
        return sent, time.perf_counter(), number


async def join(session, link, name=""):
    address, _, secret = link.partition("#key=")
    client = Client(await session.ws_connect(f"{address}socket"))
    hello = {"protocol": 1, "secret": secret, "token": secrets.token_hex(16), "name": name}
    await client.socket.send_json({"type": "hello", "recent": 0, **hello})
    await asyncio.wait_for(client.ready.wait(), 30)
    return client


def spread(seconds):
    cuts = quantiles(seconds, n=100, method="inclusive")
    median, high, worst = (round(1000 * each) for each in (cuts[49], cuts[94], max(seconds)))
    return f"median {median} ms, 95th percentile {high}, worst {worst}"


def megabytes_with_children(pid):
    children = "".join(p.read_text() for p in Path(f"/proc/{pid}/task").glob("*/children")).split()
    total = megabytes(pid)
    for child in children:
        with suppress(OSError, IndexError):  # It has just ended.
            total += megabytes(child)
    return total


async def quiet_table(players, rolls):
    delays = []
    for turn in range(rolls):
        sent, _, number = await players[turn % len(players)].ask("enter", line="10d6")
        await asyncio.sleep(0.3)
        async with asyncio.timeout(30):
            while not all(number in each.throws for each in players):
                await asyncio.sleep(0.01)
        delays.append(max(each.throws[number] for each in players) - sent)
    print(f"10d6, from sending it until all 3 players have its throw: {spread(delays)}")
    print(f"  the largest of {rolls} throws is {players[0].largest_throw / 1000:.0f} kB")


async def full_table(seats, everyone, seconds, pid):
    for client in everyone:
        client.entries.clear()
        client.throws.clear()
    rng, rolls, pings, memory = random.Random(1), [], [], []
    start, cpu, own = time.perf_counter(), cpu_seconds(pid), time.process_time()
    for turn in range(seconds * ROLLS_A_SECOND):
        await asyncio.sleep(start + turn / ROLLS_A_SECOND - time.perf_counter())
        seat, line = seats[turn % SEATS], rng.choice(LINES)
        rolls.append(asyncio.create_task(seat.ask("enter", line=line)))
        if turn % ROLLS_A_SECOND == 0:
            pings.append(asyncio.create_task(rng.choice(seats).ask("ping")))
            pings.append(asyncio.create_task(rng.choice(seats).ask("hint", line=line, cursor=0)))
            memory.append(megabytes_with_children(pid))
    sent = {number: when for when, _, number in await asyncio.gather(*rolls)}
    host, clients = (cpu_seconds(pid) - cpu) / seconds, (time.process_time() - own) / seconds
    for batch in range(0, len(everyone), 50):  # An answer comes after all that was queued.
        await asyncio.gather(*(client.ask("ping") for client in everyone[batch : batch + 50]))
    whole = sum([n for n, _ in client.entries] == sorted(sent) for client in everyone)
    last = {}
    for client in everyone:
        for number, when in client.entries:
            last[number] = max(last.get(number, 0), when)
    print(f"{len(sent):,} rolls in {seconds} s, from {SEATS} seats, with {WATCHERS} watchers")
    print(f"  every result, in order, at {whole} of {len(everyone)} clients")
    print(
        f"  from sending until the last client has it: {spread([last[n] - sent[n] for n in sent])}"
    )
    baseline = [back - out for out, back, _ in (await asyncio.gather(*pings))[::2]]
    print(f"  baseline, one client's ping: {spread(baseline)}")
    print(f"  throws sent: {len(everyone[-1].throws)}")
    print(f"  share of a core: the host {host:.0%}, the clients {clients:.0%}")
    fifths = ", ".join(f"{memory[(len(memory) - 1) * part // 5]:.0f}" for part in range(1, 6))
    print(f"  the host's memory after each fifth, with its odds process: {fifths} MB")
    return whole == len(everyone)


async def measure(link, pid, seconds):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        seats = [await join(session, link, f"Player {n}") for n in range(3)]
        await asyncio.sleep(2)  # While the host draws its scenery.
        await quiet_table(seats, min(max(seconds, 20), 100))
        seats += [await join(session, link, f"Player {n}") for n in range(3, SEATS)]
        watchers = await asyncio.gather(*(join(session, link) for _ in range(WATCHERS)))
        return await full_table(seats, seats + watchers, seconds, pid)


if __name__ == "__main__":
    duration = max(int(sys.argv[1]), 2) if len(sys.argv) > 1 else 300
    command = [sys.executable, "-m", "dicehall", "--share", "--json", "--port=0"]
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home, "DICE_WEBHOOK": ""}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as host:
            try:
                link = json.loads(host.stdout.readline())["link"]
                is_whole = asyncio.run(measure(link, host.pid, duration))
            finally:
                host.terminate()
    sys.exit(not is_whole)
