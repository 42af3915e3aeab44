"""Reading definitions: those of a rule file, and a value that is given by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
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
from dicehall.dice.syntax.words import SYNTAX_FUNCTIONS
from dicehall.dice.text import printable

MOST_BYTES = 1 << 20
_HIDING = re.compile(rf"(?im)^[ \t]*def\s+@?({'|'.join(SYNTAX_FUNCTIONS)})\s*\(\s*[^\s)]")


class Entry(NamedTuple):
    """A definition as its author wrote it. `text` includes the comment that is its `help`."""

    definition: Definition
    source: Source | None
    help: str
    text: str
    origin: str

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def signature(self) -> str:
        return self.definition.signature(notation)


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
    if is_document(data[:4]):
        raise DiceError(f"{path} is a document; save it as plain text", file=path)
    return source_of(decoded(data), printable(path))


def source_of(text: str, file: str = "") -> Source:
    if len(text) > MOST_BYTES:
        raise DiceError("this text is too large: the limit is 1 MB")
    return Source("\n".join(text.splitlines()).rstrip("\n\x1a\0").strip("\ufeff"), file)


class _DefinitionReader(ExpressionReader):
    in_rule = True

    def refuse_doubtful_sums(self, position: int) -> None:
        """Nobody sees a hint on a definition, so `1,000` and `2 d6` are refused."""
        while self.hints:
            if " is a sum; " in (hint := self.hints.pop()):
                raise self.scanner.error(hint, position)


def read_value(source: Source) -> Node:
    reader = _DefinitionReader(scanner := Scanner(source.text))
    try:
        if len(source.text) > scanner.limits.length:
            raise scanner.limits.refusal("length")
        with deep_stack():
            node = reader.inner(commas_add=True)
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
    entries: dict[str, Entry] = {}
    # Definitions stand in any order, so those that hide what the reader knows are found first.
    hiding = frozenset(name.lower() for name in _HIDING.findall(source.text))
    for offset, chunk in _chunks(source.text):
        try:
            with deep_stack():
                found = list(_read_chunk(chunk, source, offset, hiding))
            for entry, at in found:
                if entry.name in entries:
                    raise DiceError(f"{entry.name} is defined twice in this file", at)
                entries[entry.name] = entry
        except DiceError as error:
            at = min(error.position or 0, len(chunk.rstrip()))
            raise source.error(error.message, offset + at) from None
    return entries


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


def _read_chunk(
    chunk: str, source: Source, offset: int, hiding: frozenset[str]
) -> Iterator[tuple[Entry, int]]:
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
        at, start = definition.at, scanner.position
        _move(definition, offset)
        yield Entry(definition, source, _help(text), text, source.file), at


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
