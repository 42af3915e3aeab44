"""Reading definitions: those of a rule file, and a value that is given by itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from dicehall.dice.core.constructs import Definition
from dicehall.dice.core.nodes import Node, Source
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.decoding import decoded, is_document
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.expressions import ExpressionReader
from dicehall.dice.syntax.printer import notation
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.syntax.words import SYNTAX_FUNCTIONS, folded
from dicehall.dice.text import printable

MOST_BYTES = 1 << 20
# About a third of a second's reading. Past it, a definition may wait until it is used.
_MOST_CHECKED = 50_000
_DEF_LINE = r"(?im)^def +\w+ *[=(]"
_DEFINED = re.compile(r"\bdef(?:\s++|#.{0,200}+\n){0,9}+@?([^\s#=(]+)")
_DASHES = re.compile(r"(?m)^[ \t]*[-–—−][-–—− \t]*[-–—−][ \t]*$")
_LETTERS_AND_DIGITS = bytes(n for n in range(256) if n > 127 or chr(n).isalnum() or chr(n) in "_ ")
_HIDING = re.compile(rf"(?im)^[ \t]*def\s+@?({'|'.join(SYNTAX_FUNCTIONS)})\s*\(\s*[^\s)]")


class Entry(NamedTuple):
    """A definition as its author wrote it. `text` includes the comment that is its `help`."""

    definition: Definition
    source: Source | None
    help: str
    text: str
    origin: str
    # Each with its place in the source.
    notes: tuple[tuple[int, str], ...] = ()

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def signature(self) -> str:
        return self.definition.signature(notation)

    def hints(self) -> Iterator[str]:
        for position, note in self.notes:
            assert self.source is not None
            line = self.source.error(note, position).line
            yield f"{self.origin}{', ' * bool(self.origin)}line {line}: {note}"


class LazyEntries(Mapping[str, Entry]):
    """Each is read when first asked for. A reader gives None if its name proves not to be one."""

    def __init__(self, readers: dict[str, Callable[[], Entry | None]]) -> None:
        self._readers = readers

    @property
    def candidates(self) -> list[str]:
        return list(self._readers)

    def __getitem__(self, name: str) -> Entry:
        if (entry := self._readers[name]()) is None:
            raise KeyError(name)
        return entry

    def __iter__(self) -> Iterator[str]:
        return (name for name, read in self._readers.items() if read())

    def __len__(self) -> int:
        return sum(1 for _ in self)


def is_rule_file(source: Source) -> bool:
    """Whatever it is called, a file that starts with a `def`, or has only comments, is one."""
    suffix = Path(source.file).suffix.lower()
    if suffix == ".dice" or not source.file or source.built_in:
        return True
    scanner = _FileScanner(source.text)
    if not scanner.skip_spaces() or scanner.word().lower() == "def":
        return "=" in scanner.text or scanner.at_end()
    # A stray line above the defs is a fault to report, and does not make them a list.
    return suffix not in (".md", ".markdown") and bool(re.search(_DEF_LINE, source.text))


def read_source(path: str) -> Source:
    try:
        with Path(path).expanduser().open("rb") as file:
            return read_stream(file, path)
    except DiceError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DiceError(f"cannot read {path}: {reason}", file=path) from None


def read_stream(file: BinaryIO, path: str) -> Source:
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise DiceError(f"cannot read {path}: it is past the limit of 1 MB", file=path)
    if is_document(data[:4]) or data.startswith(b"%PDF"):
        raise DiceError(f"{path} is a document; save it as plain text", file=path)
    return source_of(decoded(data), printable(path))


def source_of(text: str, file: str = "") -> Source:
    if len(text) > MOST_BYTES:
        raise DiceError("this text is too large: the limit is 1 MB")
    return Source("\n".join(text.splitlines()).rstrip("\n\x1a\0").strip("\ufeff"), file)


class _DefinitionReader(ExpressionReader):
    in_rule = True

    def refuse_doubtful_sums(self, position: int) -> None:
        """A sheet is written once and rolled often, so `1,000` and `2 d6` are refused."""
        for hint in reversed(self.hints):
            if " is a sum; " in hint:
                raise self.scanner.error(hint, position)


def read_value(source: Source) -> Node:
    reader = _DefinitionReader(scanner := Scanner(source.text))
    try:
        if len(source.text) > scanner.limits.length:
            raise scanner.limits.refusal("length")
        with deep_stack():
            node = reader.whole()
        if not scanner.at_end():
            raise reader.refusal()
        reader.refuse_doubtful_sums(0)
    except DiceError as error:
        raise source.error(error.message, error.position or 0) from None
    return node


class _FileScanner(Scanner):
    """In a file a comment is a space, and ends with its line."""

    def skip_spaces(self) -> str:
        while (char := super().skip_spaces()) == "#":
            end = self.original.find("\n", self.position)
            self.position = len(self.text) if end < 0 else end
        return char


def read_entries(source: Source) -> dict[str, Entry]:
    """All of them, in the order of the file."""
    return dict(rule_entries(source))


def rule_entries(source: Source) -> LazyEntries:
    """A file of any usual size is checked whole. Of a huge one, see `_worth_checking`."""
    # Definitions stand in any order, so those that hide what the reader knows are found first.
    hiding = frozenset(name.lower() for name in _HIDING.findall(source.text))
    chunks = dict(_chunks(source.text))

    @cache
    def read(offset: int) -> list[Entry]:
        try:
            with deep_stack():
                return list(_read_chunk(chunks[offset], source, offset, hiding))
        except DiceError as error:
            at = min(error.position or 0, len(chunks[offset].rstrip()))
            raise source.error(error.message, offset + at) from None

    def entry(name: str) -> Entry | None:
        found = [each for offset in places[name] for each in read(offset) if each.name == name]
        if len(found) > 1:
            raise source.error(f"{name} is defined twice in this file", found[1].definition.at)
        return found[0] if found else None

    # The chunks in which a name follows a `def`, if only in a comment or as a local one.
    places: dict[str, list[int]] = {}
    for offset, chunk in chunks.items():
        for name in dict.fromkeys(_DEFINED.findall(_folded_lines(chunk))):
            places.setdefault(folded(name), []).append(offset)
    for offset in _worth_checking(chunks):
        for each in read(offset):
            if offset not in places.setdefault(each.name, []):
                places[each.name].append(offset)
    # A name in two chunks may be defined twice.
    for name, offsets in places.items():
        if len(offsets) == 2 or (len(source.text) <= _MOST_CHECKED):
            entry(name)
    return LazyEntries({name: partial(entry, name) for name in places})


def _folded_lines(chunk: str) -> str:
    if chunk.isascii():
        return chunk.lower()
    return "\n".join([Scanner(line).text for line in chunk.split("\n")])


def _worth_checking(chunks: dict[int, str]) -> Iterable[int]:
    """As many as can be read quickly, the rarest punctuation first.

    A huge file was written by a program, so a slip by hand is unlike the rest of it.
    """
    shapes = {
        offset: chunk.encode(errors="replace").translate(None, _LETTERS_AND_DIGITS)
        for offset, chunk in chunks.items()
    }
    counts, chosen, room = Counter(shapes.values()), [], _MOST_CHECKED
    for offset in sorted(chunks, key=lambda offset: counts[shapes[offset]]):
        if len(chunks[offset]) <= room:
            chosen.append(offset)
            room -= len(chunks[offset])
    return sorted(chosen)


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    """The file cut before each `def` that starts a line, with the comment that leads to it."""
    start = position = 0
    comment_start: int | None = None
    margin: int | None = None
    for line in text.split("\n"):
        content = line.lstrip()
        indent = len(line) - len(content)
        if content[:4].lower().rstrip() == "def":
            # Rules in a Python string may all be indented.
            margin = indent if margin is None else min(margin, indent)
            if indent == margin:
                cut = position if comment_start is None else comment_start
                yield start, text[start:cut]
                start = cut
        if not content.startswith("#"):
            comment_start = None
        elif comment_start is None:
            comment_start = position
        position += len(line) + 1
    yield start, text[start:]


def _read_chunk(chunk: str, source: Source, offset: int, hiding: frozenset[str]) -> Iterator[Entry]:
    scanner = _FileScanner(chunk)
    reader = _DefinitionReader(scanner, hiding.__contains__)
    start = 0
    while scanner.skip_spaces():
        if not reader.keyword("def"):
            if chunk[: scanner.position].rpartition("\n")[2].strip() and start:
                raise reader.refusal()
            raise scanner.error("a rule file holds defs and # comments, as in: def dex = 3")
        definition = reader.definition()
        reader.refuse_doubtful_sums(definition.at)
        scanner.take(";")
        text = _without_last_comments(chunk[start : scanner.position])
        notes = [(offset + definition.at, hint) for hint in reader.hints]
        if dashes := _DASHES.search(chunk, start, scanner.position):
            joins = "a line of dashes joins the lines around it into a sum; start it with a #"
            notes.append((offset + dashes.start(), joins))
        reader.hints, start = [], scanner.position
        _move(definition, offset)
        yield Entry(definition, source, _help(text), text, source.file, tuple(notes))


def _without_last_comments(text: str) -> str:
    lines = text.strip().split("\n")
    while lines[-1].lstrip()[:1] in ("", "#"):
        lines.pop()
    return "\n".join(lines)


def _help(text: str) -> str:
    """The comment above a definition, or else one that ends its only line."""
    lines = [line.strip() for line in text.split("\n")]
    above = lines[: next(place for place, line in enumerate(lines) if line[:1] not in ("", "#"))]
    if not above and len(lines) == 1 and "#" in text.rpartition('"')[2]:
        above = [text.rpartition('"')[2].partition("#")[2]]
    return printable(" ".join(line.lstrip("#").strip() for line in above).strip())


def _move(definition: Definition, offset: int) -> None:
    """Make the places in a definition count from the start of its file."""
    waiting: list[Node] = [definition]
    moved: set[int] = set()
    while waiting:
        node = waiting.pop()
        if id(node) in moved:
            continue
        moved.add(id(node))
        if node.at >= 0:
            node.at += offset
        waiting += node.children()
        if isinstance(node, Definition):
            waiting += [node.body, *(p.default for p in node.parameters if p.default)]
        elif inner := getattr(node, "definition", None):
            waiting.append(inner)
