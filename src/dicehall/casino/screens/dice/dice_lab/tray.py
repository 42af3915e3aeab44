"""Dice Lab's tray: the dice of any roll, each in the outline of its solid."""

import re
from functools import lru_cache
from math import cos, pi, sin
from typing import NamedTuple

from dicehall.arena.styles import CLASSIC, Style
from dicehall.casino.screens.dice.dice_lab.plot import PAPER
from dicehall.casino.screens.dice.lights import SEAT_COLOURS
from dicehall.casino.screens.dice.rack import Rack
from dicehall.casino.screens.kit.art.dice import SMALL, draw_die, ink_on, plain_body
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import Bitmap, big_width, draw_big
from dicehall.casino.screens.kit.art.sizes import Size
from dicehall.casino.screens.kit.grid import Colour, Grid, fit, mix, width_of
from dicehall.casino.screens.kit.motion import ease_out, scatter
from dicehall.dice import Roll
from dicehall.dice.roll.record import RolledDie, Term
from dicehall.tui import palette

_TUMBLE_FACES = 10
_LONGEST_FACE = 20
_FATE = {-1: "-", 0: "0", 1: "+"}


def _regular(corners: int) -> tuple[tuple[float, float], ...]:
    turns = (2 * pi * corner / corners for corner in range(corners))
    return tuple((1.06 * sin(turn), -1.06 * cos(turn)) for turn in turns)


# Clockwise corners, within a square from -1 to 1.
_OUTLINES = {
    4: ((0.0, -1.2), (1.15, 0.85), (-1.15, 0.85)),
    6: ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    8: _regular(4),
    10: ((0.0, -1.1), (1.05, 0.0), (1.05, 0.35), (0.0, 1.0), (-1.05, 0.35), (-1.05, 0.0)),
    12: tuple((x, y + 0.08) for x, y in _regular(5)),
    20: _regular(6),
}
_ROUND = tuple((0.93 * x, 0.93 * y) for x, y in _regular(16))


class _Shown(NamedTuple):
    term: Term
    die: RolledDie
    colour: Colour


