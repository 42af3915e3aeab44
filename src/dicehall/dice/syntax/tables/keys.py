"""A table's first column: the numbers that pick a row, and the dice that its header names."""

from __future__ import annotations

import re
from collections import Counter
from math import prod
from typing import NamedTuple

from dicehall.dice.core.nodes import ONE, Dice, Node, Number
from dicehall.dice.syntax import build
from dicehall.dice.syntax.scanner import Scanner

_NUMBER = r"([-+]?\d{1,9})(?:\.0+)?"
_MORE = r"(?:or|and) (?:more|higher|above|greater|over|better|up)"
_LESS = r"(?:or|and) (?:less|lower|below|under|fewer)"
_SPAN = re.compile(
    rf"(?:(<=?|>=?|≤|≥|\.\.|up to) ?)?{_NUMBER}"
    rf"(?: ?(?:--?|\.\.\.?|…|~|to) ?{_NUMBER})? ?(?:(\+|\.\.|{_MORE})|(-|{_LESS}))?"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d+)?|{_MONTH}[-./ ]+\d+(?:[-, ]+\d+)?"
    r"|\d+([-./])\d\d?\1\d*(?:[ t][\d:]+)?|\d\d?/\d\d?"
)
# A key at the start of a line of text, what ends it, and the rest.
KEYED_LINE = re.compile(
    rf"\(?([<>≤≥]?=? ?\d+(?: ?(?:[-–—−]|to) ?\d+)?(?:\+| {_MORE}| {_LESS})?)"
    r"(?:( ?[.):|=](?!\d)| [-–—] |\t)|\s)\s*(\S.*)",
    re.IGNORECASE,
)
_TERM = r"\d{0,2}[dw](?:\d{1,5}|%)"
HEADER_DICE = re.compile(
    rf"(?<![^\W_]){_TERM}(?: ?\+ ?(?:{_TERM}|\d{{1,4}}))*(?![^\W_])", re.IGNORECASE
)
# Past this much work to count their throws, a header's dice are no table's.
_MOST_WORK = 10**6
_MOST_THROWS = 10**18


class Span(NamedTuple):
    """Some numbers in a row. One that is open at an end, as `96+` is, has its last number there."""

    low: int
    high: int
    is_open_below: bool = False
    is_open_above: bool = False


class Picker(NamedTuple):
    """The dice that pick a row, and in how many ways they give each number."""

    dice: Node
    ways: dict[int, int]


def _plain(cell: str) -> str:
    """A spreadsheet keeps a range from becoming a date as '1-2 or as ="1-2"."""
    text = " ".join(Scanner(cell[:200]).text.split())
    return text.removeprefix("=").strip("'\"()%:").replace(",000", "000")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(_plain(cell)))


def spans_of(cell: str) -> list[Span]:
    """Of `7`, `01–10`, `96+`, `6 or less` or `2, 12`. Empty if the cell is anything else."""
    if cell.isdecimal() and len(cell) < 10:
        return [Span(int(cell), int(cell))]
    text = re.sub(r"(?<=\d)\.$", "", _plain(cell))
    parts = [_SPAN.fullmatch(part) for part in re.split(r" ?(?:,|&|or|and) ?(?=\d)", text)]
    return [_span(*part.groups("")) for part in parts if part] if all(parts) else []


def _span(sign: str, first: str, second: str, above: str, below: str) -> Span:
    low = int(first) + (sign == ">") - (sign == "<")
    high = int(second) if second else low
    if low > 0 == high:
        # As in 91–00, and 9–0 on a d10.
        high = 10 ** len(str(low))
    is_above = sign[:1] in (">", "≥")
    return Span(low, high, bool(below or (sign and not is_above)), bool(above) or is_above)


def between(low: int, high: int) -> Picker:
    build.numbered_faces(high - low + 1)
    faces = range(low, high + 1)
    return Picker(Dice(ONE, faces), dict.fromkeys(faces, 1))


def picker_in(header: str, lowest: int) -> Picker | None:
    """The dice that a header names, for a table whose numbers start at `lowest`."""
    if not (found := HEADER_DICE.search(header)):
        return None
    text = re.sub(r"d(?:%|00$)", "d100", found[0].lower().replace(" ", "").replace("w", "d"))
    # A d66 is a die for each digit, unless the table has numbers that those cannot give.
    if (digits := re.fullmatch(r"1?d([468]{2,3})", text)) and lowest > 10:
        places = enumerate(digits[1][::-1])
        return _sum_of([(1, int(sides), 10**place) for place, sides in places][::-1], 0)
    terms = [term.partition("d") for term in text.split("+")]
    dice = [(int(count or 1), int(sides), 1) for count, is_dice, sides in terms if is_dice]
    return _sum_of(dice, sum(int(number) for number, is_dice, _ in terms if not is_dice))


def _sum_of(dice: list[tuple[int, int, int]], plus: int) -> Picker | None:
    """Each term is a number of dice, their sides, and what they are multiplied by."""
    sides = [each for count, each, _ in dice for _ in range(count)]
    if not sides or sum(sides) * sum(sides[1:]) > _MOST_WORK or not 0 < prod(sides) < _MOST_THROWS:
        return None
    ways, terms = Counter({plus: 1}), []
    for count, each, scale in dice:
        term = Dice(Number(count), build.numbered_faces(each))
        terms.append(term if scale == 1 else build.product(term, "*", Number(scale)))
        for _ in range(count):
            before, ways = ways, Counter()
            for total, throws in before.items():
                for face in term.faces:
                    ways[total + face * scale] += throws
    return Picker(build.add([*terms, *[Number(plus)] * bool(plus)]), dict(sorted(ways.items())))
