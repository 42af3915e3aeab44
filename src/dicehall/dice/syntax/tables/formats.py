"""Cutting a file into tables: Markdown, values with separators, or a plain list."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from dicehall.dice.core.limits import USUAL
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.tables.grids import Grid, Row, grids_of, listed
from dicehall.dice.text import RULE_OR_FENCE

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_SEPARATORS = "\t;,|"
_ROWS_SAMPLED = 200
_BULLET = re.compile(r"\s*[-–—*+•◦▪‣·]\s+(?:\[[ xX]\]\s+)?(?=\S)")
_RULE = re.compile(RULE_OR_FENCE)
_HEADING = re.compile(r"\s*#+(?:\s+|$)")
_TABLE_RULE = re.compile(r"(?m)^[ :|]*-[- :]*\|[-:| ]*$")
_FRONT_MATTER = re.compile(r"(?s)\A---\n\w+:.*?\n---(?=\n)")
_MARKUP = re.compile(r"[*_`~\[<&\\]")


class LineError(DiceError):
    """A fault whose `position` is a line, counted from 0."""


def grids_in(text: str, suffix: str) -> list[Grid]:
    if suffix in (".md", ".markdown") or (suffix != ".csv" and _TABLE_RULE.search(text)):
        return _markdown(text)
    lines = [Row(number, [line]) for number, line in enumerate(text.split("\n"))]
    return _separated("", lines) if suffix in (".csv", ".tsv") else list(_sections(lines))


def _sections(lines: list[Row]) -> Iterator[Grid]:
    """In a text file, a line that starts with # names the list below it."""
    title = ""
    for is_heading, group in groupby(lines, lambda line: bool(_HEADING.match(line.cells[0]))):
        if is_heading:
            title = next(group).cells[0]
        else:
            yield from _text(title, list(group))


def _text(title: str, lines: list[Row]) -> list[Grid]:
    full = [line for line in lines if line.cells[0].strip() and not _RULE.fullmatch(line.cells[0])]
    if 2 * sum(bool(_BULLET.match(line.cells[0])) for line in full) >= len(full):
        return list(_bulleted(title, full))
    separator, keyed, wide = _best_separator(full)
    if 2 * (wide if separator in "\t|" else keyed) > len(full):
        return _separated(title, lines)
    return listed(title, [Row(line.line, [_tidy(line.cells[0])]) for line in full])


def _bulleted(title: str, lines: list[Row]) -> Iterator[Grid]:
    """A line with no bullet carries on the row just above it, or else names the next list."""
    items: list[Row] = []
    last = -1
    for number, (text,) in lines:
        if bullet := _BULLET.match(text):
            items.append(Row(number, [_tidy(text[bullet.end() :])]))
        elif items and number == last + 1 and not text.rstrip().endswith(":"):
            items[-1].cells[0] += f" {_tidy(text)}"
        elif items or last < 0:
            yield from listed(title, items, is_marked=True)
            title, items = text, []
        last = number
    yield from listed(title, items, is_marked=True)


