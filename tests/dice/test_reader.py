"""One reader serves notation and rules, so a rule around a roll changes nothing in it."""

import random

import pytest

from dicehall import DiceError, Rules, roll
from dicehall.dice import parse_text
from dicehall.dice.core.nodes import Call, is_plain
from dicehall.dice.syntax.sheets import FileSheet, Scope
from tests.released.texts import Texts

BEFORE, AFTER = "let x = (", "); x"


@pytest.mark.parametrize(
    "text", ["d66", "4d6kh3!", "d6r7", "2*(D6+3)", "d6*1,000", "ceil((d6/2))", "2 d6"]
)
def test_a_hint_is_the_same_inside_a_rule(text):
    assert parse_text(BEFORE + text + AFTER).hints == parse_text(f"({text})").hints != ()


@pytest.mark.parametrize(
    "text", ["d6r", "3*d6", "d00", "d{}", "6d10f1", "d6!!!", "Die(6, 2)", "d6/0", "d1!", "d6+*2"]
)
def test_an_error_is_the_same_inside_a_rule(text):
    errors = []
    for whole in (text, BEFORE + text + AFTER):
        with pytest.raises(DiceError) as caught:
            parse_text(whole)
        errors.append(caught.value)
    outside, inside = errors
    assert outside.message.startswith(inside.message)
    assert inside.position == outside.position + len(BEFORE)


def test_only_a_whole_roll_is_put_to_the_dialects_but_the_advice_is_the_same():
    for text in ("8d6d4", BEFORE + "8d6d4" + AFTER):
        assert parse_text(text).hints[0].endswith("write 8d6dl4")


def test_a_roll_has_the_same_tree_inside_a_rule():
    texts, compared = Texts(random.Random(22)), 0
    for _ in range(600):
        text = texts.plain()
        try:
            outside = parse_text(f"({text})")
        except DiceError:
            continue
        # In a rule, braces are a pool.
        if is_plain(outside.tree) and "}k" not in text:
            assert parse_text(BEFORE + text + AFTER).tree.operands[0] == outside.tree, text
            compared += 1
    assert compared > 150


def test_braces_are_a_pool_wherever_the_rule_comes_to_light():
    assert isinstance(parse_text("{d6,d8}kh1").tree, Call)
    values = {"x": 0}
    # As `max`, the dice would be rolled twice and added, and the total could be odd.
    for text in ("2*{D6,D8}kh1 + x", "x + 2*{D6,D8}kh1"):
        rng = random.Random(1)
        assert {roll(text, values=values, rng=rng).total % 2 for _ in range(40)} == {0}


def test_a_last_strict_sign_is_a_stake_only_without_a_rule():
    assert parse_text("4d6u > 12") == parse_text("4d6u vs 12")
    for text in ("let x = d6; x > 3", "count(3d6) > 1", "d6 > 3; d6", "d20 > 5+5"):
        with pytest.raises(DiceError, match="could include its target"):
            parse_text(text)


@pytest.mark.parametrize("name", ["min", "max", "abs", "floor", "ceil", "lookup"])
def test_a_function_of_the_users_hides_one_that_the_reader_knows(name):
    own = f"def {name}(a) = a + 100"
    assert roll(f"{own}; {name}(1)").total == 101
    assert roll(f"{name}(1)", rules=Rules(own)).total == 101
    assert roll("first", rules=Rules(f"def first = {name}(1)\n{own}")).total == 101


def test_hiding_ends_with_the_def_and_spares_values_and_games():
    assert roll("(def max(a, b) = 0; max(1, 2)) + max(3, 4)").total == 4
    assert roll("let max = 3; max(max, 2)").total == 3
    rules = Rules("def max(a, b) = 1/0\ndef min(a, b) = 1/0")
    text = "dnd_attack(5, 10, d8, 3)"
    assert roll(text, rules=rules, rng=random.Random(1)) == roll(text, rng=random.Random(1))


@pytest.mark.parametrize("text", ["count(d6r=1)", "mod(d6e=6, 2)", "sets(D6e=3, 2)"])
def test_a_modifier_with_an_equals_sign_is_no_named_argument(text):
    assert parse_text(text) == parse_text(text.replace("=", ""))


def test_a_faulty_sheet_does_not_stop_a_roll_that_uses_no_name(tmp_path):
    (sheet := tmp_path / "faulty.dice").write_text("def = 3")
    assert parse_text("max(d6, d8)", Scope((FileSheet(str(sheet)),))).rule is None
