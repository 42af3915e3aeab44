"""A few rolls side by side, each with its bars."""

from itertools import combinations

from dicehall.charts.curves import Chart, View, spelled
from dicehall.charts.digest import Digest, Duel
from dicehall.charts.lines import Line, bar, fitted, flow, letter, paragraph, series_role
from dicehall.charts.report import (
    cap_note,
    cell,
    chance_text,
    condition_note,
    figures,
    row_heading,
    sampling_note,
    stake_line,
    tail_note,
)
from dicehall.dice.text import printable

# With more, the bars would be too short to read.
MOST_BESIDE = 6


def introduced(digests: dict[int, Digest], width: int) -> list[Line]:
    """Each roll under its letter, and how often each beats the others."""
    lines: list[Line] = []
    for index, digest in digests.items():
        about = [
            *paragraph(printable(digest.expression), width - 3, "title"),
            *paragraph(sampling_note(digest), width - 3, "miss"),
            *paragraph(condition_note(digest), width - 3, "muted"),
            *flow(figures(digest), width - 3),
            *paragraph(cap_note(digest.capped, digest.uncapped_mean), width - 3, "miss"),
            *paragraph(tail_note(digest), width - 3, "muted"),
            *paragraph(stake_line(digest), width - 3, "hit"),
        ]
        for place, line in enumerate(about):
            lines.append([(("" if place else letter(index)).ljust(3), series_role(index)), *line])
    numbers = [(letter(index), d) for index, d in digests.items() if not d.outcomes]
    lines += [[]] * (len(numbers) > 1)
    for (a, ours), (b, theirs) in combinations(numbers, 2):
        duel = Duel.between(ours, theirs)
        wins, ties, losses = (chance_text(p, duel.samples) for p in duel[:3])
        lines += flow([f"{a} beats {b} {wins}", f"tie {ties}", f"{b} beats {a} {losses}"], width)
    return lines


def bars_beside(chart: Chart, first: Digest, view: View, width: int) -> list[Line]:
    shares = [series.shares(view) for series in chart.series]
    cells = [[cell(s, p) if p else "" for p in s.shares(view)] for s in chart.series]
    heading, label_width = row_heading(first, chart.rows, width // 2)
    if view != "exactly" and chart.is_numeric:
        heading, label_width = spelled(view), max(label_width, len(view))
    number_width = 2 + max(len(text) for column in cells for text in column)
    bar_width = max(0, min(60, (width - label_width) // len(shares) - number_width - 1))
    tallest = max(map(max, shares))

    header: Line = [(heading.rjust(label_width), "muted")]
    for series in chart.series:
        title = letter(series.roll).rjust(number_width) + " " * (bar_width + 1)
        header.append((title, series_role(series.roll)))
    lines = [header]
    for place, row in enumerate(chart.rows):
        line: Line = [(fitted(row.label, label_width, right=True), "title")]
        for column, series in enumerate(chart.series):
            drawn = bar(shares[column][place] / tallest, bar_width).ljust(bar_width)
            number = cells[column][place].rjust(number_width)
            line += [(number + " ", ""), (drawn, series_role(series.roll))]
        lines.append(line)
    return lines + paragraph(chart.note, width, "muted")
