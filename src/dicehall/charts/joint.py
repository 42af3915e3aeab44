"""Two fields' joint odds as a table: the first down, and the second across."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from dicehall.charts.digest import share
from dicehall.charts.digesting import digest_of
from dicehall.charts.grids import Grid, grid_lines
from dicehall.charts.lines import Line, paragraph
from dicehall.charts.report import cap_note, cell, condition_note, sampling_note, tail_note
from dicehall.charts.rows import Row, fit_rows
from dicehall.dice.text import printable

if TYPE_CHECKING:
    from dicehall.chance.pairs import JointOdds

_MOST_ROWS = 60


class Cells(NamedTuple):
    """The probability in each row and column, and how those were fitted."""

    down: list[Row]
    across: list[Row]
    shares: list[list[float]]
    notes: list[str]


class JointTable:
    def __init__(self, odds: JointOdds) -> None:
        self.odds = odds
        self.digest = digest_of(odds.expression, odds.together)

    def cells(self) -> Cells:
        """With a last row and a last column for all of the others together."""
        digest, whole = self.digest, self.odds.together.whole
        notes = [
            sampling_note(digest),
            cap_note(digest.capped),
            condition_note(digest),
            tail_note(digest),
        ]
        sides, places = [], []
        for field, margin in zip(self.odds.fields, self.odds.margins, strict=True):
            rows, note = fit_rows([digest_of(field, margin)], _MOST_ROWS)
            notes.append(note and f"{field}: {note}")
            sides.append(rows)
            spans = list(enumerate(rows))
            places.append({t: [i for i, r in spans if r.low <= t <= r.high] for t in margin.totals})
        down, across = sides
        sums: Counter[tuple[int, int]] = Counter()
        for (first, second), weight in self.odds.weights.items():
            for row in (*places[0][first], len(down)):
                for column in (*places[1][second], len(across)):
                    sums[row, column] += weight
        shares = [
            [share(sums[row, column], whole) for column in range(len(across) + 1)]
            for row in range(len(down) + 1)
        ]
        return Cells(down, across, shares, list(filter(None, notes)))

    def grids(self) -> list[Grid]:
        down, across, shares, notes = self.cells()
        first, second = self.odds.fields
        labels, titles = ([*(row.label for row in rows), "any"] for rows in (down, across))
        columns = [
            (second, title, [cell(self.digest, p) if p else "" for p in column])
            for title, column in zip(titles, zip(*shares, strict=True), strict=True)
        ]
        return [Grid(self.odds.expression, first, labels, columns, notes)]

    def lines(self, width: int, rows: int) -> list[Line]:
        (grid,) = self.grids()
        lines = paragraph(printable(grid.title), width, "title")
        lines += [line for note in grid.notes for line in paragraph(note, width, "muted")]
        return lines + grid_lines(grid, width)
