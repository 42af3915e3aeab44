"""A traced rule as a player would tell it: the dice under their names, and then the result."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dicehall.dice.core.constructs import (
    Computed,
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
from dicehall.dice.core.nodes import ARITHMETIC, Dice, Node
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


class _Said(Node):
    text: str

    def spell(self, write: Callable[..., str]) -> str:
        return self.text


class _Spaced(Printer):
    gap = " "


_write = _Spaced().node


class Narrator:
    """Dice that do not stand in the last expression are told first, in clauses of their own."""

    def __init__(self, terms: list[Term]) -> None:
        self._terms = terms
        self._clauses: list[str] = []
        # The index of each term that has been reached.
        self.reached: list[int] = []

    def name(self, name: str, value: Trace) -> None:
        """Tell the dice of a value, if it rolled any."""
        if not value.has_story:
            return
        text = _write(self._shown(value))
        if any(self._terms[int(index)].dice for index in text.split(_SLOT)[1::2]):
            self._clauses.append(f"{name}: {text}" if name else text)

    def retried(self, name: str, trace: Trace) -> None:
        """Tell how many throws came before the one that met its condition."""
        if failures := trace.note:
            throws = "1 throw" if failures == 1 else f"{failures:,} throws"
            self._clauses.append(f"{name}{': ' * bool(name)}{throws} failed the condition")

    def layout(self, trace: Trace, is_number: bool) -> Layout:
        """Everything before the result."""
        name, last = self._last(trace, "")
        text = _write(last)
        adds_up = is_number and (_SLOT in text or isinstance(last, ARITHMETIC) or not trace.rolled)
        if _SLOT in text or (adds_up and text != str(trace.value)):
            self._clauses.append(f"{name}: {text}" if name and _SLOT in text else text)
        else:
            adds_up = False
        told, self._clauses = "; ".join(self._clauses), []
        pieces = (told + (" = " if adds_up else " -> ") if told else "").split(_SLOT)
        return tuple(int(p) if place % 2 else p for place, p in enumerate(pieces) if p)

    def _last(self, trace: Trace, name: str) -> tuple[str, Node]:
        """The expression that gives the value, and the name that it was reached by."""
        value = trace.value
        while True:
            node, children = trace.node, trace.children
            if isinstance(node, Let):
                self.name(node.name, children[0])
            elif isinstance(node, If | Lookup):
                for child in children[:-1]:
                    self.name(name, child)
            elif isinstance(node, Given):
                self.name("given", children[0])
            elif isinstance(node, Retry):
                self.retried(name, trace)
            elif isinstance(node, Choice):
                for child in children[:-1]:
                    self.name(name, child)
                self._clauses.append(_decision_text(node, *trace.note))
            elif isinstance(node, Invoke | RollRef) and trace.has_story:
                for parameter, argument in zip(getattr(node, "names", ()), children, strict=False):
                    self.name(parameter, argument)
                name = node.name if isinstance(node, RollRef) else node.function.name
                if trace.is_deep:
                    return on_new_stack(self._last, children[-1], name)
            elif not isinstance(node, Conversion):
                if isinstance(node, ValueRef | Invoke):
                    own = node.name if isinstance(node, ValueRef) else node.function.name
                    return name, _named(own, value)
                return name, self._expression(trace)
            trace = children[-1]

    def _shown(self, trace: Trace) -> Node:
        """A node as an operand."""
        name, node = self._last(trace, "")
        if not name:
            return node
        if _SLOT in (text := _write(node)):
            self._clauses.append(f"{name}: {text}")
        return _named(name, trace.value)

    def _expression(self, trace: Trace) -> Node:
        node, children = trace.node, trace.children
        match node:
            case Dice() | Computed() | Draw():
                for child in children:
                    self.name("", child)
                self.reached.append(trace.last - 1)
                term = self._terms[trace.last - 1]
                notation = "d{...}" if len(term.notation) > 40 and term.faces else term.notation
                label = label_text(node.label) if isinstance(node, Dice) else ""
                if notation != term.notation:
                    notation = term.notation.partition("d")[0] + notation
                return _Said(f"{notation}{label} {_SLOT}{trace.last - 1}{_SLOT}")
            case RollRef():
                return _named(node.name, trace.value)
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
                    self.name(name, child)
            case Words() | Field() | Deferred():
                for child in children:
                    self.name("", child)
            case _:
                return node.over([self._shown(child) for child in children])
        return _named(node.name if isinstance(node, Field) else "", trace.value)

    def _item(self, trace: Trace) -> Node:
        node = self._shown(trace)
        return node if _SLOT in _write(node) else _named("", trace.value)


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
        text = _write(choice.written[candidate])
    else:
        dice = [quoted(value) if type(value) is str else str(+value) for value in candidate.values]
        text = f"{choice.name} {' '.join(dice) or 'none'}"
    return text if len(text) <= _LONGEST_OPTION else f"{text[: _LONGEST_OPTION - 3]}..."


def _named(name: str, value: object) -> Node:
    if isinstance(value, Pool | tuple):
        return _Said(name or "...")
    text = quoted(value) if isinstance(value, str) else str(int(value))  # type: ignore[call-overload]
    return _Said(f"{name} ({text})" if name else text)
