"""The arena proper: type an expression, shake, throw, and read the verdict."""

import asyncio
import math
from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.message import Message
from textual.widgets import Static

from dicehall.arena.styles import Style
from dicehall.dice import DiceError
from dicehall.dice.text import printable
from dicehall.sitting.completion import Symbol
from dicehall.sitting.outcomes import Changed, Outcome, Rolled, Saved
from dicehall.sitting.rulebook import OWN_DIALECT
from dicehall.sound.speaker import Speaker
from dicehall.storage.roll_log import LoggedRoll
from dicehall.tui import palette
from dicehall.tui.arena.catalogue import CataloguePane
from dicehall.tui.arena.controls import ThrowControls
from dicehall.tui.arena.exports import copy_markdown, save_gif
from dicehall.tui.arena.forecast import Forecast
from dicehall.tui.arena.help import HelpPane
from dicehall.tui.arena.history import HistoryPane
from dicehall.tui.arena.panes import NoticePane, Pane
from dicehall.tui.arena.prompt import Prompt
from dicehall.tui.arena.screen import ArenaScreen
from dicehall.tui.arena.state import ArenaState, Mode
from dicehall.tui.arena.tracker import Tracker
from dicehall.tui.canvas.probe import Graphics
from dicehall.tui.keys import Key, find_key

_WELCOME = "Type some dice and press Enter. ? explains the notation."
_ROOM_FOR_BOTH = 130
"""Columns from which the odds and the history stand beside the tray instead of over it."""
_POLL_SECONDS = 0.5
"""How often the log is looked at for what other arenas have done."""
_TYPING_PAUSE = 0.04
"""Seconds without a key after which the text is read. A paste's keys come closer than this."""


