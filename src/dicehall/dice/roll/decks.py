"""Decks, and drawing from a pool. A draw is logged as a term, whose dice are the cards drawn."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from dicehall.dice.core.nodes import ONE, Dice, Number
from dicehall.dice.core.pools import Pool
from dicehall.dice.roll.term_roller import Bits, Log, TermRoller, roller_of


@lru_cache(maxsize=32)
def deck_of(term: Dice, copies: int) -> Pool:
    cards: list[Any] = []
    weights = term.weights or [1] * len(term.faces)
    for face, weight in zip(term.words or term.faces, weights, strict=True):
        cards += [face] * (weight * copies)
    return Pool.of(cards)


class Dealer(TermRoller):
    """Draws from cards with these values, none twice. Its term has a face for each value."""

    has_crits = False

    def __init__(self, values: tuple[Any, ...], of_words: bool, count: int) -> None:
        distinct = sorted(set(values)) or ["" if of_words else 0]
        faces: range | tuple[int, ...] = tuple(distinct)
        if of_words:
            faces = tuple(range(len(distinct)))
        elif distinct[-1] - distinct[0] + 1 == len(distinct):
            faces = range(distinct[0], distinct[-1] + 1)
        super().__init__(Dice(Number(count), faces, words=tuple(distinct) if of_words else ()))
        self.notation = f"draw({count})"
        self._face_of = dict(zip(distinct, faces, strict=True))
        self._cards = [self._face_of[value] for value in values]

    def draw(self, log: Log, bits: Bits, quantity: int | None = None) -> int:
        self.deal(log, bits, [None] * (self._quantity if quantity is None else quantity))
        return log[-1][1]

    def deal(self, log: Log, bits: Bits, held: Sequence[Any]) -> list[int]:
        """A card for each of `held`: of that value if one is left, and else at random.

        Gives the places of those that kept their value.
        """
        cards, faces = list(self._cards), {}
        for place, value in enumerate(held):
            if value in self._face_of and self._face_of[value] in cards:
                faces[place] = cards.pop(cards.index(self._face_of[value]))
        dealt = [
            faces[place] if place in faces else cards.pop(_die(len(cards)).draw([], bits) - 1)
            for place in range(len(held))
        ]
        log.append((self, sum(dealt), dealt))
        return list(faces)


dealer_of = lru_cache(maxsize=128)(Dealer)


@lru_cache(maxsize=512)
def _die(sides: int) -> TermRoller:
    return roller_of(Dice(ONE, range(1, sides + 1)))
