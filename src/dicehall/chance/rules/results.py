"""The exact odds of each roll, stake and field of a rule."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import isinf
from random import Random
from typing import TYPE_CHECKING, Any

from dicehall.chance.faces import merged
from dicehall.chance.odds import Moments, Odds, RolledStake, listed_odds
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.engine import Engine
from dicehall.chance.rules.loops.listing import TAIL, listed
from dicehall.chance.rules.outcomes import Outcomes, Unknown
from dicehall.chance.rules.shaping import View
from dicehall.chance.weights import Weights
from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
    Fields,
    Given,
    Let,
    Several,
    Staked,
    Words,
)
from dicehall.dice.core.forms import Retry
from dicehall.dice.core.kinds import NUMBER, TRUTH, WORDS, Kind
from dicehall.dice.core.nodes import Dice, Node, Stake, walk
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.roll.metering import Names
from dicehall.dice.roll.rule_program import RuleProgram

if TYPE_CHECKING:
    from dicehall.chance.odds import Answer, FieldOdds

_MOST_TEMPLATES = 50
_FEW_TOTALS = 100

Wrap = Callable[[Node], Node]


class RuleOdds:
    """A rule that is compiled once, and may be asked at many values of its free slots."""

    def __init__(self, parsed: Parsed, rule: RuleProgram, cache: OddsCache) -> None:
        self._parsed, self._rule, self._cache = parsed, rule, cache
        self._engine = Engine(parsed.limits, cache)
        cache.count_compiled(len(rule.functions))
        self._rolls: list[tuple[str, Callable[[Names], FieldOdds]]] = []
        prepared = {}
        with deep_stack():
            rolls = _rolls(rule.tree, lambda node: node)
            for (node, within), kind, text in zip(
                rolls, rule.kinds, roll_texts(parsed), strict=True
            ):
                if (text, within) not in prepared:
                    prepared[text, within] = self._prepared(node, within, kind)
                self._rolls.append((text, prepared[text, within]))

    def answer(self, names: Names) -> Answer:
        cache = self._cache
        cache.tidy()
        try:
            with deep_stack():
                found = {roll: roll[1](names) for roll in dict.fromkeys(self._rolls)}
            # The limits on a whole roll are seen only by rolling it. But any loop may chance to
            # run past them, and a choice would be solved all over again.
            if not (cache.has_looped or cache.has_chosen):
                self._rule.roll(Random(0).getrandbits, dict(names))
        except DiceError as error:
            raise error.within(self._parsed.typed) from None
        return [(roll[0], found[roll]) for roll in self._rolls]

    def _prepared(self, node: Node, within: Wrap, kind: Kind) -> Callable[[Names], FieldOdds]:
        if isinstance(node, Staked):
            roll, target = node.operands
            check = Condition((target,), ">=" if node.goal == "over" else "<=")
            both = within(Fields((roll, target), ("roll", "target")))
            return partial(self._staked, node.goal, both, within(Compare((roll, check))))
        return partial(self._whole, within(node), kind)

    def _whole(self, node: Node, kind: Kind, names: Names) -> FieldOdds:
        condition = self._engine.condition(node, names)

        def odds_of(kind: Kind, view: View) -> FieldOdds:
            if isinstance(kind, tuple):
                return {name: odds_of(inner, (*view, name)) for name, inner in kind}
            odds = self._leaf(node, names, view, kind)
            stake = self._parsed.stake
            return odds.but(stake=stake, condition=condition) if stake or condition else odds

        return odds_of(kind, ())

    def _staked(self, goal: str, both: Node, success: Node, names: Names) -> Odds:
        engine = self._engine
        odds = self._leaf(both, names, ("roll",), NUMBER)
        odds = odds.but(condition=engine.condition(both, names))
        targets = Outcomes.of(engine.solved(both, names, ("target",))).weights
        if len(targets) == 1 and not isinstance(fixed := next(iter(targets)), Unknown):
            return odds.but(stake=Stake(goal, +fixed))
        made = Outcomes.of(engine.solved(success, names))
        return odds.but(stake=RolledStake(goal, Fraction(made.weights.get(1, 0), made.whole)))

    def _leaf(self, node: Node, names: Names, view: View, kind: Kind) -> Odds:
        outcome = self._engine.solved(node, names, view)
        if isinstance(outcome, Unknown):
            powers, low, high, *_ = outcome.solution
            mean, square = (Fraction(int(power.p), int(power.q)) for power in powers)
            ends = [end for end, bound in ((0, low), (-1, high)) if isinf(bound)]
            moments = Moments(mean, square - mean**2)
            return _with_tail(listed(outcome, TAIL), kind, self._rule, ends, moments)
        if self._cache.has_cut and kind is not TRUTH and self._engine.may_loop(node, view):
            return _with_tail(Outcomes.of(outcome), kind, self._rule)
        return odds_from(Outcomes.of(outcome).weights, kind, self._rule)


def rule_answer(parsed: Parsed, rule: RuleProgram, cache: OddsCache | None) -> Answer:
    return RuleOdds(parsed, rule, cache or OddsCache()).answer({})


def _rolls(node: Node, within: Wrap) -> Iterator[tuple[Node, Wrap]]:
    """Each roll, and what puts a node under the names and conditions that lead to it."""
    if isinstance(node, Let | Given | Retry):
        *head, last = node.operands
        yield from _rolls(last, lambda body: within(node.over((*head, body))))
    elif isinstance(node, Several):
        for roll in node.operands:
            yield from _rolls(roll, within)
    else:
        yield node, within


def _with_tail(
    tally: Outcomes,
    kind: Kind,
    rule: RuleProgram,
    ends: Sequence[int] = (0, -1),
    moments: Moments | None = None,
) -> Odds:
    """Leaves out the results at these ends, or the rarest words, while they come to under TAIL."""
    weights, left_out = dict(tally.weights), [0, 0]
    order = deque(sorted(weights, key=weights.__getitem__ if kind is WORDS else None))
    ends = ends[:1] if kind is WORDS else ends
    most = (tally.whole * TAIL.numerator - 1) // TAIL.denominator // len(ends)
    for end in ends:
        while left_out[end] + weights[order[end]] <= most:
            left_out[end] += weights.pop(order.pop() if end else order.popleft())
    if kind is WORDS:
        return odds_from(weights, kind, rule).but(unlisted=(0, left_out[0]))
    moments = moments or Moments.of(Weights.of(merged((+v, w) for v, w in tally.weights.items())))
    return odds_from(weights, kind, rule).but(unlisted=tuple(left_out), whole_moments=moments)


def roll_texts(parsed: Parsed) -> list[str]:
    return (parsed.rule and parsed.rule.texts) or [parsed.text]


def odds_from(weights: Mapping[Any, int], kind: Kind, rule: RuleProgram | None) -> Odds:
    if kind is NUMBER and len(weights) <= _FEW_TOTALS:
        return listed_odds(merged((+v, w) for v, w in weights.items()), None)
    if kind is not WORDS:
        return Odds(Weights.of(merged((+v, w) for v, w in weights.items())), is_truth=kind is TRUTH)
    assert rule is not None
    words = sorted(weights, key=written_order(rule))
    return Odds(Weights.run(0, 1, [weights[each] for each in words]), words=tuple(words))


@lru_cache(maxsize=8)
def written_order(rule: RuleProgram) -> Callable[[str], tuple[object, ...]]:
    """Outcomes are listed as their rule lists them, and those with numbers in them by number."""
    literals: dict[str, int] = {}
    templates: list[tuple[int, tuple[str, ...]]] = []
    nodes = (node for tree in (rule.tree, *(f.body for f in rule.functions)) for node in walk(tree))
    for node in nodes:
        term = node.template.example if isinstance(node, Computed) else node
        if isinstance(node, Words) and node.operands:
            templates.append((len(literals), node.pieces))
            literals[f"\0{len(literals)}"] = 0
        for words in term.words if isinstance(term, Dice) else getattr(node, "pieces", ())[:1]:
            literals.setdefault(words, len(literals))

    def order(words: str) -> tuple[object, ...]:
        fitting = (
            rank
            for rank, pieces in templates[:_MOST_TEMPLATES]
            if words.startswith(pieces[0]) and words.endswith(pieces[-1])
        )
        rank = literals[words] if words in literals else next(fitting, len(literals))
        parts = re.split(r"([0-9]{1,18})", words)
        return rank, [int(part) if place % 2 else part for place, part in enumerate(parts)]

    return order
