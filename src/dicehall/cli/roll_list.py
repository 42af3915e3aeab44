"""The rolls in a list, which may have been typed, pasted from notes or saved from a spreadsheet.

Each line is answered before the next is read, so nothing here looks ahead.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from dicehall.cli.roll_table import DICE, SEPARATORS, Columns, cells_of, table_headed
from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.limits import USUAL
from dicehall.dice.text import RULE_OR_FENCE, printable

Parse = Callable[[str], Parsed]
# A roll, a fault, or a note on a line that is passed over.
Item = Parsed | DiceError | str

_ADD_A_HEADER = "to roll one column, start with a header such as Name,Roll"
_USE_SHEET = "to roll on a random table, load its file with --sheet"
_RANGE = re.compile(r"\s*(\d{1,9}) ?[-–—] ?(\d{1,9})\s*")
_TABLE_ROW = re.compile(r"[\s|\"]*\d+(?:[-–—]\d+|\+)\"?(?: *[\t;,|.:] *\"?| +)[^\W\d]{3}")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|N/A|(?:VALUE|REF|DIV/0|NUM|NULL|ERROR|SPILL)!)")
_BLANK = " \xa0\u3000\u200b\ufeff"
_BULLET = re.compile(r"\s*(?:[*•◦▪‣·]|\d{1,4}[.)]|- \[[ xX]\])\s+")
_DASH = re.compile(r"\s*[-–—]\s")
_RULE_OR_FENCE = re.compile(RULE_OR_FENCE)
_ARITHMETIC = re.compile(r"[+*<>=@]|\w\(")
_LABEL_OR_WORDS = re.compile(r'\[[^\[\]]*\]|"[^"]*"')
_TAB = re.compile(r"[\w)}%!] *\t\s*[-+]?[\w({]")
_NUMBER_CELL = re.compile(r"^\s*([-+]?\d+)\s*([,;])|([,;])\s*([-+]?\d+)\s*$")


def listed(lines: Iterable[str], parse: Parse) -> Iterator[tuple[int, Item]]:
    """What each line holds, with its number. Blank lines, comments and headers give nothing."""
    numbered = _Numbered(lines)
    table: Columns | None = None
    has_begun = False
    title: tuple[int, DiceError] | None = None
    for number, line in numbered:
        if _is_empty(line) or line.lower().strip('"' + _BLANK)[:-1] == "sep=":
            if note := _about_a_comment(line, table):
                yield number, note
            continue
        headed = table_headed(line) if table or not has_begun else None
        if headed and _takes_over(headed, table, line, parse):
            table, title = headed, None
            if headed.note:
                yield number, headed.note
            continue
        try:
            if table is None or not table.separator:
                item: Item = _single(line, parse)
            else:
                item = _row(table, numbered.whole_row(line, table.separator), parse)
        except DiceError as error:
            if not (has_begun or table or _TABLE_ROW.match(line)) and _is_title(line, error):
                title = title or (number, error)
                yield number, f"passed over as a title, since it is not a roll: {error.message}"
                continue
            item = _about_tables(error, line)
        has_begun = True
        if item:
            yield number, item
    # With no roll after it, it was more likely a name that is misspelled.
    if title and not has_begun:
        yield title


def each_alone(lines: Iterable[str], parse: Parse) -> Iterator[tuple[int, Item]]:
    """A roll or a fault for every line, of which none changes how a later one is read."""
    for number, line in enumerate(lines, 1):
        try:
            item: Item = parse(line.strip() if len(line) > USUAL.length else line)
        except DiceError as error:
            item = error
        yield number, item


def _single(line: str, parse: Parse) -> Parsed:
    """The roll on a line that stands under no header."""
    text = line if "#" in line else _without_empty_cells(line)
    text = text.strip(_BLANK) if len(text) > USUAL.length else text.rstrip(_BLANK)
    if text.lstrip(_BLANK).startswith('"'):
        return _quoted(text.strip(_BLANK), parse)
    try:
        parsed = parse(text)
    except DiceError as error:
        if bullet := _BULLET.match(text):
            return parse(" " * bullet.end() + text[bullet.end() :])
        raise _about_columns(error, text, parse) from None
    found = _hints(text) + _about_numbers(text)
    return parsed.annotated(parsed.comment, (*found, *parsed.hints)) if found else parsed


def _is_empty(line: str) -> bool:
    content = line.lstrip(SEPARATORS + _BLANK + '"')
    is_comment = content[:1] in ("#", "＃") and not table_headed(line, numbered=True)
    return not content or is_comment or bool(_RULE_OR_FENCE.fullmatch(line))


def _about_a_comment(line: str, table: Columns | None) -> str:
    """A note if the # that starts a line seems to belong to a cell, as in `#1 Sword,d8`."""
    content = line.lstrip(SEPARATORS + _BLANK + '"')
    if error := _SPREADSHEET_ERROR.match(content):
        return f"passed over, since it holds a spreadsheet's error, {error[0]}"
    if table and table.separator and re.match(r"[#＃][^\s#]", content):
        with suppress(DiceError):
            if table.roll_and_name(line)[0] and table.separator in content:
                return "passed over as a comment; to roll it, take the # off its first cell"
    return ""


