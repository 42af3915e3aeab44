"""Blackjack, from one deck without splitting or from a six-deck shoe with it."""

from collections.abc import Callable, Sequence
from enum import Enum
from random import Random
from typing import NamedTuple

from dicehall.casino.games.cards.banked import BankedGame
from dicehall.casino.games.cards.deck import ACE, DECK, Card, Deal, Shoe, Shuffle, rank
from dicehall.casino.games.game import BetKind, BettingPlan, Room, Rules, Wager
from dicehall.casino.games.money import STAKE_BACK, odds_text, times, to_one
from dicehall.casino.games.round import Bet, Round

# An ace counts 1 here; a hand's total adds the other ten where they fit.
VALUE = tuple(1 if rank(card) == ACE else min(rank(card) + 2, 10) for card in DECK)
DEALER_STANDS = 17
DEALER = -1


class Move(Enum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"


HIT, STAND, DOUBLE, SPLIT = Move


class Variant(NamedTuple):
    decks: int
    splits: bool


VARIANTS = {"single-deck": Variant(1, splits=False), "shoe": Variant(6, splits=True)}


class Pays(NamedTuple):
    blackjack: int = 250
    win: int = to_one(1)
    push: int = STAKE_BACK


PAYS = Pays()


class Hand:
    __slots__ = ("_ace", "_hard", "cards", "returned", "soft", "stake", "total")

    def __init__(self, stake: int = 0) -> None:
        self.cards: list[Card] = []
        self.stake = stake
        self.returned = self.total = self._hard = 0
        self.soft = self._ace = False

    def add(self, card: Card) -> None:
        self.cards.append(card)
        value = VALUE[card]
        hard = self._hard = self._hard + value
        if value == 1:
            self._ace = True
        self.soft = soft = self._ace and hard <= 11
        self.total = hard + 10 if soft else hard


class BlackjackRound(Round[Move]):
    """`dealer.cards[1]` is the hole card, which no strategy may look at."""

    __slots__ = ("_deal", "_to_dealer", "dealer", "dealt_to", "hand", "hands", "pays", "variant")

    def __init__(self, bet: Bet, shoe: Shoe, to_dealer: Deal, pays: Pays, spare: int) -> None:
        super().__init__((bet,), spare)
        self.variant = VARIANTS[bet.kind]
        self.pays = pays
        self._deal = deal = shoe.deal
        self._to_dealer = to_dealer
        # The hand being played.
        self.hand = hand = Hand(bet.stake)
        self.hands = [hand]
        self.dealer = dealer = Hand()
        # Who got each card, in order: a place in `hands`, or DEALER.
        self.dealt_to = [0, DEALER, 0, DEALER]
        hand.add(deal())
        dealer.add(to_dealer())
        hand.add(deal())
        dealer.add(to_dealer())
        if hand.total == 21:
            hand.returned = times(bet.stake, pays.push if dealer.total == 21 else pays.blackjack)
        if hand.total == 21 or dealer.total == 21:
            self._settle(hand.returned)

    @property
    def up_card(self) -> Card:
        return self.dealer.cards[0]

    def play_the_dealer(self) -> None:
        while self.dealer.total < DEALER_STANDS:
            self.dealer.add(self._to_dealer())
            self.dealt_to.append(DEALER)

    def passive(self) -> Move:
        return STAND

    def _actions(self) -> tuple[Move, ...]:
        hand = self.hand
        if len(hand.cards) > 2 or self.spare < hand.stake:
            return (HIT, STAND)
        first, second = hand.cards
        if self.variant.splits and len(self.hands) == 1 and VALUE[first] == VALUE[second]:
            return (HIT, STAND, DOUBLE, SPLIT)
        return (HIT, STAND, DOUBLE)

    def _apply(self, action: Move) -> None:
        hand = self.hand
        if action is SPLIT:
            self._split()
            return
        if action is DOUBLE:
            self._put_up(hand.stake)
            hand.stake *= 2
        if action is not STAND:
            self._draw()
        if action is not HIT or hand.total >= 21:
            self._next_hand()

    def _draw(self) -> None:
        self.hand.add(self._deal())
        self.dealt_to.append(0 if self.hand is self.hands[0] else 1)

    def _split(self) -> None:
        pair, stake = self.hand.cards, self.hand.stake
        self._put_up(stake)
        self.hands = [Hand(stake), Hand(stake)]
        for hand, card in zip(self.hands, pair, strict=True):
            hand.add(card)
        self.dealt_to[2] = 1
        self._open(self.hands[0])

    def _open(self, hand: Hand) -> None:
        self.hand = hand
        self._draw()
        if hand.total == 21 or VALUE[hand.cards[0]] == 1:
            self._next_hand()

    def _next_hand(self) -> None:
        hands, dealer = self.hands, self.dealer
        if self.hand is not hands[-1]:
            self._open(hands[-1])
            return
        if hands[0].total <= 21 or hands[-1].total <= 21:
            self.play_the_dealer()
        returned = 0
        for hand in hands:
            hand.returned = times(hand.stake, showdown(hand.total, dealer.total, self.pays))
            returned += hand.returned
        self._settle(returned)


def showdown(total: int, dealer_total: int, pays: Pays) -> int:
    """The multiplier for a hand that is not a blackjack."""
    if total > 21 or total < dealer_total <= 21:
        return 0
    return pays.push if total == dealer_total else pays.win


# (total, soft, value of the up card with an ace as 1, open moves) -> move
Policy = Callable[[int, bool, int, tuple[Move, ...]], Move]

# By the pair's value, and by the total: the up cards to do it against.
_SPLITS = {
    1: range(1, 11),
    2: range(2, 8),
    3: range(2, 8),
    4: (5, 6),
    6: range(2, 7),
    7: range(2, 8),
    8: range(1, 11),
    9: (2, 3, 4, 5, 6, 8, 9),
}
_HARD_DOUBLES = {9: range(3, 7), 10: range(2, 10), 11: range(2, 11)}
_SOFT_DOUBLES = {
    13: range(5, 7),
    14: range(5, 7),
    15: range(4, 7),
    16: range(4, 7),
    17: range(3, 7),
    18: range(3, 7),
}


def basic_strategy(total: int, soft: bool, up: int, moves: tuple[Move, ...]) -> Move:
    """The usual chart for a shoe, which looks at totals and not at the cards in them."""
    if SPLIT in moves and up in _SPLITS.get(1 if soft else total // 2, ()):
        return SPLIT
    if DOUBLE in moves and up in (_SOFT_DOUBLES if soft else _HARD_DOUBLES).get(total, ()):
        return DOUBLE
    if soft:
        enough = 18 if 2 <= up <= 8 else 19
    else:
        enough = 12 if 4 <= up <= 6 else 13 if 2 <= up <= 3 else 17
    return STAND if total >= enough else HIT


def copy_the_dealer(total: int, soft: bool, up: int, moves: tuple[Move, ...]) -> Move:
    return STAND if total >= DEALER_STANDS else HIT


POLICIES: dict[str, Policy] = {"basic strategy": basic_strategy, "copy the dealer": copy_the_dealer}


def _plan(kind: str, strategy: str, *, careless: bool = False) -> BettingPlan:
    policy = POLICIES[strategy]

    def choose(played: BlackjackRound, rng: Random) -> Move:
        hand = played.hand
        return policy(hand.total, hand.soft, VALUE[played.up_card], played.actions())

    return BettingPlan(kind, strategy, choose=choose, careless=careless)


class Blackjack(BankedGame[BlackjackRound]):
    key = "blackjack"
    title = "Blackjack"
    room = Room.CARDS
    blurb = "Closer to 21 than the dealer, from one deck or six"
    dice_arena_key = "blackjack"
    cover = 4
    kinds = (BetKind("single-deck", "Single deck"), BetKind("shoe", "Six-deck shoe"))
    plans = (
        _plan("single-deck", "copy the dealer", careless=True),
        _plan("single-deck", "basic strategy"),
        _plan("shoe", "basic strategy"),
    )

    def __init__(self, pays: Pays = PAYS, shuffle: Shuffle = Shoe) -> None:
        self.pays = pays
        self.shuffle = shuffle

    def decks(self, kind: str) -> int:
        return VARIANTS[kind].decks

    def deal(self, bet: Bet, shoe: Shoe, dealer: Deal, spare: int) -> BlackjackRound:
        return BlackjackRound(bet, shoe, dealer, self.pays, spare)

    def plans_at(self, table: int) -> Sequence[BettingPlan]:
        kind = self.kinds[table % len(self.kinds)].name
        return [plan for plan in self.plans if plan.bet == kind]

    def play_table(self, wagers: Sequence[Wager], rng: Random) -> list[BlackjackRound]:
        rounds = super().play_table(wagers, rng)
        # Those who were settled early still see the dealer draw against the others.
        if any(len(played.dealer.cards) > 2 for played in rounds):
            for played in rounds:
                played.play_the_dealer()
        return rounds

    def rules(self) -> Rules:
        return Rules(
            (
                "Finish closer to 21 than the dealer without going over. Court cards count 10, "
                "and an ace 1 or 11. Hit for another card, stand, or double your stake on any "
                "first two cards and take exactly one more.",
                f"The dealer peeks for blackjack, and stands on every {DEALER_STANDS}, soft or "
                "hard. The cards are shuffled for every hand.",
                f"The single deck allows no splitting. At the {VARIANTS['shoe'].decks}-deck shoe "
                "you may split two cards of one value, once, and double afterwards. Split aces "
                "get one card each, and 21 after a split is not a blackjack.",
            ),
            (
                ("Hand", "Wins"),
                ("Blackjack", odds_text(self.pays.blackjack)),
                ("Any other win", odds_text(self.pays.win)),
                ("Equal totals", "stake back"),
            ),
        )
