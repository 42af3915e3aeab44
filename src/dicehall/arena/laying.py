"""Dice laid in the tray at rest, for a platform with no physics engine."""

from collections.abc import Sequence

import numpy as np

from dicehall.arena.motion import LIFT_FRAMES, LONG_AGO, WAVE_PAUSE, Contact, Lying, Motion, Surface
from dicehall.arena.motion import STEPS_PER_SECOND as FRAMES
from dicehall.arena.pieces import Piece
from dicehall.arena.stage import NEAR_MARGIN, Tray
from dicehall.arena.vectors import Array, matrices


def lay(pieces: Sequence[Piece], tray: Tray, size: float, lying: Lying) -> Motion:
    """Each wave appears in its turn, in reading order, as near the middle as there is room."""
    poses = np.zeros((len(pieces), 7), np.float32)
    appears = np.full(len(pieces), LONG_AGO)
    for index, pose in lying.items():
        poses[index] = pose
    fresh = [index for index in range(len(pieces)) if index not in lying]
    spots = _spots(len(fresh), tray, size, poses[list(lying), :2])
    contacts, lifts = [], {}
    for turn, wave in enumerate(sorted({pieces[index].wave for index in fresh})):
        members = [index for index in fresh if pieces[index].wave == wave]
        taken, spots = spots[: len(members)], spots[len(members) :]
        appears[members] = frame = 2 * WAVE_PAUSE * turn
        for index, piece in enumerate(pieces):
            if turn and 0 < piece.discarded <= wave and index not in lifts:
                lifts[index] = frame - LIFT_FRAMES
        contacts.append(Contact(frame / FRAMES, Surface.FELT, 5.0, size, 0.0))
        for index, spot in zip(members, sorted(taken, key=lambda at: (-at[1], at[0])), strict=True):
            piece = pieces[index]
            poses[index] = [*spot, piece.solid.inradius * size, *_upright(piece)]
    frames = int(appears.max(initial=0)) + 1
    still = np.broadcast_to(poses, (frames, *poses.shape))
    return Motion(still, appears, appears, tuple(contacts), lifts)


def _spots(count: int, tray: Tray, size: float, occupied: Array) -> list[Array]:
    """At least `count` free places on a lattice, the middle ones first."""
    reach = np.array([tray.half_width, 1 - NEAR_MARGIN]) - 1.2 * size
    pitch = 2.9 * size
    while True:
        x, y = (pitch * np.arange(-steps, steps + 1) for steps in reach // pitch)
        lattice = np.stack(np.meshgrid(x, y), -1).reshape(-1, 2)
        room = np.linalg.norm(lattice[:, None] - occupied, axis=2).min(1, initial=np.inf)
        free = lattice[room > 0.8 * pitch]
        if len(free) >= count:
            return list(free[np.linalg.norm(free / reach, axis=1).argsort(kind="stable")])
        pitch *= 0.95


def _upright(piece: Piece) -> Array:
    """The quaternion that lays a die flat, with some face's numeral the right way up."""
    face, flat = piece.solid.lying_flat()
    right, away, _ = matrices(flat) @ piece.solid.frames[face, 1]
    half = np.arctan2(right, away) / 2
    x, y, z, w = flat
    turned: Array = np.cos(half) * flat + np.sin(half) * np.array([-y, x, w, -z])
    return turned
