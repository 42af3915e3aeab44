"""What can be done to a term's dice. Each step owns its roll, its bounds and its spelling.

The order of the draws here is a promise: a seed gives the same dice in every release.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from dicehall.dice.core.points import FaceSet, Point
from dicehall.dice.core.ranges import PoolRange, Range
from dicehall.dice.core.value import Value, cached
from dicehall.dice.core.working_pool import Thrown, WorkingPool
from dicehall.dice.errors import DiceError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

EXPLOSION_CAP = 40
DICE_PER_CAP = 60

# Consecutive values of one die that every step treats alike: first, last, and the weight of each.
Run = tuple[int, int, int]


class Step(Value):
    """Other modules ask a step for these facts. Each default is the safe answer for a new one."""

    # It applies where it is written, and the steps before it are not reordered with those after.
    ends_stage = False
    # It sets what each die adds to the total, in place of the die's value.
    scores = False
    # It needs no order among the faces, so it applies to dice with words on them.
    accepts_words = False
    # It may share a term with a step that ends a stage.
    allows_stages = True
    # Each starting die fares the same whatever the others show, so 2 * 3d6r1 is 6d6r1.
    is_per_die = False
    # It changes only how the dice are shown, so the odds leave it out.
    is_cosmetic = False
    # Shuffling the dice would not change its result, so the odds may apply it to sorted throws.
    is_symmetric = False

    def apply(self, pool: WorkingPool) -> None:
        raise NotImplementedError

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        """What the kept dice can be afterwards. `die` is the range of a newly drawn one."""
        return pool

    def most_draws(self, quantity: int) -> int:
        """An upper bound on the new faces that it draws. Asked only of a step that ends a stage."""
        return 0

    def spelling(self) -> str:
        raise NotImplementedError

    def method_calls(self) -> str | None:
        """The step in Python syntax; None if the library has no method for it."""
        return None

    def merged(self, later: Self) -> Self:
        """This step and a later one of its kind, as one."""
        return later


class DieStep(Step):
    """Acts on one die. Those that lead a term's steps act on each die as soon as it is drawn."""

    is_per_die = True

    def expected_repeats(self, quantity: int, runs: list[Run]) -> float:
        """How many dice it throws out and draws afresh. Raises DiceError if it could not end."""
        return 0

    def settle(self, die: Thrown, pool: WorkingPool) -> None:
        raise NotImplementedError

    def apply(self, pool: WorkingPool) -> None:
        for die in pool.kept():
            self.settle(die, pool)


class Reroll(DieStep):
    until_clear: tuple[Point, ...] = ()
    once: tuple[Point, ...] = ()

    @cached
    def faces(self) -> tuple[FaceSet, FaceSet]:
        return FaceSet(self.until_clear), FaceSet(self.once)

    def settle(self, die: Thrown, pool: WorkingPool) -> None:
        if die.held:
            return
        until_clear, once = self.faces
        may_reroll_once, value = True, die.value
        # A list, since growing a tuple would be quadratic for a die thrown thousands of times.
        faces = [die.face]
        while True:
            if value not in until_clear:
                if not may_reroll_once or value not in once:
                    break
                may_reroll_once = False
            faces.append(value := pool.draw())
        if len(faces) > 1:
            die.rerolled += tuple(faces[:-1])
            die.score = None
            die.face = die.bounded = die.value = value

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        return PoolRange(pool.size, pool.each | die)

    def spelling(self) -> str:
        return _each("r", self.until_clear) + _each("ro", self.once)

    def method_calls(self) -> str:
        calls = f".reroll({_listed(self.until_clear)})" if self.until_clear else ""
        return calls + (f".reroll({_listed(self.once)}, once=True)" if self.once else "")

    def merged(self, later: Self) -> Self:
        return self.but(
            until_clear=self.until_clear + later.until_clear, once=self.once + later.once
        )


