"""Dice as sprites: a ray is cast for every pixel, many dice at a time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from dicehall.arena.picture import faces
from dicehall.arena.picture.forms import MOST_FRONT_FACES, MOST_OUTLINE_EDGES, Forms
from dicehall.arena.picture.materials import GLOBE_SIZE, LAMP, Material, lit_globes
from dicehall.arena.scene import DieView
from dicehall.arena.stage import Camera
from dicehall.arena.vectors import Array

_BATCH_PIXELS = 20_000
"""Few enough for the working arrays to stay in the processor's cache."""
_SHADE_WARMTH = np.array([0.22, -0.04, -0.26], np.float32)
_DROPPED = np.array([74, 84, 80], np.float32)


@dataclass(frozen=True, slots=True)
class Sprite:
    image: Image.Image
    corner: tuple[int, int]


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
        kinds[piece.solid, piece.labels, piece.pips].append(index)
    order: list[int] = []
    tiles: list[int] = []
    batches = []
    for (solid, _, _), indices in kinds.items():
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


@lru_cache(maxsize=32)
def _grid(side: int) -> Array:
    """Rows x, y and 1 for the pixels of a square centred on the origin."""
    y, x = np.mgrid[:side, :side].reshape(2, -1) + (1 - side) / 2
    return np.array([x, y, np.ones_like(x)], np.float32)


def _cast(
    subjects: Sequence[Subject], forms: Forms, batch: slice, tile: int, oversample: int
) -> list[Sprite]:
    """Dice that share a solid and its labels."""
    piece = subjects[0].view.piece
    solid, front = piece.solid, MOST_FRONT_FACES[piece.solid.sides]
    inks = faces.inks(solid, piece.labels, piece.pips, tile)
    half = math.ceil(forms.reaches[batch].max() / oversample)
    side = 2 * half * oversample
    grid = _grid(side)
    x, y = grid[:2]
    per_face = forms.per_face[batch, :front]
    count = len(subjects)
    globes = np.array([[subject.material.metal * GLOBE_SIZE**2] for subject in subjects])
    opacities = np.array([[255 * subject.view.opacity] for subject in subjects], np.float32)

    # The nearest face, found with one pass by hiding its number in the depth's last bits.
    tagged = (forms.depths[batch, :front] @ grid).view(np.int32)
    tagged &= ~15
    tagged |= np.arange(front, dtype=np.int32)[:, None]
    face = (tagged.min(1) & 15) + np.arange(count)[:, None] * front
    table = np.ascontiguousarray(per_face.reshape(count * front, -1).T)
    ux, uy, u0, vx, vy, v0, *turn, tiles, strength, brightness, step = (
        column.take(face, mode="wrap") for column in table
    )

    last = np.float32(tile - 1)
    texel = np.floor((vx * x + vy * y + v0).clip(0, last)) * tile
    texel = (texel + np.floor((ux * x + uy * y + u0).clip(0, last))).astype(np.intp)
    a, b, c, depth = (row.take(texel, mode="wrap") for row in faces.relief(solid, tile))
    middle = np.float32(GLOBE_SIZE / 2)
    on_globe = np.floor(a * turn[3] + b * turn[4] + c * turn[5] + middle) * GLOBE_SIZE
    on_globe += a * turn[0] + b * turn[1] + c * turn[2] + middle
    place = on_globe.astype(np.intp) + globes
    diffuse, gloss = (row.take(place, mode="clip") for row in lit_globes())

    beside = texel + step.astype(np.intp)
    tiles = tiles.astype(np.intp)
    swirl = faces.pearl(tile).take(texel + (tiles & faces.SWIRLS - 1) * tile**2, mode="clip")
    start = tiles * tile**2
    ink = inks.take(texel + start, mode="clip") * strength
    # The numerals are engraved: on the lamp's side, their wall shades the paint.
    paint = ink * (0.6 + inks.take(beside + start, mode="clip") * np.float32(0.4 / 255))

    outside = forms.edges[batch, : MOST_OUTLINE_EDGES[solid.sides]] @ grid
    np.maximum(outside, 0, out=outside)
    np.square(outside, out=outside)
    distance = np.sqrt(np.sqrt(np.einsum("dep,dep->dp", outside, outside)))
    bevels = forms.bevels[batch]
    diffuse *= brightness * (1 - np.square(np.square(np.minimum(distance / bevels, 1))) * 0.28)

    layers = np.empty((count, 6, side * side), np.float32)
    bare = 1 - ink
    np.multiply(diffuse * depth, bare, out=layers[:, 0])
    np.multiply(diffuse * 0.8 + 0.2, paint, out=layers[:, 1])
    np.multiply(gloss, bare, out=layers[:, 2])
    np.multiply((bevels + 0.5 - distance).clip(0, 1), opacities, out=layers[:, 3])
    np.multiply(layers[:, 0], 1 - diffuse, out=layers[:, 4])
    np.multiply(layers[:, 0], swirl, out=layers[:, 5])
    colours = np.array([_colours(subject.material, subject.view.dimmed) for subject in subjects])
    pixels = layers.transpose(0, 2, 1) @ colours
    rgba = np.minimum(pixels, 255, out=pixels).astype(np.uint8).reshape(count, side, side, 4)
    images = [Image.frombuffer("RGBA", (side, side), each, "raw", "RGBA", 0, 1) for each in rgba]
    return [
        Sprite(image.reduce(oversample) if oversample > 1 else image, (x - half, y - half))
        for image, (x, y) in zip(images, forms.anchors[batch].tolist(), strict=True)
    ]


@lru_cache(maxsize=64)
def _colours(material: Material, dimmed: float) -> Array:
    """From the layers (body, ink, gloss, cover, body in shade, swirl) to RGBA."""
    colours = np.zeros((6, 4), np.float32)
    colours[:3, :3] = material.body, material.ink, LAMP
    colours[3, 3] = 1 - 0.25 * dimmed
    if dimmed:
        faded = np.array([0.14 * colours[0, :3] + 0.75 * _DROPPED, 2.15 * _DROPPED, 0.25 * LAMP])
        colours[:3, :3] += dimmed * (faded - colours[:3, :3])
    colours[4, :3] = colours[0, :3] * _SHADE_WARMTH
    # Dark resin is veined with light. Pale resin has no room above it, and is veined less.
    body = colours[0, :3]
    swirl = (0.1 if material.metal else 0.38) * (1.05 - body.min() / 255) * (1 - 0.7 * dimmed)
    colours[5, :3] = swirl * (0.55 * body + 110)
    body *= 1 - 0.42 * swirl
    return colours
