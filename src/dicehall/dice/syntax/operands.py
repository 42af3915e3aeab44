"""The reader's operands: numbers, dice, names, calls and braces, and how operators join them."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.constructs import (
    Condition,
    Field,
    Identifier,
    Labelled,
    Operation,
    dotted_name,
)
from dicehall.dice.core.nodes import ONE, Call, Dice, Negate, Node, Number, is_constant, walk
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build, hints, methods, python_syntax
from dicehall.dice.syntax.arithmetic import ArithmeticReader, placed
from dicehall.dice.syntax.scanner import DIGITS, Scanner
from dicehall.dice.syntax.terms import KEEP_WORDS, TermReader
from dicehall.dice.syntax.words import (
    ARITHMETIC_FUNCTIONS,
    folded,
    name_fault,
    read_words,
    reads_as_die,
)

# These methods belong to the whole roll, so they end an operand.
WHOLE_ROLL_METHODS = (".vs(", ".under(", ".comment(")
_FIRST_OF_FACES = frozenset((*DIGITS, *"%{("))
_FIRST_OF_ROLL_WORDS = frozenset("acd")
_EXTRA_D20S = ("", *"123456789")
_BEFORE_SUFFIX = frozenset(". [#")


class OperandReader(ArithmeticReader):
    """`is_defined` says whether a sheet has a function of this name, which hides the built-in."""

    # What the place being read allows: whether a comma adds, whether a division is the one that
    # `ceil` rounds up, and whether a comparison that the roll ended in would be its stake.
    commas_add = True
    round_up = may_end = False
    # The functions that the text has defined around this place.
    functions: frozenset[str] = frozenset()
    # Whether a name has been met. Until then `{a,b}kh1` is read as `max(a,b)`.
    in_rule = read_braces_as_call = False
    # Where the latest dice in notation and in Python syntax began: `3*D6` is three dice, and
    # `3*1d6` one. A name counts as notation.
    _last_notation = _last_python = -1
    # Where the latest name ended, since nothing adds to a name by standing beside it.
    _name_end = -1

    def __init__(self, scanner: Scanner, is_defined: Callable[[str], bool] | None = None) -> None:
        self.scanner = scanner
        self.hints = []
        self._is_defined = is_defined

    def inner(
        self,
        commas_add: bool = False,
        round_up: bool = False,
        may_end: bool = False,
        read: Callable[[], Node] | None = None,
    ) -> Node:
        """One level further in: an expression and the spaces after it, or what `read` reads."""
        outer = self.commas_add, self.round_up, self.may_end, self.functions
        self.commas_add, self.round_up, self.may_end = commas_add, round_up, may_end
        node = self.nested(read or self.expression)
        self.commas_add, self.round_up, self.may_end, self.functions = outer
        if read is None:
            self.scanner.skip_spaces()
        return node

    def bracketed(self) -> Node:
        return self.members("(", ")", self.whole, is_list=False)[0]

    def whole(self) -> Node:
        """An expression that stands by itself, with any `adv`, `dis` and `crit` after it."""
        return self.modified(self.inner(commas_add=True), self.roll_words())

    def roll_words(self) -> list[tuple[str, int]]:
        """Each with its place. They are no keywords, since no name could stand where they do."""
        scanner, found = self.scanner, []
        while scanner.skip_spaces() in _FIRST_OF_ROLL_WORDS:
            word = scanner.word().lower()
            if word != "crit" and (word[:3] not in ("adv", "dis") or word[3:] not in _EXTRA_D20S):
                break
            found.append((word, scanner.position))
            scanner.position += len(word)
        return found

    def modified(self, roll: Node, words: list[tuple[str, int]]) -> Node:
        if not words:
            return roll
        from dicehall.dice.core.rewriting import Modified

        more = [int(word[3:] or 1) for word, _ in words if word.startswith("adv")]
        fewer = [-int(word[3:] or 1) for word, _ in words if word.startswith("dis")]
        advantage = 0 if more and fewer else max(more + fewer, key=abs, default=None)
        at, is_critical = words[0][1], len(more + fewer) < len(words)
        try:
            return placed(at, Modified((roll,), advantage, is_critical).lowered())
        except DiceError as error:
            raise self.scanner.error(error.message, at) from None

    def summand(self, sign: str) -> Node:
        """A minus is looser than a product, so rounding down under it rounds the whole up."""
        scanner = self.scanner
        start, negative = scanner.position, sign == "-"
        if scanner.chars[start] not in DIGITS:
            negative ^= self.signs()
        if not negative:
            return self.product()
        round_up, self.round_up = self.round_up, False
        node, self.round_up = self.product(), round_up
        return placed(start - len(sign), Negate(node))

    def unsigned_summand(self, earlier: list[Node], end: int) -> Node | None:
        scanner = self.scanner
        if self.commas_add and scanner.take(","):
            scanner.skip_spaces()
        elif not self._starts_summand(after=end):
            return None
        gap, start = scanner.text[end : scanner.position], scanner.position
        term, written = self.summand(""), scanner.since(start)
        is_whole = not self.depth and "[[" not in scanner.text
        rest = (scanner.cased[start:].strip() if is_whole else written) * (len(earlier) == 1)
        self.hints += hints.for_neighbours(earlier[-1], gap, term, written, rest)
        return term

    def _starts_summand(self, after: int) -> bool:
        scanner = self.scanner
        if after == self._name_end:
            return False
        # In a rule, a stray line must not add itself to the one above.
        if self.in_rule and "\n" in scanner.original[after : scanner.position]:
            return False
        if self.starts_faces(len(scanner.digits())):
            return True
        if scanner.position == after:
            return False
        word = scanner.word()
        if word in methods.CONSTRUCTORS or word in methods.NAMED_DICE:
            return True
        is_call = word.lower() in ARITHMETIC_FUNCTIONS and self.sees_built_in(word.lower())
        return is_call or scanner.peek() in DIGITS or scanner.sees("(", "{")

    def added(self, terms: list[Node], start: int) -> Node:
        return placed(start, build.add(terms))

    def operated(self, left: Node, symbol: str, start: int) -> Node:
        scanner = self.scanner
        after_constant = symbol == "*" and max(self._last_notation, self._last_python) < start
        negative = self.signs()
        at, right = scanner.position, self.factor()
        has_notation = self._last_notation >= at
        if after_constant and has_notation and isinstance(right, Dice) and scanner.text[at] in "dw":
            times, die = build.constant(left), scanner.since(at)
            raise scanner.error(
                f"{scanner.since(start)} could mean two things; "
                f"write {times}{die} for {times} dice, or {die}*{times} to multiply one",
                at,
            )
        if negative:
            right = placed(at, Negate(right))
        if after_constant and self._last_python >= at and not has_notation:
            return placed(start, self._repeated(left, right, start, at))
        operator = "*" if symbol == "*" else "/up" if self.round_up else "/"
        return placed(start, build.product(left, operator, right))

    def _repeated(self, left: Node, right: Node, start: int, at: int) -> Node:
        scanner = self.scanner
        if any(isinstance(part, Number) and part.label for part in walk(left)):
            raise scanner.error("a label goes after the dice, as in 3*D6[fire]", start)
        times, written = build.constant(left), scanner.since(at)
        if written.endswith(")") and (scanner.text[at] == "(" or isinstance(right, Call)):
            self.hints.append(
                f"{scanner.since(start)} adds {times} separate rolls; "
                f"to multiply one roll write {written}*{times}"
            )
        try:
            return build.repeat(times, right)
        except DiceError as error:
            raise scanner.error(error.message, start) from None

    def factor(self) -> Node:
        scanner = self.scanner
        start, node = scanner.position, self.primary()
        if node.at < 0:
            node.at = start
        if scanner.chars[scanner.position] not in _BEFORE_SUFFIX:
            return node
        while scanner.peek() == "." and (member := self._member(node)):
            node = placed(start, member)
        end = scanner.position
        if scanner.skip_spaces() == "[":
            return placed(start, self._labelled(node))
        scanner.position = end
        return node

    def _member(self, node: Node) -> Node | None:
        """The field, method or sheet's function that the dot at the cursor begins, if any."""
        scanner = self.scanner
        if scanner.sees(*WHOLE_ROLL_METHODS):
            return None
        start, word = scanner.position + 1, scanner.word(1)
        end = start + len(word)
        is_call = scanner.text[end : end + 1] == "(" or (
            word in methods.METHODS and scanner.after(len(word) + 1) == "("
        )
        is_field = word and not word[0].isdigit() and not word.startswith("__")
        if is_field and not is_call and not isinstance(node, Dice | Number):
            scanner.position = self._name_end = end
            return placed(start, Field((node,), folded(word)))
        if is_field and (owner := dotted_name(node)):
            name = f"{owner}.{folded(word)}"
            if word not in methods.METHODS or self._is_function(name):
                scanner.position = end
                return self.rule_operand(self._call(name, node.at), node.at)
        if not word[:1].isalpha():
            return None
        scanner.position = start
        return python_syntax.read_method(scanner, self.inner, node)

    def _labelled(self, node: Node) -> Node:
        scanner = self.scanner
        start = scanner.position
        close = scanner.text.find("]", start)
        if close < 0 or "[" in scanner.text[start + 1 : close]:
            raise scanner.error("this label has no closing ]", start)
        text, scanner.position = scanner.original[start + 1 : close], close + 1
        if isinstance(node, Dice | Number) and not node.label:
            return methods.label(node, text)
        return Labelled((node,), methods.words(text, "a label"))

    def primary(self) -> Node:
        scanner = self.scanner
        start = scanner.position
        node: Node
        if (value := scanner.number()) is not None:
            node = Number(value)
        elif (first := scanner.cased[start : start + 1]) == "(":
            node = self.bracketed()
        elif first == "{":
            return self._braces(start)
        elif first in ('"', "'"):
            return self.rule_operand(read_words(scanner, lambda: self.inner(True)), start)
        elif first.isupper() and (named := python_syntax.read_name(scanner, self.inner)):
            self._last_python = start
            return named
        elif self.starts_faces():
            node = ONE
        elif (word := folded(scanner.word())) in ARITHMETIC_FUNCTIONS and self.sees_built_in(word):
            node = self._arithmetic_function(word)
        elif construct := self.construct(word):
            return self.rule_operand(construct, start)
        elif first == "@" or not name_fault(word):
            node = self.rule_operand(self._call(self.name(), start), start)
        else:
            raise self.refusal()
        is_quantity = scanner.chars[scanner.position] in ("d", "w") and self.starts_faces()
        return self._dice(node, start) if is_quantity else node

    def construct(self, word: str) -> Node | None:
        """What a keyword at the cursor begins."""
        return None

    def rule_operand(self, node: Node, start: int) -> Node:
        """Like dice in notation, it is multiplied by `*` and never repeated."""
        self._last_notation, self._name_end = start, self.scanner.position
        self.in_rule = True
        return placed(start, node)

    def starts_faces(self, ahead: int = 0) -> bool:
        """Whether the `d6` of a dice term stands here."""
        scanner = self.scanner
        at = scanner.position + ahead
        if scanner.chars[at] not in ("d", "w"):
            return False
        first = scanner.chars[at + 1]
        return first in _FIRST_OF_FACES or (
            first == "f" and reads_as_die(scanner.word(ahead).lower())
        )

    def _dice(self, quantity: Node, start: int) -> Node:
        scanner = self.scanner
        self._last_notation = start
        reader = TermReader(scanner, start, self._within_term)
        try:
            term = reader.read(quantity)
            if isinstance(term, Dice) and not term.words:
                if term.steps:
                    self.hints += hints.for_term(term, scanner.since(start), reader.kept_first)
                elif len(term.faces) in hints.DIGIT_DICE and term.is_numbered:
                    self.hints += hints.for_die(len(term.faces))
        except DiceError as error:
            if error.position is not None:
                raise
            raise scanner.error(error.message, start) from None
        return term

    def _within_term(self, opener: str) -> Node:
        return self.bracketed() if opener == "(" else self.inner(commas_add=True)

    def sees_built_in(self, name: str) -> bool:
        """Whether `name`, at the cursor, is called, and no function of the user's hides it."""
        return self.scanner.after(len(name)) == "(" and not self._is_function(name)

    def _is_function(self, name: str) -> bool:
        return name in self.functions or bool(self._is_defined and self._is_defined(name))

    def _arithmetic_function(self, name: str) -> Node:
        scanner = self.scanner
        start = scanner.position
        scanner.position += len(name)
        scanner.skip_spaces()
        arguments = tuple(self.members("(", ")", lambda: self.inner(round_up=name == "ceil")))
        if len(arguments) > 1 and name not in ("min", "max"):
            raise scanner.error(f"{name} takes one argument", start)
        if name in ("min", "max", "abs"):
            return Call(name, arguments)
        self.hints += hints.for_rounding(name, arguments[0])
        return arguments[0]

    def name(self) -> str:
        scanner = self.scanner
        scanner.skip_spaces()
        scanner.take("@")
        word = scanner.word()
        if fault := name_fault(folded(word)):
            raise scanner.error(fault)
        scanner.position += len(word)
        return folded(word)

    def name_before(self, mark: str) -> str:
        """The word that stands here before a `:` or an `=`, consuming both; else ''."""
        scanner = self.scanner
        scanner.skip_spaces()
        start, word = scanner.position, scanner.word()
        scanner.position += len(word)
        is_named = word and not word[0].isdigit() and scanner.skip_spaces() == mark
        # In `count(d6r=1)` the `=` is the modifier's.
        if is_named and not scanner.sees("==") and not (mark == "=" and reads_as_die(word.lower())):
            scanner.position += 1
            return folded(word)
        scanner.position = start
        return ""

    def _call(self, name: str, start: int) -> Node:
        """A name or a call. Whether it is built in is for the resolver to say."""
        scanner, self.in_rule = self.scanner, True
        if not self.operator("("):
            return Identifier((), name)
        opened, keywords, arguments = scanner.position - 1, [], []
        while scanner.skip_spaces() != ")":
            keywords.append(self.name_before("="))
            arguments.append(self.argument())
            if not scanner.take(","):
                break
        self.close(")", opened)
        call = Identifier(tuple(arguments), name, tuple(keywords), True)
        return self._pool_modifiers(placed(start, call), start)

    def argument(self) -> Node:
        return self.inner()

    def _braces(self, start: int) -> Node:
        members = tuple(self.members("{", "}", self.inner))
        pool = placed(start, Operation(members, "{}"))
        node = self._pool_modifiers(pool, start)
        if not self.in_rule and isinstance(node, Operation) and node.function in ("kh", "kl"):
            kept, amount = node.operands
            if kept is pool and is_constant(amount) and build.constant(amount) == 1:
                self.read_braces_as_call = True
                return Call("max" if node.function == "kh" else "min", members)
        self._last_notation = start
        return node

    def _pool_modifiers(self, node: Node, start: int) -> Node:
        scanner = self.scanner
        while word := scanner.take(*KEEP_WORDS):
            amount = self._modifier_number() or Number(1)
            node = placed(start, Operation((node, amount), KEEP_WORDS[word]))
        checks: list[Node] = []
        while word := scanner.take("cs", *("f",) * bool(checks)):
            operator = scanner.comparison()
            if (number := self._modifier_number()) is None:
                raise scanner.error(f"say which totals, as in {scanner.since(start)}>=5")
            checks.append(Condition((number,), operator if operator.strip("=") else "=="))
            if word == "f":
                return Operation((node, *checks), "csf")
        return Operation((node, *checks), "cs") if checks else node

    def _modifier_number(self) -> Node | None:
        if self.scanner.sees("("):
            return self.bracketed()
        value = self.scanner.number()
        return None if value is None else Number(value)
