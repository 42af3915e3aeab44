"""Any ranks of any mix of dice, by sweeping the values in order and placing dice on each.

It is the slowest way to a keep, and the only one that is fully general.
"""

from collections.abc import Sequence
from math import comb, log2, prod
from typing import NamedTuple

from dicehall.chance.faces import Faces, Score, merged
from dicehall.chance.plan import CALL, Plan, Shape
from dicehall.chance.weights import CERTAIN, NOTHING, Weights


class Group(NamedTuple):
    faces: Faces
    dice: int


def plan_sweep(groups: Sequence[Group], score: Score, start: int, stop: int) -> Plan:
    """Ranks count from the lowest die. The sweep sets out from the end that finishes sooner."""
    size = sum(group.dice for group in groups)
    downward = size - start <= stop
    skip, end = (size - stop, size - start) if downward else (start, stop)
    one = Shape.of(merged((score(value), 1) for group in groups for value in group.faces))
    bits = sum(group.dice * log2(sum(group.faces.values())) for group in groups)
    shape = one.repeated(stop - start)._replace(bits=bits)
    # A group with one value is placed all at once, so it adds no states.
    varied = [group for group in groups if len(group.faces) > 1]
    states = prod(min(group.dice + 1, end) for group in varied)
    moves = sum(len(group.faces) * (min(group.dice, end) / 2 + 1) for group in groups) * states
    seconds = moves * (CALL + shape.pass_seconds * (0.5 + bits / 1000))
    return Plan(shape, seconds, lambda: _sweep(groups, score, skip, end, downward))


def _sweep(groups: Sequence[Group], score: Score, skip: int, end: int, downward: bool) -> Weights:
    size = sum(group.dice for group in groups)
    # The weight of the values that the sweep has not reached, by group.
    ahead = [sum(group.faces.values()) for group in groups]
    # From how many dice of each group are still unplaced to the kept sum so far.
    states = {tuple(group.dice for group in groups): CERTAIN}
    result = NOTHING
    stops = [(value, which) for which, group in enumerate(groups) for value in group.faces]
    for value, which in sorted(stops, reverse=downward):
        weight, points = groups[which].faces[value], score(value)
        ahead[which] -= weight
        following: dict[tuple[int, ...], Weights] = {}
        for unplaced, kept in states.items():
            free, placed = unplaced[which], size - sum(unplaced)
            finishing = (weight + ahead[which]) ** free
            for here in range(0 if ahead[which] else free, min(free + 1, end - placed)):
                ways = comb(free, here) * weight**here
                finishing -= ways * ahead[which] ** (free - here)
                counted = max(0, placed + here - max(placed, skip))
                state = (*unplaced[:which], free - here, *unplaced[which + 1 :])
                moved = (kept if ways == 1 else kept.weighted(ways)).shifted(counted * points)
                following[state] = following.get(state, NOTHING) + moved
            # Every other count fills the kept ranks, and the remaining dice may fall anywhere.
            finishing *= prod(ahead[g] ** left for g, left in enumerate(unplaced) if g != which)
            result += kept.weighted(finishing).shifted((end - max(placed, skip)) * points)
        states = following
    return result
