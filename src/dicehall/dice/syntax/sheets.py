"""Sheets of definitions, and the scope that a roll's names are looked up in."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from dicehall.dice.core.constructs import Definition
from dicehall.dice.core.nodes import Node, Source
from dicehall.dice.core.tables import Table
from dicehall.dice.core.value import Value
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.printer import notation
from dicehall.dice.syntax.rule_files import (
    Entry,
    LazyEntries,
    is_rule_file,
    read_source,
    read_value,
    rule_entries,
)
from dicehall.dice.syntax.words import as_name, folded, name_fault, unnumbered
from dicehall.dice.text import printable

_GAMES = Path(__file__).parent.with_name("games")
_SUFFIXES = (".dice", ".md", ".markdown", ".csv", ".tsv", ".txt")
_MOST_FILES = 500
_MOST_OFFERED = 500

# How the wanted names may begin; None for all of them.
Starts = tuple[str, ...] | None


class Sheet(Value):
    """Some definitions. They are read when a name is first looked for."""

    # Whether its names come before a sheet's own, within `mira.athletics`.
    overrides = False

    @property
    def name(self) -> str:
        """The `mira` of `mira.athletics`; empty if it is no file."""
        return ""

    def entries(self) -> Mapping[str, Entry]:
        raise NotImplementedError

    def names(self) -> list[str]:
        """Without reading every definition, so a few may prove to be none."""
        entries = self.entries()
        return entries.candidates if isinstance(entries, LazyEntries) else list(entries)

    def starting(self, starts: Starts, owner: str = "") -> Iterator[tuple[str, Entry]]:
        """Entries by their names, after `owner`. Given `starts`, only a quick read's worth."""
        names = self.names()
        if starts is not None:
            names = [name for name in names if (owner + name).startswith(starts)]
            if len(names) > _MOST_OFFERED:
                names = sorted(names, key=len)[:_MOST_OFFERED]
        return ((owner + name, entry) for name in names if (entry := self.entries().get(name)))


