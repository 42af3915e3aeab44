"""The odds of a whole expression: exact where that is within reach, and otherwise sampled."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.exact import plan_exact
from dicehall.chance.odds import Answer, Odds, listed_odds
from dicehall.dice import Parsed

if TYPE_CHECKING:
    from dicehall.chance.rules.binding import OddsCache

# The part of the time that is kept back for a sample.
_SAMPLING_SHARE = 0.18
# The part that a first try at all the rolls may take.
QUICK_SHARE = 1 / 8


def answer(parsed: Parsed, seconds: float = MAX_SECONDS, cache: OddsCache | None = None) -> Answer:
    """Raises DiceError for a rule that is found to be able to fail."""
    return answers([parsed], seconds, cache)[0]


def answers(
    rolls: Sequence[Parsed], seconds: float = MAX_SECONDS, cache: OddsCache | None = None
) -> list[Answer]:
    """The odds of several rolls in one time limit. Quick ones go first, to leave more time."""
    left = seconds
    found: list[Answer | None] = [None] * len(rolls)
    if len(rolls) > 1:
        for place, parsed in enumerate(rolls):
            found[place], spent = _exact(parsed, seconds * QUICK_SHARE / len(rolls), cache)
            left -= spent
    finished = []
    for place, (parsed, known) in enumerate(zip(rolls, found, strict=True)):
        if known is None:
            share = left / found[place:].count(None)
            # A little is left over for showing the answer.
            until = monotonic() + share * 0.94
            known, spent = _exact(parsed, share, cache)
            left -= spent if known else share
            known = known or _sampled(parsed, max(until, monotonic() + share * _SAMPLING_SHARE / 2))
        finished.append(known)
    return finished


def exact_answer(parsed: Parsed, cache: OddsCache | None = None) -> Answer:
    """Raises TooCostlyError if it is out of reach within the current budget."""
    if parsed.rule is None:
        plan = plan_exact(parsed.tree)
        odds = (
            listed_odds(plan.listed, parsed.stake)
            if plan.listed
            else Odds(plan.run(), parsed.stake)
        )
        return [(parsed.text, odds)]
    from dicehall.chance.rules.results import rule_answer

    return rule_answer(parsed, parsed.rule, cache)


def _exact(parsed: Parsed, seconds: float, cache: OddsCache | None) -> tuple[Answer | None, float]:
    """The answer if it is within reach, and the work that was spent on it."""
    found = None
    with budget(seconds, 1 - _SAMPLING_SHARE) as allowed, suppress(TooCostlyError):
        found = exact_answer(parsed, cache)
    return found, allowed.spent


def _sampled(parsed: Parsed, deadline: float) -> Answer:
    if parsed.rule is None:
        from dicehall.chance.sampling import can_sample, sample

        if can_sample(parsed.tree):
            weights = sample(parsed.tree, deadline=deadline)
            return [(parsed.text, Odds(weights, parsed.stake, sampled_within=parsed.extent.range))]
    from dicehall.chance.rules.results import sampled_answer

    return sampled_answer(parsed, deadline)
