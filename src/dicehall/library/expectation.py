"""Range, mean and standard deviation, by the cheapest exact route."""

from math import sqrt

from dicehall.chance import cap
from dicehall.chance.answers import answer
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.moments import moments_of
from dicehall.chance.odds import Moments
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.charts.lines import decimal
from dicehall.charts.report import (
    cap_note,
    cell,
    condition_note,
    figures,
    sampling_note,
    stake_line,
)
from dicehall.charts.rows import fit_rows
from dicehall.dice import Parsed
from dicehall.dice.core.nodes import Node
from dicehall.dice.core.ranges import Range

_MOST_OUTCOMES = 12


def expectation(parsed: Parsed) -> str:
    """A line for each roll, which ends with the stake's chance if there is a stake."""
    span, allowed = parsed.extent.range, budget(MAX_SECONDS)
    if parsed.rule is None and parsed.stake is None and span and span.tight:
        try:
            with allowed:
                mean, variance = moments = moments_of(parsed.tree)
        except TooCostlyError:
            pass
        else:
            stdev, note = decimal(sqrt(variance)), _cap_note(parsed.tree, moments, span)
            line = f"range {span.low} to {span.high}, mean {decimal(mean)}, stdev {stdev}"
            return f"{line}, {note}" if note else line
    lines = []
    for fields in digests_of(answer(parsed, allowed.left)):
        line = "; ".join(filter(None, [*map(_summary, fields), condition_note(fields[0])]))
        lines.append(line if fields[0].samples is None else f"{line}. {sampling_note(fields[0])}")
    return "\n".join(lines)


def _cap_note(tree: Node, moments: Moments, span: Range) -> str:
    chance, width = cap.tree_cap_chance(tree), span.high - span.low
    if not cap.may_show(chance, width):
        return ""
    try:
        with budget(MAX_SECONDS / 5):
            higher = moments_of(tree := cap.lifted(tree))
    except TooCostlyError:
        return cap_note(chance > cap.SHOWS_IF_EXACT)
    mean = None if cap.may_show(cap.tree_cap_chance(tree), width) else higher.mean
    return cap_note(cap.moments_differ(moments, higher), mean)


def _summary(digest: Digest) -> str:
    parts = [*figures(digest)[:3], stake_line(digest)]
    if digest.tail:
        parts.append(f"unlisted tail {digest.tail:.1e}")
    if digest.outcomes:
        rows, note = fit_rows([digest], _MOST_OUTCOMES)
        parts += [f"{row.label} {cell(digest, digest.between(row.low, row.low))}" for row in rows]
        parts.append(note and f"being {note}")
    parts.append(cap_note(digest.capped, digest.uncapped_mean))
    return f"{digest.field}: " * bool(digest.field) + ", ".join(filter(None, parts))