def _about_numbers(text: str) -> list[str]:
    """For what subtracts, and is more likely a date or a table's range."""
    if re.fullmatch(r"\s*(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{4})\s*", text):
        return [f"{text.strip()} is rolled as arithmetic; a spreadsheet may have made it a date"]
    if (found := _RANGE.fullmatch(text)) and int(found[1]) < int(found[2]):
        return [f"{text.strip()} is rolled as {found[1]} minus {found[2]}; {_USE_SHEET}"]
    return []


def _about_tables(error: DiceError, line: str) -> DiceError:
    if error.file or not _TABLE_ROW.match(line):
        return error
    return DiceError(f"this looks like a row of a table; {_USE_SHEET}", error.position, error.text)


def _takes_over(headed: Columns, table: Columns | None, line: str, parse: Parse) -> bool:
    """A row such as `Attack roll,sword` or `Dice,` looks like a header too."""
    if table is None or not table.separator:
        return not _is_roll(line, parse)
    if headed.headings == table.headings:
        return True
    with suppress(DiceError):
        if _is_roll(table.roll_and_name(line)[0], parse):
            return False
    return headed.is_exact and bool(headed.separator)


def _is_roll(text: str, parse: Parse) -> bool:
    with suppress(DiceError):
        return bool(parse(text))
    return False


def _is_title(line: str, error: DiceError) -> bool:
    """Words, with no sign of a roll that was mistyped."""
    is_wordy = any(map(str.isalpha, line)) and len(line) <= USUAL.length
    return is_wordy and not (error.file or DICE.search(line) or _ARITHMETIC.search(line))


def _without_empty_cells(line: str) -> str:
    line = line.rstrip(SEPARATORS + _BLANK)
    while line.endswith('""') and line[-3:-2] in tuple(SEPARATORS):
        line = line[:-2].rstrip(SEPARATORS + _BLANK)
    rest = line.lstrip(SEPARATORS + _BLANK)
    return " " * (len(line) - len(rest)) + rest


def _quoted(text: str, parse: Parse) -> Parsed:
    """Quotes round a line are a spreadsheet's, unless they hold words with a roll in braces."""
    rows = [cells_of(text, separator, strict=True) or [] for separator in SEPARATORS]
    cells = [cell for cell in max(rows, key=len) if cell.strip()]
    try:
        if len(cells) > 1:
            raise DiceError(f"this has {len(cells)} cells; {_ADD_A_HEADER}")
        if cells:
            return parse(cells[0])
        return parse(text[1:-1].replace('""', '"') if text[1:].endswith('"') else text)
    except DiceError:
        if re.search(r"(?<![dD])\{", text) and _is_roll(text, parse):
            return parse(text)
        raise


def _about_columns(error: DiceError, text: str, parse: Parse) -> DiceError:
    """The error, with advice if the line looks like a row that has a roll in one cell."""
    rows = [cells_of(text, separator) or [] for separator in SEPARATORS]
    cells = max(rows, key=len)[:20]
    is_row = any(cell.strip().replace(" ", "").isalpha() for cell in cells)
    if error.file or not (is_row and any(DICE.search(c) and _is_roll(c, parse) for c in cells)):
        return error
    return DiceError(f"this looks like a row of cells; {_ADD_A_HEADER}", error.position, error.text)


def _hints(text: str) -> list[str]:
    """What is valid, and is more likely the layout of a file than a part of the roll."""
    hints = []
    bare = _LABEL_OR_WORDS.sub("_", text).partition("#")[0].strip()
    if _DASH.match(bare):
        hints.append("the dash in front is read as a minus; if it is a bullet, take it out")
    if "\t" in bare and _TAB.search(bare) and not re.search(r"vs\s*\t|\t\s*vs", bare, re.I):
        hints.append(f"a tab is only a space, so these cells are one roll; {_ADD_A_HEADER}")
    elif ("," in bare or ";" in bare) and (cell := _NUMBER_CELL.search(bare)):
        number, separator = cell[1] or cell[4], cell[2] or cell[3]
        fate = "is added to the roll" if separator == "," else "is a roll of its own"
        hints.append(f"the {number} beside the {separator} {fate}; {_ADD_A_HEADER}")
    return hints


def _row(table: Columns, line: str, parse: Parse) -> Item:
    text, name = table.roll_and_name(line)
    if not text:
        return f"passed over, since its {table.heading} cell is empty" if name else ""
    if text[0] in "#＃":
        cause = "a spreadsheet's error" if _SPREADSHEET_ERROR.match(text) else "a comment"
        return f"passed over, since its {table.heading} cell is {cause}: {printable(text[:30])}"
    parsed = parse(text)
    comment = ": ".join(filter(None, (name, parsed.comment)))
    return parsed.annotated(comment, (*_about_numbers(text), *parsed.hints))


class _Numbered:
    """Lines with their numbers, from which a quoted cell may take more than one."""

    _MOST_LINES_IN_A_ROW = 50

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = enumerate(lines, 1)
        self._put_back: list[tuple[int, str]] = []

    def __iter__(self) -> _Numbered:
        return self

    def __next__(self) -> tuple[int, str]:
        return self._put_back.pop() if self._put_back else next(self._lines)

    def whole_row(self, line: str, separator: str) -> str:
        taken: list[tuple[int, str]] = []
        while cells_of(line, separator) is None:
            if len(taken) == self._MOST_LINES_IN_A_ROW or (more := next(self, None)) is None:
                self._put_back += reversed(taken)
                raise DiceError("a quote opens a cell here, and none closes it")
            taken.append(more)
            line += " " + more[1]
        return line
