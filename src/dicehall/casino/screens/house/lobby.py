"""The main menu, the four rooms, and the lists of every table."""

from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_lowercase

from dicehall.casino.games.game import Attraction, Room
from dicehall.casino.games.registry import ATTRACTIONS, in_room
from dicehall.casino.player.achievements import ACHIEVEMENTS
from dicehall.casino.screens.floor.link import FloorHost
from dicehall.casino.screens.house.emblems import room_emblem, table_emblem
from dicehall.casino.screens.house.options import Options
from dicehall.casino.screens.house.records import LedgerPage, StatsPage
from dicehall.casino.screens.house.store import Store
from dicehall.casino.screens.kit.art import ornaments
from dicehall.casino.screens.kit.art.sign import draw_sign
from dicehall.casino.screens.kit.grid import Grid
from dicehall.casino.screens.kit.idle import open_idle
from dicehall.casino.screens.kit.menu import Entry, Menu
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.rules import HouseRules, RulesPage
from dicehall.casino.screens.kit.views import open_table
from dicehall.tui import palette

_ABOUT = {
    **{str(number): f"{len(in_room(room))} tables" for number, room in enumerate(Room, 1)},
    "5": "Sit back and watch",
    "a": "Run your own floor",
    "d": "Your floor, live",
    "t": "Any roll you like",
    "s": "Chips and charms",
    "i": "Record and luck",
    "h": "Rounds and wins",
    "c": "The house's side",
    "o": "Name, sound, speed",
    "r": "What pays what",
}


class MainMenu(Menu):
    casino: FloorHost
    title = "dicehall casino"
    columns = 2

    def entries(self) -> Sequence[Entry]:
        casino = self.casino

        def opening(page: Callable[[Host], Page]) -> Callable[[], None]:
            return lambda: casino.open(page(casino))

        entries = [
            *(
                Entry(
                    str(number),
                    room.value,
                    opening(partial(RoomMenu, room=room)),
                    emblem=room_emblem(room),
                )
                for number, room in enumerate(Room, 1)
            ),
            Entry("5", "Idle screens", opening(_idle_menu)),
            Entry("a", "Start the casino", partial(self._enter_floor, operations=False)),
            Entry("d", "Operations centre", partial(self._enter_floor, operations=True)),
            Entry("t", "Throw dice in 3D", self._open_arena),
            Entry("s", "Store", opening(Store)),
            Entry("i", "Stats", opening(StatsPage)),
            Entry("h", "History", opening(_history)),
            Entry("c", "House ledger", opening(LedgerPage)),
            Entry("o", "Options", opening(Options)),
            Entry("r", "Rules", opening(_rules_menu)),
        ]
        entries = [entry._replace(about=_ABOUT.get(entry.key, "")) for entry in entries]
        # Piped arrows were written for a menu without these, so there they are only in the key bar.
        return [*entries[:5], *self._pursuits(), *entries[5:]] if casino.animated else entries

    def keys(self) -> Sequence[Key]:
        *keys, leave = super().keys()
        if not self.casino.animated:
            keys += [Key(each.key, each.label, each.action) for each in self._pursuits()]
        return [*keys, Key("f5", "Arena", self._open_arena), leave]

    def back_key(self, label: str = "Quit") -> Key:
        # Not Esc as well: one press too many on the way back should not end the evening.
        return Key("q", label, self.close)

    def draw_heading(self, grid: Grid) -> None:
        def ornament(end: Grid, side: int) -> None:
            if side:
                ornaments.card(end, side)
            else:
                ornaments.die(end, side, style=self.player.style)

        greeting = f"Good evening, {self.player.settings.name}"
        draw_sign(grid, "Dicehall", palette.FELT, ornament, greeting)

    def _pursuits(self) -> list[Entry]:
        casino, earned = self.casino, len(self.player.achievements.earned())
        return [
            Entry("6", "Daily challenge", partial(open_daily, casino), about="One try a day"),
            Entry(
                "7",
                "Achievements",
                partial(_open_achievements, casino),
                about=f"{earned} of {len(ACHIEVEMENTS)} earned",
            ),
        ]

    def _enter_floor(self, *, operations: bool) -> None:
        # On first use, so that a table opens without the floor's code.
        from dicehall.casino.screens.floor.doors import enter

        enter(self.casino, operations=operations)

    def _open_arena(self) -> None:
        if self.casino.window is None:
            self.message = ("The arena needs a terminal.", palette.LOSS)
        else:
            self.casino.window.open_arena()


class RoomMenu(Menu):
    def __init__(self, casino: Host, room: Room) -> None:
        super().__init__(casino)
        self.title, self.room = room.value, room

    def entries(self) -> Sequence[Entry]:
        return [
            Entry(
                str(number),
                game.title,
                partial(open_table, self.casino, game),
                game.blurb,
                table_emblem(game),
            )
            for number, game in enumerate(in_room(self.room), 1)
        ]

    def draw_heading(self, grid: Grid) -> None:
        draw_sign(grid, self.title, *ornaments.ROOMS[self.room])


class EveryTable(Menu):
    """All the tables by letter, after one choice that is not a table."""

    columns = 3

    def __init__(
        self, casino: Host, title: str, first: Entry, choose: Callable[[Attraction], object]
    ) -> None:
        super().__init__(casino)
        self.title = title
        # Craps has the last letter, so that those of the tables before it stay as they were.
        games = sorted(ATTRACTIONS.values(), key=lambda game: game.key == "craps")
        tables = zip(ascii_lowercase.replace("q", ""), games, strict=False)
        self._entries = [
            first,
            *(
                Entry(k, game.title, partial(choose, game), emblem=table_emblem(game))
                for k, game in tables
            ),
        ]

    def entries(self) -> Sequence[Entry]:
        return self._entries


def _idle_menu(casino: Host) -> Page:
    watch = partial(open_idle, casino)
    return EveryTable(casino, "Idle screens", Entry("0", "The whole floor", watch), watch)


def _rules_menu(casino: Host) -> Page:
    def read(game: Attraction) -> None:
        casino.open(RulesPage(casino, game))

    return EveryTable(
        casino, "Rules", Entry("0", HouseRules.title, partial(read, HouseRules())), read
    )


def open_daily(casino: Host) -> None:
    from dicehall.casino.screens.daily.calendar import DailyPage

    casino.open(DailyPage(casino))


def _open_achievements(casino: Host) -> None:
    from dicehall.casino.screens.house.achievements import AchievementsPage

    casino.open(AchievementsPage(casino))


def _history(casino: Host) -> Page:
    from dicehall.casino.screens.house.history import HistoryPage

    return HistoryPage(casino)
