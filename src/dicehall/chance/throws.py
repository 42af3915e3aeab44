"""The sorted throws of a pool of like dice, and the odds of sums that are read from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb
from typing import TypeAlias

from dicehall.chance.budget import afford
from dicehall.chance.faces import FaceWeights
from dicehall.chance.weights import CERTAIN, NOTHING, Weights

Throw: TypeAlias = tuple[int, ...]


def sorted_throws(faces: Sequence[tuple[int, int]], dice: int) -> Iterator[tuple[Throw, int]]:
    """Each with its weight. Dice come in the order of `faces`, and so do the throws."""
    last = len(faces) - 1
    # What is placed so far and its weight, the dice left, and the first face that they may show.
    stack: list[tuple[Throw, int, int, int]] = [((), 1, dice, 0)]
    while stack:
        placed, ways, left, first = stack.pop()
        if left == 1:
            for value, weight in faces[first:]:
                yield (*placed, value), ways * weight
            continue
        value, weight = faces[first]
        yield placed + (value,) * left, ways * weight**left
        if first < last:
            stack += [
                (
                    placed + (value,) * here,
                    ways * comb(left, here) * weight**here,
                    left - here,
                    first + 1,
                )
                for here in range(left)
            ]


def weighted_ranks(faces: FaceWeights, multipliers: Sequence[int]) -> Weights:
    """The sum of each die times the multiplier of its rank, lowest first."""
    dice, reached = len(multipliers), [0, *accumulate(multipliers)]
    by_placed = {0: CERTAIN}
    for value, weight in faces.items():
        following: dict[int, Weights] = defaultdict(lambda: NOTHING)
        for placed, sums in by_placed.items():
            afford()
            for here in range(dice - placed + 1):
                points = value * (reached[placed + here] - reached[placed])
                ways = comb(dice - placed, here) * weight**here
                following[placed + here] += sums.weighted(ways).shifted(points)
        by_placed = following
    return by_placed[dice]
