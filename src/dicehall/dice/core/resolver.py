"""Checking a tree with names before any die rolls: every name, argument and kind.

The result is a tree in which each name is a slot or a Function, and each change of kind is a
Conversion. A definition is checked once for each set of kinds that it is called with.
"""

from __future__ import annotations

from typing import Any

from dicehall.dice.core import kinds
from dicehall.dice.core.built_in_resolver import BuiltInResolver, Checked
from dicehall.dice.core.constructs import (
    Binder,
    Compare,
    Computed,
    Condition,
    Deferred,
    Define,
    Definition,
    Field,
    Fields,
    Function,
    Given,
    Identifier,
    If,
    Invoke,
    Labelled,
    Let,
    Logic,
    Lookup,
    Operation,
    RollRef,
    Scoped,
    Several,
    Staked,
    ValueRef,
    Words,
    dotted_name,
)
from dicehall.dice.core.conversions import (
    PoolAsWords,
    TermAsPool,
    as_number,
    as_words,
    settled,
)
from dicehall.dice.core.forms import (
    retried,
)
from dicehall.dice.core.functions import FUNCTIONS, function_help
from dicehall.dice.core.kinds import NUMBER, PENDING, POOL, TRUTH, WORD_POOL, WORDS, Kind
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import ONE, Dice, Node, Number, Source
from dicehall.dice.core.places import LocalDefinition, Namespace, Place, Slot
from dicehall.dice.core.rewriting import Modified, Rewriter
from dicehall.dice.core.signatures import (
    arguments_by_place,
    nearest,
)
from dicehall.dice.core.tables import Mention, first_field
from dicehall.dice.errors import DiceError

_MOST_NODES = 400_000
_MOST_PASSES = 12
# Definitions whose checks may be under way at once.
_MOST_OPEN = 200


