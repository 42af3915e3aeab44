"""Shadows on the felt: sharp and dark under a resting die, wide and faint under a flying one."""

import numpy as np
from PIL import Image

from dicehall.arena.picture.dice import Sprite
from dicehall.arena.stage import LIGHT, Camera
from dicehall.arena.vectors import Array, ramp

SHADE = (2, 14, 10)

_SAMPLES = 22
_ANGLES = np.arange(16) * np.pi / 8
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32).T
_SQUARE = np.mgrid[:_SAMPLES, :_SAMPLES][::-1].reshape(2, -1) / _SAMPLES + 0.5 / _SAMPLES
_SLANT = LIGHT / LIGHT[2]


def cast_shadows(hulls: Array, strengths: Array, camera: Camera) -> list[Sprite]:
    """A mask for each convex body, given as points. Worked out coarsely, then enlarged."""
    heights = hulls[..., 2:]
    clearance = np.maximum(heights.min(1), 0)
    girth = np.linalg.norm(hulls - hulls.mean(1, keepdims=True), axis=2).max(1, keepdims=True)
    blur = camera.scale * (0.24 * girth + 0.2 * clearance) + 0.5
    cast = camera.project(hulls - heights * _SLANT)
    beneath = camera.project(hulls * [1, 1, 0])
    both = np.concatenate([cast, beneath], 1)
    low = np.floor(both.min(1) - blur)
    size = np.ceil(both.max(1) + blur) - low
    reach = _DIRECTIONS @ (low[..., None] + _SQUARE * size[..., None]).astype(np.float32)

    def inside(points: Array, softness: Array) -> Array:
        extent = (points @ _DIRECTIONS.T).max(1).astype(np.float32)
        softness = softness.astype(np.float32)
        return ramp((reach - extent[..., None]).max(1), softness, -1.3 * softness)

    lamp = inside(cast, blur) * 0.6 / (1 + 0.9 * clearance)
    # The room's light is kept out too, but only close to the felt.
    room = inside(beneath, blur) * 0.62 * np.exp(-2.2 * clearance / girth)
    darkness = (1 - (1 - lamp) * (1 - room)) * strengths[:, None]
    masks = (255 * darkness).astype(np.uint8).reshape(-1, _SAMPLES)
    sheet = Image.fromarray(masks)
    boxes = [(0, top, _SAMPLES, top + _SAMPLES) for top in range(0, len(masks), _SAMPLES)]
    return [
        Sprite(sheet.resize((width, height), Image.Resampling.BILINEAR, box), (x, y))
        for box, (x, y), (width, height) in zip(
            boxes, low.astype(int).tolist(), size.astype(int).tolist(), strict=True
        )
    ]
