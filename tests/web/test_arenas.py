"""Arenas at a table: the real program on pseudo-terminals, and the seat that a joined one has."""

import asyncio
import re
from contextlib import closing

import numpy as np
import pytest

from dicehall.arena.stage import Tray
from dicehall.dice import DiceError
from dicehall.dice.syntax.sheets import GAMES_ONLY
from dicehall.sitting.outcomes import Rolled
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.thrower import simulate
from dicehall.web.host_company import HostCompany
from dicehall.web.remote_seat import RemoteSeat
from tests.waiting import wait_until
from tests.web.hosts import hosted
from tests.web.test_site import free_port
from tests.web.test_webhook import discord  # noqa: F401

F2, F7, F12 = "\x1bOQ", "\x1b[18~", "\x1b[24~"


@pytest.fixture
def terminal():
    pytest.importorskip("termios")
    from tests.arena.terminal import Terminal

    return lambda *words, **rest: Terminal("--mute", *words, **rest)


def seat_at(table, name):
    return closing(RemoteSeat(table.link, name, Rulebook(GAMES_ONLY)))


def next_news(company, kind):
    wait_until(lambda: any(isinstance(each.what, kind) for each in company.news.copy()))
    while not isinstance(what := company.news.popleft().what, kind):
        pass
    return what


def test_every_arena_shows_the_same_throw_whatever_its_own_tray(table):
    def poses(rolled, width):
        thrown = asyncio.run(simulate(rolled, Tray(width)))
        return np.hstack([part.ravel() for part in thrown.poses_at(thrown.duration / 2)])

    host = HostCompany(table)
    with seat_at(table, "Mira") as mira:
        (rolled,) = host.seat.enter("3d8")
        heard = next_news(mira, Rolled)
        assert heard.roll == rolled.roll
        assert np.allclose(poses(rolled, 1.0), poses(heard, 3.0), atol=0.01)
        mira.enter("4d6")
        wait_until(lambda: mira.last and mira.last.thrown)
        mira.rethrow([(0, 1)])
        wait_until(lambda: mira.last.number == 3)
        next_news(host, Rolled)
        again = poses(next_news(host, Rolled), 1.0)
        assert np.allclose(again, poses(mira.last, 2.0), atol=0.01)
        (replayed,) = mira.replay(mira.history()[0])
        assert np.allclose(again, poses(replayed, 2.0), atol=0.01)


def test_a_joined_seat_waits_out_the_hosts_absence_and_ends_when_it_is_removed():
    with hosted(port=(port := free_port())) as table:
        mira = RemoteSeat(table.link, "Mira", Rulebook(GAMES_ONLY))
    with closing(mira):
        wait_until(lambda: mira.trouble)
        with pytest.raises(DiceError, match="out of reach"):
            mira.enter("d6")
        with hosted(port=port) as table:
            host = HostCompany(table).seat
            for line in ("/hide 111", "222", "ogre = 9"):
                host.enter(line)
            wait_until(lambda: not mira.trouble and mira.table.counters)
            assert [each.result for each in mira.history()] == ["222", ""]
            host.enter("/reveal 1")
            wait_until(lambda: mira.history()[1].result == "111")
            host.enter("/remove Mira")
            assert "removed" in str(next_news(mira, DiceError))


def test_a_hosting_arena_and_a_joined_one(terminal):
    def both_show(*texts):
        for each, other in ((host, mira), (mira, host)):
            for text in texts:
                each.wait_for(lambda: other.read(0) is not None and text in each.text)  # noqa: B023

    with terminal("--share", "--port=0", "--name", "Dana", "--seed", "1") as host:
        host.wait_for("Only this computer")
        link = re.search(r"http://\S+#key=\w+", host.text)[0]
        host.wait_for(lambda: sum("█" in row for row in host.screen.display) >= 18)
        with terminal("--table", link, "--name", "Mira") as mira:
            mira.wait_for("seeded")
            host.wait_for("Mira")
            mira.press("\t2d1+40\r")
            both_show("Mira 42", "Total 42")
            mira.press("hp = 17\r")
            both_show("mira.hp is 17")
            host.press("\t/hide 3d1+770\r")
            host.wait_for("Total 773")
            mira.wait_for("Dana made a hidden roll")
            mira.press("2d6 + d\r")
            mira.wait_for("number of sides")
            assert b"773" not in re.sub(rb"\x1b\[[\d;]*m", b"", mira.output)
            host.press("/reveal\r")
            mira.wait_for("Total 773")
            mira.press(f"{F7}\r")
            host.wait_for("1 die thrown again")
            host.press(f"{F12}\t")
            host.wait_for("This link is yours alone")
            assert link not in host.text
            mira.press(F12)
            mira.wait_for(link)


async def test_an_arena_never_falls_far_behind(terminal, table, connect, unhurried):
    bob = await connect(table.link, "Bob", wants=[])
    with terminal("--table", str(table.link), "--name", "Mira") as mira:
        mira.wait_for("Bob")
        for number in range(40):
            await bob.ask("enter", line=f"2d1+{number + 100}")
        shown = set()
        mira.wait_for(
            lambda: shown.update(re.findall(r"Total \d+", mira.text)) or "Bob 141" in mira.text
        )
        assert 1 <= len(shown) < 15
        mira.press(F2)
        mira.wait_for(lambda: all(f"+ {number} =" in mira.text for number in range(130, 140)))


def test_an_arena_alone_posts_to_discord_and_tells_of_a_dead_webhook(terminal, discord):  # noqa: F811
    discord.script = [(200, {}, {}), (404, {}, {})]
    with terminal("--name", "Mira", env={"DICE_WEBHOOK": discord.url}) as arena:
        arena.wait_for("insta")
        arena.press("/hide 5\r")
        arena.wait_for("Total 5")
        for total in (6, 7):
            arena.press(f"{total}\r")
            arena.wait_for(f"Total {total}")
        arena.wait_for("Discord refuses this webhook (404)")
    assert [(each["username"], each["content"]) for each in discord.posted] == [
        ("Mira", "6 = **6**")
    ]
