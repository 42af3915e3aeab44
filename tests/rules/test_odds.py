import json
import random
import statistics
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

from dicehall import D6, DiceError, Die, combine, odds, roll
from dicehall.chance import answers
from dicehall.chance.odds import leaves
from dicehall.chance.planners.recipe import PLANNERS
from dicehall.chance.rules import reading
from dicehall.dice import parse_text
from dicehall.dice.core.steps import Step
from tests.chance.brute_force import TooManyPathsError, enumerate_odds, explosion_cap
from tests.rules.generated import EXAMPLES, rules

# Worked out with icepool, apart from dicehall.
CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_text().splitlines()))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["roll"][:50])


def check_figures(found, expected):
    assert found.exact
    if "fields" in expected:
        assert list(found.fields) == list(expected["fields"])
        for name, field in expected["fields"].items():
            check_figures(found[name], field)
    elif "chances" in expected:
        assert dict(found.items()) == pytest.approx(expected["chances"], abs=1e-7)
    else:
        figures = {name: getattr(found, name) for name in expected if name != "roll"}
        assert figures | {"roll": expected.get("roll")} == pytest.approx(
            {"roll": None} | expected, abs=1e-7
        )


@each_case
def test_the_published_cases_are_exact(case):
    check_figures(odds(case["roll"]), case)


# Designers' questions, with figures from icepool. benchmarks/questions.py asks it again.
QUESTIONS = [
    *map(json.loads, Path(__file__).with_name("questions.jsonl").read_text("utf-8").splitlines())
]


@pytest.mark.parametrize("case", QUESTIONS, ids=lambda case: case["name"])
def test_the_questions_of_designers_are_exact(case):
    figures = {name: case[name] for name in ("mean", "chances") if name in case}
    check_figures(odds(case["roll"]), figures)


def check_sample(seen, expected):
    size = len(seen)
    if "fields" in expected:
        for name, field in expected["fields"].items():
            check_sample([result[name] for result in seen], field)
    elif "chances" in expected:
        assert set(seen) <= set(expected["chances"])
        for words, p in expected["chances"].items():
            assert abs(seen.count(words) - size * p) <= 4.5 * (size * p * (1 - p)) ** 0.5 + 1
    else:
        assert min(seen) >= expected["min"]
        error = 4.5 * expected["stdev"] / size**0.5
        assert statistics.fmean(seen) == pytest.approx(expected["mean"], abs=error)


@each_case
def test_the_published_cases_roll_accordingly(case):
    rng = random.Random(1)
    rolls = [roll(case["roll"], rng=rng) for _ in range(800)]
    check_sample([each.result for each in rolls], case)
    if "chance" in case:
        assert statistics.fmean(r.success for r in rolls) == pytest.approx(case["chance"], abs=0.07)


def flattened(result, path=""):
    if not isinstance(result, dict):
        return [(path, result)]
    return [pair for k, v in result.items() for pair in flattened(v, f"{path}.{k}".lstrip("."))]


def everything_about(whole):
    return tuple(
        ((place, path), value)
        for place, each in enumerate(whole.rolls or [whole])
        for path, value in [*flattened(each.result), ("stake", each.success)]
    )


def agrees_with_the_roller(text, most_paths=1500):
    """False if there was nothing to compare."""
    try:
        parsed = parse_text(text)
        joint = enumerate_odds(parsed, most_paths, everything_about)
    except TooManyPathsError:
        return False
    except DiceError as error:
        with pytest.raises(DiceError):
            odds(text)
        assert "unknown" not in error.message and "understood" not in error.message
        return False
    expected = defaultdict(Counter)
    for outcome, p in joint.items():
        for key, value in outcome:
            expected[key][value] += p
    for place, (_, found) in enumerate(answers.exact_answer(parsed)):
        for path, each in leaves(found):
            whole = each.below[-1]
            shares = {
                each.words[t] if each.words else t: Fraction(w, whole) for t, w in each.weighted()
            }
            assert shares == expected[place, path], text
            assert each.chance in (None, expected[place, "stake"][True]), text
            assert (each.chance is None) == (None in expected[place, "stake"]), text
    return True


@pytest.mark.parametrize("seed", range(3))
def test_random_rules_match_brute_force(seed):
    texts = rules(seed)
    with explosion_cap(2):
        assert sum(agrees_with_the_roller(text, 400) for text in texts) > len(texts) / 2


