"""Dice Lab's plot: a bar for each total, under the exact curve."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor, gcd, log10
from typing import NamedTuple

import numpy as np

from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.charts.digest import Digest
from dicehall.tui import palette

PAPER = "#0e2a33"
RULE = mix(PAPER, palette.BLUE, 0.16)
BAR = mix(palette.BLUE, PAPER, 0.3)
_GUTTER = 7
# A roll with more totals than this loses the tails in which it all but never falls.
_FEW_TOTALS = 40
_TAIL = 1e-4
_ROUND_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12)


class Axis(NamedTuple):
    """So many `bars` from `low` up, each `size` wide. Totals lie `step` apart."""

    low: int
    step: int
    size: int
    bars: int

    @classmethod
    def fitting(cls, low: int, high: int, step: int, room: int) -> "Axis":
        totals = (high - low) // step + 1
        together = -(-totals // room)
        return cls(low, step, step * together, -(-totals // together))

    def start(self, bar: int) -> int:
        return self.low + bar * self.size

    def bar(self, total: int) -> int:
        return (total - self.low) // self.size

    def exact(self, digest: Digest) -> list[float]:
        bars = range(self.bars)
        return [digest.between(self.start(bar), self.start(bar + 1) - 1) for bar in bars]

    def observed(self, totals: "array[int]") -> list[float]:
        bars = (np.asarray(totals) - self.low) // self.size
        counts = np.bincount(bars[(bars >= 0) & (bars < self.bars)], minlength=self.bars)
        return [count / len(totals) for count in counts.tolist()]


def most_bars(width: int) -> int:
    return width - _GUTTER


def exact_axis(digest: Digest, room: int, marked: Sequence[int] = ()) -> Axis:
    totals = digest.totals
    low, high = totals[0], totals[-1]
    if len(totals) > _FEW_TOTALS:
        low, high = digest.quantile(_TAIL), digest.quantile(1 - _TAIL)
    low, high = min([low, *marked]), max([high, *marked])
    # Spread through the range, a few thousand totals show any step that all of them keep to.
    inside = totals[bisect_left(totals, low) : bisect_right(totals, high)]
    some = [*inside[:50], *inside[:: len(inside) // 2000 + 1], *marked]
    return Axis.fitting(low, high, gcd(*(total - low for total in some)) or 1, room)


def observed_axis(totals: "array[int]", room: int) -> Axis:
    seen = np.asarray(totals)
    return Axis.fitting(int(seen.min()), int(seen.max()), 1, room)


def draw_plot(
    grid: Grid,
    axis: Axis,
    bars: Sequence[float],
    inks: Sequence[Colour],
    curve: Sequence[float] = (),
    mark: int | None = None,
) -> None:
    """Where the bars are wide enough, their figures and the curve's stand under them."""
    places = _places(grid.width, axis.bars)
    series = [("%", bars, palette.MUTED)]
    if curve:
        series = [("rolled", bars, palette.BLUE), ("exact", curve, palette.GOLD)]
    figures = series if len(places[0]) >= 4 else []
    plot = grid.part(0, 0, grid.width, grid.height - 1 - len(figures))
    # With a curve the scale holds still, and the bars are seen to settle on it.
    top = _draw_scale(plot, 1.1 * max(curve) if curve else max(bars) or 1.0)
    if curve:
        _draw_against(plot, places, [bar / top for bar in bars], inks, [p / top for p in curve])
    else:
        for place, share, ink in zip(places, bars, inks, strict=True):
            _draw_bar(plot.part(place.start, 0, len(place), plot.height), share / top, ink)
    if axis.size > axis.step:
        plot.right(plot.width, 0, f"each bar spans {axis.size:,}", palette.MUTED)
    _draw_totals(grid.part(0, plot.height, grid.width, 1), axis, places, mark)
    for y, (name, shares, ink) in enumerate(figures, plot.height + 1):
        grid.right(_GUTTER - 1, y, name, ink)
        for place, share in zip(places, shares, strict=True):
            grid.part(place.start, y, len(place), 1).centre(0, _percent(share, len(place)), ink)


