"""Statements, compiled to closures."""

import re
from typing import NamedTuple

from dicehall.anydice import nodes
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.expressions import compile_expression
from dicehall.anydice.machine import Action, Function, Machine
from dicehall.anydice.usage import Usage
from dicehall.anydice.values import Pool, Value, as_outcomes, dice_for_a_number, spelled
from dicehall.chance.odds import Odds
from dicehall.chance.plan import MAX_TOTALS
from dicehall.dice.core.limits import USUAL
from dicehall.dice.text import printable

MOST_OUTPUTS = 10_000
_LONGEST_NAME = 1_000
_NAMED_VARIABLE = re.compile(r"\[([A-Z_]+)\]")


class Output(NamedTuple):
    """The odds of the empty die have no totals."""

    name: str
    odds: Odds


class Compiler:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.outputs: list[Output] = []
        # The running statement, outside any function, which is blamed for passing a limit.
        self.at = 0
        self._totals = 0
        self._in_function = False

    def block(self, block: nodes.Block) -> Action:
        actions = [self._statement(statement) for statement in block]
        if not self._in_function:
            actions = list(map(self._placed, block, actions))
        if len(actions) == 1:
            return actions[0]

        def in_turn() -> Value | None:
            for action in actions:
                if (result := action()) is not None:
                    return result
            return None

        return in_turn

    def _placed(self, node: nodes.Statement, action: Action) -> Action:
        def run() -> None:
            outer, self.at = self.at, node.at
            action()
            self.machine.watch.check()
            self.at = outer

        return run

    def _statement(self, node: nodes.Statement) -> Action:
        self.machine.watch.check()
        match node:
            case nodes.Assignment():
                return self._assignment(node)
            case nodes.If():
                return self._conditional(node)
            case nodes.Loop():
                return self._loop(node)
            case nodes.Result():
                return compile_expression(node.value, self.machine)
            case nodes.Definition():
                return self._definition(node)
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
        condition, then = compile_expression(node.condition, self.machine), self.block(node.then)
        otherwise = self.block(node.otherwise) if node.otherwise else None

        def choose() -> Value | None:
            value = condition()
            if type(value) is Pool:
                raise dice_for_a_number("a condition").placed(node.at)
            if type(value) is not int:
                message = "a condition must be a number, not a sequence; compare it, as in S = 6"
                raise ProgramError(message, node.at)
            if value:
                return then()
            return otherwise() if otherwise else None

        return choose

    def _loop(self, node: nodes.Loop) -> Action:
        variables, slot = self.machine.variables, self.machine.slot(node.name)
        over, body = compile_expression(node.over, self.machine), self.block(node.body)
        watch = self.machine.watch

        def loop() -> Value | None:
            numbers = over()
            if type(numbers) is int or type(numbers) is Pool:
                example = "{1..N}" if type(numbers) is int else "{2d6} for each total"
                raise ProgramError(f"a loop needs a sequence, such as {example}", node.at)
            watch.check()
            # No pace is judged, since a result may end the loop at any turn.
            for variables[slot] in watch.checking(numbers) if len(numbers) > 100 else numbers:
                if (result := body()) is not None:
                    return result
            return None

        return loop

    def _definition(self, node: nodes.Definition) -> Action:
        machine, usage = self.machine, Usage(node)
        # Of two parameters with one name the first counts, and the other gets a slot to itself.
        parameters = [
            machine.slot(f"{name} {place}" if name in node.parameters[:place] else name)
            for place, name in enumerate(node.parameters)
        ]
        self._in_function = True
        body = self.block(node.body)
        self._in_function = False
        slots = list({*parameters, *map(machine.slot, usage.assigned)})
        function = Function(node, usage, body, parameters, slots)
        machine.declared.add(node.signature)
        return lambda: machine.define(function)

    def _output(self, node: nodes.Output) -> Action:
        value = compile_expression(node.value, self.machine)

        def output() -> None:
            odds = as_outcomes(value()).odds(self.machine.has_rounded)
            self._totals += len(odds.totals)
            if len(self.outputs) == MOST_OUTPUTS:
                raise ProgramError(f"too many outputs: the limit is {MOST_OUTPUTS:,}")
            if self._totals > MAX_TOTALS:
                raise ProgramError(f"too many results: the limit is {MAX_TOTALS:,} in all outputs")
            if odds.totals and max(map(abs, odds.ends)) > USUAL.value:
                raise ProgramError(USUAL.refusal("value").message)
            name = self._name(node.name) if node.name else f"output {len(self.outputs) + 1}"
            self.outputs.append(Output(name, odds))

        return output

    def _name(self, node: nodes.Text) -> str:
        def value(match: re.Match[str]) -> str:
            variable = nodes.Variable(node.at + match.start(1), match[1])
            return spelled(compile_expression(variable, self.machine)())

        return printable(_NAMED_VARIABLE.sub(value, node.text[:_LONGEST_NAME])[:_LONGEST_NAME])

    def _setting(self, node: nodes.Setting) -> Action:
        given, machine = node.value, self.machine
        if isinstance(given, nodes.Text):
            return lambda: machine.configure(node.name, given.text)
        value = compile_expression(given, machine)
        return lambda: machine.configure(node.name, value())
