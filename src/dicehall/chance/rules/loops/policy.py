"""The best play within a loop, by policy iteration.

A policy has one option for each Decision. Its means are solved for exactly; then each Decision
takes any option that is better under those means, until none is.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from dicehall.chance.budget import TooCostlyError, spend
from dicehall.chance.rules.loops.equations import Added, Decision, means_of, moment
from dicehall.chance.rules.outcomes import Unknown


def first_best(means: Sequence[Any], sign: int) -> int:
    return means.index(max(means) if sign > 0 else min(means))


def decide(component: list[Unknown]) -> None:
    """Leaves each Decision with one part. If the best play never ends, neither will they."""
    options = {each: each.parts for each in component if type(each) is Decision}
    try:
        _iterate(component, options)
    except BaseException:
        # The equations outlast this question in its cache.
        _switch(options)
        raise


def _iterate(component: list[Unknown], options: dict[Decision, tuple[Any, ...]]) -> None:
    # Only a policy that ends has means, so the first takes the shortest way out.
    exits = _ways_out(component)
    for decision, parts in options.items():
        decision.parts = (exits.get(decision, parts[0]),)
    tried = set()
    while _ends(component):
        if (policy := tuple([decision.parts for decision in options])) in tried:
            # Two players who choose against each other can go round in a circle.
            raise TooCostlyError
        tried.add(policy)
        means, best, better = means_of(component), {}, {}
        for decision, parts in options.items():
            worths = [means[part] if part in means else moment(part, 1) for part in parts]
            place = first_best(worths, decision.sign)
            best[decision] = (parts[place],)
            if worths[place] != means[decision]:
                better[decision] = best[decision]
        if not better:
            _switch(best)
            return
        earlier = _switch(better)
        if not _ends(component):
            # Two players may each gain by passing, but not if both do. So they switch in turn.
            _switch(earlier)
            if not [each for each in better if _switch_if_ending(each, better[each], component)]:
                _switch(better)


def _switch(policy: dict[Decision, tuple[Any, ...]]) -> dict[Decision, tuple[Any, ...]]:
    """Gives what it replaced."""
    earlier = {decision: decision.parts for decision in policy}
    for decision, parts in policy.items():
        decision.parts = parts
    return earlier


def _switch_if_ending(decision: Decision, parts: tuple[Any, ...], component: list[Unknown]) -> bool:
    earlier = _switch({decision: parts})
    if not (ends := _ends(component)):
        _switch(earlier)
    return ends


def _ends(component: list[Unknown]) -> bool:
    return len(_ways_out(component)) == len(component)


def _ways_out(component: list[Unknown]) -> dict[Unknown, Any]:
    """For each equation from which the loop can end, the part that leads there soonest."""
    inside = set(component)
    ways: dict[Unknown, Any] = {}
    users = defaultdict(list)
    for equation in component:
        spend(1e-6 + 2e-7 * len(equation.parts))
        for part in equation.parts:
            if part in inside:
                users[part].append(equation)
            elif type(equation) is not Added:
                ways.setdefault(equation, part)
    for equation in (reached := list(ways)):
        for user in users[equation]:
            if user not in ways:
                ways[user] = equation
                reached.append(user)
    return ways
