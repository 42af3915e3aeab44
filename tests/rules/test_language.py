import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicehall import D6, DiceError, Die, Roll, parse, roll
from dicehall.dice import evaluate, parse_text
from tests.rules.generated import rules


class Loaded(random.Random):
    """Draws these faces of numbered dice, and fails the test if asked for another."""

    def __init__(self, faces):
        super().__init__()
        self.faces = list(faces)

    def getrandbits(self, width):
        return self.faces.pop(0) - 1


def thrown(text, *faces, **named):
    dice = Loaded(faces)
    rolled = roll(text, rng=dice, **named)
    assert not dice.faces
    return rolled


@pytest.mark.parametrize(
    ("text", "faces", "result"),
    [
        ("let x = d6; x + x", [4], 8),
        ("def x = d6; x + x", [4, 1], 5),
        ("def f(a, b) = a * 10 + b; f(b=d6, a=d6)", [1, 2], 21),
        ("def f(a, b=a+d4) = b; f(d6)", [5, 2], 7),
        ("def f(roll x) = 3; f(d6)", [], 3),
        ("let x = 1; def f = x; let x = 2; f * 10 + x", [], 12),
        ("let Dex = 3; @DEX + dex", [], 6),
        ("let dfire = 2; let wis = 1; let dc = 4; dfire + wis + dc", [], 7),
        ("let größe = 2; GRÖẞE.highest(1) + gro\u0308ße", [], 4),
        ("def attack(mod, pool=1) = mod + pool; attack(2)", [], 3),
        ("let x = d6; 3*x", [5], 15),
        ("if d6 > 3 then d8 else d4", [3, 2], 2),
        ("1 + if 0 then 5 else 2 * 3", [], 7),
        ("d6 > 3 and d6 > 3", [2], False),
        ("d6 > 3 or d6 > 3", [4], True),
        ("not 1 > 2 and not 0 or 0", [], True),
        ("(3 > 3) + (3 ≥ 3) + (3 ≠ 3) + (3 in ..3) + (3 in 4..)", [], 2),
        ("d20 == 20", [20], True),
        ("if 1 then (2 > 1) else 5", [], 1),
        ('lookup(d6, 1..4: "a", 3..: "b")', [3], "a"),
        ('let t = 4; lookup(d6, ..t-1: "under", t: "on", else: "over",)', [4], "on"),
        ('lookup("b", "a": 1, "b": 2)', [], 2),
        ("mod(-7, 3) * 10 + mod(7, -3)", [], 18),
        ("(d4)d(d6+1)kh(d2)", [2, 5, 1, 3, 6], 6),
        ("d{(1+1)..(d2+3):(2), 9}", [1, 7], 9),
        ("let low = 5; d6min(low)", [1], 5),
        ("count(4d6 >= d4)", [1, 2, 3, 4, 3], 2),
        ("nth(2d6, 3) + highest(0d6)", [1, 2], 0),
        ("matched(5d6)", [2, 2, 5, 5, 1], 10),
        ("straight(5d6)", [1, 2, 4, 5, 5], 9),
        ("sets(6d6, 2)", [2, 2, 2, 5, 5, 1], 7),
        ("without(3d6, 2d6)", [4, 4, 2, 4, 1], 6),
        ("{2d8, d6}kl1", [1, 1, 5], 2),
        ("{d6, d6, d6}dl1cs>=5f1", [1, 1, 6], 0),
        ("2d6!o", [6, 6, 6, 1], 19),
        ("3d6u", [2, 2, 3, 3, 2, 6], 11),
        ('d{"goblin":3, "orc"}', [4], "orc"),
        ('count(2d{"hit hit", "hitch"} has "hit")', [1, 2], 2),
        ('2d{"b", "", "a"}', [1, 3], "a, b"),
        ('"{2d4} goblins, {d2 > 1}, {{x}} ""y"""', [1, 2, 2], '3 goblins, yes, {x} "y"'),
        ("“a # b; c” # comment", [], "a # b; c"),
        ('d{"none", "{d4} rats"}', [2, 3], "3 rats"),
        ("hits: d6, Glitch: d6 >= 5", [2, 5], {"hits": 2, "glitch": True}),
        ("(a: d6, b: d6).b + 1", [2, 5], 6),
        ("if d2 == 1 then (a: 1, b: 2 > 1) else (b: 7, a: 3)", [1], {"a": 1, "b": 1}),
        ("d4; d6;", [1, 2], (1, 2)),
        ("3X d6", [1, 2, 3], (1, 2, 3)),
        ("let harm = 2d6; harm; harm/2", [6, 1], (7, 3)),
        ("d4; let x = d6; 2x x + d4", [1, 5, 1, 2], (1, 6, 7)),
    ],
)
def test_what_a_rule_comes_to(text, faces, result):
    found = thrown(text, *faces).result
    assert (found, repr(found)) == (result, repr(result))


