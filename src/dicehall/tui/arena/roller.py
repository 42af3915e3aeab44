"""The arena proper: type an expression, shake, throw, and read the verdict."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Input, Static

from dicehall.arena import cup, knocks, scene
from dicehall.arena.pieces import Piece, TooManyToThrow, pieces_of
from dicehall.dice import DiceError, Parsed, Roll, evaluate, parse_text
from dicehall.dice.text import printable
from dicehall.sound.speaker import Speaker
from dicehall.tui import palette
from dicehall.tui.arena.entry import Entry
from dicehall.tui.arena.forecast import Forecast
from dicehall.tui.arena.keybar import Key
from dicehall.tui.arena.panes import Pane, help_page, history_page
from dicehall.tui.arena.screen import ArenaScreen
from dicehall.tui.arena.session import Mode, Session
from dicehall.tui.canvas.probe import Graphics

_ACTIONS = {
    "enter": "enter",
    "tab": "next_mode",
    "escape": "leave",
    "question_mark": "pane('help')",
    "f1": "pane('help')",
    "ctrl+h": "pane('history')",
    "f2": "pane('history')",
    "ctrl+s": "pane('odds')",
    "f3": "pane('odds')",
    "ctrl+q": "mute",
    "f4": "mute",
    "f5": "casino",
}
_WELCOME = ["", "Type some dice and press Enter. ? explains the notation."]
_ROOM_FOR_BOTH = 130
"""Columns from which the odds and the history stand beside the tray instead of over it."""
_METER_RATE = 30
_RATTLE_SECONDS = 0.5


@dataclass
class _Shake:
    parsed: Parsed
    text: str
    dice: int
    meter: Timer
    rattled: float = 0.0
    """How far into the shake its sound has been queued."""


class RollerScreen(ArenaScreen, inherit_bindings=False):
    DEFAULT_CSS = """
    RollerScreen #line { height: 1; padding: 0 1; background: $panel; }
    RollerScreen #line Static { width: auto; }
    RollerScreen #prompt { color: $gold; text-style: bold; }
    RollerScreen #odds { height: 100%; }
    RollerScreen.wide #odds, RollerScreen.wide #history {
        layer: picture; dock: right; width: 64; height: 100%;
    }
    """

    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (_ROOM_FOR_BOTH, "wide")]  # noqa: RUF012

    class Left(Message):
        def __init__(self, for_casino: bool) -> None:
            super().__init__()
            self.for_casino = for_casino

    def __init__(
        self,
        session: Session,
        *,
        speaker: Speaker,
        gold: bool,
        graphics: Graphics,
        way_out: str = "back",
    ) -> None:
        super().__init__(speaker=speaker, gold=gold, graphics=graphics, motion=session.motion)
        self.session = session
        self.entry = Entry(session.text, self._on_command)
        self._way_out = way_out
        self._forecast = Forecast(session)
        self._modes, self._history, self._help = Static(), Static(), Static()
        self._panes = {
            "help": Pane("help", self._help),
            "history": Pane("history", self._history),
            "odds": Pane("odds", self._forecast.chart),
            "casino": Pane("casino", Static(Text(printable(session.refusal), palette.LOSS))),
        }
        self._open_pane: str | None = None
        self._shake: _Shake | None = None
        self._faulty_text: str | None = None
        self._opened = self._left = False

    def compose(self) -> ComposeResult:
        yield Container(self.view, *self._panes.values(), id="stage")
        yield Horizontal(
            Static("❯ ", id="prompt"), self.entry, self._forecast, self._modes, id="line"
        )
        yield self.readout
        yield self.key_bar

    def open(self) -> None:
        if self._opened:
            return
        self._opened = True
        self.readout.show_notes(_WELCOME)
        self._show_pane("casino" if self.session.refusal else self._open_pane)
        self.session.refusal = ""
        if self.session.throw_on_opening:
            self.session.throw_on_opening = False
            if parsed := self._parse():
                self._roll(parsed)

    def keys(self) -> list[Key]:
        enter = "throw" if self._shake else "shake" if self.session.mode is Mode.SHAKE else "roll"
        return [
            Key("Enter", enter, "enter"),
            Key("Tab", "mode", "next_mode"),
            Key("F1", "help", "pane('help')", "?"),
            Key("F2", "history", "pane('history')", "^H"),
            Key("F3", "odds", "pane('odds')", "^S"),
            self.mute_key(),
            Key("F5", "casino", "casino"),
            Key("Esc", "back" if self._shake or self._open_pane else self._way_out, "leave"),
        ]

    def show_keys(self) -> None:
        super().show_keys()
        chosen, other = f"bold reverse {palette.GOLD}", palette.MUTED
        modes = [(f" {m.value} ", chosen if m is self.session.mode else other) for m in Mode]
        self._modes.update(Text.assemble(*modes))

    async def _on_command(self, key: str) -> bool:
        if self._open_pane and self._panes[self._open_pane].scroll_by_key(key):
            return True
        if key in ("up", "down"):
            self.entry.show(self.session.recall(self.entry.value, -1 if key == "up" else 1))
            return True
        if key in _ACTIONS:
            await self.run_action(_ACTIONS[key])
        return key in _ACTIONS

    def on_input_changed(self, _event: Input.Changed) -> None:
        text = self.session.text = self.entry.value
        self._forecast.follow(text, charted=self._open_pane == "odds")
        if self._shake and self._shake.text != text:
            self._put_cup_down()
        if self._faulty_text not in (None, text):
            self._faulty_text = None
            self.readout.show_notes([])

    def action_enter(self) -> None:
        self.open()
        if self._open_pane in ("help", "casino"):
            self._show_pane(None)
        if self._shake and self._shake.text == self.entry.value:
            parsed, power = self._shake.parsed, cup.power_at(self.view.elapsed)
            self._end_shake()
            self._roll(parsed, power=power)
        elif not self.entry.value.strip():
            self.readout.show_notes(_WELCOME)
        elif parsed_now := self._parse():
            if self.session.mode is Mode.SHAKE and (pieces := _likely_pieces(parsed_now)):
                self._start_shake(parsed_now, pieces)
            else:
                self._roll(parsed_now, instantly=self.session.mode is Mode.INSTA)

    def action_next_mode(self) -> None:
        self._put_cup_down()
        self.session.mode = self.session.mode.following
        self.show_keys()

    def action_pane(self, name: str) -> None:
        self._show_pane(None if name == self._open_pane else name)

    def action_leave(self) -> None:
        if self._open_pane:
            self._show_pane(None)
        elif self._shake:
            self._put_cup_down()
        else:
            self._leave(for_casino=False)

    def action_casino(self) -> None:
        self._leave(for_casino=True)

    def _leave(self, for_casino: bool) -> None:
        if not self._left:  # Keys that are already queued must not leave a second time.
            self._left = True
            self.land()
            self.post_message(self.Left(for_casino))

    def show_result(self, roll: Roll, notes: Sequence[str]) -> None:
        super().show_result(roll, notes)
        self._faulty_text = None
        self.session.record(roll)
        self._fill_pane()

    def _parse(self) -> Parsed | None:
        try:
            return parse_text(self.entry.value)
        except DiceError as error:
            self._show_error(error)
            return None

    def _show_error(self, error: DiceError) -> None:
        self._put_cup_down()
        self._faulty_text = self.entry.value
        column = None if error.position is None else self.entry.point_at(error.position)
        self.readout.show_error(error.message, column)

    def _roll(self, parsed: Parsed, *, power: float | None = None, instantly: bool = False) -> None:
        self._end_shake()
        self._faulty_text = None
        self.session.remember(self.entry.value)
        try:
            roll = evaluate(parsed, self.session.outcomes)
        except DiceError as error:
            self.view.clear()
            self._show_error(error)
        else:
            self.throw(roll, parsed.hints, power=power, instantly=instantly)

    def _start_shake(self, parsed: Parsed, pieces: Sequence[Piece]) -> None:
        self._end_shake()
        self.land()
        self.speaker.stop()
        self.view.play(lambda time: scene.shaken(self.view.tray, pieces, time), math.inf)
        meter = self.set_interval(1 / _METER_RATE, self._keep_shaking)
        self._shake = _Shake(parsed, self.entry.value, len(pieces), meter)
        self._keep_shaking()
        self.show_keys()

    def _keep_shaking(self) -> None:
        shake, now = self._shake, self.view.elapsed
        if shake is None:
            return
        self.readout.show_meter(cup.power_at(now))
        if now > shake.rattled - _RATTLE_SECONDS / 2:
            start = max(shake.rattled, now // _RATTLE_SECONDS * _RATTLE_SECONDS)
            size = self.view.tray.die_size(shake.dice)
            contacts = knocks.rattle(shake.dice, size, start, _RATTLE_SECONDS)
            self.speaker.play(partial(knocks.render, contacts), start - now)
            shake.rattled = start + _RATTLE_SECONDS

    def _end_shake(self) -> None:
        if self._shake is not None:
            self._shake.meter.stop()
            self._shake = None
            self.speaker.stop()
            self.show_keys()

    def _put_cup_down(self) -> None:
        if self._shake is not None:
            self._end_shake()
            self.view.clear()
            self.readout.show_notes([])

    def _show_pane(self, name: str | None) -> None:
        self._open_pane = name
        self._fill_pane()
        for each, pane in self._panes.items():
            pane.display = each == name
            pane.scroll_home(animate=False, immediate=True)
        self.show_keys()

    def _fill_pane(self) -> None:
        self._forecast.follow(self.entry.value, charted=self._open_pane == "odds")
        if self._open_pane == "help":
            self._help.update(help_page())
        elif self._open_pane == "history":
            self._history.update(history_page(self.session.history))


def _likely_pieces(parsed: Parsed) -> list[Piece]:
    """Dice to rattle in the cup. The real roll is made only when they leave it."""
    try:
        return pieces_of(evaluate(parsed, random.Random(0)))
    except (DiceError, TooManyToThrow):
        return []
