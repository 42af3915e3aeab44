"""One table on the floor, and its seats."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dicehall.casino.floor.analytics import Tally
from dicehall.casino.floor.patrons import Patron
from dicehall.casino.games.game import BettingPlan, Game
from dicehall.casino.games.money import CHIP
from dicehall.casino.games.round import Round


def affordable(game: Game[Any], stack: int) -> int:
    """The greatest stake in whole chips that leaves enough to play the hand out."""
    return stack // (game.cover * CHIP) * CHIP


@dataclass(slots=True, eq=False)
class Seat:
    patron: Patron
    plan: BettingPlan
    # The sign of the streaks that they raise on, and the stake at each length of one.
    raises_on: int
    stakes: tuple[int, ...]
    rounds_left: int
    rounds_on_plan: int
    played: Round[Any] | None = None


class Win(NamedTuple):
    time: int
    name: str
    amount: int


@dataclass(slots=True, eq=False)
class FloorTable:
    number: int
    game: str
    name: str
    high_limit: bool
    opened: int
    paused_at: int | None = None
    tally: Tally = field(default_factory=Tally)
    last_played: int | None = None
    # The last round's stakes, and what the house kept of them.
    pot: int = 0
    last_take: int = 0
    last_big_win: Win | None = None
    # Those with init=False are not saved: people know their table, and sit down again.
    seats: list[Seat] = field(default_factory=list, init=False)
    next_round: int | None = field(default=None, init=False)
