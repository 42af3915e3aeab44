"""What a part of a rule can come to, and mixing several such.

An outcome is a bare value, if that is certain; or Outcomes; or an Unknown, while it rests on a
loop; or Conditioned, on its way from a `given` to the place that starts again.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from flint import fmpq

from dicehall.chance.budget import spend
from dicehall.chance.faces import merged
from dicehall.chance.plan import Plan
from dicehall.chance.rules.lazy_pool import AnyPool, LazyPool
from dicehall.dice.core.pools import Pool

_BYTES_PER_VALUE = 120
# Up to this many pairs, a sum costs less pair by pair than as a product of polynomials.
FEW_PAIRS = 250


class Outcomes:
    """Integer weights on values of any kind."""

    __slots__ = ("_powers", "weights", "whole")

    def __init__(self, weights: dict[Any, int], whole: int = 0) -> None:
        self.weights = weights
        self.whole = whole or sum(weights.values())
        self._powers: dict[int, fmpq] | None = None

    @classmethod
    def of(cls, outcome: Any) -> Outcomes:
        return outcome if type(outcome) is Outcomes else cls({outcome: 1}, 1)

    @classmethod
    def run(cls, plan: Plan) -> Outcomes:
        return cls(dict(plan.taking(plan.shape.listing_seconds).counted().items()))

    def plan(self) -> Plan:
        return Plan.known({+value: weight for value, weight in self.weights.items()})

    def plus(self, other: Outcomes) -> Outcomes:
        """The sum of two independent numbers."""
        short, long = sorted((self.weights, other.weights), key=len)
        if len(short) > 1 and len(short) * len(long) > FEW_PAIRS:
            return Outcomes.run(self.plan().plus(other.plan()))
        spend(len(short) * (self.pass_seconds + other.pass_seconds) / 2)
        if len(short) == 1 and 1 in short.values():
            [shift] = short
            return Outcomes({v + shift: w for v, w in long.items()}, self.whole * other.whole)
        sums: dict[int, int] = {}
        for shift, factor in short.items():
            for value, weight in long.items():
                sums[value + shift] = sums.get(value + shift, 0) + weight * factor
        return Outcomes(sums, self.whole * other.whole)

    def moment(self, power: int) -> fmpq:
        """The mean of this power of the values."""
        known = self._powers = self._powers or {}
        if power not in known:
            spend(self.pass_seconds)
            total = sum([value**power * weight for value, weight in self.weights.items()])
            known[power] = fmpq(total, self.whole)
        return known[power]

    def reduced(self) -> Outcomes:
        common = gcd(*self.weights.values())
        return Outcomes({value: weight // common for value, weight in self.weights.items()})

    @property
    def bytes(self) -> int:
        return len(self.weights) * (_BYTES_PER_VALUE + self.whole.bit_length() // 7)

    @property
    def pass_seconds(self) -> float:
        """The time to scale each weight."""
        return 1e-6 + len(self.weights) * (1.5e-7 + 2e-10 * self.whole.bit_length())


class Unknown:
    """One equation of a loop: an outcome in terms of its `parts`. The solver fills in the rest."""

    parts: tuple[Any, ...] = ()
    # A bare value or Outcomes, or else an Endless or an Unending.
    solution: Any = None
    # Whether it is being worked out, further up the stack.
    is_open = False

    def __init__(self, *parts: Any) -> None:
        self.parts = parts


class Mixture(Unknown):
    """One of its parts, by their `weights`."""

    def __init__(self, weights: dict[Any, int]) -> None:
        super().__init__(*weights)
        self.weights = weights
        self.whole = sum(weights.values())


class Conditioned:
    """The `outcome` where every condition holds, and the `chance` that they do."""

    def __init__(self, outcome: Any, chance: Fraction) -> None:
        self.outcome = outcome
        self.chance = chance

    @classmethod
    def of(cls, outcome: Any, chance: Fraction) -> Conditioned:
        """`outcome` may have conditions of its own."""
        if type(outcome) is Conditioned:
            outcome, chance = outcome.outcome, outcome.chance * chance
        return cls(outcome, chance) if chance else UNMET


UNMET = Conditioned(None, Fraction(0))


class Mixer:
    """Cases that exclude each other. Those that share an outcome are mixed in only once."""

    __slots__ = ("cases",)

    def __init__(self) -> None:
        self.cases: dict[Any, int] = {}

    def add(self, outcome: Any, weight: int) -> None:
        self.cases[outcome] = self.cases.get(outcome, 0) + weight

    @property
    def bytes(self) -> int:
        sizes = [c.bytes if type(c) is Outcomes else 3 * _BYTES_PER_VALUE for c in self.cases]
        return sum(sizes)

    def mixed(self) -> Any:
        return mixed(self.cases)


def mixed(cases: dict[Any, int]) -> Any:
    """One of some outcomes, by their weights."""
    if len(cases) == 1:
        return next(iter(cases))
    kinds = set(map(type, cases))
    if Conditioned in kinds:
        return _where_met(cases)
    for kind in kinds:
        if issubclass(kind, Unknown):
            # It may be solved when nothing more can be read from these pools.
            return Mixture(
                merged((with_pools(case, listed_if_owned), w) for case, w in cases.items())
            )
    if Outcomes not in kinds:
        return Outcomes(cases)
    tallies = [case for case in cases if type(case) is Outcomes]
    common = 1
    for whole in {tally.whole for tally in tallies}:
        spend(1e-7 + 1e-12 * common.bit_length() * whole.bit_length())
        common = lcm(common, whole)
    bits = common.bit_length()
    spend(
        3e-6 + sum([len(t.weights) + 2 for t in tallies]) * (1.5e-7 + bits * (2e-10 + bits * 2e-13))
    )
    weights = {
        case: weight * common for case, weight in cases.items() if type(case) is not Outcomes
    }
    earlier = weights.get
    for tally in tallies:
        factor = cases[tally] * (common // tally.whole)
        for value, weight in tally.weights.items():
            weights[value] = earlier(value, 0) + weight * factor
    return Outcomes(weights, common * sum(cases.values()))


def holds_pools(tally: Outcomes) -> bool:
    return isinstance(next(iter(tally.weights)), Pool | LazyPool)


def with_pools(outcome: Any, change: Callable[[LazyPool], AnyPool]) -> Any:
    """The same outcome, with a change to each LazyPool that it can be."""
    if isinstance(outcome, LazyPool):
        return change(outcome)
    if type(outcome) is Conditioned:
        return Conditioned.of(with_pools(outcome.outcome, change), outcome.chance)
    if type(outcome) is Outcomes and holds_pools(outcome):
        return Outcomes(merged((with_pools(v, change), w) for v, w in outcome.weights.items()))
    return outcome


def listed_if_owned(pool: LazyPool) -> AnyPool:
    return pool.settled(lambda source: not source.is_free)


def _where_met(cases: dict[Any, int]) -> Conditioned:
    spend(2e-6 * len(cases))
    common = lcm(*[case.chance.denominator for case in cases if type(case) is Conditioned])
    mixer = Mixer()
    for case, weight in cases.items():
        if type(case) is not Conditioned:
            mixer.add(case, weight * common)
        elif case.chance:
            mixer.add(case.outcome, weight * (case.chance * common).numerator)
    chance = Fraction(sum(mixer.cases.values()), common * sum(cases.values()))
    return Conditioned(mixer.mixed(), chance) if chance else UNMET
