"""The arena's solids, face art, light, table and knocks, in the forms that the page loads."""

import io
import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from random import Random
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from dicehall.arena import knocks, scene, stage
from dicehall.arena.motion import LIFT_FRAMES, STEPS_PER_SECOND, Surface
from dicehall.arena.picture import faces, flourish
from dicehall.arena.picture.dice import layer_colours
from dicehall.arena.picture.materials import GLOBE_SIZE, lit_globes
from dicehall.arena.picture.sprites import image_of
from dicehall.arena.picture.table import Finish, draw_table
from dicehall.arena.pieces import Piece, pieces_of
from dicehall.arena.solids import SIDES, Solid, solid
from dicehall.arena.stage import Camera, Tray
from dicehall.arena.styles import CLASSIC, FELTS, Material
from dicehall.arena.vectors import Array, ramp, unit
from dicehall.dice import evaluate, parse_text
from dicehall.sound import synth

TRAY = Tray(1.4)
"""Everyone sees the same throw, so one shape of tray must suit both a phone and a wide window."""

_FRAME = (1000, 730)
"""The picture that the tray fills. The page scales it to fit."""
_BACKDROP = 1.3
"""How much larger than the frame the table's picture is, to show some of the desk."""
_TABLE_WIDTHS = (1500, 2600)
_EVERYDAY_DICE = "d2+d3+d4+d6+d8+d10+d12+d20+d100+dF"
_TILE, _PEARL_TILE = 192, 96
_MOST_FINE_TILES = 20
"""With more unusual faces than this to send in a throw, their art is coarser."""
_GLOBE_RANGE = 1.5
_KNOCKED = (Surface.DIE, Surface.FELT, Surface.WOOD)


class Kind(NamedTuple):
    """Dice that differ only in colour."""

    sides: int
    labels: tuple[str, ...]
    pips: bool

    @classmethod
    def of(cls, piece: Piece) -> "Kind":
        return cls(piece.solid.sides, piece.labels, piece.pips)


@cache
def _makers() -> dict[str, tuple[Callable[[], bytes], str]]:
    return {
        "scenery.json": (lambda: json.dumps(_scenery()).encode(), "application/json"),
        "knocks.bin": (_knock_samples, "application/octet-stream"),
        **{
            f"{felt}-{width}.webp": (partial(_table, felt, width), "image/webp")
            for felt in FELTS
            for width in _TABLE_WIDTHS
        },
    }


def asset(name: str) -> tuple[bytes, str] | None:
    """A file's bytes and media type. The first call for each takes up to a second."""
    return _made(name) if name in _makers() else None


def warm_up(felt: str = CLASSIC.felt) -> None:
    for name in ("scenery.json", f"{felt}-{_TABLE_WIDTHS[0]}.webp"):
        asset(name)


def describe_kinds(kinds: Sequence[Kind]) -> dict[str, Any]:
    """Each face is a place in the scenery's `art` or, counting on past its end, in this `art`."""
    places = dict(_everyday_tiles())
    described = [
        {**kind._asdict(), "tiles": [places.setdefault(tile, len(places)) for tile in _tiles(kind)]}
        for kind in kinds
    ]
    unusual = list(places)[len(_everyday_tiles()) :]
    reduction = 2 if len(unusual) <= _MOST_FINE_TILES else 4
    return {"kinds": described, "art": [_art(tile, reduction) for tile in unusual]}


def describe_material(material: Material) -> dict[str, Any]:
    """`layers` has the colour of each layer of shading, for a die that counts and a dimmed one."""
    layers = np.array([layer_colours(material, dimmed).T for dimmed in (0.0, 1.0)])
    return {
        "body": material.body,
        "ink": material.ink,
        "metal": material.metal,
        "layers": _numbers(layers / 255, 3),
    }


@cache
def _made(name: str) -> tuple[bytes, str]:
    make, media_type = _makers()[name]
    return make(), media_type


def _scenery() -> dict[str, Any]:
    camera = Camera(TRAY, _FRAME)
    globes = (lit_globes() * (255 / _GLOBE_RANGE)).clip(0, 255).reshape(2, -1, GLOBE_SIZE)
    pearl = 255 * faces.pearl(_PEARL_TILE).reshape(-1, _PEARL_TILE)
    return {
        "frame": _FRAME,
        "backdrop": _BACKDROP,
        "tables": _TABLE_WIDTHS,
        "camera": _numbers(camera.matrix),
        "scale": camera.scale,
        "eye": _numbers(stage.EYE),
        "light": _numbers(stage.LIGHT),
        "rim": [TRAY.half_width, stage.RIM_HEIGHT, stage.CORNER_RADIUS],
        "rate": STEPS_PER_SECOND,
        "seconds": {
            "mark": scene.MARK_SECONDS,
            "dim": scene.DIM_SECONDS,
            "flourish": scene.FLOURISH_SECONDS,
            "discard": LIFT_FRAMES / STEPS_PER_SECOND,
        },
        "lift": scene.LIFT,
        "toHand": _numbers(scene.TO_HAND),
        "glows": {"crit": flourish.TRIUMPH, "fumble": flourish.DISASTER, "picked": flourish.PICKED},
        "solids": {sides: _shape(solid(sides)) for sides in SIDES},
        "art": [_art(tile) for tile in _everyday_tiles()],
        "globes": _png(Image.fromarray(np.dstack([*globes, 0 * globes[0]]).astype(np.uint8))),
        "globeRange": _GLOBE_RANGE,
        "pearl": _png(Image.fromarray(pearl.astype(np.uint8))),
        "knocks": {
            "rate": synth.RATE,
            "width": knocks.STEREO_WIDTH,
            "lengths": [[len(each) for each in variants] for variants in _knocks()],
        },
    }