@pytest.mark.parametrize(
    ("text", "faces", "total", "target", "success"),
    [
        ("d20+5 vs d20+3", [5, 7], 10, 10, True),
        ("let ac = 15; d20 vs ac", [14], 14, 15, False),
        ("let x = d6; x <= x - 1", [3], 3, 2, False),
        ("if d2 == 1 then 9 else 3 >= 5", [1], 9, 5, True),
        ("1 + if d2 == 1 then 9 else 3 >= 5", [2], 4, 5, False),
        ("d20 vs 10 + 2", [12], 12, 12, True),
        ("(d20 >= 5)", [12], 1, None, None),
        ("d20 >= 5 and 1 >= 0", [12], 1, None, None),
        ("not d20 >= 5", [12], 0, None, None),
        ("let x = d20 >= 5; x", [12], 1, None, None),
    ],
)
def test_only_a_last_comparison_is_a_stake(text, faces, total, target, success):
    rolled = thrown(text, *faces)
    assert (rolled.total, rolled.target, rolled.success) == (total, target, success)


def test_each_of_several_rolls_has_its_own_stake_and_dice():
    attack, damage = thrown("d20+7 vs 15; 2d6+4 # axe", 3, 1, 2).rolls
    assert (attack.expression, attack.success, attack.modifier) == ("d20+7 vs 15", False, 7)
    assert (damage.expression, damage.success, len(damage.terms[0].dice)) == ("2d6+4", None, 2)


@pytest.mark.parametrize("text", ['"a"', "a: 1", "1; 2"])
def test_only_a_number_has_a_total(text):
    with pytest.raises(DiceError, match="total"):
        _ = roll(text).total


