"""The wheels."""

from dicehall.games.game import Attraction
from dicehall.games.wheels.big_six import BigSix
from dicehall.games.wheels.roulette import Roulette

TABLES: tuple[Attraction, ...] = (Roulette(), BigSix())
