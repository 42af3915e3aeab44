"""Planning the exact weights of a whole expression."""

from collections import Counter
from functools import reduce

from dicehall.chance.arithmetic import plan_absolute, plan_extreme, plan_scaled, plan_step
from dicehall.chance.plan import MAX_SECONDS, Plan, Shape, TooCostlyError
from dicehall.chance.pools import PoolPlanner
from dicehall.dice.limits import range_of
from dicehall.dice.tree import Call, Dice, Negate, Node, Number, Product, Sum


def plan_exact(tree: Node) -> Plan:
    """Raises TooCostlyError, before any long work, if the answer is out of reach."""
    plan = _plan(tree)
    # Whoever asked will read the weights.
    return Plan(plan.shape, plan.seconds + 2 * plan.shape.listing_seconds, plan.run)


def _plan(node: Node) -> Plan:
    match node:
        case Number():
            return Plan.known({node.value: 1})
        case Dice(quantity=Number(value=quantity)):
            return PoolPlanner(node).fixed(quantity)
        case Dice():
            return PoolPlanner(node).computed(_checked(node.quantity))
        case Negate():
            return plan_scaled(_plan(node.operand), -1)
        case Sum():
            return _sum(node)
        case Product():
            plan = _plan(node.first)
            for operator, factor in node.steps:
                plan = plan_step(plan, operator, (_plan if operator == "*" else _checked)(factor))
            return plan
        case Call(function="abs"):
            return plan_absolute(_plan(node.arguments[0]))
        case Call(function=function):
            return reduce(lambda a, b: plan_extreme(function, a, b), map(_plan, node.arguments))


def _checked(node: Node) -> Plan:
    """A count or a divisor, held to the range that the limits approved, which excludes the rest."""
    plan, approved = _plan(node), range_of(node)
    low, high = max(plan.shape.low, approved.low), min(plan.shape.high, approved.high)
    step = plan.shape.step if low == plan.shape.low else 1
    shape = Shape.within(low, high, step, plan.shape.totals, plan.shape.bits)
    return Plan(shape, plan.seconds, plan.run)


def _sum(node: Sum) -> Plan:
    plans, seconds = [], 0.0
    for term, times in Counter(node.terms).items():
        plans.append(_plan(term).repeated(times))
        seconds += plans[-1].seconds
        if seconds > MAX_SECONDS:
            raise TooCostlyError
    # Pairing the smallest first keeps most of the multiplications small.
    while len(plans) > 1:
        plans.sort(key=lambda plan: -plan.shape.bytes)
        plans.append(plans.pop().plus(plans.pop()))
    return plans[0]
