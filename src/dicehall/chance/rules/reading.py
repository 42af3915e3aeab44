"""Running a body on pools that have not been rolled, for each way that its readings can come out.

The throws are split as a decision tree is: a set of them is divided only by a reading that the body
asks for there. Sets that have had the same readings are kept together, and share their joint odds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any, NamedTuple

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, paced, spend, spent
from dicehall.chance.rules.lazy_pool import (
    UNREAD,
    Best,
    Binding,
    Derived,
    HandKey,
    Lowest,
    Reading,
    Unread,
)
from dicehall.chance.rules.outcomes import Mixer, Outcomes
from dicehall.chance.weights import multisets
from dicehall.dice.errors import DiceError

# With more readings than this, listing the dice themselves is the cheaper way to all of them.
_MOST_READINGS = 16
# After this many splits, the work so far is set against that of listing the dice.
_FEW_SPLITS = 6
# If this many sets all ask for one reading, the others like them are split without being asked.
_PROBES = 5
# One guess is large, so that a test against a high target is seen to go both ways.
_LONGEST_ROW, _GUESSES = 4, (0, 1, 5, 25)
# The least that a body takes.
RUN_SECONDS = 4e-6
_BYTES_PER_THROW = 300

# The value of each reading, and the weight of the throws that give them.
Throws = tuple[tuple[Any, ...], int]


class TooManyReadingsError(Exception):
    pass


class _Part(NamedTuple):
    """Readings that share dice: their sources, their places among all, and their whole weight."""

    sources: frozenset[object]
    places: tuple[int, ...]
    whole: int


class _Branch(NamedTuple):
    readings: tuple[Reading, ...]
    parts: tuple[_Part, ...]
    throws: list[Throws]


class Reader:
    """`joint` gives the joint odds of some readings, and `run` runs the body.

    `start`, if there is one, runs as much of the body as comes before it rolls any dice.
    """

    def __init__(
        self,
        binding: Binding,
        joint: Callable[[list[Reading]], Outcomes],
        run: Callable[[], Any],
        start: Callable[[], Any] | None,
        may_give_up: bool,
    ) -> None:
        self._start = start
        self._binding, self._joint, self._run = binding, joint, run
        self._may_give_up = may_give_up
        self._splits, self._seconds = 0, 0.0
        self._sources: set[Any] = set()

    def outcome(self) -> Any:
        """Raises TooManyReadingsError, if it may give up, once listing the dice would cost less."""
        try:
            return self._run()
        except Unread as unread:
            if (first := unread.reading).pool.binding is not self._binding:
                raise
        root, mixers = _Branch((), (), [((), 1)]), dict[int, Mixer]()
        waiting = [self._split(root, root.throws, first)]
        try:
            while waiting:
                branch = waiting.pop()
                mixer = mixers.setdefault(prod([part.whole for part in branch.parts]), Mixer())
                for reading, throws in self._try(branch, mixer).items():
                    waiting.append(self._split(branch, throws, reading))
        finally:
            self._know(())
        mixers = {whole: mixer for whole, mixer in mixers.items() if mixer.cases}
        common, (whole, mixer) = lcm(*mixers), mixers.popitem()
        if mixers:
            mixers[whole], mixer = mixer, Mixer()
        for whole, other in mixers.items():
            for outcome, weight in other.cases.items():
                mixer.add(outcome, weight * (common // whole))
        return mixer.mixed()

    def _know(self, readings: tuple[Reading, ...]) -> None:
        for reading in self._binding.readings:
            reading.value = UNREAD
        self._binding.readings = readings

    def _try(self, branch: _Branch, mixer: Mixer) -> dict[Reading, list[Throws]]:
        """Gives the throws that need another reading, under that."""
        readings, throws, run = branch.readings, branch.throws, self._run
        wanting: dict[Reading, list[Throws]] = {}
        self._know(readings)
        # The first few are spread over the list, since neighbours are alike.
        for place in range(_PROBES * (len(throws) > _PROBES)):
            other = (len(throws) - 1) * place // (_PROBES - 1)
            throws[place], throws[other] = throws[other], throws[place]
        for done, each in enumerate(paced(throws, len(throws), 1e-6)):
            if done == _PROBES and [len(asking) for asking in wanting.values()] == [done]:
                return dict.fromkeys(wanting, throws)
            if done & 0x3FFF == 0x3FFF and mixer.bytes > MAX_BYTES / 4:
                raise TooCostlyError
            for reading, value in zip(readings, each[0], strict=False):
                reading.value = value
            try:
                mixer.add(run(), each[1])
            except Unread as unread:
                if unread.reading.pool.binding is not self._binding:
                    raise
                spend(3 * RUN_SECONDS)
                wanting.setdefault(unread.reading, []).append(each)
        spend(RUN_SECONDS * len(throws))
        self._seconds += RUN_SECONDS * len(throws)
        return wanting

    def _split(self, branch: _Branch, throws: list[Throws], reading: Reading) -> _Branch:
        self._consider_listing(branch, reading)
        new = self._in_a_row(branch.readings, throws[0][0], reading)
        own = frozenset().union(*map(_sources, new))
        shared = [part for part in branch.parts if part.sources & own]
        places = tuple(sorted([place for part in shared for place in part.places]))
        before = spent()
        joint = self._joint([*[branch.readings[place] for place in places], *new])
        spend(3e-5 + joint.pass_seconds * 3)
        self._seconds += spent() - before
        # By the values of the earlier readings: the values of the new ones, with their weight.
        rows: dict[tuple[Any, ...], list[Throws]] = {}
        for values, weight in joint.weights.items():
            rows.setdefault(values[: len(places)], []).append((values[len(places) :], weight))
        # What the earlier readings alone gave those values, which the new weights replace.
        scale = Fraction(prod([part.whole for part in shared]), joint.whole)
        olds = {
            key: sum([weight for _, weight in row]) * scale.numerator // scale.denominator
            for key, row in rows.items()
        }
        keys = [tuple([values[place] for place in places]) for values, _ in throws]
        size = sum([len(rows[key]) for key in keys])
        if size * _BYTES_PER_THROW > MAX_BYTES / 2:
            raise TooCostlyError
        spend(1e-6 * len(keys) + 5e-7 * size)
        divided = [
            (values + more, rest * share)
            for (values, weight), key in zip(throws, keys, strict=True)
            for rest in [weight // olds[key]]
            for more, share in rows[key]
        ]
        sources = own.union(*[part.sources for part in shared])
        readings = (*branch.readings, *new)
        part = _Part(sources, (*places, *range(len(branch.readings), len(readings))), joint.whole)
        others = [part for part in branch.parts if part not in shared]
        return _Branch(readings, (*others, part), divided)

    def _in_a_row(
        self, known: tuple[Reading, ...], values: tuple[Any, ...], first: Reading
    ) -> list[Reading]:
        """With the readings of the same dice that seem to follow it, whatever its value.

        That saves working out the odds of the first ones alone. A wrong guess only costs time.
        """
        row = [first]
        if not isinstance(first.pool, Derived):
            # What is read from the dice themselves is mostly one quick polynomial.
            return row
        while (
            self._start
            and len(row) < _LONGEST_ROW
            and not isinstance(row[-1].reader, Best | Lowest)
        ):
            following = set()
            for guess in _GUESSES:
                self._know((*known, *row))
                for place, reading in enumerate(self._binding.readings):
                    reading.value = values[place] if place < len(values) else guess
                following.add(_asked_by(self._start))
            if len(following) > 1 or (asked := following.pop()) is None:
                break
            if asked.pool.binding is not self._binding or not _sources(asked) & _sources(first):
                break
            row.append(asked)
        self._know(())
        return row

    def _consider_listing(self, branch: _Branch, reading: Reading) -> None:
        self._splits += 1
        self._sources.update(reading.pool.sources)
        if self._may_give_up and (
            len(branch.readings) >= _MOST_READINGS
            or (
                self._splits > _FEW_SPLITS
                and self._seconds > RUN_SECONDS * sorted_throws(list(self._sources))
            )
        ):
            raise TooManyReadingsError


def _asked_by(run: Callable[[], Any]) -> Reading | None:
    try:
        run()
    except Unread as unread:
        return unread.reading
    except DiceError:
        # No throw need have the values that were guessed.
        pass
    return None


def _sources(reading: Reading) -> set[object]:
    """A binding has at most one deal, whose hands count as one source."""
    return {HandKey if type(s.key) is HandKey else s for s in reading.pool.sources}


def sorted_throws(sources: Sequence[Any]) -> int:
    """About how many there are of these sources together."""
    return prod(
        sum(
            prod([multisets(len(group.faces), group.dice, 10**12) for group in groups])
            for _, groups in source.cases()
        )
        for source in sources
    )
