"""All that a view may ask of a sitting, which need not be in this process."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from dicehall.arena.pieces import Piece, Place
from dicehall.sitting.outcomes import Outcome, Rolled
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.table import TableState
from dicehall.storage.roll_log import LoggedRoll


class Seat(Protocol):
    """One player's place. A command returns what has come of it, or raises DiceError."""

    rulebook: Rulebook
    last: Rolled | None
    """This player's latest roll, not counting replays."""
    listener: Callable[[Outcome], None] | None
    """Is given each outcome that no command of this seat returned, such as another's roll."""

    @property
    def table(self) -> TableState:
        """The counters that this player may see, and the turn order."""

    def poll(self) -> bool:
        """Look for what other processes have done. True if the history has grown."""

    def preview(self, line: str) -> Sequence[Piece]:
        """Dice like those that the line would throw, to fill the cup. It decides nothing."""

    def enter(self, line: str, power: float | None = None) -> Sequence[Outcome]:
        """With a `power`, from 0 to 1, the dice are poured from the cup."""

    def rethrow(self, picked: Collection[Place]) -> Sequence[Outcome]:
        """Throw these dice of the `last` roll again."""

    def replay(self, logged: LoggedRoll) -> Sequence[Outcome]:
        """Only this player sees it."""

    def history(self, search: str = "") -> list[LoggedRoll]:
        """Those with every word of `search`, newest first. A roll is there before its dice land."""
