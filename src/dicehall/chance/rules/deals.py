"""Hands that are drawn one after another from one deck, rewritten as a single deal.

`let a = draw(5, cards); draw(4, without(cards, a))` would have every first hand listed, with a
fold for each. Dealt together, the hands share one fold.
"""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.constructs import (
    Construct,
    Deferred,
    Let,
    Operation,
    Repeat,
    ValueRef,
    slots_read,
)
from dicehall.dice.core.forms import Choice, Draw, Each, Retry
from dicehall.dice.core.nodes import Node


class Deal(Construct):
    """A pool, the size of each hand, and a body that finds the hands in `slots`."""

    slots: tuple[int, ...]


def as_deal(let: Let, rolls_dice: Callable[[Node], bool]) -> Deal | None:
    """The deal that begins with this `let`, if its body draws from what that leaves."""
    first, body = let.operands
    if not isinstance(first, Draw) or any(map(rolls_dice, first.operands)):
        return None
    search = _Search(let, first, rolls_dice)
    body = search.rewritten(body)
    if len(search.slots) == 1:
        return None
    return Deal((first.operands[1], *search.sizes, body), tuple(search.slots)).placed_like(first)


class _Search:
    def __init__(self, let: Let, first: Draw, rolls_dice: Callable[[Node], bool]) -> None:
        self._deck, self._rolls_dice = first.operands[1], rolls_dice
        self.sizes, self.slots = [first.operands[0]], [let.slot]
        # The value of each name that is bound within the body, and so not yet at the deal.
        self._inner: dict[int, Node] = {let.slot: first}

    def rewritten(self, node: Node) -> Node:
        """With a name in place of each later hand."""
        # What these hold may run several times, and must then draw afresh.
        if isinstance(node, Repeat | Each | Deferred | Retry | Choice):
            return node
        if isinstance(node, Draw) and self._is_next_hand(*node.operands):
            self.sizes.append(node.operands[0])
            self.slots.append(-id(node))
            return ValueRef((), "", self.slots[-1])
        children: list[Node] = []
        for child in node.children():
            if isinstance(node, Let) and children:
                self._inner[node.slot] = children[0]
            children.append(self.rewritten(child))
        return node.over(children)

    def _is_next_hand(self, size: Node, pool: Node) -> bool:
        if self._rolls_dice(size) or self._inner.keys() & slots_read(size):
            return False
        taken: list[int] = []
        while isinstance(pool := self._named(pool), Operation) and pool.function == "without":
            if pool == self._deck or len(taken) > len(self.slots):
                break
            pool, hands = pool.operands
            hands = self._named(hands)
            is_several = isinstance(hands, Operation) and hands.function == "pool"
            for hand in map(self._named, hands.children() if is_several else [hands]):
                taken.append(hand.slot if isinstance(hand, ValueRef) else 0)
        return pool == self._deck and sorted(taken) == sorted(self.slots)

    def _named(self, node: Node) -> Node:
        """What a name stands for, unless it is a hand."""
        while isinstance(node, ValueRef) and node.slot in self._inner:
            if node.slot in self.slots:
                break
            node = self._inner[node.slot]
        return node
