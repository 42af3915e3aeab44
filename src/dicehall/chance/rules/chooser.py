"""The exact mean of each option of a choice, which the evaluator needs to roll `best`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from threading import Lock
from typing import Any

from dicehall.chance.budget import TooCostlyError, budget
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.engine import Engine
from dicehall.dice.core.forms import Choice
from dicehall.dice.core.limits import Limits
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.metering import Names

_SECONDS = 5.0


class Chooser:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # Threads share a rule, and so its chooser.
        self._lock = Lock()
        self._forget()

    def _forget(self) -> None:
        self._cache = OddsCache()
        self._engine = Engine(self._limits, self._cache)

    def begin(self) -> None:
        """All the choices of one roll share one budget."""
        with self._lock:
            self._budget = budget(_SECONDS)
            self._cache.tidy()

    def means(self, choice: Choice, names: Names, candidates: Sequence[Any]) -> list[Fraction]:
        with self._lock, self._budget:
            try:
                return self._engine.means(choice, names, candidates)
            except (TooCostlyError, RecursionError, OverflowError):
                # With the part that was done, the same roll might be solved at a second try.
                self._forget()
                raise DiceError(f"this {choice.word} takes too long to work out exactly") from None
