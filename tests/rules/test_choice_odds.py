"""The exact odds of `given`, `best` and `worst`, against the roller on rules that have neither."""

import json
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

import pytest

from dicehall import DiceError, odds, roll
from dicehall.chance.rules import chooser
from dicehall.cli.odds import main
from dicehall.dice import parse_text
from tests.chance.brute_force import TooManyPathsError, enumerate_odds, explosion_cap
from tests.rules.generated import Writer

NAMES = "let p = 2d3; let x = d2; "
KNOWN = '"{nth(p, 1)} {nth(p, 2)} {x}"'


def writer(seed):
    made = Writer(random.Random(seed))
    made.names["pool"].append("p")
    made.names["number"].append("x")
    return made


def by_what_is_known(number, condition="1"):
    """For each throw of the names, the chance of it together with the condition and each value."""
    it = f"if {condition} then (met: 1, n: {number}) else (met: 0, n: 0)"
    text = f"{NAMES}known: {KNOWN}, it: ({it})"

    def outcome(rolled):
        return rolled.result["known"], rolled.result["it"]["met"], rolled.result["it"]["n"]

    found = defaultdict(Counter)
    for (known, met, value), p in enumerate_odds(parse_text(text), 300, outcome).items():
        found[known].update({value: p} if met else {})
    return found


def scaled(chances, whole=1):
    return Counter({value: p * whole / chances.total() for value, p in chances.items()})


def compared(check, seeds):
    done = 0
    with explosion_cap(2):
        for seed in range(seeds):
            try:
                done += check(writer(seed))
            except (TooManyPathsError, DiceError):
                continue
    return done


def exact_or_none(text):
    try:
        return odds(text)
    except DiceError:
        return None


def test_random_conditions_match_brute_force():
    def check(made):
        condition, number = made.truth(1), made.of("number", 1)
        cases = by_what_is_known(number, condition)
        met = sum(cases.values(), Counter())
        whole = exact_or_none(f"{NAMES}given ({condition}); ({number})")
        assert (whole and dict(whole.items())) == (scaled(met) or None), (condition, number)
        assert whole is None or whole.condition == met.total()
        # Within a def the names are not rolled again, so each throw of them keeps its own chance.
        own = exact_or_none(f"{NAMES}def f = given ({condition}); ({number}); f")
        shares = {known: each.total() for known, each in by_what_is_known("0").items()}
        expected = sum((scaled(cases[known], p) for known, p in shares.items()), Counter())
        assert (own and dict(own.items())) == (expected if all(cases.values()) else None)
        return True

    assert compared(check, 50) > 25


def test_random_choices_match_brute_force():
    def check(made):
        options = [made.of("number", 1) for _ in range(made.pick(2, 3))]
        word, pick = made.pick(("best", max), ("worst", min))
        cases, expected, places = list(map(by_what_is_known, options)), Counter(), Counter()
        for known in cases[0]:
            means = [sum(value * p for value, p in each[known].items()) for each in cases]
            place = means.index(pick(means))
            expected += cases[place][known]
            places[place] += cases[place][known].total()
        fields = ", ".join(f"(n: {option}, place: {n})" for n, option in enumerate(options))
        found = exact_or_none(f"{NAMES}{word}({fields})")
        assert dict(found["n"].items()) == expected, options
        assert dict(found["place"].items()) == places, options
        return True

    assert compared(check, 50) > 25


