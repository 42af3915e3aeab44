"""The opaque, scrolling panes that open over the picture."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.containers import VerticalScroll
from textual.widget import Widget

from dicehall.dice.text import printable
from dicehall.tui import palette

NOTATION = {
    "3d6  d20  d%": "Dice; d% is d100",
    "d6+d8  2d20-1": "Sums; also * / ( ) min() max() abs()",
    "d20+5 vs 15  d20<10": "Stakes: meet or beat; roll under",
    "2d20kh1  4d6dl1": "Keep (kh kl) or drop (dh dl) the highest or lowest",
    "3d6!  d10!>8": "Explode; !! compounds, !p penetrates",
    "4d6r1  d20ro<3": "Reroll until it clears; reroll once",
    "2d6min3  2d6max5": "Raise or lower each die to a bound",
    "6d10cs>=6f1": "Count successes, less failures",
    "4dF  d{0,0,1,2}": "Fate dice; listed faces",
    "3*D6  (4*D6).kh(3)": "The Python library's syntax",
    "2d6[fire]  d20#why": "A label; a comment",
}
_KEYS = {
    "Enter": "Roll; when shaking, catch the meter and throw",
    "Tab": "Change mode: shake, roll, insta",
    "← → Home End": "Move in the expression; Ctrl-U erases to its start",
    "↑ ↓": "Earlier expressions; scroll an open pane",
    "?  F1": "This help",
    "Ctrl-H  F2": "History",
    "Ctrl-S  F3": "Odds and statistics",
    "Ctrl-Q  F4": "Mute or unmute",
    "F5": "Visit the casino",
    "Esc  Ctrl-C": "Quit; Esc first closes a pane or ends a shake",
}


class Pane(VerticalScroll, can_focus=False):
    DEFAULT_CSS = """
    Pane {
        layer: panes; display: none;
        width: 100%; max-width: 78; height: auto; max-height: 100%; padding: 0 1;
        background: $panel; border: round $line; scrollbar-size-vertical: 1;
        border-title-color: $gold; border-title-style: bold; border-subtitle-color: $muted;
    }
    """

    def __init__(self, name: str, content: Widget) -> None:
        super().__init__(content, id=name)
        self.border_title = name.capitalize()
        self.border_subtitle = "↑ ↓ scroll · Esc close"

    def scroll_by_key(self, key: str) -> bool:
        page = max(self.scrollable_content_region.height - 1, 1)
        lines = {"up": -1, "down": 1, "pageup": -page, "pagedown": page}.get(key)
        if lines is not None:
            self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)
        return lines is not None


def help_page() -> RenderableType:
    def section(title: str, rows: dict[str, str]) -> Group:
        table = Table.grid(padding=(0, 2))
        table.add_column(style=palette.GOLD, width=19)
        table.add_column(style=palette.IVORY)
        for example, meaning in rows.items():
            table.add_row(Text(example), Text(meaning))
        return Group(Text(title, f"bold {palette.MUTED}"), table)

    return Group(section("Notation", NOTATION), Text(), section("Keys", _KEYS))


def history_page(rolls: Iterable[tuple[int, int, str, str]]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style=palette.MUTED, justify="right")
    table.add_column(justify="right")
    table.add_column(style=palette.IVORY, overflow="fold")
    for number, total, colour, breakdown in rolls:
        table.add_row(f"{number}.", Text(str(total), f"bold {colour}"), Text(printable(breakdown)))
    return table if table.row_count else Text("No rolls yet.", palette.MUTED)
