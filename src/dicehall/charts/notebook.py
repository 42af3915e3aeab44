"""A chart for Jupyter, in plain HTML so that it needs no plotting package."""

from collections.abc import Iterable, Sequence
from html import escape

from dicehall.charts.digest import Digest
from dicehall.charts.grids import html_row
from dicehall.charts.lines import Line
from dicehall.charts.report import (
    cap_note,
    cell,
    condition_note,
    figures,
    role,
    sampling_note,
    stake_line,
    tail_note,
)
from dicehall.charts.rows import fit_rows
from dicehall.dice.text import printable

COLOURS = {
    "bar": "#d9a030",
    "hit": "#2f9e5b",
    "miss": "#c8584c",
    "rival": "#3f86d0",
    "third": "#9467d0",
    "sixth": "#22a0a8",
    "muted": "#888888",
}
_ROWS = 40
_BAR_PIXELS = 320


def html_chart(fields: Sequence[Digest]) -> str:
    """Of one roll, from the Digest of each of its fields."""
    return f"<b>{escape(printable(fields[0].expression))}</b>{''.join(map(_field, fields))}"


def html_cell(content: str) -> str:
    # The class keeps MathJax from reading a label's dollar signs as formulae.
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def html_lines(lines: Iterable[Line]) -> str:
    """A terminal's chart, in its colours."""

    def span(text: str, role: str) -> str:
        colour = COLOURS.get(role)
        return f'<span style="color:{colour}">{escape(text)}</span>' if colour else escape(text)

    text = "\n".join("".join(span(*part) for part in line) for line in lines)
    return f'<pre style="line-height:1.15">{text}</pre>'


def _field(digest: Digest) -> str:
    titles = (
        ["result", "chance"] if digest.outcomes else ["total", "exactly", "at least", "at most"]
    )
    rows, note = fit_rows([digest], _ROWS)
    shares = [digest.between(row.low, row.high) for row in rows]
    body = []
    for row, share in zip(rows, shares, strict=True):
        odds = (share, digest.at_least(row.low), digest.at_most(row.high))
        texts = [row.label, *(cell(digest, p) for p in odds)][: len(titles)]
        width, colour = _BAR_PIXELS * share / max(shares), COLOURS[role(digest, row)]
        rectangle = f'<rect height="12" width="{width:.1f}" fill="{colour}"/>'
        bar = f'<svg width="{_BAR_PIXELS}" height="12">{rectangle}</svg>'
        body.append(html_row("td", [*map(escape, texts), bar]))
    about = [sampling_note(digest), condition_note(digest), ", ".join(figures(digest))]
    about += [
        cap_note(digest.capped, digest.uncapped_mean),
        stake_line(digest),
        note,
        tail_note(digest),
    ]
    return (
        (f"<br><b>{escape(digest.field)}</b>" if digest.field else "")
        + "".join(f"<br>{escape(line)}" for line in about if line)
        + f"<table>{html_row('th', [*titles, ''])}{''.join(body)}</table>"
    )