def draw_tray(grid: Grid, roll: Roll, share: float, salt: int, *, style: Style) -> None:
    """`share` of the way through the tumble. A crowd, or dice with words, becomes tiles."""
    count = sum(len(term.dice) for term in roll.terms)
    colours = (plain_body(style), *(SEAT_COLOURS if style.dice == CLASSIC.dice else ()))
    dice = [
        _Shown(term, die, colours[number % len(colours)])
        for number, term in enumerate(roll.terms)
        for die in term.dice[: grid.width * grid.height // 3]
    ]
    across, down = grid.width // SMALL.width, grid.height // (SMALL.height + 1)
    if not count:
        grid.centre(grid.height // 2, "no dice", palette.MUTED)
    elif count > across * down or any(map(_has_long_words, roll.terms)):
        _draw_crowd(grid, dice, count, share, salt)
    else:
        rack = Rack(grid, count, [-(-count // rows) for rows in range(1, down + 1)], caption=1)
        for place, shown in enumerate(dice):
            _draw_one(rack, place, shown, share, salt)


def _has_long_words(term: Term) -> bool:
    return any(isinstance(face, str) and len(face) > SMALL.width - 4 for face in term.faces or ())


def _value(shown: _Shown, share: float, salt: int) -> int | str:
    if share == 1:
        return shown.die.value if shown.die.word is None else shown.die.word
    faces = shown.term.faces or range(1, shown.term.sides + 1)
    return faces[int(scatter(salt, int(ease_out(share) * _TUMBLE_FACES)) * len(faces))]


def _body(shown: _Shown, share: float) -> Colour:
    if share == 1 and not shown.die.counts:
        return mix(shown.colour, PAPER, 0.6)
    if share == 1 and shown.term.sides == 20 and (shown.die.crit or shown.die.fumble):
        return palette.WIN if shown.die.crit else palette.LOSS
    return shown.colour


def _draw_one(rack: Rack, place: int, shown: _Shown, share: float, salt: int) -> None:
    term, die, body = shown.term, shown.die, _body(shown, share)
    value, spot = _value(shown, share, 97 * salt + place), rack.die(place)
    fate = term.faces == tuple(_FATE)
    if term.sides == 6 and term.faces is None and value in range(1, 7):
        draw_die(spot, 0, 0, int(value), rack.size, body=body)
    else:
        spot.pixels(0, 0, _solid(6 if fate else term.sides, rack.size, spot.stretch, body))
        _draw_numeral(
            spot, _FATE.get(int(value), str(value)) if fate else str(value), term.sides, body
        )
    note = "dF" if fate else f"d{term.sides}"
    if share == 1 and (not die.kept or die.exploded or die.rerolled):
        note = "dropped" if not die.kept else "extra" if die.exploded else f"was {die.rerolled[0]}"
    elif 0 < len(term.name) <= rack.size.width:
        note = term.name
    rack.caption(place).centre(0, fit(note, rack.size.width), palette.MUTED)


def _draw_numeral(spot: Grid, text: str, sides: int, body: Colour) -> None:
    low = sides == 4
    scale = min(spot.height // 7, spot.width * 3 // 5 // max(big_width(text[:20]), 1))
    if scale and re.fullmatch(r"[-+0-9]+", text):
        y = (2 * spot.height - 5 * scale) // 2 + 2 * scale * low
        draw_big(spot, (spot.width - big_width(text, scale) + 1) // 2, y, text, ink_on(body), scale)
    else:
        spot.centre(spot.height // 2, fit(text, spot.width), ink_on(body), body, bold=True)


@lru_cache(maxsize=128)
def _solid(sides: int, size: Size, stretch: float, body: Colour) -> Bitmap:
    """A bright face inside a bevel that is lit from the top left."""
    corners = _OUTLINES.get(sides, _ROUND)
    edges = list(zip(corners, (*corners[1:], corners[0]), strict=True))

    def colour(x: float, y: float) -> Colour | None:
        # How far out towards each edge the point lies: 1 is on it.
        reach, light = max(
            ((x * (d - b) - y * (c - a)) / (a * d - b * c), (a + c + 2 * (b + d)))
            for (a, b), (c, d) in edges
        )
        if reach > 1:
            return None
        return body if reach < 0.74 else mix(body, BLACK, 0.24 + 0.05 * light)

    width, height = size.width, 2 * size.height
    side = min(width / stretch, height)
    return tuple(
        tuple(
            colour((2 * x + 1 - width) / stretch / side, (2 * y + 1 - height) / side)
            for x in range(width)
        )
        for y in range(height)
    )


def _draw_crowd(grid: Grid, dice: list[_Shown], count: int, share: float, salt: int) -> None:
    values = [v for each in dice for v in (each.die.value, each.term.sides, each.die.word or "")]
    wide = 2 + max(width_of(str(value)[:_LONGEST_FACE]) for value in values)
    across = max(grid.width // (wide + 1), 1)
    rows = -(-count // across)
    pitch = 2 if 2 * rows - 1 <= grid.height else 1
    shown = dice if rows <= grid.height else dice[: across * (grid.height - 1)]
    block = grid.middle(min(across, count) * (wide + 1) - 1, (rows - 1) * pitch + 1)
    for place, each in enumerate(shown):
        text = fit(str(_value(each, share, 97 * salt + place))[:wide], wide - 2)
        body = mix(_body(each, share), PAPER, 0.15 * (place // across % 2))
        cell = block.part(place % across * (wide + 1), place // across * pitch, wide, 1)
        cell.fill(body)
        cell.centre(0, text, ink_on(body))
    if len(shown) < count:
        block.centre(block.height - 1, f"and {count - len(shown):,} more", palette.MUTED)
