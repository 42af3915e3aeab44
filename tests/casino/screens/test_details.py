"""Small things that a player would notice, and that piped keys must not."""

import re
from types import SimpleNamespace

import pytest

from dicehall.casino.games.dice.throws import Backing
from dicehall.casino.screens.arcade import symbols
from dicehall.casino.screens.dice.rack import draw_backers
from dicehall.casino.screens.house.luck import reckon
from dicehall.casino.screens.kit.art.dice import draw_fitted_die
from dicehall.casino.screens.kit.grid import Grid
from dicehall.casino.screens.piped import settled_screens
from dicehall.tui import palette
from dicehall.tui.driver import encoding
from tests.casino.screens.driver import Driver


@pytest.mark.parametrize(
    ("keys", "tables"), [("x", 5), ("xy", 5), ("xx", 4), ("xjxyp", 4), ("xqa", 5), ("xn", 6)]
)
def test_piped_x_closes_a_floor_table_unless_n_follows(keys, tables):
    driver = Driver()
    *_, last = settled_screens(driver.casino, f"a1{keys}")
    assert len(driver.page.night.tables) == tables and "for good" not in last


@pytest.mark.parametrize(("keys", "title"), [("down " * 6, "Open a floor"), ("down right", "")])
def test_piped_arrows_reach_the_entries_that_they_always_did(keys, title):
    driver = Driver().press(f"{keys} enter")
    assert driver.page.title == title if title else driver.thrown == [None]


@pytest.mark.parametrize(("key", "thrown"), [("pig", "rolls"), ("yahtzee", "throws")])
@pytest.mark.parametrize("animated", [True, False])
def test_space_makes_the_first_roll_too_but_not_from_a_pipe(key, thrown, animated):
    played = Driver(key, seed=0, animated=animated).press("space").page.played
    assert len(getattr(played, thrown)) == animated


def test_the_figures_in_stats_add_up_after_a_tournament():
    driver = Driver("tournament").press("1 q y").sit("war").press("space s q i")
    odds = reckon({key: driver.player.stats(key) for key in ("tournament", "war")})
    assert odds.other and "Odds unknown" in driver.text and "House P/L" in driver.text
    assert odds.expected - odds.mistakes + odds.luck + odds.other == driver.player.chips - 100_000


def test_the_yahtzee_coach_names_faces_and_keys_apart_and_leaves_the_dice_in_view():
    driver = Driver("yahtzee", seed=3).press("space r !")
    assert re.search(r"Keep three 4s +\[2\]\[4\]\[5\] +best", driver.text)
    assert driver.text.partition("Coach:")[0].count("●") == sum(driver.page.table.played.faces)


def test_luck_bet_shows_every_answer_to_a_miss():
    text = Driver(seed=3).press("s 1 2 3 q 1 3 space").text
    assert "Take the miss" in text and "Insure" in text and "More" not in text


@pytest.mark.parametrize("width", range(5, 12))
@pytest.mark.parametrize("callers", range(1, 5))
def test_calls_on_one_die_never_read_as_one_number(width, callers):
    caption = Grid(width, 1)
    draw_backers(caption, 0, [Backing(0, face + 1) for face in range(callers)], palette.MUTED)
    assert re.fullmatch(rf" *A(( +\d){{{callers}}}|●{{{callers}}})", caption.plain())


@pytest.mark.parametrize("rows", range(8, 16))
def test_a_pip_is_the_same_either_way_up(rows):
    grid = Grid(40, rows)
    draw_fitted_die(grid, 1, palette.IVORY)
    cells = [zip(*row, strict=True) for row in zip(grid.chars, grid.inks, strict=True)]
    pip = ["".join(char for char, ink in row if ink == symbols.BLACK) for row in cells]
    halves = ("▘▝▌▐▞▚▙▟▀▀▛▛▜▜██", "▖▗▌▐▞▚▛▜▄▄▙▙▟▟██")
    widths = [width for row in pip for half in halves if (width := sum(map(half.count, row)))]
    assert widths == widths[::-1] and widths[0] < max(widths)


@pytest.mark.parametrize(
    ("platform", "terminal", "expected"),
    [("linux", True, "utf-8"), ("linux", False, "ascii"), ("win32", False, "utf-8")],
)
def test_glyphs_suit_the_stream_that_is_drawn_on(monkeypatch, platform, terminal, expected):
    out, err = SimpleNamespace(encoding="utf-8"), SimpleNamespace(encoding="ascii")
    streams = SimpleNamespace(platform=platform, __stdout__=out, __stderr__=err)
    monkeypatch.setattr(encoding, "sys", streams)
    monkeypatch.setattr(encoding, "os", SimpleNamespace(isatty=lambda _: terminal))
    assert encoding.terminal_encoding() == expected
