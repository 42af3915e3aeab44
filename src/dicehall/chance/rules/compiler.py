"""From a node to a function that gives its outcome: what every kind of node shares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from dicehall.chance.budget import TooCostlyError, spend
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.lazy_pool import LazyPool
from dicehall.chance.rules.loops.equations import Applied
from dicehall.chance.rules.loops.listing import FINE_TAIL, listed
from dicehall.chance.rules.loops.solver import StillOpenError, solve
from dicehall.chance.rules.outcomes import UNMET, Conditioned, Outcomes, Unknown
from dicehall.chance.rules.pure import PureCompiler
from dicehall.chance.rules.shaping import Shaper
from dicehall.dice.core.constructs import Deferred, If, Invoke, RollRef
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Node
from dicehall.dice.core.value import Value
from dicehall.dice.roll.metering import Names, RuleLog

# From the values of the names in reach to an outcome.
Computation = Callable[[Names], Any]
# From those, and the outcomes of a node's operands, to its own.
Combination = Callable[[Names, list[Any]], Any]
_STEP_SECONDS = 2.5e-7


class RollArgument(Value):
    """The argument for a `roll` parameter: its odds, and the values of the names that it reads."""

    odds: Computation
    names: tuple[tuple[int, Any], ...]


class OddsCompiler:
    def __init__(self, limits: Limits, cache: OddsCache) -> None:
        self._limits = limits
        self._cache = cache
        self._shaper = Shaper()
        self._evaluator = PureCompiler(limits)
        self._log = RuleLog()
        self._compiled: dict[int, tuple[Computation, Node]] = {}

    def _random(self, node: Node) -> Computation:
        raise NotImplementedError

    def _compile(self, node: Node) -> Computation:
        if id(node) not in self._compiled:
            facts = self._shaper.facts(node)
            if isinstance(node, Deferred):
                odds = self._deferred(node)
            elif not facts.rolls_dice:
                odds = self._certain(node)
            elif isinstance(node, If | Invoke | RollRef):
                odds = self._random(node)
            else:
                odds = self._remembered(self._random(node), sorted(facts.reads))
            self._compiled[id(node)] = odds, node
        return self._compiled[id(node)][0]

    def _certain(self, node: Node) -> Computation:
        program, log = self._evaluator.compile(node), self._log
        if not self._shaper.facts(node).repeats:
            return partial(program, log)

        def certain(names: Names) -> Any:
            log.steps = 0
            value = program(log, names)
            if log.steps:
                spend(_STEP_SECONDS * log.steps)
            return value

        return certain

    def _deferred(self, node: Deferred) -> Computation:
        odds, slots = self._compile(node.operands[0]), sorted(self._shaper.facts(node).reads)
        return lambda names: RollArgument(odds, tuple([(s, names[s]) for s in slots if s in names]))

    def _remembered(self, odds: Computation, slots: Sequence[int]) -> Computation:
        """Values that a node does not read cannot tell two of its results apart."""
        cache = self._cache

        def remembered(names: Names) -> Any:
            key = (odds, *map(names.get, slots))
            if (outcome := cache.known.get(key)) is not None:
                return outcome
            return odds(names) if is_passing(key) else cache.remember(key, odds(names))

        return remembered

    def _over(
        self, nodes: Sequence[Node], combine: Combination, is_linear: bool = False
    ) -> Computation:
        """For a node that begins by rolling all of these.

        `combine` meets none that is Conditioned, and an Unknown only if it `is_linear`.
        """
        return self._over_parts(nodes, [self._compile(node) for node in nodes], combine, is_linear)

    def _over_parts(
        self,
        nodes: Sequence[Node],
        parts: list[Computation],
        combine: Combination,
        is_linear: bool = False,
    ) -> Computation:
        facts = [self._shaper.facts(node) for node in nodes]
        if not any(each.conditions or each.may_loop for each in facts):
            return lambda names: combine(names, [part(names) for part in parts])

        def over(names: Names) -> Any:
            outcomes, chance = [], None
            for part in parts:
                if type(outcome := part(names)) is Conditioned:
                    if outcome is UNMET:
                        return UNMET
                    outcome, chance = outcome.outcome, outcome.chance * (chance or Fraction(1))
                outcomes.append(outcome)
            outcome = (
                combine(names, outcomes) if is_linear else self._solving(names, outcomes, combine)
            )
            return outcome if chance is None else Conditioned.of(outcome, chance)

        return over

    def _solving(self, names: Names, outcomes: list[Any], combine: Combination) -> Any:
        """Solves each Unknown among the operands. If one must wait, so does the node."""
        waiting = None
        for place, outcome in enumerate(outcomes):
            if isinstance(outcome, Unknown):
                try:
                    outcomes[place] = self._finite(outcome)
                except StillOpenError:
                    if waiting is not None:
                        raise
                    waiting = place
        if waiting is None:
            return combine(names, outcomes)
        if is_passing([*names.values(), *outcomes]):
            # By then nothing could be read from these pools.
            raise TooCostlyError
        names, before, after = dict(names), outcomes[:waiting], outcomes[waiting + 1 :]
        return Applied(outcomes[waiting], lambda value: combine(names, [*before, value, *after]))

    def _finite(self, outcome: Any) -> Any:
        """A bare value or Outcomes. Results without end are cut short."""
        if type(outcome) is Conditioned:
            raise TooCostlyError
        if not isinstance(outcome := solve(outcome), Unknown):
            return outcome
        self._cache.has_cut = True
        key = Outcomes, outcome
        return self._cache.known.get(key) or self._cache.remember(key, listed(outcome, FINE_TAIL))


def is_passing(values: Sequence[Any]) -> bool:
    """Whether any is, or holds, a pool whose readings last only for the present run."""
    for value in values:
        if type(value) is not int and (
            (isinstance(value, LazyPool) and not all(source.is_free for source in value.sources))
            or (type(value) is RollArgument and is_passing([inner for _, inner in value.names]))
        ):
            return True
    return False
