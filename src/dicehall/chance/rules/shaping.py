"""Rewriting a checked tree so that its odds need as little as possible at once.

A field is read where it is made, so the other fields fall away, and each `let` sinks to the
smallest subtree that covers its uses.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dicehall.chance.budget import spend
from dicehall.chance.rules.deals import Deal, as_deal
from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Construct,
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
    Words,
)
from dicehall.dice.core.conversions import Conversion, PoolTotal, TermAsPool, result_places
from dicehall.dice.core.forms import Choice, Deck, Draw, Each, Given, Retry
from dicehall.dice.core.functions import FUNCTIONS, Takes
from dicehall.dice.core.nodes import Dice, Node, Number, Product, Sum, walk
from dicehall.dice.core.steps import Unique

# What is wanted of a value: fields to read in turn, or one of the three below. A dot before a
# field's name says that the other fields are not asked for elsewhere, so their faults count here.
View = tuple[str, ...]
TOTAL: View = ("",)
# Nothing, unless it can fail or has a condition.
FAULTS: View = ("!",)
# Whether the conditions of its outermost Retry hold at the first throw.
CONDITION: View = ("?",)
# Sinking into every branch can double a tree at each `let`.
_MOST_SINKINGS = 20_000
_ZERO = Number(0)


class Unmet(Construct):
    """What a `given` comes to when its condition is false."""


class Met(Construct):
    """Whether its operand comes to anything but Unmet."""


class Judged(Construct):
    """A Choice twice: for the field that decides it, and for what is wanted of it."""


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
_PASSING_ON = (Let, Field, PoolTotal, Labelled, Invoke)
_BRANCHING = (If, Lookup)
# These do not always roll each of their operands once.
_LAZY = (*_BRANCHING, Let, Repeat, Each, Deferred, Retry, Choice)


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
            conditions = isinstance(node, Given | Unmet) or any(p.conditions for p in parts)
            calls = isinstance(node, Invoke | RollRef)
            facts = Facts(
                reads,
                rolls,
                not _is_safe(node) or any(part.may_fail for part in parts),
                conditions and not isinstance(node, Retry | Met),
                rolls and (calls or any(part.may_loop for part in parts)),
                isinstance(node, _REPEATING) or any(part.repeats for part in parts),
            )
            self._facts[id(node)] = facts, node
        return self._facts[id(node)][0]

    def shaped(self, node: Node, view: View = ()) -> Node:
        spend(2e-5)
        if view == FAULTS and (faults := self._faults(node)):
            return faults
        match node:
            case Labelled():
                return self.shaped(node.operands[0], view)
            case Field() | PoolTotal() if view == CONDITION:
                return self.shaped(node.operands[0], view)
            case Field():
                return self.shaped(node.operands[0], (f".{node.name}", *view))
            case Fields() if view and not self.facts(node).conditions:
                return self._field(node, view)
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
            case Given():
                condition, body = self.shaped(node.operands[0]), self.shaped(node.operands[1], view)
                return If((condition, body, Unmet(())))
            case Retry() if view == CONDITION:
                return Met((self.shaped(node.operands[0], FAULTS),)).placed_like(node)
            case Choice():
                judged = self._options(node, node.judged)
                is_same = tuple([name.lstrip(".") for name in view]) == node.judged
                wanted = self._options(node, view) if view != node.judged else judged
                return wanted if is_same else Judged((judged, wanted))
            case If() | Lookup() | Retry():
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
            node = Field((node,), name.lstrip(".")) if name else PoolTotal.of(node)
        return node

    def _faults(self, node: Node) -> Node | None:
        """What comes to 0, and fails where `node` does. None where the view is only passed down."""
        if not self.facts(node).may_fail:
            return _ZERO
        if isinstance(node, Labelled | Let | Deal | If | Lookup | Given | Retry | Choice | Invoke):
            return None
        if isinstance(node, _LAZY) or not _is_safe(node):
            return _after(self.shaped(node), _ZERO)
        return self._all_faults(node.children())

    def _all_faults(self, nodes: Sequence[Node]) -> Node:
        faults = [found for node in nodes if (found := self.shaped(node, FAULTS)) is not _ZERO]
        return Sum(tuple(faults)) if len(faults) > 1 else next(iter(faults), _ZERO)

    def _field(self, node: Fields, view: View) -> Node:
        others = list(node.operands)
        field = self.shaped(others.pop(node.names.index(view[0].lstrip("."))), view[1:])
        return _after(self._all_faults(others), field) if view[0][0] == "." else field

    def _options(self, node: Choice, view: View) -> Node:
        start = len(node.domain)
        return node.over([self.shaped(n, view * (i >= start)) for i, n in enumerate(node.operands)])

    def is_retried(self, node: Node) -> bool:
        """Whether its result comes straight from a Retry."""
        seen = set()
        while isinstance(node, _PASSING_ON) and id(node) not in seen:
            seen.add(id(node))
            node = node.function.body if isinstance(node, Invoke) else node.operands[-1]
        return isinstance(node, Retry)

    def arguments(self, call: Invoke) -> list[Node]:
        """Of a call that is shaped. A pool is passed as its total if no more is asked of it."""
        body, slots = call.function.body, [call.function.slots[place] for place in call.places]
        return [
            self.shaped(argument, TOTAL) if self._views(slot, body) == {TOTAL} else argument
            for slot, argument in zip(slots, call.operands, strict=True)
        ]

    def _views(self, slot: int, node: Node) -> set[View]:
        """What is asked of the value in this slot."""
        if slot not in self.facts(node).reads:
            return set()
        match node:
            case PoolTotal(operands=(ValueRef(),)):
                return {TOTAL}
            case Field(operands=(ValueRef(),)):
                return {(f".{node.name}",)}
        if slot in _own_reads(node):
            return {()}
        return set().union(*[self._views(slot, child) for child in node.children()])

    def _narrowed(self, slot: int, node: Node) -> Node:
        """For a slot that is to hold only the one thing that is asked of it."""
        if slot not in self.facts(node).reads:
            return node
        if isinstance(node, PoolTotal | Field) and isinstance(node.operands[0], ValueRef):
            return node.operands[0]
        return node.over([self._narrowed(slot, child) for child in node.children()])

    def _function(self, function: Function, view: View) -> Function:
        original, earlier = self.origins.get(function, (function, ()))
        is_final = earlier[-1:] in (TOTAL, FAULTS)
        key = original, view if view == FAULTS else earlier if is_final else earlier + view
        if key not in self._functions:
            shaped = _copy_of(original)
            self._functions[key], self.origins[shaped] = shaped, key
            shaped.body = self.shaped(original.body, key[1])
        return self._functions[key]

    def _let(self, let: Let, body: Node) -> Node:
        view, *others = self._views(let.slot, body) or [FAULTS]
        view = () if others else view
        value = self.shaped(let.operands[0], view)
        body = self._narrowed(let.slot, body) if view else body
        # Moved to where it is needed, a value that can fail would fail less often than it does.
        facts = self.facts(value)
        if facts.conditions or (facts.may_fail and not self._always_reads(let.slot, body)):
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
        if self.facts(node).conditions and not isinstance(node, _BRANCHING):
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
        # A choice knows the names above it, and a condition does not roll them again.
        if isinstance(node, Retry | Met | Judged) or (isinstance(node, Each) and 1 in users):
            return False
        if isinstance(node, Choice) and users[-1] >= len(node.domain):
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
        if isinstance(node, If | Lookup | Repeat | Each | Deferred) or self.facts(node).conditions:
            children = children[: 0 if isinstance(node, Deferred) else 1]
        return any([self._always_reads(slot, child) for child in children])  # noqa: C419


def _own_reads(node: Node) -> Iterator[int]:
    if isinstance(node, ValueRef | RollRef):
        yield node.slot
    elif isinstance(node, Invoke):
        yield from node.function.captures


def _types(call: Operation) -> list[Takes]:
    return FUNCTIONS[call.function].parameters(len(call.operands)) or []


def _after(first: Node, second: Node) -> Node:
    """`first` is rolled, and not read."""
    return second if first is _ZERO else Let((first, second), "", -1)


def _copy_of(function: Function) -> Function:
    """Without a body. It captures only what it does read, and a choice makes it random."""
    reached, reads, is_random = {function}, set(), function.rolls_dice
    for each in (waiting := [function] * bool(function.captures or not is_random)):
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
    return not isinstance(node, _UNSAFE)
