"""What a player does with the dice: shake them, throw them, pick some up again, or replay them."""

import random
import time
from collections.abc import Callable
from functools import partial

from dicehall.arena.pieces import TooManyToThrow, pieces_of
from dicehall.arena.result import summary
from dicehall.dice import DiceError, Parsed, evaluate
from dicehall.dice.roll.again import reroll_with_places
from dicehall.sitting.memory import as_logged
from dicehall.storage.roll_log import LoggedRoll
from dicehall.tui.arena.picking import Picking
from dicehall.tui.arena.screen import ArenaScreen, Presentation, Reroll, motion_seed
from dicehall.tui.arena.shaker import Shake
from dicehall.tui.arena.state import ArenaState, Mode


class ThrowControls:
    """Whatever rolls dice here raises DiceError if the rule fails as it runs."""

    def __init__(self, screen: ArenaScreen, state: ArenaState, logged: Callable[[], None]) -> None:
        """`logged` is called after each roll has gone into the log."""
        self.picking: Picking | None = None
        self._screen, self._state, self._logged = screen, state, logged
        self._shake: tuple[Shake, Parsed] | None = None
        # The latest roll that was made, and not just replayed.
        self._made: tuple[Parsed, Presentation] | None = None

    @property
    def shaking(self) -> bool:
        return self._shake is not None

    def shake(self, parsed: Parsed) -> bool:
        """False if there are no dice to shake. The real roll is made only as they leave the cup."""
        try:
            pieces = pieces_of(evaluate(parsed, random.Random(0)), self._state.dyer)
        except (DiceError, TooManyToThrow):
            return False
        if pieces:
            self._screen.clear_tray()
            self._shake = Shake(self._screen, pieces), parsed
        return bool(pieces)

    def pour(self) -> None:
        assert self._shake
        (shake, parsed), self._shake = self._shake, None
        self.roll(parsed, power=shake.end())

    def roll(self, parsed: Parsed, *, power: float | None = None, instantly: bool = False) -> None:
        try:
            roll = evaluate(parsed, self._state.outcomes)
        except DiceError:
            self._screen.clear_tray()
            raise
        showing = Presentation(roll, parsed.hints, power=power, instantly=instantly)
        self._make(parsed, showing, self._state.line.text)

    def put_cup_down(self) -> None:
        if self._shake is not None:
            self._shake[0].end()
            self._shake = None
            self._screen.view.clear()
            self._screen.readout.show_notes([])

    def start_picking(self) -> bool:
        """False if no dice of the latest roll are in the tray."""
        self.put_cup_down()
        self._screen.land()
        self.picking = self._new_picking()
        if self.picking:
            self.picking.show()
        return self.picking is not None

    def click(self, x: int, y: int) -> None:
        """At this cell of the tray's view."""
        picking = self.picking or self._new_picking()
        if picking and picking.click(x, y):
            self.picking = picking
            if not picking.picked:
                self.stop_picking()

    def stop_picking(self) -> None:
        if self.picking is not None:
            self.picking.end()
            self.picking = None

    def reroll(self) -> None:
        assert self.picking and self._made
        picked, (parsed, earlier) = self.picking.to_throw, self._made
        assert earlier.thrown
        try:
            roll, stayed = reroll_with_places(parsed, earlier.roll, picked, self._state.outcomes)
        except DiceError:
            self.stop_picking()
            raise
        self.picking = None
        dice = "1 die" if len(picked) == 1 else f"{len(picked)} dice"
        note = f"{dice} thrown again. It was {summary(earlier.roll)[:200]}."
        reroll = Reroll(earlier.roll, earlier.thrown, picked, stayed)
        instantly = self._state.mode is Mode.INSTA
        self._make(parsed, Presentation(roll, [note], instantly=instantly, reroll=reroll))

    def replay(self, logged: LoggedRoll) -> None:
        self.put_cup_down()
        self.stop_picking()
        try:
            roll = self._state.memory.roll_of(logged)
        except DiceError:
            raise DiceError(f"roll {logged.number} cannot be read from the log") from None
        when = time.strftime("%d %b %Y at %H:%M", time.localtime(logged.time))
        note = f"A replay of roll {logged.number}, from {when}."
        self._screen.show(Presentation(roll, [note], abs(logged.motion), logged.power))

    def _new_picking(self) -> Picking | None:
        showing = self._screen.showing
        if self._made and showing is self._made[1] and showing.thrown and self._screen.settled:
            return Picking(self._screen, showing.roll, showing.thrown)
        return None

    def _make(self, parsed: Parsed, showing: Presentation, typed: str = "") -> None:
        showing.motion = motion_seed(self._state.motion)
        showing.on_settling = partial(self._record, parsed, typed, time.time())
        self._made = parsed, showing
        self._screen.show(showing)

    def _record(self, parsed: Parsed, typed: str, when: float, showing: Presentation) -> None:
        roll, reroll = showing.roll, showing.reroll
        was, stayed = (reroll.was, reroll.stayed) if reroll else (None, ())
        if reroll is None:
            self._state.tally(parsed, roll)
        motion, power = showing.motion, showing.power
        logged = as_logged(roll, when, motion=motion, power=power, was=was, stayed=stayed)
        self._state.memory.record(logged, typed)
        self._logged()
