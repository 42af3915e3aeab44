"""Expressions, compiled to closures. Each tries plain numbers first, as most values are."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from dicehall.anydice import nodes, operators
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.lookups import unknown_function, unknown_variable
from dicehall.anydice.machine import Machine
from dicehall.anydice.nodes import Expression
from dicehall.anydice.values import (
    Pool,
    Value,
    as_number,
    check_length,
    dice_for_a_number,
    summed,
    total,
)

Evaluator: TypeAlias = Callable[[], Any]

_LONG_SEQUENCE = 1000


def compile_expression(node: Expression, machine: Machine) -> Evaluator:
    match node:
        case nodes.Number(value=value):
            return lambda: value
        case nodes.Variable():
            return _variable(node, machine)
        case nodes.Unary():
            return _unary(node, machine)
        case nodes.Binary():
            return _binary(node, machine)
        case nodes.Sequence():
            return _sequence(node, machine)
    return _call(node, machine)


def _variable(node: nodes.Variable, machine: Machine) -> Evaluator:
    variables, slot = machine.variables, machine.slot(node.name)

    def read() -> Any:
        if (value := variables[slot]) is None:
            raise unknown_variable(node, machine)
        return value

    return read


def _unary(node: nodes.Unary, machine: Machine) -> Evaluator:
    operate, operand = operators.UNARY[node.operator], compile_expression(node.operand, machine)

    def run() -> Value:
        value = operand()
        if type(value) is tuple:
            machine.watch.check()
        return machine.on_dice(operate, value) if type(value) is Pool else operate(value)

    return run


def _binary(node: nodes.Binary, machine: Machine) -> Evaluator:
    # Work on a long sequence takes time, so the watch is checked on every slower path.
    sign, on_dice, check = node.operator, machine.on_dice, machine.watch.check
    left, right = compile_expression(node.left, machine), compile_expression(node.right, machine)

    if holds := operators.COMPARISONS.get(sign):

        def comparison() -> Value:
            a, b = left(), right()
            if type(a) is int and type(b) is int:
                return 1 if holds(a, b) else 0
            if type(a) is Pool or type(b) is Pool:
                return on_dice(operators.compare_dice, sign, summed(a), summed(b))
            check()
            return operators.compare_sequences(sign, a, b)

        return comparison

    if function := operators.ARITHMETIC.get(sign):

        def arithmetic() -> Value:
            a, b = left(), right()
            try:
                if type(a) is int and type(b) is int:
                    return function(a, b)
                if type(a) is Pool or type(b) is Pool:
                    return on_dice(operators.calculate, sign, summed(a), summed(b))
                check()
                return function(total(a), total(b))
            except ProgramError as error:
                raise error.placed(node.at) from None

        return arithmetic

    if sign == "d":

        def dice() -> Value:
            try:
                return on_dice(operators.roll, summed(left()), right())
            except ProgramError as error:
                raise error.placed(node.at) from None

        return dice

    def selection() -> Value:
        a, b = left(), right()
        if type(a) is int and type(b) is tuple:
            return b[a - 1] if 0 < a <= len(b) else 0
        if type(a) is Pool:
            raise dice_for_a_number("the position before @").placed(node.at)
        if type(b) is Pool:
            return on_dice(operators.select, a, b, machine.settings.highest_first)
        check()
        return operators.select(a, b, machine.settings.highest_first)

    return selection


def _sequence(node: nodes.Sequence, machine: Machine) -> Evaluator:
    elements = [_element(element, machine) for element in node.elements]

    def build() -> tuple[int, ...]:
        numbers: list[int] = []
        for element in elements:
            value = element()
            if type(value) is int:
                numbers.append(value)
                continue
            numbers += value.total.faces if type(value) is Pool else value
            if len(numbers) > _LONG_SEQUENCE:
                check_length(len(numbers), node.at)
                machine.watch.check()
        return tuple(numbers)

    is_literal = all(type(operand) is nodes.Number for operand in nodes.operands(node))
    return cache(build) if is_literal else build


def _element(node: nodes.Element, machine: Machine) -> Evaluator:
    first = compile_expression(node.first, machine)
    last = node.last and compile_expression(node.last, machine)
    repeats = node.repeats and compile_expression(node.repeats, machine)

    def span() -> range:
        assert last
        low = as_number(first(), "the start of a range", node.at)
        high = as_number(last(), "the end of a range", node.at)
        check_length(high - low + 1, node.at)
        return range(low, high + 1)

    once = span if last else first

    def repeated() -> list[int]:
        assert repeats
        value = once()
        numbers = (
            [value]
            if type(value) is int
            else list(value.total.faces if type(value) is Pool else value)
        )
        times = as_number(repeats(), "the count after :", node.at)
        check_length(len(numbers) * times, node.at)
        return numbers * times if numbers and times > 0 else []

    return repeated if repeats else once


def _call(node: nodes.Call, machine: Machine) -> Evaluator:
    arguments = [compile_expression(argument, machine) for argument in node.arguments]
    functions, signature, call = machine.functions, node.signature, machine.call

    def run() -> Value:
        if (function := functions.get(signature)) is None:
            raise unknown_function(node, machine)
        return call(function, [argument() for argument in arguments])

    return run
