"""What surrounds every page: its title, the floor's figures, the keys and the wallet."""

from collections.abc import Callable, Sequence
from functools import partial

from dicehall.casino.games.money import chips_text, dollars_text
from dicehall.casino.player.achievements import Achievement
from dicehall.casino.screens.kit.grid import Grid, Span, fit, spans_width, wrap
from dicehall.tui import palette
from dicehall.tui.keys import Key, bar_rows, cap_spans, place_keys


def draw_title(grid: Grid, title: str, corner: Sequence[Span]) -> None:
    grid.fill(palette.PANEL)
    start = grid.width - 1 - spans_width(corner)
    grid.spans(start, 0, corner)
    x = grid.text(1, 0, "◆ ", palette.RED)
    grid.text(x, 0, fit(title, start - x - 1), palette.GOLD, bold=True)


def draw_news(grid: Grid, earned: Sequence[Achievement]) -> None:
    titles = ", ".join(each.title for each in earned)
    rewards = " and ".join(each.reward for each in earned if each.reward)
    more = f"unlocks {rewards}" if rewards else earned[0].task * (len(earned) == 1)
    text = " · ".join(filter(None, [f"★ Achievement{'s' * (len(earned) > 1)}: {titles}", more]))
    grid.fill(palette.GOLD)
    grid.centre(0, fit(text, grid.width - 2), palette.NIGHT, bold=True)


def wallet_spans(chips: int, dollars: int) -> list[Span]:
    return [
        ("Wallet ", palette.MUTED),
        (f"{chips_text(chips)} chips", palette.GOLD),
        (" · ", palette.MUTED),
        (dollars_text(dollars), palette.WIN),
    ]


def key_bar_rows(width: int, keys: Sequence[Key], wallet: Sequence[Span]) -> int:
    """Two, unless the keys and the wallet need more."""
    return max(2, bar_rows(width, keys, spans_width(wallet)))


def draw_key_bar(
    bar: Grid, keys: Sequence[Key], wallet: Sequence[Span], press: Callable[[str], None]
) -> None:
    bar.fill(palette.PANEL)
    draw_keys(bar, keys, press)
    bar.spans(bar.width - 1 - spans_width(wallet), bar.height - 1, wallet, bold=True)


def draw_keys(grid: Grid, keys: Sequence[Key], press: Callable[[str], None]) -> None:
    for key, x, row, size in place_keys(grid.width, keys):
        grid.text(draw_key(grid, x, row, key.cap) + 1, row, key.label)
        if not key.shown:
            grid.part(x, row, size, 1).on_click(partial(press, key.names.split()[0]))


def draw_key(grid: Grid, x: int, y: int, cap: str) -> int:
    """Returns the column after it."""
    for text, colour, bold in cap_spans(cap):
        x = grid.text(x, y, text, colour, bold=bold)
    return x


def draw_too_small(grid: Grid, least: tuple[int, int], *, can_go_back: bool) -> None:
    way_out = "Q to go back" if can_go_back else "Ctrl-C to save and leave"
    message = (
        f"This screen needs a window of {least[0]}x{least[1]}, and this one is "
        f"{grid.width}x{grid.height}. Enlarge it, or press {way_out}."
    )
    lines = wrap(message, grid.width - 2)
    for y, line in enumerate(lines, max((grid.height - len(lines)) // 2, 0)):
        grid.centre(y, line, palette.GOLD)
