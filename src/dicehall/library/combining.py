"""The exact odds of a Python function of some rolls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import Any

from dicehall.chance.faces import merged
from dicehall.chance.odds import Odds
from dicehall.chance.rules.outcomes import Mixer, Outcomes
from dicehall.chance.weights import Weights
from dicehall.dice import DiceError
from dicehall.dice.syntax import methods
from dicehall.library.distribution import Distribution
from dicehall.library.expression import Die

MOST_COMBINATIONS = 20_000_000

ResultWeights = dict[Any, int]


def combined(
    function: Callable[..., object],
    rolls: Sequence[object],
    odds: Callable[[Any], Distribution],
) -> Distribution:
    def exactly(roll: object) -> Distribution:
        found = odds(roll)
        if found.exact and found.tail:
            raise DiceError(f"{found.expression} has results without end, and combine() needs all")
        if found.exact:
            return found
        if isinstance(roll, Distribution):
            how = "sampled" if roll.samples else "rounded"
            raise DiceError(f"{roll.expression} was {how}, and combine() is always exact")
        raise DiceError(f"{found.expression} is too large to work out exactly")

    def applied(*tables: ResultWeights) -> ResultWeights:
        if prod(map(len, tables)) > MOST_COMBINATIONS:
            raise DiceError(f"too many combinations of totals: the limit is {MOST_COMBINATIONS:,}")
        mixer = Mixer()
        for result, weight in _results(function, tables).items():
            is_roll = isinstance(result, Die | Distribution)
            mixer.add(Outcomes(dict(exactly(result)._weighted())) if is_roll else result, weight)
        return Outcomes.of(mixer.mixed()).weights

    found = list(map(exactly, rolls))
    tables = [dict(each._weighted()) for each in found]
    # These two give the same answer when taken two rolls at a time.
    in_pairs = function in (min, max) and len(tables) > 2
    weights = reduce(applied, tables) if in_pairs else applied(*tables)
    names = ", ".join(each.expression for each in found)
    called = f"{getattr(function, '__name__', 'function')}({names})"
    return Distribution([(called, _odds(weights))], called)


def _results(function: Callable[..., object], tables: Sequence[ResultWeights]) -> ResultWeights:
    """The last roll's weights are added up before the others' are multiplied in."""
    if not tables:
        return {_checked(function()): 1}
    *outer, inner = tables
    results: ResultWeights = {}
    for totals, weights in zip(product(*outer), product(*(t.values() for t in outer)), strict=True):
        factor = prod(weights)
        own = merged([(_checked(function(*totals, last)), w) for last, w in inner.items()])
        for result, weight in own.items():
            results[result] = results.get(result, 0) + weight * factor
    return results


def _checked(result: object) -> object:
    if type(result) is int or isinstance(result, str | Die | Distribution):
        return result
    return methods.whole(result, "each result of the function, unless it is words or a roll,")


def _odds(weights: ResultWeights) -> Odds:
    words = [result for result in weights if isinstance(result, str)]
    if not words:
        methods.whole(max(map(abs, weights)), "")
        return Odds(Weights.of(weights))
    if len(words) < len(weights):
        raise DiceError("the function gives both words and numbers; it must keep to one kind")
    return Odds(Weights.run(0, 1, list(weights.values())), words=tuple(words))
