"""Integer weights on values of any kind, and mixing several such."""

from __future__ import annotations

from math import lcm
from typing import Any

from dicehall.chance.budget import afford
from dicehall.chance.plan import Plan

_BYTES_PER_VALUE = 120


class Outcomes:
    """Where one is expected, a bare value stands for an Outcomes in which that value is certain."""

    __slots__ = ("weights", "whole")

    def __init__(self, weights: dict[Any, int], whole: int = 0) -> None:
        self.weights = weights
        self.whole = whole or sum(weights.values())

    @classmethod
    def of(cls, outcome: Any) -> Outcomes:
        return outcome if type(outcome) is Outcomes else cls({outcome: 1}, 1)

    @classmethod
    def run(cls, plan: Plan) -> Outcomes:
        return cls(dict(plan.taking(plan.shape.listing_seconds).counted().items()))

    def plan(self) -> Plan:
        return Plan.known({+value: weight for value, weight in self.weights.items()})

    @property
    def bytes(self) -> int:
        return len(self.weights) * (_BYTES_PER_VALUE + self.whole.bit_length() // 7)


class Mixer:
    """Cases that exclude each other. Those that share an Outcomes are mixed in only once."""

    __slots__ = ("_tallies", "_values")

    def __init__(self) -> None:
        self._values: dict[Any, int] = {}
        self._tallies: dict[Outcomes, int] = {}

    def add(self, outcome: Any, weight: int) -> None:
        cases = self._tallies if type(outcome) is Outcomes else self._values
        cases[outcome] = cases.get(outcome, 0) + weight

    @property
    def bytes(self) -> int:
        return len(self._values) * 3 * _BYTES_PER_VALUE + sum(t.bytes for t in self._tallies)

    def mixed(self) -> Any:
        values, tallies = self._values, self._tallies
        if len(values) + len(tallies) == 1:
            return next(iter(values or tallies))
        if not tallies:
            return Outcomes(values)
        common = 1
        for tally in tallies:
            afford()
            common = lcm(common, tally.whole)
        weights = {value: weight * common for value, weight in values.items()}
        for tally, share in tallies.items():
            afford()
            factor = share * (common // tally.whole)
            for value, weight in tally.weights.items():
                weights[value] = weights.get(value, 0) + weight * factor
        return Outcomes(weights, common * (sum(values.values()) + sum(tallies.values())))
