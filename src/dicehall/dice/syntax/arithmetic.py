"""The base of the reader: sums, products and brackets, by recursive descent.

Our own language builds on it in `operands`, `expressions` and `reader`, and each dialect in
`dialects/base`. They differ in what a factor is, and in how the operators join two.
"""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.nodes import Node
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.scanner import Scanner

SIGNS = frozenset("+-")
_NO_PRODUCT = frozenset(("", *"+-),}"))
_NO_SUMMAND = frozenset(("", *";:)}]<>=#"))


class UnreadError(DiceError):
    """No part of the grammar reads the text at this position."""


class ArithmeticReader:
    products: tuple[str, ...] = ("*", "//", "/")
    comment = ""
    depth = 0

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.hints: list[str] = []

    def expression(self) -> Node:
        return self.sum()

    def sum(self) -> Node:
        scanner = self.scanner
        scanner.skip_spaces()
        start, terms = scanner.position, [self.summand("")]
        while True:
            end = scanner.position
            if (following := scanner.skip_spaces()) in SIGNS:
                scanner.position += 1
                terms.append(self.summand(following))
            elif following not in _NO_SUMMAND and (term := self.unsigned_summand(terms, end)):
                terms.append(term)
            else:
                scanner.position = end
                return self.added(terms, start) if len(terms) > 1 else terms[0]

    def summand(self, sign: str) -> Node:
        """What follows the `+` or the `-` of a sum. `sign` is empty for its first term."""
        raise NotImplementedError

    def unsigned_summand(self, earlier: list[Node], end: int) -> Node | None:
        """A term that adds with no sign to the `earlier` ones, which stop at `end`."""
        return None

    def added(self, terms: list[Node], start: int) -> Node:
        raise NotImplementedError

    def product(self) -> Node:
        scanner = self.scanner
        start, node = scanner.position, self.factor()
        while scanner.chars[scanner.position] not in _NO_PRODUCT:
            if not (symbol := self.operator(*self.products)):
                break
            node = self.operated(node, symbol, start)
        return node

    def factor(self) -> Node:
        raise NotImplementedError

    def operated(self, left: Node, symbol: str, start: int) -> Node:
        """Read the factor after `symbol`, and join it to `left`, which began at `start`."""
        raise NotImplementedError

    def signs(self) -> bool:
        """Consume any signs and spaces. Returns whether they come to a minus."""
        scanner, negative = self.scanner, False
        while (sign := scanner.skip_spaces()) in SIGNS:
            negative ^= sign == "-"
            scanner.position += 1
        return negative

    def operator(self, *symbols: str) -> str:
        """Consume one of `symbols` if it comes next, and else not even spaces."""
        scanner, end = self.scanner, self.scanner.position
        if scanner.skip_spaces() and (symbol := scanner.take(*symbols)):
            return symbol
        scanner.position = end
        return ""

    def nested(self, read: Callable[[], Node]) -> Node:
        scanner = self.scanner
        self.depth += 1
        if self.depth > scanner.limits.nesting:
            raise scanner.error(scanner.limits.refusal("nesting").message, scanner.position - 1)
        node = read()
        self.depth -= 1
        return node

    def members(
        self, opener: str, closer: str, read: Callable[[], Node], is_list: bool = True
    ) -> list[Node]:
        """What stands between the `opener` at the cursor and its `closer`, parted by commas."""
        opened = self.scanner.position
        self.scanner.position += len(opener)
        found = [read()]
        while is_list and self.operator(","):
            found.append(read())
        self.close(closer, opened)
        return found

    def close(self, closer: str, opened: int) -> None:
        scanner = self.scanner
        following = scanner.skip_spaces()
        if scanner.take(closer):
            return
        if following in ("", "#", ")", "}", "]"):
            opener = scanner.text[opened : opened + len(closer)]
            raise scanner.error(f"this {opener} has no closing {closer}", opened)
        if following == ";":
            raise scanner.error("several rolls cannot stand inside brackets")
        raise self.refusal()

    def refusal(self) -> DiceError:
        """The error for text at the cursor that nothing reads."""
        from dicehall.dice.syntax.advice import reason

        scanner, at = self.scanner, self.scanner.position
        return UnreadError(reason(scanner.cased[:at], scanner.cased[at:]), at, scanner.original)


def placed(position: int, node: Node) -> Node:
    """A node's place is where it was first met."""
    if node.at < 0:
        node.at = position
    return node
