"""The dice tables."""

from dicehall.games.game import Attraction

TABLES: tuple[Attraction, ...] = ()
