"""The key bar as a widget."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from dicehall.tui import palette
from dicehall.tui.keys import Key, bar_rows, cap_spans, place_keys


class KeyBar(Widget):
    """One row, with as many of the keys as fit. The help has the rest."""

    DEFAULT_CSS = "KeyBar { height: 1; background: $panel; }"

    class Clicked(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def __init__(self) -> None:
        super().__init__()
        self._keys: Sequence[Key] = ()
        self._corner, self._corner_key = Text(), ""

    def show(self, keys: Sequence[Key], corner: Text | None = None, key: str = "") -> None:
        """The later keys are the first to be left out, but Esc stays. `key` works the corner."""
        self._keys, self._corner_key = keys, key
        self._corner = _capped(key.capitalize()) + corner if corner else Text()
        self.refresh()

    def _fitting(self) -> list[Key]:
        keys = [key for key in self._keys if key.label]
        spare = [key for key in keys[1:] if not key.names.startswith("escape")]
        while spare and bar_rows(self.size.width, keys, self._corner.cell_len) > 1:
            keys.remove(spare.pop())
        return keys

    def render(self) -> Text:
        width, row = self.size.width, Text(no_wrap=True, overflow="crop")
        for key, x, y, _ in place_keys(width, self._fitting()):
            if not y:
                row.pad_right(x - row.cell_len)
                row.append(_capped(key.cap)).append(key.label, palette.IVORY)
        row.pad_right(max(width - 1 - self._corner.cell_len - row.cell_len, 1))
        return row.append(self._corner)

    def on_click(self, event: events.Click) -> None:
        if self._corner and event.x >= self.size.width - 1 - self._corner.cell_len:
            self.post_message(self.Clicked(self._corner_key))
        for key, x, y, width in place_keys(self.size.width, self._fitting()):
            if y == event.y and x <= event.x < x + width and not key.shown:
                self.post_message(self.Clicked(key.names.split()[0]))


def _capped(cap: str) -> Text:
    spans = ((text, f"bold {colour}" if bold else colour) for text, colour, bold in cap_spans(cap))
    return Text.assemble(*spans, " ")
