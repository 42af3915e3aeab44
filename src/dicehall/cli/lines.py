"""The lines of standard input as they arrive, however an editor or a spreadsheet saved them."""

import io
import sys
from collections.abc import Iterator
from typing import Any

from dicehall.dice import DiceError
from dicehall.dice.decoding import decoded_lines, is_document

# Room for a row with its notes, and a bound on what one endless line can take of memory.
LONGEST_LINE = 60_000
_PADDING = "\ufeff\u200b\x1a"


def input_lines() -> Iterator[str]:
    """Without their ends. One that had to be cut is longer than LONGEST_LINE."""
    source = sys.stdin.buffer
    stream: Any = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)
    if is_document(stream.peek(4)[:4]):
        raise DiceError("this is a workbook or a document, not text; save it as CSV or plain text")
    pieces = decoded_lines(stream, LONGEST_LINE)
    while (line := _next_line(pieces)) is not None:
        yield line.lstrip(_PADDING).rstrip("\n").rstrip(_PADDING)


def _next_line(pieces: Iterator[str]) -> str | None:
    line = piece = next(pieces, "")
    is_cut = False
    while len(piece) >= LONGEST_LINE and not piece.endswith("\n"):
        piece = next(pieces, "")
        line = (line + piece).lstrip()
        is_cut = is_cut or bool(line[LONGEST_LINE:].strip())
        line = line[:LONGEST_LINE] or " "
    return line + "…" * is_cut or None
