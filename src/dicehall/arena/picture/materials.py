"""How the lamp falls on resin and on metal."""

from functools import cache

import numpy as np
from PIL import Image

from dicehall.arena.stage import LIGHT, facing
from dicehall.arena.vectors import Array, ramp, unit

LAMP = np.array([255, 243, 222], np.float32)
GLOBE_SIZE = 256


@cache
def lit_globes() -> Array:
    """Diffuse and glossy light on a ball seen head on, for resin and then for metal.

    A surface is shaded by looking up the place on the ball that faces the same way.
    """
    x = np.linspace(-1, 1, GLOBE_SIZE, dtype=np.float32)[None, :]
    y = x.T
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))

    def toward(direction: Array) -> Array:
        a, b, c = unit(direction).astype(np.float32)
        cosine: Array = a * x + b * y + c * z
        return cosine

    def glint(direction: Array, width: float) -> Array:
        halfway = unit(direction) + np.array([0, 0, 1])
        return np.asarray(np.exp(np.minimum(toward(halfway) - 1, 0) / width))

    view = facing(np.zeros((1, 3)))[0]
    key, sky = view @ LIGHT, view[:, 2]
    fill = np.array([0.8, -0.5, 0.35])
    lit = ramp(toward(key), -0.35, 1.15)
    diffuse = (
        0.33 + 0.56 * lit + 0.2 * ramp(toward(sky), 0.2, 1.05) + 0.1 * ramp(toward(fill), 0, 1)
    )
    # A broad window behind the lamp is what every bevel catches.
    window = glint(np.array([-0.8, 0.75, 0.05]), 0.025)
    gloss = 0.6 * glint(key, 0.008) + 0.07 * glint(key, 0.06) + 0.34 * window
    gloss += 0.12 * glint(fill, 0.03)
    bands = 0.8 + 0.24 * np.cos(7 * np.arccos(toward(key + sky).clip(-1, 1)) - 1.2)
    resin = np.stack([diffuse, gloss])
    metal = np.stack([diffuse * bands, 1.3 * gloss])
    return np.stack([resin, metal], 1).reshape(2, -1).astype(np.float32)


def grain(shape: tuple[int, int], cells: tuple[int, int], seed: int) -> Array:
    """Smooth noise of about unit spread, with so many blobs down and across."""
    coarse = np.random.default_rng(seed).standard_normal(cells, np.float32)
    return np.asarray(Image.fromarray(coarse).resize(shape[::-1], Image.Resampling.BICUBIC))
