"""The weights of a single die's values, after its rerolls and bounds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from math import gcd
from typing import TypeAlias

from dicehall.dice.rules import DieRules

Faces: TypeAlias = dict[int, int]
Score: TypeAlias = Callable[[int], int]


def merged(pairs: Iterable[tuple[int, int]]) -> Faces:
    faces: Faces = defaultdict(int)
    for value, weight in pairs:
        faces[value] += weight
    return dict(faces)


def faces_of(rules: DieRules) -> Faces:
    common = gcd(*(run.weight for run in rules.runs))
    return merged(
        (value, run.weight // common)
        for run in rules.runs
        for value in range(run.low, run.high + 1)
    )


def split(faces: Faces, rules: DieRules) -> tuple[Faces, Faces]:
    """The values that stop, and those that explode."""
    explodes = rules.explodes
    boom = (
        {value: weight for value, weight in faces.items() if value in explodes} if explodes else {}
    )
    return {value: weight for value, weight in faces.items() if value not in boom}, boom


def scored(faces: Mapping[int, int], score: Score) -> Faces:
    return merged((score(value), weight) for value, weight in faces.items())


def lowered(faces: Faces) -> Faces:
    """A penetrating extra die counts one less."""
    return {value - 1: weight for value, weight in faces.items()}


def uniform_step(faces: Faces) -> int:
    """The spacing of the values if they are evenly spaced and equally likely, or else 0."""
    low, high = min(faces), max(faces)
    if len(faces) < 2 or len(set(faces.values())) > 1:
        return 0
    step, uneven = divmod(high - low, len(faces) - 1)
    return 0 if uneven or any((value - low) % step for value in faces) else step
