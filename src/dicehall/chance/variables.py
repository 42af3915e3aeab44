"""Arithmetic on independent random variables, for an interpreter that works as it goes.

Each operation that could be long is priced first, and raises TooCostlyError if it is out of reach.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from math import gcd, lcm, log2

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, afford, spend
from dicehall.chance.faces import FaceWeights, scored
from dicehall.chance.odds import Odds, listed_odds
from dicehall.chance.plan import LOOP, MAX_TOTALS, Plan, Shape
from dicehall.chance.planners.arithmetic import plan_extreme
from dicehall.chance.planners.sums import plan_chain, plan_repeats, plan_sum
from dicehall.chance.planners.sweep import Group, plan_sweep
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.weights import NOTHING, Weights
from dicehall.dice.core.value import cached

# Up to this many values, a loop over them is quicker than a call to FLINT.
_FEW_VALUES = 24
# Values times the bits of their weights, where pricing a sum would take longer than the sum.
_TOO_SMALL_TO_PRICE = 1000
# How many variables a Mixture holds before it adds them up.
_MOST_PENDING = 256
_BYTES_PER_VALUE = 150
_SECONDS_PER_SCALED_BIT = 2e-9


class RandomVariable:
    """Whole values with whole weights, as a table, as a polynomial, or both once both are needed.

    `whole` is the sum of the weights. Only `IMPOSSIBLE` has no values, and it takes no arithmetic.
    """

    def __init__(self, odds: FaceWeights | Weights, whole: int) -> None:
        """A table must be in ascending order."""
        self.whole = whole
        if isinstance(odds, Weights):
            self.weights, self.size = odds, odds.terms
        else:
            self.faces, self.size = odds, len(odds)

    @classmethod
    def of(cls, faces: Mapping[int, int]) -> RandomVariable:
        """In lowest terms."""
        if not faces:
            return IMPOSSIBLE
        common = gcd(*faces.values())
        ordered = {value: faces[value] // common for value in sorted(faces)}
        return cls(ordered, sum(ordered.values()))

    @classmethod
    def constant(cls, value: int) -> RandomVariable:
        return cls({value: 1}, 1)

    @classmethod
    def uniform(cls, low: int, high: int) -> RandomVariable:
        if high - low >= MAX_TOTALS:
            raise TooCostlyError
        return cls(dict.fromkeys(range(low, high + 1), 1), high - low + 1)

    @cached
    def faces(self) -> FaceWeights:
        return dict(self.weights.items())

    @cached
    def weights(self) -> Weights:
        return Weights.of(self.faces)

    @cached
    def shape(self) -> Shape:
        low, step, slots = self.weights.low, self.weights.step, self.weights.slots
        return Shape(low, low + step * (slots - 1), step, self.size, log2(self.whole))

    @property
    def is_listed(self) -> bool:
        return self.size <= _FEW_VALUES and "faces" in vars(self)

    def odds(self, is_rounded: bool) -> Odds:
        if is_rounded or not vars(self).get("faces"):
            return Odds(self.weights, is_rounded=is_rounded)
        return listed_odds(self.faces, None)

    def _shifted(self, offset: int) -> RandomVariable:
        if not offset:
            return self
        if self.is_listed:
            return RandomVariable({v + offset: w for v, w in self.faces.items()}, self.whole)
        return RandomVariable(self.weights.shifted(offset), self.whole)

    @cached
    def negated(self) -> RandomVariable:
        if self.is_listed:
            return RandomVariable({-v: w for v, w in reversed(self.faces.items())}, self.whole)
        return RandomVariable(self.weights.scaled(-1), self.whole)

    def plus(self, other: RandomVariable) -> RandomVariable:
        if self.size < other.size:
            return other.plus(self)
        if other.size == 1:
            return self._shifted(min(other.faces))
        if self.size * max(self.whole, other.whole).bit_length() < _TOO_SMALL_TO_PRICE:
            return RandomVariable(self.weights * other.weights, self.whole * other.whole)
        return _run(self._plan().plus(other._plan()))

    def rounded(self, bits: int) -> RandomVariable:
        """With a whole weight of 2**bits. Every value stays possible."""
        faces = {value: (w << bits) // self.whole or 1 for value, w in self.faces.items()}
        faces[max(faces, key=faces.__getitem__)] += (1 << bits) - sum(faces.values())
        return RandomVariable(faces, 1 << bits)

    def mapped(self, function: Callable[[int], int]) -> RandomVariable:
        afford()
        return RandomVariable.of(scored(self.faces, function))

    def combined(
        self, function: Callable[[int, int], int], other: RandomVariable
    ) -> RandomVariable:
        """Any function of two variables, pair by pair."""
        ours, theirs = self.faces.items(), other.faces.items()
        bits = self.whole.bit_length(), other.whole.bit_length()
        spend(len(ours) * len(theirs) * (LOOP / 2 + bits[0] * bits[1] * 1e-12))
        most = min(MAX_TOTALS, MAX_BYTES / 3 / (_BYTES_PER_VALUE + sum(bits) / 8))
        result: FaceWeights = defaultdict(int)
        for x, v in ours:
            afford()
            for y, w in theirs:
                result[function(x, y)] += v * w
            if len(result) > most:
                raise TooCostlyError
        return RandomVariable.of(result)

    def order(self, other: RandomVariable) -> tuple[int, int, int]:
        """The weights of being less than the other, equal to it, and greater."""
        afford()
        equal = greater = passed = 0
        theirs = list(reversed(other.faces.items()))
        for value, weight in self.faces.items():
            while theirs and theirs[-1][0] < value:
                passed += theirs.pop()[1]
            greater += weight * passed
            if theirs and theirs[-1][0] == value:
                equal += weight * theirs[-1][1]
        return self.whole * other.whole - equal - greater, equal, greater

    def extreme(self, function: str, other: RandomVariable) -> RandomVariable:
        """The "max" or the "min" of the two."""
        return _run(plan_extreme(function, self._plan(), other._plan()))

    def repeated(self, times: int) -> RandomVariable:
        """The sum of this many, for one or more."""
        return self if times == 1 else _run(plan_sum(self.faces, times))

    def repeated_by(self, times: RandomVariable) -> RandomVariable:
        """The sum of a random number of these. A negative number of them is subtracted."""
        mixture = Mixture()
        for one, counts in (
            (self, {count: weight for count, weight in times.faces.items() if count >= 0}),
            (self.negated, {-count: weight for count, weight in times.faces.items() if count < 0}),
        ):
            if counts:
                mixture.add(
                    _run(plan_repeats(Plan.known(counts), one._plan())), sum(counts.values())
                )
        return mixture.mixed()

    def exploded(self, depth: int) -> RandomVariable:
        """The highest value adds another throw, up to `depth` times."""
        *lower, (top, weight) = self.faces.items()
        if not lower:
            return RandomVariable.constant(top * (depth + 1))
        return _run(plan_chain(Plan.known(dict(lower)), Plan.known({top: weight}), 1, depth))

    def _plan(self) -> Plan:
        return Plan(self.shape, 0, lambda: self.weights)


IMPOSSIBLE = RandomVariable({}, 0)


def sum_of_ranks(groups: Sequence[tuple[RandomVariable, int]], ranks: range) -> RandomVariable:
    """Each group is a die and how many there are of it. Ranks count from 0 at the lowest die."""
    if not ranks:
        return RandomVariable.constant(0)
    if len(groups) > 1:
        mixed = [Group(die.faces, dice) for die, dice in groups]
        return _run(plan_sweep(mixed, int, ranks.start, ranks.stop))
    [(die, dice)] = groups
    return _run(plan_window(die.faces, int, dice, ranks.start, ranks.stop))


class Mixture:
    """One of several numbers or variables, each with a weight. IMPOSSIBLE is left out."""

    def __init__(self) -> None:
        self.numbers: FaceWeights = defaultdict(int)
        # By identity, since the same variable often comes again.
        self._pending: dict[int, tuple[RandomVariable, int]] = {}
        # By the whole weight of the variables, which is brought to one scale only at the end.
        self._tables: dict[int, FaceWeights] = {1: self.numbers}
        self._polynomials: dict[int, Weights] = {}

    def add(self, variable: RandomVariable, weight: int) -> None:
        if known := self._pending.get(id(variable)):
            weight += known[1]
        elif len(self._pending) >= _MOST_PENDING:
            self._add_up()
        if variable.whole:
            self._pending[id(variable)] = variable, weight

    def mixed(self) -> RandomVariable:
        if len(self._pending) == len(self._tables) == 1 and not (self.numbers or self._polynomials):
            [(variable, _)] = self._pending.values()
            return variable
        self._add_up()
        sizes = [*map(len, self._tables.values()), *[p.terms for p in self._polynomials.values()]]
        scale, size = 1, sum(sizes)
        for whole in (*self._tables, *self._polynomials):
            afford(size * scale.bit_length() * _SECONDS_PER_SCALED_BIT)
            scale = lcm(scale, whole)
        faces: FaceWeights = defaultdict(int)
        for whole, table in self._tables.items():
            factor = scale // whole
            for value, weight in table.items():
                faces[value] += weight * factor
        if not self._polynomials:
            return RandomVariable.of(faces)
        parts = [each.weighted(scale // whole) for whole, each in self._polynomials.items()]
        weights = reduce(Weights.__add__, parts, Weights.of(faces)).in_lowest_terms()
        return RandomVariable(weights, weights.total())

    def _add_up(self) -> None:
        for variable, weight in self._pending.values():
            whole = variable.whole
            if variable.is_listed:
                table = self._tables.setdefault(whole, defaultdict(int))
                for value, ways in variable.faces.items():
                    table[value] += weight * ways
            else:
                before = self._polynomials.get(whole, NOTHING)
                self._polynomials[whole] = before + variable.weights.weighted(weight)
        self._pending.clear()


def _run(plan: Plan) -> RandomVariable:
    if plan.listed:
        return RandomVariable.of(plan.listed)
    weights = plan.counted()
    return RandomVariable(weights, weights.total())
