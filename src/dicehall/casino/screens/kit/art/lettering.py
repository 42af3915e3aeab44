"""Large letters, five pixels high before scaling."""

import re
from functools import lru_cache

from dicehall.casino.screens.kit.grid import Colour, Grid, Span

_GLYPHS = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "A": ".##. #..# #### #..# #..#",
    "B": "###. #..# ###. #..# ###.",
    "C": ".### #... #... #... .###",
    "D": "###. #..# #..# #..# ###.",
    "E": "#### #... ###. #... ####",
    "F": "#### #... ###. #... #...",
    "G": ".### #... #.## #..# .###",
    "H": "#..# #..# #### #..# #..#",
    "I": "### .#. .#. .#. ###",
    "J": "..## ...# ...# #..# .##.",
    "K": "#..# #.#. ##.. #.#. #..#",
    "L": "#... #... #... #... ####",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "###. #..# ###. #... #...",
    "Q": ".##.. #..#. #..#. #.##. .####",
    "R": "###. #..# ###. #.#. #..#",
    "S": ".### #... .##. ...# ###.",
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "U": "#..# #..# #..# #..# .##.",
    "V": "#...# #...# #...# .#.#. ..#..",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#...# .#.#. ..#.. .#.#. #...#",
    "Y": "#...# .#.#. ..#.. ..#.. ..#..",
    "Z": "#### ...# .##. #... ####",
    "x": "... ... #.# .#. #.#",
    "s": "... .## ##. ..# ##.",
    " ": ".. .. .. .. ..",
    ".": ". . . . #",
    ":": ". # . # .",
    "'": "# # . . .",
    "!": "# # # . #",
    "-": "... ... ### ... ...",
    "+": "... .#. ### .#. ...",
    "?": "### ..# .## ... .#.",
    "★": "..#.. ##### .###. .###. .#.#.",
    "▶": "#.. ##. ### ##. #..",
    "$": ".#### #.#.. .###. ..#.# ####.",
}

Bitmap = tuple[tuple[Colour | None, ...], ...]


@lru_cache(maxsize=512)
def bitmap(pattern: str, colour: Colour, scale: int = 1) -> Bitmap:
    """Pixels from space-separated rows of `#` and `.`."""
    rows = (
        tuple(colour if mark == "#" else None for mark in row for _ in range(scale))
        for row in pattern.split()
    )
    return tuple(row for row in rows for _ in range(scale))


@lru_cache(maxsize=512)
def _pattern(text: str) -> str:
    # A comma would look like a decimal point, and the S of 7S like a 5.
    text = re.sub(r"(?<=\d)[XS]", lambda small: small[0].lower(), text.upper().replace(",", ""))
    glyphs = [_GLYPHS.get(char, _GLYPHS["?"]) for char in text]
    rows = zip(*(glyph.split() for glyph in glyphs), strict=True)
    return " ".join(".".join(row) for row in rows)


def big_width(text: str, scale: int = 1) -> int:
    return len(_pattern(text).partition(" ")[0]) * scale


def big_bitmap(text: str, colour: Colour, scale: int = 1) -> Bitmap:
    return bitmap(_pattern(text), colour, scale)


def draw_big(grid: Grid, x: int, y: int, text: str, colour: Colour, scale: int = 1) -> None:
    """`y` is in pixels. Letters are capitals, but for those of 2x and 7s."""
    grid.pixels(x, y, big_bitmap(text, colour, scale))


def draw_banner(grid: Grid, text: str, colour: Colour, largest: int = 3) -> None:
    """Centred in the grid, as large as fits; in ordinary type if nothing does."""
    scale = min(largest, grid.width // max(big_width(text), 1), 2 * grid.height // 5)
    if scale < 1:
        grid.centre(grid.height // 2, text, colour, bold=True)
    else:
        x, y = (grid.width - big_width(text, scale)) // 2, (2 * grid.height - 5 * scale + 1) // 2
        draw_big(grid, x, y, text, colour, scale)


def draw_stacked(grid: Grid, *words: Span, largest: int = 3) -> None:
    """Large words, one above another and all of one size."""
    widest = max(big_width(word) for word, _ in words)
    scale = min(grid.width // widest, grid.height // (3 * len(words)), largest)
    rows = max(3 * scale + (grid.height >= (3 * scale + 1) * len(words)), 1)
    block = grid.middle(grid.width, rows * len(words))
    for at, (word, ink) in enumerate(words):
        draw_banner(block.part(0, at * rows, block.width, rows), word, ink, scale)
