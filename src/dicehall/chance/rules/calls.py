"""The odds of calls. Each is worked out once, and one that comes back to itself is an equation."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from dicehall.chance.budget import TooCostlyError, spend
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.compiler import Computation, is_passing
from dicehall.chance.rules.loops.equations import Call
from dicehall.chance.rules.loops.solver import StillOpenError
from dicehall.chance.rules.operations import OperationOdds
from dicehall.chance.rules.shaping import View
from dicehall.dice.core.constructs import Function, Invoke
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import walk
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.rule_evaluator import Names, error_at_call

# Python's stack is short. A call within this many others is left for the solver to come to,
# and the solver itself goes no further than the second number.
_NESTED, _MOST_NESTED = 80, 220
# With more than this left waiting, the arguments are spreading without end.
_MOST_PUT_OFF = 500


class CallOdds(OperationOdds):
    def __init__(self, limits: Limits, cache: OddsCache) -> None:
        super().__init__(limits, cache)
        self._identities: dict[Function, int] = {}
        # The calls that are under way, each with its equation if it has come back to itself.
        self._calling: dict[Hashable, Call | None] = {}
        self._depth = self._put_off = 0

    def _invoke(self, node: Invoke) -> Computation:
        function, cache = node.function, self._cache
        slots, captures = [function.slots[place] for place in node.places], function.captures
        if function not in self._identities:
            self._identities[function] = cache.serial(_identity(*self._shaper.origins[function]))
        identity = cache.serial((self._identities[function], node.places, self._limits))

        def body(*values: Any) -> Any:
            own = {s: v for s, v in zip((*slots, *captures), values, strict=True) if v is not None}
            try:
                return self._compile(function.body)(own)
            except DiceError as error:
                raise error_at_call(node, error) from None

        def call(*values: Any) -> Any:
            if (outcome := cache.known.get(key := (identity, *values))) is not None:
                return outcome
            return self._call(function.name, key, lambda: cache.with_values(values, body))

        def invoke(names: Names, outcomes: list[Any]) -> Any:
            return cache.for_each([*outcomes, *map(names.get, captures)], call)

        return self._over(self._shaper.arguments(node), invoke)

    def _call(self, name: str, key: tuple[Any, ...], body: Callable[[], Any]) -> Any:
        cache, calling = self._cache, self._calling
        is_brief = is_passing(key)
        if is_brief and key in cache.passing:
            return cache.passing[key]

        def run(depth: int, equation: Call | None) -> Any:
            spend(1e-5)
            if depth > self._limits.depth:
                # It may have endlessly many arguments, or be too deep now and then: a sample tells.
                raise TooCostlyError
            calling[key], outer, self._depth = equation, self._depth, depth
            if equation:
                equation.is_open = True
            try:
                outcome = body()
            finally:
                self._depth = outer
                if equation := calling.pop(key):
                    equation.is_open = False
            if equation:
                equation.parts = (outcome,)
            return equation or outcome

        def run_later(equation: Call) -> None:
            if len(calling) >= _MOST_NESTED:
                raise StillOpenError
            if is_brief:
                raise TooCostlyError
            self._put_off -= 1
            run(equation.depth, equation)

        if key in calling:
            equation = calling[key] = calling[key] or Call(name, self._depth, run_later)
            equation.is_open = cache.has_looped = True
            return equation
        if len(calling) < (_MOST_NESTED if is_brief else _NESTED):
            outcome = run(self._depth + 1, None)
        elif is_brief or self._put_off > _MOST_PUT_OFF:
            raise TooCostlyError
        else:
            self._put_off += 1
            outcome = Call(name, self._depth + 1, run_later)
        return cache.passing.setdefault(key, outcome) if is_brief else cache.remember(key, outcome)


def _identity(function: Function, view: View) -> Hashable:
    """The same for a function in another question, if it and all that it calls read the same."""
    spend(1e-5)
    if function.captures:
        return function, view
    places, wiring = {function: 0}, []
    for each in (reached := [function]):
        spend(1e-5)
        callees = [node.function for node in walk(each.body) if isinstance(node, Invoke)]
        for callee in callees:
            if callee not in places:
                places[callee] = len(reached)
                reached.append(callee)
        wiring.append((each.definition, each.kinds, tuple(places[callee] for callee in callees)))
    return tuple(wiring), view
