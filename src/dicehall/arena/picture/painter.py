"""Draws the tray at one size, keeping the table and every die that has not moved since."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from PIL import Image, ImageDraw

from dicehall.arena.colours import Colour
from dicehall.arena.cup import MOUTH_RADIUS
from dicehall.arena.picture import flourish
from dicehall.arena.picture.dice import Subject, draw_dice
from dicehall.arena.picture.faces import NUMERAL_HEIGHT
from dicehall.arena.picture.shadows import cast_shadows, shadow_centres
from dicehall.arena.picture.sprites import Box, Collage, Sprite, image_of, shares, tint
from dicehall.arena.picture.table import Finish, draw_table
from dicehall.arena.picture.tin import draw_cup, outline_points
from dicehall.arena.scene import FLOURISH_SECONDS, DieView, TrayState
from dicehall.arena.solids import Solid
from dicehall.arena.stage import EYE, Camera, Tray, opening
from dicehall.arena.styles import CLASSIC, Material, Style, material_of
from dicehall.arena.vectors import Array
from dicehall.arena.wording import lines_of

_UNSEEN_MOVE = 0.8
"""Pixels by which a die may have moved before it is drawn anew."""
_CROWD, _UNSEEN_TURN = 20, 0.3
"""Among more moving dice than this, a turn of so many radians can wait for the next frame."""
_LEAST_NUMERAL = 14
"""Pixels of height below which a settled die's value is printed over it, larger and upright."""
_LARGE_IN_BLOCKS = 30
"""The radius in pixels from which pips and numerals survive being turned into blocks."""
_DROPPED_INK, _DROPPED_GROUND = (176, 186, 180), (52, 60, 56)
_PICKED_INK = (10, 24, 44)
_CAPTION_HEIGHT = 8
_EYE = EYE.tolist()


@dataclass(frozen=True, slots=True)
class Caption:
    """A settled die's value, for a display that prints it in its own characters."""

    text: str
    x: float
    y: float
    ink: Colour
    ground: Colour
    plain: str
    """The text with marks for what its colours would say."""


@dataclass(frozen=True, slots=True)
class Frame:
    picture: Array
    """A word to a pixel, as `sprites` has them."""
    table: Array
    """The same picture with nothing on it."""
    box: Box
    """Outside this, the picture is the table."""
    captions: Sequence[Caption] = ()
    things: Sequence[Sprite] = ()
    """The dice and the cup, from far to near, for a display with no colour to tell them apart."""


@dataclass(slots=True)
class _Drawing:
    """One die in one pose, for as many frames as it stays so."""

    die: DieView
    pose: list[float]
    """Its position and axes, in pixels."""
    looks: tuple[object, ...]
    """All else that its sprite depends on."""
    lender: "_Drawing | None"
    """The drawing just before, if this one only moves its shadow. A blur's shape changes slowly."""
    slides: bool = False
    """Whether it only moves its lender's body too."""
    body: Sprite = field(init=False)
    middle: Array = field(init=False)
    cast: Sprite = field(init=False)
    """The shadow before the rim hides any of it, placed as if its centre were the origin."""
    shadow: Sprite = field(init=False)
    aura: Sprite | None = None
    lettering: Sequence[Sprite] = ()
    captions: Sequence[Caption] = ()


