"""The odds of a whole expression: exact where that is within reach, and otherwise sampled."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from dicehall.chance import cap
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.exact import plan_exact
from dicehall.chance.odds import Answer, Odds, listed_odds
from dicehall.chance.sample_size import SampleSize
from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.nodes import Node

if TYPE_CHECKING:
    from dicehall.chance.rules.binding import OddsCache

# The part of the time that is kept back for a sample, or for a look past the explosion cap.
_SAMPLING_SHARE = 0.18
# The part that a first try at all the rolls may take.
QUICK_SHARE = 1 / 8


def answer(
    parsed: Parsed,
    seconds: float = MAX_SECONDS,
    cache: OddsCache | None = None,
    brief: bool = False,
) -> Answer:
    """Raises DiceError for a rule that is found to be able to fail, or is too slow to sample."""
    return answers([parsed], seconds, cache, brief)[0]


def answers(
    rolls: Sequence[Parsed],
    seconds: float = MAX_SECONDS,
    cache: OddsCache | None = None,
    brief: bool = False,
) -> list[Answer]:
    """The odds of several rolls in one time limit. Quick ones go first, to leave more time.

    A sample takes all the time that is left, unless it is to be `brief`.
    """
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
            if known is None:
                least = monotonic() + share * _SAMPLING_SHARE / 2
                known = _sampled(parsed, SampleSize(least if brief else max(until, least), share))
        finished.append(known)
    return finished


def exact_answer(parsed: Parsed, cache: OddsCache | None = None) -> Answer:
    """Raises TooCostlyError if it is out of reach within the current budget."""
    if parsed.rule is None:
        return _plain_answer(parsed, parsed.tree)
    from dicehall.chance.rules.results import rule_answer

    return rule_answer(parsed, parsed.rule, cache)


def _plain_answer(parsed: Parsed, tree: Node) -> Answer:
    plan = plan_exact(tree)
    odds = listed_odds(plan.listed, parsed.stake) if plan.listed else Odds(plan.run(), parsed.stake)
    return [(parsed.text, odds)]


def _exact(parsed: Parsed, seconds: float, cache: OddsCache | None) -> tuple[Answer | None, float]:
    """The answer if it is within reach, and the work that was spent on it."""
    found = None
    if parsed.rule and cache is None:
        cache = _new_cache()
    with budget(seconds, 1 - _SAMPLING_SHARE) as allowed, suppress(TooCostlyError):
        found = exact_answer(parsed, cache)
    if found is None:
        return None, allowed.spent
    chance = cache.cap_chance if cache and parsed.rule else cap.tree_cap_chance(parsed.tree)
    if not cap.may_move(found, chance):
        return found, allowed.spent
    with budget(seconds * _SAMPLING_SHARE) as again:
        try:
            found = cap.compared(found, *_under_a_higher_cap(parsed))
        except (TooCostlyError, DiceError):
            found = cap.marked(found) if chance > cap.SHOWS_IF_EXACT else found
    return found, allowed.spent + again.spent


def _under_a_higher_cap(parsed: Parsed) -> tuple[Answer, float]:
    """The answer, and the chance of reaching that cap too."""
    if parsed.rule is None:
        tree = cap.lifted(parsed.tree)
        return _plain_answer(parsed, tree), cap.tree_cap_chance(tree)
    cache = _new_cache(lifts_cap=True)
    return exact_answer(parsed, cache), cache.cap_chance


def _new_cache(lifts_cap: bool = False) -> OddsCache:
    from dicehall.chance.rules.binding import OddsCache

    return OddsCache(lifts_cap)


def _sampled(parsed: Parsed, size: SampleSize) -> Answer:
    """The stream is fixed, so two samples of one roll differ only in their length."""
    if parsed.rule is None:
        from dicehall.chance.sampling import can_sample, sample

        if can_sample(tree := parsed.tree):
            capped = cap.tree_cap_chance(tree) > cap.SHOWS_IN_A_SAMPLE
            odds = Odds(sample(tree, size.wanted), parsed.stake, parsed.extent.range, capped=capped)
            return [(parsed.text, odds)]
    from dicehall.chance.rules.sampled import sampled_answer

    return sampled_answer(parsed, size)
