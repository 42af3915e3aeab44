"""The library's functions. A roll is notation, Python syntax as text, a Die or a Distribution."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from dicehall.dice import DiceError, Parsed, Roll, evaluate, parse_text
from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.parser import DIALECTS, dialect_named
from dicehall.dice.syntax import build
from dicehall.library.expression import Die, wrap

if TYPE_CHECKING:
    from dicehall.library.distribution import Distribution
    from dicehall.library.rules import Rules

Rollable: TypeAlias = "str | Die | Distribution"
Values: TypeAlias = "Mapping[str, int | Rollable]"

_MOST_SECONDS = 86_400


def roll(
    expression: Rollable,
    *,
    rng: random.Random | None = None,
    rules: Rules | None = None,
    values: Values | None = None,
    limits: Limits | None = None,
    dialect: str = "dicehall",
) -> Roll:
    """Roll once, drawing from `rng` or else from the `random` module."""
    if isinstance(expression, str) and rules is None and values is None and limits is None:
        if dialect == "dicehall":
            return evaluate(parse_text(expression), rng)
        if dialect in DIALECTS:
            return evaluate(parse_text(expression, None, USUAL, dialect), rng)
    parsed = parsed_roll(expression, rules, values, limits, dialect)
    return expression._rolled(rng, parsed) if isinstance(expression, Die) else evaluate(parsed, rng)


def parse(
    expression: Rollable,
    *,
    rules: Rules | None = None,
    values: Values | None = None,
    limits: Limits | None = None,
    dialect: str = "dicehall",
) -> Die:
    """The Die that some text describes. It keeps its `limits`, as does any Die made from it."""
    return wrap(parsed_roll(expression, rules, values, limits, dialect))


def odds(
    expression: Rollable,
    *,
    rules: Rules | None = None,
    values: Values | None = None,
    limits: Limits | None = None,
    dialect: str = "dicehall",
    seconds: float = 10,
) -> Distribution:
    """The odds of every result: exact if that takes about `seconds` or less, else sampled."""
    from dicehall.library.distribution import Distribution, distribution_of

    if isinstance(expression, Distribution):
        return expression
    return distribution_of(
        parsed_roll(expression, rules, values, limits, dialect), checked_seconds(seconds)
    )


async def odds_async(
    expression: Rollable,
    *,
    rules: Rules | None = None,
    values: Values | None = None,
    limits: Limits | None = None,
    dialect: str = "dicehall",
    seconds: float = 10,
) -> Distribution:
    """`odds`, worked out in another process. Cancelling it ends that process."""
    from dicehall.library.awaiting import awaited
    from dicehall.library.distribution import Distribution

    if isinstance(expression, Distribution):
        return expression
    return await awaited(
        parsed_roll(expression, rules, values, limits, dialect), checked_seconds(seconds)
    )


def anydice_odds(text: str, *, seconds: float = 10) -> list[tuple[str, Distribution]]:
    """The name and the exact odds of each output of an AnyDice program."""
    from dicehall.anydice.interpreter import run
    from dicehall.dice.syntax.rule_files import source_of
    from dicehall.library.distribution import Distribution

    if not isinstance(text, str):
        raise DiceError(f"expected the text of a program, not {type(text).__name__}")
    outputs, _ = run(source_of(text), checked_seconds(seconds))
    return [(name, Distribution([(name, odds)], name)) for name, odds in outputs]


def combine(function: Callable[..., int | Rollable], *rolls: int | Rollable) -> Distribution:
    """The exact odds of `function(a, b, ...)`, where each argument is one roll's result.

    The function may return a number, words, or another roll as a Die or a Distribution.
    """
    from dicehall.library.combining import combined

    return combined(function, rolls, odds)


def checked_seconds(seconds: object) -> float:
    if not isinstance(seconds, int | float) or not 0 < seconds <= _MOST_SECONDS:
        raise DiceError(f"seconds is a number above 0, and at most {_MOST_SECONDS:,}")
    return seconds


def parsed_roll(
    expression: object,
    rules: Rules | None,
    values: Values | None,
    limits: Limits | None,
    dialect: str,
) -> Parsed:
    if limits is not None and not isinstance(limits, Limits):
        raise DiceError("limits takes Limits, as in limits=Limits(dice=100)")
    dialect = dialect_named(dialect)
    if isinstance(expression, str):
        if rules is None and not values:
            return parse_text(expression, None, limits or USUAL, dialect)
        from dicehall.library.rules import scope_of

        return parse_text(expression, scope_of(rules, values), limits or USUAL, dialect)
    if isinstance(expression, int):
        return Parsed(build.integer(expression), limits=limits or USUAL)
    if not hasattr(expression, "_as_parsed"):
        raise DiceError(f"expected dice notation or a Die, not {type(expression).__name__}")
    parsed: Parsed = expression._as_parsed()
    if limits is None or limits == parsed.limits:
        return parsed
    tree, stake, comment, scope = parsed.tree, parsed.stake, parsed.comment, parsed.scope
    return Parsed(tree, stake, comment, scope, limits, parsed.typed, parsed.hints, parsed.dialect)
