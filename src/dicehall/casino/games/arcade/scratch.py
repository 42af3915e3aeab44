"""Scratch cards. The outcome is a card's place in the print run, which fixes prize and panels."""

from collections.abc import Iterable, Mapping
from random import Random

from dicehall.casino.games.game import BetKind, BettingPlan, DrawGame, Room, Rules, below
from dicehall.casino.games.money import multiplier_text, times
from dicehall.casino.games.round import Bet

PRINT_RUN = 10_000
PANELS = 9
ALIKE = 3

# How many cards of the run carry each multiplier.
PAYS = {100: 1100, 200: 500, 500: 240, 1_000: 100, 2_500: 40, 10_000: 15, 50_000: 4, 100_000: 1}


class Scratch(DrawGame[int]):
    key = "scratch"
    title = "Scratch Cards"
    room = Room.ARCADE
    blurb = "Nine silver panels; three alike is the prize"
    dice_arena_key = "scratch"
    machines = True
    kinds = (BetKind("card", "A card"),)
    plans = (BettingPlan("card"),)

    def __init__(self, pays: Mapping[int, int] = PAYS) -> None:
        self.pays = pays

    def draw(self, rng: Random) -> int:
        return below(PRINT_RUN, rng)

    def outcomes(self) -> Iterable[tuple[int, int]]:
        return [(card, 1) for card in range(PRINT_RUN)]

    def prize(self, card: int) -> int:
        for multiplier, cards in self.pays.items():
            card -= cards
            if card < 0:
                return multiplier
        return 0

    def panels(self, card: int) -> tuple[int, ...]:
        """The multiplier under each panel: the prize three times, and no other more than twice."""
        rng, prize = Random(card), self.prize(card)
        panels = [prize] * ALIKE if prize else []
        fillers = [multiplier for multiplier in self.pays if multiplier != prize] * (ALIKE - 1)
        panels += rng.sample(fillers, PANELS - len(panels))
        rng.shuffle(panels)
        return tuple(panels)

    def pay(self, bet: Bet, outcome: int) -> int:
        return times(bet.stake, self.prize(outcome))

    def rules(self) -> Rules:
        return Rules(
            (
                f"Scratch off {PANELS} panels. If {ALIKE} show the same prize, you win it. The "
                "prizes include your stake.",
                f"Every card is taken from a full print run of {PRINT_RUN:,}, with its prize "
                "already printed, so the order in which you scratch changes nothing.",
            ),
            (
                ("Three of", "Cards in the run"),
                *((multiplier_text(pays), f"{cards:,}") for pays, cards in self.pays.items()),
            ),
        )