class Resolver(BuiltInResolver):
    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits = limits
        self._built_ins = function_help()
        self._nodes = 0
        self._depth = 0
        # What each function was found to give, which a recursive call takes on trust.
        self._gives: dict[int, Kind] = {}
        self._trusted: dict[int, Kind] = {}
        self._functions: dict[int, Function] = {}
        self.roll_kinds: list[Kind] = []
        self.hints: dict[tuple[Namespace, str], str] = {}

    def check(self, tree: Node, scope: Namespace) -> Node:
        """Afterwards `roll_kinds` has the kind of each of the tree's rolls."""
        for _ in range(_MOST_PASSES):
            self._functions, self._trusted, self.roll_kinds = {}, {}, []
            checked = retried(self._rolls(tree, Place(scope)))
            if all(self._gives[owner] == kind for owner, kind in self._trusted.items()):
                break
        else:
            raise DiceError("the kind of what this gives keeps changing as it calls itself")
        for owner, kind in self._trusted.items():
            if kind is PENDING:
                name = self._functions[owner].name
                raise DiceError(f"{name} always calls itself again, so it would never end")
        _mark_random(self.functions)
        return checked

    @property
    def functions(self) -> list[Function]:
        return list(self._functions.values())

    def _rolls(self, node: Node, place: Place) -> Node:
        """The top of a tree, where there may be stakes and several rolls."""
        if isinstance(node, Let):
            value, inner, slot = self._bound(node, place)
            return Let((value, self._rolls(node.operands[1], inner)), node.name, slot)
        if isinstance(node, Define):
            return self._rolls(node.operands[0], LocalDefinition(node.definition, place).place)
        if isinstance(node, Given):
            condition, body = node.operands
            return node.over([self._number(condition, place), self._rolls(body, place)])
        if isinstance(node, Modified):
            return self._modified(self._rolls(node.operands[0], place), node, place)
        if isinstance(node, Several):
            return node.over([retried(self._rolls(roll, place)) for roll in node.operands])
        if isinstance(node, Staked):
            self.roll_kinds.append(NUMBER)
            return node.over([self._number(operand, place) for operand in node.operands])
        checked, kind = settled(*self._visit(node, place))
        self.roll_kinds.append(kind)
        return checked

    def _visit(self, node: Node, place: Place) -> Checked:
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise DiceError(f"too large to check: the limit is {_MOST_NODES:,} parts")
        here = Node()
        here.at, here.source = node.at, place.source
        try:
            checked, kind = self._check(node, place, here)
        except DiceError as error:
            raise here.blamed(error) from None
        if not isinstance(node, Define | Scoped):
            checked.placed_like(here)
        return checked, kind

    def _check(self, node: Node, place: Place, here: Node) -> Checked:
        match node:
            case Identifier():
                return self._name(node, place)
            case Let():
                value, inner, slot = self._bound(node, place)
                body, kind = self._visit(node.operands[1], inner)
                return Let((value, body), node.name, slot), kind
            case Define():
                return self._visit(node.operands[0], LocalDefinition(node.definition, place).place)
            case Scoped():
                own: Any = node.scope
                roll, kind = self._visit(node.operands[0], Place(own, _ELSEWHERE))
                return retried(roll), kind
            case Given():
                condition = self._number(node.operands[0], place)
                body, kind = self._visit(node.operands[1], place)
                return Given((condition, body)), kind
            case Modified():
                roll, kind = self._visit(node.operands[0], place)
                return self._modified(roll, node, place), kind
            case Mention():
                if not _can_roll(dotted_name(node.operands[0]), place := place._replace(local={})):
                    return Words((), (node.text,)), WORDS
                return first_field(*self._visit(node.operands[0], place))
            case Binder():
                raise DiceError("only each, best and worst take a name and a colon")
            case Labelled():
                operand, kind = self._visit(node.operands[0], place)
                return node.over([operand]), kind
            case If():
                test = self._number(node.operands[0], place)
                results, kind = self._branches(node.operands[1:], place)
                return If((test, *results)), kind
            case Lookup():
                return self._lookup(node, place)
            case Logic():
                return self._logic(node, place), TRUTH
            case Compare(operands=(value, Condition(operator="in" | "not in") as test)):
                return self._membership(value, test, place), TRUTH
            case Compare():
                subject, kind = settled(*self._visit(node.operands[0], place))
                return Compare((subject, self._test(node.operands[1], kind, place))), TRUTH
            case Words():
                parts = [as_words(*self._visit(part, place)) for part in node.operands]
                return node.over(parts), WORDS
            case Fields():
                pairs = [settled(*self._visit(part, place)) for part in node.operands]
                named = zip(node.names, (kind for _, kind in pairs), strict=True)
                return node.over(part for part, _ in pairs), tuple(named)
            case Field():
                return self._field(node, place)
            case Operation():
                return self._operation(FUNCTIONS[node.function], node.operands, place)
            case Staked() | Several():
                raise DiceError("a stake, or several rolls, cannot be part of another roll")
        checked = node.over([self._number(child, place) for child in node.children()])
        if not isinstance(checked, Dice | Computed):
            return checked, NUMBER
        term = checked if isinstance(checked, Dice) else checked.template.example
        if any(step.scores for step in term.steps):
            return checked, NUMBER
        pool = TermAsPool.of(checked.placed_like(here))
        if term.words and checked.children()[0] == ONE:
            return PoolAsWords.of(pool), WORDS
        return pool, WORD_POOL if term.words else POOL

    def _modified(self, checked: Node, how: Modified, place: Place) -> Node:
        rewriter, placed = Rewriter(), Node()
        placed.at, placed.source = how.at, place.source
        try:
            changed = rewriter.rewritten(checked, how)
        except DiceError as error:
            raise placed.blamed(error) from None
        self._nodes += rewriter.nodes
        self._functions |= {self._serial(function): function for function in rewriter.functions}
        return changed

    def _bound(self, node: Let, place: Place) -> tuple[Node, Place, int]:
        value, kind = self._visit(node.operands[0], place)
        slot = Slot(self._serial(place.owner, id(node)), kind)
        return value, place.binding(node.name, slot), slot.number

    def _lookup(self, node: Lookup, place: Place) -> Checked:
        subject, kind = settled(*self._visit(node.operands[0], place))
        tests = [self._test(test, kind, place) for test in node.operands[1::2]]
        results, shared = self._branches(node.operands[2::2], place)
        arms = [part for arm in zip(tests, results, strict=True) for part in arm]
        return Lookup((subject, *arms)), shared

    def _logic(self, node: Logic, place: Place) -> Node:
        """`and` and `or` are choices, since they stop as soon as they know."""

        def truth(operand: Node, operator: str) -> Node:
            checked, kind = self._visit(operand, place)
            if kind is TRUTH and operator == "!=":
                return checked
            return Compare((as_number(checked, kind), Condition((Number(0),), operator)))

        if node.operator == "not":
            return truth(node.operands[0], "==")
        first, second = (truth(operand, "!=") for operand in node.operands)
        return If(
            (first, second, Number(0)) if node.operator == "and" else (first, Number(1), second)
        )

    def _field(self, node: Field, place: Place) -> Checked:
        """`mira.hp` is a field if `mira` gives one of that name, and otherwise a name."""
        name = dotted_name(node)
        if name and not _starts_with_value(name, place):
            return self._name(Identifier((), name), place)
        whole, kind = self._visit(node.operands[0], place)
        has_field = isinstance(kind, tuple) and node.name in dict(kind)
        if name and not has_field and place.find(name):
            return self._name(Identifier((), name), place)
        if kind is PENDING:
            return node.over([whole]), PENDING
        if not isinstance(kind, tuple):
            raise DiceError(f"this gives {kinds.described(kind)}, which has no field {node.name}")
        if node.name not in (fields := dict(kind)):
            raise DiceError(f"there is no field {node.name}; there are {', '.join(fields)}")
        return node.over([whole]), fields[node.name]

    def _takes_arguments(self, name: str, place: Place) -> bool:
        """Only such a name hides a function in a call: `let pool = 3d6; pool(pool, d4)` works."""
        if (found := place.local.get(name)) is not None:
            return isinstance(found, LocalDefinition) and bool(found.definition.parameters)
        try:
            outer = None if (place.scope, name) in self.hints else place.scope.find(name)
        except DiceError as error:
            # A fault in a rule file stops only the rolls that need one of its names.
            where = f"{error.file}, line {error.line}: " if error.file and error.line else ""
            self.hints[place.scope, name] = f"{where}{error.message}; the built-in {name} was used"
            return False
        return bool(outer and outer[0].parameters)

    def _name(self, node: Identifier, place: Place) -> Checked:
        built_in = self._built_ins.get(node.name)
        if built_in and node.operands and not self._takes_arguments(node.name, place):
            return self._built_in(node, built_in.usage, place)
        found = place.local.get(node.name)
        if isinstance(found, Slot):
            if node.called:
                raise DiceError(f"{node.name} is a value, so it takes no arguments; * multiplies")
            return (RollRef if found.is_roll else ValueRef)((), node.name, found.number), found.kind
        if found is not None:
            return self._call(node, place, found.definition, found.place)
        if outer := place.scope.find(node.name):
            for topic, hint in place.scope.hints(node.name).items():
                self.hints.setdefault((place.scope, topic), hint)
            return self._call(node, place, outer[0], Place(outer[2], outer[1]))
        if built_in:
            raise DiceError(f"{node.name} needs its arguments, as in {built_in.usage}")
        if node.name == "given":
            raise DiceError("given is written before a roll, with a space: given x > 2; x")
        known = [*place.local, *place.scope.names(), *self._built_ins]
        raise DiceError(f"unknown name '{node.name[:30]}'{nearest(node.name, known)}")

    def _call(self, node: Identifier, place: Place, definition: Definition, home: Place) -> Checked:
        parameters = definition.parameters
        given = arguments_by_place(node, definition)
        arguments: dict[int, Checked] = {}
        # As they are written, and then the defaults, which may read earlier parameters.
        for index, operand in given.items():
            checked, kind = self._visit(operand, place)
            if parameters[index].is_roll:
                checked = _deferred(retried(checked))
            arguments[index] = checked, kind
        shape = tuple((index, arguments[index][1]) for index in sorted(arguments))
        try:
            function, kind = self._function(definition, home, shape)
        except DiceError as error:
            if error.position is not None or error.message.startswith(("in ", "too ")):
                raise
            raise DiceError(f"in {definition.name}, {error.message}") from None
        if "." in node.name:
            function.name = node.name
        places = tuple(sorted(arguments).index(index) for index in arguments)
        names = tuple(parameters[index].name for index in arguments)
        return Invoke(tuple(n for n, _ in arguments.values()), function, places, names), kind

    def _function(
        self, definition: Definition, home: Place, shape: tuple[tuple[int, Kind], ...]
    ) -> tuple[Function, Kind]:
        owner = self._serial(home.owner, id(definition), home.scope, shape, *_local_kinds(home))
        if function := self._functions.get(owner):
            if not hasattr(function, "body"):
                self._trusted[owner] = self._gives.setdefault(owner, PENDING)
            return function, self._gives[owner]
        self._depth += 1
        if self._depth > (most := min(self._limits.depth, _MOST_OPEN)):
            raise Limits(depth=most).refusal("depth")
        given = {index: self._serial(owner, index) for index, _ in shape}
        function = Function(definition, shape, tuple(given.values()), home.slots)
        self._functions[owner] = function
        place, defaults = home._replace(owner=owner), []
        for index, parameter in enumerate(definition.parameters):
            if index in given or parameter.default is None:
                slot = Slot(given[index], dict(shape)[index], parameter.is_roll)
            else:
                value, kind = self._visit(parameter.default, place)
                value = retried(value)
                slot = Slot(self._serial(owner, index), kind, parameter.is_roll)
                defaults.append((_deferred(value) if slot.is_roll else value, parameter, slot))
            place = place.binding(parameter.name, slot)
        body, self._gives[owner] = self._visit(definition.body, place)
        body = retried(body)
        for value, parameter, slot in reversed(defaults):
            body = Let((value, body), parameter.name, slot.number)
        function.body = body
        self._depth -= 1
        return function, self._gives[owner]


