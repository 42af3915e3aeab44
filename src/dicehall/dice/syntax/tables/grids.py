"""Finding the tables among rows of cells: which rows are a title, a header, or a table's own."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from dicehall.dice.syntax.tables.keys import HEADER_DICE, KEYED_LINE, is_date, spans_of
from dicehall.dice.syntax.words import as_name

_HEADER_WITHIN = 5
# Over a single column, only a word like these can be told from a row.
_COLUMN_HEADINGS = frozenset(("name", "result", "item", "entry", "value", "option", "outcome"))


class Row(NamedTuple):
    """`line` counts from 0."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def has_key(self) -> bool:
        return bool(spans_of(self.cells[0])) or is_date(self.cells[0])


class Grid(NamedTuple):
    """One table as text. If it `is_keyed`, the first cell of a row should hold its numbers."""

    title: str
    header: list[str]
    rows: list[Row]
    is_keyed: bool


def grids_of(title: str, rows: list[Row], has_header: bool = False) -> list[Grid]:
    """From the rows of a spreadsheet or of a Markdown table, which `has_header`."""
    rows = _keys_first(_without_empty_cells(rows))
    wide = [row for row in rows if len(row.filled) > 1]
    # Dates alone, or numbers with nothing beside them, are keys only under a heading that says so.
    is_headed = any(_heads_keys(row.cells[0]) for row in rows[:_HEADER_WITHIN])
    keyed = [row for row in (rows if is_headed else wide) if row.has_key]
    if (is_headed or any(spans_of(row.cells[0]) for row in keyed)) and _are_most(keyed, wide):
        return _keyed_grids(title, rows)
    if wide and (has_header or 2 * len(wide) >= len(rows) - 2):
        above, (header, *body) = rows[: rows.index(wide[0])], rows[rows.index(wide[0]) :]
        body = [row for row in body if row.cells != header.cells]
        return [Grid(_title(above) or title, header.cells, body, False)] if body else []
    if has_header and len(rows) > 1:
        return [Grid(title, rows[0].cells, rows[1:], False)]
    return listed(title, [Row(row.line, [", ".join(row.filled)]) for row in rows])


def _are_most(some: list[Row], rows: list[Row]) -> bool:
    """One of the rows may be a header."""
    return bool(some) and 2 * len(some) >= len(rows) - 1


def _heads_keys(cell: str) -> bool:
    return as_name(HEADER_DICE.sub("", cell)) in ("_roll", "range") or _is_dice(cell)


def _keys_first(rows: list[Row]) -> list[Row]:
    """The numbers may stand in any column whose heading is the dice."""
    for place, header in enumerate(rows[:_HEADER_WITHIN]):
        if header.has_key or (header.cells[1:] and _heads_keys(header.cells[0])):
            break
        if column := next((n for n, cell in enumerate(header.cells) if _heads_keys(cell)), 0):
            moved = [
                Row(line, [cells[column], *cells[:column], *cells[column + 1 :]])
                if column < len(cells)
                else Row(line, cells)
                for line, cells in rows[place:]
            ]
            if _are_most([row for row in moved if row.has_key], moved):
                return rows[:place] + moved
    return rows


def _without_empty_cells(rows: list[Row]) -> list[Row]:
    """Less the empty rows and columns. Each row keeps its first cell, and ends with a full one."""
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    # A title may stand in a margin that the table leaves empty.
    wide = [row for row in rows if len(row.filled) > 1] or rows
    margin = min((row.cells.index(row.filled[0]) for row in wide if row.filled), default=0)
    kept = []
    for row in filter(lambda row: row.filled, rows):
        cells = [cell for place, cell in enumerate(row.cells) if place in used and place >= margin]
        while cells and not cells[-1]:
            cells.pop()
        kept.append(Row(row.line, cells or row.filled))
    return kept


