"""The exact odds of a checked tree.

Whatever rolls no dice is left to the real evaluator, and plain dice to the planners. The rest is
conditioning: on the value of a name, on a branch, or on the operands of any other node.
This part has the nodes that decide what is rolled.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from dicehall.chance.budget import TooCostlyError, spend
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.calls import CallOdds
from dicehall.chance.rules.compiler import Computation
from dicehall.chance.rules.facts import Judged, Met, Unmet, Unpack
from dicehall.chance.rules.lazy_pool import EVERY_DIE, LazyPool
from dicehall.chance.rules.loops.equations import Decision, moment
from dicehall.chance.rules.loops.policy import first_best
from dicehall.chance.rules.loops.solver import solve
from dicehall.chance.rules.outcomes import UNMET, Conditioned, Mixer, Outcomes, Unknown, mixed
from dicehall.chance.rules.shaping import CONDITION, View
from dicehall.dice.core.constructs import If, Invoke, Let, Lookup, RollRef
from dicehall.dice.core.forms import Choice, Retry
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Node
from dicehall.dice.core.rule_extent import unmatched
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.metering import Names
from dicehall.dice.roll.rule_evaluator import Closure

# The slot in which a choice has the values of its domain.
_DOMAIN = -2


class Engine(CallOdds):
    """Raises DiceError if the roll can fail, and TooCostlyError if it is out of reach."""

    def __init__(self, limits: Limits, cache: OddsCache) -> None:
        super().__init__(limits, cache)
        self._entries: dict[tuple[int, View], tuple[Computation, Node, Node]] = {}

    def solved(self, node: Node, names: Names, view: View = ()) -> Any:
        """A bare value, Outcomes, or an Unknown whose results have no end."""
        try:
            outcome = solve(self._shaped(node, view)(dict(names)))
        except (RecursionError, OverflowError):
            raise TooCostlyError from None
        if self.may_loop(node, view) and not isinstance(outcome, Unknown):
            # The solver adds and multiplies without a look at the limit.
            for value in Outcomes.of(outcome).weights:
                if type(value) is int:
                    self._evaluator.within_limit(value, node)
        return outcome

    def may_loop(self, node: Node, view: View = ()) -> bool:
        """Of what has been solved."""
        return self._shaper.facts(self._entries[id(node), view][1]).may_loop

    def condition(self, node: Node, names: Names) -> Fraction | None:
        """The chance that a roll's own conditions hold, or those of the `def` that it calls."""
        if not self._shaper.is_retried(node):
            return None
        met = Outcomes.of(self.solved(node, names, CONDITION))
        return Fraction(met.weights.get(True, 0), met.whole)

    def means(self, choice: Choice, names: Names, candidates: Sequence[Any]) -> list[Fraction]:
        """The mean of each candidate, where the evaluator has these `names`."""
        means, own = [], self._adopted(names)
        for candidate in candidates:
            odds = self._shaped(choice.option(candidate), choice.judged)
            mean = moment(solve(odds(own | {choice.slot: candidate})), 1)
            means.append(Fraction(int(mean.numerator), int(mean.denominator)))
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
            shaped = self._shaper.shaped(node, view)
            self._entries[key] = self._body(shaped), shaped, node
        return self._entries[key][0]

    def _random(self, node: Node) -> Computation:
        match node:
            case Let():
                return self._let(node)
            case Unpack():
                return self._unpack(node)
            case If():
                return self._if(node)
            case Lookup():
                return self._lookup(node)
            case Invoke():
                return self._invoke(node)
            case RollRef():
                return lambda names: names[node.slot].odds(dict(names[node.slot].names))
            case Unmet():
                return lambda names: UNMET
            case Retry() | Met():
                return self._retry(node)
            case Choice():
                return self._choice(node, node)
            case Judged(operands=(Choice() as judged, Choice() as wanted)):
                return self._choice(judged, wanted)
        return super()._random(node)

    def _let(self, node: Let) -> Computation:
        """Independent names in a row are bound together, so that their pools fold together."""
        lets, body, facts = [node], node.operands[1], self._shaper.facts
        if not facts(node.operands[0]).rolls_dice:
            return self._certain_let(node)
        while isinstance(body, Let) and (own := facts(body.operands[0])).rolls_dice:
            if any(let.slot in own.reads for let in lets):
                break
            lets.append(body)
            body = body.operands[1]
        values, slots = [let.operands[0] for let in lets], [let.slot for let in lets]
        parts = [
            self._compile(value) if slot in facts(body).reads else self._unread(value)
            for slot, value in zip(slots, values, strict=True)
        ]
        rest, bind, opening = self._compile(body), self._cache.bind, self._opening(body)

        def let(names: Names, outcomes: list[Any]) -> Any:
            def given(*values: Any) -> Any:
                names.update(zip(slots, values, strict=False))
                return rest(names)

            def start(*values: Any) -> None:
                own = names | dict(zip(slots, values, strict=True))
                for slot, value in opening:
                    own[slot] = value(own)

            return bind(outcomes, given, start if opening else None)

        return self._over_parts(values, parts, let)

    def _opening(self, node: Node) -> list[tuple[int, Computation]]:
        """What a node works out before it rolls any dice, each with the slot that it goes to."""
        steps, facts = [], self._shaper.facts
        while isinstance(node, Let) and not facts(node.operands[0]).rolls_dice:
            steps.append((node.slot, self._compile(node.operands[0])))
            node = node.operands[1]
        return steps if facts(node).rolls_dice else [*steps, (0, self._compile(node))]

    def _certain_let(self, node: Let) -> Computation:
        (value, body), slot = map(self._compile, node.operands), node.slot

        def let(names: Names) -> Any:
            names[slot] = value(names)
            return body(names)

        return let

    def _unpack(self, node: Unpack) -> Computation:
        body = self._compile(node.operands[1])

        def unpack(names: Names, outcomes: list[Any]) -> Any:
            def given(values: Any) -> Any:
                names.update(values)
                return body(names)

            return self._cache.for_each(outcomes, given)

        return self._over(node.operands[:1], unpack)

    def _unread(self, node: Node) -> Computation:
        """For a value that matters only if it fails, never ends, or has a condition."""
        odds = self._compile(node)

        def unread(names: Names) -> Any:
            outcome = odds(names)
            if type(outcome) is not Conditioned:
                solve(outcome)
                return 0
            solve(outcome.outcome)
            return Conditioned.of(0, outcome.chance)

        return unread

    def _if(self, node: If) -> Computation:
        test, yes, no = map(self._compile, node.operands)
        if not self._shaper.facts(node.operands[0]).rolls_dice:
            return lambda names: (yes if test(names) else no)(names)

        def branch(names: Names, outcomes: list[Any]) -> Any:
            if type(outcome := outcomes[0]) is not Outcomes:
                return (yes if outcome else no)(names)
            mixer, misses = Mixer(), outcome.weights.get(0, 0)
            for result, weight in ((yes, outcome.whole - misses), (no, misses)):
                if weight:
                    mixer.add(result(names), weight)
            return mixer.mixed()

        return self._over(node.operands[:1], branch)

    def _lookup(self, node: Lookup) -> Computation:
        bind = self._cache.bind
        arms = [(self._compile(check), self._compile(result)) for check, result in node.arms()]

        def lookup(names: Names, outcomes: list[Any]) -> Any:
            def from_arm(start: int, value: Any) -> Any:
                for place in [place for place in node.candidates(value) if place >= start]:
                    if not callable(test := arms[place][0](names)):
                        return bind([self._finite(test)], partial(at_arm, place, value))
                    if test(value):
                        return arms[place][1](names)
                raise node.blamed(unmatched(node, value))

            def at_arm(place: int, value: Any, test: Any) -> Any:
                return arms[place][1](names) if test(value) else from_arm(place + 1, value)

            return bind(outcomes, partial(from_arm, 0))

        return self._over(node.operands[:1], lookup)

    def _retry(self, node: Retry | Met) -> Computation:
        """To start again until the conditions hold is to take only the throws in which they do."""
        body, cache = self._compile(node.operands[0]), self._cache

        def retry(names: Names) -> Any:
            cache.has_looped = True
            found = Conditioned.of(body(names), Fraction(1))
            if found is UNMET:
                raise node.blamed("this condition can never hold")
            if isinstance(node, Retry):
                return found.outcome
            passes, throws = found.chance.as_integer_ratio()
            return mixed({t: w for t, w in ((True, passes), (False, throws - passes)) if w})

        return retry

    def _choice(self, judged: Choice, wanted: Choice) -> Computation:
        """The two differ where one field decides, and another is asked for."""
        nodes = [n for choice in (judged, wanted) for n in choice.operands[len(choice.domain) :]]
        cache, options = self._cache, {id(option): self._compile(option) for option in nodes}
        reads = {slot for option in nodes for slot in self._shaper.facts(option).reads}
        slots = sorted(reads - {wanted.slot} | {_DOMAIN})
        choose = self._remembered(partial(self._chosen, judged, wanted, options), slots)

        def choice(names: Names, outcomes: list[Any]) -> Any:
            def given(*domain: Any) -> Any:
                known = [v.read(EVERY_DIE) if isinstance(v, LazyPool) else v for v in domain]
                names[_DOMAIN] = tuple(known)
                return choose(names)

            cache.has_chosen = True
            return cache.bind(outcomes, given)

        return self._over(wanted.domain, choice)

    def _chosen(
        self, judged: Choice, wanted: Choice, options: dict[int, Computation], names: Names
    ) -> Any:
        def outcome(choice: Choice, candidate: Any) -> Any:
            names[choice.slot] = candidate
            return options[id(choice.option(candidate))](names)

        sign = 1 if wanted.is_best else -1
        try:
            candidates = wanted.candidates(*names[_DOMAIN])
        except DiceError as error:
            raise wanted.blamed(error) from None
        spend(8e-6 * len(candidates))
        found = [outcome(judged, candidate) for candidate in candidates]
        if judged is wanted and any(isinstance(each, Unknown) for each in found):
            return Decision(found, sign)
        place = first_best([moment(solve(each), 1) for each in found], sign)
        return found[place] if judged is wanted else outcome(wanted, candidates[place])