class Painter:
    """A display of block characters prints a frame's `captions` over the picture.

    `oversample` is the number of rays across a pixel of a die; more give finer numerals.
    """

    def __init__(
        self,
        tray: Tray,
        size: tuple[int, int],
        *,
        aspect: float | None = None,
        style: Style = CLASSIC,
        finish: Finish = Finish.FULL,
        oversample: int = 1,
        least_numeral: float = _LEAST_NUMERAL,
    ) -> None:
        self.camera = Camera(tray, size, aspect)
        self._style, self._finish, self._oversample = style, finish, oversample
        self._captioned, self._least_numeral = finish <= Finish.COARSE, least_numeral
        self._drawings: dict[int, _Drawing] = {}
        """The last of each piece, by its identity: two pieces may well be equal."""

    @cached_property
    def table(self) -> Array:
        return draw_table(self.camera, self._finish, self._style.felt)

    @cached_property
    def _collage(self) -> Collage:
        return Collage(self.table)

    def paint(self, state: TrayState) -> Image.Image:
        return image_of(self.frame(state).picture)

    def frame(self, state: TrayState) -> Frame:
        return next(self.frames([state]))

    def frames(self, states: Sequence[TrayState]) -> Iterator[Frame]:
        """Several cost less than each alone, since their dice are all drawn together."""
        fresh: list[_Drawing] = []
        drawn = [self._choose_drawings(state.dice, fresh) for state in states]
        self._draw(fresh)
        cups = [outline_points(state.cup) for state in states if state.cup is not None]
        cup_shadows = cast_shadows(np.array(cups), np.ones(len(cups)), self.camera) if cups else []
        for state, drawings in zip(states, drawn, strict=True):
            shadows = [self._on_felt(cup_shadows.pop(0))] if state.cup else []
            yield self._compose(state, drawings, shadows)

    def _choose_drawings(self, dice: Sequence[DieView], fresh: list[_Drawing]) -> list[_Drawing]:
        """The last drawing of each die if it will do, and else a blank one, added to `fresh`."""
        chosen, scale = [], self.camera.scale
        places = np.array([die.position for die in dice]).reshape(-1, 3)
        axes = np.array([die.rotation for die in dice]).reshape(-1, 9)[:, :6]
        poses = scale * np.hstack([places, axes * np.array([die.size for die in dice])[:, None]])
        crowded = sum(die.rested is None for die in dice) > _CROWD
        for die, pose in zip(dice, poses.tolist(), strict=True):
            moving = die.rested is None
            looks = moving, die.marked, die.dimmed, die.lit, die.opacity, die.picked, die.pointed_at
            last = self._drawings.get(id(die.piece))
            moved = math.dist(last.pose, pose) if last and last.looks == looks else math.inf
            if last is None or moved > _UNSEEN_MOVE * moving:
                lends = last and not last.lender and moving and moved < self._radius(die)
                drawing = _Drawing(die, pose, looks, last if lends else None)
                if crowded and drawing.lender is not None:
                    turn = math.dist(drawing.lender.pose[3:], pose[3:]) / self._radius(die)
                    drawing.slides = turn < _UNSEEN_TURN
                fresh.append(last := drawing)
            chosen.append(last)
        self._drawings = {id(each.die.piece): each for each in chosen}
        return chosen

    def _draw(self, drawings: Sequence[_Drawing]) -> None:
        if not drawings:
            return
        dice = [drawing.die for drawing in drawings]
        subjects = [
            Subject(die, self._material(die), float(not self._is_printed(die)))
            for die in (drawing.die for drawing in drawings if not drawing.slides)
        ]
        bodies = iter(draw_dice(subjects, self.camera, self._oversample) if subjects else ())
        casting = [drawing.die for drawing in drawings if drawing.lender is None]
        strengths = np.array([die.opacity * (1 - 0.35 * die.dimmed) for die in casting])
        casts = iter(cast_shadows(_hulls(casting), strengths, self.camera) if casting else ())
        places = np.array([die.position for die in dice])
        centres = shadow_centres(places, self.camera).round().tolist()
        for drawing, (x, y), middle in zip(
            drawings, centres, self.camera.project(places), strict=True
        ):
            drawing.middle = middle
            if drawing.lender is not None and drawing.slides:
                body, (right, down) = drawing.lender.body, (middle - drawing.lender.middle).tolist()
                body = body.at(body.box[0] + right, body.box[1] + down)
            else:
                body = next(bodies)
            if drawing.lender is None:
                cast = next(casts)
                drawing.cast = cast.at(cast.box[0] - x, cast.box[1] - y)
            else:
                cast = drawing.lender.cast
                cast = cast.at(cast.box[0] + x, cast.box[1] + y)
            die, drawing.body, drawing.shadow = drawing.die, body, self._on_felt(cast)
            if die.rested is not None:
                drawing.lettering = self._lettering(die)
                drawing.captions = self._captions(die) if self._captioned else ()
                if _glowing(die):
                    drawing.aura = self._aura(die, body)

    def _compose(
        self, state: TrayState, drawings: Sequence[_Drawing], shadows: list[Sprite]
    ) -> Frame:
        layers = [(_distance(each.die.position), each.body) for each in drawings]
        if state.cup is not None:
            inside, outside = draw_cup(state.cup, self.camera)
            layers += [(_distance(state.cup.centre) + MOUTH_RADIUS, inside), (0.0, outside)]
        things = [sprite for _, sprite in sorted(layers, key=lambda layer: -layer[0])]
        under = shadows + [each.shadow for each in drawings]
        over: list[Sprite] = []
        for die, drawing in zip(state.dice, drawings, strict=True):
            over += drawing.lettering
            if die.rested is not None and _stage(die) < flourish.STAGES:
                under += self._ripples(die)
                over += self._sparks(die)
            if drawing.aura is not None:
                under.append(drawing.aura)
        sprites = under + things + over
        lefts, tops, rights, bottoms = zip(
            *[each.box for each in sprites] or [(0,) * 4], strict=True
        )
        box = min(lefts), min(tops), max(rights), max(bottoms)
        captions = [caption for each in drawings for caption in each.captions]
        return Frame(self._collage.picture(sprites), self.table, box, captions, things)

    def _captions(self, die: DieView) -> list[Caption]:
        piece = die.piece
        lines = lines_of(piece.reading or "·")
        lines[-1] += "" if piece.counts_as is None else f"→{piece.counts_as}"
        x, y = self._top(die)
        if self._shows_value(die):  # Keep out of its way.
            y += 0.68 * self._radius(die)
        y -= (len(lines) - 1) / 2 * _CAPTION_HEIGHT
        inks = (_PICKED_INK, flourish.PICKED) if die.picked else self._inks(die)
        shown = "✓{}" if die.picked else "{}"
        plain = "[{}]" if die.dimmed > 0.5 else "*{}" if die.lit > 0.5 else "{}"
        if die.pointed_at:
            shown = f"▸{shown}◂"
        return [
            Caption(
                shown.format(line),
                x,
                y + row * _CAPTION_HEIGHT,
                *inks,
                shown.format(plain.format(line)),
            )
            for row, line in enumerate(lines)
        ]

    def _shows_value(self, die: DieView) -> bool:
        """Whether the picture does, when it is to be turned into blocks."""
        return self._is_large(die) and not die.piece.worded

    def _is_printed(self, die: DieView) -> bool:
        solid = die.piece.solid
        if self._captioned:
            return not (die.piece.pips and self._is_large(die))
        if solid.sides == 4 or die.piece.worded:
            return True
        height = NUMERAL_HEIGHT[solid.sides] * solid.face_inradius * self._radius(die)
        if die.piece.pips:
            return height < 0.8 * self._least_numeral
        return height * min(1, 2.2 / len(die.piece.reading)) < self._least_numeral

    def _is_large(self, die: DieView) -> bool:
        return self._radius(die) >= _LARGE_IN_BLOCKS

    def _radius(self, die: DieView) -> float:
        return die.size * self.camera.scale

    def _top(self, die: DieView) -> list[float]:
        solid = die.piece.solid
        rise = solid.inradius * die.size * (1 if solid.sides == 6 else 0.6)
        return list(self.camera.project(die.position + np.array([0, 0, rise])).tolist())

    def _material(self, die: DieView) -> Material:
        return material_of(die.piece.dye, die.piece.dice or self._style.dice)

    def _inks(self, die: DieView) -> tuple[Colour, Colour]:
        if die.dimmed > 0.5:
            return _DROPPED_INK, _DROPPED_GROUND
        material = self._material(die)
        return material.ink, material.body

    @cached_property
    def _beyond_rim(self) -> Array:
        mask = Image.new("L", self.camera.size)
        corners = self.camera.project(opening(self.camera.tray))
        ImageDraw.Draw(mask).polygon(corners.reshape(-1).tolist(), 255)
        return shares(256 * (np.asarray(mask) == 0))

    @cached_property
    def _clear_of_rim(self) -> list[float]:
        """A box that lies wholly within the rim."""
        corners = self.camera.project(opening(self.camera.tray))
        far_left, near_right = corners[12], corners[28]
        return [*far_left.tolist(), self.camera.size[0] - float(far_left[0]), float(near_right[1])]

    def _on_felt(self, sprite: Sprite) -> Sprite:
        """The rim stands above the felt, and hides the shade and the light that fall there."""
        (left, top, right, bottom), clear = sprite.box, self._clear_of_rim
        if left >= clear[0] and top >= clear[1] and right <= clear[2] and bottom <= clear[3]:
            return sprite
        hidden, part = sprite.overlap(self._beyond_rim)
        paint = None if sprite.paint is None else sprite.paint[part] * (hidden == 0)
        return Sprite(max(left, 0), max(top, 0), np.maximum(hidden, sprite.through[part]), paint)

    def _aura(self, die: DieView, body: Sprite) -> Sprite:
        mask = flourish.aura(body, self._radius(die))
        margin = (len(mask) - len(body.through)) // 2
        light = tint((mask * np.float32(_glowing(die))).astype(np.uint8), _glow(die))
        return self._on_felt(light.at(body.box[0] - margin, body.box[1] - margin))

    def _ripples(self, die: DieView) -> list[Sprite]:
        if not (die.piece.crit or die.piece.fumble):
            return []
        radius, stretch = round(self._radius(die)), self.camera.stretch
        ring = flourish.ripple(radius, stretch, _stage(die), _glow(die))
        return [self._on_felt(ring.centred(*self.camera.project(die.position).tolist()))]

    def _sparks(self, die: DieView) -> list[Sprite]:
        if not die.piece.crit:
            return []
        x, y = self._top(die)
        stars = flourish.sparks(self._radius(die), _stage(die))
        return [star.centred(x + right, y + down) for star, right, down in stars]

    def _lettering(self, die: DieView) -> list[Sprite]:
        piece, radius = die.piece, self._radius(die)
        printed = bool(piece.reading) and die.marked > 0.4 and self._is_printed(die)
        printed &= self._shows_value(die) or not self._captioned
        tagged = not self._captioned and piece.counts_as is not None
        if not (printed or tagged or die.pointed_at):
            return []
        (x, y), sprites = self._top(die), []
        if printed:
            ink, ground = self._inks(die)
            edge = (
                ground
                if sum(ink) < sum(ground)
                else (ground[0] // 2, ground[1] // 2, ground[2] // 2)
            )
            height = round(max(0.62 * radius, min(0.95 * radius, self._least_numeral)))
            if self._captioned:
                height, edge = round(0.78 * radius), ground
            width = round(1.7 * radius)
            if die.piece.worded:
                # Words may run over the die's edge before they get too small to read.
                letters = max(map(len, lines_of(piece.reading)))
                width = round(max(width, min(0.5 * letters * self._least_numeral, 2.6 * radius)))
            value = flourish.printed(piece.reading, height, width, ink, edge)
            sprites.append(value.centred(x, y))
        if tagged:
            tag = flourish.tag(f"={piece.counts_as}", round(max(0.3 * radius, 8)))
            sprites.append(tag.centred(x + 0.75 * radius, y + 0.9 * radius))
        if die.pointed_at:
            pointer = flourish.pointer(round(max(0.6 * radius, 6)))
            sprites.append(pointer.centred(x, y - 1.15 * radius * self.camera.stretch))
        return sprites


def _distance(position: Array) -> float:
    return math.dist(position.tolist(), _EYE)


def _hulls(dice: Sequence[DieView]) -> Array:
    corners = np.array([_twenty_corners(die.piece.solid) for die in dice])
    corners *= np.array([0.94 * die.size for die in dice])[:, None, None]
    turned = corners @ np.array([die.rotation for die in dice]).transpose(0, 2, 1)
    points: Array = np.array([die.position for die in dice])[:, None] + turned
    return points


@cache
def _twenty_corners(solid: Solid) -> Array:
    """Repeated up to the d12's twenty, so that all solids fit one array."""
    return solid.vertices.take(range(20), 0, mode="wrap")


def _glowing(die: DieView) -> float:
    return die.marked if die.picked or die.piece.crit or die.piece.fumble else die.lit


def _glow(die: DieView) -> Colour:
    if die.picked:
        return flourish.PICKED
    return flourish.DISASTER if die.piece.fumble and not die.piece.crit else flourish.TRIUMPH


def _stage(die: DieView) -> int:
    return round((die.rested or 0) / FLOURISH_SECONDS * flourish.STAGES)
