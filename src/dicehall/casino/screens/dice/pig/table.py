"""The Pig table."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from dicehall.casino.games.dice.pig import HOLD, PLAYERS, ROLL, TARGETS, Move, PigRound, Setup
from dicehall.casino.games.game import Game
from dicehall.casino.games.round import Bet, Round
from dicehall.casino.screens.dice.pig.scene import PigScene
from dicehall.casino.screens.dice.seating import SeatedTable, show_of_bots
from dicehall.casino.screens.kit.dialogs import Picker
from dicehall.casino.screens.kit.habits import one_of
from dicehall.casino.screens.kit.idle import IdleTable, Punt
from dicehall.casino.screens.kit.page import Host, Key

_IDLE_TARGET = 50


def pig_keys(played: PigRound, act: Callable[[Move], None]) -> list[Key]:
    roll = Key("r space", "Roll", partial(act, ROLL))
    return (
        [roll, Key("h", f"Hold {played.at_risk}", partial(act, HOLD))] if played.rolls else [roll]
    )


def pig_prompt(played: PigRound) -> str:
    name, banked = played.seat.name, played.scores[played.mover]
    if not played.rolls:
        return f"{name} to roll, needing {played.setup.target - banked}"
    return f"{name}: roll again, or hold and go to {banked + played.at_risk}?"


class PigTable(SeatedTable[PigRound]):
    players = PLAYERS
    emblem = (6, 1)

    def __init__(self, casino: Host, game: Game[PigRound]) -> None:
        super().__init__(casino, game)
        self.setup = Setup((), first=-1)

    def next_setup(self) -> Setup:
        # Going first is an advantage, so it passes round from game to game.
        first = (self.setup.first + 1) % len(self.seats)
        self.setup = self.setup._replace(seats=tuple(self.seats), first=first)
        return self.setup

    def mover(self, played: PigRound) -> int:
        return played.mover

    def untouched(self, played: PigRound) -> bool:
        return not played.turns

    def winners(self, played: PigRound) -> Collection[int]:
        return () if played.winner is None else (played.winner,)

    def options(self) -> Sequence[tuple[Key, str]]:
        dice = "one" if self.setup.dice == 1 else "two, with snake eyes"
        return [
            (Key("t", "Target", self._ask_target), str(self.setup.target)),
            (Key("d", "Dice", self._switch_dice), dice),
        ]

    def habit(self) -> tuple[Bet, ...]:
        (bet,) = super().habit()
        return (
            bet._replace(pick=bet.pick | {"target": self.setup.target, "dice": self.setup.dice}),
        )

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        super().take_up(bets)
        target, dice = one_of(bets[0].pick["target"], TARGETS), one_of(bets[0].pick["dice"], (1, 2))
        self.setup = self.setup._replace(target=target, dice=dice)

    def move_keys(self, played: PigRound) -> Sequence[Key]:
        return pig_keys(played, self.act)

    def prompt(self) -> str:
        return pig_prompt(self.played) if self.played else super().prompt()

    def _ask_target(self) -> None:
        def chosen(target: int) -> None:
            self.setup = self.setup._replace(target=target)

        span = TARGETS[0], TARGETS[-1]
        presets = (("s", "Short", 50), ("u", "Usual", 100), ("l", "Long", 200))
        self.casino.open(
            Picker(self.casino, "Target", self.setup.target, *span, chosen, presets=presets, step=5)
        )

    def _switch_dice(self) -> None:
        self.setup = self.setup._replace(dice=3 - self.setup.dice)


class PigIdle(IdleTable):
    def play_round(self) -> tuple[Round[Any], list[Punt]]:
        rng = self.rng
        setup = Setup(show_of_bots(rng.randint(2, 3), rng), _IDLE_TARGET, rng.randint(1, 2))
        return self.game.start((Bet("game", 0, setup),), rng), []


SCENE, TABLE, IDLE = PigScene, PigTable, PigIdle
