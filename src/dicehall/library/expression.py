"""Dice as immutable Python objects."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from math import sqrt
from threading import local
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast

from dicehall.dice import DiceError, Parsed, Roll, build, evaluate, methods
from dicehall.dice.printer import notation
from dicehall.dice.tree import Call, Dice, Negate, Node, Stake, has_dice, walk
from dicehall.library.spelling import python_source

if TYPE_CHECKING:
    from dicehall.chance.moments import Moments

# A face, or a compare point such as ">=5".
Face: TypeAlias = int | str
_Figure = TypeVar("_Figure")


class Die:
    """A dice expression.

    `Die(6)` is one six-sided die and `Die([0, 0, 1, 2])` one with listed faces. `n` is the number
    of dice, `keep` how many of the highest count, and `adj` a number to add. Operators and methods
    return new expressions: `n * x` sums n rolls of x, and `x * n` multiplies one.
    """

    __slots__ = ("_moments", "_parsed", "_range", "_thread")

    def __init__(
        self,
        d: int | Sequence[int],
        *,
        n: int | None = None,
        adj: int | None = None,
        keep: int | None = None,
    ) -> None:
        self._hold(Parsed(methods.die(d, n=n, adj=adj, keep=keep)))

    def _hold(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._moments: Moments | None = None
        self._range: tuple[int, int] | None = None
        self._thread = local() if _has_wild_dice(parsed.tree) else None

    def roll(self, *, rng: random.Random | None = None) -> int:
        """Roll, and return the total. `dicehall.roll(x)` returns every die as well."""
        return self._rolled(rng).total

    def pool(self, *, rng: random.Random | None = None) -> list[int]:
        """Roll, and return the kept dice, lowest first."""
        terms = self._rolled(rng).terms
        return sorted(die.value for term in terms for die in term.dice if die.kept)

    @property
    def wild(self) -> Literal["success", "failure", ""]:
        """What the wild die showed in this thread's last roll."""
        return cast('Literal["success", "failure", ""]', getattr(self._thread, "wild", ""))

    @property
    def min(self) -> int:
        return self._exact_range()[0]

    @property
    def max(self) -> int:
        return self._exact_range()[1]

    @property
    def mean(self) -> float:
        return float(self._exact_moments().mean)

    @property
    def stdev(self) -> float:
        return sqrt(self._exact_moments().variance)

    def kh(self, keep: int | None = None) -> Die:
        """Keep the highest dice; all but one if `keep` is not given."""
        return self._with(methods.kh(self._tree, keep))

    def kl(self, keep: int | None = None) -> Die:
        """Keep the lowest dice; all but one if `keep` is not given."""
        return self._with(methods.kl(self._tree, keep))

    def dh(self, drop: int = 1) -> Die:
        """Drop the highest dice."""
        return self._with(methods.dh(self._tree, drop))

    def dl(self, drop: int = 1) -> Die:
        """Drop the lowest dice."""
        return self._with(methods.dl(self._tree, drop))

    def reroll(self, *faces: Face, once: bool = False) -> Die:
        """Reroll these faces until they clear, or only once."""
        return self._with(methods.reroll(self._tree, *faces, once=once))

    def clamp(self, low: int | None = None, high: int | None = None) -> Die:
        """Raise each die to `low` and lower it to `high`."""
        return self._with(methods.clamp(self._tree, low, high))

    def explode(self, *faces: Face) -> Die:
        """Add a die for each of these faces, by default the highest."""
        return self._with(methods.explode(self._tree, *faces))

    def compound(self, *faces: Face) -> Die:
        """Explode, counting each chain as one die."""
        return self._with(methods.compound(self._tree, *faces))

    def penetrate(self, *faces: Face) -> Die:
        """Explode, counting each extra die one less."""
        return self._with(methods.penetrate(self._tree, *faces))

    def count(self, *faces: Face, failures: Face | Sequence[Face] = ()) -> Die:
        """Count the kept dice that show these faces, less those that show `failures`."""
        return self._with(methods.count(self._tree, *faces, failures=failures))

    def times(self, quantity: Die | int) -> Die:
        """Roll a number of this die that may itself be rolled: `D6.times(D4)` is `(1d4)d6`."""
        return self._with(methods.times(self._tree, _node(quantity)))

    def highest(self, *others: Die | int) -> Die:
        """The highest total of this and the others."""
        return self._with(methods.highest(self._tree, *map(_node, others)))

    def lowest(self, *others: Die | int) -> Die:
        """The lowest total of this and the others."""
        return self._with(methods.lowest(self._tree, *map(_node, others)))

    def ceil_div(self, divisor: Die | int) -> Die:
        """Divide, rounding up."""
        return self._with(methods.ceil_div(self._tree, _node(divisor)))

    def label(self, text: str) -> Die:
        return self._with(methods.label(self._tree, text))

    def comment(self, text: str) -> Die:
        return wrap(Parsed(self._tree, self._parsed.stake, methods.words(text, "a comment")))

    def vs(self, target: int) -> Die:
        """Stake the roll on meeting or beating `target`."""
        return self._staked("over", target)

    def under(self, target: int) -> Die:
        """Stake the roll on `target` or less."""
        return self._staked("under", target)

    def __add__(self, other: Die | int) -> Die:
        return self._joined(other, lambda a, b: build.add([a, b]))

    def __radd__(self, other: int) -> Die:
        # sum() starts from 0.
        return self if other == 0 else self._joined(other, lambda a, b: build.add([b, a]))

    def __sub__(self, other: Die | int) -> Die:
        return self._joined(other, lambda a, b: build.add([a, _negated(b)]))

    def __rsub__(self, other: int) -> Die:
        return self._joined(other, lambda a, b: build.add([b, _negated(a)]))

    def __mul__(self, other: Die | int) -> Die:
        return self._joined(other, _product)

    def __rmul__(self, other: int) -> Die:
        return self._joined(other, lambda a, b: _product(b, a))

    def __floordiv__(self, other: Die | int) -> Die:
        return self._joined(other, lambda a, b: build.step(a, "/", b))

    def __rfloordiv__(self, other: int) -> Die:
        return self._joined(other, lambda a, b: build.step(b, "/", a))

    __truediv__ = __floordiv__
    __rtruediv__ = __rfloordiv__

    def __neg__(self) -> Die:
        return self._with(_negated(self._tree))

    def __pos__(self) -> Die:
        return self

    def __abs__(self) -> Die:
        return self._with(Call("abs", (self._tree,)))

    def __lt__(self, other: Die | float) -> bool:
        return self._compared(other, lambda ours, theirs: ours < theirs)

    def __le__(self, other: Die | float) -> bool:
        return self._compared(other, lambda ours, theirs: ours <= theirs)

    def __gt__(self, other: Die | float) -> bool:
        return self._compared(other, lambda ours, theirs: ours > theirs)

    def __ge__(self, other: Die | float) -> bool:
        return self._compared(other, lambda ours, theirs: ours >= theirs)

    def __eq__(self, other: object) -> bool:
        return self._parsed == other._parsed if isinstance(other, Die) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._parsed)

    def __str__(self) -> str:
        return notation(self._tree, letter="D") + self._parsed.ending()

    def __repr__(self) -> str:
        return python_source(self._parsed)

    def __reduce__(self) -> tuple[object, ...]:
        return wrap, (self._parsed,)

    @property
    def _tree(self) -> Node:
        return self._parsed.tree

    def _rolled(self, rng: random.Random | None) -> Roll:
        roll = evaluate(self._parsed, rng)
        if self._thread is not None:
            self._thread.wild = next((term.wild for term in roll.terms if term.wild), "")
        return roll

    def _with(self, tree: Node) -> Die:
        if self._parsed.stake is not None:
            raise DiceError(
                "the stake comes last: change the dice first, then call vs() or under()"
            )
        return wrap(Parsed(tree, None, self._parsed.comment))

    def _staked(self, goal: Literal["over", "under"], target: int) -> Die:
        stake = Stake(goal, methods.whole(target, "the target"))
        return wrap(Parsed(self._tree, stake, self._parsed.comment))

    def _joined(self, other: object, join: Callable[[Node, Node], Node]) -> Die:
        if not isinstance(other, Die | float) and not hasattr(other, "__index__"):
            return NotImplemented  # type: ignore[no-any-return]
        return self._with(join(self._tree, _node(other)))

    def _compared(self, other: object, compare: Callable[[Any, Any], bool]) -> bool:
        theirs = other._exact_moments().mean if isinstance(other, Die) else other
        return compare(self._exact_moments().mean, theirs)

    def _exact_moments(self) -> Moments:
        if self._moments is None:
            from dicehall.chance.moments import moments_of

            self._moments = self._exactly(lambda: moments_of(self._tree))
        return self._moments

    def _exact_range(self) -> tuple[int, int]:
        if self._range is None:
            from dicehall.chance.expectation import exact_range

            self._range = self._exactly(lambda: exact_range(self._parsed))
        return self._range

    def _exactly(self, reckon: Callable[[], _Figure]) -> _Figure:
        from dicehall.chance.plan import TooCostlyError

        try:
            return reckon()
        except TooCostlyError:
            raise DiceError("too large to work out exactly; odds() can sample it") from None


