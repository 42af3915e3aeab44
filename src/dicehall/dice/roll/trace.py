"""Running a roll again over the dice that it drew, to see the value of every node on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from dicehall.dice.core.nodes import Node
from dicehall.dice.roll.metering import RuleLog
from dicehall.dice.roll.parsed import Parsed
from dicehall.dice.roll.rule_evaluator import RuleCompiler
from dicehall.dice.roll.rule_program import run
from dicehall.dice.roll.term_roller import Log, TermRoller

if TYPE_CHECKING:
    from dicehall.dice.roll.evaluator import Program


class Trace:
    """A node as it was evaluated. The terms from `first` up to `last` were rolled within it."""

    __slots__ = (
        "children",
        "first",
        "has_story",
        "is_deep",
        "is_random",
        "last",
        "node",
        "note",
        "value",
    )
    last: int
    # Whether it rolled dice or made a choice, and so has something to tell.
    has_story: bool
    value: Any
    # What the log noted of a Retry or a Choice.
    note: Any

    def __init__(self, node: Node, first: int) -> None:
        self.node = node
        self.first = first
        # Whether this call's body ran `on_new_stack`. Whatever descends the trace does the same.
        self.is_deep = False
        # Whether it is a name whose value came from dice. `Provenance` works that out.
        self.is_random = False
        self.children: list[Trace] = []

    @property
    def rolled(self) -> bool:
        return self.last > self.first

    def walk(self) -> Iterator[Trace]:
        waiting = [self]
        while waiting:
            yield (trace := waiting.pop())
            waiting += trace.children


class TracedLog(RuleLog):
    def __init__(self) -> None:
        # The nodes that are being evaluated, outermost first.
        self.open = [Trace(Node(), 0)]

    def noted(self, work_out: Callable[[], Any]) -> Any:
        self.open[-1].note = note = super().noted(work_out)
        return note

    def continued(self, program: Program, names: Any) -> Any:
        self.open[-1].is_deep = True
        return super().continued(program, names)

    def mark(self) -> tuple[int, ...]:
        return *super().mark(), len(self.open)

    def rewind(self, mark: tuple[int, ...]) -> None:
        super().rewind(mark)
        del self.open[mark[-1] :]
        self.open[-1].children.clear()


class _Replay(TracedLog):
    def __init__(self, drawn: Log) -> None:
        super().__init__()
        self._drawn = drawn

    def noted(self, work_out: Callable[[], Any]) -> Any:
        assert isinstance(self._drawn, RuleLog)
        return super().noted(partial(self._drawn.notes.__getitem__, len(self.notes)))

    def throw(self, roller: TermRoller, quantity: int) -> int:
        self.append(entry := self._drawn[len(self)])
        return entry[1]


class _Tracer(RuleCompiler):
    takes_shortcuts = False

    def spend(self, log: RuleLog, steps: int, node: Node) -> None:
        # A replay keeps to a path that was within the limit already.
        if not isinstance(log, _Replay):
            super().spend(log, steps, node)

    def compile(self, node: Node) -> Program:
        program = super().compile(node)

        def traced(log: TracedLog, names: Any) -> Any:
            trace, notes = Trace(node, len(log)), len(log.notes)
            log.open[-1].children.append(trace)
            log.open.append(trace)
            trace.value = program(log, names)
            trace.last = len(log)
            trace.has_story = trace.rolled or len(log.notes) > notes
            log.open.pop()
            return trace.value

        return traced


def traced(parsed: Parsed, log: TracedLog) -> Trace:
    if parsed.traced_program is None:
        tree = parsed.rule.tree if parsed.rule else parsed.tree
        parsed.traced_program = run(lambda *_: _Tracer(parsed.limits).compile(tree), log)
    run(parsed.traced_program, log)
    return log.open[0].children[0]


def replayed(parsed: Parsed, drawn: Log) -> Trace:
    return traced(parsed, _Replay(drawn))
