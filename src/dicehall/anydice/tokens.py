"""From a program's text to its tokens. A change of case ends a word, so `NdX` is three."""

import re
from typing import NamedTuple

WORD, NAME, NUMBER, STRING, STRAY, END = "word", "name", "number", "string", "stray", "end"

_TOKEN = re.compile(
    r"""(?:[\s\ufeff\u200b]+|\\[^\\]*\\)*
    (?: (?P<sign>d(?![a-z])|\.\.|[<>!]=|[-+*/^@\#!&|<>=:,?(){}\[\]])
      | (?P<word>[a-z]+) | (?P<name>[A-Z_]+) | (?P<number>[0-9]+) | (?P<string>"[^"]*")
      | (?P<stray>.) | (?P<end>\Z) )""",
    re.VERBOSE,
)


class Token(NamedTuple):
    """The `kind` of a sign, which `d` is too, is its text."""

    kind: str
    text: str
    at: int

    @property
    def end(self) -> int:
        return self.at + len(self.text)


def tokens_of(text: str) -> list[Token]:
    """The last is an END, which stands straight after the one before it."""
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or END
        if kind == END:
            break
        found = match[kind]
        tokens.append(Token(found if kind == "sign" else kind, found, match.start(kind)))
    return [*tokens, Token(END, "", tokens[-1].end if tokens else 0)]
