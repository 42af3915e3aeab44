"""Choosing how to work out one dice term."""

from math import lcm

from dicehall.chance.exploding_keep import plan_exploding_keep
from dicehall.chance.faces import Faces, faces_of, lowered, scored, split
from dicehall.chance.plan import LOOP, Plan, Shape, TooCostlyError
from dicehall.chance.sums import blend_seconds, plan_chain, plan_sum
from dicehall.chance.weights import NOTHING, Weights, blend
from dicehall.chance.windows import plan_window
from dicehall.dice.rules import EXPLOSION_CAP, explosion_cap, kept_ranks, rules_of
from dicehall.dice.tree import Dice

# A compounded die is worked out while planning, because its values shape the rest of the plan.
_COMPOUNDING_SECONDS = 1.0


class PoolPlanner:
    def __init__(self, term: Dice) -> None:
        rules = rules_of(term)
        self._term = term
        self._score = rules.score
        self._faces = faces_of(rules)
        self._stop, self._boom = split(self._faces, rules)
        self._explosion = term.explosion if self._boom else ""
        self._setup_seconds = 10 * LOOP * len(self._faces)
        if self._explosion == "!!" and (term.keeps or term.successes):
            chain = self._chain(self._stop, self._boom, 1, EXPLOSION_CAP, score=False)
            self._setup_seconds += chain.seconds + 5 * chain.shape.listing_seconds
            if self._setup_seconds > _COMPOUNDING_SECONDS:
                raise TooCostlyError
            self._faces, self._explosion = dict(chain.run().items()), ""

    def fixed(self, dice: int) -> Plan:
        plan = self._fixed(dice)
        return Plan(plan.shape, plan.seconds + self._setup_seconds, plan.run)

    def computed(self, quantity: Plan) -> Plan:
        """A term whose number of dice is itself rolled."""
        most, fewest = quantity.shape.high, max(0, quantity.shape.low)
        largest = self.fixed(most)
        shape = largest.shape.either(self._fixed(fewest).shape)
        # Different numbers of dice may reach totals that lie between each other's.
        totals, bits = (
            largest.shape.totals * quantity.shape.totals,
            shape.bits + quantity.shape.bits,
        )
        step = Shape.of({0: 1} | self._scored(self._faces)).step if not self._explosion else 1
        shape = Shape.within(shape.low, shape.high, step, totals, bits)
        if not self._term.keeps and self._explosion in ("", "!!", "!p"):
            one = self._fixed(1)
            seconds = one.seconds + blend_seconds(most + 1, shape)
            return Plan(shape, quantity.seconds + seconds, lambda: _repeat(quantity, one))
        # The cost grows faster than the number of dice, so the mean is under half the most.
        share = 1 if 2 * fewest > most else 0.5
        seconds = quantity.shape.totals * share * (largest.seconds + 4 * shape.pass_seconds)
        return Plan(shape, quantity.seconds + seconds, lambda: self._mixture(quantity.run()))

    def _mixture(self, quantity: Weights) -> Weights:
        result, whole = NOTHING, 1
        for dice, weight in quantity.items():
            case = self._fixed(dice).run()
            own = case.total()
            common = lcm(whole, own)
            if result is not NOTHING:
                result = result.weighted(common // whole)
            result, whole = result + case.weighted(weight * common // own), common
        return result

    def _fixed(self, dice: int) -> Plan:
        term, stop, boom = self._term, self._stop, self._boom
        if dice == 0:
            return Plan.known({0: 1})
        if not self._explosion:
            return plan_window(self._faces, self._score, dice, *kept_ranks(term.keeps, dice))
        if term.keeps:
            return plan_exploding_keep(term, stop, boom, self._score, dice)
        if self._explosion == "!":
            return self._chain(stop, boom, dice, explosion_cap(dice))
        if self._explosion == "!!":
            return self._chain(stop, boom, 1, EXPLOSION_CAP).repeated(dice)
        if self._explosion == "!p":
            return self._penetrating_die().repeated(dice)
        others = plan_sum(self._scored(self._faces), dice - 1)
        if self._explosion == "wild die":
            return self._chain(stop, boom, 1, EXPLOSION_CAP).plus(others)
        stopping, exploding = (Plan.known(self._scored(f)).plus(others) for f in (stop, boom))
        return plan_chain(stopping, exploding, 1, EXPLOSION_CAP)

    def _penetrating_die(self) -> Plan:
        stop = Plan.known(self._scored(self._stop))
        extra = self._chain(lowered(self._stop), lowered(self._boom), 1, EXPLOSION_CAP - 1)
        chain = Plan.known(self._scored(self._boom)).plus(extra)
        unmade = sum(self._faces.values()) ** EXPLOSION_CAP
        shape = stop.shape.either(chain.shape)._replace(bits=chain.shape.bits + stop.shape.bits)
        return Plan(shape, chain.seconds, lambda: stop.run().weighted(unmade) + chain.run())

    def _chain(self, stop: Faces, boom: Faces, dice: int, cap: int, score: bool = True) -> Plan:
        if score:
            stop, boom = self._scored(stop), self._scored(boom)
        return plan_chain(Plan.known(stop), Plan.known(boom), dice, cap)

    def _scored(self, faces: Faces) -> Faces:
        return scored(faces, self._score) if self._term.successes else faces


def _repeat(quantity: Plan, one: Plan) -> Weights:
    counts, die = dict(quantity.run().items()), one.run()
    coefficients = [counts.get(dice, 0) for dice in range(max(counts) + 1)]
    return blend(coefficients, die, Weights.point(0, die.total()))
