"""The lines under the input: the result, the power meter, or what is wrong."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Digits, Static

from dicehall.arena.result import has_total
from dicehall.dice.text import printable
from dicehall.sitting.outcomes import Rolled
from dicehall.sitting.rows import Rows, rows_of
from dicehall.tui import palette
from dicehall.tui.arena import result_lines

_ROWS = 3
_TABLE_SHARE, _PROSE_SHARE = 3 / 8, 5 / 8
"""The most of the screen's height that a result may take from the tray."""
_MOST_BIG_DIGITS = 7
_TELLING_SECONDS = 5
_METER_CELLS = 40
_METER_COLOURS = (palette.WIN, palette.GOLD, palette.GOLD, palette.LOSS)


class Readout(Horizontal):
    DEFAULT_CSS = """
    Readout { height: 3; padding: 0 1; }
    Readout Digits { width: auto; margin-right: 2; text-style: bold; display: none; }
    Readout Static { width: 1fr; height: 100%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._total = Digits()
        self._lines = Static()
        self._rows = _ROWS
        self._draw = self._uncovered = partial(self._write, Text())

    def compose(self) -> ComposeResult:
        yield self._total
        yield self._lines

    def on_resize(self) -> None:
        self._draw()

    def make_room(self, rolled: Rolled, notes: Sequence[str]) -> bool:
        """Give several rolls a line each, and long words all that they need. True on a change."""
        roll, (width, height) = rolled.roll, self.screen.size
        width, who = max(width - self.styles.gutter.width, 8), _who(rolled)
        rows = _ROWS
        if roll.rolls:
            table = _table_of(rolled)
            most = int(height * (_PROSE_SHARE if result_lines.is_prose(table) else _TABLE_SHARE))
            rows = len(result_lines.several_rolls(table, who, notes, width, max(most, _ROWS)))
        elif not has_total(roll):
            most = int(height * _PROSE_SHARE)
            rows = min(
                len(result_lines.first_lines(roll, who, width, most)) + 1 + bool(notes), most
            )
        rows = max(rows, _ROWS)
        changed, self._rows = rows != self._rows, rows
        self.styles.height = rows
        return changed

    def cover(self, lines: Text | None) -> None:
        """Show these in place of what is here, until None uncovers it or something new comes."""
        if lines is not None or self._draw is not self._uncovered:
            self._draw = self._uncovered if lines is None else partial(self._write, lines)
            self._draw()

    def tell(self, text: str) -> None:
        """For a moment, after which the result comes back."""
        self.cover(Text(f"\n{printable(text)}", palette.GOLD))
        told = self._draw
        self.set_timer(_TELLING_SECONDS, lambda: self.cover(None) if self._draw is told else None)

    def show_notes(self, notes: Sequence[str], colour: str = palette.MUTED) -> None:
        self._show(partial(self._write, Text("\n".join(map(printable, notes)), colour)))

    def show_error(self, message: str, column: int | None) -> None:
        """`column` is the column of the screen that the caret is to point at."""
        indent = 0 if column is None else max(column - self.content_region.x, 0)
        caret = "" if column is None else " " * indent + "^"
        beside = len(caret) + 1 + len(message) <= self.content_size.width
        gap = (" " if beside else "\n") if caret else ""
        text = Text.assemble((caret, "bold"), gap, printable(message), style=palette.LOSS)
        self._show(partial(self._write, text))

    def show_meter(self, power: float) -> None:
        cells = max(4, min(_METER_CELLS, self.content_size.width - 13))
        meter = Text("power  ", palette.MUTED)
        for cell in range(cells):
            lit = cell < round(power * cells)
            colour = _METER_COLOURS[cell * len(_METER_COLOURS) // cells] if lit else palette.LINE
            meter.append("█" if lit else "░", colour)
        meter.append(f" {power:4.0%}", f"bold {palette.IVORY}")
        guide = "\nEnter throws. Esc puts the cup down."
        self._show(partial(self._write, Text.assemble("\n", meter, (guide, palette.MUTED))))

    def show_result(self, rolled: Rolled, notes: Sequence[str]) -> None:
        self._show(partial(self._write_result, rolled, notes))

    def _write_result(self, rolled: Rolled, notes: Sequence[str]) -> None:
        roll, who = rolled.roll, _who(rolled)
        digits = str(roll.total) if has_total(roll) else ""
        digits *= len(digits) <= _MOST_BIG_DIGITS
        width = max(self.content_size.width - (3 * len(digits) + 2 if digits else 0), 8)
        if roll.rolls:
            lines = result_lines.several_rolls(_table_of(rolled), who, notes, width, self._rows)
        else:
            lines = result_lines.one_roll(roll, who, notes, width, self._rows)
            self._total.styles.color = result_lines.colour_of(roll)
        self._write(Text("\n").join(lines), digits)

    def _show(self, draw: "partial[None]") -> None:
        self._draw = self._uncovered = draw
        draw()

    def _write(self, lines: Text, digits: str = "") -> None:
        self._total.display = bool(digits)
        if digits:
            self._total.update(digits)
        self._lines.update(lines, layout=False)


def _table_of(rolled: Rolled) -> Rows:
    """Dice that lay still through a rethrow keep their colours, which only the throw knows."""
    pieces = rolled.thrown.pieces if rolled.thrown else rolled.pieces
    return rows_of(rolled.roll, pieces, rolled.titles)


def _who(rolled: Rolled) -> Text:
    """Someone who plays alone has no name, and nobody to hide a roll from."""
    words = f"{printable(rolled.player)}{' (hidden)' * rolled.hidden}  " * bool(rolled.player)
    return Text.assemble((words, f"bold {palette.BLUE}"))
