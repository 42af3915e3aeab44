"""kitty graphics under tmux: one image, shown wherever its placeholder characters stand.

To tmux those are text, so it moves, clips and hides the picture with the pane.
"""

import math
import os
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from textual.geometry import Region

from dicehall.arena.picture.painter import Frame
from dicehall.arena.vectors import Array
from dicehall.tui.canvas.kitty import OPAQUE, KittySender
from dicehall.tui.canvas.output import Row
from dicehall.tui.canvas.tmux import is_hidden, passed_through

_PLACEHOLDER = "\U0010eeee"
_MARK_RANGES = """
305 30D-30E 310 312 33D-33F 346 34A-34C 350-352 357 35B 363-36F 483-487 592-595 597-599 59C-5A1
5A8-5A9 5AB-5AC 5AF 5C4 610-617 657-65B 65D-65E 6D6-6DC 6DF-6E2 6E4 6E7-6E8 6EB-6EC 730 732-733
735-736 73A 73D 73F-741 743 745 747 749-74A 7EB-7F1 7F3 816-819 81B-823 825-827 829-82D 951 953-954
F82-F83 F86-F87 135D-135F 17DD 193A 1A17 1A75-1A7C 1B6B 1B6D-1B73 1CD0-1CD2 1CDA-1CDB 1CE0 1DC0-1DC1
1DC3-1DC9 1DCB-1DCC 1DD1-1DE6 1DFE 20D0-20D1 20D4-20D7 20DB-20DC 20E1 20E7 20E9 20F0 2CEF-2CF1
2DE0-2DFF A66F A67C-A67D A6F0-A6F1 A8E0-A8F1 AAB0 AAB2-AAB3 AAB7-AAB8 AABE-AABF AAC1 FE20-FE26
"""
_MARKS = [
    chr(code)
    for span in (each.split("-") for each in _MARK_RANGES.split())
    for code in range(int(span[0], 16), int(span[-1], 16) + 1)
]
"""The protocol's combining marks. Each stands for its place in this list."""


class PlaceholderOutput(KittySender):
    def __init__(self, shares_files: bool) -> None:
        super().__init__(shares_files)
        # An image's number is one of 256 colours, which tmux never alters, and a mark's high byte.
        self._high, low = divmod(os.getpid() % (128 * 240), 240)
        self._colour = 16 + low
        self._image = self._high << 24 | self._colour
        self._asker = ThreadPoolExecutor(1, "tmux")
        self._hidden: Future[bool] | None = None
        """Pending for as long as the picture may not have got through."""
        self._was_hidden = False

    @property
    def awaiting(self) -> bool:
        self._check_pane()
        return super().awaiting or self._hidden is not None

    def show(self, frame: Frame, backdrop: Array, still: bool = False) -> None:
        layout = self._layout
        keys = f"a=T,U=1,i={self._image},p=1,c={layout.canvas.width},r={layout.canvas.height}"
        self._unsent += self._transmit(keys, frame.picture | OPAQUE)
        if self._shown is None:
            for x, top, width, height in layout.visible:
                for y in range(top, top + height):
                    self._unsent += layout.cursor_to(Region(x, y)) + self._cells(y, x, x + width)
        self._shown = frame, backdrop
        # A file that stays unread shows a loss by itself.
        if not self._shares_files:
            self._ask_tmux()

    def take(self, room: float) -> str:
        # It is tmux that answers, so the room says nothing of the terminal beyond it.
        return super().take(math.inf)

    def row(self, y: int) -> Row | None:
        if self._shown is None:
            return None
        return Row(range(self.size.width), partial(self._cells, y))

    def erase(self) -> None:
        if self._shown is not None:
            self._unsent += self._command(f"a=d,d=I,i={self._image}")
        self._hidden, self._was_hidden = None, False
        super().erase()

    def _ask_tmux(self) -> None:
        if self._hidden is not None:
            self._hidden.cancel()
        self._hidden = self._asker.submit(is_hidden, os.environ)

    def _check_pane(self) -> None:
        """tmux drops what a hidden pane sends, and does not say when the pane is shown again."""
        if self._hidden is None or not self._hidden.done():
            return
        if self._hidden.result():
            self._was_hidden = True
            self._ask_tmux()
        else:
            self._hidden, self._lost = None, self._was_hidden

    def _command(self, keys: str, payload: str = "") -> str:
        return passed_through(super()._command(keys, payload))

    def _cells(self, y: int, start: int, end: int) -> str:
        """tmux may redraw from any cell, so each has its marks, for as far as the marks go."""
        if max(y, start) >= len(_MARKS):
            return " " * (end - start)
        row, high = _PLACEHOLDER + _MARKS[y], _MARKS[self._high]
        cells = [row + column + high for column in _MARKS[start:end]]
        cells += _PLACEHOLDER * (end - start - len(cells))
        return f"\x1b[0;38;5;{self._colour}m{''.join(cells)}\x1b[0m"