@cache
def _everyday_tiles() -> dict[bytes, int]:
    pieces = pieces_of(evaluate(parse_text(_EVERYDAY_DICE), Random(0)))
    tiles = dict.fromkeys(tile for piece in pieces for tile in _tiles(Kind.of(piece)))
    return {tile: place for place, tile in enumerate(tiles)}


@lru_cache(maxsize=16)
def _tiles(kind: Kind) -> list[bytes]:
    """The ink on each face."""
    inks = faces.inks(solid(kind.sides), kind.labels, kind.pips, _TILE)
    return [bytes(tile) for tile in inks.reshape(-1, _TILE**2)[: kind.sides]]


@lru_cache(maxsize=128)
def _art(tile: bytes, reduction: int = 1) -> str:
    """White, at sixteen levels of opacity."""
    ink = Image.frombytes("L", (_TILE, _TILE), tile).reduce(reduction)
    image = ink.point(lambda level: round(level / 17))
    image.putpalette([255] * 48)
    return _png(image, bits=4, transparency=bytes(range(0, 256, 17)))


def _shape(shape: Solid) -> dict[str, Any]:
    """All faces are alike, so one `patch` of mesh is turned by each face's frame."""
    patch, triangles = _patch(shape)
    return {
        "inradius": shape.inradius,
        "bevel": shape.bevel,
        "reach": shape.face_reach,
        "numeral": faces.NUMERAL_HEIGHT[shape.sides] * shape.face_inradius,
        "corners": _numbers(shape.vertices),
        "frames": _numbers(shape.frames),
        "centre": _numbers(shape.frames[0] @ shape.centres[0]),
        "outline": _numbers(shape.outline),
        "patch": _numbers(patch),
        "triangles": triangles,
    }


def _patch(shape: Solid) -> tuple[Array, list[int]]:
    """A face and its half of each rounded edge, in the face's frame: positions, then normals."""
    centre = (shape.frames[0] @ shape.centres[0])[:2] @ [1, 1j]
    outer = shape.outline @ [1, 1j] + centre
    core = outer * (1 - shape.bevel / shape.inradius)
    # Spokes run from the core's outline to the face's: square to an edge, and fanned at a corner.
    spokes = []
    for start, end, inner, next_inner in zip(
        outer, np.roll(outer, -1), core, np.roll(core, -1), strict=True
    ):
        near, far = (
            start + ((p - start) / (end - start)).real * (end - start) for p in (inner, next_inner)
        )
        spokes += [(inner, start), (inner, (start + near) / 2), (inner, near)]
        spokes += [(next_inner, far), (next_inner, (far + end) / 2)]
    feet, tips = np.array(spokes).T
    rings = 2 if shape.sides > 8 else 4
    beyond = (np.linspace(0, 1, rings + 1)[:, None] ** 1.4 * (tips - feet)).reshape(-1)
    normals = unit(np.stack([beyond.real, beyond.imag, np.full(len(beyond), shape.bevel)], 1))
    feet = np.tile(feet, rings + 1)
    height = np.full(len(feet), shape.inradius - shape.bevel)
    positions = np.stack([feet.real, feet.imag, height], 1) + shape.bevel * normals
    count = len(spokes)
    triangles = [at for k in range(1, len(core) - 1) for at in (0, 5 * k, 5 * k + 5)]
    for ring in range(rings):
        for spoke in range(count):
            a, b = ring * count + spoke, ring * count + (spoke + 1) % count
            triangles += [a, a + count, b + count, a, b + count, b]
    return np.hstack([positions, normals]), triangles


def _table(felt: str, width: int) -> bytes:
    size = (width, round(width * _FRAME[1] / _FRAME[0]))
    picture = draw_table(Camera(TRAY, size, fill=stage.FILL / _BACKDROP), Finish.FULL, felt)
    # The desk fades into the page.
    across, down = (ramp(np.abs(np.linspace(-1, 1, length)), 1, 0.76) for length in size)
    image = image_of(picture)
    image.putalpha(Image.fromarray((255 * np.outer(down, across)).round().astype(np.uint8)))
    return _saved(image, "WEBP", quality=93, method=2)


def _knocks() -> list[list[Array]]:
    return [
        [knocks.knock(surface, knocks.USUAL_SIZE, variant) for variant in range(knocks.VARIANTS)]
        for surface in _KNOCKED
    ]


def _knock_samples() -> bytes:
    """At half their level, since some peak above 1."""
    samples = np.concatenate([each for variants in _knocks() for each in variants])
    return bytes((samples * 16384).astype("<i2"))


def _numbers(values: Array, places: int = 5) -> list[float]:
    return list(values.astype(float).round(places).reshape(-1).tolist())


def _png(image: Image.Image, **options: Any) -> str:
    return b64encode(_saved(image, "PNG", **options)).decode()


def _saved(image: Image.Image, form: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()
