"""A term in the usual order, as the odds see it. `PLANNERS` says what each step does to it."""

from collections.abc import Callable
from math import gcd
from typing import Any

from dicehall.chance.faces import FaceWeights, merged, scored
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.steps import Bound, Count, Explode, Keep, Reroll, Step, Unique


class Recipe:
    """`faces` weights a die's values. `boom` has those that explode, and `stop` the rest."""

    explode: Explode | None = None
    keep: Keep | None = None
    count: Count | None = None
    is_distinct = False
    # How many dice each one becomes, where every face explodes.
    multiple = 1

    def __init__(self, term: Dice) -> None:
        self.top = term.face_ends[1]
        if isinstance(term.faces, range):
            self.faces = dict.fromkeys(term.faces, 1)
        else:
            self.faces = merged(zip(term.faces, term.weights or [1] * len(term.faces), strict=True))
        self.boom: FaceWeights = {}
        for step in term.steps:
            if not step.is_cosmetic:
                PLANNERS[type(step)](self, step)

    @property
    def stop(self) -> FaceWeights:
        return {value: weight for value, weight in self.faces.items() if value not in self.boom}

    def score(self, value: int) -> int:
        return self.count(value) if self.count else value

    def scored(self, faces: FaceWeights) -> FaceWeights:
        return scored(faces, self.count) if self.count else faces

    def ranks(self, dice: int) -> tuple[int, int]:
        return self.keep.ranks(dice) if self.keep else (0, dice)


def _reroll(recipe: Recipe, step: Reroll) -> None:
    until_clear, once = step.faces
    clear = {value: weight for value, weight in recipe.faces.items() if value not in until_clear}
    whole, again = sum(clear.values()), sum(w for value, w in clear.items() if value in once)
    # A face stands on the first draw, or comes up on the second after any `ro` face.
    weights = {value: w * (again + whole * (value not in once)) for value, w in clear.items()}
    common = gcd(*weights.values())
    recipe.faces = {value: weight // common for value, weight in weights.items()}


def _bound(recipe: Recipe, step: Bound) -> None:
    recipe.faces = scored(recipe.faces, step)


def _unique(recipe: Recipe, step: Unique) -> None:
    recipe.is_distinct = True


def _explode(recipe: Recipe, step: Explode) -> None:
    explodes = step.faces(recipe.top)
    boom = {value: weight for value, weight in recipe.faces.items() if value in explodes}
    if len(boom) == len(recipe.faces) and not recipe.is_distinct:
        recipe.multiple = 1 + step.depth
    elif boom:
        recipe.explode, recipe.boom = step, boom


def _keep(recipe: Recipe, step: Keep) -> None:
    recipe.keep = step


def _count(recipe: Recipe, step: Count) -> None:
    recipe.count = step


PLANNERS: dict[type[Step], Callable[[Recipe, Any], None]] = {
    Reroll: _reroll,
    Bound: _bound,
    Unique: _unique,
    Explode: _explode,
    Keep: _keep,
    Count: _count,
}
