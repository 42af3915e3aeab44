"""Measuring a tree before it rolls: its range and its work, or the reason to refuse it."""

from __future__ import annotations

from functools import lru_cache

from dicehall.dice.core.limits import MAX_NODES, TOO_MANY_NODES, USUAL, Limits
from dicehall.dice.core.nodes import Call, Dice, Negate, Node, Number, Product, Sum
from dicehall.dice.core.ranges import Range, call_range
from dicehall.dice.core.term_range import die_range, term_range
from dicehall.dice.core.term_summary import TermSummary, summary_of
from dicehall.dice.errors import DiceError


class NotPlainError(Exception):
    """The tree holds more than dice and arithmetic."""


class Extent:
    """`range` is None if it depends on names. `dice` is the count before any explosion."""

    __slots__ = ("dice", "draws", "expected_dice", "levels", "nodes", "range", "wild")

    def __init__(self) -> None:
        self.range: Range | None = None
        self.dice = 0
        self.expected_dice = self.draws = 0.0
        self.nodes = self.levels = 1
        self.wild = False

    def include(self, part: Extent, times: int = 1) -> None:
        self.dice += part.dice * times
        self.expected_dice += part.expected_dice * times
        self.draws += part.draws * times
        self.nodes += part.nodes
        if part.levels >= self.levels:
            self.levels = part.levels + 1
        if part.wild:
            self.wild = True


class Measurer:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._remembers = limits is USUAL
        self._levels = limits.levels + 1

    def measure(self, node: Node) -> Extent:
        if self._remembers and node.extent is not None:
            return node.extent  # type: ignore[no-any-return]
        extent = Extent()
        try:
            extent.range = self._range(node, extent)
            self.check(extent.range)
            if extent.nodes > MAX_NODES:
                raise DiceError(TOO_MANY_NODES)
            if extent.levels > self._levels:
                raise self.limits.refusal("nesting")
        except DiceError as error:
            raise node.blamed(error) from None
        if self._remembers:
            node.extent = extent
        return extent

    def check(self, span: Range | None) -> None:
        if span is not None and (span.low < -self.limits.value or span.high > self.limits.value):
            raise self.limits.refusal("value")

    def part(self, node: Node, whole: Extent) -> Range | None:
        """Measure an operand, and count its work toward the whole."""
        if self._remembers and type(node) is Number and node.value <= self.limits.value:
            whole.nodes += 1
            whole.levels = whole.levels if whole.levels > 1 else 2
            return Range(node.value, node.value)
        extent = self.measure(node)
        whole.include(extent)
        if extent.dice:
            self.check_work(whole, node)
        return extent.range

    def check_work(self, extent: Extent, node: Node) -> None:
        if extent.dice > self.limits.dice:
            raise node.blamed(self.limits.refusal("dice"))
        if extent.draws > self.limits.draws:
            raise node.blamed(
                f"this needs about {extent.draws:,.0f} draws with its rerolls and explosions: "
                f"the limit is {self.limits.draws:,}"
            )

    def _range(self, node: Node, extent: Extent) -> Range | None:
        if isinstance(node, Number):
            return Range(node.value, node.value)
        if isinstance(node, Dice) and not node.words:
            return self.term(node, self.part(node.quantity, extent), extent)
        if isinstance(node, Sum):
            return self._sum(node, extent)
        if isinstance(node, Negate):
            span = self.part(node.operand, extent)
            return span and -span
        if isinstance(node, Product):
            total = self.part(node.factors[0], extent)
            for operator, factor in node.later():
                span = self.part(factor, extent)
                if operator != "*":
                    check_divisor(span, factor)
                self.check(total := total and span and total.operated(operator, span))
            return total
        if isinstance(node, Call):
            spans = [self.part(argument, extent) for argument in node.arguments]
            known = [span for span in spans if span]
            return call_range(node.function, known) if len(known) == len(spans) else None
        return self.construct(node, extent)

    def _sum(self, node: Sum, extent: Extent) -> Range | None:
        low, high, tight, is_known, most = 0, 0, True, True, self.limits.value
        for term in node.terms:
            if (span := self.part(term, extent)) is None:
                is_known = False
            elif is_known:
                low, high, tight = low + span.low, high + span.high, tight and span.tight
                if low < -most or high > most:
                    raise self.limits.refusal("value")
        return Range(low, high, tight) if is_known else None

    def construct(self, node: Node, extent: Extent) -> Range | None:
        raise NotPlainError

    def term(self, dice: Dice, quantity: Range | None, extent: Extent) -> Range | None:
        known = quantity or Range(0, 0)
        if known.low < 0:
            raise DiceError(
                f"the number of dice can be as low as {known.low}; "
                "max(0, ...) keeps it from going below zero"
            )
        own = _term_extent(summary_of(dice), known.low, known.high, known.tight, self.limits)
        extent.include(own)
        self.check_work(extent, dice)
        return quantity and own.range


@lru_cache(maxsize=512)
def _term_extent(
    summary: TermSummary, fewest: int, most: int, tight: bool, limits: Limits
) -> Extent:
    extent = Extent()
    extent.expected_dice, extent.draws = summary.work(most, limits)
    extent.dice, extent.nodes = most, 0
    extent.wild = bool(summary.explode and summary.explode.wild)
    extent.range = term_range(summary, Range(fewest, most, tight))
    Measurer(limits).check(die_range(summary))
    return extent


def check_divisor(span: Range | None, divisor: Node) -> None:
    if span is None or not span.low <= 0 <= span.high:
        return
    if span.low == span.high:
        raise divisor.blamed("this divides by zero")
    raise divisor.blamed(
        f"the divisor runs from {span.low} to {span.high}, which includes zero; "
        "max(1, ...) keeps it above"
    )


measure = Measurer(USUAL).measure


def measure_joined(flat: Node, left: Node, operator: str, right: Node) -> Node:
    """Measure a sum or a product from the two parts that were flattened into it.

    Going over all its operands instead would make adding them one by one quadratic.
    """
    pair = Sum((left, right)) if operator == "+" else Product((left, right), (operator,))
    try:
        extent = measure(pair)
    except (NotPlainError, DiceError):
        return flat
    merged = [part for part in (left, right)[: 1 + (operator == "+")] if type(part) is type(flat)]
    extent.nodes -= len(merged)
    extent.levels = max(measure(p).levels + all(p is not m for m in merged) for p in (left, right))
    flat.extent = extent
    return flat


def range_of(tree: Node) -> Range:
    """The range of a plain tree."""
    span = measure(tree).range
    assert span is not None
    return span
