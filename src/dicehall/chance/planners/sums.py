"""Pools in which every die counts."""

from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate
from operator import add, sub

from dicehall.chance.budget import afford
from dicehall.chance.faces import FaceWeights, uniform_step
from dicehall.chance.plan import CALL, LOOP, Plan, Shape, convolution_seconds, power_seconds
from dicehall.chance.planners import uniform
from dicehall.chance.weights import Weights, blend

# Below this FLINT's own power is faster than the recurrence.
_RECURRENCE_SIDES = 16


def plan_sum(faces: FaceWeights, dice: int) -> Plan:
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
    ways = [1]
    for stops in range(1, dice):
        ways.append(ways[-1] * (dice + cap - stops + 1) // stops)
    return ways[:dice]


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


def plan_chains(
    stop: FaceWeights, boom: FaceWeights, quantity: Plan, cap_of: Callable[[int], int], shape: Shape
) -> Plan:
    """`plan_chain` for a rolled number of dice, where one value explodes and none is negative.

    The powers of the stopping faces are shared: for each, the explosions are gathered first.
    """
    ((top, weight),) = boom.items()
    most, whole = quantity.shape.high, sum(stop.values()) + weight
    longest = most + cap_of(most)

    def run() -> Weights:
        unmade = [whole**draws for draws in range(longest + 1)]
        by_stops: list[dict[int, int]] = [defaultdict(int) for _ in range(most + 1)]
        for dice, chance in quantity.run().items():
            afford()
            cap = cap_of(dice)
            cases = [(dice, booms, n) for booms, n in enumerate(uncapped_ways(dice, cap))]
            cases += [
                (stops, dice + cap - stops, n) for stops, n in enumerate(capped_ways(dice, cap))
            ]
            for stops, booms, ways in cases:
                ways *= chance * weight**booms
                by_stops[stops][top * booms] += ways * unmade[longest - stops - booms]
        # Horner's rule. A die's weights change at few values, so multiplying by it is done
        # on those few differences, followed by a running sum.
        totals: list[int] = []
        for explosions in reversed(by_stops):
            afford()
            steps = [0] * (len(totals) + max(stop) + 1)
            for at, change in changes:
                moved = totals if abs(change) == 1 else [abs(change) * each for each in totals]
                steps[at : at + len(moved)] = map(add if change > 0 else sub, steps[at:], moved)
            totals = list(accumulate(steps))[:-1]
            totals += [0] * (max(explosions, default=0) + 1 - len(totals))
            for total, ways in explosions.items():
                totals[total] += ways
        return Weights.of({total: ways for total, ways in enumerate(totals) if ways})

    edges = sorted({*stop, *(value + 1 for value in stop)})
    changes = [(at, c) for at in edges if (c := stop.get(at, 0) - stop.get(at - 1, 0))]
    scalars = quantity.shape.totals * longest * (5 * LOOP + shape.bits**1.5 * 1e-11)
    passes = most * (len(changes) + 1) * (shape.high + 1) * (4e-8 + shape.bits * 5e-11)
    return Plan(shape, quantity.seconds + scalars + passes + 2 * shape.listing_seconds, run)


def plan_repeats(quantity: Plan, one: Plan) -> Plan:
    """The sum of a rolled number of rolls."""
    most, fewest = quantity.shape.high, max(0, quantity.shape.low)
    largest = one.shape.repeated(most)
    ends = largest.either(one.shape.repeated(fewest))
    # Different numbers of rolls may reach totals that lie between each other's.
    step, totals = one.shape.either(Shape.of({0: 1})).step, largest.totals * quantity.shape.totals
    shape = Shape.within(ends.low, ends.high, step, totals, ends.bits + quantity.shape.bits)

    def run() -> Weights:
        counts, roll = dict(quantity.run().items()), one.run()
        coefficients = [counts.get(times, 0) for times in range(max(counts) + 1)]
        return blend(coefficients, roll, Weights.point(0, roll.total()))

    return Plan(shape, quantity.seconds + one.seconds + blend_seconds(most + 1, shape), run)


def blend_seconds(coefficients: int, result: Shape) -> float:
    return 3 * CALL * coefficients + min(2.5, (coefficients - 1) ** 2 / 8) * result.product_seconds
