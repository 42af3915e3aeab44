from collections import Counter
from fractions import Fraction
from itertools import count
from math import sqrt
from random import Random

import pytest

from dicehall import DiceError, Rules, combine, odds, parse
from dicehall.chance import sample_size, sampling
from dicehall.chance.budget import TooCostlyError
from dicehall.chance.exact import plan_exact
from dicehall.chance.odds import Moments, Odds
from dicehall.chance.sample_size import SampleSize
from dicehall.chance.weights import Weights
from dicehall.charts.digesting import digest_of
from dicehall.charts.report import chance_text
from dicehall.dice import parse_text
from dicehall.dice.core.ranges import Range
from tests.chance.brute_force import explosion_cap

SAMPLES = 40_000


@pytest.mark.parametrize(
    "text",
    [
        *[
            "3d6",
            "4d6r1ro2min3dl1",
            "3d2!",
            "3d3!kh2",
            "2d2!!",
            "3d3!!>1cs>4",
            "2d3!pdl1",
            "0d6kh1",
        ],
        *["(d4-1)d6!dh1", "6d10cs>=6f1", "3*WildDie(2)", "WildDie(3, n=3, whole_pool=False).kh(2)"],
        *["WildDie(2).times(d3-1)", "ceil(d6/2)*d4-abs(4dF)", "min(d20,d12)/d3", "max(2,d4)"],
        "3d{0,7,300000000000000000}kh2",
    ],
)
def test_samples_follow_the_exact_odds(text):
    with explosion_cap(3):
        tree = parse_text(text).tree
        exact, sampled = (
            plan_exact(tree).run(),
            dict(sampling.sample(tree, lambda made, _: SAMPLES - made).items()),
        )
    expected = {total: weight / exact.total() for total, weight in exact.items()}
    assert sampled.keys() <= expected.keys()
    for total, p in expected.items():
        assert abs(sampled.get(total, 0) - SAMPLES * p) <= 5 * sqrt(SAMPLES * p * (1 - p)) + 2


@pytest.mark.parametrize(
    "text",
    ["10000d10000", "d10000*d10000", "5000d100kh2500", "10000d6!", "500d20!pkh9", "(99d100)d100"],
)
def test_a_roll_out_of_reach_is_refused_before_any_work(text):
    with pytest.raises(TooCostlyError):
        plan_exact(parse_text(text).tree)


def test_a_sampled_figure_says_so_everywhere():
    found = odds("1000d1000 vs 500500", seconds=0.1)
    assert not found.exact
    assert (found.min, found.max) == (1000, 1_000_000)
    low, high = found.mean_interval
    assert low < 500_500 < high
    low, high = found.interval(found.chance)
    assert low < 0.5 < high
    for shown in (str(found), repr(found), found._repr_html_()):
        assert "sampled" in shown.lower()
    with pytest.raises(DiceError, match="always exact"):
        combine(abs, found)


def test_a_property_is_exact_or_it_raises():
    assert parse("10000d10000").mean == 50_005_000
    assert parse("5000d100kh2500").max == 250_000
    with pytest.raises(DiceError, match="odds"):
        _ = parse("5000d100kh2500").mean


def clock(monkeypatch, name, tick):
    """Each look at it takes `tick` seconds."""
    ticks = count()
    monkeypatch.setattr(sample_size, name, lambda: next(ticks) * tick)


def rolls_made(size):
    return next(made for made in count() if not size.wanted(made, 1))


def test_a_sample_goes_on_to_its_deadline_and_is_never_tiny(monkeypatch):
    clock(monkeypatch, "monotonic", 0.001)
    assert rolls_made(SampleSize(30, 30)) == pytest.approx(30_100, abs=2)
    assert rolls_made(SampleSize(0, 0.001)) == 100


def test_a_roll_too_slow_to_sample_is_refused_with_the_time_that_it_needs(monkeypatch):
    clock(monkeypatch, "thread_time", 0.5)
    with pytest.raises(DiceError, match="100 rolls would need about 50 seconds"):
        rolls_made(SampleSize(0, 10))
    assert rolls_made(SampleSize(0, 60)) == 100


@pytest.mark.parametrize(
    "faces", [{0: 1, 1: 1}, {0: 99, 100: 1}, {0: 999, 1000: 1}, {1: 50, 2: 45, 30: 5}]
)
def test_margins_hold_for_the_smallest_samples_of_skewed_rolls(faces):
    rng, true, held = Random(1), Moments.of(Weights.of(faces)), Counter()
    for _ in range(200):
        seen = Counter(rng.choices(list(faces), list(faces.values()), k=100))
        digest = digest_of("", Odds(Weights.of(seen), sampled_within=Range.around(faces)))
        held["mean"] += abs(digest.mean - true.mean) <= digest.mean_margin
        held["stdev"] += abs(digest.stdev - sqrt(true.variance)) <= digest.stdev_margin
    assert min(held.values()) >= 186


def test_a_rare_chance_is_not_rounded_to_a_certainty():
    assert chance_text(0, 1_000_000) == "about 0.0% (sampled: 0.0% to 0.1%)"


def test_a_die_of_many_words_and_a_long_sum_of_names_take_little_work():
    words = ", ".join(f'"word {n}"' for n in range(2000))
    found = odds("many", rules=Rules(f"def many = d{{{words}}}"), seconds=0.5)
    assert found.exact and found.p("word 7") == Fraction(1, 2000)
    names = [f"part{n}" for n in range(500)]
    sheet = "".join(f"def {name} = d6\n" for name in names) + f"def whole = {'+'.join(names)}"
    found = odds("whole", rules=Rules(sheet), seconds=1)
    assert found.exact and dict(found.items()) == dict(odds("500d6").items())
