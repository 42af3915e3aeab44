"""Cards and the shoe that deals them. A card is the integer `4 * rank + suit`."""

from collections.abc import Callable
from itertools import tee
from random import Random

Card = int
Deal = Callable[[], Card]

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
RANK_NAMES = (*RANKS[:9], "Jack", "Queen", "King", "Ace")
SUITS = "♣♦♥♠"
TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(13)
DECK = range(52)


def rank(card: Card) -> int:
    return card >> 2


def suit(card: Card) -> int:
    return card & 3


def card_text(card: Card) -> str:
    return RANKS[rank(card)] + SUITS[suit(card)]


class Shoe:
    """Freshly shuffled decks.

    It runs one step of a Fisher-Yates shuffle for each card asked for, and remembers only the
    cards that moved, so a hand from eight decks costs no more than a hand from one.
    """

    __slots__ = ("_moved", "_random", "left")

    def __init__(self, decks: int, rng: Random) -> None:
        self.left = 52 * decks
        self._random = rng.random
        self._moved: dict[int, int] = {}

    def deal(self) -> Card:
        place = int(self._random() * self.left)
        last = self.left = self.left - 1
        moved = self._moved
        card = moved.get(place, place)
        moved[place] = moved.get(last, last)
        return card % 52


# How a table gets its shoe from a number of decks: `Shoe`, unless someone is testing the table.
Shuffle = Callable[[int, Random], Shoe]


def in_common(shoe: Shoe, seats: int) -> list[Deal]:
    """For each seat, a way to deal the same cards. Each leaves the shoe when it is first wanted."""
    return [cards.__next__ for cards in tee(iter(shoe.deal, None), seats)]
