"""The little vector algebra that the arena shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def unit(vectors: ArrayLike) -> Array:
    """Each vector along the last axis, at length one."""
    array = np.asarray(vectors, float)
    scaled: Array = array / np.maximum(np.sqrt((array * array).sum(-1, keepdims=True)), 1e-12)
    return scaled


def ramp(values: Any, start: Any, end: Any) -> Array:
    """0 at `start`, 1 at `end`, and easing between them."""
    share = np.minimum(np.maximum((values - start) / (end - start), 0), 1)
    eased: Array = share * share * (3 - 2 * share)
    return eased


def matrices(quaternions: Array) -> Array:
    """Rotation matrices from (x, y, z, w) quaternions of any length."""
    x, y, z, w = unit(quaternions).T
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def quaternions(rotations: Array) -> Array:
    """The inverse of `matrices`, as the leading eigenvector of Davenport's matrix."""
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(rotations, (-2, -1), (0, 1))
    rows = [
        [a - e - i, d + b, g + c, h - f],
        [d + b, e - a - i, h + f, c - g],
        [g + c, h + f, i - a - e, d - b],
        [h - f, c - g, d - b, a + e + i],
    ]
    return np.linalg.eigh(np.moveaxis(np.array(rows), (0, 1), (-2, -1)))[1][..., -1]


def turned_back(quaternion: Array, spin: Array, seconds: Array) -> Array:
    """The orientations that a body spinning at `spin` had each of `seconds` earlier."""
    half = -np.linalg.norm(spin) * seconds[:, None] / 2
    axis, cosine = unit(spin) * np.sin(half), np.cos(half)
    vector, scalar = quaternion[:3], quaternion[3]
    return np.hstack(
        [
            cosine * vector + scalar * axis + np.cross(axis, vector),
            cosine * scalar - (axis @ vector)[:, None],
        ]
    )
