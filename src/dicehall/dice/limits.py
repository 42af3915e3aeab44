"""What a roll may not be: every refusal that needs no text."""

from __future__ import annotations

from dicehall.dice.errors import DiceError
from dicehall.dice.ranges import Range, call_range, dice_range, die_range, most_dice, step_range
from dicehall.dice.rules import EXPLOSION_CAP, explosion_cap, rules_of
from dicehall.dice.tree import Call, Dice, Negate, Node, Number, Product, Sum

MAX_DICE = 10_000
MAX_SIDES = 10_000
MAX_DRAWS = 1_000_000
MAX_LENGTH = 2_000
MAX_NESTING = 50
MAX_VALUE = 10**18
# Only `n * X` and the library can write out a tree this large.
MAX_NODES = 60_000
# One level of brackets holds at most a sum, a minus, a product and a function.
_MAX_DEPTH = 4 * (MAX_NESTING + 1) + 1

TOO_MANY_DICE = f"too many dice: the limit is {MAX_DICE:,} in a roll"
TOO_MANY_SIDES = f"too many sides: the limit is {MAX_SIDES:,}"
TOO_LARGE = "a value here can pass the limit of 10^18"
TOO_DEEP = f"nested too deeply: the limit is {MAX_NESTING} levels"
TOO_MANY_NODES = f"too long when its repeats are written out: the limit is {MAX_NODES:,} parts"


class Survey:
    """One pass over a tree, which refuses it or learns its range and its expected work.

    `positions` maps a node's id to its place in the text, for the error.
    """

    def __init__(self, tree: Node, positions: dict[int, int] | None = None) -> None:
        self._positions = positions or {}
        self._nodes = 0
        self._started = 0
        self._draws = 0.0
        self._pools: dict[tuple[int, Range], Range] = {}
        self.expected_dice = 0.0
        self.range = self._visit(tree, 0)

    def _visit(self, node: Node, depth: int) -> Range:
        self._nodes += 1
        try:
            if self._nodes > MAX_NODES:
                raise DiceError(TOO_MANY_NODES)
            if depth > _MAX_DEPTH:
                raise DiceError(TOO_DEEP)
            return _within_limit(self._measure(node, depth + 1))
        except DiceError as error:
            raise self._placed(error, node) from None

    def _placed(self, error: DiceError, node: Node) -> DiceError:
        if error.position is not None:
            return error
        return DiceError(error.message, self._positions.get(id(node)))

    def _measure(self, node: Node, depth: int) -> Range:
        match node:
            case Number():
                return Range(node.value, node.value)
            case Dice():
                return self._pool(node, self._visit(node.quantity, depth))
            case Negate():
                return -self._visit(node.operand, depth)
            case Sum():
                low, high, tight = 0, 0, True
                for term in node.terms:
                    part = self._visit(term, depth)
                    low, high, tight = low + part.low, high + part.high, tight and part.tight
                    _within_limit(Range(low, high))
                return Range(low, high, tight)
            case Product():
                result = self._visit(node.first, depth)
                for operator, factor in node.steps:
                    right = self._visit(factor, depth)
                    if operator != "*" and right.low <= 0 <= right.high:
                        raise self._placed(_zero_divisor(right), factor)
                    result = _within_limit(step_range(result, operator, right))
                return result
            case Call():
                return call_range(node.function, [self._visit(a, depth) for a in node.arguments])

    def _pool(self, dice: Dice, quantity: Range) -> Range:
        if quantity.low < 0:
            raise DiceError(
                f"the number of dice can be as low as {quantity.low}; "
                "max(0, ...) keeps it from going below zero"
            )
        self._started += quantity.high
        if self._started > MAX_DICE:
            raise DiceError(TOO_MANY_DICE)
        rules = rules_of(dice)
        if not rules.runs:
            raise DiceError("this rerolls every face, so it can never clear; ro rerolls once")
        chance = rules.explosion_chance
        if chance == 1:
            raise DiceError("this explodes on every face, so it would never stop")
        expected = _expected_dice(dice, quantity.high, chance)
        self.expected_dice += expected
        self._draws += expected * rules.draws_per_die
        if self._draws > MAX_DRAWS:
            raise DiceError(
                f"this needs about {self._draws:,.0f} draws with its rerolls and explosions: "
                f"the limit is {MAX_DRAWS:,}"
            )
        # `n * X` holds the same node many times.
        key = (id(dice), quantity)
        if key not in self._pools:
            _within_limit(die_range(rules))
            self._pools[key] = dice_range(dice, quantity)
        return self._pools[key]


def range_of(tree: Node) -> Range:
    return Survey(tree).range


def _expected_dice(dice: Dice, quantity: int, chance: float) -> float:
    if dice.explosion == "!":
        return quantity + min(explosion_cap(quantity), quantity * chance / (1 - chance))
    chain = (1 - chance ** (EXPLOSION_CAP + 1)) / (1 - chance)
    if dice.explosion == "wild die":
        return min(quantity - 1 + chain, most_dice(dice, quantity))
    return quantity * chain


def _within_limit(span: Range) -> Range:
    if span.low < -MAX_VALUE or span.high > MAX_VALUE:
        raise DiceError(TOO_LARGE)
    return span


def _zero_divisor(divisor: Range) -> DiceError:
    if divisor.low == divisor.high:
        return DiceError("this divides by zero")
    return DiceError(
        f"the divisor runs from {divisor.low} to {divisor.high}, which includes zero; "
        "max(1, ...) keeps it above"
    )
