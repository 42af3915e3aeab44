"""A rectangle of character cells to draw on. Nothing can be drawn outside it."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import split_graphemes

from dicehall.casino.screens.kit.toss import TossFrame
from dicehall.dice.text import printable
from dicehall.tui import palette

# "#rrggbb"
Colour = str
Span = tuple[str, Colour]


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """What goes in each cell. A double-width character is followed by an empty one."""
    text = printable(text)
    if text.isascii():
        return tuple(text)
    found: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        found += [text[start:end], *[""] * (width - 1)] if width else []
    return tuple(found)


def width_of(text: str) -> int:
    return len(cells(text))


def spans_width(spans: Iterable[Span]) -> int:
    return sum(width_of(text) for text, _ in spans)


def fit(text: str, width: int) -> str:
    """The text, shortened with an ellipsis if it is wider than `width`."""
    found = cells(text)
    if len(found) <= width:
        return text
    if width < 1:
        return ""
    kept = width - 1 if found[width - 1] else width - 2
    return "".join(found[:kept]) + "…"


def wrap(text: str, width: int) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and width_of(lines[-1]) + 1 + width_of(word) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
        while (found := cells(lines[-1]))[max(width, 2) :]:
            cut = max(width, 2) if found[max(width, 2)] else max(width, 2) - 1
            lines[-1:] = ["".join(found[:cut]), "".join(found[cut:])]
    return lines


@lru_cache(maxsize=4096)
def mix(first: Colour, second: Colour, share: float) -> Colour:
    """The colour that is `share` of the way from the first to the second."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    share = min(max(share, 0.0), 1.0)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


class Display(NamedTuple):
    """What a picture must know of the terminal. The default is plain text."""

    # A pixel's height over its width: 1 where cells are 10 by 20, and 1.21 where they are 7 by 17.
    stretch: float = 1.0
    coloured: bool = False
    # The rows that a die must span to be read in the arena's tray. Infinite where there is none.
    least_die: float = math.inf


PLAIN_TEXT = Display()
# Marks the cells in which the window shows its tray. It prints as a space.
GIVEN = "\N{NO-BREAK SPACE}"


class Gift(NamedTuple):
    """A part of the whole grid, and what the tray is to show there."""

    x: int
    y: int
    width: int
    height: int
    showing: TossFrame