# For a tree that came from another text, so that no caret points into the wrong one.
_ELSEWHERE = Source("", built_in=True)


def _starts_with_value(name: str, place: Place) -> bool:
    """Whether what stands before one of its dots should be read as a roll that may have fields."""
    heads = (name[:end] for end, char in enumerate(name) if char == ".")
    head = next(filter(None, (place.find(head) for head in heads)), None)
    return head is not None and not (_needs_arguments(head) and place.find(name))


def _needs_arguments(found: Slot | Definition) -> bool:
    return isinstance(found, Definition) and any(p.default is None for p in found.parameters)


def _can_roll(name: str, place: Place) -> bool:
    found = place.find(name) or place.find(name.rpartition(".")[0])
    return found is not None and not _needs_arguments(found)


def _deferred(roll: Node) -> Node:
    """A roll that is only passed on stays the same value, which lets the odds recognise it."""
    return ValueRef((), roll.name, roll.slot) if isinstance(roll, RollRef) else Deferred((roll,))


def _local_kinds(place: Place) -> list[Kind]:
    return [found.kind for found in place.local.values() if isinstance(found, Slot)]


def _mark_random(functions: list[Function]) -> None:
    """A function rolls dice if anything that it calls does. Callees mostly come later."""
    changed = True
    while changed:
        changed = False
        for function in reversed(functions):
            if not function.rolls_dice and function.body.rolls_dice():
                function.rolls_dice = changed = True
