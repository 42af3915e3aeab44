"""The dice of a term, a repeat, a draw or an `each`, as a pool that has not been rolled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from math import prod
from typing import Any

from dicehall.chance.budget import TooCostlyError, afford
from dicehall.chance.faces import FaceWeights, merged
from dicehall.chance.planners.compositions import compositions
from dicehall.chance.planners.distinct import distinct_sets, is_even
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.staged import StagedTerm
from dicehall.chance.planners.terms import plan_compounded
from dicehall.chance.rules.folds import Joined, Kept, Mapped, Table, values_in
from dicehall.chance.rules.lazy_pool import (
    EVERY_DIE,
    AnyPool,
    Case,
    DiceSource,
    HandKey,
    LazyPool,
    LikeDice,
    read_from,
)
from dicehall.chance.rules.outcomes import Mixer, Outcomes
from dicehall.dice.core.forms import Draw, check_draw
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.pools import ANY_DIE, Pool
from dicehall.dice.core.steps import Keep
from dicehall.dice.core.term_summary import summary_of
from dicehall.dice.errors import DiceError


def term_pool(term: Dice, dice: int) -> AnyPool:
    if summary_of(term).is_staged:
        return DiceSource((term, dice), lambda: _staged_cases(term, dice))
    source = DiceSource((term, dice), lambda: _cases(term, dice))
    keep = term.step(Keep)
    return Kept.of(source, keep) if keep else source


def repeated_pool(item: Outcomes, times: int) -> AnyPool:
    return DiceSource((item, times), lambda: [(1, [LikeDice(item.weights, times)])])


def drawn_pool(node: Draw, size: int, pool: AnyPool) -> AnyPool:
    """Its face counts are hypergeometric, where those of a throw are multinomial."""
    cards = read_from(pool, EVERY_DIE)
    try:
        check_draw(size, len(cards))
    except DiceError as error:
        raise node.blamed(error) from None
    return DiceSource((cards, +size), lambda: [(1, [_cards(cards, size)])]) if size else Pool([])


def dealt_hands(pool: AnyPool, *sizes: int) -> list[AnyPool]:
    """They must be bound together."""
    cards = read_from(pool, EVERY_DIE)
    # The hand that cannot be drawn may lie on a branch that is never taken. A sample will tell.
    if min(sizes) < 0 or sum(sizes) > len(cards):
        raise TooCostlyError

    def hand(size: int) -> AnyPool:
        group = _cards(cards, size)._replace(shares_deck=True)
        return DiceSource(HandKey(cards, +size), lambda: [(1, [group])]) if size else Pool([])

    return list(map(hand, sizes))


def _cards(cards: Pool, size: int) -> LikeDice:
    return LikeDice(Counter(cards.values), +size, is_distinct=True)


def each_of(
    pool: Any,
    odds_for: Callable[[Any], Outcomes],
    reads_die: bool,
    rolls_dice: bool,
    bind: Callable[..., Any],
) -> Any:
    """`pool` is an outcome, and `odds_for` gives the odds of the result for a die's value."""
    if isinstance(pool, DiceSource) and pool.is_free and (mixed := _each_face(pool, odds_for)):
        return mixed

    def each(pool: AnyPool) -> AnyPool:
        if not reads_die:
            dice = read_from(pool, ANY_DIE)
            return repeated_pool(odds_for(None), dice) if dice else Pool([])
        if isinstance(pool, LazyPool) and not rolls_dice:
            # A fault counts only if some die can have that value, which listing them will show.
            with suppress(DiceError):
                results = [(v, next(iter(odds_for(v).weights))) for v in values_in(pool)]
                return Mapped.of(pool, Table(tuple(results)))
        parts = [repeated_pool(odds_for(v), n) for v, n in Counter(pool.values).items()]
        return reduce(Joined.of, parts) if parts else Pool([])

    return bind([pool], each)


def _each_face(source: DiceSource, odds_for: Callable[[Any], Outcomes]) -> DiceSource | None:
    """Independent dice that nothing else reads become other dice, with the results as faces."""
    cases = source.cases()
    if any(group.is_distinct for _, groups in cases for group in groups):
        return None
    odds = {value: odds_for(value) for value in values_in(source)}

    def changed(group: LikeDice) -> LikeDice:
        mixer = Mixer()
        for value, weight in group.faces.items():
            mixer.add(odds[value], weight)
        return LikeDice(Outcomes.of(mixer.mixed()).weights, group.dice)

    results = [(weight, [changed(g) for g in groups if g.dice]) for weight, groups in cases]
    key = (source.key, tuple((value, *each.weights.items()) for value, each in odds.items()))
    return DiceSource(key, lambda: results)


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
