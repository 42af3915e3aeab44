"""The arena at a shared table: everyone's throws, one after another, and who is here."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from dicehall.arena.result import summary
from dicehall.dice import DiceError
from dicehall.sitting.outcomes import Changed, Outcome, Rolled
from dicehall.storage.roll_log import LoggedRoll
from dicehall.tui.arena.panes import Pane
from dicehall.tui.arena.roller import RollerScreen
from dicehall.tui.arena.state import Mode
from dicehall.tui.arena.table_pane import TablePane, presence
from dicehall.tui.keys import Key, find_key
from dicehall.web.company import Company, News
from dicehall.web.throws import TRAY

_TICK = 0.1
_READING_SECONDS = 1.2
"""How long a result stays before the next dice come."""
_HURRY_AFTER, _SKIP_AFTER = 2.5, 5.0
"""News that has waited this long is set down without a throw; this long, only listed."""
_HURRIED_SECONDS = 0.5


class SharedScreen(RollerScreen, inherit_bindings=False):
    DEFAULT_CSS = """
    SharedScreen #presence { height: 1; padding: 0 1; background: $panel; }
    SharedScreen.linking #line, SharedScreen.linking Readout { display: none; }
    """

    def compose(self) -> ComposeResult:
        assert self.state.company is not None
        self._company: Company = self.state.company
        self._presence = Static(id="presence")
        self._table_pane = TablePane(self._company, self.app.copy_to_clipboard)
        self._waiting: list[News] = []
        self._results: dict[str, str] = {}
        """Each player's latest to land, with the newest last."""
        self._listed: dict[str, int] = {}
        self._read_at, self._newest = 0.0, self.state.seat.table
        self._shown_presence: object = None
        self.follows_table, self.view.fixed_tray = False, TRAY
        yield self._presence
        yield from super().compose()

    def panes(self) -> Sequence[Pane]:
        return [*super().panes(), self._table_pane]

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # The arena has just closed.
                loop.call_soon_threadsafe(self.call_later, self._advance)

        self._company.wake = wake
        self.set_interval(_TICK, self._advance)

    def on_unmount(self) -> None:
        self._company.wake = lambda: None

    def open(self) -> None:
        is_first, rolls = not self._opened, self.state.throw_on_opening
        super().open()
        alone = sum(each["present"] for each in self._company.players["players"]) <= 1
        if is_first and alone and self._company.host_link and not (rolls or self._pane):
            self._open(self._table_pane)

    def keys(self) -> list[Key]:
        link = Key("f12 ctrl+t", "", partial(self._toggle, self._table_pane))
        if self._pane is self._table_pane:
            back = Key("escape enter", "Back", partial(self._open, None))
            return [*self._table_pane.keys(), back, link]
        return [*super().keys(), *[link] * (not self._controls.picking)]

    def press(self, key: str, when: float) -> None:
        self.open()
        if self._pane is self._table_pane and not find_key(self.keys(), key):
            self._open(None)
        super().press(key, when)

    def show_keys(self) -> None:
        if self._pane is self._table_pane:  # Tab is the pane's, and not the mode's.
            self.key_bar.show(self.keys())
        else:
            super().show_keys()

    def present(self, outcomes: Sequence[Outcome], instantly: bool = False) -> None:
        """The player's own go ahead of what is waiting, which must then not turn the table back."""
        super().present([self._up_to_date(each) for each in outcomes], instantly)
        if any(each.notes for each in outcomes):
            self._read_at = time.monotonic()

    def settle(self, rolled: Rolled) -> None:
        super().settle(rolled)
        self._read_at = time.monotonic()
        self._list(rolled)
        if self._pane is self._history:
            self._history.fill()

    def _open(self, pane: Pane | None) -> None:
        # The code needs nearly all of 24 rows.
        self.set_class(pane is self._table_pane, "linking")
        super()._open(pane)

    def _start_picking(self) -> None:
        """Others may have thrown since, so the player's dice are brought back."""
        last = self.state.seat.last
        if last and last.thrown and last is not self.showing and self.shown_at != float("inf"):
            self.land()
            self.showing = last
            self.readout.show_result(last, last.notes)
        super()._start_picking()

    def _landed_rolls(self, search: str) -> list[LoggedRoll]:
        unseen = [each.what for each in (*self._waiting, *self._company.news.copy())]
        numbers = {each.number for each in unseen if isinstance(each, Rolled)}
        return [each for each in super()._landed_rolls(search) if each.number not in numbers]

    def _advance(self) -> None:
        if not self._opened or self._left:
            return
        while self._company.news:
            self._waiting.append(self._company.news.popleft())
        now = time.monotonic()
        while own := next((each for each in self._waiting if each.is_own), None):
            self._take_up(own, instantly=self.state.mode is Mode.INSTA)
        while self._waiting and now - self._waiting[0].came > _SKIP_AFTER:
            self._skip(self._waiting.pop(0))
        if self._waiting and self._is_ready_for(first := self._waiting[0], now):
            is_late = now - first.came > _HURRY_AFTER
            self._take_up(first, instantly=is_late or self.state.mode is Mode.INSTA)
        self._show_company()

    def _is_ready_for(self, news: News, now: float) -> bool:
        if self._controls.shaking or self._controls.picking:
            return False
        if not self.settled:  # A change waits for these dice by itself.
            return isinstance(news.what, Changed)
        is_late = now - news.came > _HURRY_AFTER
        return now - self._read_at > (_HURRIED_SECONDS if is_late else _READING_SECONDS)

    def _take_up(self, news: News, *, instantly: bool) -> None:
        """With the changes that follow it, which may have come of it."""
        start = end = self._waiting.index(news)
        while isinstance(next((n.what for n in self._waiting[end + 1 :]), None), Changed):
            end += 1
        taken, self._waiting[start : end + 1] = self._waiting[start : end + 1], []
        outcomes = [self._told(each) for each in taken if not isinstance(each.what, DiceError)]
        if isinstance(news.what, Rolled):
            self._controls.put_cup_down()
            self._controls.stop_picking()
            if self._pane is self._table_pane:
                self._open(None)
            self.show_keys()
        self.present(outcomes, instantly)
        if isinstance(news.what, DiceError):
            if self.showing is None and not self._controls.shaking:
                self.view.clear()  # The cup was poured for nothing.
            self.land()
            self.refuse(news.what)

    def _told(self, news: News) -> Outcome:
        what = news.what
        assert not isinstance(what, DiceError)
        if isinstance(what, Changed) and what.notes and what.player and not news.is_own:
            return what._replace(notes=[f"{what.player}: {what.notes[0]}", *what.notes[1:]])
        return what

    def _skip(self, news: News) -> None:
        if isinstance(news.what, Rolled):
            self._list(news.what)
        elif isinstance(news.what, Changed):
            super().present([self._up_to_date(Changed(news.what.table))])

    def _up_to_date(self, outcome: Outcome) -> Outcome:
        if not isinstance(outcome, Changed):
            return outcome
        self._newest = max(outcome.table, self._newest, key=lambda table: table.number)
        return outcome._replace(table=self._newest)

    def _list(self, rolled: Rolled) -> None:
        """Unless it is a replay of an earlier one."""
        if rolled.number < self._listed.get(rolled.player, 0):
            return
        self._listed[rolled.player] = rolled.number
        self._results.pop(rolled.player, None)
        self._results[rolled.player] = "hidden" if rolled.hidden else summary(rolled.roll)[:40]

    def _show_company(self) -> None:
        company, width = self._company, self._presence.size.width
        now = company.players, company.trouble, company.link, list(self._results.items()), width
        if now != self._shown_presence:
            self._shown_presence = now
            self._presence.update(presence(company, self._results, width), layout=False)
            if self._pane is self._table_pane:
                self._table_pane.fill()
