"""From a typed line to the log. Nothing here waits for physics or odds."""

import random
import time
from collections.abc import Callable, Collection, Sequence

from dicehall.arena.colours import Dyer
from dicehall.arena.pieces import Piece, Place, TooManyToThrow, pieces_of
from dicehall.arena.result import summary
from dicehall.arena.throw import motion_rng, motion_seed
from dicehall.dice import DiceError, Parsed, Roll, evaluate
from dicehall.dice.roll.again import reroll_with_places
from dicehall.dice.seeds import Seed
from dicehall.sitting.memory import Memory, as_logged
from dicehall.sitting.outcomes import Outcome, Rethrow, Rolled, Saved
from dicehall.sitting.rulebook import Rulebook
from dicehall.storage.roll_log import LoggedRoll


class Sitting:
    """What the players share. Use it and its seats from one thread."""

    def __init__(self, seed: Seed | None, memory: Memory) -> None:
        self.rng = random.Random(seed)
        """Decides the dice, and is used for nothing else."""
        self.motion, self.dyer, self.memory = motion_rng(seed), Dyer(), memory
        self.seats: list[LocalSeat] = []

    def join(self, rulebook: Rulebook) -> "LocalSeat":
        self.seats.append(LocalSeat(self, rulebook))
        return self.seats[-1]

    def announce(self, outcome: Outcome, source: "LocalSeat") -> None:
        for seat in tuple(self.seats):  # A listener may remove its seat.
            if seat is not source and seat.listener is not None:
                seat.listener(outcome)


class LocalSeat:
    """A `Seat` of a sitting in this process."""

    def __init__(self, sitting: Sitting, rulebook: Rulebook) -> None:
        self._sitting, self.rulebook = sitting, rulebook
        self.last: Rolled | None = None
        self.listener: Callable[[Outcome], None] | None = None

    def preview(self, line: str) -> Sequence[Piece]:
        if self.rulebook.definitions_in(line):
            return ()
        try:
            roll = evaluate(self.rulebook.parse(line), random.Random(0))
            return pieces_of(roll, self._sitting.dyer)
        except (DiceError, TooManyToThrow):
            return ()

    def enter(self, line: str, power: float | None = None) -> Sequence[Outcome]:
        if definitions := self.rulebook.definitions_in(line):
            return [Saved([note for each in definitions for note in self.rulebook.save(each)])]
        parsed = self.rulebook.parse(line)
        return [self._publish(parsed, evaluate(parsed, self._sitting.rng), parsed.hints, power)]

    def rethrow(self, picked: Collection[Place]) -> Sequence[Outcome]:
        last, picked = self.last, set(picked)
        if not (last and last.parsed and picked and picked <= {p.place for p in last.pieces}):
            raise DiceError("pick among the dice of your latest roll")
        roll, stayed = reroll_with_places(last.parsed, last.roll, picked, self._sitting.rng)
        dice = "1 die" if len(picked) == 1 else f"{len(picked)} dice"
        note = f"{dice} thrown again. It was {summary(last.roll)[:200]}."
        rethrow = Rethrow(last.thrown, picked, stayed)
        return [self._publish(last.parsed, roll, [note], rethrow=rethrow)]

    def replay(self, logged: LoggedRoll) -> Sequence[Outcome]:
        try:
            roll = self._sitting.memory.roll_of(logged)
        except DiceError:
            raise DiceError(f"roll {logged.number} cannot be read from the log") from None
        when = time.strftime("%d %b %Y at %H:%M", time.localtime(logged.time))
        note = f"A replay of roll {logged.number}, from {when}."
        return [Rolled(roll, [note], abs(logged.motion), logged.power, dyer=self._sitting.dyer)]

    def history(self) -> list[LoggedRoll]:
        return self._sitting.memory.history()

    def _publish(
        self,
        parsed: Parsed,
        roll: Roll,
        notes: Sequence[str],
        power: float | None = None,
        rethrow: Rethrow | None = None,
    ) -> Rolled:
        """Every roll passes through here, and is logged before anyone hears of it."""
        sitting, motion = self._sitting, motion_seed(self._sitting.motion)
        rolled = Rolled(roll, notes, motion, power, parsed, rethrow, dyer=sitting.dyer)
        was, stayed = (self.last.roll, rethrow.stayed) if self.last and rethrow else (None, ())
        sitting.memory.record(
            as_logged(roll, rolled.time, motion=motion, power=power, was=was, stayed=stayed)
        )
        self.last = rolled
        sitting.announce(rolled, self)
        return rolled
