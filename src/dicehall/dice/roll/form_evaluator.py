"""The evaluator's part for conditions, choices, decks and `each`."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from dicehall.dice.core.constructs import Given
from dicehall.dice.core.forms import Choice, Deck, Draw, Each, Retry, check_draw, deck_size
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.pools import Pool
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.choosing import Chooser, Decision, decided, new_chooser
from dicehall.dice.roll.decks import dealer_of, deck_of
from dicehall.dice.roll.metering import MeteredCompiler, Names, RuleLog, last_values, steps_of

if TYPE_CHECKING:
    from dicehall.dice.roll.evaluator import Program

_CANNOT_HOLD = "this condition is false, and starting again would roll nothing that could change it"


class _Unmet(Exception):
    """A Given, which is the argument, was false."""


class FormCompiler(MeteredCompiler):
    def _each(self, node: Each) -> Program:
        (pool, item), steps = self.operands(node), steps_of(node.operands[1])

        def each(log: RuleLog, names: Names) -> Pool:
            values, results = pool(log, names).values, []
            self.spend(log, len(values) * steps, node)
            for names[node.slot] in values:
                results.append(item(log, names))
            return Pool.of(results)

        return each

    def _deck(self, node: Deck) -> Program:
        operands = self.operands(node)

        def deck(log: RuleLog, names: Names) -> Pool:
            copies, *numbers = [operand(log, names) for operand in operands]
            try:
                term = node.term if isinstance(node.term, Dice) else node.term.fill(tuple(numbers))
                self.spend(log, deck_size(term, copies, self.limits) + len(term.faces), node)
            except DiceError as error:
                raise node.blamed(error.message) from None
            return deck_of(term, int(copies))

        return deck

    def _draw(self, node: Draw) -> Program:
        count, source = self.operands(node)

        def draw(log: RuleLog, names: Names) -> Pool:
            wanted, pool = int(count(log, names)), source(log, names)
            try:
                check_draw(wanted, len(pool))
            except DiceError as error:
                raise node.blamed(error) from None
            self.spend(log, 2 * len(pool) + 20 * wanted, node)
            self.logged(log, node, dealer_of(pool.values, node.of_words, wanted), wanted, wanted)
            return Pool.of(last_values(log))

        return draw

    def _given(self, node: Given) -> Program:
        condition, body = self.operands(node)

        def given(log: RuleLog, names: Names) -> Any:
            if not condition(log, names):
                raise _Unmet(node)
            return body(log, names)

        return given

    def _retry(self, node: Retry) -> Program:
        body, steps = self.compile(node.operands[0]), steps_of(node.operands[0])

        def retry(log: RuleLog, names: Names) -> Any:
            mark, failures, unmet = log.mark(), 0, node
            while True:
                try:
                    self.spend(log, steps * bool(failures), node)
                    value = body(log, names)
                except _Unmet as failure:
                    unmet, failures = failure.args[0], failures + 1
                    if len(log) == mark[0]:
                        raise unmet.blamed(_CANNOT_HOLD) from None
                    log.rewind(mark)
                except DiceError:
                    if failures > 9 and (
                        log.steps > self.limits.steps or log.draws > self.limits.draws
                    ):
                        raise unmet.blamed(
                            f"this condition failed {failures:,} times running, "
                            "so it is impossible or too rare to roll"
                        ) from None
                    raise
                else:
                    log.noted(lambda: failures)  # noqa: B023
                    return value

        return retry

    @cached_property
    def chooser(self) -> Chooser:
        return new_chooser(self.limits)

    def _choice(self, node: Choice) -> Program:
        programs = dict(zip(map(id, node.operands), self.operands(node), strict=True))
        domain = [programs[id(operand)] for operand in node.domain]

        def choose(log: RuleLog, names: Names) -> Any:
            def decide() -> Decision:
                if not log.has_chosen:
                    log.has_chosen = True
                    self.chooser.begin()
                return decided(node, candidates, self.chooser.means(node, names, candidates))

            values = [operand(log, names) for operand in domain]
            try:
                candidates = node.candidates(*values)
                size = sum([len(value) for value in values if type(value) is Pool])
                self.spend(log, len(candidates) * (10 + size), node)
                decision = log.noted(decide)
            except DiceError as error:
                raise node.blamed(error) from None
            names[node.slot] = chosen = candidates[decision.chosen.place]
            return programs[id(node.option(chosen))](log, names)

        return choose
