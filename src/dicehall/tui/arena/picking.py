"""Choosing, among the dice that lie in the tray, those to throw again."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from rich.text import Text

from dicehall.arena import scene
from dicehall.arena.pieces import Place
from dicehall.arena.stage import Camera
from dicehall.arena.throw import Throw
from dicehall.dice import Roll
from dicehall.dice.text import printable
from dicehall.tui import palette
from dicehall.tui.arena.result_lines import swatch
from dicehall.tui.arena.screen import ArenaScreen
from dicehall.tui.keys import Key

_REACH = 1.35
"""How far from a die's centre a click still picks it, in radii."""


class Picking:
    def __init__(self, screen: ArenaScreen, roll: Roll, thrown: Throw) -> None:
        self.picked: set[Place] = set()
        self._screen, self._roll, self._thrown = screen, roll, thrown
        self._positions = thrown.poses_at(thrown.duration)[0]
        # A d100 or a compounded die has several.
        self._bodies: defaultdict[Place, list[int]] = defaultdict(list)
        for index, piece in enumerate(thrown.pieces):
            if piece.place is not None and index not in thrown.motion.lifts:
                self._bodies[piece.place].append(index)
        self._dice = sorted(self._bodies, key=lambda die: self._positions[self._bodies[die][0], 0])
        self._pointer = 0

    @property
    def to_throw(self) -> set[Place]:
        return self.picked or {self._dice[self._pointer]}

    def keys(self, throw: Callable[[], None], cancel: Callable[[], None]) -> list[Key]:
        count = len(self.picked)
        return [
            Key("enter", f"Throw {count} again" if count else "Throw this one", throw),
            Key("right down tab", "Move", partial(self._move, 1), "←→"),
            Key("left up shift+tab", "", partial(self._move, -1)),
            Key("space", "Pick", lambda: self._toggle({self._dice[self._pointer]})),
            *(
                Key(str(n), "" if n else "By face", partial(self._by_face, n), "0-9")
                for n in range(10)
            ),
            Key("escape f7 ctrl+p", "Cancel", cancel),
        ]

    def click(self, x: float, y: float) -> bool:
        """At this cell of the tray's view. False if no die is there."""
        view = self._screen.view
        width, height = view.graphics.cell_size()
        camera = Camera(self._thrown.tray, (view.size.width * width, view.size.height * height))
        centres = camera.project(self._positions)
        gaps = np.linalg.norm(centres - [(x + 0.5) * width, (y + 0.5) * height], axis=1)
        gaps[list(self._thrown.motion.lifts)] = np.inf
        die = self._thrown.pieces[gaps.argmin()].place
        if die is None or gaps.min() > max(_REACH * self._thrown.die_size * camera.scale, height):
            return False
        self._pointer = self._dice.index(die)
        self._toggle({die})
        return True

    def show(self) -> None:
        bodies = [body for die in self.picked for body in self._bodies[die]]
        state = scene.picking(self._thrown, bodies, self._bodies[self._dice[self._pointer]][0])
        self._screen.view.play(lambda _: state, 0.0)
        row = Text(" ").join(map(self._chip, self._dice))
        title = Text("Pick the dice to throw again, by key or with the mouse.", palette.MUTED)
        self._screen.readout.cover(Text("\n").join([title, row]))

    def end(self) -> None:
        state = scene.picking(self._thrown, (), None)
        self._screen.view.play(lambda _: state, 0.0)
        self._screen.readout.cover(None)

    def _face(self, place: Place) -> str:
        die = self._roll.terms[place[0]].dice[place[1]]
        return str(die.value) if die.word is None else printable(die.word[:20]) or "blank"

    def _chip(self, die: Place) -> Text:
        picked, pointed = die in self.picked, die == self._dice[self._pointer]
        colour = (
            f"bold reverse {palette.BLUE}"
            if picked
            else swatch(self._thrown.pieces[self._bodies[die][0]].dye)
        )
        return Text.assemble("▸" * pointed, ("✓" * picked + self._face(die), colour), "◂" * pointed)

    def _move(self, step: int) -> None:
        self._pointer = (self._pointer + step) % len(self._dice)
        self.show()

    def _by_face(self, digit: int) -> None:
        faces = ("0", "10") if digit == 0 else (str(digit),)
        self._toggle({die for die in self._dice if self._face(die) in faces})

    def _toggle(self, dice: set[Place]) -> None:
        self.picked = self.picked - dice if dice <= self.picked else self.picked | dice
        self.show()
