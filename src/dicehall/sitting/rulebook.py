"""How one player's lines are read: their dialect, and the names that their files define now."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

from dicehall.arena.result import has_total
from dicehall.dice import DiceError, Parsed, Roll, evaluate, parse_text
from dicehall.dice.parser import DIALECTS
from dicehall.dice.syntax.rule_files import Entry, read_entries, source_of
from dicehall.dice.syntax.sheets import (
    GAMES_ONLY,
    FileSheet,
    Scope,
    Sheet,
    Starts,
    TextSheet,
    file_sheets,
)
from dicehall.sitting.completion import (
    COMMANDS,
    Offer,
    Symbol,
    command_offer,
    names_of,
    offer_at,
    table_names,
)
from dicehall.sitting.definitions import tried
from dicehall.sitting.last import (
    LAST,
    MENTION,
    last_sheet,
    leading_last,
    why_no_number,
    with_stake_of,
)
from dicehall.sitting.lines import COMMAND, hiding_end, roll_start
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
        self._counters: tuple[Sheet, ...] = ()
        self._on_table: list[Symbol] = []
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

    @property
    def has_last(self) -> bool:
        """Whether `last` means the last roll, and not a counter or a sheet's name."""
        try:
            return self.scope.find(LAST) is None
        except DiceError:
            return True

    def parse(self, text: str, last: Roll | None = None) -> Parsed:
        """A `last` stands in for the last roll."""
        last = last or self.last
        if not (MENTION.search(text) and self.has_last):
            return parse_text(text, self.scope, dialect=self.dialect)
        # Only now is it in scope, or every roll would make the odds of the next one new.
        live = [last_sheet(last)] if last else []
        try:
            return parse_text(text, Scope((*live, *self.scope.sheets)), dialect=self.dialect)
        except DiceError as error:
            if not re.match(rf"unknown name '{LAST}\b", error.message):
                raise
            raise DiceError(why_no_number(last), error.position, error.text) from None

    def forecast(self, line: str) -> Parsed:
        """The roll whose odds a line has. For `last + d4`, with the stake that it takes over."""
        parsed = self.parse(line[roll_start(line) :])
        if self.last and leading_last(parsed) and self.has_last:
            return with_stake_of(self.last, parsed, parsed)
        return parsed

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
        self._counters, self._on_table = counter_sheets(table, owner), table_names(table)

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
        if offer := command_offer(text, cursor, self.commands):
            return offer
        # Other rollers know no games, and have only @ for a name.
        if self.dialect == OWN_DIALECT or re.search(r"@\w+$", text[:cursor]):
            return offer_at(text, cursor, partial(self._completions, text))
        return Offer()

    def _completions(self, text: str, starts: Starts) -> list[Symbol]:
        """A command such as /drop takes characters, and so they come first there."""
        names = [*self._on_table, *self.names(starts)]
        owners = dict.fromkeys(each.name.partition(".")[0] for each in names if "." in each.name)
        if COMMAND.match(text, hiding_end(text)):
            return [*(Symbol(owner, "", "") for owner in owners), *names]
        taken = {each.name for each in self._on_table}
        return [*names, *(Symbol(o, "", "", ending=".") for o in owners if o not in taken)]

    def next_dialect(self) -> None:
        self.dialect = DIALECTS[(DIALECTS.index(self.dialect) + 1) % len(DIALECTS)]

    def names(self, starts: Starts = None) -> list[Symbol]:
        """While a sheet has a `fault`, only the games."""
        scope = self.sheets
        if self._names is not None:
            return self._names
        try:
            named = (s for s in scope.sheets if not getattr(s, "is_optional", False))
            entries = Scope(tuple(named)).qualified_entries(starts) | scope.entries(starts)
        except DiceError:
            entries = GAMES_ONLY.entries()
        if starts is not None:
            return names_of(entries)
        self._names = names_of(entries)
        return self._names

    def search(self, text: str) -> list[Symbol]:
        """Those whose usage or help has every word. A match in the name itself comes first."""
        words = text.casefold().split()

        def holds(about: str) -> bool:
            return all(word in about.casefold() for word in words)

        # With one sheet, `hero.sword` would only repeat `sword`.
        names = [each for each in self.names() if len(self.paths) > 1 or "." not in each.name]
        found = [each for each in (*names, *self.commands) if holds(f"{each.usage} {each.help}")]
        return sorted(found, key=lambda each: not holds(each.name))

    def fault(self, quick: bool = False) -> str:
        try:
            self.sheets.entries(("",) if quick else None)
        except DiceError as error:
            return str(error)
        return ""

    @property
    def has_sheets(self) -> bool:
        return bool(self.paths)

    def definitions_in(self, text: str) -> list[Entry]:
        """Those of a line that holds nothing else. With a roll after them, it is a roll."""
        try:
            return list(read_entries(source_of(text.strip())).values())
        except DiceError:
            return []

    def save(self, entry: Entry) -> list[str]:
        """Returns what to tell the player, or raises DiceError."""
        trial = TextSheet(source_of(entry.text))
        waiting = tried(entry, Scope((trial, *self.scope.sheets)))
        place, replaced = self.store(entry)
        notes = [f"Saved {entry.signature} in {place}"]
        if hider := self._hider(entry):
            notes.append(f"But the {entry.name} of {hider} hides it.")
        elif waiting:
            notes.append(f"But it cannot be rolled yet: {waiting}.")
        return [*notes, f"It was: {' '.join(replaced.split())}"] if replaced else notes

    def store(self, entry: Entry) -> tuple[str, str]:
        """Returns where it went, and the definition that it replaced, if any."""
        own = [s.path for s in self._scope.sheets if isinstance(s, FileSheet) and s.is_optional]
        if not own:
            raise DiceError("there is no file to save it in")
        return own[0], save_definition(Path(own[0]), entry)

    def _hider(self, entry: Entry) -> str:
        with suppress(DiceError):
            found = self.scope.entry(entry.name) or entry
            if found.definition != entry.definition:
                return found.origin
        return ""

    def load_file(self, path: str) -> list[str]:
        """Returns the names of its sheets. A file with a fault is refused."""
        new = file_sheets([path])
        for sheet in new:
            sheet.entries()
        self.unload_file(path)
        values = [each for each in self._scope.sheets if each.overrides]
        others = [each for each in self._scope.sheets if not each.overrides]
        self._scope = Scope((*values, *new, *others))
        return [each.name for each in reversed(new)]

    def unload_file(self, path: str) -> None:
        """The file, or all that is in the folder."""
        gone = [each for each in self.paths if Path(absolute(each)).is_relative_to(path)]
        kept = [s for s in self._scope.sheets if not (isinstance(s, FileSheet) and s.path in gone)]
        self._scope, self._names = Scope(tuple(kept)), None

    @property
    def paths(self) -> list[str]:
        """Of the sheets that the player named, beside their own file."""
        return [
            s.path for s in self._scope.sheets if isinstance(s, FileSheet) and not s.is_optional
        ]


def absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def _stamp(path: str) -> object:
    try:
        status = Path(path).expanduser().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