def _places(width: int, count: int) -> list[range]:
    """The columns of each bar. Narrow bars touch, so that they can share out the whole width."""
    room = width - _GUTTER
    pitch = room / count if room < 3 * count else min(room // count, 16)
    left = _GUTTER + int(room - pitch * count) // 2
    edges = [left + round(bar * pitch) for bar in range(count + 1)]
    return [range(start, end - (pitch >= 3)) for start, end in pairwise(edges)]


def _draw_scale(plot: Grid, tallest: float) -> float:
    """Rules at round percentages. Returns the share that the whole height stands for."""
    every = max(plot.height // 4, 2)
    least = 100 * tallest * every / plot.height
    power = 10.0 ** floor(log10(least))
    step = next(n * power for n in _ROUND_STEPS if n * power >= least)
    for count, y in enumerate(range(plot.height - every, -1, -every), 1):
        if count * step <= 100:
            plot.put(_GUTTER, y, "▔" * (plot.width - _GUTTER), RULE)
            plot.right(_GUTTER - 1, y, f"{count * step:.3g}%", palette.MUTED)
    return step / 100 * plot.height / every


def _percent(share: float, width: int) -> str:
    return next(text for places in (2, 1, 0) if len(text := f"{100 * share:.{places}f}") <= width)


def _draw_bar(column: Grid, share: float, ink: Colour) -> None:
    """Anything possible gets at least a sliver."""
    full, part = divmod(max(round(8 * column.height * share), share > 0), 8)
    column.part(0, column.height - full, column.width, full).fill(ink, "█", ink)
    if part:
        column.put(0, column.height - full - 1, " ▁▂▃▄▅▆▇"[part] * column.width, ink)


def _draw_against(
    plot: Grid,
    places: Sequence[range],
    bars: Sequence[float],
    inks: Sequence[Colour],
    curve: Sequence[float],
) -> None:
    tall = 2 * plot.height
    columns: list[list[Colour | None]] = [[None] * tall for _ in range(plot.width)]
    for place, share, ink in zip(places, bars, inks, strict=True):
        high = min(max(round(share * tall), share > 0), tall)
        for x in place:
            columns[x][:high] = [ink] * high
    centres = [(place[0] + place[-1]) / 2 for place in places]
    across = range(floor(centres[0]), ceil(centres[-1]) + 1)
    levels = [max(round(share * tall) - 1, 0) for share in np.interp(across, centres, curve)]
    for x, level, before in zip(across, levels, [levels[0], *levels], strict=False):
        # A faint riser joins up a steep stretch without hiding the bar behind it.
        for y in range(min(level, before) + 1, max(level, before)):
            columns[x][y] = mix(columns[x][y] or PAPER, palette.GOLD, 0.35)
        columns[x][level] = palette.GOLD
    plot.pixels(0, 0, list(zip(*columns, strict=True))[::-1])


def _draw_totals(line: Grid, axis: Axis, places: Sequence[range], mark: int | None) -> None:
    longest = max(len(str(axis.start(bar))) for bar in (0, axis.bars - 1))
    pitch = (places[-1].start - places[0].start) / max(axis.bars - 1, 1) or line.width
    every = next(n for n in (1, 2, 5, 10, 20, 50) if n * pitch >= longest + 1 + (n > 1) / 2)
    starts = enumerate(map(axis.start, range(axis.bars)))
    labels = {bar: str(start) for bar, start in starts if not start // axis.size % every}
    marked = None if mark is None else axis.bar(mark)
    if marked is not None:
        labels = {b: text for b, text in labels.items() if abs(b - marked) * pitch > longest}
        labels[marked] = str(mark)
    for bar, text in labels.items():
        x = places[bar].start + (len(places[bar]) - len(text) + 1) // 2
        ink = palette.GOLD if bar == marked else palette.IVORY
        line.text(min(max(x, 0), line.width - len(text)), 0, text, ink, bold=bar == marked)
