"""Draws scenes at one size, keeping the table and every resting die from frame to frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from dicehall.arena.cup import MOUTH_RADIUS
from dicehall.arena.picture import flourish
from dicehall.arena.picture.dice import Sprite, Subject, draw_dice
from dicehall.arena.picture.faces import NUMERAL_HEIGHT
from dicehall.arena.picture.materials import Colour, material_of
from dicehall.arena.picture.shadows import SHADE, cast_shadows
from dicehall.arena.picture.table import Finish, draw_table
from dicehall.arena.picture.tin import draw_cup, outline_points
from dicehall.arena.scene import FLOURISH_SECONDS, DieView, Scene
from dicehall.arena.stage import EYE, Camera, Tray, opening
from dicehall.arena.vectors import Array

_LEAST_NUMERAL = 14
"""Pixels of height below which a settled die's value is printed over it, larger and upright."""
_LARGE_IN_BLOCKS = 30
"""The radius in pixels from which pips and numerals survive being turned into blocks."""
_DROPPED_INK, _DROPPED_GROUND = (176, 186, 180), (52, 60, 56)


@dataclass(frozen=True, slots=True)
class Caption:
    """A settled die's value, for a display that prints it in its own characters."""

    text: str
    x: float
    y: float
    ink: Colour
    ground: Colour
    dropped: bool


