"""The sum of some ranks of a pool of like dice: the highest, the lowest or a middle stretch."""

from collections.abc import Sequence
from typing import NamedTuple

from dicehall.chance.budget import afford
from dicehall.chance.faces import FaceWeights, Score, merged, scored, uniform_step
from dicehall.chance.plan import CALL, LOOP, Plan, Shape
from dicehall.chance.planners import uniform
from dicehall.chance.planners.sums import blend_seconds, plan_sum
from dicehall.chance.planners.sweep import Group, plan_sweep
from dicehall.chance.weights import NOTHING, Weights, blend

# Faces times dice, for advantage and its like, where pricing would take longer than the work.
_TOO_SMALL_TO_PRICE = 500


class Band(NamedTuple):
    """Neighbouring values that score alike, so their order among themselves does not matter."""

    score: int
    weight: int


def plan_window(faces: FaceWeights, score: Score, dice: int, start: int, stop: int) -> Plan:
    """Ranks count from the lowest die; `start` is kept and `stop` is not."""
    keep = stop - start
    if keep == dice:
        return plan_sum(scored(faces, score), dice)
    if keep == 0 or len(faces) == 1:
        return Plan.known({keep * score(next(iter(faces))): sum(faces.values()) ** dice})
    if keep == 1 and len(faces) * dice <= _TOO_SMALL_TO_PRICE and (start == 0 or stop == dice):
        ordered = [(score(value), faces[value]) for value in sorted(faces, reverse=start == 0)]
        return Plan.known(_single_best(ordered, dice))
    bands = _bands(faces, score)
    if start == 0:
        return _plan_best(bands[::-1], dice, keep)
    if stop == dice:
        return _plan_best(bands, dice, keep)
    ranked = {rank: band.weight for rank, band in enumerate(bands)}
    return plan_sweep([Group(ranked, dice)], lambda rank: bands[rank].score, start, stop)


def _bands(faces: FaceWeights, score: Score) -> list[Band]:
    bands: list[Band] = []
    for value in sorted(faces):
        weight = faces[value]
        if bands and bands[-1].score == score(value):
            weight += bands.pop().weight
        bands.append(Band(score(value), weight))
    return bands


def _plan_best(bands: list[Band], dice: int, keep: int) -> Plan:
    """Keep the dice that fall in the last of `bands`."""
    scores = merged(bands)
    one = Shape.of(scores)
    shape = one.repeated(keep)._replace(bits=one.bits * dice)
    # Two large powers, and then a few small multiplications for each die kept.
    ways_seconds = CALL + shape.bits**1.5 * 1e-10 + keep * (3 * LOOP + shape.bits * 1e-9)
    in_order = [band.score for band in bands]
    direction = 1 if in_order == sorted(scores) else -1 if in_order[::-1] == sorted(scores) else 0
    step = direction * uniform_step(scores)
    # One small multiplication for each face and each pair of kept dice.
    uniform_seconds = len(bands) * keep**2 * (LOOP / 2 + shape.bits * (1 + keep / 60) * 1.2e-10)
    # Below the top band the polynomials shrink, on average to half.
    general_seconds = len(bands) * (blend_seconds(keep, shape) / 2 + 2 * shape.pass_seconds)
    base = len(bands) * ways_seconds + shape.listing_seconds
    if step and keep > 1 and uniform_seconds < general_seconds:
        return Plan(shape, base + uniform_seconds, lambda: _uniform_best(bands, step, dice, keep))
    if keep == 1:
        return Plan(shape, base, lambda: Weights.of(_single_best(bands, dice)))
    return Plan(shape, base + general_seconds, lambda: _general_best(bands, dice, keep))


def _uniform_best(bands: list[Band], step: int, dice: int, keep: int) -> Weights:
    weights = uniform.highest_weights(len(bands), dice, keep)
    if step < 0:
        weights.reverse()
    low = min(bands[0].score, bands[-1].score) * keep
    return Weights.run(low, abs(step), weights).weighted(bands[0].weight ** dice)


def _single_best(bands: Sequence[tuple[int, int]], dice: int) -> FaceWeights:
    pairs, at_most, below = [], 0, 0
    for score, weight in bands:
        if dice > _TOO_SMALL_TO_PRICE:
            afford()
        at_most += weight
        ways = at_most**dice
        pairs.append((score, ways - below))
        below = ways
    return merged(pairs)


def _general_best(bands: list[Band], dice: int, keep: int) -> Weights:
    """Condition on the band of the last kept die, and on how many dice lie above it."""
    result, above = NOTHING, NOTHING
    below = sum(band.weight for band in bands)
    for score, weight in reversed(bands):
        below -= weight
        ways = uniform.threshold_ways(dice, keep, weight, below)
        result += blend(ways, above, Weights.point(score)).shifted(score)
        above += Weights.point(score, weight)
    return result
