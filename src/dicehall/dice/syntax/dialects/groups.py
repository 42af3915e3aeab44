"""A group of rolls, which is kept, dropped and counted as a pool."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from dicehall.dice.core.constructs import Condition, Operation
from dicehall.dice.core.nodes import ONE, Call, Node, Number
from dicehall.dice.core.points import Point
from dicehall.dice.syntax import build
from dicehall.dice.syntax.dialects.exact import Exact, Part, scaled_by

# A comparison, and what each member is compared with.
Target = tuple[str, Node]


class Group:
    """The members of `pool` are whole numbers of `unit`."""

    def __init__(self, exact: Exact, pool: Operation, unit: Part | None = None) -> None:
        self._exact = exact
        self._pool = pool
        self._unit = unit or Part(Fraction(1))

    @classmethod
    def of_totals(cls, exact: Exact, members: Sequence[Node]) -> Group:
        tops, unit = exact.common(members or [Number(0)])
        return cls(exact, Operation(tuple(tops), "{}"), unit)

    def keep(self, rule: str, amount: Node) -> None:
        self._pool = Operation((self._pool, amount), rule)

    def choose(self, picks: Sequence[Point], keeps: bool) -> None:
        """Keep, or drop, every member that any of the picks takes."""
        first, *others = picks
        if not others and first.operator in ("h", "l"):
            self.keep(f"{'k' if keeps else 'd'}{first.operator}", Number(first.value))
            return
        pool = self._pool if keeps and not others else self._exact.shared(self._pool)
        picked = self._picked(pool, first)
        for pick in others:
            earlier = self._exact.shared(picked)
            more = Operation((self._picked(pool, pick), earlier), "without")
            picked = Operation((earlier, more), "pool")
        self._pool = picked if keeps else Operation((pool, picked), "without")

    def _picked(self, pool: Node, pick: Point) -> Operation:
        if function := {"h": "highest", "l": "lowest"}.get(pick.operator):
            return Operation((pool, Number(pick.value)), function)
        return Operation((pool, self._check((pick.operator, Number(pick.value)))), "only")

    def count(self, success: Target, failure: Target | None = None) -> Node:
        checks = [self._check(target) for target in (success, failure) if target]
        return Operation((self._pool, *checks), "csf" if failure else "cs")

    def _check(self, target: Target) -> Condition:
        operator, amount = target
        if not self._unit.is_whole:
            amount = self._exact.times(amount, self._unit.denominator)
        # Against whole members, a fraction is as good as the whole number on its far side.
        limit = self._exact.floor(amount, up=operator in (">=", "<"))
        return Condition((limit,), operator.replace("=", "==") if operator == "=" else operator)

    def total(self) -> Node:
        """In plain notation where that can say it."""
        pool, inner = self._pool, self._pool.operands[0]
        top: Node = pool
        if pool.function == "{}":
            top = build.add(pool.operands)
        elif pool.function in ("kh", "kl") and pool.operands[1] == ONE:  # noqa: SIM102
            if isinstance(inner, Operation) and inner.function == "{}":
                top = Call("max" if pool.function == "kh" else "min", inner.operands)
        return scaled_by(top, self._unit)
