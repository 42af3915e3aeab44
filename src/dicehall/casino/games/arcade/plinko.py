"""Plinko. The outcome is the ball's path: bit n is set if it went right at row n."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from dicehall.casino.games.game import BetKind, BettingPlan, DrawGame, Room, Rules
from dicehall.casino.games.money import multiplier_text, times
from dicehall.casino.games.round import Bet

ROWS = 12


def _mirrored(*edge_to_centre: int) -> tuple[int, ...]:
    return edge_to_centre + edge_to_centre[-2::-1]


PAYS = {
    "low": _mirrored(500, 230, 150, 140, 110, 100, 50),
    "medium": _mirrored(3_000, 900, 410, 200, 110, 60, 30),
    "high": _mirrored(22_000, 2_400, 700, 200, 70, 20, 20),
}


def slot(path: int) -> int:
    """Where the path ends, from 0 on the left."""
    return path.bit_count()


class Plinko(DrawGame[int]):
    key = "plinko"
    title = "Plinko"
    room = Room.ARCADE
    blurb = "Twelve rows of pegs, and the money at the edges"
    dice_arena_key = "plinko"
    machines = True
    kinds = tuple(BetKind(risk, f"{risk.capitalize()} risk") for risk in PAYS)
    plans = tuple(BettingPlan(risk) for risk in PAYS)

    def __init__(self, pays: Mapping[str, Sequence[int]] = PAYS) -> None:
        self.pays = pays

    def draw(self, rng: Random) -> int:
        return rng.getrandbits(ROWS)

    def outcomes(self) -> Iterable[tuple[int, int]]:
        return [(path, 1) for path in range(2**ROWS)]

    def pay(self, bet: Bet, outcome: int) -> int:
        return times(bet.stake, self.pays[bet.kind][slot(outcome)])

    def rules(self) -> Rules:
        places = ("Edge", *(f"{n} in" for n in range(1, ROWS // 2)), "Centre")
        return Rules(
            (
                f"The ball meets {ROWS} pegs on its way down, and at each is as likely to go "
                f"left as right. It ends in one of {ROWS + 1} slots, most often near the centre.",
                "More risk moves the money out to the edges, and leaves the return as it is. The "
                "prizes include your stake, so one below 1x is a loss.",
            ),
            (
                ("Slot", *(kind.label for kind in self.kinds)),
                *(
                    (place, *(multiplier_text(self.pays[kind.name][at]) for kind in self.kinds))
                    for at, place in enumerate(places)
                ),
            ),
        )
