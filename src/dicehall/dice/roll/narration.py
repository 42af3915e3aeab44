"""A traced rule as a player would tell it: the dice under their names, and then the result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
    Deferred,
    Field,
    Fields,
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
from dicehall.dice.core.conversions import Conversion
from dicehall.dice.core.forms import (
    Choice,
    ChooseNumber,
    ChooseOption,
    Deck,
    Draw,
    Each,
    Retry,
)
from dicehall.dice.core.nodes import ARITHMETIC, Call, Dice, Node, Number, Sum
from dicehall.dice.core.pools import Pool
from dicehall.dice.core.stack import on_new_stack
from dicehall.dice.formatting import quoted
from dicehall.dice.roll.choosing import Rated
from dicehall.dice.roll.record import Layout, Term
from dicehall.dice.roll.trace import Trace
from dicehall.dice.syntax.printer import Printer, label_text

if TYPE_CHECKING:
    from fractions import Fraction

# Stands on both sides of a term's index. No text of a user's can hold it.
_SLOT = "\0"
_LONGEST_OPTION = 40
# The latest clauses, among which a repeat is looked for.
_MOST_RECALLED = 50
_OPPOSITES = {"<": ">=", ">": "<=", "==": "!=", "has": "has no"}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}
_RELATIONS = tuple(_OPPOSITES)
_T = TypeVar("_T")


class _Said(Node):
    text: str

    def spell(self, write: Callable[..., str]) -> str:
        return self.text


class _Spaced(Printer):
    gap = " "


_write = _Spaced().node


class _Reached(NamedTuple):
    """The expression that gives a value, and the name of the call that it stands in, if any.

    `value` is as its user takes it, so that of a pool may be its total.
    """

    name: str
    trace: Trace
    value: Any


class Narrator:
    """What does not stand in the last expression is told first, in clauses of its own.

    A clause is some dice, a sum that rests on dice, or a comparison with a target. A comparison
    of a number already shown with a literal one is left out, since the reader can make it.
    """

    def __init__(self, terms: list[Term]) -> None:
        self._terms = terms
        self._clauses: list[str] = []
        # The index of each term that has been reached.
        self.reached: list[int] = []
        # The slots of parameters that were left at their defaults.
        self._defaults: set[int] = set()
        # The names of the calls under way, and what the innermost has said without dice.
        self._calls: Counter[str] = Counter()
        self._said: list[str] = []
        self._in_call_without_dice = self._in_field = False
        # What the last clause ends in, as a later one would name it, and what may follow that.
        self._open: tuple[str, ...] = ()

    def name(self, name: str, value: Trace, always: bool = False) -> None:
        """Tell how a value came from dice, if it did. `always` tells a sum even if not."""
        if value.has_story or always or _is_random(value):
            self._follow(value, "", lambda reached: self._tell(name, reached, always))

    def retried(self, name: str, trace: Trace) -> None:
        """Tell how many throws came before the one that met its condition."""
        if failures := trace.note:
            throws = "1 throw" if failures == 1 else f"{failures:,} throws"
            self._add(name, f"{throws} failed the condition")

    def layout(self, trace: Trace, is_number: bool) -> Layout:
        """Everything before the result."""
        adds_up = self._follow(trace, "", lambda reached: self._last(reached, trace, is_number))
        told, self._clauses = "; ".join(self._clauses), []
        pieces = (told + (" = " if adds_up else " -> ") if told else "").split(_SLOT)
        return tuple(int(p) if place % 2 else p for place, p in enumerate(pieces) if p)

    def _last(self, reached: _Reached, whole: Trace, is_number: bool) -> bool:
        """Returns whether the last clause adds up to the result."""
        if isinstance(reached.trace.node, Compare) and whole.rolled and not reached.trace.rolled:
            self._tell("", reached)
            return False
        text = _write(last := self._expression(reached))
        is_sum = isinstance(last, ARITHMETIC) or text.startswith("{") or not whole.rolled
        if _SLOT in text or (is_number and is_sum and text != str(whole.value)):
            self._add(reached.name if _SLOT in text else "", text)
            return is_number
        return False

    def _add(self, name: str, text: str) -> None:
        self._clauses.append(f"{name}: {text}" if name else text)
        self._open = ()

    def _follow(self, trace: Trace, name: str, then: Callable[[_Reached], _T]) -> _T:
        """Tell all that leads to the expression which gives a value, and `then` deal with that."""
        value, entered = trace.value, []
        outer = self._in_call_without_dice, self._in_field
        while True:
            node, children = trace.node, trace.children
            if isinstance(node, Let):
                self._in_field = False
                self.name(node.name, children[0])
            elif isinstance(node, If):
                self.name(name, children[0])
            elif isinstance(node, Lookup):
                self._lookup(name, children[0], children[1:-1])
            elif isinstance(node, Given):
                self.name("given", children[0])
            elif isinstance(node, Retry):
                self.retried(name, trace)
            elif isinstance(node, Choice):
                for child in children[:-1]:
                    self.name(name, child)
                self._add("", _decision_text(node, *trace.note))
            elif isinstance(node, RollRef) and trace.has_story:
                # In a field the dice stand in the sum, under the field's name.
                name = "" if self._in_field else node.name
            elif isinstance(node, Invoke) and self._enters(trace):
                entered.append(name := node.function.name)
                self._enter(node, trace)
            elif not isinstance(node, Conversion):
                result = then(_Reached(name, trace, value))
                break
            if trace.is_deep:
                result = on_new_stack(self._follow, children[-1], name, then)
                break
            trace = children[-1]
        self._calls.subtract(entered)
        self._in_call_without_dice, self._in_field = outer
        return result

    def _enters(self, call: Trace) -> bool:
        """A call that only reckons with rolled numbers is told too, but not the calls within it."""
        return call.has_story or (not self._in_call_without_dice and _is_random(call))

    def _enter(self, node: Invoke, call: Trace) -> None:
        function, self._in_field = node.function, False
        for parameter, argument in zip(node.names, call.children, strict=False):
            # How a loop's arguments change is its whole story.
            self.name(parameter, argument, always=self._calls[function.name] > 0)
        self._calls[function.name] += 1
        self._in_call_without_dice, self._said = not call.has_story, []
        body = function.body
        for _ in range(len(function.definition.parameters) - len(node.names)):
            assert isinstance(body, Let)
            self._defaults.add(body.slot)
            body = body.operands[1]

    def _tell(self, name: str, reached: _Reached, always: bool = False) -> Node:
        """Give an expression a clause if it deserves one. Returns the expression."""
        trace, name = reached.trace, reached.name or name
        if isinstance(trace.node, Compare):
            self._compare(name, trace.children[0], trace.children[1], holds=bool(trace.value))
            return trace.node
        text = _write(node := self._expression(reached))
        is_sum = isinstance(node, ARITHMETIC)
        if self._has_dice(text):
            dice = self._terms[trace.last - 1].dice if isinstance(node, _Said) else ()
            is_count = any(die.score is not None for die in dice)
            self._add(name, f"{text} = {int(trace.value)}" if is_sum or is_count else text)
            is_one_die = sum(die.kept for die in dice) == 1
            signs = _RELATIONS if is_sum or is_count else (*_RELATIONS, "+", "-") * is_one_die
        elif is_sum and (always or self._in_field or _is_random(trace)):
            self._say(name, f"{text} = {int(trace.value)}", may_continue=self._in_field)
            signs = _RELATIONS
        else:
            return node
        if name and isinstance(trace.value, int) and self._calls.total():
            self._open = tuple(f"{name} ({int(trace.value)}) {sign} " for sign in signs)
        return node

    def _has_dice(self, text: str) -> bool:
        return any(self._terms[int(index)].dice for index in text.split(_SLOT)[1::2])

    def _say(self, name: str, text: str, may_continue: bool) -> None:
        """`x: d20 (8); x (8) + 7 = 15` runs together, as `x: d20 (8) + 7 = 15`."""
        if any(said.startswith(text) for said in self._said[-_MOST_RECALLED:]):
            return
        self._said.append(text)
        if may_continue and text.startswith(self._open):
            self._clauses[-1] += text[text.index(") ") + 1 :]
            self._open = ()
        else:
            self._add("" if text.startswith(f"{name} (") else name, text)

    def _lookup(self, name: str, subject: Trace, tests: list[Trace]) -> None:
        """Of the arms that were tried, the last with a target tells the most."""
        telling = [test for test in tests if test.has_story or self._has_target(test, True)]
        if not telling:
            self.name(name, subject)
            return
        self._compare(name, subject, telling[-1], telling[-1] is tests[-1], with_defaults=True)
        for test in telling[:-1]:
            if test.has_story:
                self.name(name, test)

    def _compare(
        self, name: str, subject: Trace, test: Trace, holds: bool, with_defaults: bool = False
    ) -> None:
        """The relation is written as it turned out, so a failed `>=` is a `<`."""
        assert isinstance(test.node, Condition)
        if not (_is_random(subject) or _is_random(test) or subject.has_story or test.has_story):
            return
        if isinstance(subject.node, Compare) and not test.has_story:
            self.name(name, subject)
            return
        left, right = self._shown(subject), [self._shown(end) for end in test.children]
        text, is_sum = _write(left), isinstance(left, ARITHMETIC)
        is_pool = isinstance(left, _Said) and text.endswith(_SLOT) and self._is_many(subject)
        if (is_sum or is_pool) and isinstance(subject.value, int):
            text += f" = {int(subject.value)}"
        text += f" {_relation(test.node.operator, [_write(end) for end in right], holds)}"
        if self._has_dice(text):
            self._add(name, text)
        elif is_sum or any(self._has_target(side, with_defaults) for side in (subject, test)):
            self._say("", text, may_continue=True)

    def _is_many(self, term: Trace) -> bool:
        return sum(die.kept for die in self._terms[term.last - 1].dice) > 1

    def _has_target(self, trace: Trace, with_defaults: bool) -> bool:
        """Whether it reads a name that no die decided, such as a difficulty."""
        node = trace.node
        if isinstance(node, ValueRef | Invoke | Field):
            is_default = isinstance(node, ValueRef) and node.slot in self._defaults
            return not _is_random(trace) and (with_defaults or not is_default)
        is_open = isinstance(node, (*ARITHMETIC, Condition, Conversion))
        return is_open and any(self._has_target(child, with_defaults) for child in trace.children)

    def _shown(self, trace: Trace) -> Node:
        """A node as an operand."""
        return self._follow(trace, "", self._operand)

    def _operand(self, reached: _Reached) -> Node:
        if reached.name:
            self._tell("", reached)
            return _named(reached.name, reached.value)
        node = self._expression(reached)
        if isinstance(node, Operation) and isinstance(reached.value, int):
            return _named(_write(node), reached.value)
        return node

    def _expression(self, reached: _Reached) -> Node:
        trace = reached.trace
        node, children = trace.node, trace.children
        match node:
            case ValueRef() | RollRef():
                return _named(node.name, reached.value)
            case Invoke():
                return _named(node.function.name, reached.value)
            case Dice() | Computed() | Draw():
                for child in children:
                    if child.has_story:
                        self.name("", child)
                self.reached.append(trace.last - 1)
                term = self._terms[trace.last - 1]
                notation = "d{...}" if len(term.notation) > 40 and term.faces else term.notation
                label = label_text(node.label) if isinstance(node, Dice) else ""
                if notation != term.notation:
                    notation = term.notation.partition("d")[0] + notation
                return _Said(f"{notation}{label} {_SLOT}{trace.last - 1}{_SLOT}")
            case Deck():
                for child in children:
                    self.name("", child)
                return _Said("deck")
            case Repeat() | Each():
                self.name("", children[0])
                return (
                    Operation(tuple([self._item(child) for child in children[1:]]), "{}")
                    if children[1:]
                    else _Said("{}")
                )
            case Fields():
                for name, child in zip(node.names, children, strict=True):
                    self._in_field = True
                    self.name(name, child)
                self._in_field = False
            case Words() | Field() | Deferred():
                for child in children:
                    self.name("", child)
            case Sum():
                pairs = [(self._shown(child), self._is_idle(child)) for child in children]
                terms = [term for term, is_idle in pairs if not is_idle] or [Number(0)]
                return Sum(tuple(terms)) if terms[1:] else terms[0]
            case Call() if unclamped := _unclamped(trace):
                return self._shown(unclamped)
            case _:
                return node.over([self._shown(child) for child in children])
        return _named(node.name if isinstance(node, Field) else "", trace.value)

    def _is_idle(self, summand: Trace) -> bool:
        """A 0 that stands for something which does not apply: a default, or the other branch."""
        if isinstance(summand.node, If) and not summand.has_story:
            return summand.children[-1].node == Number(0)
        node = summand.node
        return isinstance(node, ValueRef) and node.slot in self._defaults and summand.value == 0

    def _item(self, trace: Trace) -> Node:
        node = self._shown(trace)
        return node if _SLOT in _write(node) else _named("", trace.value)


def _is_random(trace: Trace) -> bool:
    """Whether its value rests on dice. For a call that rolls none, its arguments decide."""
    if trace.rolled or trace.is_random:
        return True
    parts = trace.children[:-1] if isinstance(trace.node, Invoke) else trace.children
    return any([_is_random(part) for part in parts])  # noqa: C419


def _unclamped(call: Trace) -> Trace | None:
    """Of a built-in game's `max(0, x)`, x alone, unless the bound made a difference."""
    free = [child for child in call.children if not isinstance(child.node, Number)]
    is_clamp = call.node.source and call.node.source.built_in and len(call.children) == 2
    return free[0] if is_clamp and len(free) == 1 and free[0].value == call.value else None


