"""The dice tables."""

from dicehall.games.dice.luck_bet import LuckBet, LuckBetTurbo
from dicehall.games.game import Attraction

TABLES: tuple[Attraction, ...] = (LuckBet(), LuckBetTurbo())
