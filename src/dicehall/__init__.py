"""Dice: notation, exact odds, an arena and a casino.

>>> from dicehall import D6, odds
>>> (3 * D6 + 2).mean
12.5
>>> odds("2d6").p(7)
Fraction(1, 6)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dicehall.version import __version__ as __version__

if TYPE_CHECKING:
    from dicehall.chance.distribution import Distribution
    from dicehall.dice import DiceError, Roll
    from dicehall.library.expression import Die, UniformValue, WildDie
    from dicehall.library.functions import combine, odds, parse, roll
    from dicehall.library.prompt import Interaction
    from dicehall.library.ready_made import D4, D6, D8, D10, D12, D20, D100, PCT

__all__ = [
    "D4",
    "D6",
    "D8",
    "D10",
    "D12",
    "D20",
    "D100",
    "PCT",
    "DiceError",
    "Die",
    "Distribution",
    "Interaction",
    "Roll",
    "UniformValue",
    "WildDie",
    "combine",
    "odds",
    "parse",
    "roll",
]

# Names load on first use, so that the command does not pay for the library. Lightest first.
_HOMES = (
    "dice",
    "library.expression",
    "library.functions",
    "library.ready_made",
    "library.prompt",
    "chance.distribution",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            module = import_module(f"dicehall.{home}")
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'dicehall' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
