"""A Roll, thrown: the recorded motion, with each die numbered so that it lands as rolled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from dicehall.arena import cup
from dicehall.arena.laying import lay
from dicehall.arena.motion import STEPS_PER_SECOND, Motion
from dicehall.arena.pieces import Piece
from dicehall.arena.stage import Tray
from dicehall.arena.vectors import Array, matrices
from dicehall.dice.seeds import Seed

NO_PHYSICS = "Laid, not thrown: rapier3d, the physics engine, is missing."
USUAL_POWER = 0.6
_CROWDING = 7
"""How many more dice the tray has room for than it sizes them for."""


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
    die_size: float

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


def motion_seed(rng: np.random.Generator | None = None) -> int:
    return int((rng or np.random.default_rng()).integers(2**63))


@cache
def has_physics() -> bool:
    """rapier3d has no wheel for some platforms. Without it, `throw` lays the dice at rest."""
    try:
        import dicehall.arena.world  # noqa: F401
    except ImportError:
        return False
    return True


def throw(
    pieces: Sequence[Piece],
    tray: Tray,
    rng: np.random.Generator,
    *,
    power: float = USUAL_POWER,
    poured: bool = False,
    size: float | None = None,
    around: tuple[Throw, Mapping[int, int]] | None = None,
    each_step: Callable[[], None] = lambda: None,
) -> Throw:
    """Throw in from the left, or out of the cup. `power`, from 0 to 1, only shapes the motion.

    `around` is an earlier throw in this tray and, for each piece that stays put, its index there.
    `size` overrides the dice's radius. `each_step` can abandon the work by raising.
    """
    # Dice that were smaller for a wave to come would give it away.
    first = sum(not piece.wave for piece in pieces)
    largest = tray.die_size(max(len(pieces) - _CROWDING, 1))
    size = size or min(tray.die_size(first), largest)
    lying = {}
    if around is not None:
        earlier, places = around
        size = min(earlier.die_size, largest)
        lying = {new: earlier.motion.poses[-1, old].astype(float) for new, old in places.items()}
        for pose in lying.values():
            pose[2] *= size / earlier.die_size
    if has_physics():
        from dicehall.arena.physics import Release, Simulation

        from_cup = Release(cup.spout(tray), 0.05, cup.TIP_SECONDS, power)
        release = from_cup if poured else Release.by_hand(tray, power)
        motion = Simulation(pieces, tray, size, lying, release, rng).run(each_step)
    else:
        motion, poured = lay(pieces, tray, size, lying), False
    final = matrices(motion.poses[-1, :, 3:])
    numberings = np.array([_numbering(*each) for each in zip(pieces, final, strict=True)])
    numberings = numberings.reshape(-1, 3, 3)
    turns = [_quarter_turns(*each) for each in zip(pieces, final @ numberings, strict=True)]
    return Throw(pieces, tray, motion, numberings, turns, poured, size)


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
