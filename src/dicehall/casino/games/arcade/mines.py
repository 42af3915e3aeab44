"""Mines. A bet's pick is the number of mines, and tiles run 1 to 25, row by row."""

from collections.abc import Iterable
from enum import Enum
from math import comb
from random import Random
from typing import NewType

from dicehall.casino.games.arcade.hopper import draw_distinct
from dicehall.casino.games.game import BetKind, BettingPlan, Game, Room, Rules, below
from dicehall.casino.games.money import STAKE_BACK, multiplier_text, times
from dicehall.casino.games.round import UNLIMITED, Bet, Round

Tile = NewType("Tile", int)

SIDE = 5
TILES = tuple(Tile(number) for number in range(1, SIDE * SIDE + 1))
MOST_MINES = len(TILES) - 1
# The share of fair odds that a cash-out pays, in hundredths.
FAIR_SHARE = 97


class Stop(Enum):
    CASH_OUT = "cash out"


CASH_OUT = Stop.CASH_OUT


def price(mines: int, gems: int, share: int = FAIR_SHARE) -> int:
    """The multiplier after turning `gems` safe tiles, to the nearest hundredth."""
    if not gems:
        return STAKE_BACK
    safe_ways = comb(len(TILES) - mines, gems)
    return (2 * share * comb(len(TILES), gems) + safe_ways) // (2 * safe_ways)


class MinesRound(Round[Tile | Stop]):
    __slots__ = ("covered", "mines", "share", "turned")

    def __init__(self, bet: Bet, mines: tuple[int, ...], share: int) -> None:
        super().__init__((bet,))
        self.mines = mines
        self.share = share
        self.covered = list(TILES)
        self.turned: list[Tile] = []

    @property
    def blown(self) -> bool:
        return bool(self.turned) and self.turned[-1] in self.mines

    def multiplier(self, gems: int) -> int:
        return price(len(self.mines), gems, self.share)

    def passive(self) -> Stop:
        return CASH_OUT

    def turnover(self) -> Iterable[tuple[str, int]]:
        # Nothing was risked if no tile was turned.
        return super().turnover() if self.turned else ()

    def _actions(self) -> tuple[Tile | Stop, ...]:
        return (*self.covered, CASH_OUT)

    def _apply(self, action: Tile | Stop) -> None:
        if action is not CASH_OUT:
            self.covered.remove(action)
            self.turned.append(action)
            if action in self.mines:
                self._settle(0)
                return
            if len(self.covered) > len(self.mines):
                return
        self._settle(times(self.staked, self.multiplier(len(self.turned))))


# By strategy: the mines laid, and the tiles turned before cashing out.
STRATEGIES = {
    "3 mines, cash out after 2 tiles": (3, 2),
    "3 mines, cash out after 5 tiles": (3, 5),
    "5 mines, cash out after 8 tiles": (5, 8),
}


def _plan(strategy: str) -> BettingPlan:
    mines, wanted = STRATEGIES[strategy]

    def choose(played: MinesRound, rng: Random) -> Tile | Stop:
        if len(played.turned) >= wanted:
            return CASH_OUT
        return played.covered[below(len(played.covered), rng)]

    return BettingPlan("field", strategy, lambda rng: mines, choose)


class Mines(Game[MinesRound]):
    key = "mines"
    title = "Mines"
    room = Room.ARCADE
    blurb = "Dig for gems, and stop before you find anything else"
    dice_arena_key = "mines"
    machines = True
    kinds = (BetKind("field", "A minefield"),)
    plans = tuple(_plan(strategy) for strategy in STRATEGIES)

    def __init__(self, share: int = FAIR_SHARE) -> None:
        self.share = share

    def start(self, bets: tuple[Bet, ...], rng: Random, spare: int = UNLIMITED) -> MinesRound:
        (bet,) = bets
        if not 1 <= bet.pick <= MOST_MINES:
            raise ValueError(f"a field has from 1 to {MOST_MINES} mines, not {bet.pick}")
        return MinesRound(bet, draw_distinct(bet.pick, len(TILES), rng), self.share)

    def rules(self) -> Rules:
        def pays(mines: int, gems: int) -> str:
            possible = mines + gems <= len(TILES)
            return multiplier_text(price(mines, gems, self.share)) if possible else "-"

        shown = (1, 2, 3, 5, 10)
        return Rules(
            (
                f"Hide from 1 to {MOST_MINES} mines under {len(TILES)} tiles, then turn tiles "
                "one by one. The rest hold gems. Cash out when you like; a mine loses everything.",
                f"The cash-out is {self.share}% of the fair odds against getting that far, to "
                "the nearest hundredth, and includes your stake.",
            ),
            (
                ("Mines", *(f"{gems} gem{'s' * (gems > 1)}" for gems in shown)),
                *(
                    (str(mines), *(pays(mines, gems) for gems in shown))
                    for mines in (1, 3, 5, 10, MOST_MINES)
                ),
            ),
        )
