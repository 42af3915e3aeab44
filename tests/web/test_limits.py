"""Each limit and each fault gets a refusal that names it, and costs the others nothing."""

import asyncio
import json
import random
import socket

import pytest

from dicehall.web import protocol
from dicehall.web.links import TableError
from tests.web.fuzzed import SAMPLES, send_to_a_table
from tests.web.hosts import hosted


async def test_fifty_seats(table, connect):
    for number in range(50):
        assert (await connect(table.link, f"P{number}")).greeting["type"] == "ready"
    refused = (await connect(table.link, "One more")).greeting
    assert (refused["code"], refused["message"]) == (
        "full",
        "the table is full: the limit is 50 seats",
    )
    await (await connect(table.host_link)).ask("remove", player="P7")
    assert (await connect(table.link, "One more")).greeting["type"] == "ready"


async def test_five_hundred_watchers(table, connect):
    watchers = await asyncio.gather(*(connect(table.link, wants=[]) for _ in range(501)))
    (refused,) = [each.greeting for each in watchers if each.greeting["type"] == "error"]
    assert refused["code"] == "full" and "500 watchers" in refused["message"]
    await (await connect(table.link, "Mira")).roll("d20")
    for watcher in watchers:
        assert watcher.greeting is refused or await watcher.next("entry")


async def test_five_rolls_a_second_from_a_seat_over_all_its_connections(
    table, connect, monkeypatch
):
    clock = type("Clock", (), {"now": 0.0, "monotonic": lambda self: self.now})()
    monkeypatch.setattr("dicehall.web.connection.time", clock)
    mira, bob = await connect(table.link, "Mira"), await connect(table.link, "Bob")
    tab = await connect(table.link, token=mira.token)
    answers = [await g.ask("enter", line="7", id=str(n)) for n, g in enumerate([mira, tab] * 3)]
    assert [each.get("code") for each in answers] == [None] * 5 + ["rate"]
    assert "5 rolls a second" in answers[-1]["message"]
    assert await mira.ask("enter", line="7", id="0") == answers[0]
    assert await bob.roll("7")
    clock.now = 1
    assert await mira.roll("7")
    floods = [await bob.ask("ping") for _ in range(41)]
    assert "40 requests a second" in floods[-1]["message"] and floods[-2]["type"] == "done"


async def test_a_seat_is_open_in_eight_places(table, connect):
    first = await connect(table.link, "Mira")
    tabs = [await connect(table.link, token=first.token) for _ in range(8)]
    assert "the limit is 8" in (await first.next("error"))["message"]
    assert await tabs[0].roll("d6")


async def test_a_sheet_of_200_kb(table, connect):
    mira, start = await connect(table.link, "Mira"), "def x = 1 #"
    text = start + "é" * 99_994 + "."
    assert len(text.encode()) == 200_000
    assert (await mira.ask("sheet", text=text))["type"] == "done"
    for more in ({"text": text + "."}, {"name": "b.dice", "text": "def y = 2"}):
        refused = await mira.ask("sheet", **more)
        assert refused["code"] == "sheet" and "the limit is 200 kB" in refused["message"]
    assert "200 kB" in (await mira.ask("enter", line="def y = 2"))["message"]
    assert (await mira.ask("sheet", base64="UEsDBA=="))["message"].startswith("this is a document")


@pytest.mark.parametrize(
    ("line", "limit"),
    [("10001d6", "10,000"), ("1+" * 1500 + "1", "2,000"), ("/init " + "a," * 9000, "2,000")],
    ids=["dice", "length", "command"],
)
async def test_the_limits_of_a_roll(table, connect, line, limit):
    refused = await (await connect(table.link, "Mira")).ask("enter", line=line)
    assert f"the limit is {limit}" in refused["message"]


async def test_a_large_roll_is_a_small_entry(table, connect):
    mira = await connect(table.link, "Mira")
    for line in ("5000d6", "500x 3d6 vs 9"):
        entry = await mira.roll(line)
        assert len(json.dumps(entry)) < 40_000 and not entry["throw"]


async def test_one_heavy_roll_holds_up_nobody(table, connect):
    mira, bob = await connect(table.link, "Mira"), await connect(table.link, "Bob")
    await mira.send("enter", line="def f(n) = if n then d2 + f(n-1) + f(n-1) else 0; f(12)")
    await asyncio.sleep(0.05)
    assert (await bob.roll("d20"))["number"] == 1
    assert (await bob.next("entry", player="Mira"))["number"] == 2


