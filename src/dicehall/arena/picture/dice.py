"""Dice as sprites: a ray is cast for every pixel, many dice at a time.

Across one die the rays are taken as parallel. A face's depth, its texture coordinates and the
distance to an edge of the outline are then all linear in the pixel's position, so each is one
matrix product.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from dicehall.arena.picture import faces
from dicehall.arena.picture.materials import GLOBE_SIZE, LAMP, Material, lit_globes
from dicehall.arena.scene import DieView
from dicehall.arena.solids import Solid
from dicehall.arena.stage import LIGHT, Camera, facing
from dicehall.arena.vectors import Array, ramp, unit

_BATCH_PIXELS = 20_000
"""Few enough for the working arrays to stay in the processor's cache."""
_MOST_FRONT_FACES = {4: 3, 6: 3, 8: 4, 10: 5, 12: 6, 20: 10}
_MOST_OUTLINE_EDGES = {4: 4, 6: 6, 8: 6, 10: 10, 12: 10, 20: 10}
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
    sprites: dict[int, Sprite] = {}
    for (solid, labels, pips), indices in kinds.items():
        radius = max(subjects[index].view.size for index in indices) * camera.scale * oversample
        tile = faces.tile_size(solid, radius)
        ink = faces.inks(solid, labels, pips, tile)
        group = _Group(solid, [subjects[index] for index in indices], camera, oversample, tile)
        step = max(1, int(_BATCH_PIXELS / (2.2 * radius + 2) ** 2))
        for start in range(0, len(indices), step):
            batch = group.cast(slice(start, start + step), ink)
            sprites.update(zip(indices[start : start + step], batch, strict=True))
    return [sprites[index] for index in range(len(subjects))]


@lru_cache(maxsize=32)
def _grid(side: int) -> Array:
    """Rows x, y and 1 for the pixels of a square centred on the origin."""
    y, x = np.mgrid[:side, :side].reshape(2, -1) + (1 - side) / 2
    return np.array([x, y, np.ones_like(x)], np.float32)


