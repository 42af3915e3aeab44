"""History, Stats and the words on leaving."""

import re

import pytest

from dicehall.casino.games.cards.blackjack import Blackjack
from dicehall.casino.games.cards.war import War
from dicehall.casino.games.registry import GAMES
from dicehall.casino.player import history
from dicehall.casino.screens.house.luck import farewell
from tests.casino.screens.driver import Driver, stacked
from tests.casino.screens.house.process import run

WINNING = War(shuffle=stacked("As 2d"))


def words(text):
    return [" ".join(re.sub("[│▌▐]", " ", line).split()) for line in text.split("\n")]


@pytest.mark.parametrize("key", GAMES)
def test_every_round_is_in_history_however_it_ends(key):
    driver = Driver(key).press("space enter space space")
    while len(driver.casino.pages) > 1:
        driver.page.close()
    rounds, stats = driver.player.history.rounds(), driver.player.stats(key)
    assert len(rounds) == stats.rounds > 0 and sum(each.net for each in rounds) == stats.net
    assert rounds[0].outcome[:15] in driver.press("h").text
    for driver.size in ((80, 24), (131, 33), (190, 52)):
        assert driver.frame().cut == []


def test_the_newest_round_comes_first_and_the_biggest_win_first():
    driver = Driver(WINNING).press("b 3 0 enter b 5 0 enter b 7 enter q h")
    assert re.findall(r"\+\d+", driver.text) == ["+7", "+50", "+30"]
    assert re.findall(r"\+\d+", driver.press("2").text) == ["+50", "+30", "+7"]
    assert "No wins yet" in driver.press("q o r y q h 2").text


def test_a_graded_mistake_is_kept_with_the_better_move():
    driver = Driver(Blackjack(shuffle=stacked("10s 6h 10d 10c 5s 5d")))
    driver.player.configure(grading=True)
    driver.press("space s space h q h 3")
    (mistake,) = driver.player.history.mistakes()
    assert mistake.cost == driver.player.stats("blackjack").mistake_cost > 1000
    assert any(line.startswith("Hard 20 against a 6 Hit Stand 15.") for line in words(driver.text))


def test_history_stays_small_and_keeps_the_biggest_wins(monkeypatch):
    monkeypatch.setattr(history, "KEPT", 200)
    kept = Driver().player.history
    for number in range(1000):
        kept.add_round("war", "", str(number), 100, 1000 - number)
    assert [each.outcome for each in kept.rounds()] == [str(n) for n in range(999, 799, -1)]
    assert [each.net for each in kept.biggest_wins()] == list(range(1000, 900, -1))
    assert kept._save.run("SELECT count(*) FROM rounds") == [(300,)]


def test_a_garbled_row_is_passed_over():
    driver = Driver(WINNING).press("space space space q")
    driver.player.save.run("UPDATE rounds SET net = 'lots' WHERE id = 1")
    driver.player.save.run("UPDATE rounds SET time = 1e18 WHERE id = 2")
    assert "1 of 1" in driver.press("h").text


def test_piped_keys_still_reach_ultras_sittings():
    driver = Driver("ultra").press("q 4 1 space q q h")
    assert "Slots" in driver.text and "Final standings" in driver.press("enter end").text


def test_stats_speak_from_the_players_side_and_fill_the_window():
    driver = Driver(WINNING, size=(190, 52)).press("b 3 0 enter q i")
    # Going to war returns a published 97.67%, so 30 chips expect to lose 0.70.
    assert "Casino War 1 1 0 0 30 +30 -30 30 -0.70 +30.70" in words(driver.text)
    rows = driver.text.split("\n")[1:-2]
    assert max(map(len, rows)) > 185 and sum(map(bool, rows)) > 42


def test_the_sitting_counts_only_its_own_rounds_and_mistakes_are_not_luck(tmp_path):
    Driver(WINNING, path=tmp_path / "save").press("space q").player.save.close()
    driver = Driver(Blackjack(shuffle=stacked("10s 6h 10d 10c 5s")), path=tmp_path / "save")
    assert farewell(driver.player) == []
    driver.player.configure(grading=True)
    heading, *rows, wallet = farewell(driver.press("$ 1 0 0 enter space h").player)
    figures = {row.split()[0]: float(row.split()[1]) for row in rows}
    assert heading == "This sitting: 1 round at Blackjack." and "910 chips" in wallet
    assert (figures["Result"], figures["Expected"]) == (-100, -0.33) and figures["Mistakes"] < -100
    assert figures["Luck"] == pytest.approx(-100 + 0.33 - figures["Mistakes"])


def test_leaving_prints_the_sitting():
    assert words(run("war", "--seed", 1, keys="b25\nqq").stdout)[-6:-1] == [
        "This sitting: 1 round at Casino War.",
        "Result +25 chips",
        "Expected -0.58 on 25 chips staked",
        "Luck +25.58",
        "The wallet holds 1,025 chips and $100.",
    ]
