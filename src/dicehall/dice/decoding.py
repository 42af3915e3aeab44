"""From bytes to text, however an editor saved them."""

import io
from collections.abc import Iterator


def decoded_lines(stream: io.BufferedReader, longest: int = -1) -> Iterator[str]:
    """Each line as it arrives, in pieces if it has more than `longest` characters."""
    encoding = encoding_of(stream.peek(4)[:4])
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    text = io.TextIOWrapper(stream, encoding, errors)
    try:
        while line := text.readline(longest):
            try:
                line.encode()
            except UnicodeEncodeError:
                # What is not UTF-8 was most likely saved by Windows in its Western code page.
                line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
            yield line
    finally:
        text.detach()


def decoded(data: bytes) -> str:
    return "".join(decoded_lines(io.BufferedReader(io.BytesIO(data))))


def is_document(start: bytes) -> bool:
    """Whether a file's first four bytes are a word processor's or a spreadsheet's."""
    return start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rt")


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first four bytes suggest."""
    if start in (b"\xff\xfe\0\0", b"\0\0\xfe\xff"):
        return "utf-32"
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    if start[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if start[:1] == b"\0" else "utf-8-sig"
