"""Dice as sprites: a ray is cast for every pixel that a die covers, many dice at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from dicehall.arena.picture import faces
from dicehall.arena.picture.forms import MOST_FRONT_FACES, MOST_OUTLINE_EDGES, Forms
from dicehall.arena.picture.materials import GLOBE_SIZE, LAMP, lit_globes
from dicehall.arena.picture.sprites import Sprite, scaled, shares, showing_through
from dicehall.arena.scene import DieView
from dicehall.arena.stage import Camera
from dicehall.arena.styles import Material
from dicehall.arena.vectors import Array

_BATCH_PIXELS = 36_000
"""Few enough for the working arrays to stay in the processor's cache."""
_SHADE_WARMTH = np.array([0.22, -0.04, -0.26], np.float32)
_DROPPED = np.array([74, 84, 80], np.float32)


@dataclass(frozen=True, slots=True)
class Subject:
    """A die to draw. `top_ink` is 0 when its value is to be printed over it instead."""

    view: DieView
    material: Material
    top_ink: float = 1.0


def draw_dice(subjects: Sequence[Subject], camera: Camera, oversample: int = 1) -> list[Sprite]:
    kinds = defaultdict(list)
    for index, subject in enumerate(subjects):
        piece = subject.view.piece
        kinds[piece.solid, piece.labels, piece.pips, subject.material.metal].append(index)
    order: list[int] = []
    tiles: list[int] = []
    batches = []
    for (solid, *_), indices in kinds.items():
        radius = max(subjects[index].view.size for index in indices) * camera.scale * oversample
        step, end = max(1, int(_BATCH_PIXELS / (2.2 * radius + 2) ** 2)), len(order) + len(indices)
        batches += [slice(start, min(start + step, end)) for start in range(len(order), end, step)]
        order += indices
        tiles += [faces.tile_size(solid, radius)] * len(indices)
    grouped = [subjects[index] for index in order]
    top_inks = np.array([subject.top_ink for subject in grouped])
    forms = Forms([each.view for each in grouped], top_inks, np.array(tiles), camera, oversample)
    sprites = [
        sprite
        for batch in batches
        for sprite in _cast(grouped[batch], forms, batch, tiles[batch.start], oversample)
    ]
    return [sprites[place] for place in np.argsort(order).tolist()]


