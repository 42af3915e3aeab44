"""Conditions, choices, decks, the later pool functions, and rolls that go very deep."""

import pickle
import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from math import comb

import icepool
import pytest

from dicehall import DiceError, Limits, Roll, Rules, odds, parse, roll
from dicehall.casino.games.dice.lab_bench import Simulation
from dicehall.chance.answers import exact_answer
from dicehall.dice import evaluate, parse_text
from dicehall.dice.roll.again import reroll_with_places

KEEP = "let p = 5d6; best(keep from p: keep + (5-count(keep))d6)"


def rolls(text, times=200):
    rng = random.Random(0)
    return [roll(text, rng=rng) for _ in range(times)]


def faces(term):
    return [die.value for die in term.dice]


def dice_for(seed, sides, count):
    return faces(roll(f"{count}d{sides}", rng=random.Random(seed)).terms[0])


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("let given = 3; given - 1; given", (2, 3)),
        ("let given = 3; given in 1..4", True),
        ("let given = 3; given vs 2", 3),
        ("def given(x) = x + 1; given (3); given(4)", (4, 5)),
        ("def given = 3; given (); given and 0", (3, False)),
        ("def best(a, b) = a; def worst(a, b) = b; best(1, 2) + worst(10, 20)", 21),
        ("def draw(n, p) = n; def deck(x) = 7; def each(x) = x; each(draw(deck(1), 2))", 7),
        ("def beats(a, b) = a > b; def sizes(x) = x; sizes(beats(2, 1))", True),
        ("let best = 1; let deck = 2; best(best, deck)", 2),
        ("let keep = {2, 5}; let from = 2; best(keep from keep: keep * from)", 14),
        ("best(3 in 1..2, 3 in 3..4)", True),
        ("beats({6, 4, 4, 1}, {5, 4, 3})", 10),
        ("count(beats({6, 5}, {1}))", 1),
        ("only({1, 2, 2, 5} in {2, 5, 9})", 9),
        ("count({1, 2, 2, 5} not in {2})", 2),
        ("count({1, 2, 5} not in 2..4)", 2),
        ("(2 in {1, 2}) + 10 * (3 not in {1, 2}) + 100 * (3 not in 3..)", 11),
        ('"b" in deck(d{"a", "b"})', True),
        ("sizes({1, 1, 1, 4, 4, 6})kh2", 5),
        ("nth({9, 7, 5, 3}, 4, 1, 1, 8)", 12),
        ("each(x in {1, 2, 3}: x * x)", 14),
        ('each(x in deck(d{"a", "b"}): "{x}!")', "a!, b!"),
        ("deck(d{1..13:4, 14:2})", 392),
        ("let n = 2; count(deck((n)d{1:(n), 2}))", 6),
        ("def cards = d{1:2, 5}; draw(3, deck(cards))", 7),
        ("best(k in -2..2: k * k)", 4),
        ("best(k in -2..2: (score: k * k, pick: k)).pick", -2),
        ('worst((cost: 2, plan: "a"), (cost: 1, plan: "b"), (cost: 1, plan: "c")).plan', "b"),
        ('best(k from {4, 2, 1}: (ok: count(k) < 3, kept: "{k}")).kept', "6"),
        ("def f(roll x) = best(x, 1); let n = 2; f((n)d1)", 2),
    ],
)
def test_it_gives(text, result):
    assert roll(text).result == result
    assert roll(str(parse_text(text))).result == result


def test_a_sheet_s_own_given_may_come_later_or_from_elsewhere():
    assert roll("twice", rules=Rules("def twice = given (3) * 2\ndef given(n) = n")).total == 6
    rules = Rules("def twice = let x = given(3); x + x")
    with pytest.raises(DiceError, match="given is written before a roll"):
        roll("twice", rules=rules)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("given 0; 3", "roll nothing that could change it"),
        ("def f(n) = given n > 6; n; f(d6)", "roll nothing that could change it"),
        ("let x = d6; given x > 6; x", "column 13: .* impossible or too rare"),
        ("given 10000d6 == 10000; 1", "failed 100 times running"),
        ("given d6 > 3", "needs a roll after it"),
        ("given d6 = 3; 1", "== compares"),
        ("deck(d{1:1000000000})", "too many cards"),
        ("let n = 999999999999; deck((n)d6)", "too many cards"),
        ("deck(4d6kh3)", "a die with no modifier"),
        ("def x = deck(x); x", "a die with no modifier"),
        ("draw(21, deck(d20))", "cannot draw 21 from a pool of 20"),
        ("let p = d20; draw(3, p)", r"deck\(d20\) has every face"),
        ("draw(-1, deck(d6))", "came to -1"),
        ("repeat(10000, draw(1, deck(d10000)))", "1,000,000 steps"),
        ("best(k in 1..1000000000: k)", "too many options"),
        ("best(keep from 100d100: keep)", "too many options"),
        ("best(keep from 9999d1: keep)", "too many dice to choose among"),
        ("best(k in 3..1: k)", "no number to choose"),
        ("best(1000d1000, 999d1000kh500)", "to work out exactly"),
        ('best("a", "b")', "words have no mean"),
        ("best(d6)", "best is written"),
        ("best(keep from 3d6 keep)", "a : should follow"),
        ("each(x in 1..3: x)", "each is written"),
        ("count(x in 3d6: x)", "only each, best and worst"),
        ("3 in 5", "in takes a range"),
        ("count(3 in 3d6)", "count needs a pool"),
    ],
)
def test_it_is_refused(text, words):
    with pytest.raises(DiceError, match=words):
        roll(text, rng=random.Random(0))