class Painter:
    """A display of block characters prints `captions` over the picture.

    `oversample` is the number of rays across a pixel of a die; more give finer numerals.
    """

    def __init__(
        self,
        tray: Tray,
        size: tuple[int, int],
        *,
        aspect: float | None = None,
        gold: bool = False,
        finish: Finish = Finish.FULL,
        oversample: int = 1,
        least_numeral: float = _LEAST_NUMERAL,
    ) -> None:
        self.camera = Camera(tray, size, aspect)
        self._gold, self._finish, self._oversample = gold, finish, oversample
        self._captioned, self._least_numeral = finish <= Finish.COARSE, least_numeral
        self._resting: dict[object, tuple[Sprite, Sprite]] = {}
        self._auras: dict[tuple[bytes, bytes], Image.Image] = {}

    @cached_property
    def table(self) -> Image.Image:
        return draw_table(self.camera, self._finish)

    def paint(self, scene: Scene) -> Image.Image:
        frame = self.table.copy()
        dice = sorted(scene.dice, key=lambda die: -_distance(die.position))
        drawn = self._sprites(dice)
        shadows = [shadow for _, shadow in drawn]
        layers = [
            (_distance(die.position), body) for die, (body, _) in zip(dice, drawn, strict=True)
        ]
        if scene.cup is not None:
            inside, outside = draw_cup(scene.cup, self.camera)
            layers += [(_distance(scene.cup.centre) + MOUTH_RADIUS, inside), (0.0, outside)]
            layers.sort(key=lambda layer: -layer[0])
            shadows += cast_shadows(outline_points(scene.cup)[None], np.ones(1), self.camera)
        settled = [die for die in dice if die.rested is not None]
        for shadow in shadows:
            self._tint(frame, SHADE, shadow)
        auras = {}
        for die, (body, _) in zip(dice, drawn, strict=True):
            if die.rested is not None and (die.piece.crit or die.piece.fumble):
                key = die.position.tobytes(), die.rotation.tobytes()
                auras[key] = self._auras.get(key) or flourish.aura(body.image, self._radius(die))
                self._glow(frame, die, auras[key])
        self._auras = auras
        for _, sprite in layers:
            frame.paste(sprite.image, sprite.corner, sprite.image)
        for die in settled:
            self._adorn(frame, die)
        return frame

    def captions(self, scene: Scene) -> list[Caption]:
        captions = []
        for die in scene.dice:
            if die.rested is not None:
                piece = die.piece
                text = piece.reading + ("" if piece.counts_as is None else f"→{piece.counts_as}")
                x, y = self._top(die)
                if self._is_large(die):  # The picture shows the value too: keep out of its way.
                    y += 0.68 * self._radius(die)
                captions.append(Caption(text, x, y, *self._inks(die), die.dimmed > 0.5))
        return captions

    def _sprites(self, dice: Sequence[DieView]) -> list[tuple[Sprite, Sprite]]:
        """Each die's body and shadow."""
        keys = [
            index
            if die.rested is None
            else (die.position.tobytes(), die.piece, die.marked, die.dimmed)
            for index, die in enumerate(dice)
        ]
        known = {key: self._resting[key] for key in keys if key in self._resting}
        fresh = {key: die for key, die in zip(keys, dice, strict=True) if key not in known}
        if fresh:
            views = list(fresh.values())
            subjects = [
                Subject(
                    die, material_of(die.piece.term, self._gold), float(not self._is_printed(die))
                )
                for die in views
            ]
            bodies = draw_dice(subjects, self.camera, self._oversample)
            strengths = np.array([die.opacity * (1 - 0.35 * die.dimmed) for die in views])
            shadows = cast_shadows(np.array([_hull(die) for die in views]), strengths, self.camera)
            known.update(zip(fresh, zip(bodies, shadows, strict=True), strict=True))
        self._resting = {key: pair for key, pair in known.items() if not isinstance(key, int)}
        return [known[key] for key in keys]

    def _is_printed(self, die: DieView) -> bool:
        solid = die.piece.solid
        if self._captioned:
            return not (die.piece.pips and self._is_large(die))
        if solid.sides == 4:
            return True
        height = NUMERAL_HEIGHT[solid.sides] * solid.face_inradius * self._radius(die)
        if die.piece.pips:
            return height < 0.8 * self._least_numeral
        return height * min(1, 2.2 / len(die.piece.reading)) < self._least_numeral

    def _is_large(self, die: DieView) -> bool:
        return self._radius(die) >= _LARGE_IN_BLOCKS

    def _radius(self, die: DieView) -> float:
        return die.size * self.camera.scale

    def _top(self, die: DieView) -> Array:
        solid = die.piece.solid
        rise = solid.inradius * die.size * (1 if solid.sides == 6 else 0.6)
        return self.camera.project(die.position + np.array([0, 0, rise]))

    def _inks(self, die: DieView) -> tuple[Colour, Colour]:
        if die.dimmed > 0.5:
            return _DROPPED_INK, _DROPPED_GROUND
        material = material_of(die.piece.term, self._gold)
        return material.ink, material.body

    @cached_property
    def _within_rim(self) -> Image.Image:
        mask = Image.new("L", self.camera.size)
        corners = self.camera.project(opening(self.camera.tray))
        ImageDraw.Draw(mask).polygon(corners.reshape(-1).tolist(), 255)
        return mask

    @cached_property
    def _clear_of_rim(self) -> list[float]:
        """A box that lies wholly within the rim."""
        corners = self.camera.project(opening(self.camera.tray))
        far_left, near_right = corners[12], corners[28]
        return [far_left[0], far_left[1], self.camera.size[0] - far_left[0], near_right[1]]

    def _tint(self, frame: Image.Image, colour: Colour, patch: Sprite) -> None:
        """Shade or light the felt. The rim stands above it, and hides what falls there."""
        (left, top), mask = patch.corner, patch.image
        box, clear = (left, top, left + mask.width, top + mask.height), self._clear_of_rim
        if left < clear[0] or top < clear[1] or box[2] > clear[2] or box[3] > clear[3]:
            mask = ImageChops.darker(mask, self._within_rim.crop(box))
        # Pillow blends an image through a mask faster than it does a plain colour.
        frame.paste(Image.new("RGB", mask.size, colour), box, mask)

    def _glow(self, frame: Image.Image, die: DieView, aura: Image.Image) -> None:
        colour = flourish.TRIUMPH if die.piece.crit else flourish.DISASTER
        radius = self._radius(die)
        centre = self.camera.project(die.position).round()
        if _stage(die) < flourish.STAGES:
            ring = flourish.ripple(round(radius), self.camera.stretch, _stage(die))
            self._tint(frame, colour, Sprite(ring, _corner(ring, *centre)))
        if die.marked < 1:
            aura = aura.point([round(level * die.marked) for level in range(256)])
        self._tint(frame, colour, Sprite(aura, _corner(aura, *centre)))

    def _adorn(self, frame: Image.Image, die: DieView) -> None:
        piece, radius = die.piece, self._radius(die)
        sparkling = piece.crit and _stage(die) < flourish.STAGES
        printed = die.marked > 0.4 and self._is_printed(die)
        printed &= self._is_large(die) or not self._captioned
        tagged = not self._captioned and piece.counts_as is not None
        if not (sparkling or printed or tagged):
            return
        x, y = self._top(die)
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
            image = flourish.printed(piece.reading, height, round(1.7 * radius), ink, edge)
            frame.paste(image, _corner(image, x, y), image)
        if tagged:
            image = flourish.tag(f"={piece.counts_as}", round(max(0.3 * radius, 8)))
            frame.paste(image, _corner(image, x + 0.75 * radius, y + 0.9 * radius), image)
        if sparkling:
            for star, right, down in flourish.sparks(radius, _stage(die)):
                frame.paste((255, 244, 200), _corner(star, x + right, y + down), star)


def _distance(position: Array) -> float:
    offset = position - EYE
    return float(np.sqrt(offset @ offset))


def _hull(die: DieView) -> Array:
    # Repeated up to the d12's twenty corners, so that all solids fit one array.
    solid = die.piece.solid
    corners = solid.vertices.take(range(20), 0, mode="wrap") * (0.94 * die.size)
    points: Array = die.position + corners @ die.rotation.T
    return points


def _stage(die: DieView) -> int:
    return round((die.rested or 0) / FLOURISH_SECONDS * flourish.STAGES)


def _corner(image: Image.Image, x: float, y: float) -> tuple[int, int]:
    return round(x - image.width / 2), round(y - image.height / 2)
