"""A picture of one view of some rolls: a panel for each field."""

from itertools import pairwise
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicehall.charts.curves import Chart, Series, View, by_field, chart_of, landmarks, spelled
from dicehall.charts.digest import Digest, share_interval
from dicehall.charts.figures import MOST_PANELS, PALETTE, colour, short, tidy
from dicehall.charts.lines import letter
from dicehall.charts.notebook import COLOURS
from dicehall.charts.report import figures, role
from dicehall.charts.rolls import RollCharts
from dicehall.charts.row_plots import draw_outcomes, draw_ridges, draw_summary
from dicehall.charts.strips import series_notes

_BARS, _WORD_BARS = 150, 30
# Bars of several rolls share a panel up to here, and past it each roll has a row.
_MOST_GROUPED, _MOST_GROUPED_BARS = 4, 120
_MOST_DESCRIBED, _MOST_NAMED = 4, 60
_LEGEND_LETTERS = 125
_MOST_NOTES = 4


def draw_rolls(figure: Figure, shown: RollCharts) -> None:
    rolls = shown.distinct
    groups = by_field(rolls)[:MOST_PANELS]
    layout = figure.add_gridspec(len(groups))
    panels = [figure.add_subfigure(layout[place]) for place in range(len(groups))]
    heights = [
        _Panel(panel, group, shown, len(rolls)).draw(4.6 - 1.4 * (len(groups) > 1))
        for panel, group in zip(panels, groups, strict=True)
    ]
    layout.set_height_ratios(heights)
    figure.set_figheight(sum(heights))


