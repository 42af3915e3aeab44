"""What the dialects add to the reader's base: fractions, rolled numbers in a term, and comments."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from dicehall.dice.core.constructs import Compare, Computed, If, Labelled, Several
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import FATE, Dice, Negate, Node, Number, Sum, is_constant, summands
from dicehall.dice.core.points import Point
from dicehall.dice.core.stages import PickedExplode, StageStep
from dicehall.dice.core.steps import USUAL_ORDER, Bound, DieStep, Explode, Keep, Step
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import advice, build, hints, methods
from dicehall.dice.syntax.arithmetic import ArithmeticReader
from dicehall.dice.syntax.dialects.exact import (
    Exact,
    Fractional,
    Part,
    fraction,
    negated,
    of,
    value_of,
)
from dicehall.dice.syntax.dialects.variables import Variables
from dicehall.dice.syntax.scanner import DIGITS, Scanner
from dicehall.dice.syntax.terms import TermTemplate
from dicehall.dice.text import printable

if TYPE_CHECKING:
    from dicehall.dice.syntax.sheets import Scoping

# While a term is read, a number that is yet to be rolled is this plus its index. None can be typed.
BLANK = 10**20
_BLANKS = re.compile(r"(1\d{20})")
_LINE = re.compile(r"[^\r\n]*[^\s][^\r\n]*")
_STARTS_WITH_DICE = re.compile(r"[ (]*\d*d\d")
CALL = re.compile(r"([^\W\d][\w.]*) *\(")
_BRACKETS = str.maketrans("[]［］", "()()")
# Each roll's tree and text.
Rolls = list[tuple[Node, str]]


class DialectReader(ArithmeticReader):
    """After `read`, the roll's `comment`, `hints` and `scope` are known as well."""

    name = ""
    # The chat commands that may lead a roll, and where an inline roll begins in chat.
    commands = re.compile("")
    inline_roll: re.Pattern[str] | None = None
    products: tuple[str, ...] = ("*", "/", "%")
    # Each function with its number of arguments; 0 stands for any.
    functions: dict[str, int] = {}  # noqa: RUF012
    # Without one of these characters, a text has nothing to paste.
    sigils = frozenset[str]()
    # What cannot begin a comment.
    never_words: tuple[str, ...] = (")", "}")
    # Whether a term's numbers may be more than digits, and whether `%` rounds toward zero.
    computes_dice = truncates = True

    def __init__(self, text: str, scope: Scoping, limits: Limits):
        self.typed = text
        self.exact = Exact(limits)
        self.variables = Variables(text, scope, limits)
        if not self.sigils.isdisjoint(text):
            self.paste_variables()
            self.exact.taken = self.variables.names
        super().__init__(Scanner(self.variables.text, limits))
        self.has_labels = "[" in self.scanner.text
        self._blanks: list[Node] = []

    def paste_variables(self) -> None:
        pass

    def read(self) -> Node:
        try:
            if len(lines := self._macro_lines()) > 1:
                rolls = self._macro(lines)
            else:
                rolls = self.rolls(has_command=self.command())
            if len(rolls) == 1:
                return self.exact.bound(rolls[0][0])
            trees, texts = zip(*rolls, strict=True)
            return self.exact.bound(Several(trees, tuple(map(self.variables.restored, texts))))
        except DiceError as error:
            if error.file or error.line:
                raise
            place = error.position
            if place is None or error.text:
                place = self.variables.origin(self.scanner.position if place is None else place)
            raise DiceError(error.message, min(place, len(self.typed)), self.typed) from None

    def command(self) -> bool:
        scanner = self.scanner
        scanner.skip_spaces()
        if command := self.commands.match(scanner.text, scanner.position):
            scanner.position = command.end()
        return bool(command)

    def _macro_lines(self) -> list[tuple[int, int]]:
        """Where each line begins and ends, if a command begins any but the first. Else none."""
        scanner = self.scanner
        if not self.inline_roll or scanner.original.isprintable():
            return []
        lines = [line.span() for line in _LINE.finditer(scanner.original)]
        later = (scanner.text[start:end].lstrip() for start, end in lines[1:])
        return lines if any(map(self.commands.match, later)) else []

    def _macro(self, lines: list[tuple[int, int]]) -> Rolls:
        """Each line is a message of its own: a roll after a command, and otherwise chat."""
        whole, rolls, comments = self.scanner, Rolls(), []
        for start, end in lines:
            self.scanner = scanner = Scanner(whole.original[:end], whole.limits)
            scanner.position, self.comment = start, ""
            if self.command():
                rolls += self.rolls(has_command=True)
                comments.append(self.comment)
                continue
            if _STARTS_WITH_DICE.match(scanner.text, start):
                line = self.variables.restored(scanner.cased[start:].strip())[:30]
                self.hints.append(f"to {self.name}, '{line}' is only chat, since it has no /roll")
            rolls += self.inline_rolls()
        self.comment = "; ".join(filter(None, comments))
        return rolls

    def rolls(self, has_command: bool) -> Rolls:
        """Those of one message, from after its command."""
        start, tree = self.scanner.position, self.total(self.expression())
        self.ending()
        return [(tree, self.scanner.cased[start:].strip())]

    def inline_rolls(self) -> Rolls:
        """Those in the chat from the cursor on."""
        scanner, rolls = self.scanner, Rolls()
        while self.inline_roll and (
            found := self.inline_roll.search(scanner.text, scanner.position)
        ):
            scanner.position = found.start()
            rolls.append((self.total(self.inline()), scanner.since(found.start())))
        return rolls

    def inline(self) -> Node:
        """From its `[[` on."""
        raise NotImplementedError

    def total(self, amount: Node) -> Node:
        """A whole roll's result, which is a number even where it ends in a comparison."""
        node = inner = self.whole(amount)
        while isinstance(inner, Labelled):
            inner = inner.operands[0]
        return If((node, Number(1), Number(0))) if isinstance(inner, Compare) else node

    def whole(self, amount: Node) -> Node:
        if isinstance(amount, Fractional) and not self.hints:
            self.hints.append(
                f"{self.name} keeps a fraction in the total, and here it is rounded down; "
                "floor(), ceil() or round() says which you want"
            )
        return self.exact.floor(amount)

    def ending(self) -> None:
        """Any words that follow are a comment."""
        scanner = self.scanner
        if scanner.at_end():
            return
        touches = scanner.text[scanner.position - 1] not in " ])}"
        touches &= scanner.peek() not in ("", " ")
        if scanner.skip_spaces() in self.variables.marks:
            self.variable()
        if scanner.sees(*self.never_words):
            raise self.refusal()
        is_marked = bool(scanner.take("#", "\\"))
        self.set_comment(scanner.original[scanner.position :])
        if self.comment and not is_marked and (touches or advice.looks_like_a_rule(self.comment)):
            self.hints.append(f"to {self.name}, '{self.comment[:30]}' {hints.STRAY_WORDS}")

    def set_comment(self, text: str) -> None:
        self.comment = methods.words(self.variables.restored(text), "a comment")

    def refusal(self) -> DiceError:
        scanner = self.scanner
        text = self.variables.restored(scanner.cased[scanner.position :])
        return scanner.error(advice.reason(scanner.cased[: scanner.position], text))

    def summand(self, sign: str) -> Node:
        return negated(self.product()) if sign == "-" else self.product()

    def added(self, terms: list[Node], start: int) -> Node:
        return self.exact.add(terms)

    def operated(self, left: Node, symbol: str, start: int) -> Node:
        at, right, exact = self.scanner.position - len(symbol), self.factor(), self.exact
        try:
            if symbol == "*":
                return exact.times(left, right)
            if symbol == "%":
                return exact.modulo(left, right, self.truncates)
            return (
                exact.floor(exact.over(left, right)) if symbol == "//" else exact.over(left, right)
            )
        except DiceError as error:
            raise self.scanner.error(error.message, at) from None

    def factor(self) -> Node:
        is_signed = self.scanner.chars[self.scanner.position] not in DIGITS
        return negated(self.operand()) if is_signed and self.signs() else self.operand()

    def operand(self) -> Node:
        amount, labels = self.primary(), []
        while self.has_labels and (label := self.label()) is not None:
            labels.append(label)
        text = ", ".join(filter(None, labels)) if labels else ""
        return self._labelled(amount, text) if text else amount

    def label(self) -> str | None:
        scanner, end = self.scanner, self.scanner.position
        if scanner.skip_spaces() == "[" and (close := scanner.text.find("]", scanner.position)) > 0:
            text, scanner.position = scanner.original[scanner.position + 1 : close], close + 1
            return printable(self.variables.restored(text)).translate(_BRACKETS).strip()
        scanner.position = end
        return None

    def _labelled(self, amount: Node, text: str) -> Node:
        if isinstance(amount, Fractional):
            return of(*(self._labelled_part(part, text) for part in amount.parts))
        if isinstance(amount, Dice | Number) and not amount.label:
            return self.relabelled(amount, text)
        # A label on each term keeps the roll plain.
        bare = [term.operand if isinstance(term, Negate) else term for term in summands(amount)]
        if not all(isinstance(term, Dice | Number) and not term.label for term in bare):
            return Labelled((amount,), text)
        terms = [self.relabelled(term, text) for term in bare]
        signed = zip(terms, summands(amount), strict=True)
        terms = [Negate(new) if isinstance(old, Negate) else new for new, old in signed]
        return Sum(tuple(terms)) if terms[1:] else terms[0]

    def _labelled_part(self, part: Part, text: str) -> Part:
        if part.top is None:
            return part
        return part._replace(top=self.exact.floor(self._labelled(part.top, text)))

    def relabelled(self, term: Node, text: str) -> Node:
        return term.but(label=text).placed_like(term)

    def primary(self) -> Node:
        scanner = self.scanner
        start = scanner.position
        amount: Node
        if (whole := scanner.number()) is not None:
            amount = (
                self._decimal(whole) if scanner.chars[scanner.position] == "." else Number(whole)
            )
        elif self.starts_faces():
            return self.dice(Number(1), start)
        elif scanner.peek() == "." and scanner.peek(1) in DIGITS:
            amount = self._decimal(0)
        else:
            amount = self.variable() or self.enclosed() or self._function()
        if scanner.chars[scanner.position] != "d" or not self.starts_faces():
            return amount
        if whole is not None and scanner.since(start).isdigit():
            return self.dice(amount, start)
        return self.computed_dice(amount, start) if self.computes_dice else amount

    def computed_dice(self, quantity: Node, start: int) -> Node:
        return self.dice(self.count_of(quantity), start)

    def _decimal(self, whole: int) -> Node:
        """From its point on."""
        self.scanner.position += 1
        self.scanner.position += len(digits := self.scanner.digits())
        return fraction(Fraction(f"{whole}.{digits[:40]}0"))

    def variable(self) -> Node | None:
        scanner = self.scanner
        if scanner.peek() not in self.variables.marks:
            return None
        _, meaning = self.variables.marks[scanner.peek()]
        if isinstance(meaning, DiceError):
            raise scanner.error(meaning.message)
        scanner.position += 1
        return meaning

    def enclosed(self) -> Node | None:
        """What stands in brackets of any kind here."""
        if not self.scanner.sees("("):
            return None
        return self.members("(", ")", self.inner, is_list=False)[0]

    def inner(self) -> Node:
        return self.nested(self.expression)

    def close(self, closer: str, opened: int) -> None:
        # A variable that has no value is the fault, where one stands here.
        if self.scanner.skip_spaces() in self.variables.marks:
            self.variable()
            raise self.refusal()
        super().close(closer, opened)

    def _function(self) -> Node:
        scanner, exact = self.scanner, self.exact
        start, call = scanner.position, CALL.match(scanner.cased, scanner.position)
        if not call or (name := call[1].lower()) not in self.functions:
            if call and self.functions:
                known = ", ".join(self.functions)
                raise scanner.error(
                    f"{call[1][:30]} is not one of the functions read here: {known}"
                )
            raise self.refusal()
        scanner.position = call.end() - 1
        first, *rest = arguments = self.members("(", ")", self.inner)
        if (needed := self.functions[name]) not in (0, len(arguments)):
            raise scanner.error(f"{name} takes {needed} argument{'s' * (needed > 1)}", start)
        if name in ("min", "max"):
            return exact.extreme(name, arguments)
        if name == "clamp":
            return exact.extreme("min", [exact.extreme("max", [first, rest[0]]), rest[1]])
        if name in ("pow", "sqrt"):
            return exact.power(first, rest[0] if rest else fraction(Fraction(1, 2)))
        function: Callable[[Node], Node] = getattr(exact, name)
        return function(first)

    def count_of(self, amount: Node) -> Node:
        """An amount as a number of dice or sides, or in a modifier."""
        return self.exact.floor(amount)

    def starts_faces(self) -> bool:
        scanner = self.scanner
        if scanner.peek() != "d":
            return False
        following = scanner.peek(1)
        return following in DIGITS or following in self.variables.marks or self.starts_other_faces()

    def starts_other_faces(self) -> bool:
        return self.scanner.sees("d%", "df", "d(")

    def dice(self, quantity: Node, start: int) -> Node:
        self.scanner.position += 1
        if (type(quantity) is not Number or quantity.label) and is_constant(quantity):
            quantity = build.integer(build.constant(quantity))
        try:
            listed = self.listed_faces()
            sides = (100 if self.scanner.take("%") else self.number()) if listed is None else 1
            if sides is None:
                raise self.scanner.error("a die needs its number of sides")
            if sides == 0 and self.has_empty_dice(quantity):
                self.modified(Dice(quantity, range(1, 2)), 1, start)
                return Number(0)
            faces = listed or build.numbered_faces(sides if sides < BLANK else 2)
            return self.modified(Dice(quantity, faces), sides if sides >= BLANK else 0, start)
        except DiceError as error:
            if error.position is not None:
                raise
            raise self.scanner.error(error.message, start) from None

    def listed_faces(self) -> tuple[int, ...] | None:
        return FATE if self.scanner.take("f") else None

    def has_empty_dice(self, quantity: Node) -> bool:
        """Whether a die with no sides counts as 0."""
        return True

    def modified(self, dice: Dice, sides: int, start: int) -> Node:
        """The term with its modifiers, by way of `term`. `sides` is a blank, or else of no use."""
        raise NotImplementedError

    def term(self, dice: Dice, sides: int, start: int) -> Node:
        """The node for dice that may have blanks among their numbers."""
        node: Node = dice
        if self._blanks:
            faces = str(sides) if sides >= BLANK else _faces_text(dice)
            pieces = _BLANKS.split(f"d{faces}{''.join(step.spelling() for step in dice.steps)}")
            if blanks := [int(blank) for blank in pieces[1::2]]:
                for blank in {blank for blank in blanks if blanks.count(blank) > 1}:
                    self._blanks[blank - BLANK] = self.exact.shared(self.node_of(blank))
                template = TermTemplate(tuple(pieces[::2]))
                node = Computed((dice.quantity, *map(self.node_of, blanks)), template)
        node.at = self.variables.origin(start)
        return node

    def number(self, signed: bool = False) -> int | None:
        """A number within a term, or a blank for one that is rolled."""
        scanner = self.scanner
        if (value := scanner.signed_number() if signed else scanner.number()) is not None:
            return value
        if not (amount := self.variable() or self.computed_number()):
            return None
        if (known := value_of(node := self.count_of(amount))) is not None:
            return int(known)
        self._blanks.append(node)
        return BLANK + len(self._blanks) - 1

    def computed_number(self) -> Node | None:
        return self.enclosed() if self.computes_dice and self.scanner.sees("(") else None

    def node_of(self, number: int) -> Node:
        return build.integer(number) if number < BLANK else self._blanks[number - BLANK]

    def keep(self, rule: str, amount: int) -> Keep:
        if amount < 0:
            raise DiceError("the number of dice to keep or drop cannot be negative")
        return Keep(((rule, amount),))


