"""Pools in which every die counts."""

from math import comb

from dicehall.chance import uniform
from dicehall.chance.faces import Faces, uniform_step
from dicehall.chance.plan import CALL, Plan, Shape, convolution_seconds, power_seconds
from dicehall.chance.weights import Weights, blend

# Below this FLINT's own power is faster than the recurrence.
_RECURRENCE_SIDES = 16


def plan_sum(faces: Faces, dice: int) -> Plan:
    step = uniform_step(faces) if len(faces) >= _RECURRENCE_SIDES and dice > 2 else 0
    if not step:
        return Plan.known(faces).repeated(dice)
    shape, low = Shape.of(faces).repeated(dice), min(faces)

    def run() -> Weights:
        weights = Weights.run(low * dice, step, uniform.sum_weights(len(faces), dice))
        return weights if faces[low] == 1 else weights.weighted(faces[low] ** dice)

    return Plan(shape, 1.2 * shape.listing_seconds, run)


def uncapped_ways(dice: int, cap: int) -> list[int]:
    """For each number of explosions up to the cap, the orders in which the dice can come."""
    ways = [1]
    for booms in range(1, cap + 1):
        ways.append(ways[-1] * (dice + booms - 1) // booms)
    return ways


def capped_ways(dice: int, cap: int) -> list[int]:
    """For each number of dice that stopped before the cap ended the roll, the orders."""
    return [comb(dice + cap, stops) for stops in range(dice)]


def plan_chain(stop: Plan, boom: Plan, dice: int, cap: int) -> Plan:
    """Draw until `dice` draws have stopped, or until there are `dice + cap` in all."""
    one = stop.shape.either(boom.shape)
    bits = max(stop.shape.bits, boom.shape.bits)
    bits += min(1, 1.45 * 2 ** -abs(stop.shape.bits - boom.shape.bits))
    stops = stop.shape.repeated(dice)
    booms = boom.shape.either(Shape.of({0: 1})).repeated(cap)._replace(bits=cap * bits)
    uncapped = stops.plus(booms)
    capped = boom.shape.repeated(cap + 1).plus(one.repeated(dice - 1))
    shape = uncapped.either(capped)._replace(bits=(dice + cap) * bits)
    seconds = (
        stop.seconds
        + boom.seconds
        + power_seconds(stop.shape, dice, stops)
        + blend_seconds(cap + 1, booms)
        + convolution_seconds(stops, booms, uncapped)
        + blend_seconds(dice, one.repeated(dice - 1))
        + convolution_seconds(boom.shape.repeated(cap + 1), capped, capped)
    )

    def run() -> Weights:
        stopping, exploding = stop.run(), boom.run()
        # Each draw that a short roll leaves unmade multiplies its weight by that of a whole die.
        unmade = Weights.point(0, stopping.total() + exploding.total())
        finished = blend(uncapped_ways(dice, cap), exploding, unmade) * stopping**dice
        cut_off = blend(capped_ways(dice, cap), stopping, exploding) * exploding ** (cap + 1)
        return finished + cut_off

    return Plan(shape, seconds, run)


def blend_seconds(coefficients: int, result: Shape) -> float:
    return 3 * CALL * coefficients + min(2.5, (coefficients - 1) ** 2 / 8) * result.product_seconds
