"""The evaluator's part for rules, which enforces the limits as it goes."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dicehall.dice.core.constructs import (
    Compare,
    Computed,
    Condition,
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
    Several,
    Staked,
    ValueRef,
    Words,
)
from dicehall.dice.core.conversions import Conversion, TermAsPool
from dicehall.dice.core.forms import Choice
from dicehall.dice.core.functions import FUNCTIONS
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Dice, Node, Number, Product, Stake, Sum
from dicehall.dice.core.pools import Pool, Predicate, test_for
from dicehall.dice.core.ranges import OPERATIONS
from dicehall.dice.core.rule_extent import unmatched
from dicehall.dice.core.stack import LEVELS_PER_STACK
from dicehall.dice.core.term_range import die_range
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.form_evaluator import FormCompiler
from dicehall.dice.roll.metering import Names, RuleLog, last_values, steps_of
from dicehall.dice.roll.term_roller import TermRoller
from dicehall.dice.syntax.printer import Printer

if TYPE_CHECKING:
    from dicehall.dice.roll.evaluator import Program

_CHARACTERS_PER_STEP = 20
_STEPS_PER_STACK = 200
# The levels of all the bodies that are under way, which bounds the memory for their frames.
_MOST_LEVELS = 300_000
TOO_DEEP = "the calls here, with their brackets, are nested too deeply"


class Contest(NamedTuple):
    """The value of a Staked node."""

    total: int
    stake: Stake


class Closure(NamedTuple):
    """The value of a `roll` parameter: its Deferred, and the names where that stands."""

    node: Deferred
    names: Names
    program: Program


class RuleCompiler(FormCompiler):
    # Whether to fold constant checks, which would hide them from a trace.
    takes_shortcuts = True

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._bodies: dict[Function, Program] = {}

    def compile(self, node: Node) -> Program:
        if isinstance(node, Conversion):
            return self._conversion(node)
        if isinstance(node, Choice):
            return self._choice(node)
        method = getattr(self, f"_{type(node).__name__.lower()}", None)
        return method(node) if method else super().compile(node)

    def sum(self, node: Sum) -> Program:
        terms, most = self.operands(node), self.limits.value

        def add(log: RuleLog, names: Names) -> int:
            total = 0
            for term in terms:
                total += term(log, names)
                if not -most <= total <= most:
                    self.within_limit(total, node)
            return total

        return add

    def operation(self, node: Product, operator: str, factor: Node) -> Callable[[int, int], int]:
        operate = OPERATIONS[operator]

        def guarded(left: int, right: int) -> int:
            if operator != "*" and not right:
                raise factor.blamed("this divides by zero")
            return self.within_limit(operate(left, right), node)

        return guarded

    def term(self, node: Dice) -> Program:
        quantity = self.compile(node.quantity)
        return lambda log, names: self.throw(log, node, node, quantity(log, names))

    def _computed(self, node: Computed) -> Program:
        operands = self.operands(node)
        steps = sum(map(len, node.template.pieces)) * 4

        def computed(log: RuleLog, names: Names) -> int:
            quantity, *numbers = [operand(log, names) for operand in operands]
            dice = fill_template(node, numbers)
            self.spend(log, steps + len(dice.faces) * isinstance(dice.faces, tuple), node)
            return self.throw(log, node, dice, quantity)

        return computed

    def throw(self, log: RuleLog, node: Node, dice: Dice, quantity: int) -> int:
        try:
            roller, draws = roller_within_limits(dice, int(quantity), self.limits)
        except DiceError as error:
            raise node.blamed(error) from None
        self.spend(log, len(dice.steps) + len(dice.faces) * roller.summary.unique, node)
        return self.logged(log, node, roller, int(quantity), draws)

    def _operation(self, node: Operation) -> Program:
        return self._applied(node, FUNCTIONS[node.function].evaluate)

    def _conversion(self, node: Conversion) -> Program:
        if not isinstance(node, TermAsPool):
            return self._applied(node, node.convert)
        term = self.compile(node.operands[0])
        return lambda log, names: _pool_of(term, log, names)

    def _applied(self, node: Node, function: Callable[..., Any]) -> Program:
        operands, words = self.operands(node), self.limits.words

        def operate(log: RuleLog, names: Names) -> Any:
            values = [operand(log, names) for operand in operands]
            for value in values:
                if type(value) is Pool:
                    self.spend(log, len(value) * (1 + len(values) // 3), node)
            try:
                result = function(*values)
            except DiceError as error:
                raise node.blamed(error) from None
            if type(result) is str:
                return self._counted_text(log, result, words, node)
            return self.within_limit(result, node) if type(result) is int else result

        return operate

    def _counted_text(self, log: RuleLog, text: str, most: int, node: Node) -> str:
        if len(text) > most:
            raise node.blamed(self.limits.refusal("words"))
        self.spend(log, len(text) // _CHARACTERS_PER_STEP, node)
        return text

    def _words(self, node: Words) -> Program:
        first, most = node.pieces[0], self.limits.words
        if not node.operands:
            return lambda log, names: first
        parts = list(zip(self.operands(node), node.pieces[1:], strict=True))

        def words(log: RuleLog, names: Names) -> str:
            text = first
            for operand, piece in parts:
                text = self._counted_text(log, text + operand(log, names) + piece, most, node)
            return text

        return words

    def _labelled(self, node: Labelled) -> Program:
        return self.compile(node.operands[0])

    def _condition(self, node: Condition) -> Program:
        if test := self._constant_test(node):
            return lambda log, names: test
        operands, operator = self.operands(node), node.operator
        if len(operands) == 1:
            [only] = operands
            return lambda log, names: test_for(operator, only(log, names))
        return lambda log, names: test_for(operator, *[each(log, names) for each in operands])

    def _constant_test(self, node: Node) -> Predicate | None:
        numbers = [operand.value for operand in node.children() if isinstance(operand, Number)]
        if (
            self.takes_shortcuts
            and isinstance(node, Condition)
            and len(numbers) == len(node.operands)
        ):
            return test_for(node.operator, *numbers)
        return None

    def _compare(self, node: Compare) -> Program:
        subject = self.compile(node.operands[0])
        if fixed := self._constant_test(node.operands[1]):
            test = fixed.__call__
            return lambda log, names: test(subject(log, names))
        check = self.compile(node.operands[1])

        def compare(log: RuleLog, names: Names) -> bool:
            value = subject(log, names)
            if type(value) is str:
                self.spend(log, len(value) // _CHARACTERS_PER_STEP, node)
            return bool(check(log, names)(value))

        return compare

    def _if(self, node: If) -> Program:
        test, yes, no = self.operands(node)
        return lambda log, names: (yes if test(log, names) else no)(log, names)

    def _lookup(self, node: Lookup) -> Program:
        subject, *rest = self.operands(node)
        steps = [steps_of(check) for check, _ in node.arms()]
        skimmed = len(node.candidates(None)) // 50
        arms = list(zip(rest[::2], rest[1::2], steps, strict=True))

        def lookup(log: RuleLog, names: Names) -> Any:
            value, spent = subject(log, names), 0
            for place in node.candidates(value):
                check, result, cost = arms[place]
                spent += cost
                if check(log, names)(value):
                    self.spend(log, spent + skimmed, node)
                    return result(log, names)
            raise node.blamed(unmatched(node, value))

        return lookup

    def _repeat(self, node: Repeat) -> Program:
        (count, item), steps = self.operands(node), steps_of(node.operands[1])

        def repeat(log: RuleLog, names: Names) -> Pool:
            times = repeats(node, count(log, names), self.limits)
            self.spend(log, times * steps, node)
            return Pool.of([item(log, names) for _ in range(times)])

        return repeat

    def _fields(self, node: Fields) -> Program:
        fields = list(zip(node.names, self.operands(node), strict=True))
        return lambda log, names: tuple([(name, value(log, names)) for name, value in fields])

    def _field(self, node: Field) -> Program:
        whole, name = self.compile(node.operands[0]), node.name
        return lambda log, names: dict(whole(log, names))[name]

    def _let(self, node: Let) -> Program:
        (value, body), slot = self.operands(node), node.slot

        def let(log: RuleLog, names: Names) -> Any:
            # No other name has this slot, and each call has names of its own.
            names[slot] = value(log, names)
            return body(log, names)

        return let

    def _valueref(self, node: ValueRef) -> Program:
        slot = node.slot
        return lambda log, names: names[slot]

    def _deferred(self, node: Deferred) -> Program:
        roll = self._callable(node.operands[0], node)
        return lambda log, names: Closure(node, names, roll)

    def _rollref(self, node: RollRef) -> Program:
        def use(log: RuleLog, names: Names) -> Any:
            _, its_names, roll = names[node.slot]
            return roll(log, its_names)

        return use

    def _callable(self, body: Node, blamed: Node, extra_steps: int = 0) -> Program:
        """A body that is reached by a call, which counts its steps and finds it room to run."""
        program, steps, height = self.compile(body), steps_of(body) + extra_steps, _height(body)

        def call(log: RuleLog, names: Names) -> Any:
            self.spend(log, steps, blamed)
            outer = log.levels
            log.levels = inner = outer + height
            try:
                if inner // LEVELS_PER_STACK == outer // LEVELS_PER_STACK:
                    return program(log, names)
                if inner > _MOST_LEVELS:
                    raise DiceError(TOO_DEEP)
                self.spend(log, _STEPS_PER_STACK, blamed)
                return log.continued(program, names)
            finally:
                log.levels = outer

        return call

    def _invoke(self, node: Invoke) -> Program:
        function, bodies = node.function, self._bodies
        slots = [function.slots[place] for place in node.places]
        arguments = list(zip(slots, self.operands(node), strict=True))

        def invoke(log: RuleLog, names: Names) -> Any:
            own = {slot: names[slot] for slot in function.captures if slot in names}
            for slot, argument in arguments:
                own[slot] = argument(log, names)
            # Compiled on first use, since a function may call itself.
            if function not in bodies:
                bodies[function] = self._callable(function.body, Node(), len(function.captures))
            log.depth += 1
            try:
                if log.depth > self.limits.depth:
                    raise self.limits.refusal("depth")
                return bodies[function](log, own)
            except DiceError as error:
                raise error_at_call(node, error) from None
            finally:
                log.depth -= 1

        return invoke

    def _staked(self, node: Staked) -> Program:
        roll, target = self.operands(node)
        return lambda log, names: Contest(
            roll(log, names), Stake(node.goal, int(target(log, names)))
        )

    def _several(self, node: Several) -> Program:
        rolls = [(self.compile(roll), steps_of(roll)) for roll in node.operands]

        def several(log: RuleLog, names: Names) -> list[Any]:
            values = []
            for roll, steps in rolls:
                self.spend(log, steps, node)
                value = roll(log, names)
                values += value if isinstance(value, list) else [value]
            return values

        return several


def _pool_of(term: Program, log: RuleLog, names: Names) -> Pool:
    term(log, names)
    return Pool.of(last_values(log))


@lru_cache(maxsize=512)
def roller_within_limits(dice: Dice, quantity: int, limits: Limits) -> tuple[TermRoller, float]:
    """The roller for this many of a term's dice, and the draws to expect of it."""
    if quantity < 0:
        raise DiceError(
            f"the number of dice came to {quantity}; max(0, ...) keeps it from going below zero"
        )
    roller, printer = TermRoller(dice.but(quantity=Number(quantity))), Printer()
    printer.prefers_python = False
    roller.notation = printer.node(roller.dice.but(label=""))
    _, draws = roller.summary.work(quantity, limits)
    if max(map(abs, die_range(roller.summary).ends)) > limits.value:
        raise limits.refusal("value")
    return roller, draws


def fill_template(node: Computed, numbers: list[int]) -> Dice:
    try:
        return node.template.fill(tuple(numbers))
    except DiceError as error:
        raise node.blamed(error.message) from None


def repeats(node: Repeat, times: int, limits: Limits) -> int:
    if times < 0:
        raise node.blamed(f"the number of repeats came to {times}")
    if times > limits.dice:
        raise node.blamed(f"too many repeats: the limit is {limits.dice:,}")
    return times


def error_at_call(node: Invoke, error: DiceError) -> DiceError:
    """A fault inside a built-in game is shown at the call that reached it."""
    if error.position is not None or (node.source and node.source.built_in):
        return error
    return node.blamed(f"in {node.function.name}, {error.message}")


def _height(node: Node) -> int:
    return 1 + max([_height(child) for child in node.children()], default=0)
