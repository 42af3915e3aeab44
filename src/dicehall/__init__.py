"""Dice: notation, exact odds, an arena and a casino.

>>> from dicehall import D6, odds
>>> (3 * D6 + 2).mean
12.5
>>> odds("2d6").p(7)
Fraction(1, 6)
"""

from dicehall.version import __version__ as __version__

# Importing it from typing would slow the command's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from dicehall.dice import DiceError, Roll
    from dicehall.dice.core.limits import Limits
    from dicehall.dice.roll.choosing import Chooser
    from dicehall.library.comparing import Comparison, compare, vary
    from dicehall.library.distribution import Distribution
    from dicehall.library.expression import Die, UniformValue, WildDie
    from dicehall.library.functions import anydice_odds, combine, odds, odds_async, parse, roll
    from dicehall.library.joint import JointDistribution
    from dicehall.library.prompt import Interaction
    from dicehall.library.ready_made import D4, D6, D8, D10, D12, D20, D100, PCT
    from dicehall.library.rules import Rules

__all__ = [
    "D4",
    "D6",
    "D8",
    "D10",
    "D12",
    "D20",
    "D100",
    "PCT",
    "Comparison",
    "DiceError",
    "Die",
    "Distribution",
    "Interaction",
    "JointDistribution",
    "Limits",
    "Roll",
    "Rules",
    "UniformValue",
    "WildDie",
    "anydice_odds",
    "combine",
    "compare",
    "odds",
    "odds_async",
    "parse",
    "roll",
    "vary",
]

# Names load on first use, so that the command does not pay for the library.
_HOMES = {
    "dice": ("DiceError", "Roll"),
    "dice.core.limits": ("Limits",),
    "library.expression": ("Die", "UniformValue", "WildDie"),
    "library.functions": ("anydice_odds", "combine", "odds", "odds_async", "parse", "roll"),
    "library.ready_made": ("D4", "D6", "D8", "D10", "D12", "D20", "D100", "PCT"),
    "library.rules": ("Rules",),
    "library.prompt": ("Interaction",),
    "library.distribution": ("Distribution",),
    "library.joint": ("JointDistribution",),
    "library.comparing": ("Comparison", "compare", "vary"),
}


def _chooser(limits: "Limits") -> "Chooser":
    """Rolling `best` needs odds, and `dice` lies below `chance`. Here the two are joined."""
    from dicehall.chance.rules.chooser import Chooser

    return Chooser(limits)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"dicehall.{home}"), name))
        raise AttributeError(f"module 'dicehall' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
