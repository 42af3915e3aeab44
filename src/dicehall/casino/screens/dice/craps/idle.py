"""Craps with nobody at the keys."""

from collections import deque
from typing import Any

from dicehall.casino.games.dice.craps import Craps, Roll
from dicehall.casino.games.dice.craps_bets import (
    HARDWAYS,
    LINE_UNDER,
    ODDS_BEHIND,
    PLACES,
    POINTS,
    Layout,
    Spot,
)
from dicehall.casino.games.game import Game
from dicehall.casino.games.money import CHIP
from dicehall.casino.games.round import Bet, Round
from dicehall.casino.screens.dice.craps.scene import REMEMBERED_ROLLS, CrapsScene
from dicehall.casino.screens.kit.idle import PUNTERS, IdleTable, Punt
from dicehall.casino.screens.kit.page import Host


class CrapsIdle(IdleTable):
    """One shooter after another, each with a line bet, its odds and a flutter or two."""

    game: Craps
    scene: CrapsScene

    def __init__(self, casino: Host, game: Game[Any]) -> None:
        self._rolls = deque[Roll](maxlen=REMEMBERED_ROLLS)
        super().__init__(casino, game)

    def play_round(self) -> tuple[Round[Any], list[Punt]]:
        rng, rolls = self.rng, self._rolls
        layout = rolls[-1].after if rolls else Layout()
        if not rolls or (rolls[-1].before.point and sum(rolls[-1].dice) == 7):
            self._shooter, self._chip = rng.choice(PUNTERS), rng.choice((5, 10, 25)) * CHIP
        number, hard = rng.choice(POINTS), rng.choice(list(HARDWAYS))
        flutters = (Spot(PLACES[number], number), Spot(HARDWAYS[hard], hard), Spot("field"))
        lines = [bet for bet in layout.bets if bet.kind in ODDS_BEHIND and bet.pick]
        for spot in (
            Spot("pass"),
            *(Spot(ODDS_BEHIND[bet.kind], bet.pick) for bet in lines),
            rng.choice((*flutters, Spot("come"), Spot("come"), Spot("dont-come"))),
        ):
            if layout.room(spot) and not layout.on(spot):
                stake = self._chip * (2 if spot.kind in LINE_UNDER else 1)
                layout = layout.adding(Bet(spot.kind, stake, spot.number))
        self.scene.earlier = tuple(rolls)
        played = self.game.roll(layout, rng)
        rolls.extend(played.outcome)
        return played, [Punt(self._shooter, Bet("the layout", layout.total), played.net)]
