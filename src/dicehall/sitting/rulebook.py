"""How one player's lines are read: their dialect, and the names that their files define now."""

import re
from pathlib import Path
from random import Random

from dicehall.arena.result import has_total
from dicehall.dice import DiceError, Parsed, Roll, evaluate, parse_text
from dicehall.dice.parser import DIALECTS
from dicehall.dice.syntax.rule_files import Entry, read_entries, source_of
from dicehall.dice.syntax.sheets import GAMES_ONLY, FileSheet, Scope, Sheet
from dicehall.sitting.completion import COMMANDS, Offer, Symbol, names_of, offer_at
from dicehall.sitting.numbers import LiveSheet, counter_sheets
from dicehall.sitting.table import TableState
from dicehall.storage.rule_file import save_definition

OWN_DIALECT = DIALECTS[0]


class Rulebook:
    def __init__(self, scope: Scope, dialect: str = OWN_DIALECT) -> None:
        """Definitions are saved in its optional sheet, which is the user's own."""
        self._scope = Scope(tuple(s for s in scope.sheets if not isinstance(s, LiveSheet)))
        self.dialect = dialect
        self._names: list[Symbol] | None = None
        self._fault = ""
        self._counters: tuple[Sheet, ...] = ()
        self.last: Roll | None = None
        """What `last` reads."""
        self.commands = list(COMMANDS)

    @property
    def scope(self) -> Scope:
        """With the counters."""
        return Scope((*self._counters, *self.sheets.sheets))

    @property
    def sheets(self) -> Scope:
        """A file is read again only when it has changed."""
        sheets = []
        for sheet in self._scope.sheets:
            if isinstance(sheet, FileSheet) and (stamp := _stamp(sheet.path)) != sheet.stamp:
                sheet, self._names = sheet.but(stamp=stamp), None
            sheets.append(sheet)
        self._scope = Scope(tuple(sheets))
        return self._scope

    def parse(self, text: str) -> Parsed:
        return parse_text(text, self.scope, dialect=self.dialect)

    def parse_own(self, text: str) -> Parsed:
        """In our own notation, whatever the dialect."""
        return parse_text(text, self.scope)

    def parse_within(self, line: str, start: int) -> Parsed:
        """The roll that ends a line. A fault has its place in the whole line."""
        try:
            return self.parse(text := line[start:])
        except DiceError as error:
            if not start or error.file or error.position is None or error.text != text:
                raise
            raise DiceError(error.message, start + error.position, line) from None

    def follow(self, table: TableState, owner: str = "") -> None:
        """Counters read as names, ahead of every sheet."""
        self._counters = counter_sheets(table, owner)

    def number(self, name: str) -> int | None:
        """What a sheet gives for a name, if that is a number which needs no dice."""
        try:
            roll = evaluate(parse_text(name, self.sheets), Random(0))
        except DiceError:
            return None
        return roll.total if has_total(roll) and not roll.terms else None

    def defines(self, name: str) -> bool:
        return self.sheets.find(name) is not None

    def offer(self, text: str, cursor: int) -> Offer:
        # Other rollers know no games, and have only @ for a name.
        if self.dialect == OWN_DIALECT or re.search(r"@\w+$", text[:cursor]):
            return offer_at(text, cursor, self.names)
        return Offer()

    def next_dialect(self) -> None:
        self.dialect = DIALECTS[(DIALECTS.index(self.dialect) + 1) % len(DIALECTS)]

    def names(self) -> list[Symbol]:
        """While a sheet has a `fault`, only the games."""
        scope = self.sheets
        if self._names is None:
            try:
                self._names, self._fault = names_of(scope.entries()), ""
            except DiceError as error:
                self._names, self._fault = names_of(GAMES_ONLY.entries()), str(error)
        return self._names

    def search(self, text: str) -> list[Symbol]:
        """Those whose usage or help has every word. A match in the name itself comes first."""
        words = text.casefold().split()

        def holds(about: str) -> bool:
            return all(word in about.casefold() for word in words)

        found = [each for each in self.names() if holds(f"{each.usage} {each.help}")]
        return sorted(found, key=lambda each: not holds(each.name))

    def fault(self) -> str:
        self.names()
        return self._fault

    @property
    def has_sheets(self) -> bool:
        """Whether the player named any, beside their own file."""
        return any(isinstance(s, FileSheet) and not s.is_optional for s in self._scope.sheets)

    def definitions_in(self, text: str) -> list[Entry]:
        """Those of a line that holds nothing else. With a roll after them, it is a roll."""
        try:
            return list(read_entries(source_of(text.strip())).values())
        except DiceError:
            return []

    def save(self, entry: Entry) -> list[str]:
        """Returns what to tell the player, or raises DiceError."""
        place, replaced = self.store(entry)
        notes = [f"Saved {entry.signature} in {place}"]
        if fault := self._fault_in(entry):
            notes.append(f"But {fault}.")
        return [*notes, f"It was: {' '.join(replaced.split())}"] if replaced else notes

    def store(self, entry: Entry) -> tuple[str, str]:
        """Returns where it went, and the definition that it replaced, if any."""
        own = [s.path for s in self._scope.sheets if isinstance(s, FileSheet) and s.is_optional]
        if not own:
            raise DiceError("there is no file to save it in")
        return own[0], save_definition(Path(own[0]), entry)

    def _fault_in(self, entry: Entry) -> str:
        try:
            found = self.scope.entries()[entry.name]
        except DiceError as error:
            return f"it cannot be rolled yet: {error}"
        if found.definition != entry.definition:
            return f"the {entry.name} of {found.origin} hides it"
        # What kind of argument it takes is known only when it is called.
        needed, faults = sum(p.default is None for p in entry.definition.parameters), []
        for argument in ("2", "2d6", '"a"'):
            try:
                call = entry.name + f"({', '.join([argument] * needed)})" * bool(needed)
                parse_text(call, self.scope)
                return ""
            except DiceError as error:
                faults.append(error.message)
        return f"it cannot be rolled yet: {faults[0]}" if len(set(faults)) == 1 else ""


def _stamp(path: str) -> object:
    try:
        status = Path(path).expanduser().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
