"""The exact odds of a checked tree.

Whatever rolls no dice is left to the real evaluator, and plain dice to the planners. The rest is
conditioning: on the value of a name, on a choice, or on the operands of any other node.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from dicehall.chance.budget import TooCostlyError, afford
from dicehall.chance.exact import plan_arithmetic
from dicehall.chance.planners.sums import plan_repeats
from dicehall.chance.planners.terms import TermPlanner
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.deals import Deal
from dicehall.chance.rules.folds import Joined, over_lazy_pools
from dicehall.chance.rules.lazy_pool import LazyPool
from dicehall.chance.rules.outcomes import Mixer, Outcomes
from dicehall.chance.rules.shaping import TOTAL, Shaper, View
from dicehall.chance.rules.sources import dealt_hands, drawn_pool, each_of, repeated_pool, term_pool
from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
    Deferred,
    Function,
    If,
    Invoke,
    Let,
    Lookup,
    Operation,
    Repeat,
    RollRef,
    ValueRef,
)
from dicehall.dice.core.conversions import PoolTotal, TermAsPool
from dicehall.dice.core.forms import Choice, Draw, Each, Given, Retry
from dicehall.dice.core.functions import BuiltIn
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import ARITHMETIC, ONE, Dice, Node, Product, Sum, walk
from dicehall.dice.core.pools import Pool, test_for
from dicehall.dice.core.rule_extent import unmatched
from dicehall.dice.core.value import Value
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.rule_evaluator import (
    Closure,
    Names,
    RuleCompiler,
    RuleLog,
    error_at_call,
    fill_template,
    repeats,
    roller_within_limits,
)

# From the values of the names in reach to an Outcomes, or to a bare value.
Computation = Callable[[Names], Any]
_DEEPEST = 200


class _Pending(Value):
    """The argument for a `roll` parameter: its odds, and the values of the names that it reads."""

    odds: Computation
    names: tuple[tuple[int, Any], ...]


class _LazyCompiler(RuleCompiler):
    def implementation(self, function: BuiltIn) -> Callable[..., Any]:
        return over_lazy_pools(function)


class Engine:
    def __init__(self, limits: Limits, cache: OddsCache) -> None:
        self._limits = limits
        self._workshop = cache
        self._shaper = Shaper()
        self._evaluator = _LazyCompiler(limits)
        self._log = RuleLog()
        self._compiled: dict[int, tuple[Computation, Node]] = {}
        self._entries: dict[tuple[int, View], tuple[Computation, Node]] = {}
        self._identities: dict[Function, int] = {}
        self._calling: set[Hashable] = set()

    def tally(self, node: Node, view: View = ()) -> Outcomes:
        """Raises DiceError if the roll can fail, and TooCostlyError if it must be sampled."""
        try:
            return Outcomes.of(self._compile(self._shaper.shaped(node, view))({}))
        except RecursionError:
            raise TooCostlyError from None

    def means(self, choice: Choice, names: Names, candidates: Sequence[Any]) -> list[Fraction]:
        """The mean of each candidate, where the evaluator has these `names`."""
        means, own = [], self._adopted(names)
        for candidate in candidates:
            odds = self._shaped(choice.option(candidate), choice.judged)
            tally = Outcomes.of(odds(own | {choice.slot: candidate}))
            means.append(Fraction(sum([v * w for v, w in tally.weights.items()]), tally.whole))
        return means

    def _adopted(self, names: Names) -> Names:
        def adopted(value: Any) -> Any:
            if type(value) is not Closure:
                return value
            slots = self._shaper.facts(value.node).reads & value.names.keys()
            return self._shaped(value.node)({slot: adopted(value.names[slot]) for slot in slots})

        return {slot: adopted(value) for slot, value in names.items()}

    def _shaped(self, node: Node, view: View = ()) -> Computation:
        if (key := (id(node), view)) not in self._entries:
            self._entries[key] = self._compile(self._shaper.shaped(node, view)), node
        return self._entries[key][0]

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

        def certain(names: Names) -> Any:
            log.steps = 0
            return program(log, names)

        return certain

    def _remembered(self, odds: Computation, slots: Sequence[int]) -> Computation:
        """Values that a node does not read cannot tell two of its results apart."""
        cache = self._workshop

        def remembered(names: Names) -> Any:
            key = (odds, *[names.get(slot) for slot in slots])
            if _is_passing(key):
                return odds(names)
            known = cache.known
            return known[key] if key in known else cache.remember(key, odds(names))

        return remembered

    def _random(self, node: Node) -> Computation:
        match node:
            case Dice() | Computed():
                return self._term(node)
            case Let():
                return self._let(node)
            case If():
                return self._if(node)
            case Lookup():
                return self._lookup(node)
            case Invoke():
                return self._invoke(node)
            case RollRef():
                return lambda names: names[node.slot].odds(dict(names[node.slot].names))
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
                return self._draw(node)
            case Deal():
                return self._deal(node)
            case Each():
                return self._each(node)
            case Given() | Retry() | Choice():
                raise TooCostlyError
        return self._arithmetic(node) if isinstance(node, ARITHMETIC) else self._by_operands(node)

    def _operands(self, nodes: Sequence[Node]) -> Callable[[Names], list[Any]]:
        parts = [self._compile(node) for node in nodes]
        return lambda names: [part(names) for part in parts]

    def _by_operands(self, node: Node) -> Computation:
        """The real evaluator's answer for every combination of a node's operands."""
        operands, bind = self._operands(node.children()), self._workshop.bind
        standing_in = [ValueRef((), "", place) for place in range(len(node.children()))]
        evaluate = self._certain(node.over(standing_in))
        return lambda names: bind(
            operands(names), lambda *values: evaluate(dict(enumerate(values)))
        )

    def _arithmetic(self, node: Node) -> Computation:
        operands, evaluator = self._operands(node.children()), self._evaluator

        def arithmetic(names: Names) -> Any:
            outcomes = operands(names)
            random = [outcome for outcome in outcomes if type(outcome) is Outcomes]
            if isinstance(node, Sum) and len(random) == 1:
                shift = sum([outcome for outcome in outcomes if type(outcome) is not Outcomes])
                tally = Outcomes(
                    {v + shift: w for v, w in random[0].weights.items()}, random[0].whole
                )
            else:
                tallies = list(map(Outcomes.of, outcomes))
                if isinstance(node, Product):
                    for (operator, factor), divisor in zip(node.later(), tallies[1:], strict=True):
                        if operator != "*" and 0 in divisor.weights:
                            raise factor.blamed("this can divide by zero")
                tally = Outcomes.run(plan_arithmetic(node, [tally.plan() for tally in tallies]))
            evaluator.within_limit(max(map(abs, tally.weights)), node)
            return tally

        return arithmetic

    def _compare(self, node: Compare) -> Computation:
        subject, check = node.operands
        assert isinstance(check, Condition)
        general = self._by_operands(node)
        if len(check.operands) != 1 or ".." in check.operator or check.operator == "has":
            return general
        operands, test = self._operands((subject, *check.operands)), test_for(check.operator, 0)

        def compare(names: Names) -> Any:
            left, right = outcomes = operands(names)
            if any(type(each) is not Outcomes for each in outcomes) or str in map(
                type, left.weights
            ):
                return general(names)
            # Two long rolls meet through their difference, not pair by pair.
            against = Outcomes({-value: weight for value, weight in right.weights.items()})
            return self._workshop.bind([Outcomes.run(left.plan().plus(against.plan()))], test)

        return compare

    def _let(self, node: Let) -> Computation:
        """Independent names in a row are bound together, so that their pools fold together."""
        lets, body, facts = [node], node.operands[1], self._shaper.facts
        while isinstance(body, Let) and facts(body.operands[0]).rolls_dice:
            if any(let.slot in facts(body.operands[0]).reads for let in lets):
                break
            lets.append(body)
            body = body.operands[1]
        values, rest = self._operands([let.operands[0] for let in lets]), self._compile(body)
        read = [
            (place, let.slot) for place, let in enumerate(lets) if let.slot in facts(body).reads
        ]
        slots = [slot for _, slot in read]

        def let(names: Names) -> Any:
            def given(*values: Any) -> Any:
                names.update(zip(slots, values, strict=True))
                return rest(names)

            outcomes = values(names)
            return self._workshop.bind([outcomes[place] for place, _ in read], given)

        return let

    def _if(self, node: If) -> Computation:
        test, yes, no = map(self._compile, node.operands)

        def choose(names: Names) -> Any:
            outcome = test(names)
            if type(outcome) is not Outcomes:
                return (yes if outcome else no)(names)
            mixer, misses = Mixer(), outcome.weights.get(0, 0)
            for branch, weight in ((yes, outcome.whole - misses), (no, misses)):
                if weight:
                    mixer.add(branch(names), weight)
            return mixer.mixed()

        return choose

    def _lookup(self, node: Lookup) -> Computation:
        subject, bind = self._compile(node.operands[0]), self._workshop.bind
        arms = [(self._compile(check), self._compile(result)) for check, result in node.arms()]

        def lookup(names: Names) -> Any:
            def from_arm(start: int, value: Any) -> Any:
                for place in [place for place in node.candidates(value) if place >= start]:
                    test = arms[place][0](names)
                    if type(test) is Outcomes:
                        return bind([test], partial(at_arm, place, value))
                    if test(value):
                        return arms[place][1](names)
                raise node.blamed(unmatched(value))

            def at_arm(place: int, value: Any, test: Any) -> Any:
                return arms[place][1](names) if test(value) else from_arm(place + 1, value)

            return bind([subject(names)], partial(from_arm, 0))

        return lookup

    def _deferred(self, node: Deferred) -> Computation:
        odds, slots = self._compile(node.operands[0]), sorted(self._shaper.facts(node).reads)
        return lambda names: _Pending(odds, tuple([(s, names[s]) for s in slots if s in names]))

    def _invoke(self, node: Invoke) -> Computation:
        function, cache, shaper = node.function, self._workshop, self._shaper
        slots = [function.slots[place] for place in node.places]
        arguments = self._operands(
            [
                shaper.shaped(argument, TOTAL)
                if slot in shaper.facts(function.body).reads
                and shaper.is_only_totalled(slot, function.body)
                else argument
                for slot, argument in zip(slots, node.operands, strict=True)
            ]
        )
        if function not in self._identities:
            self._identities[function] = cache.serial(_identity(*shaper.origins[function]))
        identity = cache.serial((self._identities[function], node.places, self._limits))

        def invoke(names: Names) -> Any:
            captured = {slot: names[slot] for slot in function.captures if slot in names}

            def given(*values: Any) -> Any:
                key = (identity, *values, *captured.values())
                known = cache.passing if _is_passing(key) else cache.known
                if key in known:
                    return known[key]
                # It may never end, or only be too deep now and then: a sample will tell.
                if key in self._calling or len(self._calling) >= min(self._limits.depth, _DEEPEST):
                    raise TooCostlyError
                self._calling.add(key)
                try:
                    outcome = self._compile(function.body)(
                        captured | dict(zip(slots, values, strict=True))
                    )
                except DiceError as error:
                    raise error_at_call(node, error) from None
                finally:
                    self._calling.remove(key)
                return (
                    cache.remember(key, outcome)
                    if known is cache.known
                    else known.setdefault(key, outcome)
                )

            return cache.bind(arguments(names), given)

        return invoke

    def _term(self, node: Dice | Computed) -> Computation:
        operands, cache = self._operands(node.children()), self._workshop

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
            tally = Outcomes.run(plan)
            self._evaluator.within_limit(max(map(abs, tally.weights)), node)
            return cache.remember(key, tally)

        def term(names: Names) -> Any:
            quantity, *numbers = operands(names)
            return cache.bind(numbers, lambda *values: total(quantity, *values))

        return term

    def _term_pool(self, node: Dice | Computed) -> Computation:
        operands = self._operands(node.children())

        def pool(quantity: int, *numbers: int) -> Any:
            return term_pool(self._approved(node, numbers, quantity), +quantity)

        return lambda names: self._workshop.bind(operands(names), pool)

    def _approved(self, node: Dice | Computed, numbers: Sequence[int], *quantities: int) -> Dice:
        term = node if isinstance(node, Dice) else fill_template(node, list(numbers))
        term = term.but(quantity=ONE, label="")
        try:
            for quantity in quantities:
                if roller_within_limits(term, +quantity, self._limits)[1] > self._limits.draws:
                    raise self._limits.refusal("draws")
        except DiceError as error:
            raise node.blamed(error) from None
        return term

    def _repeat(self, node: Repeat, is_total: bool) -> Computation:
        count, item = map(self._compile, node.operands)

        def repeat(names: Names) -> Any:
            counts = Outcomes.of(count(names))
            repeats(node, min(counts.weights), self._limits)
            if not repeats(node, max(counts.weights), self._limits):
                return 0 if is_total else Pool.of(())
            one = Outcomes.of(item(names))
            if not is_total:
                return self._workshop.bind([counts], lambda times: repeated_pool(one, +times))
            if len(counts.weights) == 1:
                tally = Outcomes.run(one.plan().repeated(+max(counts.weights)))
            else:
                tally = Outcomes.run(plan_repeats(counts.plan(), one.plan()))
            self._evaluator.within_limit(max(map(abs, tally.weights)), node)
            return tally

        return repeat

    def _draw(self, node: Draw) -> Computation:
        operands = self._operands(node.operands)
        return lambda names: self._workshop.bind(operands(names), partial(drawn_pool, node))

    def _deal(self, node: Deal) -> Computation:
        heads, body = self._operands(node.operands[:-1]), self._compile(node.operands[-1])

        def deal(names: Names) -> Any:
            def dealt(*hands: Any) -> Any:
                names.update(zip(node.slots, hands, strict=True))
                return body(names)

            return self._workshop.bind(dealt_hands(*heads(names)), dealt)

        return deal

    def _each(self, node: Each) -> Computation:
        pool, item = map(self._compile, node.operands)
        facts, bind = self._shaper.facts(node.operands[1]), self._workshop.bind

        def each(names: Names) -> Any:
            def odds_for(value: Any) -> Outcomes:
                return Outcomes.of(item(names | {node.slot: value}))

            return each_of(pool(names), odds_for, node.slot in facts.reads, facts.rolls_dice, bind)

        return each

    def _braces(self, node: Operation) -> Computation:
        operands = self._operands(node.operands)

        def braces(names: Names) -> Any:
            times: dict[Any, int] = {}
            for outcome in operands(names):
                times[outcome] = times.get(outcome, 0) + 1
            return reduce(Joined.of, [repeated_pool(Outcomes.of(o), n) for o, n in times.items()])

        return braces


def _is_passing(values: Sequence[Any]) -> bool:
    for value in values:
        if isinstance(value, LazyPool):
            return True
        if type(value) is _Pending and _is_passing([inner for _, inner in value.names]):
            return True
    return False


def _identity(function: Function, view: View) -> Hashable:
    """The same for a function in another question, if it and all that it calls read the same."""
    afford()
    if function.captures:
        return function, view
    places, wiring = {function: 0}, []
    for each in (reached := [function]):
        callees = [node.function for node in walk(each.body) if isinstance(node, Invoke)]
        for callee in callees:
            if callee not in places:
                places[callee] = len(reached)
                reached.append(callee)
        wiring.append((each.definition, each.kinds, tuple(places[callee] for callee in callees)))
    return tuple(wiring), view
