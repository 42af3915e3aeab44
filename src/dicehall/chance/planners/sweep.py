"""Any ranks of any mix of dice, by sweeping the values in order and placing dice on each.

It is the slowest way to a keep, and the only one that is fully general.
"""

from collections.abc import Iterator, Sequence
from math import comb, log2, prod
from typing import NamedTuple, TypeAlias

from dicehall.chance.faces import FaceWeights, Score, merged, scored
from dicehall.chance.plan import CALL, Plan, Shape
from dicehall.chance.weights import CERTAIN, NOTHING, Weights

# How many dice of each group are still unplaced.
State: TypeAlias = tuple[int, ...]


class Group(NamedTuple):
    faces: FaceWeights
    dice: int


def plan_sweep(groups: Sequence[Group], score: Score, start: int, stop: int) -> Plan:
    """Ranks count from the lowest die. The sweep sets out from the end that finishes sooner."""
    size = sum(group.dice for group in groups)
    one = Shape.of(merged((score(value), 1) for group in groups for value in group.faces))
    bits = sum(group.dice * log2(sum(group.faces.values())) for group in groups)
    shape = one.repeated(stop - start)._replace(bits=bits)
    dropped = size - (stop - start)
    if dropped in (start, size - stop) and 4 * dropped < size:
        seconds = _moves(groups, dropped) * (4 * CALL + shape.product_seconds / 2)
        return Plan(shape, seconds, lambda: _drop(groups, score, dropped, downward=not start))
    downward = size - start <= stop
    skip, end = (size - stop, size - start) if downward else (start, stop)
    seconds = _moves(groups, end) * (CALL + shape.pass_seconds * (0.3 + bits / 2000))
    return Plan(shape, seconds, lambda: _keep(groups, score, skip, end, downward))


def _moves(groups: Sequence[Group], end: int) -> float:
    # A group with one value is placed all at once, so it adds no states.
    states = prod(min(group.dice + 1, end) for group in groups if len(group.faces) > 1)
    return states * sum(len(group.faces) * (min(group.dice, end) / 2 + 1) for group in groups)


def _stops(groups: Sequence[Group], downward: bool) -> Iterator[tuple[int, int, int]]:
    """Each value in turn, with the group that has it and its weight there."""
    stops = [(v, which, w) for which, group in enumerate(groups) for v, w in group.faces.items()]
    return iter(sorted(stops, reverse=downward))


def _without(state: State, which: int, placed: int) -> State:
    return (*state[:which], state[which] - placed, *state[which + 1 :])


def _keep(groups: Sequence[Group], score: Score, skip: int, end: int, downward: bool) -> Weights:
    """Pass over the first `skip` dice, and add up the rest until `end` are placed."""
    size = sum(group.dice for group in groups)
    # The weight of the values that the sweep has not reached, by group.
    ahead = [sum(group.faces.values()) for group in groups]
    states = {tuple(group.dice for group in groups): CERTAIN}
    result = NOTHING
    for value, which, weight in _stops(groups, downward):
        points = score(value)
        ahead[which] -= weight
        following: dict[State, Weights] = {}
        for unplaced, kept in states.items():
            free, placed = unplaced[which], size - sum(unplaced)
            finishing = (weight + ahead[which]) ** free
            for here in range(0 if ahead[which] else free, min(free + 1, end - placed)):
                ways = comb(free, here) * weight**here
                finishing -= ways * ahead[which] ** (free - here)
                counted = max(0, placed + here - max(placed, skip))
                state = _without(unplaced, which, here)
                moved = (kept if ways == 1 else kept.weighted(ways)).shifted(counted * points)
                following[state] = following.get(state, NOTHING) + moved
            # Every other count fills the kept ranks, and the remaining dice may fall anywhere.
            finishing *= prod(ahead[g] ** left for g, left in enumerate(unplaced) if g != which)
            result += kept.weighted(finishing).shifted((end - max(placed, skip)) * points)
        states = following
    return result


def _drop(groups: Sequence[Group], score: Score, dropped: int, downward: bool) -> Weights:
    """Pass over the first `dropped` dice. All the rest count, so they are a plain sum."""
    size = sum(group.dice for group in groups)
    unreached = [dict(group.faces) for group in groups]
    ahead = [Weights.of(scored(faces, score)) for faces in unreached]
    states = {tuple(group.dice for group in groups): 1}
    result = NOTHING
    for value, which, weight in _stops(groups, downward):
        del unreached[which][value]
        points, from_here = score(value), ahead[which]
        ahead[which] = Weights.of(scored(unreached[which], score))
        following: dict[State, int] = {}
        for unplaced, ways_so_far in states.items():
            free, to_drop = unplaced[which], dropped - size + sum(unplaced)
            finishing = from_here**free if free >= to_drop else NOTHING
            for here in range(0 if unreached[which] else free, min(free + 1, to_drop)):
                ways = comb(free, here) * weight**here
                state = _without(unplaced, which, here)
                following[state] = following.get(state, 0) + ways * ways_so_far
                if finishing is not NOTHING:
                    finishing += Weights.point(here * points, -ways) * ahead[which] ** (free - here)
            for other, left in enumerate(unplaced):
                if other != which:
                    finishing *= ahead[other] ** left
            result += finishing.weighted(ways_so_far).shifted(-to_drop * points)
        states = following
    return result
