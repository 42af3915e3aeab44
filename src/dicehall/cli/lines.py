"""A list of expressions on standard input, however an editor or a spreadsheet saved it."""

import codecs
import io
import sys
from collections.abc import Iterator

from dicehall.cli.messages import read_expression
from dicehall.dice import Parsed
from dicehall.dice.limits import MAX_LENGTH

# Longer than any valid line with its padding, so that one endless line cannot fill memory.
_LONGEST_LINE = 4 * MAX_LENGTH
_PADDING = "\ufeff\u200b\x1a"


def expressions() -> Iterator[Parsed | None]:
    """Each expression as it arrives, or None for a line whose fault has been reported."""
    for number, line in enumerate(_lines(), 1):
        content = line.strip().strip(_PADDING).strip()
        if not content or content[0] in "#＃":
            continue
        if len(content) > 1 and content[0] == content[-1] == '"':
            line = content[1:-1].replace('""', '"')
        yield read_expression(line.rstrip().rstrip(_PADDING), f"line {number}")


def _lines() -> Iterator[str]:
    source = sys.stdin.buffer
    stream = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
    encoding = _encoding(stream.peek(4)[:4])
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    text = io.TextIOWrapper(stream, encoding, errors)
    try:
        while line := text.readline(_LONGEST_LINE):
            rest = line
            while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
                rest = text.readline(_LONGEST_LINE)
            yield _from_legacy(line)
    finally:
        text.detach()


def _encoding(start: bytes) -> str:
    if start in (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if start[:1] == b"\0" else "utf-8-sig"


def _from_legacy(line: str) -> str:
    """A line that is not UTF-8 was most likely saved by Windows in its Western code page."""
    try:
        line.encode()
    except UnicodeEncodeError:
        return line.encode(errors="surrogateescape").decode("cp1252", "replace")
    return line