@pytest.mark.parametrize(
    ("text", "faces", "told"),
    [
        (
            "let nat = d20; if nat == 20 then 2d8+3 else 0",
            [20, 3, 7],
            "nat: d20 (20); 2d8 (3, 7) + 3 = 13",
        ),
        ("let nat = d20; if nat == 20 then 2d8+3 else 0", [4], "nat: d20 (4) -> 0"),
        ("def dex = 3; def hide = d20 + dex; hide", [9], "hide: d20 (9) + dex (3) = 12"),
        ("d20+5 vs d20", [1, 2], "d20 (1) + 5 = 6 vs d20 (2) = 2: success by 4"),
        ("pbta(1)", [3, 4], "pbta: 2d6 (3, 4) + bonus (1) = 8 -> weak hit"),
        ("let p = 3d6sd; n: count(p > 1)", [1, 5, 2], "p: 3d6sd (5, 2, 1) -> n: 2"),
        ("highest(repeat(2, d6))", [1, 5], "highest({d6 (1), d6 (5)}) = 5"),
        ("(2d6+4)[slashing]", [1, 5], "(2d6 (1, 5) + 4)[slashing] = 10"),
        ("let h = d6; h; h/2 # x", [5], "h: d6 (5); h (5) = 5\nh: d6 (5); h (5) / 2 = 2 # x"),
        ("def n = 3; n", [], "n (3) = 3"),
    ],
)
def test_a_breakdown_has_the_dice_under_their_names_and_then_the_result(text, faces, told):
    assert str(thrown(text, *faces)) == told


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("let dex = 3; d20 + dez", 20, "the nearest is dex"),
        ("vampyre(1, 2, 3)", 1, "the nearest is vampire"),
        ("let wis = 1; d20 wis", 18, "words go in a comment"),
        ("let x = 1; x 3", 14, "not understood"),
        ("let x = 1; x(3)", 12, "takes no arguments"),
        ("let d6 = 1; 2", 5, "reads as a die"),
        ("let df = 1; 2", 5, "reads as a die"),
        ("let then = 1; 2", 5, "keyword"),
        ("def pct = 1; 2", 5, "built in"),
        ("highest(3d6, n=2)", 1, "is written highest(p)"),
        ("let p = 3d6; count(p = 6)", 14, "write count(p == ...)"),
        ("repeat(3)", 1, "is written repeat(6"),
        ("count()", 1, "needs its arguments"),
        ("let x = d6", 11, "needs a roll after it"),
        ("let x d6; x", 7, "an = should follow"),
        ("if d6 = 3 then 1 else 2", 7, "== compares"),
        ("count(3d6 = 6)", 11, "write count(3d6 == 6)"),
        ("hits = 3d6", 6, "write let hits = 3d6; hits"),
        ("pf2e(bonus: 1, dc: 9)", 11, "write pf2e(bonus=1, dc=9)"),
        ("d2 && d2", 4, "write d2 and d2"),
        ("let p = 3d6; p kh2", 16, "write let p = 3d6; highest(p, 2)"),
        ("let x = d6 x", 12, "write let x = d6; x"),
        ('lookup(d6, 1–3: "a", else: "b")', 12, "written 1..3"),
        ("if d6 > 3 then 1", 17, "else should follow"),
        ('if d6 then 1 else "a"', 19, "one kind"),
        ("if d6 then (a: 1) else (b: 1)", 25, "one kind"),
        ('1 + "a"', 5, "gives words"),
        ('"a" vs 3', 1, "gives words"),
        ("1 + dnd_save(1, 2, 3)", 5, "fields (outcome, damage)"),
        ("dnd_save(1, 2, 3).harm", 19, "there are outcome, damage"),
        ('("a" < "b")', 6, "no order"),
        ('(d6 == "a")', 5, "cannot be compared"),
        ("count(d6 + 1 >= 5)", 7, "needs a pool"),
        ('highest(2d{"a", "b"})', 9, "numbered dice"),
        ("only(3d6)", 1, "only(p > 1)"),
        ("nth(3d6)", 1, "nth(p, 2)"),
        ("pbta()", 1, "needs its bonus"),
        ("pbta(1, 2)", 1, "too many arguments"),
        ("pbta(bonsu=1)", 1, "the nearest is bonus"),
        ("pf2e(1, bonus=1)", 1, "given twice"),
        ('1 + 1; pbta("x")', 8, "in pbta, this gives words"),
        ("a: 1, 2", 7, "every field needs a name"),
        ("a: 1, a: 2", 7, "two fields"),
        ("1 < 2 < 3 and 1", 7, "do not chain"),
        ("let x = d20; x > 10", 16, "(a > b)"),
        ("d20 > 10; d6", 5, "a >= b"),
        ("(d6; d6)", 4, "inside brackets"),
        ('"{d6', 2, "no closing }"),
        ('"abc', 1, "never closed"),
        ('d{1, "a"}', 1, "all numbers or all words"),
        ('2d{"a", "b"}kh1', 1, "no order"),
        ("d{6..1}", 1, "no faces"),
        ("def f = f; f", 1, "never end"),
        # Without names, these are known beforehand.
        ("lookup(d6, 1..3: 1, 5..: 2)", 1, "fits 4"),
        ("if d2 == 1 then 1/(d6-1) else 0", 20, "includes zero"),
        ("60/count(3d6 > 4)", 4, "includes zero"),
        ("mod(d6, d2-1)", 9, "includes zero"),
        ("d(d4-1)", 1, "at least one side"),
        ("4d6kh(d3-2)", 1, "negative"),
        ("7d6u", 1, "cannot all differ"),
        ("2d{1:999999999999,2}u", 1, "draws"),
        ("repeat(101, 100d6)", 1, "too many dice"),
        ("repeat(10001, 1)", 1, "too many"),
        ("10001x d6", 1, "10,000"),
        ("d{1..10001}", 1, "too many sides"),
        ("not " * 51 + "1", 203, "50 levels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refused_before_any_die_with_its_column_and_cause(text, column, words):
    with pytest.raises(DiceError) as caught:
        parse_text(text)
    assert words in caught.value.message
    assert (caught.value.position + 1, caught.value.text) == (column, text)


def test_a_lookup_need_not_cover_values_that_cannot_come_up():
    assert thrown("lookup(d3*2, 2: 1, 4: 2, 6: 3)", 2).total == 2


DOUBLING = "".join(f"def f{n} = f{n + 1} + f{n + 1}; " for n in reversed(range(40)))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("let x = 0; 60/x", "column 15: this divides by zero"),
        ("let x = 7; lookup(x, 1: 1)", "fits 7"),
        ("let n = -1; (n)d6", "came to -1"),
        ("let n = 0; d(n)", "at least one side"),
        ("let n = 1; d(n)!", "every face"),
        ("let n = 7; d6r<(n)", "never clear"),
        ("let n = 6000; (n)d6 + (n)d6", "too many dice"),
        ("let n = 200; (n)d9999r<9999", "draws"),
        ("def f(n) = 1 + f(n * n); f(2)", r"10\^18"),
        ("def f(n) = if n then f(n - 1) else 0; f(10000)", "10,000 deep"),
        (f"def f40 = 0; {DOUBLING}f0", "1,000,000 steps"),
        ("let n = 9999; repeat(n, repeat(n, 0))", "1,000,000 steps"),
        ("def f(p, n) = if n then f(pool(p, p), n - 1) else p; f(d6, 60)", "1,000,000 steps"),
        ('def f(t, n) = if n then f("{t}{t}", n - 1) else t; f("a", 60)', "10,000 characters"),
        ("def f(roll x, n) = if n then f(x + x, n - 1) else x; f(0, 60)", "1,000,000 steps"),
        ("risk(5000, 5000)", "column 1: in risk, too many dice"),
    ],
    ids=lambda value: value[:30],
)
def test_limits_that_names_hide_are_enforced_while_it_runs(text, words):
    parsed = parse_text(text)
    with pytest.raises(DiceError, match=words):
        evaluate(parsed, random.Random(0))


