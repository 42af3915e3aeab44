"""How an exploding pool can be composed: how many of its dice stopped and how many exploded.

Once that is fixed its dice are independent again, which is what a keep needs.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from dicehall.chance.budget import TooCostlyError
from dicehall.chance.faces import FaceWeights, lowered
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.sums import capped_ways, uncapped_ways
from dicehall.chance.weights import Weights
from dicehall.dice.core.steps import Explode

_MOST_COMPOSITIONS = 40_000


class Composition(NamedTuple):
    # How many dice there are of each kind, and in how many orders they can come.
    counts: tuple[int, ...]
    orders: int


def compositions(
    recipe: Recipe, explode: Explode, dice: int
) -> tuple[list[FaceWeights], Iterator[Composition]]:
    """The kinds of die, and every composition."""
    if count_compositions(explode, dice) > _MOST_COMPOSITIONS:
        raise TooCostlyError
    stop, boom = recipe.stop, recipe.boom
    if explode.wild:
        return [stop, boom, recipe.faces], _wild(dice, explode)
    if not explode.depth:
        return [stop, boom], _shared_cap(dice, explode.most_extra(dice))
    extras = [lowered(faces, explode.penalty) for faces in (stop, boom)]
    return [stop, boom, *extras], _per_die(dice, explode.depth)


def count_compositions(explode: Explode, dice: int) -> int:
    """An upper bound, known without listing them."""
    if explode.is_per_die:
        return explode.depth * comb(dice + 3, 3) if explode.depth > 1 else comb(dice + 2, 2)
    return dice + (explode.depth or explode.most_extra(dice)) + 1


def _shared_cap(dice: int, cap: int) -> Iterator[Composition]:
    for booms, orders in enumerate(uncapped_ways(dice, cap)):
        yield Composition((dice, booms), orders)
    for stops, orders in enumerate(capped_ways(dice, cap)):
        yield Composition((stops, dice + cap - stops), orders)


def _wild(dice: int, explode: Explode) -> Iterator[Composition]:
    for (stops, booms), orders in _shared_cap(1, explode.depth):
        throws = stops + booms if explode.wild == "pool" else 1
        yield Composition((stops, booms, (dice - 1) * throws), orders)


def _per_die(dice: int, depth: int) -> Iterator[Composition]:
    one_chain = Weights.run(0, 1, [1] * depth)
    # For each number of chains that end, the ways to share further explosions among them.
    shares = [(one_chain**ended).items() for ended in range(dice + 1)]
    for started in range(dice + 1):
        for ended in range(started + 1):
            choices = comb(dice, started) * comb(started, ended)
            capped_booms = (started - ended) * depth
            for booms, orders in shares[ended]:
                counts = (dice - started, started, ended, booms + capped_booms)
                yield Composition(counts, choices * orders)
