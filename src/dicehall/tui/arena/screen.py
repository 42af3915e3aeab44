"""A screen that throws a decided Roll. Any app can push it; Esc returns."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.timer import Timer

from dicehall.arena import knocks, scene
from dicehall.arena.pieces import TooManyToThrow, pieces_of
from dicehall.arena.throw import Throw, throw
from dicehall.dice import Roll
from dicehall.sound.speaker import Speaker
from dicehall.tui import palette
from dicehall.tui.arena.keybar import Key, KeyBar
from dicehall.tui.arena.readout import Readout
from dicehall.tui.arena.tray import TrayView
from dicehall.tui.canvas.probe import Graphics


class ArenaScreen(Screen[None], inherit_bindings=False):
    """`graphics` comes from `choose_graphics`, called before the app starts; else it is blocks."""

    DEFAULT_CSS = """
    ArenaScreen { background: $background; overflow: hidden; }
    ArenaScreen #stage { height: 1fr; layers: picture panes; align: center middle; }
    ArenaScreen TrayView { layer: picture; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter", "leave"),
        Binding("ctrl+q,f4", "mute"),
    ]

    def __init__(
        self,
        *,
        roll: Roll | None = None,
        speaker: Speaker | None = None,
        gold: bool = False,
        graphics: Graphics | None = None,
        motion: np.random.Generator | None = None,
    ) -> None:
        super().__init__()
        self.speaker = speaker or Speaker(muted=True)
        self.view = TrayView(graphics or Graphics(), gold)
        self.readout = Readout()
        self.key_bar = KeyBar()
        self._given = roll
        self._motion = motion or np.random.default_rng()
        self._in_flight: tuple[Roll, Sequence[str], Throw, Timer] | None = None

    def compose(self) -> ComposeResult:
        yield Container(self.view, id="stage")
        yield self.readout
        yield self.key_bar

    def on_mount(self) -> None:
        self.show_keys()
        # The tray's shape depends on the layout.
        self.call_after_refresh(self.open)

    def open(self) -> None:
        if self._given is not None:
            self.throw(self._given)

    def on_screen_suspend(self) -> None:
        self.view.erase()

    def on_screen_resume(self) -> None:
        if self.view.is_mounted:
            self.view.redraw()

    def throw(
        self,
        roll: Roll,
        notes: Sequence[str] = (),
        *,
        power: float | None = None,
        instantly: bool = False,
    ) -> None:
        """Show a roll, and its result once the dice stop. With a `power` they come from the cup."""
        self.land()
        self.speaker.stop()
        try:
            pieces = pieces_of(roll)
        except TooManyToThrow as reason:
            pieces, notes = [], [f"Tallied at once: {reason}.", *notes]
        if not pieces:
            self.view.clear()
            self.show_result(roll, notes)
            return
        if power is None:
            thrown = throw(pieces, self.view.tray, self._motion)
        else:
            thrown = throw(pieces, self.view.tray, self._motion, power=power, poured=True)
        film = partial(scene.thrown, thrown)
        if instantly:
            self.view.play(partial(scene.set_down, thrown), scene.FLOURISH_SECONDS)
            self.speaker.play(partial(knocks.landing_sound, thrown))
            self.show_result(roll, notes)
            return
        self.view.play(film, scene.curtain(thrown), start=1 / 30)
        self._in_flight = (roll, notes, thrown, self.set_timer(thrown.duration, self.land))
        self._sound_throw()
        self.readout.show_notes(notes, palette.GOLD)

    def land(self) -> None:
        """Give the result of the throw in flight, if there is one."""
        if self._in_flight is not None:
            roll, notes, _, timer = self._in_flight
            self._in_flight = None
            timer.stop()
            self.show_result(roll, notes)

    def show_result(self, roll: Roll, notes: Sequence[str]) -> None:
        self.readout.show_result(roll, notes)

    def keys(self) -> list[Key]:
        return [self.mute_key(), Key("Esc", "back", "leave")]

    def mute_key(self) -> Key:
        return Key("F4", "unmute" if self.speaker.muted else "mute", "mute", "^Q")

    def show_keys(self) -> None:
        self.key_bar.show(self.keys())

    def action_mute(self) -> None:
        self.speaker.muted = not self.speaker.muted
        self._sound_throw()
        self.show_keys()

    def action_leave(self) -> None:
        self.speaker.stop()
        self.dismiss()

    def _sound_throw(self) -> None:
        if self._in_flight is not None:
            self.speaker.play(partial(knocks.throw_sound, self._in_flight[2]), -self.view.elapsed)
