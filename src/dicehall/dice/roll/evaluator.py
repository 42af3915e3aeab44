"""The one evaluator: a tree becomes a closure that rolls it and logs each term's dice.

This part knows plain notation, whose limits are checked beforehand.
"""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.nodes import Call, Dice, Negate, Node, Number, Product, Sum
from dicehall.dice.core.ranges import OPERATIONS
from dicehall.dice.roll.term_roller import roller_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # From the log and a context to a value. The context of plain notation is its source of random
    # bits. That of a rule is the values of the names in reach, and its log holds the source.
    Program = Callable[[Any, Any], Any]


class Compiler:
    def compile(self, node: Node) -> Program:
        if isinstance(node, Dice):
            return self.term(node)
        if isinstance(node, Number):
            value = node.value
            return lambda log, context: value
        if isinstance(node, Sum):
            return self.sum(node)
        if isinstance(node, Negate):
            operand = self.compile(node.operand)
            return lambda log, context: -operand(log, context)
        if isinstance(node, Product):
            return self.product(node)
        assert isinstance(node, Call)
        arguments = [self.compile(argument) for argument in node.arguments]
        if node.function == "abs":
            return lambda log, context: abs(arguments[0](log, context))
        pick = min if node.function == "min" else max
        if len(arguments) == 2:
            first, second = arguments
            return lambda log, context: pick(first(log, context), second(log, context))
        return lambda log, context: pick([argument(log, context) for argument in arguments])

    def term(self, node: Dice) -> Program:
        roller = roller_of(node)
        roll = roller.roll if node.steps else roller.draw
        if isinstance(node.quantity, Number):
            return roll
        count = self.compile(node.quantity)
        return lambda log, context: roll(log, context, count(log, context))

    def sum(self, node: Sum) -> Program:
        fixed, rolled = 0, []
        for term in node.terms:
            if isinstance(term, Number):
                fixed += term.value
            else:
                rolled.append(self.compile(term))
        if len(rolled) == 1:
            only = rolled[0]
            return lambda log, context: only(log, context) + fixed

        def add(log: Any, context: Any) -> int:
            total = fixed
            for term in rolled:
                total += term(log, context)
            return total

        return add

    def product(self, node: Product) -> Program:
        first = self.compile(node.factors[0])
        later = [(self.operation(node, op, f), self.compile(f)) for op, f in node.later()]

        def multiply(log: Any, context: Any) -> int:
            total: int = first(log, context)
            for operate, factor in later:
                total = operate(total, factor(log, context))
            return total

        return multiply

    def operation(self, node: Product, operator: str, factor: Node) -> Callable[[int, int], int]:
        return OPERATIONS[operator]
