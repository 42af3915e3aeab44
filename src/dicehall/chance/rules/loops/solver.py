"""Solving equations, one strongly connected component at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from math import isinf
from typing import Any

from flint import fmpq

from dicehall.chance.budget import TooCostlyError, spend
from dicehall.chance.rules.loops.equations import (
    Added,
    Applied,
    Call,
    Decision,
    Endless,
    Scaled,
    Unending,
    bounds_of,
    inner_first,
    means_of,
    moment,
    shares,
    solution_of,
    squares_of,
)
from dicehall.chance.rules.loops.linear import CONSTANT, ONE, Form, as_weights, form_of, solved
from dicehall.chance.rules.loops.policy import decide, first_best
from dicehall.chance.rules.outcomes import Conditioned, Mixer, Mixture, Outcomes, Unknown, mixed
from dicehall.dice.errors import DiceError

# A loop that changes its own result is solved value by value, if it has no more values than this.
_MOST_VALUES = 1_000
_SERIALS = count()


class StillOpenError(TooCostlyError):
    """The result rests on a call that is waiting for it."""


def solve(outcome: Any) -> Any:
    """A bare value, Outcomes, or an Unknown whose solution is Endless.

    Raises DiceError if it may never end.
    """
    if not isinstance(outcome, Unknown):
        return outcome
    if outcome.solution is None:
        _solve_all(outcome)
    found = outcome.solution
    if type(found) is Unending:
        raise DiceError(_never_ending(found))
    return outcome if type(found) is Endless else found


def _never_ending(found: Unending) -> str:
    if not found.ends:
        return f"this never ends: {found.name} calls itself for ever"
    chance = 1 - found.ends
    exactly = f"{chance}, or " if chance.q < 10_000 else ""
    return (
        f"this may never end: the chance that {found.name} calls itself for ever is "
        f"{exactly}{100 * (int(chance.p) / int(chance.q)):.4g}%"
    )


def _solve_all(root: Unknown) -> None:
    """Tarjan's algorithm, on a stack of its own since calls may be thousands deep."""
    places: dict[Unknown, int] = {}
    earliest: dict[Unknown, int] = {}
    waiting: list[Unknown] = []
    path: list[tuple[Unknown, Iterator[Any]]] = []

    def visit(equation: Unknown) -> None:
        if equation.is_open:
            raise StillOpenError
        if type(equation) is Call and not equation.parts:
            equation.body(equation)
        spend(2e-5 + 1.5e-6 * len(equation.parts))
        places[equation] = earliest[equation] = len(waiting)
        waiting.append(equation)
        path.append((equation, iter(equation.parts)))

    visit(root)
    while path:
        equation, parts = path[-1]
        for part in parts:
            if isinstance(part, Unknown) and part.solution is None:
                if part not in places:
                    visit(part)
                    break
                earliest[equation] = min(earliest[equation], places[part])
        else:
            path.pop()
            if earliest[equation] < places[equation]:
                earliest[path[-1][0]] = min(earliest[path[-1][0]], earliest[equation])
            else:
                # Parts mostly come after their users, and are best worked out before them.
                _solve_component(waiting[places[equation] :][::-1])
                del waiting[places[equation] :]


def _solve_component(component: list[Unknown]) -> None:
    inside = set(component)
    outside = [solution_of(p) for e in component for p in e.parts if p not in inside]
    is_cycle = len(component) > 1 or len(outside) < len(component[0].parts)
    kinds, solutions = set(map(type, component)), set(map(type, outside))
    if is_cycle and any(type(e) is Added and inside.issuperset(e.parts) for e in component):
        # Two calls for one make a branching process, whose chances are not rational.
        raise TooCostlyError
    if any(type(each) is Decision and len(each.parts) > 1 for each in component):
        if Unending in solutions:
            # An option that may never end has no mean to judge it by.
            found = dict.fromkeys(component, next(s for s in outside if type(s) is Unending))
        else:
            return _solve_choices(component, is_cycle)
    elif Unending in solutions or not _has_exit(component, inside, is_cycle):
        found = _unending(component, is_cycle, outside)
    else:
        for equation in component:
            equation.is_open = True
        try:
            if not is_cycle and (Applied in kinds or Endless not in solutions):
                found = {component[0]: _combined(component[0])}
            elif Endless not in solutions and kinds <= {Call, Mixture, Decision}:
                found = _absorbed(component)
            else:
                found = _changing(component, is_cycle, kinds, Endless in solutions)
        finally:
            for equation in component:
                equation.is_open = False
    for equation, solution in found.items():
        equation.solution = solution
    return None


def _solve_choices(component: list[Unknown], is_cycle: bool) -> None:
    if not is_cycle:
        decision: Any = component[0]
        means = [moment(part, 1) for part in decision.parts]
        decision.parts = (decision.parts[first_best(means, decision.sign)],)
    elif any(type(e) is Applied or abs(getattr(e, "factor", 1)) > 1 for e in component):
        raise TooCostlyError
    else:
        decide(component)
    for equation in component:
        if equation.solution is None:
            _solve_all(equation)


def _has_exit(component: list[Unknown], inside: set[Unknown], is_cycle: bool) -> bool:
    return not is_cycle or any(
        type(equation) is Mixture and not inside.issuperset(equation.parts)
        for equation in component
    )


