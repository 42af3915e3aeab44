"""The built-in functions. Checking, rolling, bounds, odds and help all follow from their records.

To add one, write its evaluation under a `BuiltIn`. A fold in `chance/rules/folds.py` is optional.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from enum import Enum, auto
from functools import lru_cache, partial, reduce
from itertools import groupby
from operator import or_
from typing import Any, NamedTuple, TypeVar

from dicehall.dice.core.kinds import NUMBER, POOL, Kind
from dicehall.dice.core.pools import ANY_DIE, Pool, Predicate, Scoring
from dicehall.dice.core.ranges import PoolRange, Range
from dicehall.dice.core.steps import Keep
from dicehall.dice.core.value import Value
from dicehall.dice.errors import DiceError


class Takes(Enum):
    """The type of a parameter."""

    ANY_POOL = auto()
    NUMBERED_POOL = auto()
    NUMBER = auto()
    # Numbers that can make a call fail: one that is negative, and one that is zero.
    AMOUNT = auto()
    DIVISOR = auto()
    # Put to each die of the pool before it. The two are written as one comparison, `p >= 5`.
    TEST = auto()

    @property
    def is_pool(self) -> bool:
        return self in (Takes.ANY_POOL, Takes.NUMBERED_POOL)


ANY_POOL, NUMBERED_POOL, ANY_NUMBER, AMOUNT, DIVISOR, TEST = Takes
FUNCTIONS: dict[str, BuiltIn] = {}
_Evaluate = TypeVar("_Evaluate", bound=Callable[..., Any])
_ONE = Range(1, 1)


class BuiltIn(Value):
    # It starts with the function's name.
    usage: str
    # Empty for braces and the modifiers that follow them, which are not called by name.
    help: str
    required: tuple[Takes, ...]
    # The type of one more argument, or with `is_variadic` of any number of them.
    optional: Takes | None = None
    is_variadic: bool = False
    # None for a pool of the same kind as its arguments.
    gives: Kind | None = None
    # Takes a PoolRange, a Range or a test's operator for each argument. One that is unknown is
    # None, but a leading pool is always known.
    bounds: Callable[..., Range | PoolRange | None] | None = None
    # From the arguments to the dice that count towards the result. By default they all do,
    # unless the result is some of them.
    uses: Callable[..., Pool] | None = None
    # From the result and the arguments to the dice that a breakdown highlights.
    singles_out: Callable[..., Pool] | None = None
    # Whether the result is the total of the dice that it uses, and so has their labels.
    keeps_labels: bool = False
    # Takes a Pool, an int or a Predicate for each argument, and rolls nothing.
    evaluate: Callable[..., Any] = NotImplemented

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    @property
    def takes_test(self) -> bool:
        return TEST in (*self.required, self.optional)

    def __call__(self, evaluate: _Evaluate) -> _Evaluate:
        FUNCTIONS[self.name] = self.but(evaluate=evaluate)
        return evaluate

    def parameters(self, arguments: int) -> list[Takes] | None:
        """The type of each of this many arguments, or None if they are too few or too many."""
        extra = arguments - len(self.required)
        if extra < 0 or (extra > bool(self.optional) and not self.is_variadic):
            return None
        return [*self.required, *([self.optional] * extra if self.optional else ())]


def _choice(usage: str, help: str, *required: Takes, fewest: int = 0) -> BuiltIn:
    """For a function that gives some of a pool's dice, and singles them out."""
    bounds = partial(_some_of, fewest=fewest)
    return BuiltIn(usage, help, required, bounds=bounds, singles_out=lambda dice, *_: dice)


def _some_of(pool: PoolRange, *_: object, fewest: int = 0) -> PoolRange:
    return PoolRange(Range(min(fewest, pool.size.low), pool.size.high, False), pool.each)


@_choice("only(p > 1)", "The pool of dice that pass the test.", ANY_POOL, TEST)
def only(pool: Pool, *tests: Predicate) -> Pool:
    return Pool([member for member in pool.members if any(test(member[0]) for test in tests)])


def _count_bounds(pool: PoolRange, operator: str = "") -> Range | None:
    if not operator:
        return pool.size
    return None if operator == "has" else Range(0, pool.size.high, False)


