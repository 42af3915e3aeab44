"""A cursor over an expression, with pasted symbols folded to the ones that the grammar knows."""

from __future__ import annotations

from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.core.points import Point
from dicehall.dice.errors import DiceError

DIGITS = frozenset("0123456789")

# One character for one, so that a position means the same in the folded text and the original.
_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(char): ord(plain)
    for plain, chars in {
        " ": "\t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"
        "\u200a\u200b\u200e\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff",
        "-": "−–—‐‑‒﹣",
        "*": "×✕✖∗⋅·",
        "/": "÷∕⁄",
        "≥": "⩾≧",
        "≤": "⩽≦",
        '"': "“”",
        "'": "‘’",
    }.items()
    for char in chars
}
_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_COMPARISONS = {">=": ">=", "<=": "<=", "≥": ">=", "≤": "<=", ">": ">", "<": "<", "=": "="}


class Scanner:
    def __init__(self, original: str, limits: Limits = USUAL) -> None:
        self.original = original
        self.limits = limits
        if original.isascii() and original.isprintable():
            self.cased, self.text = original, original.lower()
        else:
            self.cased = original.translate(_FOLD)
            self.text = self.cased.translate(_LOWER)
        # Indexing this is quicker than slicing the text, and past the end it gives ''.
        self.chars = [*self.text, "", "", ""]
        self.position = 0

    def at_end(self) -> bool:
        return self.position >= len(self.text)

    def peek(self, ahead: int = 0) -> str:
        return self.chars[self.position + ahead]

    def sees(self, *options: str) -> bool:
        return self.text.startswith(options, self.position)

    def take(self, *options: str) -> str:
        """Consume and return the first of `options` that stands here, or return ''."""
        if self.text.startswith(options, self.position):
            for option in options:
                if self.text.startswith(option, self.position):
                    self.position += len(option)
                    return option
        return ""

    def skip_spaces(self) -> str:
        """Returns the character that then stands here, or '' at the end."""
        while (char := self.chars[self.position]) == " ":
            self.position += 1
        return char

    def after(self, length: int) -> str:
        """The character that follows the next `length` and any spaces, without consuming them."""
        start = self.position
        self.position += length
        char, self.position = self.skip_spaces(), start
        return char

    def word(self, ahead: int = 0) -> str:
        """The identifier that stands here, in its own case, without consuming it."""
        cased = self.cased
        start = end = self.position + ahead
        while (char := cased[end : end + 1]).isalnum() or char == "_" or _is_accent(char):
            end += 1
        return cased[start:end]

    def digits(self) -> str:
        """The digits that stand here, without consuming them."""
        chars, end = self.chars, self.position
        while chars[end] in DIGITS:
            end += 1
        return self.text[self.position : end]

    def number(self) -> int | None:
        chars = self.chars
        start = end = self.position
        while chars[end] in DIGITS:
            end += 1
        if end == start:
            return None
        digits = self.text[start:end]
        if end - start > 18:
            digits = digits.lstrip("0")[:20] or "0"
            if int(digits) > USUAL.value:
                raise self.error("this number is beyond the limit of 10^18")
        self.position = end
        return int(digits)

    def signed_number(self) -> int | None:
        start = self.position
        sign = -1 if self.take("-", "+") == "-" else 1
        value = self.number()
        if value is None:
            self.position = start
            return None
        return sign * value

    def comparison(self) -> str:
        if self.chars[self.position] not in _COMPARISONS:
            return ""
        return _COMPARISONS[self.take(*_COMPARISONS)]

    def point(self) -> Point | None:
        """A compare point. Only one with an operator may be negative: `d6!-1` subtracts."""
        operator = self.comparison()
        return self.point_with(operator, self.signed_number() if operator else self.number())

    def point_with(self, operator: str, value: int | None) -> Point | None:
        if value is None and operator:
            raise self.error(f"{operator} needs a number straight after it")
        return None if value is None else Point(operator or "=", value)

    def since(self, start: int) -> str:
        return self.cased[start : self.position].strip()

    def error(self, message: str, position: int | None = None) -> DiceError:
        return DiceError(message, self.position if position is None else position, self.original)


def _is_accent(char: str) -> bool:
    """A combining mark, which belongs to the letter before it."""
    return char > "\u02ff" and f"a{char}".isidentifier()
