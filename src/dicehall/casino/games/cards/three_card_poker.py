"""Three Card Poker: ante, look, then fold or match the ante."""

from collections.abc import Mapping
from enum import Enum
from random import Random
from typing import NamedTuple

from dicehall.casino.games.cards.banked import BankedGame
from dicehall.casino.games.cards.deck import FOUR, QUEEN, SIX, THREE, TWO, Deal, Shoe, Shuffle
from dicehall.casino.games.cards.rankings import (
    ThreeCard,
    category_text,
    three_card_category,
    three_card_strength,
)
from dicehall.casino.games.game import BetKind, BettingPlan, Room, Rules
from dicehall.casino.games.money import STAKE_BACK, odds_text, times, to_one
from dicehall.casino.games.round import Bet, Round

QUEEN_HIGH = three_card_strength((4 * QUEEN, 4 * THREE + 1, 4 * TWO))
QUEEN_SIX_FOUR = three_card_strength((4 * QUEEN, 4 * SIX + 1, 4 * FOUR))


class Decision(Enum):
    PLAY = "play"
    FOLD = "fold"


PLAY, FOLD = Decision


class Pays(NamedTuple):
    ante: int = to_one(1)
    play: int = to_one(1)
    # Paid on the ante on top of everything else, so these hold no stake: 400 is 4:1.
    bonus: Mapping[ThreeCard, int] = {
        ThreeCard.STRAIGHT_FLUSH: 500,
        ThreeCard.THREE_OF_A_KIND: 400,
        ThreeCard.STRAIGHT: 100,
    }


PAYS = Pays()


def showdown(player: int, dealer: int, pays: Pays) -> int:
    """What the ante and the play bet return together, as a multiplier of the ante."""
    bonus = pays.bonus.get(three_card_category(player), 0)
    if dealer < QUEEN_HIGH:
        return bonus + pays.ante + STAKE_BACK
    if player == dealer:
        return bonus + 2 * STAKE_BACK
    return bonus + (pays.ante + pays.play if player > dealer else 0)


class ThreeCardRound(Round[Decision]):
    __slots__ = ("dealer", "dealer_strength", "folded", "pays", "player", "strength")

    def __init__(self, bet: Bet, shoe: Shoe, to_dealer: Deal, pays: Pays, spare: int) -> None:
        super().__init__((bet,), spare)
        self.pays = pays
        deal = shoe.deal
        self.player = (deal(), deal(), deal())
        self.dealer = (to_dealer(), to_dealer(), to_dealer())
        self.strength = three_card_strength(self.player)
        self.dealer_strength = three_card_strength(self.dealer)
        self.folded = False

    def passive(self) -> Decision:
        return FOLD

    def _actions(self) -> tuple[Decision, ...]:
        return (PLAY, FOLD) if self.spare >= self.staked else (FOLD,)

    def _apply(self, action: Decision) -> None:
        if action is FOLD:
            self.folded = True
            self._settle(0)
        else:
            ante = self.staked
            self._put_up(ante)
            self._settle(times(ante, showdown(self.strength, self.dealer_strength, self.pays)))


# By strategy: the weakest hand that it plays.
THRESHOLDS = {"play Q-6-4 or better": QUEEN_SIX_FOUR, "play every hand": 0}


def _plan(strategy: str, *, careless: bool = False) -> BettingPlan:
    weakest = THRESHOLDS[strategy]

    def choose(played: ThreeCardRound, rng: Random) -> Decision:
        return PLAY if played.strength >= weakest and PLAY in played.actions() else FOLD

    return BettingPlan("ante", strategy, choose=choose, careless=careless)


class ThreeCardPoker(BankedGame[ThreeCardRound]):
    key = "three-card-poker"
    title = "Three Card Poker"
    room = Room.CARDS
    blurb = "Ante, see three cards, then play or fold"
    dice_arena_key = "threecard"
    cover = 2
    kinds = (BetKind("ante", "Ante"),)
    plans = (_plan("play Q-6-4 or better"), _plan("play every hand", careless=True))

    def __init__(self, pays: Pays = PAYS, shuffle: Shuffle = Shoe) -> None:
        self.pays = pays
        self.shuffle = shuffle

    def decks(self, kind: str) -> int:
        return 1

    def deal(self, bet: Bet, shoe: Shoe, dealer: Deal, spare: int) -> ThreeCardRound:
        return ThreeCardRound(bet, shoe, dealer, self.pays, spare)

    def rules(self) -> Rules:
        order = ", ".join(category_text(each).lower() for each in reversed(ThreeCard))
        return Rules(
            (
                "Put up an ante and look at your three cards. Fold and lose it, or play by "
                "betting the same again.",
                "Without queen high or better the dealer does not qualify: your ante wins and "
                "the play bet comes back. Otherwise the better hand takes both bets, and equal "
                "hands push. A hand that you play earns its ante bonus even if it loses.",
                f"From the top, the hands are: {order}. A-2-3 is the lowest straight.",
            ),
            (
                ("Bet", "Wins"),
                ("Ante", odds_text(self.pays.ante)),
                ("Play", odds_text(self.pays.play)),
                *(
                    (f"Bonus: {category_text(hand).lower()}", odds_text(bonus + STAKE_BACK))
                    for hand, bonus in self.pays.bonus.items()
                ),
            ),
        )
