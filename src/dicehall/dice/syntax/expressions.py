"""The reader's expressions: definitions, fields, logic, comparisons and choices."""

from __future__ import annotations

import re
from collections.abc import Callable

from dicehall.dice.core.constructs import (
    Binder,
    Compare,
    Condition,
    Define,
    Definition,
    Fields,
    Given,
    Identifier,
    If,
    Let,
    Logic,
    Lookup,
    Parameter,
)
from dicehall.dice.core.nodes import ONE, Node, Number
from dicehall.dice.core.value import Value
from dicehall.dice.syntax.arithmetic import placed
from dicehall.dice.syntax.operands import OperandReader
from dicehall.dice.syntax.words import KEYWORDS, folded, reads_as_die

# Wraps a body in a `let`, a `def` or a `given`.
Binding = Callable[[Node], Node]
_COMPARISONS = {">=": ">=", "<=": "<=", "≥": ">=", "≤": "<=", "==": "==", "!=": "!=", "≠": "!="}
_ENDS = frozenset(("", *",;:)}]#"))
# Each `else if` nests a level deeper, so a longer chain becomes a lookup, which is flat.
_LONGEST_CHAIN = 150


class Ending(Value):
    """The comparison that a roll ends in. It is `touching` if no space stands before it."""

    left: Node
    operator: str
    target: Node
    at: int
    touching: bool


