"""The avrae dialect beside the d20 package, which is what Avrae runs."""

import random
import re
from collections import Counter
from fractions import Fraction
from itertools import product
from types import SimpleNamespace
from unittest.mock import patch

import d20
import pytest

import dicehall
from dicehall.dice import DiceError, evaluate, parse_text
from tests.chance.brute_force import scripted

# We refuse beforehand what can fail; d20 fails only on the throws where it does.
CAN_FAIL = re.compile("includes zero|divides by zero|never clear|every face|limit")
PIECES = [*"()+-*/%,<>[] .dkpehl12", "rr", "ro", "ra", "mi", "==", "//", "d6", " fire"]


def generated(rng):
    """No two terms have the same die, so the dice of each can be told apart."""
    sides = rng.sample([2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 20, "%"], 16)
    pick = lambda *options: rng.choice(options)  # noqa: E731

    def operators(words, most):
        return "".join(
            f"{word}{'' if word[0] == 'm' else pick('', '', 'h', 'l', '<', '>')}{rng.randint(0, 4)}"
            for word in rng.choices(words, k=rng.randint(0, most))
        )

    def expression(depth):
        kind = rng.random()
        if depth and kind < 0.45:
            sign = pick(*"++--**//%<>", "//", "==", "!=", ">=", "<=")
            return f"{expression(depth - 1)}{pick(sign, f' {sign} ')}{expression(depth - 1)}"
        if depth and kind < 0.7:
            members = [expression(depth - 1) for _ in range(pick(0, 1, 1, 1, 2, 2, 3))]
            text = f"({', '.join(members)}{pick('', '', ',') * bool(members)}){operators('kp', 2)}"
        elif sides and kind > 0.2:
            words = ["k", "k", "p", "p", "rr", "ro", "ra", "e", "mi", "ma"]
            text = f"{pick('', 0, 1, 2, 3, 4, 5)}d{sides.pop()}{operators(words, 3)}"
        else:
            text = pick("0", "1", "2", "3", "7", "0.5", "1.25", ".75", "2.")
        return pick(*[""] * 8, "-", "+") + text + pick(*[""] * 8, " [fire]", "[a][b]")

    return expression(pick(0, 1, 2, 3)) + pick(*[""] * 6, " to hit", " *with feeling*")


def ours(text, seed):
    """The total, and each kind of die's faces in the order in which d20 would draw them."""
    drawn, source = {}, random.Random(seed)

    def choose(roller):
        # The face that these bits should give is worked out here, and not taken from the draw.
        sides, is_numbered = len(roller.dice.faces), roller.dice.is_numbered
        bits = source.randrange(sides)
        _, faces = drawn.setdefault(sides if is_numbered else "%", (roller, []))
        faces.append(bits + 1 if is_numbered else bits * 10)
        return bits

    with scripted(parse_text(text, dialect="avrae"), choose) as roll_it:
        roll = roll_it()
    for roller, faces in drawn.values():
        # We make a leading `ro` as each die lands, and d20 once all have.
        if once := roller.summary.once:
            first, second = [], []
            for _ in range(roller.dice.quantity.value):
                first.append(faces.pop(0))
                second += [faces.pop(0)] if first[-1] in once else []
            faces[:0] = first + second
    return roll, {key: faces for key, (_, faces) in drawn.items()}


def theirs(text, faces):
    def randrange(*ends):
        waiting = faces.get("%" if ends[1:] else ends[0])
        return waiting.pop(0) - (not ends[1:]) if waiting else random.Random(0).randrange(*ends)

    # Our fractions are exact, and its floats can land just short of a whole number.
    exact = {"/": lambda a, b: Fraction(a) / Fraction(b)}
    with (
        patch("d20.expression.random", SimpleNamespace(randrange=randrange)),
        patch.dict(d20.BinOp.BINARY_OPS, exact),
        patch.object(d20.Literal, "number", property(lambda self: Fraction(self.values[-1]))),
    ):
        return d20.Roller().roll(text, allow_comments=True).total


def test_the_same_dice_give_the_same_total_here_and_in_the_translation():
    rng, compared = random.Random(1), 0
    for seed in range(1200):
        text = generated(rng)
        try:
            roll, faces = ours(text, seed)
        except DiceError as error:
            assert CAN_FAIL.search(error.message), (text, error)
            continue
        translation = parse_text(str(parse_text(text, dialect="avrae")))
        assert evaluate(translation, random.Random(seed)).result == roll.result, text
        assert type(roll.result) is int, text
        if not roll.capped:
            assert theirs(text, faces) == roll.total, (text, str(roll))
            assert not any(faces.values()), text
            compared += 1
    assert compared > 800


def test_the_same_texts_are_accepted():
    rng, verdicts = random.Random(2), Counter()
    for _ in range(2500):
        text = generated(rng)
        place = rng.randrange(len(text) + 1)
        text = (text[:place] + rng.choice(PIECES) + text[place + rng.randint(0, 1) :]).strip()
        try:
            d20.parse(text, allow_comments=True)
            is_theirs = True
        except (d20.RollError, d20.dice.lark.LarkError):
            is_theirs = False
        try:
            is_ours = bool(parse_text(text, dialect="avrae"))
        except DiceError as error:
            # d20 finds these only as it rolls.
            if CAN_FAIL.search(error.message) or re.search("plain number|side", error.message):
                continue
            is_ours = False
        assert is_ours == is_theirs, text
        verdicts[is_ours] += 1
    assert min(verdicts.values()) > 500


@pytest.mark.parametrize("text", ["4d6kh1kl1", "4d6ph1pl1"])
def test_the_highest_and_the_lowest_of_equal_dice_are_one_die(text):
    totals = Counter(theirs(text, {6: list(faces)}) for faces in product(range(1, 7), repeat=4))
    odds = dicehall.odds(text, dialect="avrae")
    assert dict(odds.items()) == {total: Fraction(ways, 6**4) for total, ways in totals.items()}
