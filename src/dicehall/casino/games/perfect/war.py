"""Casino War, by playing both answers to a tie out on every pair of cards to come."""

from dicehall.casino.games.cards.deck import RANKS, Shoe, rank
from dicehall.casino.games.cards.war import BURNED, DECKS, WAR, Decision, War, WarRound
from dicehall.casino.games.perfect.advice import Advice, Choice, Unit
from dicehall.casino.games.perfect.deals import every_deal

BURNED_PLACES = range(2, 2 + BURNED)


def prepare(game: War) -> None:
    """There is nothing slow."""


def advise(played: WarRound) -> Advice:
    tie = played.battles[0]

    def choice(decision: Decision) -> Choice:
        def net(shoe: Shoe) -> int:
            replayed = WarRound(played.bets[0], shoe, shoe.deal, played.pays, played.spare)
            replayed.act(decision)
            return replayed.net

        deals = every_deal(net, DECKS, rank, known=tie, unseen=BURNED_PLACES)
        label = "Go to war" if decision is WAR else "Surrender"
        return Choice(decision, label, sum(won * chance for won, chance in deals))

    situation = f"A tie of {RANKS[rank(tie[0])]}s"
    return Advice.ranking(situation, Unit.CHIPS, map(choice, played.actions()))
