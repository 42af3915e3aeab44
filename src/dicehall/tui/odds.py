"""A roll's odds as a widget, with the rolls so far set against them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Any

from rich.text import Text
from textual.widgets import Static

from dicehall.charts.digest import Z_95, Digest
from dicehall.charts.lines import Line, Role, bar, decimal, fitted, flow, paragraph
from dicehall.charts.report import (
    MOST_ROWS,
    cap_note,
    chance_text,
    chart,
    role,
    row_heading,
    sampling_note,
    stake_line,
)
from dicehall.charts.rows import fit_rows
from dicehall.dice.text import printable
from dicehall.sitting.odds_worker import Answer, Part
from dicehall.tui import palette

_STYLES: dict[Role, str] = {
    "": palette.IVORY,
    "title": f"bold {palette.IVORY}",
    "muted": palette.MUTED,
    "bar": palette.BLUE,
    "hit": palette.WIN,
    "miss": palette.LOSS,
    "mark": f"bold {palette.GOLD}",
    "rival": palette.GOLD,
    "third": palette.VIOLET,
}
_FEWEST_ROWS = 8
_MOST_PARTS = 12


class OddsView(Static):
    """Grows to its content, so it belongs in a scrolling pane, whose height it tries to fit."""

    DEFAULT_CSS = "OddsView { height: auto; }"

    def __init__(self) -> None:
        super().__init__()
        self._answer: Answer | None = None
        self._results: Sequence[Any] = ()
        self._waiting = ""

    def show(self, answer: Answer | None, results: Sequence[Any] = (), waiting: str = "") -> None:
        """`results` are this expression's, oldest first. `waiting` stands in for no answer."""
        self._answer, self._results, self._waiting = answer, results, waiting
        self._redraw()

    def on_resize(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        if self._answer is None:
            self.update(Text(printable(self._waiting), palette.MUTED))
            return
        parts = self._answer.parts[:_MOST_PARTS]
        width = max(20, self.size.width or 60)
        height = getattr(self.parent, "size", self.app.size).height
        several = len(parts[0].rolls) > 1 or parts[0].rolls != parts[-1].rolls
        lines, tallies = paragraph(sampling_note(parts[0].digest), width, "miss"), []
        lines += paragraph(cap_note(any(part.digest.capped for part in parts)), width, "miss")
        for part in parts:
            digest, totals = part.digest, totals_of(part, self._results)
            names = (digest.expression if several else "", digest.field)
            title = paragraph(printable(": ".join(filter(None, names))), width, "title")
            above = [
                *title,
                *flow(part.figures, width),
                *paragraph(stake_line(digest), width, "hit"),
                *so_far(digest, totals, width),
            ]
            # The chart adds its column titles and perhaps a note.
            rows = max(_FEWEST_ROWS, height // len(parts) - len(above) - 2)
            lines += [*above, *chart(digest, width, rows, totals[-1] if totals else None), []]
            if totals:
                tallies += [*title, *tally(digest, totals, width, rows), []]
        self.update(styled([*lines, *tallies][:-1]))


def totals_of(part: Part, results: Sequence[Any]) -> list[int]:
    """What a part has come to in each result. Words are known by their index."""
    digest, totals = part.digest, []
    indices = {word: index for index, word in enumerate(digest.words)}
    for result in results:
        for value in (
            [result[roll] for roll in part.rolls] if isinstance(result, tuple) else [result]
        ):
            for name in filter(None, digest.field.split(".")):
                value = value[name]
            # A sample may have missed a rare word.
            if not digest.words or value in indices:
                totals.append(indices[value] if digest.words else int(value))
    return totals


def styled(lines: Iterable[Line]) -> Text:
    return Text("\n", no_wrap=True).join(
        Text.assemble(*((text, _STYLES[role]) for text, role in line)) for line in lines
    )


def so_far(digest: Digest, totals: Sequence[int], width: int) -> list[Line]:
    if not totals or digest.outcomes:
        return []
    about = "" if digest.samples is None else "about "
    last, rolls = totals[-1], len(totals)
    higher = chance_text(digest.at_least(last + 1), digest.samples)
    lines = paragraph(f"◀ last roll {last}: {higher} of rolls are higher", width, "mark")
    mean = sum(totals) / rolls
    text = f"{rolls:,} roll{'s' * (rolls > 1)}: mean {decimal(round(mean, 2))}"
    text += f", expected {about}{decimal(round(digest.mean, 2))}"
    if abs(mean - digest.mean) > Z_95 * digest.stdev / sqrt(rolls):
        text += f" (unusually {'high' if mean > digest.mean else 'low'})"
    if digest.stake is not None and (chance := digest.chance) is not None:
        made = sum(digest.stake.margin(total) >= 0 for total in totals)
        text += f"; {made:,} made, expected {about}{chance * rolls:,.1f}"
    return lines + paragraph(text, width)


def tally(digest: Digest, totals: Sequence[int], width: int, most_rows: int) -> list[Line]:
    """How often each of the chart's rows has come up, and how often it should have."""
    rows, _ = fit_rows([digest], min(most_rows, MOST_ROWS))
    ordered = sorted(totals)
    counts = [bisect_right(ordered, row.high) - bisect_left(ordered, row.low) for row in rows]
    about = "" if digest.samples is None else "~"
    heading, label_width = row_heading(digest, rows, width)
    titles = f"{heading:>{label_width}}   rolled  expected"
    lines: list[Line] = [[(titles, "muted")]]
    for row, count in zip(rows, counts, strict=True):
        expected = f"{about}{digest.between(row.low, row.high) * len(totals):,.1f}"
        lines.append(
            [
                (fitted(row.label, label_width, right=True), "title"),
                (f"{count:9,}{expected:>10} ", "" if count else "muted"),
                (bar(count / max(*counts, 5), width - len(titles) - 3), role(digest, row)),
            ]
        )
    return lines
