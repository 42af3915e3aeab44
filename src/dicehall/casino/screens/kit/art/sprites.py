"""Little pictures made of shapes, so that they can be drawn at whatever size there is room for."""

from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from dicehall.casino.screens.kit.art.lettering import Bitmap
from dicehall.casino.screens.kit.grid import Colour, Grid, mix

if TYPE_CHECKING:
    from PIL.Image import Image

_SAMPLES = 6
# A pixel covered by less than the first share is clear, and by more than the second, solid.
_CLEAR, _SOLID = 0.2, 0.75
# What a half cell and its mirror image must cover between them, of 510.
_INKED = 290
# By the quarters that are inked: 1 and 2 are the upper ones, 4 and 8 the lower.
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"


class Shape(NamedTuple):
    """In hundredths of the sprite's height, from its top left."""

    kind: str
    colour: Colour
    points: tuple[float, ...]
    thickness: float = 0


def oval(colour: Colour, x: float, y: float, across: float, down: float | None = None) -> Shape:
    down = across if down is None else down
    return Shape("oval", colour, (x - across, y - down, x + across, y + down))


def polygon(colour: Colour, *points: float) -> Shape:
    return Shape("polygon", colour, points)


def block(colour: Colour, left: float, top: float, right: float, bottom: float) -> Shape:
    return polygon(colour, left, top, right, top, right, bottom, left, bottom)


def line(colour: Colour, thickness: float, *points: float) -> Shape:
    return Shape("line", colour, points, thickness)


class Sprite:
    def __init__(self, *shapes: Shape, aspect: float = 1.0) -> None:
        self.shapes = shapes
        self.aspect = aspect

    def width(self, grid: Grid, height: int) -> int:
        """In columns, when it is `height` pixels high."""
        return max(grid.across(height * self.aspect), 1)

    def at(
        self, grid: Grid, height: int, paper: Colour, *, fade: float = 0.0, degrees: int = 0
    ) -> Bitmap:
        """Its edges are softened towards `paper`, and with `fade` all of it is."""
        return _render(self, self.width(grid, height), max(height, 1), paper, fade, degrees)


def draw_sprite(
    grid: Grid, sprite: Sprite, paper: Colour, share: float = 1.0, *, fade: float = 0.0
) -> None:
    """Centred, at `share` of the size that would fill the grid."""
    size = max(round(min(grid.width / sprite.aspect / grid.stretch, 2 * grid.height) * share), 1)
    x, y = (grid.width - sprite.width(grid, size) + 1) // 2, (2 * grid.height - size + 1) // 2
    grid.pixels(x, y, sprite.at(grid, size, paper, fade=fade))


def stencil(
    width: int, height: int, stamps: Iterable[tuple[Sprite, int, int, int, int]]
) -> list[str]:
    """Lines of block characters with silhouettes in them, twice as fine across as pixels are.

    A stamp is a sprite and its left, top, width and height, all in half cells.
    """
    inked: set[tuple[int, int]] = set()
    for sprite, left, top, across, down in stamps:
        covers = _image(sprite, across, down).tobytes()[3::4]
        # Silhouettes are symmetrical, and rounding must not make them lopsided.
        inked |= {
            (left + x, top + y)
            for y in range(down)
            for x in range(across)
            if covers[y * across + x] + covers[(y + 1) * across - 1 - x] > _INKED
        }
    return quartered(width, height, inked)


def quartered(width: int, height: int, inked: Container[tuple[int, int]]) -> list[str]:
    """Lines of block characters in which these half cells are inked."""

    def block(x: int, y: int) -> str:
        return _QUARTERS[sum(((x + at % 2, y + at // 2) in inked) << at for at in range(4))]

    return ["".join(block(2 * x, 2 * y) for x in range(width)) for y in range(height)]


def _image(sprite: Sprite, width: int, height: int, degrees: int = 0) -> "Image":
    from PIL import Image, ImageDraw

    scale = height * _SAMPLES / 100
    image = Image.new("RGBA", (round(100 * scale * sprite.aspect), height * _SAMPLES))
    pen = ImageDraw.Draw(image)
    for kind, colour, points, thickness in sprite.shapes:
        scaled = [point * scale for point in points]
        if kind == "line":
            pen.line(scaled, colour, round(thickness * scale), "curve")
        else:
            draw: Callable[..., None] = pen.ellipse if kind == "oval" else pen.polygon
            draw(scaled, colour)
    return image.rotate(degrees).resize((width, height), Image.Resampling.BOX)


@lru_cache(maxsize=512)
def _render(
    sprite: Sprite, width: int, height: int, paper: Colour, fade: float, degrees: int
) -> Bitmap:
    data = _image(sprite, width, height, degrees).tobytes()

    def pixel(at: int) -> Colour | None:
        cover = data[at + 3] / 255
        if cover < _CLEAR:
            return None
        return mix(paper, "#" + data[at : at + 3].hex(), min(cover / _SOLID, 1) * (1 - fade))

    return tuple(tuple(pixel(4 * (y * width + x)) for x in range(width)) for y in range(height))
