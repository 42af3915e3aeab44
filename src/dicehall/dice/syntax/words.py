"""Which words are names, and reading text in quotes."""

from __future__ import annotations

import re
from collections.abc import Callable
from unicodedata import normalize

from dicehall.dice.core.constructs import Words
from dicehall.dice.core.nodes import Node
from dicehall.dice.syntax.grammar import FUNCTIONS
from dicehall.dice.syntax.methods import CONSTRUCTORS, NAMED_DICE
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.text import printable

KEYWORDS = frozenset(
    ("let", "def", "roll", "if", "then", "else", "and", "or", "not", "in", "has", "vs")
)
_LIBRARY_NAMES = frozenset(name.lower() for name in (*CONSTRUCTORS, *NAMED_DICE))
# After `df`, only modifiers keep a word a die: `dfkh1` is one, and `dfire` is not.
_DIE = re.compile(
    r"[dw](?:\d.*|f(?:only|except|as|crit|fumble|match|k[hl]?|[dp][hl]?|r[or]?|m(?:in?|ax?)|[cv]s|[efusw\d])*+)?"
)


def folded(word: str) -> str:
    """Names are the same in any case, and however an accent was typed."""
    return word.lower() if word.isascii() else normalize("NFC", word).lower()


def reads_as_die(word: str) -> bool:
    return bool(_DIE.fullmatch(word))


def name_fault(name: str, is_function: bool = False) -> str:
    """Why a folded word cannot be a name; empty if it can."""
    if not name or name[0].isdigit():
        return "a name should stand here: letters, digits and _, starting with a letter"
    if reads_as_die(name):
        return f"{name[:30]} reads as a die, so it cannot be a name"
    if name in KEYWORDS:
        return f"{name} is a keyword, so it cannot be a name"
    if name in _LIBRARY_NAMES or (is_function and name in (*FUNCTIONS, "lookup")):
        return f"{name} is built in, so it cannot be a name"
    return ""


def read_words(scanner: Scanner, operand: Callable[[], Node]) -> Words:
    """From the opening quote on. A brace or a quote that is doubled stands for itself."""
    start, quote = scanner.position, scanner.take('"', "'")
    pieces: list[str] = []
    operands: list[Node] = []
    piece: list[str] = []
    while True:
        char, here = scanner.peek(), scanner.position
        if not char or scanner.original[here] == "\n":
            raise scanner.error("this quote is never closed", start)
        scanner.position += 1
        if char in (quote, "{", "}") and not scanner.take(char):
            if char == "}":
                raise scanner.error("this } has no { to close; }} is a brace itself", here)
            pieces.append(printable("".join(piece)))
            piece = []
            if char == quote:
                return Words(tuple(operands), tuple(pieces))
            operands.append(operand())
            if not scanner.take("}"):
                raise scanner.error("this { has no closing }; {{ is a brace itself", here)
        else:
            piece.append(scanner.original[here])
