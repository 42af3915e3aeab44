"""The exact mean and variance, without the whole distribution where algebra gives them."""

from fractions import Fraction
from typing import NamedTuple

from dicehall.chance.exact import plan_exact
from dicehall.chance.plan import MAX_SECONDS, TooCostlyError
from dicehall.chance.weights import Weights
from dicehall.dice.tree import ONE, Dice, Negate, Node, Number, Product, Sum, children


class Moments(NamedTuple):
    mean: Fraction
    variance: Fraction

    @classmethod
    def of(cls, weights: Weights) -> "Moments":
        count, first, second = weights.moments()
        return cls(Fraction(first, count), Fraction(second * count - first * first, count * count))


def moments_of(tree: Node) -> Moments:
    """Raises TooCostlyError if some part needs a distribution that is out of reach."""
    return _Reckoner().moments(tree)


class _Reckoner:
    def __init__(self) -> None:
        self._known: dict[Node, Moments] = {}
        self._seconds = 0.0

    def moments(self, node: Node) -> Moments:
        if node not in self._known:
            self._known[node] = self._reckon(node)
        return self._known[node]

    def _reckon(self, node: Node) -> Moments:
        match node:
            case Number():
                return Moments(Fraction(node.value), Fraction(0))
            case Negate():
                mean, variance = self.moments(node.operand)
                return Moments(-mean, variance)
            case Sum():
                means, variances = zip(*map(self.moments, node.terms), strict=True)
                return Moments(sum(means, Fraction(0)), sum(variances, Fraction(0)))
            case Product() if all(operator == "*" for operator, _ in node.steps):
                mean, square = Fraction(1), Fraction(1)
                for factor in map(self.moments, children(node)):
                    mean, square = mean * factor.mean, square * (factor.variance + factor.mean**2)
                return Moments(mean, square - mean**2)
            case Dice(keeps=(), explosion="" | "!!" | "!p") if node.quantity != ONE:
                count, die = self.moments(node.quantity), self.moments(node._replace(quantity=ONE))
                variance = count.mean * die.variance + count.variance * die.mean**2
                return Moments(count.mean * die.mean, variance)
        plan = plan_exact(node)
        self._seconds += plan.seconds
        if self._seconds > MAX_SECONDS:
            raise TooCostlyError
        return Moments.of(plan.run())
