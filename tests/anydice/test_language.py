"""The meaning of each construct, against results that are listed by hand or by brute force."""

import random
from fractions import Fraction
from itertools import product

import icepool
import pytest

from dicehall import D6, DiceError, anydice_odds, roll
from tests.anydice.programs import evenly, odds_of

# An expression, and its equally likely results.
EXPRESSIONS = {
    "1 + 2 * 3 ^ 2 - 4": [15],
    "-3 ^ 2 + 2 ^ 3 ^ 2": [73],
    "{-7 / 2, 7 / -2, -7 / -2, 5 / 0, -5 / 0}": [-3, -3, 3, 0, 0],
    "{2 ^ -1, -1 ^ -3, 0 ^ 0, 0 ^ -1, 1 ^ 99999999999, 9 ^ -99999999999}": [0, -1, 1, 0, 1, 0],
    "1 | 0 & 0": [0],
    "!3 + !0 + !{1, -1}": [2],
    "10 ^ 100 / 10 ^ 99": [10],
    "{2..4:2, 9:0, 5..1, {7, 8}, d{1, 1, 6}}": [2, 3, 4, 2, 3, 4, 7, 8, 1, 6],
    "{2, 5} * {1, 1}": [14],
    "{2, 5, 7} >= 5": [2],
    "5 > {2, 5, 7}": [1],
    "{2, 9} < {3}": [1],
    "{1, 2} = d4": [0, 0, 0, 1],
    "{#{7, 7}, #(5d4), #-120, #d{}, #(d4 + d4)}": [2, 5, 3, 0, 1],
    "{2@{7, 8}, 3@{7, 8}, 0@{7}, {1, 1, 2}@{7, 8}, 2@-395}": [8, 0, 0, 22, -9],
    "d-2": [-2, -1],
    "dd2": [1, 2],
    "0d6 + 3d0": [0],
    "-2d2": [-2, -3, -3, -4],
    "{1, 1}d2": [2, 3, 3, 4],
    "d2d2": [1] * 2 + [2] * 3 + [3] * 2 + [4],
    "(d3 - 2)d2": [-2, -1, 0, 0, 1, 2],
    "{#(1d(3d2)), #(2d(3d2))}": [3, 2],
    "6 / d3 * d{0, 1}": [0, 0, 0, 6, 3, 2],
    "d2 - d{0, 1000000000}": [1, 2, 1 - 10**9, 2 - 10**9],
    "d3 <= d2": [1, 1, 1, 0, 0, 0],
    "!(d3 - 1)": [1, 0, 0],
    "2 - d{}": [2],
    "d{} | 7": [1],
    "d{} + d{}": [],
    "2 * d{}": [],
    "d{} < d6": [],
    "[absolute d4 - 3]": [2, 1, 0, 1],
    "[count {2, 2, 3} in d3]": [0, 2, 1],
    "[count {1..30} in {0, 4, 4, 31}]": [2],
    "[count d2 in {1, 1, 2}]": [2, 1],
    "[2d2 contains 1]": [1, 1, 1, 0],
    "[{4, 5} contains d5]": [0, 0, 0, 1, 1],
    "[explode d2]": [1, 1, 1, 1, 3, 3, 5, 6],
    "[explode 4]": [12],
    "[highest of d3 and 2]": [2, 2, 3],
    "[lowest of {1, 1} and 3]": [2],
    "[highest 1 of {2, 5}]": [7],
    "[highest 2 of {1, 5} and d3]": [6, 7, 8],
    "[maximum of 3d{-4, -2}]": [-6],
    "{1@[sort {3, 9, 4}], 1@[reverse {3, 9, 4}]}": [9, 4],
    "[sort 2d2]": [2, 3, 3, 4],
}


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_expressions(text):
    assert odds_of(f"output {text}") == evenly(EXPRESSIONS[text])


