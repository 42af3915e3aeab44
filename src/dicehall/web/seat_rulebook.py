"""The rulebook of a seat at a shared table. Its sheets are texts, and it opens no file."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from random import Random

from dicehall.arena.result import has_total
from dicehall.dice import DiceError, evaluate, parse_text
from dicehall.dice.core.limits import Limits
from dicehall.dice.syntax.rule_files import Entry, source_of
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope, Sheet, TextSheet
from dicehall.dice.text import printable
from dicehall.sitting.rulebook import Rulebook
from dicehall.storage.rule_file import with_definition
from dicehall.web.entries import described
from dicehall.web.protocol import MOST_SHEET_BYTES, Refusal, Sheets, SheetText

OWN_SHEET = "rules.dice"
"""Where a `def` goes. As in the arena, any other sheet comes ahead of it."""
_MOST_SHEETS = 500
_LONGEST_NAME = 200
_MOST_LISTED = 500
_NO_DICE = Limits(dice=0, steps=200)


class SeatRulebook(Rulebook):
    def __init__(self, texts: Mapping[str, str], keep: Callable[[dict[str, str]], None]) -> None:
        """`keep` saves the texts, by name, whenever they change."""
        super().__init__(GAMES_ONLY)
        self._keep, self._behind = keep, GAMES_ONLY
        self._take(dict(texts), sheets_of(texts))

    def put_ahead_of(self, scope: Scope) -> None:
        """For the host's link, which also has the sheets that the host started with."""
        if scope != self._behind:
            self._behind = scope
            self._take(self.texts, self._own)

    def load(self, name: str, text: str) -> None:
        others = {each: kept for each, kept in self.texts.items() if each != name}
        self.load_all(others | {name: text})

    def load_all(self, texts: Mapping[str, str]) -> None:
        """Raises Refusal with nothing changed."""
        texts = {name: text for name, text in texts.items() if text.strip()}
        if (size := sum(len(text.encode()) for text in texts.values())) > MOST_SHEET_BYTES:
            what = "this sheet is" if len(texts) == 1 else "a seat's sheets are together"
            limit = f"{MOST_SHEET_BYTES // 1000} kB, and this makes {-(-size // 1000):,} kB"
            raise Refusal("sheet", f"{what} too large: the limit is {limit}")
        if len(texts) > _MOST_SHEETS:
            raise Refusal("sheet", f"too many sheets: the limit is {_MOST_SHEETS} for a seat")
        if not all(0 < len(name) <= _LONGEST_NAME for name in texts):
            raise Refusal("sheet", f"a sheet's name has from 1 to {_LONGEST_NAME} characters")
        if list(texts.items()) == list(self.texts.items()):
            return
        try:
            Scope(sheets := sheets_of(texts)).entries()
        except DiceError as error:
            raise Refusal("sheet", str(error)) from None
        self._keep(texts)
        self._take(texts, sheets)
        # Its entries would keep every sheet that was ever sent.
        parse_text.cache_clear()

    def store(self, entry: Entry) -> tuple[str, str]:
        text = self.texts.get(OWN_SHEET, "")
        entries = dict(_sheet(OWN_SHEET, text).entries())
        text, replaced = with_definition(text, entries, entry, OWN_SHEET)
        self.load(OWN_SHEET, text)
        return f"your seat's {OWN_SHEET}", replaced

    def message(self) -> Sheets:
        """The rolls are in the order of their sheets. Of several characters, each has its name."""
        symbols, names = {each.name: each for each in self.names()}, []
        sheets = () if self.fault() else self.sheets.sheets
        characters = [each for each in sheets if _is_character(each)]
        for sheet in sheets:
            prefix = f"{sheet.name}." * (len(characters) > 1 and sheet in characters)
            names += [prefix + name for name in sheet.entries()]
        listed = [symbols[name] for name in dict.fromkeys(names) if name in symbols][:_MOST_LISTED]
        return Sheets(
            type="sheets",
            sheets=[SheetText(name=name, text=text) for name, text in self.texts.items()],
            rolls=[described(each, is_number=self._is_number(each.name)) for each in listed],
        )

    def _is_number(self, name: str) -> bool:
        try:
            return has_total(evaluate(parse_text(name, self.sheets, _NO_DICE), Random(0)))
        except DiceError:
            return False

    def _take(self, texts: dict[str, str], sheets: tuple[TextSheet, ...]) -> None:
        self.texts, self._own = texts, sheets
        self._scope, self._names = Scope((*sheets, *self._behind.sheets)), None


def sheets_of(texts: Mapping[str, str]) -> tuple[TextSheet, ...]:
    names = sorted(texts, key=lambda name: name != OWN_SHEET)
    return tuple(_sheet(name, texts[name]) for name in reversed(names))


def _sheet(name: str, text: str) -> TextSheet:
    return TextSheet(source_of(text, printable(name)))


def _is_character(sheet: Sheet) -> bool:
    """A rule file, but not the player's own definitions. Tables go by their bare names."""
    file = sheet.source.file if isinstance(sheet, TextSheet) else getattr(sheet, "path", "")
    return file.lower().endswith(".dice") and PurePath(file).name != OWN_SHEET
