"""The equations that a loop is made of, and what they say of its moments.

Each is linear in the odds of any one of its parts, so a cycle of them is a linear system.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from math import inf
from typing import Any, NamedTuple

from flint import fmpq

from dicehall.chance.budget import spend
from dicehall.chance.rules.loops.linear import CONSTANT, ONE, Form, form_of, solved
from dicehall.chance.rules.outcomes import Mixture, Outcomes, Unknown


class Call(Unknown):
    """A call whose result was needed before it was known. `body` works out its one part."""

    def __init__(self, name: str, depth: int, body: Callable[[Call], Any]) -> None:
        self.name = name
        self.depth = depth
        self.body = body


class Added(Unknown):
    """The sum of two independent parts."""


class Scaled(Unknown):
    def __init__(self, part: Unknown, factor: int) -> None:
        super().__init__(part)
        self.factor = factor


class Applied(Unknown):
    """Any other use of its part. `function` takes that part's value, and gives an outcome."""

    def __init__(self, part: Unknown, function: Callable[[Any], Any]) -> None:
        super().__init__(part)
        self.function = function


class Decision(Unknown):
    """The first part with the highest mean times `sign`. Once decided, that is its only part."""

    def __init__(self, options: Sequence[Any], sign: int) -> None:
        super().__init__(*options)
        self.sign = sign


class Endless(NamedTuple):
    """The solution for a number with results without end, beyond `low`, or `high`, or both.

    `component` has the equations that were solved with it, and `serial` says when.
    """

    moments: tuple[fmpq, fmpq]
    low: float
    high: float
    component: list[Unknown]
    serial: int


class Unending(NamedTuple):
    """The solution for what may never end: the chance that it does end, and the call to blame."""

    ends: fmpq
    name: str


def solution_of(outcome: Any) -> Any:
    return outcome.solution if isinstance(outcome, Unknown) else outcome


def moment(outcome: Any, power: int) -> Any:
    """The mean of the first or second power of a number that is solved."""
    found = solution_of(outcome)
    if type(found) is Endless:
        return found.moments[power - 1]
    return found.moment(power) if type(found) is Outcomes else found**power


def bounds(outcome: Any) -> tuple[float, float]:
    found = solution_of(outcome)
    if type(found) is Endless:
        return found.low, found.high
    return (min(found.weights), max(found.weights)) if type(found) is Outcomes else (found, found)


def shares(equation: Unknown) -> list[tuple[Any, fmpq]]:
    """The parts of a Mixture with their chances; of a Call or a Decision, the one."""
    if type(equation) is not Mixture:
        return [(equation.parts[0], ONE)]
    spend(1e-6 * len(equation.parts))
    return [(part, fmpq(weight, equation.whole)) for part, weight in equation.weights.items()]


def inner_first(equation: Unknown, inside: Collection[Any]) -> tuple[Any, Any]:
    """The parts of a sum, with the one that is `inside` the loop first."""
    first, second = equation.parts
    return (second, first) if second in inside else (first, second)


def means_of(component: Sequence[Unknown]) -> dict[Any, fmpq]:
    """For equations whose other parts are solved. An open Decision takes its first part."""
    return _moments(component, 1, {})


def squares_of(component: Sequence[Unknown], means: dict[Any, fmpq]) -> dict[Any, fmpq]:
    return _moments(component, 2, means)


def _moments(component: Sequence[Unknown], power: int, means: dict[Any, fmpq]) -> dict[Any, fmpq]:
    inside = set(component)

    def row(equation: Unknown) -> Form:
        spend(1e-5 + 2e-6 * len(equation.parts))
        constant = fmpq()
        if type(equation) is Scaled:
            terms = [(equation.parts[0], fmpq(equation.factor**power))]
        elif type(equation) is Added:
            terms = [(part, ONE) for part in equation.parts]
            if power == 2:
                first, second = [means[p] if p in inside else moment(p, 1) for p in equation.parts]
                constant += 2 * first * second
        else:
            terms = shares(equation)
        constant += sum([c * moment(part, power) for part, c in terms if part not in inside])
        return form_of([(part, c) for part, c in terms if part in inside]) | {CONSTANT: constant}

    found = solved({equation: row(equation) for equation in component})
    return {equation: form[CONSTANT] for equation, form in found.items()}


def bounds_of(component: Sequence[Unknown], is_cycle: bool) -> tuple[float, float]:
    """Bounds on every result of some equations, which are infinite where a cycle can pass them."""
    inside, first = set(component), component[0]
    if not is_cycle and type(first) is Scaled:
        low, high = sorted([end * first.factor for end in bounds(first.parts[0])])
        return low, high
    outside = [(e, bounds(part)) for e in component for part in e.parts if part not in inside]
    steps = [ends for equation, ends in outside if type(equation) is Added]
    if steps and not is_cycle:
        return steps[0][0] + steps[1][0], steps[0][1] + steps[1][1]
    if any(type(equation) is Scaled for equation in component):
        return -inf, inf
    exits = [ends for equation, ends in outside if type(equation) is not Added]
    return (
        -inf if any(low < 0 for low, _ in steps) else min([low for low, _ in exits]),
        inf if any(high > 0 for _, high in steps) else max([high for _, high in exits]),
    )
