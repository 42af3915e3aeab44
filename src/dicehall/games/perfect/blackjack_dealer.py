"""How the dealer finishes, for many sets of cards already out of the shoe at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from dicehall.games.cards.blackjack import DEALER_STANDS, VALUE, Hand
from dicehall.games.cards.deck import Card

Floats = NDArray[np.float64]
# A hand's total, and whether it is soft.
Count = tuple[int, bool]
# Cards without their order or suits: a sum of `ONE[value]`.
Tally = int

VALUES = range(1, 11)
_BITS = 6
ONE = {value: 1 << _BITS * (value - 1) for value in VALUES}
BUST = 22
DEALER_TOTALS = range(DEALER_STANDS, BUST + 1)
EMPTY: Count = (0, False)


def _count_every_draw() -> dict[Count, dict[int, Count]]:
    """Ask the table's own `Hand` what each card does to each count."""
    after: dict[Count, dict[int, Count]] = {}
    waiting: list[tuple[Count, tuple[Card, ...]]] = [(EMPTY, ())]
    for count, cards in waiting:
        if count in after or count[0] == BUST:
            continue
        after[count] = {}
        for value in VALUES:
            hand = Hand()
            for card in (*cards, VALUE.index(value)):
                hand.add(card)
            after[count][value] = (min(hand.total, BUST), hand.soft)
            waiting.append((after[count][value], tuple(hand.cards)))
    return after


AFTER = _count_every_draw()


def tally_of(cards: Sequence[Card]) -> Tally:
    return sum(ONE[VALUE[card]] for card in cards)


def copies(tally: Tally, value: int) -> int:
    return tally // ONE[value] % (1 << _BITS)


def held(tallies: Sequence[Tally] | NDArray[np.int64]) -> Floats:
    """How many cards of each value (a row) each tally (a column) has."""
    shifts = _BITS * np.arange(len(VALUES))[:, None]
    return (np.asarray(tallies, dtype=np.int64) >> shifts & (1 << _BITS) - 1).astype(np.float64)


def left_in_shoe(decks: int, tallies: Sequence[Tally] | NDArray[np.int64]) -> Floats:
    full = np.array([[decks * VALUE.count(value)] for value in VALUES], dtype=np.float64)
    return full - held(tallies)


def dealer_chances(up: int, left: Floats) -> Floats:
    """The chance of each of DEALER_TOTALS (a row) from each column of `left`.

    A blackjack is in no row, since it ends the round before the player can act. A column sums to
    the chance that the dealer has none.
    """
    finals = np.zeros((len(DEALER_TOTALS), left.shape[1]))
    size = left.sum(axis=0)
    reaching: defaultdict[Tally, Floats] = defaultdict(lambda: np.zeros(left.shape[1]))
    reaching[0] += 1
    for tally, drawn, cards, ways_on in _dealer_draws(up):
        chances = (left - drawn) * (reaching.pop(tally) / (size - cards))
        for value, total in ways_on:
            if total < DEALER_STANDS:
                reaching[tally + ONE[value]] += chances[value - 1]
            else:
                finals[total - DEALER_STANDS] += chances[value - 1]
    return finals


@cache
def _dealer_draws(up: int) -> list[tuple[Tally, Floats, int, list[tuple[int, int]]]]:
    """Every hand that the dealer draws to, shortest first, and the total that each card makes."""
    draws = []
    level = {0: AFTER[EMPTY][up]}
    cards = 0
    while level:
        following = {}
        for tally, count in level.items():
            ways_on = []
            for value, after in AFTER[count].items():
                if cards or after[0] != 21:
                    ways_on.append((value, after[0]))
                if after[0] < DEALER_STANDS:
                    following[tally + ONE[value]] = after
            draws.append((tally, held([tally]), cards, ways_on))
        level, cards = following, cards + 1
    return draws
