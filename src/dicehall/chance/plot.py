"""A picture file of one or more distributions."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from textwrap import shorten

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicehall.chance.digest import Digest
from dicehall.chance.notebook import COLOURS
from dicehall.chance.report import figures, role, sampling_note, stake_line
from dicehall.chance.rows import Row, fit_rows
from dicehall.dice.text import printable

_BARS = 150
_SERIES = (
    COLOURS["bar"],
    COLOURS["rival"],
    COLOURS["third"],
    COLOURS["hit"],
    COLOURS["miss"],
    "#555",
)


def plot(digests: Sequence[Digest], image_format: str) -> bytes:
    # A dollar sign in a label is not a formula, and a glyph that the font lacks is no news.
    with rc_context({"text.parse_math": False, "font.size": 10}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(9, 4.6 + 0.4 * len(digests)), dpi=130, layout="constrained")
        _draw(figure.add_subplot(), digests)
        figure.legend(loc="outside lower left", frameon=False, fontsize=9)
        image = BytesIO()
        figure.savefig(image, format=image_format)
    return image.getvalue()


def _draw(axes: Axes, digests: Sequence[Digest]) -> None:
    fitted, note = fit_rows(digests, _BARS)
    rows = [row for row in fitted if not row.is_tail]
    for digest, colour in zip(digests, _SERIES, strict=False):
        _draw_series(axes, digest, rows, colour, alone=len(digests) == 1)
    axes.set_title(shorten("  against  ".join(map(_name, digests)), 90), loc="left", weight="bold")
    axes.set_xlabel(f"total ({note})" if note else "total")
    axes.set_ylabel("probability")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(20 if rows[-1].high < 1000 else 8, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    axes.set_axisbelow(True)


def _draw_series(axes: Axes, digest: Digest, rows: list[Row], colour: str, alone: bool) -> None:
    centres = [(row.low + row.high) / 2 for row in rows]
    shares = [digest.between(row.low, row.high) for row in rows]
    about = [", ".join(figures(digest)), stake_line(digest), sampling_note(digest)]
    label = "\n".join(filter(None, [f"roll {_name(digest)}", *about]))
    if alone:
        gaps = [b - a for a, b in pairwise(centres)]
        colours = [COLOURS[role(digest, row)] for row in rows]
        axes.bar(centres, shares, 0.86 * min(gaps, default=1), color=colours)
        axes.plot([], [], " ", label=label)
    else:
        axes.plot(centres, shares, marker="o", markersize=3, color=colour, label=label)
        axes.fill_between(centres, shares, color=colour, alpha=0.15)
    if digest.samples is not None:
        lows, highs = zip(*map(digest.interval, shares), strict=True)
        axes.vlines(centres, lows, highs, color="#333" if alone else colour, linewidth=0.8)


def _name(digest: Digest) -> str:
    name = printable(digest.expression)
    return name if len(name) <= 60 else name[:57] + "..."
