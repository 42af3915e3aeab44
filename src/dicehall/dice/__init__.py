"""From text to an expression tree to a Roll."""

from dicehall.dice.errors import DiceError
from dicehall.dice.parsed import Parsed
from dicehall.dice.parser import parse_text
from dicehall.dice.record import Roll, RolledDie, Term, evaluate

__all__ = ["DiceError", "Parsed", "Roll", "RolledDie", "Term", "evaluate", "parse_text"]