class RollerScreen(ArenaScreen, inherit_bindings=False):
    DEFAULT_CSS = """
    RollerScreen #line { height: 1; padding: 0 1; background: $panel; }
    RollerScreen #prompt { width: auto; color: $gold; text-style: bold; }
    RollerScreen #odds { height: 100%; }
    RollerScreen.wide #odds, RollerScreen.wide #history {
        layer: picture; dock: right; width: 64; height: 100%;
    }
    """

    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (_ROOM_FOR_BOTH, "wide")]  # noqa: RUF012

    class Left(Message):
        def __init__(self, for_casino: bool, when: float) -> None:
            """Keys typed after `when` were not meant for the arena."""
            super().__init__()
            self.for_casino, self.when = for_casino, when

    def __init__(
        self,
        state: ArenaState,
        *,
        speaker: Speaker,
        style: Style,
        graphics: Graphics,
        way_out: str = "Back",
    ) -> None:
        super().__init__(speaker=speaker, style=style, graphics=graphics)
        self.state, self.line, self._seat = state, state.line, state.seat
        self._prompt = Prompt(state.line, state.seat.rulebook)
        self._sign = Static(id="prompt")
        self._way_out = way_out
        self._forecast = Forecast(state)
        self._help, self._notice = HelpPane(state.seat.rulebook.commands), NoticePane()
        self._history = HistoryPane(self._landed_rolls, self._replay)
        self._odds = Pane("odds", self._forecast.chart)
        self._catalogue = CataloguePane(state.seat.rulebook.search, self._take)
        self._pane: Pane | None = None
        self.tracker = Tracker()
        self.follows_table = True
        """False if every change is sure to come through `present`, in its turn."""
        self._controls = ThrowControls(self, state.seat)
        self._faulty = self._opened = self._left = self._just_rolled = False
        self._pressed_at = 0.0
        self._reading: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        yield Container(self.view, self.tracker, *self.panes(), id="stage")
        yield Horizontal(self._sign, self._prompt, self._forecast, id="line")
        yield self.readout
        yield self.key_bar

    def panes(self) -> Sequence[Pane]:
        return self._help, self._notice, self._history, self._odds, self._catalogue

    def on_mount(self) -> None:
        self._show_dialect()
        self.tracker.show(self._seat.table)
        self.set_interval(_POLL_SECONDS, self._poll)

    def on_unmount(self) -> None:
        if self._reading is not None:
            self._reading.cancel()
        self.state.memory.close()

    def open(self) -> None:
        if self._opened:
            return
        self._opened = True
        self.readout.show_notes([self.state.greeting, _WELCOME])
        self._fill_pane()
        if self._seat.rulebook.has_sheets:
            self._say("Sheet", self._seat.rulebook.fault(quick=True))
        self._say("Casino", self.state.refusal)
        self.state.refusal = ""
        if self.state.throw_on_opening:
            self.state.throw_on_opening = False
            self._roll(Mode.ROLL)

    def keys(self) -> list[Key]:
        """The bar shows as many as fit, from the first."""
        controls = self._controls
        if controls.picking:
            return [*controls.picking.keys(self._rethrow, controls.stop_picking), self.mute_key()]
        shakes = self.state.mode is Mode.SHAKE
        asking = not self._prompt.takes_question_mark
        # Anywhere but at the line's end, Ctrl-F erases a word.
        finds = self._pane is self._history and self.line.cursor == len(self.line.text)
        own = [
            Key(
                "enter", "Throw" if controls.shaking else "Shake" if shakes else "Roll", self._enter
            ),
            Key("tab", "Name" if self._prompt.suggestion else "", self._tab),
            Key("f1 ?" if asking else "f1", "Help", partial(self._toggle, self._help)),
            Key("f2 ctrl+h", "History", partial(self._toggle, self._history)),
            Key("f3 ctrl+s", "Odds", partial(self._toggle, self._odds)),
            self.mute_key(),
            Key("f5", "Casino", partial(self._leave, for_casino=True)),
            Key("f6 ctrl+r", "Rolls", self._toggle_catalogue),
            Key("f7 ctrl+p", "Pick", self._start_picking),
            Key("f8", "Dialect", self._next_dialect),
            Key("f9 ctrl+y", "Copy", partial(self._export, copy_markdown)),
            Key("f10 ctrl+g", "GIF", partial(self._export, save_gif)),
            Key("escape", "Back" if controls.shaking or self._pane else self._way_out, self._back),
            Key("up", "", partial(self.line.recall, 1)),
            Key("down", "", partial(self.line.recall, -1)),
            Key("pageup", "", partial(self.tracker.page, -1)),
            Key("pagedown", "", partial(self.tracker.page, 1)),
            *[Key("ctrl+f", "", self._history.find)] * finds,
        ]
        first = self._pane.keys() if self._pane else ()
        return [*first, *(key for key in own if not find_key(first, key.names.split()[0]))]

    def show_keys(self) -> None:
        chosen, other = f"bold reverse {palette.GOLD}", palette.MUTED
        modes = (Text(m.value, chosen if m is self.state.mode else other) for m in Mode)
        self.key_bar.show(
            self.keys(), None if self._controls.picking else Text(" ").join(modes), "tab"
        )

    def press(self, key: str, when: float) -> None:
        # Enters that piled up behind a roll count as one.
        if self._left or (key == "enter" and self._just_rolled and when < self.shown_at):
            return
        self.open()
        self._just_rolled, self._pressed_at, before = False, when, self._as_typed()
        if self._controls.picking and not find_key(self.keys(), key):
            self._controls.stop_picking()
            self.show_keys()
        if found := find_key(self.keys(), key):
            # Left for later, the reading would cover whatever this key has to say.
            self._read(before)
            found.action()
            self.show_keys()
        elif self._pane and self._pane.search:
            self._pane.search.insert(key) if len(key) == 1 else self._pane.search.edit(key)
            self._pane.fill()
        else:
            self._prompt.press(key)
        self._after_typing(before)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.open()
        self._controls.stop_picking()
        self._just_rolled, before = False, self._as_typed()
        search = self._pane.search if self._pane else None
        (search or self.line).insert_what_fits(event.text.strip("\r\n"))
        if search:
            self._fill_pane()
        self._after_typing(before)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.view:
            self._controls.click(*(event.screen_offset - self.view.region.offset))
            self._just_rolled = False
            self.show_keys()

    def toggle_mute(self) -> None:
        super().toggle_mute()
        self.state.remember_mute(self.speaker.muted)
        if self.settled and not (self._controls.picking or self._controls.shaking):
            self.readout.tell(f"Sound is {'off' if self.speaker.muted else 'on'}.")

    def _as_typed(self) -> tuple[str, int, bool]:
        return self.line.text, self.line.cursor, self.line.selected

    def _after_typing(self, before: tuple[str, int, bool]) -> None:
        if self._as_typed() == before:
            return
        self._prompt.suggestion = ""
        self._prompt.refresh()
        if self.line.text != before[0]:
            self._controls.put_cup_down()
            self._history.choices.highlighted = None
            if self._faulty:
                self._faulty = False
                self.readout.show_notes([])
        if self._reading is not None:
            self._reading.cancel()
        # Through the queue, where it waits behind any keys that have come since.
        loop = asyncio.get_running_loop()
        self._reading = loop.call_later(
            _TYPING_PAUSE, self.call_later, self._read, self._as_typed()
        )

    def _read(self, typed: tuple[str, int, bool]) -> None:
        if self._reading is not None and typed == self._as_typed():
            self._reading.cancel()
            self._reading = None
            self._forecast.follow(self.line.text, charted=self._pane is self._odds)
            if not (self._faulty or self._controls.shaking or self._controls.picking):
                self.readout.cover(self._prompt.suggest())
            self.show_keys()

    def _tab(self) -> None:
        if self._prompt.offer().rest:
            self._prompt.complete()
        else:
            self._controls.put_cup_down()
            self.state.next_mode()

    def _next_dialect(self) -> None:
        self._controls.put_cup_down()
        self._seat.rulebook.next_dialect()
        self._show_dialect()
        self._fill_pane()
        if self._faulty:
            self._faulty = False
            self.readout.show_notes([])
        dialect = self._seat.rulebook.dialect
        way = (
            "in dicehall's own notation"
            if dialect == OWN_DIALECT
            else f"as {dialect.title()} reads them"
        )
        self.readout.tell(f"Rolls are now read {way}.")

    def _show_dialect(self) -> None:
        dialect = self._seat.rulebook.dialect
        self._sign.update("❯ " if dialect == OWN_DIALECT else f"{dialect} ❯ ")

    def _take(self, name: Symbol) -> None:
        before = self._as_typed()
        self._open(None)
        self._seat.rulebook.dialect = OWN_DIALECT
        self._show_dialect()
        self._prompt.take(name)
        self._after_typing(before)

    def _enter(self) -> None:
        if self._pane in (self._help, self._notice):
            self._open(None)
        self._prompt.finish()
        if self.line.text.strip():
            self._roll(self.state.mode)
        else:
            self.readout.show_notes(["", _WELCOME])

    def _back(self) -> None:
        if self._pane:
            self._open(None)
        elif self._controls.shaking:
            self._controls.put_cup_down()
        else:
            self._leave(for_casino=False)

    def _leave(self, for_casino: bool) -> None:
        self._left = True
        self.land()
        self.post_message(self.Left(for_casino, self._pressed_at))

    def _attempt(self, command: Callable[[], Sequence[Outcome]], instantly: bool = False) -> bool:
        """Give the seat a command, and show what comes of it. False if it is refused."""
        self.land()
        try:
            outcomes = command()
        except DiceError as error:
            self.refuse(error)
            return False
        self.present(outcomes, instantly)
        self._just_rolled = any(isinstance(each, Rolled) for each in outcomes)
        return True

    def refuse(self, error: DiceError) -> None:
        self._faulty, self.line.selected = True, False
        if error.file or error.position is None or error.text != self.line.text:
            self.readout.show_error(str(error), None)
        else:
            self.readout.show_error(error.message, self._prompt.point_at(error.position))

    def present(self, outcomes: Sequence[Outcome], instantly: bool = False) -> None:
        """A change to the table waits for the dice that come with it, or are in the air."""
        rolls = [each for each in outcomes if isinstance(each, Rolled)]
        if rolls:
            self.land()
        self.tracker.held += [each for each in outcomes if isinstance(each, Changed)]
        for rolled in rolls:
            self.show(rolled, instantly=instantly)
        notes = [note for each in outcomes if isinstance(each, Saved) for note in each.notes]
        if self.settled:
            notes += self.tracker.held_notes
            self._release()
        if notes:
            self.readout.show_notes(notes, palette.GOLD)

    def make_room(self, rolled: Rolled) -> bool:
        grown = self.tracker.make_room()
        return super().make_room(rolled) or grown

    def notes_after(self, rolled: Rolled) -> Sequence[str]:
        return [*self.tracker.held_notes, *rolled.notes]

    def _release(self) -> None:
        if self.tracker.release():
            self._forecast.follow(self.line.text, charted=self._pane is self._odds)
            self._say("Roll log", self.state.memory.take_trouble())

    def _poll(self) -> None:
        if self.state.notices:
            self._say(*self.state.notices.popleft())
        if self._seat.poll() and self._pane is self._history:
            self._history.fill()
        if self.follows_table and self.settled and self._seat.table != self.tracker.table:
            self.present([Changed(self._seat.table)])

    def _roll(self, mode: Mode) -> None:
        text, power = self.line.text, self._controls.pour()
        if power is None and mode is Mode.SHAKE and self._controls.shake(text):
            return
        if self._attempt(partial(self._seat.enter, text, power), mode is Mode.INSTA):
            self.state.memory.add_line(text)
            self.line.remember(text)
            self.line.show(text, selected=True)
            self._prompt.refresh()
            self._faulty = False
        elif power is not None:
            self.clear_tray()

    def settle(self, rolled: Rolled) -> None:
        super().settle(rolled)
        self._release()
        if rolled.parsed is not None:
            if rolled.rethrow is None:
                self.state.tally(rolled.parsed, rolled.roll)
            self._say("Roll log", self.state.memory.take_trouble())
            self._fill_pane()

    def _landed_rolls(self, search: str) -> list[LoggedRoll]:
        """The log would give away the roll that is still in the air."""
        flying = self.showing and not self.settled and (self.showing.time, self.showing.motion)
        return [each for each in self._seat.history(search) if (each.time, each.motion) != flying]

    def _start_picking(self) -> None:
        if self.shown_at == math.inf:  # No die is in sight yet.
            return
        if self._controls.start_picking():
            self._uncover_tray()
        else:
            self.readout.tell("Throw some dice first, and then pick among them.")

    def _rethrow(self) -> None:
        assert self._controls.picking
        picked = self._controls.picking.to_throw
        self._controls.stop_picking()
        self._attempt(partial(self._seat.rethrow, picked), self.state.mode is Mode.INSTA)

    def _replay(self, logged: LoggedRoll) -> None:
        self._controls.put_cup_down()
        self._controls.stop_picking()
        self._attempt(partial(self._seat.replay, logged))
        self._uncover_tray()
        self.show_keys()

    def _export(self, export: Callable[[ArenaScreen, Rolled], None]) -> None:
        """Of the roll that is chosen in the history, or else the latest to be shown."""
        if self._pane is self._history and (chosen := self._history.chosen):
            self._replay(chosen)
        self.land()
        if rolled := self.showing or self._seat.last:
            export(self, rolled)
        else:
            self.readout.tell("Roll something first, or choose a roll in the history.")

    def _say(self, title: str, text: str) -> None:
        if text:
            self._notice.say(title, text)
            self._open(self._notice)

    def _uncover_tray(self) -> None:
        if not (self.has_class("wide") and self._pane in (self._odds, self._history)):
            self._open(None)

    def _toggle_catalogue(self) -> None:
        self._toggle(self._catalogue)
        if self._pane and (fault := self._seat.rulebook.fault()):
            self.readout.cover(Text(printable(fault), palette.LOSS))

    def _toggle(self, pane: Pane) -> None:
        self._open(None if pane is self._pane else pane)

    def _open(self, pane: Pane | None) -> None:
        if self._pane is not None:
            self._pane.display = False
        self._pane = pane
        self._history.reset()
        self._fill_pane()
        if pane is not None:
            pane.display = True
            pane.scroll_home(animate=False, immediate=True)
        self.show_keys()

    def _fill_pane(self) -> None:
        self._forecast.follow(self.line.text, charted=self._pane is self._odds)
        if self._pane is not None:
            self._pane.fill()
