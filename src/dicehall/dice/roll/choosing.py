"""Making a choice as a roll goes. The means that decide it come from a Chooser."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from dicehall.dice.core.forms import Choice
from dicehall.dice.core.limits import Limits

if TYPE_CHECKING:
    from fractions import Fraction


class Chooser(Protocol):
    def begin(self) -> None:
        """Called before the first choice of each roll."""

    def means(
        self, choice: Choice, names: dict[int, Any], candidates: Sequence[Any]
    ) -> list[Fraction]:
        """The exact mean of each candidate. Raises DiceError if they are out of reach."""


def new_chooser(limits: Limits) -> Chooser:
    """The top of the package supplies it, so that no caller of `evaluate` has to."""
    chooser: Chooser = sys.modules["dicehall"]._chooser(limits)
    return chooser


class Rated(NamedTuple):
    """A candidate, its place among them, and its mean."""

    place: int
    candidate: Any
    mean: Fraction


class Decision(NamedTuple):
    chosen: Rated
    runner_up: Rated | None


def decided(choice: Choice, candidates: Sequence[Any], means: list[Fraction]) -> Decision:
    # The sort is stable, also in reverse, so the first of equals wins.
    places = sorted(range(len(means)), key=means.__getitem__, reverse=choice.is_best)
    first, *others = [Rated(place, candidates[place], means[place]) for place in places[:2]]
    return Decision(first, others[0] if others else None)
