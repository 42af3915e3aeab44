"""`adv`, `dis` and `crit`: changing the dice of a plain tree, or of a checked one.

A function whose dice change is copied, so its other calls stay as they were. No new kind of node
is left in the tree, so rolling and the odds need know nothing of this.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy

from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
    Construct,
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
    RollRef,
    Several,
    Staked,
    ValueRef,
    Words,
    Write,
    body_text,
)
from dicehall.dice.core.conversions import Conversion, TermAsPool, result_places
from dicehall.dice.core.forms import ChooseOption, Draw
from dicehall.dice.core.limits import MAX_NODES, TOO_MANY_NODES, USUAL
from dicehall.dice.core.nodes import (
    ARITHMETIC,
    ONE,
    Call,
    Dice,
    Node,
    Number,
    Product,
    Sum,
    dice_are_independent,
    is_plain,
    summands,
    walk,
)
from dicehall.dice.core.steps import Bound, Keep, Reroll, Step
from dicehall.dice.errors import DiceError

_KEEPS_ONE: dict[Step, int] = {Keep(((rule, 1),)): sign for rule, sign in (("kh", 1), ("kl", -1))}
# Nodes that give the same number each time.
_KNOWN = (*ARITHMETIC, Number, ValueRef)
# Nodes whose operands are all part of their value.
_TRANSPARENT = (*ARITHMETIC, Labelled, Conversion, Deferred, Words, Fields, Field)


class Modified(Construct):
    """A roll and the words after it. `advantage` counts extra d20s; at 0 they have cancelled."""

    advantage: int | None = None
    is_critical: bool = False
    is_loose = is_modified = True

    def spell(self, write: Write) -> str:
        words = ["crit"] * self.is_critical
        if (extra := self.advantage) is not None:
            word = f"{'adv' if extra > 0 else 'dis'}{abs(extra) if abs(extra) > 1 else ''}"
            words.insert(0, word if extra else "adv dis")
        return " ".join([body_text(self.operands[0], write), *words])

    def lowered(self) -> Node:
        """Plain notation is changed at once, and stays plain. Names must wait for the resolver."""
        roll = self.operands[0]
        return Rewriter().rewritten(roll, self) if is_plain(roll) else self


class Rewriter:
    """`functions` are the copies that it has made, and `nodes` counts its work."""

    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.nodes = 0

    def rewritten(self, tree: Node, how: Modified) -> Node:
        if any(isinstance(part, Several) for part in walk(tree)):
            raise DiceError("this is several rolls; change them one at a time")
        if how.is_critical:
            tree = _Doubler(self).doubled(tree)
        if how.advantage is not None:
            if (changed := _Advantager(self, how.advantage).first(tree)) is None:
                way = "disadvantage" if how.advantage < 0 else "advantage"
                raise DiceError(f"this has no single d20 to roll with {way}")
            tree = changed
        return tree

    def copied(self, function: Function, change: object) -> Function:
        self.functions.append(changed := copy(function))
        # The odds take two functions for one if their definitions, kinds and changes are equal.
        changed.changes = (*function.changes, change)
        return changed

    def over(self, node: Node, operands: Iterable[Node]) -> Node:
        """The node over changed operands, where a term may have become a sum or a choice."""
        operands = tuple(operands)
        if isinstance(node, Sum):
            operands = tuple(term for operand in operands for term in summands(operand))
        self.nodes += len(operands)
        if self.nodes > MAX_NODES:
            raise DiceError(TOO_MANY_NODES)
        if isinstance(node, TermAsPool) and not isinstance(operands[0], Dice | Computed):
            return Operation(operands, "{}").placed_like(node)
        return node.over(operands)


def _die_of(term: Dice | Computed) -> Dice:
    return term if isinstance(term, Dice) else term.template.example


def _body(function: Function) -> Node:
    if not hasattr(function, "body"):
        raise DiceError(f"{function.name} cannot call itself with adv, dis or crit")
    return function.body


class _Advantager:
    def __init__(self, rewriter: Rewriter, extra: int) -> None:
        self._rewriter, self._extra = rewriter, extra
        self._functions: dict[Function, Function | None] = {}

    def first(self, node: Node) -> Node | None:
        """The node with its first d20 changed, or None. Each branch of a choice has its own."""
        if isinstance(node, Dice | Computed) and (changed := self._d20(node)):
            return changed.placed_like(node)
        operands = list(node.children())
        places = range(1 if isinstance(node, Staked) else len(operands))
        if isinstance(node, Let) and _only_the_target_reads(node):
            places = places[1:]
        branches = result_places(node) if isinstance(node, If | Lookup) else ()
        if isinstance(node, ChooseOption):
            branches = places
        # A `roll` argument is thrown only once the body reaches it.
        deferred = [place for place in places if isinstance(operands[place], Deferred)]
        for place in places:
            if place not in branches and place not in deferred and self._change(operands, place):
                return self._rewriter.over(node, operands)
        if isinstance(node, Invoke) and (function := self._function(node.function)):
            return node.but(function=function).placed_like(node)
        has_branched = [place for place in branches if self._change(operands, place)]
        if has_branched or any(self._change(operands, place) for place in deferred):
            return self._rewriter.over(node, operands)
        return None

    def _change(self, operands: list[Node], place: int) -> bool:
        changed = self.first(operands[place])
        operands[place] = changed or operands[place]
        return changed is not None

    def _function(self, function: Function) -> Function | None:
        if function not in self._functions:
            self._functions[function] = None
            if self.first(_body(function)):
                # Once more, so that a call of itself ahead of the d20 is a call of the copy.
                self._functions[function] = changed = self._rewriter.copied(function, self._extra)
                changed.body = self.first(function.body) or function.body
        return self._functions[function]

    def _d20(self, term: Dice | Computed) -> Node | None:
        die, quantity, extra = _die_of(term), term.children()[0], self._extra
        if die.faces != range(1, 21):
            return None
        sign = _KEEPS_ONE.get(die.steps[-1], 0) if die.steps and isinstance(term, Dice) else 0
        if not sign:
            return None if quantity != ONE else _best_of(term, extra)
        # As at the table: it does not stack, and any disadvantage cancels it.
        single, more = die.but(quantity=ONE, steps=die.steps[:-1]), Number(1 + abs(extra))
        if isinstance(quantity, Number):
            had = sign * (quantity.value - 1)
            return _best_of(single, 0 if had * extra < 0 else max(had, extra, key=abs))
        if sign * extra >= 0:
            return die.but(quantity=Call("max", (quantity, more)))
        cancelled = If((Compare((quantity, Condition((ONE,), ">"))), ONE, more))
        return die.but(quantity=cancelled, steps=(*single.steps, _keep_one(extra)))


def _best_of(die: Dice | Computed, extra: int) -> Node:
    if abs(extra) >= USUAL.dice:
        raise USUAL.refusal("dice")
    if not extra:
        return die.but()
    if isinstance(die, Dice) and all(isinstance(step, Reroll | Bound) for step in die.steps):
        return die.but(quantity=Number(1 + abs(extra)), steps=(*die.steps, _keep_one(extra)))
    # Keeping one die would split an explosion from its die.
    return Call("max" if extra > 0 else "min", (die,) * (1 + abs(extra)))


def _keep_one(extra: int) -> Keep:
    return Keep((("kh" if extra > 0 else "kl", 1),))


def _only_the_target_reads(let: Let) -> bool:
    """As in `let dc = d20; athletics vs dc`, where that d20 is the other side's."""
    last: Node = let
    while isinstance(last, Let | Given):
        last = last.operands[1]

    def reads(tree: Node) -> int:
        return sum(isinstance(part, ValueRef) and part.slot == let.slot for part in walk(tree))

    return isinstance(last, Staked) and 0 < reads(last.operands[1]) == reads(let)


