"""A save from each released format opens whole. Add a file for a new format; never change one."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from dicehall.casino.daily.days import Days
from dicehall.casino.daily.review import review
from dicehall.casino.floor.simulation import Floor
from dicehall.casino.floor.snapshot import Status
from dicehall.casino.save import MIGRATIONS, SaveFile
from tests.casino.floor.nights import assert_sound
from tests.casino.screens.driver import Driver

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def first_format(tmp_path):
    """It was cut off in a hand of blackjack for 40 chips, with a tournament on the floor."""
    return Driver(path=Path(shutil.copy(RELEASED / "format-1.sqlite", tmp_path)))


def test_every_format_has_a_file():
    assert len(list(RELEASED.glob("format-*.sqlite"))) == len(MIGRATIONS)


def test_the_player(first_format):
    player = first_format.player
    assert (player.chips, player.dollars, player.jackpot) == (97_000, 3300, 600)
    assert player.refunds == {"blackjack": 4000} and player.ledger == (8000, 9000, 1000, 69_100)
    assert player.books.tallies("item/") == {"reroll": 2, "insurance": 1, "vip": 1, "gold": 1}
    settings, stats = player.settings, player.stats("blackjack")
    assert (settings.name, settings.speed, settings.grading) == ("Zoë 龍", "fast", True)
    assert (stats.rounds, stats.wins, stats.mistakes, stats.mistake_cost) == (3, 1, 2, 1057)
    assert stats.turnover == {"single-deck": 3000} and len(player.bankroll()) == 11
    assert "10/10" in first_format.press("enter h").text
    first_format.assert_mirrored()


def test_migrating_keeps_every_row_and_history_goes_on_from_there(tmp_path):
    path = Path(shutil.copy(RELEASED / "format-1.sqlite", tmp_path))
    with closing(sqlite3.connect(path)) as old:
        tables = [
            name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        before = [old.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
    with SaveFile(path) as save:
        assert [save.run(f"SELECT * FROM {table}") for table in tables] == before
    driver = Driver(path=path).press("enter 4 1 space q q h")
    assert "1 of 1" in driver.text and "From before this history" in driver.press("2").text


def test_the_second_format(tmp_path):
    driver = Driver(path=Path(shutil.copy(RELEASED / "format-2.sqlite", tmp_path)))
    player = driver.player
    assert player.chips == 100_000
    assert [each[2:] for each in player.history.rounds()] == [
        ("roulette", "Red, Straight 7", "14 red, even, low", 2000, 0),
        ("blackjack", "Six-deck shoe", "20 against 20", 5000, 0),
    ]
    assert [each[2:] for each in player.history.mistakes()] == [
        ("blackjack", "Hard 13 against a 10", "Double", "Hit", 1112)
    ]
    assert "Deal (25)" in driver.sit("blackjack").text and "six-deck" in driver.text
    assert "Spin (20 as before)" in driver.sit("roulette").text
    driver.assert_mirrored()


def test_the_third_format(tmp_path):
    """It has two finished days, and a third that was left in the second hand of Video Poker."""
    driver = Driver(path=Path(shutil.copy(RELEASED / "format-3.sqlite", tmp_path)))
    player, days = driver.player, Days(driver.player)
    assert [each.title for each in player.achievements.earned()] == ["Regular", "Sharp", "Flawless"]
    assert player.style == ("obsidian", "blue") and days.longest() == 2
    for day in date(2026, 12, 18), date(2026, 12, 19):
        assert review(days.run(day)).scores == days.tried[day].scores
    assert days.line(date(2026, 12, 18)).startswith("dicehall daily 2026-12-18: skill 100, no")
    begun = days.run(date(2026, 12, 20))
    assert (begun.leg.game, begun.number, begun.played.finished) == ("video-poker", 2, False)


def test_gold_dice_from_the_first_format_stay_in_use(first_format):
    assert first_format.player.style == ("gold", "green")


def test_the_floor(first_format):
    floor = Floor.reopen(first_format.casino.floor.saved_text(), 1)
    night = floor.snapshot()
    assert (night.time, night.books.vault, night.books.tray) == (1_835_000, 26_224_406, 37_683_805)
    assert (len(night.people), night.people[0].name) == (47, "Ivo Eze")
    assert [t.name for t in night.tables if t.status is Status.PAUSED] == ["Blackjack 1"]
    assert [each.finished for each in night.tournaments] == [1_092_000, None]
    floor.advance(600_000)
    assert floor.snapshot().tournaments_finished == 2
    assert_sound(floor.snapshot())