async def test_a_busy_table_leaves_out_throws_and_never_results(table, connect, unhurried):
    mira = await connect(table.link, "Mira")
    for _ in range(6):
        await mira.send("enter", line="60d4")
    await mira.next("entry", number=6)
    promised = [each["number"] for each in mira.all("entry") if each["throw"]]
    assert len(mira.all("entry")) == 6 and 0 < len(promised) < 6
    for number in promised:
        assert (await mira.next("throw", number=number))["throw"]


async def test_a_client_that_does_not_read_is_dropped(table, connect, unhurried):
    mira, slow = await connect(table.link, "Mira"), await connect(table.link, "Slow")
    await mira.roll("10000d6")
    for _ in range(40):
        await slow.send("log")
    while True:
        players = (await mira.next("players"))["players"]
        if {"name": "Slow", "present": False}.items() <= players[-1].items():
            break
    assert await mira.roll("d6")
    assert len((await connect(table.link, token=slow.token, after=1)).all("entry")) == 1


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "a JSON object"),
        ('{"type": ["enter"]}', "type is one of"),
        ('{"type": "request"}', "type is one of"),
        ('{"type": "enter"}', "needs a field called line"),
        ('{"type": "enter", "line": 3}', "the line of enter"),
        ('{"type": "enter", "line": "\\ud800"}', "the line of enter"),
        ('{"type": "enter", "line": "d6", "power": NaN}', "the power of enter"),
        ('{"type": "replay", "number": true}', "the number of replay"),
        ('{"type": "replay", "number": 1e400}', "the number of replay"),
        ('{"type": "replay", "number": 99999999999999999999}', "the number of replay"),
        ('{"type": "rethrow", "number": 1, "places": [[0]]}', "the places of rethrow"),
        ('{"type": "sheet", "base64": "é"}', "base64"),
        ('{"type": "ping", "id": 7}', "an id is text"),
        ('{"type": "hello", "protocol": 1, "secret": ""}', "hello comes once"),
    ],
    ids=lambda text: text[:30],
)
async def test_a_malformed_message_is_named_and_play_goes_on(table, connect, text, told):
    mira = await connect(table.link, "Mira")
    await mira.socket.send_str(text)
    error = await mira.next("error")
    assert (error["code"], error["final"]) == ("malformed", False) and told in error["message"]
    assert await mira.roll("7")


async def test_an_oversized_message(table, connect):
    mira = await connect(table.link, "Mira")
    await mira.socket.send_str(" " * (protocol.MOST_MESSAGE_BYTES + 1))
    error = await mira.next("error")
    assert error["final"] and "the limit is 1,000,000 bytes" in error["message"]
    assert await (await connect(table.link, token=mira.token)).roll("7")


@pytest.mark.parametrize(("theirs", "older"), [(2, "the host"), (0, "this client")])
async def test_another_protocol_is_refused_by_name(table, connect, theirs, older):
    refused = (await connect(table.link, protocol=theirs, wants="changed since")).greeting
    assert (refused["code"], refused["final"]) == ("version", True)
    assert f"protocol 1, not protocol {theirs}: upgrade dicehall on {older}" in refused["message"]


async def test_on_a_full_disk_nothing_is_rolled_until_there_is_room(table, connect, private_home):
    def allow(pages):
        table.table.feed.read(lambda log: log.run(f"PRAGMA max_page_count = {pages}"))

    mira, watcher = await connect(table.link, "Mira"), await connect(table.link)
    table.table.on_trouble = (troubles := []).append
    allow(1)
    for line in ("500d6", "hp -= 500d6"):
        refused = await mira.ask("enter", line=line)
        assert refused["code"] == "log" and "disk is full" in refused["message"]
    assert str(private_home) in troubles[0] and str(private_home) not in "".join(mira.raw)
    allow(100_000)
    assert (await mira.roll("500d6"))["number"] == 1
    await watcher.ask("ping")
    assert len(watcher.all("entry")) == len(watcher.all("tracker")) == 1


def test_a_port_in_use(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, out, err = run("--share", "--json", "--port", str(port))
    assert (code, out) == (2, "")
    assert err.startswith(f"dicehall: port {port} is in use: choose another with --port")
    with hosted():  # It has let go of the campaign.
        pass


def test_a_campaign_has_one_table(table):
    with pytest.raises(TableError, match="open already"), hosted():
        pass


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_the_fuzzers_samples_and_a_few_of_their_mutants(sample):
    assert send_to_a_table(sample.encode())
    rng = random.Random(1)
    for _ in range(10):
        mutant = bytearray(sample.encode())
        mutant[rng.randrange(len(mutant))] = rng.choice(b'"0-9d[]x\\\xff')
        send_to_a_table(bytes(mutant))
