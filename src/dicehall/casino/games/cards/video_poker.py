"""Video poker on the 9/6 paytable, with a single draw."""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

from dicehall.casino.games.cards.deck import ACE, JACK, TEN, Card, Shoe, Shuffle
from dicehall.casino.games.cards.rankings import (
    FiveCard,
    category_text,
    five_card_category,
    five_card_strength,
    leading_rank,
)
from dicehall.casino.games.game import BetKind, BettingPlan, Game, Room, Rules
from dicehall.casino.games.money import multiplier_text, times
from dicehall.casino.games.round import UNLIMITED, Bet, Round

# A pair pays only from jacks up.
PAYS = {
    FiveCard.ROYAL_FLUSH: 80_000,
    FiveCard.STRAIGHT_FLUSH: 5_000,
    FiveCard.FOUR_OF_A_KIND: 2_500,
    FiveCard.FULL_HOUSE: 900,
    FiveCard.FLUSH: 600,
    FiveCard.STRAIGHT: 400,
    FiveCard.THREE_OF_A_KIND: 300,
    FiveCard.TWO_PAIR: 200,
    FiveCard.PAIR: 100,
}


class Hold(int):
    """The cards to keep: bit `n` stands for the card in place `n`."""

    __slots__ = ()

    def keeps(self, place: int) -> bool:
        return bool(self >> place & 1)


HOLDS = tuple(Hold(bits) for bits in range(32))
KEEP_ALL = HOLDS[-1]


def paying_line(hand: Sequence[Card]) -> FiveCard | None:
    """The line of the paytable that the hand is on, if any."""
    return _line(five_card_strength(hand))


@cache
def _line(strength: int) -> FiveCard | None:
    category = five_card_category(strength)
    low_pair = category is FiveCard.PAIR and leading_rank(strength) < JACK
    return None if low_pair or category is FiveCard.HIGH_CARD else category


def line_text(line: FiveCard) -> str:
    return "Jacks or better" if line is FiveCard.PAIR else category_text(line)


class VideoPokerRound(Round[Hold]):
    __slots__ = ("_deal", "dealt", "final", "held", "line", "pays")

    def __init__(self, bet: Bet, shoe: Shoe, pays: Mapping[FiveCard, int]) -> None:
        super().__init__((bet,))
        self.pays = pays
        self._deal = deal = shoe.deal
        self.dealt = (deal(), deal(), deal(), deal(), deal())
        self.final: Sequence[Card] = self.dealt
        self.held = KEEP_ALL
        self.line: FiveCard | None = None

    def passive(self) -> Hold:
        return KEEP_ALL

    def _actions(self) -> tuple[Hold, ...]:
        return HOLDS

    def _apply(self, action: Hold) -> None:
        deal = self._deal
        self.held = action
        self.final = [card if action >> at & 1 else deal() for at, card in enumerate(self.dealt)]
        self.line = line = paying_line(self.final)
        self._settle(0 if line is None else times(self.staked, self.pays[line]))


def rule_of_thumb(hand: Sequence[Card]) -> Hold:
    """A short list of priorities. The cards kept depend on neither their order nor suits' names."""
    strength = five_card_strength(hand)
    ranks, paid = _by_rank_alone(strength)
    suits = [0, 0, 0, 0]
    for card in hand:
        suits[card & 3] |= 1 << (card >> 2)
    longest = max(suits, key=int.bit_count)
    size = longest.bit_count()
    if 3 <= size <= 4 or (size == 5 and five_card_category(strength) is FiveCard.FLUSH):
        royal = longest >> TEN << TEN
        towards_royal = royal.bit_count()
        draw = 0
        if towards_royal == 4 or (towards_royal == 3 and not paid):
            draw = royal
        elif size == 4 and not paid:
            draw = longest
        if draw:
            suit = suits.index(longest)
            return _holding([card & 3 == suit and draw >> (card >> 2) & 1 for card in hand])
    if ranks is None:
        ranks = _unmade(suits[0] | suits[1] | suits[2] | suits[3])
    return _holding([ranks >> (card >> 2) & 1 for card in hand])


def _holding(kept: list[int]) -> Hold:
    a, b, c, d, e = kept
    return HOLDS[a | b << 1 | c << 2 | d << 3 | e << 4]


@cache
def _by_rank_alone(strength: int) -> tuple[int | None, bool]:
    """The ranks that make the hand, as bits, and whether it already pays."""
    category = five_card_category(strength)
    paid = _line(strength) is not None
    if category is FiveCard.HIGH_CARD:
        return None, paid
    if category >= FiveCard.STRAIGHT:
        return -1, paid
    ranks = 1 << leading_rank(strength)
    if category is FiveCard.TWO_PAIR:
        ranks |= 1 << leading_rank(strength << 4)
    return ranks, paid


@cache
def _unmade(ranks: int) -> int:
    """Four to an open-ended straight, or else the two lowest cards that could make a paid pair."""
    for low in range(ACE - 3):
        if ranks >> low & 15 == 15:
            return 15 << low
    high = [each for each in range(JACK, ACE + 1) if ranks >> each & 1]
    return sum(1 << each for each in high[:2])


class VideoPoker(Game[VideoPokerRound]):
    key = "video-poker"
    title = "Video Poker"
    room = Room.CARDS
    blurb = "Jacks or better: hold what you like and draw once"
    dice_arena_key = "vidpoker"
    machines = True
    kinds = (BetKind("hand", "A hand"),)
    plans = (
        BettingPlan("hand", "rule of thumb", choose=lambda played, _: rule_of_thumb(played.dealt)),
    )

    def __init__(self, pays: Mapping[FiveCard, int] = PAYS, shuffle: Shuffle = Shoe) -> None:
        self.pays = pays
        self.shuffle = shuffle

    def start(self, bets: tuple[Bet, ...], rng: Random, spare: int = UNLIMITED) -> VideoPokerRound:
        (bet,) = bets
        return VideoPokerRound(bet, self.shuffle(1, rng), self.pays)

    def rules(self) -> Rules:
        return Rules(
            (
                "You get five cards from a fresh deck. Hold any of them, and the others are "
                "replaced once. The hand you end with is paid from the table; a pair must be "
                "jacks or higher. The figures include your stake.",
            ),
            (
                ("Hand", "Pays"),
                *((line_text(line), multiplier_text(pays)) for line, pays in self.pays.items()),
            ),
        )
