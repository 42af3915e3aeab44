"""The odds of calls. Each is worked out once, and one that comes back to itself is an equation."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any

from dicehall.chance.budget import TooCostlyError, spend
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.compiler import Computation, RollArgument, is_passing
from dicehall.chance.rules.facts import callees, is_recursive
from dicehall.chance.rules.lazy_pool import AnyPool, Derived, DiceSource, LazyPool
from dicehall.chance.rules.loops.equations import Call
from dicehall.chance.rules.loops.solver import StillOpenError
from dicehall.chance.rules.operations import OperationOdds
from dicehall.chance.rules.outcomes import Outcomes, holds_pools, listed_if_owned, with_pools
from dicehall.chance.rules.reading import sorted_throws
from dicehall.chance.rules.remainders import CountedAlreadyError, Slots, read_later, remainder_of
from dicehall.chance.rules.shaping import View
from dicehall.dice.core.constructs import Function, Invoke
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Node
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.metering import Names
from dicehall.dice.roll.rule_evaluator import error_at_call

# Python's stack is short. A call within this many others is left for the solver to come to,
# and the solver itself goes no further than the second number.
_NESTED, _MOST_NESTED = 80, 220
# With more than this left waiting, the arguments are spreading without end.
_MOST_PUT_OFF = 500
# A pool that a recursive call is passed is listed if it is this small, or if the call is this deep
# and still adds new dice to it.
_FEW_THROWS, _FEW_CALLS = 3_000, 12
_NUMBERS = frozenset((int, bool))


class CallOdds(OperationOdds):
    def __init__(self, limits: Limits, cache: OddsCache) -> None:
        super().__init__(limits, cache)
        self._identities: dict[Function, int] = {}
        # The calls that are under way, each with its equation if it has come back to itself.
        self._calling: dict[Hashable, Call | None] = {}
        self._depth = self._put_off = self._outer_bindings = 0
        # By the id of a call that may be handed the rest of a pool: the slots read after it.
        self._later: dict[int, Slots | None] = {}

    def _body(self, node: Node) -> Computation:
        """For the top of a tree or of a function."""
        if id(node) not in self._compiled and self._shaper.facts(node).may_loop:
            for call, later in read_later(node, lambda part: self._shaper.facts(part).reads):
                earlier = self._later.get(id(call), later)
                self._later[id(call)] = (
                    None if later is None or earlier is None else later | earlier
                )
        return self._compile(node)

    def _invoke(self, node: Invoke) -> Computation:
        function, cache = node.function, self._cache
        slots = [*[function.slots[place] for place in node.places], *function.captures]
        original, view = self._shaper.origins[function]
        if function not in self._identities:
            self._identities[function] = cache.serial(_identity(original, view))
        identity = cache.serial((self._identities[function], node.places, self._limits))

        def body(*values: Any) -> Any:
            own = {slot: v for slot, v in zip(slots, values, strict=False) if v is not None}
            try:
                return self._body(function.body)(own)
            except DiceError as error:
                raise error_at_call(node, error) from None

        def call(*values: Any) -> Any:
            if (outcome := cache.known.get(key := (identity, *values))) is not None:
                return outcome
            return self._call(function.name, key, lambda: cache.with_values(values, body))

        def invoke(names: Names, outcomes: list[Any]) -> Any:
            if function.captures:
                outcomes = [*outcomes, *map(names.get, function.captures)]
            if _NUMBERS.issuperset(map(type, outcomes)):
                return call(*outcomes)
            if any(map(_may_be_owned, outcomes)) and recurs():
                return cache.for_each(outcomes, partial(self._recurse, node, names, call))
            return cache.for_each(outcomes, call)

        recurs = lru_cache(1)(partial(is_recursive, original))
        arguments = self._shaper.arguments(node)
        if function.captures or any(self._shaper.facts(each).rolls_dice for each in arguments):
            return self._over(arguments, invoke)
        parts = list(map(self._compile, arguments))

        def invoke_with_values(names: Names) -> Any:
            values = [part(names) for part in parts]
            outcome = cache.known.get((identity, *values))
            return invoke(names, values) if outcome is None else outcome

        return invoke_with_values

    def _recurse(self, node: Invoke, names: Names, call: Callable[..., Any], *values: Any) -> Any:
        """Calls with what is known of each pool, where it can, so that the call is remembered."""
        if not is_passing(values):
            return call(*values)
        spend(3e-5)
        handed = [self._rest_of(value, node, names, values) or value for value in values]
        if handed != list(values):
            try:
                return call(*handed)
            except CountedAlreadyError:
                self._later[id(node)] = None
        is_deep = len(self._calling) > _FEW_CALLS
        return call(*[self._known_of(value, is_deep) for value in values])

    def _rest_of(self, pool: Any, node: Invoke, names: Names, values: Any) -> AnyPool | None:
        later = self._later.get(id(node))
        if type(pool) is not DiceSource or pool.is_free or later is None:
            return None
        # The callers of this function may yet read what they own.
        if pool.owner and pool.owner.depth <= self._outer_bindings:
            return None
        others = [*values, *map(names.get, later)]
        others.remove(pool)
        for other in others:
            if type(other) is RollArgument or (
                isinstance(other, LazyPool) and pool in other.sources
            ):
                return None
        rest = remainder_of(pool)
        return rest and self._cache.interned(rest)

    def _known_of(self, value: Any, is_deep: bool) -> Any:
        """A pool that is made anew at each call would never be met again, but its dice may be."""
        if not isinstance(value, Derived):
            return value
        owned = [source for source in value.sources if not source.is_free]
        may_loop = is_deep and len(owned) < len(value.sources)
        if not may_loop and sorted_throws(owned) > _FEW_THROWS:
            return value
        return with_pools(listed_if_owned(value), self._cache.interned)

    def _call(self, name: str, key: tuple[Any, ...], body: Callable[[], Any]) -> Any:
        cache, calling = self._cache, self._calling
        is_brief = is_passing(key)
        if is_brief and key in cache.passing:
            return cache.passing[key]

        def run(depth: int, equation: Call | None) -> Any:
            spend(2.5e-5)
            if depth > self._limits.depth:
                # It may have endlessly many arguments, or be too deep now and then: a sample tells.
                raise TooCostlyError
            calling[key], outer = equation, (self._depth, self._outer_bindings)
            self._depth, self._outer_bindings = depth, cache.depth
            if equation:
                equation.is_open = True
            try:
                outcome = body()
            finally:
                self._depth, self._outer_bindings = outer
                if equation := calling.pop(key):
                    equation.is_open = False
            if equation:
                equation.parts = (outcome,)
            return equation or outcome

        def run_later(equation: Call) -> None:
            if len(calling) >= _MOST_NESTED or key in calling:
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


def _may_be_owned(outcome: Any) -> bool:
    return isinstance(outcome, LazyPool) or (type(outcome) is Outcomes and holds_pools(outcome))


def _identity(function: Function, view: View) -> Hashable:
    """The same for a function in another question, if it and all that it calls read the same."""
    spend(1e-5)
    if function.captures:
        return function, view
    places, wiring = {function: 0}, []
    for each in (reached := [function]):
        called = callees(each)
        for callee in called:
            if callee not in places:
                places[callee] = len(reached)
                reached.append(callee)
        links = tuple(places[callee] for callee in called)
        wiring.append((each.definition, each.kinds, each.changes, links))
    return tuple(wiring), view
