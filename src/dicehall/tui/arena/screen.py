"""A screen that throws a decided Roll. Any app can push it; Esc returns."""

import asyncio
import contextlib
import math
import sys
import time
from collections.abc import Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.timer import Timer
from textual.worker import Worker

from dicehall.arena import cup, knocks, scene
from dicehall.arena.styles import CLASSIC, Style
from dicehall.arena.throw import NO_PHYSICS, has_physics
from dicehall.dice import Roll
from dicehall.sitting import thrower
from dicehall.sitting.outcomes import Rolled
from dicehall.sound.speaker import Speaker
from dicehall.tui import palette
from dicehall.tui.arena.keybar import KeyBar
from dicehall.tui.arena.readout import Readout
from dicehall.tui.arena.status import StatusLine, StatusSource
from dicehall.tui.arena.tray import TrayView
from dicehall.tui.canvas.probe import Graphics
from dicehall.tui.keys import Key, find_key

_HEAD_START = 1 / 30
"""Seconds of a throw that are skipped, so that its first frame already differs from rest."""


class ArenaScreen(Screen[None], inherit_bindings=False):
    """Without `graphics`, it draws in blocks."""

    DEFAULT_CSS = """
    ArenaScreen { background: $background; overflow: hidden; }
    ArenaScreen #stage { height: 1fr; layers: picture panes; align: center middle; }
    ArenaScreen TrayView { layer: picture; }
    """

    def __init__(
        self,
        *,
        roll: Roll | None = None,
        speaker: Speaker | None = None,
        style: Style = CLASSIC,
        graphics: Graphics | None = None,
    ) -> None:
        super().__init__()
        self.speaker = speaker or Speaker(muted=True)
        self.view = TrayView(graphics or Graphics(), style)
        self.readout = Readout()
        self.key_bar = KeyBar()
        self.status: StatusSource | None = None
        """Set before the screen is pushed, it gets a line along the top."""
        self.showing: Rolled | None = None
        """The roll whose dice are in the tray or on their way there."""
        self.shown_at = 0.0
        """When the latest throw was first seen; infinite while it is being worked out."""
        self._given = roll
        self._unsettled: Worker[None] | Timer | None = None
        self._backspace_is_ctrl_h = _erase_character() == b"\x08"
        self._explained_laying = False

    def compose(self) -> ComposeResult:
        yield Container(self.view, id="stage")
        yield self.readout
        yield self.key_bar

    def on_mount(self) -> None:
        if self.status is not None:
            self.mount(StatusLine(self.status))
        thrower.warm_up()
        self.show_keys()
        # The tray's shape depends on the layout.
        self.call_after_refresh(self.open)

    def open(self) -> None:
        if self._given is not None:
            self.show(Rolled(self._given))

    def on_screen_suspend(self) -> None:
        self.view.erase()

    def on_screen_resume(self) -> None:
        if self.view.is_mounted:
            self.view.redraw()

    def on_key(self, event: events.Key) -> None:
        """Every key is dealt with here and at once. Bindings would run later than typing does."""
        event.stop()
        event.prevent_default()
        self.speaker.wake()
        if event.character == "\x08" and not self._backspace_is_ctrl_h:
            self.press("ctrl+h", event.time)
        elif event.is_printable and event.character:
            self.press(event.character, event.time)
        else:
            self.press(event.key, event.time)

    def on_key_bar_clicked(self, message: KeyBar.Clicked) -> None:
        self.press(message.key, message.time)

    def press(self, key: str, when: float) -> None:
        """`key` is the character as typed, or the name of a key that types none."""
        if found := find_key(self.keys(), key):
            found.action()

    def keys(self) -> list[Key]:
        return [self.mute_key(), Key("escape enter", "Back", self.leave)]

    def mute_key(self) -> Key:
        return Key("f4 ctrl+q", "Unmute" if self.speaker.muted else "Mute", self.toggle_mute)

    def show_keys(self) -> None:
        self.key_bar.show(self.keys())

    def toggle_mute(self) -> None:
        self.speaker.muted = not self.speaker.muted
        self._sound_throw()
        self.show_keys()

    def leave(self) -> None:
        if self.is_active:  # Keys that are already queued must not leave a second time.
            self.speaker.stop()
            self.dismiss()

    def show(self, rolled: Rolled, *, instantly: bool = False) -> None:
        """Throw the dice, and give the result once they stop."""
        self.land()
        self.speaker.stop()
        self.showing = rolled
        resized = self.make_room(rolled)
        if not rolled.pieces:
            self.view.clear()
            self.settle(rolled)
            return
        self.shown_at = math.inf
        self.view.hold()
        self.readout.show_notes(rolled.notes, palette.GOLD)
        self._unsettled = self.run_worker(partial(self._throw, rolled, resized, instantly))

    def make_room(self, rolled: Rolled) -> bool:
        """For what is to be shown once it lands. True if that changes the tray's size."""
        return self.readout.make_room(rolled, self.notes_after(rolled))

    def notes_after(self, rolled: Rolled) -> Sequence[str]:
        return rolled.notes

    @property
    def settled(self) -> bool:
        return self._unsettled is None

    def clear_tray(self) -> None:
        self.land()
        self.showing = None
        self.view.clear()

    def land(self) -> None:
        """Give the result of the throw that is on its way, if there is one."""
        unsettled, self._unsettled = self._unsettled, None
        if unsettled is not None and self.showing is not None:
            unsettled.stop() if isinstance(unsettled, Timer) else unsettled.cancel()
            if self.shown_at == math.inf:
                self.view.clear()
            self.settle(self.showing)

    async def _throw(self, rolled: Rolled, resized: bool, instantly: bool) -> None:
        self.speaker.wake()
        if resized or not self.view.size.area:
            self.view.clear()
            await self._laid_out()
        tray, poured = self.view.tray, rolled.power is not None
        if poured:
            self.view.play(partial(scene.tipping, tray, rolled.pieces), math.inf, _HEAD_START)
        thrown = await thrower.simulate(rolled, tray)
        if instantly or not thrown.duration:
            self.view.play(partial(scene.set_down, thrown), scene.FLOURISH_SECONDS)
            self.speaker.play(partial(knocks.landing_sound, thrown))
            self._unsettled = None
            self.settle(rolled)
        else:
            start = min(self.view.elapsed, cup.TIP_SECONDS) if poured else _HEAD_START
            self.view.play(partial(scene.thrown, thrown), scene.curtain(thrown), start)
            left = thrown.duration + _HEAD_START - start
            self._unsettled = self.set_timer(left, partial(self._land_if, rolled))
            self._sound_throw()
            self.shown_at = time.monotonic()

    async def _laid_out(self) -> None:
        done = asyncio.Event()
        self.call_after_refresh(done.set)
        await done.wait()

    def _land_if(self, rolled: Rolled) -> None:
        # A timer that was stopped may have queued its call already.
        if rolled is self.showing:
            self.land()

    def settle(self, rolled: Rolled) -> None:
        """Give the result. It is called once for each roll that is shown."""
        notes = self.notes_after(rolled)
        if rolled.thrown and not (has_physics() or self._explained_laying):
            self._explained_laying, notes = True, [*notes, NO_PHYSICS]
        self.readout.show_result(rolled, notes)
        if rolled.thrown is None or self.shown_at == math.inf:
            self.shown_at = time.monotonic()

    def _sound_throw(self) -> None:
        if self._unsettled is not None and self.showing and self.showing.thrown:
            for start, part in knocks.in_parts(knocks.throw_contacts(self.showing.thrown)):
                self.speaker.play(part, start - self.view.elapsed)


def _erase_character() -> object:
    if sys.platform != "win32":
        import termios

        with contextlib.suppress(termios.error):
            return termios.tcgetattr(0)[6][termios.VERASE]
    return None
