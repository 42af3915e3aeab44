"""A line being typed, with its editing keys and its memory. Each screen draws it its own way."""

import re
from collections import deque
from collections.abc import Iterable

from dicehall.dice.text import display_width, printable

_MOST_RECALLED = 200

_WORD_START, _WORD_END = re.compile(r"(?<!\w)\w"), re.compile(r"\w+")
# For each key, where it reaches, and whether it erases what it passes.
_EDITS = {
    "left": ("back", False),
    "right": ("on", False),
    "ctrl+left": ("word back", False),
    "ctrl+right": ("word on", False),
    "home": ("start", False),
    "ctrl+a": ("start", False),
    "end": ("end", False),
    "ctrl+e": ("end", False),
    "backspace": ("back", True),
    "delete": ("on", True),
    "ctrl+d": ("on", True),
    "ctrl+w": ("word back", True),
    "ctrl+backspace": ("word back", True),
    "alt+backspace": ("word back", True),
    "ctrl+f": ("word on", True),
    "ctrl+u": ("start", True),
    "ctrl+k": ("end", True),
}


class TypedLine:
    def __init__(self, longest: int, earlier: Iterable[str] = ()) -> None:
        """`earlier` are lines to recall, oldest first."""
        self.longest = longest
        self.text = ""
        self.cursor = 0
        self.selected = False
        """The whole line is, so that what is inserted next replaces it."""
        self._earlier = deque(earlier, _MOST_RECALLED)
        # While recalling: the lines to choose from, which end with what was being typed.
        self._choices: list[str] = []
        self._place = 0

    @property
    def last(self) -> str:
        return self._earlier[-1] if self._earlier else ""

    def show(self, text: str, *, selected: bool = False) -> None:
        self.text, self.cursor, self.selected = text, len(text), selected and bool(text)

    def move(self, cursor: int) -> None:
        self.cursor, self.selected = min(max(cursor, 0), len(self.text)), False

    def insert(self, text: str) -> bool:
        """False, with nothing changed, if the line would be too long."""
        start, end = (0, len(self.text)) if self.selected else (self.cursor, self.cursor)
        return self.replace(start, end, text)

    def insert_what_fits(self, text: str) -> None:
        room = self.longest - (0 if self.selected else len(self.text))
        self.insert(text.replace("\r\n", "\n")[: max(room, 0)])

    def replace(self, start: int, end: int, text: str = "") -> bool:
        text = printable(text.replace("\r\n", "\n"))
        if text and len(self.text) - (end - start) + len(text) > self.longest:
            return False
        self.text = self.text[:start] + text + self.text[end:]
        self.move(start + len(text))
        return True

    def edit(self, key: str) -> bool:
        """Whether it is an editing key. Any of them ends a selection, and keeps its text."""
        if key not in _EDITS:
            return False
        reach, erases = _EDITS[key]
        place = min(max(self._reach(reach), 0), len(self.text))
        if erases:
            self.replace(min(place, self.cursor), max(place, self.cursor))
        else:
            self.move(place)
        return True

    def remember(self, line: str) -> None:
        if line in self._earlier:
            self._earlier.remove(line)
        self._earlier.append(line)
        self._choices = []

    def recall(self, step: int) -> None:
        """Show the line `step` further back. What was being typed is the latest."""
        if not self._choices or self._choices[self._place] != self.text:
            self._choices = [*(each for each in self._earlier if each != self.text), self.text]
            self._place = len(self._choices) - 1
        self._place = min(max(self._place - step, 0), len(self._choices) - 1)
        self.show(self._choices[self._place])

    def first_shown(self, width: int) -> int:
        """Where to start showing the text in so many cells, so that the cursor is in view."""
        if len(self.text) < width and display_width(self.text) < width:
            return 0
        start, room = self.cursor, width * 4 // 5
        while start and (room := room - display_width(self.text[start - 1])) >= 0:
            start -= 1
        return start

    def _reach(self, reach: str) -> int:
        text, at = self.text, self.cursor
        if reach == "word back":
            return max((word.start() for word in _WORD_START.finditer(text, 0, at)), default=0)
        if reach == "word on":
            return word.end() if (word := _WORD_END.search(text, at)) else len(text)
        return {"back": at - 1, "on": at + 1, "start": 0, "end": len(text)}[reach]
