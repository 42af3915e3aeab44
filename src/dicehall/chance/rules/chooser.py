"""The exact mean of each option of a choice, which the evaluator needs to roll `best`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.engine import Engine
from dicehall.dice.core.forms import Choice
from dicehall.dice.core.limits import Limits
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.rule_evaluator import Names


class Chooser:
    def __init__(self, limits: Limits) -> None:
        self._engine = Engine(limits, OddsCache())

    def begin(self) -> None:
        """All the choices of one roll share its time."""
        self._budget = budget(MAX_SECONDS)

    def means(self, choice: Choice, names: Names, candidates: Sequence[Any]) -> list[Fraction]:
        try:
            with self._budget:
                return self._engine.means(choice, names, candidates)
        except (TooCostlyError, RecursionError):
            raise DiceError(f"this {choice.word} takes too long to work out exactly") from None
