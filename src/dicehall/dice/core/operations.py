"""What each Operation computes from the values of its operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import Any

from dicehall.dice.core.pools import (
    ANY_DIE,
    AnyPool,
    Matched,
    Only,
    Pool,
    Predicate,
    Ranked,
    Scoring,
    Sets,
    Straight,
)
from dicehall.dice.core.steps import Keep
from dicehall.dice.errors import DiceError

_MATCHED, _STRAIGHT = Matched(), Straight()
_only, _sets = lru_cache(maxsize=256)(Only), lru_cache(maxsize=256)(Sets)


@lru_cache(maxsize=1024)
def _ranked(*turns: tuple[str, int]) -> Ranked:
    return Ranked(Keep(turns))


def _keep(rule: str, pool: AnyPool, amount: int = 1) -> AnyPool:
    if amount < 0:
        raise DiceError(f"the number of dice to keep or drop cannot be negative, as {amount} is")
    return pool.select(_ranked((rule, amount)))


def _nth(pool: AnyPool, place: int) -> int:
    return pool.select(_ranked(("dh", place - 1), ("kh", 1))).total() if place > 0 else 0


def _remainder(left: int, right: int) -> int:
    if right == 0:
        raise DiceError("this divides by zero")
    return left % right


def _count(pool: AnyPool, test: Predicate = ANY_DIE) -> int:
    return pool.tally(test)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "count": _count,
    "only": lambda pool, test: pool.select(_only(test)),
    "highest": partial(_keep, "kh"),
    "lowest": partial(_keep, "kl"),
    "nth": _nth,
    "matched": lambda pool: pool.select(_MATCHED),
    "straight": lambda pool: pool.select(_STRAIGHT),
    "sets": lambda pool, size: pool.select(_sets(size)),
    "without": lambda pool, other: pool.without(other),
    "pool": lambda *pools: reduce(lambda pool, other: pool.joined(other), pools),
    "mod": _remainder,
    # Braces, and the modifiers that may follow them. In "csf" the last test is for failures.
    "{}": lambda *totals: Pool.of(totals),
    **{rule: partial(_keep, rule) for rule in ("kh", "kl", "dh", "dl")},
    "cs": lambda pool, *tests: pool.tally(Scoring(tests, ())),
    "csf": lambda pool, *tests: pool.tally(Scoring(tests[:-1], tests[-1:])),
    # From one kind to another, where the resolver finds a need. The odds may hold a total already.
    "total": lambda pool: pool if isinstance(pool, int) else pool.total(),
    "said": lambda pool: ", ".join(filter(None, reversed(pool.shown()))),
    "one": lambda words: Pool.of([words]),
    "yes": lambda truth: "yes" if truth else "no",
    "text": lambda number: str(int(number)),
}
