"""A look into the save that needs no lock, changes nothing and cannot fail."""

from typing import Any

from dicehall.arena.styles import Style
from dicehall.casino.player.settings import Settings, read_settings
from dicehall.casino.save import save_path
from dicehall.storage.database import peek


def _peek(query: str) -> list[Any]:
    try:
        return peek(save_path(), query)
    except RuntimeError:  # There is no home folder.
        return []


def saved_settings() -> Settings:
    """A save in an earlier format has its gold dice only as an item."""
    stored = dict(_peek("SELECT name, value FROM settings"))
    if _peek("SELECT 1 FROM tallies WHERE name = 'item/gold' AND count > 0"):
        stored.setdefault("dice", "gold")
    return read_settings(stored)


def saved_style() -> Style:
    """The dice and the felt that the player has chosen, among those unlocked."""
    return saved_settings().style
