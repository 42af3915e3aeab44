"""A result as lines of styled text, for a given width and at most so many lines."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from dicehall.arena.colours import NAMED, Colour, Dye, name_of
from dicehall.arena.result import (
    has_total,
    headline,
    label_totals,
    other_fields,
    outcome_colours,
    working,
)
from dicehall.dice import Roll
from dicehall.dice.text import printable
from dicehall.sitting.rows import Row, Rows
from dicehall.tui import palette

_DOT = "  ·  "
_LONGEST_SHOUT, _LONGEST_TEXT = 40, 4000
_WIDEST_CELLS = 44
"""Results that are wider are prose, which wraps and stands in no column."""
_LEAST_WORKING = 12
_GUTTER = 2
_CONSOLE = Console()


def css(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def swatch(dye: Dye) -> str:
    """A style for text that stands for dice of this colour."""
    body, ink = map(css, NAMED[name_of(dye)])
    return f"bold {ink} on {body}"


def colour_of(roll: Roll) -> str:
    return css(outcome_colours([roll])[0])


def wrapped(text: Text, width: int, most: int) -> list[Text]:
    lines = list(text.wrap(_CONSOLE, width)) if text else []
    if 0 < most < len(lines):
        lines[most - 1].truncate(width - 1)
        lines[most - 1].append("…")
    return lines[: max(most, 0)]


def noted(notes: Sequence[str], width: int, most: int) -> list[Text]:
    """A line each if they fit so, and else run together."""
    lines = wrapped(Text("\n".join(map(printable, notes)), palette.GOLD), width, most + 1)
    run_on = Text("  ".join(map(printable, notes)), palette.GOLD)
    return lines if len(lines) <= most else wrapped(run_on, width, most)


def first_lines(roll: Roll, who: Text, width: int, most: int) -> list[Text]:
    """The result of a single roll, whole if `most` allows."""
    colour, words = colour_of(roll), printable(headline(roll)[:_LONGEST_TEXT])
    first = Text(style=f"bold {colour}").append(who)
    fields = [printable(each[:_LONGEST_TEXT]) for each in other_fields(roll)]
    if has_total(roll):
        first.append(f"Total {roll.total}")
    elif len(words) <= _LONGEST_SHOUT:
        first.append(f" {words} ", "reverse").append(f" {', '.join(fields)}".rstrip())
    else:
        first.append(_DOT.join([words, *fields]))
    if roll.verdict:
        first.append(f"{_DOT}{roll.verdict}")
    if totals := label_totals(roll):
        first.append(printable(_DOT + ", ".join(totals)), f"not bold {palette.IVORY}")
    return wrapped(first, width, most)


def one_roll(roll: Roll, who: Text, notes: Sequence[str], width: int, most: int) -> list[Text]:
    lines = first_lines(roll, who, width, most)
    breakdown = Text(printable(working(roll)[: (most + 1) * width]), palette.IVORY)
    aside = Text(printable(_DOT + " ".join(notes)), f"not bold {palette.GOLD}")
    if notes and breakdown.cell_len > width >= lines[-1].cell_len + aside.cell_len:
        lines[-1], notes = lines[-1] + aside, ()
    said = noted(notes, width, most - len(lines) - (most - len(lines) > 1 and bool(roll.terms)))
    return [*lines, *wrapped(breakdown, width, most - len(lines) - len(said)), *said]


def is_prose(table: Rows) -> bool:
    return any(sum(map(cell_len, row.cells)) > _WIDEST_CELLS for row in table.rows)


def several_rolls(
    table: Rows, who: Text, notes: Sequence[str], width: int, most: int
) -> list[Text]:
    shared = [
        _chip("", each.dye, 0).append(printable(each.text[:width]), palette.IVORY)
        for each in table.shared
    ]
    above = wrapped(Text("   ").join(shared), width, 1 if most > 3 else 0)
    told = [Text(printable(table.sum), f"bold {palette.IVORY}")] * bool(table.sum)
    told += [Text(" ".join(map(printable, notes)), palette.GOLD)] * bool(notes)
    below = wrapped(who + Text(_DOT).join(told), width, 1)
    room = max(most - len(above) - len(below), 1)
    return [*above, *(_prose if is_prose(table) else _columns)(table, width, room), *below]


def _chip(title: str, dye: Dye | None, width: int) -> Text:
    """A row's number or name, on the colour of its dice."""
    text = printable(title).rjust(width) if title.isdigit() else printable(title).ljust(width)
    return Text.assemble((f" {text} ", palette.MUTED if dye is None else swatch(dye)), " ")


def _title_width(table: Rows) -> int:
    return max(len(row.title) for row in table.rows)


def _prose(table: Rows, width: int, room: int) -> list[Text]:
    lines: list[Text] = []
    title_width = _title_width(table)
    for index, row in enumerate(table.rows):
        chip, left = _chip(row.title, row.dye, title_width), table.length - index
        text = Text(printable(_DOT.join(row.cells)[:_LONGEST_TEXT]), css(row.colour))
        own = wrapped(text, max(width - chip.cell_len, 8), room - len(lines) - (left > 1))
        if not own:
            return [*lines, _more(left)]
        lines += [chip + own[0], *(Text(" " * chip.cell_len) + line for line in own[1:])]
    return lines


def _columns(table: Rows, width: int, room: int) -> list[Text]:
    """Side by side where they must be. Many results are better all seen than each explained."""
    terse = [row._replace(cells=tuple(map(_terse, row.cells))) for row in table.rows]
    for wording in (table.rows, terse):
        results = _aligned(wording, _title_width(table))
        narrowest = max(each.cell_len for each in results) + _GUTTER
        columns = max(min(-(-table.length // room), (width + _GUTTER) // narrowest), 1)
        if columns * room >= table.length:
            break
    each_width = (width + _GUTTER) // columns - _GUTTER
    cells = results[: room * columns]
    if each_width - narrowest >= _LEAST_WORKING:
        for cell, row in zip(cells, table.rows, strict=False):
            cell.append(f"  {printable(row.working[:width])}", palette.IVORY)
    if len(cells) < table.length:
        cells[-1] = _more(table.length - len(cells) + 1)
    for cell in cells:
        cell.truncate(each_width, overflow="ellipsis", pad=True)
    rows = -(-len(cells) // columns)
    return [Text(" " * _GUTTER).join(cells[row::rows]) for row in range(rows)]


def _terse(cell: str) -> str:
    return "✓" if cell.startswith("success ") else "✗" if cell.startswith("failure ") else cell


def _aligned(rows: Sequence[Row], title_width: int) -> list[Text]:
    """Cells that begin with a number end at one column, so that their digits line up."""
    count = max(len(row.cells) for row in rows)
    cells = [[*map(printable, row.cells), *[""] * (count - len(row.cells))] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row, own in zip(rows, cells, strict=True):
        padded = [
            Text.assemble(gap, cell) if cell.lstrip("-")[:1].isdigit() else Text.assemble(cell, gap)
            for cell, width in zip(own, widths, strict=True)
            for gap in [" " * (width - cell_len(cell))]
        ]
        result = Text("  ", f"bold {css(row.colour)}").join(padded)
        lines.append(Text.assemble(_chip(row.title, row.dye, title_width), result))
    return lines


def _more(count: int) -> Text:
    return Text(f" +{count:,} more", palette.MUTED)
