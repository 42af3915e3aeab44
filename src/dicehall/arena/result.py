"""A roll's result in words, for the line under a picture."""

from dicehall.dice import Roll


def working(roll: Roll) -> str:
    """The breakdown without the verdict, which has a line of its own."""
    return str(roll).replace(f": {roll.verdict}", "", 1) if roll.verdict else str(roll)
