"""The four floor plans, drawn up from whatever games the registry has."""

from itertools import zip_longest
from typing import NamedTuple

from dicehall.casino.games.game import Room
from dicehall.casino.games.registry import FLOOR_GAMES


class Placement(NamedTuple):
    game: str
    high_limit: bool = False


class Preset(NamedTuple):
    title: str
    blurb: str
    tables: tuple[Placement, ...]


def _headliners(count: int) -> list[str]:
    """The first game of each room, then the second of each, and so on."""
    rooms = (Room.CARDS, Room.WHEELS, Room.ARCADE, Room.DICE)
    by_room = [[key for key, game in FLOOR_GAMES.items() if game.room is room] for room in rooms]
    return [key for rank in zip_longest(*by_room) for key in rank if key][:count]


def _plan(each: int, extra: list[str], high_limit: list[str]) -> tuple[Placement, ...]:
    """`each` tables of every game and one more of `extra`; a `high_limit` game's last is high."""
    return tuple(
        Placement(key, key in high_limit and number == count - 1)
        for key in FLOOR_GAMES
        for count in [each + (key in extra)]
        for number in range(count)
    )


_GAMES = f"{len(FLOOR_GAMES)} floor games"
PRESETS = {
    "quiet": Preset("A quiet night", "a few of the classics", _plan(0, _headliners(6), [])),
    "busy": Preset(
        "A busy floor",
        f"the {_GAMES}, with high limits",
        _plan(1, _headliners(3), _headliners(3)),
    ),
    "each": Preset("One of everything", "one for each floor game", _plan(1, [], [])),
    "full": Preset("The full floor", f"three each of the {_GAMES}", _plan(3, [], _headliners(5))),
}
