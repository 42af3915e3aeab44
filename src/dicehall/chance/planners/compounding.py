"""Keeping the highest or lowest of dice that compound on their top face.

Such a die's values lie in tiers, one for each number of explosions, and every tier is the die's
other faces moved up. So a keep is settled by the tier of its last die, not by the value.
"""

from functools import cache
from math import comb

from dicehall.chance.budget import afford
from dicehall.chance.faces import FaceWeights
from dicehall.chance.plan import Plan, Shape
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.sums import blend_seconds
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.weights import CERTAIN, NOTHING, Weights, blend

# With more dice, the small keeps within a tier cost more than the tiers save.
_MOST_DICE = 60


def has_tiers(recipe: Recipe, dice: int) -> bool:
    start, stop = recipe.ranks(dice)
    if not (recipe.explode and recipe.explode.merges) or recipe.count or dice > _MOST_DICE:
        return False
    is_at_an_end = 1 < stop - start < dice and (start == 0 or stop == dice)
    return is_at_an_end and list(recipe.boom) == [max(recipe.faces)] and min(recipe.faces) >= 0


def plan_tiers(recipe: Recipe, compounded: FaceWeights, dice: int) -> Plan:
    assert recipe.explode is not None
    (top, boom), stop = next(iter(recipe.boom.items())), recipe.stop
    depth, whole = recipe.explode.depth, sum(recipe.faces.values())
    start, end = recipe.ranks(dice)
    keep, highest = end - start, start > 0
    # Each tier: how far its faces are moved, what their weights are multiplied by, and the faces.
    tiers = [(top * k, boom**k * whole ** (depth - k), stop) for k in range(depth + 1)]
    tiers.append((top * depth, boom**depth, recipe.boom))

    @cache
    def best(is_last_tier: bool, among: int, kept: int) -> Plan:
        faces = recipe.boom if is_last_tier else stop
        plan = plan_window(faces, int, among, *((among - kept, among) if highest else (0, kept)))
        return Plan(plan.shape, plan.seconds, cache(plan.run))

    def run() -> Weights:
        result, beyond, short = NOTHING, NOTHING, whole ** (depth + 1)
        for offset, factor, faces in reversed(tiers) if highest else tiers:
            short -= factor * sum(faces.values())
            # For each number of dice beyond this tier, the ways for the rest to fill the keep.
            fillings = []
            for ahead in range(keep):
                afford()
                rest, wanted, filling = dice - ahead, keep - ahead, NOTHING
                for here in range(wanted, rest + 1):
                    ways = (
                        comb(dice, ahead) * comb(rest, here) * factor**here * short ** (rest - here)
                    )
                    filling += best(faces is not stop, here, wanted).run().weighted(ways)
                fillings.append(filling.shifted(offset * wanted))
            result += blend(fillings, beyond, CERTAIN)
            beyond += Weights.of(faces).weighted(factor).shifted(offset)
        return result

    one = Shape.of(compounded)
    shape = one.repeated(keep)._replace(bits=one.bits * dice)
    inner = [best(False, m, k) for k in range(1, keep + 1) for m in range(k, dice - keep + k + 1)]
    seconds = sum(
        p.seconds + len(tiers) * p.shape._replace(bits=shape.bits).pass_seconds * 4 for p in inner
    )
    return Plan(shape, seconds + len(tiers) * blend_seconds(keep, shape) / 2, run)
