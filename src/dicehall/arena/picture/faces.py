"""Square textures for a die's faces: the rounded shape that all share, and each one's ink."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from dicehall.arena.picture.lettering import fitted
from dicehall.arena.picture.materials import grain
from dicehall.arena.solids import Solid
from dicehall.arena.vectors import Array, unit

_TILE_SIZES = (24, 32, 48, 64, 96, 128, 192, 256, 384)
_TEXELS_PER_PIXEL = 1.7
SWIRLS = 4
# A numeral's height, and the most that it may be wide, over the radius of the face's incircle.
NUMERAL_HEIGHT = {4: 0.72, 6: 1.1, 8: 1.22, 10: 1.14, 12: 1.08, 20: 1.26}
_NUMERAL_WIDTH = {4: 0.8, 6: 1.45, 8: 1.35, 10: 1.45, 12: 1.45, 20: 1.5}
_DIAGONAL, _CROSS, _SIDES = [(-1, 1), (1, -1)], [(1, 1), (-1, -1)], [(-1, 0), (1, 0)]
_PIPS = {
    "1": [(0, 0)],
    "2": _DIAGONAL,
    "3": [*_DIAGONAL, (0, 0)],
    "4": _DIAGONAL + _CROSS,
    "5": [*_DIAGONAL, *_CROSS, (0, 0)],
    "6": _DIAGONAL + _CROSS + _SIDES,
}


def tile_size(solid: Solid, radius_pixels: float) -> int:
    wanted = 2 * solid.face_reach * radius_pixels * _TEXELS_PER_PIXEL
    return next((size for size in _TILE_SIZES if size >= wanted), _TILE_SIZES[-1])


@lru_cache(maxsize=16)
def relief(solid: Solid, size: int) -> Array:
    """For each texel, the normal in the face's own frame and the depth of the resin's colour."""
    axis = ((np.arange(size) + 0.5) * 2 / size - 1).astype(np.float32) * np.float32(
        solid.face_reach
    )
    point = axis[None, :] - 1j * axis[:, None]
    # The flat part of the face is the core's; beyond it the surface curves round the core's edge.
    foot = -(solid.frames[0, :2] @ solid.centres[0]) @ [1, 1j]
    corners = foot + (solid.outline @ [1, 1j] - foot) * (1 - solid.bevel / solid.inradius)
    start, along = corners[:, None, None], (np.roll(corners, -1) - corners)[:, None, None]
    local = ((point - start) / along).astype(np.complex64)
    gaps = (local - local.real.clip(0, 1)) * along.astype(np.complex64)
    nearest = np.take_along_axis(gaps, np.abs(gaps).argmin(0)[None], 0)[0]
    beyond = nearest * (local.imag < 0).any(0)
    # A faint dome lets the sheen slide across a face, where a true plane would flash all at once.
    slope = beyond / solid.bevel + 0.11 * point
    normal = unit(np.stack([slope.real, slope.imag, np.ones(slope.shape)], -1))
    depth = 1 + 0.1 * np.minimum(np.abs(beyond) / solid.bevel, 1)
    return np.vstack([normal.reshape(-1, 3).T, depth.reshape(1, -1)]).astype(np.float32)


@lru_cache(maxsize=len(_TILE_SIZES))
def pearl(size: int) -> Array:
    """The swirl in the resin, from 0 to 1, on a few tiles that the faces take in turn."""
    shape, rows = (SWIRLS * size, size), SWIRLS
    flow = 1.7 * grain(shape, (3 * rows, 3), 3) + 0.42 * grain(shape, (8 * rows, 8), 4)
    flow += 0.08 * grain(shape, (24 * rows, 24), 5) + np.linspace(0, 4, size, dtype=np.float32)
    swirl: Array = 0.7 * np.sin(flow) + 0.22 * np.sin(3.3 * flow) + 0.08 * np.sin(9 * flow)
    return np.asarray(np.square(0.5 + 0.5 * swirl)).reshape(-1)


@lru_cache(maxsize=24)
def inks(solid: Solid, labels: tuple[str, ...], pips: bool, size: int) -> Array:
    """Every face's ink, 0 to 255, one tile after another.

    A d10's come again at each quarter turn. A d4's come again for each corner, with only that
    corner's numeral.
    """
    if solid.sides != 4:
        # On a die that has both, 6 and 9 could be taken for each other.
        marked = {"6", "9"} if "9" in labels or len(labels) > 6 else set()
        tiles = [_face(solid, label, pips, label in marked, size) for label in labels]
        if solid.sides == 10:
            tiles = [np.rot90(tile, turns) for turns in range(4) for tile in tiles]
    else:
        corners = [
            [_corner(solid, labels[top], face, top, size) for top in range(4)] for face in range(4)
        ]
        tiles = [np.maximum.reduce(face) for face in corners]
        tiles += [corners[face][top] for top in range(4) for face in range(4)]
    return np.array(tiles).reshape(-1)


@lru_cache(maxsize=128)
def _face(solid: Solid, label: str, pips: bool, underlined: bool, size: int) -> Array:
    scale = solid.face_inradius * size / (2 * solid.face_reach)
    if pips:
        tile = Image.new("L", (3 * size, 3 * size))
        radius = 3 * scale * (0.27 if label == "1" else 0.185)
        for across, down in _PIPS[label]:
            centre = (3 * (size / 2 + 0.47 * scale * across), 3 * (size / 2 + 0.47 * scale * down))
            ImageDraw.Draw(tile).circle(centre, radius, 255)
        return _softened(tile.reduce(3))
    height = NUMERAL_HEIGHT[solid.sides] * (0.88 if underlined else 1)
    mask = fitted(label, height * scale, _NUMERAL_WIDTH[solid.sides] * scale, underlined)
    tile = Image.new("L", (size, size))
    tile.paste(mask, ((size - mask.width) // 2, (size - mask.height) // 2))
    return _softened(tile)


def _corner(solid: Solid, label: str, face: int, top: int, size: int) -> Array:
    tile = Image.new("L", (size, size))
    if face == top:  # The corner that this face does not touch.
        return np.asarray(tile)
    scale = solid.face_inradius * size / (2 * solid.face_reach)
    mask = fitted(label, NUMERAL_HEIGHT[4] * scale, _NUMERAL_WIDTH[4] * scale * 0.8)
    tile.paste(mask, ((size - mask.width) // 2, round((size - mask.height) / 2 - 0.78 * scale)))
    right, up = solid.frames[face, :2] @ solid.tops[top]
    return _softened(tile.rotate(-np.degrees(np.arctan2(right, up)), Image.Resampling.BILINEAR))


def _softened(tile: Image.Image) -> Array:
    # Blurred to the width of a pixel, so that one sample a pixel is already anti-aliased.
    return np.asarray(tile.filter(ImageFilter.BoxBlur(0.45)))
