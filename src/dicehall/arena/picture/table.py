"""The empty tray on its desk: felt, wooden walls and the lamp. Drawn once for each size."""

from enum import IntEnum
from functools import cache

import numpy as np

from dicehall.arena.picture.materials import LAMP, grain
from dicehall.arena.stage import CORNER_RADIUS, FORWARD, LIGHT, RIM_HEIGHT, RIM_WIDTH, Camera
from dicehall.arena.styles import CLASSIC, FELTS, Felt
from dicehall.arena.vectors import Array, ramp, unit

_WOOD = (132, 68, 34)
_DARK_WOOD = (58, 26, 14)
_BRASS = (226, 182, 96)
_DESK = (40, 29, 23)
_FLAT_COLOURS = ((8, 8, 8), (48, 48, 48), (135, 95, 0))
"""Desk, wall and rim, from the 256 colours."""
_BAND_PIXELS = 40_000
_NOISE = 256
_LX, _LY, _LZ = LIGHT.tolist()
_HALFWAY = unit(LIGHT - FORWARD).tolist()


class Finish(IntEnum):
    """How much detail a display can take."""

    FLAT = 0
    """Block characters in a few colours: shading would break into blotches."""
    COARSE = 1
    """Block characters in any colour."""
    SMOOTH = 2
    """Pixels that must compress well, so the felt has no fibres."""
    FULL = 3


