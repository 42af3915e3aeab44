"""Arithmetic with exact fractions, lowered to nodes that know only whole numbers."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from dicehall.dice.core.constructs import (
    Compare,
    Condition,
    Identifier,
    If,
    Labelled,
    Let,
    Lookup,
    Operation,
)
from dicehall.dice.core.extent import Extent, Measurer, check_divisor
from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.core.nodes import Call, Negate, Node, Number, is_constant
from dicehall.dice.core.ranges import Range
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build

# Past this, no power of a whole number but 0 and 1 is within the limit on values.
_HIGHEST_POWER = 60
_ONE = Fraction(1)


class Part(NamedTuple):
    """`scale` times `top`, over `bottom`. None stands for 1."""

    scale: Fraction
    top: Node | None = None
    bottom: Node | None = None

    @property
    def is_whole(self) -> bool:
        return self.bottom is None and self.scale.denominator == 1

    @property
    def numerator(self) -> Node:
        return _scaled(self.top, self.scale.numerator)

    @property
    def denominator(self) -> Node:
        return _scaled(self.bottom, self.scale.denominator)


class Fractional(Node):
    """A sum that may not be whole. It lives only while reading: rounding turns it into nodes."""

    parts: tuple[Part, ...]


def of(*parts: Part) -> Fractional:
    return Fractional(parts)


class Exact(Measurer):
    """A rolled value that is needed twice gets a name, which `bound` puts before the whole roll."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._remembers = False
        self._named: dict[str, tuple[Node, Range | None]] = {}
        # The names that the roll itself uses.
        self.taken: set[str] = set()

    def construct(self, node: Node, extent: Extent) -> Range | None:
        if isinstance(node, Identifier) and node.name in self._named:
            return self._named[node.name][1]
        if isinstance(node, Labelled):
            return self.span(node.operands[0])
        return Range(0, 1, False) if isinstance(node, Compare) else None

    def span(self, node: Node) -> Range | None:
        return self.measure(node).range

    def shared(self, node: Node) -> Node:
        if is_constant(node) or (isinstance(node, Identifier) and node.name in self._named):
            return node
        name = f"x{len(self._named) or ''}"
        while name in self.taken:
            name += "_"
        self._named[name] = node, self.span(node)
        return Identifier((), name)

    def bound(self, body: Node) -> Node:
        if self._named and len(self._named) > self.limits.levels:
            raise self.limits.refusal("nesting")
        for name, (value, _) in reversed(self._named.items()):
            body = Let((value, body), name)
        return body

    def add(self, amounts: Sequence[Node]) -> Node:
        if Fractional not in map(type, amounts):
            return build.add(amounts)
        total = of(*(part for amount in amounts for part in _parts(amount)))
        known = value_of(total)
        return total if known is None else fraction(known)

    def times(self, left: Node, right: Node) -> Node:
        if not isinstance(left, Fractional) and not isinstance(right, Fractional):
            return build.product(left, "*", right)
        a, b = self._single(left), self._single(right)
        return _settled(Part(a.scale * b.scale, _both(a.top, b.top), _both(a.bottom, b.bottom)))

    def over(self, left: Node, right: Node) -> Node:
        if (known := value_of(right)) == 0:
            raise DiceError("this divides by zero")
        if known is not None:
            dividend = self._single(left)
            return _settled(Part(dividend.scale / known, dividend.top, dividend.bottom))
        divisor = self._above_zero(self._single(right))
        check_divisor(self.span(divisor.numerator), divisor.top or Node())
        return self.times(left, of(Part(1 / divisor.scale, divisor.bottom, divisor.top)))

    def floor(self, amount: Node, up: bool = False) -> Node:
        """Whole parts stay outside the division, as they were written."""
        if not isinstance(amount, Fractional):
            return amount
        broken = [part for part in amount.parts if not part.is_whole]
        terms = [part.numerator for part in amount.parts if part.is_whole]
        if broken:
            terms.insert(amount.parts.index(broken[0]), _rounded(self._single(of(*broken)), up))
        return build.add(terms)

    def ceil(self, amount: Node) -> Node:
        return self.floor(amount, up=True)

    def round(self, amount: Node) -> Node:
        """A half goes up."""
        if not isinstance(amount, Fractional):
            return amount
        return self.floor(self.add([amount, of(Part(Fraction(1, 2)))]))

    def trunc(self, amount: Node) -> Node:
        if not isinstance(amount, Fractional):
            return amount
        for up in (False, True):
            named = dict(self._named)
            span = self.span(node := self.floor(amount, up))
            if span and (span.high <= 0 if up else span.low >= 0):
                return node
            self._named = named
        (top,), unit = self.common([amount])
        part = unit._replace(top=(top := self.shared(top)))
        return If((_compared(top, "<", Number(0)), _rounded(part, True), _rounded(part, False)))

    def abs(self, amount: Node) -> Node:
        (top,), unit = self.common([amount])
        return scaled_by(Call("abs", (top,)), unit)

    def sign(self, amount: Node) -> Node:
        (top,), _ = self.common([amount])
        return Call("min", (Call("max", (top, Negate(Number(1)))), Number(1)))

    def once(self, amount: Node) -> Node:
        """An amount that can be used twice, and rolls only once."""
        (top,), unit = self.common([amount])
        return scaled_by(self.shared(top), unit)

    def may_be_negative(self, amount: Node) -> bool:
        """False too where names hide its range."""
        named = dict(self._named)
        span, self._named = self.span(self.floor(amount)), named
        return bool(span and span.low < 0)

    def choose(self, test: Node, chosen: Node, otherwise: Node) -> Node:
        if (known := value_of(test)) is not None:
            return chosen if known else otherwise
        (condition,), _ = self.common([test])
        tops, unit = self.common([chosen, otherwise])
        return scaled_by(If((condition, *tops)), unit)

    def extreme(self, function: str, amounts: Sequence[Node]) -> Node:
        tops, unit = self.common(amounts)
        return scaled_by(Call(function, tuple(tops)), unit)

    def compare(self, left: Node, operator: str, right: Node) -> Node:
        (a, b), _ = self.common([left, right])
        return _compared(a, operator, b)

    def modulo(self, left: Node, right: Node, truncates: bool) -> Node:
        """The remainder has the divisor's sign, or if it `truncates`, that of what is divided."""
        (a, b), unit = self.common([left, right])
        dividends, divisors = self.span(a), self.span(b)
        check_divisor(divisors, b)
        if truncates and not (divisors and divisors.low > 0):
            b = Call("abs", (b,))
        if truncates and not (dividends and dividends.low >= 0):
            a, b = self.shared(a), self.shared(b)
            below = Negate(_remainder(negated(a), b))
            if is_constant(a):
                return scaled_by(below, unit)
            return scaled_by(If((_compared(a, "<", Number(0)), below, _remainder(a, b))), unit)
        return scaled_by(_remainder(a, b), unit)

    def power(self, base: Node, exponent: Node) -> Node:
        known, times = value_of(base), value_of(exponent)
        if times is None:
            return self._rolled_power(base, exponent)
        if known is not None and times.denominator > 1:
            base, times = fraction(_root(known, times.denominator)), Fraction(times.numerator)
        if times.denominator > 1:
            raise DiceError("a root of a roll has no exact value, so it is not read")
        if abs(times) > _HIGHEST_POWER:
            raise DiceError(f"too high a power: the limit is {_HIGHEST_POWER}")
        if (known := value_of(base)) is not None:
            result = fraction(known ** abs(times.numerator))
        else:
            factor, result = self.once(base), of(Part(_ONE))
            for _ in range(abs(times.numerator)):
                result = self.times(result, factor)
        return self.over(Number(1), result) if times < 0 else result

    def _rolled_power(self, base: Node, exponent: Node) -> Node:
        span = self.span(exponent)
        if isinstance(base, Fractional) or not span or span.low < 0:
            raise DiceError("a rolled power is read only with whole numbers, from 0 up")
        base, arms = self.shared(base), list[Node]()
        for times in range(span.low, span.high + 1):
            arms += (Condition((Number(times),), "=="), self.floor(self.power(base, Number(times))))
        return Lookup((exponent, *arms))

    def common(self, amounts: Sequence[Node]) -> tuple[list[Node], Part]:
        """Each amount as a whole number of one unit, which is above zero."""
        if Fractional not in map(type, amounts):
            return list(amounts), Part(_ONE)
        parts = [self._above_zero(self._single(amount)) for amount in amounts]
        whole, bottom, tops = lcm(*(part.scale.denominator for part in parts)), None, []
        for place, part in enumerate(parts):
            top, bottom = part.top, _both(bottom, part.bottom)
            for other in parts[:place] + parts[place + 1 :]:
                top = _both(top, other.bottom)
            tops.append(_scaled(top, int(part.scale * whole)))
        return tops, Part(Fraction(1, whole), None, bottom and self.shared(bottom))

    def _above_zero(self, part: Part) -> Part:
        if part.bottom is None:
            return part
        span = self.span(bottom := self.shared(part.bottom))
        if span and span.low > 0:
            return part._replace(bottom=bottom)
        # This division is what refuses a zero, where the fraction is only compared.
        sign = build.product(size := Call("abs", (bottom,)), "/", bottom)
        return Part(part.scale, _both(part.top, sign), self.shared(size))

    def _single(self, amount: Node) -> Part:
        parts = _parts(amount)
        if len(parts) == 1:
            return parts[0]
        tops, unit = self.common([of(part) for part in parts])
        return unit._replace(top=build.add(tops))