class _Group:
    """Dice that share a solid and its labels. Linear forms are rows of (x, y, constant)."""

    def __init__(
        self, solid: Solid, subjects: Sequence[Subject], camera: Camera, oversample: int, tile: int
    ) -> None:
        self.solid, self.tile, self.oversample = solid, tile, oversample
        views = [subject.view for subject in subjects]
        positions = np.array([view.position for view in views])
        rotations = np.array([view.rotation for view in views])
        sizes = np.array([view.size for view in views])[:, None, None] * oversample
        self.to_pixels = camera.lenses(positions) @ rotations * sizes
        centres = camera.project(positions)
        self.anchors = np.round(centres).astype(int)
        self.offsets = (centres - self.anchors) * oversample
        self.dice = np.arange(len(views))[:, None]
        self.opacity = np.array([[255 * view.opacity] for view in views], np.float32)

        from_pixels = np.linalg.inv(self.to_pixels)
        slopes = solid.normals @ from_pixels
        self.front = np.argsort(-slopes[..., 2], 1)[:, : _MOST_FRONT_FACES[solid.sides]]
        self._outline(slopes[..., 2] > 0)
        depths = self._depths(slopes[self.dice, self.front])
        frames = solid.frames[self.front]
        seen = frames @ (facing(positions) @ rotations).transpose(0, 2, 1)[:, None]
        toward_lamp = frames @ (LIGHT @ rotations)[:, None, :, None]
        self.per_face = np.concatenate(
            [
                self._texture_forms(frames[:, :, :2] @ from_pixels[:, None], depths),
                seen[..., 0] * (GLOBE_SIZE - 1) / 2,
                seen[..., 1] * (GLOBE_SIZE - 1) / 2,
                self._inking(subjects, seen[..., 2, 2], toward_lamp[..., :2, 0]),
            ],
            2,
        ).astype(np.float32)
        self.colours = np.array([_colours(subject) for subject in subjects], np.float32)
        self.globes = np.array([[s.material.metal * GLOBE_SIZE**2] for s in subjects])

    def _centred(self, forms: Array) -> Array:
        """Forms about each die's centre, moved to be about its sprite's."""
        moved = forms.copy()
        moved[..., 2] -= (forms[..., :2] * self.offsets[:, None]).sum(2)
        return moved.astype(np.float32)

    def _outline(self, is_front: Array) -> None:
        """The rounded outline lies one bevel outside the outline of the core."""
        solid = self.solid
        corners = solid.core @ self.to_pixels[:, :2].transpose(0, 2, 1)
        on_outline = is_front[:, solid.edge_faces[:, 0]] != is_front[:, solid.edge_faces[:, 1]]
        chosen = np.argsort(~on_outline, 1)[:, : _MOST_OUTLINE_EDGES[solid.sides]]
        start, end = (corners[self.dice, solid.edges[chosen, k]] for k in (0, 1))
        outward = unit((end - start)[..., ::-1] * [1, -1])
        outward *= np.sign((outward * start).sum(2, keepdims=True))
        reach = (outward @ corners.transpose(0, 2, 1)).max(2) + 1e3 * ~on_outline[self.dice, chosen]
        self.edges = self._centred(np.concatenate([outward, -reach[..., None]], 2))
        scale = np.linalg.norm(self.to_pixels[:, :1], axis=2)
        self.bevels = np.maximum(solid.bevel * scale, 0.5).astype(np.float32)
        self.reaches = np.abs(corners).max((1, 2)) + self.bevels[:, 0] + 1 + self.oversample / 2

    def _depths(self, slopes: Array) -> Array:
        forms = np.concatenate(
            [-slopes[..., :2], np.full_like(slopes[..., :1], self.solid.inradius)], 2
        )
        forms /= np.maximum(slopes[..., 2:], 1e-6)
        self.depths = self._centred(forms)
        # Positive floats sort as their bits do.
        self.depths[..., 2] += 2 * self.reaches[:, None]
        self.depths[slopes[..., 2] <= 1e-6] = (0, 0, 1e9)
        return forms

    def _texture_forms(self, axes: Array, depths: Array) -> Array:
        solid = self.solid
        forms = axes[..., 2:] * depths[:, :, None]
        forms[..., :2] += axes[..., :2]
        forms[..., 2] -= (solid.frames[:, :2] @ solid.centres[..., None])[self.front, :, 0]
        forms *= np.array([[1], [-1]]) * self.tile / (2 * solid.face_reach)
        forms[..., 2] += self.tile / 2
        return np.concatenate([self._centred(forms[:, :, 0]), self._centred(forms[:, :, 1])], 2)

    def _inking(self, subjects: Sequence[Subject], head_on: Array, toward_lamp: Array) -> Array:
        """For each face: its tile, its ink's strength, its brightness, a step toward the lamp."""
        marked = np.array([[subject.view.marked] for subject in subjects])
        top_ink = np.array([[subject.top_ink] for subject in subjects])
        rolled = np.array([[subject.view.piece.face] for subject in subjects])
        turns = np.array([[subject.view.quarter_turns] for subject in subjects])
        tiles, on_top = self.front + self.solid.sides * turns, self.front == rolled
        side_ink = 0.72 if self.solid.sides == 6 else 0.38
        strength = 1 + marked * (np.where(on_top, top_ink, side_ink * (0.4 + 0.6 * top_ink)) - 1)
        brightness = 1 + marked * np.where(on_top, 0.06, -0.1)
        if self.solid.sides == 4:
            tiles = np.where(marked > 0.5, 4 + 4 * rolled + self.front, self.front)
            strength = 1 + marked * (top_ink - 1) * np.ones_like(head_on)
            brightness = np.ones_like(head_on)
        step = np.round(toward_lamp * self.tile * 0.022 / self.solid.face_reach)
        return np.stack(
            [
                tiles,
                strength * ramp(head_on, 0.02, 0.3) / 255,
                brightness,
                step[..., 0] - step[..., 1] * self.tile,
            ],
            2,
        )

    def cast(self, batch: slice, inks: Array) -> list[Sprite]:
        half = int(np.ceil(self.reaches[batch].max() / self.oversample))
        side = 2 * half * self.oversample
        grid = _grid(side)
        x, y = grid[:2]
        per_face = self.per_face[batch]
        count, front = per_face.shape[:2]

        # The nearest face, found with one pass by hiding its number in the depth's last bits.
        tagged = (self.depths[batch] @ grid).view(np.int32)
        tagged &= ~15
        tagged |= np.arange(front, dtype=np.int32)[:, None]
        face = (tagged.min(1) & 15) + np.arange(count)[:, None] * front
        table = np.ascontiguousarray(per_face.reshape(count * front, -1).T)
        ux, uy, u0, vx, vy, v0, *turn, tiles, strength, brightness, step = (
            column.take(face, mode="wrap") for column in table
        )

        last = np.float32(self.tile - 1)
        texel = np.floor((vx * x + vy * y + v0).clip(0, last)) * self.tile
        texel = (texel + np.floor((ux * x + uy * y + u0).clip(0, last))).astype(np.intp)
        a, b, c, depth = (
            row.take(texel, mode="wrap") for row in faces.relief(self.solid, self.tile)
        )
        middle = np.float32(GLOBE_SIZE / 2)
        on_globe = np.floor(a * turn[3] + b * turn[4] + c * turn[5] + middle) * GLOBE_SIZE
        on_globe += a * turn[0] + b * turn[1] + c * turn[2] + middle
        place = on_globe.astype(np.intp) + self.globes[batch]
        diffuse, gloss = (row.take(place, mode="clip") for row in lit_globes())

        beside = texel + step.astype(np.intp)
        start = tiles.astype(np.intp) * self.tile**2
        ink = inks.take(texel + start, mode="clip") * strength
        # The numerals are engraved: on the lamp's side, their wall shades the paint.
        paint = ink * (0.6 + inks.take(beside + start, mode="clip") * np.float32(0.4 / 255))

        outside = self.edges[batch] @ grid
        np.maximum(outside, 0, out=outside)
        np.square(outside, out=outside)
        distance = np.sqrt(np.sqrt(np.einsum("dep,dep->dp", outside, outside)))
        bevels = self.bevels[batch]
        diffuse *= brightness * (1 - np.square(np.square(np.minimum(distance / bevels, 1))) * 0.28)

        layers = np.empty((count, 5, side * side), np.float32)
        np.multiply(diffuse * depth, 1 - ink, out=layers[:, 0])
        np.multiply(diffuse * 0.8 + 0.2, paint, out=layers[:, 1])
        np.multiply(gloss, 1 - ink, out=layers[:, 2])
        layers[:, 3] = (bevels + 0.5 - distance).clip(0, 1) * self.opacity[batch]
        np.multiply(layers[:, 0], 1 - diffuse, out=layers[:, 4])
        pixels = layers.transpose(0, 2, 1) @ self.colours[batch]
        rgba = np.minimum(pixels, 255, out=pixels).astype(np.uint8).reshape(count, side, side, 4)
        images = [
            Image.frombuffer("RGBA", (side, side), each, "raw", "RGBA", 0, 1) for each in rgba
        ]
        return [
            Sprite(
                image.reduce(self.oversample) if self.oversample > 1 else image,
                (x - half, y - half),
            )
            for image, (x, y) in zip(images, self.anchors[batch].tolist(), strict=True)
        ]


def _colours(subject: Subject) -> Array:
    """From the layers (body, ink, gloss, cover, body in shade) to red, green, blue and alpha."""
    dimmed = subject.view.dimmed
    colours = np.zeros((5, 4), np.float32)
    colours[:3, :3] = subject.material.body, subject.material.ink, LAMP
    colours[3, 3] = 1 - 0.25 * dimmed
    if dimmed:
        faded = np.array([0.14 * colours[0, :3] + 0.75 * _DROPPED, 2.15 * _DROPPED, 0.25 * LAMP])
        colours[:3, :3] += dimmed * (faded - colours[:3, :3])
    colours[4, :3] = colours[0, :3] * _SHADE_WARMTH
    return colours
