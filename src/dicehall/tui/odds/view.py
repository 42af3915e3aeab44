"""A roll's odds as a widget, with the rolls so far set against them."""

from collections.abc import Iterable, Sequence
from math import sqrt

from rich.text import Text
from textual.widgets import Static

from dicehall.chance.digest import Z_95, Digest
from dicehall.chance.lines import Line, Role, decimal, paragraph, percent
from dicehall.chance.report import chart, heading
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


class OddsView(Static):
    """Grows to its content, so it belongs in a scrolling pane, whose height it tries to fit."""

    DEFAULT_CSS = "OddsView { height: auto; }"

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._digest: Digest | None = None
        self._totals: Sequence[int] = ()
        self._waiting = ""

    def show(self, digest: Digest | None, totals: Sequence[int] = (), waiting: str = "") -> None:
        """`totals` are this expression's rolls, oldest first. `waiting` stands in for no digest."""
        self._digest, self._totals, self._waiting = digest, totals, waiting
        self._redraw()

    def on_resize(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        digest, totals = self._digest, self._totals
        if digest is None:
            self.update(Text(self._waiting, palette.MUTED))
            return
        width = max(20, self.size.width or 60)
        above = [*heading(digest, width), *so_far(digest, totals, width)]
        height = getattr(self.parent, "size", self.app.size).height
        # The chart adds its column titles and perhaps a note.
        rows = max(_FEWEST_ROWS, height - len(above) - 2)
        self.update(styled([*above, *chart(digest, width, rows, totals[-1] if totals else None)]))


def styled(lines: Iterable[Line]) -> Text:
    return Text("\n", no_wrap=True).join(
        Text.assemble(*((text, _STYLES[role]) for text, role in line)) for line in lines
    )


def so_far(digest: Digest, totals: Sequence[int], width: int) -> list[Line]:
    if not totals:
        return []
    about = "" if digest.samples is None else "about "
    last, rolls = totals[-1], len(totals)
    higher = percent(digest.at_least(last + 1))
    lines = paragraph(f"◀ last roll {last}: {about}{higher} of rolls are higher", width, "mark")
    mean = sum(totals) / rolls
    text = f"{rolls:,} roll{'s' * (rolls > 1)}: mean {decimal(round(mean, 2))}"
    text += f" against {about}{decimal(round(digest.mean, 2))}"
    if abs(mean - digest.mean) > Z_95 * digest.stdev / sqrt(rolls):
        text += ", unusually " + ("high" if mean > digest.mean else "low")
    if digest.stake is not None and (chance := digest.chance) is not None:
        made = sum(digest.stake.margin(total) >= 0 for total in totals)
        text += f"; {made:,} made against {about}{chance * rolls:,.1f}"
    return lines + paragraph(text, width)
