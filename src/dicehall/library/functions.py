"""The library's functions. Each takes notation, Python syntax as text, or a Die."""

from __future__ import annotations

import random
from collections.abc import Callable
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from dicehall.dice import DiceError, Parsed, Roll, build, evaluate, methods, parse_text
from dicehall.library.expression import Die, wrap

if TYPE_CHECKING:
    from dicehall.chance.distribution import Distribution

MOST_COMBINATIONS = 2_000_000


def roll(expression: str | Die, *, rng: random.Random | None = None) -> Roll:
    """Roll once, drawing from `rng` or else from the `random` module."""
    if isinstance(expression, str):
        return evaluate(parse_text(expression), rng)
    if isinstance(expression, Die):
        return expression._rolled(rng)
    return evaluate(_parsed(expression), rng)


def parse(expression: str) -> Die:
    """The Die that some text describes."""
    return wrap(_parsed(expression))


def odds(expression: str | Die) -> Distribution:
    """The odds of every total: exact if that takes about ten seconds or less, else sampled."""
    from dicehall.chance.distribution import distribution_of

    return distribution_of(_parsed(expression))


def combine(function: Callable[..., int], *rolls: str | Die | int | Distribution) -> Distribution:
    """The exact odds of `function(a, b, ...)`, where each argument is one roll's total."""
    from dicehall.chance.distribution import Distribution
    from dicehall.chance.faces import merged
    from dicehall.chance.weights import Weights

    names, tables = [], []
    for each in rolls:
        name, weights = _exact_weights(each)
        names.append(name)
        tables.append(weights)
        if prod(map(len, tables)) > MOST_COMBINATIONS:
            raise DiceError(f"too many combinations of totals: the limit is {MOST_COMBINATIONS:,}")
    results = (
        methods.whole(function(*totals), "each result of the function")
        for totals in product(*tables)
    )
    ways = map(prod, product(*(table.values() for table in tables)))
    called = f"{getattr(function, '__name__', 'function')}({', '.join(names)})"
    return Distribution(Weights.of(merged(zip(results, ways, strict=True))), called)


def _exact_weights(each: str | Die | int | Distribution) -> tuple[str, dict[int, int]]:
    from dicehall.chance.distribution import Distribution
    from dicehall.chance.exact import plan_exact
    from dicehall.chance.plan import TooCostlyError

    if isinstance(each, Distribution):
        if not each.exact:
            raise DiceError(f"{each.expression} was sampled, and combine() is always exact")
        return each.expression, dict(each._weighted())
    parsed = _parsed(each)
    try:
        return parsed.text, dict(plan_exact(parsed.tree).run().items())
    except TooCostlyError:
        raise DiceError(f"{parsed.text} is too large to work out exactly") from None


def _parsed(expression: object) -> Parsed:
    if isinstance(expression, str):
        return parse_text(expression)
    if isinstance(expression, Die):
        return expression._parsed
    if isinstance(expression, int):
        return Parsed(build.integer(expression))
    raise DiceError(f"expected dice notation or a Die, not {type(expression).__name__}")
