"""Rolls put into the log as the arena puts them."""

from random import Random

from dicehall.dice import evaluate, parse_text
from dicehall.sitting.memory import Memory, as_logged
from dicehall.sitting.outcomes import Rolled

NOON = 1_773_489_600.0
"""On 14 March 2026, in UTC."""


def play(*texts, seed=1, start=NOON, memory=None):
    """A roll a minute. Returns the rolls."""
    rng, own = Random(seed), memory is None
    memory = Memory() if own else memory
    rolls = [evaluate(parse_text(text), rng) for text in texts]
    for minute, (text, roll) in enumerate(zip(texts, rolls, strict=True)):
        memory.record(as_logged(Rolled(roll, motion=minute, time=start + 60 * minute)))
        memory.add_line(text)
    if own:
        memory.close()
    return rolls
