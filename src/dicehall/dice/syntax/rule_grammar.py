"""The grammar of rules: definitions, choices, comparisons and fields."""

from __future__ import annotations

import re
from collections.abc import Callable

from dicehall.dice.core.constructs import (
    Compare,
    Condition,
    Define,
    Definition,
    Fields,
    Identifier,
    If,
    Let,
    Logic,
    Lookup,
    Parameter,
)
from dicehall.dice.core.nodes import Node
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.grammar import placed
from dicehall.dice.syntax.rule_operands import OperandGrammar
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.syntax.words import (
    KEYWORDS,
    folded,
    name_fault,
    read_words,
    reads_as_die,
)

# Wraps a body in a `let` or a `def`.
Naming = Callable[[Node], Node]
_COMPARISONS = {">=": ">=", "<=": "<=", "≥": ">=", "≤": "<=", "==": "==", "!=": "!=", "≠": "!="}


class Ending:
    """The comparison that a roll ends in."""

    def __init__(self, left: Node, operator: str, target: Node, at: int, touching: bool) -> None:
        self.left = left
        self.operator = operator
        self.target = target
        self.at = at
        self.touching = touching


class RuleGrammar(OperandGrammar):
    def __init__(self, scanner: Scanner, refuse: Callable[[], DiceError]) -> None:
        super().__init__(scanner, refuse)
        # Whether a comparison that the roll ended in here would be its stake.
        self.may_end = False
        self.ending: Ending | None = None

    def expression(self, commas_add: bool = True, round_up: bool = False) -> Node:
        bindings = self.bindings()
        if (commas_add or bindings) and self._sees_field():
            return bound(bindings, self._fields())
        return bound(bindings, self._logic("or", commas_add, round_up))

    def nested(self, commas_add: bool, round_up: bool = False) -> Node:
        may_end, self.may_end = self.may_end, False
        node = super().nested(commas_add, round_up)
        self.may_end = may_end
        return node

    def bindings(self) -> list[Naming]:
        scanner, found = self.scanner, []
        while word := self.keyword("let", "def"):
            start = scanner.position - len(word)
            found.append(self._let(start) if word == "let" else self._define(start))
            if len(found) > scanner.limits.levels:
                raise scanner.error(scanner.limits.refusal("nesting").message, start)
            if not scanner.take(";") and not scanner.at_end():
                raise (
                    scanner.error(f"a ; should end this {word}")
                    if self._sees_word()
                    else self.refuse()
                )
            if scanner.skip_spaces() in ("", "#"):
                raise scanner.error(f"a {word} needs a roll after it, as in {word} x = d6; x + x")
        return found

    def definition(self) -> Definition:
        """From its name on."""
        scanner = self.scanner
        scanner.skip_spaces()
        start, name = scanner.position, self._new_name()
        # As Foundry spells a variable.
        while scanner.take("."):
            name += f".{folded(word := scanner.word())}"
            scanner.position += len(word)
        parameters: dict[str, Parameter] = {}
        if scanner.skip_spaces() == "(":
            if fault := name_fault(name, is_function=True):
                raise scanner.error(fault, start)
            opened = scanner.position
            scanner.position += 1
            while scanner.skip_spaces() != ")":
                at, parameter = scanner.position, self._parameter()
                if parameters.setdefault(parameter.name, parameter) is not parameter:
                    raise scanner.error(f"there are two parameters called {parameter.name}", at)
                if not scanner.take(","):
                    break
            self.close(")", opened)
        definition = Definition(name, tuple(parameters.values()), self._named_value(f"def {name}"))
        definition.at = start
        return definition

    def keyword(self, *words: str) -> str:
        """Consume and return one of `words` if it comes next, and else consume only spaces."""
        self.scanner.skip_spaces()
        if not self.scanner.sees(*words) or (word := self.scanner.word().lower()) not in words:
            return ""
        self.scanner.position += len(word)
        return word

    def _sees_word(self) -> bool:
        return self.scanner.word().lower() in KEYWORDS

    def _let(self, start: int) -> Naming:
        name = self._new_name()
        value = self._named_value(f"let {name}")
        return lambda body: placed(start, Let((value, body), name))

    def _define(self, start: int) -> Naming:
        definition = self.definition()
        return lambda body: placed(start, Define((body,), definition))

    def _named_value(self, head: str) -> Node:
        self.scanner.skip_spaces()
        if not self.scanner.take("="):
            raise self.scanner.error(f"an = should follow, as in {head} = 2d6")
        return self.nested(commas_add=True)

    def _parameter(self) -> Parameter:
        is_roll, name = bool(self.keyword("roll")), self._new_name()
        self.scanner.skip_spaces()
        default = self.nested(commas_add=False) if self.scanner.take("=") else None
        return Parameter(name, is_roll, default)

    def _sees_field(self) -> bool:
        start = self.scanner.position
        name, self.scanner.position = self._labelled_by(":"), start
        return bool(name)

    def _fields(self) -> Node:
        scanner = self.scanner
        start, fields = scanner.position, {}
        while True:
            scanner.skip_spaces()
            at, name = scanner.position, self._labelled_by(":")
            if not name:
                raise scanner.error("every field needs a name, as in hits: 3, glitch: 0")
            if name in fields:
                raise scanner.error(f"there are two fields called {name}", at)
            fields[name] = self.nested(commas_add=False)
            if not scanner.take(","):
                return placed(start, Fields(tuple(fields.values()), tuple(fields)))

    def _logic(self, operator: str, commas_add: bool, round_up: bool) -> Node:
        may_end, operands = self.may_end, []
        while True:
            if operator == "or":
                operands.append(self._logic("and", commas_add, round_up))
            else:
                operands.append(self._negation(commas_add, round_up))
            end = self.scanner.position
            if not self.keyword(operator):
                break
            self.may_end = False
        self.scanner.position, self.may_end = end, may_end
        # Both are associative, so a long chain can be halved to keep the tree shallow.
        while len(operands) > 1:
            pairs = [tuple(operands[i : i + 2]) for i in range(0, len(operands), 2)]
            operands = [placed(p[0].at, Logic(p, operator)) if p[1:] else p[0] for p in pairs]
        return operands[0]

    def _negation(self, commas_add: bool, round_up: bool) -> Node:
        if not self.keyword("not"):
            return self._comparison(commas_add, round_up)
        start = self.scanner.position - len("not")
        self.descend()
        self.may_end = False
        operand = self._negation(commas_add, round_up)
        self.depth -= 1
        return placed(start, Logic((operand,), "not"))

    def _comparison(self, commas_add: bool, round_up: bool) -> Node:
        scanner = self.scanner
        left = self.sum(commas_add, round_up)
        end = scanner.position
        scanner.skip_spaces()
        start, may_end = scanner.position, self.may_end
        if not (operator := self._operator()):
            scanner.position = end
            return left
        self.may_end = False
        if operator == "in":
            check = self._range(is_key=False)
        else:
            check = Condition((self.sum(commas_add, round_up),), operator.removeprefix("vs"))
        self.may_end, stop = may_end, scanner.position
        following, again = scanner.skip_spaces(), scanner.position
        if self._operator():
            stakes = may_end and operator.startswith("vs")
            chained = "comparisons do not chain; join them with and, or write x in 2..5"
            raise scanner.error("a roll has only one stake" if stakes else chained, again)
        scanner.position = stop
        if may_end and following in ("", ";", "#", "]") and check.operator[0] in "<>":
            self.ending = Ending(left, operator, check.operands[0], start, start == end)
            return left
        return placed(left.at, Compare((left, placed(start, check))))

    def _operator(self) -> str:
        """`vs` comes back as "vs>=" or "vs<=", since it includes its target."""
        scanner = self.scanner
        word = scanner.word().lower()
        if word.startswith("vs") and (word == "vs" or word[2].isdigit() or reads_as_die(word[2:])):
            scanner.take("vs.", "vs")
            scanner.skip_spaces()
            return (
                "vs<="
                if scanner.take("<=", "<", "≤", ">=", ">", "≥") in ("<=", "<", "≤")
                else "vs>="
            )
        written = scanner.take(*_COMPARISONS, "<", ">") or self.keyword("in", "has")
        return _COMPARISONS.get(written, written)

    def _range(self, is_key: bool) -> Condition:
        """`2..5`, with either end or both. The key of an arm may also be one value."""
        scanner = self.scanner
        self.descend()
        scanner.skip_spaces()
        start = scanner.position
        low = [] if scanner.sees("..") else [self.sum(commas_add=False)]
        scanner.skip_spaces()
        if not scanner.take(".."):
            if not is_key:
                raise scanner.error("in takes a range, as in x in 2..5")
            self.depth -= 1
            # Printed tables write a range with a dash, which here would subtract.
            if dashed := re.fullmatch(r"(\d+) *- *(\d+)", scanner.since(start)):
                raise scanner.error(f"a range is written {dashed[1]}..{dashed[2]}", start)
            return Condition(tuple(low), "==")
        is_open = scanner.skip_spaces() in ("", *":,;)]}#") or (self._sees_word() and bool(low))
        high = [] if is_open and low else [self.sum(commas_add=False)]
        self.depth -= 1
        return Condition((*low, *high), f"{'a' * len(low)}..{'b' * len(high)}")

    def primary(self) -> Node:
        scanner = self.scanner
        start, is_call = scanner.position, False
        if scanner.sees('"', "'"):
            node: Node = read_words(scanner, lambda: self.nested(commas_add=True))
        elif self.keyword("if"):
            node = self._choice(start)
        elif scanner.word().lower() in ("let", "def"):
            self.descend()
            node = self.expression(commas_add=False)
            self.depth -= 1
        elif self.function_name(("lookup",)):
            node = self._lookup()
        elif scanner.take("@") or not (self.function_name() or name_fault(folded(scanner.word()))):
            node = placed(start, self._name())
            if is_call := isinstance(node, Identifier) and bool(node.operands):
                node = self._pool_modifiers(node, start)
        else:
            return super().primary()
        # Like dice in notation, it is multiplied by `*` and never repeated.
        self.notation_dice += 1
        self._name_end = scanner.position
        if is_call and self.starts_faces():
            return self.dice(placed(start, node), start)
        return node

    def _choice(self, start: int) -> Node:
        scanner, arms = self.scanner, []
        while True:
            test = self.nested(commas_add=False)
            self._expect("then")
            arms.append((start, test, self.nested(commas_add=True)))
            self._expect("else")
            if len(arms) > scanner.limits.levels:
                raise scanner.error(scanner.limits.refusal("nesting").message, start)
            if not self.keyword("if"):
                break
            start = scanner.position - len("if")
        self.descend()
        node = self.expression(commas_add=self._sees_field())
        self.depth -= 1
        if self.ending and isinstance(arms[-1][2], Compare):
            self.hints.append(
                "the last comparison is a stake on the whole roll; in brackets it is a truth"
            )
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
        scanner.skip_spaces()
        opened, may_end, self.may_end = scanner.position, self.may_end, False
        scanner.position += 1
        operands = [self.nested(commas_add=False)]
        while scanner.take(",") and scanner.skip_spaces() != ")":
            start = scanner.position
            check = Condition((), "else") if self.keyword("else") else self._range(is_key=True)
            scanner.skip_spaces()
            if not scanner.take(":"):
                raise scanner.error('an arm has a : after its values, as in 2..5: "nothing"')
            operands += (placed(start, check), self.nested(commas_add=False))
        self.close(")", opened)
        if len(operands) == 1:
            raise scanner.error('lookup needs arms, as in lookup(d6, 1: "a", else: "b")', opened)
        self.may_end = may_end
        return Lookup(tuple(operands))


def bound(bindings: list[Naming], body: Node) -> Node:
    for binding in reversed(bindings):
        body = binding(body)
    return body
