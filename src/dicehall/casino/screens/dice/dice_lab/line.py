"""The line that is typed at Dice Lab."""

from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.grid import Grid, fit
from dicehall.tui import palette
from dicehall.tui.line import TypedLine

# Room for the longest expression, with `sim` and a count round it.
LONGEST = 2100


def draw_line(grid: Grid, line: TypedLine, hint: str, *, faulty: bool) -> None:
    """The cursor stays in view. It is red while it points at a fault."""
    grid.fill(BLACK)
    x = grid.text(1, 0, "› ", palette.GOLD, bold=True)
    room = grid.width - x - 1
    text, cursor, first = line.text, line.cursor, line.first_shown(room)
    if first:
        grid.text(x - 1, 0, "…", palette.MUTED)
    x = grid.text(x, 0, text[first:cursor], bold=True)
    under = text[cursor : cursor + 1] or " "
    x = grid.text(x, 0, under, BLACK, palette.LOSS if faulty else palette.GOLD)
    after = text[cursor + 1 : cursor + room] if text else f" {hint}"
    ink = palette.IVORY if text else palette.MUTED
    grid.text(x, 0, fit(after, grid.width - x - 1), ink, bold=bool(text))
