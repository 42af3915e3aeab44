"""Whether the cap on explosions shows in a roll's figures.

Nearly every roll is cleared by its chance of reaching the cap. The rest are worked out again under
a higher cap, and the two answers are compared as closely as they are printed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import exp, fsum, lgamma, log, sqrt
from typing import TypeVar

from dicehall.chance.odds import Answer, FieldOdds, Moments, Odds, leaves
from dicehall.chance.planners.recipe import Recipe
from dicehall.dice.core.extent import range_of
from dicehall.dice.core.nodes import Dice, Node, walk
from dicehall.dice.core.stages import PickedExplode
from dicehall.dice.core.steps import DICE_PER_CAP, Explode, Step
from dicehall.dice.core.term_summary import summary_of

# How many times as high the second cap is.
_LIFT = 4
# Half of the last printed digit of a probability.
_PRINTED = 5e-5
# With no second answer to compare, these chances of reaching the cap are taken to show.
SHOWS_IF_EXACT, SHOWS_IN_A_SAMPLE = 1e-6, 1e-3

_Node = TypeVar("_Node", bound=Node)


def cap_chance(term: Dice, fewest: int, most: int) -> float:
    """About the most that a term of so many dice is likely to reach its cap."""
    if not any(map(_has_cap, term.steps)):
        return 0
    # The cap grows by whole steps, and is tightest just before each.
    fullest = max(fewest, most // DICE_PER_CAP * DICE_PER_CAP)
    return max(_chance(term, dice) for dice in {most, fullest})


def tree_cap_chance(tree: Node) -> float:
    """The same for a plain tree."""
    terms = [n for n in walk(tree) if isinstance(n, Dice) and any(map(_has_cap, n.steps))]
    return sum(cap_chance(term, *range_of(term.quantity).ends) for term in terms)


def _has_cap(step: Step) -> bool:
    if isinstance(step, PickedExplode):
        return not (step.once or step.budget)
    return isinstance(step, Explode) and step.is_capped


@lru_cache(maxsize=1024)
def _chance(term: Dice, dice: int) -> float:
    faces = Recipe(term.but(steps=tuple(summary_of(term).on_draw))).faces
    chance = 0.0
    explodes: Callable[[int], bool]
    for step in filter(_has_cap, term.steps if dice > 0 else ()):
        if isinstance(step, PickedExplode):
            explodes, depth, cap = step.picks.matches, 0, step.most_draws(dice)
            chance += step.picks.has_ranks
        elif isinstance(step, Explode):
            explodes = step.faces(term.face_ends[1]).__contains__
            depth, cap = step.depth, step.most_extra(dice)
        each = sum(w for value, w in faces.items() if explodes(value)) / sum(faces.values())
        chance += dice * each ** (depth + 1) if depth else _more_than(cap, dice + cap, each)
    return min(chance, 1)


def _more_than(hits: int, tries: int, chance: float) -> float:
    """The upper tail of a binomial distribution."""
    if chance in (0, 1):
        return chance
    hit, miss, orders = log(chance), log(1 - chance), lgamma(tries + 1)
    return fsum(
        exp(orders - lgamma(k + 1) - lgamma(tries - k + 1) + k * hit + (tries - k) * miss)
        for k in range(hits + 1, tries + 1)
    )


def lifted(tree: _Node) -> _Node:
    """The same dice under the higher cap."""
    tree = tree.over([lifted(child) for child in tree.children()])
    if not isinstance(tree, Dice):
        return tree
    return tree.but(steps=tuple(_lifted(step) if _has_cap(step) else step for step in tree.steps))


def _lifted(step: Step) -> Step:
    if isinstance(step, Explode) and step.depth:
        return step.but(depth=step.depth * _LIFT)
    return step.but(caps=_LIFT)


def may_show(chance: float, span: int) -> bool:
    """Whether so rare a change could move the variance of totals that lie within `span`."""
    return chance * (span + 1) ** 2 > _PRINTED / 50


def may_move(answer: Answer, chance: float) -> bool:
    return bool(chance) and any(
        may_show(chance, odds.totals[-1] - odds.totals[0])
        # A long shot is printed as "1 in ...", or as 0% if it lies beyond the cap.
        or (odds.chance is not None and odds.chance * _PRINTED < chance)
        or (len(odds.totals) == 1 and odds.is_truth)
        for odds in _every_odds(answer)
    )


def moments_differ(ours: Moments, theirs: Moments) -> bool:
    def printed(moments: Moments) -> list[Fraction]:
        figures = moments.mean, Fraction(sqrt(moments.variance))
        return [round(figure, 4 if abs(figure) < 1000 else 2) for figure in figures]

    return printed(ours) != printed(theirs)


def compared(answer: Answer, higher: Answer, chance: float) -> Answer:
    """`answer`, marked where the `higher` cap, which is reached with this chance, changes it."""

    def mark(ours: FieldOdds, theirs: FieldOdds) -> FieldOdds:
        if isinstance(ours, dict) and isinstance(theirs, dict):
            return {name: mark(ours[name], theirs[name]) for name in ours}
        assert isinstance(ours, Odds) and isinstance(theirs, Odds)
        if not _differ(ours, theirs):
            return ours
        is_known = not (ours.words or ours.is_truth or may_show(chance, theirs.totals[-1]))
        return ours.but(capped=True, uncapped_mean=theirs.moments.mean if is_known else None)

    # A repeated roll keeps the very same odds each time.
    pairs = {
        id(ours): (ours, theirs) for (_, ours), (_, theirs) in zip(answer, higher, strict=True)
    }
    marks = {key: mark(*pair) for key, pair in pairs.items()}
    return [(text, marks[id(odds)]) for text, odds in answer]


def marked(answer: Answer) -> Answer:
    def mark(odds: FieldOdds) -> FieldOdds:
        if isinstance(odds, Odds):
            return odds.but(capped=True)
        return {name: mark(inner) for name, inner in odds.items()}

    marks = {key: mark(odds) for key, odds in {id(odds): odds for _, odds in answer}.items()}
    return [(text, marks[id(odds)]) for text, odds in answer]


def _differ(ours: Odds, theirs: Odds) -> bool:
    if ours.is_truth and ours.totals != theirs.totals:
        return True
    if not (ours.words or ours.is_truth) and moments_differ(ours.moments, theirs.moments):
        return True
    a, b = float(ours.chance or 0), float(theirs.chance or 0)
    if abs(a - b) > min(_PRINTED, max(a, b) / 1000):
        return True
    first, second = _chances(ours), _chances(theirs)
    moved = fsum(abs(first.get(each, 0) - second.get(each, 0)) for each in first.keys() | second)
    return moved / 2 > _PRINTED


def _chances(odds: Odds) -> dict[int | str, float]:
    whole = odds.whole
    return {odds.words[t] if odds.words else t: weight / whole for t, weight in odds.weighted()}


def _every_odds(answer: Answer) -> Iterator[Odds]:
    return (odds for _, fields in answer for _, odds in leaves(fields))
