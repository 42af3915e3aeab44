"""The dice of a term, or of a repeat, as a pool that has not been rolled."""

from __future__ import annotations

from math import prod

from dicehall.chance.budget import TooCostlyError, afford
from dicehall.chance.faces import FaceWeights, merged
from dicehall.chance.planners.compositions import compositions
from dicehall.chance.planners.distinct import distinct_sets, is_even
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.staged import StagedTerm
from dicehall.chance.planners.terms import plan_compounded
from dicehall.chance.rules.folds import Kept
from dicehall.chance.rules.lazy_pool import AnyPool, Case, DiceSource, LikeDice
from dicehall.chance.rules.outcomes import Outcomes
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.steps import Keep
from dicehall.dice.core.term_summary import summary_of


def term_pool(term: Dice, dice: int) -> AnyPool:
    if summary_of(term).is_staged:
        return DiceSource((term, dice), lambda: _staged_cases(term, dice))
    source = DiceSource((term, dice), lambda: _cases(term, dice))
    keep = term.step(Keep)
    return Kept.of(source, keep) if keep else source


def repeated_pool(item: Outcomes, times: int) -> AnyPool:
    return DiceSource((item, times), lambda: [(1, [LikeDice(item.weights, times)])])


def _staged_cases(term: Dice, dice: int) -> list[Case]:
    return [
        (weight, [LikeDice(*group) for group in groups] or [LikeDice({0: 1}, 0)])
        for weight, groups in StagedTerm(term).pools(dice)
    ]


def _cases(term: Dice, dice: int) -> list[Case]:
    recipe = Recipe(term)
    faces, explode, dice = recipe.faces, recipe.explode, dice * recipe.multiple

    def named(faces: FaceWeights) -> dict[int | str, int]:
        return merged((term.words[v] if term.words else v, w) for v, w in faces.items())

    if recipe.is_distinct and dice:
        if explode:
            raise TooCostlyError
        if is_even(faces):
            return [(1, [LikeDice(dict.fromkeys(named(faces), 1), dice, is_distinct=True)])]
        sets = distinct_sets(faces, dice).items()
        return [(weight, [LikeDice(named({v: 1}), 1) for v in values]) for values, weight in sets]
    if not explode or not dice:
        return [(1, [LikeDice(named(faces), dice)])]
    if explode.merges:
        return [(1, [LikeDice(Outcomes.run(plan_compounded(recipe, explode)).weights, dice)])]
    kinds, listed = compositions(recipe, explode, dice)
    whole, longest = sum(faces.values()), dice + explode.most_extra(dice)
    weights, cases = [sum(kind.values()) for kind in kinds], []
    for counts, orders in listed:
        afford()
        weight = orders * prod(map(pow, weights, counts)) * whole ** (longest - sum(counts))
        cases.append((weight, [LikeDice(k, n) for k, n in zip(kinds, counts, strict=True) if n]))
    return cases