def fraction(value: Fraction) -> Node:
    if max(abs(value.numerator), value.denominator) > USUAL.value:
        raise USUAL.refusal("value")
    return _settled(Part(value))


def value_of(amount: Node) -> Fraction | None:
    """None unless it is made of numbers alone."""
    if type(amount) is Number:
        return Fraction(amount.value)
    total = Fraction(0)
    for scale, top, bottom in _parts(amount):
        if bottom is not None or not (top is None or is_constant(top)):
            return None
        total += scale if top is None else scale * build.constant(top)
    return total


def negated(amount: Node) -> Node:
    if isinstance(amount, Fractional):
        return of(*(part._replace(scale=-part.scale) for part in amount.parts))
    return amount.operand if isinstance(amount, Negate) else Negate(amount)


def scaled_by(top: Node, unit: Part) -> Node:
    return _settled(unit._replace(top=top))


def _parts(amount: Node) -> Sequence[Part]:
    if isinstance(amount, Fractional):
        return amount.parts
    sign, node = (-1, amount.operand) if isinstance(amount, Negate) else (1, amount)
    if isinstance(node, Number) and not node.label:
        return [Part(Fraction(sign * node.value))]
    return [Part(_ONE if sign > 0 else -_ONE, node)]


def _settled(part: Part) -> Node:
    return part.numerator if part.is_whole else of(part)


