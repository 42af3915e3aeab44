"""Who may see and do what."""

import json
import re
import stat
import sys

import aiohttp
import pytest

from dicehall.dice.syntax.sheets import Scope, file_sheets
from dicehall.sitting.memory import Memory
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.sitting import Sitting
from dicehall.storage.campaigns import campaign_folder
from tests.web.hosts import hosted

pytestmark = pytest.mark.usefixtures("unhurried")
SECRET_ROLL = '/hide let x = d6; label: d{"xyzzy"}, amount: x + 987650 # plugh'
VEILED = {"type", "number", "time", "player", "colour", "hidden", "veiled", "record"}
TRACES = "xyzzy|98765|plugh|d6|label"


async def everything_that_it_can_ask(guest, number):
    await guest.ask("replay", number=number)
    await guest.ask("reveal", number=number)
    await guest.ask("log")
    for line in (f"/reveal {number}", "last", "last + 1", "/reveal"):
        await guest.ask("enter", line=line)
        await guest.ask("hint", line=line, cursor=2)
    return re.sub(r'"time":[\d.]+', "", "".join(guest.raw))


async def test_no_byte_of_a_hidden_roll_reaches_the_others_until_it_is_revealed(table, connect):
    wants = ["throws", "records"]
    mira, host = await connect(table.link, "Mira"), await connect(table.host_link)
    others = [await connect(table.link, name, wants=wants) for name in ("Bob", "")]
    entry = await mira.roll(SECRET_ROLL)
    number = entry["number"]
    assert entry["hidden"] and await host.next("entry") == entry
    assert await host.next("throw") == await mira.next("throw")
    others.append(await connect(table.link, "Late", after=0, veiled=[number], wants=wants))
    for other in others:
        told = await everything_that_it_can_ask(other, number)
        assert not re.search(TRACES, told.replace("46ccd6", "")) and not other.all("throw")
        (veiled,) = other.all("entry")
        assert set(veiled) == VEILED
    assert (await mira.ask("enter", line="/reveal"))["notes"] == ["Everyone can see roll 1."]
    for other in others:
        assert (await other.next("entry", veiled=False))["result"] == entry["result"]
    slept = await connect(table.link, after=number, veiled=[number, 77])
    assert [(e["number"], e["hidden"], e["typed"]) for e in slept.all("entry")] == [
        (number, False, SECRET_ROLL)
    ]


async def test_hidden_rolls_are_alike_in_size(table, connect):
    mira, bob = await connect(table.link, "Mira"), await connect(table.link, "Bob")
    for line in ("/hide d4", "/hide 50d100 vs 9 # a long story", "last + d4"):
        await mira.roll(line)
    await bob.ask("ping")
    assert len({json.dumps(e | {"time": 0, "number": 0}) for e in bob.all("entry")}) == 1


async def test_a_hidden_roll_stays_hidden_after_a_restart_and_from_an_heir_to_the_name(connect):
    with hosted() as table:
        mira = await connect(table.link, "Mira")
        await mira.roll(SECRET_ROLL)
    with hosted() as table:
        assert not (await connect(table.link, token=mira.token)).all("entry")[0]["veiled"]
        await (await connect(table.host_link)).ask("remove", player="mira")
        heir = await connect(table.link, "Mira", wants=["records"])
        assert not re.search("xyzzy|98765", await everything_that_it_can_ask(heir, 1))


async def test_the_hosts_sheets_hidden_counters_and_rolls_alone_stay_with_the_host(
    connect, tmp_path
):
    memory = Memory()
    Sitting(1, memory).join(Rulebook(Scope())).enter("d20 # xyzzy")
    memory.close()
    (sheet := tmp_path / "boss.dice").write_text("def plugh = 98765", "utf-8")
    with hosted(Scope(file_sheets([str(sheet)]))) as table:
        host, bob = await connect(table.host_link), await connect(table.link, "Bob")
        for line in ("/hide dragon = plugh", "dragon -= 3d1", "/undo"):
            assert (await host.ask("enter", line=line))["type"] == "done"
        assert host.all("tracker")[-1]["counters"][0]["value"] == 98765
        await everything_that_it_can_ask(bob, 1)
        for start in ("dra", "plu", "bos", "/drop dr"):
            await bob.ask("hint", line=start, cursor=len(start))
            await bob.ask("enter", line=start)
        assert not re.search("xyzzy|plugh|98765|dragon|boss", "".join(bob.raw))
        for line in ("dragon", "/reveal dragon", "/drop dragon"):
            assert (await bob.ask("enter", line=line))["type"] == "error"
        await host.ask("enter", line="/reveal dragon")
        await bob.ask("ping")
        assert [each["value"] for each in bob.all("tracker")[-1]["counters"]] == [98765]


