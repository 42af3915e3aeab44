"""Several rolls side by side."""

from collections.abc import Sequence
from itertools import combinations
from string import ascii_uppercase

from dicehall.chance.digest import Digest, Duel
from dicehall.chance.lines import SERIES, Line, Role, bar, flow, paragraph
from dicehall.chance.report import (
    MOST_ROWS,
    cell,
    chance_text,
    figures,
    sampling_note,
    stake_line,
)
from dicehall.chance.rows import fit_rows
from dicehall.dice.text import printable

MOST_ROLLS = 6


def comparison(digests: Sequence[Digest], width: int, most_rows: int) -> list[Line]:
    lines: list[Line] = []
    for index, digest in enumerate(digests):
        about = [
            *paragraph(printable(digest.expression), width - 3, "title"),
            *paragraph(sampling_note(digest), width - 3, "miss"),
            *flow(figures(digest), width - 3),
            *paragraph(stake_line(digest), width - 3, "hit"),
        ]
        for place, line in enumerate(about):
            lines.append([(f"{' ' if place else ascii_uppercase[index]}  ", _role(index)), *line])
    lines.append([])
    for (a, ours), (b, theirs) in combinations(zip(ascii_uppercase, digests, strict=False), 2):
        duel = Duel.between(ours, theirs)
        wins, ties, losses = (chance_text(p, duel.samples) for p in duel[:3])
        lines += flow([f"{a} beats {b} {wins}", f"tie {ties}", f"{b} beats {a} {losses}"], width)
    return [*lines, [], *_chart(digests, width, min(most_rows, MOST_ROWS))]


def _role(index: int) -> Role:
    return SERIES[index % len(SERIES)]


def _chart(digests: Sequence[Digest], width: int, most_rows: int) -> list[Line]:
    rows, note = fit_rows(digests, most_rows)
    shares = [[digest.between(row.low, row.high) for row in rows] for digest in digests]
    cells = [[cell(d, p) if p else "" for p in ps] for d, ps in zip(digests, shares, strict=True)]
    label_width = max(len("total"), *(len(row.label) for row in rows))
    number_width = 2 + max(len(text) for column in cells for text in column)
    bar_width = max(0, min(60, (width - label_width) // len(digests) - number_width - 1))
    tallest = max(map(max, shares))

    header: Line = [("total".rjust(label_width), "muted")]
    for index in range(len(digests)):
        header.append(
            (ascii_uppercase[index].rjust(number_width) + " " * (bar_width + 1), _role(index))
        )
    lines = [header]
    for place, row in enumerate(rows):
        line: Line = [(row.label.rjust(label_width), "title")]
        for index in range(len(digests)):
            drawn = bar(shares[index][place] / tallest, bar_width).ljust(bar_width)
            line += [(cells[index][place].rjust(number_width) + " ", ""), (drawn, _role(index))]
        lines.append(line)
    return lines + paragraph(note, width, "muted")
