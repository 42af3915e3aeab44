"""What a face reads: a numeral, or words that are broken into lines to fit a die."""

import re
import textwrap
from collections.abc import Sequence

_NUMERAL = re.compile(r"[-+=]?[0-9]*")
_WIDEST, _MOST_LINES = 10, 3
_LONGEST_FACE = 20


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text) is not None


def lines_of(text: str) -> list[str]:
    """A word to a line, unless they are short or many."""
    words = text.split()
    width = min(max(map(len, words), default=1), _WIDEST + 2) if len(words) <= _MOST_LINES else 0
    lines = textwrap.wrap(text[: 9 * _WIDEST], max(width, 5) if width else _WIDEST)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"{lines[_MOST_LINES - 1][: _WIDEST - 2]}.."]
    return lines or [""]


def fit_on_a_die(faces: Sequence[str]) -> bool:
    """If one of them does not, the die shows each face's number, as a table's die would."""
    return all(len(face) <= _LONGEST_FACE for face in faces)