PROGRAMS = {
    "X: 1 loop N over {2..4} { X: X * N } output {X, N}": [24, 4],
    "if 0 { output 1 } else if -1 { output 2 } else { output 3 }": [2],
    "\\ a\nnote \\ N:2 S:2 output NdS": [2, 3, 3, 4],
    "function: f X:n { result: X + X } output [f d2]": [2, 4],
    "function: f X:d { result: X + X } output [f d2]": [2, 3, 3, 4],
    "function: f X { result: #X } output [f {5, 5, 5}]": [3],
    "function: f X:s { result: X } output [f 2d2]": [2, 3, 3, 4],
    "function: f X:s { result: #X } output [f 99]": [1],
    "function: if A else B { result: A - B } output [if 5 else 3]": [2],
    "function: f X:n { if X > 1 { result: X } } output [f d3]": [2, 3],
    "function: f X:n { if X = 1 { result: d2 * 10 } result: X } output [f d2]": [10, 20, 2, 2],
    "function: f X:n { result: 1 } output [f d{}]": [],
    "function: f { loop N over {5..9} { if N > 6 { result: N } } } output [f]": [7],
    "function: absolute X { result: 7 } output [absolute 1]": [7],
    "function: reAdd B { result: A + B } A: 1 output [reAdd 2]": [3],
    "function: f A A { result: A } output [f 1 2]": [1],
    # Scope is dynamic, and a remembered result must not outlive what it was worked out from.
    "function: g { result: X } function: f { X: 5 result: [g] } X: 1 output {[g], [f], [g], X}": [
        *(1, 5, 1, 1)
    ],
    "function: g { result: X } function: f { result: [g] } X: 1 A: [f] X: 2 output {A, [f]}": [
        1,
        2,
    ],
    "function: f N:n { if N { X: 9 } result: X } X: 1 A: [f 0] X: 2 output {A, [f 0]}": [1, 2],
    "function: f { result: [g] } function: g { result: 1 } A: [f] "
    "function: g { result: 2 } output {A, [f]}": [1, 2],
    'A: [explode 1] set "explode depth" to 5 output {A, [explode 1]}': [3, 6],
    'A: 1@12 set "position order" to "lowest first" output {A, 1@12, 1@[sort {4, 3}]}': [1, 2, 3],
    # What one run of a body assigns is there for the next, but a parameter is given afresh.
    "function: f A:n B:n { C: C * 10 + A + 2 * B result: C } C: 0 output [f d2 (d2)]": [
        *(3, 34, 345, 3456)
    ],
    "function: f S:s { C: C + 1 result: C } C: 0 output [maximum of [f 4d6]]": [126],
    "function: f A:n B:n { B: B + 1 result: B } output [f d3 0]": [1],
    "function: f { result: 1 + [f] } output [f]": [10],
    # A call that is whole near the top is cut short further down, and the other way round.
    "function: f N:n { if N = 0 { result: 0 } result: 1 + [f N - 1] } function: g { result: [f 3] }"
    'set "maximum function depth" to 3 output {[f 2], [g], [f 3], [f 2], [f 9]}': [2, 2, 3, 2, 3],
}


@pytest.mark.parametrize("text", PROGRAMS)
def test_programs(text):
    assert odds_of(text) == evenly(PROGRAMS[text])


@pytest.mark.parametrize("order", ["highest", "lowest"])
def test_positions_and_keeps(order):
    faces = (-2, 1, 1, 5)
    throws = [sorted(throw, reverse=True) for throw in product(faces, repeat=4)]
    placed = [throw if order == "highest" else throw[::-1] for throw in throws]

    def check(text, results):
        setup = f'set "position order" to "{order} first" P: 4d{{-2, 1:2, 5}}'
        assert odds_of(f"{setup} output {text}") == evenly(results)

    for positions in ([1], [2, 3], [1, 4], [1, 3], [4, 4, 3], [2, 2, 3], [0, 3, 9], []):
        text = f"{{{', '.join(map(str, positions))}}}@P"
        check(text, [sum(t[at - 1] for at in positions if 0 < at <= 4) for t in placed])
    for amount in range(6):
        check(f"[highest {amount} of P]", [sum(t[:amount]) for t in throws])
        check(f"[lowest {amount} of P]", [sum(t[::-1][:amount]) for t in throws])
        start = max(0, 4 - amount) // 2
        check(f"[middle {amount} of P]", [sum(t[start : start + amount]) for t in throws])
    mixed = [sorted([*t, extra, 2]) for t in throws for extra in (1, 2, 3)]
    check("[highest 2 of P and d3 and 2]", [sum(t[-2:]) for t in mixed])
    check("[lowest 3 of P and d3 and 2]", [sum(t[:3]) for t in mixed])


# What a function may ask of the throw S, with a number T: in the language, and in Python.
QUESTIONS = {
    "1@S": lambda s, t: s[0],
    "T@S": lambda s, t: s[t - 1],
    "{2, 4}@S": lambda s, t: s[1] + s[3],
    "(#S)@S": lambda s, t: s[-1],
    "(S >= 4)": lambda s, t: sum(die >= 4 for die in s),
    "(T > S)": lambda s, t: sum(t > die for die in s),
    "(S = 1@S)": lambda s, t: s.count(s[0]),
    "(S + 0)": lambda s, t: sum(s),
    "[count {-1, 6, 6} in S]": lambda s, t: s.count(-1) + 2 * s.count(6),
    "[S contains T]": lambda s, t: t in s,
    "[second of S]": lambda s, t: s[1],
    "[outer]": lambda s, t: s.count(2),
    "1@[reverse S]": lambda s, t: s[-1],
    "(S > {4, 4})": lambda s, t: s > [4, 4],
}


