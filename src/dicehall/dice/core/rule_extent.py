"""Measuring a checked tree. What names hide is left for the evaluator to enforce."""

from __future__ import annotations

from functools import reduce
from itertools import product
from math import prod
from operator import or_

from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
    Deferred,
    If,
    Labelled,
    Let,
    Lookup,
    Operation,
    Repeat,
    Staked,
    Words,
)
from dicehall.dice.core.extent import Extent, Measurer, check_divisor
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Dice, Negate, Node, Number, Product, Sum
from dicehall.dice.core.pools import test_for
from dicehall.dice.core.ranges import OPERATIONS, PoolRange, Range
from dicehall.dice.core.steps import Keep
from dicehall.dice.core.term_summary import summary_of
from dicehall.dice.errors import DiceError

# How many values, or fillings of a term, are worth listing one by one.
_FEW = 400
_KEEPS = {"highest": "kh", "lowest": "kl", "kh": "kh", "kl": "kl", "dh": "dh", "dl": "dl"}


class RuleMeasurer(Measurer):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._remembers = False
        self._ranges: dict[int, Range | None] = {}
        self._pools: dict[int, PoolRange] = {}
        self._fillings_left = 10 * _FEW

    def measure(self, node: Node) -> Extent:
        extent = super().measure(node)
        self._ranges[id(node)] = extent.range
        # The resolver has limited the size, and a rule file may hold a large table.
        extent.nodes = 1
        return extent

    def part(self, node: Node, whole: Extent) -> Range | None:
        whole.nodes = 1
        return super().part(node, whole)

    def construct(self, node: Node, extent: Extent) -> Range | None:
        match node:
            case Dice():
                self.term(node, self.part(node.quantity, extent), extent)
                return None
            case If():
                self.part(node.operands[0], extent)
                return self._either(node.operands[1:], extent)
            case Lookup():
                for operand in (node.operands[0], *node.operands[1::2]):
                    self.part(operand, extent)
                self._check_cover(node)
                return self._either(node.operands[2::2], extent)
            case Repeat():
                self._repeat(node, extent)
                return None
            case Deferred():
                self.measure(node.operands[0])
                return None
        spans = [self.part(operand, extent) for operand in node.children()]
        match node:
            case Labelled() | Staked():
                return spans[0]
            case Let():
                return spans[1]
            case Compare():
                return Range(0, 1, False)
            case Words() if sum(map(len, node.pieces)) > self.limits.words:
                raise self.limits.refusal("words")
            case Computed():
                return self._computed(node, spans[0], extent)
            case Operation():
                return self._operation(node, spans)
        return None

    def _either(self, branches: tuple[Node, ...], extent: Extent) -> Range | None:
        parts = [self.measure(branch) for branch in branches]
        extent.include(max(parts, key=lambda part: part.dice))
        extent.levels = max(extent.levels, 1 + max(part.levels for part in parts))
        extent.wild = extent.wild or any(part.wild for part in parts)
        self.check_work(extent, Node())
        spans = [part.range for part in parts if part.range]
        return reduce(or_, spans, spans[0]) if len(spans) == len(parts) else None

    def _repeat(self, node: Repeat, extent: Extent) -> None:
        times, item = self.part(node.operands[0], extent), self.measure(node.operands[1])
        if times and times.low < 0:
            raise DiceError(f"the number of repeats can be as low as {times.low}")
        if times and times.high > self.limits.dice:
            raise self.limits.refusal("dice")
        extent.include(item, times.high if times else 0)
        self.check_work(extent, node)
        if times and item.range:
            self._pools[id(node)] = PoolRange(times, item.range)

    def _computed(self, node: Computed, quantity: Range | None, extent: Extent) -> Range | None:
        """Try every filling if there are few, and else the extreme ones."""
        listed = [self._values(number) for number in node.operands[1:]]
        is_whole = all(listed) and prod(len(values or ()) for values in listed) <= _FEW
        if not is_whole:
            spans = [self._ranges[id(number)] for number in node.operands[1:]]
            listed = [set(span.ends) if span and span.tight else None for span in spans]
        fillings = prod(len(values or ()) for values in listed)
        self._fillings_left -= fillings * (1 + len(node.template.example.faces) // 100)
        if not fillings or self._fillings_left < 0:
            return None
        parts = []
        for numbers in product(*(values or () for values in listed)):
            parts.append(part := Extent())
            part.range = self.term(node.template.fill(numbers), quantity, part)
        extent.include(max(parts, key=lambda part: part.draws))
        self.check_work(extent, node)
        known = [part.range for part in parts if part.range]
        if not is_whole or not known:
            return None
        return Range(*reduce(or_, known).ends, tight=False)

    def _operation(self, node: Operation, spans: list[Range | None]) -> Range | None:
        function, first = node.function, node.operands[0]
        pools = [self._pools.get(id(operand)) for operand in node.operands]
        pool, result = pools[0], None
        if function == "mod":
            check_divisor(spans[1], node.operands[1])
            return spans[1] and Range(min(0, spans[1].low + 1), max(0, spans[1].high - 1), False)
        amount = spans[1] if len(spans) > 1 else Range(1, 1)
        if function in _KEEPS and amount and amount.low < 0:
            raise DiceError("the number of dice to keep or drop cannot be negative")
        if function == "dice" and isinstance(first, Dice):
            if quantity := self._ranges[id(first.quantity)]:
                result = summary_of(first).pool_range(quantity)
        elif function == "{}" and len(known := [span for span in spans if span]) == len(spans):
            result = PoolRange(Range(len(known), len(known)), reduce(or_, known))
        elif function == "pool" and len(parts := [part for part in pools if part]) == len(pools):
            size = sum((part.size for part in parts), Range(0, 0))
            result = PoolRange(size, reduce(or_, (part.each for part in parts)))
        elif pool is None:
            return None
        elif function == "total":
            return pool.total()
        elif function == "nth":
            is_there = amount and amount.low > 0 and amount.high <= pool.size.low
            return pool.each | (pool.each if is_there else Range(0, 0))
        elif function == "count" and len(spans) == 1:
            return pool.size
        elif function in ("count", "cs", "csf"):
            is_words = any(isinstance(n, Condition) and n.operator == "has" for n in node.operands)
            return (
                None
                if is_words
                else Range(-pool.size.high * (function == "csf"), pool.size.high, False)
            )
        elif function in _KEEPS and amount:
            keeps = [Keep(((_KEEPS[function], end),)) for end in amount.ends]
            result = PoolRange(
                reduce(or_, (k.bounds(pool, pool.each).size for k in keeps)), pool.each
            )
        elif function in ("matched", "straight", "only", "sets", "without"):
            fewest = min(1, pool.size.low) if function in ("matched", "straight") else 0
            result = PoolRange(Range(fewest, pool.size.high, False), pool.each)
        if result is not None:
            self._pools[id(node)] = result
        return None

    def _check_cover(self, node: Lookup) -> None:
        tests = []
        for check, _ in node.arms():
            ends = [self._ranges[id(operand)] for operand in check.operands]
            if any(end is None or end.low != end.high for end in ends):
                return
            tests.append(test_for(check.operator, *(end.low for end in ends if end)))
        span = self._ranges[id(node.operands[0])]
        values = self._values(node.operands[0]) or (span.ends if span and span.tight else ())
        for value in sorted(values):
            if not any(tests[place](value) for place in node.candidates(value)):
                raise DiceError(unmatched(value))

    def _values(self, node: Node) -> set[int] | None:
        """Exactly the values that a node can have, where they are few and plain to see."""
        if isinstance(node, Number):
            return {node.value}
        if isinstance(node, Dice) and isinstance(node.quantity, Number) and not node.words:
            summary, dice = summary_of(node), node.quantity.value
            if summary.explode or summary.unique or summary.is_staged or len(node.faces) > _FEW:
                return None
            each = {summary.score(v) for low, high, _ in summary.runs for v in range(low, high + 1)}
            start, stop = summary.ranks(dice)
            return _combined([each] * (stop - start), ["+"] * (stop - start))
        if not isinstance(node, Sum | Negate | Product):
            return None
        parts = [self._values(child) for child in node.children()]
        if isinstance(node, Product):
            return _combined(parts, ["+", *node.operators])
        return _combined(parts, ["-" if isinstance(node, Negate) else "+"] * len(parts))


def _combined(
    parts: list[set[int] | None] | list[set[int]], operators: list[str]
) -> set[int] | None:
    values = {0}
    for part, operator in zip(parts, operators, strict=True):
        if part is None or len(values) * len(part) > 25 * _FEW:
            return None
        operate = OPERATIONS.get(operator) or (int.__add__ if operator == "+" else int.__sub__)
        values = {operate(a, b) for a in values for b in part}
    return values if len(values) <= _FEW else None


def unmatched(value: int | str) -> str:
    shown = f'"{value[:40]}"' if isinstance(value, str) else int(value)
    return f"no arm of this lookup fits {shown}; add one, or else: ..."
