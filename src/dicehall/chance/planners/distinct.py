"""Dice that all differ."""

from fractions import Fraction
from math import comb, lcm

from dicehall.chance.budget import TooCostlyError, afford, spend
from dicehall.chance.faces import FaceWeights, merged
from dicehall.chance.plan import CALL, Plan, Shape
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.weights import CERTAIN, NOTHING, Weights

_MOST_SETS = 50_000


def is_even(faces: FaceWeights) -> bool:
    """With equal weights every set of values is as likely as any other."""
    return len(set(faces.values())) == 1


def plan_distinct(recipe: Recipe, dice: int) -> Plan:
    if recipe.explode:
        raise TooCostlyError
    faces, (start, stop) = recipe.faces, recipe.ranks(dice)
    if not is_even(faces):
        sets = distinct_sets(faces, dice).items()
        return Plan.known(merged((sum(map(recipe.score, s[start:stop])), w) for s, w in sets))

    def run() -> Weights:
        # The kept totals so far, by how many of the lower values were taken.
        taken = [CERTAIN] + [NOTHING] * dice
        for place, value in enumerate(sorted(faces)):
            for rank in reversed(range(max(0, dice - len(faces) + place), min(place + 1, dice))):
                taken[rank + 1] += taken[rank].shifted(recipe.score(value) * (start <= rank < stop))
        return taken[dice]

    bits = comb(len(faces), dice).bit_length()
    shape = Shape.of(recipe.scored(faces)).repeated(stop - start)._replace(bits=bits)
    return Plan(shape, dice * (len(faces) - dice + 1) * (CALL + shape.pass_seconds), run)


def distinct_sets(faces: FaceWeights, dice: int) -> dict[tuple[int, ...], int]:
    """The weight of each set of values, lowest first."""
    if comb(len(faces), min(dice, len(faces) // 2)) > _MOST_SETS:
        raise TooCostlyError
    sets: dict[tuple[int, ...], Fraction] = {(): Fraction(1)}
    for _ in range(dice):
        following: dict[tuple[int, ...], Fraction] = {}
        for taken, chance in sets.items():
            spend(5e-6 * len(faces))
            left = {value: weight for value, weight in faces.items() if value not in taken}
            whole = sum(left.values())
            for value, weight in left.items():
                more = tuple(sorted((*taken, value)))
                following[more] = following.get(more, 0) + chance * weight / whole
        sets = following
    whole = 1
    for chance in sets.values():
        afford()
        whole = lcm(whole, chance.denominator)
    if len(sets) * whole.bit_length() > 1e9:
        raise TooCostlyError
    return {taken: int(chance * whole) for taken, chance in sets.items()}