@pytest.mark.parametrize(
    "text",
    [
        "let a = 2d3; let b = (count(a > 1))d3; highest(pool(a, b), 2) * count(without(a, b))",
        "let a = 3d3; let t = d3; count(a >= t) + 10 * count(matched(pool(a, {t, 2})))",
        "def best(n) = let p = (n)d3; if count(p == 1) then pool(p, d2) else p; lowest(best(2), 2)",
        "def twice(p) = pool(p, p); let q = twice(2d3); count(matched(q)) + 10 * nth(q, 3)",
        "let p = 4d3; lowest(only(p > 1), 2) * 100 + count(straight(p)) * 10 + count(sets(p, 2))",
        "let p = 3d4!o; pool({p, 3}dl1) + nth(p, 2)",
        "let p = 5d4; matched(p) * 100 + count(matched(p))",
        "let p = 4d{1,2:2,4,5}; straight(p) * 10 + count(straight(p))",
        "def f(roll x, n) = if n == 0 then x else f(x + d2, n - 1); f(d2, 3)",
        "let x = d3; def g(n) = if n then x + g(n - 1) else d2; g(2) * x",
        "let a = dnd_attack(2, 12, d2); a.damage * (a.outcome == 'hit')",
        "def last(n) = if n then last(n - 1) else 2d2; count(last(2) == 2)",
        "first: pbta(0), second: (a: d2, b: d2 > 1)",
        'sets(4d{"a", "b", "c"}, 2)',
        '2d{"a", "b", "a"}u',
        "let harm = 2d3; harm; harm / 2 vs d2; let more = d2; harm + more; 2x more <= 1",
        "(d3)d3!",
        "(d3-1)d{0,1,1,3}!cs>0",
        "4d3!!kh2",
        "3d2!!dl1",
        "3d3!!kl2",
        "blades(2); cyberpunk(1)",
        "cthulhu(30, -1)",
        "vampire(3, 5, 2)",
        "year_zero(1, 1, 1)",
        "risk(2, 1)",
        "let k = 2d3; sizes(pool(k, 2d2)) + 10 * highest(sizes(pool(k, 2d3)))",
        "let k = 2d3; count(matched(pool(k, 2d2))) + 10 * count(matched(pool(2d{1:2,2,3}, k)))",
        "let p = pool(d4, d3, 2d2); count(matched(p)) * 10 + nth(p, 2)",
        "def f(p, n) = if n then f(pool(highest(p), d3), n - 1) else p; f(2d3, 2)",
        "let p = 3d3; nth(without(straight(p), {2}), 1)",
        "let p = 3d3; nth(pool(matched(p), {2, 1}), 2) + d2 * count(p > 1)",
    ],
)
def test_each_method_matches_brute_force(text):
    with explosion_cap(2):
        assert agrees_with_the_roller(text, 30_000)


def test_listing_the_dice_gives_the_same_as_reading_them(monkeypatch):
    monkeypatch.setattr(reading, "_MOST_READINGS", 1)
    assert agrees_with_the_roller("let p = 4d4kh3; let t = d4; count(p >= t) * nth(p, 2) + p")


def as_fractions(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("count(straight(14d12))", lambda: icepool.d12.pool(14).largest_straight()),
        ("count(matched(15d10))", lambda: icepool.d10.pool(15).largest_count()),
        ("without(5d6, 4d6)", lambda: (icepool.d6.pool(5) - icepool.d6.pool(4)).sum()),
        ("{d8, d6, 2d4, d12}kh2", lambda: icepool.highest(*TOTALS, keep=2)),
        ("4d4!!dl1", lambda: icepool.d4.explode(depth=40).highest(4, 3)),
        ("3d4!!kl2", lambda: icepool.d4.explode(depth=40).lowest(3, 2)),
        ("4d6!o", lambda: 4 @ icepool.d6.explode(depth=1)),
        ("6d49u", lambda: icepool.Deck(range(1, 50)).deal(6).sum()),
    ],
)
def test_larger_rules_match_icepool(text, expected):
    assert dict(odds(text).items()) == as_fractions(expected())


TOTALS = (icepool.d8, icepool.d6, 2 @ icepool.d4, icepool.d12)


def test_compounding_keeps_and_rolled_explosions_are_exact():
    one = odds("d10!!").mean
    best, worst = (answers.answer(parse_text(t), 600)[0][1] for t in ("10d10!!dl1", "10d10!!kl1"))
    assert best.samples is None and best.moments.mean + worst.moments.mean == 10 * one
    rolled = answers.answer(parse_text("(d10!)d10!"), 600)[0][1]
    # The cap on explosions takes a trifle off.
    assert rolled.samples is None and float(rolled.moments.mean) == pytest.approx(float(one**2))


