"""Decks, and drawing from a pool. A draw is logged as a term, whose dice are the cards drawn."""

from __future__ import annotations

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

    def __init__(self, values: tuple[Any, ...], of_words: bool, count: int) -> None:
        distinct = sorted(set(values)) or ["" if of_words else 0]
        faces: range | tuple[int, ...] = tuple(distinct)
        if of_words:
            faces = tuple(range(len(distinct)))
        elif distinct[-1] - distinct[0] + 1 == len(distinct):
            faces = range(distinct[0], distinct[-1] + 1)
        super().__init__(Dice(Number(count), faces, words=tuple(distinct) if of_words else ()))
        self.notation = f"draw({count})"
        face_of = dict(zip(distinct, faces, strict=True))
        self._cards = [face_of[value] for value in values]

    def draw(self, log: Log, bits: Bits, quantity: int | None = None) -> int:
        faces = self.dealt(
            list(self._cards), bits, self._quantity if quantity is None else quantity
        )
        log.append((self, sum(faces), faces))
        return sum(faces)

    @staticmethod
    def dealt(cards: list[int], bits: Bits, count: int) -> list[int]:
        """Takes them out of `cards`."""
        return [cards.pop(_die(len(cards)).draw([], bits) - 1) for _ in range(count)]


dealer_of = lru_cache(maxsize=128)(Dealer)


@lru_cache(maxsize=512)
def _die(sides: int) -> TermRoller:
    return roller_of(Dice(ONE, range(1, sides + 1)))
