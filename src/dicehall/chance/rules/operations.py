"""The odds of the nodes that make a value from their operands: terms, arithmetic and pools."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import cycle
from math import prod
from typing import Any

from dicehall.chance.cap import cap_chance, lifted
from dicehall.chance.exact import plan_arithmetic
from dicehall.chance.planners.sums import plan_repeats
from dicehall.chance.planners.terms import TermPlanner
from dicehall.chance.rules.compiler import Combination, Computation, OddsCompiler
from dicehall.chance.rules.deals import Deal
from dicehall.chance.rules.folds import Joined
from dicehall.chance.rules.loops.equations import Added, Scaled
from dicehall.chance.rules.loops.solver import solve
from dicehall.chance.rules.outcomes import (
    FEW_PAIRS,
    UNMET,
    Conditioned,
    Outcomes,
    Unknown,
    mixed,
    with_pools,
)
from dicehall.chance.rules.pure import on_places
from dicehall.chance.rules.sources import dealt_hands, drawn_pool, each_of, repeated_pool, term_pool
from dicehall.dice.core.constructs import Compare, Computed, Condition, Operation, Repeat, ValueRef
from dicehall.dice.core.conversions import PoolTotal, TermAsPool
from dicehall.dice.core.forms import Draw, Each
from dicehall.dice.core.functions import FUNCTIONS
from dicehall.dice.core.kinds import POOL
from dicehall.dice.core.nodes import ARITHMETIC, ONE, Dice, Negate, Node, Product, Sum
from dicehall.dice.core.pools import Pool, test_for
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.metering import Names
from dicehall.dice.roll.rule_evaluator import fill_template, repeats, roller_within_limits


class OperationOdds(OddsCompiler):
    def _random(self, node: Node) -> Computation:
        match node:
            case Dice() | Computed():
                return self._term(node)
            case Repeat():
                return self._repeat(node, is_total=False)
            case PoolTotal(operands=(Repeat() as repeat,)):
                return self._repeat(repeat, is_total=True)
            case TermAsPool(operands=(Dice() | Computed() as term,)):
                return self._term_pool(term)
            case Operation(function="{}"):
                return self._braces(node)
            case Compare():
                return self._compare(node)
            case Draw():
                draw = partial(drawn_pool, node)
                return self._over(node.operands, lambda _, found: self._cache.bind(found, draw))
            case Deal():
                return self._deal(node)
            case Each():
                return self._each(node)
        if isinstance(node, ARITHMETIC):
            return self._arithmetic(node)
        operands: list[Node] = []
        enumerating = self._enumerating(self._fused(node, operands))
        return self._over(operands, enumerating)

    def _fused(self, node: Node, operands: list[Node]) -> Node:
        """The node over the places of `operands`, to which it adds its own.

        A chain of functions on one pool is run as one, so that the pool is bound only once.
        """
        random = [child for child in node.children() if self._shaper.facts(child).rolls_dice]
        children: list[Node] = []
        for child in node.children():
            if len(random) == 1 and child is random[0] and _gives_a_pool(child):
                children.append(self._fused(child, operands))
            else:
                children.append(ValueRef((), "", len(operands)))
                operands.append(child)
        return node.over(children)

    def _enumerating(self, node: Node) -> Combination:
        """The real evaluator's answer for every combination of the values at a node's places."""
        evaluate: Any = self._certain(node)
        return lambda _, outcomes: self._cache.bind(outcomes, lambda *values: evaluate(values))

    def _arithmetic(self, node: Node) -> Computation:
        enumerating = lru_cache(1)(lambda: self._enumerating(on_places(node)))

        def finite(names: Names, outcomes: list[Any]) -> Any:
            sizes = [len(outcome.weights) for outcome in outcomes if type(outcome) is Outcomes]
            if isinstance(node, Sum) and sizes and (len(sizes) == 1 or prod(sizes) <= FEW_PAIRS):
                tally = _total(outcomes)
            elif prod(sizes) <= FEW_PAIRS / 10 and not isinstance(node, Product):
                return enumerating()(names, outcomes)
            else:
                tallies = list(map(Outcomes.of, outcomes))
                if isinstance(node, Product):
                    for (operator, factor), divisor in zip(node.later(), tallies[1:], strict=True):
                        if operator != "*" and 0 in divisor.weights:
                            raise factor.blamed("this can divide by zero")
                like = (
                    Counter(tallies).items() if isinstance(node, Sum) else zip(tallies, cycle([1]))
                )
                plans = [each.plan().repeated(n) if n > 1 else each.plan() for each, n in like]
                tally = Outcomes.run(plan_arithmetic(node, plans))
            return self._within_limit(tally, node)

        def linear(names: Names, outcomes: list[Any]) -> Any:
            unknowns = [outcome for outcome in outcomes if isinstance(outcome, Unknown)]
            if not unknowns:
                # Many names come to the same operands.
                if (found := self._cache.known.get(key := (finite, *outcomes))) is not None:
                    return found
                return self._cache.remember(key, finite(names, outcomes))
            others = [outcome for outcome in outcomes if not isinstance(outcome, Unknown)]
            if isinstance(node, Sum):
                rest = _total(others)
                return reduce(Added, unknowns if rest.weights.keys() == {0} else [*unknowns, rest])
            if isinstance(node, Negate):
                return Scaled(unknowns[0], -1)
            if isinstance(node, Product) and len(unknowns) == 1 and set(node.operators) == {"*"}:
                return self._cache.bind(others, lambda *values: _scaled(unknowns[0], prod(values)))
            return self._solving(names, outcomes, finite)

        return self._over(node.children(), linear, is_linear=True)

    def _within_limit(self, tally: Outcomes, node: Node) -> Outcomes:
        self._evaluator.within_limit(max(max(tally.weights), -min(tally.weights)), node)
        return tally

    def _compare(self, node: Compare) -> Computation:
        subject, check = node.operands
        assert isinstance(check, Condition)
        operator, bind = check.operator, self._cache.bind
        is_order = len(check.operands) == 1 and ".." not in operator and operator != "has"
        if operator.endswith("in"):
            return self._over(node.operands, self._enumerating(on_places(node)))

        def compare(_: Names, outcomes: list[Any]) -> Any:
            left, *rights = outcomes
            if Outcomes not in map(type, rights):
                return _tested(left, test_for(operator, *rights))
            if not is_order or type(left) is not Outcomes or str in map(type, left.weights):
                return bind(rights, lambda *values: _tested(left, test_for(operator, *values)))
            # Two rolls meet through their difference, not pair by pair.
            against = Outcomes({-value: weight for value, weight in rights[0].weights.items()})
            return _tested(left.plus(against), test_for(operator, 0))

        return self._over((subject, *check.operands), compare)

    def _term(self, node: Dice | Computed) -> Computation:
        cache = self._cache

        def total(quantity: Any, *numbers: int) -> Any:
            counts = Outcomes.of(quantity).weights
            term = self._approved(node, numbers, min(counts), max(counts))
            key = (term, quantity)
            if key in cache.known:
                return cache.known[key]
            planner = TermPlanner(term)
            plan = (
                planner.computed(quantity.plan())
                if len(counts) > 1
                else planner.fixed(+min(counts))
            )
            return cache.remember(key, self._within_limit(Outcomes.run(plan), node))

        def term(_: Names, outcomes: list[Any]) -> Any:
            quantity, *numbers = outcomes
            return cache.bind(numbers, lambda *values: total(quantity, *values))

        return self._over(node.children(), term)

    def _term_pool(self, node: Dice | Computed) -> Computation:
        @lru_cache(maxsize=256)
        def pool(quantity: int, *numbers: int) -> Any:
            return term_pool(self._approved(node, numbers, quantity), +quantity)

        return self._over(node.children(), lambda _, outcomes: self._cache.bind(outcomes, pool))

    def _approved(self, node: Dice | Computed, numbers: Sequence[int], *quantities: int) -> Dice:
        term = node if isinstance(node, Dice) else fill_template(node, list(numbers))
        term = term.but(quantity=ONE, label="")
        try:
            for quantity in quantities:
                if roller_within_limits(term, +quantity, self._limits)[1] > self._limits.draws:
                    raise self._limits.refusal("draws")
        except DiceError as error:
            raise node.blamed(error) from None
        if term.steps:
            cache = self._cache
            term = lifted(term) if cache.lifts_cap else term
            chance = cap_chance(term, +min(quantities), +max(quantities))
            cache.cap_chance = max(cache.cap_chance, chance)
        return term

    def _repeat(self, node: Repeat, is_total: bool) -> Computation:
        item, bind = self._compile(node.operands[1]), self._cache.bind

        def repeated(counts: Outcomes, one: Any) -> Any:
            if is_total and isinstance(one, Unknown):
                return bind([counts], lambda times: _added_up(one, times))
            one = Outcomes.of(self._finite(one))
            if not is_total:
                return bind([counts], lambda times: repeated_pool(one, +times))
            if len(counts.weights) == 1:
                plan = one.plan().repeated(+max(counts.weights))
            else:
                plan = plan_repeats(counts.plan(), one.plan())
            return self._within_limit(Outcomes.run(plan), node)

        def repeat(names: Names, outcomes: list[Any]) -> Any:
            counts, empty = Outcomes.of(outcomes[0]), 0 if is_total else Pool.of(())
            repeats(node, min(counts.weights), self._limits)
            if not repeats(node, max(counts.weights), self._limits):
                return empty
            if type(one := item(names)) is not Conditioned:
                return repeated(counts, one)

            def all_met(times: int) -> Any:
                if not times or one is UNMET:
                    return UNMET if times else empty
                return Conditioned(repeated(Outcomes.of(times), one.outcome), one.chance**times)

            return bind([counts], all_met)

        return self._over(node.operands[:1], repeat)

    def _deal(self, node: Deal) -> Computation:
        body, bind = self._compile(node.operands[-1]), self._cache.bind

        def deal(names: Names, outcomes: list[Any]) -> Any:
            def dealt(*hands: Any) -> Any:
                names.update(zip(node.slots, hands, strict=True))
                return body(names)

            return bind(outcomes, lambda *heads: bind(dealt_hands(*heads), dealt))

        return self._over(node.operands[:-1], deal)

    def _each(self, node: Each) -> Computation:
        item, facts = self._compile(node.operands[1]), self._shaper.facts(node.operands[1])
        reads_die, bind = node.slot in facts.reads, self._cache.bind

        def each(names: Names, outcomes: list[Any]) -> Any:
            def odds_for(value: Any) -> Outcomes:
                return Outcomes.of(self._finite(item(names | {node.slot: value})))

            def all_met(pool: Any) -> Any:
                parts: list[Any] = [Pool.of(())]
                chance = Fraction(1)
                for value, dice in Counter(pool.values).items():
                    one = Conditioned.of(item(names | {node.slot: value}), Fraction(1))
                    if not (chance := chance * one.chance**dice):
                        return UNMET
                    parts.append(repeated_pool(Outcomes.of(self._finite(one.outcome)), dice))
                return Conditioned(reduce(Joined.of, parts), chance)

            if facts.conditions:
                return bind(outcomes, all_met)
            return each_of(outcomes[0], odds_for, reads_die, facts.rolls_dice, bind)

        return self._over(node.operands[:1], each)

    def _braces(self, node: Operation) -> Computation:
        def braces(_: Names, outcomes: list[Any]) -> Any:
            times: dict[Any, int] = {}
            for outcome in outcomes:
                times[outcome] = times.get(outcome, 0) + 1
            pools = [repeated_pool(Outcomes.of(outcome), n) for outcome, n in times.items()]
            return with_pools(reduce(Joined.of, pools), self._cache.interned)

        return self._over(node.operands, braces)


def _gives_a_pool(node: Node) -> bool:
    if not isinstance(node, Operation) or node.function == "{}":
        return False
    return FUNCTIONS[node.function].gives in (None, POOL)


def _total(outcomes: list[Any]) -> Outcomes:
    shift = sum([outcome for outcome in outcomes if type(outcome) is not Outcomes])
    tallies = [outcome for outcome in outcomes if type(outcome) is Outcomes]
    return reduce(
        Outcomes.plus, [Outcomes.of(shift), *tallies] if shift or not tallies else tallies
    )


def _tested(outcome: Any, test: Any) -> Any:
    if type(outcome) is not Outcomes:
        return bool(test(outcome))
    passes = sum([weight for value, weight in outcome.weights.items() if test(value)])
    return mixed({t: w for t, w in ((False, outcome.whole - passes), (True, passes)) if w})


def _scaled(unknown: Unknown, factor: int) -> Any:
    if factor:
        return Scaled(unknown, factor)
    # It must still end.
    solve(unknown)
    return 0


def _added_up(one: Unknown, times: int) -> Any:
    if times < 2:
        return one if times else 0
    half = _added_up(one, times // 2)
    return Added(Added(half, half), one) if times % 2 else Added(half, half)
