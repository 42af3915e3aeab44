"""Products, divisions, min, max and abs of independent rolls."""

from collections import defaultdict
from collections.abc import Callable
from math import gcd

from dicehall.chance.budget import afford
from dicehall.chance.faces import merged
from dicehall.chance.plan import LOOP, Plan, Shape
from dicehall.chance.weights import Weights
from dicehall.dice.core.ranges import OPERATIONS, Range, call_range


def plan_scaled(plan: Plan, factor: int) -> Plan:
    low, high, step, totals, bits = plan.shape
    ends = sorted((low * factor, high * factor))
    shape = Shape.within(ends[0], ends[1], step * abs(factor), totals, bits)
    seconds = plan.seconds + (10 * shape.pass_seconds if factor < 0 else 0)
    return Plan(shape, seconds, lambda: plan.run().scaled(factor))


def plan_product(left: Plan, operator: str, right: Plan) -> Plan:
    if operator == "*":
        for fixed, other in ((right, left), (left, right)):
            if fixed.shape.low == fixed.shape.high:
                return plan_scaled(other, fixed.shape.low)
    a, b = left.shape, right.shape
    span = _range(a).operated(operator, _range(b))
    step = gcd(a.low, a.step) * gcd(b.low, b.step) if operator == "*" else 1
    pairs = a.totals * b.totals
    shape = Shape.within(span.low, span.high, step, pairs, a.bits + b.bits)
    seconds = pairs * (LOOP + shape.bits * 2e-10 + a.bits * b.bits * 2e-12)
    operate = OPERATIONS[operator]

    def run() -> Weights:
        lefts, rights = left.run().items(), right.run().items()
        result: dict[int, int] = defaultdict(int)
        for x, v in lefts:
            afford()
            for y, w in rights:
                result[operate(x, y)] += v * w
        return Weights.of(result)

    return _pointwise(shape, seconds, (left, right), run)


def plan_extreme(function: str, left: Plan, right: Plan) -> Plan:
    a, b = left.shape, right.shape
    span = call_range(function, [_range(a), _range(b)])
    shape = Shape.within(
        span.low, span.high, a.either(b).step, a.totals + b.totals, a.bits + b.bits
    )
    seconds = (a.totals + b.totals) * (3 * LOOP + a.bits * b.bits * 2e-12)

    def run() -> Weights:
        lefts, rights = dict(left.run().items()), dict(right.run().items())
        result, left_so_far, right_so_far, neither_beyond = {}, 0, 0, 0
        for total in sorted(lefts.keys() | rights.keys(), reverse=function == "min"):
            left_so_far += lefts.get(total, 0)
            right_so_far += rights.get(total, 0)
            if weight := left_so_far * right_so_far - neither_beyond:
                result[total] = weight
                neither_beyond += weight
        return Weights.of(result)

    return _pointwise(shape, seconds, (left, right), run)


def plan_absolute(plan: Plan) -> Plan:
    a = plan.shape
    span = call_range("abs", [_range(a)])
    shape = Shape.within(span.low, span.high, gcd(a.low, a.step), a.totals, a.bits)

    def run() -> Weights:
        return Weights.of(merged((abs(total), weight) for total, weight in plan.run().items()))

    return _pointwise(shape, a.totals * LOOP, (plan,), run)


def _pointwise(
    shape: Shape, seconds: float, operands: tuple[Plan, ...], run: Callable[[], Weights]
) -> Plan:
    seconds += sum(plan.seconds + plan.shape.listing_seconds for plan in operands)
    return Plan(shape, seconds + shape.listing_seconds, run)


def _range(shape: Shape) -> Range:
    return Range(shape.low, shape.high)
