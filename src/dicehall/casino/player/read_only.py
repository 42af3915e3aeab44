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
    return read_settings(dict(_peek("SELECT name, value FROM settings")))


def saved_style() -> Style:
    """The dice and the felt that the player has chosen, among those unlocked."""
    gold = _peek("SELECT 1 FROM tallies WHERE name = 'item/gold' AND count > 0")
    return saved_settings().style(owns_gold=bool(gold))
