"""Odds over the values of one or two names: a row for each value, or a grid."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from dicehall.charts.digest import Digest
from dicehall.charts.lines import SERIES, Line, fitted, paragraph, percent
from dicehall.dice.text import display_width, printable

_MOST_OUTCOMES = 30
_WIDEST_TITLE = 22


class Axis(NamedTuple):
    name: str
    values: tuple[str, ...]


class Measure(NamedTuple):
    """One column: a stake's chance, a mean, or the chance of one outcome."""

    roll: int
    field: str
    what: str
    is_chance: bool

    def title(self, lettered: bool) -> str:
        parts = [ascii_uppercase[self.roll] * lettered, self.field and f"{self.field}:", self.what]
        return " ".join(filter(None, parts))

    def text(self, figure: float) -> str:
        return percent(figure) if self.is_chance else f"{figure:.3f}"


class Tabulation:
    """Points are added with the last axis running fastest."""

    def __init__(self, axes: Sequence[Axis]) -> None:
        self.axes = axes
        self.expressions: list[str] = []
        self.points: list[dict[Measure, float]] = []
        self.sampled: set[int] = set()
        self.capped = False
        self._measures: dict[Measure, float] = {}

    def add(self, rolls: Sequence[Sequence[Digest]]) -> None:
        self.expressions = [fields[0].expression for fields in rolls]
        point: dict[Measure, float] = {}
        for roll, fields in enumerate(rolls):
            if fields[0].samples is not None:
                self.sampled.add(len(self.points))
            for digest in fields:
                point |= _figures(roll, digest)
                self.capped |= digest.capped
        # An outcome that is new here goes after the one before it, which keeps the rule's order.
        place = 0.0
        for measure in point:
            later = min((p for p in self._measures.values() if p > place), default=place + 2)
            place = self._measures.setdefault(measure, (place + later) / 2)
        self.points.append(point)

    @property
    def measures(self) -> list[Measure]:
        return sorted(self._measures, key=lambda measure: (measure.roll, self._measures[measure]))

    @property
    def is_lettered(self) -> bool:
        return len(self.expressions) > 1

    def column(self, measure: Measure) -> list[float]:
        return [point.get(measure, 0.0) for point in self.points]

    def cells(self, measure: Measure) -> list[str]:
        figures = enumerate(self.column(measure))
        return ["~" * (place in self.sampled) + measure.text(figure) for place, figure in figures]


def _figures(roll: int, digest: Digest) -> dict[Measure, float]:
    if digest.chance is not None:
        return {Measure(roll, digest.field, "chance", True): digest.chance}
    if digest.is_truth:
        return {Measure(roll, digest.field, "yes", True): digest.at_least(1)}
    if not digest.words:
        return {Measure(roll, digest.field, "mean", False): digest.mean}
    if len(digest.words) > _MOST_OUTCOMES:
        raise TooManyOutcomesError(digest.field or digest.expression, _MOST_OUTCOMES)
    pairs = zip(digest.words, digest.exactly, strict=True)
    return {Measure(roll, digest.field, words or '""', True): p for words, p in pairs}


class TooManyOutcomesError(Exception):
    """What has them, and the most that a table takes."""


def table_lines(table: Tabulation, width: int) -> list[Line]:
    lines: list[Line] = []
    for index, expression in enumerate(table.expressions):
        letter = f"{ascii_uppercase[index]}  " * table.is_lettered
        for line in paragraph(printable(expression), width - len(letter), "title"):
            lines.append([(letter, SERIES[index % len(SERIES)]), *line])
            letter = " " * len(letter)
    if table.sampled:
        lines += paragraph("Figures marked ~ are sampled, not exact.", width, "miss")
    if table.capped:
        lines += paragraph("The cap on explosions moves some of these figures.", width, "miss")
    down, *others = table.axes
    if not others:
        columns = [(_heading(table, m), m.what, table.cells(m)) for m in table.measures]
        return lines + _blocks(down, columns, width)
    across = others[0]
    for measure in table.measures:
        cells, size = table.cells(measure), len(across.values)
        columns = [(across.name, value, cells[i::size]) for i, value in enumerate(across.values)]
        lines += [[], *paragraph(printable(measure.title(table.is_lettered)), width, "hit")]
        lines += _blocks(down, columns, width)
    return lines


def _heading(table: Tabulation, measure: Measure) -> str:
    return f"{ascii_uppercase[measure.roll] * table.is_lettered} {measure.field}".strip()


def _blocks(down: Axis, columns: list[tuple[str, str, list[str]]], width: int) -> list[Line]:
    """Each column has a heading that it may share with its neighbours, a title and its cells.

    Those that do not fit go on in a block below.
    """
    labels = min(_WIDEST_TITLE, max(map(display_width, (down.name, *down.values))))
    blocks: list[list[Line]] = []
    used, last_heading = width, ""
    for place, (heading, title, cells) in enumerate(columns):
        room = 2 + max(min(_WIDEST_TITLE, display_width(title)), *map(len, cells))
        is_alone = all(
            other[0] != heading
            for other in columns[max(0, place - 1) : place + 2]
            if other is not columns[place]
        )
        room = max(room, 2 + min(_WIDEST_TITLE, display_width(heading)) * is_alone)
        if used + room > width:
            rows: list[Line] = [
                [(fitted(value, labels, right=True), "title")] for value in down.values
            ]
            blocks.append(
                [[("", "muted")], [(fitted(down.name, labels, right=True), "muted")], *rows]
            )
            used, last_heading = labels, ""
        over, titles, *rows = blocks[-1]
        if heading != last_heading:
            start = used + (room - display_width(heading) if is_alone else 2)
            over[0] = (fitted(over[0][0], max(used + 2, start)) + printable(heading), "muted")
        titles.append(("  " + fitted(title, room - 2, right=True), "muted"))
        for row, cell in zip(rows, cells, strict=True):
            row.append((cell.rjust(room), ""))
        used, last_heading = used + room, heading
    lines = [line for block in blocks for line in ([], *block) if line != [("", "muted")]]
    return lines[1:]
