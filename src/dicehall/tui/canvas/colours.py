"""Colours as a terminal takes them: 24 bits, 256, 16, or none."""

from enum import Enum
from functools import cache

import numpy as np

from dicehall.arena.vectors import Array

_BASIC = [
    (0, 0, 0), (170, 0, 0), (0, 130, 40), (150, 85, 0), (0, 0, 200), (170, 0, 170), (0, 170, 170),
    (200, 200, 200), (85, 85, 85), (255, 60, 60), (85, 255, 85), (255, 230, 85), (85, 110, 255),
    (255, 85, 255), (85, 255, 255), (255, 255, 255),
]  # fmt: skip
_LEVELS = (0, 95, 135, 175, 215, 255)
_EXTENDED = [(r, g, b) for r in _LEVELS for g in _LEVELS for b in _LEVELS]
_EXTENDED += [(grey, grey, grey) for grey in range(8, 239, 10)]


class Depth(Enum):
    """The values are Rich's names for colour systems."""

    TRUE = "truecolor"
    EXTENDED = "256"
    BASIC = "standard"
    NONE = None

    def codes(self, colours: Array) -> Array:
        """One number for each (red, green, blue)."""
        red, green, blue = np.moveaxis(colours.astype(np.int64), -1, 0)
        if self is Depth.TRUE:
            packed: Array = red << 16 | green << 8 | blue
            return packed
        nearest: Array = _nearest(self)[red >> 3, green >> 3, blue >> 3]
        return nearest


@cache
def _nearest(depth: Depth) -> Array:
    palette, first = (_EXTENDED, 16) if depth is Depth.EXTENDED else (_BASIC, 0)
    wanted = _perceived(np.mgrid[4:256:8, 4:256:8, 4:256:8].reshape(3, -1).T)
    offered = _perceived(np.array(palette))
    distance = (offered * offered).sum(1) - 2 * wanted @ offered.T
    return np.asarray(distance.argmin(1) + first).reshape(32, 32, 32)


def _perceived(colours: Array) -> Array:
    """Weighted toward hue, so that shaded felt stays green instead of breaking into greys."""
    red, green, blue = colours.T.astype(np.float32)
    light = 0.3 * red + 0.55 * green + 0.15 * blue
    a, b = red - green, (red + green) / 2 - blue
    strength = 150 / (np.hypot(a, b) + 30)
    return np.stack([1.4 * light, a * (0.4 + strength), b * (0.4 + strength)], 1)