class Bound(DieStep):
    floor: int | None = None
    ceiling: int | None = None

    def __call__(self, value: int) -> int:
        if self.floor is not None and value < self.floor:
            return self.floor
        return self.ceiling if self.ceiling is not None and value > self.ceiling else value

    def settle(self, die: Thrown, pool: WorkingPool) -> None:
        die.bounded = die.value = self(die.value)

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        return PoolRange(pool.size, Range(self(pool.each.low), self(pool.each.high), False))

    def spelling(self) -> str:
        floor = "" if self.floor is None else f"min{self.floor}"
        return floor + ("" if self.ceiling is None else f"max{self.ceiling}")

    def method_calls(self) -> str:
        return f".clamp({self.floor}, {self.ceiling})"

    def merged(self, later: Self) -> Self:
        floor = max((s.floor for s in (self, later) if s.floor is not None), default=None)
        ceiling = min((s.ceiling for s in (self, later) if s.ceiling is not None), default=None)
        if floor is not None and ceiling is not None and floor > ceiling:
            raise DiceError(f"the lower bound {floor} is above the upper bound {ceiling}")
        return self.but(floor=floor, ceiling=ceiling)


class Unique(DieStep):
    """Rerolls a die that equals an earlier one. An explosion's extra dice are left alone."""

    accepts_words = True
    allows_stages = is_per_die = False

    def expected_repeats(self, quantity: int, runs: list[Run]) -> float:
        """The worst case, in which the likeliest values are taken first."""
        weights: dict[int, int] = {}
        for low, high, weight in runs:
            for value in range(low, high + 1):
                weights[value] = weights.get(value, 0) + weight
        if quantity > len(weights):
            raise DiceError(f"{quantity} dice cannot all differ with only {len(weights)} values")
        repeats, whole, taken = 0.0, sum(weights.values()), 0
        for weight in sorted(weights.values(), reverse=True)[:quantity]:
            repeats += min(taken, (whole - taken) * 10**18) / (whole - taken)
            taken += weight
        return repeats

    def settle(self, die: Thrown, pool: WorkingPool) -> None:
        if die.cause is not None:
            return
        earlier = pool.on_draw[: pool.on_draw.index(self.settle)]
        thrown_out: list[int] = []
        while die.value in pool.seen:
            thrown_out += (*die.rerolled, die.face)
            die.rerolled = ()
            die.face = die.bounded = die.value = pool.draw()
            for settle in earlier:
                settle(die, pool)
        die.rerolled = (*thrown_out, *die.rerolled)
        pool.seen.add(die.value)

    def spelling(self) -> str:
        return "u"


