"""What an arena knows of the table that it sits at, whether it hosts it or has joined it."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dicehall.dice import DiceError
from dicehall.sitting.outcomes import Outcome
from dicehall.sitting.seat import Seat
from dicehall.web.links import Link
from dicehall.web.protocol import Players

_MOST_NEWS = 200


class News(NamedTuple):
    """An outcome or a refusal that no call of the seat has returned."""

    what: Outcome | DiceError
    is_own: bool
    came: float


class Company:
    """Other threads fill it in, and the arena only reads it and takes its `news`."""

    seat: Seat
    name: str
    is_seeded: bool

    def __init__(self) -> None:
        # With the player away in the casino nobody takes any, and the history has the rest.
        self.news: deque[News] = deque(maxlen=_MOST_NEWS)
        self.wake: Callable[[], object] = lambda: None

    def tell(self, what: Outcome | DiceError, *, is_own: bool = False) -> None:
        self.news.append(News(what, is_own, time.monotonic()))
        self.wake()

    @property
    def players(self) -> Players:
        raise NotImplementedError

    @property
    def link(self) -> Link:
        """For other players."""
        raise NotImplementedError

    @property
    def host_link(self) -> Link | None:
        return None

    @property
    def advice(self) -> Sequence[str]:
        """On who can reach the link."""
        return ()

    @property
    def trouble(self) -> str:
        """Why nothing can be rolled just now."""
        return ""
