"""Saving definitions into a rule file, and leaving the rest of it as its author wrote it."""

import codecs
import os
import re
import shutil
from pathlib import Path

from dicehall.dice import DiceError
from dicehall.dice.decoding import encoding_of
from dicehall.dice.syntax.rule_files import Entry, read_entries, read_source, source_of
from dicehall.storage.database import exclusive
from dicehall.storage.drafts import put_in_place
from dicehall.storage.errors import SaveError, SaveInUseError

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_LEADING_COMMENT = re.compile(r"(?:\s*#.*\n)*\s*")
_TRAILING_COMMENT = re.compile(r"""(?>"[^"]*"|'[^']*'|\[[^\]]*\]|[^#])*?(\s*#.*)""")


def save_definition(path: Path, new: Entry) -> str:
    """Returns the definition that it replaced, if any. Raises DiceError with nothing changed."""
    try:
        # Else two arenas could each read the file, and the later write would undo the earlier.
        with exclusive(path.with_name(f".{path.name}.lock")):
            return _save(path, new)
    except SaveError as error:
        busy = isinstance(error, SaveInUseError)
        cause = "another program is saving it" if busy else "its folder cannot be written to"
        raise DiceError(f"cannot write {path}: {cause}") from None


def _save(path: Path, new: Entry) -> str:
    try:
        path = Path(os.path.realpath(path))
        # Reading it as a rule file first refuses one that is too large or has a fault.
        entries = read_entries(read_source(str(path))) if path.exists() else {}
        mark, encoding, text = _decoded(path.read_bytes() if path.exists() else b"")
        text, replaced = with_definition(text, entries, new, str(path))
        try:
            data = mark + text.encode(encoding, "surrogateescape")
        except UnicodeEncodeError:
            data = text.encode("utf-8", "replace")
        _write(path, data)
    except OSError as error:
        raise DiceError(f"cannot write {path}: {error.strerror or error}") from None
    return replaced


def with_definition(text: str, entries: dict[str, Entry], new: Entry, file: str) -> tuple[str, str]:
    """The new text of a file that has these `entries`, and the definition replaced, if any."""
    old = entries.get(new.name)
    text = _appended(text, new.text) if old is None else _replaced(text, old, new.text)
    if _meanings(read_entries(source_of(text))) != _meanings(entries | {new.name: new}):
        raise DiceError(f"{new.name} cannot be put into {file} as it is laid out; edit it there")
    return text, "" if old is None else _without_help(old)


def _meanings(entries: dict[str, Entry]) -> dict[str, object]:
    return {name: entry.definition for name, entry in entries.items()}


def _decoded(data: bytes) -> tuple[bytes, str, str]:
    """The byte order mark, the encoding and the text, which together give the bytes back."""
    mark = next((mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    encoding = _BYTE_ORDER_MARKS.get(mark) or encoding_of(data[:4]).removesuffix("-sig")
    try:
        return mark, encoding, data[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        return b"", "cp1252", data.decode("cp1252", "surrogateescape")


def _line_end(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else os.linesep


def _appended(text: str, definition: str) -> str:
    end, text = _line_end(text), text.removesuffix("\x1a")
    if text and not text.endswith(("\n", "\r")):
        text += end
    # A comment that ends the file is not about this definition.
    gap = end if text and text.splitlines()[-1].lstrip().startswith("#") else ""
    return text + gap + definition + end


def _without_help(entry: Entry) -> str:
    return _LEADING_COMMENT.sub("", entry.text, count=1)


def _replaced(text: str, old: Entry, definition: str) -> str:
    assert old.source is not None
    read, written = old.source.text, _without_help(old)
    start = read.rfind(written, 0, old.definition.at + len(written))
    start, stop = (_as_saved(text, read, place) for place in (start, start + len(written)))
    comment = _TRAILING_COMMENT.fullmatch(written) if "\n" not in written else None
    if comment and not _TRAILING_COMMENT.fullmatch(definition):
        definition += comment[1]
    rest = text[stop:]
    if _LINE_END.split(rest, maxsplit=1)[0].strip():  # Another definition shares the line.
        rest = _line_end(text) + rest.lstrip()
    return text[:start] + definition + rest


def _as_saved(text: str, read: str, place: int) -> int:
    """A place in the text as it was read, with its line ends made alike, in the file's own."""
    line_starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    return line_starts[read.count("\n", 0, place)] + place - read.rfind("\n", 0, place) - 1


def _write(path: Path, data: bytes) -> None:
    """The file is replaced whole, so that no crash leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # This refuses a read-only file, which replacing it would not.
    path.open("ab").close()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, draft)
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
