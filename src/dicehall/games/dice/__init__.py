"""The dice tables."""

from dicehall.games.dice.chuck_a_luck import ChuckALuck
from dicehall.games.dice.lab import DiceLab
from dicehall.games.dice.luck_bet import LuckBet, LuckBetTurbo
from dicehall.games.dice.pig import Pig
from dicehall.games.dice.tournament import Tournament
from dicehall.games.dice.ultra import Ultra
from dicehall.games.dice.yahtzee import Yahtzee
from dicehall.games.game import Attraction

TABLES: tuple[Attraction, ...] = (
    Pig(),
    Yahtzee(),
    LuckBet(),
    LuckBetTurbo(),
    ChuckALuck(),
    Tournament(),
    DiceLab(),
    Ultra(),
)