def test_the_best_part_matches_trying_every_part():
    def chance(kept):
        throws = list(product(range(1, 5), repeat=3 - len(kept)))
        return Fraction(
            sum(len({*kept, *new}) == 1 or sum(kept + new) == 7 for new in throws), len(throws)
        )

    best = [
        max(chance(kept) for size in range(4) for kept in combinations(throw, size))
        for throw in product(range(1, 5), repeat=3)
    ]
    wins = "let q = pool(k, (3 - count(k))d4); count(matched(q)) == 3 or q == 7"
    assert odds(f"best(k from 3d4: ({wins}))").mean == sum(best) / 64


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        # What a choice knows.
        ("let x = d6; best(x, 3)", 4),
        ("best(d6, 3)", Fraction(7, 2)),
        ("def f(x) = best(x, 3); f(d6)", 4),
        ("def f(roll x) = best(x, 3); f(d6)", Fraction(7, 2)),
        ("let y = d6; def f(roll x) = best(x, 3); f(y)", 4),
        ("let p = 2d2; best(count(p == 1), count(p == 2))", Fraction(3, 2)),
        ("best(k in 1..2: k == d2)", Fraction(1, 2)),
        ("let x = d2; best(k in 1..2: k == x)", 1),
        ("def f(x) = best((v: x, n: 1), (v: 3, n: 2)).n; f(d6)", Fraction(4, 3)),
        # Ties.
        ("best((v: d3, n: 1), (v: 2, n: 2)).n", 1),
        ("worst(k in 3..5: (v: 0, n: k)).n", 3),
        ("best(k from {1, 2, 3}: (v: count(k) < 3, n: k)).n", 5),
        (
            "def go = let x = d6; best((v: x, n: 1), (let r = go; v: r.v - 1, n: r.n + 1)); go.n",
            1.5,
        ),
        ("def go = let x = d6; best((let r = go; v: r.v - 1, n: r.n + 1), (v: x, n: 1)); go.n", 2),
        # Where a condition stands.
        ("repeat(d2, (let x = d2; given x > 1; x))", Fraction(8, 3)),
        ("let x = d3 - 1; (given x > 0; 1) + 6 / x", Fraction(11, 2)),
        ("let x = d6; (a: x, b: (given x > 4; 0)).a", Fraction(11, 2)),
        ("let x = d6; let y = (given x > 4; 0); x", Fraction(11, 2)),
        ("let x = d6; x vs (given x > 4; 6)", Fraction(11, 2)),
        ("let x = d2; if x == 1 then (given d2 == 1; x) else x", Fraction(5, 3)),
        ("best((let x = d6; given x > 3; x), 4)", 5),
        ("def f(n = d2) = let x = d3; given x > n; x; f", Fraction(11, 4)),
    ],
)
def test_what_is_known_and_what_is_thrown_again(text, mean):
    found = odds(text)
    assert found.exact and found.mean == mean


def test_the_chance_of_the_condition_is_given(capsys):
    found = odds("let x = d6; given x > 4; a: x, b: d2")
    assert found.condition == found["b"].condition == Fraction(1, 3)
    assert "the condition holds in 33.33% of throws" in str(found)
    assert odds("def over(n) = let x = d6; given x > n; x; over(d4)").condition == Fraction(7, 12)
    assert odds("let x = d6; x").condition is None
    main(["let p = 20d6; given p == 120; count(p)", "--json"])
    assert json.loads(capsys.readouterr().out)["condition"] == 6**-20


@pytest.mark.parametrize(
    "text", ["let x = d6; given x > 6; x", "def f(n) = given d4 > n; n; f(d4)"]
)
def test_a_condition_that_cannot_hold_is_refused(text):
    with pytest.raises(DiceError, match="can never hold"):
        odds(text)


def test_a_roll_plays_the_best_play_of_a_loop():
    rng = random.Random(1)
    text = "def go = let x = d6; best((v: x, kept: x), (let r = go; v: r.v - 1, kept: r.kept)); go"
    assert {roll(text, rng=rng).result["kept"] for _ in range(60)} == {3, 4, 5, 6}


def test_a_choice_that_is_too_large_is_refused_every_time(monkeypatch):
    monkeypatch.setattr(chooser, "_SECONDS", 0.002)
    for _ in range(20):
        with pytest.raises(DiceError, match="too long"):
            roll("def go(n) = if n then best(d6 + go(n - 1), 3 + go(n - 1)) else 0; go(60)")