def draw_table(camera: Camera, finish: Finish, felt: str = CLASSIC.felt) -> Array:
    width, height = camera.size
    pixels = np.full((height, width, 4), 255, np.uint8)
    step = max(1, _BAND_PIXELS // width)
    for top in range(0, height, step):
        rows = range(top, min(top + step, height))
        band = _Band(camera, rows, finish, FELTS[felt]).colours()
        for channel in range(3):
            pixels[rows.start : rows.stop, :, channel] = band[channel].clip(0, 255)
    return pixels.view(np.uint32)[..., 0]


@cache
def _noise() -> Array:
    """Smooth noise that repeats, with a blob about every eight texels."""
    spectrum = np.fft.rfft2(np.random.default_rng(5).standard_normal((_NOISE, _NOISE)))
    frequency = np.hypot(np.fft.fftfreq(_NOISE)[:, None], np.fft.rfftfreq(_NOISE))
    field = np.fft.irfft2(spectrum * np.exp(-((frequency * 14) ** 2)))
    return np.asarray(field / field.std(), np.float32).reshape(-1)


def _sample(u: Array, v: Array) -> Array:
    """The noise, blended along u only: that is the way in which wood grain is stretched."""
    column = np.floor(u)
    row = (np.floor(v).astype(np.intp) & (_NOISE - 1)) * _NOISE
    left, right = (
        _noise().take(row + ((column.astype(np.intp) + k) & (_NOISE - 1))) for k in (0, 1)
    )
    blended: Array = left + (right - left) * (u - column)
    return blended


def _tint(colour: tuple[int, int, int] | Array) -> Array:
    return np.array(colour, np.float32)[:, None]


class _Band:
    """Some rows of the picture. Colours are arrays of (3, pixels)."""

    def __init__(self, camera: Camera, rows: range, finish: Finish, felt: Felt) -> None:
        self.felt = felt
        self.half_width, self.seed = camera.tray.half_width, rows.start
        self.flat = finish is Finish.FLAT
        self.inlaid, self.fibres = finish >= Finish.SMOOTH, finish is Finish.FULL
        self.pixel = 1 / camera.scale
        self.shape = (len(rows), camera.size[0])
        self.x, self.y = (a.reshape(-1) for a in np.broadcast_arrays(*camera.on_plane(0, rows)))
        high = np.broadcast_arrays(*camera.on_plane(RIM_HEIGHT, rows))
        self.top_x, self.top_y = (a.reshape(-1) for a in high)
        self.below = self._beyond_felt(self.x, self.y)
        self.above = self._beyond_felt(self.top_x, self.top_y)

    def colours(self) -> Array:
        picture = np.zeros((3, len(self.x)), np.float32)
        inside = self.above < RIM_WIDTH / 2
        on_rim = self._cover(self.above) * self._cover(RIM_WIDTH - self.above)
        on_wall = np.where(inside, self._cover(self.below), self._cover(RIM_WIDTH - self.below))
        floor = (1 - on_rim) * (1 - on_wall)
        layers = [
            (self._felt, floor * inside),
            (self._desk, floor * ~inside),
            (self._wall, (1 - on_rim) * on_wall),
            (self._rim, on_rim),
        ]
        for (paint, cover), flat in zip(layers, (self.felt.flat, *_FLAT_COLOURS), strict=True):
            where = np.flatnonzero(cover)
            painted = (_tint(flat) if self.flat else paint(where)) * cover[where]
            for channel in range(3):
                picture[channel][where] += painted[channel]
        return picture.reshape(3, *self.shape)

    def _cover(self, distance: Array) -> Array:
        share: Array = (distance / self.pixel + 0.5).clip(0, 1)
        return share

    def _past_corner(self, x: Array, y: Array) -> tuple[Array, Array]:
        return np.abs(x) - (self.half_width - CORNER_RADIUS), np.abs(y) - (1 - CORNER_RADIUS)

    def _beyond_felt(self, x: Array, y: Array) -> Array:
        """Signed distance from the felt's rounded edge."""
        a, b = self._past_corner(x, y)
        round_corner = np.sqrt(np.square(np.maximum(a, 0)) + np.square(np.maximum(b, 0)))
        distance: Array = round_corner + np.minimum(np.maximum(a, b), 0) - CORNER_RADIUS
        return distance

    def _outward(self, x: Array, y: Array) -> tuple[Array, Array]:
        a, b = (np.maximum(each, 1e-6) for each in self._past_corner(x, y))
        length = np.sqrt(a * a + b * b)
        return np.sign(x) * a / length, np.sign(y) * b / length

    def _lamplight(self, x: Array, y: Array) -> Array:
        away = np.square((x + 0.12 * self.half_width) / (self.half_width + 0.5)) + np.square(
            (y - 0.1) / 1.65
        )
        pool: Array = 0.36 + 0.72 * np.exp(-1.25 * away)
        return pool

    def _felt(self, where: Array) -> Array:
        x, y, edge = self.x[where], self.y[where], self.below[where]
        lean = RIM_HEIGHT / _LZ
        shaded = ramp(self._beyond_felt(x + _LX * lean, y + _LY * lean), -0.09, 0.09)
        light = (
            self._lamplight(x, y)
            * (1 - 0.4 * shaded)
            * (1 - 0.42 * np.exp(np.minimum(edge, 0) * 16))
        )
        colour = _tint(self.felt.colour) + _tint((14, 12, 2)) * np.square(light)
        if self.fibres:
            fibres = np.random.default_rng(self.seed).standard_normal(len(x), np.float32)
            nap = grain(self.shape, (self.shape[0] // 3 + 1, self.shape[1] // 3 + 1), self.seed)
            light *= 1 + 0.016 * fibres + 0.011 * nap.reshape(-1)[where]
        if self.inlaid:
            stripe = self._cover(0.004 - np.abs(edge + 0.115)) + self._cover(
                0.0008 - np.abs(edge + 0.138)
            )
            colour += (_tint(_BRASS) - colour) * (0.36 * stripe)
        lit: Array = colour * light
        return lit

    def _desk(self, where: Array) -> Array:
        x, y = self.x[where], self.y[where]
        gap = self._beyond_felt(x + 0.6 * _LX * RIM_HEIGHT, y + _LY * RIM_HEIGHT) - RIM_WIDTH
        light = (0.3 + self._lamplight(0.8 * x, 0.8 * y)) * (0.3 + 0.7 * ramp(gap, -0.12, 0.2))
        lit: Array = _tint(_DESK) * (light * (1 + 0.05 * _sample(x * 5, y * 260)))
        return lit

    def _wood(self, x: Array, y: Array, across: Array) -> Array:
        """Four boards, mitred at the corners, with the grain along each."""
        a, b = self._past_corner(x, y)
        along = np.where(a > b, y + 9 * np.sign(x), x + 23 * np.sign(y))
        wander = across + 0.012 * _sample(along * 7, np.zeros_like(along))
        figure = 0.2 * _sample(along * 5, wander * 330) + 0.11 * _sample(
            along * 16, wander * 1300 + 90
        )
        mitre = 1 - 0.45 * self._cover(0.0012 - np.abs(a - b) * 0.7)
        share = (0.55 + figure * (1 if self.inlaid else 0.4)).clip(0, 1)
        wood: Array = (_tint(_DARK_WOOD) + (_tint(_WOOD) - _tint(_DARK_WOOD)) * share) * mitre
        return wood

    def _wall(self, where: Array) -> Array:
        below, above = self.below[where], self.above[where]
        outer = above > RIM_WIDTH / 2
        face = np.float32(RIM_WIDTH) * outer
        drop = below - above
        height = ((below - face) / np.where(np.abs(drop) < 1e-6, 1e-6, drop)).clip(0, 1)
        x = self.x[where] + (self.top_x[where] - self.x[where]) * height
        y = self.y[where] + (self.top_y[where] - self.y[where]) * height
        out_x, out_y = self._outward(x, y)
        toward_lamp = np.where(outer, 1, -1).astype(np.float32) * (out_x * _LX + out_y * _LY)
        light = (0.62 + 0.6 * toward_lamp.clip(-0.15, 1)) * (0.5 + 0.5 * height)
        lit: Array = self._wood(x, y, height * RIM_HEIGHT * 0.6 + 1) * (
            light * (0.3 + self._lamplight(x, y))
        )
        return lit

    def _rim(self, where: Array) -> Array:
        x, y, across = self.top_x[where], self.top_y[where], self.above[where]
        # A gently crowned rail with rounded shoulders.
        side = (2 * across / RIM_WIDTH - 1).clip(-1, 1)
        lean = 0.2 * side + 0.68 * side * np.square(np.square(side))
        out_x, out_y = self._outward(x, y)
        normal = (lean * out_x, lean * out_y, np.sqrt(1 - lean * lean))
        diffuse = 0.32 + 0.85 * np.maximum(normal[0] * _LX + normal[1] * _LY + normal[2] * _LZ, 0)
        mirror = sum(n * h for n, h in zip(normal, _HALFWAY, strict=True)) - 1
        colour = self._wood(x, y, across)
        if self.inlaid:
            colour += (
                (_tint(_BRASS) - colour)
                * 0.85
                * self._cover(0.003 - np.abs(across - 0.62 * RIM_WIDTH))
            )
        varnish = _tint(LAMP) * (0.17 * np.exp(mirror * 40) + 0.025 * np.exp(mirror * 6))
        lit: Array = (colour * diffuse + varnish) * (0.42 + 0.9 * self._lamplight(x, y))
        return lit
