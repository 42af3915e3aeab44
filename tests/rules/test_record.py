import json
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicehall import DiceError, Roll, roll
from dicehall.dice import evaluate, parse_text
from dicehall.dice.core.nodes import Negate, Number, Sum, walk
from dicehall.dice.roll.again import reroll
from dicehall.dice.syntax.tables.cells import words_of
from tests.dice.strategies import expressions, joined, maybe, terms, valid
from tests.rules.generated import rules
from tests.rules.test_language import Loaded, thrown


def test_nodes_compare_by_type_and_not_by_place():
    words_of("d4 wolves", 99)  # A table's places must not reach the nodes that trees share.
    assert Negate((Number(1),)) != Sum((Number(1),))
    near, far = parse_text("d6+2").tree, parse_text("  d6 + 2").tree
    assert near == far and hash(near) == hash(far)
    assert [node.at for node in walk(far) if node.at >= 0] == [2, 2, 7]


@settings(max_examples=150)
@given(joined(expressions(terms(4, 6), 3), maybe(st.just(" < 3 # c"))), st.integers(0, 99))
def test_a_roll_is_plain_data_that_reads_back(text, seed):
    parsed = valid(text)
    rolled, twin = (evaluate(parsed, random.Random(seed)) for _ in range(2))
    for copy in (twin, Roll.from_json(rolled.to_json()), pickle.loads(pickle.dumps(rolled))):
        assert copy == rolled and hash(copy) == hash(rolled)
        assert (str(copy), copy.terms, copy.margin) == (str(rolled), rolled.terms, rolled.margin)
    assert reroll(parsed, rolled, (), Loaded([])) == rolled


def test_rolls_with_other_dice_differ():
    assert thrown("2d6", 1, 2) != thrown("2d6", 2, 1)


def test_the_json_of_the_first_release_still_reads():
    released = json.loads(thrown("2d6+1 vs 4", 1, 2).to_json())
    del released["layout"], released["result"]
    assert (
        str(Roll.from_json(json.dumps(released)))
        == "2d6 (1, 2); +1 -> 4 vs 4: success on the number"
    )


@pytest.mark.parametrize(
    "change",
    [
        {"terms": 3},
        {"terms": [{}]},
        {"layout": [7]},
        {"result": [1]},
        {"target": "x", "goal": "over"},
    ],
)
def test_json_that_is_no_roll_is_refused(change):
    for text in (json.dumps(json.loads(roll("d6").to_json()) | change), "[]", "{", "[" * 10**5):
        with pytest.raises(DiceError, match="not the JSON of a roll"):
            Roll.from_json(text)


def test_json_cannot_smuggle_an_escape_into_a_breakdown():
    stored = json.loads(roll("d6").to_json()) | {"layout": ["\x1b[2J"], "comment": "\x07"}
    assert str(Roll.from_json(json.dumps(stored))).isprintable()


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("dnd_attack(5, 10, d8)", [20, 1, 2], [("natural", 0), ("weapon", 1), ("weapon", 1)]),
        ("vampire(2, 1, 1)", [1, 2], [("regular", 0), ("hunger", 0)]),
        ("(d2)d6 + d4", [1, 2, 3], [("", 0), ("", 1), ("", 0)]),
        ("let a = d2; let b = d4; (a)d6; d8", [1, 2, 3, 4], [("a", 0), ("b", 0), ("", 1), ("", 0)]),
        (
            "warhammer(1, 2, 2, 6, d3)",
            [3] * 4,
            [("hits", 0), ("wounds", 1), ("unsaved", 2), ("damage", 3)],
        ),
    ],
)
def test_terms_know_their_names_and_what_they_waited_for(text, faces, expected):
    assert [(term.name, term.wave) for term in thrown(text, *faces).terms] == expected


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("max(d20, d20) + d4", [3, 9, 1], "- + +"),
        ("savage(8)", [2, 5], "- +"),
        ("matched(4d6)", [2, 5, 2, 1], "* - * -"),
        ("let p = 3d6; p + count(p >= 5)", [2, 5, 6], "+ * *"),
        ("3d6dl1cs>=5", [1, 5, 2], "- * +"),
        ("{2d6, d8}kh1", [1, 2, 8], "- - +"),
        ("nth(3d6, 2)", [1, 5, 2], "- - +"),
        ("let unused = d6; if d2 > 1 then 1 else 0", [1, 2], "- +"),
    ],
)
def test_dice_count_stand_out_or_do_not(text, faces, expected):
    dice = [die for term in thrown(text, *faces).terms for die in term.dice]
    assert " ".join("*" if d.marked else "+" if d.counts else "-" for d in dice) == expected


def test_throwing_a_die_again_works_the_rule_out_afresh():
    parsed = parse_text("2x dnd_attack(0, 10, d8)")
    first = evaluate(parsed, Loaded([3, 15, 6]))
    again = reroll(parsed, Roll.from_json(first.to_json()), {(0, 0)}, Loaded([12, 2]))
    assert [each.result["damage"] for each in again.rolls] == [2, 6]
    missed = reroll(parsed, again, {(2, 0)}, Loaded([1]))
    assert [term.subtotal for term in missed.terms] == [12, 2, 1]


@pytest.mark.parametrize(
    ("text", "faces", "picked", "new", "told"),
    [
        ("3d6kh2", [1, 2, 3], 0, [6], "3d6kh2 (6, [2], 3) = 9"),
        ("2d6!", [6, 2, 3], 0, [1], "2d6! (1, 2) = 3"),
        ("2d6!", [6, 2, 3], 1, [6, 4], "2d6! (6!, 6!, 3, 4) = 19"),
        ("2d6!!r1", [6, 2, 3], 1, [1, 5], "2d6r1!! (6!+3, 1r5) = 14"),
        ("3d6u", [1, 2, 3], 0, [3, 4], "3d6u (3r4, 2, 3) = 9"),
    ],
)
def test_only_the_picked_die_is_thrown_again(text, faces, picked, new, told):
    parsed = parse_text(text)
    assert str(reroll(parsed, evaluate(parsed, Loaded(faces)), {(0, picked)}, Loaded(new))) == told


def test_throwing_none_again_changes_no_rule():
    same = 0
    for text in rules("again", 80):
        try:
            parsed = parse_text(text)
            rolled = evaluate(parsed, random.Random(0))
        except DiceError:
            continue
        assert reroll(parsed, rolled, (), Loaded([])) == rolled, text
        same += 1
    assert same > 60