class Grid:
    """Coordinates are cells from the top left. A pixel is a cell wide and half a cell high."""

    def __init__(
        self,
        width: int,
        height: int,
        background: Colour = palette.NIGHT,
        display: Display = PLAIN_TEXT,
    ) -> None:
        self.width, self.height = width, height
        self.stretch, self.coloured, self.least_die = display
        self.chars = [[" "] * width for _ in range(height)]
        # A colour, with "bold " in front if it is.
        self.inks = [[palette.IVORY] * width for _ in range(height)]
        self.papers = [[background] * width for _ in range(height)]
        # Words that ran over an edge, for the tests that everything fits.
        self.cut: list[str] = []
        self.gifts: list[Gift] = []
        self._hotspots: list[tuple[range, range, Callable[[], object]]] = []
        self._x = self._y = self._left = self._top = 0
        self._right, self._bottom = width, height

    def part(self, x: int, y: int, width: int, height: int) -> "Grid":
        """A window onto this grid, with its own origin and edges."""
        # A frame makes hundreds, and copy.copy is much slower.
        part = object.__new__(Grid)
        part.__dict__ = self.__dict__.copy()
        part.width, part.height = max(width, 0), max(height, 0)
        part._x, part._y = self._x + x, self._y + y
        part._left, part._top = max(self._left, part._x), max(self._top, part._y)
        part._right = min(self._right, part._x + width)
        part._bottom = min(self._bottom, part._y + height)
        return part

    def inset(self, x: int, y: int) -> "Grid":
        return self.part(x, y, self.width - 2 * x, self.height - 2 * y)

    def middle(self, width: int, height: int) -> "Grid":
        """A centred part, no larger than this grid."""
        width, height = min(width, self.width), min(height, self.height)
        return self.part((self.width - width) // 2, (self.height - height) // 2, width, height)

    def across(self, pixels: float) -> int:
        """The columns that are as wide as this many pixels are high."""
        return round(pixels * self.stretch)

    def down(self, columns: float) -> int:
        """The most pixels that are no higher than this many columns are wide."""
        return int(columns / self.stretch)

    def square(self, rows: int | None = None) -> "Grid":
        """A centred part that looks square: the largest, or one of up to `rows`."""
        most = min(self.height, self.down(self.width) // 2)
        rows = most if rows is None else min(rows, most)
        return self.middle(self.across(2 * rows), rows)

    def fill(self, paper: Colour, char: str = " ", ink: Colour = palette.IVORY) -> None:
        for y in range(self.height):
            self.put(0, y, char * self.width, ink, paper)

    def put(
        self, x: int, y: int, chars: Sequence[str], ink: Colour, paper: Colour | None = None
    ) -> bool:
        """Artwork, a character to a cell, which may run off the edge. True if none of it did."""
        x, y = x + self._x, y + self._y
        start, end = max(x, self._left), min(x + len(chars), self._right)
        if start >= end or not self._top <= y < self._bottom:
            return not chars
        row = self.chars[y]
        # Never leave half of a double-width character, ours or one underneath.
        if not row[start]:
            row[start - 1] = " "
        if end < len(row) and not row[end]:
            row[end] = " "
        row[start:end] = chars[start - x : end - x]
        if not row[start]:
            row[start] = " "
        if end - x < len(chars) and not chars[end - x]:
            row[end - 1] = " "
        self.inks[y][start:end] = [ink] * (end - start)
        if paper is not None:
            self.papers[y][start:end] = [paper] * (end - start)
        return end - start == len(chars)

    def text(
        self,
        x: int,
        y: int,
        text: str,
        ink: Colour = palette.IVORY,
        paper: Colour | None = None,
        *,
        bold: bool = False,
    ) -> int:
        """Write words, anyone's, and return the column after them."""
        found = cells(text)
        if not self.put(x, y, found, f"bold {ink}" if bold else ink, paper):
            self.cut.append(text)
        return x + len(found)

    def centre(
        self,
        y: int,
        text: str,
        ink: Colour = palette.IVORY,
        paper: Colour | None = None,
        *,
        bold: bool = False,
    ) -> None:
        self.text((self.width - width_of(text)) // 2, y, text, ink, paper, bold=bold)

    def right(
        self, x: int, y: int, text: str, ink: Colour = palette.IVORY, *, bold: bool = False
    ) -> None:
        """Write words that end just before column `x`."""
        self.text(x - width_of(text), y, text, ink, bold=bold)

    def spans(self, x: int | None, y: int, spans: Sequence[Span], *, bold: bool = False) -> int:
        """Words in several colours, centred if `x` is None."""
        if x is None:
            x = (self.width - spans_width(spans)) // 2
        for text, ink in spans:
            x = self.text(x, y, text, ink, bold=bold)
        return x

    def box(
        self, ink: Colour = palette.LINE, paper: Colour | None = None, title: str = ""
    ) -> "Grid":
        """Draw a rounded border round this grid, and return what is inside it."""
        if paper is not None:
            self.fill(paper)
        line = "─" * (self.width - 2)
        self.put(0, 0, f"╭{line}╮", ink)
        self.put(0, self.height - 1, f"╰{line}╯", ink)
        for y in range(1, self.height - 1):
            self.put(0, y, "│", ink)
            self.put(self.width - 1, y, "│", ink)
        if title:
            self.text(2, 0, f" {fit(title, self.width - 6)} ", palette.GOLD, bold=True)
        return self.inset(1, 1)

    def pixel(self, x: int, y: int, colour: Colour) -> None:
        """Colour half a cell. `y` counts half cells."""
        self.pixels(x, y, ((colour,),))

    def pixels(self, x: int, y: int, rows: Iterable[Sequence[Colour | None]]) -> None:
        """A picture whose top is `y` half cells down. None lets what is there show through."""
        x += self._x
        start = max(x, self._left)
        for half, colours in enumerate(rows, y + 2 * self._y):
            row, lower = divmod(half, 2)
            if not self._top <= row < self._bottom:
                continue
            chars, inks, papers = self.chars[row], self.inks[row], self.papers[row]
            ours, theirs = "▄▀" if lower else "▀▄"
            for column, colour in enumerate(colours[start - x : max(self._right - x, 0)], start):
                if colour is None or (char := chars[column]) == GIVEN:
                    continue
                if char == theirs or char == "█":
                    papers[column] = inks[column][-7:]
                elif char != ours and char != " ":
                    self.put(column - self._x, row - self._y, " ", colour)
                chars[column] = "█" if papers[column] == colour else ours
                inks[column] = colour

    def give(self, showing: TossFrame) -> None:
        """Leave this part to the tray. Text drawn later covers it, and pixels pass behind it."""
        self.fill(palette.NIGHT, GIVEN)
        self.gifts.append(Gift(self._x, self._y, self.width, self.height, showing))

    def without_tray(self) -> "Grid":
        part = self.inset(0, 0)
        part.least_die = math.inf
        return part

    def blank(self, x: int, y: int) -> bool:
        """Whether this cell is inside the grid and holds nothing but background."""
        x, y = x + self._x, y + self._y
        inside = self._left <= x < self._right and self._top <= y < self._bottom
        return inside and self.chars[y][x] == " "

    def dim(self) -> None:
        """Darken what is drawn, to set off whatever goes over it."""
        for y in range(self._top, self._bottom):
            for row in (self.inks[y], self.papers[y]):
                for x in range(self._left, self._right):
                    row[x] = mix(row[x][-7:], palette.NIGHT, 0.6)

    def on_click(self, action: Callable[[], object]) -> None:
        """Make this part of the grid a button."""
        columns, rows = range(self._left, self._right), range(self._top, self._bottom)
        self._hotspots.append((columns, rows, action))

    def forget_clicks(self) -> None:
        self._hotspots.clear()

    def clicked(self, x: int, y: int) -> Callable[[], object] | None:
        hits = (act for columns, rows, act in self._hotspots[::-1] if x in columns and y in rows)
        return next(hits, None)

    def plain(self) -> str:
        """The whole picture as text."""
        return "\n".join("".join(row).rstrip() for row in self.chars)
