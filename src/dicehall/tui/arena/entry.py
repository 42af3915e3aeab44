"""The line on which expressions are typed."""

import contextlib
import sys
from collections.abc import Awaitable, Callable

from rich.cells import cell_len
from textual import events
from textual.binding import Binding
from textual.widgets import Input

from dicehall.dice.text import printable

_EDITING = {
    key: binding.action
    for binding in Binding.make_bindings(Input.BINDINGS)
    for key in binding.key.split(",")
}


class Entry(Input):
    """Offers each key to `command` first, and edits with it if that returns False.

    Every key is dealt with here and at once. Bindings run later than typed characters do, which
    would reorder keys that arrive together, as they do over SSH.
    """

    DEFAULT_CSS = """
    Entry, Entry:focus {
        width: 1fr; height: 1; border: none; padding: 0;
        background: $panel; background-tint: $panel 0%; text-style: bold;
    }
    Entry:nocolor > .input--cursor { text-style: reverse; }
    Entry > .input--placeholder { color: $muted; text-style: none; }
    """

    def __init__(self, text: str, command: Callable[[str], Awaitable[bool]]) -> None:
        placeholder = "4d6dl1+2 vs 14"
        super().__init__(printable(text), f"dice, such as {placeholder}", select_on_focus=False)
        self.cursor_blink = False
        self._command = command
        self._backspace_is_ctrl_h = _erase_character() == b"\x08"

    def on_mount(self) -> None:
        self.cursor_position = len(self.value)

    async def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        key = event.key
        if event.character == "\x08" and not self._backspace_is_ctrl_h:
            key = "ctrl+h"
        elif event.character == "?":
            key = "typed" if self._in_free_text() else "question_mark"
        if await self._command(key):
            return
        if event.is_printable and event.character:
            self.replace(event.character, *self.selection)
        elif key in _EDITING:
            await self.run_action(_EDITING[key])

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(printable(text), start, end)

    def show(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    def point_at(self, position: int) -> int:
        """Bring a character into view, and give the column of the screen that it is in."""
        cells, width = cell_len(self.value[:position]), self.content_size.width
        left = int(self.scroll_x)
        if not left <= cells < left + width:
            self.cursor_position = position
            left = max(0, min(cells - width // 2, int(self.max_scroll_x)))
            self.scroll_to(x=left, animate=False, force=True, immediate=True)
        return self.content_region.x + cells - left

    def _in_free_text(self) -> bool:
        """In a comment or a label, a question mark is just that."""
        before = self.value[: self.cursor_position]
        return "#" in before or before.count("[") > before.count("]")


def _erase_character() -> object:
    if sys.platform != "win32":
        import termios

        with contextlib.suppress(termios.error):
            return termios.tcgetattr(0)[6][termios.VERASE]
    return None
