"""What comes of a typed line."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from typing import NamedTuple

from dicehall.arena.colours import Dyer
from dicehall.arena.pieces import Place, TooManyToThrow, pieces_of
from dicehall.arena.throw import Throw, motion_seed
from dicehall.dice import Parsed, Roll


class Rethrow(NamedTuple):
    """How a roll came from the one before, some of whose dice stay where they lie."""

    thrown: Throw | None
    picked: Collection[Place]
    stayed: Mapping[Place, Place]


@dataclass(eq=False)
class Rolled:
    """A decided roll, and all that its throw depends on but the tray."""

    roll: Roll
    notes: Sequence[str] = ()
    motion: int = field(default_factory=motion_seed)
    power: float | None = None
    """With one, the dice come from the cup."""
    parsed: Parsed | None = None
    """None for a roll that is only shown, such as a replay."""
    rethrow: Rethrow | None = None
    time: float = field(default_factory=time.time)
    thrown: Throw | None = None
    """`thrower.simulate` fills it in, so that everyone sees the same throw."""
    dyer: InitVar[Dyer | None] = None

    def __post_init__(self, dyer: Dyer | None) -> None:
        try:
            self.pieces = pieces_of(self.roll, dyer)
        except TooManyToThrow as reason:
            self.pieces, self.notes = [], [f"Tallied at once: {reason}.", *self.notes]


class Saved(NamedTuple):
    """Definitions went into the player's own rule file."""

    notes: Sequence[str]


Outcome = Rolled | Saved