def _keyed_grids(title: str, rows: list[Row]) -> list[Grid]:
    """Where the numbers start again under some words, so does a table."""
    grids: list[Grid] = []
    words: list[Row] = []
    for has_key, group in groupby(rows, lambda row: row.has_key):
        if not has_key:
            words = list(group)
            continue
        run = list(group)
        if not grids or _lowest(run) <= _lowest(grids[-1].rows):
            is_headed = words and (len(words[-1].filled) > 1 or _is_dice(words[-1].cells[0]))
            header = words.pop().cells if is_headed else []
            grids.append(Grid(_title(words) or title, header, [], True))
        else:
            grids[-1].rows.extend(row for row in words if row.cells != grids[-1].header)
        grids[-1].rows.extend(run)
        words = []
    # A note may stand below a table, apart from it.
    if words and words[0].line == grids[-1].rows[-1].line + 1:
        grids[-1].rows.append(words[0])
    return list(map(_stacked, grids))


def _lowest(rows: list[Row]) -> int:
    return next((spans[0].low for row in rows if (spans := spans_of(row.cells[0]))), 0)


def _is_dice(cell: str) -> bool:
    return bool(HEADER_DICE.fullmatch(cell))


def _title(rows: list[Row]) -> str:
    return ", ".join(rows[0].filled) if rows else ""


def _stacked(grid: Grid) -> Grid:
    """A long table is printed in halves side by side, each under the same header."""
    header = grid.header
    width = header.index(header[0], 2) if header and header[0] and header[0] in header[2:] else 0
    if not width or header != header[:width] * (len(header) // width):
        return grid
    parts = [
        Row(line, cells[start : start + width])
        for line, cells in grid.rows
        for start in range(0, len(cells), width)
    ]
    return grid._replace(header=header[:width], rows=[row for row in parts if row.filled])


def listed(title: str, lines: list[Row], is_marked: bool = False) -> list[Grid]:
    """From lines of one cell, which may start with their numbers. Bullets `is_marked` as rows."""
    matches = [KEYED_LINE.fullmatch(line.cells[0]) for line in lines]
    keys = [match for match in matches if match]
    above = [line.cells[0] for line in lines[: matches.index(keys[0])]] if keys else []
    names_dice = any(map(HEADER_DICE.search, (title, *above)))
    if 2 * len(keys) > len(lines) - len(above[:2]) and _are_keys(keys, names_dice, is_marked):
        rows: list[Row] = []
        for line, match in zip(lines, matches, strict=True):
            if not match and rows and rows[-1].has_key and _runs_on(line.cells[0]):
                rows[-1].cells[-1] += f" {line.cells[0]}"
            else:
                rows.append(Row(line.line, [match[1], match[3]]) if match else line)
        return _keyed_grids(title, rows)
    if not is_marked and _starts_with_title(lines):
        title, lines = lines[0].cells[0], lines[1:]
    if not is_marked and lines[1:] and _is_column_heading(heading := lines[0].cells[0]):
        return [Grid(title, [heading], lines[1:], False)]
    return [Grid(title, [], lines, False)] if lines else []


def _are_keys(keys: list[re.Match[str]], names_dice: bool, is_marked: bool) -> bool:
    """With only a space after it, a number may be a count, as in `2 wolves`."""
    spans = [span for key in keys for span in spans_of(key[1])]
    if len(spans) < len(keys):
        return False
    if 2 * sum(bool(key[2]) for key in keys) > len(keys) or names_dice:
        return True
    lows = [span.low for span in spans if span.low]
    has_range = any(span.low != span.high for span in spans)
    return lows == sorted(set(lows)) and (has_range or (lows[:1] == [1] and not is_marked))


def _runs_on(text: str) -> bool:
    return text[:1].islower() and not HEADER_DICE.match(text)


def _starts_with_title(lines: list[Row]) -> bool:
    """A first line that ends in a colon, or the only one that an empty line sets apart."""
    if len(lines) < 3:
        return False
    is_apart = lines[1].line > lines[0].line + 1 and lines[-1].line - lines[1].line < len(lines) - 1
    return lines[0].cells[0].endswith(":") or is_apart


def _is_column_heading(text: str) -> bool:
    return as_name(text).removesuffix("s") in _COLUMN_HEADINGS or _is_dice(text)