def test_every_kind_of_step_has_a_planner():
    def concrete(kind):
        below = [found for each in kind.__subclasses__() for found in concrete(each)]
        is_built_in = kind.__module__.startswith("dicehall.") and kind is not Step
        return below + [kind] * (is_built_in and "spelling" in vars(kind))

    kinds = {kind for kind in concrete(Step) if not kind.is_cosmetic}
    assert {kind for kind in kinds if not kind.ends_stage} == set(PLANNERS)
    # The others are followed one by one, and without a planner this term would be sampled.
    staged = parse_text("2d3~only{>1}ro{l1}!o{3}as{2:0}")
    assert set(map(type, staged.tree.steps)) == kinds - set(PLANNERS)
    assert answers.exact_answer(staged)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("let x = d6 - 1; 60 / x", "by zero"),
        ("let x = d100 - 1; let y = 6 / x; if x == 0 then 0 else y", "by zero"),
        ("let x = d100; lookup(x, 2..: 1)", "no arm of this lookup fits 1"),
        ("def f(x) = a: x, b: lookup(x, 1..5: 1); f(d6).a", "no arm of this lookup fits 6"),
        ("let x = d99; let r = (a: x, b: (c: 1, d: 6 / (x - 99))); r.a * r.a", "by zero"),
        ("let n = d100 - 2; (n)d6", "came to -1"),
        ("let n = 3000; repeat(n, 4d6)", "too many dice"),
        ("let x = d100; 999999999999999901 + x", "10\\^18"),
        ("def f(n) = f(n + 1) + 1; f(0)", "10,000 deep"),
    ],
)
def test_a_roll_that_can_fail_has_no_odds(text, words):
    with pytest.raises(DiceError, match=words):
        odds(text)


def test_a_guarded_roll_has_odds():
    assert odds("let x = d3 - 1; if x == 0 then 0 else 60 / x").mean == 30


def test_recursion_with_endless_arguments_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr("dicehall.chance.sample_size._MOST_ROLLS_A_SECOND", 200)
    found = odds('def go(n) = if d2 == 2 then go(n + 1) else n; n: go(0), w: d{"a", "b"}')
    assert not found.exact and "sampled" in str(found).lower()
    low, high = found["n"].mean_interval
    assert low < 1 < high < 1.2
    low, high = found["w"].interval(found["w"].p("a"))
    assert low < 0.5 < high
    contest = odds("def go(n) = if d2 == 2 then go(n + 1) else n; go(0) vs d2")
    assert float(contest.chance) == pytest.approx(3 / 8, abs=0.04)


def test_the_clock_ends_work_that_its_estimate_let_through(monkeypatch):
    ticks = iter(range(10**9))
    # Each look at a clock takes a fifth of a second.
    for clock in ("monotonic", "thread_time"):
        monkeypatch.setattr(f"dicehall.chance.budget.{clock}", lambda: next(ticks) / 5)
    monkeypatch.setattr("dicehall.chance.sample_size._MOST_ROLLS_A_SECOND", 200)
    found = answers.answer(parse_text("20d6dh3dl3"))[0][1]
    assert found.samples and next(ticks) < 200


def test_a_busy_machine_gives_the_same_answers(monkeypatch):
    texts = ("20d6dh3dl3", "risk(6, 5).armies", "2d3~only{>1}ro{l1}")
    idle = [dict(odds(text).items()) for text in texts]
    ticks = iter(range(10**9))
    for module in ("budget", "answers"):
        monkeypatch.setattr(f"dicehall.chance.{module}.monotonic", lambda: next(ticks) * 60)
    assert [dict(odds(text).items()) for text in texts] == idle


def test_compared_rolls_share_their_time(monkeypatch):
    shares = []
    monkeypatch.setattr(answers, "_exact", lambda _, seconds, __: (shares.append(seconds), 0))
    monkeypatch.setattr(answers, "_sampled", lambda parsed, size: [])
    answers.answers([parse_text("d6")] * 5)
    assert sum(shares[:5]) < 2 and shares[5] <= 2


def test_words_and_fields_answer_their_own_questions():
    attack = odds("dnd_attack(7, 15, d8)")
    assert (
        attack["outcome"].p("critical")
        == Fraction(1, 20)
        == 1 - attack["Outcome"].p("miss") - Fraction(3, 5)
    )
    assert attack["outcome"].p("fumble") == 0
    assert [words for words, _ in odds("pbta(0)").items()] == ["miss", "weak hit", "strong hit"]
    assert [w for w, _ in odds('"{d11} rats"').items()][-3:] == ["9 rats", "10 rats", "11 rats"]
    assert [each.mean for each in odds("d4; d6").rolls] == [2.5, 3.5]
    for question in (lambda: attack.mean, lambda: attack["outcome"].max, lambda: odds("1;2").p(1)):
        with pytest.raises(DiceError):
            question()
    with pytest.raises(KeyError, match="outcome, damage"):
        attack["harm"]
    assert "&lt;b&gt;" in odds('x: "<b>"')._repr_html_()