class _Panel:
    def __init__(
        self, panel: SubFigure, group: dict[int, Digest], shown: RollCharts, rolls: int
    ) -> None:
        self._panel, self._group, self._shown = panel, group, shown
        self._axes: Axes = panel.add_subplot()
        self._colours = [colour(roll, rolls) for roll in group]

    def draw(self, usual_height: float) -> float:
        """Gives the height that it needs, in inches."""
        axes, group, view = self._axes, self._group, self._shown.view
        style = self._shown.style or ("bars" if len(group) == 1 else "lines")
        is_words = bool(next(iter(group.values())).outcomes)
        chart = chart_of(group, _WORD_BARS if is_words else _BARS if style == "bars" else 500)
        self._title(chart)
        is_grouped = len(group) <= _MOST_GROUPED and not is_words
        if is_words:
            height = draw_outcomes(axes, chart, self._colours)
        elif view == "summary":
            height = draw_summary(axes, chart, self._shown.style, self._colours)
        elif style == "lines":
            return usual_height + self._lines(chart, view)
        elif len(group) == 1 or (is_grouped and len(group) * len(chart.axis) <= _MOST_GROUPED_BARS):
            return usual_height + self._bars(chart, view)
        else:
            height = draw_ridges(axes, group, view, self._colours)
        return height + self._notes(chart)

    def _title(self, chart: Chart) -> None:
        names = "  against  ".join(short(series.name, 60) for series in chart.series)
        if len(chart.series) > 1 and len(names) > 80:
            names = f"{len(chart.series):,} rolls"
        title = ":  ".join(filter(None, (chart.field, self._shown.title or names)))
        self._axes.set_title(short(title, 85), loc="left", weight="bold")

    def _lines(self, chart: Chart, view: View) -> float:
        axes, count = self._axes, len(chart.series)
        curves = [chart.points(series, view) for series in chart.series]
        for series, curve, ink in zip(chart.series, curves, self._colours, strict=True):
            totals, shares = [x for x, _ in curve], [y for _, y in curve]
            is_dotted = len(curve) == 1 or (count <= len(PALETTE) and len(chart.axis) <= 70)
            width = 1.6 if count <= len(PALETTE) else 1.1
            axes.plot(totals, shares, marker="o" * is_dotted, ms=3, color=ink, lw=width)
            if view == "exactly" and count <= _MOST_DESCRIBED:
                axes.fill_between(totals, shares, color=ink, alpha=0.15, lw=0)
            self._intervals(series, totals, shares, ink)
        self._label_axes(chart, view)
        if len(PALETTE) < count <= _MOST_NAMED:
            self._letter(chart, curves, view)
        return self._legend(chart)

    def _letter(self, chart: Chart, curves: list[list[tuple[float, float]]], view: View) -> None:
        """Each letter goes on its curve, at the best point that is clear of the others."""
        axes, taken = self._axes, list[tuple[float, float]]()
        (left, right), (_, top) = axes.get_xlim(), axes.get_ylim()
        halo = [withStroke(linewidth=2.5, foreground="white")]
        for turn, (series, curve) in enumerate(zip(chart.series, curves, strict=True)):
            for x, y in landmarks(curve, view, turn):
                across, up = 48 * x / (right - left), 30 * y / top
                if all(abs(across - a) > 1 or abs(up - b) > 1 for a, b in taken):
                    taken.append((across, up))
                    name = letter(series.roll)
                    axes.text(x, y, name, size=7, ha="center", va="center", path_effects=halo)
                    break

    def _bars(self, chart: Chart, view: View) -> float:
        rows, count = [chart.rows[place] for place in chart.axis], len(chart.series)
        centres = [(row.low + row.high) / 2 for row in rows]
        width = 0.86 * min((b - a for a, b in pairwise(centres)), default=1) / count
        for place, (series, ink) in enumerate(zip(chart.series, self._colours, strict=True)):
            totals = [centre + width * (place - (count - 1) / 2) for centre in centres]
            shares = series.shares(view)[chart.axis.start : chart.axis.stop]
            if count == 1:
                ink = [COLOURS[role(self._group[series.roll], row)] for row in rows]
            self._axes.bar(totals, shares, width, color=ink)
            self._intervals(series, totals, shares, "#333")
        self._label_axes(chart, view)
        return self._legend(chart)

    def _intervals(self, series: Series, totals: list[float], ps: list[float], ink: str) -> None:
        if series.samples is not None and ps:
            lows, highs = zip(*(share_interval(p, series.samples) for p in ps), strict=True)
            self._axes.vlines(totals, lows, highs, color=ink, linewidth=0.8)

    def _label_axes(self, chart: Chart, view: View) -> None:
        axes, widest = self._axes, max(map(abs, chart.reach))
        axes.set_xlabel(f"total ({chart.note})" if chart.note else "total")
        axes.set_ylabel(f"probability of {spelled(view)} the total")
        axes.set_ylim(bottom=0)
        locator = MaxNLocator(20 if widest < 1000 else 8, integer=True, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_locator(locator)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        tidy(axes)

    def _legend(self, chart: Chart) -> float:
        """A few rolls have their figures, and many only their names. Gives its height."""
        count = len(chart.series)
        if count <= _MOST_DESCRIBED:
            labels = [self._described(series) for series in chart.series]
            places, columns = range(count), 1
        else:
            places = range(0, count, -(-count // _MOST_NAMED))
            labels = [self._named(chart.series[place], count) for place in places]
            columns = max(1, min(6, _LEGEND_LETTERS // (8 + max(map(len, labels)))))
        keys = [Line2D([], [], color=self._colours[p], lw=3 * (count > 1)) for p in places]
        if count > _MOST_DESCRIBED and (notes := _note_text(chart)):
            self._axes.set_xlabel(f"{self._axes.get_xlabel()}\n{notes}")
        self._panel.legend(
            keys, labels, loc="outside lower left", frameon=False, fontsize=8.5, ncols=columns
        )
        return 0.19 * -(-sum(1 + label.count("\n") for label in labels) // columns)

    def _described(self, series: Series) -> str:
        about = ", ".join(figures(self._group[series.roll]))
        return "\n".join([short(series.name, 100), about, *series.notes])

    def _named(self, series: Series, count: int) -> str:
        start = f"{letter(series.roll)}  " * (len(PALETTE) < count <= _MOST_NAMED)
        mean = f"  (mean {series.summary.mean:.4g})" if series.summary else ""
        return start + short(series.name, 40) + mean * (count <= len(PALETTE))

    def _notes(self, chart: Chart) -> float:
        if notes := _note_text(chart):
            self._axes.set_xlabel(f"{self._axes.get_xlabel()}\n{notes}")
        return 0.19 * len(notes.splitlines())


def _note_text(chart: Chart) -> str:
    return "\n".join(fill(short(note, 300), 110) for note in series_notes(chart)[:_MOST_NOTES])
