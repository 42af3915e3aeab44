"""The Pig table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dicehall.games.dice.pig import HOLD, PLAYERS, ROLL, TARGETS, Move, PigRound, Setup
from dicehall.games.game import Game
from dicehall.tui.casino.dialogs import Picker
from dicehall.tui.casino.dice.pig_scene import PigScene
from dicehall.tui.casino.dice.seating import SeatedTable
from dicehall.tui.casino.page import Key

if TYPE_CHECKING:
    from dicehall.tui.casino.casino import Casino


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

    def __init__(self, casino: "Casino", game: Game[PigRound]) -> None:
        super().__init__(casino, game)
        self.setup = Setup((), first=-1)

    def next_setup(self) -> Setup:
        # Going first is an advantage, so it passes round from game to game.
        first = (self.setup.first + 1) % len(self.seats)
        self.setup = self.setup._replace(seats=tuple(self.seats), first=first)
        return self.setup

    def options(self) -> Sequence[tuple[Key, str]]:
        dice = "one" if self.setup.dice == 1 else "two, with snake eyes"
        return [
            (Key("t", "Target", self._ask_target), str(self.setup.target)),
            (Key("d", "Dice", self._switch_dice), dice),
        ]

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


SCENE, TABLE = PigScene, PigTable
