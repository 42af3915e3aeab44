"""Lines with roles, printed in the terminal's colours where it has them."""

import os
import shutil
import sys
from collections.abc import Iterable

from dicehall.charts.lines import Line, Role, plain
from dicehall.cli.streams import is_terminal

# The terminal's own colours, which its user has made readable on their background.
_STYLES: dict[Role, str] = {
    "title": "1",
    "muted": "2",
    "bar": "33",
    "hit": "32",
    "miss": "31",
    "rival": "34",
    "third": "35",
    "sixth": "36",
}
_ASCII = str.maketrans("█▉▊▋▌▍▎▏▁▂▃▄▅▆▇±…─│┤├└┬┃▒", "#####|||_.-=+*#~.-|||++|=")
_ASCII |= dict.fromkeys(range(0x2801, 0x2900), ord("*"))
_NARROWEST = 20


def window() -> tuple[int, int]:
    """The columns that a line may take, and the rows."""
    columns, rows = shutil.get_terminal_size()
    return max(_NARROWEST, columns - 1), rows


def show(lines: Iterable[Line]) -> None:
    coloured = is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    text = _painted(lines) if coloured and os.environ.get("TERM") != "dumb" else plain(lines)
    print(text if "utf" in sys.stdout.encoding.lower() else text.translate(_ASCII))


def _painted(lines: Iterable[Line]) -> str:
    return "\n".join(
        "".join(
            f"\x1b[{_STYLES[role]}m{text}\x1b[0m" if role in _STYLES else text
            for text, role in line
        )
        for line in lines
    )
