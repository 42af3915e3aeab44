"""The player's options."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from dicehall.arena.styles import CLASSIC, DICE, FELTS, Style
from dicehall.dice.text import printable

NAME_LIMIT = 24
# How fast animations run.
SPEEDS = {"slow": 0.6, "normal": 1.0, "fast": 2.0, "instant": math.inf}
_CHOICES: dict[str, Collection[str]] = {"speed": SPEEDS, "dice": DICE, "felt": FELTS}


class Settings(NamedTuple):
    name: str = "Player"
    colour: bool = True
    sound: bool = True
    speed: str = "normal"
    grading: bool = False
    import_offered: bool = False
    # Empty until a set is chosen, so that gold dice are used as soon as they are owned.
    dice: str = ""
    felt: str = CLASSIC.felt

    def style(self, *, owns_gold: bool) -> Style:
        """Gold dice are an item, which a reset takes away."""
        default = "gold" if owns_gold else CLASSIC.dice
        return Style(default if self.dice in ("", "gold") else self.dice, self.felt)


def clean_name(text: str) -> str:
    return printable(" ".join(text.split()))[:NAME_LIMIT].strip()


def read_settings(stored: Mapping[str, object]) -> Settings:
    """Whatever is missing or unusable keeps its default."""
    settings = Settings()
    for field, default in settings._asdict().items():
        value = stored.get(field)
        if isinstance(default, bool):
            value = bool(value) if isinstance(value, int) else None
        elif not isinstance(value, str) or value not in _CHOICES.get(field, [value]):
            value = None
        if value is not None:
            settings = settings._replace(**{field: value})  # type: ignore[arg-type]
    return settings
