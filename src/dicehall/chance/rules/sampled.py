"""The odds of whatever cannot be rolled in bulk, sampled through the evaluator."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any

from dicehall.chance.cap import SHOWS_IN_A_SAMPLE
from dicehall.chance.odds import Odds, RolledStake
from dicehall.chance.rules.results import odds_from, roll_texts
from dicehall.chance.rules.shaping import View
from dicehall.dice import Parsed, evaluate
from dicehall.dice.core.kinds import NUMBER, WORDS, Kind
from dicehall.dice.core.nodes import Stake
from dicehall.dice.core.ranges import Range

if TYPE_CHECKING:
    from dicehall.chance.odds import Answer, FieldOdds
    from dicehall.chance.sample_size import SampleSize


def sampled_answer(parsed: Parsed, size: SampleSize) -> Answer:
    rule, rng = parsed.rule, Random(0)
    kinds = rule.kinds if rule else [NUMBER]
    seen: list[dict[View, Counter[Any]]] = [defaultdict(Counter) for _ in kinds]
    stakes: list[Counter[tuple[Stake, bool]]] = [Counter() for _ in kinds]
    made = capped = distinct = 0
    while size.wanted(made, distinct):
        whole = evaluate(parsed, rng)
        for roll, tallies, results in zip(whole.rolls or [whole], seen, stakes, strict=True):
            for view, value in _leaves(roll.result):
                distinct += value not in tallies[view]
                tallies[view][value] += 1
            if roll.target is not None:
                results[Stake(str(roll.goal), roll.target), bool(roll.success)] += 1
        made, capped = made + 1, capped + whole.capped

    def odds_of(tallies: dict[View, Counter[Any]], kind: Kind, view: View = ()) -> FieldOdds:
        if isinstance(kind, tuple):
            return {name: odds_of(tallies, inner, (*view, name)) for name, inner in kind}
        odds = odds_from(tallies[view], kind, rule)
        span = None if view or len(kinds) > 1 or kind is WORDS else parsed.extent.range
        return odds.but(
            sampled_within=span or Range.around(t for t, _ in odds.weights.items()),
            capped=capped > SHOWS_IN_A_SAMPLE * made,
        )

    answer: Answer = []
    for text, kind, tallies, results in zip(roll_texts(parsed), kinds, seen, stakes, strict=True):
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