@BuiltIn(
    "count(p) or count(p >= 5)",
    "How many dice, or how many pass the test.",
    required=(ANY_POOL,),
    optional=TEST,
    gives=NUMBER,
    bounds=_count_bounds,
    uses=lambda pool, test=ANY_DIE: only(pool, test),
    singles_out=lambda _, pool, *tests: only(pool, *tests),
)
def count(pool: Pool, test: Predicate = ANY_DIE) -> int:
    return len(pool) if test is ANY_DIE else sum(map(test, pool.values))


@lru_cache(maxsize=1024)
def keeping(rule: str, amount: int) -> Keep:
    if amount < 0:
        raise DiceError(f"the number of dice to keep or drop cannot be negative, as {amount} is")
    return Keep(((rule, amount),))


def kept(pool: Pool, keep: Keep) -> Pool:
    start, stop = keep.ranks(size := len(pool))
    return Pool(pool.members[size - stop : size - start])


def _add_keep(name: str, rule: str) -> None:
    def bounds(pool: PoolRange, amount: Range | None = _ONE) -> PoolRange | None:
        if amount is None:
            return None
        sizes = [keeping(rule, end).bounds(pool, pool.each).size for end in amount.ends]
        return PoolRange(sizes[0] | sizes[1], pool.each)

    usage, help = f"{name}(p) or {name}(p, 2)", f"The {name} die, or that many." * (name != rule)

    @BuiltIn(usage, help, (NUMBERED_POOL,), AMOUNT, gives=POOL, bounds=bounds)
    def keep(pool: Pool, amount: int = 1) -> Pool:
        return kept(pool, keeping(rule, amount))


KEEPS = {"highest": "kh", "lowest": "kl", "kh": "kh", "kl": "kl", "dh": "dh", "dl": "dl"}
for _name, _rule in KEEPS.items():
    _add_keep(_name, _rule)


def _nth_bounds(pool: PoolRange, place: Range | None) -> Range:
    is_there = place and place.low > 0 and place.high <= pool.size.low
    return pool.each | (pool.each if is_there else Range(0, 0))


@BuiltIn(
    "nth(p, 2) or nth(p, 1, 3)",
    "The nth highest die, or 0; or a pool of the dice at several places.",
    required=(NUMBERED_POOL, ANY_NUMBER),
    gives=NUMBER,
    bounds=_nth_bounds,
    uses=lambda pool, place: Pool(pool.members[place - 1 : place] if place > 0 else []),
    keeps_labels=True,
)
def nth(pool: Pool, place: int) -> int:
    return pool.values[place - 1] if 0 < place <= len(pool) else 0


# The resolver calls this for an `nth` with several places.
@_choice("nth places(p, 1, 3)", "", NUMBERED_POOL).but(optional=ANY_NUMBER, is_variadic=True)
def at_places(pool: Pool, *places: int) -> Pool:
    return Pool([pool.members[n - 1] for n in sorted(set(places)) if 0 < n <= len(pool)])


@_choice("matched(p)", "The largest set of equal dice.", ANY_POOL, fewest=1)
def matched(pool: Pool) -> Pool:
    return Pool(max(pool.groups(), key=len, default=[]))


@_choice("straight(p)", "The longest run, with a die for each value.", NUMBERED_POOL, fewest=1)
def straight(pool: Pool) -> Pool:
    # Along a run the value falls as the index rises, so their sum stays the same.
    runs = groupby(enumerate(sets(pool, 1).members), lambda pair: pair[0] + pair[1][0])
    return Pool(max(([member for _, member in run] for _, run in runs), key=len, default=[]))


@_choice("sets(p, 2)", "A die for each value that shows at least that often.", ANY_POOL, ANY_NUMBER)
def sets(pool: Pool, size: int) -> Pool:
    return Pool([group[0] for group in pool.groups() if len(group) >= size])


@BuiltIn(
    "without(p, q)",
    "p, less one equal die for each die of q.",
    required=(ANY_POOL, ANY_POOL),
    bounds=_some_of,
    uses=lambda pool, other: other,
)
def without(pool: Pool, other: Pool) -> Pool:
    return pool.split(other.values)[1]


