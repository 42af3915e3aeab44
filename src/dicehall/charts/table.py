"""Odds over the values of one or two names: a row for each value, or a grid."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product, zip_longest
from math import prod
from typing import NamedTuple

from dicehall.chance.odds import Answer, Odds, leaves
from dicehall.charts.curves import Style, View
from dicehall.charts.digest import Digest, share
from dicehall.charts.digesting import float_mean, named
from dicehall.charts.grids import Grid, grid_lines
from dicehall.charts.lines import Line, letter, paragraph, percent, series_role
from dicehall.charts.rolls import RollCharts
from dicehall.dice import DiceError
from dicehall.dice.text import printable

_MOST_OUTCOMES = 30
_MOST_CURVES = 1_000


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
        parts = [letter(self.roll) * lettered, self.field and f"{self.field}:", self.what]
        return " ".join(filter(None, parts))

    def text(self, figure: float) -> str:
        return percent(figure) if self.is_chance else f"{figure:.3f}"


class Tabulation:
    """Points are added with the last axis running fastest. Each takes 8 bytes a column."""

    def __init__(self, axes: Sequence[Axis]) -> None:
        self.axes = axes
        self.expressions: list[str] = []
        self.size = 0
        # The words that each roll and field has given.
        self.words: dict[tuple[int, str], set[str]] = {}
        self.sampled: set[int] = set()
        self._is_capped = False
        self._measures: dict[Measure, float] = {}
        self._columns: dict[Measure, array[float]] = {}
        # Means that no float holds, by measure and point.
        self._large: dict[tuple[Measure, int], int] = {}

    def add(self, rolls: Answer) -> None:
        self.expressions[: len(rolls)] = [text for text, _ in rolls]
        point: dict[Measure, float] = {}
        for roll, (text, whole) in enumerate(rolls):
            for field, odds in leaves(whole):
                if len(odds.words) > _MOST_OUTCOMES:
                    raise DiceError(
                        f"{field or text} has too many outcomes for a table: "
                        f"the limit is {_MOST_OUTCOMES}; --json has none"
                    )
                if not odds.totals:
                    raise DiceError(f"{text} is the empty die, which has no mean; try --view")
                if odds.words:
                    self.words.setdefault((roll, field), set()).update(odds.words)
                if odds.samples is not None:
                    self.sampled.add(self.size)
                self._is_capped |= odds.capped
                point |= _figures(roll, field, odds)
        # An outcome that is new here goes after the one before it, which keeps the rule's order.
        place = 0.0
        for measure in point:
            if measure not in self._measures:
                later = min((p for p in self._measures.values() if p > place), default=place + 2)
                self._measures[measure] = (place + later) / 2
                self._columns[measure] = array("d", [0]) * self.size
            place = self._measures[measure]
        for measure, column in self._columns.items():
            column.append(figure := point.get(measure, 0.0))
            if isinstance(figure, int):
                self._large[measure, self.size] = figure
        self.size += 1

    @property
    def measures(self) -> list[Measure]:
        return sorted(self._measures, key=lambda measure: (measure.roll, self._measures[measure]))

    @property
    def is_lettered(self) -> bool:
        return len(self.expressions) > 1

    @property
    def notes(self) -> list[str]:
        sampled = ["Figures marked ~ are sampled, not exact."] * bool(self.sampled)
        return sampled + ["The cap on explosions moves some of these figures."] * self._is_capped

    def figure(self, measure: Measure, place: int) -> float:
        return self._large.get((measure, place), self._columns[measure][place])

    def column(self, measure: Measure) -> list[float]:
        return [self.figure(measure, place) for place in range(self.size)]

    def cells(self, measure: Measure) -> list[str]:
        figures = enumerate(self.column(measure))
        return ["~" * (place in self.sampled) + measure.text(figure) for place, figure in figures]

    def lines(self, width: int, rows: int) -> list[Line]:
        lines: list[Line] = []
        for index, expression in enumerate(self.expressions):
            start = f"{letter(index)}  " * self.is_lettered
            for line in paragraph(printable(expression), width - len(start), "title"):
                lines.append([(start, series_role(index)), *line])
                start = " " * len(start)
        lines += [line for note in self.notes for line in paragraph(note, width, "miss")]
        for grid in self._tables():
            lines += [[]] * bool(grid.title) + paragraph(printable(grid.title), width, "hit")
            lines += grid_lines(grid, width)
        return lines

    def grids(self) -> list[Grid]:
        titles = [f"{letter(i)}: " * self.is_lettered + e for i, e in enumerate(self.expressions)]
        return [Grid("; ".join(titles), notes=self.notes), *self._tables()]

    def _tables(self) -> list[Grid]:
        down, *others = self.axes
        if not others:
            columns = [(self._heading(m), m.what, self.cells(m)) for m in self.measures]
            return [Grid("", down.name, down.values, columns)]
        grids, across = [], others[0]
        for measure in self.measures:
            cells, size = self.cells(measure), len(across.values)
            columns = [(across.name, v, cells[i::size]) for i, v in enumerate(across.values)]
            grids.append(Grid(measure.title(self.is_lettered), down.name, down.values, columns))
        return grids

    def _heading(self, measure: Measure) -> str:
        return f"{letter(measure.roll) * self.is_lettered} {measure.field}".strip()


def family(
    axes: Sequence[Axis], points: Iterable[list[list[Digest]]], view: View, style: Style | None
) -> RollCharts:
    """In place of a table, a whole curve for each roll at each point, named by its values."""
    if prod(len(axis.values) for axis in axes) > _MOST_CURVES:
        raise DiceError(f"too many curves to draw: the limit is {_MOST_CURVES:,}")
    by_point, titles = [], {}
    for values, rolls in zip(product(*(axis.values for axis in axes)), points, strict=True):
        where = ", ".join(f"{axis.name}={v}" for axis, v in zip(axes, values, strict=True))
        titles = {fields[0].name or fields[0].expression: None for fields in rolls}
        # With one roll, the values are name enough.
        by_point.append([named(fields, where, keep_name=len(rolls) > 1) for fields in rolls])
    curves = [roll for rolls in zip_longest(*by_point) for roll in rolls if roll]
    return RollCharts(curves, view, style, True, next(iter(titles)) if len(titles) == 1 else "")


def _figures(roll: int, field: str, odds: Odds) -> dict[Measure, float]:
    def near(chance: Fraction) -> float:
        return share(*chance.as_integer_ratio())

    if (chance := odds.chance) is not None:
        return {Measure(roll, field, "chance", True): near(chance)}
    if odds.is_truth:
        return {Measure(roll, field, "yes", True): near(odds.between(1, None))}
    if not odds.words:
        return {Measure(roll, field, "mean", False): float_mean(odds.moments.mean)}
    return {
        Measure(roll, field, odds.words[index] or '""', True): share(weight, odds.whole)
        for index, weight in odds.weighted()
    }