def test_only_the_throw_that_passed_is_shown_with_how_many_came_before():
    for seed in range(20):
        passed = roll("let x = d6; given x > 4; x", rng=random.Random(seed))
        before = next(place for place, face in enumerate(dice_for(seed, 6, 99)) if face > 4)
        assert [faces(term) for term in passed.terms] == [[dice_for(seed, 6, 99)[before]]]
        assert (f"{before} throw" in str(passed)) == bool(before)


def test_a_condition_starts_only_its_own_def_or_roll_again():
    over = "def over(n=d4) = let x = d6; given x > n; (n: n, x: x)"
    seen = Counter(each.total for each in rolls(f"{over}; over.n", 1200))
    assert all(240 < seen[n] < 360 for n in range(1, 5))
    assert min(roll("200x (let x = d6; given x > 3; x)").result) == 4


def test_failed_throws_do_not_count_against_the_limit_on_dice():
    passed = roll("given 5d6 > 26; 1", rng=random.Random(0), limits=Limits(dice=5))
    assert "throws" in str(passed)


def test_a_choice_keeps_the_dice_that_beat_the_mean_and_says_what_came_next():
    for each in rolls(KEEP, 40):
        first, second = each.terms
        assert [not die.discarded for die in first.dice] == [v > 3 for v in faces(first)]
        assert each.total == sum(v for v in faces(first) if v > 3) + sum(faces(second))
    told = str(roll("let x = 2; best(x, d6, d4)"))
    assert "d6 (mean 3.5)" in told and "d4 (mean 2.5)" in told
    assert "33.33%" in str(roll("best(d6 > 4, d6 > 5)"))


def test_dice_that_the_option_still_reads_are_not_discarded():
    split = "let p = 4d6; best(mine from p: min(mine, without(p, mine)) + d4)"
    assert not any(die.discarded for each in rolls(split, 9) for die in each.terms[0].dice)


def test_a_choice_rolls_in_a_copy_and_on_several_threads():
    die = pickle.loads(pickle.dumps(parse(KEEP)))
    with ThreadPoolExecutor(4) as threads:
        totals = list(threads.map(lambda seed: roll(die, rng=random.Random(seed)).total, range(40)))
    assert totals == [roll(KEEP, rng=random.Random(seed)).total for seed in range(40)]


def test_a_draw_shows_its_cards_and_takes_none_twice():
    for each in rolls("let c = deck(d9); let a = draw(5, c); a + draw(4, without(c, a))", 30):
        assert sorted(face for term in each.terms for face in faces(term)) == list(range(1, 10))
        assert not any(die.crit or die.fumble for term in each.terms for die in term.dice)


def test_a_seed_gives_the_same_cards_in_every_release():
    hand = roll("draw(5, deck(d{1..13:4}))", rng=random.Random(1))
    assert faces(hand.terms[0]) == [11, 4, 1, 12, 9]


def test_a_card_that_is_drawn_again_comes_from_those_not_held():
    parsed, seen = parse_text("draw(3, deck(d5))"), set()
    hand = evaluate(parsed, random.Random(0))
    for seed in range(40):
        again, stayed = reroll_with_places(parsed, hand, [(0, 0)], random.Random(seed))
        assert faces(again.terms[0])[1:] == faces(hand.terms[0])[1:] and len(stayed) == 2
        seen.add(again.terms[0].dice[0].value)
    assert seen == {1, 2, 3, 4, 5} - set(faces(hand.terms[0])[1:])


def test_a_draw_is_hypergeometric():
    lands = odds('count(draw(7, deck(d{"land":24, "spell":36})) == "land")')
    assert dict(lands.items()) == {
        n: Fraction(comb(24, n) * comb(36, 7 - n), comb(60, 7)) for n in range(8)
    }