def _best_separator(lines: list[Row]) -> tuple[str, int, int]:
    """With how many rows it gives a key, and how many it cuts into the same number of cells."""
    sample, scores = [line.cells[0][:2000] for line in lines[:_ROWS_SAMPLED]], []
    for separator in _SEPARATORS:
        cut = (next(csv.reader([line], delimiter=separator), []) for line in sample)
        wide = [Row(0, [cell.strip() for cell in cells]) for cells in cut if len(cells) > 1]
        keyed = sum(bool(row.filled) and Row(0, row.filled).has_key for row in wide)
        alike = max(Counter(len(row.cells) for row in wide).values(), default=0)
        scores.append((separator, *(n * len(lines) // max(1, len(sample)) for n in (keyed, alike))))
    return max(scores, key=lambda score: score[1:])  # type: ignore[return-value]


def _separated(title: str, lines: list[Row]) -> list[Grid]:
    if lines and re.fullmatch(r'(?i)"?sep=."?', lines[0].cells[0]):
        lines = lines[1:]
    separator, _, wide = _best_separator([line for line in lines if line.cells[0].strip()])
    # With one column, a comma is a part of the text.
    if 2 * wide < sum(bool(line.cells[0].strip()) for line in lines) - 2:
        separator = "\t"
    try:
        rows = _rows(lines, separator, has_quotes=True)
    except LineError:
        # Only some programs put quotes round cells when they write tabs.
        if separator in ",;":
            raise
        rows = _rows(lines, separator, has_quotes=False)
    return grids_of(title, [row for row in rows if not _RULE.fullmatch("".join(row.cells))])


def _rows(lines: list[Row], separator: str, has_quotes: bool) -> list[Row]:
    reader = csv.reader(
        (line.cells[0] + "\n" for line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if has_quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, start = [], 0
    try:
        for cells in reader:
            rows.append(Row(lines[start].line, list(map(_tidy, cells))))
            start = reader.line_num
    except csv.Error as error:
        advice = 'put quotes round the whole cell, and write a quote inside it as ""'
        cause = "is too long" if "limit" in str(error) else f"has a stray quote; {advice}"
        raise LineError(f"a cell of this row {cause}", lines[start].line) from None
    return rows


def _tidy(text: str) -> str:
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())


def _markdown(text: str) -> list[Grid]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("inline")
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    # The bar in a wiki link, [[note|words]], would end a cell.
    text = re.sub(r"(\[\[[^\]\[|\\\n]*)\|", r"\1\\|", text)
    tables: list[Grid] = []
    lists: list[Grid] = []
    paragraphs: list[list[Grid]] = []
    title = ""
    for block in _blocks(parser.parse(text)):
        kind, source = block[0].type, "".join(token.content for token in block[:2])
        is_bold = kind == "paragraph_open" and re.fullmatch(r"(\*\*|__)[^*\n]+\1:?", source)
        if kind == "heading_open" or is_bold:
            title = _unmarked(parser, source)
        elif kind == "table_open":
            tables += grids_of(title, _table_rows(parser, block), has_header=True)
        elif kind.endswith("list_open"):
            lists += listed(title, _items(parser, block), is_marked=True)
        elif kind in ("paragraph_open", "fence", "code_block") and "\n" in source.strip():
            lines = enumerate(source.split("\n"), _line(block[0]) + (kind == "fence"))
            found = _text(title, [Row(number, [line]) for number, line in lines])
            lists += [grid for grid in found if grid.is_keyed]
            paragraphs.append(found)
    # Under one heading, the table takes the name and a list of notes comes second.
    return (tables + lists) or (paragraphs[0] if len(paragraphs) == 1 else [])


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost block. A quotation's blocks count as outermost."""
    block: list[Token] = []
    depth = 0
    for token in tokens:
        if not token.type.startswith("blockquote"):
            block.append(token)
            if not (depth := depth + token.nesting):
                yield block
                block = []


def _line(token: Token) -> int:
    return token.map[0] if token.map else 0


def _table_rows(parser: MarkdownIt, block: list[Token]) -> list[Row]:
    rows: list[Row] = []
    for token in block:
        if token.type == "tr_open":
            rows.append(Row(_line(token), []))
        elif token.type == "inline":
            rows[-1].cells.append(_unmarked(parser, token.content))
    return rows


def _items(parser: MarkdownIt, block: list[Token]) -> list[Row]:
    """A nested list is a part of its item. Numbers that are all alike are only bullets."""
    items: list[tuple[Token, list[str]]] = []
    for token in block:
        if token.type == "list_item_open" and token.level == block[0].level + 1:
            items.append((token, []))
        elif token.content:
            items[-1][1].append(_unmarked(parser, re.sub(r"^\[[ xX]\] ", "", token.content)))
    is_numbered = len({token.info for token, _ in items}) > 1
    rows = [
        Row(_line(token), [f"{token.info}. " * is_numbered + "; ".join(parts)])
        for token, parts in items
    ]
    return [row for row, (_, parts) in zip(rows, items, strict=True) if any(parts)]


def _unmarked(parser: MarkdownIt, source: str) -> str:
    """The text as it would be shown, without emphasis or the addresses of links."""
    if len(source) > USUAL.words or not _MARKUP.search(source):
        return _tidy(source)
    # In `2d6*10 and 3d6*10` the stars multiply.
    source = re.sub(r"(?<=[\d)])\*(?=\d)", r"\\*", source.replace("\\|", "|"))
    texts = []
    for token in parser.inline.parse(source, parser, {}, []):
        is_gap = token.type.endswith("break") or (
            token.type == "html_inline" and re.match(r"(?i)<(?:br\b|!--)", token.content)
        )
        texts.append(" " if is_gap else token.content)
    return _tidy("".join(texts))
