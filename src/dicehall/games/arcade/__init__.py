"""The arcade."""

from dicehall.games.game import Attraction

TABLES: tuple[Attraction, ...] = ()
