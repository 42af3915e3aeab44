"""Where the tables meet the auditor's figures and the coach."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dicehall.games.game import Attraction
from dicehall.games.money import chips_text
from dicehall.player.stats import GameStats
from dicehall.tui.casino.page import Key

if TYPE_CHECKING:
    from dicehall.tui.casino.table import Table


def return_text(game: Attraction, kind: str, pick: Any = None) -> str:
    """A bet's true return in a few words, for where it is chosen. Empty if it has none."""
    return ""


def return_rows(game: Attraction) -> Sequence[Sequence[str]]:
    """A table of true returns for the rules page, heading first."""
    return ()


def expected_net(game: Attraction, stats: GameStats) -> int | None:
    """What the player's turnover should have won on average."""
    return None


def cost_text(game: Attraction, cost: int) -> str:
    """What mistakes have cost, in the unit that this game's decisions are graded in."""
    return f"{chips_text(cost)} chips"


def coach_keys(table: "Table[Any]") -> Sequence[Key]:
    """Offered at every decision."""
    return ()


def grade(table: "Table[Any]", action: Any) -> None:
    """Called just before the player's action is taken, inside its transaction."""
