"""Dice as immutable Python objects."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from threading import local
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypeVar, cast

from dicehall.dice import DiceError, Parsed, Roll, evaluate
from dicehall.dice.core.constructs import Define, Given, Let, Scoped, Staked
from dicehall.dice.core.extent import measure_joined
from dicehall.dice.core.nodes import Call, Negate, Node, Stake, is_constant
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.syntax import build, methods
from dicehall.library.spelling import python_source

if TYPE_CHECKING:
    from dicehall.chance.odds import Moments, Odds

# A face, or a compare point such as ">=5".
Face: TypeAlias = int | str
_Figure = TypeVar("_Figure")


class Operand(Protocol):
    """A Die or an exact Distribution."""

    def _as_parsed(self) -> Parsed: ...


class Die:
    """A dice expression.

    `Die(6)` is one six-sided die, `Die([0, 0, 1, 2])` lists its faces, and `Die({1: 3, 2: 1})`
    weights them. `n` is the number of dice, `keep` how many of the highest count, and
    `adj` a number to add. Operators and methods return new expressions: `n * x` sums n rolls of x,
    and `x * n` multiplies one.
    """

    __slots__ = ("_moments", "_parsed", "_range", "_thread")

    def __init__(
        self,
        d: int | Sequence[int] | Sequence[str] | Mapping[int, int] | Mapping[str, int],
        *,
        n: int | None = None,
        keep: int | None = None,
        adj: int | None = None,
    ) -> None:
        self._hold(Parsed(methods.die(d, n=n, keep=keep, adj=adj)))

    def _hold(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._moments: Moments | None = None
        self._range: tuple[int, int] | None = None
        self._thread = local() if parsed.extent.wild else None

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

    def times(self, quantity: Operand | int) -> Die:
        """Roll a number of this die that may itself be rolled: `D6.times(D4)` is `(1d4)d6`."""
        return self._with(methods.times(self._tree, node_of(quantity)))

    def highest(self, *others: Operand | int) -> Die:
        """The highest total of this and the others."""
        return self._with(methods.highest(self._tree, *map(node_of, others)))

    def lowest(self, *others: Operand | int) -> Die:
        """The lowest total of this and the others."""
        return self._with(methods.lowest(self._tree, *map(node_of, others)))

    def ceil_div(self, divisor: Operand | int) -> Die:
        """Divide, rounding up."""
        return self._with(methods.ceil_div(self._tree, node_of(divisor)))

    def double_dice(self) -> Die:
        """Roll each dice term twice, as for a critical hit. Numbers and the stake stay."""
        return self._modified(is_critical=True)

    def with_advantage(self, n: int = 1) -> Die:
        """Roll the first d20 `n` more times and keep the highest, or the lowest if `n` < 0."""
        return self._modified(advantage=methods.whole(n, "n"))

    def label(self, text: str) -> Die:
        return self._with(methods.label(self._tree, text))

    def comment(self, text: str) -> Die:
        return self._changed(comment=methods.words(text, "a comment"))

    def vs(self, target: int) -> Die:
        """Stake the roll on meeting or beating `target`."""
        return self._staked("over", target)

    def under(self, target: int) -> Die:
        """Stake the roll on `target` or less."""
        return self._staked("under", target)

    def __add__(self, other: Operand | int) -> Die:
        if isinstance(other, Die) and other._is_staked and not self._is_staked:
            return other._added(self, lambda a, b: _sum(b, a))
        return self._added(other, _sum)

    def __radd__(self, other: int) -> Die:
        # sum() starts from 0.
        return self if other == 0 else self._added(other, lambda a, b: _sum(b, a))

    def __sub__(self, other: Operand | int) -> Die:
        return self._added(other, lambda a, b: _sum(a, _negated(b)))

    def __rsub__(self, other: int) -> Die:
        return self._joined(other, lambda a, b: _sum(b, _negated(a)))

    def __mul__(self, other: Operand | int) -> Die:
        return self._joined(other, _product)

    def __rmul__(self, other: int) -> Die:
        return self._joined(other, lambda a, b: _product(b, a))

    def __floordiv__(self, other: Operand | int) -> Die:
        return self._joined(other, lambda a, b: _operated(a, "/", b))

    def __rfloordiv__(self, other: int) -> Die:
        return self._joined(other, lambda a, b: _operated(b, "/", a))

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
        return self._parsed.spelled(letter="D")

    def __repr__(self) -> str:
        return python_source(self._parsed)

    def __reduce__(self) -> tuple[object, ...]:
        return wrap, (self._parsed,)

    @property
    def _tree(self) -> Node:
        return _in_its_scope(self._parsed)

    @property
    def _is_staked(self) -> bool:
        return _has_stake(self._parsed)

    def _as_parsed(self) -> Parsed:
        return self._parsed

    def _rolled(self, rng: random.Random | None, parsed: Parsed | None = None) -> Roll:
        roll = evaluate(parsed or self._parsed, rng)
        if self._thread is not None:
            self._thread.wild = next((term.wild for term in roll.terms if term.wild), "")
        return roll

    def _with(self, tree: Node) -> Die:
        if self._is_staked:
            raise DiceError(
                "the stake comes last: change the dice first, then call vs() or under()"
            )
        return wrap(Parsed(tree, None, self._parsed.comment, None, self._parsed.limits))

    def _staked(self, goal: Literal["over", "under"], target: int) -> Die:
        if self._is_staked and self._parsed.stake is None:
            raise DiceError("a roll has only one stake, and this one's target is rolled")
        return self._changed(stake=Stake(goal, methods.whole(target, "the target")))

    def _changed(self, **changes: Any) -> Die:
        kept = ("tree", "stake", "comment", "scope", "limits")
        return wrap(Parsed(**{name: getattr(self._parsed, name) for name in kept} | changes))

    def _modified(self, advantage: int | None = None, is_critical: bool = False) -> Die:
        from dicehall.dice.core.rewriting import Modified

        with deep_stack():
            tree = Modified((self._parsed.tree,), advantage, is_critical).lowered()
        return self._changed(tree=tree)

    def _joined(self, other: object, join: Callable[[Node, Node], Node]) -> Die:
        if not _is_operand(other):
            return NotImplemented  # type: ignore[no-any-return]
        return self._with(join(self._tree, node_of(other)))

    def _added(self, other: object, join: Callable[[Node, Node], Node]) -> Die:
        """A bonus or a penalty leaves the stake as it is."""
        if not (self._is_staked and _is_operand(other)):
            return self._joined(other, join)
        tree, bonus = self._parsed.tree, node_of(other)
        if self._parsed.stake is not None:
            return self._changed(tree=join(tree, bonus))
        return self._changed(tree=_before_target(tree, lambda roll: join(roll, bonus)))

    def _compared(self, other: object, compare: Callable[[Any, Any], bool]) -> bool:
        theirs = other._exact_moments().mean if isinstance(other, Die) else other
        return compare(self._exact_moments().mean, theirs)

    def _exact_moments(self) -> Moments:
        if self._moments is None:
            from dicehall.chance.moments import moments_of

            plain = self._parsed.rule is None
            self._moments = _exactly(
                lambda: moments_of(self._tree) if plain else self._odds().moments
            )
        return self._moments

    def _exact_range(self) -> tuple[int, int]:
        if self._range is None:
            span = self._parsed.extent.range
            if span and span.tight:
                self._range = span.ends
            elif (odds := _exactly(self._odds)).tail:
                raise DiceError("the results have no end; odds() lists all but a tail of them")
            else:
                self._range = odds.ends
        return self._range

    def _odds(self) -> Odds:
        from dicehall.chance.answers import exact_answer
        from dicehall.chance.odds import Odds

        (_, odds), *others = exact_answer(self._parsed)
        if others or not isinstance(odds, Odds) or odds.words:
            raise DiceError("this does not give one number; odds() tells what it does give")
        return odds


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
        keep: int | None = None,
        adj: int | None = None,
        whole_pool: bool = True,
    ) -> None:
        self._hold(Parsed(methods.wild_die(d, n=n, keep=keep, adj=adj, whole_pool=whole_pool)))


class UniformValue(Die):
    """Any whole number from `low` to `high`, both included, all equally likely."""

    __slots__ = ()

    def __init__(self, low: int, high: int) -> None:
        self._hold(Parsed(methods.uniform_value(low, high)))


def wrap(parsed: Parsed) -> Die:
    die = object.__new__(WildDie if parsed.extent.wild else Die)
    die._hold(parsed)
    return die


def node_of(operand: object, what: str = "a number used with dice") -> Node:
    if not hasattr(operand, "_as_parsed"):
        return build.integer(methods.whole(operand, what))
    parsed: Parsed = operand._as_parsed()
    if _has_stake(parsed):
        raise DiceError("a staked roll cannot be part of another; stake the whole instead")
    return _in_its_scope(parsed)


def _is_operand(other: object) -> bool:
    return isinstance(other, float) or hasattr(other, "_as_parsed") or hasattr(other, "__index__")


def _has_stake(parsed: Parsed) -> bool:
    if parsed.stake is not None or parsed.rule is None:
        return parsed.stake is not None
    tree = parsed.tree
    while isinstance(tree, Let | Define | Given) or tree.is_modified:
        tree = tree.children()[-1]
    return isinstance(tree, Staked)


def _before_target(tree: Node, change: Callable[[Node], Node]) -> Node:
    """Change what a roll with a rolled target stakes, and leave the target alone."""
    if isinstance(tree, Staked):
        return tree.over((change(tree.operands[0]), tree.operands[1]))
    *names, body = tree.children()
    return tree.over((*names, _before_target(body, change)))


def _in_its_scope(parsed: Parsed) -> Node:
    if parsed.rule is None or not parsed.rule.functions or parsed.scope is None:
        return parsed.tree
    return Scoped((parsed.tree,), parsed.scope)


def _exactly(work_out: Callable[[], _Figure]) -> _Figure:
    from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget

    try:
        with budget(MAX_SECONDS):
            return work_out()
    except TooCostlyError:
        raise DiceError("too large to work out exactly; odds() can sample it") from None


def _negated(node: Node) -> Node:
    return node.operand if isinstance(node, Negate) else Negate(node)


def _sum(left: Node, right: Node) -> Node:
    return measure_joined(build.add([left, right]), left, "+", right)


def _operated(left: Node, operator: str, right: Node) -> Node:
    return measure_joined(build.product(left, operator, right), left, operator, right)


def _product(left: Node, right: Node) -> Node:
    if not is_constant(left) or is_constant(right):
        return _operated(left, "*", right)
    return build.repeat(build.constant(left), right)
