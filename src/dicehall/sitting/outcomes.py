"""What comes of a typed line."""

import time
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import InitVar, dataclass, field
from typing import NamedTuple

from dicehall.arena.colours import Dyer
from dicehall.arena.pieces import Place, TooManyToThrow, pieces_of
from dicehall.arena.stage import Tray
from dicehall.arena.throw import Throw, motion_seed
from dicehall.dice import Parsed, Roll
from dicehall.sitting.table import TableState


class Rethrow(NamedTuple):
    """How a roll came from the one before, some of whose dice stay where they lie."""

    was: Roll
    thrown: Throw | None
    picked: Collection[Place]
    stayed: Mapping[Place, Place]


@dataclass(eq=False)
class Rolled:
    """A decided roll, and all that its throw depends on but the tray."""

    roll: Roll
    notes: Sequence[str] = ()
    motion: int = field(default_factory=motion_seed)
    power: float | None = None
    """With one, the dice come from the cup."""
    parsed: Parsed | None = None
    """None for a roll that is only shown, such as a replay."""
    rethrow: Rethrow | None = None
    time: float = field(default_factory=time.time)
    thrown: Throw | None = None
    """`thrower.simulate` fills it in, so that everyone sees the same throw."""
    tray: Tray | None = None
    """A shared table's, in place of the viewer's own."""
    coming: Future[None] | None = None
    """Is done once a shared table has filled in `thrown`, or has left it out."""
    typed: str = ""
    player: str = ""
    hidden: bool = False
    number: int = 0
    """Its place in the log."""
    titles: Sequence[str] = ()
    """Whose each of several rolls is."""
    dyer: InitVar[Dyer | None] = None

    def __post_init__(self, dyer: Dyer | None) -> None:
        try:
            self.pieces = pieces_of(self.roll, dyer)
        except TooManyToThrow as reason:
            self.pieces, self.notes = [], [f"Tallied at once: {reason}.", *self.notes]

    def hold(self) -> None:
        """Until `release`, a view waits for someone else to fill in `thrown`."""
        self.coming = Future()
        self.coming.set_running_or_notify_cancel()

    def release(self) -> None:
        if self.coming is not None and not self.coming.done():
            self.coming.set_result(None)


class Saved(NamedTuple):
    """Something for this player alone, such as where a definition was saved."""

    notes: Sequence[str]


class Changed(NamedTuple):
    """The counters or the turn order changed. After a roll, it waits for those dice to land."""

    table: TableState
    notes: Sequence[str] = ()
    typed: str = ""
    player: str = ""
    hidden: bool = False
    """Whether `notes` and `typed` tell of a hidden counter."""

    def for_players(self) -> "Changed":
        table = self.table.for_players()
        return Changed(table) if self.hidden else self._replace(table=table)


Outcome = Rolled | Saved | Changed
