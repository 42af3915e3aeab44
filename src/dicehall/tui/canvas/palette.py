"""The few colours of a sixel image: the table's own, and a lattice for whatever lies on it.

A colour is always given the same entry, and the dither is fixed to the screen, so what does not
change does not shimmer.
"""

import numpy as np

from dicehall.arena.vectors import Array

_TABLE_COLOURS = 112
_TABLE_SAMPLES = 12_000
_DITHER = 4
"""Levels that it spans: about the gap between two neighbouring entries."""
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.uint32)
_LIFTS = _BAYER * (_DITHER + 1) // 16 * 0x01_0101
_NEAR_ENOUGH = 5.0
_STEPS = np.array([4.5, 7.0, 7.0])
"""Of the lattice: in lightness, which the eye follows closely, and in blue and red beside it."""
_TO_LATTICE = np.array([[0.3, 0.59, 0.11], [-0.17, -0.33, 0.5], [0.5, -0.42, -0.08]]).T / _STEPS
_FROM_LATTICE = np.linalg.inv(_TO_LATTICE)
_LATTICE_SHAPE, _LATTICE_MIDDLE = (59, 39, 39), (0, 19, 19)


class Palette:
    def __init__(self, table: Array) -> None:
        sample = _channels(table.reshape(-1)[:: max(1, table.size // _TABLE_SAMPLES) | 1])
        # Wood and brass are warm, with more green than blue, and no felt is.
        felt = sample[(sample[:, 0] < sample[:, 1]) | (sample[:, 1] < sample[:, 2])][::2]
        shaded = felt * np.linspace(0.2, 1, len(felt))[:, None]
        sample = np.vstack([sample, shaded]) // 2 * 2 + _DITHER / 2
        colours, counts = np.unique(
            sample.clip(0, 255).astype(np.float32), axis=0, return_counts=True
        )
        self._own = _merged(colours, counts, 0, _TABLE_COLOURS, rounds=6)[1]
        self._entries = np.zeros(1 << 21, np.int32)
        """By key, filled in as colours turn up. 0 is none yet."""
        self._entries[_keys(table, (0, 0))] = 1
        self._learn(np.flatnonzero(self._entries > 0), near_enough=np.inf)

    def reduce(self, words: Array, corner: tuple[int, int], most: int) -> tuple[Array, Array]:
        """A number for each pixel, and for each number its red, green and blue.

        `corner` is where in the whole picture these words begin.
        """
        keys = _keys(words, corner)
        entries = self._entries.take(keys, mode="wrap")
        if not entries.all():
            self._learn(np.unique(keys[entries == 0]))
            entries = self._entries.take(keys, mode="wrap")
        places = entries.astype(np.intp)
        counts = np.bincount(places.reshape(-1))
        used = np.flatnonzero(counts > 0)
        numbers = np.zeros(len(counts), np.uint8)
        colours, weights = self._colours(used), counts[used]
        if len(used) <= most:
            numbers[used] = np.arange(len(used))
        else:
            # The table's colours stay as they are, unless the terminal has very few.
            exact = int((used <= len(self._own)).sum()) if most > 2 * len(self._own) else 0
            numbers[used], colours = _merged(colours, weights, exact, most)
        return numbers.take(places, mode="wrap"), (colours - _DITHER / 2).clip(0, 255)

    def _learn(self, keys: Array, near_enough: float = _NEAR_ENOUGH) -> None:
        colours = ((keys[:, None] >> [0, 7, 14] & 0x7F) * 2 + 0.5).astype(np.float32)
        nearest = _nearest(colours, self._own)
        is_near = np.linalg.norm(colours - self._own[nearest], axis=1) < near_enough
        points = np.round(colours @ _TO_LATTICE).astype(int) + _LATTICE_MIDDLE
        on_lattice = len(self._own) + np.ravel_multi_index(tuple(points.T), _LATTICE_SHAPE)
        self._entries[keys] = 1 + np.where(is_near, nearest, on_lattice)

    def _colours(self, entries: Array) -> Array:
        own = entries <= len(self._own)
        points = np.array(np.unravel_index(entries[~own] - 1 - len(self._own), _LATTICE_SHAPE)).T
        others = (points - _LATTICE_MIDDLE) @ _FROM_LATTICE
        return np.vstack([self._own[entries[own] - 1], others.clip(0, 255)]).astype(np.float32)


def _merged(
    colours: Array, weights: Array, exact: int, most: int, rounds: int = 1
) -> tuple[Array, Array]:
    """The number that each colour becomes, and `most` colours, of which the first stay `exact`."""
    # Drawn evenly from a list in order of lightness, where a common colour counts for more.
    reach = np.sqrt(weights[exact:]).cumsum()
    picks = np.searchsorted(reach, (np.arange(most - exact) + 0.5) * reach[-1] / (most - exact))
    chosen = np.vstack([colours[:exact], colours[exact:][picks]])
    for _ in range(rounds):
        numbers = _nearest(colours, chosen)
        totals = np.bincount(numbers, weights, most)
        sums = np.array([np.bincount(numbers, weights * channel, most) for channel in colours.T]).T
        moved = (totals > 0) & (np.arange(most) >= exact)
        chosen[moved] = sums[moved] / totals[moved, None]
    return numbers, chosen


def _keys(words: Array, corner: tuple[int, int]) -> Array:
    """The top seven bits of each channel, after dithering."""
    (height, width), (x, y) = words.shape, corner
    lifts = _LIFTS.take(np.arange(x, x + width) % 4, 1).take(np.arange(y, y + height) % 4, 0)
    lifts += words.view(np.uint8).clip(np.uint8(0), np.uint8(255 - _DITHER)).view(np.uint32)
    keys: Array = lifts >> 1 & 0x7F | lifts >> 2 & 0x3F80 | lifts >> 3 & 0x1F_C000
    return keys.astype(np.intp)


def _nearest(colours: Array, among: Array) -> Array:
    forms = np.vstack([-2 * among.T, (among * among).sum(1)])
    numbers: Array = (np.hstack([colours, np.ones_like(colours[:, :1])]) @ forms).argmin(1)
    return numbers


def _channels(words: Array) -> Array:
    return np.ascontiguousarray(words).view(np.uint8).reshape(-1, 4)[:, :3]
