"""One reading beside its odds: where a roll fell, or how a simulation is coming out."""

from collections.abc import Sequence

from dicehall.casino.games.dice.lab_readings import Reading
from dicehall.casino.screens.dice.dice_lab.outcomes import chances_of, draw_outcomes
from dicehall.casino.screens.dice.dice_lab.plot import (
    BAR,
    PAPER,
    Axis,
    draw_plot,
    exact_axis,
    most_bars,
    observed_axis,
)
from dicehall.casino.screens.kit.grid import Colour, Grid, Span, fit, mix, spans_width
from dicehall.charts.digest import Digest
from dicehall.charts.lines import decimal, percent
from dicehall.charts.report import chance_text
from dicehall.dice.core.nodes import Stake
from dicehall.tui import palette

# The width that a simulation's figures need to stand in full.
_WIDE = 60


def draw_roll(grid: Grid, reading: Reading, digest: Digest, *, landed: bool) -> None:
    about = "" if digest.samples is None else "about "
    plot = grid.part(0, 1, grid.width, grid.height - 1)
    if digest.outcomes:
        if about:
            _draw_facts(grid, [(f"sampled from {digest.samples:,}", palette.MUTED)])
        marked = reading.outcomes if landed else ()
        draw_outcomes(plot, chances_of(digest), marked=marked)
        return
    marks = sorted(set(reading.totals)) if landed else []
    mark = marks[0] if len(marks) == 1 else None
    facts = [(f"mean {about}{decimal(round(digest.mean, 2))}", palette.MUTED)]
    if digest.chance is not None:
        facts.append((f"succeeds {chance_text(digest.chance, digest.samples)}", palette.MUTED))
    if mark is not None:
        facts.append((f"{mark} or more: {about}{percent(digest.at_least(mark))}", palette.GOLD))
    _draw_facts(grid, facts)
    axis = exact_axis(digest, most_bars(grid.width), marks)
    inks = _inks(axis, digest.stake)
    for total in marks:
        inks[axis.bar(total)] = palette.GOLD
    draw_plot(plot, axis, axis.exact(digest), inks, mark=mark)


def draw_simulation(
    grid: Grid, reading: Reading, digest: Digest | None, stake: Stake | None, no_odds: Span
) -> None:
    is_sampled = digest is not None and digest.samples is not None
    rolled, exact = (
        ("█ rolled", palette.BLUE),
        ("━ sampled" if is_sampled else "━ exact", palette.GOLD),
    )
    gap = int(grid.height >= 22)
    plot = grid.part(0, 2 + gap, grid.width, grid.height - 2 - gap)
    if digest is None:
        grid.text(1, 1, fit(no_odds[0], grid.width - 2), no_odds[1])
    if reading.outcomes:
        key = [rolled, ("  ", palette.MUTED), (exact[0].replace("━", "┃"), exact[1])]
        grid.spans(1, 0, key if digest else key[:1])
        shares = {name: count / reading.made for name, count in sorted(reading.outcomes.items())}
        draw_outcomes(plot, chances_of(digest) if digest else {}, shares)
        return
    _draw_figures(grid, 0, rolled, reading.mean, reading.deviation, reading.success_rate)
    room = most_bars(grid.width)
    if digest is None:
        axis = observed_axis(reading.totals, room)
    else:
        _draw_figures(grid, 1, exact, digest.mean, digest.stdev, digest.chance)
        axis, stake = exact_axis(digest, room), digest.stake
    curve = () if digest is None else axis.exact(digest)
    draw_plot(plot, axis, axis.observed(reading.totals), _inks(axis, stake), curve)


def _draw_figures(
    grid: Grid, y: int, name: Span, mean: float, spread: float, chance: float | None
) -> None:
    cells = [f"mean {decimal(mean):9}", f"stdev {decimal(spread):9}"]
    cells += [] if chance is None else [f"succeeds {percent(chance)}"]
    if grid.width < _WIDE:
        cells = [f"mean {decimal(round(mean, 2))}" if chance is None else f"{percent(chance)} made"]
    grid.text(1, y, *name)
    x = 12 if grid.width >= _WIDE else 11
    grid.text(x, y, fit(" ".join(cells), grid.width - x))


def _inks(axis: Axis, stake: Stake | None) -> list[Colour]:
    if stake is None:
        return [BAR] * axis.bars
    made = (stake.margin(axis.start(bar)) >= 0 for bar in range(axis.bars))
    return [mix(palette.WIN if each else palette.LOSS, PAPER, 0.35) for each in made]


def _draw_facts(grid: Grid, facts: Sequence[Span]) -> None:
    spans = [span for fact in facts for span in (("  ·  ", palette.MUTED), fact)][1:]
    while len(spans) > 1 and spans_width(spans) > grid.width:
        spans = spans[2:]
    grid.spans(None, 0, [(fit(text, grid.width), ink) for text, ink in spans])