def as_written(dice: Dice, step: Step) -> Dice:
    """Add a step that applies after all the others, in a stage of its own only if it must be."""
    start = build.stage_start(dice)
    stage = dice.steps[start:]
    if step.ends_stage or not stage:
        # Side by side, two marks would read as `!!`.
        apart = isinstance(step, PickedExplode) and stage and isinstance(stage[-1], Explode)
    elif isinstance(last := stage[-1], Bound) and isinstance(step, Bound):
        floors, ceilings = (last.floor, step.floor), (last.ceiling, step.ceiling)
        apart = any(a is not None and b is not None and a > b for a in floors for b in ceilings)
    else:
        apart = USUAL_ORDER.index(type(last)) >= USUAL_ORDER.index(type(step))
        apart &= not (isinstance(last, Keep) and isinstance(step, Keep))
        # In the first stage a reroll or a bound would reach the extra dice too.
        apart |= isinstance(step, Explode) and isinstance(last, DieStep) and not start
    return build.with_step(build.with_step(dice, StageStep()) if apart else dice, step)


def exploding(dice: Dice, mark: str, points: tuple[Point, ...], sides: int = 0) -> Explode:
    """The top face needs no mention."""
    top = sides if sides >= BLANK else dice.face_ends[1]
    return Explode.spelled(mark, () if points == (Point("=", top),) else points)


def _faces_text(dice: Dice) -> str:
    if dice.is_numbered:
        return str(len(dice.faces))
    return "F" if dice.faces == FATE else f"{{{','.join(map(str, dice.faces))}}}"
