"""Ways to put nodes together, shared by the parser and the library so that both agree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dicehall.dice import limits
from dicehall.dice.errors import DiceError
from dicehall.dice.points import Point
from dicehall.dice.tree import (
    ONE,
    Dice,
    Explosion,
    Negate,
    Node,
    Number,
    Operator,
    Product,
    Sum,
    has_dice,
    summands,
    walk,
)


def integer(value: int) -> Node:
    return Number(value) if value >= 0 else Negate(Number(-value))


def add(terms: Iterable[Node]) -> Node:
    flat = tuple(part for term in terms for part in summands(term))
    return flat[0] if len(flat) == 1 else Sum(flat)


def step(left: Node, operator: Operator, right: Node) -> Product:
    """`left` times, or divided by, one roll of `right`."""
    if isinstance(left, Product):
        return Product(left.first, (*left.steps, (operator, right)))
    return Product(left, ((operator, right),))


def constant(node: Node) -> int:
    """The value of a node that has no dice."""
    return limits.range_of(node).low


def numbered_faces(sides: int) -> range:
    if sides < 1:
        raise DiceError("a die needs at least one side")
    if sides > limits.MAX_SIDES:
        raise DiceError(limits.TOO_MANY_SIDES)
    return range(1, sides + 1)


def listed_faces(faces: Sequence[int]) -> tuple[int, ...]:
    numbered_faces(len(faces))
    return tuple(faces)


def exploding(dice: Dice, explosion: Explosion, points: tuple[Point, ...]) -> Dice:
    if dice.explosion not in ("", explosion):
        raise DiceError("a term explodes in only one way")
    if dice.explosion:
        top = (Point("=", dice.highest_face),)
        points = (dice.explode_on or top) + (points or top)
    return dice._replace(explosion=explosion, explode_on=points)


def bounded(dice: Dice, floor: int | None, ceiling: int | None) -> Dice:
    floors = [bound for bound in (dice.floor, floor) if bound is not None]
    ceilings = [bound for bound in (dice.ceiling, ceiling) if bound is not None]
    if floors and ceilings and max(floors) > min(ceilings):
        raise DiceError(f"the lower bound {max(floors)} is above the upper bound {min(ceilings)}")
    return dice._replace(floor=max(floors, default=None), ceiling=min(ceilings, default=None))


def repeat(times: int, node: Node) -> Node:
    """The sum of `times` independent rolls of `node`."""
    if times < 0:
        return Negate(repeat(-times, node))
    terms = summands(node)
    if sum(map(has_dice, terms)) <= 1:
        merged = [_merged(times, term) for term in terms]
        if None not in merged:
            return add(term for term in merged if term is not None)
    if times == 0:
        return Number(0)
    if times > limits.MAX_DICE:
        raise DiceError(limits.TOO_MANY_DICE)
    if times * sum(1 for _ in walk(node)) > limits.MAX_NODES:
        raise DiceError(limits.TOO_MANY_NODES)
    return add([node] * times)


def _merged(times: int, node: Node) -> Node | None:
    """`times` rolls of `node` as one node, where that has the same odds."""
    match node:
        case Number():
            return node._replace(value=node.value * times)
        case Negate():
            operand = None if isinstance(node.operand, Sum) else _merged(times, node.operand)
            return None if operand is None else Negate(operand)
        case Dice(quantity=Number(value=quantity)) if _dice_are_independent(node):
            return node._replace(quantity=Number(quantity * times))
    return None if has_dice(node) else integer(constant(node) * times)


def _dice_are_independent(dice: Dice) -> bool:
    if dice.keeps or dice.explosion == "!":
        return False
    # `5 * WildDie(6)` is how a pool with one wild die is spelled.
    return dice.quantity == ONE or not dice.is_wild
