"""A look into the save that needs no lock, changes nothing and cannot fail."""

from dicehall.player.settings import Settings, read_settings
from dicehall.storage.save_file import peek


def owns_gold_dice() -> bool:
    return bool(peek("SELECT 1 FROM tallies WHERE name = 'item/gold' AND count > 0"))


def saved_settings() -> Settings:
    return read_settings(dict(peek("SELECT name, value FROM settings")))
