"""Random rules with conditions, choices and decks: their odds and their rolls, by a reference."""

import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from dicehall import DiceError, Roll
from dicehall.chance.answers import exact_answer
from dicehall.chance.odds import leaves
from dicehall.dice import evaluate, parse_text
from dicehall.dice.roll.again import reroll
from tests.chance.brute_force import TooManyPathsError, enumerate_odds, explosion_cap
from tests.rules.generated import rules_with_forms
from tests.rules.reference import reference_odds


def plain(result):
    return tuple(result.items()) if isinstance(result, dict) else result


def check_odds(parsed, expected):
    by_field = defaultdict(Counter)
    for value, p in expected.items():
        for path, part in value if isinstance(value, tuple) else [("", value)]:
            by_field[path][part] += p
    [(_, found)] = exact_answer(parsed)
    for path, each in leaves(found):
        whole, words = each.below[-1], each.words
        shares = {words[t] if words else t: Fraction(w, whole) for t, w in each.weighted()}
        assert shares == by_field[path]


def check_rolls(parsed, expected):
    """Every path if there are few. A condition has endlessly many, so it is sampled."""
    try:
        if "given" in parsed.text:
            raise TooManyPathsError
        assert enumerate_odds(parsed, 100, lambda roll: plain(roll.result)) == expected
    except TooManyPathsError:
        rng, size = random.Random(0), 100
        seen = Counter(plain(evaluate(parsed, rng).result) for _ in range(size))
        assert seen.keys() <= expected.keys()
        for value, p in expected.items():
            assert abs(seen[value] - size * p) <= 5 * (size * p * (1 - p)) ** 0.5 + 2


def check_record(parsed, expected):
    roll = evaluate(parsed, random.Random(1))
    assert Roll.from_json(roll.to_json()) == roll and roll.markdown() and str(roll)
    assert evaluate(parse_text(str(parsed)), random.Random(1)).result == roll.result
    span = parsed.extent.range
    assert not span or all(span.low <= value <= span.high for value in expected)
    assert reroll(parsed, roll, ()).result == roll.result
    if dice := [(t, 0) for t, term in enumerate(roll.terms) if term.dice]:
        again = reroll(parsed, roll, dice[:1], random.Random(2))
        assert plain(again.result) in expected and str(again)


def is_checked(text):
    try:
        parsed = parse_text(text)
        expected = reference_odds(parsed)
    except TooManyPathsError:
        return False
    except DiceError as error:
        assert "unknown" not in error.message and "understood" not in error.message
        return False
    for check in (check_odds, check_rolls, check_record):
        check(parsed, expected)
    return True


@pytest.mark.parametrize("seed", range(2))
def test_random_rules_with_forms_match_the_reference(seed):
    texts, checked = rules_with_forms(seed), 0
    with explosion_cap(2):
        for text in texts:
            try:
                checked += is_checked(text)
            except Exception as error:
                error.add_note(text)
                raise
    assert checked > len(texts) / 2
