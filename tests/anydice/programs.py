from collections import Counter
from fractions import Fraction

import pytest

from dicehall import DiceError, anydice_odds


def odds_of(text):
    [(_, odds)] = anydice_odds(text)
    return dict(odds.items())


def evenly(results):
    counts = Counter(results)
    return {result: Fraction(count, counts.total()) for result, count in counts.items()}


def refusal(text, **options):
    with pytest.raises(DiceError) as caught:
        anydice_odds(text, **options)
    return caught.value
