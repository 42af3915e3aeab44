"""Panels that give each roll a row, and so take any number. Each gives its height in inches."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicehall.charts.comparison import MOST_BESIDE
from dicehall.charts.curves import Chart, Style, View, chart_over, spelled
from dicehall.charts.digest import Digest
from dicehall.charts.figures import colour, short, tidy
from dicehall.charts.report import cell
from dicehall.charts.rows import even_rows
from dicehall.charts.strips import summary_columns

_MOST_LABELS = 120
_MARGINS = 1.1


def draw_ridges(axes: Axes, group: dict[int, Digest], view: View, inks: Sequence[Any]) -> float:
    rows = even_rows(list(group.values()), 300)
    chart, edges = chart_over(group, rows), [row.low - 0.5 for row in rows] + [rows[-1].high + 0.5]
    for place, (series, ink) in enumerate(zip(chart.series, inks, strict=True)):
        shares = series.shares(view)
        scale, floor = 0.9 / (max(shares) if view == "exactly" else 1), place + 0.45
        axes.stairs([floor - scale * p for p in shares], edges, baseline=floor, fill=True, fc=ink)
    axes.hlines([p + 0.45 for p in range(len(group))], edges[0], edges[-1], "#ccc", lw=0.5)
    about = "each row to its own scale" if view == "exactly" else "each row from 0 to 100%"
    _label_totals(axes, f"probability of {spelled(view)} the total, {about}")
    return _label_rows(axes, chart, 0.5)


def draw_summary(axes: Axes, chart: Chart, style: Style | None, inks: Sequence[Any]) -> float:
    summaries = [series.summary for series in chart.series if series.summary]
    places, means = range(len(summaries)), [summary.mean for summary in summaries]
    if style == "bars":
        spread = {"xerr": [s.stdev for s in summaries], "error_kw": {"lw": 0.9, "ecolor": "#333"}}
        axes.barh(places, means, 0.7, color=inks, **spread)  # type: ignore[arg-type]
        _label_totals(axes, "mean, and one standard deviation each way")
    else:
        lows, highs = [s.low for s in summaries], [s.high for s in summaries]
        axes.hlines(places, lows, highs, colors=inks, lw=1.2, zorder=1)
        starts = [s.lower_quartile for s in summaries]
        widths = [s.upper_quartile - s.lower_quartile for s in summaries]
        axes.barh(places, widths, 0.6, left=starts, color=inks, edgecolor=inks)
        tops, bottoms = [p - 0.3 for p in places], [p + 0.3 for p in places]
        axes.vlines([s.median for s in summaries], tops, bottoms, "#222", lw=1.3)
        axes.plot(means, places, "o", ms=3.5, mfc="white", mec="#222", mew=0.8)
        low, high = chart.reach
        axes.set_xlim(low - (margin := 0.02 * (high - low) + 0.3), high + margin)
        _label_totals(
            axes, "total: the range, the middle half, the median (bar) and the mean (dot)"
        )
    height = _label_rows(axes, chart, 0.36)
    columns, shown = summary_columns(chart), _labelled(chart)
    texts = [f"{columns['mean'][2][p]} ± {columns['stdev'][2][p].lstrip('~')}" for p in shown]
    if "chance" in columns:
        texts = [
            f"{text}   {columns['chance'][2][p]}" for text, p in zip(texts, shown, strict=True)
        ]
    figures = axes.secondary_yaxis("right")
    figures.set_yticks(shown, texts, size=8.5)
    figures.tick_params(length=0)
    figures.spines["right"].set_visible(False)
    heading = " mean ± stdev" + ", chance" * ("chance" in columns)
    axes.text(1, 1.0, heading, transform=axes.transAxes, size=8.5, color="#666", va="bottom")
    return height


def draw_outcomes(axes: Axes, chart: Chart, inks: Sequence[Any]) -> float:
    """Words. A few rolls have their bars side by side, and many a divided bar each."""
    count, labels = len(chart.series), [short(row.label, 40) for row in chart.rows]
    axes.set_xlabel(f"probability ({chart.note})" if chart.note else "probability")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    tidy(axes, "x")
    if count > MOST_BESIDE:
        starts, keys = [0.0] * count, []
        for place in range(len(labels)):
            shares = [series.exactly[place] for series in chart.series]
            ink = colour(place, len(labels))
            keys.append(axes.barh(range(count), shares, 0.8, left=starts, color=ink))
            starts = [start + share for start, share in zip(starts, shares, strict=True)]
        axes.set_xlim(0, 1)
        _key(axes, keys, labels)
        return max(_label_rows(axes, chart, 0.3), _MARGINS + 0.2 * len(labels))
    thickness, keys = 0.8 / count, []
    for place, (series, ink) in enumerate(zip(chart.series, inks, strict=True)):
        heights = [row - 0.4 + thickness * (place + 0.5) for row in range(len(labels))]
        keys.append(axes.barh(heights, series.exactly, thickness, color=ink))
        axes.bar_label(keys[-1], [cell(series, p) for p in series.exactly], padding=3, fontsize=8)
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    if count > 1:
        _key(axes, keys, [short(series.name, 30) for series in chart.series])
    return max(2.6, _MARGINS + len(labels) * (0.1 + 0.16 * count))


def _key(axes: Axes, keys: Sequence[Any], labels: list[str]) -> None:
    axes.legend(keys, labels, frameon=False, fontsize=8.5, loc="upper left", bbox_to_anchor=(1, 1))


def _label_totals(axes: Axes, about: str) -> None:
    axes.set_xlabel(about)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
    tidy(axes, "x")


def _labelled(chart: Chart) -> range:
    return range(0, len(chart.series), -(-len(chart.series) // _MOST_LABELS))


def _label_rows(axes: Axes, chart: Chart, tallest: float) -> float:
    count, shown = len(chart.series), _labelled(chart)
    axes.set_yticks(shown, [short(chart.series[place].name, 36) for place in shown], size=9)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(count - 0.4, -0.6)
    return _MARGINS + len(shown) * max(0.2, min(tallest, 8 / count))
