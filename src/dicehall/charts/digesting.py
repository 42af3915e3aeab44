"""From exact odds to Digests. Apart from `digest`, so that a screen need not load FLINT."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import sqrt

from dicehall.chance.odds import Answer, Odds, RolledStake, leaves
from dicehall.charts.digest import Digest, share
from dicehall.dice.core.nodes import Stake


def digests_of(answer: Answer, name: str = "") -> list[list[Digest]]:
    """For each roll, a Digest of each of its fields, or just the one, under the `name` given."""
    digested: dict[int, list[Digest]] = {}
    # A repeated roll has the very same odds each time.
    for text, odds in answer:
        if id(odds) not in digested:
            own = f"{name}: {text}" if name and len(answer) > 1 else name
            digested[id(odds)] = [digest_of(text, each, field, own) for field, each in leaves(odds)]
    return [digested[id(odds)] for _, odds in answer]


def named(fields: Sequence[Digest], name: str, keep_name: bool = False) -> list[Digest]:
    """As if this were added to the roll's comment. Its series may keep its old name in front."""
    old, text = fields[0].name, fields[0].expression
    if name in (old, text):
        return list(fields)
    series = f"{old or text}, {name}" if keep_name else name
    text += f"{', ' if old else ' # '}{name}"
    return [digest._replace(expression=text, name=series) for digest in fields]


def float_mean(mean: Fraction) -> float:
    """Past 2^53 the nearest float may lie outside the range, and the nearest integer never does."""
    return near if abs(near := float(mean)) < 2**53 else round(mean)


def digest_of(expression: str, odds: Odds, field: str = "", name: str = "") -> Digest:
    if not odds.totals:
        none = array("d", [0])
        return Digest(
            expression, None, None, 0, 0, 0, 0, 0, array("q"), none[:0], none, none, Fraction()
        )
    below, (mean, variance), (low, high) = odds.below, odds.moments, odds.ends
    whole, rolled = odds.whole, odds.stake if isinstance(odds.stake, RolledStake) else None

    def shares(weights: Iterable[int]) -> array[float]:
        return array("d", (share(weight, whole) for weight in weights))

    return Digest(
        expression=expression,
        stake=odds.stake if isinstance(odds.stake, Stake) else None,
        samples=odds.samples,
        low=low,
        high=high,
        mean=float_mean(mean),
        stdev=sqrt(variance),
        median=odds.quantile(Fraction(1, 2)),
        totals=array("q", odds.totals),
        exactly=shares(weight for _, weight in odds.weighted()),
        below=shares(below),
        not_below=shares(whole - weight for weight in below),
        close_mean=round(mean, 9),
        field=field,
        name=name,
        capped=odds.capped,
        uncapped_mean=None if odds.uncapped_mean is None else float(odds.uncapped_mean),
        words=odds.words,
        is_truth=odds.is_truth,
        rolled_stake=(rolled.goal, share(*rolled.chance.as_integer_ratio())) if rolled else None,
        tail=share(sum(odds.unlisted), whole),
        condition=None if odds.condition is None else share(*odds.condition.as_integer_ratio()),
    )
