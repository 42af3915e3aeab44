"""Any number of rolls in a terminal: a row for each, over one axis."""

from collections.abc import Sequence

from dicehall.charts.axes import Scale, ruler
from dicehall.charts.curves import Chart, Series, Style, Summary, View, chart_over, spelled
from dicehall.charts.digest import Digest
from dicehall.charts.grids import Column
from dicehall.charts.lines import Line, bar, fitted, letter, paragraph, series_role
from dicehall.charts.report import cell
from dicehall.charts.rows import even_rows
from dicehall.dice.text import display_width

_LEVELS = " ▁▂▃▄▅▆▇█"
_WIDEST_STRIP, _WIDEST_BAR = 120, 4
_SHORTEST_STRIP = 24
# Under this part of the tallest, a bar would only make a floor for the others.
_UNSEEN = 1 / 200


def summary_columns(chart: Chart) -> dict[str, Column]:
    """By title. A sampled roll's figures are marked ~."""
    texts = [(s, _summary_texts(s, s.summary)) for s in chart.series if s.summary]
    titles = dict.fromkeys(title for _, own in texts for title in own)
    return {title: ("", title, [own.get(title, "") for _, own in texts]) for title in titles}


def _summary_texts(series: Series, summary: Summary) -> dict[str, str]:
    about = "~" * (series.samples is not None)
    texts = {
        "mean": f"{about}{summary.mean:.2f}",
        "stdev": f"{about}{summary.stdev:.2f}",
        "min": str(summary.low),
        "25%": f"{about}{summary.lower_quartile}",
        "median": f"{about}{summary.median}",
        "75%": f"{about}{summary.upper_quartile}",
        "max": str(summary.high),
    }
    return texts if summary.chance is None else texts | {"chance": cell(series, summary.chance)}


def series_notes(chart: Chart) -> list[str]:
    """What must be said of some of the rolls. A stake's chance has a column instead."""
    names: dict[str, list[str]] = {}
    for series in chart.series:
        for note in series.notes:
            if not note.startswith("chance of"):
                names.setdefault(note, []).append(series.name)
    return [
        note if len(each) == len(chart.series) else f"{', '.join(each)}: {note}"
        for note, each in names.items()
    ]


def legend(chart: Chart, width: int) -> list[Line]:
    """Each roll's letter and name, with its figures."""
    room = len(letter(chart.series[-1].roll))
    names = [f"{letter(series.roll):{room}}  {series.name}" for series in chart.series]
    return _table(chart, names, ("mean", "chance", "stdev", "median"), width)


