"""Closed forms for dice whose values are evenly spaced and equally likely.

Such a die is (1 - x**sides) / (1 - x), and dividing by (1 - x) is a running sum. Both functions
number the faces from 0 and return a weight for each total from 0 up.
"""

from itertools import accumulate
from math import comb

from dicehall.chance.budget import afford


def sum_weights(sides: int, dice: int) -> list[int]:
    """A three-term recurrence, from differentiating the power. The result is symmetric."""
    length = dice * (sides - 1) + 1
    # Padded in front, so that the recurrence may look `sides` places back from the start.
    weights = [0] * sides + [1]
    middle, last = 1 - sides - dice * sides, dice * sides - dice + sides
    for k in range((length - 1) // 2):
        weights.append(
            ((k + dice) * weights[-1] + (k + middle) * weights[k + 1] + (last - k) * weights[k])
            // (k + 1)
        )
    half = weights[sides:]
    return half + half[: length - len(half)][::-1]


def highest_weights(sides: int, dice: int, keep: int) -> list[int]:
    """Keep the highest: condition on the last kept die's face and how many dice lie above it."""
    length = keep * (sides - 1) + 1
    ways = [threshold_ways(dice, keep, 1, face) for face in range(sides)]
    weights = [0] * length
    # Horner's rule in 1 / (1 - x), over the number of dice above.
    for above in reversed(range(keep)):
        afford()
        signed = [(-1) ** i * comb(above, i) for i in range(above + 1)]
        for face in range(sides - 1 if above else sides):
            weight = ways[face][above]
            places = range(keep * face + above, length, sides - 1 - face or 1)
            for place, factor in zip(places, signed, strict=False):
                weights[place] += weight * factor
        if above:
            weights = list(accumulate(weights))
    return weights


def threshold_ways(dice: int, keep: int, at: int, below: int) -> list[int]:
    """For each number of dice above the last kept one, the weight of the ways the rest can fall.

    `at` and `below` are one die's weights for matching that die and for being under it. No more
    than `dice - keep` may be under it.
    """
    afford()
    dropped = dice - keep
    ways = [0] * keep
    rest = (at + below) ** dropped
    overflow = below ** (dropped + 1)
    choices = comb(dice, keep - 1)
    for size, above in enumerate(reversed(range(keep)), dropped):
        # One more die, less the ways in which it is one too many below.
        rest = rest * (at + below) - overflow
        ways[above] = choices * rest
        overflow = overflow * at * (size + 1) // (size + 1 - dropped)
        choices = choices * above // (dice - above + 1)
    return ways
