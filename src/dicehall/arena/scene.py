"""What is on the table at one moment, in terms that any size of picture can draw."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicehall.arena import cup
from dicehall.arena.cup import CupPose
from dicehall.arena.motion import LIFT_FRAMES, STEPS_PER_SECOND
from dicehall.arena.pieces import Piece
from dicehall.arena.solids import solid
from dicehall.arena.stage import Tray
from dicehall.arena.throw import Throw
from dicehall.arena.vectors import Array, matrices, ramp

FLOURISH_SECONDS = 0.8
MARK_SECONDS = 0.2
_MARK_STEPS = 4
"""Each step of the marking draws the die anew."""
DIM_SECONDS = 0.35
_MOST_IN_CUP = 7
LIFT = 0.8
TO_HAND = np.array([-3.0, 0, 4.0])
"""How far a discarded die goes, in its radii, while it fades."""


@dataclass(frozen=True, slots=True)
class DieView:
    piece: Piece
    position: Array
    rotation: Array
    size: float
    quarter_turns: int = 0
    opacity: float = 1.0
    rested: float | None = None
    """Seconds since it came to rest, up to FLOURISH_SECONDS; None while it moves."""
    dimmed: float = 0.0
    lit: float = 0.0
    """How far it has been singled out. Like dimming, that waits for the last die."""
    picked: bool = False
    pointed_at: bool = False
    """While the player chooses dice to throw again."""

    @property
    def marked(self) -> float:
        """How far the top face has been picked out from the others, from 0 to 1."""
        return min(1.0, round((self.rested or 0) / MARK_SECONDS * _MARK_STEPS) / _MARK_STEPS)


@dataclass(frozen=True)
class TrayState:
    tray: Tray
    dice: Sequence[DieView] = ()
    cup: CupPose | None = None


Film = Callable[[float], TrayState]
"""What is on the table at each second."""


def curtain(throw: Throw) -> float:
    """The time after which the picture of a throw no longer changes."""
    return throw.duration + FLOURISH_SECONDS + 0.01


def thrown(throw: Throw, time: float) -> TrayState:
    positions, rotations = throw.poses_at(time)
    seen_for = time - throw.entrances
    rested = time - throw.motion.rests / STEPS_PER_SECOND
    dimmed = float(ramp(time - throw.duration, 0.1, 0.1 + DIM_SECONDS))
    sizes = np.full(len(positions), throw.die_size)
    if throw.poured:  # Large dice are shown smaller in the cup, and grow as they leave it.
        small = np.array([piece.in_hand for piece in throw.pieces]) * max(
            0, 1 - 0.14 / throw.die_size
        )
        sizes *= 1 - small * ramp(seen_for, 0.17, 0.0)
    opacities = np.minimum(1, seen_for / [0.12 if piece.after else 0.03 for piece in throw.pieces])
    for index, frame in throw.motion.lifts.items():
        lifted = float(ramp(time * STEPS_PER_SECOND, frame, frame + LIFT_FRAMES))
        positions[index] += lifted * throw.die_size * TO_HAND
        opacities[index] *= 1 - lifted**2
    columns = positions, rotations, sizes.tolist(), throw.quarter_turns
    dice = [
        DieView(
            piece,
            position,
            rotation,
            size,
            turns,
            opacity=opacity,
            rested=None if rest < 0 else min(rest, FLOURISH_SECONDS),
            dimmed=0.0 if piece.kept else dimmed,
            lit=round(dimmed * _MARK_STEPS) / _MARK_STEPS * piece.singled_out,
        )
        for piece, opacity, rest, position, rotation, size, turns in zip(
            throw.pieces, opacities.tolist(), rested.tolist(), *columns, strict=True
        )
        if opacity > 0
    ]
    if not throw.poured:
        return TrayState(throw.tray, dice)
    poured = [i for i, piece in enumerate(throw.pieces) if piece.in_hand]
    emptied = throw.entrances[poured].max(initial=0) + 0.15
    pose = cup.pouring(throw.tray, time, emptied)
    if pose is not None and time < cup.TIP_SECONDS:
        dice += _in_cup(pose, throw.pieces, time)
    return TrayState(throw.tray, dice, pose)


def set_down(throw: Throw, time: float) -> TrayState:
    """The end of a throw without its flight: every die lies still and readable from the start."""
    rested = min(max(time, MARK_SECONDS), FLOURISH_SECONDS)
    final = thrown(throw, curtain(throw))
    return TrayState(throw.tray, [replace(die, rested=rested) for die in final.dice])


def picking(throw: Throw, picked: Collection[int], pointed_at: int | None) -> TrayState:
    """The end of a throw, with the pieces at these indices held up off the felt."""
    dice = list(thrown(throw, curtain(throw)).dice)
    on_felt = [index for index in range(len(throw.pieces)) if index not in throw.motion.lifts]
    picked = [on_felt.index(index) for index in picked]
    if pointed_at is not None:  # Any die of the roll can be picked, so each shows its colour.
        dice = [replace(die, dimmed=0.0) if die.piece.place else die for die in dice]
        pointed_at = on_felt.index(pointed_at)
        dice[pointed_at] = replace(dice[pointed_at], pointed_at=True)
    for index in picked:
        raised = dice[index].position + np.array([0, 0, LIFT * throw.die_size])
        dice[index] = replace(dice[index], position=raised, picked=True)
    return TrayState(throw.tray, dice)


def shaken(tray: Tray, pieces: Sequence[Piece], time: float) -> TrayState:
    """The cup in the hand, with some of the dice rattling round inside."""
    pose = cup.shaking(tray, time)
    return TrayState(tray, _in_cup(pose, pieces, time), pose)


def tipping(tray: Tray, pieces: Sequence[Piece], time: float) -> TrayState:
    """How every poured throw begins, which can be shown before its physics is worked out."""
    pose = cup.pouring(tray, min(time, cup.TIP_SECONDS), emptied=math.inf)
    assert pose is not None
    return TrayState(tray, _in_cup(pose, pieces, time), pose)


def specimen(tray: Tray, sides: int, count: int) -> TrayState:
    """One plain die, at the size that it would have among `count`."""
    shape, size = solid(sides), tray.die_size(count)
    piece = Piece(shape, tuple(str(face + 1) for face in range(sides)), 0, pips=sides == 6)
    return TrayState(tray, [DieView(piece, np.array([0, 0, size]), shape.symmetries[0], size)])


def _in_cup(pose: CupPose, pieces: Sequence[Piece], time: float) -> list[DieView]:
    inside = [piece for piece in pieces if piece.in_hand]
    inside = inside[:: max(1, len(inside) // _MOST_IN_CUP)][:_MOST_IN_CUP]
    size = min(0.19, 0.24 / max(len(inside), 1) ** 0.4)
    slot = np.arange(len(inside))
    phase = np.pi * cup.STROKES_PER_SECOND * time
    around = slot * 2 * np.pi / max(len(inside), 1) + 0.45 * phase + 0.4 * np.sin(phase + slot)
    out = (0.29 - size) * (0.85 + 0.15 * np.sin(2 * phase + 2 * slot))
    up = 0.06 + 0.1 * np.sin(phase + 2.4 * slot)
    local = np.stack([out * np.cos(around), out * np.sin(around), up], 1)
    turns = matrices(
        np.sin(np.outer(1 + slot / 9, [4.1, 5.3, 6.7, 3.2]) * time + slot[:, None] + 1)
    )
    positions = pose.centre + local @ pose.rotation.T
    return [DieView(piece, positions[i], turns[i], size) for i, piece in enumerate(inside)]
