"""Tables of text, for a terminal, as Markdown and as HTML. Users' text stays text in each."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple, TypeAlias

from dicehall.charts.lines import Line, fitted
from dicehall.dice.roll.markdown import escaped
from dicehall.dice.text import display_width, printable

# A heading that it may share with its neighbours, a title, and its cells.
Column: TypeAlias = tuple[str, str, Sequence[str]]

_WIDEST_TITLE = 22
# Beyond a chat's markup, a document has formulae, and links that are made of bare addresses.
_DOCUMENT_MARKUP = re.compile(r"\$|(?<=www)\.", re.IGNORECASE)


class Grid(NamedTuple):
    """`corner` stands over the `labels` of the rows. Without columns it is only a heading."""

    title: str
    corner: str = ""
    labels: Sequence[str] = ()
    columns: Sequence[Column] = ()
    notes: Sequence[str] = ()

    def rows(self) -> list[list[str]]:
        """The titles, and then each row."""
        titles = [f"{heading} {title}".strip() for heading, title, _ in self.columns]
        body = zip(self.labels, *(cells for _, _, cells in self.columns), strict=True)
        return [[self.corner, *titles], *map(list, body)]


def markdown(grids: Iterable[Grid]) -> str:
    paragraphs = []
    for grid in grids:
        paragraphs += [f"**{_as_text(grid.title)}**"] * bool(grid.title.strip())
        # A note may begin with a name, and so with what begins a list or a heading.
        paragraphs += [re.sub(r"^(\d*)([-+#>=.)])", r"\1\\\2", _as_text(n)) for n in grid.notes]
        if grid.columns:
            rows = [list(map(_as_text, row)) for row in grid.rows()]
            widths = [max(3, *map(display_width, column)) for column in zip(*rows, strict=True)]
            rows.insert(1, ["-" * (width - 1) + ":" for width in widths])
            lines = (" | ".join(map(_padded, row, widths)) for row in rows)
            paragraphs.append("\n".join(f"| {line} |" for line in lines))
    return "\n\n".join(paragraphs)


def _padded(text: str, width: int) -> str:
    return " " * (width - display_width(text)) + text


def _as_text(text: str) -> str:
    return _DOCUMENT_MARKUP.sub(r"\\\g<0>", escaped(printable(text).strip()))


def html_tables(grids: Iterable[Grid]) -> str:
    parts = []
    for grid in grids:
        parts += [f"<p><b>{escape(printable(grid.title))}</b></p>"] * bool(grid.title)
        parts += [f"<p>{escape(printable(note))}</p>" for note in grid.notes]
        if grid.columns:
            titles, *rows = ([escape(printable(text)) for text in row] for row in grid.rows())
            body = "".join(html_row("td", row) for row in rows)
            parts.append(f"<table>{html_row('th', titles)}{body}</table>")
    return "".join(parts)


def html_row(tag: str, cells: list[str]) -> str:
    style = "padding:0 8px;text-align:right"
    return "<tr>" + "".join(f'<{tag} style="{style}">{text}</{tag}>' for text in cells) + "</tr>"


def grid_lines(grid: Grid, width: int) -> list[Line]:
    """The table alone. Columns that do not fit go on in a block below."""
    columns = grid.columns
    labels = min(_WIDEST_TITLE, max(map(display_width, (grid.corner, *grid.labels))))
    blocks: list[list[Line]] = []
    used, last_heading = width, ""
    for place, (heading, title, cells) in enumerate(columns):
        room = 2 + max(min(_WIDEST_TITLE, display_width(title)), *map(len, cells))
        is_alone = all(
            other[0] != heading
            for other in columns[max(0, place - 1) : place + 2]
            if other is not columns[place]
        )
        room = max(room, 2 + min(_WIDEST_TITLE, display_width(heading)) * is_alone)
        if used + room > width:
            rows: list[Line] = [
                [(fitted(value, labels, right=True), "title")] for value in grid.labels
            ]
            blocks.append(
                [[("", "muted")], [(fitted(grid.corner, labels, right=True), "muted")], *rows]
            )
            used, last_heading = labels, ""
        over, titles, *rows = blocks[-1]
        if heading != last_heading:
            start = used + (room - display_width(heading) if is_alone else 2)
            over[0] = (fitted(over[0][0], max(used + 2, start)) + printable(heading), "muted")
        titles.append(("  " + fitted(title, room - 2, right=True), "muted"))
        for row, cell in zip(rows, cells, strict=True):
            row.append((cell.rjust(room), ""))
        used, last_heading = used + room, heading
    lines = [line for block in blocks for line in ([], *block) if line != [("", "muted")]]
    return lines[1:]
