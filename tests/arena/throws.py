"""Throws to test with, and an independent reading of how each die lies."""

from random import Random

import numpy as np

from dicehall.arena.pieces import pieces_of
from dicehall.arena.stage import Tray
from dicehall.arena.throw import motion_rng, throw
from dicehall.dice import evaluate, parse_text

TRAY = Tray.filling(16 / 9)
SIXTY = "12d20+12d12+12d10+12d8+6d6+6d4"


def rolled(text, seed=0):
    return evaluate(parse_text(text), Random(seed))


def thrown(text, seed=0, tray=TRAY, **options):
    roll = rolled(text, seed)
    return roll, throw(pieces_of(roll), tray, motion_rng(seed), **options)


def lying(piece, rotation):
    """The label that a player would read, and the tilt in degrees.

    It is the face that points up, or on a d4 the one that lies on the felt.
    """
    heights = (piece.solid.normals @ rotation.T)[:, 2] * (-1 if piece.solid.sides == 4 else 1)
    return piece.labels[heights.argmax()], np.degrees(np.arccos(min(heights.max(), 1)))


def readings(a_throw):
    _, rotations = a_throw.poses_at(a_throw.duration)
    return [lying(*each)[0] for each in zip(a_throw.pieces, rotations, strict=True)]
