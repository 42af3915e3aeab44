"""One screenful of the casino. It knows no terminal: it draws on a grid and takes keys."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, Protocol

from dicehall.casino.player.player import Player
from dicehall.casino.screens.kit.grid import Grid, Span
from dicehall.dice import Roll
from dicehall.sound.speaker import Sound
from dicehall.tui.keys import Key as Key
from dicehall.tui.keys import find_key as find_key

if TYPE_CHECKING:
    from dicehall.dice.syntax.sheets import Scope

FRAME = 1 / 30
# Windows, in columns and rows.
USUAL, SMALL = (80, 24), (50, 16)


class Window(Protocol):
    """What a real terminal adds."""

    def play(self, sound: Sound) -> None: ...

    def open_arena(self, roll: Roll | None = None) -> None: ...

    def copy_to_clipboard(self, text: str) -> None: ...


class Host(Protocol):
    """All that a page may ask of the casino that it is open in."""

    player: Player
    # Only the player's own rounds draw from this.
    rng: Random
    # False when keys are piped in: no time passes, and every screen is a settled one.
    animated: bool
    muted: bool
    # Printed in the terminal once the casino has closed.
    parting_line: str
    window: Window | None
    # The user's own names for rolls, if there are any to look for.
    scope: "Callable[[], Scope] | None"

    @property
    def pages(self) -> Sequence["Page"]:
        """Those that are open, the top one last."""

    @property
    def speed(self) -> float: ...

    def side_stream(self) -> Random:
        """Seeded numbers for something that must not disturb the player's own rounds."""

    def play(self, sound: Sound) -> None: ...

    def open(self, page: "Page") -> None: ...

    def close_page(self, page: "Page") -> None:
        """Close a page, and whatever is open over it."""

    def press(self, key: str) -> None: ...


class Page(ABC):
    title = ""
    # Drawn over the page beneath instead of in its place.
    overlay = False
    # The most that its key bar may take. Keys that would need more are folded away.
    bar_rows = 2
    # The smallest window that it works in. An overlay fits whatever the page beneath does.
    least_window = USUAL

    def __init__(self, casino: Host) -> None:
        self.casino = casino
        self.player = casino.player

    @abstractmethod
    def draw(self, grid: Grid) -> None:
        """Draw between the title and the key bar, at least 80 by 20. It must change nothing."""

    def draw_small(self, grid: Grid) -> None:
        """In place of `draw`, in a window under the usual size."""
        self.draw(grid)

    def keys(self) -> Sequence[Key]:
        return [self.back_key()]

    def back_key(self, label: str = "Back") -> Key:
        return Key("q escape", label, self.close)

    def press(self, key: str) -> None:
        """`key` is the character as typed, or the name of a key that types none."""
        if found := find_key(self.keys(), key):
            found.action()

    def scroll(self, down: bool) -> None:
        """A notch of the mouse wheel."""
        self.press("down" if down else "up")

    def paste(self, text: str) -> None:  # noqa: B027
        """Only pages that take text want it: pasted words must not become bets."""

    def pace(self) -> float | None:
        """Seconds until this page wants `tick` and a new frame, or None while it waits."""
        return None

    def tick(self, seconds: float) -> None:  # noqa: B027
        """Let real time pass. Only the top page is ticked."""

    def arrive(self) -> None:  # noqa: B027
        """The page is about to open."""

    def leave(self) -> None:  # noqa: B027
        """Settle up: the page is closing, or the whole casino is."""

    def close(self) -> None:
        self.casino.close_page(self)

    def purse(self) -> Sequence[Span]:
        """What the key bar shows in place of the wallet, if anything."""
        return ()

    def in_suspense(self) -> bool:
        """Whether a result is saved but not yet shown, so that nothing may give it away."""
        return False

    def withheld(self) -> int:
        """Winnings that are in the wallet but that the animation has not reached."""
        return 0
