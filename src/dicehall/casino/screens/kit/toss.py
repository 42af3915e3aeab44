"""A throw of dice as a page describes it. The window's tray shows it, or else flat dice do."""

from enum import Enum
from typing import NamedTuple

from dicehall.casino.games.dice.throws import Pips

# The seconds that a die takes from where it stopped to its place in a row.
LINING_UP = 0.3


class Tone(Enum):
    """How a die is picked out once it is still."""

    PLAIN = "plain"
    WON = "won"
    LOST = "lost"
    FADED = "faded"
    CHOSEN = "chosen"
    # Sits aside, clear of the others' throw.
    HELD = "held"


class Toss(NamedTuple):
    """It stays the same from the first frame of a throw until the dice are next touched."""

    faces: Pips
    # The second at which each die is still and in its place: 0 for one that is not thrown.
    stops: tuple[float, ...]
    tones: tuple[Tone, ...]
    # Tells one throw of the same faces from another.
    salt: int = 0
    # Whether the dice end in a row, in order, and not where they fall.
    lined: bool = False
    # Seconds in the cup before they are poured. With none they are thrown by hand.
    shake: float = 0.0
    # Whether every die must reach the far wall.
    hard: bool = False
    # Whether the far wall is kept for held dice.
    aside: bool = False
    # Written on dice that have yet to be thrown, in place of pips.
    marks: str = ""

    @classmethod
    def lying(cls, faces: Pips) -> "Toss":
        return cls(faces, (0.0,) * len(faces), (Tone.PLAIN,) * len(faces), lined=True)

    @classmethod
    def waiting(cls, marks: str, tones: tuple[Tone, ...] = ()) -> "Toss":
        blank = cls.lying((1,) * len(marks))
        return blank._replace(marks=marks, tones=tones or blank.tones)

    @property
    def end(self) -> float:
        return max(self.stops)


class TossFrame(NamedTuple):
    toss: Toss
    elapsed: float
    # Where the middle of each die of a row is, as a share of the tray's width.
    columns: tuple[float, ...]