def test_the_deepest_recursion_rolls_and_tells_its_dice():
    text = "def f(n) = if n then max(0, abs(-(d2 + (let x = f(n - 1); x)))) else 0; f(199)"
    rolled = roll(text)
    assert sum(term.subtotal for term in rolled.terms) == rolled.total
    assert str(rolled).endswith(f"= {rolled.total}")


@pytest.mark.parametrize("text", rules("printing", 150), ids=lambda text: "")
def test_a_random_rule_prints_pickles_and_records_itself(text):
    try:
        parsed = parse_text(text)
        rolled = evaluate(parsed, random.Random(0))
    except DiceError as error:
        assert 0 <= error.position < len(text)
        return
    for copy in (parse_text(str(parsed)), pickle.loads(pickle.dumps(parsed))):
        assert evaluate(copy, random.Random(0)).result == rolled.result, str(parsed)
    assert Roll.from_json(rolled.to_json()) == rolled
    assert str(Roll.from_json(rolled.to_json())) == str(rolled)
    # Every die that was drawn is on the record, and in the breakdown.
    assert len(rolled.terms) == len(rolled._log)
    for each in rolled.rolls or [rolled]:
        account = each._whole_account()
        told = {part for part in account.layout + account.target_layout if isinstance(part, int)}
        assert told >= {index for index, term in enumerate(each.terms) if term.dice}


PIECES = [
    *"();,:.=<>+-*/{}[]\"'@ #\nx",
    *["let ", "def ", "roll ", "if ", " then ", " else ", " and ", " or ", "not ", " in ", " has "],
    *["x", "f", "f(", "d6", "2d3", "d(", "1", "0", "..", "==", ">=", " vs ", "2x ", "u", "s", "!o"],
    *["count(", "only(", "lookup(", "repeat(", "pool(", "pbta(", "kh", "cs", "d{", '"a"', "D6"],
    *["let x = d6; ", "def f(x) = ", "def f = ", ".vs(3)", ".kh(", ".times(", "max(", "ceil("],
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_roll_or_a_dice_error(text):
    try:
        rolled = roll(text, rng=random.Random(0))
    except DiceError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert Roll.from_json(rolled.to_json()) == rolled and "\0" not in str(rolled)


def test_a_rule_is_a_die_like_any_other():
    sneak = parse("hide", values={"hide": "d20 + dex", "dex": 3})
    other = parse("dex", values={"dex": 10})
    assert ((sneak + other + D6).mean, sneak.min, (2 * sneak).max) == (27, 4, 46)
    assert pickle.loads(pickle.dumps(sneak)) == sneak != parse("hide", values={"hide": 1})
    assert thrown(sneak.vs(10), 7).success
    assert thrown(Die(["heads", "tails"]), 2).result == "tails"
    with pytest.raises(DiceError, match="words"):
        parse("pbta(1)") + 1


@pytest.mark.parametrize(
    "text", ["1x d6", "1x d6 vs 3", "1x d20 adv", "d6; let a = d4; 1x a", "1x (a: d6)"]
)
def test_a_list_of_one_roll_prints_as_one(text):
    parsed = parse_text(text)
    first, again = (evaluate(p, random.Random(1)) for p in (parsed, parse_text(str(parsed))))
    assert first.rolls and again.result == first.result
