"""The odds of each roll, stake and field of a rule: exact, or sampled through the evaluator."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from random import Random
from time import monotonic
from typing import TYPE_CHECKING, Any

from dicehall.chance.budget import TooCostlyError
from dicehall.chance.faces import merged
from dicehall.chance.odds import Odds, RolledStake
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.engine import Engine
from dicehall.chance.rules.shaping import View
from dicehall.chance.weights import Weights
from dicehall.dice import DiceError, Parsed, evaluate
from dicehall.dice.core.constructs import Compare, Computed, Condition, Let, Several, Staked, Words
from dicehall.dice.core.forms import Retry
from dicehall.dice.core.kinds import NUMBER, TRUTH, WORDS, Kind
from dicehall.dice.core.nodes import Dice, Node, Stake, walk
from dicehall.dice.core.ranges import Range
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.roll.roll import steps_taken
from dicehall.dice.roll.rule_program import RuleProgram

if TYPE_CHECKING:
    from dicehall.chance.odds import Answer, FieldOdds

_MOST_SAMPLES = 100_000
# Steps and dice over all samples, which makes the size of a sample the same on any machine.
_WORK = 2_000_000
_MOST_TEMPLATES = 50

Wrap = Callable[[Node], Node]


def rule_answer(parsed: Parsed, rule: RuleProgram, cache: OddsCache | None) -> Answer:
    # The limits on a whole roll are seen only by rolling it.
    evaluate(parsed, Random(0))
    cache = cache or OddsCache()
    cache.tidy()
    engine, found = Engine(parsed.limits, cache), {}

    def odds_of(node: Node, kind: Kind, view: View = ()) -> FieldOdds:
        if isinstance(kind, tuple):
            return {name: odds_of(node, inner, (*view, name)) for name, inner in kind}
        return _odds(engine.tally(node, view).weights, kind, rule).but(stake=parsed.stake)

    def staked(node: Staked, within: Wrap) -> Odds:
        roll, target = node.operands
        odds, targets = (
            _odds(engine.tally(within(roll)).weights, NUMBER, rule),
            engine.tally(within(target)),
        )
        if len(targets.weights) == 1:
            return odds.but(stake=Stake(node.goal, +next(iter(targets.weights))))
        check = Condition((target,), ">=" if node.goal == "over" else "<=")
        made = engine.tally(within(Compare((roll, check))))
        return odds.but(stake=RolledStake(node.goal, Fraction(made.weights.get(1, 0), made.whole)))

    answer: Answer = []
    try:
        with deep_stack():
            rolls = _rolls(rule.tree, lambda node: node)
            for (node, within), kind, text in zip(rolls, rule.kinds, _texts(parsed), strict=True):
                if (text, within) not in found:
                    found[text, within] = (
                        staked(node, within)
                        if isinstance(node, Staked)
                        else odds_of(within(node), kind)
                    )
                answer.append((text, found[text, within]))
    except DiceError as error:
        raise error.within(parsed.typed) from None
    return answer


def _rolls(node: Node, within: Wrap) -> Iterator[tuple[Node, Wrap]]:
    """Each roll, and what puts a node under the names that lead to it."""
    if isinstance(node, Let):
        yield from _rolls(
            node.operands[1], lambda body: within(node.over((node.operands[0], body)))
        )
    elif isinstance(node, Retry):
        raise TooCostlyError
    elif isinstance(node, Several):
        for roll in node.operands:
            yield from _rolls(roll, within)
    else:
        yield node, within


def _texts(parsed: Parsed) -> list[str]:
    return (parsed.rule and parsed.rule.texts) or [parsed.text]


def sampled_answer(parsed: Parsed, deadline: float) -> Answer:
    """The stream is fixed, so a question has one answer unless the deadline cuts it short."""
    rule, rng, work, made = parsed.rule, Random(0), 0, 0
    kinds = rule.kinds if rule else [NUMBER]
    seen: list[dict[View, Counter[Any]]] = [{} for _ in kinds]
    stakes: list[Counter[tuple[Stake, bool]]] = [Counter() for _ in kinds]
    while (
        made < _MOST_SAMPLES
        and (made % 100 or work < _WORK)
        and (made < 2 or monotonic() < deadline)
    ):
        whole = evaluate(parsed, rng)
        for roll, tallies, results in zip(whole.rolls or [whole], seen, stakes, strict=True):
            for view, value in _leaves(roll.result):
                tallies.setdefault(view, Counter())[value] += 1
            if roll.target is not None:
                results[Stake(str(roll.goal), roll.target), bool(roll.success)] += 1
        made, work = made + 1, work + steps_taken(whole)

    def odds_of(tallies: dict[View, Counter[Any]], kind: Kind, view: View = ()) -> FieldOdds:
        if isinstance(kind, tuple):
            return {name: odds_of(tallies, inner, (*view, name)) for name, inner in kind}
        odds = _odds(tallies[view], kind, rule)
        span = None if view or len(kinds) > 1 or kind is WORDS else parsed.extent.range
        return odds.but(sampled_within=span or Range.around(t for t, _ in odds.weights.items()))

    answer: Answer = []
    for text, kind, tallies, results in zip(_texts(parsed), kinds, seen, stakes, strict=True):
        odds = odds_of(tallies, kind)
        if results and isinstance(odds, Odds):
            first, *others = {stake for stake, _ in results}
            wins = sum(times for (_, success), times in results.items() if success)
            odds = odds.but(
                stake=RolledStake(first.goal, Fraction(wins, made)) if others else first
            )
        answer.append((text, odds))
    return answer


def _leaves(result: object, view: View = ()) -> Iterator[tuple[View, object]]:
    if not isinstance(result, dict):
        yield view, result
        return
    for name, inner in result.items():
        yield from _leaves(inner, (*view, name))


def _odds(weights: Mapping[Any, int], kind: Kind, rule: RuleProgram | None) -> Odds:
    if kind is not WORDS:
        return Odds(Weights.of(merged((+v, w) for v, w in weights.items())), is_truth=kind is TRUTH)
    assert rule is not None
    words = sorted(weights, key=_written_order(rule))
    return Odds(Weights.run(0, 1, [weights[each] for each in words]), words=tuple(words))


def _written_order(rule: RuleProgram) -> Callable[[str], tuple[object, ...]]:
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
