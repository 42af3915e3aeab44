"""Expressions, compiled to closures. Each tries plain numbers first, as most values are."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from dicehall.anydice import nodes, operators
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.machine import Machine
from dicehall.anydice.nodes import Expression
from dicehall.anydice.values import Numbers, Pool, Value, as_number, check_length

Evaluator: TypeAlias = Callable[[], Any]


def compile_expression(node: Expression, machine: Machine) -> Evaluator:
    match node:
        case nodes.Number(value=value):
            return lambda: value
        case nodes.Variable():
            return _variable(node, machine)
        case nodes.Unary():
            operate, operand = (
                operators.UNARY[node.operator],
                compile_expression(node.operand, machine),
            )
            return lambda: operate(operand())
        case nodes.Binary():
            return _binary(node, machine)
        case nodes.Sequence():
            return _sequence(node, machine)
    return _call(node, machine)


def _variable(node: nodes.Variable, machine: Machine) -> Evaluator:
    variables, slot = machine.variables, machine.slot(node.name)

    def read() -> Any:
        if (value := variables[slot]) is None:
            raise ProgramError(f"{node.name} has no value", node.at)
        return value

    return read


def _binary(node: nodes.Binary, machine: Machine) -> Evaluator:
    sign = node.operator
    left, right = compile_expression(node.left, machine), compile_expression(node.right, machine)
    operate: Callable[..., Value]
    if sign == "d":
        operate = operators.roll
    elif sign == "@":

        def operate(a: Value, b: Value) -> Value:
            return operators.select(a, b, machine.settings.highest_first)
    else:
        operate = partial(
            operators.compare if sign in operators.COMPARISONS else operators.calculate, sign
        )

    def run() -> Value:
        try:
            return operate(left(), right())
        except ProgramError as error:
            raise error.placed(node.at) from None

    return run


def _sequence(node: nodes.Sequence, machine: Machine) -> Evaluator:
    elements = [_element(element, machine) for element in node.elements]

    def build() -> Numbers:
        numbers: list[int] = []
        for element in elements:
            numbers += element()
            check_length(len(numbers))
        return tuple(numbers)

    return build


def _element(node: nodes.Element, machine: Machine) -> Evaluator:
    first = compile_expression(node.first, machine)
    last = node.last and compile_expression(node.last, machine)
    repeats = node.repeats and compile_expression(node.repeats, machine)

    def build() -> Any:
        try:
            value = first()
            if last:
                low, high = (
                    as_number(value, "the start of a range"),
                    as_number(last(), "the end of a range"),
                )
                check_length(high - low + 1)
                value = tuple(range(low, high + 1))
            elif type(value) is int:
                value = (value,)
            elif isinstance(value, Pool):
                value = tuple(value.total.faces)
            if repeats:
                times = as_number(repeats(), "a count of repeats")
                check_length(len(value) * times)
                value = value * times if value and times > 0 else ()
            return value
        except ProgramError as error:
            raise error.placed(node.at) from None

    return build


def _call(node: nodes.Call, machine: Machine) -> Evaluator:
    arguments = [compile_expression(argument, machine) for argument in node.arguments]
    functions, signature, call = machine.functions, node.signature, machine.call

    def run() -> Value:
        if (function := functions.get(signature)) is None:
            raise ProgramError(f"there is no function [{' '.join(signature)}]", node.at)
        return call(function, [argument() for argument in arguments])

    return run
