"""A picture as block characters: for each cell, the glyph and two colours that fit it best.

A cell is one integer: its character, whether it is text, its ink and its ground.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image

from dicehall.arena.picture.materials import Colour
from dicehall.arena.picture.painter import Caption
from dicehall.arena.vectors import Array
from dicehall.tui.canvas.colours import Depth

CELL = (4, 8)
"""The pixels across and down that a cell is fitted to."""

COLOUR = 0xFFFFFF
INK, TEXT, GLYPH = 24, 48, 49
_FLAT = 200.0
"""The squared error that a split must save. Below it, a plain cell looks the same."""
_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"


def _shapes() -> dict[str, Array]:
    y, x = np.mgrid[: CELL[1], : CELL[0]].reshape(2, -1)
    quadrant = x // 2 + 2 * (y // 4)
    # A shape and its opposite are the same split, so half of the quadrants are enough.
    shapes = {_QUADRANTS[bits]: bits >> quadrant & 1 == 1 for bits in (1, 2, 4, 8, 5, 9)}
    shapes |= {glyph: y >= 7 - eighths for eighths, glyph in enumerate("▁▂▃▄▅▆▇")}
    return shapes | {"▎": x < 1, "▊": x < 3}


_GLYPHS = np.array([ord(glyph) for glyph in _shapes()])
_MASKS = np.array(list(_shapes().values()), np.float32)
_AREA = CELL[0] * CELL[1]
_INKED = _MASKS.sum(1)
_CONTRASTS = (_MASKS - _INKED[:, None] / _AREA) / np.sqrt(_INKED * (1 - _INKED / _AREA))[:, None]
"""The square of a cell's product with one of these is the error that the glyph saves."""


class BlockFitter:
    """Refits only the cells whose pixels have changed since the last picture."""

    def __init__(self, depth: Depth) -> None:
        self.depth = depth
        self._pixels: Array = np.zeros((0, 0), np.uint32)
        self._cells: Array = np.zeros((0, 0), np.int64)

    def fit(self, picture: Image.Image, plain: Image.Image, captions: Sequence[Caption]) -> Array:
        """`plain` is the picture with nothing on it, which tells dice from felt without colour."""
        pixels = _words(picture)
        rows, _, columns, _ = pixels.shape
        if pixels.shape == self._pixels.shape:
            changed = (pixels != self._pixels).any(1).view(np.uint32)[..., 0] != 0
        else:
            self._cells = np.zeros((rows, columns), np.int64)
            changed = np.ones((rows, columns), bool)
        self._pixels = pixels
        where = np.nonzero(changed)
        samples = _samples(pixels, where)
        if self.depth is Depth.NONE:
            self._cells[where] = _silhouettes(samples, _samples(_words(plain), where))
        else:
            self._cells[where] = self._best_splits(samples)
        cells = self._cells.copy()
        self._print(cells, captions)
        return cells

    def _best_splits(self, samples: Array) -> Array:
        flat = samples.reshape(-1, _AREA)
        saved = np.square(flat @ _CONTRASTS.T).reshape(3, -1, len(_MASKS)).sum(0)
        best = saved.argmax(1)
        total = samples.sum(2)
        inked = np.einsum("cnp,np->cn", samples, _MASKS[best])
        split = saved[np.arange(len(best)), best] > _FLAT
        ink = self.depth.codes((inked / _INKED[best]).T)
        ground = np.where(split, (total - inked) / (_AREA - _INKED[best]), total / _AREA)
        ground = self.depth.codes(ground.T)
        split &= ink != ground
        return np.where(split, _GLYPHS[best] << GLYPH | ink << INK, ord(" ") << GLYPH) | ground

    def _print(self, cells: Array, captions: Sequence[Caption]) -> None:
        rows, columns = cells.shape
        taken = np.zeros((rows, columns + 2), bool)
        for caption in captions:
            bracketed = caption.dropped and self.depth is Depth.NONE
            text = (f"[{caption.text}]" if bracketed else caption.text)[:columns]
            x, y = caption.x / CELL[0] - len(text) / 2, caption.y / CELL[1] - 0.5
            column, row = _free_place(taken, x, y, len(text))
            taken[row, column + 1 : column + 1 + len(text)] = True
            style = 1 << TEXT
            if self.depth is not Depth.NONE:
                ink, ground = _codes(self.depth, caption.ink, caption.ground)
                style |= ink << INK | ground
            cells[row, column : column + len(text)] = [ord(c) << GLYPH | style for c in text]


@lru_cache(maxsize=32)
def _codes(depth: Depth, *colours: Colour) -> list[int]:
    return list(depth.codes(np.array(colours)).tolist())


_SHIFTS = sorted(
    ((dx, dy) for dx in range(-4, 5) for dy in range(-2, 3)),
    key=lambda shift: shift[0] ** 2 + 3 * shift[1] ** 2,
)


def _free_place(taken: Array, x: float, y: float, length: int) -> tuple[int, int]:
    """The nearest place with a gap on both sides: 1 beside 2 must not read as 12."""
    rows, columns = taken.shape
    for dx, dy in [*_SHIFTS, (0, 0)]:
        column = min(max(round(x) + dx, 0), columns - 2 - length)
        row = min(max(round(y) + dy, 0), rows - 1)
        if not taken[row, column : column + length + 2].any():
            break
    return column, row


def _words(picture: Image.Image) -> Array:
    shape = (picture.height // CELL[1], CELL[1], picture.width // CELL[0], CELL[0])
    return np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint32).reshape(shape)


def _samples(words: Array, where: tuple[Array, ...]) -> Array:
    """Channel, cell, pixel."""
    chosen = np.ascontiguousarray(words[where[0], :, where[1]]).view(np.uint8)
    return chosen.reshape(-1, _AREA, 4)[..., :3].transpose(2, 0, 1).astype(np.float32, order="C")


def _silhouettes(samples: Array, plain: Array) -> Array:
    """Without colour: things are solid, the tray's rim is shaded, and felt and shadow are blank."""
    # A shadow keeps the backdrop's hue and a glow keeps much of its green; a thing does neither.
    kept = (samples * plain).sum(0) / np.maximum((plain * plain).sum(0), 1)
    solid = np.square(samples - np.minimum(kept, 1) * plain).sum(0) > 34**2
    quarters = solid.reshape(-1, 2, 4, 2, 2).mean((2, 4)).reshape(-1, 4) > 0.5
    glyphs = np.array([ord(glyph) for glyph in _QUADRANTS])[quarters @ [1, 2, 4, 8]]
    red, green, _ = plain.mean(2)
    rim = (glyphs == ord(" ")) & (red > green) & (red > 60)
    return np.where(rim, ord("░"), glyphs) << GLYPH
