"""Choosing how to work out one dice term."""

from math import lcm

from dicehall.chance.budget import TooCostlyError, paced
from dicehall.chance.faces import FaceWeights, lowered
from dicehall.chance.plan import LOOP, Plan, Shape
from dicehall.chance.planners.compounding import has_tiers, plan_tiers
from dicehall.chance.planners.distinct import plan_distinct
from dicehall.chance.planners.exploding_keep import plan_exploding_keep
from dicehall.chance.planners.recipe import Recipe
from dicehall.chance.planners.staged import StagedTerm
from dicehall.chance.planners.sums import plan_chain, plan_chains, plan_repeats, plan_sum
from dicehall.chance.planners.windows import plan_window
from dicehall.chance.weights import NOTHING, Weights
from dicehall.dice.core.limits import USUAL
from dicehall.dice.core.nodes import Dice
from dicehall.dice.core.steps import Explode
from dicehall.dice.core.term_summary import summary_of

# A compounded die is worked out while planning, because its values shape the rest of the plan.
_COMPOUNDING_SECONDS = 1.0


class TermPlanner:
    def __init__(self, term: Dice) -> None:
        self._staged = StagedTerm(term) if summary_of(term).is_staged else None
        self._recipe = recipe = Recipe(term.but(steps=()) if self._staged else term)
        self._faces, self._explode = recipe.faces, recipe.explode
        self._setup_seconds = 10 * LOOP * len(self._faces)
        if recipe.explode and recipe.explode.merges and (recipe.keep or recipe.count):
            chain = plan_compounded(recipe, recipe.explode)
            self._setup_seconds += chain.seconds + 5 * chain.shape.listing_seconds
            if self._setup_seconds > _COMPOUNDING_SECONDS:
                raise TooCostlyError
            self._faces, self._explode = dict(chain.run().items()), None

    def fixed(self, dice: int) -> Plan:
        return self._fixed(dice).taking(self._setup_seconds)

    def computed(self, quantity: Plan) -> Plan:
        """A term whose number of dice is itself rolled."""
        if self._staged:
            return Plan.known(dict(self._mixture(quantity.run()).items()))
        recipe, explode = self._recipe, self._explode
        if not recipe.keep and not recipe.is_distinct and (not explode or explode.is_per_die):
            return plan_repeats(quantity, self.fixed(1))
        most, fewest = quantity.shape.high, max(0, quantity.shape.low)
        largest = self.fixed(most)
        shape = largest.shape.either(self._fixed(fewest).shape)
        # Different numbers of dice may reach totals that lie between each other's.
        totals = largest.shape.totals * quantity.shape.totals
        step = 1 if explode else Shape.of({0: 1} | recipe.scored(self._faces)).step
        shape = Shape.within(shape.low, shape.high, step, totals, shape.bits + quantity.shape.bits)
        stop, boom = recipe.scored(recipe.stop), recipe.scored(recipe.boom)
        if (
            explode
            and not explode.depth
            and not (recipe.keep or recipe.is_distinct)
            and len(boom) == 1
            and min(stop | boom) >= 0
            and max(stop | boom) <= USUAL.sides
        ):
            return plan_chains(stop, boom, quantity, explode.most_extra, shape)
        # The cost grows faster than the number of dice, so the mean is under half the most.
        share = 1 if 2 * fewest > most else 0.5
        seconds = quantity.shape.totals * share * (largest.seconds + 4 * shape.pass_seconds)
        return Plan(shape, quantity.seconds + seconds, lambda: self._mixture(quantity.run()))

    def _mixture(self, quantity: Weights) -> Weights:
        result, whole = NOTHING, 1
        counts = quantity.items()
        for dice, weight in paced(counts, len(counts)):
            case = self._fixed(dice).run()
            own = case.total()
            common = lcm(whole, own)
            if result is not NOTHING:
                result = result.weighted(common // whole)
            result, whole = result + case.weighted(weight * common // own), common
        return result

    def _fixed(self, dice: int) -> Plan:
        recipe, explode = self._recipe, self._explode
        dice *= recipe.multiple
        if dice == 0:
            return Plan.known({0: 1})
        if self._staged:
            # Its size shows only as it is worked out, so that is done while planning.
            return Plan.known(dict(self._staged.weights(dice).items()))
        if recipe.is_distinct:
            return plan_distinct(recipe, dice)
        if has_tiers(recipe, dice):
            return plan_tiers(recipe, self._faces, dice)
        if not explode:
            return plan_window(self._faces, recipe.score, dice, *recipe.ranks(dice))
        if recipe.keep:
            return plan_exploding_keep(recipe, explode, dice)
        stop, boom = recipe.stop, recipe.boom
        if not explode.depth:
            return self._chain(stop, boom, dice, explode.most_extra(dice))
        if explode.is_per_die:
            return self._one_chain(explode).repeated(dice)
        others = plan_sum(recipe.scored(self._faces), dice - 1)
        if explode.wild == "die":
            return self._chain(stop, boom, 1, explode.depth).plus(others)
        stopping, exploding = (Plan.known(recipe.scored(f)).plus(others) for f in (stop, boom))
        return plan_chain(stopping, exploding, 1, explode.depth)

    def _one_chain(self, explode: Explode) -> Plan:
        recipe, depth, penalty = self._recipe, explode.depth, explode.penalty
        if not penalty:
            return self._chain(recipe.stop, recipe.boom, 1, depth)
        stop = Plan.known(recipe.scored(recipe.stop))
        extra = self._chain(
            lowered(recipe.stop, penalty), lowered(recipe.boom, penalty), 1, depth - 1
        )
        chain = Plan.known(recipe.scored(recipe.boom)).plus(extra)
        unmade = sum(self._faces.values()) ** depth
        shape = stop.shape.either(chain.shape)._replace(bits=chain.shape.bits + stop.shape.bits)
        return Plan(shape, chain.seconds, lambda: stop.run().weighted(unmade) + chain.run())

    def _chain(self, stop: FaceWeights, boom: FaceWeights, dice: int, cap: int) -> Plan:
        scored = self._recipe.scored
        return plan_chain(Plan.known(scored(stop)), Plan.known(scored(boom)), dice, cap)


def plan_compounded(recipe: Recipe, explode: Explode) -> Plan:
    """The value of one die whose chain counts as one."""
    return plan_chain(Plan.known(recipe.stop), Plan.known(recipe.boom), 1, explode.depth)