def strips(group: dict[int, Digest], view: View, width: int, height: int) -> list[Line]:
    """Upright bars. Each roll is as tall as its row, which is one line if there are many."""
    lines = _named(chart_over(group, []), ("mean", "chance"), width * 2 // 5)
    used = _width(lines[0]) + 2
    room = min(_WIDEST_STRIP, width - used)
    rows = even_rows(list(group.values()), room)
    chart, each = chart_over(group, rows), min(_WIDEST_BAR, room // len(rows))
    tall = max(1, min(3, height // len(group)))

    title = spelled(view) + (", each to its own scale" if view == "exactly" else ", 0 to 100%")
    drawn: list[Line] = [[*lines[0], ("  " + fitted(title, room), "muted")]]
    for series, figures in zip(chart.series, lines[1:], strict=True):
        shares = series.shares(view)
        tallest = max(shares) if view == "exactly" else 1
        # An eighth of a line is left free, to part one roll from the next.
        heights = [round((8 * tall - 1) * p / tallest) or p > _UNSEEN * tallest for p in shares]
        for level in reversed(range(tall)):
            bars = "".join(_LEVELS[max(0, min(8, h - 8 * level))] * each for h in heights)
            start: Line = [(" " * used, "")] if level else [*figures, ("  ", "")]
            drawn.append([*start, (bars, series_role(series.roll % 2))])
    first, last = ((row.low + row.high) / 2 for row in (rows[0], rows[-1]))
    axis = ruler(Scale(first, last, each * (len(rows) - 1) + 1))
    drawn += [[(" " * (used + (each - 1) // 2) + text, "muted")] for text in axis]
    grouped = rows[0].high - rows[0].low + 1
    return drawn + paragraph(f"totals are grouped in {grouped:,}s" * (grouped > 1), width, "muted")


def summary_lines(chart: Chart, style: Style | None, width: int) -> list[Line]:
    """Each roll's figures, and a box plot, or with bars its mean."""
    titles = ("mean", "chance", "stdev", "min", "max", "median")
    lines = _named(chart, titles, max(width - _SHORTEST_STRIP - 2, width * 3 // 5))
    used = _width(lines[0]) + 2
    room = min(_WIDEST_STRIP, width - used)
    if room < _SHORTEST_STRIP // 3:
        return lines
    summaries = [series.summary for series in chart.series if series.summary]
    if style == "bars":
        means = [0, *(summary.mean for summary in summaries)]
        scale, about = Scale(min(means), max(means), room), "bars show the mean"
        pictures = [_mean_bar(summary.mean, scale) for summary in summaries]
    else:
        scale, about = Scale(*chart.reach, room), "boxes hold the middle half, and mark the median"
        pictures = [_box(summary, scale) for summary in summaries]
    for line, series, picture in zip(lines[1:], chart.series, pictures, strict=True):
        line.append(("  " + picture, series_role(series.roll % 2)))
    lines += [[(" " * used + text, "muted")] for text in ruler(scale)]
    return lines + paragraph(about, width, "muted")


def _mean_bar(mean: float, scale: Scale) -> str:
    start = scale.place(min(0, mean))
    return " " * start + bar(abs(mean) / (scale.high - scale.low or 1), scale.size - 1)


def _box(summary: Summary, scale: Scale) -> str:
    """A whisker that runs off the axis has no end mark."""
    ranks = summary.lower_quartile, summary.median, summary.upper_quartile
    low, lower, median, upper, high = map(scale.place, (summary.low, *ranks, summary.high))
    marks = {low: "├", high: "┤"} | dict.fromkeys(range(lower, upper + 1), "▒") | {median: "█"}
    return "".join(marks.get(x, "─" if low < x < high else " ") for x in range(scale.size))


def _named(chart: Chart, titles: Sequence[str], width: int) -> list[Line]:
    return _table(chart, [series.name for series in chart.series], titles, width, alternate=True)


def _table(
    chart: Chart, names: list[str], titles: Sequence[str], width: int, alternate: bool = False
) -> list[Line]:
    """Names, and as many of these figures as leave them room, the first being the most wanted."""
    columns = summary_columns(chart)
    widths = {t: 2 + max(map(len, (t, *columns[t][2]))) for t in titles if t in columns}
    longest = max(map(display_width, names))
    while len(widths) > 1 and sum(widths.values()) + min(longest, width // 2) > width:
        widths.popitem()
    room = max(4, min(longest, width - sum(widths.values())))
    shown = [title for title in columns if title in widths]
    lines: list[Line] = [[(" " * room + "".join(t.rjust(widths[t]) for t in shown), "muted")]]
    for place, (series, name) in enumerate(zip(chart.series, names, strict=True)):
        figures = "".join(columns[title][2][place].rjust(widths[title]) for title in shown)
        role = series_role(series.roll % 2 if alternate else series.roll)
        lines.append([(_elided(name, room), role), (figures, "")])
    return lines


def _elided(name: str, width: int) -> str:
    """Cut in the middle, since the names of a family often differ only at their ends."""
    if display_width(name) <= width:
        return fitted(name, width)
    end = fitted(name[::-1], width // 2 + 1).rstrip(" …")[::-1]
    return fitted(name, width - display_width(end)) + end


def _width(line: Line) -> int:
    return sum(display_width(text) for text, _ in line)
