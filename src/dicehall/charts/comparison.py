"""Several rolls side by side."""

from collections.abc import Sequence
from itertools import combinations
from string import ascii_uppercase

from dicehall.charts.curves import by_field
from dicehall.charts.digest import Digest, Duel
from dicehall.charts.lines import SERIES, Line, Role, bar, fitted, flow, paragraph
from dicehall.charts.report import (
    MOST_ROWS,
    USUAL_ROWS,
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
from dicehall.charts.rows import fit_rows
from dicehall.dice.text import printable

MOST_ROLLS = 6


def comparison(rolls: Sequence[Sequence[Digest]], width: int, most_rows: int) -> list[Line]:
    lines: list[Line] = []
    groups = by_field(rolls)
    for group in groups:
        field = next(iter(group.values())).field
        title = paragraph(printable(field), width, "title")
        lines += [
            [],
            *title,
            *_compared(group, width, most_rows if len(groups) == 1 else USUAL_ROWS),
        ]
    return lines[1:]


def _compared(digests: dict[int, Digest], width: int, most_rows: int) -> list[Line]:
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
            lines.append([(f"{' ' if place else ascii_uppercase[index]}  ", _role(index)), *line])
    numbers = [(ascii_uppercase[index], d) for index, d in digests.items() if not d.outcomes]
    lines += [[]] * (len(numbers) > 1)
    for (a, ours), (b, theirs) in combinations(numbers, 2):
        duel = Duel.between(ours, theirs)
        wins, ties, losses = (chance_text(p, duel.samples) for p in duel[:3])
        lines += flow([f"{a} beats {b} {wins}", f"tie {ties}", f"{b} beats {a} {losses}"], width)
    return [*lines, [], *_chart(digests, width, min(most_rows, MOST_ROWS))]


def _role(index: int) -> Role:
    return SERIES[index % len(SERIES)]


def _chart(group: dict[int, Digest], width: int, most_rows: int) -> list[Line]:
    digests = list(group.values())
    rows, note = fit_rows(digests, most_rows)
    shares = [[digest.between(row.low, row.high) for row in rows] for digest in digests]
    cells = [[cell(d, p) if p else "" for p in ps] for d, ps in zip(digests, shares, strict=True)]
    heading, label_width = row_heading(digests[0], rows, width // 2)
    number_width = 2 + max(len(text) for column in cells for text in column)
    bar_width = max(0, min(60, (width - label_width) // len(digests) - number_width - 1))
    tallest = max(map(max, shares))

    header: Line = [(heading.rjust(label_width), "muted")]
    for index in group:
        header.append(
            (ascii_uppercase[index].rjust(number_width) + " " * (bar_width + 1), _role(index))
        )
    lines = [header]
    for place, row in enumerate(rows):
        line: Line = [(fitted(row.label, label_width, right=True), "title")]
        for column, index in enumerate(group):
            drawn = bar(shares[column][place] / tallest, bar_width).ljust(bar_width)
            line += [(cells[column][place].rjust(number_width) + " ", ""), (drawn, _role(index))]
        lines.append(line)
    return lines + paragraph(note, width, "muted")