CARDS = icepool.Deck(range(1, 9), times=3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("count(straight(draw(7, deck(d{1..8:3}))))", lambda: CARDS.deal(7).largest_straight()),
        ("highest(draw(9, deck(d{1..8:3})), 4)", lambda: CARDS.deal(9).highest(4).sum()),
        (
            "let c = deck(d{1..8:3}); let a = draw(6, c); count(draw(5, without(c, a)) in a)",
            lambda: icepool.multiset_function(
                lambda hands: hands[1].keep_outcomes(hands[0]).size()
            )(CARDS.deal((6, 5))),
        ),
        (
            "beats(7d8, 6d10)",
            lambda: icepool.d8.pool(7).sort_pair(">", icepool.d10.pool(6), extra="drop").sum(),
        ),
        (
            "count(sizes(30d12) == 2)",
            lambda: (icepool.d12.pool(30).keep_counts("==", 2) // 2).size(),
        ),
        (
            "each(x in 40d6: if x == 6 then d8 else x > 3)",
            lambda: 40 @ icepool.d6.map(lambda x: icepool.d8 if x == 6 else int(x > 3)),
        ),
    ],
)
def test_larger_pools_match_icepool(text, expected):
    die, found = expected(), odds(text)
    assert found.exact
    assert dict(found.items()) == {t: Fraction(w, die.denominator()) for t, w in die.items() if w}


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("def f(n) = if n then d1 + f(n-1) else 0; f(9999)", 9999),
        ("def f(roll x, n) = if n then f(x + 1, n-1) else x; f(d1, 4000)", 4001),
        (f"def f(n) = if n then {'abs(' * 20}d1 + f(n-1){')' * 20} else 0; f(199)", 199),
        ("def f(n) = given 1; if n then each(x in d1: x + f(n-1)) else best(0, -1); f(900)", 900),
    ],
    ids=["calls", "rolls", "brackets", "forms"],
)
def test_a_deep_roll_is_printed(text, total):
    limit, deep = sys.getrecursionlimit(), roll(text)
    assert str(deep).endswith(f" {total}") and str(total) in deep.markdown()
    assert Roll.from_json(deep.to_json()).total == total
    assert sys.getrecursionlimit() == limit


def test_depth_is_limited_and_a_deep_fault_has_its_place():
    text = "def f(n) = if n then f(n-1) else 1/(n+1); f({})"
    assert roll(text.format(4), limits=Limits(depth=5)).total == 1
    with pytest.raises(DiceError, match="5 deep"):
        roll(text.format(5), limits=Limits(depth=5))
    with pytest.raises(DiceError, match="column 36: this divides by zero"):
        roll("def f(n) = if n then f(n-1) else 1/n; f(9000)")
    with pytest.raises(DiceError, match="nested too deeply"):
        roll(f"def f(n) = if n then {'abs(' * 45}f(n-1){')' * 45} else 0; f(9999)")


def test_a_long_chain_of_else_ifs_is_not_nested():
    arms = " else ".join(f"if x == {n} then {n * n}" for n in range(1, 1001))
    rules = Rules(f"def f(x) = {arms} else if x then 0 else -1")
    assert roll("f(1); f(1000); f(1001); f(0)", rules=rules).result == (1, 10**6, 0, -1)
    assert odds("f(d1002)", rules=rules).p(0) == Fraction(2, 1002)


def test_a_range_that_runs_backwards_gets_a_hint():
    assert "write 91..100" in roll("lookup(d100, ..90: 1, 91..00: 2, else: 3)").hints[0]
    assert "write 2..5" in roll("d6 in 5..2").hints[0]


@pytest.mark.parametrize("job", [roll, odds])
@pytest.mark.parametrize("subject", ["d100", "x", "x + d2"])
def test_a_lookup_that_fails_names_its_backwards_arm(job, subject):
    with pytest.raises(DiceError, match="from 91 to 0 runs backwards"):
        job(f"def f(x) = lookup({subject}, 1..90: 1, 91..00: 2); f(95)")


@pytest.mark.parametrize(
    "text",
    [
        "let x = d6; given x > 3; x; 2x x + d4 vs 6",
        "(given d6 > 3; d4); d8",
        "d8; given d6 > 3; d4; d2",
        "let x = d6; given x > 3; x vs d6",
        "given (-d6) < -3; (d4 > 2)",
    ],
)
def test_a_condition_among_several_rolls_and_stakes_is_printed_priced_and_simulated(text):
    parsed = parse_text(text)
    first, again = (roll(each, rng=random.Random(1)) for each in (text, str(parsed)))
    assert again.result == first.result and Roll.from_json(first.to_json()) == first
    assert len(exact_answer(parsed)) == len(first.rolls or [first])
    simulation = Simulation(parsed, 20, random.Random(0))
    simulation.advance(20)
    assert simulation.made == 20
