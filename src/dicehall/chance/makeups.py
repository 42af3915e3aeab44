"""How an exploding pool can be made up: how many of its dice stopped and how many exploded.

Once that is fixed its dice are independent again, which is what a keep needs.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from dicehall.chance.faces import Faces, lowered, merged
from dicehall.chance.sums import capped_ways, uncapped_ways
from dicehall.chance.weights import Weights
from dicehall.dice.rules import EXPLOSION_CAP, explosion_cap
from dicehall.dice.tree import Explosion


class Makeup(NamedTuple):
    # How many dice there are of each kind, and in how many orders they can come.
    counts: tuple[int, ...]
    orders: int


def makeups(
    explosion: Explosion, stop: Faces, boom: Faces, dice: int
) -> tuple[list[Faces], Iterator[Makeup]]:
    """The kinds of die, and every makeup."""
    if explosion == "!":
        return [stop, boom], _shared_cap(dice, explosion_cap(dice))
    if explosion == "!p":
        return [stop, boom, lowered(stop), lowered(boom)], _penetrating(dice)
    plain = merged([*stop.items(), *boom.items()])
    return [stop, boom, plain], _wild(dice, whole_pool=explosion == "wild")


def count_makeups(explosion: Explosion, dice: int) -> int:
    """An upper bound, known without listing them."""
    if explosion == "!p":
        return EXPLOSION_CAP * comb(dice + 3, 3)
    return dice + explosion_cap(dice) + 1


def _shared_cap(dice: int, cap: int) -> Iterator[Makeup]:
    for booms, orders in enumerate(uncapped_ways(dice, cap)):
        yield Makeup((dice, booms), orders)
    for stops, orders in enumerate(capped_ways(dice, cap)):
        yield Makeup((stops, dice + cap - stops), orders)


def _wild(dice: int, whole_pool: bool) -> Iterator[Makeup]:
    for (stops, booms), orders in _shared_cap(1, EXPLOSION_CAP):
        yield Makeup((stops, booms, (dice - 1) * (stops + booms if whole_pool else 1)), orders)


def _penetrating(dice: int) -> Iterator[Makeup]:
    one_chain = Weights.run(0, 1, [1] * EXPLOSION_CAP)
    # For each number of chains that end, the ways to share further explosions among them.
    shares = [(one_chain**ended).items() for ended in range(dice + 1)]
    for started in range(dice + 1):
        for ended in range(started + 1):
            choices = comb(dice, started) * comb(started, ended)
            capped_booms = (started - ended) * EXPLOSION_CAP
            for booms, orders in shares[ended]:
                counts = (dice - started, started, ended, booms + capped_booms)
                yield Makeup(counts, choices * orders)
