"""Finds a game's screens by its key: in `wheels/big_six.py`, or in `dice/craps/table.py`."""

from importlib import import_module
from types import ModuleType
from typing import Any

from dicehall.arena.styles import CLASSIC, Style
from dicehall.casino.games.game import Attraction
from dicehall.casino.screens.kit.page import Host, Page
from dicehall.casino.screens.kit.scene import Scene


def view_module(game: Attraction) -> ModuleType:
    """It has TABLE, and either SCENE or an IDLE page of its own."""
    name = f"dicehall.casino.screens.{game.room.name.lower()}.{game.key.replace('-', '_')}"
    module = import_module(name)
    return import_module(f"{name}.table") if hasattr(module, "__path__") else module


def scene_for(game: Attraction, *, style: Style = CLASSIC) -> Scene[Any]:
    scene: Scene[Any] = view_module(game).SCENE(game, style=style)
    return scene


def open_table(casino: Host, game: Attraction) -> None:
    page: Page = view_module(game).TABLE(casino, game)
    casino.open(page)
