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
    Given,
    If,
    Labelled,
    Let,
    Lookup,
    Operation,
    Repeat,
    Staked,
    Words,
)
from dicehall.dice.core.conversions import PoolTotal, TermAsPool
from dicehall.dice.core.extent import Extent, Measurer, check_divisor
from dicehall.dice.core.forms import Choice, Deck, Draw, Each, Retry, check_draw, deck_size
from dicehall.dice.core.functions import FUNCTIONS, Takes
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Dice, Negate, Node, Number, Product, Sum
from dicehall.dice.core.pools import test_for
from dicehall.dice.core.ranges import OPERATIONS, PoolRange, Range
from dicehall.dice.core.term_summary import summary_of
from dicehall.dice.errors import DiceError

# How many values, or fillings of a term, are worth listing one by one.
_FEW = 400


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
            case Each():
                self.part(node.operands[0], extent)
                pool = self._pools.get(id(node.operands[0]))
                self._gather(node, pool.size if pool else None, extent)
                return None
            case Choice():
                return self._choice(node, extent)
            case Deferred():
                self.measure(node.operands[0])
                return None
        spans = [self.part(operand, extent) for operand in node.children()]
        match node:
            case Labelled() | Staked() | Retry():
                return spans[0]
            case Let() | Given():
                return spans[1]
            case Deck(term=Dice() as term) if spans[0]:
                size = Range.around(deck_size(term, n, self.limits) for n in spans[0].ends)
                self._pools[id(node)] = PoolRange(size, Range(*term.face_ends, False))
            case Draw():
                self._draw(node, spans[0], extent)
            case Compare():
                return Range(0, 1, False)
            case Words() if sum(map(len, node.pieces)) > self.limits.words:
                raise self.limits.refusal("words")
            case Computed():
                return self._computed(node, spans[0], extent)
            case TermAsPool(operands=(Dice() as term,)):
                if quantity := self._ranges[id(term.quantity)]:
                    self._pools[id(node)] = summary_of(term).pool_range(quantity)
            case PoolTotal():
                pool = self._pools.get(id(node.operands[0]))
                return pool.total() if pool else None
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
        times = self.part(node.operands[0], extent)
        if times and times.low < 0:
            raise DiceError(f"the number of repeats can be as low as {times.low}")
        if times and times.high > self.limits.dice:
            raise self.limits.refusal("dice")
        self._gather(node, times, extent)

    def _gather(self, node: Repeat | Each, times: Range | None, extent: Extent) -> None:
        """A pool that is made by rolling the last operand so many times."""
        item = self.measure(node.operands[1])
        extent.include(item, times.high if times else 0)
        self.check_work(extent, node)
        if times and item.range:
            self._pools[id(node)] = PoolRange(times, item.range)

    def _choice(self, node: Choice, extent: Extent) -> Range | None:
        ends = [self.part(operand, extent) for operand in node.domain]
        if len(ends) == 2 and ends[0] and ends[1] and all(e and e.tight for e in ends):
            node.candidates(ends[0].high, ends[1].low)
            node.candidates(ends[0].low, ends[1].high)
        return self._either(node.operands[len(ends) :], extent)

    def _draw(self, node: Draw, count: Range | None, extent: Extent) -> None:
        if count and (pool := self._pools.get(id(node.operands[1]))):
            for end in count.ends if count.tight else ():
                check_draw(end, pool.size.high)
            size = Range(max(0, count.low), max(0, min(count.high, pool.size.high)), False)
            self._pools[id(node)] = PoolRange(size, pool.each)
            extent.dice += size.high
            extent.draws += size.high
            extent.expected_dice += size.high
            self.check_work(extent, node)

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
        function = FUNCTIONS[node.function]
        parameters = function.parameters(len(spans)) or []
        arguments: list[PoolRange | Range | str | None] = []
        for takes, operand, span in zip(parameters, node.operands, spans, strict=True):
            if takes is Takes.DIVISOR:
                check_divisor(span, operand)
            elif takes is Takes.AMOUNT and span and span.low < 0:
                raise DiceError("the number of dice to keep or drop cannot be negative")
            known = self._pools.get(id(operand)) if takes.is_pool else span
            arguments.append(operand.operator if isinstance(operand, Condition) else known)
        if function.bounds is None or (parameters[0].is_pool and arguments[0] is None):
            return None
        result = function.bounds(*arguments)
        if not isinstance(result, PoolRange):
            return result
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
                raise DiceError(unmatched(node, value))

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


def unmatched(node: Lookup, value: int | str) -> str:
    shown = f'"{value[:40]}"' if isinstance(value, str) else int(value)
    advice = "add one, or else: ..."
    for check, _ in node.arms():
        match check.operator, check.operands:
            case "a..b", (Number(value=first), Number(value=last)) if first > last:
                advice = f"the arm from {first} to {last} runs backwards, so nothing is in it"
    return f"no arm of this lookup fits {shown}; {advice}"
