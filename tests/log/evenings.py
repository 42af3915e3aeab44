"""Rolls put into the log as the arena puts them."""

from random import Random

from dicehall.dice import evaluate, parse_text
from dicehall.sitting.memory import Memory, as_logged

NOON = 1_773_489_600.0
"""On 14 March 2026, in UTC."""


def play(*texts, seed=1, start=NOON, memory=None):
    """A roll a minute. Returns the rolls."""
    rng, own = Random(seed), memory is None
    memory = Memory() if own else memory
    rolls = [evaluate(parse_text(text), rng) for text in texts]
    for minute, (text, roll) in enumerate(zip(texts, rolls, strict=True)):
        memory.record(as_logged(roll, start + 60 * minute, motion=minute, power=None))
        memory.add_line(text)
    if own:
        memory.close()
    return rolls