@pytest.mark.parametrize("seed", range(60))
def test_a_function_of_a_throw_is_as_if_run_on_every_one(seed):
    rng = random.Random(seed)
    test, first, second, third = rng.choices(list(QUESTIONS), k=4)
    bar, is_descending = rng.randint(0, 4), rng.random() < 0.7
    text = f"""
        set "position order" to "{"highest" if is_descending else "lowest"} first"
        function: second of X:s {{ result: 2@X }}
        function: outer {{ result: S = 2 }}
        function: f S:s T:n {{
            if {test} > {bar} {{ result: {first} * 20 + {second} }}
            result: {third}
        }}
        output [f 4d{{-1, 1, 2, 2, 3, 4, 6}} (d3)]"""

    def result(throw, number):
        a, b, c, d = (QUESTIONS[each](throw, number) for each in (test, first, second, third))
        return b * 20 + c if a > bar else int(d)

    throws = [sorted(t, reverse=is_descending) for t in product((-1, 1, 2, 2, 3, 4, 6), repeat=4)]
    assert odds_of(text) == evenly(result(t, n) for t in throws for n in (1, 2, 3))


def test_two_throws_are_probed_together():
    text = """function: f A:s B:s { if 1@A > 1@B { result: A = 1@B } result: 10 + (B < 2@A) }
        output [f 3d5 3d5]"""
    throws = [sorted(throw, reverse=True) for throw in product(range(1, 6), repeat=3)]
    assert odds_of(text) == evenly(
        a.count(b[0]) if a[0] > b[0] else 10 + sum(die < a[1] for die in b)
        for a, b in product(throws, throws)
    )


def as_fractions(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


def test_large_rolls_agree_with_icepool():
    d = icepool.d
    hits = "function: hits S:s { result: (S >= 7) + (S = 10) - (S = 1) } output [hits 40d10]"
    boom = """function: boom N:n { if N = 20 { result: N + [boom d20] } result: N }
        output 3d[boom d20] - d100"""
    for text, die in {
        hits: 40 @ d(10).map(lambda face: (face >= 7) + (face == 10) - (face == 1)),
        boom: 3 @ d(20).explode(depth=9) - d(100),
        "output [highest 4 of 9d[explode d8]]": d(8).explode(depth=2).highest(9, 4),
        "output (3d6)d12 / d4": (3 @ d(6) @ d(12)) // d(4),
    }.items():
        assert odds_of(text) == as_fractions(die)


def test_a_mixture_of_far_apart_totals():
    text = "function: f N:n { result: N * 10^12 + 2 * d30 + d{0, 2 * 10^6} } output [f 2d2]"
    parts = product((2, 3, 3, 4), range(1, 31), (0, 2 * 10**6))
    assert odds_of(text) == evenly(n * 10**12 + 2 * a + b for n, a, b in parts)


def test_names():
    text = """N: 3 P: 2d6 F: d{-1..1} S: {1} W: d{1, 5}
        output 1 output 2 named "[N] [P] [F] [S] [W] [n] [N + 1]" output 3"""
    names = [name for name, _ in anydice_odds(text)]
    assert names == ["output 1", "3 2d6 d{-1..1} {?} d{?} [n] [N + 1]", "output 3"]


def test_an_output_rolls_and_adds():
    [(_, odds)] = anydice_odds("output d{10, 20:3}")
    rng = random.Random(1)
    totals = [roll(odds, rng=rng).total for _ in range(400)]
    assert set(totals) == {10, 20} and 270 < totals.count(20) < 330
    assert odds.exact and (odds + D6).mean == 21


def test_the_empty_die_has_no_results():
    [(_, odds)] = anydice_odds('output d{} named "none"')
    assert str(odds) == "<Distribution of none: no results, exact>"
    for ask in (lambda: odds.mean, lambda: odds.p(0), lambda: roll(odds)):
        with pytest.raises(DiceError, match="none is the empty die"):
            ask()


def test_fractions_that_double_in_length_are_rounded():
    """Each turn squares the chance of a 1, and the true denominator would have 10^12 digits."""
    text = """output d6 X: d{0, 1:999999} loop N over {1..20} { X: X * X } output X
        loop N over {1..20} { X: X * X } output X"""
    plain, close, vanishing = [odds for _, odds in anydice_odds(text)]
    assert plain.exact and not close.exact and close.samples is None
    assert float(close.p(1)) == pytest.approx(0.999999 ** (2**20), rel=1e-9)
    assert 0 < vanishing.p(1) < Fraction(1, 10**380)
    assert roll(vanishing).total == 0 and "rounded" in repr(close)
