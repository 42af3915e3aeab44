"""Learning what a function asks of a throw, so that it need not be run on every one.

A function that only counts the sixes of 30d6 has 31 cases, and not 324,632. It is run on one throw
of each kind that its questions so far can tell apart. Once a round raises no new question, every
throw of a kind must take the same path through the function, and so give the same result.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import TypeAlias

from dicehall.chance.throws import Throw

Score: TypeAlias = Callable[[int], int]


class Questions:
    """Each of `places` asks for the sum of the dice at some indices. A score is of every die."""

    def __init__(self) -> None:
        self.places: set[tuple[int, ...]] = set()
        self.scores: dict[Hashable, Score] = {}
        self.asks_everything = False

    def __len__(self) -> int:
        return len(self.places) + len(self.scores) + self.asks_everything


class Probe:
    """A sequence that notes what is asked of it. To iterate over it is to ask everything."""

    __slots__ = ("_questions", "_throw")

    def __init__(self, throw: Throw, questions: Questions) -> None:
        self._throw, self._questions = throw, questions

    def __len__(self) -> int:
        return len(self._throw)

    def __iter__(self) -> Iterator[int]:
        self._questions.asks_everything = True
        return iter(self._throw)

    def at(self, indices: tuple[int, ...]) -> int:
        self._questions.places.add(indices)
        return sum([self._throw[index] for index in indices])

    def scored(self, name: Hashable, score: Score) -> int:
        """Scores with the same name must be the same."""
        self._questions.scores[name] = score
        return sum(map(score, self._throw))
