"""Curves in a terminal, drawn with Braille dots: two across each cell, and four down."""

from itertools import pairwise
from math import ceil

from dicehall.charts.axes import Scale, round_steps, ruler
from dicehall.charts.curves import Chart, View, landmarks, spelled
from dicehall.charts.lines import Line, Role, letter, paragraph, series_role

_BLANK = 0x2800
_DOTS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))
_WIDEST = 120
_MOST_BANDS = 5


def line_chart(chart: Chart, view: View, width: int, height: int) -> list[Line]:
    """Each curve carries its letter, so that it can be told without its colour."""
    curves = [chart.points(series, view) for series in chart.series]
    tallest = max(share for curve in curves for _, share in curve)
    step = next(s for s in round_steps(-6) if s * _MOST_BANDS >= tallest * 0.9999)
    bands = ceil(tallest * 0.9999 / step)
    band = max(1, (height - 1) // bands)
    labels = {band * i: f"{100 * step * i:g}%" for i in range(bands + 1)}
    margin = max(map(len, labels.values())) + 1

    totals = [total for curve in curves for total, _ in curve]
    across = Scale(min(totals), max(totals), min(_WIDEST, width - margin - 1))
    fine = across._replace(size=2 * across.size - 1)
    up = Scale(0, step * bands, 4 * band * bands + 1)

    def dot(point: tuple[float, float]) -> tuple[int, int]:
        # A label stands at the middle of its row.
        return fine.place(point[0]), up.place(point[1]) + 1

    dots: dict[tuple[int, int], int] = {}
    roles: dict[tuple[int, int], Role] = {}
    for series, curve in zip(chart.series, curves, strict=True):
        for x, y in _joined(list(map(dot, curve))):
            cell = x // 2, y // 4
            dots[cell] = dots.get(cell, 0) | _DOTS[x % 2][y % 4]
            roles[cell] = series_role(series.roll)
    cells = {cell: chr(_BLANK + bits) for cell, bits in dots.items()}
    taken: set[tuple[int, int]] = set()
    for place, (series, curve) in enumerate(zip(chart.series, curves, strict=True)):
        name = letter(series.roll)
        for x, y in map(dot, landmarks(curve, view, place) if len(curves) > 1 else ()):
            start = min(x // 2, across.size - len(name))
            spot = [(start + i, y // 4) for i in range(len(name))]
            if taken.isdisjoint(spot):
                taken.update([(start - 1, y // 4), *spot, (start + len(name), y // 4)])
                cells.update(zip(spot, name, strict=True))
                roles.update(dict.fromkeys(spot, series_role(series.roll)))
                break

    lines: list[Line] = [[(spelled(view), "muted")]]
    for y in reversed(range(band * bands + 1)):
        edge = labels.get(y, "").rjust(margin - 1) + (" ┤" if y in labels else " │")
        row = [(cells.get((x, y), " "), roles.get((x, y), "")) for x in range(across.size)]
        lines.append([(edge, "muted"), *row])
    ticks, numbers = ruler(across)
    lines += [[(" " * margin + "└" + ticks, "muted")], [(" " * (margin + 1) + numbers, "muted")]]
    return lines + paragraph(chart.note, width, "muted")


def _joined(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    dots = points[:1]
    for (x0, y0), (x1, y1) in pairwise(points):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        shares = [step / steps for step in range(1, steps + 1)]
        dots += [(round(x0 + (x1 - x0) * t), round(y0 + (y1 - y0) * t)) for t in shares]
    return dots
