"""Posting to Discord, against a stand-in that keeps its documented rules."""

import json
import random
import re
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dicehall.dice import evaluate, parse_text
from dicehall.web.links import TableError
from dicehall.web.webhook import Webhook
from tests.waiting import wait_until
from tests.web.hosts import host_process


class Discord(BaseHTTPRequestHandler):
    def do_POST(self):
        discord = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        discord.times.append(time.monotonic())
        status, headers, body = discord.script.pop(0) if discord.script else (200, {}, {})
        name = message.get("username", "hook")
        is_fit = len(name) <= 80 and not re.search("clyde|discord", name, re.I)
        if not (is_fit and 0 < len(message["content"]) <= 2000):
            status = 400
        if status == 200:
            discord.posted.append(message)
        discord.path = self.path
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def discord():
    with HTTPServer(("127.0.0.1", 0), Discord) as server:
        server.posted, server.times, server.script = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/api/webhooks/1/t0ken?thread_id=5"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def post(url, *rolls):
    """Returns what the user is told."""
    with closing(Webhook(url, (told := []).append)) as webhook:
        for player, text in rolls:
            webhook.post(player, evaluate(parse_text(text), random.Random(1)), text)
    return told


def test_a_roll_is_posted_under_its_players_name_with_mentions_off(discord):
    assert post(discord.url, ("Mira", "2+3 # @everyone *look*")) == []
    assert discord.path == "/api/webhooks/1/t0ken?thread_id=5&wait=true"
    assert discord.posted == [
        {
            "username": "Mira",
            "content": "2 + 3 = **5** # @\u200beveryone \\*look\\*",
            "allowed_mentions": {"parse": []},
            "flags": 4,
        }
    ]


def test_names_that_discord_refuses_and_long_rolls_still_arrive(discord):
    names = ("Clyde_", "my DISCORD", "here", "@Mira", "")
    assert post(discord.url, *((name, "3000d6") for name in names)) == []
    leads = [each["content"].partition("3000d6")[0] for each in discord.posted]
    assert leads == ["**Clyde\\_**: ", "**my DISCORD**: ", "**here**: ", "**@\u200bMira**: ", ""]


@pytest.mark.parametrize(
    "answer",
    [
        (429, {"Retry-After": "9"}, {"retry_after": 0.2, "global": False}),
        (429, {"Retry-After": "0.2"}, "a page of HTML"),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "0.2"}, {}),
    ],
)
def test_it_waits_as_long_as_it_is_asked_and_keeps_the_order(discord, answer):
    discord.script = [answer]
    assert post(discord.url, ("A", "1"), ("B", "2"), ("C", "3")) == []
    assert [each["username"] for each in discord.posted] == ["A", "B", "C"]
    assert discord.times[1] - discord.times[0] >= 0.2


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (404, 1), (500, 3), (302, 3)])
def test_a_dead_webhook_costs_one_message(discord, status, requests):
    discord.script = [(status, {"Location": discord.url}, {})] * 9
    (told,) = post(discord.url, *[("Mira", "d6")] * 3)
    assert str(status) in told and "t0ken" not in told and len(discord.times) == requests


def test_an_unreachable_webhook_costs_one_message(discord):
    discord.shutdown()
    discord.server_close()
    (told,) = post(discord.url, *[("Mira", "d6")] * 3)
    assert told.startswith("A roll did not reach Discord")


@pytest.mark.parametrize("url", ["t0ken", "http://chat.example/t0ken", "https://[t0ken"])
def test_an_unfit_address_is_refused_unquoted(url):
    with pytest.raises(TableError) as refused:
        Webhook(url, print)
    assert "t0ken" not in str(refused.value)


async def test_a_table_posts_open_rolls_and_hidden_ones_once_revealed(
    discord, connect, monkeypatch
):
    monkeypatch.setenv("DICE_WEBHOOK", discord.url)
    with host_process() as table:
        mira = await connect(table.link, "Mira")
        for line in ("/hide 111", "222", "/reveal"):
            await mira.ask("enter", line=line)
        wait_until(lambda: len(discord.posted) == 2)
    posted = [(each["username"], each["content"][-7:]) for each in discord.posted]
    assert posted == [("Mira", "**222**"), ("Mira", "**111**")]
    assert table.process.returncode == 0 or sys.platform == "win32"