def test_combine_takes_and_gives_words_and_rolls():
    sizes = combine(lambda total: "big" if total > 4 else "small", D6)
    assert dict(sizes.items()) == {"small": Fraction(2, 3), "big": Fraction(1, 3)}
    then = combine(lambda size: 2 * D6 if size == "big" else odds("d4") if size else 0, sizes)
    assert dict(then.items()) == dict(odds("if d6 > 4 then 2d6 else d4").items())
    assert dict(combine(max, "d6!", "d6!", "d6!").items()) == dict(odds("max(d6!,d6!,d6!)").items())
    with pytest.raises(DiceError, match="one kind"):
        combine(lambda total: total % 2 or "even", D6)


def test_a_distribution_stands_for_its_roll():
    scores = odds("4d6kh3")
    assert dict(odds(D6 + 2 * scores).items()) == dict(odds("d6 + 4d6kh3 + 4d6kh3").items())
    assert odds("x * x", values={"x": scores}).mean == scores.mean**2
    assert (scores - 1).mean == float(scores.mean - 1)
    rng = random.Random(2)
    seen = [roll(odds("2d2"), rng=rng).total for _ in range(400)]
    assert set(seen) == {2, 3, 4} and 160 < seen.count(3) < 240
    assert roll(odds('"only"')).result == "only"
    assert dict(odds(Die({1: 3, 2: 1})).items()) == {1: Fraction(3, 4), 2: Fraction(1, 4)}


def some_pool(rng, depth):
    if not depth:
        return rng.choice(["p", "p", "p", "q", "2d2", "{2}", "{3, 1}", "{d2, 2}", "{1, 1}"])
    one, other = some_pool(rng, depth - 1), some_pool(rng, rng.randrange(depth))
    n = rng.randint(1, 2)
    return rng.choice(
        [
            *(f"{name}({one})" for name in ("matched", "straight")),
            *(f"{name}({one}, {n})" for name in ("highest", "lowest", "sets")),
            *(f"{name}({one}, {other})" for name in ("pool", "without")),
            *(f"{name}({other}, {one})" for name in ("pool", "without")),
            f"only({one} > {n})",
        ]
    )


def some_pool_rule(rng):
    readings = ["{}", "count({})", "count({} > 1)", "nth({}, 2)", "highest({})"]
    one, other = (rng.choice(readings).format(some_pool(rng, rng.randint(1, 3))) for _ in "ab")
    return f"let p = 3d3; let q = 2d2; {one} * 100 + {other}"


def test_pools_made_of_named_fresh_and_fixed_dice_match_brute_force():
    rng = random.Random(1)
    assert sum(agrees_with_the_roller(some_pool_rule(rng), 500) for _ in range(120)) > 80


def some_walk(rng):
    """A def that goes through a pool value by value, and may look back or be asked again."""
    test = rng.choice(["== v", "== v", "== v", "<= v", "in v..v+1", "== 4 - v", "== 1"])
    call, count = rng.choice(["go(p, v+1, n)", "go(p, v+1, 0)", "go(p, v+d2, n)"]), "count(p == v)"
    step = rng.choice(
        [
            f"n * v + {call}",
            f"max({call}, n + k)",
            f"{call} + 10 * {count}",
            f"if n > k then {call} else 7",
            f"if {call} > 1 then {count} else k",
            f"{call} * 2 - {call} + n",
            f"(let r = {call}; r * (r + {rng.choice([count, 'n', 'count(p == 3)'])}))",
            f"repeat(2, {call}) + n",
            f"n + (if d2 == 1 then {call} else {count})",
        ]
    )
    pool = rng.choice(["3d3", "2d{1:2,2,3}", "draw(3, deck(2d3))", "pool(d2, d3)", "3d3kh2"])
    use = rng.choice(
        [
            "go(q, 1, 0)",
            "go(q, 1, 0) * 10 + count(q == 3)",
            "highest(q) * 100 + go(q, 2, 1)",
            "let r = only(q > 1); let x = go(q, 1, 0); x * count(r) + x * r",
            "best(go(q, 2, 0), 2)",
            "count(pool(q, {go(q, 2, 0)}) == 3)",
        ]
    )
    body = f"if v > 3 then k else (let n = count(p {test}); {step})"
    return f"def go(p, v, k) = {body}; let q = {pool}; {use}"


def test_walks_through_a_pool_match_brute_force():
    rng = random.Random(1)
    assert sum(agrees_with_the_roller(some_walk(rng), 300) for _ in range(EXAMPLES)) > EXAMPLES / 2
