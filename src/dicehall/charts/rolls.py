"""One view of some rolls, as the terminal's chart that suits their number, or as tables."""

from collections.abc import Sequence
from typing import NamedTuple

from dicehall.charts.comparison import MOST_BESIDE, bars_beside, introduced
from dicehall.charts.curves import Chart, Style, View, by_field, chart_of, spelled
from dicehall.charts.digest import Digest
from dicehall.charts.grids import Column, Grid, grid_lines
from dicehall.charts.line_chart import line_chart
from dicehall.charts.lines import SERIES, Line, paragraph
from dicehall.charts.report import MOST_ROWS, USUAL_ROWS, cell, figures, report
from dicehall.charts.strips import legend, series_notes, strips, summary_columns, summary_lines
from dicehall.dice.text import printable

_HEADING_LINES = 7
_CURVE_LINES = range(16, 27)
_TABLE_ROWS = 200
_MOST_WORD_COLUMNS = 12


class RollCharts(NamedTuple):
    """Rolls that are not `compared` stand one after another, unless a view needs them together.

    `title` is what they all have in common, if their names leave it out.
    """

    rolls: Sequence[Sequence[Digest]]
    view: View = "exactly"
    style: Style | None = None
    compared: bool = False
    title: str = ""

    @property
    def distinct(self) -> list[Sequence[Digest]]:
        """A repeated roll is shown once, and AnyDice's empty die not at all."""
        rolls = [fields for fields in self.rolls if fields[0].totals]
        return [r for i, r in enumerate(rolls) if self.compared or not i or r != rolls[i - 1]]

    @property
    def is_separate(self) -> bool:
        is_alone = not self.compared or len(self.distinct) == 1
        return is_alone and self.view != "summary" and self.style != "lines"

    def lines(self, width: int, rows: int) -> list[Line]:
        """`rows` is the height of the window."""
        most_rows, lines = max(USUAL_ROWS, rows - _HEADING_LINES * len(self.distinct)), []
        if self.is_separate:
            for fields in self.distinct:
                lines += [[], *report(fields, width, most_rows, spelled(self.view))]
            return lines[1:]
        groups = by_field(self.distinct)
        for group in groups:
            title = paragraph(printable(next(iter(group.values())).field), width, "title")
            height = min(most_rows, MOST_ROWS) if len(groups) == 1 else USUAL_ROWS
            lines += [[], *title, *self._group(group, width, height, rows)]
        return paragraph(printable(self.title), width, "title") + lines[1:]

    def _group(self, group: dict[int, Digest], width: int, height: int, window: int) -> list[Line]:
        first = next(iter(group.values()))
        is_bars = first.outcomes or (self.view != "summary" and self.style != "lines")
        if is_bars and len(group) <= MOST_BESIDE:
            bars = bars_beside(chart_of(group, height), first, self.view, width)
            return [*introduced(group, width), [], *bars]
        chart = chart_of(group, _MOST_WORD_COLUMNS) if first.outcomes else chart_of(group)
        if first.outcomes:
            lines = grid_lines(_row_for_each(chart, self.view), width)
            lines += paragraph(chart.note, width, "muted")
        elif self.view == "summary":
            lines = summary_lines(chart, self.style, width)
        elif is_bars:
            lines = strips(group, self.view, width, window - 5)
        else:
            lines = self._curves(group, width, window)
        return lines + [x for note in series_notes(chart) for x in paragraph(note, width, "muted")]

    def _curves(self, group: dict[int, Digest], width: int, window: int) -> list[Line]:
        """In panels, with no more curves in one than there are colours."""
        lines: list[Line] = []
        rolls, panels = list(group.items()), -(-len(group) // len(SERIES))
        for panel in range(panels):
            part = rolls[panel * len(rolls) // panels : (panel + 1) * len(rolls) // panels]
            chart = chart_of(dict(part))
            height = min(max(window - len(part) - 7, _CURVE_LINES[0]), _CURVE_LINES[-1])
            lines += [[], *legend(chart, width), *line_chart(chart, self.view, width, height)]
        return lines[1:]

    def grids(self) -> list[Grid]:
        if self.is_separate:
            return [self._own_grid(digest) for fields in self.distinct for digest in fields]
        charts = [chart_of(group, _TABLE_ROWS) for group in by_field(self.distinct)]
        return [Grid(self.title), *map(self._shared_grid, charts)]

    def _own_grid(self, digest: Digest) -> Grid:
        chart = chart_of({0: digest}, _TABLE_ROWS)
        (series,) = chart.series
        views: list[View] = ["exactly", "at-least", "at-most"]
        if self.view != "exactly" or digest.outcomes:
            views = [self.view]
        columns = [
            ("", "chance" if digest.outcomes else spelled(v), [cell(series, p) for p in shares])
            for v, shares in zip(views, map(series.shares, views), strict=True)
        ]
        notes = filter(None, [", ".join(figures(digest)), *series.notes, chart.note])
        title = ": ".join(filter(None, (series.name, digest.field)))
        corner = "result" if digest.outcomes else "total"
        return Grid(title, corner, [row.label for row in chart.rows], columns, list(notes))

    def _shared_grid(self, chart: Chart) -> Grid:
        names, notes = [series.name for series in chart.series], series_notes(chart)
        if chart.is_numeric and self.view == "summary":
            return Grid(chart.field, "roll", names, list(summary_columns(chart).values()), notes)
        grid = _row_for_each(chart, self.view)
        if len(names) <= max(len(SERIES), len(chart.rows)):
            titles, *rows = grid.rows()
            columns: list[Column] = [("", name, cells) for name, *cells in rows]
            corner = "total" if chart.is_numeric else "result"
            grid = Grid("", corner, titles[1:], columns)
        title = ": ".join(filter(None, (chart.field, spelled(self.view) * chart.is_numeric)))
        return grid._replace(title=title, notes=list(filter(None, [*notes, chart.note])))


def _row_for_each(chart: Chart, view: View) -> Grid:
    cells = [[cell(s, p) if p else "" for p in s.shares(view)] for s in chart.series]
    pairs = zip(chart.rows, zip(*cells, strict=True), strict=True)
    columns = [("", row.label, column) for row, column in pairs]
    return Grid("", "roll", [series.name for series in chart.series], columns)
