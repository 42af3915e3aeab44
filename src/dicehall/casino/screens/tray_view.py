"""The arena's tray, laid over the part of the window that a page has given to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dicehall.arena import knocks
from dicehall.arena.styles import Style
from dicehall.casino.screens.kit.page import FRAME
from dicehall.casino.screens.kit.toss import TossFrame
from dicehall.casino.screens.tray_film import TossFilm
from dicehall.sound.speaker import Sound
from dicehall.tui.arena.tray import TrayView
from dicehall.tui.canvas.probe import Graphics

# How far the film may stray from its page's clock, in the page's seconds.
_MOST_DRIFT = 0.2
# Knocks go to the speaker this far ahead, so that a hurried throw soon falls silent.
_SOUND_AHEAD = 0.3


class TableTray(TrayView):
    """Plays by its own clock, which lets it draw ahead, and is set right when the page differs."""

    DEFAULT_CSS = "TableTray { position: absolute; }"
    # The same as the page round it, with which it shares the processor.
    frame_rate = round(1 / FRAME)
    # Its dice are several times the arena's in area, and a frame's cost goes by that.
    local_motion = 240_000
    pause_before_fine = 0.6

    def __init__(self, graphics: Graphics, style: Style, play: Callable[[Sound], None]) -> None:
        super().__init__(graphics, style, rehearse=False)
        self.style = style
        self._play = play
        self._toss_film: TossFilm | None = None
        self._shown: object = None
        self._speed = self._heard = self._reached = 0.0

    def follow(self, showing: TossFrame, aspect: float, speed: float) -> None:
        """`speed` is the page's seconds to a real one, and 0 while it stands still."""
        toss, elapsed, columns = showing
        film, over = self._toss_film, elapsed >= toss.end
        speed = 1.0 if over else speed
        # The same faces can come twice running.
        again, self._reached = elapsed < self._reached and not over, elapsed
        if film is None or again or self._shown != (toss, aspect, columns):
            self._shown = toss, aspect, columns
            self._toss_film = film = TossFilm(toss, aspect, columns)
            self._heard = elapsed if elapsed > _MOST_DRIFT else 0.0
            self._run(film, film.length if over else elapsed, speed)
        elif over:
            if not self._speed or self.elapsed * self._speed < toss.end - _MOST_DRIFT:
                self._run(film, toss.end, speed)
        elif speed != self._speed or (speed and abs(self.elapsed * speed - elapsed) > _MOST_DRIFT):
            self._run(film, elapsed, speed)
        if speed and not over and self._heard < elapsed + _SOUND_AHEAD / 2:
            self._sound(film, elapsed, speed)

    def _run(self, film: TossFilm, start: float, speed: float) -> None:
        self._speed = speed
        if speed:
            self.play(lambda seconds: film(seconds * speed), film.length / speed, start / speed)
        else:
            self.play(lambda _: film(start), 0.0)

    def _sound(self, film: TossFilm, elapsed: float, speed: float) -> None:
        since, self._heard = max(self._heard, elapsed - _MOST_DRIFT), elapsed + _SOUND_AHEAD
        due = [
            replace(each, time=max(each.time - elapsed, 0) / speed)
            for each in film.contacts
            if since <= each.time < self._heard
        ]
        if due:
            self._play(partial(knocks.render, due))
