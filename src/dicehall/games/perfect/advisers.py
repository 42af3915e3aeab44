"""Which games have a coach. Each solver is imported only when its table needs it."""

from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

from dicehall.games.perfect.advice import Advice, Unit


class Coach(NamedTuple):
    # An `Adviser` within dicehall.games.
    module: str
    unit: Unit


COACHES = {
    "pig": Coach("dice.pig_adviser", Unit.WIN_CHANCE),
    "yahtzee": Coach("dice.yahtzee_adviser", Unit.POINTS),
    "tournament": Coach("dice.pig_adviser", Unit.WIN_CHANCE),
    "blackjack": Coach("perfect.blackjack", Unit.CHIPS),
    "video-poker": Coach("perfect.video_poker", Unit.CHIPS),
    "three-card-poker": Coach("perfect.three_card_poker", Unit.CHIPS),
    "war": Coach("perfect.war", Unit.CHIPS),
}


class Adviser(Protocol):
    """A module with these two functions."""

    def prepare(self, game: Any) -> None:
        """Do whatever would make the first advice slow. It may run on any thread."""

    def advise(self, played: Any) -> Advice:
        """Judge the decision at hand from what the player can see."""


def adviser(key: str) -> Adviser:
    return cast(Adviser, import_module(f"dicehall.games.{COACHES[key].module}"))
