"""The state of a running program, and how it calls a function.

A variable is one slot in a list. A call saves the slots that it may change and puts them back,
which gives AnyDice's dynamic scope: a function sees its caller's variables.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from dicehall.anydice.builtins import LIBRARY, BuiltIn
from dicehall.anydice.nodes import Definition, Signature
from dicehall.anydice.settings import Settings
from dicehall.anydice.usage import Usage
from dicehall.anydice.values import EMPTY, Pool, Value, as_pool, pool_of
from dicehall.chance.budget import afford, paced
from dicehall.chance.throws import sorted_throws
from dicehall.chance.variables import Mixture
from dicehall.chance.weights import multisets

# A compiled statement gives the function's result, or None to go on.
Action: TypeAlias = Callable[[], Value | None]
Cases: TypeAlias = Iterable[tuple[Value, int]]

_MOST_REMEMBERED = 200_000


class Function(NamedTuple):
    definition: Definition
    usage: Usage
    body: Action
    parameters: list[int]
    # The parameters, and every other slot that the body assigns.
    slots: list[int]

    @property
    def types(self) -> str:
        return self.definition.types


class Machine:
    def __init__(self) -> None:
        self.variables: list[Any] = []
        self.slots: dict[str, int] = {}
        self.functions: dict[Signature, Function | BuiltIn] = {b.signature: b for b in LIBRARY}
        self.settings = Settings()
        self.depth = 0
        self.was_cut_short = False
        # The greatest depth asked for since the current call began.
        self._deepest = 0
        self._results: dict[object, tuple[Value, int]] = {}
        self._inputs: dict[Signature, list[int]] = {}

    def slot(self, name: str) -> int:
        if name not in self.slots:
            self.slots[name] = len(self.variables)
            self.variables.append(None)
        return self.slots[name]

    def define(self, function: Function) -> None:
        self.functions[function.definition.signature] = function
        self._results.clear()
        self._inputs.clear()

    def set(self, name: str, value: Value | str) -> None:
        self.settings = self.settings.changed(name, value)
        self._results.clear()

    def call(self, function: Function | BuiltIn, arguments: list[Any]) -> Value:
        depth, limit = self.depth + 1, self.settings.function_depth
        if depth > self._deepest:
            self._deepest = depth
        if depth > limit:
            self.was_cut_short = True
            return EMPTY
        expanded = _convert(arguments, function.types)
        if isinstance(function, BuiltIn):
            if not expanded:
                return function.evaluate(self.settings, *arguments)
            settings, evaluate = self.settings, function.evaluate
            return self._expand(
                lambda: evaluate(settings, *arguments),
                arguments,
                function.types,
                expanded,
                arguments,
                range(len(arguments)),
            )

        # A result holds at any depth that leaves it room. One that was cut short holds at its own.
        variables, signature = self.variables, function.definition.signature
        if (inputs := self._inputs.get(signature)) is None:
            inputs = self._inputs[signature] = self._inputs_of(function)
        key = (signature, *arguments, *[variables[slot] for slot in inputs])
        known = self._results.get(key)
        if known is None or depth + known[1] > limit:
            known = self._results.get((depth, key))
        if known is None:
            afford()
            outer, self._deepest, self.depth = self._deepest, depth, depth
            known = self._run(function, arguments, expanded), self._deepest - depth
            self._deepest, self.depth = outer, depth - 1
            if len(self._results) >= _MOST_REMEMBERED:
                self._results.clear()
            self._results[key if depth + known[1] <= limit else (depth, key)] = known
        if depth + known[1] > self._deepest:
            self._deepest = depth + known[1]
        return known[0]

    def _inputs_of(self, function: Function) -> list[int]:
        """The slots of the outer variables that its result may depend on."""
        names, reached, waiting = set(function.usage.free), set(), list(function.usage.calls)
        while waiting:
            signature = waiting.pop()
            callee = self.functions.get(signature)
            if signature not in reached and isinstance(callee, Function):
                reached.add(signature)
                names |= callee.usage.free
                waiting += callee.usage.calls
        return [self.slots[name] for name in names - set(function.definition.parameters)]

    def _run(self, function: Function, arguments: list[Any], expanded: list[int]) -> Value:
        variables = self.variables
        saved = [variables[slot] for slot in function.slots]
        result: Value | None
        if expanded:
            result = self._expand(
                function.body, arguments, function.types, expanded, variables, function.parameters
            )
        else:
            for slot, argument in zip(function.parameters, arguments, strict=True):
                variables[slot] = argument
            result = function.body()
        for slot, value in zip(function.slots, saved, strict=True):
            variables[slot] = value
        return EMPTY if result is None else result

    def _expand(
        self,
        body: Action,
        arguments: list[Any],
        types: str,
        expanded: list[int],
        store: list[Any],
        slots: Sequence[int],
    ) -> Pool:
        if any(arguments[place] is EMPTY for place in expanded):
            return EMPTY
        sizes = [_count_cases(arguments[place], types[place]) for place in expanded]
        afford(prod(sizes) * 3e-7)
        cases = [self._cases(arguments[place], types[place]) for place in expanded]
        fixed = [
            (slots[place], each) for place, each in enumerate(arguments) if place not in expanded
        ]
        first, later = slots[expanded[0]], [slots[place] for place in expanded[:0:-1]]
        inner = list(cases[0]) if later else cases[0]
        mixture = Mixture()
        numbers = mixture.numbers
        for others in product(*cases[:0:-1]):
            bound = [
                *fixed,
                *[(slot, value) for slot, (value, _) in zip(later, others, strict=True)],
            ]
            factor = prod([weight for _, weight in others])
            for value, weight in paced(inner, sizes[0]):
                for slot, other in bound:
                    store[slot] = other
                store[first] = value
                result = body()
                if type(result) is int:
                    numbers[result] += weight * factor
                elif isinstance(result, Pool):
                    mixture.add(result.total, weight * factor)
                elif isinstance(result, tuple):
                    numbers[sum(result)] += weight * factor
        return pool_of(mixture.mixed())

    def _cases(self, pool: Pool, kind: str) -> Cases:
        if kind == "n":
            return pool.total.faces.items()
        faces = list(pool.die.faces.items())
        return sorted_throws(
            faces[::-1] if self.settings.highest_first and pool.count > 1 else faces, pool.count
        )


def _count_cases(pool: Pool, kind: str) -> int:
    return (
        len(pool.total.faces) if kind == "n" else multisets(len(pool.die.faces), pool.count, 10**18)
    )


def _convert(arguments: list[Any], types: str) -> list[int]:
    """Gives each argument its parameter's type, and returns the places of the dice to expand."""
    expanded = []
    for place, kind in enumerate(types):
        argument = arguments[place]
        if type(argument) is int:
            if kind in "sS":
                arguments[place] = (argument,)
            elif kind == "d":
                arguments[place] = as_pool(argument)
        elif type(argument) is tuple:
            if kind in "nN":
                arguments[place] = sum(argument)
            elif kind == "d":
                arguments[place] = as_pool(argument)
        elif kind in "ns":
            expanded.append(place)
    return expanded
