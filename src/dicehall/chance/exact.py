"""Planning the exact weights of a plain expression."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from functools import reduce

from dicehall.chance.budget import afford
from dicehall.chance.plan import Plan, Shape
from dicehall.chance.planners.arithmetic import (
    plan_absolute,
    plan_extreme,
    plan_product,
    plan_scaled,
)
from dicehall.chance.planners.terms import TermPlanner
from dicehall.dice.core.extent import range_of
from dicehall.dice.core.nodes import Call, Dice, Negate, Node, Number, Product, Sum


def plan_exact(tree: Node) -> Plan:
    """Raises TooCostlyError, before any long work, if the answer is out of reach."""
    plan = _plan(tree)
    # The estimate includes converting the weights to Python integers for the caller.
    return plan.taking(2 * plan.shape.listing_seconds)


def _plan(node: Node) -> Plan:
    match node:
        case Number():
            return Plan.known({node.value: 1})
        case Dice(quantity=Number(value=quantity)):
            return TermPlanner(node).fixed(quantity)
        case Dice():
            return TermPlanner(node).computed(_checked(node.quantity))
        case Sum():
            plans, seconds = [], 0.0
            for term, times in Counter(node.terms).items():
                plans.append(_plan(term).repeated(times))
                afford(seconds := seconds + plans[-1].seconds)
        case Product():
            later = [(_plan if operator == "*" else _checked)(f) for operator, f in node.later()]
            plans = [_plan(node.factors[0]), *later]
        case _:
            plans = [_plan(child) for child in node.children()]
    return plan_arithmetic(node, plans)


def plan_arithmetic(node: Node, operands: Sequence[Plan]) -> Plan:
    """A sum, a minus, a product or a call, of independent operands."""
    plans = list(operands)
    match node:
        case Negate():
            return plan_scaled(plans[0], -1)
        case Product():
            for operator, factor in zip(node.operators, plans[1:], strict=True):
                plans[0] = plan_product(plans[0], operator, factor)
        case Call(function="abs"):
            return plan_absolute(plans[0])
        case Call(function=function):
            return reduce(lambda a, b: plan_extreme(function, a, b), plans)
        case _:
            # Pairing the smallest first keeps most of the multiplications small.
            plans.sort(key=_largest_first)
            while len(plans) > 1:
                insort(plans, plans.pop().plus(plans.pop()), key=_largest_first)
    return plans[0]


def _largest_first(plan: Plan) -> float:
    return -plan.shape.bytes


def _checked(node: Node) -> Plan:
    """Plans a count or a divisor, with its shape narrowed to the range that was measured."""
    plan, allowed = _plan(node), range_of(node)
    low, high = max(plan.shape.low, allowed.low), min(plan.shape.high, allowed.high)
    step = plan.shape.step if low == plan.shape.low else 1
    shape = Shape.within(low, high, step, plan.shape.totals, plan.shape.bits)
    return Plan(shape, plan.seconds, plan.run)
