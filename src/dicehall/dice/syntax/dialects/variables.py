"""Variables, which other rollers paste into the text of a roll before they read it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from dicehall.dice.core.constructs import Identifier
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Node, is_constant
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build
from dicehall.dice.syntax.words import folded, name_fault

if TYPE_CHECKING:
    from dicehall.dice.syntax.sheets import Scope, Scoping

_FIRST_MARK = 0xF0000
_MOST_PASTED = 1000


class Variables:
    """`text` is the roll so far. In it, one private character marks each value that has no text.

    That is a rule in our own notation, or a missing value, which is a fault only if it is read.
    """

    def __init__(self, text: str, scope: Scoping, limits: Limits):
        self.text = self._typed = text
        self._scoping = scope
        self._limits = limits
        # Where each character stood in what was typed; empty until something is pasted.
        self._origins: list[int] = []
        self._pasted = 0
        self.marks: dict[str, tuple[str, Node | DiceError]] = {}
        # Every name that was found, and those of them that are left for the rules to look up.
        self.used: set[str] = set()
        self.names: set[str] = set()

    def paste(self, pattern: str, value: Callable[[re.Match[str]], str]) -> bool:
        """Replace the first match, if there is one."""
        if not (found := re.search(pattern, self.text)):
            return False
        (start, end), text = found.span(), value(found)
        self._origins = self._origins or list(range(len(self.text) + 1))
        self.text = self.text[:start] + text + self.text[end:]
        self._origins[start:end] = [self._origins[start]] * len(text)
        self._pasted += 1
        if len(self.text) > self._limits.length or self._pasted > _MOST_PASTED:
            refusal = self._limits.refusal("length").message
            message = f"with its variables written out, this is {refusal}"
            raise DiceError(message, self._origins[start], self._typed)
        return True

    def origin(self, position: int) -> int:
        """Where a place in `text` stood in what was typed."""
        return self._origins[min(position, len(self.text))] if self._origins else position

    def restored(self, text: str) -> str:
        if not self.marks:
            return text
        return "".join([self.marks[char][0] if char in self.marks else char for char in text])

    def find(self, written: str, *spellings: str) -> str | None:
        """The text for the first of `spellings` that has a value."""
        for spelling in spellings:
            value = self.value(spelling)
            if isinstance(value, Node):
                is_number = is_constant(value)
                return str(build.constant(value)) if is_number else self.mark(written, value)
            if value is not None:
                return value
        return None

    def missing(self, written: str, name: str) -> str:
        setting = f"{name.strip()}=3" if re.fullmatch(r"[\w.-]+", name) else f"'{name.strip()}=3'"
        message = f"{written[:60]} has no value; give it one, as in --set {setting[-70:]}"
        return self.mark(written, DiceError(self.restored(message)))

    def mark(self, written: str, meaning: Node | DiceError) -> str:
        mark = chr(_FIRST_MARK + len(self.marks))
        self.marks[mark] = self.restored(written), meaning
        return mark

    def value(self, spelling: str) -> Node | str | None:
        from dicehall.dice.syntax.sheets import ValueSheet

        name = folded(spelling.strip())
        plain = re.sub(r"\W+", "_", name)
        for sheet in self._scope().sheets:
            if isinstance(sheet, ValueSheet):
                given = {folded(key.strip().removeprefix("@")): v for key, v in sheet.values}
                if (value := given.get(name, given.get(plain))) is not None:
                    self.used |= {name, plain}
                    return value
            elif entry := sheet.entries().get(name) or sheet.entries().get(plain):
                if is_constant(body := entry.definition.body):
                    return body
                self.names.add(entry.name)
                return Identifier((), entry.name)
        return None

    def _scope(self) -> Scope:
        from dicehall.dice.syntax.sheets import GAMES_ONLY

        return self._scoping() if callable(self._scoping) else self._scoping or GAMES_ONLY

    def scope_for_rules(self) -> Scope | None:
        """Without the values whose names only this dialect can spell."""
        if not self.names:
            return None
        from dicehall.dice.syntax.sheets import ValueSheet

        def is_ours(name: str) -> bool:
            return name.isidentifier() and not name_fault(folded(name))

        sheets = [
            sheet.but(values=tuple(pair for pair in sheet.values if is_ours(pair[0])))
            if isinstance(sheet, ValueSheet)
            else sheet
            for sheet in self._scope().sheets
        ]
        return self._scope().but(sheets=tuple(sheets))
