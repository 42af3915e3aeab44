"""A picture of a table: lines over one name, or heat maps over two names or two fields."""

from collections.abc import Sequence
from math import isnan, nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dicehall.charts.figures import MOST_PANELS, colour, short, tidy
from dicehall.charts.joint import JointTable
from dicehall.charts.lines import letter
from dicehall.charts.table import Axis, Measure, Tabulation

_MOST_TICKS = 25
_MOST_TITLES = 8
_MOST_LABELLED_CELLS = 260
_DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3)))


def draw_table(figure: Figure, table: Tabulation) -> None:
    panels: dict[object, list[Measure]] = {}
    for measure in table.measures:
        key = measure if len(table.axes) > 1 else (measure.field, measure.is_chance)
        panels.setdefault(key, []).append(measure)
    shown = list(panels.values())[:MOST_PANELS]
    names = [f"{letter(i)}: " * table.is_lettered + e for i, e in enumerate(table.expressions)]
    if len(names) > _MOST_TITLES:
        names[_MOST_TITLES - 1 :] = [f"and {len(names) - _MOST_TITLES + 1} more"]
    _title(figure, names + ["Some points are sampled, not exact."] * bool(table.sampled))
    figure.set_figheight(0.8 + 0.2 * len(names) + 3.6 * len(shown))
    for (axes,), measures in zip(figure.subplots(len(shown), squeeze=False), shown, strict=True):
        if len(table.axes) == 1:
            _lines(axes, table, measures)
            continue
        figures, size = table.column(measures[0]), len(table.axes[1].values)
        rows = [figures[start : start + size] for start in range(0, len(figures), size)]
        _heat_map(axes, rows, table.axes, measures[0].is_chance)
        axes.set_title(short(measures[0].title(table.is_lettered), 80), loc="left")


def draw_joint(figure: Figure, table: JointTable) -> None:
    down, across, shares, notes = table.cells()
    _title(figure, [table.odds.expression, *notes])
    pairs = zip(table.odds.fields, (down, across), strict=True)
    sides = [Axis(field, tuple(row.label for row in rows)) for field, rows in pairs]
    figure.set_figheight(min(7, 2.2 + 0.3 * len(down)))
    # What cannot happen is left blank.
    possible = [[share or nan for share in row[:-1]] for row in shares[:-1]]
    _heat_map(figure.add_subplot(), possible, sides, is_chance=True)


def _title(figure: Figure, lines: list[str]) -> None:
    figure.suptitle("\n".join(short(line, 85) for line in lines), x=0.01, ha="left", weight="bold")


def _lines(axes: Axes, table: Tabulation, measures: list[Measure]) -> None:
    outcomes = list(dict.fromkeys(measure.what for measure in measures))
    by_outcome, rolls, keys = len(outcomes) > 1, len(table.expressions), []
    for measure in measures:
        ink = colour(measure.roll, rolls)
        if by_outcome:
            ink = colour(outcomes.index(measure.what), len(outcomes))
        dashes = _DASHES[measure.roll % len(_DASHES) if by_outcome else 0]
        dot = "o" * (table.size <= 100)
        keys += axes.plot(table.column(measure), marker=dot, markersize=3, color=ink, ls=dashes)
    axes.set_title(measures[0].field, loc="left")
    axes.set_ylabel("probability" if measures[0].is_chance else "mean")
    if measures[0].is_chance:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_ylim(bottom=0)
    if len(measures) > 1:
        labels = [short(m._replace(field="").title(table.is_lettered), 40) for m in measures]
        layout: dict[str, Any] = {
            "loc": "upper left",
            "bbox_to_anchor": (1, 1),
            "ncols": -(-len(keys) // 16),
        }
        axes.legend(keys, labels, frameon=False, fontsize=8.5, **layout)
    _label(axes.xaxis, table.axes[0])
    tidy(axes)


def _heat_map(axes: Axes, rows: list[list[float]], sides: Sequence[Axis], is_chance: bool) -> None:
    cells = {(x, y): f for y, row in enumerate(rows) for x, f in enumerate(row) if not isnan(f)}
    least, most, size = min(cells.values()), max(cells.values()), len(rows[0])
    image = axes.imshow(rows, aspect="auto", cmap="YlOrBr")
    axes.figure.colorbar(image, format=PercentFormatter(1) if is_chance else None)
    if len(cells) <= _MOST_LABELLED_CELLS and max(size, len(rows)) <= 24:
        form = ".3g" if not is_chance else ".1%" if most < 0.5 else ".0%"
        for (x, y), figure in cells.items():
            ink = "white" if figure > least + 0.6 * (most - least) else "black"
            font = 7 if size <= 20 else 6
            axes.text(x, y, f"{figure:{form}}", ha="center", va="center", color=ink, size=font)
    _label(axes.yaxis, sides[0])
    _label(axes.xaxis, sides[1])


def _label(ruler: Ruler, axis: Axis) -> None:
    places = range(0, len(axis.values), -(-len(axis.values) // _MOST_TICKS))
    ruler.set_ticks(places, [short(axis.values[place], 16) for place in places])
    ruler.set_label_text(short(axis.name, 60))
