"""The menus, the picker, names, options, the store and the records."""

from random import Random

import pytest

from dicehall.casino.games.cards.war import War
from dicehall.casino.games.game import Room
from dicehall.casino.games.registry import ATTRACTIONS, in_room
from dicehall.casino.player.items import ITEMS
from dicehall.casino.screens.house.lobby import MainMenu
from dicehall.casino.screens.kit.grid import width_of
from dicehall.casino.screens.kit.menu import Menu
from dicehall.casino.screens.kit.sheet import Sheet
from tests.casino.screens.driver import Driver, mash, stacked

WINNING, LOSING = War(shuffle=stacked("As 2h")), War(shuffle=stacked("2s Ah"))


def test_two_keys_reach_every_table_and_q_comes_back():
    driver = Driver()
    for room_key, room in enumerate(Room, 1):
        for key, game in enumerate(in_room(room), 1):
            assert game.title in driver.press(f"{room_key} {key}").text.split("\n")[0]
            while not isinstance(driver.page, MainMenu):
                driver.press("escape")
    assert len(ATTRACTIONS) == 25
    assert not driver.press("escape").casino.closed and driver.press("Q").casino.closed


def test_menus_take_arrows_and_clicks_too():
    driver = Driver()
    assert isinstance(driver.press("enter").page, MainMenu)
    assert driver.press("down down enter").page.title == "Card tables"
    assert driver.click("Baccarat").page.title == "Baccarat"


@pytest.mark.parametrize("key", ["t", "f5"])
def test_the_main_menu_leads_to_the_arena(key):
    assert Driver().press(key).thrown == [None]


@pytest.mark.parametrize("key", ["", *"12345sihcor"])
def test_random_keys_and_resizes_on_the_houses_screens(key):
    driver = Driver(WINNING, animated=True).press("b enter q").press(key)
    sizes = [(80, 24), (81, 25), (100, 30), (160, 50), (200, 24), (80, 70), (40, 10)]
    for _ in mash(driver, Random(key), 150, sizes, stay=driver.page):
        if isinstance(driver.page, Menu | Sheet):
            assert driver.frame().cut == [], driver.text
            assert driver.size == (40, 10) or "[Q]" in driver.text
    driver.casino.close()
    driver.assert_mirrored()


@pytest.mark.parametrize("size", [(79, 24), (80, 23), (30, 8), (1, 1), (0, 0)])
def test_a_small_window_gets_a_message_and_takes_no_bets(size):
    driver = Driver(WINNING, size=size).press("b enter")
    assert size[0] < 30 or "80x24" in driver.text
    assert all(width_of(line) <= size[0] for line in driver.text.split("\n"))
    assert driver.player.chips == 100_000
    driver.size = (80, 24)
    assert "Place your bet" in driver.text


@pytest.mark.parametrize(
    ("keys", "stake"),
    [
        ("", 10),
        ("up up", 20),
        ("right", 15),
        ("down left", 8),
        ("1 3 7", 137),
        ("1 3 7 up", 150),
        ("1 3 7 backspace", 13),
        ("0 0 7", 7),
        ("l down", 1),
        ("h", 5),
        ("d", 20),
        ("M up", 1000),
        ("x - . up", 10),
        ("0 enter 4", 4),
        ("1 0 0 1 enter 6", 6),
    ],
)
def test_the_picker(keys, stake):
    assert Driver(WINNING).press(f"b {keys} enter").player.chips == (1000 + stake) * 100


@pytest.mark.parametrize("keys", ["0 enter", "1 0 0 0 0 enter", "9 " * 40 + "enter"])
def test_the_picker_refuses_what_is_out_of_range_and_esc_cancels(keys):
    driver = Driver(WINNING).press(f"b {keys}")
    assert "Must be 1 chip to 1,000 chips" in driver.text
    assert "Place your bet" in driver.press("escape").text
    assert not driver.player.has_played


def test_pasted_text_is_a_number_in_the_picker_and_nothing_at_a_table():
    driver = Driver(WINNING)
    driver.casino.paste("b\n")
    driver.press("b").casino.paste(" 1,000\n")
    assert driver.press("enter").player.chips == 200_000


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Quinn   Q ", "Quinn Q"),
        ("", "Player"),
        ("Zoë 龍太郎", "Zoë 龍太郎"),
        ("[bold red]x[/]", "[bold red]x[/]"),
        ("\x1b[2J\x07\u202ex", "\ufffd[2J\ufffd\ufffdx"),
        ("'); DROP TABLE x;--", "'); DROP TABLE x;--"),
        ("龍" * 40, "龍" * 24),
    ],
)
def test_a_name_is_kept_and_shown_as_plain_text(typed, name, tmp_path):
    driver = Driver(path=tmp_path / "save").press("o n").type(typed).press("enter q")
    assert name[:8] in driver.text and name in driver.press("i").text
    driver.player.save.close()
    assert Driver(path=tmp_path / "save").player.settings.name == name