class _Doubler:
    """Dice that are part of the result are doubled. One that decides anything is a refusal."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._functions: dict[Function, Function] = {}
        self._deciding: set[int | Function] = set()
        self._within = ["this"]

    def doubled(self, node: Node) -> Node:
        operands = node.children()
        match node:
            case Dice() | Computed() if not _die_of(node).words:
                return self._twice(node)
            case Number() | ValueRef() | RollRef():
                return node
            case Let():
                body = self.doubled(operands[1])
                return self._rewriter.over(node, (self._bound(node.slot, operands[0]), body))
            case Invoke():
                function = self._function(node.function)
                slots = [function.slots[place] for place in node.places]
                call = node.but(function=function).placed_like(node)
                return self._rewriter.over(call, map(self._bound, slots, operands))
            case Staked():
                return node.over((self.doubled(operands[0]), operands[1]))
            case If() | Lookup():
                counted = result_places(node)
            case Repeat():
                counted = range(1, 2)
            case _ if isinstance(node, _TRANSPARENT):
                counted = range(len(operands))
            case _:
                return self._decides(node)
        changed = [
            self.doubled(operand) if place in counted else self._decides(operand)
            for place, operand in enumerate(operands)
        ]
        return self._rewriter.over(node, changed)

    def _twice(self, term: Dice | Computed) -> Node:
        for part in walk(term):
            if isinstance(part, ValueRef):
                self._deciding.add(part.slot)
        match term:
            case Dice(quantity=Number(value=quantity)) if dice_are_independent(term):
                return term.over([Number(2 * quantity)])
            case Dice(steps=()) if all(isinstance(part, _KNOWN) for part in walk(term.quantity)):
                return term.over([Product((term.quantity, Number(2)), ("*",))])
        return Sum((term, term)).placed_like(term)

    def _bound(self, slot: int, value: Node) -> Node:
        return self._decides(value) if slot in self._deciding else self.doubled(value)

    def _function(self, function: Function) -> Function:
        if function not in self._functions:
            self._functions[function] = changed = self._rewriter.copied(function, "crit")
            self._within.append(function.name)
            changed.body = self.doubled(_body(function))
            self._within.pop()
        return self._functions[function]

    def _decides(self, node: Node) -> Node:
        for part in walk(node):
            if isinstance(part, ValueRef | RollRef):
                self._deciding.add(part.slot)
            elif isinstance(part, Invoke):
                if part.function not in self._deciding:
                    self._deciding.add(part.function)
                    self._decides(_body(part.function))
            elif isinstance(part, Dice | Computed | Draw):
                raise DiceError(
                    f"cannot tell which dice of {self._within[:2][-1]} to double, since some "
                    f"decide the result; crit takes a roll of damage, as in 2d6+4 crit"
                )
        return node
