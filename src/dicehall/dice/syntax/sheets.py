"""Rule files, and the scope that a roll's names are looked up in."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from dicehall.dice.core.constructs import Definition
from dicehall.dice.core.nodes import Node, Source
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.core.value import Value
from dicehall.dice.decoding import decoded, is_document
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import advice
from dicehall.dice.syntax.printer import notation
from dicehall.dice.syntax.rule_grammar import RuleGrammar
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.syntax.words import folded, name_fault
from dicehall.dice.text import printable

MOST_BYTES = 1 << 20
_GAMES = Path(__file__).parent.with_name("games")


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


class Sheet(Value):
    """Some definitions. They are read when a name is first looked for."""

    def entries(self) -> dict[str, Entry]:
        raise NotImplementedError


class TextSheet(Sheet):
    source: Source

    def entries(self) -> dict[str, Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return read_entries(self.source)


class FileSheet(Sheet):
    """`stamp` tells one state of the file from another, for whoever watches it."""

    path: str
    is_optional: bool = False
    stamp: object = None

    def entries(self) -> dict[str, Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        if self.is_optional and not Path(self.path).exists():
            return {}
        return read_entries(read_source(self.path))


class ValueSheet(Sheet):
    """Names given one by one, each with a tree or the text of its roll."""

    values: tuple[tuple[str, Node | str], ...]
    origin: str

    def entries(self) -> dict[str, Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        entries = [self._entry(name, value) for name, value in self.values]
        return {entry.name: entry for entry in entries}

    def _entry(self, written: str, value: Node | str) -> Entry:
        name, source = folded(written.strip().removeprefix("@")), None
        if fault := name_fault(name):
            raise DiceError(f"{self.origin}: {fault}", file=self.origin)
        if isinstance(value, str):
            source = Source(printable(value), f"{self.origin} {printable(name)}", is_one_line=True)
            value = _read_value(source)
        text = f"def {name} = {source.text if source else notation(value)}"
        return Entry(Definition(name, (), value), source, "", text, self.origin)


class _SheetGrammar(RuleGrammar):
    """Nobody sees a hint on a definition, so what would need one to be safe is refused."""

    def __init__(self, scanner: Scanner) -> None:
        super().__init__(scanner, lambda: advice.refusal(scanner, lambda spelling: False))

    def starts_term(self, after: int) -> bool:
        """A line that has lost its `def` does not add to the one above."""
        gap = self.scanner.original[after : self.scanner.position]
        return "\n" not in gap and super().starts_term(after)

    def refuse_doubtful_sums(self, position: int) -> None:
        """Such as `1,000` and `2 d6`."""
        while self.hints:
            if " is a sum; " in (hint := self.hints.pop()):
                raise self.scanner.error(hint, position)


def _read_value(source: Source) -> Node:
    scanner = Scanner(source.text)
    grammar = _SheetGrammar(scanner)
    try:
        if len(source.text) > scanner.limits.length:
            raise scanner.limits.refusal("length")
        with deep_stack():
            node = grammar.nested(commas_add=True)
        if not scanner.at_end():
            raise grammar.refuse()
        grammar.refuse_doubtful_sums(0)
    except DiceError as error:
        raise source.error(error.message, error.position or 0) from None
    return node


class Scope(Value):
    """The first sheet that has a name wins, and the built-in games come last."""

    sheets: tuple[Sheet, ...] = ()

    def find(self, name: str) -> tuple[Definition, Source | None, Scope] | None:
        for sheet in self.sheets:
            if entry := sheet.entries().get(name):
                return entry.definition, entry.source, self
        if name not in _game_names():
            return None
        # A game sees its own helpers, and no user's name can change it.
        sheet = _game(name)
        return sheet.entries()[name].definition, sheet.source, Scope((sheet,))

    def names(self) -> list[str]:
        return [*(name for sheet in self.sheets for name in sheet.entries()), *_game_names()]

    def entries(self) -> dict[str, Entry]:
        """Every name in reach."""
        found: dict[str, Entry] = {}
        for sheet in self.sheets:
            found |= {name: entry for name, entry in sheet.entries().items() if name not in found}
        for name in _game_names():
            sheet = _game(name)
            found.setdefault(name, sheet.entries()[name]._replace(text=sheet.source.text.strip()))
        return found


GAMES_ONLY = Scope()


@cache
def _game_names() -> list[str]:
    return sorted(path.stem for path in _GAMES.glob("*.dice"))


@cache
def _game(name: str) -> TextSheet:
    return TextSheet(Source((_GAMES / f"{name}.dice").read_text("utf-8"), "built in", True))


def read_source(path: str) -> Source:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DiceError(f"cannot read {path}: {reason}", file=path) from None
    if len(data) > MOST_BYTES:
        raise DiceError(f"{path} is too large: the limit is 1 MB", file=path)
    if is_document(data[:4]):
        raise DiceError(f"{path} is a document; save it as plain text", file=path)
    return source_of(decoded(data), printable(path))


def source_of(text: str, file: str = "") -> Source:
    if len(text) > MOST_BYTES:
        raise DiceError("these rules are too large: the limit is 1 MB")
    return Source("\n".join(text.splitlines()).rstrip("\n\x1a\0").strip("\ufeff"), file)


class _FileScanner(Scanner):
    """In a file a comment is a space, and ends with its line."""

    def skip_spaces(self) -> str:
        while (char := super().skip_spaces()) == "#":
            end = self.original.find("\n", self.position)
            self.position = len(self.text) if end < 0 else end
        return char


def read_entries(source: Source) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for offset, chunk in _chunks(source.text):
        try:
            with deep_stack():
                found = list(_read_chunk(chunk, source, offset))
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


def _read_chunk(chunk: str, source: Source, offset: int) -> Iterator[tuple[Entry, int]]:
    scanner = _FileScanner(chunk)
    grammar = _SheetGrammar(scanner)
    start = 0
    while scanner.skip_spaces():
        if not grammar.keyword("def"):
            if chunk[: scanner.position].rpartition("\n")[2].strip() and start:
                raise grammar.refuse()
            raise scanner.error("a rule file holds defs and # comments, as in: def dex = 3")
        definition = grammar.definition()
        grammar.refuse_doubtful_sums(definition.at)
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
