"""Pig's race: a flag stands at each banked score, and the pig runs ahead with what is at risk."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dicehall.casino.games.dice.players import Seat
from dicehall.casino.screens.dice.lights import SEAT_COLOURS
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import Bitmap, big_width, draw_big
from dicehall.casino.screens.kit.grid import Colour, Grid, fit, mix
from dicehall.tui import palette

_GRASS = ("#1d3320", "#182b1b")
_SKIN = {"p": "#f7b2bd", "d": "#d9808f", "n": "#ee8fa0", "e": BLACK}
# By the rows that a lane needs: the body, in which b is the blanket, and two strides of the legs.
_PIGS = {
    2: ("dpbbppe. .ppppppn", (".d...d..", "..d.d...")),
    3: ("d.pbbpdpp. .ppbbppep. .pppppppnn ..pppppp..", ("..d....d..", "...d..d...")),
    4: (
        "........dd.... d..ppbbbpdppp. .dpppbbbpppep. ..pppbbbppppnn ..ppppppppppnn ...pppppppp...",
        ("...dd....dd...", "....dd..dd...."),
    ),
}


class Lane(NamedTuple):
    seat: Seat
    # Where the flag and the pig stand, in points.
    flag: float
    pig: float
    moving: bool


@lru_cache(maxsize=128)
def _pig(rows: int, blanket: Colour, stride: int) -> Bitmap:
    scale = max(rows // 4, 1)
    body, legs = _PIGS[min(rows, 4)]
    inks = _SKIN | {"b": mix(blanket, BLACK, 0.2)}
    lines = [line for line in (*body.split(), legs[stride]) for _ in range(scale)]
    return tuple(tuple(inks.get(mark) for mark in line for _ in range(scale)) for line in lines)


def draw_track(grid: Grid, lanes: Sequence[Lane], target: int) -> None:
    rows = grid.height // len(lanes)
    for at, lane in enumerate(lanes):
        strip = grid.part(0, at * rows, grid.width, rows)
        strip.fill(_GRASS[at % 2])
        _draw_lane(strip, lane, SEAT_COLOURS[at], target)


def _draw_lane(strip: Grid, lane: Lane, colour: Colour, target: int) -> None:
    rows, names = strip.height, 13 if strip.width < 110 else 20
    y = max(rows // 2 - 1, 0)
    strip.put(0, y, "▶" if lane.moving else " ", palette.GOLD)
    strip.text(2, y, fit(lane.seat.name, names - 3), colour, bold=True)
    if rows > 1 and lane.seat.skill:
        strip.text(2, y + 1, lane.seat.skill.value, palette.MUTED)
    score, scale = str(round(lane.flag)), min(rows // 3, 2)
    figures = big_width("888", scale) + 3 if scale else 6
    if scale:
        x = strip.width - 1 - big_width(score, scale)
        draw_big(strip, x, (2 * rows - 5 * scale) // 2, score, colour, scale)
    else:
        strip.right(strip.width - 1, y, score, colour, bold=True)
    _draw_course(strip.part(names, 0, strip.width - names - figures, rows), lane, colour, target)


def _draw_course(course: Grid, lane: Lane, colour: Colour, target: int) -> None:
    rows, finish = course.height, course.width - 2
    # A pig that is too long for the course leaves it no room to run.
    build = min(rows, course.width // 12, 8)
    start = len(_pig(build, colour, 0)[0]) if rows > 1 else 1
    flag, nose = (
        start + round(min(points / target, 1) * (finish - start))
        for points in (lane.flag, lane.pig)
    )
    bare = mix(_GRASS[0], palette.IVORY, 0.16)
    ground = [colour if x < flag else palette.GOLD if x < nose else bare for x in range(finish)]
    chequers = [(palette.IVORY, BLACK)[:: 1 if y % 2 else -1] for y in range(2 * rows)]
    course.pixels(finish, 0, chequers)
    if rows == 1:
        for x, ink in enumerate(ground):
            course.put(x, 0, "●" if x == nose - 1 else "━", _SKIN["p"] if x == nose - 1 else ink)
        return
    scale = max(build // 4, 1)
    floor = 2 * rows - scale
    course.pixels(0, floor, [ground] * scale)
    pig = _pig(build, colour, nose // (2 * scale) % 2)
    if nose > flag:
        pennant = [[palette.IVORY, *[colour] * (2 * scale)]] * scale
        pole = pennant + [[palette.IVORY]] * (min(floor, len(pig) + 3 * scale) - scale)
        course.pixels(flag - 1, floor - len(pole), pole)
    course.pixels(nose - start, floor - len(pig), pig)