class TextSheet(Sheet):
    """The name of its file says whether it may hold tables. One in a folder may hold nothing."""

    source: Source
    is_in_folder: bool = False

    @cached_property
    def name(self) -> str:
        return "" if self.source.built_in else as_name(Path(self.source.file).stem)

    def entries(self) -> Mapping[str, Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> Mapping[str, Entry]:
        if is_rule_file(self.source):
            return rule_entries(self.source)
        from dicehall.dice.syntax.tables.entries import table_entries

        tables, file = table_entries(self.source), self.source.file
        if not (tables.candidates or self.is_in_folder):
            raise DiceError(f"{file} has no table, no list and no def in it", file=file)
        return tables


class FileSheet(Sheet):
    """`stamp` tells one state of the file from another, for whoever watches it."""

    path: str
    is_optional: bool = False
    stamp: object = None
    is_in_folder: bool = False

    @cached_property
    def name(self) -> str:
        return as_name(Path(self.path).stem)

    def entries(self) -> Mapping[str, Entry]:
        return self._entries

    def read(self) -> TextSheet:
        return TextSheet(read_source(self.path), self.is_in_folder)

    @cached_property
    def _entries(self) -> Mapping[str, Entry]:
        return {} if self.is_optional and not Path(self.path).exists() else self.read().entries()


def file_sheets(paths: Iterable[str]) -> tuple[FileSheet, ...]:
    """The last comes first, as a scope takes them. A folder stands for every sheet in it."""
    files = [(file, file != path) for path in paths for file in _files_at(path)]
    return tuple(FileSheet(file, is_in_folder=is_inner) for file, is_inner in reversed(files))


def _files_at(path: str) -> list[str]:
    if not os.path.isdir(folder := os.path.expanduser(path)):  # noqa: PTH111, PTH112
        return [path]
    files: list[str] = []
    for looked_at, (parent, folders, names) in enumerate(os.walk(folder)):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found = [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        files += [
            str(file) for file in found if file.suffix.lower() in _SUFFIXES and file.is_file()
        ]
        if max(looked_at, len(files)) > _MOST_FILES:
            raise DiceError(f"{path} holds too much: the limit is {_MOST_FILES} sheets", file=path)
    if not files:
        kinds = ", ".join(_SUFFIXES)
        raise DiceError(f"cannot read {path}: this folder has no sheet ({kinds})", file=path)
    return files


class ValueSheet(Sheet):
    """Names given one by one, each with a tree or the text of its roll."""

    values: tuple[tuple[str, Node | str], ...]
    origin: str
    overrides: bool = True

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
    """The first sheet that has a name wins, and the built-in games come last.

    Within `mira.athletics` the `home` is "mira", and only the overriding sheets come before hers.
    """

    sheets: tuple[Sheet, ...] = ()
    home: str = ""

    def find(self, name: str) -> tuple[Definition, Source | None, Scope] | None:
        for sheet, entry in self._matches(name):
            # The names in a table's cells always come from its own file first.
            scope = self.but(home=sheet.name) if isinstance(entry.definition, Table) else self
            if entry.name != name:
                scope = self.but(home=name.partition(".")[0])
            entry = scope._override(sheet, entry.name) or entry
            return entry.definition, entry.source, scope
        if name not in _game_names():
            return None
        # A game sees its own helpers, and no user's name can change it.
        sheet = _game(name)
        return sheet.entries()[name].definition, sheet.source, Scope((sheet,))

    def _matches(self, name: str) -> Iterator[tuple[Sheet, Entry]]:
        owner, _, own_name = name.partition(".")
        sheets: Sequence[Sheet] = self.sheets
        owner = own_name and self._sheet_of(owner)
        if home := self._sheet_of(self.home):
            sheets = sorted(sheets, key=lambda each: (not each.overrides, each.name != home))
        for sheet in sheets:
            entry = sheet.entries().get(own_name) if own_name and sheet.name == owner else None
            if entry := sheet.entries().get(name) or entry:
                yield sheet, entry

    def _sheet_of(self, character: str) -> str:
        """A numbered foe such as `goblin2` uses the sheet `goblin`, unless it has its own."""
        if any(sheet.name == character for sheet in self.sheets):
            return character
        return unnumbered(character)

    def _override(self, sheet: Sheet, name: str) -> Entry | None:
        """A value for `mira.hp` replaces her `hp`, by whichever name that is reached."""
        values = [each for each in self.sheets if sheet.name and isinstance(each, ValueSheet)]
        owners = [self.home] * (self._sheet_of(self.home) == sheet.name) + [sheet.name]
        found = (each.entries().get(f"{owner}.{name}") for owner in owners for each in values)
        return next(filter(None, found), None)

    def hints(self, name: str) -> dict[str, str]:
        hints = {hint: hint for hint in entry.hints()} if (entry := self.entry(name)) else {}
        return hints | {"": clash} if (clash := self._clash(name)) else hints

    def _clash(self, name: str) -> str:
        """A note if only the order of the sheets decides whose name this is."""
        owners: list[str] = []
        # A fault in a later sheet does not stop a roll that has no need of it.
        with suppress(DiceError):
            for sheet, _ in () if "." in name else self._matches(name):
                is_home = sheet.name in ("", self._sheet_of(self.home))
                if is_home or getattr(sheet, "is_optional", False):
                    break
                owners += [sheet.name] * (sheet.name not in owners)
        if len(owners) < 2:
            return ""
        others = " or ".join(f"{owner}.{name}" for owner in owners[1:3])
        advice = f"a roll written {owners[1]}.NAME uses that sheet's own names"
        return f"{name} here is {owners[0]}.{name}, not {others}; {advice}"

    def names(self) -> list[str]:
        """To offer in place of a wrong one, without reading every definition."""
        found = []
        for sheet in self.sheets:
            names = sheet.names()
            found += names + [f"{sheet.name}.{name}" for name in names if sheet.name]
        return [*found, *_game_names()]

    def entry(self, name: str) -> Entry | None:
        for _, entry in self._matches(name):
            return entry
        return _game_entry(name) if name in _game_names() else None

    def entries(self, starts: Starts = None) -> dict[str, Entry]:
        """Every name in reach without its sheet's."""
        found: dict[str, Entry] = {}
        for sheet in self.sheets:
            found |= {name: entry for name, entry in sheet.starting(starts) if name not in found}
        return found | {name: _game_entry(name) for name in _game_names() if name not in found}

    def qualified_entries(self, starts: Starts = None) -> dict[str, Entry]:
        """Each name of each file, as `mira.athletics`."""
        found: dict[str, Entry] = {}
        for sheet in self.sheets:
            for name, entry in sheet.starting(starts, f"{sheet.name}.") if sheet.name else ():
                found.setdefault(name, entry._replace(definition=entry.definition.but(name=name)))
        return found


GAMES_ONLY = Scope()
# A function stands for a scope that is costly to make, and is called only when a name is needed.
Scoping = Scope | Callable[[], Scope] | None


@cache
def _game_names() -> list[str]:
    return sorted(path.stem for path in _GAMES.glob("*.dice"))


def _game_entry(name: str) -> Entry:
    """Its text is its whole file, with the helpers that a copy of it needs."""
    sheet = _game(name)
    return sheet.entries()[name]._replace(text=sheet.source.text.strip())


@cache
def _game(name: str) -> TextSheet:
    return TextSheet(Source((_GAMES / f"{name}.dice").read_text("utf-8"), "built in", True))
