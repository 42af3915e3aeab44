"""A tree with rules, checked and ready to run."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from dicehall.dice.core.constructs import Given, Let, Several
from dicehall.dice.core.forms import Retry
from dicehall.dice.core.kinds import result_of
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Node, Stake
from dicehall.dice.core.resolver import Resolver
from dicehall.dice.core.rule_extent import RuleMeasurer
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.metering import Names, RuleLog
from dicehall.dice.roll.rule_evaluator import TOO_DEEP, Contest, RuleCompiler
from dicehall.dice.roll.term_roller import Bits
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope

if TYPE_CHECKING:
    from dicehall.dice.core.kinds import Result
    from dicehall.dice.roll.evaluator import Program

Outcome = tuple["Result", Stake | None]


class RuleProgram:
    """`kinds` has the kind of each roll, and `texts` their texts if there are several."""

    def __init__(self, tree: Node, scope: Scope | None, limits: Limits) -> None:
        self._limits = limits
        checker, measurer = Resolver(limits), RuleMeasurer(limits)
        with deep_stack():
            try:
                self.tree = checker.check(tree, scope or GAMES_ONLY)
                self.extent = measurer.measure(self.tree)
                for function in checker.functions:
                    if measurer.measure(function.body).wild:
                        self.extent.wild = True
            except RecursionError:
                raise limits.refusal("nesting") from None
        self.functions = checker.functions
        self.kinds = checker.roll_kinds
        self.hints = tuple(checker.hints.values())
        self.texts = _texts(self.tree)

    @cached_property
    def program(self) -> Program:
        return RuleCompiler(self._limits).compile(self.tree)

    def roll(self, bits: Bits, names: Names | None = None) -> tuple[list[Outcome], RuleLog]:
        log = RuleLog()
        log.bits = bits
        return self.outcomes(run(self.program, log, names)), log

    def outcomes(self, value: Any) -> list[Outcome]:
        return [
            (int(each.total), each.stake)
            if type(each) is Contest
            else (result_of(each, kind), None)
            for each, kind in zip(value if self.texts else [value], self.kinds, strict=True)
        ]


def run(program: Program, log: RuleLog, names: Names | None = None) -> Any:
    with deep_stack():
        try:
            return program(log, names or {})
        except RecursionError:
            raise DiceError(TOO_DEEP) from None


def _texts(tree: Node) -> list[str]:
    while isinstance(tree, Let | Given | Retry):
        tree = tree.operands[-1]
    if not isinstance(tree, Several):
        return []
    texts = list(tree.texts)
    # Names that follow the first roll are part of the last operand, with all the rolls after them.
    return texts[:-1] + (_texts(tree.operands[-1]) or texts[-1:])
