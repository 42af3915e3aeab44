"""Where everything is on the craps table's cloth."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate, count, pairwise, repeat, takewhile
from typing import NamedTuple

from dicehall.casino.games.dice.craps_bets import (
    HARDWAYS,
    PLACES,
    POINTS,
    Layout,
    Spot,
    spot_of,
)
from dicehall.casino.screens.kit.grid import Grid

# By the sides of a cell that a line leaves from: left 1, right 2, up 4 and down 8.
_JOINTS = " ───│╯╰┴│╮╭┬│┤├┼"


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def of(self, grid: Grid) -> Grid:
        return grid.part(*self)


class Arrangement(NamedTuple):
    """Where everything is on a cloth of one size."""

    tray: Area
    sign: Area
    # What is inside the lines, by the spot that a chip laid there goes on.
    sites: dict[Spot, Area]
    numbers: dict[int, Area]
    lines: list[tuple[int, int, str]]


def site_of(spot: Spot) -> Spot:
    """Where a bet's chips lie. A come bet with a point shares a strip with its odds."""
    kind, number = spot
    if "pass" in kind:
        return Spot(kind)
    return Spot(f"{kind}-odds", number) if kind.endswith("come") and number else spot


@lru_cache(maxsize=4)
def plan_for(width: int, height: int) -> Arrangement:
    boxes: dict[Spot, Area] = {}

    def row(left: int, y: int, tall: int, *shares: tuple[Spot, int]) -> int:
        whole = list(accumulate((share for _, share in shares), initial=0))
        edges = [left + (width - 1 - left) * each // whole[-1] for each in whole]
        for (spot, _), (x, end) in zip(shares, pairwise(edges), strict=True):
            boxes[spot] = Area(x + 1, y + 1, end - x - 1, tall)
        return y + tall + 1

    spare = max(height - 20, 0)
    talls = [3 + min(spare // 3, 8), *[1 if spare < 12 else 3 + (spare >= 32)] * 3]
    top = height - sum(talls) - 5
    y = row(0, top, talls[0], (Spot("dont-come"), 13), *((Spot("", n), 11) for n in POINTS))
    y = row(0, y, talls[1], (Spot("come"), 35), (Spot("field"), 44))
    y = row(0, y, talls[2], (Spot("dont-pass"), 57), (Spot("dont-pass-odds"), 22))
    row(0, y, talls[3], (Spot("pass"), 57), (Spot("pass-odds"), 22))
    left, tall = min(width - 30, (width - 1) * 57 // 79), min(max((top - 9) // 3, 1), 3)
    y = sign = top - 3 * (tall + 1)
    for pair in (4, 10), (6, 8):
        y = row(left, y, tall, *((Spot(HARDWAYS[n], n), 1) for n in pair))
    row(left, y, tall, (Spot("any-seven"), 1), (Spot("any-craps"), 1))
    lines = list(_lines(boxes.values()))
    numbers = {n: boxes.pop(Spot("", n)) for n in POINTS}
    for n, (x, y, across, tall) in numbers.items():
        boxes[Spot("dont-come-odds", n)] = Area(x, y, across, 1)
        numeral = numeral_rows(tall)
        boxes[Spot("come-odds", n)] = Area(x, y + 1 + numeral, across, 1)
        boxes[Spot(PLACES[n], n)] = Area(x, y + 2 + numeral, across, tall - 2 - numeral)
    return Arrangement(
        Area(0, 0, left, top), Area(left, 0, width - left, sign), boxes, numbers, lines
    )


def numeral_rows(tall: int) -> int:
    return 0 if tall < 6 else 3 if tall < 10 else 5


def _lines(boxes: Collection[Area]) -> Iterator[tuple[int, int, str]]:
    """Runs of characters round the boxes, joined where they meet."""
    sides: defaultdict[tuple[int, int], int] = defaultdict(int)
    for x, y, width, height in boxes:
        for across in range(x - 1, x + width):
            for edge in y - 1, y + height:
                sides[edge, across] |= 2
                sides[edge, across + 1] |= 1
        for down in range(y - 1, y + height):
            for edge in x - 1, x + width:
                sides[down, edge] |= 8
                sides[down + 1, edge] |= 4
    for y, start in sides:
        if (y, start - 1) not in sides:
            run = takewhile(sides.__contains__, zip(repeat(y), count(start)))
            yield start, y, "".join(_JOINTS[sides[cell]] for cell in run)


def sites_open(layout: Layout) -> list[Spot]:
    """Those that the cursor can be on: a come bet's strip only while the bet is there."""
    held = {site_of(spot_of(bet)) for bet in layout.bets}
    every = plan_for(80, 20).sites
    return [site for site in every if site in held or not site.kind.endswith("come-odds")]


def neighbour(cursor: Spot, sites: Collection[Spot], across: int, down: int) -> Spot:
    """The nearest site in that direction, if there is one."""
    areas = plan_for(80, 20).sites
    here = areas[cursor]

    def distance(site: Spot) -> tuple[int, int] | None:
        x, y, width, height = areas[site]
        sideways = max(x - here.x - here.width, here.x - x - width, 0)
        upright = max(y - here.y - here.height + 1, here.y - y - height + 1, 0)
        if across:
            ahead = (x - here.x) * across > 0 and sideways
            return (sideways + 9 * upright, -y) if ahead else None
        ahead = (y - here.y) * down > 0 and upright
        return (upright + sideways, abs(x - here.x)) if ahead else None

    near = [(found, site) for site in sites if (found := distance(site))]
    return min(near, key=lambda each: each[0])[1] if near else cursor
