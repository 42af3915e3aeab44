"""A Roll, thrown: the recorded motion, with each die numbered so that it lands as rolled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicehall.arena import cup
from dicehall.arena.physics import Motion, Release, simulate
from dicehall.arena.pieces import Piece
from dicehall.arena.stage import Tray
from dicehall.arena.vectors import Array, matrices
from dicehall.arena.world import STEPS_PER_SECOND
from dicehall.dice.seeds import Seed


@dataclass(frozen=True)
class Throw:
    pieces: Sequence[Piece]
    tray: Tray
    motion: Motion
    numberings: Array
    """For each die, the symmetry that turns its numerals, fixed for the whole throw."""
    quarter_turns: Sequence[int]
    """How each die's numerals are printed. No symmetry can stand a d10's upright."""
    poured: bool

    @property
    def die_size(self) -> float:
        return self.tray.die_size(len(self.pieces))

    @property
    def duration(self) -> float:
        """Seconds until the last die stops."""
        return (len(self.motion.poses) - 1) / STEPS_PER_SECOND

    @property
    def entrances(self) -> Array:
        """The time at which each die is first seen."""
        return self.motion.appears / STEPS_PER_SECOND

    def poses_at(self, time: float) -> tuple[Array, Array]:
        """The dice's positions, and the rotations of their numbered solids."""
        poses = self.motion.poses
        frame = min(max(time * STEPS_PER_SECOND, 0), len(poses) - 1)
        before = poses[int(frame)].astype(float)
        after = poses[min(int(frame) + 1, len(poses) - 1)].astype(float)
        # A quaternion and its negative are the same turn.
        after[(before[:, 3:] * after[:, 3:]).sum(1) < 0, 3:] *= -1
        between = before + (after - before) * (frame % 1)
        return between[:, :3], matrices(between[:, 3:]) @ self.numberings


def motion_rng(seed: Seed | None) -> np.random.Generator:
    """The stream for physics and animation, apart from the one that decides outcomes."""
    if seed is None:
        return np.random.default_rng()
    return np.random.default_rng(list(f"motion {seed}".encode()))


def throw(
    pieces: Sequence[Piece],
    tray: Tray,
    rng: np.random.Generator,
    *,
    power: float = 0.6,
    poured: bool = False,
) -> Throw:
    """Throw in from the left, or out of the cup. `power`, from 0 to 1, only shapes the motion."""
    if poured:
        release = Release(cup.spout(tray), 0.05, cup.TIP_SECONDS, power)
    else:
        release = Release(np.array([-tray.half_width - 0.3, 0, 0.6]), 0.65, 0.0, power)
    motion = simulate(pieces, tray, release, rng)
    final = matrices(motion.poses[-1, :, 3:])
    numberings = np.array([_numbering(*each) for each in zip(pieces, final, strict=True)])
    numberings = numberings.reshape(-1, 3, 3)
    turns = [_quarter_turns(*each) for each in zip(pieces, final @ numberings, strict=True)]
    return Throw(pieces, tray, motion, numberings, turns, poured)


def _quarter_turns(piece: Piece, rotation: Array) -> int:
    if piece.solid.sides != 10:
        return 0
    right, away, _ = rotation @ piece.solid.frames[piece.face, 1]
    return int(round(np.arctan2(right, away) / (np.pi / 2)) % 4)


def _numbering(piece: Piece, rotation: Array) -> Array:
    """Of the symmetries that put the rolled face on top, the one that reads most upright."""
    solid = piece.solid
    turned = rotation @ solid.symmetries
    on_top = (turned @ solid.tops[piece.face])[:, 2]
    upright = (turned @ solid.frames[piece.face, 1])[:, 1]
    best: Array = solid.symmetries[(100 * on_top + upright).argmax()]
    return best
