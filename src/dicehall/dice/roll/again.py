"""Throwing some of a roll's dice again, or more dice, and working its rule out afresh."""

from __future__ import annotations

import random
from collections.abc import Collection
from functools import partial
from typing import Any

from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.steps import Bound
from dicehall.dice.core.working_pool import Thrown, WorkingPool
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.decks import Dealer
from dicehall.dice.roll.parsed import Parsed
from dicehall.dice.roll.record import Term
from dicehall.dice.roll.roll import Roll, rolled
from dicehall.dice.roll.term_roller import TermRoller, roller_of
from dicehall.dice.roll.trace import Trace, TracedLog, traced


def reroll(
    parsed: Parsed,
    roll: Roll,
    picked: Collection[tuple[int, int]],
    rng: random.Random | None = None,
) -> Roll:
    """`picked` has the index of a term in `roll.terms` and of a die in it; the others lie still.

    Dice that the new result calls for are rolled, and those that it no longer does are left out.
    """
    return reroll_with_places(parsed, roll, picked, rng)[0]


def reroll_with_places(
    parsed: Parsed, roll: Roll, picked: Collection[tuple[int, int]], rng: random.Random | None
) -> tuple[Roll, dict[tuple[int, int], tuple[int, int]]]:
    """The new roll and, for each of its dice that lay still, where that was in the old."""
    try:
        before = _Holding(parsed, roll.terms, (), None, rng)
        traced(parsed, before)
        after = _Holding(parsed, roll.terms, picked, before, rng)
        value = traced(parsed, after).value
    except DiceError as error:
        raise error.within(parsed.typed) from None
    return after.roll(parsed, value), after.stayed


def continue_with_places(
    parsed: Parsed, roll: Roll, rng: random.Random | None
) -> tuple[Roll, dict[tuple[int, int], tuple[int, int]]]:
    """The same for a longer expression, which begins with the roll's own dice and adds more."""
    of_target = [part for part in roll._whole_account().target_layout if isinstance(part, int)]
    holding = _Holding(parsed, roll.terms[: min(of_target, default=None)], (), None, rng)
    return holding.roll(parsed, traced(parsed, holding).value), holding.stayed


class _Holding(TracedLog):
    """Rolls a tree again, reusing the earlier terms' dice except for those that are `picked`.

    A first pass finds the path by which each earlier term was reached.
    """

    def __init__(
        self,
        parsed: Parsed,
        terms: tuple[Term, ...],
        picked: Collection[tuple[int, int]],
        first_pass: _Holding | None,
        rng: random.Random | None,
    ) -> None:
        super().__init__()
        self.bits = (rng or random).getrandbits
        self._is_plain = parsed.rule is None
        self._terms = terms
        self._picked = picked
        self._known = first_pass.terms_at if first_pass is not None else None
        self.paths: dict[tuple[int, int, int], int] = {} if first_pass is None else first_pass.paths
        self._path_to: dict[Trace, int] = {}
        self.terms_at: dict[int, int] = {}
        self.stayed: dict[tuple[int, int], tuple[int, int]] = {}

    def roll(self, parsed: Parsed, value: Any) -> Roll:
        return rolled(parsed, parsed.rule.outcomes(value) if parsed.rule else [(value, None)], self)

    def throw(self, roller: TermRoller, quantity: int) -> int:
        node = self.open[-1].node
        if self._is_plain and isinstance(node, Dice):
            roller = roller_of(node)
        path = self._path()
        self.terms_at[path] = len(self)
        index = len(self) if self._known is None else self._known.get(path, len(self._terms))
        picked = {die for term, die in self._picked if term == index}
        if index < len(self._terms) and isinstance(roller, Dealer):
            return self._deal(roller, quantity, index, picked)
        if index >= len(self._terms) or self._terms[index].sides != len(roller.dice.faces):
            return roller.roll(self, self.bits, quantity)
        holding = partial(_HeldPool, self._terms[index], picked, roller.summary.bound)
        pool = roller.pool(holding, self.bits)
        subtotal = roller.play(pool, self, quantity)
        assert isinstance(pool, _HeldPool)
        for place, die in enumerate(pool.dice):
            if die in pool.laid_again:
                self.stayed[len(self) - 1, place] = index, pool.laid_again[die]
        return subtotal

    def _deal(self, dealer: Dealer, quantity: int, index: int, picked: set[int]) -> int:
        held = {
            place: die.value if die.word is None else die.word
            for place, die in enumerate(self._terms[index].dice)
            if place not in picked
        }
        for place in dealer.deal(self, self.bits, [held.get(place) for place in range(quantity)]):
            self.stayed[len(self) - 1, place] = index, place
        return self[-1][1]

    def rewind(self, mark: tuple[int, ...]) -> None:
        super().rewind(mark)
        self.stayed = {new: old for new, old in self.stayed.items() if new[0] < len(self)}

    def _path(self) -> int:
        """Numbers the way to the open node: each node on it, and its place among its siblings."""
        start = len(self.open)
        while start > 1 and self.open[start - 1] not in self._path_to:
            start -= 1
        path = self._path_to.get(self.open[start - 1], 0)
        for level in range(start, len(self.open)):
            trace, parent = self.open[level], self.open[level - 1]
            step = path, id(trace.node), len(parent.children)
            path = self._path_to[trace] = self.paths.setdefault(step, len(self.paths) + 1)
        return path


class _HeldPool(WorkingPool):
    def __init__(self, term: Term, picked: set[int], bound: Bound, *usual: Any) -> None:
        super().__init__(*usual)
        self._term = term
        self._picked = picked
        self._bound = bound
        # The earlier dice that are yet to be laid again, under the die that caused them.
        self._waiting: dict[int | None, list[int]] = {}
        for index, die in enumerate(term.dice):
            self._waiting.setdefault(die.cause, []).append(index)
        # For each die here that lies still, which earlier die it is and which link of its chain.
        self._origins: dict[int, tuple[int, int]] = {}
        self.laid_again: dict[Thrown, int] = {}
        held = [d for i, d in enumerate(term.dice) if d.cause is None and i not in picked]
        self.seen = {bound(die.landed[0]) for die in held}

    def add(self, cause: int | None = None) -> Thrown:
        origin = self._origin(cause)
        if origin is None or origin[0] in self._picked:
            return super().add(cause)
        earlier = self._term.dice[origin[0]]
        die = Thrown(earlier.landed[origin[1]])
        # A die that a later stage threw is past the bound.
        if earlier.value != die.face:
            die.bounded = die.value = self._bound(die.face)
        die.rerolled, die.held = () if origin[1] else earlier.rerolled, True
        self._origins[len(self.dice)], self.laid_again[die] = origin, origin[0]
        return self.lay(die, cause)

    def _origin(self, cause: int | None) -> tuple[int, int] | None:
        if cause is None:
            waiting = self._waiting.get(None)
        elif cause in self._origins:
            index, link = self._origins[cause]
            if link + 1 < len(self._term.dice[index].landed):
                return index, link + 1
            waiting = self._waiting.get(index)
        else:
            return None
        return (waiting.pop(0), 0) if waiting else None
