"""The parts of a plain expression's record that are the same whatever its dice show."""

from __future__ import annotations

from dicehall.dice.core.nodes import (
    Call,
    Dice,
    Negate,
    Node,
    Number,
    Product,
    Sum,
    is_constant,
    walk,
)
from dicehall.dice.core.value import cached
from dicehall.dice.roll.record import Account, term_of
from dicehall.dice.roll.term_roller import Log, roller_of
from dicehall.dice.syntax.build import constant
from dicehall.dice.syntax.printer import Printer


class Outline:
    def __init__(self, tree: Node) -> None:
        pieces = f"{_SLOTTED.node(tree)} = ".split("\0")
        layout: list[str | int] = [pieces[0]]
        for index, piece in enumerate(pieces[1:]):
            layout += (index, piece)
        self._tree, self.layout, self.multipliers = tree, tuple(layout), multipliers_of(tree)

    def account(self, log: Log, total: int) -> Account:
        if self.multipliers is None:
            return Account(tuple(map(term_of, log)), 0, self.layout)
        terms = tuple(map(term_of, log, self.multipliers))
        for term in terms:
            total -= term.subtotal
        return Account(terms, total, self.layout)

    @cached
    def needs_trace(self) -> bool:
        """Whether it has labels, a function such as max, or a rolled number of dice.

        Only a trace shows each label's total, which dice count, and which were rolled first.
        """
        return any(
            isinstance(node, Call)
            or (isinstance(node, Dice | Number) and node.label)
            or (isinstance(node, Dice) and node.quantity.rolls_dice())
            for node in walk(self._tree)
        )


class _Slotted(Printer):
    """Leaves a mark for each term's dice. Terms print in the order in which they roll."""

    gap = " "

    def dice(self, dice: Dice, counted: bool) -> str:
        if counted or dice.label or not isinstance(dice.quantity, Number):
            return f"{super().dice(dice, counted)} \0"
        return f"{roller_of(dice).notation} \0"


_SLOTTED = _Slotted()


def multipliers_of(node: Node, sign: int = 1) -> list[int] | None:
    """Each dice term's multiplier if `node` is a plain sum, or else None."""
    if isinstance(node, Number):
        return []
    if isinstance(node, Dice):
        return None if node.quantity.rolls_dice() else [sign]
    if isinstance(node, Negate):
        return multipliers_of(node.operand, -sign)
    if isinstance(node, Sum):
        found: list[int] = []
        for term in node.terms:
            if (part := multipliers_of(term, sign)) is None:
                return None
            found += part
        return found
    if not node.rolls_dice():
        return []
    if isinstance(node, Product) and set(node.operators) == {"*"}:
        rolled = [factor for factor in node.factors if not is_constant(factor)]
        for factor in filter(is_constant, node.factors):
            sign *= constant(factor)
        if len(rolled) == 1 and not isinstance(rolled[0], Sum):
            return multipliers_of(rolled[0], sign)
    inner = node.stands_for()
    return None if inner is None else multipliers_of(inner, sign)
