"""The range of a term's total: exact in the common cases, and else from its steps' own bounds."""

from __future__ import annotations

from dicehall.dice.core.ranges import Range
from dicehall.dice.core.term_summary import TermSummary


def term_range(summary: TermSummary, quantity: Range) -> Range:
    if summary.is_staged:
        return summary.pool_range(quantity).total()
    ends = [_pool_range(summary, count) for count in {quantity.low, quantity.high}]
    tight = quantity.tight and all(end.tight for end in ends)
    return Range.around([value for end in ends for value in end.ends], tight)


def die_range(summary: TermSummary) -> Range:
    """The range of one die's value, a compounded chain included."""
    if summary.is_staged:
        return summary.pool_range(Range(1, 1)).each
    stop, boom = _ends(summary, scored=False)
    if not boom or summary.explode is None:
        return Range.around(stop)
    if summary.explode.merges:
        return Range.around(_chain_ends(1, summary.explode.depth, stop, boom))
    return Range.around(stop + boom + [value - summary.explode.penalty for value in stop + boom])


def _pool_range(summary: TermSummary, quantity: int) -> Range:
    stop, boom = _ends(summary, scored=True)
    explode, keep, count = summary.explode, summary.keep, summary.count
    if summary.unique and not boom and not count:
        values = sorted({value for low, high, _ in summary.runs for value in range(low, high + 1)})
        kept = slice(*summary.ranks(quantity))
        return Range(sum(values[:quantity][kept]), sum(values[len(values) - quantity :][kept]))
    if summary.unique:
        return summary.pool_range(Range(quantity, quantity)).total()
    if not boom or explode is None:
        return _kept_range(summary, [quantity], Range.around(stop))
    if not explode.depth and not keep:
        return Range.around(_chain_ends(quantity, explode.most_extra(quantity), stop, boom))
    if explode.merges and not count:
        return _kept_range(summary, [quantity], die_range(summary))
    changes_values = explode.merges or explode.penalty
    if explode.is_per_die and not keep and not (count and changes_values):
        lowered = ([value - explode.penalty for value in ends] for ends in (stop, boom))
        later = _chain_ends(1, explode.depth - 1, *lowered)
        chains = stop + [first + rest for first in boom for rest in later]
        return _kept_range(summary, [quantity], Range.around(chains))
    if not count:
        each = die_range(summary)
    elif changes_values:
        each = Range(-1 if count.failures else 0, 1)
    else:
        each = Range.around(stop + boom)
    most = quantity + (0 if explode.merges else explode.most_extra(quantity))
    return Range(*_kept_range(summary, [quantity, most], each).ends, tight=False)


def _ends(summary: TermSummary, scored: bool) -> tuple[list[int], list[int]]:
    """The extreme values of a die that stops, and of one that explodes."""
    stop: list[int] = []
    boom: list[int] = []
    for low, high, _ in summary.runs:
        ends = (summary.score(low), summary.score(high)) if scored else (low, high)
        (boom if low in summary.explodes else stop).extend(ends)
    return stop and [min(stop), max(stop)], boom and [min(boom), max(boom)]


def _chain_ends(quantity: int, cap: int, stop: list[int], boom: list[int]) -> list[int]:
    """A total is linear in the number of explosions, so these three cases hold its extremes."""
    cut_off = [(quantity + cap) * b for b in boom]
    return cut_off + [quantity * s + booms * b for booms in (0, cap) for s in stop for b in boom]


def _kept_range(summary: TermSummary, quantities: list[int], each: Range) -> Range:
    windows = map(summary.ranks, quantities)
    return Range.around([(stop - start) * end for start, stop in windows for end in each.ends])
