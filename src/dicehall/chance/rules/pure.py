"""The evaluator as the odds run it, on whatever rolls no dice.

It meets the same few pools over and over, so it remembers what each function gave for them.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import eq, ge, gt, le, lt, ne
from typing import TYPE_CHECKING, Any

from dicehall.chance.rules.folds import over_lazy_pools
from dicehall.chance.rules.lazy_pool import LazyPool
from dicehall.dice.core.constructs import Compare, Invoke, Operation, ValueRef
from dicehall.dice.core.conversions import PoolTotal
from dicehall.dice.core.functions import FUNCTIONS
from dicehall.dice.core.nodes import Node
from dicehall.dice.core.pools import Pool
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.metering import Names, RuleLog
from dicehall.dice.roll.rule_evaluator import RuleCompiler

if TYPE_CHECKING:
    from dicehall.dice.roll.evaluator import Program

# For one node. A pool may be large, so this counts dice as well as results.
_MOST_REMEMBERED = 300_000
_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


class PureCompiler(RuleCompiler):
    def _applied(self, node: Node, function: Callable[..., Any]) -> Program:
        lazily: Any = LazyPool.total if isinstance(node, PoolTotal) else None
        if isinstance(node, Operation):
            lazily = over_lazy_pools(FUNCTIONS[node.function])
        return self._remembering(node, super()._applied(on_places(node), function), lazily)

    def _compare(self, node: Compare) -> Program:
        """No step is counted for long words, so a Predicate need not be made."""
        check: Any = node.operands[1]
        if (holds := _COMPARISONS.get(check.operator)) is None:
            return super()._compare(node)
        left, right = self.compile(node.operands[0]), self.compile(check.operands[0])
        return lambda log, names: holds(left(log, names), right(log, names))

    def _invoke(self, node: Invoke) -> Program:
        captures, parameters = node.function.captures, node.function.definition.parameters
        # A roll is no value to remember a result by, and a capture may be one.
        if captures or any(parameter.is_roll for parameter in parameters):
            return super()._invoke(node)
        return self._remembering(node, super()._invoke(on_places(node)), None)

    def _remembering(
        self, node: Node, work_out: Program, lazily: Callable[..., Any] | None
    ) -> Program:
        """`work_out` takes the operands' values, and so may `lazily` if any is a LazyPool."""
        known: dict[Any, Any] = {}
        operands, held, most = self.operands(node), 0, self.limits.value

        def first_time(log: RuleLog, key: Any, *values: Any) -> Any:
            nonlocal held
            for value in values:
                if isinstance(value, LazyPool):
                    log.steps += 8
                    try:
                        result = lazily(*values) if lazily else work_out(log, values)
                    except DiceError as error:
                        raise node.blamed(error) from None
                    if type(result) is int and not -most <= result <= most:
                        self.within_limit(result, node)
                    return result
            log.steps += 20
            held += 8
            for value in values:
                held += len(value.values) if type(value) is Pool else 0
            if held > _MOST_REMEMBERED:
                known.clear()
                held = 0
            known[key] = result = work_out(log, values)
            return result

        def of_one(log: RuleLog, names: Names) -> Any:
            one = first(log, names)
            found = known.get(key := one.values if type(one) is Pool else one)
            return first_time(log, key, one) if found is None else found

        def of_two(log: RuleLog, names: Names) -> Any:
            one, two = first(log, names), second(log, names)
            key = one.values if type(one) is Pool else one, two.values if type(two) is Pool else two
            found = known.get(key)
            return first_time(log, key, one, two) if found is None else found

        def of_any(log: RuleLog, names: Names) -> Any:
            values = [operand(log, names) for operand in operands]
            key = tuple([value.values if type(value) is Pool else value for value in values])
            found = known.get(key)
            return first_time(log, key, *values) if found is None else found

        first, second, *_ = *operands, of_any, of_any
        return {1: of_one, 2: of_two}.get(len(operands), of_any)


def on_places(node: Node) -> Any:
    """The node with its operands read from a sequence of values, in place of names."""
    return node.over([ValueRef((), "", place) for place in range(len(node.children()))])
