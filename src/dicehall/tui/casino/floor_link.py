"""The casino's hold on the floor that runs itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dicehall.tui.casino.grid import Span

if TYPE_CHECKING:
    from dicehall.tui.casino.casino import Casino


class FloorLink:
    def __init__(self, casino: "Casino") -> None:
        self.casino = casino

    def open_floor(self) -> None:
        """The main menu's A."""

    def open_operations(self) -> None:
        """The main menu's D."""

    def corner(self) -> Sequence[Span]:
        """What stands at the top right of every screen."""
        return ()

    def pace(self) -> float | None:
        """Seconds between frames that the corner needs, or None with no floor running."""
        return None

    def close(self) -> None:
        """Stop and save the floor. Called on every way out, perhaps twice."""
