"""The player's options, and the reset."""

from collections.abc import Sequence
from functools import partial

from dicehall.casino.games.money import chips_text, dollars_text
from dicehall.casino.player.player import OPENING_CHIPS, OPENING_DOLLARS
from dicehall.casino.player.settings import SPEEDS
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.dialogs import Confirm, NameEntry
from dicehall.casino.screens.kit.menu import Entry, Menu
from dicehall.tui import palette


class Options(Menu):
    title = "Options"

    def entries(self) -> Sequence[Entry]:
        settings, casino = self.player.settings, self.casino
        rename = NameEntry(casino, "Your name", settings.name, self._rename)
        sound = "off for this sitting" if casino.muted else _on_or_off(settings.sound)
        return [
            Entry("n", "Name", partial(casino.open, rename), settings.name),
            Entry("c", "Colour", partial(self._toggle, "colour"), _on_or_off(settings.colour)),
            Entry("s", "Sound", self._toggle_sound, sound),
            Entry("a", "Animation speed", self._next_speed, settings.speed),
            Entry(
                "g", "Grade my play", partial(self._toggle, "grading"), _on_or_off(settings.grading)
            ),
            Entry("r", "Reset", self._ask_to_reset, "wallet, items, stats and ledger"),
        ]

    def _rename(self, name: str) -> None:
        self.player.configure(name=name)

    def _toggle(self, option: str) -> None:
        self.player.configure(**{option: not getattr(self.player.settings, option)})

    def _toggle_sound(self) -> None:
        self.player.configure(sound=self.casino.muted or not self.player.settings.sound)
        self.casino.muted = False
        self.casino.play(sounds.chips)

    def _next_speed(self) -> None:
        names = list(SPEEDS)
        self.player.configure(speed=names[names.index(self.player.settings.speed) + 1 - len(names)])

    def _ask_to_reset(self) -> None:
        text = (
            f"Start again with {chips_text(OPENING_CHIPS)} chips and "
            f"{dollars_text(OPENING_DOLLARS)}? Your items, stats, history and the house ledger go "
            "for good. Your options, achievements, daily challenges, Ultra's history and the "
            "casino floor stay."
        )
        self.casino.open(Confirm(self.casino, "Reset", text, self._reset))

    def _reset(self) -> None:
        self.player.reset()
        self.message = ("Everything is back to the start.", palette.WIN)


def _on_or_off(value: bool) -> str:
    return "on" if value else "off"