class Explode(Step):
    """Adds a die for each die that shows one of `points`, by default the top face.

    `depth` is the most dice that one chain gains. With 0 the whole term shares a budget instead.
    `merges` counts a chain as one die, and `penalty` comes off each extra die. With `wild`, only
    the first die explodes, and it brings another "die" or a whole "pool" led by the next wild one.
    The odds raise `caps`, a multiple of the shared budget, to see what the budget changes.
    """

    points: tuple[Point, ...] = ()
    depth: int = 0
    merges: bool = False
    penalty: int = 0
    wild: str = ""
    caps: int = 1

    @classmethod
    def spelled(cls, mark: str, points: tuple[Point, ...] = ()) -> Explode:
        if mark in ("!", "!o"):
            return cls(points, depth=int(mark == "!o"))
        return cls(points, EXPLOSION_CAP, merges=mark == "!!", penalty=int(mark == "!p"))

    @classmethod
    def wildly(cls, whole_pool: bool) -> Explode:
        return cls(depth=EXPLOSION_CAP, wild="pool" if whole_pool else "die")

    @property
    def mark(self) -> str:
        return "!!" if self.merges else "!p" if self.penalty else "!o" if self.depth else "!"

    @property
    def is_capped(self) -> bool:
        """Whether only EXPLOSION_CAP stops it. `!o` stops by its own rule."""
        return bool(self.wild) or self.mark != "!o"

    @cached
    def is_per_die(self) -> bool:  # type: ignore[override]
        return bool(self.depth) and not self.wild

    @cached
    def allows_stages(self) -> bool:  # type: ignore[override]
        return not (self.merges or self.penalty or self.wild)

    def faces(self, top: int) -> FaceSet:
        return self._faces or _only_face(top)

    @cached
    def _faces(self) -> FaceSet:
        return FaceSet(self.points)

    def most_extra(self, quantity: int) -> int:
        """The most dice that it adds to a term that starts with this many."""
        if not self.depth:
            return self.caps * EXPLOSION_CAP * -(-quantity // DICE_PER_CAP)
        return self.depth * (min(quantity, 1) if self.wild == "die" else quantity)

    def apply(self, pool: WorkingPool) -> None:
        dice, faces, start = pool.dice, self.faces(pool.top), len(pool.dice)
        if start == 1 and dice[0].value not in faces:
            return
        waiting = [place for place, die in enumerate(dice) if die.kept]
        budget = self.most_extra(len(waiting))
        batch = len(waiting) if self.wild == "pool" else 1
        if self.wild:
            del waiting[1:]
        # The list grows as it is read, which takes extra dice in the order of their causes.
        for place in waiting:
            die = dice[place]
            if die.value in faces and budget and not (self.depth and die.depth >= self.depth):
                die.exploded = True
                waiting.append(len(dice))
                for _ in range(batch):
                    pool.add(place)
                budget -= batch
                pool.capped |= self.is_capped and (not budget or die.depth + 1 == self.depth)
        if self.penalty:
            for die in dice[start:]:
                die.penalty = self.penalty
                die.value -= self.penalty
        if self.merges:
            roots = dice[:start]
            for die in dice[start:]:
                roots.append(root := roots[die.cause or 0])
                root.links += (die,)
                root.value += die.value
            del dice[start:]

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        size, each = pool.size, pool.each
        if self.merges:
            extra = Range(min(0, die.low * self.depth), max(0, die.high * self.depth), False)
            return PoolRange(size, each + extra)
        most = size.high + self.most_extra(size.high)
        extra = Range(die.low - self.penalty, die.high - self.penalty)
        return PoolRange(Range(size.low, most, False), each | extra)

    def spelling(self) -> str:
        return "" if self.wild else _each(self.mark, self.points) or self.mark

    def method_calls(self) -> str | None:
        if self.wild:
            return ""
        method = {"!": "explode", "!!": "compound", "!p": "penetrate"}.get(self.mark)
        return method and f".{method}({_listed(self.points)})"


class Keep(Step):
    """Keeps and drops, in turn: pairs of `kh`, `kl`, `dh` or `dl` and a number of dice."""

    turns: tuple[tuple[str, int], ...]
    is_symmetric = True

    def ranks(self, quantity: int) -> tuple[int, int]:
        """The slice of a pool, sorted lowest first, that survives."""
        start, stop = 0, quantity
        for rule, amount in self.turns:
            if rule == "kh":
                start = max(start, stop - amount)
            elif rule == "kl":
                stop = min(stop, start + amount)
            elif rule == "dh":
                stop = max(start, stop - amount)
            else:
                start = min(stop, start + amount)
        return start, stop

    def survivors(self, values: Sequence[int]) -> list[bool]:
        """Of two equal dice, the one rolled first is kept."""
        start, stop = self.ranks(len(values))
        wanted = dict.fromkeys(values, 0)
        for value in sorted(values)[start:stop]:
            wanted[value] += 1
        kept = []
        for value in values:
            wanted[value] -= 1
            kept.append(wanted[value] >= 0)
        return kept

    def apply(self, pool: WorkingPool) -> None:
        dice = pool.kept()
        for die, kept in zip(dice, self.survivors([die.value for die in dice]), strict=True):
            die.kept = kept

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        (a, b), (c, d) = self.ranks(pool.size.low), self.ranks(pool.size.high)
        return PoolRange(Range(b - a, d - c, pool.size.tight), pool.each)

    def spelling(self) -> str:
        return "".join([f"{rule}{amount}" for rule, amount in self.turns])

    def method_calls(self) -> str:
        return "".join(f".{rule}({amount})" for rule, amount in self.turns)

    def merged(self, later: Self) -> Self:
        return self.but(turns=self.turns + later.turns)


class Count(Step):
    successes: tuple[Point, ...] = ()
    failures: tuple[Point, ...] = ()
    scores = is_per_die = True

    @cached
    def faces(self) -> tuple[FaceSet, FaceSet]:
        return FaceSet(self.successes), FaceSet(self.failures)

    def __call__(self, value: int) -> int:
        successes, failures = self.faces
        return (value in successes) - (value in failures)

    def apply(self, pool: WorkingPool) -> None:
        for die in pool.kept():
            die.score = self(die.value)

    def bounds(self, pool: PoolRange, die: Range) -> PoolRange:
        return PoolRange(pool.size, Range(-1 if self.failures else 0, 1, False))

    def spelling(self) -> str:
        return _each("cs", self.successes) + _each("f", self.failures)

    def method_calls(self) -> str:
        failures = f", failures=[{_listed(self.failures)}]" if self.failures else ""
        return f".count({_listed(self.successes)}{failures})"

    def merged(self, later: Self) -> Self:
        return self.but(
            successes=self.successes + later.successes, failures=self.failures + later.failures
        )


class Mark(Step):
    """Changes only which dice stand out: the crits, the fumbles, and sets of `matching` equal dice.

    With `matched`, only sets of those faces stand out.
    """

    crits: tuple[Point, ...] = ()
    fumbles: tuple[Point, ...] = ()
    matching: int = 0
    matched: tuple[Point, ...] = ()
    is_cosmetic = is_per_die = True

    def apply(self, pool: WorkingPool) -> None:
        dice = pool.kept()
        crits, fumbles, matched = map(FaceSet, (self.crits, self.fumbles, self.matched))
        equal: dict[int, int] = {}
        for die in dice:
            equal[die.value] = equal.get(die.value, 0) + 1
        for die in dice:
            die.crit = die.bounded in crits if crits else None
            die.fumble = die.bounded in fumbles if fumbles else None
            die.marked = 0 < self.matching <= equal[die.value]
            die.marked &= not matched or die.value in matched

    def spelling(self) -> str:
        faces = "".join([f"{point.operator}{point.value}" for point in self.matched])
        sets = f"match{self.matching}{faces}" if self.matching else ""
        return _each("crit", self.crits) + _each("fumble", self.fumbles) + sets

    def merged(self, later: Self) -> Self:
        both = later if later.matching else self
        return both.but(crits=self.crits + later.crits, fumbles=self.fumbles + later.fumbles)


class Sort(Step):
    """Changes only how the dice are shown."""

    descending: bool = False
    is_cosmetic = is_per_die = accepts_words = True

    def apply(self, pool: WorkingPool) -> None:
        pool.order = -1 if self.descending else 1

    def spelling(self) -> str:
        return "sd" if self.descending else "s"


# Our own notation applies the steps of a stage in this order, whatever order they are written in.
USUAL_ORDER = (Reroll, Bound, Unique, Explode, Keep, Count, Mark, Sort)


@lru_cache(maxsize=64)
def _only_face(face: int) -> FaceSet:
    return FaceSet((Point("=", face),))


def _each(word: str, points: tuple[Point, ...]) -> str:
    return "".join([f"{word}{point}" for point in points])


def _listed(points: tuple[Point, ...]) -> str:
    return ", ".join(str(p.value) if p.operator == "=" else f'"{p}"' for p in points)
