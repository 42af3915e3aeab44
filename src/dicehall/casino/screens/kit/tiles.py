"""A menu's entries as tiles that fill a large window, each with its picture if it has one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dicehall.casino.screens.kit.art.lettering import big_width, draw_stacked
from dicehall.casino.screens.kit.chrome import draw_key
from dicehall.casino.screens.kit.grid import Colour, Grid, mix, width_of, wrap
from dicehall.tui import palette

# A tile's best width over its height, in cells.
_SHAPE = 3.0
_LEAST_WIDTH = 22
_ACROSS_THE_BAND = 6
_LEAST_HEIGHT, _LEAST_PICTURED = 4, 8
_LEAST_PICTURE, _LEAST_PICTURE_OVER_LARGE_LETTERS = 5, 9


class Emblem(NamedTuple):
    cloth: Colour
    # Fills a grid that is painted in the cloth's colour.
    draw: Callable[[Grid, Colour], object]


class Tile(NamedTuple):
    key: str
    label: str
    words: str
    emblem: Emblem | None


class Spot(NamedTuple):
    x: int
    y: int
    width: int
    height: int


def lay_out(width: int, height: int, tiles: Sequence[Tile]) -> list[Spot] | None:
    """None if they would be cramped."""
    spots = _arranged(width, height, tiles)
    return spots if spots and all(map(_fits, tiles, spots)) else None


def _arranged(width: int, height: int, tiles: Sequence[Tile]) -> list[Spot] | None:
    """Plain ones after the last picture go in a band below."""
    whole, count = Spot(0, 0, width, height), len(tiles)
    split = max((at + 1 for at, tile in enumerate(tiles) if tile.emblem), default=0)
    if 0 < split < count:
        rows = -(-(count - split) // min(width // _LEAST_WIDTH, _ACROSS_THE_BAND))
        band = rows * max(height // 7, _LEAST_HEIGHT)
        above = _rows(whole._replace(height=height - band), split, _LEAST_PICTURED, split)
        below = _rows(Spot(0, height - band, width, band), count - split, _LEAST_HEIGHT)
        if above and below:
            return above + below
    return _rows(whole, count, _LEAST_PICTURED) or _rows(whole, count, _LEAST_HEIGHT)


def _rows(room: Spot, count: int, least_height: int, least_columns: int = 1) -> list[Spot] | None:
    def merit(columns: int) -> float:
        rows = -(-count // columns)
        side = min(room.width / columns / _SHAPE, room.height / rows)
        return side * count / (columns * rows)

    fitting = [
        columns
        for columns in range(least_columns, count + 1)
        if room.width // columns >= _LEAST_WIDTH
        and room.height // -(-count // columns) >= least_height
    ]
    if not fitting:
        return None
    columns = max(fitting, key=merit)
    rows = -(-count // columns)
    width, height = room.width // columns, room.height // rows
    spots = []
    for at in range(count):
        row, column = divmod(at, columns)
        left = (room.width - width * min(columns, count - row * columns) + 1) // 2
        top = room.y + (room.height - height * rows) // 2
        spots.append(Spot(left + column * width, top + row * height, width - 1, height))
    return spots


def nearest(spots: Sequence[Spot], place: int, across: int, down: int) -> int:
    """The next tile in a direction: in reading order sideways, and round the edges."""
    if across:
        return (place + across) % len(spots)
    here, tops = spots[place], sorted({spot.y for spot in spots})
    top = tops[(tops.index(here.y) + down) % len(tops)]
    row = (at for at, spot in enumerate(spots) if spot.y == top)
    return min(row, key=lambda at: abs(2 * (spots[at].x - here.x) + spots[at].width - here.width))


def draw_tiles(grid: Grid, tiles: Sequence[Tile], spots: Sequence[Spot], lit: int | None) -> None:
    for at, (tile, spot) in enumerate(zip(tiles, spots, strict=True)):
        # Tiles of one size are lettered alike.
        fellows = [each for each, its in zip(tiles, spots, strict=True) if its[2:] == spot[2:]]
        words = max(len(_words(each, spot)) for each in fellows)
        letters = 0
        if all(_suits_large(each, spot, words) for each in fellows):
            letters = 3 * max(len(_lines(each, spot.width)) for each in fellows) + 1
        _draw_tile(grid.part(*spot), tile, _words(tile, spot), letters, words, lit=at == lit)


def _words(tile: Tile, spot: Spot) -> list[str]:
    return wrap(tile.words, spot.width - 4) if tile.words else []


def _fits(tile: Tile, spot: Spot) -> bool:
    rows = 3 + len(_words(tile, spot)) + _LEAST_PICTURE * _pictured(tile, spot.height)
    return rows <= spot.height and width_of(tile.label.strip()) <= spot.width - 2


def _pictured(tile: Tile, height: int) -> bool:
    return tile.emblem is not None and height >= _LEAST_PICTURED


def _lines(tile: Tile, width: int) -> list[str]:
    """Its label in large letters."""
    label = " ".join(tile.label.split())
    splits = ([label[:at], label[at + 1 :]] for at, char in enumerate(label) if char == " ")
    two = min(splits, key=lambda lines: max(map(big_width, lines)), default=[label])
    return [label] if big_width(label) <= width - 4 else two


def _suits_large(tile: Tile, spot: Spot, words: int) -> bool:
    lines = _lines(tile, spot.width)
    rows = 3 * len(lines) + 3 + words + _LEAST_PICTURE_OVER_LARGE_LETTERS * bool(tile.emblem)
    fits = max(map(big_width, lines)) <= spot.width - 4 and rows <= spot.height
    return fits and tile.label.isascii()


def _draw_tile(
    grid: Grid, tile: Tile, words: Sequence[str], letter_rows: int, word_rows: int, *, lit: bool
) -> None:
    cloth = tile.emblem.cloth if tile.emblem else palette.PANEL
    inside = grid.box(palette.GOLD if lit else mix(palette.LINE, cloth, 0.3))
    pictured, heading = _pictured(tile, grid.height), max(letter_rows, 1)
    inside.fill(mix(cloth, palette.GOLD, 0.25) if lit and not pictured else cloth)
    foot = inside.middle(inside.width, heading + word_rows)
    if tile.emblem and pictured:
        picture = inside.part(0, 0, inside.width, inside.height - foot.height)
        tile.emblem.draw(picture.inset(1, picture.height >= 12), cloth)
        foot = inside.part(0, picture.height, inside.width, foot.height)
        foot.fill(mix(cloth, palette.GOLD if lit else palette.NIGHT, 0.25 if lit else 0.55))
    if letter_rows:
        lines = ((line, palette.GOLD) for line in _lines(tile, grid.width))
        draw_stacked(foot.part(0, 0, foot.width, letter_rows), *lines, largest=1)
    else:
        foot.centre(0, tile.label.strip(), palette.GOLD, bold=True)
    for y, line in enumerate(words, heading):
        foot.centre(y, line)
    x = grid.text(2, 0, "▶" if lit else "", palette.GOLD)
    draw_key(grid, x, 0, tile.key.upper())
