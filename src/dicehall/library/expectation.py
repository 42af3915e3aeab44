"""Range, mean and standard deviation, by the cheapest exact route."""

from math import sqrt

from dicehall.chance.answers import answer
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.moments import moments_of
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.charts.lines import decimal
from dicehall.charts.report import cell, condition_note, figures, sampling_note, stake_line
from dicehall.charts.rows import fit_rows
from dicehall.dice import Parsed

_MOST_OUTCOMES = 12


def expectation(parsed: Parsed) -> str:
    """A line for each roll, which ends with the stake's chance if there is a stake."""
    span, allowed = parsed.extent.range, budget(MAX_SECONDS)
    if parsed.rule is None and parsed.stake is None and span and span.tight:
        try:
            with allowed:
                mean, variance = moments_of(parsed.tree)
        except TooCostlyError:
            pass
        else:
            stdev = decimal(sqrt(variance))
            return f"range {span.low} to {span.high}, mean {decimal(mean)}, stdev {stdev}"
    lines = []
    for fields in digests_of(answer(parsed, allowed.left)):
        line = "; ".join(filter(None, [*map(_summary, fields), condition_note(fields[0])]))
        lines.append(line if fields[0].samples is None else f"{line}. {sampling_note(fields[0])}")
    return "\n".join(lines)


def _summary(digest: Digest) -> str:
    parts = [*figures(digest)[:3], stake_line(digest)]
    if digest.tail:
        parts.append(f"unlisted tail {digest.tail:.1e}")
    if digest.outcomes:
        rows, note = fit_rows([digest], _MOST_OUTCOMES)
        parts += [f"{row.label} {cell(digest, digest.between(row.low, row.low))}" for row in rows]
        parts.append(note and f"being {note}")
    return f"{digest.field}: " * bool(digest.field) + ", ".join(filter(None, parts))
