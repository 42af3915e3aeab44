"""Rolling one dice term.

The order of the draws here is a promise: a seed gives the same dice in every release.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from dicehall.dice.core.nodes import Dice, Number
from dicehall.dice.core.steps import Count, Keep, Sort
from dicehall.dice.core.term_summary import TermSummary, summary_of
from dicehall.dice.core.value import cached
from dicehall.dice.core.working_pool import WorkingPool
from dicehall.dice.syntax.printer import notation

Bits = Callable[[int], int]
# A term, its subtotal, and its dice. Those are just faces if its steps only keep, count or sort.
Logged = tuple["TermRoller", int, list[int] | WorkingPool]
# The terms of one roll so far.
Log = list[Logged]


class TermRoller:
    has_crits = True

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.summary = summary = summary_of(dice)
        self._on_draw = [step.settle for step in summary.on_draw]
        # These steps need only the faces, which spares making an object for each die.
        self._is_bare = all(isinstance(step, Keep | Count | Sort) for step in dice.steps)
        self._quantity = dice.quantity.value if isinstance(dice.quantity, Number) else 0
        # The draw picks a number below `_sides`. A face of weight 3 owns three of those numbers.
        self._tickets = list(accumulate(dice.weights)) or None
        self._sides = sum(dice.weights) or len(dice.faces)
        self._width = self._sides.bit_length()
        # A small tuple indexes faster than a range.
        self._faces = tuple(dice.faces) if len(dice.faces) <= 100 else dice.faces

    @cached
    def notation(self) -> str:
        return notation(self.dice.but(label="") if self.dice.label else self.dice)

    def roll(self, log: Log, bits: Bits, quantity: int | None = None) -> int:
        if quantity is None:
            quantity = self._quantity
        if not self.dice.steps:
            return self.draw(log, bits, quantity)
        if not self._is_bare:
            return self.play(self.pool(WorkingPool, bits), log, quantity)
        self.draw(log, bits, quantity)
        summary, values = self.summary, log[-1][2]
        assert isinstance(values, list)
        kept = values
        if summary.keep:
            start, stop = summary.keep.ranks(quantity)
            kept = sorted(values)[start:stop]
        subtotal = sum(map(summary.count, kept) if summary.count else kept)
        log[-1] = self, subtotal, values
        return subtotal

    def pool(self, kind: Callable[..., WorkingPool], bits: Bits) -> WorkingPool:
        return kind(lambda: self.draw([], bits, 1), self.dice.face_ends[1], self._on_draw)

    def play(self, pool: WorkingPool, log: Log, quantity: int) -> int:
        for _ in range(quantity):
            pool.add()
        for step in self.summary.later:
            step.apply(pool)
        subtotal = pool.subtotal()
        log.append((self, subtotal, pool))
        return subtotal

    def draw(self, log: Log, bits: Bits, quantity: int | None = None) -> int:
        """Logs dice as they land, and gives their sum. Only here do random bits become faces.

        It is Python 3.11's randint, written out: faster, and safe from changes to it.
        """
        faces, total = [], 0
        left = self._quantity if quantity is None else quantity
        while left:
            index = bits(self._width)
            if index < self._sides:
                face = self._faces[bisect_right(self._tickets, index) if self._tickets else index]
                faces.append(face)
                total += face
                left -= 1
        log.append((self, total, faces))
        return total

    def kept_values(self, dice: list[int] | WorkingPool) -> list[int]:
        """In the order in which they were drawn."""
        if isinstance(dice, WorkingPool):
            return [die.value for die in dice.kept()]
        if not self.summary.keep:
            return dice
        return [v for v, kept in zip(dice, self.summary.keep.survivors(dice), strict=True) if kept]


def roller_of(dice: Dice) -> TermRoller:
    return _shared_roller(summary_of(dice))


@lru_cache(maxsize=512)
def _shared_roller(summary: TermSummary) -> TermRoller:
    return TermRoller(summary.dice)