def test_name_entry_erases_and_cancels():
    driver = Driver().press("o n").type("Adaa").press("backspace enter n").type("Bo")
    assert driver.press("escape").player.settings.name == "Ada"


def test_options_are_saved(tmp_path):
    Driver(path=tmp_path / "save").press("o c s a").player.save.close()
    settings = Driver(path=tmp_path / "save").player.settings
    assert (settings.colour, settings.sound, settings.speed) == (False, False, "fast")


@pytest.mark.parametrize(("presses", "frames"), [(0, 27), (1, 14), (2, 0), (3, 45)])
def test_the_speed_option_sets_how_long_a_deal_takes(presses, frames):
    driver = Driver(animated=True).press(f"o {'a ' * presses} q 2 5 b enter")
    counted = 0
    while driver.page.animating:
        counted += bool(driver.wait(1 / 30))
    assert counted == pytest.approx(frames, abs=1)


def test_no_sound_plays_when_it_is_off_or_muted():
    off, muted = Driver(animated=True).press("o s q"), Driver(animated=True)
    muted.casino.muted = True
    assert [each.press("2 5 b enter").settle().sounds for each in (off, muted)] == [[], []]


def test_a_reset_asks_first_and_keeps_the_options():
    driver = Driver(WINNING).press("b enter q s 5 q o c r enter n")
    assert driver.player.chips == 101_000
    player = driver.press("r y").player
    assert (player.chips, player.dollars, player.ledger) == (100_000, 10_000, (0, 0, 0, 0))
    assert not any(player.stats("war")) and not any(map(player.owned, ITEMS))
    assert not player.settings.colour


def test_the_store_trades_at_its_prices_and_leaves_the_ledger_alone():
    driver = Driver().press("s b 7 enter")
    player = driver.player
    assert (player.chips, player.dollars) == (107_000, 9_300)
    driver.press("s m enter")
    assert (player.chips, player.dollars) == (200, 18_200)
    assert "It takes 12 chips" in driver.press("s").text
    assert "already have" in driver.press("1 1 2 3 4 5 4").text
    assert [player.owned(item) for item in ITEMS] == [2, 1, 1, 1, 1]
    assert player.dollars == (182 - 3 - 3 - 2 - 1 - 40 - 15) * 100
    assert player.ledger == (0, 0, 0, 0)
    driver.assert_mirrored()


def test_the_store_gives_no_credit():
    driver = Driver(chips=5, dollars=0)
    assert "That costs $40; you have $0." in driver.press("s 4").text
    assert "no dollars" in driver.press("b").text
    assert not driver.player.has_played


def test_a_player_with_no_chips_is_offered_the_exchange_at_the_table():
    driver = Driver(LOSING).press("b m enter b")
    assert "Buy some with dollars?" in driver.text
    player = driver.press("y 3 enter enter").player
    assert (player.chips, player.dollars, player.restakes) == (0, 9_700, 0)
    driver.assert_mirrored()


def test_a_player_with_nothing_is_restaked_outside_the_ledger():
    driver = Driver(LOSING, chips=10, dollars=0).press("b enter space")
    assert "stakes you 100" in driver.text
    player = driver.press("enter").player
    assert (player.chips, player.restakes, player.ledger.balance) == (9_000, 1, 2_000)
    driver.assert_mirrored()


def test_a_player_who_can_cover_a_smaller_bet_is_not_restaked():
    driver = Driver(LOSING, chips=11, dollars=0).press("b enter space")
    assert "Try a smaller bet" in driver.text and driver.player.chips == 100


def rows(text):
    return [" ".join(line.split()) for line in text.split("\n")]


def test_stats_and_the_ledger_tell_the_same_story():
    driver = Driver(WINNING, size=(100, 50)).press("b 3 0 enter space")
    driver.page.game = LOSING
    stats = driver.press("b 5 enter q i").text
    assert "Casino War 3 2 1 0 30 +55 -55" in rows(stats)
    assert "Chips over 3 rounds" in stats and "1,060" in stats
    ledger = rows(driver.press("q c").text)
    assert {"Balance -55", "Collected 5", "Paid 60", "Roulette 0 0"} <= set(ledger)
    assert any(row.startswith("Casino War 3 -55") for row in ledger)


def test_a_rules_page_shows_the_paytable_that_is_in_use():
    generous = War(War().pays._replace(win=400), stacked("As 2h"))
    driver = Driver(generous, size=(80, 50))
    assert "Higher card 3:1" in rows(driver.press("?").text)
    assert "You win 30" in driver.press("q b enter").text


def test_a_long_page_scrolls_to_its_end_and_back():
    driver = Driver("roulette").press("?")
    top = driver.text
    assert "Straight" not in top and "Straight" in driver.press("end").text
    driver.casino.scroll(down=False)
    assert "▼ 1 more" in driver.text and driver.press("home").text == top
