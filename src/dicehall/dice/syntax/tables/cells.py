"""A cell as words. Only dice and a name in brackets are rolled; the rest is never evaluated."""

from __future__ import annotations

import re
from functools import reduce

from dicehall.dice.core.constructs import Field, Identifier, Words
from dicehall.dice.core.nodes import ONE, Node, Source, walk
from dicehall.dice.core.tables import Mention
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.rule_files import read_value
from dicehall.dice.syntax.words import as_name
from dicehall.dice.text import printable

_DICE = r"(?:\d{0,4}d(?:\d{1,5}|%)|\d{1,4}(?:w\d{1,5}|df))(?:(?:k[hl]?|d[hl])\d{1,4})?"
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(?![.,]?\d)"
_TIMES = r" ?[*×x] ?"
_SUM = rf"(?:{_NUMBER} ?[+*×] ?)?{_DICE}(?:(?:{_TIMES}| ?[-+−] ?|[–/])(?:{_DICE}|{_NUMBER})){{0,9}}"
_ROLL = rf"\({_SUM}\){_TIMES}{_NUMBER}|{_SUM}"
# Dice stand as a word, which R2-D2 and d20s do not, but a unit may touch them.
_ROLLED = re.compile(
    rf"(?:\{{|\[\[(?:/r(?:oll)? )?) ?(?P<enclosed>{_ROLL}) ?(?:\}}|\]\])"
    r"|\{(?P<name>[^{}]{1,200})\}|\[\[(?P<link>[^\[\]|]{1,200})(?:\|[^\[\]]{0,200})?\]\]"
    r"|(?<![a-z0-9_])(?<![a-z0-9][-.])(?<![a-z]/)"
    rf"(?P<dice>{_ROLL})(?=(?:[cegpshx]p|ft|lbs?|k?[gm]|h)?(?![a-z0-9_]))",
    re.IGNORECASE,
)
_SIGNS = str.maketrans("x×−–", "**--", ", ")


def words_of(cell: str, at: int) -> Words:
    """`at` is the place in the file that a fault is shown at."""
    pieces, operands, end = [], [], 0
    for found in _ROLLED.finditer(cell):
        dice = found["dice"] or found["enclosed"]
        operand = _dice(dice) if dice else _mention(found["name"] or found["link"], found[0])
        if operand:
            pieces.append(printable(cell[end : found.start()]))
            operands.append(operand)
            end = found.end()
    words = Words(tuple(operands), (*pieces, printable(cell[end:])))
    for node in walk(words):
        if node is not ONE:  # Every tree shares it.
            node.at = at
    return words


def _dice(written: str) -> Node | None:
    # `3*d6` is refused as unclear, and `3*1d6` is not.
    text = written.lower().translate(_SIGNS).replace("*d", "*1d")
    try:
        return read_value(Source(text))
    except DiceError:
        return None


def _mention(target: str, written: str) -> Node | None:
    """A wiki link to a heading, `[[marsh#Finds]]`, is `marsh.finds`."""
    parts = [as_name(part) for part in re.split(r"[.#]", target.lstrip("#"))]
    if not all(parts) or len(parts) > 3 or re.search(r"[^\w\s.#'’&,@-]", target):
        return None
    head: Node = Identifier((), parts[0])
    name = reduce(lambda whole, part: Field((whole,), part), parts[1:], head)
    return Mention((name,), printable(written))
