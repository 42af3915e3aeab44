"""The grammar of an expression, by recursive descent."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice import build, hints, limits, methods
from dicehall.dice.errors import DiceError
from dicehall.dice.printer import notation
from dicehall.dice.python_syntax import CallReader
from dicehall.dice.scanner import DIGITS, Scanner
from dicehall.dice.terms import TermReader, starts_faces
from dicehall.dice.tree import (
    ONE,
    Call,
    Dice,
    Negate,
    Node,
    Number,
    Operator,
    Product,
    has_dice,
    walk,
)

# These methods belong to the whole roll, so the caller reads them.
WHOLE_ROLL_METHODS = (".vs(", ".under(", ".comment(")
_FUNCTIONS = ("min", "max", "abs", "floor", "ceil")


class Grammar:
    """`refuse` explains the text at the cursor when no rule reads it."""

    def __init__(self, scanner: Scanner, refuse: Callable[[], DiceError]) -> None:
        self.scanner = scanner
        self.hints: list[str] = []
        self.positions: dict[int, int] = {}
        self.calls = CallReader(scanner, lambda: self._nested(commas_add=False))
        self._refuse = refuse
        self._terms = TermReader(scanner, self._bracketed_constant)
        # An id names a node only while the node lives.
        self._placed: list[Node] = []
        self._depth = 0
        self._notation_dice = 0
        self._named_dice = 0

    def sum(self, commas_add: bool = True, round_up: bool = False) -> Node:
        scanner = self.scanner
        scanner.skip_spaces()
        start = scanner.position
        terms = [self._signed(round_up)]
        while True:
            end = scanner.position
            scanner.skip_spaces()
            if scanner.sees("+", "-"):
                terms.append(self._signed(round_up))
                continue
            comma = commas_add and scanner.take(",")
            scanner.skip_spaces()
            if not comma and not self._starts_term(touching=scanner.position == end):
                scanner.position = end
                return self._at(start, build.add(terms))
            gap, term_start = scanner.text[end : scanner.position], scanner.position
            terms.append(self._signed(round_up))
            written = scanner.since(term_start)
            self.hints += hints.for_neighbours(terms[-2], gap, terms[-1], written, len(terms) == 2)

    def _starts_term(self, touching: bool) -> bool:
        scanner = self.scanner
        if starts_faces(scanner, len(scanner.digits())):
            return True
        if touching:
            return False
        word = scanner.word()
        if word in methods.CONSTRUCTORS or word in methods.NAMED_DICE:
            return True
        return scanner.peek() in DIGITS or scanner.sees("(", "{") or bool(self._function_name())

    def _signed(self, round_up: bool) -> Node:
        """A product with its signs. Under a minus, rounding down is what rounds the whole up."""
        start = self.scanner.position
        negative = self._signs()
        node = self._product(round_up and not negative)
        return self._at(start, Negate(node)) if negative else node

    def _signs(self) -> bool:
        negative = False
        while sign := self.scanner.take("+", "-"):
            negative ^= sign == "-"
            self.scanner.skip_spaces()
        return negative

    def _product(self, round_up: bool) -> Node:
        scanner = self.scanner
        start, dice_before = scanner.position, self._notation_dice + self._named_dice
        node = self._factor()
        while True:
            end = scanner.position
            scanner.skip_spaces()
            symbol = scanner.take("*", "//", "/")
            if not symbol:
                scanner.position = end
                return node
            scanner.skip_spaces()
            negative = self._signs()
            right_start, notation_dice, named_dice = (
                scanner.position,
                self._notation_dice,
                self._named_dice,
            )
            right = self._factor()
            after_constant = symbol == "*" and notation_dice + named_dice == dice_before
            if after_constant and self._notation_dice > notation_dice:
                self._refuse_bare_die(node, right, start, right_start)
            if negative:
                right = self._at(right_start, Negate(right))
            only_names = self._named_dice > named_dice and self._notation_dice == notation_dice
            if after_constant and only_names:
                node = self._repeated(node, right, start, right_start)
            else:
                operator: Operator = "*" if symbol == "*" else "/up" if round_up else "/"
                node = build.step(node, operator, right)
            self._at(start, node)

    def _refuse_bare_die(self, left: Node, right: Node, start: int, right_start: int) -> None:
        scanner = self.scanner
        if isinstance(right, Dice) and scanner.text[right_start] in "dw":
            times, die = self._constant(left), scanner.since(right_start)
            raise scanner.error(
                f"{scanner.since(start)} could mean two things; "
                f"write {times}{die} for {times} dice, or {die}*{times} to multiply one",
                right_start,
            )

    def _repeated(self, left: Node, right: Node, start: int, right_start: int) -> Node:
        scanner = self.scanner
        if any(isinstance(part, Number) and part.label for part in walk(left)):
            raise scanner.error("a label goes after the dice, as in 3*D6[fire]", start)
        times, written = self._constant(left), scanner.since(right_start)
        if written.endswith(")") and (scanner.text[right_start] == "(" or isinstance(right, Call)):
            self.hints.append(
                f"{scanner.since(start)} adds {times} separate rolls; "
                f"to multiply one roll write {written}*{times}"
            )
        try:
            return build.repeat(times, right)
        except DiceError as error:
            raise scanner.error(error.message, start) from None

    def _factor(self) -> Node:
        scanner = self.scanner
        start = scanner.position
        node = self._at(start, self._primary())
        while not scanner.sees(*WHOLE_ROLL_METHODS) and (name := self.calls.method_name()):
            node = self._at(start, self.calls.method(name, node))
        return self._at(start, self._labelled(node))

    def _primary(self) -> Node:
        scanner = self.scanner
        start = scanner.position
        if (named := self.calls.name()) is not None:
            self._named_dice += 1
            return named
        if starts_faces(scanner):
            return self._dice(ONE, start)
        node: Node
        if (value := scanner.number()) is not None:
            node = Number(value)
        elif scanner.take("("):
            node = self._nested(commas_add=True)
            self._close(")", start)
        elif scanner.take("{"):
            return self._best_of(start)
        elif function := self._function_name():
            node = self._function(function)
        else:
            raise self._refuse()
        return self._dice(node, start) if starts_faces(scanner) else node

    def _dice(self, quantity: Node, start: int) -> Dice:
        self._notation_dice += 1
        try:
            dice, notes = self._terms.read(quantity, start)
        except DiceError as error:
            if error.position is not None:
                raise
            raise self.scanner.error(error.message, start) from None
        self.hints += notes
        return dice

    def _labelled(self, node: Node) -> Node:
        scanner = self.scanner
        end = scanner.position
        scanner.skip_spaces()
        start = scanner.position
        if not scanner.take("["):
            scanner.position = end
            return node
        close = scanner.text.find("]", start)
        if close < 0 or "[" in scanner.text[start + 1 : close]:
            raise scanner.error("this label has no closing ]", start)
        if not isinstance(node, Dice | Number) or node.label:
            raise scanner.error("one label goes after a dice term or a number: 2d6[fire]", start)
        scanner.position = close + 1
        return methods.label(node, scanner.original[start + 1 : close])

    def _function_name(self) -> str:
        word = self.scanner.word().lower()
        rest = self.scanner.text[self.scanner.position + len(word) :]
        return word if word in _FUNCTIONS and rest.lstrip().startswith("(") else ""

    def _function(self, name: str) -> Node:
        scanner = self.scanner
        start = scanner.position
        scanner.position += len(name)
        scanner.skip_spaces()
        scanner.take("(")
        arguments = self._arguments(")", round_up=name == "ceil")
        if name in ("min", "max"):
            return Call("min" if name == "min" else "max", arguments)
        if len(arguments) > 1:
            raise scanner.error(f"{name} takes one argument", start)
        if name == "abs":
            return Call("abs", arguments)
        self.hints += _rounding_hints(name, arguments[0])
        return arguments[0]

    def _best_of(self, start: int) -> Node:
        arguments = self._arguments("}")
        word = self.scanner.take("kh", "kl", "k")
        if not word or self._terms.keep_amount() != 1:
            raise self.scanner.error("braces pick one roll: write {a,b}kh1 or {a,b}kl1", start)
        return Call("min" if word == "kl" else "max", arguments)

    def _arguments(self, closer: str, round_up: bool = False) -> tuple[Node, ...]:
        scanner = self.scanner
        opened = scanner.position - 1
        arguments = [self._nested(commas_add=False, round_up=round_up)]
        while scanner.take(","):
            arguments.append(self._nested(commas_add=False, round_up=round_up))
        self._close(closer, opened)
        return tuple(arguments)

    def _nested(self, commas_add: bool, round_up: bool = False) -> Node:
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise self.scanner.error(limits.TOO_DEEP, self.scanner.position - 1)
        node = self.sum(commas_add, round_up)
        self._depth -= 1
        self.scanner.skip_spaces()
        return node

    def _close(self, closer: str, opened: int) -> None:
        scanner = self.scanner
        if scanner.take(closer):
            return
        if scanner.at_end() or scanner.sees("#", ")", "}", "]"):
            raise scanner.error(f"this {scanner.text[opened]} has no closing {closer}", opened)
        if scanner.sees("<", ">", "≥", "≤", "vs"):
            raise scanner.error("the stake comes last, outside all brackets")
        raise self._refuse()

    def _bracketed_constant(self) -> int:
        scanner = self.scanner
        start = scanner.position
        scanner.take("(")
        node = self._nested(commas_add=True)
        self._close(")", start)
        if has_dice(node):
            raise scanner.error("the number of dice to keep or drop cannot be rolled", start)
        return self._constant(node)

    def _constant(self, node: Node) -> int:
        return limits.Survey(node, self.positions).range.low

    def _at(self, position: int, node: Node) -> Node:
        if id(node) not in self.positions:
            self.positions[id(node)] = position
            self._placed.append(node)
        return node


def _rounding_hints(function: str, argument: Node) -> list[str]:
    operators = {
        operator
        for part in walk(argument)
        if isinstance(part, Product)
        for operator, _ in part.steps
    }
    if "/" not in operators:
        return []
    if function == "ceil" and "/up" not in operators:
        return [f"{notation(argument)} rounds down here; only ceil(a/b) rounds a division up"]
    if function == "floor" and isinstance(argument, Negate):
        return [f"{notation(argument)} divides before the minus applies; (-a)/b divides after it"]
    return []
