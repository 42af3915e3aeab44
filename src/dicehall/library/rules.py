"""Definitions for rolls to use, from text or a file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from dicehall.dice import DiceError
from dicehall.dice.core.nodes import Node
from dicehall.dice.syntax.rule_files import source_of
from dicehall.dice.syntax.sheets import Scope, Sheet, TextSheet, ValueSheet, file_sheets
from dicehall.library.expression import node_of

_MOST_LEVELS = 10


class Rules:
    """The `def`s of a rule file, such as a character sheet, for `rules=`."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise DiceError("Rules takes the text of some defs; Rules.load reads a file")
        self._hold(TextSheet(source_of(text)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Rules:
        """Read a `.dice` file, a file of random tables, or a folder of them."""
        if not isinstance(path, str | bytes | os.PathLike):
            raise DiceError(f"Rules.load takes a path, not {type(path).__name__}")
        rules = cls.__new__(cls)
        rules._hold(*[file.read() for file in file_sheets([os.fsdecode(path)])])
        return rules

    def _hold(self, *sheets: TextSheet) -> None:
        self._sheets = sheets
        self._names = list(dict.fromkeys(name for sheet in sheets for name in sheet.entries()))

    def __repr__(self) -> str:
        return f"<Rules: {', '.join(self._names) or 'none'}>"


def scope_of(rules: Rules | None, values: Mapping[str, object] | None) -> Scope:
    sheets: list[Sheet] = []
    if values:
        if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
            raise DiceError('values takes names with their values, as in values={"dex": 3}')
        sheets.append(ValueSheet(tuple(_pairs(values, "")), "values"))
    if rules is not None:
        if not isinstance(rules, Rules):
            raise DiceError("rules takes Rules(text) or Rules.load(path)")
        sheets += rules._sheets
    return Scope(tuple(sheets))


def _pairs(values: Mapping[str, object], path: str) -> Iterator[tuple[str, Node | str]]:
    """Nested dicts give dotted names, as Foundry's roll data does."""
    for key, value in values.items():
        name = f"{path}{key}"
        if isinstance(value, dict) and name.count(".") < _MOST_LEVELS:
            yield from _pairs(value, f"{name}.")
        else:
            yield name, value if isinstance(value, str) else node_of(value, f"the value of {name}")
