"""Rewriting a checked tree so that its odds need as little as possible at once.

A field is read where it is made, so the other fields fall away, and each `let` sinks to the
smallest subtree that covers its uses.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from dicehall.chance.budget import afford
from dicehall.chance.rules.deals import Deal, as_deal
from dicehall.dice.core.constructs import (
    Computed,
    Deferred,
    Field,
    Fields,
    Function,
    If,
    Invoke,
    Labelled,
    Let,
    Lookup,
    Operation,
    Repeat,
    RollRef,
    ValueRef,
)
from dicehall.dice.core.conversions import PoolTotal, TermAsPool, result_places
from dicehall.dice.core.forms import Choice, Deck, Draw, Each, Given, Retry
from dicehall.dice.core.functions import FUNCTIONS, Takes
from dicehall.dice.core.nodes import Dice, Node, Number, Product, Sum, walk
from dicehall.dice.core.steps import Unique

# What is wanted of a value: fields to read in turn, or the total of a pool.
View = tuple[str, ...]
TOTAL: View = ("",)
# Sinking into every branch can double a tree at each `let`.
_MOST_SINKINGS = 20_000
_RANDOM = (Dice, Computed, RollRef, Draw, Deal, Given, Choice)


class Facts(NamedTuple):
    reads: frozenset[int]
    rolls_dice: bool


class Shaper:
    def __init__(self) -> None:
        # By id, with the node itself so that the id stays its own.
        self._facts: dict[int, tuple[Facts, Node]] = {}
        self._functions: dict[tuple[Function, View], Function] = {}
        self.origins: dict[Function, tuple[Function, View]] = {}
        self._sinkings = 0

    def facts(self, node: Node) -> Facts:
        if id(node) not in self._facts:
            parts = [self.facts(child) for child in node.children()]
            reads = frozenset(_own_reads(node)).union(*[part.reads for part in parts])
            rolls = isinstance(node, _RANDOM) or any(p.rolls_dice for p in parts)
            if isinstance(node, Let | Each | Choice):
                reads -= {node.slot}
            elif isinstance(node, Deal):
                reads -= set(node.slots)
            elif isinstance(node, Invoke | Deferred):
                rolls = isinstance(node, Invoke) and (rolls or node.function.rolls_dice)
            self._facts[id(node)] = Facts(reads, rolls), node
        return self._facts[id(node)][0]

    def shaped(self, node: Node, view: View = ()) -> Node:
        afford()
        match node:
            case Labelled():
                return self.shaped(node.operands[0], view)
            case Field():
                return self.shaped(node.operands[0], (node.name, *view))
            case Fields() if view:
                return self.shaped(node.operands[node.names.index(view[0])], view[1:])
            case PoolTotal():
                return self.shaped(node.operands[0], TOTAL)
            case TermAsPool() if view:
                return self.shaped(node.operands[0])
            case Operation(function="pool" | "{}") if view:
                parts = [self.shaped(n, TOTAL * (node.function == "pool")) for n in node.operands]
                return Sum(tuple(parts)).placed_like(node)
            case Let() if deal := as_deal(node, lambda part: self.facts(part).rolls_dice):
                return self.shaped(deal, view)
            case Deal():
                *heads, body = node.operands
                return node.over([*map(self.shaped, heads), self.shaped(body, view)])
            case Let():
                return self._let(node, self.shaped(node.operands[1], view))
            case If() | Lookup():
                results = result_places(node)
                return node.over(
                    [self.shaped(n, view * (i in results)) for i, n in enumerate(node.operands)]
                )
            case Invoke():
                arguments = tuple([self.shaped(argument) for argument in node.operands])
                function = self._function(node.function, view)
                return node.but(operands=arguments, function=function).placed_like(node)
        node = node.over([self.shaped(child) for child in node.children()])
        for name in view:
            node = Field((node,), name) if name else PoolTotal.of(node)
        return node

    def is_only_totalled(self, slot: int, node: Node) -> bool:
        """Whether a pool in this slot might as well be its total."""
        if slot not in self.facts(node).reads:
            return True
        match node:
            case PoolTotal(operands=(ValueRef(),)):
                return True
        own = slot in _own_reads(node)
        return not own and all([self.is_only_totalled(slot, child) for child in node.children()])  # noqa: C419

    def _function(self, function: Function, view: View) -> Function:
        original, earlier = self.origins.get(function, (function, ()))
        key = original, earlier if earlier == TOTAL else earlier + view
        if key not in self._functions:
            shaped = Function(
                original.definition, original.kinds, original.slots, original.captures
            )
            shaped.rolls_dice = original.rolls_dice
            self._functions[key], self.origins[shaped] = shaped, key
            shaped.body = self.shaped(original.body, key[1])
        return self._functions[key]

    def _let(self, let: Let, body: Node) -> Node:
        is_read = let.slot in self.facts(body).reads
        is_total = is_read and self.is_only_totalled(let.slot, body)
        value = self.shaped(let.operands[0], TOTAL * is_total)
        # Moved to where it is needed, a value that can fail would fail less often than it does.
        if _may_fail(value) and not self._always_reads(let.slot, body):
            return let.over((value, body))
        return self._sunk(let, value, body)

    def _sunk(self, let: Let, value: Node, node: Node) -> Node:
        slot, children = let.slot, list(node.children())
        if slot not in self.facts(node).reads:
            return node
        if isinstance(node, ValueRef):
            return value
        self._sinkings += 1
        users = [place for place, child in enumerate(children) if slot in self.facts(child).reads]
        if slot in _own_reads(node) or self._sinkings > _MOST_SINKINGS:
            return let.over((value, node))
        if isinstance(node, Sum) and 1 < len(users) < len(children):
            others = [child for place, child in enumerate(children) if place not in users]
            return node.over([*others, let.over((value, node.over(children[p] for p in users)))])
        if not self._may_sink(value, node, users):
            return let.over((value, node))
        for place in users:
            children[place] = self._sunk(let, value, children[place])
        return node.over(children)

    def _may_sink(self, value: Node, node: Node, users: list[int]) -> bool:
        if isinstance(node, Retry | Choice) or (isinstance(node, Each) and 1 in users):
            return False
        if isinstance(node, If | Lookup) and all(place in result_places(node) for place in users):
            return True
        if len(users) > 1 or any(
            isinstance(n, Deferred) for n in (node, node.children()[users[0]])
        ):
            return False
        if isinstance(node, Let) and users == [0]:
            # Pools that meet in one value are better bound side by side than one within the other.
            inner = node.operands[0]
            is_meeting = isinstance(inner, Operation) and sum(t.is_pool for t in _types(inner)) > 1
            return not (is_meeting and self.facts(value).rolls_dice)
        return not (isinstance(node, Repeat) and users == [1])

    def _always_reads(self, slot: int, node: Node) -> bool:
        children = node.children()
        if slot not in self.facts(node).reads or isinstance(node, ValueRef):
            return slot in self.facts(node).reads
        if isinstance(node, If | Lookup):
            results = [children[place] for place in result_places(node)]
            if all([self._always_reads(slot, result) for result in results]):  # noqa: C419
                return True
        if isinstance(node, If | Lookup | Repeat | Each | Deferred):
            children = children[: 0 if isinstance(node, Deferred) else 1]
        return any([self._always_reads(slot, child) for child in children])  # noqa: C419


def _own_reads(node: Node) -> Iterator[int]:
    if isinstance(node, ValueRef | RollRef):
        yield node.slot
    elif isinstance(node, Invoke):
        yield from node.function.captures


def _types(call: Operation) -> list[Takes]:
    return FUNCTIONS[call.function].parameters(len(call.operands)) or []


def _may_fail(value: Node) -> bool:
    return not all(map(_is_safe, walk(value)))


def _is_safe(node: Node) -> bool:
    match node:
        case Dice():
            is_count = isinstance(node.quantity, Operation) and node.quantity.function == "count"
            return isinstance(node.quantity, Number) or (is_count and not node.step(Unique))
        case Product():
            return all(op == "*" or isinstance(factor, Number) for op, factor in node.later())
        case Operation():
            return all(
                isinstance(operand, Number) or takes not in (Takes.AMOUNT, Takes.DIVISOR)
                for takes, operand in zip(_types(node), node.operands, strict=True)
            )
        case Lookup():
            return node.arms()[-1][0].operator == "else"
    return not isinstance(
        node, Computed | Repeat | Invoke | RollRef | Deck | Draw | Deal | Given | Choice
    )
