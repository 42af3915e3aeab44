"""What everyone at a table is told of a roll, and what a seat can do."""

import asyncio
import base64
import random
import re
import shutil
from pathlib import Path

import pytest

from dicehall.arena.styles import Style
from dicehall.dice import Roll, evaluate, parse_text
from dicehall.storage.campaigns import campaign_folder
from dicehall.storage.roll_log import RollLog, log_path
from dicehall.web.throws import unpack
from tests.web.hosts import hosted

pytestmark = pytest.mark.usefixtures("unhurried")


async def test_everyone_gets_the_same_entry_and_the_same_throw(table, connect):
    mira, bob = await connect(table.link, "Mira"), await connect(table.link, "Bob")
    watcher = await connect(table.link)
    entry = await mira.roll("4d6+2 vs 3 # smite")
    throw = await mira.next("throw", number=entry["number"])
    for other in (bob, watcher):
        assert await other.next("entry") == entry
        assert await other.next("throw") == throw
    dice = [int(piece.reading) for piece in unpack(throw["throw"]).pieces]
    assert (entry["player"], entry["typed"]) == ("Mira", "4d6+2 vs 3 # smite")
    assert entry["result"]["headline"] == str(sum(dice) + 2)
    assert entry["result"]["success"] is True


async def test_a_roll_is_in_the_log_when_it_is_first_heard_of(table, connect):
    mira = await connect(table.link, "Mira")
    await mira.send("enter", line="d100")
    entry = await mira.next("entry")
    with RollLog(log_path(), read_only=True) as log:
        logged = log.roll(entry["number"])
    assert (logged.player, logged.result) == ("Mira", entry["result"]["headline"])


async def test_a_seed_gives_its_usual_dice_and_every_player_is_told(connect):
    with hosted(seed=7) as table:
        mira = await connect(table.link, "Mira")
        entry = await mira.roll("10d100", seed=8)
    assert mira.all("welcome")[0]["seeded"] is True
    expected = evaluate(parse_text("10d100"), random.Random(7))
    assert entry["result"]["headline"] == str(expected.total)


async def test_without_a_seed_the_dice_are_the_systems(table, connect):
    assert (await connect(table.link)).all("welcome")[0]["seeded"] is False
    assert isinstance(table.table.sitting.rng, random.SystemRandom)


async def test_a_request_that_is_sent_twice_is_carried_out_once(table, connect):
    first = await connect(table.link, "Mira")
    second = await connect(table.link, token=first.token)
    for line, key in (("d20", "a"), ("hp -= 3", "b")):
        answers = await asyncio.gather(
            *(g.ask("enter", line=line, id=key) for g in (first, second))
        )
        assert answers[0] == answers[1] and answers[0]["type"] == "done"
    await first.ask("ping")
    assert len(first.all("entry")) == 1
    assert [each["value"] for each in first.all("tracker")[-1]["counters"]] == [-3]
    # Another seat's ids are its own.
    assert (await (await connect(table.link, "Bob")).roll("d20", id="a"))["number"] == 2


async def test_only_ones_own_latest_dice_are_thrown_again(table, connect):
    mira, bob = await connect(table.link, "Mira"), await connect(table.link, "Bob")
    earlier, entry = await mira.roll("d6"), await mira.roll("3d100")
    await bob.roll("3d6")
    for guest, number in ((bob, entry["number"]), (mira, earlier["number"])):
        assert (await guest.ask("rethrow", number=number, places=[[0, 0]]))["code"] == "forbidden"
    assert (await mira.ask("rethrow", number=entry["number"], places=[[0, 9]]))["code"] == "roll"
    done = await mira.ask("rethrow", number=entry["number"], places=[[0, 0]])
    again = await bob.next("entry", number=done["number"])
    before, after = (re.findall(r"\d+", e["result"]["working"])[2:5] for e in (entry, again))
    assert before[1:] == after[1:] and "thrown again" in again["notes"][0]


