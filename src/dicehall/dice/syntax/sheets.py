"""Sheets of definitions, and the scope that a roll's names are looked up in."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from dicehall.dice.core.constructs import Definition
from dicehall.dice.core.nodes import Node, Source
from dicehall.dice.core.value import Value
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.printer import notation
from dicehall.dice.syntax.rule_files import Entry, read_entries, read_source, read_value
from dicehall.dice.syntax.words import folded, name_fault
from dicehall.dice.text import printable

_GAMES = Path(__file__).parent.with_name("games")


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
            value = read_value(source)
        text = f"def {name} = {source.text if source else notation(value)}"
        return Entry(Definition(name, (), value), source, "", text, self.origin)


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
# A function stands for a scope that is costly to make, and is called only when a name is needed.
Scoping = Scope | Callable[[], Scope] | None


@cache
def _game_names() -> list[str]:
    return sorted(path.stem for path in _GAMES.glob("*.dice"))


@cache
def _game(name: str) -> TextSheet:
    return TextSheet(Source((_GAMES / f"{name}.dice").read_text("utf-8"), "built in", True))
