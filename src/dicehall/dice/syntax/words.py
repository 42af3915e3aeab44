"""Which words are names, and reading text in quotes."""

from __future__ import annotations

import re
from collections.abc import Callable

from dicehall.dice.core.constructs import Words
from dicehall.dice.core.nodes import Node
from dicehall.dice.syntax.methods import CONSTRUCTORS, NAMED_DICE
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.text import printable

KEYWORDS = frozenset(
    ("let", "def", "roll", "if", "then", "else", "and", "or", "not", "in", "has", "vs")
)
ARITHMETIC_FUNCTIONS = ("min", "max", "abs", "floor", "ceil")
# The functions that the reader knows by name. It leaves all others to the resolver.
SYNTAX_FUNCTIONS = (*ARITHMETIC_FUNCTIONS, "lookup", "given")
_LIBRARY_NAMES = frozenset(name.lower() for name in (*CONSTRUCTORS, *NAMED_DICE))
# After `df`, only modifiers keep a word a die: `dfkh1` is one, and `dfire` is not.
_MODIFIERS = (
    r"(?:only|except|as|crit|fumble|match|k[hl]?|[dp][hl]?|r[or]?|m(?:in?|ax?)|[cv]s|[efusw\d])*+"
)


def folded(word: str) -> str:
    """Names are the same in any case, and however an accent was typed."""
    if word.isascii():
        return word.lower()
    from unicodedata import normalize

    return normalize("NFC", word).lower()


def reads_as_die(word: str) -> bool:
    if word[:1] not in ("d", "w"):
        return False
    if word[1:] in ("", "f") or word[1].isdecimal():
        return True
    return word[1] == "f" and bool(re.fullmatch(_MODIFIERS, word[2:]))


def name_fault(name: str) -> str:
    """Why a folded word cannot be a name; empty if it can."""
    if not name or name[0].isdigit():
        return "a name should stand here: letters, digits and _, starting with a letter"
    if reads_as_die(name):
        return f"{name[:30]} reads as a die, so it cannot be a name"
    if name in KEYWORDS:
        return f"{name} is a keyword, so it cannot be a name"
    return f"{name} is built in, so it cannot be a name" if name in _LIBRARY_NAMES else ""


def as_name(title: str) -> str:
    """A heading or a file's name as a name: `Mira's Bow` is `miras_bow`. Empty if it has none."""
    title = folded(title).replace("'", "").replace("’", "")
    words = "".join([char if f"a{char}".isidentifier() else " " for char in title]).split()
    name = "_".join(words)
    return f"_{name}" if name and name_fault(name) else name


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


def unnumbered(name: str) -> str:
    """The `goblin` of `goblin2` or `goblin_2`."""
    kind = name.rstrip("0123456789")
    return name if kind == name else kind.removesuffix("_")