def _relation(operator: str, ends: list[str], holds: bool) -> str:
    if operator.startswith("not "):
        operator, holds = operator.removeprefix("not "), not holds
    if operator == "a..b":
        return f"{'in' if holds else 'not in'} {'..'.join(ends)}"
    operator = {"a..": ">=", "..b": "<="}.get(operator, operator)
    return f"{operator if holds else _OPPOSITES[operator]} {ends[0]}"


def _decision_text(choice: Choice, chosen: Rated, runner_up: Rated | None) -> str:
    """`best: keep 6, 5 (66.7%), next keep 6 (41.7%)`"""
    rated = [each for each in (chosen, runner_up) if each]
    # Means that differ are shown to as many places as it takes to see that.
    for places in range(2, 7):
        worths = [_worth(each.mean, choice.of_truths, places) for each in rated]
        if len(set(worths)) == len({each.mean for each in rated}):
            break
    texts = [
        f"{_candidate_text(choice, each.candidate)} ({worth})"
        for each, worth in zip(rated, worths, strict=True)
    ]
    return f"{choice.word}: {', next '.join(texts)}"


def _worth(mean: Fraction, is_chance: bool, places: int) -> str:
    figure = f"{float(mean * 100 if is_chance else mean):.{places}f}".rstrip("0").rstrip(".")
    return f"{figure}% chance" if is_chance else f"mean {figure}"


def _candidate_text(choice: Choice, candidate: Any) -> str:
    if isinstance(choice, ChooseNumber):
        return f"{choice.name} = {candidate}"
    if isinstance(choice, ChooseOption):
        option = choice.written[candidate]
        text = f"({_write(option)})" if option.is_loose else _write(option)
    else:
        dice = [quoted(value) if type(value) is str else str(+value) for value in candidate.values]
        text = f"{choice.name} {' '.join(dice) or 'none'}"
    return text if len(text) <= _LONGEST_OPTION else f"{text[: _LONGEST_OPTION - 3]}..."


def _named(name: str, value: object) -> Node:
    if isinstance(value, Pool | tuple):
        return _Said(name or "...")
    text = quoted(value) if isinstance(value, str) else str(int(value))  # type: ignore[call-overload]
    return _Said(f"{name} ({text})" if name else text)
