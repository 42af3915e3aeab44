"""Counting what a rule uses up as it rolls, since names hide that from the check beforehand."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dicehall.dice.core.constructs import (
    Deferred,
    If,
    Lookup,
    Repeat,
)
from dicehall.dice.core.forms import Each
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Node
from dicehall.dice.core.stack import on_new_stack
from dicehall.dice.core.value import cached
from dicehall.dice.roll.evaluator import Compiler
from dicehall.dice.roll.term_roller import Bits, Logged, TermRoller

if TYPE_CHECKING:
    from dicehall.dice.roll.evaluator import Program

Names = dict[int, Any]


class RuleLog(list[Logged]):
    """A log that also counts what the roll has used up.

    `notes` has what the dice do not show, in the order in which it became known: each Decision,
    and how often each Retry failed.
    """

    bits: Bits
    steps = depth = levels = dice = 0
    draws = 0.0
    has_chosen = False

    @cached
    def notes(self) -> list[Any]:
        return []

    def noted(self, work_out: Callable[[], Any]) -> Any:
        self.notes.append(note := work_out())
        return note

    def continued(self, program: Program, names: Names) -> Any:
        return on_new_stack(program, self, names)

    def mark(self) -> tuple[int, ...]:
        return len(self), len(self.notes), self.dice

    def rewind(self, mark: tuple[int, ...]) -> None:
        """Forget the throws since `mark`, but not the work that they took."""
        terms, notes, self.dice = mark[:3]
        del self[terms:], self.notes[notes:]

    def throw(self, roller: TermRoller, quantity: int) -> int:
        return roller.roll(self, self.bits, quantity)


class MeteredCompiler(Compiler):
    def __init__(self, limits: Limits) -> None:
        self.limits = limits

    def operands(self, node: Node) -> list[Program]:
        return [self.compile(operand) for operand in node.children()]

    def spend(self, log: RuleLog, steps: int, node: Node) -> None:
        log.steps += steps
        if log.steps > self.limits.steps:
            raise node.blamed(self.limits.refusal("steps"))

    def within_limit(self, value: int, node: Node) -> int:
        if abs(value) > self.limits.value:
            raise node.blamed(self.limits.refusal("value"))
        return value

    def logged(
        self, log: RuleLog, node: Node, roller: TermRoller, quantity: int, draws: float
    ) -> int:
        log.dice += quantity
        log.draws += draws
        if log.dice > self.limits.dice or log.draws > self.limits.draws:
            raise node.blamed(
                self.limits.refusal("dice" if log.dice > self.limits.dice else "draws")
            )
        self.spend(log, 10, node)
        return self.within_limit(log.throw(roller, quantity), node)


def last_values(log: RuleLog) -> list[Any]:
    """Of the kept dice of the latest term."""
    roller, _, dice = log[-1]
    values, words = roller.kept_values(dice), roller.dice.words
    return [words[value] for value in values] if words else values


def steps_of(node: Node) -> int:
    """The most nodes that one pass evaluates, less those that are counted as they are reached."""
    children = node.children()
    if isinstance(node, If | Lookup):
        results = children[1:] if isinstance(node, If) else children[2::2]
        return 1 + steps_of(children[0]) + max([steps_of(result) for result in results])
    if isinstance(node, Deferred | Repeat | Each):
        children = children[:-1]
    return 1 + sum([steps_of(child) for child in children])
