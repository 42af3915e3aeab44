"""The main menu, the four rooms, and the lists of every table."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from string import ascii_lowercase

from dicehall.games.cards.deck import ACE, KING
from dicehall.games.game import Attraction, Room
from dicehall.games.registry import ATTRACTIONS, in_room
from dicehall.player.items import GOLD
from dicehall.tui import palette
from dicehall.tui.casino.art.cards import card_size, draw_card
from dicehall.tui.casino.art.dice import draw_dice
from dicehall.tui.casino.art.felt import draw_felt, printed
from dicehall.tui.casino.art.lettering import big_width, draw_banner
from dicehall.tui.casino.casino import Casino
from dicehall.tui.casino.grid import Grid, fit
from dicehall.tui.casino.house.menu import Entry, Menu
from dicehall.tui.casino.house.options import Options
from dicehall.tui.casino.house.records import LedgerPage, StatsPage
from dicehall.tui.casino.house.rules import HouseRules, RulesPage
from dicehall.tui.casino.house.store import Store
from dicehall.tui.casino.idle import open_idle
from dicehall.tui.casino.page import Key, Page
from dicehall.tui.casino.views import open_table

_NAME = "DICEHALL"


class MainMenu(Menu):
    title = "dicehall casino"
    columns = 2

    def entries(self) -> Sequence[Entry]:
        casino = self.casino

        def opening(page: Callable[[Casino], Page]) -> Callable[[], None]:
            return lambda: casino.open(page(casino))

        return [
            *(
                Entry(str(number), room.value, opening(partial(RoomMenu, room=room)))
                for number, room in enumerate(Room, 1)
            ),
            Entry("5", "Idle screens", opening(_idle_menu)),
            Entry("a", "Start the casino", casino.floor.open_floor),
            Entry("d", "Operations centre", casino.floor.open_operations),
            Entry("t", "Throw dice in 3D", self._open_arena),
            Entry("s", "Store", opening(Store)),
            Entry("i", "Stats", opening(StatsPage)),
            Entry("h", "History", opening(_history)),
            Entry("c", "House ledger", opening(LedgerPage)),
            Entry("o", "Options", opening(Options)),
            Entry("r", "Rules", opening(_rules_menu)),
        ]

    def back_key(self, label: str = "Quit") -> Key:
        # Not Esc as well: one press too many on the way back should not end the evening.
        return Key("q", label, self.close)

    def draw_heading(self, grid: Grid) -> None:
        felt = draw_felt(grid.middle(min(grid.width - 2, 158), grid.height))
        scale = 2 if felt.width >= big_width(_NAME, 2) + 40 else 1
        side = (felt.width - big_width(_NAME, scale)) // 2 - 1
        sign = felt.middle(felt.width, 3 * scale + 2)
        draw_banner(sign.part(0, 0, sign.width, 3 * scale), _NAME, palette.GOLD, scale)
        greeting = fit(f"Good evening, {self.player.settings.name}", felt.width - 2 * side)
        sign.centre(sign.height - 1, greeting, printed())
        draw_dice(felt.part(0, 0, side, felt.height), [5, 2], gold=bool(self.player.owned(GOLD)))
        size = card_size(side - 2, felt.height, 2)
        x, y = felt.width - side // 2 - size.width, (felt.height - size.height) // 2
        draw_card(felt, x, y, 4 * ACE + 3, size)
        draw_card(felt, x + size.width, y, 4 * KING + 2, size)

    def _open_arena(self) -> None:
        if self.casino.window is None:
            self.message = ("The arena needs a terminal.", palette.LOSS)
        else:
            self.casino.window.open_arena()


class RoomMenu(Menu):
    def __init__(self, casino: Casino, room: Room) -> None:
        super().__init__(casino)
        self.title, self.room = room.value, room

    def entries(self) -> Sequence[Entry]:
        return [
            Entry(str(number), game.title, partial(open_table, self.casino, game), game.blurb)
            for number, game in enumerate(in_room(self.room), 1)
        ]


class EveryTable(Menu):
    """All the tables by letter, after one choice that is not a table."""

    columns = 3

    def __init__(
        self, casino: Casino, title: str, first: Entry, choose: Callable[[Attraction], object]
    ) -> None:
        super().__init__(casino)
        self.title = title
        tables = zip(ascii_lowercase.replace("q", ""), ATTRACTIONS.values(), strict=False)
        self._entries = [
            first,
            *(Entry(k, game.title, partial(choose, game)) for k, game in tables),
        ]

    def entries(self) -> Sequence[Entry]:
        return self._entries


def _idle_menu(casino: Casino) -> Page:
    watch = partial(open_idle, casino)
    return EveryTable(casino, "Idle screens", Entry("0", "The whole floor", watch), watch)


def _rules_menu(casino: Casino) -> Page:
    def read(game: Attraction) -> None:
        casino.open(RulesPage(casino, game))

    return EveryTable(
        casino, "Rules", Entry("0", HouseRules.title, partial(read, HouseRules())), read
    )


def _history(casino: Casino) -> Page:
    page: Page = import_module("dicehall.tui.casino.dice.history").HistoryPage(casino)
    return page
