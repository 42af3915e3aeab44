"""What the dice of a throw did, as it is recorded ahead of being shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from dicehall.arena.vectors import Array

STEPS_PER_SECOND = 60
LONG_AGO = -2 * STEPS_PER_SECOND
"""The frame at which a die that lay there from the start appeared and came to rest."""
WAVE_PAUSE = 24
"""Frames in which to read one wave of dice before the next is seen."""
LIFT_FRAMES = 30
"""Frames in which discarded dice are picked up, before the wave that replaces them."""

Lying = Mapping[int, Array]
"""The pose of each piece that stays where an earlier throw left it."""


class Surface(Enum):
    DIE = "die"
    FELT = "felt"
    WOOD = "wood"
    TIN = "tin"


@dataclass(frozen=True, slots=True)
class Contact:
    time: float
    surface: Surface
    impulse: float
    """The change in the die's speed, in tray units a second."""
    size: float
    """The die's radius in tray units."""
    across: float
    """From -1 at the left wall to 1 at the right."""


@dataclass(frozen=True)
class Motion:
    """In tray units, at STEPS_PER_SECOND."""

    poses: Array
    """Frame, die, then position and (x, y, z, w) quaternion."""
    appears: Array
    rests: Array
    """For each die, the first frame in which it is seen, and the first of its final pose."""
    contacts: tuple[Contact, ...]
    lifts: Mapping[int, int] = field(default_factory=dict)
    """For each die that is picked up again, the frame in which that begins."""