async def test_no_clients_text_names_a_file(table, connect, tmp_path, private_home):
    (sheet := tmp_path / "boss.dice").write_text("def plugh = 98765", "utf-8")
    for guest in (await connect(table.link, "Bob"), await connect(table.host_link)):
        assert (await guest.ask("enter", line=f"/load {sheet}"))["type"] == "error"
        for name in (str(sheet), "../../escaped.dice"):
            assert (await guest.ask("sheet", name=name, text="def own = 1"))["type"] == "done"
        await guest.ask("enter", line="def more = 2")
        assert (await guest.ask("enter", line="plugh"))["type"] == "error"
    assert sheet.read_text("utf-8") == "def plugh = 98765"
    assert not list(private_home.parent.glob("*.dice")) + list(private_home.rglob("*.dice"))


@pytest.mark.parametrize("secret", ["", "é", "0" * 40])
async def test_without_the_secret_there_is_nothing_to_read_or_do(table, connect, secret):
    mira = await connect(table.link, "Mira")
    stranger = await connect(table.link._replace(secret=secret), "Eve", token=mira.token)
    assert (stranger.greeting["code"], stranger.greeting["final"]) == ("link", True)
    assert await stranger.read() is None and len(stranger.heard) == 1


async def test_a_request_before_hello_is_refused(table):
    async with aiohttp.ClientSession() as session, session.ws_connect(table.link.socket) as socket:
        await socket.send_json({"type": "log"})
        assert (await socket.receive_json())["code"] == "link"


def test_secrets_are_long_and_kept_from_other_users(table):
    for link in (table.link, table.host_link):
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#key=[0-9a-f]{8}[0-9a-f]{32}", str(link))
    assert table.link.secret[8:] != table.host_link.secret[8:]
    mode = stat.S_IMODE((campaign_folder("") / "table.sqlite").stat().st_mode)
    assert mode == 0o600 or sys.platform == "win32"


@pytest.mark.parametrize(
    "name", ["Mira", "MIRA", "m ira", "Ｍira", "Mi\u200dra", "host", "\x1b[2J", "\u200d", "x" * 25]
)
async def test_nobody_takes_anothers_name_or_an_unfit_one(table, connect, name):
    await connect(table.link, "Mira")
    watcher = await connect(table.link)
    assert (await watcher.ask("join", name=name))["code"] == "name"
    assert (await watcher.ask("enter", line="d6"))["code"] == "forbidden"


async def test_a_token_is_one_seat_and_must_be_long(table, connect):
    mira = await connect(table.link, "Mira")
    again = await connect(table.link, "Bob", token=mira.token)
    assert (await again.roll("d6"))["player"] == "Mira"
    for token in ("", "short"):
        assert (await connect(table.link, "Eve", token=token)).greeting["code"] == "malformed"


async def test_only_the_host_removes_a_player_or_replaces_the_link(table, connect):
    mira, bob = await connect(table.link, "Mira"), await connect(table.link, "Bob")
    for request in ({"type": "remove", "player": "Bob"}, {"type": "relink"}):
        assert (await mira.ask(**request))["code"] == "forbidden"
    for line in ("/remove Bob", "/release Bob", "/newlink", "/hide /newlink"):
        assert "only the host" in (await mira.ask("enter", line=line))["message"]
    assert (await bob.roll("d6")) and not mira.all("link")


async def test_removing_a_player_and_replacing_the_link(connect):
    with hosted() as table:
        old, host = table.link, await connect(table.host_link)
        mira, bob, watcher = [await connect(old, name) for name in ("Mira", "Bob", "")]
        assert (await host.ask("remove", player="Host"))["code"] == "name"
        await host.ask("enter", line="/remove bob")
        assert (await bob.next("error"))["code"] == "removed"
        await host.ask("relink")
        assert (await watcher.next("error"))["code"] == "link"
        assert [each["link"] for each in host.all("link")] == [str(old), str(table.link)]
        await mira.roll("d6")
        while await bob.read() or await watcher.read():
            pass
        assert not bob.all("entry") + watcher.all("entry")
    with hosted() as table:
        old = table.link._replace(secret=old.secret)
        assert (await connect(table.link, "Bob", token=bob.token)).greeting["code"] == "removed"
        assert (await connect(old, "Eve")).greeting["code"] == "link"
        for link in (old, table.link):
            assert (await connect(link, token=mira.token)).all("seated")


async def test_a_released_seat_goes_with_its_sheets_to_a_new_device(table, connect):
    mira, host = await connect(table.link, "Mira"), await connect(table.host_link)
    await mira.ask("sheet", text="def hit = 4d1")
    assert "/release Mira" in (await connect(table.link, "mira")).greeting["message"]
    await host.ask("enter", line="/release Mira")
    assert (await mira.next("error"))["final"]
    assert (await (await connect(table.link, "Mira")).roll("hit"))["result"]["headline"] == "4"
    assert not (await connect(table.link, token=mira.token)).all("seated")


async def test_text_reaches_others_without_control_characters(table, connect):
    mira = await connect(table.link, "<b>Mira</b>")
    await mira.ask("sheet", name="\x1b.dice", text='def x = d{"\x1b[2J\u202e"} # \x1b]0;x\x07')
    entry = await mira.roll("x # \x1b[31m\u202e<img>")
    assert entry["player"] == "<b>Mira</b>" and "<img>" in entry["typed"]
    assert not re.search(r"u001b|u202e|u0007", json.dumps([entry, mira.all("sheets")[-1]["rolls"]]))
