"""A card game in which every seat plays against the dealer's one hand."""

from abc import abstractmethod
from collections.abc import Sequence
from random import Random

from dicehall.casino.games.cards.deck import Deal, Shoe, Shuffle, in_common
from dicehall.casino.games.game import Game, RoundT, Wager
from dicehall.casino.games.round import UNLIMITED, Bet


class BankedGame(Game[RoundT]):
    shuffle: Shuffle

    @abstractmethod
    def decks(self, kind: str) -> int: ...

    @abstractmethod
    def deal(self, bet: Bet, shoe: Shoe, dealer: Deal, spare: int) -> RoundT:
        """The seat's own cards come from the `shoe`, and the dealer's from `dealer`."""

    def start(self, bets: tuple[Bet, ...], rng: Random, spare: int = UNLIMITED) -> RoundT:
        (bet,) = bets
        shoe = self.shuffle(self.decks(bet.kind), rng)
        return self.deal(bet, shoe, shoe.deal, spare)

    def play_table(self, wagers: Sequence[Wager], rng: Random) -> list[RoundT]:
        """Seat by seat. The order in which cards leave a shuffled shoe changes nobody's odds."""
        shoe = self.shuffle(self.decks(wagers[0][0].bet), rng)
        seats = zip(wagers, in_common(shoe, len(wagers)), strict=True)
        return [
            plan.play_out(self.deal(plan.place(stake, rng), shoe, dealer, spare), rng)
            for (plan, stake, spare), dealer in seats
        ]
