"""What can be told of a node without running it, and the nodes that only the odds use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from dicehall.chance.budget import spend
from dicehall.chance.rules.deals import Deal
from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Construct,
    Deferred,
    Function,
    Given,
    If,
    Invoke,
    Let,
    Lookup,
    Operation,
    Repeat,
    RollRef,
    ValueRef,
    Words,
)
from dicehall.dice.core.conversions import Conversion, result_places
from dicehall.dice.core.forms import Choice, Deck, Draw, Each, Retry
from dicehall.dice.core.functions import FUNCTIONS, Takes
from dicehall.dice.core.kinds import POOL, WORD_POOL
from dicehall.dice.core.nodes import Dice, Node, Number, Product, walk
from dicehall.dice.core.steps import Unique


class Unmet(Construct):
    """What a `given` comes to when its condition is false."""


class Met(Construct):
    """Whether its operand comes to anything but Unmet."""


class Judged(Construct):
    """A Choice twice: for the field that decides it, and for what is wanted of it."""


class Unpack(Construct):
    """A Let for several names. Its value has a field for each of the `slots`."""

    slots: tuple[int, ...]


class Facts(NamedTuple):
    reads: frozenset[int]
    rolls_dice: bool
    may_fail: bool
    # Whether it has a `given` that starts again above it.
    conditions: bool
    # Whether its outcome may be an Unknown.
    may_loop: bool
    # Whether its work is not bounded by its size.
    repeats: bool


_RANDOM = (Dice, Computed, RollRef, Draw, Deal, Given, Unmet, Choice)
_REPEATING = (Invoke, Repeat, Each, Operation, Conversion, Words, Lookup, Compare, Deck)
_UNSAFE = (Computed, Repeat, Invoke, RollRef, Deck, Draw, Deal, Given, Unmet, Choice)


class Analyser:
    def __init__(self) -> None:
        # By id, with the node itself so that the id stays its own.
        self._facts: dict[int, tuple[Facts, Node]] = {}

    def facts(self, node: Node) -> Facts:
        if (found := self._facts.get(id(node))) is None:
            found = self._facts[id(node)] = self._found(node), node
        return found[0]

    def _found(self, node: Node) -> Facts:
        reads, rolls = frozenset(own_reads(node)), isinstance(node, _RANDOM)
        fails, conditions = not is_safe(node), isinstance(node, Given | Unmet)
        loops, repeats = isinstance(node, Invoke | RollRef), isinstance(node, _REPEATING)
        for child in node.children():
            part = self.facts(child)
            reads, rolls, fails = reads | part.reads, rolls | part.rolls_dice, fails | part.may_fail
            conditions |= part.conditions
            loops |= part.may_loop
            repeats |= part.repeats
        if isinstance(node, Let | Each | Choice):
            reads -= {node.slot}
        elif isinstance(node, Deal | Unpack):
            reads -= set(node.slots)
        elif isinstance(node, Invoke | Deferred):
            rolls = isinstance(node, Invoke) and (rolls or node.function.rolls_dice)
        elif isinstance(node, Retry | Met):
            conditions = False
        return Facts(reads, rolls, fails, conditions, rolls and loops, repeats)

    def _meets(self, slot: int, node: Node) -> bool:
        if slot not in self.facts(node).reads:
            return False
        if isinstance(node, Operation) and sum(takes.is_pool for takes in _types(node)) > 1:
            return True
        return any([self._meets(slot, child) for child in node.children()])  # noqa: C419

    def _always_reads(self, slot: int, node: Node) -> bool:
        children = node.children()
        if slot not in self.facts(node).reads or isinstance(node, ValueRef):
            return slot in self.facts(node).reads
        if isinstance(node, If | Lookup):
            results = [children[place] for place in result_places(node)]
            if all([self._always_reads(slot, result) for result in results]):  # noqa: C419
                return True
        if isinstance(node, If | Lookup | Repeat | Each | Deferred) or self.facts(node).conditions:
            children = children[: 0 if isinstance(node, Deferred) else 1]
        return any([self._always_reads(slot, child) for child in children])  # noqa: C419


def own_reads(node: Node) -> Iterator[int]:
    if isinstance(node, ValueRef | RollRef):
        yield node.slot
    elif isinstance(node, Invoke):
        yield from node.function.captures


def _types(call: Operation) -> list[Takes]:
    return FUNCTIONS[call.function].parameters(len(call.operands)) or []


def callees(function: Function) -> list[Function]:
    spend(1e-5)
    return [node.function for node in walk(function.body) if isinstance(node, Invoke)]


def is_recursive(function: Function) -> bool:
    seen = set(reached := callees(function))
    for each in reached:
        reached += (new := set(callees(each)) - seen)
        seen |= new
    return function in seen


def _walks_a_pool(function: Function) -> bool:
    """Whether it calls itself with a pool, and does nothing with that but count some dice."""
    shape: Any = function.kinds
    kinds = [kind for _, kind in shape]
    pools = {s for s, kind in zip(function.slots, kinds, strict=True) if kind in (POOL, WORD_POOL)}
    users = [
        node
        for node in (walk(function.body) if pools else ())
        if any(isinstance(child, ValueRef) and child.slot in pools for child in node.children())
    ]
    calls = [node for node in users if isinstance(node, Invoke) and node.function is function]
    counts = [node for node in users if isinstance(node, Operation) and node.function == "count"]
    return bool(calls and counts) and len(calls) + len(counts) == len(users)


def copy_of(function: Function) -> Function:
    """Without a body. It captures only what it does read.

    It counts as rolling dice if the evaluator alone cannot give its odds, or not quickly.
    """
    reached, reads, is_random = {function}, set(), function.rolls_dice
    for each in (waiting := [function] * bool(function.captures or not is_random)):
        is_random = is_random or _walks_a_pool(each)
        for node in walk(each.body):
            spend(1e-6)
            is_random = is_random or isinstance(node, Given | Choice)
            if isinstance(node, ValueRef | RollRef):
                reads.add(node.slot)
            elif isinstance(node, Invoke) and node.function not in reached:
                reached.add(node.function)
                waiting += [node.function] * bool(node.function.captures or not is_random)
    captures = tuple([slot for slot in function.captures if slot in reads])
    copy = Function(function.definition, function.kinds, function.slots, captures)
    copy.rolls_dice = is_random
    return copy


def is_safe(node: Node) -> bool:
    if isinstance(node, Number | ValueRef):
        return True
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
    return not isinstance(node, _UNSAFE)
