"""The state of a running program, and how it calls a function.

A variable is one slot in a list. A call saves the slots that it may change and puts them back,
which gives AnyDice's dynamic scope: a function sees its caller's variables.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

from dicehall.anydice.builtins import LIBRARY, BuiltIn
from dicehall.anydice.expansion import Numbers, Source, Throws, expand
from dicehall.anydice.nodes import Definition, Signature
from dicehall.anydice.settings import Settings
from dicehall.anydice.usage import Usage
from dicehall.anydice.values import EMPTY, Pool, Value, as_pool, total
from dicehall.anydice.watch import Watch

# A compiled statement gives the function's result, or None to go on.
Action: TypeAlias = Callable[[], Value | None]

# A loop that feeds dice back into themselves can double the digits of their weights at each turn.
# Past the first size they are rounded to the second, which is still finer than any float.
_MOST_EXACT_BITS, _ROUNDED_BITS = 32_768, 1_280
# What is remembered is forgotten when it comes to about this many bytes.
_MOST_REMEMBERED = 150e6
_BYTES_PER_RESULT, _BYTES_PER_VALUE = 400, 100


class Function(NamedTuple):
    definition: Definition
    usage: Usage
    body: Action
    parameters: list[int]
    # The parameters, and every other slot that the body assigns.
    slots: list[int]

    @property
    def written(self) -> str:
        names = iter(self.definition.parameters)
        return " ".join(
            [word if word.isalpha() else next(names) for word in self.definition.signature]
        )


class Machine:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.variables: list[Any] = []
        self.slots: dict[str, int] = {}
        self.functions: dict[Signature, Function | BuiltIn] = dict(LIBRARY)
        # Every definition in the program, whether or not it has been reached.
        self.declared: set[Signature] = set()
        self.settings = Settings()
        self.was_cut_short = self.has_rounded = False
        # The calls in progress, and the most that were asked for since the latest began.
        self._depth = self._deepest = 0
        # Dice are keys by identity. That is enough, as a repeated operation gives the same object.
        self._results: dict[Hashable, Any] = {}
        self._bytes_remembered = 0.0
        self._inputs: dict[Signature, list[int]] = {}

    def slot(self, name: str) -> int:
        if name not in self.slots:
            self.slots[name] = len(self.variables)
            self.variables.append(None)
        return self.slots[name]

    def define(self, function: Function) -> None:
        if self.functions.get(function.definition.signature) is not function:
            self.functions[function.definition.signature] = function
            self._inputs.clear()
            self._forget()

    def configure(self, name: str, value: Value | str) -> None:
        before, self.settings = self.settings, self.settings.changed(name, value)
        if self.settings != before:
            self._forget()

    def release(self) -> None:
        """The compiled closures form cycles, so large values would wait for the collector."""
        self.variables.clear()
        self._forget()

    def on_dice(self, operation: Callable[..., Value], *operands: Any) -> Value:
        """`operation(*operands)`, worked out only once."""
        self.watch.check()
        key = operation, *operands
        result: Value | None = self._results.get(key)
        if result is None:
            result = self._results[key] = self._admitted(operation(*operands), operands)
        return result

    def call(self, function: Function | BuiltIn, arguments: list[Any]) -> Value:
        self.watch.check()
        depth, limit = self._depth + 1, self.settings.function_depth
        if depth > self._deepest:
            self._deepest = depth
        if depth > limit:
            self.was_cut_short = True
            return EMPTY
        if isinstance(function, BuiltIn):
            if self._convert(arguments, function.types):
                return self.on_dice(self._run_built_in, function, *arguments)
            return function.evaluate(self.settings, *arguments)

        self._convert(arguments, function.definition.types)
        variables, signature = self.variables, function.definition.signature
        if (inputs := self._inputs.get(signature)) is None:
            inputs = self._inputs[signature] = self._inputs_of(function)
        key = signature, *arguments, *[variables[slot] for slot in inputs]
        # A result holds at any depth that leaves room for its own calls. One that was cut short
        # holds only at the depth where it was found.
        known: tuple[Value, int] | None = self._results.get(key)
        if known is None or depth + known[1] > limit:
            known = self._results.get((depth, key))
        if known is None:
            outer, self._deepest, self._depth = self._deepest, depth, depth
            known = (
                self._admitted(self._run(function, arguments, inputs), key),
                self._deepest - depth,
            )
            self._deepest, self._depth = outer, depth - 1
            self._results[key if depth + known[1] <= limit else (depth, key)] = known
        if depth + known[1] > self._deepest:
            self._deepest = depth + known[1]
        return known[0]

    def _convert(self, arguments: list[Any], types: str) -> bool:
        """Gives numbers and sequences the types of their parameters. True if there are dice."""
        has_dice = False
        for place, kind in enumerate(types):
            argument = arguments[place]
            if type(argument) is Pool:
                has_dice = True
            elif kind == "d":
                arguments[place], has_dice = self.on_dice(as_pool, total(argument)), True
            elif type(argument) is int:
                if kind in "sS":
                    arguments[place] = (argument,)
            elif kind in "nN":
                arguments[place] = total(argument)
        return has_dice

    def _inputs_of(self, function: Function) -> list[int]:
        """The slots of the outer variables that its result may depend on."""
        names, reached, waiting = set(function.usage.free), set(), list(function.usage.calls)
        while waiting:
            signature = waiting.pop()
            callee = self.functions.get(signature)
            if signature not in reached and isinstance(callee, Function):
                reached.add(signature)
                names |= callee.usage.free
                waiting += callee.usage.calls
        return [self.slots[name] for name in names - set(function.definition.parameters)]

    def _run(self, function: Function, arguments: list[Any], inputs: list[int]) -> Value:
        variables, slots = self.variables, function.slots
        saved = [variables[slot] for slot in slots]
        # As in AnyDice, what one run of the body assigns is still there for the next.
        may_probe = not inputs or set(inputs).isdisjoint(slots)
        types = function.definition.types
        result = self._apply(
            function.body, variables, function.parameters, arguments, types, may_probe
        )
        for slot, value in zip(slots, saved, strict=True):
            variables[slot] = value
        return result

    def _run_built_in(self, function: BuiltIn, *arguments: Value) -> Value:
        given = list(arguments)

        def body() -> Value:
            return function.evaluate(self.settings, *given)

        return self._apply(body, given, range(len(given)), arguments, function.types, True)

    def _apply(
        self,
        body: Action,
        variables: list[Any],
        slots: Sequence[int],
        arguments: Sequence[Value],
        types: str,
        may_probe: bool,
    ) -> Value:
        fixed = []
        sources: dict[int, Source] = {}
        for slot, argument, kind in zip(slots, arguments, types, strict=True):
            if not isinstance(argument, Pool) or kind not in "ns":
                variables[slot] = argument
                fixed.append((slot, argument))
            elif argument is EMPTY:
                return EMPTY
            elif kind == "n":
                sources[slot] = Numbers(argument)
            else:
                sources[slot] = Throws(argument, self.settings.highest_first, may_probe)
        result = expand(body, variables, fixed, sources, self.watch) if sources else body()
        return EMPTY if result is None else result

    def _admitted(self, result: Value, key: Sequence[object]) -> Value:
        """Makes room to remember a new result, which may have to be rounded."""
        size: float = _BYTES_PER_RESULT
        for part in (result, *key):
            if type(part) is tuple:
                size += len(part) * _BYTES_PER_VALUE
        if type(result) is Pool:
            bits = result.die.whole.bit_length()
            if bits > (2 * _ROUNDED_BITS if self.has_rounded else _MOST_EXACT_BITS):
                result = Pool(result.die.rounded(_ROUNDED_BITS), result.count)
                self.has_rounded = True
            # Its sum may be worked out later.
            size += result.die.size * result.count * (_BYTES_PER_VALUE + bits * result.count / 4)
        if self._bytes_remembered > _MOST_REMEMBERED:
            self._forget()
        self._bytes_remembered += size
        return result

    def _forget(self) -> None:
        self._results.clear()
        self._bytes_remembered = 0
