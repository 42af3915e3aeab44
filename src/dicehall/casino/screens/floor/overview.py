"""Every table on the floor, with what is on above and what has just happened below."""

from collections.abc import Callable, Sequence
from functools import partial

from dicehall.casino.floor.clock import span_text
from dicehall.casino.floor.snapshot import Status
from dicehall.casino.screens.floor import tables, words
from dicehall.casino.screens.floor.books import BooksPage
from dicehall.casino.screens.floor.customers import Customers
from dicehall.casino.screens.floor.feed import FeedPage, draw_latest
from dicehall.casino.screens.floor.link import FloorHost
from dicehall.casino.screens.floor.management import OpenTables, SettingsMenu
from dicehall.casino.screens.floor.night import NightPage
from dicehall.casino.screens.floor.operations import Operations
from dicehall.casino.screens.floor.page import FloorPage
from dicehall.casino.screens.floor.spectate import Spectate
from dicehall.casino.screens.floor.tournaments import Tournaments
from dicehall.casino.screens.floor.words import DOT
from dicehall.casino.screens.kit.dialogs import Confirm, Presumed
from dicehall.casino.screens.kit.grid import Grid, Span, spans_width
from dicehall.casino.screens.kit.page import Key
from dicehall.casino.screens.kit.parts import cut_top, draw_line, draw_rule, muted
from dicehall.tui import palette


class Overview(FloorPage):
    title = "The casino floor"
    bar_rows = 3

    def __init__(self, casino: FloorHost) -> None:
        super().__init__(casino)
        self.tables = tables.table_listing(self)

    def keys(self) -> Sequence[Key]:
        casino, table = self.casino, self.tables.selected
        paused = table is not None and table.status is Status.PAUSED
        pause = partial(self.live.pause_table, paused=not paused)
        return [
            *self.tables.keys("Watch", "w enter"),
            Key("p", "Resume" if paused else "Pause", partial(self._with_table, pause)),
            Key("x", "Close", self._ask_to_close),
            Key("o", "Open more", lambda: casino.open(OpenTables(casino))),
            *self.speed_keys(),
            self.page_key("v", "Spectate", Spectate),
            self.page_key("e", "Feed", FeedPage),
            self.page_key("t", "Night", NightPage),
            self.page_key("c", "Customers", Customers),
            self.page_key("m", "Books", BooksPage),
            self.page_key("r", "Tournaments", Tournaments),
            self.page_key("d", "Operations", Operations),
            Key("g", "Settings", lambda: casino.open(SettingsMenu(casino))),
            self.back_key(),
        ]

    def update(self) -> None:
        self.tables.show(self.night.tables)

    def draw_night(self, grid: Grid) -> None:
        night = self.night
        tonight, grid = cut_top(self.draw_status(grid), 1)
        draw_line(tonight, 0, self._tonight(grid.width - 2))
        height = min(max(len(night.tables), 3) + 3, grid.height - max(grid.height // 5, 4))
        box, latest = cut_top(grid, height)
        inside = box.box(title=f"Tables · {night.seated} of {night.seats} seats taken")
        if not self.small and any(table.high_limit for table in night.tables):
            box.right(box.width - 2, 0, " ★ high-limit room ", palette.MUTED)
        columns = tables.LIVE_GAMES if self.small else tables.OVERVIEW
        self.tables.draw(inside, columns, "No table is open. O opens some.")
        draw_rule(latest, 0, "Just now")
        draw_latest(cut_top(latest, 1)[1], night.events)

    def _tonight(self, width: int) -> list[Span]:
        night = self.night
        running = [each for each in night.tournaments if each.finished is None]
        contests = [[(each.name, palette.VIOLET), muted(f", {each.alive} in")] for each in running]
        coming = [[muted(f"next tournament in {span_text(night.next_tournament_in)}")]]
        for explained, rest in (
            (True, contests or coming),
            (False, contests or coming),
            (False, []),
        ):
            parts = words.happenings(night, explained=explained) or [[muted("An ordinary night")]]
            line = [span for part in (*parts, *rest) for span in (DOT, *part)][1:]
            if spans_width(line) <= width:
                break
        return line

    def _ask_to_close(self) -> None:
        if table := self.tables.selected:
            close = partial(self.command, partial(self.live.close_table, table.number))
            text = f"Close {table.name} for good? Anyone at it gets up. P would only pause it."
            # Piped keys were written both with and without an answer.
            ask = Confirm if self.casino.animated else Presumed
            self.casino.open(ask(self.casino, "Close the table", text, close))

    def _with_table(self, command: Callable[[int], object]) -> None:
        if table := self.tables.selected:
            self.command(partial(command, table.number))
