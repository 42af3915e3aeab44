"""The editor's text in our language: a roll on each line, with shared `def`s and `let`s."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dicehall.dice import DiceError
from dicehall.dice.core.limits import USUAL
from dicehall.dice.core.nodes import Source
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.syntax.reader import read

_CONTINUES = re.compile(r"[)\]}]|(then|else)\b", re.IGNORECASE)
_CODE = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|[^#])*+')
_BINDING = re.compile(r"\s*(def|let|given)\s", re.IGNORECASE)


class Statement(NamedTuple):
    """`code` starts at `start` in the text, and has spaces in place of its comments."""

    start: int
    code: str
    comment: str

    @property
    def name(self) -> str:
        return self.comment or " ".join(self.code.split())


class Roll(NamedTuple):
    statement: Statement
    bindings: tuple[Statement, ...]
    """The `let`s and `given`s on the lines above it."""

    @property
    def text(self) -> str:
        return "".join(f"{each.code};" for each in self.bindings) + self.statement.code

    def place(self, position: int) -> int:
        """Where in the editor a position in `text` is."""
        for each in self.bindings:
            if position <= len(each.code):
                return each.start + position
            position -= len(each.code) + 1
        return self.statement.start + min(position, len(self.statement.code))


class Program(NamedTuple):
    rolls: list[Roll]
    definitions: Source
    """A rule file with the editor's own lines and columns, and nothing on it but the `def`s."""


def read_program(text: str) -> Program:
    rolls, bindings, sheet = [], list[Statement](), list(re.sub(r"[^\n]", " ", text))
    for statement in _statements(text):
        start, code, _ = statement
        keyword = found[1].lower() if (found := _BINDING.match(code)) else ""
        bare = code.rstrip("; \n")
        if keyword == "def" and not _is_roll(code):
            sheet[start : start + len(code)] = code
        elif keyword and not _is_roll(code) and _is_roll(f"{bare}; 0"):
            bindings.append(statement._replace(code=bare))
        else:
            rolls.append(Roll(statement, tuple(bindings)))
    return Program(rolls, Source("".join(sheet)))


def _statements(text: str) -> Iterator[Statement]:
    """A line goes on with the one above if it is indented further, or cannot start a roll."""
    start, lines, comment, margin, position = 0, list[str](), "", 0, 0
    for line in text.split("\n"):
        code = found[0] if (found := _CODE.match(line)) else ""
        if code.strip():
            indent = len(code) - len(code.lstrip())
            if not (lines and (indent > margin or _CONTINUES.match(code, indent))):
                if lines:
                    yield Statement(start, "\n".join(lines).rstrip(), comment)
                start, lines, comment, margin = position, [], "", indent
            comment = line[len(code) + 1 :].strip() or comment
        if lines or code.strip():
            lines.append(code.ljust(len(line)))
        position += len(line) + 1
    if lines:
        yield Statement(start, "\n".join(lines).rstrip(), comment)


def _is_roll(code: str) -> bool:
    try:
        with deep_stack():
            read(code, USUAL, None)
    except DiceError:
        return False
    return True
