"""The Yahtzee table."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from dicehall.casino.games.dice.players import Seat
from dicehall.casino.games.dice.scorecard import EXTRA_YAHTZEE, Box, is_yahtzee
from dicehall.casino.games.dice.yahtzee import DICE, PLAYERS, Keep, YahtzeeRound
from dicehall.casino.games.game import Game
from dicehall.casino.games.round import Bet, Round
from dicehall.casino.screens.dice.seating import SeatedTable, show_of_bots
from dicehall.casino.screens.dice.yahtzee.card import BOX_KEYS
from dicehall.casino.screens.dice.yahtzee.scene import CLOTH, Hand, YahtzeeScene
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.coach.panel import PANEL_ROWS, CoachPanel
from dicehall.casino.screens.kit.grid import Grid
from dicehall.casino.screens.kit.idle import IdleTable, Punt
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.casino.screens.kit.scoreboard import scoreboard_rows


class YahtzeeTable(SeatedTable[YahtzeeRound]):
    players = PLAYERS
    emblem = (5, 5, 5)
    cloth = CLOTH
    scene: YahtzeeScene

    def __init__(self, casino: Host, game: Game[YahtzeeRound]) -> None:
        super().__init__(casino, game)
        self.held: set[int] = set()
        # Set once the player stands, or has no roll left.
        self.cursor: Box | None = None

    def next_setup(self) -> tuple[Seat, ...]:
        return tuple(self.seats)

    def mover(self, played: YahtzeeRound) -> int:
        return played.mover

    def untouched(self, played: YahtzeeRound) -> bool:
        return not played.turns

    def winners(self, played: YahtzeeRound) -> Collection[int]:
        return played.winners

    def press(self, key: str) -> None:
        # Half the keyboard fills a box for good, so those keys are not taken ahead of the dice.
        super().press(" " if self.animating and key.lower() in set(BOX_KEYS) else key)

    def move_keys(self, played: YahtzeeRound) -> Sequence[Key]:
        if not played.throws:
            return [Key("r space", "Roll", partial(self.act, Keep()))]
        keys = []
        if played.rolls_left:
            for place in range(DICE):
                label = "" if place else "Hold"
                keys.append(Key(str(place + 1), label, partial(self._toggle, place), "1-5"))
            if len(self.held) < DICE:
                keys.append(Key("r", "Reroll", partial(self.act, Keep(tuple(sorted(self.held))))))
        if self.cursor is None:
            keys.append(Key("s", "Stand", self._stand))
        else:
            keys.append(Key("enter", self.cursor.label, partial(self.act, self.cursor)))
        for at, box in enumerate(played.card.entries(played.faces)):
            keys.append(Key(BOX_KEYS[box], "" if at else "Score", partial(self.act, box), "B-N"))
        keys.append(Key("down", "" if self.cursor is None else "Box", partial(self._move, 1), "↑↓"))
        return [*keys, Key("up", "", partial(self._move, -1))]

    def act(self, action: Any) -> None:
        self.held = set(action.places) if isinstance(action, Keep) else set()
        self.cursor = None
        super().act(action)

    def rested(self, played: YahtzeeRound) -> None:
        super().rested(played)
        if not played.finished and not played.rolls_left:
            self.held = set()
            self._stand()

    def prompt(self) -> str:
        played = self.played
        if played is None:
            return super().prompt()
        name, card = played.seat.name, played.card
        if not played.throws:
            return f"{name} to roll"
        if is_yahtzee(played.faces) and card.scores[Box.YAHTZEE] is not None:
            bonus = f", and {EXTRA_YAHTZEE} more" if card.earns_extras else ""
            return f"A joker{bonus}: the card shows where it may go"
        if self.cursor is None:
            return f"{name}: hold some dice and roll the rest, or score a box"
        return f"{name}: choose a box"

    def draw_picture(self, grid: Grid) -> None:
        played = self.played
        if played is None or not self.deciding:
            super().draw_picture(grid)
            return
        toggle = self._toggle if played.throws and played.rolls_left else None
        # The coach's panel lies over the scoreboard before it reaches the picture.
        covered = (PANEL_ROWS - scoreboard_rows(grid)) * isinstance(
            self.casino.pages[-1], CoachPanel
        )
        hand = Hand(self.held, self.cursor, toggle, self.act, covered)
        self.scene.draw(grid, played, self.time, hand)

    def _offers(self) -> dict[Box, int]:
        assert self.played is not None
        return self.played.card.entries(self.played.faces)

    def _toggle(self, place: int) -> None:
        self.held ^= {place}
        self.cursor = None
        self.casino.play(sounds.tick)

    def _stand(self) -> None:
        offers = self._offers()
        self.cursor = max(offers, key=offers.__getitem__)

    def _move(self, step: int) -> None:
        if self.cursor is None:
            self._stand()
        else:
            boxes = list(self._offers())
            self.cursor = boxes[(boxes.index(self.cursor) + step) % len(boxes)]


class YahtzeeIdle(IdleTable):
    def play_round(self) -> tuple[Round[Any], list[Punt]]:
        return self.game.start((Bet("game", 0, show_of_bots(2, self.rng)),), self.rng), []


SCENE, TABLE, IDLE = YahtzeeScene, YahtzeeTable, YahtzeeIdle