@_choice(
    "beats(a, b)",
    "The dice of a that are higher than their partner in b, paired from the top.",
    NUMBERED_POOL,
    NUMBERED_POOL,
).but(uses=lambda pool, other: Pool(pool.members + other.members))
def beats(pool: Pool, other: Pool) -> Pool:
    pairs = zip(pool.members, other.values, strict=False)
    return Pool([member for member, partner in pairs if member[0] > partner])


def among(pool: Pool, other: Pool, holds: bool = True) -> Pool:
    values = set(other.values)
    return Pool([member for member in pool.members if (member[0] in values) == holds])


# The resolver makes these of `only(p in q)` and `count(p not in q)`.
for _name in ("in", "not in"):
    _choice(f"{_name}(p, q)", "", ANY_POOL, ANY_POOL).but(uses=lambda pool, other: other)(
        partial(among, holds=_name == "in")
    )


@BuiltIn(
    "sizes(p)",
    "A die for each value that shows, worth how often it does.",
    required=(ANY_POOL,),
    gives=POOL,
    bounds=lambda pool: PoolRange(_some_of(pool, fewest=1).size, Range(1, max(1, pool.size.high))),
)
def sizes(pool: Pool) -> Pool:
    return Pool.of(map(len, pool.groups()))


def _joined_bounds(*pools: PoolRange | None) -> PoolRange | None:
    if len(known := [pool for pool in pools if pool]) < len(pools):
        return None
    size = sum((pool.size for pool in known), Range(0, 0))
    return PoolRange(size, reduce(or_, (pool.each for pool in known)))


@BuiltIn(
    "pool(2d8, d6)",
    "One pool of all their dice.",
    required=(ANY_POOL,),
    optional=ANY_POOL,
    is_variadic=True,
    bounds=_joined_bounds,
)
def joined(*pools: Pool) -> Pool:
    return Pool(sorted([member for pool in pools for member in pool.members], reverse=True))


@BuiltIn(
    "{}(2d8, d6)",
    "",
    required=(ANY_NUMBER,),
    optional=ANY_NUMBER,
    is_variadic=True,
    gives=POOL,
    bounds=lambda *totals: _joined_bounds(*(each and PoolRange(_ONE, each) for each in totals)),
)
def braces(*totals: int) -> Pool:
    return Pool.of(totals)


@BuiltIn(
    "mod(d20, 6)",
    "The remainder that goes with /.",
    required=(ANY_NUMBER, DIVISOR),
    gives=NUMBER,
    bounds=lambda _, by: by and Range(min(0, by.low + 1), max(0, by.high - 1), False),
)
def mod(left: int, right: int) -> int:
    if right == 0:
        raise DiceError("this divides by zero")
    return left % right


def _add_score(name: str, has_failure: bool) -> None:
    # A score singles out the dice that a count would.
    FUNCTIONS["count"].but(
        usage=f"{name}(p >= 5)",
        help="",
        required=(NUMBERED_POOL, TEST),
        is_variadic=True,
        bounds=lambda pool, *_: Range(-pool.size.high * has_failure, pool.size.high, False),
        uses=only,
    )(lambda pool, *tests: count(pool, Scoring.of(tests, has_failure)))


_add_score("cs", has_failure=False)
_add_score("csf", has_failure=True)


class Help(NamedTuple):
    name: str
    usage: str
    text: str


# These decide what is rolled, so each is a node of its own and has only its help here.
_FORMS = (
    Help("repeat", "repeat(6, 4d6dl1)", "A pool of that many separate totals."),
    Help("lookup", 'lookup(2d6, ..6: "miss", else: "hit")', "The first arm that fits the roll."),
    Help("each", "each(x in p: roll)", "A pool with one result for each die."),
    Help("deck", "deck(d{1..13:4})", "A pool with every face, as many times as its weight."),
    Help("draw", "draw(5, p)", "That many of the pool's dice at random, none twice."),
    Help(
        "best",
        "best(a, b), best(k in 1..3: roll) or best(keep from p: roll)",
        "Rolls the option, number or part of a pool with the highest mean.",
    ),
    Help("worst", "worst(a, b)", "As best, for the lowest mean."),
)


def function_help(hidden: Container[str] = ()) -> dict[str, Help]:
    """Everything that is built in and called by name, apart from the games."""
    called = [Help(each.name, each.usage, each.help) for each in FUNCTIONS.values() if each.help]
    return {each.name: each for each in (*called, *_FORMS) if each.name not in hidden}
