"""Six-sided dice, at rest and tumbling."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from math import hypot

from dicehall.arena.styles import CLASSIC, DICE, Style
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.sizes import Size, draw_tile
from dicehall.casino.screens.kit.art.sprites import quartered
from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.casino.screens.kit.motion import ease_out, scatter
from dicehall.tui import palette

DIE_SIZES = SMALL, MEDIUM, LARGE = Size(9, 5), Size(18, 10), Size(27, 15)
TUMBLE_SECONDS = 1.0
_TUMBLE_FACES = 10

# Places on a three-by-three face, in reading order.
_PIPS = ((4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))
# How far out a half cell may lie and be part of a pip, in radii.
_ROUNDNESS = 0.99


def plain_body(style: Style) -> Colour:
    """The colour of a flat die that nothing picks out."""
    shades = DICE[style.dice]
    # Lightened, or a black die would be lost on the casino's own black.
    return mix("#" + bytes(shades[0].body).hex(), palette.IVORY, 0.15) if shades else palette.IVORY


def ink_on(body: Colour) -> Colour:
    return BLACK if max(bytes.fromhex(body[1:])) > 80 else palette.GOLD


def die_size(width: int, height: int, across: int = 1, down: int = 1) -> Size:
    """The largest at which `across` by `down` dice fit in the space, or else the smallest."""
    fitting = (s for s in DIE_SIZES if s.width * across <= width and s.height * down <= height)
    return max(fitting, default=SMALL)


def draw_die(
    grid: Grid,
    x: int,
    y: int,
    value: int | None,
    size: Size,
    *,
    body: Colour = palette.IVORY,
    pips: Colour | None = None,
) -> None:
    """A square die in the middle of a space of this size. With no value, a blank one.

    `body` picks out a held or winning one.
    """
    pips = pips or ink_on(body)
    if size == SMALL:
        face = draw_tile(grid, x, y, size, body)
        if grid.stretch > 1.1:
            # Three rows of pips leave only the rims to take the height from.
            grid.put(x + 1, y, "▁" * face.width, body)
            grid.put(x + 1, y + size.height - 1, "▔" * face.width, body)
        for place in _PIPS[value - 1] if value else ():
            face.put(1 + 2 * (place % 3), place // 3, "●", pips)
        return
    rows = min(round((size.width - 1) / grid.stretch / 2), size.height - 1)
    tile = Size(min(grid.across(2 * rows) + 1, size.width), rows + 1)
    x, y = x + (size.width - tile.width) // 2, y + (size.height - tile.height) // 2
    face = draw_tile(grid, x, y, tile, body)
    grid.put(x + 1, y + tile.height - 1, "▀" * face.width, mix(body, BLACK, 0.25))
    for row, line in enumerate(_face(value, face.width, face.height) if value else ()):
        face.put(0, row, line, pips)


def draw_fitted_die(grid: Grid, value: int, body: Colour) -> None:
    """As large as the grid has room for."""
    rows = min(grid.height - 1, grid.down(grid.width - 1) // 2)
    size = Size(grid.across(2 * rows) + 1, rows + 1) if rows >= 7 else SMALL
    draw_die(grid.middle(*size), 0, 0, value, size, body=body)


@lru_cache(maxsize=64)
def _face(value: int, width: int, height: int) -> list[str]:
    # In half cells. The die reaches one beyond its face on every side.
    wide, high = 2 * width + 2, 2 * height + 2
    down = round(high * 0.2)
    across = round(down * wide / high)
    step, drop = round(wide * 0.28), round(high * 0.28)
    left, top = width - across // 2 - step, height - (down + 1) // 2 - drop
    # Worked out exactly: at so few pixels, a drawn circle that is a hair off centre is a bell.
    pip = [
        (x, y)
        for x in range(across)
        for y in range(down)
        if hypot((2 * x + 1) / across - 1, (2 * y + 1) / down - 1) < _ROUNDNESS
    ]
    corners = [(left + place % 3 * step, top + place // 3 * drop) for place in _PIPS[value - 1]]
    return quartered(width, height, {(x + a, y + b) for a, b in corners for x, y in pip})


def tumbling_face(value: int, share: float, salt: int = 0, faces: int = _TUMBLE_FACES) -> int:
    """What a die shows `share` of the way through its tumble: quick changes easing into `value`.

    Give each die and each throw a `salt` of its own.
    """
    for step in range(faces - int(ease_out(share) * faces)):
        value = (value + int(scatter(salt, step) * 5)) % 6 + 1
    return value


def draw_dice(
    grid: Grid,
    values: Sequence[int | None],
    share: float = 1.0,
    *,
    salt: int = 0,
    style: Style = CLASSIC,
    still: Collection[int] = (),
    bodies: Sequence[Colour | None] = (),
) -> list[Grid]:
    """A centred row at the largest size that fits, tumbling except at the places in `still`.

    Returns the part of the grid where each die rests, for labels and clicks.
    """
    size = die_size(grid.width, grid.height, len(values))
    step = size.width + min(
        (grid.width - size.width * len(values)) // len(values), size.height // 3
    )
    left = (grid.width - step * (len(values) - 1) - size.width) // 2
    top = (grid.height - size.height) // 2
    for place, value in enumerate(values):
        x, y = left + place * step, top
        if value and share < 1 and place not in still:
            beat = int(ease_out(share) * _TUMBLE_FACES)
            value = tumbling_face(value, share, salt * 31 + place)
            x += round((2 * scatter(salt, place, beat) - 1) * 1.6 * (1 - share))
            y -= min(round(scatter(beat, place, salt) * 2 * (1 - share)), top)
        body = (bodies[place] if bodies else None) or plain_body(style)
        draw_die(grid, x, y, value, size, body=body)
    return [grid.part(left + place * step, top, *size) for place in range(len(values))]
