"""Chuck-a-Luck's brass cage, seen from the side as it turns on its axle."""

import math

from dicehall.casino.screens.kit.art.felt import BLACK, WHITE
from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.tui import palette

_WIRES = 12
_BRASS, _DULL_BRASS = "#d9a441", "#8a6424"


def draw_cage(grid: Grid, turns: float, wall: Colour) -> Grid:
    """The stand, the crank and the far side of the cage. Returns the room for the dice."""
    thick = 1 + (grid.height >= 18)
    post = 4 * thick + 1
    cage = grid.inset(post, 0)
    radius, middle = grid.height - 1, grid.height
    for x in (post - 2 * thick, grid.width - post + thick):
        grid.pixels(x, middle - thick, [[_DULL_BRASS] * thick] * (middle + thick))
        grid.pixels(x - thick, 2 * middle - thick, [[_DULL_BRASS] * 3 * thick] * thick)
    for x in (thick, grid.width - post):
        grid.pixels(x, middle - 1, [[_BRASS] * (post - thick)] * thick)
    handle = round(middle - 1 - radius * 0.6 * math.cos(math.tau * turns))
    arm = [[_BRASS] * thick] * (abs(handle - middle + 1) + thick)
    grid.pixels(grid.width - 2 * thick, min(handle, middle - 1), arm)
    grid.pixels(grid.width - 2 * thick, handle - thick, [[palette.RED] * 2 * thick] * 2 * thick)

    shoulder = max(cage.width // 12, 2)
    # How far the cage has narrowed towards each end, column by column.
    girths = [
        1 - 0.7 * (1 - min(x, cage.width - 1 - x, shoulder) / shoulder) ** 2
        for x in range(cage.width)
    ]
    for wire in range(_WIRES // 2):
        height = math.cos(math.tau * ((turns + wire / _WIRES) % 0.5))
        ink = mix(wall, _DULL_BRASS, round(0.45 + 0.4 * abs(height), 1))
        _draw_wire(cage, girths, radius * height, ink)
    _draw_wire(cage, girths, radius, _BRASS)
    _draw_wire(cage, girths, -radius, _BRASS)
    for x in (0, 1, shoulder, cage.width - 1 - shoulder, cage.width - 2, cage.width - 1):
        reach = round(radius * girths[x])
        hoop = (
            [mix(_BRASS, WHITE if (y - round(turns * 4 * radius)) % 6 == 0 else BLACK, 0.25)]
            for y in range(2 * reach + 1)
        )
        cage.pixels(x, middle - 1 - reach, hoop)
    return cage.inset(shoulder + 1, 1)


def _draw_wire(grid: Grid, girths: list[float], height: float, ink: Colour) -> None:
    ys = [grid.height - 1 - round(height * girth) for girth in girths]
    for y in range(min(ys), max(ys) + 1):
        # A steep stretch reaches to its neighbour's height, so that the wire has no gaps.
        pairs = zip(ys, [*ys[1 : len(ys) // 2 + 1], *ys[len(ys) // 2 - 1 : -1]], strict=False)
        grid.pixels(0, y, [[ink if a == y or a < y < b or b < y < a else None for a, b in pairs]])
