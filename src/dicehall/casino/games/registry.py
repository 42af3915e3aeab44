"""Every table in the house. Menus, stats, idle screens, the floor and the audit derive from it."""

from typing import Any

from dicehall.casino.games import arcade, cards, dice, wheels
from dicehall.casino.games.game import Attraction, Game, Room

ATTRACTIONS: dict[str, Attraction] = {
    each.key: each for room in (dice, cards, wheels, arcade) for each in room.TABLES
}
GAMES: dict[str, Game[Any]] = {
    key: each for key, each in ATTRACTIONS.items() if isinstance(each, Game)
}
FLOOR_GAMES: dict[str, Game[Any]] = {key: game for key, game in GAMES.items() if game.on_floor}


class UnknownGameError(LookupError):
    pass


def in_room(room: Room) -> tuple[Attraction, ...]:
    return tuple(each for each in ATTRACTIONS.values() if each.room is room)


def find(name: str, *others: str) -> Attraction:
    """The table that a user means by its key or title, whatever the case and punctuation.

    `others` are words that could have been meant instead.
    """
    for each in ATTRACTIONS.values():
        if _letters(name) in (_letters(each.key), _letters(each.title)):
            return each
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), [*ATTRACTIONS, *others], n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The games are {', '.join(ATTRACTIONS)}."
    raise UnknownGameError(f"There is no game called {name!r}. {advice}")


def _letters(text: str) -> str:
    return "".join(char for char in text.casefold() if char.isalnum())
