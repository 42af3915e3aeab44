"""The table itself: cloth, rail, plaques and chips."""

from collections.abc import Sequence
from functools import lru_cache

from dicehall.casino.games.money import CHIP, chips_text
from dicehall.casino.screens.kit.art.lettering import big_width, draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, fit, mix, width_of
from dicehall.tui import palette

WHITE = "#ffffff"
BLACK = "#1b1b20"

_DENOMINATIONS = (
    (25_000, "#e07b28"),
    (5_000, "#3d7fd6"),
    (1_000, "#e2b23c"),
    (500, "#8a5cd0"),
    (100, "#2b2b33"),
    (25, "#39b56a"),
    (5, palette.RED),
    (1, "#c9d3dc"),
)
_CHIP_WIDTH, _LARGE_CHIP_WIDTH = 5, 9


def draw_felt(grid: Grid, cloth: Colour = palette.FELT, rail: Colour = palette.WOOD) -> Grid:
    """Lamp-lit cloth inside a rail. Returns the cloth."""
    inside = grid.inset(2, 1)
    for y in range(inside.height):
        shade = 0.3 * abs(2 * y / max(inside.height - 1, 1) - 1) ** 2
        grid.put(0, y + 1, " " * grid.width, rail, rail)
        inside.put(0, y, " " * inside.width, palette.IVORY, mix(cloth, palette.NIGHT, shade))
    edge = "█" * (grid.width - 2)
    grid.put(0, 0, "▄", rail)
    grid.put(grid.width - 1, 0, "▄", rail)
    grid.put(0, grid.height - 1, "▀", rail)
    grid.put(grid.width - 1, grid.height - 1, "▀", rail)
    grid.put(1, 0, edge.replace("█", "▀"), mix(rail, palette.GOLD, 0.25), rail)
    grid.put(1, grid.height - 1, edge.replace("█", "▄"), mix(rail, palette.NIGHT, 0.3), rail)
    return inside


def draw_backdrop(grid: Grid, top: Colour, bottom: Colour) -> None:
    for y in range(grid.height):
        grid.part(0, y, grid.width, 1).fill(mix(top, bottom, y / max(grid.height - 1, 1)))


def printed(cloth: Colour = palette.FELT) -> Colour:
    """The ink of words and lines that are printed on the cloth."""
    return mix(cloth, palette.GOLD, 0.62)


def draw_plaque(
    grid: Grid, centre: int, y: int, text: str, ink: Colour = palette.IVORY, paper: Colour = BLACK
) -> None:
    """A small sign, centred on a column as nearly as the edges allow."""
    text = fit(text, grid.width - 2)
    width = width_of(text) + 2
    x = min(max(centre - width // 2, 0), grid.width - width)
    grid.put(x, y, "▐", paper)
    grid.put(grid.text(x + 1, y, text, ink, paper, bold=True), y, "▌", paper)


@lru_cache(maxsize=256)
def _stacks(amount: int) -> tuple[tuple[Colour, int], ...]:
    whole, found = max(amount // CHIP, 1), []
    for value, colour in _DENOMINATIONS:
        count, whole = divmod(whole, value)
        if count:
            found.append((colour, count))
    return tuple(found)


def draw_chips(grid: Grid, amount: int, ink: Colour = palette.IVORY) -> None:
    """Stacks standing at the foot of the grid, with the amount under them or large beside them."""
    if amount <= 0:
        return
    if not (grid.height >= 5 and grid.width >= 22 and draw_large_chips(grid, amount, ink)):
        grid.centre(grid.height - 1, fit(chips_text(amount), grid.width), ink, bold=True)
        stacks = _stacks(amount)[: (grid.width + 1) // (_CHIP_WIDTH + 1)]
        _draw_stacks(grid.part(0, 0, grid.width, grid.height - 1), stacks, _CHIP_WIDTH)


def draw_large_chips(grid: Grid, amount: int, ink: Colour) -> bool:
    """Wide stacks beside the amount in large figures, if there is room."""
    text = chips_text(amount)
    figure = big_width(text) + 2
    width = min(grid.width - figure - 1, _LARGE_CHIP_WIDTH)
    if grid.height < 3 or width < _CHIP_WIDTH:
        return False
    stacks = _stacks(amount)[: (grid.width - figure) // (width + 1)]
    row = grid.middle(len(stacks) * (width + 1) + figure, grid.height)
    tallest = min(max(count for _, count in stacks), grid.height)
    pile = row.middle(row.width, tallest).part(0, 0, row.width - figure, tallest)
    _draw_stacks(pile, stacks, width)
    draw_banner(row.part(pile.width, 0, figure, row.height), text, ink, 1)
    return True


def _draw_stacks(grid: Grid, stacks: Sequence[tuple[Colour, int]], width: int) -> None:
    x = (grid.width + 1 - len(stacks) * (width + 1)) // 2
    for colour, count in stacks:
        for level in range(min(count, grid.height)):
            y = grid.height - 1 - level
            # Each chip shows its edge, with the spots turned a little from the one below.
            grid.put(x, y, "▆" * width, mix(colour, WHITE, 0.15))
            for spot in range(1 + level % 2, width - 1, 2 + (width > _CHIP_WIDTH)):
                grid.put(x + spot, y, "▆", palette.IVORY)
        x += width + 1


def draw_spot(
    grid: Grid,
    label: str,
    amount: int,
    ink: Colour,
    *,
    note: str = "",
    lit: bool = False,
    lost: int = 0,
) -> None:
    """A betting box printed on the cloth, three rows high or more, with any chips in it.

    Once the chips have been swept off, it says how many were `lost`.
    """
    ink = palette.GOLD if lit else ink
    inside = grid.box(ink)
    words, colour = (chips_text(-lost), palette.LOSS) if lost else (label, ink)
    large = not amount and inside.height >= 5 and inside.width >= max(big_width(words) + 2, 31)
    if large:
        draw_banner(inside, words, colour, 1)
    elif lost and not amount:
        inside.centre(inside.height - 1, fit(words, inside.width), colour)
    draw_chips(inside, amount)
    if lit:
        draw_plaque(grid, grid.width // 2, 0, label, BLACK, palette.GOLD)
    elif lost or not large:
        grid.centre(0, fit(f" {label} ", grid.width - 2), ink, bold=True)
    if note:
        grid.centre(grid.height - 1, fit(f" {note} ", grid.width - 2), ink)
