"""The bottom line, which names the keys."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from dicehall.tui import palette


class Key(NamedTuple):
    name: str
    does: str
    action: str
    chord: str = ""
    """Another way to press it, shown where there is room."""


class KeyBar(Widget):
    DEFAULT_CSS = "KeyBar { height: 1; padding: 0 1; background: $panel; }"
    auto_links = False

    def __init__(self) -> None:
        super().__init__()
        self._keys: Sequence[Key] = ()

    def show(self, keys: Sequence[Key]) -> None:
        self._keys = keys
        self.refresh()

    def render(self) -> Text:
        keys = self._keys
        # The first keys are the ones that can be guessed.
        for line in (
            _line(keys, chords=True),
            _line(keys),
            *(_line(keys[dropped:], brackets=False) for dropped in range(3)),
        ):
            if line.cell_len <= self.size.width:
                break
        return line


def _line(keys: Sequence[Key], *, chords: bool = False, brackets: bool = True) -> Text:
    """As the casino shows its keys, where there is room for the brackets."""
    return Text("  ", no_wrap=True, overflow="ellipsis").join(
        Text.assemble(
            ("[" * brackets, palette.MUTED),
            (f"{key.chord}/" * bool(chords and key.chord) + key.name, f"bold {palette.GOLD}"),
            ("]" * brackets, palette.MUTED),
            (f" {key.does.capitalize()}", palette.IVORY),
            style=Style.from_meta({"@click": f"screen.{key.action}"}),
        )
        for key in keys
    )
