"""The craps table, by its keys."""

import pytest

from dicehall.casino.games.money import CHIP
from dicehall.casino.player.player import Player
from tests.casino.games.dice.test_craps import Shooter
from tests.casino.screens.driver import Driver


def sit(throws="", **options):
    driver = Driver("craps", **options)
    driver.casino.rng = Shooter(throws)
    return driver


def chips(driver):
    driver.assert_mirrored()
    return driver.player.chips / CHIP


def test_space_bets_the_line_and_rolls_until_the_point_is_made():
    driver = sit("24 56 33").press("space")
    assert "ON" in driver.text and chips(driver) == 990
    assert chips(driver.press("space")) == 990 and driver.player.stats("craps").rounds == 0
    assert "the point is made · You win 10" in driver.press("space").text
    assert chips(driver) == 1010 and "OFF" in driver.text


def test_odds_stop_at_the_limit_and_pay_the_true_chance():
    driver = sit("13 22").press("p o")
    assert "that has its point" in driver.text
    assert "all the odds" in driver.press("space o o o o").text
    assert chips(driver) == 960
    assert chips(driver.press("space")) == 1000 + 10 + 60


def test_place_bets_and_hardways_are_paid_and_stay_up():
    driver = sit("13 44 35 16").press("p space $ 1 2 enter 8 h 8 space")
    assert chips(driver) == 966 + 14 + 108
    assert chips(driver.press("space")) == 1088 + 14
    assert "seven out · You lose 22" in driver.press("space").text
    assert driver.player.stats("craps").net == 102 * CHIP


def test_a_come_bet_travels_and_takes_odds_by_a_click():
    driver = sit("13 45 36").press("m")
    assert "need the puck on" in driver.text
    assert "line is closed" in driver.press("p space d").text
    assert "come 10+10" in driver.press("m space").click("come 10").text
    assert chips(driver.press("space")) == 990 + 10 + 15


def test_clear_and_take_down_leave_only_what_must_stay():
    driver = sit("13").press("p space o f 6 n u")
    assert chips(driver) == 960
    assert chips(driver.press("c")) == 990
    assert "stays up" in driver.press("c").text


def test_the_arrows_reach_every_spot():
    driver, seen = sit(), set()
    waiting = [driver.page.cursor]
    while waiting:
        seen.add(start := waiting.pop())
        for arrow in ("up", "down", "left", "right"):
            driver.page.cursor = start
            driver.casino.press(arrow)
            waiting += {driver.page.cursor} - seen
    assert len(seen) == 19


@pytest.mark.parametrize(("throws", "left"), [("13 56 22", 1010), ("13 66 16", 990)])
def test_leaving_takes_down_the_rest_and_rolls_out_the_line(throws, left):
    driver = Driver().press("1 9")
    driver.casino.rng = Shooter(throws)
    assert "Craps: " in driver.press("p space o 6 h 0 f q").text
    assert chips(driver) == left


def test_a_kill_keeps_what_was_won_and_lost_and_returns_the_layout(tmp_path):
    driver = sit("13 66", path=tmp_path / "save").press("p space o 6 f 7 space h 4")
    reopened = Player(driver.player.save)
    assert reopened.refunds == {"craps": 40 * CHIP}
    assert reopened.chips == (1000 + 30 - 10) * CHIP


def test_the_wallet_and_the_puck_wait_for_the_dice():
    driver = sit("13 22", animated=True).press("p space").settle().press("4 space")
    while driver.page.animating:
        assert "Wallet 980 chips" in driver.text and "You win" not in driver.text
        driver.wait(0.2)
    assert "Wallet 1,018 chips" in driver.text


def test_the_coach_prices_every_bet_and_what_is_up():
    text = sit("13").press("p space !").text
    assert "1.41" in text and "16.67" in text and "-3.33 on average" in text


def test_the_next_visit_opens_with_the_same_bets():
    driver = Driver().press("1 9 $ 2 5 enter d f space q 9 space")
    assert driver.page.played.outcome[0].before.total == 50 * CHIP


def test_chips_on_the_layout_are_not_a_way_to_a_restake():
    driver = sit(chips=10, dollars=0).press("f $ 6")
    assert "All your chips are on the layout" in driver.text
    assert chips(driver.press("c")) == 10


@pytest.mark.parametrize(("letter", "title"), [("i", "Blackjack"), ("y", "Horse"), ("z", "Craps")])
def test_craps_moves_no_other_table_from_its_letter(letter, title):
    assert Driver().press(f"r {letter}").page.title.startswith(f"Rules: {title}")


def at_the_keys(throws, keys, **options):
    """As in a terminal, where Space and Q do more than they do from a pipe."""
    driver = sit(throws, animated=True, **options)
    driver.player.configure(speed="instant")
    return driver.press(keys)


@pytest.mark.parametrize(("line", "name"), [("p", "pass line"), ("d", "don't pass")])
def test_space_puts_the_line_bet_back_and_says_so(line, name):
    driver = at_the_keys("13 22 23", f"{line} {line} space 6 8 space")
    assert f"[Space] Roll (20 on {name})" in driver.text
    assert driver.press("space").page.layout.total == 40 * CHIP
    assert "[Space] Roll  " in driver.text
    driver.assert_mirrored()


def test_a_line_bet_that_is_taken_down_or_cannot_be_afforded_stays_off():
    driver = at_the_keys("13 22 23", "p space 6 space p u space")
    assert driver.page.layout.total == 10 * CHIP
    driver = at_the_keys("13 22 23", "d space 6 space", chips=20, dollars=0)
    assert "no chips for the line" in driver.text
    assert driver.press("space").page.layout.point == 5


def test_piped_space_still_rolls_only_what_is_up():
    assert sit("13 22 23").press("p space 6 8 space space").page.layout.total == 20 * CHIP


def test_leaving_asks_only_when_a_hand_would_be_rolled_out():
    driver = at_the_keys("13 22", "p space q")
    assert "10 chips on a point" in driver.text
    assert driver.press("n").page.layout.point == 4
    assert "Craps: " in driver.press("q y").text and chips(driver) == 1010
    assert at_the_keys("", "p 6 q").page.title == "dicehall casino"


def test_one_key_takes_full_odds_behind_every_bet():
    driver = sit("13 15").press("p space m space x")
    assert chips(driver) == 1000 - 20 - 30 - 50
    assert "all the odds" in driver.press("x").text
    short = sit("13 15", chips=35).press("p space m space x")
    assert chips(short) == 0 and short.page.title == "Craps"
