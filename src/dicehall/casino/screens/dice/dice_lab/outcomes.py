"""Dice Lab's chart for words, or for yes and no: a row for each outcome."""

from collections.abc import Collection, Mapping
from heapq import nlargest

from dicehall.casino.screens.dice.dice_lab.plot import BAR, RULE
from dicehall.casino.screens.kit.grid import Grid, fit, width_of
from dicehall.charts.digest import Digest
from dicehall.charts.lines import percent
from dicehall.tui import palette

_FIGURE = 8
_SHORTEST_BAR = 12
_WIDEST = 100


def chances_of(digest: Digest) -> dict[str, float]:
    """In the order in which the rule names them."""
    chances = dict.fromkeys(digest.outcomes, 0.0)
    names = map(digest.outcomes.__getitem__, digest.totals)
    return chances | dict(zip(names, digest.exactly, strict=True))


def draw_outcomes(
    grid: Grid,
    exact: Mapping[str, float],
    rolled: Mapping[str, float] | None = None,
    marked: Collection[str] = (),
) -> None:
    """The bars are what was `rolled` if that is given, with a notch where each should end."""
    series = [(rolled, palette.BLUE), (exact, palette.GOLD)] if rolled else [(exact, palette.MUTED)]
    series = [(shares, ink) for shares, ink in series if shares]
    every = {**dict.fromkeys(marked, 0.0), **(rolled or {}), **exact}
    grid = grid.middle(min(grid.width - 2, _WIDEST), grid.height)
    figures = _FIGURE * len(series)
    longest = max(width_of(name[:40]) for name in nlargest(50, every, key=every.__getitem__))
    # In a narrow panel a bar stands under its name.
    is_stacked = grid.width < min(longest, 24) + _SHORTEST_BAR + figures + 2
    is_stacked = is_stacked and 2 * len(every) <= grid.height
    room = grid.height - (len(every) > grid.height)
    likeliest = set(nlargest(room, every, key=lambda name: (name in marked, every[name])))
    names = [name for name in dict.fromkeys([*exact, *every]) if name in likeliest]
    pitch = max(min(grid.height // len(names), 4), 1)
    wide = grid.width - figures if is_stacked else min(longest, (grid.width - figures) * 2 // 3)
    wide = wide if is_stacked or grid.width - figures - wide > 4 else grid.width - figures
    top = 1.05 * max(shares.get(name, 0) for shares, _ in series for name in names) or 1
    for place, name in enumerate(names):
        row = grid.part(0, place * pitch, grid.width, pitch)
        ink = palette.GOLD if name in marked else palette.IVORY
        y = 0 if is_stacked else max(pitch - 2, 0) // 2
        row.text(0, y, fit(name[: 2 * wide] or '""', max(wide, 2)), ink, bold=name in marked)
        for at, (shares, colour) in enumerate(series, 1):
            row.right(row.width - figures + at * _FIGURE, y, percent(shares.get(name, 0)), colour)
        bar = row.part(wide + 2, 0, max(row.width - wide - figures - 2, 0), max(pitch - 1, 1))
        bar = row.part(0, 1, row.width, max(pitch - 2, 1)) if is_stacked else bar
        _draw_bar(bar, (rolled or exact).get(name, 0) / top, ink if name in marked else BAR)
        if rolled and exact:
            for y in range(bar.height):
                bar.put(int(bar.width * exact.get(name, 0) / top), y, "┃", palette.GOLD)
    if left := len(every) - len(names):
        grid.text(0, grid.height - 1, fit(f"and {left:,} more", grid.width), palette.MUTED)


def _draw_bar(bar: Grid, share: float, ink: str) -> None:
    """Anything possible gets at least a sliver."""
    full, part = divmod(max(round(8 * bar.width * share), share > 0), 8)
    bar.fill(RULE)
    bar.part(0, 0, full, bar.height).fill(ink, "█", ink)
    if part:
        bar.part(full, 0, 1, bar.height).fill(RULE, " ▏▎▍▌▋▊▉"[part], ink)
