"""Which games have a coach. Each solver is imported only when its table needs it."""

from importlib import import_module
from typing import Any, Protocol, cast

from dicehall.games.perfect.advice import Advice

_MODULES = {
    "pig": "dicehall.games.dice.pig_adviser",
    "yahtzee": "dicehall.games.dice.yahtzee_adviser",
    "tournament": "dicehall.games.dice.pig_adviser",
    "blackjack": "dicehall.games.perfect.blackjack",
    "video-poker": "dicehall.games.perfect.video_poker",
    "three-card-poker": "dicehall.games.perfect.three_card_poker",
    "war": "dicehall.games.perfect.war",
}
COACHED = _MODULES.keys()


class Adviser(Protocol):
    """A module with these two functions."""

    def prepare(self, game: Any) -> None:
        """Do whatever would make the first advice slow. It may run on any thread."""

    def advise(self, played: Any) -> Advice | None:
        """Judge the decision at hand from what the player can see, or None if it is unsolved."""


def adviser(key: str) -> Adviser:
    return cast(Adviser, import_module(_MODULES[key]))
