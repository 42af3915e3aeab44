"""Running a program: its statements are compiled to closures, and those are called."""

from __future__ import annotations

import re
from typing import NamedTuple

from dicehall.anydice import nodes
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.expressions import compile_expression
from dicehall.anydice.machine import Action, Function, Machine
from dicehall.anydice.parser import parse
from dicehall.anydice.usage import Usage
from dicehall.anydice.values import Value, as_outcomes, dice_for_a_number, spelled
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget, paced
from dicehall.chance.odds import Odds
from dicehall.dice.core.limits import USUAL
from dicehall.dice.core.nodes import Source
from dicehall.dice.core.stack import deep_stack

MOST_OUTPUTS = 10_000
_NAMED_VARIABLE = re.compile(r"\[([A-Z_]+)\]")


class Run(NamedTuple):
    """The odds of an output that is the empty die have no totals."""

    outputs: list[tuple[str, Odds]]
    hints: list[str]


def run(source: Source, seconds: float = MAX_SECONDS) -> Run:
    """Raises DiceError for a mistake, and for a program that passes the limits."""
    interpreter = _Interpreter()
    try:
        with budget(seconds), deep_stack():
            interpreter.block(parse(source.text))()
    except ProgramError as error:
        raise source.error(error.message, error.at or 0) from None
    except TooCostlyError:
        message = f"this is too much to work out: the limits are {seconds:g} seconds and 1 GB"
        raise source.error(message, interpreter.at) from None
    except RecursionError:
        raise source.error(
            "too many calls or operations within one another", interpreter.at
        ) from None
    hints = []
    if interpreter.machine.was_cut_short:
        hints.append("calls past the maximum function depth gave the empty die")
    return Run(interpreter.outputs, hints)


class _Interpreter:
    def __init__(self) -> None:
        self.machine = Machine()
        self.outputs: list[tuple[str, Odds]] = []
        self.at = 0

    def block(self, block: nodes.Block) -> Action:
        actions = [self._statement(statement) for statement in block]
        if len(actions) == 1:
            return actions[0]

        def in_turn() -> Value | None:
            for action in actions:
                if (result := action()) is not None:
                    return result
            return None

        return in_turn

    def _statement(self, node: nodes.Statement) -> Action:
        machine = self.machine
        match node:
            case nodes.Assignment():
                return self._assignment(node)
            case nodes.If():
                return self._conditional(node)
            case nodes.Loop():
                return self._loop(node)
            case nodes.Result():
                return compile_expression(node.value, machine)
            case nodes.Definition():
                usage = Usage(node)
                # Of two parameters with one name, the first counts.
                names = [
                    n if n not in node.parameters[:i] else "" for i, n in enumerate(node.parameters)
                ]
                parameters = [machine.slot(name) for name in names]
                slots = list({*parameters, *map(machine.slot, usage.assigned)})
                function = Function(node, usage, self.block(node.body), parameters, slots)
                return lambda: machine.define(function)
            case nodes.Output():
                return self._output(node)
        return self._setting(node)

    def _assignment(self, node: nodes.Assignment) -> Action:
        variables, slot = self.machine.variables, self.machine.slot(node.name)
        value = compile_expression(node.value, self.machine)

        def assign() -> None:
            variables[slot] = value()

        return assign

    def _conditional(self, node: nodes.If) -> Action:
        condition = compile_expression(node.condition, self.machine)
        then, otherwise = self.block(node.then), node.otherwise and self.block(node.otherwise)

        def choose() -> Value | None:
            value = condition()
            if type(value) is not int:
                raise dice_for_a_number("a condition").placed(node.at)
            if value:
                return then()
            return otherwise() if otherwise else None

        return choose

    def _loop(self, node: nodes.Loop) -> Action:
        variables, slot = self.machine.variables, self.machine.slot(node.name)
        over, body = compile_expression(node.over, self.machine), self.block(node.body)

        def loop() -> Value | None:
            numbers = over()
            if type(numbers) is not tuple:
                raise ProgramError("a loop needs a sequence", node.at)
            for variables[slot] in paced(numbers, len(numbers)):
                if (result := body()) is not None:
                    return result
            return None

        return loop

    def _output(self, node: nodes.Output) -> Action:
        value = compile_expression(node.value, self.machine)

        def output() -> None:
            self.at = node.at
            outcomes = as_outcomes(value())
            if outcomes.whole and max(-outcomes.shape.low, outcomes.shape.high) > USUAL.value:
                raise ProgramError(USUAL.refusal("value").message, node.at)
            name = self._name(node.name) if node.name else f"output {len(self.outputs) + 1}"
            self.outputs.append((name, Odds(outcomes.weights)))

        return output

    def _name(self, node: nodes.Text) -> str:
        def value(match: re.Match[str]) -> str:
            variable = nodes.Variable(node.at + match.start(1), match[1])
            return spelled(compile_expression(variable, self.machine)())

        return _NAMED_VARIABLE.sub(value, node.text)

    def _setting(self, node: nodes.Setting) -> Action:
        given = node.value
        value = (
            (lambda: given.text)
            if isinstance(given, nodes.Text)
            else compile_expression(given, self.machine)
        )

        def change() -> None:
            try:
                self.machine.set(node.name, value())
            except ProgramError as error:
                raise error.placed(node.at) from None

        return change
