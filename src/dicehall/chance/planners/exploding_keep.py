"""Keeps and drops in a pool whose extra dice compete for them."""

from collections import defaultdict
from functools import cache, reduce
from math import log2
from typing import NamedTuple

from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, afford
from dicehall.chance.faces import FaceWeights
from dicehall.chance.plan import LOOP, Plan
from dicehall.chance.planners.compositions import compositions, count_compositions
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.sweep import Group, plan_sweep
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.weights import NOTHING, Weights
from dicehall.dice.core.steps import Explode


class Part(NamedTuple):
    """Kinds of die whose values interleave: (kind, count) pairs, and the ranks kept among them."""

    members: tuple[tuple[int, int], ...]
    start: int
    stop: int


def plan_exploding_keep(recipe: Recipe, explode: Explode, dice: int) -> Plan:
    kinds, listed = compositions(recipe, explode, dice)
    whole, longest = sum(recipe.faces.values()), dice + explode.most_extra(dice)
    bits, score = longest * log2(whole), recipe.score
    listing_seconds = count_compositions(explode, dice) * (3e-5 + bits**1.5 * 2e-10)
    if listing_seconds > MAX_SECONDS / 10:
        raise TooCostlyError

    # Many compositions keep the same dice, and differ only in their weight.
    cases: dict[tuple[Part, ...], int] = defaultdict(int)
    divider = _Divider(kinds)
    for counts, orders in listed:
        parts, factor = divider.divide(counts, *recipe.ranks(sum(counts)))
        cases[parts] += orders * factor * whole ** (longest - sum(counts))

    spent = listing_seconds

    @cache
    def planned(part: Part) -> Plan:
        nonlocal spent
        groups = [Group(kinds[kind], count) for kind, count in part.members]
        if len(groups) == 1:
            plan = plan_window(groups[0].faces, score, groups[0].dice, part.start, part.stop)
        else:
            plan = plan_sweep(groups, score, part.start, part.stop)
        # Planning goes over every face too, which counts when it is done for many sizes of pool.
        spent += plan.seconds + 8 * LOOP * sum(len(group.faces) for group in groups)
        afford(spent)
        # Its cost is counted once, here, however many cases share it.
        return Plan(plan.shape, 0, cache(plan.run))

    plans = [
        (reduce(Plan.plus, map(planned, parts), Plan.known({0: 1})), weight)
        for parts, weight in cases.items()
    ]
    shape = reduce(lambda a, b: a.either(b), (plan.shape for plan, _ in plans))._replace(bits=bits)
    seconds = spent + sum(plan.seconds for plan, _ in plans)
    seconds += len(plans) * shape.pass_seconds * (2 + bits / 2000)

    def run() -> Weights:
        return sum((plan.run().weighted(weight) for plan, weight in plans), NOTHING)

    return Plan(shape, seconds, run)


class _Divider:
    """Splits a composition where its kinds do not overlap, since the ranks then split too."""

    def __init__(self, kinds: list[FaceWeights]) -> None:
        self._weights = [sum(faces.values()) for faces in kinds]
        self._is_fixed = [len(faces) == 1 for faces in kinds]
        self._spans = sorted((min(faces), max(faces), kind) for kind, faces in enumerate(kinds))

    def divide(
        self, counts: tuple[int, ...], start: int, stop: int
    ) -> tuple[tuple[Part, ...], int]:
        """The parts that hold kept dice, and the weight of the dice that they leave out."""
        parts, factor, first = [], 1, 0
        for members in self._clusters(counts):
            size = sum(count for _, count in members)
            low, high = max(start - first, 0), min(stop - first, size)
            first += size
            needed = []
            for kind, count in members:
                enough = count if low < high else 0
                if enough and self._is_fixed[kind]:
                    # Equal dice beyond the last kept rank, from either end, change nothing.
                    enough = min(count, size - low, high)
                    if enough == size - low < count:
                        low, high = low - (count - enough), high - (count - enough)
                    size -= count - enough
                factor *= self._weights[kind] ** (count - enough)
                needed += [(kind, enough)] if enough else []
            if needed:
                parts.append(Part(tuple(needed), low, high))
        return tuple(parts), factor

    def _clusters(self, counts: tuple[int, ...]) -> list[list[tuple[int, int]]]:
        clusters: list[list[tuple[int, int]]] = []
        reach = 0
        for low, high, kind in self._spans:
            if counts[kind]:
                if not clusters or low >= reach:
                    clusters.append([])
                    reach = high
                clusters[-1].append((kind, counts[kind]))
                reach = max(reach, high)
        return clusters
