"""Running a function on every result of the dice that it is given for a number or a sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from dicehall.anydice.probes import Probe, Questions
from dicehall.anydice.values import Pool, Value, pool_of, total
from dicehall.anydice.watch import Watch
from dicehall.chance.budget import spend
from dicehall.chance.throws import count_throws, kinds_of_throw, sorted_throws
from dicehall.chance.variables import Mixture

# Fewer throws than this are quicker to list than to probe.
_FEW_THROWS = 30
_MOST_KINDS = 500_000
_LEAST_SECONDS_PER_CASE = 4e-7


class Cases(NamedTuple):
    """The values of one parameter, with their weights. They may be good for one pass only."""

    weighted: Iterable[tuple[Any, int]]
    size: int


class Numbers:
    """The cases of dice that are given for a number."""

    def __init__(self, pool: Pool) -> None:
        self._faces = pool.total.faces

    def cases(self) -> Cases:
        return Cases(self._faces.items(), len(self._faces))

    def is_settled(self) -> bool:
        return True


class Throws:
    """The cases of dice that are given for a sequence."""

    def __init__(self, pool: Pool, highest_first: bool, may_probe: bool) -> None:
        self._faces, self._dice = list(pool.die.faces.items()), pool.count
        # AnyDice goes up through the faces of a single die in either order.
        if highest_first and pool.count > 1:
            self._faces.reverse()
        self._size = count_throws(len(self._faces), pool.count)
        self._questions, self._asked = Questions(), 0
        # How many more probes may be run before listing every throw would have been as quick.
        self._allowance = self._size // 2 if may_probe and self._size > _FEW_THROWS else 0

    def cases(self) -> Cases:
        questions = self._questions
        self._asked = len(questions)
        if self._allowance and not questions.asks_everything:
            scores, most = list(questions.scores.values()), min(self._allowance, _MOST_KINDS)
            if kinds := kinds_of_throw(
                self._faces, self._dice, list(questions.places), scores, most
            ):
                self._allowance -= len(kinds)
                return Cases([(Probe(throw, questions), ways) for throw, ways in kinds], len(kinds))
        self._allowance = 0
        return Cases(sorted_throws(self._faces, self._dice), self._size)

    def is_settled(self) -> bool:
        """Whether the last cases were fine enough for all that has been asked."""
        return self._asked == len(self._questions)


Source: TypeAlias = Numbers | Throws


def expand(
    body: Callable[[], Value | None],
    variables: list[Any],
    fixed: Sequence[tuple[int, Value]],
    sources: dict[int, Source],
    watch: Watch,
) -> Pool:
    """The mixture of the body's results. `fixed` and `sources` fill slots of `variables`.

    A body can count its runs in an outer variable, so the order is AnyDice's: the first parameter
    changes fastest.
    """
    first, *later = sources
    later.reverse()
    while True:
        cases = {slot: source.cases() for slot, source in sources.items()}
        size = prod([each.size for each in cases.values()])
        spend(size * _LEAST_SECONDS_PER_CASE)
        inner = watch.over(*cases[first])
        if later:
            inner = list(inner)
        outer = product(*[watch.over(*cases[slot]) for slot in later])
        mixture, runs = Mixture(), 0
        numbers = mixture.numbers
        for others in watch.over(outer, size // cases[first].size):
            bound, factor = [*fixed], 1
            for slot, (value, weight) in zip(later, others, strict=True):
                bound.append((slot, value))
                factor *= weight
            for variables[first], weight in inner:
                for slot, value in bound:
                    variables[slot] = value
                result = body()
                if type(result) is int:
                    numbers[result] += weight * factor
                elif isinstance(result, Pool):
                    mixture.add(result.total, weight * factor)
                    watch.check()
                elif result is not None:
                    numbers[total(result)] += weight * factor
                if not (runs := runs + 1) & 0x3F:
                    watch.check()
        if all(source.is_settled() for source in sources.values()):
            return pool_of(mixture.mixed())
