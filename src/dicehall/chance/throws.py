"""The sorted throws of a pool of like dice, and the odds of sums that are read from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import comb
from typing import Any, TypeAlias

from dicehall.chance.budget import MAX_BYTES, TooCostlyError, afford, spend
from dicehall.chance.faces import FaceWeights, Score
from dicehall.chance.plan import CALL, LOOP, Plan, Shape
from dicehall.chance.weights import CERTAIN, NOTHING, Weights, multisets

Throw: TypeAlias = tuple[int, ...]

_MOST_DICE = 2_000
_MOST_WORDS = MAX_BYTES / 3 / 8


def count_throws(faces: int, dice: int) -> int:
    """How many sorted throws there are, or 10^18 if more."""
    return multisets(faces, dice, 10**18)


def sorted_throws(faces: Sequence[tuple[int, int]], dice: int) -> Iterator[tuple[Throw, int]]:
    """Each with its weight. Dice come in the order of `faces`, and so do the throws."""
    if dice > _MOST_DICE:
        raise TooCostlyError
    last = len(faces) - 1
    # What is placed so far and its weight, the dice left, and the first face that they may show.
    stack: list[tuple[Throw, int, int, int]] = [((), 1, dice, 0)]
    while stack:
        placed, ways, left, first = stack.pop()
        if left == 1:
            for value, weight in faces[first:]:
                yield (*placed, value), ways * weight
            continue
        value, weight = faces[first]
        yield placed + (value,) * left, ways * weight**left
        if first < last:
            stack += [
                (
                    placed + (value,) * here,
                    ways * comb(left, here) * weight**here,
                    left - here,
                    first + 1,
                )
                for here in range(left)
            ]


def kinds_of_throw(
    faces: Sequence[tuple[int, int]],
    dice: int,
    places: Sequence[Sequence[int]],
    scores: Sequence[Score],
    most: int,
) -> list[tuple[Throw, int]]:
    """One sorted throw for each kind, with the weight of the kind. Empty if there are over `most`.

    Throws are of a kind if they agree in the sum of the dice at each list of `places`, and in the
    sum of each of `scores`. All those sums are packed into one integer, with a stride for each.
    """
    if dice > _MOST_DICE:
        raise TooCostlyError
    values = [value for value, _ in faces]
    low, stride = min(values), 1
    by_place, by_face = [0] * dice, [0] * len(faces)
    for indices in places:
        for index in indices:
            by_place[index] += stride
        stride *= len(indices) * (max(values) - low) + 1
    for score in scores:
        points = list(map(score, values))
        least = min(points)
        by_face = [
            code + (each - least) * stride for code, each in zip(by_face, points, strict=True)
        ]
        stride *= dice * (max(points) - least) + 1
    before = [0, *accumulate(by_place)]

    # For each number of dice placed, the weight of each kind and a throw of it.
    kinds: list[dict[int, list[Any]]] = [{0: [1, ()]}, *[{} for _ in range(dice)]]
    room = _MOST_WORDS / (dice + 40)
    for (value, weight), code in zip(faces, by_face, strict=True):
        # From the fullest down, so that no die is placed on this value twice.
        for placed in reversed(range(dice)):
            earlier, left = kinds[placed].items(), dice - placed
            counts = range(left if value == values[-1] else 1, left + 1) if earlier else ()
            spend(len(earlier) * len(counts) * LOOP)
            for here in counts:
                later, ways = kinds[placed + here], comb(left, here) * weight**here
                step = here * code + (value - low) * (before[placed + here] - before[placed])
                for key, (so_far, throw) in earlier:
                    if known := later.get(key + step):
                        known[0] += so_far * ways
                    else:
                        later[key + step] = [so_far * ways, throw + (value,) * here]
                        room -= 1
                if room < 0 or len(kinds[dice]) > most:
                    return []
    return [(throw, weight) for weight, throw in kinds[dice].values()]


def weighted_ranks(faces: FaceWeights, dice: int, times: Mapping[int, int]) -> Weights:
    """The sum of the dice at some ranks, each so many `times`. Ranks count from 0 at the lowest.

    The dice are placed on each value in turn, from whichever end passes those ranks sooner.
    """
    ordered = list(faces.items())
    if dice - min(times) < max(times) + 1:
        ordered, times = ordered[::-1], {dice - 1 - rank: each for rank, each in times.items()}
    end, ahead = max(times) + 1, sum(faces.values())
    one = Shape.of(faces)
    shape = one.repeated(sum(times.values()))._replace(bits=one.bits * dice)
    seconds = len(faces) * end * (end / 2 * (CALL + shape.pass_seconds) + shape.bits**1.5 * 1e-10)
    before = [0, *accumulate([times.get(rank, 0) for rank in range(end)])]

    def run() -> Weights:
        by_placed, result, later = {0: CERTAIN}, NOTHING, ahead
        for value, weight in ordered:
            later -= weight
            following: dict[int, Weights] = defaultdict(lambda: NOTHING)
            for placed, sums in by_placed.items():
                left = dice - placed
                finishing = (weight + later) ** left
                for here in range(end - placed):
                    afford()
                    ways = comb(left, here) * weight**here
                    finishing -= ways * later ** (left - here)
                    points = value * (before[placed + here] - before[placed])
                    following[placed + here] += sums.weighted(ways).shifted(points)
                # Every other count fills the ranks, and the remaining dice may fall anywhere.
                result += sums.weighted(finishing).shifted(value * (before[end] - before[placed]))
            by_placed = following
        return result

    return Plan(shape, seconds, run).counted()