class WildDie(Die):
    """A pool whose first die is wild, as in OpenD6: `5 * WildDie(6)`.

    Its highest face rolls the whole pool again and adds it, or only the wild die if `whole_pool`
    is false. After a roll, `.wild` is "success" for that face, "failure" for a 1, or "".
    """

    __slots__ = ()

    def __init__(
        self,
        d: int,
        *,
        n: int | None = None,
        adj: int | None = None,
        keep: int | None = None,
        whole_pool: bool = True,
    ) -> None:
        self._hold(Parsed(methods.wild_die(d, n=n, adj=adj, keep=keep, whole_pool=whole_pool)))


class UniformValue(Die):
    """Any whole number from `low` to `high`, both included, all equally likely."""

    __slots__ = ()

    def __init__(self, low: int, high: int) -> None:
        self._hold(Parsed(methods.uniform_value(low, high)))


def wrap(parsed: Parsed) -> Die:
    die = object.__new__(WildDie if _has_wild_dice(parsed.tree) else Die)
    die._hold(parsed)
    return die


def _has_wild_dice(tree: Node) -> bool:
    return any(isinstance(node, Dice) and node.is_wild for node in walk(tree))


def _node(operand: object) -> Node:
    if not isinstance(operand, Die):
        return build.integer(methods.whole(operand, "a number used with dice"))
    if operand._parsed.stake is not None:
        raise DiceError("a staked roll cannot be part of another; stake the whole instead")
    return operand._tree


def _negated(node: Node) -> Node:
    return node.operand if isinstance(node, Negate) else Negate(node)


def _product(left: Node, right: Node) -> Node:
    if has_dice(left) or not has_dice(right):
        return build.step(left, "*", right)
    return build.repeat(build.constant(left), right)
