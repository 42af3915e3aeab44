"""What the coach has to say about one decision, in any game."""

from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple

# The strategy's name in the audit.
PERFECT = "perfect play"
# Worths that differ by less than this share of their size are equal but for rounding.
_ROUNDING = 1e-9


class Unit(Enum):
    # The expected net win, in hundredths of a chip.
    CHIPS = "chips"
    # From 0 to 1.
    WIN_CHANCE = "chance of winning"
    # The expected final score.
    POINTS = "points"


class Choice(NamedTuple):
    # What `Round.act` takes.
    action: Any
    label: str
    # With perfect play from here on.
    worth: float
    # Counting from 0, the places of the dice that it keeps.
    places: tuple[int, ...] = ()


class Advice(NamedTuple):
    # The decision in a few words, such as "Hard 16 against a 10".
    situation: str
    unit: Unit
    # Every open action, the best first.
    choices: tuple[Choice, ...]

    @classmethod
    def ranking(cls, situation: str, unit: Unit, choices: Iterable[Choice]) -> "Advice":
        return cls(situation, unit, tuple(sorted(choices, key=lambda choice: -choice.worth)))

    @property
    def best(self) -> Choice:
        return self.choices[0]

    def choice(self, action: Any) -> Choice | None:
        return next((each for each in self.choices if each.action == action), None)

    def cost(self, choice: Choice) -> float:
        """What `choice` gives up against the best one."""
        shortfall = self.best.worth - choice.worth
        return shortfall if shortfall > _ROUNDING * max(abs(self.best.worth), 1) else 0.0
