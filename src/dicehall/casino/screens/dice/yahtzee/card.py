"""Yahtzee's paper score card, with a column a player."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dicehall.casino.games.dice.players import Seat
from dicehall.casino.games.dice.scorecard import EXTRA_YAHTZEE, LOWER, UPPER, UPPER_GOAL, Box, Card
from dicehall.casino.screens.dice.lights import SEAT_COLOURS
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.grid import Colour, Grid, fit, mix
from dicehall.tui import palette

# A is left for the coach.
BOX_KEYS = "bcdefghijklmn"

_PAPER = palette.IVORY
_SHADED = mix(_PAPER, palette.WOOD, 0.1)
_SUM = mix(_PAPER, palette.WOOD, 0.28)
_FAINT = mix(_PAPER, BLACK, 0.5)
_PENCIL = "#0d6b35"
_LABELS = 19
_LINES = len(Box) + 4


class Sheet(NamedTuple):
    seats: Sequence[Seat]
    cards: Sequence[Card]
    mover: int | None = None
    # What each box that may take the roll would score.
    offers: Mapping[Box, int] = {}
    # (seat, box), just filled.
    fresh: tuple[int, Box] | None = None
    cursor: Box | None = None
    choose: Callable[[Box], object] | None = None


def card_width(players: int, room: int) -> int:
    """For a card beside the dice, on a table `room` wide."""
    column = min(max((room * 2 // 5 - _LABELS) // players, 7 if players == 4 else 8), 14)
    return _LABELS + column * players


def draw_card(grid: Grid, sheet: Sheet) -> None:
    pitch = 2 if grid.height > 2 * _LINES else 1
    paper = grid.middle(grid.width, (_LINES + 1) * pitch - 1)
    column = (grid.width - _LABELS) // len(sheet.seats)
    lines = iter(range(pitch - 1, _LINES * pitch, pitch))

    def line(label: str, shade: Colour, ink: Colour = BLACK) -> list[Grid]:
        """The whole line, and then each player's place on it."""
        y = next(lines)
        if pitch > 1:
            # Half a line above and below keeps the words in the middle of their band.
            paper.pixels(0, 2 * y - 1, [[shade] * paper.width] * 4)
        row = paper.part(0, y, paper.width, 1)
        row.fill(shade)
        row.text(3, 0, label, ink, bold=shade not in (_PAPER, _SHADED))
        places = range(_LABELS, row.width - column + 1, column)
        return [row, *(row.part(x, 0, column, 1) for x in places)]

    def boxes(section: Sequence[Box]) -> None:
        for box in section:
            shade = palette.GOLD if box is sheet.cursor else _SHADED if box % 2 else _PAPER
            _draw_box(line(box.label, shade), sheet, box)

    for at, cell in enumerate(line("YAHTZEE", palette.RED, _PAPER)[1:]):
        moving = at == sheet.mover
        name = fit(sheet.seats[at].name, column - 1)
        cell.fill(SEAT_COLOURS[at] if moving else palette.RED)
        cell.right(column - 1, 0, name, BLACK if moving else _PAPER, bold=True)
    boxes(UPPER)
    for card, cell in zip(sheet.cards, line("Upper bonus", _SUM)[1:], strict=True):
        text = str(card.upper_bonus or f"{card.upper}/{UPPER_GOAL}")
        cell.right(column - 1, 0, text, BLACK, bold=bool(card.upper_bonus))
    boxes(LOWER)
    for card, cell in zip(sheet.cards, line("Yahtzee bonus", _SUM)[1:], strict=True):
        cell.right(column - 1, 0, str(card.extra_yahtzees * EXTRA_YAHTZEE or ""), BLACK, bold=True)
    for card, cell in zip(sheet.cards, line("TOTAL", BLACK, palette.GOLD)[1:], strict=True):
        cell.right(column - 1, 0, str(card.total), palette.GOLD, bold=True)


def _draw_box(line: Sequence[Grid], sheet: Sheet, box: Box) -> None:
    row, *cells = line
    if box in sheet.offers and sheet.choose:
        row.text(1, 0, BOX_KEYS[box].upper(), palette.RED, bold=True)
        row.on_click(partial(sheet.choose, box))
    for at, (card, cell) in enumerate(zip(sheet.cards, cells, strict=True)):
        edge, score = cell.width - 1, card.scores[box]
        if sheet.fresh == (at, box):
            cell.fill(SEAT_COLOURS[at])
        if score is not None:
            cell.right(edge, 0, str(score), BLACK, bold=True)
        elif at == sheet.mover and box in sheet.offers:
            offer = sheet.offers[box]
            if offer:
                cell.fill(mix(_PAPER, palette.WIN, 0.55))
            cell.right(edge, 0, f"+{offer}", _PENCIL if offer else _FAINT)
        else:
            cell.right(edge, 0, "·", _FAINT)
