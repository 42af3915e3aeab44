"""Range, mean and standard deviation, by the cheapest exact route."""

from math import sqrt

from dicehall.chance.distribution import digest, distribution_of
from dicehall.chance.exact import plan_exact
from dicehall.chance.lines import decimal
from dicehall.chance.moments import moments_of
from dicehall.chance.plan import TooCostlyError
from dicehall.chance.report import figures, sampling_note, stake_line
from dicehall.dice import Parsed


def exact_range(parsed: Parsed) -> tuple[int, int]:
    """Raises TooCostlyError if that needs a distribution that is out of reach."""
    if parsed.range.tight:
        return parsed.range.low, parsed.range.high
    items = plan_exact(parsed.tree).run().items()
    return items[0][0], items[-1][0]


def expectation(parsed: Parsed) -> str:
    """One line, which ends with the stake's chance if there is a stake."""
    if parsed.stake is None and parsed.range.tight:
        try:
            mean, variance = moments_of(parsed.tree)
        except TooCostlyError:
            pass
        else:
            low, high = exact_range(parsed)
            stdev = decimal(sqrt(variance))
            return f"range {low} to {high}, mean {decimal(float(mean))}, stdev {stdev}"
    odds = digest(distribution_of(parsed))
    line = ", ".join(filter(None, [*figures(odds)[:3], stake_line(odds)]))
    return line if odds.samples is None else f"{line}. {sampling_note(odds)}"
