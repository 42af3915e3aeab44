"""The odds of every result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import gcd, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from dicehall.chance.odds import Odds, leaves
from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.nodes import ONE, Dice, Stake
from dicehall.library.expression import Die, wrap
from dicehall.library.joint import JointDistribution
from dicehall.library.shown import Viewable

if TYPE_CHECKING:
    from dicehall.chance.odds import Answer, FieldOdds
    from dicehall.charts.digest import Digest
    from dicehall.charts.showing import Showable


_HALF = Fraction(1, 2)


class Origin(NamedTuple):
    """Where some odds came from, so that more can be asked: the roll, or what reads it."""

    parsed: Parsed | Callable[[], Parsed]
    seconds: float
    # Which of several rolls, and the fields that lead here, each with its dot.
    roll: int = 0
    path: str = ""


class Distribution(Viewable):
    """The odds of a roll. Probabilities and the mean are Fractions.

    For a roll with fields, `odds["damage"]` is one field's Distribution and `odds["hit", "damage"]`
    the odds of two together. For several rolls `odds[0]` is the first one's. An exact Distribution
    can itself be rolled, and added to.

    When `exact` is false, it describes a sample of `samples` rolls instead, or else it is an
    AnyDice output whose fractions had to be rounded. AnyDice's empty die has no `items`.
    """

    def __init__(
        self,
        answer: Answer,
        expression: str,
        several: bool = False,
        origin: Origin | None = None,
        name: str = "",
    ) -> None:
        self._answer = answer
        self._several = several
        self._origin = origin
        self._name = name
        self.expression = expression

    @property
    def exact(self) -> bool:
        odds = next(leaves(self._answer[0][1]))[1]
        return odds.samples is None and not odds.is_rounded

    @property
    def samples(self) -> int | None:
        return next(leaves(self._answer[0][1]))[1].samples

    @property
    def tail(self) -> Fraction:
        """The probability of all that `items` leaves out: 0, unless the results have no end."""
        return self._odds.tail

    @property
    def condition(self) -> Fraction | None:
        """The probability that the roll's `given` holds at a throw; None without one."""
        return next(leaves(self._answer[0][1]))[1].condition

    @property
    def fields(self) -> dict[str, Distribution]:
        """Empty for a roll without fields."""
        odds = self._answer[0][1]
        if self._several or isinstance(odds, Odds):
            return {}
        return {
            name: self._part(f"({self.expression}).{name}", inner, step=f"{name}.")
            for name, inner in odds.items()
        }

    @property
    def rolls(self) -> tuple[Distribution, ...]:
        """Empty for a single roll."""
        rolls = enumerate(self._answer) if self._several else ()
        return tuple(self._part(text, odds, roll=place) for place, (text, odds) in rolls)

    @overload
    def __getitem__(self, key: str | int) -> Distribution: ...

    @overload
    def __getitem__(self, key: tuple[str, str]) -> JointDistribution: ...

    def __getitem__(self, key: str | int | tuple[str, str]) -> Distribution | JointDistribution:
        if isinstance(key, tuple):
            return self._joint(key)
        if isinstance(key, int) and self._several:
            return self.rolls[key]
        fields = self.fields
        if not isinstance(key, str) or key.lower() not in fields:
            raise KeyError(f"{key!r} is not a field; there are {', '.join(fields) or 'none'}")
        return fields[key.lower()]

    # Without this, Python would iterate by asking for items 0, 1, 2 and so on.
    __iter__ = None

    @property
    def min(self) -> int:
        return self._numbers.ends[0]

    @property
    def max(self) -> int:
        return self._numbers.ends[1]

    @property
    def mean(self) -> Fraction:
        return self._numbers.moments.mean

    @property
    def stdev(self) -> float:
        return sqrt(self._numbers.moments.variance)

    @property
    def median(self) -> int:
        return self._numbers.quantile(_HALF)

    @property
    def chance(self) -> Fraction | None:
        """The probability of making the stake; None without one."""
        odds = self._answer[0][1]
        return self._odds.chance if self._several or isinstance(odds, Odds) else None

    def p(self, total: int | str) -> Fraction:
        """The probability of exactly this total, or these words."""
        words = self._odds.words
        if not isinstance(total, str):
            return self._numbers.between(total, total)
        if not words:
            raise DiceError(f"{self.expression} gives numbers, not words")
        return self._odds.between(*[words.index(total)] * 2) if total in words else Fraction(0)

    def at_least(self, total: int) -> Fraction:
        return self._numbers.between(total, None)

    def at_most(self, total: int) -> Fraction:
        return self._numbers.between(None, total)

    def quantile(self, share: float | Fraction) -> int:
        """The lowest total that at least this share of rolls do not exceed."""
        if not 0 <= share <= 1:
            raise DiceError(f"a quantile lies between 0 and 1, not at {share}")
        # Through its text, so that 0.1 is a tenth and not the float just above it.
        return self._numbers.quantile(Fraction(str(share) if isinstance(share, float) else share))

    def interval(self, probability: float | Fraction) -> tuple[float, float]:
        """The 95% interval around a probability read from here; one point when exact."""
        from dicehall.charts.digest import share_interval

        return share_interval(float(probability), self.samples)

    @property
    def mean_interval(self) -> tuple[float, float]:
        """The 95% interval around the mean; one point when exact."""
        from dicehall.charts.digest import mean_margin, reach_of

        mean, odds = float(self.mean), self._odds
        margin = mean_margin(self.stdev, self.samples, reach_of(mean, odds.totals, odds.ends))
        return mean - margin, mean + margin

    def items(self) -> Iterator[tuple[Any, Fraction]]:
        """Each possible result with its probability: totals lowest first, words as written."""
        whole = self._odds.whole
        return ((result, Fraction(weight, whole)) for result, weight in self._weighted())

    def __add__(self, other: Die | Distribution | int) -> Die:
        return wrap(self._as_parsed()) + other

    def __radd__(self, other: int) -> Die:
        return other + wrap(self._as_parsed())

    def __sub__(self, other: Die | Distribution | int) -> Die:
        return wrap(self._as_parsed()) - other

    def __rsub__(self, other: int) -> Die:
        return other - wrap(self._as_parsed())

    def __mul__(self, other: Die | Distribution | int) -> Die:
        return wrap(self._as_parsed()) * other

    def __rmul__(self, other: int) -> Die:
        return other * wrap(self._as_parsed())

    def __floordiv__(self, other: Die | Distribution | int) -> Die:
        return wrap(self._as_parsed()) // other

    def __neg__(self) -> Die:
        return -wrap(self._as_parsed())

    def __repr__(self) -> str:
        odds = self._answer[0][1]
        if self._several or not isinstance(odds, Odds):
            what = f"{len(self._answer)} rolls" if self._several else ", ".join(self.fields)
        elif self._is_empty:
            what = "no results"
        else:
            what = f"{len(odds.words)} results" if odds.words else f"{self.min} to {self.max}"
        kind = "exact" if self.exact else "rounded"
        if self.samples:
            kind = f"sampled from {self.samples:,} rolls"
        return f"<Distribution of {self.expression}: {what}, {kind}>"

    def _showable(self) -> Showable:
        from dicehall.charts.rolls import RollCharts

        return RollCharts(self._digests(), self._view or "exactly", self._style)

    def _part(
        self, expression: str, odds: FieldOdds, roll: int = 0, step: str = ""
    ) -> Distribution:
        origin = self._origin
        origin = origin and origin._replace(roll=origin.roll + roll, path=origin.path + step)
        return Distribution([(expression, odds)], expression, origin=origin)

    def _joint(self, names: tuple[str, ...]) -> JointDistribution:
        from dicehall.chance.pairs import joint_odds

        known = [] if self._several else [path for path, _ in leaves(self._answer[0][1]) if path]
        for name in names:
            if str(name).lower() not in known:
                raise KeyError(f"{name!r} is not a field; there are {', '.join(known) or 'none'}")
        if self._origin is None:
            raise KeyError("a joint table takes the names of two fields")
        source, seconds, roll, path = self._origin
        parsed = source() if callable(source) else source
        return JointDistribution(joint_odds(parsed, [path + n for n in names], roll, seconds))

    def _digests(self) -> list[list[Digest]]:
        from dicehall.charts.digesting import digests_of

        return digests_of(self._answer, self._name)

    @property
    def _is_empty(self) -> bool:
        return not next(leaves(self._answer[0][1]))[1].totals

    @property
    def _odds(self) -> Odds:
        odds = self._answer[0][1]
        if self._several:
            raise DiceError(f"{self.expression} is several rolls; choose one, as in odds[0]")
        if not isinstance(odds, Odds):
            example = f'odds["{next(iter(odds))}"]'
            raise DiceError(f"this has the fields {', '.join(odds)}; choose one, as in {example}")
        return odds

    @property
    def _numbers(self) -> Odds:
        odds = self._odds
        if odds.words:
            raise DiceError(f'this gives words, not numbers; ask for p("{odds.words[0]}")')
        if not odds.totals:
            raise DiceError(f"{self.expression} is the empty die, which has no results")
        return odds

    def _weighted(self) -> Iterator[tuple[int | str, int]]:
        words = self._odds.words
        return ((words[total] if words else total, w) for total, w in self._odds.weighted())

    def _as_parsed(self) -> Parsed:
        """One die, with a face for each result."""
        odds = self._odds if self._odds.words else self._numbers
        if self.samples:
            raise DiceError(f"{self.expression} was sampled, so it cannot stand for a roll")
        if odds.tail:
            raise DiceError(f"{self.expression} has no end, so no die can stand for it")
        totals, weights = zip(*odds.weighted(), strict=True)
        common = gcd(*weights)
        weights = tuple(w // common for w in weights) if len(set(weights)) > 1 else ()
        stake = odds.stake if isinstance(odds.stake, Stake) else None
        die = Dice(ONE, totals, weights=weights, words=odds.words)
        return Parsed(die, stake, typed=self.expression)


def distribution_of(parsed: Parsed, seconds: float) -> Distribution:
    from dicehall.chance.answers import answer

    return answered(parsed, answer(parsed, seconds), seconds)


def answered(parsed: Parsed, answer: Answer, seconds: float) -> Distribution:
    rule = parsed.rule
    # Only fields can be asked for more, and the roll would be a burden to keep and to pickle.
    has_fields = rule and any(isinstance(kind, tuple) for kind in rule.kinds)
    origin = Origin(parsed, seconds) if has_fields else None
    return Distribution(answer, parsed.text, bool(rule and rule.texts), origin, parsed.comment)
