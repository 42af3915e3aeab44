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
# A term, its subtotal, and its dice: bare values where no step did more than keep or count them.
Logged = tuple["TermRoller", int, list[int] | WorkingPool]
# The terms of one roll so far.
Log = list[Logged]


class TermRoller:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.summary = summary = summary_of(dice)
        self._on_draw = [step.settle for step in summary.on_draw]
        self._is_bare = all(isinstance(step, Keep | Count | Sort) for step in dice.steps)
        self._is_summed = not dice.steps
        self._quantity = dice.quantity.value if isinstance(dice.quantity, Number) else 0
        self._tickets = list(accumulate(dice.weights))
        self._sides = self._tickets[-1] if dice.weights else len(dice.faces)
        self._width = self._sides.bit_length()
        # A small tuple indexes faster than a range.
        self._faces = tuple(dice.faces) if len(dice.faces) <= 100 else dice.faces

    @cached
    def notation(self) -> str:
        return notation(self.dice.but(label="") if self.dice.label else self.dice)

    def roll(self, log: Log, bits: Bits, quantity: int | None = None) -> int:
        if quantity is None:
            quantity = self._quantity
        if not self._is_bare:
            return self.play(self.pool(WorkingPool, bits), log, quantity)
        kept = values = self.draw(bits, quantity)
        if self._is_summed:
            log.append((self, subtotal := sum(values), values))
            return subtotal
        summary = self.summary
        if summary.keep:
            start, stop = summary.keep.ranks(quantity)
            kept = sorted(values)[start:stop]
        subtotal = sum(map(summary.count, kept) if summary.count else kept)
        log.append((self, subtotal, values))
        return subtotal

    @cached
    def program(self) -> Callable[[Log, Bits], int]:
        """Of a term with a fixed quantity. One plain die is the commonest, and has its own."""
        if self._quantity != 1 or not self._is_summed or self._tickets:
            return self.roll
        faces, sides, width = self._faces, self._sides, self._width

        def roll_one(log: Log, bits: Bits) -> int:
            while (index := bits(width)) >= sides:
                pass
            log.append((self, face := faces[index], [face]))
            return face

        return roll_one

    def pool(self, kind: Callable[..., WorkingPool], bits: Bits) -> WorkingPool:
        return kind(lambda: self.draw(bits, 1)[0], self.dice.face_ends[1], self._on_draw)

    def play(self, pool: WorkingPool, log: Log, quantity: int) -> int:
        for _ in range(quantity):
            pool.add()
        for step in self.summary.later:
            step.apply(pool)
        subtotal = pool.subtotal()
        log.append((self, subtotal, pool))
        return subtotal

    def draw(self, bits: Bits, quantity: int) -> list[int]:
        """Python 3.11's randint, written out: faster, and safe from changes to it."""
        faces, sides, width, tickets = self._faces, self._sides, self._width, self._tickets
        drawn = []
        while quantity:
            index = bits(width)
            if index < sides:
                drawn.append(faces[bisect_right(tickets, index) if tickets else index])
                quantity -= 1
        return drawn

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
