"""A picture file of one or more distributions."""

import warnings
from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import pairwise
from textwrap import shorten
from typing import Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicehall.charts.curves import by_field
from dicehall.charts.digest import Digest
from dicehall.charts.notebook import COLOURS
from dicehall.charts.report import cell, figures, role, sampling_note, stake_line
from dicehall.charts.rows import Row, fit_rows
from dicehall.dice.text import printable

_BARS = 150
SERIES = (*(COLOURS[role] for role in ("bar", "rival", "third", "hit", "miss")), "#555")
_WORD_BARS = 30
_MOST_PANELS = 12


def plot(rolls: Sequence[Sequence[Digest]], image_format: str) -> bytes:
    groups = by_field(rolls)[:_MOST_PANELS]
    heights = [4.6 - 1.4 * (len(groups) > 1) + 0.4 * len(group) for group in groups]

    def draw(figure: Figure) -> None:
        panels = figure.subfigures(len(groups), 1, squeeze=False, height_ratios=heights)
        for (panel,), group in zip(panels, groups, strict=True):
            _draw(panel.add_subplot(), group)
            if panel.axes[0].get_legend_handles_labels()[0]:
                panel.legend(loc="outside lower left", frameon=False, fontsize=9)

    return picture(draw, sum(heights), image_format)


def picture(draw: Callable[[Figure], None], inches_high: float, image_format: str) -> bytes:
    # A dollar sign in a label is not a formula, and a glyph that the font lacks is no news.
    with rc_context({"text.parse_math": False, "font.size": 10}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure, image = Figure(figsize=(9, inches_high), dpi=130, layout="constrained"), BytesIO()
        draw(figure)
        figure.savefig(image, format=image_format)
    return image.getvalue()


def tidy(axes: Axes, grid: Literal["x", "y"] = "y") -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis=grid, alpha=0.25)
    axes.set_axisbelow(True)


def _draw(axes: Axes, group: dict[int, Digest]) -> None:
    digests = list(group.values())
    title = shorten("  against  ".join(map(_name, digests)), 90)
    axes.set_title(f"{digests[0].field}:  {title}".lstrip(": "), loc="left", weight="bold")
    if digests[0].outcomes:
        _draw_outcomes(axes, group)
        return
    fitted, note = fit_rows(digests, _BARS)
    rows = [row for row in fitted if not row.is_tail]
    for index, digest in group.items():
        _draw_series(axes, digest, rows, SERIES[index % len(SERIES)], alone=len(digests) == 1)
    axes.set_xlabel(f"total ({note})" if note else "total")
    axes.set_ylabel("probability")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(20 if rows[-1].high < 1000 else 8, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    tidy(axes)


def _draw_outcomes(axes: Axes, group: dict[int, Digest]) -> None:
    rows, note = fit_rows(list(group.values()), _WORD_BARS)
    thickness = 0.8 / len(group)
    for place, (index, digest) in enumerate(group.items()):
        shares = [digest.between(row.low, row.high) for row in rows]
        heights = [row - 0.4 + thickness * (place + 0.5) for row in range(len(rows))]
        about = [f"roll {_name(digest)}" * (len(group) > 1), sampling_note(digest)]
        label = "\n".join(filter(None, about))
        bars = axes.barh(heights, shares, thickness, color=SERIES[index % len(SERIES)], label=label)
        axes.bar_label(bars, [cell(digest, share) for share in shares], padding=3, fontsize=8)
    axes.set_yticks(range(len(rows)), [shorten(printable(row.label), 40) for row in rows])
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel(f"probability ({note})" if note else "probability")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    tidy(axes, "x")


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
