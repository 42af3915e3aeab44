"""From a file of tables to its names, each defined as a lookup."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from functools import cache, partial
from itertools import accumulate, count, pairwise
from pathlib import Path
from typing import NamedTuple

from dicehall.dice.core.constructs import Condition, Fields, Identifier, Let, Lookup, Parameter
from dicehall.dice.core.limits import USUAL
from dicehall.dice.core.nodes import Dice, Node, Source
from dicehall.dice.core.tables import ROW_NUMBER, Table
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build
from dicehall.dice.syntax.printer import Printer
from dicehall.dice.syntax.rule_files import Entry, LazyEntries
from dicehall.dice.syntax.tables import keys
from dicehall.dice.syntax.tables.cells import words_of
from dicehall.dice.syntax.tables.formats import LineError, grids_in
from dicehall.dice.syntax.tables.grids import Grid, Row
from dicehall.dice.syntax.tables.keys import Picker, Span
from dicehall.dice.syntax.words import as_name

_MOST_CELLS = 100_000
# How many lines, of rules or of nothing, may lie between a header and its rows.
_HEADER_ABOVE = 5
# A spreadsheet counts days, and has reached these numbers in this century.
_DAY_NUMBERS = range(36_526, 73_051)


class _Arm(NamedTuple):
    span: Span
    row: Row


def table_entries(source: Source) -> LazyEntries:
    """A table is checked when it is first used, so a fault in one does not stop the others."""
    path, lines = Path(source.file), source.text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    @cache
    def entry(name: str) -> Entry:
        grid = grids[name]
        try:
            table, about = _table(name, grid, starts)
        except LineError as error:
            raise source.error(error.message, starts[error.position or 0]) from None
        first, last = min(grid.rows).line, max(grid.rows).line
        above = range(first - 1, max(-1, first - _HEADER_ABOVE - 1), -1) if any(grid.header) else ()
        first = next((n for n in above if all(cell in lines[n] for cell in grid.header)), first)
        return Entry(table, source, about, "\n".join(lines[first : last + 1]), source.file)

    try:
        found = grids_in(source.text, path.suffix.lower())
    except LineError as error:
        raise source.error(error.message, starts[error.position or 0]) from None
    own = as_name(path.stem) or "table"
    grids = dict(zip(_distinct([_name(grid.title) or own for grid in found]), found, strict=True))
    if len(found) == 1:
        grids.setdefault(own, found[0])
    return LazyEntries({name: partial(entry, name) for name in grids})


def _name(title: str) -> str:
    """`3. Weather (d6)` is `weather`."""
    return as_name(re.sub(r"^[\W\d]+", "", keys.HEADER_DICE.sub("", title)))


def _distinct(names: list[str]) -> list[str]:
    found: dict[str, None] = {}
    numbers = {name: count(2) for name in names}
    for name in names:
        free = name
        while free in found:
            free = f"{name}_{next(numbers[name])}"
        found[free] = None
    return list(found)


def _table(name: str, grid: Grid, starts: list[int]) -> tuple[Table, str]:
    """The definition, and its help."""
    if len(grid.rows) > USUAL.sides:
        raise LineError(f"too many rows: the limit is {USUAL.sides:,}", grid.rows[USUAL.sides].line)
    try:
        arms, picker = _keyed_arms(grid) if grid.is_keyed else _equal_arms(grid)
    except LineError:
        raise
    except DiceError as error:
        raise LineError(f"no die fits this table: {error.message}", grid.rows[0].line) from None
    for row in grid.rows:
        if max(map(len, row.cells)) > USUAL.words:
            raise LineError(USUAL.refusal("words").message, row.line)
    if not any(cell for row in grid.rows for cell in row.cells[grid.is_keyed :]):
        raise LineError("these rows have numbers, and nothing beside them", grid.rows[0].line)
    columns = _columns(grid)
    if len(columns) * len(arms) > _MOST_CELLS:
        raise LineError(f"too many cells: the limit is {_MOST_CELLS:,}", grid.rows[0].line)
    operands: list[Node] = [Identifier((), ROW_NUMBER)]
    for test, (_, row) in zip(_tests(arms), arms, strict=True):
        operands += (test, _result(row.cells[grid.is_keyed :], columns, starts[row.line]))
    # The `let` gives the dice the table's name in a breakdown.
    default = Let((picker.dice, Identifier((), name)), name)
    parameters = (Parameter(ROW_NUMBER, default=default),)
    table = Table(name, parameters, Lookup(tuple(operands)), _row_die(arms, picker))
    printer = Printer()
    printer.prefers_python = False
    about = f"A table of {len(grid.rows):,} rows, on {printer.node(picker.dice)}"
    return table, about + f", with the fields {', '.join(columns)}" * (len(columns) > 1) + "."


def _equal_arms(grid: Grid) -> tuple[list[_Arm], Picker]:
    """Dice in the title number the rows, if they give as many numbers as there are rows."""
    picker = keys.picker_in(" ".join([*grid.header[:1], grid.title]), lowest=11)
    if not picker or len(picker.ways) != len(grid.rows):
        picker = keys.between(1, len(grid.rows))
    pairs = zip(picker.ways, grid.rows, strict=True)
    return [_Arm(Span(number, number), row) for number, row in pairs], picker


def _keyed_arms(grid: Grid) -> tuple[list[_Arm], Picker]:
    arms = [_Arm(span, row) for row in grid.rows for span in _spans(row)]
    highest = max(arm.span.high for arm in arms)
    for place, (span, row) in enumerate(arms):
        if span.low in _DAY_NUMBERS and min(arms).span.low < 100:
            raise _date_fault(row)
        # A spreadsheet saves 00 as 0.
        is_top = row.cells[0].startswith("00") or place == len(arms) - 1
        if span.low == span.high == 0 and is_top and highest in (9, 99, 999):
            arms[place] = _Arm(Span(highest + 1, highest + 1), row)
    arms.sort()
    for before, after in pairwise(arms):
        is_open = before.span.is_open_above or after.span.is_open_below
        if is_open or after.span.low <= before.span.high:
            first, second = sorted((before.row, after.row))
            other = f"the {first.cells[0]} of line {first.line + 1}"
            raise LineError(f"{second.cells[0]} overlaps {other}", second.line)
    picker = _picker(grid, arms)
    if gap := _gap(arms, picker):
        raise gap
    return arms, picker


def _spans(row: Row) -> list[Span]:
    cell = row.cells[0]
    if keys.is_date(cell):
        raise _date_fault(row)
    if not (spans := keys.spans_of(cell)):
        raise LineError("this row should start with a number or a range, as in 2-4", row.line)
    if any(span.high < span.low for span in spans):
        raise LineError(f"the range {cell} runs backwards", row.line)
    return spans


def _date_fault(row: Row) -> LineError:
    advice = "format the column as text, and type the range again"
    cause = f"{row.cells[0]} looks like a range that a spreadsheet turned into a date"
    return LineError(f"{cause}; {advice}", row.line)


def _picker(grid: Grid, arms: list[_Arm]) -> Picker:
    first, low, high = arms[0].span, arms[0].span.low, arms[-1].span.high
    if picker := keys.picker_in(
        "".join(grid.header[:1]), first.high if first.is_open_below else low
    ):
        # A d100 may be read from 00 to 99, and a d10 from 0 to 9.
        is_from_zero = low == 0 and high in (9, 99, 999) and len(picker.ways) == high + 1
        return keys.between(low, high) if is_from_zero else picker
    # Dice in a title may be about something else, so they must at least start where the rows do.
    picker = keys.picker_in(grid.title, low)
    if picker and _holds(first, min(picker.ways)) and high >= max(picker.ways) // 2:
        return picker
    picker = keys.between(low, high)
    if (low, high) == (11, 66) and _gap(arms, picker):
        return keys.picker_in("d66", low) or picker
    return picker


def _holds(span: Span, number: int) -> bool:
    return (span.is_open_below or span.low <= number) and (
        span.is_open_above or number <= span.high
    )


def _arm_for(number: int, lows: list[int]) -> int:
    return max(0, bisect_right(lows, number) - 1)


def _gap(arms: list[_Arm], picker: Picker) -> LineError | None:
    """The first numbers that the dice can give and no row has."""
    lows = [arm.span.low for arm in arms]
    missing = [n for n in picker.ways if not _holds(arms[_arm_for(n, lows)].span, n)]
    if not missing:
        return None
    after = bisect_right(lows, missing[0])
    last = max(n for n in missing if bisect_right(lows, n) == after)
    numbers = f"{missing[0]}" + f" to {last}" * (last > missing[0])
    where, row = ("before", arms[after].row) if after < len(arms) else ("after", arms[-1].row)
    return LineError(f"there is a gap {where} this row: no row has {numbers}", row.line)


def _tests(arms: list[_Arm]) -> list[Condition]:
    """Each arm reaches the next, and the outer ones have no end, so every number finds a row."""
    tests: list[Condition] = []
    for arm, following in pairwise(arms):
        low, high = build.integer(arm.span.low), build.integer(following.span.low - 1)
        if not tests:
            tests.append(Condition((high,), "..b"))
        else:
            tests.append(Condition((low,), "==") if low == high else Condition((low, high), "a..b"))
    return [*tests, Condition((), "else")]


def _row_die(arms: list[_Arm], picker: Picker) -> Dice:
    lows = [arm.span.low for arm in arms]
    firsts: dict[int, int] = {}
    faces = [firsts.setdefault(id(arm.row), arm.span.low) for arm in arms]
    weights: Counter[int] = Counter()
    for number, ways in picker.ways.items():
        weights[faces[_arm_for(number, lows)]] += ways
    return build.listed_die(list(weights), list(weights.values()))


def _columns(grid: Grid) -> list[str]:
    """Without a header, there are as many as every row has."""
    header = grid.header[grid.is_keyed :]
    headings = header or [""] * max(1, min(len(row.cells) - grid.is_keyed for row in grid.rows))
    return _distinct([as_name(text) or f"column_{n}" for n, text in enumerate(headings, 1)])


def _result(cells: list[str], columns: list[str], at: int) -> Node:
    """Cells past the last column are what an unquoted comma cut off it."""
    last = len(columns) - 1
    cells = [*[*cells, *[""] * last][:last], ", ".join(filter(None, cells[last:]))]
    texts = tuple(words_of(cell, at) for cell in cells)
    return Fields(texts, tuple(columns)) if last else texts[0]