def _unending(component: list[Unknown], is_cycle: bool, outside: list[Any]) -> dict[Unknown, Any]:
    inside = set(component)
    if not _has_exit(component, inside, is_cycle):
        name = next(each.name for each in reversed(component) if type(each) is Call)
        name += ", with the best play," * any(type(each) is Decision for each in component)
        return dict.fromkeys(component, Unending(fmpq(), name))

    def ends(part: Any) -> fmpq:
        return found.ends if type(found := solution_of(part)) is Unending else ONE

    def row(equation: Unknown) -> Form:
        terms = shares(equation)
        if type(equation) is Added:
            first, second = inner_first(equation, inside)
            terms = [(first, ends(second))]
        return form_of((p, c) if p in inside else (CONSTANT, c * ends(p)) for p, c in terms)

    name = next(each.name for each in outside if type(each) is Unending)
    forms = solved({equation: row(equation) for equation in component})
    return {equation: Unending(form[CONSTANT], name) for equation, form in forms.items()}


def _combined(equation: Unknown) -> Any:
    """Of an equation whose parts are solved, and finite."""
    parts = list(map(solution_of, equation.parts))
    if type(equation) is Added:
        return Outcomes.of(parts[0]).plus(Outcomes.of(parts[1]))
    if type(equation) is Mixture:
        cases = zip(parts, equation.weights.values(), strict=True)
    elif type(parts[0]) is Endless:
        raise TooCostlyError
    elif isinstance(equation, Scaled | Applied):
        values = Outcomes.of(parts[0]).weights
        cases = zip([_image(equation, value) for value in values], values.values(), strict=True)
    else:
        return parts[0]
    mixer = Mixer()
    for outcome, weight in cases:
        mixer.add(outcome, weight)
    return mixer.mixed()


def _image(equation: Scaled | Applied, value: Any) -> Any:
    """What one value of its part becomes."""
    spend(3e-6)
    if isinstance(equation, Scaled):
        return value * equation.factor
    outcome = solve(equation.function(value))
    if isinstance(outcome, Unknown | Conditioned):
        raise TooCostlyError
    return outcome


def _absorbed(component: list[Unknown]) -> dict[Unknown, Any]:
    """A loop that hands its result on unchanged is a Markov chain, and ends at one of its exits."""
    inside = set(component)
    system = {
        equation: form_of((p if p in inside else solution_of(p), c) for p, c in shares(equation))
        for equation in component
        if type(equation) is Mixture or equation.parts[0] in inside
    }
    found: dict[Unknown, Any] = {}
    for equation, form in solved(system).items():
        if type(equation) is Mixture:
            outcome = mixed(as_weights(form)[0])
            found[equation] = outcome.reduced() if type(outcome) is Outcomes else outcome
    for equation in component:
        same = equation
        while same not in found:
            same = same.parts[0]
        found[equation] = found[same]
    return found


def _changing(
    component: list[Unknown], is_cycle: bool, kinds: set[type], has_endless_part: bool
) -> dict[Unknown, Any]:
    """For a loop that changes its own result, and for what uses results without end."""
    low, high = (0, 0) if Applied in kinds else bounds_of(component, is_cycle)
    is_one_way = isinf(low) != isinf(high)
    if not (has_endless_part or is_one_way) and (found := _value_by_value(component)):
        return found
    if Applied in kinds or (is_cycle and any(abs(getattr(e, "factor", 1)) > 1 for e in component)):
        raise TooCostlyError
    means, serial = means_of(component), next(_SERIALS)
    squares = squares_of(component, means)
    if not (isinf(low) or isinf(high)):
        raise TooCostlyError
    return {e: Endless((means[e], squares[e]), low, high, component, serial) for e in component}


def _value_by_value(component: list[Unknown]) -> dict[Unknown, Any] | None:
    """With a variable for the chance of each value of each equation. None if they do not end."""
    inside = set(component)
    users: dict[Unknown, list[tuple[Unknown, fmpq]]] = {equation: [] for equation in component}
    system: dict[tuple[Unknown, Any], Form] = {}
    reached: list[tuple[Unknown, Any]] = []
    values = set()

    def feed(equation: Unknown, outcome: Any, symbol: Any, share: fmpq) -> None:
        tally = Outcomes.of(outcome)
        spend(3e-6 * (1 + len(tally.weights)))
        for value, weight in tally.weights.items():
            if (variable := (equation, value)) not in system:
                system[variable] = {}
                reached.append(variable)
                values.add(value)
            row = system[variable]
            row[symbol] = row.get(symbol, 0) + share * fmpq(weight, tally.whole)

    for equation in component:
        is_sum = type(equation) is Added
        for part, share in (
            [(inner_first(equation, inside)[0], ONE)] if is_sum else shares(equation)
        ):
            if part in inside:
                users[part].append((equation, share))
            else:
                feed(equation, solution_of(part), CONSTANT, share)
    most = len(values) + _MOST_VALUES
    for variable in reached:
        part, value = variable
        if len(values) > most:
            return None
        for user, share in users[part]:
            outcome = _image(user, value) if isinstance(user, Scaled | Applied) else value
            if type(user) is Added:
                step = solution_of(inner_first(user, inside)[1])
                outcome = Outcomes.of(value).plus(Outcomes.of(step))
            feed(user, outcome, variable, share)
    chances: dict[Unknown, Form] = {equation: {} for equation in component}
    for (equation, value), form in solved(system).items():
        chances[equation][value] = form[CONSTANT]
    return {equation: mixed(as_weights(form)[0]) for equation, form in chances.items()}
