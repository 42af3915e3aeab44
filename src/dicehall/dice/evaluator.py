"""The one evaluator: a tree becomes a closure that rolls it and logs each term's dice."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from dicehall.dice.pool import Bits, Log, Pool
from dicehall.dice.rules import OPERATIONS
from dicehall.dice.tree import Call, Dice, Negate, Node, Number, Product, Sum

Program: TypeAlias = Callable[[Bits, Log], int]


def compile_tree(node: Node) -> Program:
    match node:
        case Number(value):
            return lambda bits, log: value
        case Dice(quantity=Number(value=quantity)):
            return Pool(node, quantity).roll
        case Dice():
            pool, count = Pool(node, 0), compile_tree(node.quantity)
            return lambda bits, log: pool.roll(bits, log, count(bits, log))
        case Sum():
            return _sum(node)
        case Negate():
            operand = compile_tree(node.operand)
            return lambda bits, log: -operand(bits, log)
        case Product():
            return _product(node)
        case Call():
            return _call(node)


def _sum(node: Sum) -> Program:
    fixed = sum(term.value for term in node.terms if isinstance(term, Number))
    rolled = [compile_tree(term) for term in node.terms if not isinstance(term, Number)]

    def add(bits: Bits, log: Log) -> int:
        total = fixed
        for term in rolled:
            total += term(bits, log)
        return total

    return add


def _product(node: Product) -> Program:
    first = compile_tree(node.first)
    steps = [(OPERATIONS[operator], compile_tree(factor)) for operator, factor in node.steps]

    def multiply(bits: Bits, log: Log) -> int:
        total = first(bits, log)
        for operate, factor in steps:
            total = operate(total, factor(bits, log))
        return total

    return multiply


def _call(node: Call) -> Program:
    arguments = [compile_tree(argument) for argument in node.arguments]
    if node.function == "abs":
        return lambda bits, log: abs(arguments[0](bits, log))
    pick = min if node.function == "min" else max
    return lambda bits, log: pick([argument(bits, log) for argument in arguments])
