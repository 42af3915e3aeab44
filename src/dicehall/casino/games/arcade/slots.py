"""Slots: three real strips and one payline. The outcome is where each strip stops."""

from collections.abc import Iterable, Mapping
from itertools import product
from random import Random

from dicehall.casino.games.game import BetKind, BettingPlan, DrawGame, Room, Rules, below
from dicehall.casino.games.money import multiplier_text, times
from dicehall.casino.games.round import Bet

Stops = tuple[int, int, int]

# From the rarest, which is on each strip once, to the commonest, which is on it six times.
SYMBOLS = ("seven", "diamond", "bar", "bell", "lemon", "cherry")
STRIPS = tuple(
    tuple(SYMBOLS[int(weight) - 1] for weight in strip)
    for strip in ("165463526453645263564", "156436256435642563546", "146562534656345264563")
)
STOPS = len(STRIPS[0])

PAYS = {
    "three sevens": 12_000,
    "three diamonds": 6_000,
    "three bars": 3_500,
    "three bells": 2_000,
    "three lemons": 1_200,
    "three cherries": 800,
    "two sevens": 500,
    "one seven": 200,
}
THREE_ALIKE = dict(zip(SYMBOLS, PAYS, strict=False))
_LOOSE_SEVENS = (None, "one seven", "two sevens")


def payline(stops: Stops) -> tuple[str, str, str]:
    return STRIPS[0][stops[0]], STRIPS[1][stops[1]], STRIPS[2][stops[2]]


def paying_line(symbols: tuple[str, str, str]) -> str | None:
    first, second, third = symbols
    if first == second == third:
        return THREE_ALIKE[first]
    return _LOOSE_SEVENS[symbols.count("seven")]


class Slots(DrawGame[Stops]):
    key = "slots"
    title = "Slots"
    room = Room.ARCADE
    blurb = "Three reels, one line, and a lever to pull"
    dice_arena_key = "slots"
    machines = True
    kinds = (BetKind("spin", "A spin"),)
    plans = (BettingPlan("spin"),)

    def __init__(self, pays: Mapping[str, int] = PAYS) -> None:
        self.pays = pays

    def draw(self, rng: Random) -> Stops:
        return below(STOPS, rng), below(STOPS, rng), below(STOPS, rng)

    def outcomes(self) -> Iterable[tuple[Stops, int]]:
        return [((a, b, c), 1) for a, b, c in product(range(STOPS), repeat=3)]

    def pay(self, bet: Bet, outcome: Stops) -> int:
        line = paying_line(payline(outcome))
        return times(bet.stake, self.pays[line]) if line else 0

    def rules(self) -> Rules:
        counts = ", ".join(f"{symbol} {STRIPS[0].count(symbol)}" for symbol in SYMBOLS)
        return Rules(
            (
                "The reels stop from left to right, and only the middle row counts. Three alike "
                "win, and so does any seven. The prizes include your stake.",
                f"Each reel is a strip of {STOPS} equally likely stops: {counts}.",
            ),
            (
                ("On the line", "Pays"),
                *((line.capitalize(), multiplier_text(pays)) for line, pays in self.pays.items()),
            ),
        )