async def test_a_replay_is_the_throw_that_was_seen_even_after_a_restart(connect):
    with hosted() as table:
        mira = await connect(table.link, "Mira")
        number = (await mira.roll("3d8"))["number"]
        seen = (await mira.next("throw"))["throw"]
    with hosted() as table:
        watcher = await connect(table.link)
        await watcher.ask("replay", number=number, id="again")
        assert (await watcher.next("throw", id="again"))["throw"] == seen
        assert (await watcher.ask("replay", number=99))["message"] == "this table has no roll 99"


async def test_a_refusal_is_the_arenas_with_its_place(table, connect):
    error = await (await connect(table.link, "Mira")).ask("enter", line="/hide 2d6 + d")
    assert (error["code"], error["position"], error["final"]) == ("roll", 12, False)
    assert "number of sides" in error["message"]


async def test_hints_complete_a_name_and_give_the_exact_chance(table, connect):
    mira = await connect(table.link, "Mira")
    await mira.ask("sheet", text="def athletics = d20+5 # Climb")
    await mira.ask("hint", line="ath", cursor=3)
    hints = await mira.next("hints")
    assert [(c["rest"], c["help"]) for c in hints["completions"]] == [("letics", "Climb")]
    assert hints["error"]["position"] == 0
    await mira.ask("hint", line="/hide athletics vs 15", cursor=0, id="last")
    assert (await mira.next("odds", id="last"))["odds"] == [["chance", "55.00%"]]
    for line in ("", "/ne", "/init mira", "hp -= ", "def x = d6"):
        await mira.ask("hint", line=line, cursor=len(line), id=line)
        assert (await mira.next("hints", id=line))["error"] is None


async def test_sheets_and_definitions_are_kept_with_the_seat(connect):
    with hosted() as table:
        mira = await connect(table.link, "Mira")
        saved = base64.b64encode("def épée = 7d1\r\ndef con = 2+1".encode("utf-16")).decode()
        assert (await mira.ask("sheet", name="mira.dice", base64=saved))["type"] == "done"
        assert "Saved" in (await mira.ask("enter", line="def smite = épée + 2d1"))["notes"][0]
        await mira.ask("sheet", name="weather.md", text="| d1 | Sky |\n|--|--|\n| 1 | Rain |")
        refused = await mira.ask("sheet", name="mira.dice", text="def épée = 7d")
        assert refused["code"] == "sheet" and "mira.dice, line 1" in refused["message"]
    with hosted() as table:
        mira, bob = await connect(table.link, token=mira.token), await connect(table.link, "Bob")
        rolls = {each["name"]: each["number"] for each in mira.all("sheets")[0]["rolls"]}
        assert rolls == {"weather": False, "épée": False, "con": True, "smite": False}
        assert (await mira.roll("smite"))["result"]["headline"] == "9"
        assert (await mira.roll("weather"))["result"]["headline"] == "RAIN"
        assert "unknown name" in (await bob.ask("enter", line="smite"))["message"]


async def test_two_characters_rolls_are_listed_by_their_sheets(table, connect):
    mira = await connect(table.link, "Mira")
    await mira.ask(
        "allsheets", sheets=[["mira.dice", "def hit = d8"], ["wolf.dice", "def hit = d4"]]
    )
    assert {each["name"] for each in mira.all("sheets")[-1]["rolls"]} == {"mira.hit", "wolf.hit"}


async def test_several_rolls_come_as_rows_with_their_sum(table, connect):
    entry = await (await connect(table.link, "Mira")).roll("let harm = 4d1; 3x harm + d1")
    assert [part["headline"] for part in entry["parts"]] == ["5"] * 3
    assert entry["summary"] == "total 15" and len(entry["shared"]) == 1


async def test_a_change_follows_the_roll_that_made_it(table, connect):
    mira, watcher = await connect(table.link, "Mira"), await connect(table.link)
    await mira.ask("enter", line="hp = 20")
    await mira.ask("enter", line="hp -= 3d1")
    await watcher.next("notice", typed="hp -= 3d1")
    told = [m for m in watcher.heard if m["type"] in ("entry", "tracker")]
    assert [m["type"] for m in told] == ["tracker", "tracker", "entry", "tracker"]
    assert [(c["name"], c["reading"]) for c in told[-1]["counters"]] == [("mira.hp", "17/20")]


