"""The exact mean and variance, without the whole distribution where algebra gives them."""

from fractions import Fraction
from functools import cache

from dicehall.chance.exact import plan_exact
from dicehall.chance.odds import Moments
from dicehall.dice.core.nodes import (
    ONE,
    Dice,
    Negate,
    Node,
    Number,
    Product,
    Sum,
    dice_are_independent,
)


def moments_of(tree: Node) -> Moments:
    """Of a plain tree. Raises TooCostlyError if it needs a distribution that is out of reach."""

    @cache
    def moments(node: Node) -> Moments:
        match node:
            case Number():
                return Moments(Fraction(node.value), Fraction(0))
            case Negate():
                mean, variance = moments(node.operand)
                return Moments(-mean, variance)
            case Sum():
                means, variances = zip(*map(moments, node.terms), strict=True)
                return Moments(sum(means, Fraction(0)), sum(variances, Fraction(0)))
            case Product() if set(node.operators) == {"*"}:
                mean, square = Fraction(1), Fraction(1)
                for factor in map(moments, node.factors):
                    mean, square = mean * factor.mean, square * (factor.variance + factor.mean**2)
                return Moments(mean, square - mean**2)
            case Dice() if node.quantity != ONE and dice_are_independent(node):
                count, die = moments(node.quantity), moments(node.but(quantity=ONE))
                variance = count.mean * die.variance + count.variance * die.mean**2
                return Moments(count.mean * die.mean, variance)
        return Moments.of(plan_exact(node).counted())

    return moments(tree)
