"""Keeping a seat's sheets the same as the files of the terminal that holds it."""

from pathlib import Path

from dicehall.dice import DiceError, parse_text
from dicehall.dice.syntax.sheets import FileSheet, Scope, Sheet
from dicehall.sitting.numbers import LiveSheet
from dicehall.web.protocol import MOST_SHEET_BYTES, AllSheets


class SheetUpload:
    def __init__(self) -> None:
        self._sent: Scope | None = None

    def request(self, scope: Scope, line: str) -> AllSheets | None:
        """What to send before a line, if anything. A faulty sheet stops all but plain dice."""
        scope = Scope(tuple(each for each in scope.sheets if not isinstance(each, LiveSheet)))
        if scope == self._sent or _is_plain(line):
            return None
        texts: dict[str, str] = {}
        for place, sheet in enumerate(reversed(scope.sheets)):
            if text := _text_of(sheet):
                # The host needs only the stem and the ending, and is told of no folder.
                name = Path(sheet.path).name if isinstance(sheet, FileSheet) else "set.dice"
                texts[f"{place}/{name}" if name in texts else name] = text
        if sum(len(text.encode(errors="replace")) for text in texts.values()) > MOST_SHEET_BYTES:
            limit = f"{MOST_SHEET_BYTES // 1000} kB"
            raise DiceError(f"your sheets are too large for a table: the limit is {limit} in all")
        self._sent = scope
        return AllSheets(sheets=tuple(texts.items()))


def _is_plain(line: str) -> bool:
    try:
        return parse_text(line).rule is None
    except DiceError:
        return False


def _text_of(sheet: Sheet) -> str:
    if not (entries := dict(sheet.entries())):
        return ""
    if isinstance(sheet, FileSheet):
        return sheet.read().source.text
    return "\n".join(entry.text for entry in entries.values())
