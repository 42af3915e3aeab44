"""Rewriting a checked tree so that its odds need as little as possible at once.

A field is read where it is made, so the other fields fall away, and each `let` sinks to the
smallest subtree that covers its uses.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from dicehall.chance.budget import spend
from dicehall.chance.rules.deals import Deal, as_deal
from dicehall.chance.rules.facts import (
    Analyser,
    Judged,
    Met,
    Unmet,
    Unpack,
    copy_of,
    is_safe,
    own_reads,
)
from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
    Deferred,
    Field,
    Fields,
    Function,
    Given,
    If,
    Invoke,
    Labelled,
    Let,
    Lookup,
    Operation,
    Repeat,
    ValueRef,
    Words,
)
from dicehall.dice.core.conversions import Conversion, PoolTotal, TermAsPool, result_places
from dicehall.dice.core.forms import Choice, Each, Retry
from dicehall.dice.core.functions import FUNCTIONS
from dicehall.dice.core.kinds import NUMBER
from dicehall.dice.core.nodes import ARITHMETIC, Call, Dice, Node, Number, Sum

# What is wanted of a value: fields to read in turn, or one of the three below. A dot before a
# field's name says that the other fields are not asked for elsewhere, so their faults count here.
View = tuple[str, ...]
TOTAL: View = ("",)
# Nothing, unless it can fail or has a condition.
FAULTS: View = ("!",)
# Whether the conditions of its outermost Retry hold at the first throw.
CONDITION: View = ("?",)
# Begins a list of the only fields that are read, as in "&a,b". The others may be left as 0.
_ONLY = "&"
# Sinking into every branch can double a tree at each `let`.
_MOST_SINKINGS = 20_000
_MOST_LIFTED = 6
_ZERO = Number(0)
# For names that no rule wrote.
_SLOTS = count(-10, -1)


_PASSING_ON = (Let, Field, PoolTotal, Labelled, Invoke)
_STRICT = (*ARITHMETIC, Operation, Conversion, Compare, Fields, Words)
_BRANCHING = (If, Lookup)
# These do not always roll each of their operands once.
_LAZY = (*_BRANCHING, Let, Repeat, Each, Deferred, Retry, Choice)


class Shaper(Analyser):
    def __init__(self) -> None:
        super().__init__()
        self._functions: dict[tuple[Function, View], Function] = {}
        self.origins: dict[Function, tuple[Function, View]] = {}
        self._sinkings = 0

    def shaped(self, node: Node, view: View = ()) -> Node:
        if not view and isinstance(node, Number | ValueRef):
            return node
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
                wanted = self._options(node, view)
                if tuple([name.lstrip(".") for name in view]) == node.judged:
                    return wanted
                return Judged((self._options(node, node.judged), wanted))
            case If() | Lookup() | Retry():
                results = result_places(node)
                return node.over(
                    [self.shaped(n, view * (i in results)) for i, n in enumerate(node.operands)]
                )
            case Invoke():
                function = self._function(node.function, view)
                views = self._argument_views(function, node.places)
                arguments = tuple(map(self.shaped, node.operands, views))
                return node.but(operands=arguments, function=function).placed_like(node)
        children = [self.shaped(child) for child in node.children()]
        if isinstance(node, Sum | Call) and not self.facts(node).conditions:
            # A call that comes last can be handed the rest of a pool.
            children.sort(key=lambda child: self.facts(child).may_loop)
        node = node.over(children)
        if view == TOTAL and isinstance(node, (Dice, Computed, *ARITHMETIC)):
            return node
        for name in view:
            if not name.startswith(_ONLY):
                node = Field((node,), name.lstrip(".")) if name else PoolTotal.of(node)
        return node

    def _faults(self, node: Node) -> Node | None:
        """What comes to 0, and fails where `node` does. None where the view is only passed down."""
        if not self.facts(node).may_fail:
            return _ZERO
        if isinstance(node, Labelled | Let | Deal | If | Lookup | Given | Retry | Choice | Invoke):
            return None
        if isinstance(node, _LAZY) or not is_safe(node):
            return _after(self.shaped(node), _ZERO)
        return self._all_faults(node.children())

    def _all_faults(self, nodes: Sequence[Node]) -> Node:
        faults = [found for node in nodes if (found := self.shaped(node, FAULTS)) is not _ZERO]
        return Sum(tuple(faults)) if len(faults) > 1 else next(iter(faults), _ZERO)

    def _field(self, node: Fields, view: View) -> Node:
        if view[0].startswith(_ONLY):
            if view[1:]:
                return self._field(node, view[1:])
            read, pairs = view[0][1:].split(","), zip(node.names, node.operands, strict=True)
            return node.over([self.shaped(n, FAULTS * (name not in read)) for name, n in pairs])
        others = list(node.operands)
        field = self.shaped(others.pop(node.names.index(view[0].lstrip("."))), view[1:])
        return _after(self._all_faults(others), field) if view[0][0] == "." else field

    def _options(self, node: Choice, view: View) -> Node:
        start = len(node.domain)
        operands = [self.shaped(n, view * (i >= start)) for i, n in enumerate(node.operands)]
        return node.but(operands=tuple(operands), judged=()).placed_like(node)

    def is_retried(self, node: Node) -> bool:
        """Whether its result comes straight from a Retry."""
        seen = set()
        while isinstance(node, _PASSING_ON) and id(node) not in seen:
            seen.add(id(node))
            node = node.function.body if isinstance(node, Invoke) else node.operands[-1]
        return isinstance(node, Retry)

    def arguments(self, call: Invoke) -> list[Node]:
        """Of a call that is shaped. If it is recursive, what it asks of them was not known then."""
        views = self._argument_views(call.function, call.places)
        return [self.shaped(n, v) if v else n for n, v in zip(call.operands, views, strict=True)]

    def _argument_views(self, function: Function, places: Sequence[int]) -> list[View]:
        """A pool is passed as its total if no more is asked of it."""
        body = getattr(function, "body", _ZERO)
        return [TOTAL * (self._views(function.slots[place], body) == {TOTAL}) for place in places]

    def _views(self, slot: int, node: Node) -> set[View]:
        """What is asked of the value in this slot."""
        if slot not in self.facts(node).reads:
            return set()
        match node:
            case PoolTotal(operands=(ValueRef(),)):
                return {TOTAL}
            case Field(operands=(ValueRef(),)):
                return {(f".{node.name}",)}
        if slot in own_reads(node):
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
            shaped = copy_of(original)
            self._functions[key], self.origins[shaped] = shaped, key
            shaped.body = self.shaped(original.body, key[1])
        return self._functions[key]

    def _let(self, let: Let, body: Node) -> Node:
        view, *others = views = self._views(let.slot, body) or [FAULTS]
        if others:
            view = _only(views)
        elif view:
            body = self._narrowed(let.slot, body)
        value = self.shaped(let.operands[0], view)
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
        if slot in own_reads(node) or self._sinkings > _MOST_SINKINGS:
            return let.over((value, node))
        if self.facts(node).conditions and not isinstance(node, _BRANCHING):
            return let.over((value, node))
        if isinstance(node, Sum) and 1 < len(users) < len(children):
            others = [child for place, child in enumerate(children) if place not in users]
            return node.over([*others, let.over((value, node.over(children[p] for p in users)))])
        if not self._may_sink(slot, value, node, users):
            return self._placed(let, value, node)
        for place in users:
            children[place] = self._sunk(let, value, children[place])
        return node.over(children)

    def _placed(self, let: Let, value: Node, body: Node) -> Node:
        """A rolled test of a pool is rolled before it, so that each throw meets only one test."""
        tests: dict[int, Node] = {}

        def hoisted(node: Node, is_test: bool = False) -> Node:
            facts = self.facts(node)
            if is_test and facts.rolls_dice and not facts.may_fail and let.slot not in facts.reads:
                tests[slot := next(_SLOTS)] = node
                return ValueRef((), "", slot)
            if not (facts.rolls_dice and let.slot in facts.reads and isinstance(node, _STRICT)):
                return node
            is_call = isinstance(node, Operation)
            return node.over(
                [hoisted(n, is_call and isinstance(n, Condition)) for n in node.children()]
            )

        body = hoisted(body)
        body = self._lifted(let, value, body) or let.over((value, body))
        for slot, test in tests.items():
            body = Let((test, body), "", slot)
        return body

    def _lifted(self, let: Let, value: Node, body: Node) -> Node | None:
        """If the body always asks the same few numbers of a pool, it is run on those instead.

        Their joint odds are then worked out once, whatever else the body reads.
        """
        slot, own = let.slot, self.facts(body)
        if not self.facts(value).rolls_dice or (own.reads == {slot} and not own.rolls_dice):
            return None
        numbers: dict[Node, int] = {}

        def replaced(node: Node) -> Node:
            facts = self.facts(node)
            if slot not in facts.reads:
                return node
            is_own = facts.reads == {slot} and not (facts.rolls_dice or facts.may_fail)
            if is_own and _reads_a_pool(node):
                return ValueRef((), "", numbers.setdefault(node, next(_SLOTS)))
            return node.over(map(replaced, node.children()))

        body = replaced(body)
        if not numbers or slot in self.facts(body).reads or len(numbers) > _MOST_LIFTED:
            return None
        if not all(self._always_reads(each, body) for each in numbers.values()):
            return None
        slots: Any = tuple(numbers.values())
        return Unpack((let.over((value, Fields(tuple(numbers), slots))), body), slots)

    def _may_sink(self, slot: int, value: Node, node: Node, users: list[int]) -> bool:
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
        # Pools that meet in one function are better bound side by side than one within the other.
        if isinstance(node, Let) and self.facts(value).rolls_dice and self._meets(slot, node):
            return False
        return not (isinstance(node, Repeat) and users == [1])


def _only(views: Collection[View]) -> View:
    """One view that covers several."""
    if not all(view and view[0].startswith(".") for view in views):
        return ()
    return (_ONLY + ",".join(sorted(view[0][1:] for view in views)),)


def _reads_a_pool(node: Node) -> bool:
    """Whether it makes a number of one."""
    if not isinstance(node, Operation):
        return isinstance(node, PoolTotal)
    function = FUNCTIONS[node.function]
    return function.gives is NUMBER and function.required[0].is_pool


def _after(first: Node, second: Node) -> Node:
    """`first` is rolled, and not read."""
    return second if first is _ZERO else Let((first, second), "", -1)