class _Pixels:
    """Those of some spans, in one flat list: die by die, and within a die part by part."""

    def __init__(self, starts: Array, ends: Array, width: int) -> None:
        _, parts, height = starts.shape
        lengths = np.maximum(ends - starts, 0)
        self.per_part = lengths.sum(2)
        self.per_die = self.per_part.sum(1)
        spans = np.flatnonzero(lengths)
        lengths = lengths.take(spans)
        part, row = np.divmod(spans, height)
        shifts = starts.take(spans) + lengths - lengths.cumsum()
        columns = shifts.repeat(lengths)
        columns += np.arange(len(columns))
        self.places = ((part // parts * height + row) * width).repeat(lengths) + columns
        """Where each is on a sheet that has the dice one under another."""
        self.x = columns.astype(np.float32)
        self.y = row.astype(np.float32).repeat(lengths)

    def times(self, matrices: Sequence[Array] | Array, columns: Array) -> Array:
        """Each pixel's column, multiplied by its die's matrix."""
        products = np.empty((len(matrices[0]), columns.shape[1]), np.float32)
        start = 0
        for matrix, end in zip(matrices, self.per_die.cumsum().tolist(), strict=True):
            np.matmul(matrix, columns[:, start:end], out=products[:, start:end])
            start = end
        return products


def _cast(
    subjects: Sequence[Subject], forms: Forms, batch: slice, tile: int, oversample: int
) -> list[Sprite]:
    """Dice that share a solid and its labels."""
    sides = subjects[0].view.piece.solid.sides
    front, sizes = MOST_FRONT_FACES[sides], forms.sizes[batch]
    width, height = (sizes.max(0) * oversample).tolist()
    sheet = np.zeros((len(subjects) * height, width), np.uint32)
    flat = sheet.reshape(-1)

    starts, ends = (each[batch, :front, :height] for each in forms.face_spans)
    pixels = _Pixels(starts, ends, width)
    flat[pixels.places] = _surface(subjects, pixels, forms.per_face[batch, :front], tile)

    starts, ends = (each[batch, :, :height] for each in forms.rim_spans)
    rim = _Pixels(starts, ends, width)
    edges = forms.edges[batch, : MOST_OUTLINE_EDGES[sides]]
    flat[rim.places] = _rounded_off(flat.take(rim.places), rim, edges, forms.bevels[batch, 0])

    if oversample > 1:
        fine = Image.frombuffer("RGBX", sheet.shape[::-1], sheet, "raw", "RGBX", 0, 1)
        sheet = np.frombuffer(bytearray(fine.reduce(oversample).tobytes()), np.uint32)
    paints = sheet.reshape(len(subjects), height // oversample, width // oversample)
    for paint, subject in zip(paints, subjects, strict=True):
        if (opacity := subject.view.opacity * (1 - 0.25 * subject.view.dimmed)) < 1:
            paint[:] = scaled(paint, shares(np.full(paint.shape[1], 256 * opacity)))
    corners = forms.corners[batch].tolist()
    return [
        Sprite(x, y, through[:down, :across], paint[:down, :across])
        for (x, y), (across, down), through, paint in zip(
            corners, sizes.tolist(), showing_through(paints), paints, strict=True
        )
    ]


def _surface(subjects: Sequence[Subject], pixels: _Pixels, per_face: Array, tile: int) -> Array:
    """An opaque word for each pixel."""
    piece, counts = subjects[0].view.piece, pixels.per_part.reshape(-1)
    table = per_face.reshape(len(counts), -1).T
    tiles, step = table[12].astype(np.intp), table[15].astype(np.intp)

    def weighed(first: int, *values: Array) -> Array:
        """The sum of the values, each times the next of its face's coefficients."""
        total: Array = table[first].repeat(counts) * values[0]
        for row, value in enumerate(values[1:], first + 1):
            total += table[row].repeat(counts) * value
        return total

    u, v = (weighed(at, pixels.x, pixels.y) + table[at + 2].repeat(counts) for at in (0, 3))
    last = np.float32(tile - 1)
    texel = _index(u.clip(0, last, out=u), v.clip(0, last, out=v), tile)
    a, b, c, depth = (row.take(texel, mode="wrap") for row in faces.relief(piece.solid, tile))
    middle = np.float32(GLOBE_SIZE / 2)
    on_globe = _index(weighed(6, a, b, c) + middle, weighed(9, a, b, c) + middle, GLOBE_SIZE)
    globes = lit_globes()[:, subjects[0].material.metal * GLOBE_SIZE**2 :]
    diffuse, gloss = (row.take(on_globe, mode="clip") for row in globes)
    diffuse *= table[14].repeat(counts)

    swirls = ((tiles & faces.SWIRLS - 1) * tile**2).repeat(counts)
    swirl = faces.pearl(tile).take(texel + swirls, mode="clip")
    inks = faces.inks(piece.solid, piece.labels, piece.pips, tile)
    ink = weighed(13, inks.take(texel + (tiles * tile**2).repeat(counts), mode="clip"))
    # The numerals are engraved: on the lamp's side, their wall shades the paint.
    beside = inks.take(texel + (tiles * tile**2 + step).repeat(counts), mode="clip")
    paint = ink * (0.6 + beside * np.float32(0.4 / 255))

    layers = np.empty((5, len(texel)), np.float32)
    bare = 1 - ink
    np.multiply(diffuse * depth, bare, out=layers[0])
    np.multiply(diffuse * 0.8 + 0.2, paint, out=layers[1])
    np.multiply(gloss, bare, out=layers[2])
    np.multiply(layers[0], 1 - diffuse, out=layers[3])
    np.multiply(layers[0], swirl, out=layers[4])
    colours = [layer_colours(subject.material, subject.view.dimmed) for subject in subjects]
    levels = pixels.times(colours, layers)
    red, green, blue = levels.clip(0, 255, out=levels).astype(np.int32).view(np.uint32)
    words: Array = red | green << 8 | blue << 16 | 0xFF00_0000
    return words


def _index(across: Array, down: Array, width: int) -> Array:
    return (down.astype(np.int32) * width + across.astype(np.int32)).astype(np.intp)


def _rounded_off(words: Array, rim: _Pixels, edges: Array, bevels: Array) -> Array:
    """The rim turns away from the lamp, and ends one bevel from the core."""
    outside = rim.times(edges, np.array([rim.x, rim.y, np.ones_like(rim.x)]))
    np.square(outside.clip(0, 1e3, out=outside), out=outside)
    distance = np.sqrt(np.sqrt(np.einsum("ep,ep->p", outside, outside)))
    bevel = bevels.repeat(rim.per_die)
    cover = (bevel + 0.5 - distance).clip(0, 1)
    light = 256 - np.square(np.square((distance / bevel).clip(0, 1))) * 72
    colour = scaled(words, shares(cover * light)) & 0xFF_FFFF
    covered: Array = colour | np.ceil(cover * 255).astype(np.uint32) << 24
    return covered


@lru_cache(maxsize=64)
def layer_colours(material: Material, dimmed: float) -> Array:
    """From the layers (body, ink, gloss, body in shade, swirl) to red, green and blue."""
    colours = np.zeros((5, 3), np.float32)
    colours[:3] = material.body, material.ink, LAMP
    if dimmed:
        faded = np.array([0.26 * colours[0] + 0.6 * _DROPPED, 2.15 * _DROPPED, 0.25 * LAMP])
        colours[:3] += dimmed * (faded - colours[:3])
    colours[3] = colours[0] * _SHADE_WARMTH
    # Dark resin is veined with light. Pale resin has no room above it, and is veined less.
    body = colours[0]
    swirl = (0.1 if material.metal else 0.38) * (1.05 - body.min() / 255) * (1 - 0.7 * dimmed)
    colours[4] = swirl * (0.55 * body + 110)
    body *= 1 - 0.42 * swirl
    return np.ascontiguousarray(colours.T)
