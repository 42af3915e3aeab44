"""The manual's Discord bot, run against a stand-in for Discord."""

import asyncio
import random
import re
import sys
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock

import pytest

from tests.docs.test_manual import ROOT, blocks


@pytest.fixture
def ask(monkeypatch):
    discord = MagicMock()
    discord.app_commands.CommandTree().command = lambda description: lambda handler: handler
    discord.utils.escape_markdown = lambda text: re.sub(r"[*_~`|]", r"\\\g<0>", text)
    discord.utils.escape_mentions = lambda text: text.replace("@", "@\u200b")
    monkeypatch.setitem(sys.modules, "discord", discord)
    monkeypatch.setattr(random, "getrandbits", random.Random(42).getrandbits)
    bot = {"__name__": "bot"}
    exec(blocks(ROOT / "docs" / "bots.md", "python")[0], bot)

    def messages(command, *arguments):
        send = AsyncMock()
        response = SimpleNamespace(send_message=send, defer=AsyncMock())
        interaction = SimpleNamespace(response=response, followup=SimpleNamespace(send=send))
        asyncio.run(bot[command](interaction, *arguments))
        return [call.args[0] for call in send.await_args_list]

    return messages


def test_it_rolls(ask):
    assert ask("roll", "d20+5 vs 9", 1) == [
        "2d20kh1 (4, ~~1~~) + 5 = **9** vs 9: success on the number"
    ]
    assert "6d6cs>=4" in ask("roll", "6d6>4")[1]


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_it_names_what_it_refuses(ask, command):
    assert ask(command, "501d6") == ["column 1: too many dice: the limit is 500 in a roll"]


def test_it_gives_odds(ask):
    assert ask("odds", "2d6 vs 7") + ask("odds", "2d6") == ["58.3%", "mean 7.00"]


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("pbta(1)", "miss 27.8%, weak hit 44.4%, strong hit 27.8%"),
        ("harm: d4, hit: d2 == 1", "harm: mean 2.50; hit: mean 0.50"),
        ("d4; d6 vs 4", "mean 2.50\n50.0%"),
    ],
)
def test_it_gives_the_odds_of_words_fields_and_several_rolls(ask, text, reply):
    assert ask("odds", text) == [reply]