async def test_each_seat_throws_its_own_set_of_dice_on_the_hosts_felt(connect):
    with hosted(style=Style("jade", "wine")) as table:
        host, mira = await connect(table.host_link), await connect(table.link, "Mira", dice="ember")
        bob = await connect(table.link, "Bob", dice="from a later release")
        for guest, dice in ((host, "jade"), (mira, "ember"), (bob, "classic")):
            number = (await guest.roll("d6"))["number"]
            assert unpack((await bob.next("throw", number=number))["throw"]).pieces[0].dice == dice
    assert bob.all("welcome")[0]["felt"] == "wine"


async def test_a_client_comes_back_with_what_it_missed_in_order(table, connect):
    mira = await connect(table.link, "Mira", wants=[])
    for _ in range(230):
        await mira.send("enter", line="d6")
    await mira.next("entry", number=120)
    # The rest are being rolled as it catches up.
    back = await connect(table.link, after=5, wants=["records"])
    await back.next("entry", number=230)
    await mira.next("entry", number=230)
    assert [each["number"] for each in back.all("entry")] == list(range(6, 231))
    for ours, theirs in zip(back.all("entry"), mira.all("entry")[5:], strict=True):
        assert str(Roll.from_json(ours["record"]["roll"]).total) == theirs["result"]["headline"]
    from_the_log = await connect(table.link, after=0)
    assert from_the_log.all("entry") == mira.all("entry")
    for after in (None, 999):
        fresh = await connect(table.link, after=after)
        assert [each["number"] for each in fresh.all("entry")] == list(range(181, 231))


async def test_a_campaign_keeps_its_links_seats_and_counters(connect):
    with hosted(campaign="Strahd", name="Dana") as table:
        secrets = table.link.secret, table.host_link.secret
        mira = await connect(table.link, "Mira", colour="pink")
        await mira.ask("enter", line="hp = 9")
    with hosted(campaign="strahd ") as table, hosted() as other:
        assert (table.link.secret, table.host_link.secret) == secrets != other.link.secret
        again = await connect(table.link, token=mira.token)
        assert again.all("seated")[0]["you"] == mira.all("seated")[0]["you"]
        assert again.all("tracker")[0]["counters"][0]["value"] == 9
        assert [p["name"] for p in again.all("players")[0]["players"]] == ["Dana", "Mira"]


async def test_no_log_writes_no_roll(connect):
    with hosted(logged=False) as table:
        await (await connect(table.link, "Mira")).roll("d6")
        assert len((await connect(table.link)).all("entry")) == 1
    assert not log_path().exists()


async def test_who_is_present(table, connect):
    async def becomes(present, watchers):
        while True:
            told = await watcher.next("players")
            names = [each["name"] for each in told["players"] if each["present"]]
            if (names, told["watchers"]) == (present, watchers):
                return told

    watcher, late = await connect(table.link), await connect(table.link)
    await becomes([], 2)
    assert (await late.ask("join", name=" Mira  Vale ", colour="cyan"))["type"] == "done"
    await becomes(["Mira Vale"], 1)
    await late.socket.close()
    assert len((await becomes([], 1))["players"]) == 2


async def test_a_table_of_format_1_opens_whole(connect):
    campaign_folder("").mkdir(parents=True)
    shutil.copyfile(
        Path(__file__).with_name("released") / "format-1.sqlite",
        campaign_folder("") / "table.sqlite",
    )
    with hosted() as table:
        assert (table.link.secret[8:], table.host_link.secret[8:]) == ("p" * 32, "h" * 32)
        mira = await connect(table.link, token="m" * 22)
        assert [each["name"] for each in mira.all("players")[0]["players"]] == ["Dana", "Mira"]
        assert (await mira.roll("épée"))["result"]["headline"] == "7"
        assert unpack((await mira.next("throw"))["throw"]).pieces[0].dice == "ember"
        assert (await connect(table.link, token="b" * 22)).greeting["code"] == "removed"