def _scaled(node: Node | None, factor: int) -> Node:
    if node is None:
        return build.integer(factor)
    node = node if abs(factor) == 1 else _times(node, Number(abs(factor)))
    return negated(node) if factor < 0 else node


def _times(left: Node, right: Node) -> Node:
    return build.product(left, "*", right)


def _both(left: Node | None, right: Node | None) -> Node | None:
    return _times(left, right) if left and right else left or right


def _rounded(part: Part, up: bool) -> Node:
    if part.top is None and part.bottom is None:
        return build.integer(-(-part.scale // 1) if up else part.scale // 1)
    if part.scale.numerator < 0:
        return Negate(_rounded(part._replace(scale=-part.scale), not up))
    if part.is_whole:
        return part.numerator
    return build.product(part.numerator, "/up" if up else "/", part.denominator)


def _compared(left: Node, operator: str, right: Node) -> Node:
    return Compare((left, Condition((right,), operator)))


def _remainder(left: Node, right: Node) -> Node:
    if is_constant(left) and is_constant(right):
        return build.integer(build.constant(left) % build.constant(right))
    return Operation((left, right), "mod")


def _root(value: Fraction, degree: int) -> Fraction:
    if value >= 0 and degree <= _HIGHEST_POWER:
        fraction(value)
        root = Fraction(*(round(whole ** (1 / degree)) for whole in value.as_integer_ratio()))
        if root**degree == value:
            return root
    raise DiceError("this root has no exact value, so it is not read")
