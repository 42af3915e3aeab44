"""Casino War: the higher card wins, and a tie is the only decision."""

from enum import Enum
from typing import NamedTuple

from dicehall.casino.games.cards.banked import BankedGame
from dicehall.casino.games.cards.deck import Card, Deal, Shoe, Shuffle, rank
from dicehall.casino.games.game import BetKind, BettingPlan, Room, Rules
from dicehall.casino.games.money import multiplier_text, odds_text, times, to_one
from dicehall.casino.games.round import Bet, Round

DECKS = 6
BURNED = 3


class Decision(Enum):
    WAR = "war"
    SURRENDER = "surrender"


WAR, SURRENDER = Decision


class Pays(NamedTuple):
    win: int = to_one(1)
    surrender: int = 50
    # On the raise. The ante comes back as well.
    war_win: int = to_one(1)
    war_tie: int = to_one(2)


PAYS = Pays()


class WarRound(Round[Decision]):
    """`battles` holds the player's card and the dealer's, and a second pair after a war."""

    __slots__ = ("_deal", "_to_dealer", "battles", "pays", "surrendered")

    def __init__(self, bet: Bet, shoe: Shoe, to_dealer: Deal, pays: Pays, spare: int) -> None:
        super().__init__((bet,), spare)
        self.pays = pays
        self._deal, self._to_dealer = shoe.deal, to_dealer
        self.battles: list[tuple[Card, Card]] = []
        self.surrendered = False
        lead = self._battle()
        if lead:
            self._settle(times(bet.stake, pays.win) if lead > 0 else 0)

    def passive(self) -> Decision:
        return SURRENDER

    def _actions(self) -> tuple[Decision, ...]:
        return (WAR, SURRENDER) if self.spare >= self.staked else (SURRENDER,)

    def _apply(self, action: Decision) -> None:
        ante, pays = self.staked, self.pays
        if action is SURRENDER:
            self.surrendered = True
            self._settle(times(ante, pays.surrender))
            return
        self._put_up(ante)
        for _ in range(BURNED):
            self._deal()
        lead = self._battle()
        self._settle(0 if lead < 0 else ante + times(ante, pays.war_win if lead else pays.war_tie))

    def _battle(self) -> int:
        player, dealer = self._deal(), self._to_dealer()
        self.battles.append((player, dealer))
        return rank(player) - rank(dealer)


class War(BankedGame[WarRound]):
    key = "war"
    title = "Casino War"
    room = Room.CARDS
    blurb = "One card each, and the higher one wins"
    dice_arena_key = "war"
    cover = 2
    kinds = (BetKind("ante", "Ante"),)
    plans = (
        BettingPlan("ante", "surrender", choose=lambda played, _: SURRENDER, careless=True),
        BettingPlan("ante", "go to war", choose=lambda played, _: played.actions()[0]),
    )

    def __init__(self, pays: Pays = PAYS, shuffle: Shuffle = Shoe) -> None:
        self.pays = pays
        self.shuffle = shuffle

    def decks(self, kind: str) -> int:
        return DECKS

    def deal(self, bet: Bet, shoe: Shoe, dealer: Deal, spare: int) -> WarRound:
        return WarRound(bet, shoe, dealer, self.pays, spare)

    def rules(self) -> Rules:
        return Rules(
            (
                f"You and the dealer each get a card from {DECKS} freshly shuffled decks. The "
                "higher rank wins; aces are high and suits do not count.",
                f"After a tie you may surrender, or raise by your ante and go to war: {BURNED} "
                "cards are burned and you each get another. Lose the war and both bets go. Win "
                "it or tie again, and the raise is paid while the ante comes back.",
            ),
            (
                ("Result", "Wins"),
                ("Higher card", odds_text(self.pays.win)),
                ("War won", f"{odds_text(self.pays.war_win)} on the raise"),
                ("War tied", f"{odds_text(self.pays.war_tie)} on the raise"),
                ("Surrender", f"{multiplier_text(self.pays.surrender)} of the ante back"),
            ),
        )
