"""A recorded throw as JSON, for a page to draw or another arena to show as it fell here.

`poses` and `contacts` are little-endian 16-bit integers in base64. Each die has poses only from the
frame in which it appears to the one in which it rests, and its numbering is folded into them.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from dicehall.arena import knocks
from dicehall.arena.motion import STEPS_PER_SECOND, Contact, Motion, Surface
from dicehall.arena.pieces import Piece
from dicehall.arena.solids import solid
from dicehall.arena.stage import Tray
from dicehall.arena.styles import CLASSIC, material_of
from dicehall.arena.throw import Throw
from dicehall.arena.vectors import Array, quaternions
from dicehall.web import scenery
from dicehall.web.scenery import TRAY, Kind

__all__ = ["TRAY", "pack", "unpack"]

_POSE_STEPS = np.array([4096] * 3 + [32767] * 4)
"""Steps to a unit of position, and of a quaternion."""
_CONTACT_STEPS = np.array([1, 256, 1, 256, 4096, 4096, 4096, 4096])
"""Of the frame, the share of a frame, surface, impulse, size, side, loudness and pitch."""
_SURFACES = list(Surface)
_PLAIN_FIELDS = [
    field.name
    for field in fields(Piece)
    if field.name not in ("solid", "labels", "pips", "place", "after")
]


def pack(throw: Throw) -> dict[str, Any]:
    motion, pieces = throw.motion, throw.pieces
    kinds = list(dict.fromkeys(map(Kind.of, pieces)))
    materials = [material_of(piece.dye, piece.dice or CLASSIC.dice) for piece in pieces]
    paints = list(dict.fromkeys(materials))
    dice = [
        {
            **{name: getattr(piece, name) for name in _PLAIN_FIELDS},
            "kind": kinds.index(Kind.of(piece)),
            "paint": paints.index(materials[index]),
            "reading": piece.reading,
            "worded": piece.worded,
            "place": piece.place,
            "after": piece.after,
            "turns": throw.quarter_turns[index],
            "appears": int(motion.appears[index]),
            "rests": int(motion.rests[index]),
            "lifts": motion.lifts.get(index),
        }
        for index, piece in enumerate(pieces)
    ]
    return {
        "tray": throw.tray.half_width,
        "size": throw.die_size,
        "poured": throw.poured,
        "frames": len(motion.poses),
        **scenery.describe_kinds(kinds),
        "paints": [scenery.describe_material(material) for material in paints],
        "dice": dice,
        "poses": _encoded(np.vstack([np.empty((0, 7)), *_tracks(throw)]) * _POSE_STEPS),
        "contacts": _encoded(_contact_rows(motion.contacts) * _CONTACT_STEPS),
    }


def unpack(packed: dict[str, Any]) -> Throw:
    dice = packed["dice"]
    pieces = [_piece(die, packed["kinds"][die["kind"]]) for die in dice]
    appears, rests = (np.array([die[key] for die in dice], int) for key in ("appears", "rests"))
    first, last = appears.clip(0), rests.clip(0)
    lengths = last - first + 1
    rows = np.arange(packed["frames"])[:, None].clip(first, last) - first
    poses = _decoded(packed["poses"], _POSE_STEPS)[rows + lengths.cumsum() - lengths]
    contacts = tuple(
        Contact((frame + share) / STEPS_PER_SECOND, _SURFACES[int(surface)], impulse, size, across)
        for frame, share, surface, impulse, size, across, *_ in _decoded(
            packed["contacts"], _CONTACT_STEPS
        ).tolist()
    )
    lifts = {index: die["lifts"] for index, die in enumerate(dice) if die["lifts"] is not None}
    return Throw(
        pieces,
        Tray(packed["tray"]),
        Motion(poses.astype(np.float32), appears, rests, contacts, lifts),
        np.tile(np.eye(3), (len(pieces), 1, 1)),
        [die["turns"] for die in dice],
        packed["poured"],
        packed["size"],
    )


def _piece(die: dict[str, Any], kind: dict[str, Any]) -> Piece:
    return Piece(
        solid(kind["sides"]),
        tuple(kind["labels"]),
        pips=kind["pips"],
        place=die["place"] and tuple(die["place"]),
        after=tuple(die["after"]),
        **{name: die[name] for name in _PLAIN_FIELDS},
    )


def _tracks(throw: Throw) -> list[Array]:
    motion, tracks = throw.motion, []
    for index, (x, y, z, w) in enumerate(quaternions(throw.numberings).tolist()):
        first, last = (max(int(each[index]), 0) for each in (motion.appears, motion.rests))
        track = motion.poses[first : last + 1, index].astype(float)
        # Each row of quaternions, multiplied on the right by the numbering's.
        track[:, 3:] @= np.array([[w, -z, y, -x], [z, w, -x, -y], [-y, x, w, -z], [x, y, z, w]])
        tracks.append(track)
    return tracks


def _contact_rows(contacts: Sequence[Contact]) -> Array:
    rows = [
        (
            *divmod(each.time * STEPS_PER_SECOND, 1),
            _SURFACES.index(each.surface),
            each.impulse,
            each.size,
            each.across,
            knocks.loudness(each),
            knocks.pitch_of(each.size),
        )
        for each in contacts
    ]
    return np.array(rows).reshape(-1, len(_CONTACT_STEPS))


def _encoded(steps: Array) -> str:
    return b64encode(steps.round().clip(-32767, 32767).astype("<i2").tobytes()).decode()


def _decoded(text: str, steps: Array) -> Array:
    values: Array = np.frombuffer(b64decode(text), "<i2").reshape(-1, len(steps)) / steps
    return values
