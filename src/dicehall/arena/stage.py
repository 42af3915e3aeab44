"""The tray and the camera. x runs right, y away, z up; the felt reaches from y = -1 to 1."""

from dataclasses import dataclass

import numpy as np

from dicehall.arena.vectors import Array, unit

RIM_HEIGHT = 0.24
RIM_WIDTH = 0.15
CORNER_RADIUS = 0.2
NEAR_MARGIN = 0.06
"""The strip of felt that the near rim hides, and that dice keep out of."""

LIGHT = unit([-0.55, 0.42, 0.9])
"""Toward the lamp."""

_TILT = np.radians(19)
FORWARD = np.array([0, np.sin(_TILT), -np.cos(_TILT)])
UP = np.array([0, np.cos(_TILT), np.sin(_TILT)])
RIGHT = np.array([1.0, 0, 0])
EYE = -8.5 * FORWARD
_AXES = np.array([RIGHT, -UP, FORWARD])
FILL = 0.975
"""The share of a picture's width or height that the tray takes."""


@dataclass(frozen=True)
class Tray:
    half_width: float

    @classmethod
    def filling(cls, aspect: float, widest: float = 3.0) -> "Tray":
        """The tray that fills a picture of this width over height, within reason."""
        low, high = cls(1.0).bounds()
        width, height = high - low
        half_width = (1 + RIM_WIDTH) * aspect * height / width - RIM_WIDTH
        return cls(round(min(max(float(half_width), 0.9), widest), 2))

    def die_size(self, count: int) -> float:
        """The radius of a die when there are `count`: large when few, with room when many."""
        return min(0.3, float(np.sqrt(4 * self.half_width / (70 + 8.5 * count))))

    def bounds(self) -> tuple[Array, Array]:
        """The corners of the box round the whole tray, as the eye sees it."""
        x, y = self.half_width + RIM_WIDTH, 1 + RIM_WIDTH
        corners = [(a, b, z) for a in (-x, x) for b in (-y, y) for z in (0, RIM_HEIGHT)]
        seen = (np.array(corners) - EYE) @ _AXES.T
        flat = seen[:, :2] / seen[:, 2:]
        return flat.min(0), flat.max(0)


class Camera:
    """Fits a tray into a picture. `aspect` is its shape on the display, if pixels aren't square."""

    def __init__(
        self, tray: Tray, size: tuple[int, int], aspect: float | None = None, fill: float = FILL
    ) -> None:
        self.tray, self.size = tray, size
        shape = np.array([aspect or size[0] / size[1], 1.0])
        low, high = tray.bounds()
        self._focal = fill * (shape / (high - low)).min() * np.array(size) / shape
        self._centre = np.array(size) / 2 - self._focal * (low + high) / 2
        self.scale = float(self._focal[0] / np.linalg.norm(EYE))
        """Pixels to a unit of length, in the middle of the felt."""
        self.stretch = float(self._focal[1] / self._focal[0])
        """How much taller than wide a circle is in the picture."""

    def project(self, points: Array) -> Array:
        seen = (points - EYE) @ _AXES.T
        pixels: Array = self._centre + self._focal * seen[..., :2] / seen[..., 2:]
        return pixels

    @property
    def matrix(self) -> Array:
        """`project` in homogeneous form: from (x, y, z, 1) to depth times (right, down, 1)."""
        (across, down), (x, y) = self._focal, self._centre
        turn = np.array([[across, 0, x], [0, down, y], [0, 0, 1]]) @ _AXES
        return np.hstack([turn, -turn @ EYE[:, None]])

    def lenses(self, points: Array) -> Array:
        """At each point, the matrix from a small offset to pixels right, down and eyeward."""
        offsets = points - EYE
        seen = offsets @ _AXES.T
        depth = seen[:, 2, None, None]
        across = (_AXES[:2] - seen[:, :2, None] / depth * FORWARD) * self._focal[:, None] / depth
        return np.concatenate([across, -unit(offsets)[:, None] * self._focal[0] / depth], 1)

    def on_plane(self, height: float, rows: range) -> tuple[Array, Array]:
        """Where the rays of these pixel rows meet a level plane: x per pixel, y per row."""
        across = (np.arange(self.size[0]) + 0.5 - self._centre[0]) / self._focal[0]
        down = (np.array(rows)[:, None] + 0.5 - self._centre[1]) / self._focal[1]
        # Rows above the horizon, in a very tall picture, see the far distance.
        reach = (height - EYE[2]) / np.minimum(FORWARD[2] - down * UP[2], -0.05)
        y = EYE[1] + reach * (FORWARD[1] - down * UP[1])
        return reach.astype(np.float32) * across.astype(np.float32), y.astype(np.float32)


def opening(tray: Tray) -> Array:
    """Points round the inner edge of the rim's top."""
    angles = (np.arange(32) + 0.5) * np.pi / 16
    round_corner = np.stack([np.cos(angles), np.sin(angles)], 1)
    centres = np.sign(round_corner) * (np.array([tray.half_width, 1]) - CORNER_RADIUS)
    return np.hstack([centres + CORNER_RADIUS * round_corner, np.full((32, 1), RIM_HEIGHT)])


def facing(points: Array) -> Array:
    """For each point, the rotation from the world to right, up and toward the eye."""
    toward = unit(EYE - points)
    rows = np.zeros((len(points), 3, 3))
    rows[:, 0] = RIGHT - toward * toward[:, :1]
    rows[:, 1, 1], rows[:, 1, 2] = toward[:, 2], -toward[:, 1]
    rows[:, 2] = toward
    return unit(rows)
