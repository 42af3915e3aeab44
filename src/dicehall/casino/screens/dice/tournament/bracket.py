"""The Tournament's bracket, and its cup."""

from functools import lru_cache

from dicehall.casino.games.dice.tournament import TournamentRound
from dicehall.casino.games.money import chips_text
from dicehall.casino.screens.dice.lights import SEAT_COLOURS
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import Bitmap, big_width, draw_banner, draw_big
from dicehall.casino.screens.kit.grid import Colour, Grid, fit, mix
from dicehall.tui import palette

CLOTH = "#16233f"
_WIRE = mix(CLOTH, palette.IVORY, 0.35)
_PLATE = mix(CLOTH, palette.IVORY, 0.14)
_CUP = (
    "..lmmmmmd.. mmlmmmmmdmm m.lmmmmmd.m m.lmmmmmd.m .mmlmmmdmm. "
    "....lmd.... .....m..... ....lmd.... ...wwwww... ..wwwwwww.."
)
_CUP_WIDTH, _CUP_ROWS = 11, 5


def stage_name(played: TournamentRound, stage: int) -> str:
    left = len(played.entrants) >> stage
    return {8: "Quarter-final", 4: "Semi-final", 2: "Final", 1: "Champion"}[left]


@lru_cache(maxsize=16)
def _cup(metal: Colour, scale: int) -> Bitmap:
    inks = {
        "m": metal,
        "l": mix(metal, palette.IVORY, 0.6),
        "d": mix(metal, BLACK, 0.3),
        "w": palette.WOOD,
    }
    rows = [row for row in _CUP.split() for _ in range(scale)]
    return tuple(tuple(inks.get(mark) for mark in row for _ in range(scale)) for row in rows)


def draw_cup(grid: Grid, metal: Colour = palette.GOLD) -> None:
    """As large as fits, standing at the foot of the grid."""
    if scale := min(grid.width // _CUP_WIDTH, grid.height // _CUP_ROWS, 3):
        x, y = (grid.width - _CUP_WIDTH * scale) // 2, grid.height - _CUP_ROWS * scale
        grid.pixels(x, 2 * y, _cup(metal, scale))


def draw_bracket(grid: Grid, played: TournamentRound, drawn: int, decided: int) -> None:
    """With the first `drawn` names and the first `decided` results, counted stage by stage."""
    count = len(played.entrants)
    stages = count.bit_length() - 1
    pitch = max((grid.height - 1) // count, 1)
    pitch -= pitch % 2 if pitch > 3 else 0
    step = min(grid.width // (stages + 1), 60)
    grid = grid.middle(step * (stages + 1), pitch * count + (2 if pitch > 2 else 1))
    width, tall = step - (5 if step < 26 else 8), pitch > 3

    def row(stage: int, slot: int) -> int:
        return 2 + ((2 * slot + 1) * (pitch << stage) - 1) // 2

    before = 0
    for stage in range(stages + 1):
        column, slots = grid.part(stage * step + 1, 0, step, grid.height), count >> stage
        heading = stage_name(played, stage).upper() + "S" * (slots > 2)
        column.part(0, 0, width, 1).centre(0, heading, palette.GOLD, bold=True)
        for slot in range(slots):
            y, match = row(stage, slot), slot // 2
            known = slot < drawn if stage == 0 else before - slots + slot < decided
            entrant = played.field(stage)[slot] if known else None
            result = played.stages[stage][match] if slots > 1 and before + match < decided else None
            score = result.scores[slot % 2] if result else None
            won = result is not None and result.winner == entrant
            reach = 2 if pitch >= 6 and width >= 44 else 1
            plate = column.part(0, y - reach, width, 2 * reach + 1)
            _draw_plate(plate, played, entrant, score, out=bool(result) and not won, tall=tall)
            if slots > 1:
                wire = column.part(width, 0, step - width, grid.height)
                _draw_wire(wire, y, row(stage + 1, match), won=won, joint=won or not result)
        before += slots // 2
    _draw_prizes(column.part(0, 0, width, grid.height), played, row(stages, 0), tall, reach)


def _draw_plate(
    plate: Grid,
    played: TournamentRound,
    entrant: int | None,
    score: int | None,
    *,
    out: bool,
    tall: bool,
) -> None:
    paper, ink = _PLATE, palette.MUTED if out else palette.IVORY
    if entrant == played.place:
        paper, ink = mix(SEAT_COLOURS[0], CLOTH, 0.45 * out), BLACK
    elif out or entrant is None:
        paper = mix(_PLATE, CLOTH, 0.5)
    if tall:
        plate.pixels(0, 1, [[paper] * plate.width] * (2 * plate.height - 2))
    inside = plate.inset(0, 1)
    inside.fill(paper)
    name = "" if entrant is None else played.entrants[entrant].name
    if (
        inside.height >= 3
        and name.isascii()
        and name.isalnum()
        and big_width(name) < inside.width - 13
    ):
        draw_big(inside, 2, 1, name, ink)
        draw_banner(
            inside.part(inside.width - 13, 0, 13, 3), "" if score is None else str(score), ink
        )
        return
    line = inside.middle(inside.width, 1)
    if entrant is not None:
        line.text(1, 0, fit(name, line.width - 5), ink, bold=not out)
    if score is not None:
        line.right(line.width - 1, 0, str(score), ink, bold=not out)


def _draw_wire(gap: Grid, start: int, end: int, *, won: bool, joint: bool) -> None:
    """From a plate on row `start` to the next stage's on row `end`."""
    ink, bend = palette.GOLD if won else _WIRE, (gap.width - 1) // 2
    gap.put(0, start, "─" * bend + ("╮" if start < end else "╯"), ink)
    for y in range(min(start, end) + 1, max(start, end)):
        gap.put(bend, y, "│", ink)
    if joint:
        gap.put(bend, end, "├" + "─" * (gap.width - bend - 1), ink)


def _draw_prizes(column: Grid, played: TournamentRound, row: int, tall: bool, reach: int) -> None:
    draw_cup(column.part(0, 2, column.width, row - 2 - reach))
    first, second = map(chips_text, played.tier.prizes(played.staked))
    column.centre(row + 1 + reach + tall, f"wins {first}", palette.GOLD, bold=True)
    column.centre(row + 2 + reach + tall, f"runner-up {second}", palette.MUTED)
