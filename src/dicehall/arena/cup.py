"""The tin cup's shape, and how it shakes, tips and leaves."""

import math
from dataclasses import dataclass

import numpy as np

from dicehall.arena.stage import Tray
from dicehall.arena.vectors import Array, ramp

MOUTH_RADIUS = 0.4
BASE_RADIUS = 0.3
HALF_HEIGHT = 0.42

TIP_SECONDS = 0.2
LEAVE_SECONDS = 0.4
STROKES_PER_SECOND = 8.0
_METER_SECONDS = 1.5
_HELD_LEAN = 0.42
_POURING_LEAN = 1.72


@dataclass(frozen=True)
class CupPose:
    centre: Array
    lean: float
    """Radians from upright, with the mouth toward the right."""

    @property
    def rotation(self) -> Array:
        cos, sin = math.cos(self.lean), math.sin(self.lean)
        # Held a little away from the eye, so that its side shows as well as its inside.
        away = 0.3 * max(math.cos(self.lean), 0)
        tipped = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        cos, sin = math.cos(away), math.sin(away)
        turn: Array = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]) @ tipped
        return turn


def power_at(time: float) -> float:
    """The meter: it climbs ever faster to a sharp peak at 1, and falls again."""
    return float((1 - abs(2 * (time / _METER_SECONDS % 1) - 1)) ** 1.4)


def spout(tray: Tray) -> Array:
    """The place inside the tipped cup from which the dice start."""
    return np.array([0.12 - tray.half_width, -0.12, 0.7])


def shaking(tray: Tray, time: float) -> CupPose:
    phase = math.pi * STROKES_PER_SECOND * time
    vigour = (0.45 + 0.55 * power_at(time)) * min(1, time / 0.15)
    sway = np.array([0.13 * math.sin(phase), 0.06 * math.sin(phase + 0.9), 0.05 * math.cos(phase)])
    return CupPose(_home(tray) + vigour * sway, _HELD_LEAN + 0.2 * vigour * math.sin(phase - 0.7))


def pouring(tray: Tray, time: float, emptied: float) -> CupPose | None:
    """The cup `time` seconds into a throw whose last die is out at `emptied`; None once gone."""
    if time >= emptied + LEAVE_SECONDS:
        return None
    tip = float(ramp(time, -0.04, TIP_SECONDS))
    leave = max(0.0, (time - emptied) / LEAVE_SECONDS) ** 2
    centre = _home(tray) + (spout(tray) - _home(tray)) * tip + np.array([-1.5, 0, 0.6]) * leave
    return CupPose(centre, _HELD_LEAN + (_POURING_LEAN - _HELD_LEAN) * tip - 0.6 * leave)


def _home(tray: Tray) -> Array:
    return np.array([0.5 - tray.half_width * 0.8, -0.12, 0.8])
