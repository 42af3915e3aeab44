"""The arena's dice at the tables."""

import asyncio

import numpy as np
import pytest

from dicehall.arena import knocks
from dicehall.arena.stage import Camera
from dicehall.casino.player.items import CHARM
from dicehall.casino.screens.cover import Cover
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.grid import GIVEN, Display
from dicehall.casino.screens.kit.toss import Tone, Toss
from dicehall.casino.screens.tray_film import TossFilm
from dicehall.casino.screens.tray_view import TableTray
from tests.casino.screens.driver import Driver
from tests.casino.screens.house.test_window import in_app

# The keys that throw, and the faces that the rules then hold.
THROWS = {
    "pig": ("d space", lambda page: page.played.rolls[-1]),
    "tournament": ("1 space r", lambda page: page.played.game.rolls[-1]),
    "yahtzee": ("space r 2 4 r", lambda page: page.played.faces),
    "chuck-a-luck": ("space", lambda page: page.played.outcome),
    "luck-bet": ("space", lambda page: page.played.rolls[-1]),
    "luck-bet-turbo": ("space", lambda page: page.played.rolls[-1]),
    "craps": ("space", lambda page: page.played.outcome[0].dice),
    "ultra": ("space", lambda page: page.rounds[-1].faces),
}


def with_tray(key, keys, size=(120, 40), least_die=1.9):
    driver = Driver(key, animated=True, size=size, seed=2)
    driver.casino.display = Display(1.0, True, least_die)
    for each in keys.split():
        (driver if key == "ultra" else driver.settle()).press(each)
    return driver


def film_of(driver):
    (gift,) = driver.frame().gifts
    aspect = gift.width / gift.height / 2
    return TossFilm(gift.showing.toss, aspect, gift.showing.columns), aspect


def on_top(die):
    face, cosine = die.piece.solid.uppermost(die.rotation)
    assert cosine > 0.99
    return int(die.piece.labels[face])


@pytest.mark.parametrize("key", THROWS)
def test_the_dice_tumble_and_end_as_the_rules_rolled_them(key):
    keys, faces = THROWS[key]
    driver = with_tray(key, keys)
    film, aspect = film_of(driver.wait(0.1))
    end = film(film.length).dice
    assert tuple(map(on_top, end)) == faces(driver.page)
    flying = film(film.toss.shake + 0.3).dice
    assert any(die.piece.solid.uppermost(die.rotation)[1] < 0.98 for die in flying)
    assert film.contacts and max(each.time for each in film.contacts) < film.toss.end + 0.5
    if film.toss.lined:
        seen = Camera(film.tray, (1, 1), aspect).project(np.array([die.position for die in end]))
        assert seen[:, 0] == pytest.approx(driver.frame().gifts[0].showing.columns)


@pytest.mark.parametrize("key", THROWS)
def test_every_table_has_its_tray_in_pixels_at_80_by_24_and_none_in_plain_text(key):
    driver = with_tray(key, THROWS[key][0], (80, 24), least_die=1.5).wait(0.1)
    assert driver.frame().gifts and driver.frame().cut == []
    driver.casino.display = Display()
    assert not driver.frame().gifts and GIVEN not in driver.text


@pytest.mark.parametrize("aspect", [2.2, 4.5])
def test_both_craps_dice_hit_the_far_wall(aspect):
    for salt in range(5):
        film = TossFilm(
            Toss((3, 4), (1.6,) * 2, (Tone.PLAIN,) * 2, salt, hard=True), aspect, (0, 1)
        )
        paths = [dice for time in np.arange(0, 1.6, 1 / 120) if len(dice := film(time).dice) == 2]
        for place in range(2):
            reach = max(dice[place].position[0] + 1.2 * dice[place].size for dice in paths)
            assert reach > film.tray.half_width


def test_the_dice_are_still_whenever_the_table_waits():
    driver = with_tray("yahtzee", "space")
    for key in ["r", "r", "r", "enter"] * 6:
        showing = driver.press(key).settle().frame().gifts[0].showing
        assert showing.elapsed >= showing.toss.end


def test_a_click_holds_a_die_which_then_sits_clear_of_the_throw():
    driver = with_tray("yahtzee", "space r").settle()
    (gift,) = driver.frame().gifts
    driver.casino.click(gift.x + int(gift.width * gift.showing.columns[1]), gift.y + 2)
    assert driver.page.held == {1}
    film, _ = film_of(driver.press("r").wait(0.1))
    held = film(0).dice[0]
    for time in np.arange(0.3, film.length, 0.1):
        others = [die for die in film(time).dice if die.piece is not held.piece]
        assert all(die.position[1] < held.position[1] - held.size for die in others)


def test_a_charm_throws_only_the_backed_die():
    driver = with_tray("luck-bet", "c 6")
    driver.player.buy(CHARM)
    film, _ = film_of(driver.press("space").settle().press("l").wait(0.1))
    assert [bool(stop) for stop in film.toss.stops] == [place == 2 for place in range(8)]


def test_a_throw_is_heard_as_its_own_knocks_in_place_of_the_rattle():
    async def script(pilot, view):
        heard = []
        view.casino.muted, pilot.app._speaker.play = False, heard.append
        await pilot.pause()
        await pilot.press("space")
        async with asyncio.timeout(60):
            while view.casino.pages[-1].animating:
                await asyncio.sleep(0.05)
        assert sounds.rattle not in heard
        assert any(getattr(sound, "func", None) is knocks.render for sound in heard)

    in_app(Driver("craps", animated=True), script)


def test_the_window_follows_a_hurry_keeps_dialogs_in_front_and_puts_the_tray_away():
    async def script(pilot, view):
        await pilot.press("1", "9")
        await pilot.pause()
        tray = view.query_one(TableTray)
        assert tuple(tray.region) == view.grid.gifts[0][:4]
        await pilot.press("space", "x")
        assert tray.elapsed >= view.grid.gifts[0].showing.toss.end
        await pilot.press("!")
        await pilot.pause()
        assert isinstance(view.screen.get_widget_at(40, 3)[0], Cover)
        await pilot.press("!")
        await pilot.pause()
        assert view.screen.get_widget_at(40, 3)[0] is tray
        async with asyncio.timeout(60):
            while any(worker.is_running for worker in pilot.app.workers):
                await asyncio.sleep(0.05)
        assert view._timer is None
        await pilot.click(offset=(40, 3))
        assert view.casino.pages[-1].animating
        await pilot.press("q")
        await pilot.pause()
        assert not view.query(TableTray)

    in_app(Driver(animated=True), script)