class ExpressionReader(OperandReader):
    ending: Ending | None = None

    def expression(self) -> Node:
        scanner = self.scanner
        first = scanner.skip_spaces()
        # Only a word can begin a definition, a field or a `not`.
        if not first.isalpha() and first != "_":
            return self._logic(self._comparison())
        bindings = self.bindings()
        if (self.commas_add or bindings) and self._sees_field():
            return bound(bindings, self._fields())
        return bound(bindings, self._logic(self._negation()))

    def construct(self, word: str) -> Node | None:
        if self.binding_word():
            return self.inner(may_end=self.may_end, read=self.expression)
        if word == "if":
            return self._choice()
        return self._lookup() if word == "lookup" and self.sees_built_in(word) else None

    def keyword(self, *words: str) -> str:
        """Consume and return one of `words` if it comes next, and else consume only spaces."""
        self.scanner.skip_spaces()
        if not self.scanner.sees(*words) or (word := self.scanner.word().lower()) not in words:
            return ""
        self.scanner.position += len(word)
        return word

    def _sees_keyword(self) -> bool:
        return self.scanner.word().lower() in KEYWORDS

    def bindings(self) -> list[Binding]:
        scanner, found = self.scanner, []
        while scanner.skip_spaces() in ("l", "d", "g") and (word := self.binding_word()):
            start, self.in_rule = scanner.position, True
            scanner.position += len(word)
            found.append({"let": self._let, "def": self._define, "given": self._given}[word](start))
            if len(found) > scanner.limits.levels:
                raise scanner.error(scanner.limits.refusal("nesting").message, start)
            if not scanner.take(";") and not scanner.at_end():
                if self._sees_keyword():
                    raise scanner.error(f"a ; should end this {word}")
                raise self.refusal()
            if scanner.skip_spaces() in ("", "#"):
                example = "given x > 2; x" if word == "given" else f"{word} x = d6; x + x"
                raise scanner.error(f"a {word} needs a roll after it, as in {example}")
        return found

    def binding_word(self) -> str:
        """The `let`, `def` or `given` at the cursor, which stays where it is."""
        if not self.scanner.sees("let", "def", "given"):
            return ""
        word = self.scanner.word().lower()
        return word if word in ("let", "def") or (word == "given" and self._sees_given()) else ""

    def _sees_given(self) -> bool:
        """`given` is no keyword. It is ours only before what could not follow a user's own."""
        scanner, start = self.scanner, self.scanner.position
        scanner.position += len("given")
        is_spaced, first, word = (
            scanner.peek() == " ",
            scanner.skip_spaces(),
            scanner.word().lower(),
        )
        if first == "(":
            is_empty, scanner.position = scanner.after(1) == ")", start
            return is_spaced and not is_empty and self.sees_built_in("given")
        is_operand = bool(word) or first in ('"', "'", "{", "@")
        is_operator = word in ("and", "or", "then", "else", "def") or self.comparison_operator()
        scanner.position = start
        return is_operand and not is_operator

    def _given(self, start: int) -> Binding:
        condition = self.inner(commas_add=True)
        if self.scanner.sees("="):
            raise self.scanner.error("== compares; one = only names a value")
        return lambda body: placed(start, Given((condition, body)))

    def argument(self) -> Node:
        """An expression, or a name with what it ranges over and a roll: `k in 1..n: roll`."""
        scanner, head = self.scanner, self.inner()
        start = scanner.position
        if isinstance(head, Identifier) and self.keyword("from"):
            head = Compare((head, placed(start, Condition((self.inner(),), "from"))))
            if not scanner.sees(":"):
                raise scanner.error("a : should follow, as in best(keep from p: count(keep))")
        match head:
            case Compare(operands=(Identifier(called=False) as name, domain)) if scanner.take(":"):
                roll = self.inner(commas_add=True)
                return placed(name.at, Binder((domain, roll), name.name))
        return head

    def _let(self, start: int) -> Binding:
        name = self.name()
        value = self._named_value(f"let {name}")
        return lambda body: placed(start, Let((value, body), name))

    def _define(self, start: int) -> Binding:
        definition = self.definition()
        return lambda body: placed(start, Define((body,), definition))

    def definition(self) -> Definition:
        """From its name on."""
        scanner = self.scanner
        scanner.skip_spaces()
        start, name = scanner.position, self.name()
        # As Foundry spells a variable.
        while scanner.take("."):
            name += f".{folded(word := scanner.word())}"
            scanner.position += len(word)
        parameters: dict[str, Parameter] = {}
        if self.operator("("):
            opened = scanner.position - 1
            while scanner.skip_spaces() != ")":
                at, parameter = scanner.position, self._parameter()
                if parameters.setdefault(parameter.name, parameter) is not parameter:
                    raise scanner.error(f"there are two parameters called {parameter.name}", at)
                if not scanner.take(","):
                    break
            self.close(")", opened)
        if parameters:
            self.functions |= {name}
        definition = Definition(name, tuple(parameters.values()), self._named_value(f"def {name}"))
        definition.at = start
        return definition

    def _named_value(self, head: str) -> Node:
        self.scanner.skip_spaces()
        if not self.scanner.take("="):
            raise self.scanner.error(f"an = should follow, as in {head} = 2d6")
        return self.whole()

    def _parameter(self) -> Parameter:
        is_roll, name = bool(self.keyword("roll")), self.name()
        self.scanner.skip_spaces()
        return Parameter(name, is_roll, self.inner() if self.scanner.take("=") else None)

    def _sees_field(self) -> bool:
        start = self.scanner.position
        name, self.scanner.position = self.name_before(":"), start
        return bool(name)

    def _fields(self) -> Node:
        scanner = self.scanner
        start, fields = scanner.position, {}
        while True:
            scanner.skip_spaces()
            at, name = scanner.position, self.name_before(":")
            if not name:
                raise scanner.error("every field needs a name, as in hits: 3, glitch: 0")
            if name in fields:
                raise scanner.error(f"there are two fields called {name}", at)
            fields[name] = self.inner()
            if not scanner.take(","):
                return placed(start, Fields(tuple(fields.values()), tuple(fields)))

    def _logic(self, first: Node) -> Node:
        """Any `and` and `or` that follow `first`."""
        scanner, end = self.scanner, self.scanner.position
        if scanner.skip_spaces() in _ENDS:
            scanner.position = end
            return first
        alternatives, may_end, self.may_end = [[first]], self.may_end, False
        while word := self.keyword("and", "or"):
            if word == "or":
                alternatives.append([])
            alternatives[-1].append(self._negation())
            end = scanner.position
        scanner.position, self.may_end = end, may_end
        return _joined("or", [_joined("and", operands) for operands in alternatives])

    def _negation(self) -> Node:
        if not self.keyword("not"):
            return self._comparison()
        start = self.scanner.position - len("not")
        operand = self.inner(self.commas_add, self.round_up, read=self._negation)
        return placed(start, Logic((operand,), "not"))

    def _comparison(self) -> Node:
        return self.compared(self.sum())

    def compared(self, left: Node) -> Node:
        """With the condition that follows, if any does."""
        scanner, end = self.scanner, self.scanner.position
        following, start = scanner.skip_spaces(), scanner.position
        if following in _ENDS or not (operator := self.comparison_operator()):
            scanner.position = end
            return left
        may_end, self.may_end = self.may_end, False
        if operator in ("in", "not in"):
            check = self.inner(read=lambda: self._range(negation=operator.removesuffix("in")))
        else:
            check = Condition((self.sum(),), operator.removeprefix("vs"))
        assert isinstance(check, Condition)
        self.may_end, stop = may_end, scanner.position
        following, again = scanner.skip_spaces(), scanner.position
        if following not in _ENDS and (second := self.comparison_operator()):
            stakes = may_end and (operator.startswith("vs") or second.startswith("vs"))
            chained = "comparisons do not chain; join them with and, or write x in 2..5"
            raise scanner.error("a roll has only one stake" if stakes else chained, again)
        if following not in _ENDS and self.roll_words():
            following = scanner.skip_spaces()
        scanner.position = stop
        if may_end and following in ("", ";", "#", "]") and check.operator[0] in "<>":
            self.ending = Ending(left, operator, check.operands[0], start, start == end)
            return left
        return placed(left.at, Compare((left, placed(start, check))))

    def comparison_operator(self) -> str:
        """`vs` comes back as "vs>=" or "vs<=", since it includes its target."""
        scanner = self.scanner
        word = scanner.word().lower() if scanner.sees("vs") else ""
        if word and (word == "vs" or word[2].isdigit() or reads_as_die(word[2:])):
            scanner.take("vs.", "vs")
            scanner.skip_spaces()
            sign = scanner.take("<=", "<", "≤", ">=", ">", "≥")
            return "vs<=" if sign in ("<=", "<", "≤") else "vs>="
        written = scanner.take(*_COMPARISONS, "<", ">") or self.keyword("in", "has")
        start = scanner.position
        if not written and self.keyword("not"):
            if self.keyword("in"):
                return "not in"
            scanner.position = start
        return _COMPARISONS.get(written, written)

    def _range(self, is_key: bool = False, negation: str = "") -> Condition:
        """`2..5`, with either end or both; or else a pool, or as the key of an arm one value."""
        scanner = self.scanner
        scanner.skip_spaces()
        start = scanner.position
        low = [] if scanner.sees("..") else [self.sum()]
        scanner.skip_spaces()
        if not scanner.take(".."):
            # Printed tables write a range with a dash, which here would subtract.
            if dashed := re.fullmatch(r"(\d+) *- *(\d+)", scanner.since(start)):
                raise scanner.error(f"a range is written {dashed[1]}..{dashed[2]}", start)
            return Condition(tuple(low), "==" if is_key else f"{negation}in")
        is_open = scanner.skip_spaces() in _ENDS or self._sees_keyword()
        high = [] if is_open and low else [self.sum()]
        match low, high:
            case [Number(value=first)], [Number(value=last)] if first > last:
                written = scanner.since(start)
                fix = f"{first}..100" if written.endswith("..00") else f"{last}..{first}"
                self.hints.append(f"{written} runs backwards, so nothing is in it; write {fix}")
        return Condition((*low, *high), f"{negation}{'a' * len(low)}..{'b' * len(high)}")

    def _choice(self) -> Node:
        scanner, arms = self.scanner, []
        while self.keyword("if"):
            start, test = scanner.position - len("if"), self.inner()
            self._expect("then")
            arms.append((start, test, self.inner(commas_add=True)))
            self._expect("else")
        node = self.inner(self._sees_field(), may_end=self.may_end, read=self.expression)
        if self.ending and isinstance(arms[-1][2], Compare):
            self.hints.append(
                "the last comparison is a stake on the whole roll; in brackets it is a truth"
            )
        if len(arms) > _LONGEST_CHAIN:
            return _as_lookup([(test, result) for _, test, result in arms], node)
        for at, test, result in reversed(arms):
            node = placed(at, If((test, result, node)))
        return node

    def _expect(self, word: str) -> None:
        if self.keyword(word):
            return
        if self.scanner.sees("=") and word == "then":
            raise self.scanner.error("== compares; one = only names a value")
        raise self.scanner.error(f"{word} should follow here, as in if d6 > 3 then 1 else 0")

    def _lookup(self) -> Node:
        scanner = self.scanner
        scanner.position += len("lookup")
        self.operator("(")
        opened, operands = scanner.position - 1, [self.inner()]
        while scanner.take(",") and scanner.skip_spaces() != ")":
            start, is_else = scanner.position, self.keyword("else")
            key = Condition((), "else") if is_else else self.inner(read=lambda: self._range(True))
            scanner.skip_spaces()
            if not scanner.take(":"):
                raise scanner.error('an arm has a : after its values, as in 2..5: "nothing"')
            operands += (placed(start, key), self.inner())
        self.close(")", opened)
        if len(operands) == 1:
            raise scanner.error('lookup needs arms, as in lookup(d6, 1: "a", else: "b")', opened)
        return Lookup(tuple(operands))


def bound(bindings: list[Binding], body: Node) -> Node:
    for binding in reversed(bindings):
        body = binding(body)
    return body


def _as_lookup(arms: list[tuple[Node, Node]], otherwise: Node) -> Lookup:
    """The first arm whose test gives 1."""
    operands: list[Node] = [ONE]
    for test, result in arms:
        is_truth = isinstance(test, Compare | Logic)
        truth = test if is_truth else Compare((test, Condition((Number(0),), "!=")))
        operands += (Condition((truth,), "=="), result)
    return Lookup((*operands, Condition((), "else"), otherwise))


def _joined(operator: str, operands: list[Node]) -> Node:
    """`and` and `or` are associative, so a long chain is halved to keep the tree shallow."""
    while len(operands) > 1:
        pairs = [tuple(operands[i : i + 2]) for i in range(0, len(operands), 2)]
        operands = [placed(p[0].at, Logic(p, operator)) if p[1:] else p[0] for p in pairs]
    return operands[0]
