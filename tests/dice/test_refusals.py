import random
import re

import pytest

from dicehall.dice import DiceError, evaluate, parse_text
from tests.released.texts import Texts


def refusal(text):
    with pytest.raises(DiceError) as caught:
        parse_text(text)
    return caught.value


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("", 1, "nothing to roll"),
        ("1d6*1.5", 6, "write 1d6*3/2"),
        ("d6/2.5", 5, "write d6*2/5"),
        ("1.5*2d6", 2, "write (2d6)*3/2"),
        ("d6+0.5", 5, "only whole numbers"),
        ("4d6x", 4, "write 4d6!"),
        ("4d6x7", 4, "write 4d6*7"),
        ("d20 please", 5, "write d20 # please"),
        ("d20+5 with advantage", 7, "write d20+5 adv"),
        ("d20 adv + count(d4)", 9, "write d20 + count(d4) adv"),
        ("d20 DC 15", 5, "write d20 vs 15"),
        ("4d6 kh3", 5, "write 4d6kh3"),
        ("2 d 6", 3, "write 2d6"),
        ("3d", 2, "write 3d6"),
        ("2(d6+1)", 2, "write 2*(d6+1)"),
        ("3*d6", 3, "write 3d6 for 3 dice, or d6*3"),
        ("3*D7", 3, "write 3D7"),
        ("3*D6!", 3, "two things"),
        ("6d10>=6f1", 8, "write 6d10cs>=6f1"),
        ("6d10f1", 1, "from a count"),
        ("d6r", 4, "d6r1"),
        ("d6!>", 5, "needs a number"),
        ("d6!!!", 1, "one way"),
        ("d6min5max2", 1, "above the upper bound"),
        ("4d6kh(1-2)", 1, "negative"),
        ("d0", 1, "at least one side"),
        ("d{}", 3, "listed faces"),
        ("d20 > 4d6", 5, "write a >= b"),
        ("d20 vs 10 vs 12", 11, "one stake"),
        ("(d6", 1, "no closing )"),
        ("d6)", 3, "no ( to close"),
        ("d6[fire", 3, "no closing ]"),
        ("[[d6", 1, "no closing ]]"),
        ("d6+", 4, "should follow"),
        ("d6**2", 4, "before this *"),
        ("pct", 1, "write PCT"),
        ("D6.__class__", 3, "not understood"),
        ("D6.roll()", 4, "not a method"),
        ("__import__('os')", 1, "unknown name"),
        ("Die(6, 2)", 1, "does not take"),
        ("Die(D6)", 1, "whole number"),
        ("(D6+D8).kh(1)", 9, "single pool"),
        ("d6r<7", 1, "never clear"),
        ("d6r1r2r3r4r5r6", 1, "never clear"),
        ("d1!", 1, "every face"),
        ("d6r<6!", 1, "every face"),
        ("d6min6!", 1, "every face"),
        ("d6/0", 4, "divides by zero"),
        ("d6/(d4-1)", 5, "includes zero"),
        ("d6/4dF", 4, "includes zero"),
        ("(d4-2)d6", 1, "below zero"),
        ("10001d6", 1, "10,000 in a roll"),
        ("9000d6+1001d6", 8, "10,000 in a roll"),
        ("(100d100)d6", 1, "10,000 in a roll"),
        ("99999*(4*D6).kh(3)", 1, "10,000 in a roll"),
        ("d10001", 1, "too many sides"),
        ("UniformValue(0, 10000)", 1, "too many sides"),
        ("10000d1000r<1000", 1, "1,000,000"),
        ("d6+" * 667, 2001, "2,000 characters"),
        ("(" * 51 + "d6" + ")" * 51, 51, "50 levels"),
        ("1000000000000000001", 1, "10^18"),
        ("9" * 1999, 1, "10^18"),
        ("d6*1000000000*1000000000/1000", 1, "10^18"),
        ("1000000000000000000+d6-9", 1, "10^18"),
        ("d{1,1000000000000000000}!!cs1", 1, "10^18"),
        ("D6" + ".highest(1)" * 170 + "+(" * 50, 1973, "should follow"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refused_with_its_column_and_cause(text, column, words):
    error = refusal(text)
    assert words in error.message
    assert error.position + 1 == column


@pytest.mark.parametrize(
    "text",
    [
        "10000d10000",
        "1000000000000000000",
        "(" * 50 + "d6" + ")" * 50,
        "max(1,2-3*" * 30 + "d2" + ")" * 30,
        "max(1,2-1*" * 50 + "1d2" + ")" * 50,
        "1+" * 999 + "d6",
        "-" * 1998 + "d6",
        "d6/d6!",
        "d6ro<7",
    ],
    ids=lambda text: text[:24],
)
def test_the_limits_themselves_are_allowed(text):
    parsed = parse_text(text.replace("*d2", "*1d2"))
    roll = evaluate(parsed)
    assert parsed.extent.range.low <= roll.total <= parsed.extent.range.high
    assert str(roll).endswith(f"= {roll.total}")


def test_the_caret_stands_under_the_fault_after_wide_characters():
    assert refusal("２ｄ６?").pointer() == ["２ｄ６?", "      ^"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("6d6>4", "6d6cs>=4"),
        ("6d6 >= 5", "6d6cs>=5"),
        ("2 d6", "2d6"),
        ("6 4d6kh3", "6x 4d6kh3"),
        ("8d6d4", "8d6dl4"),
        ("1d4d6", "as AnyDice does, write (d4)d6"),
        ("1d8 + 3 (7)", "3*(7)"),
        ("4d6kh3!", "4d6!kh3"),
        ("3d6!>10", "3d6! > 10"),
        ("2*(D6+3)", "(D6+3)*2"),
        ("2 (d6+1)", "2*(d6+1)"),
        ("d6*1,000", "1000"),
        ("d6r7", "never rerolls"),
        ("4d6cs>6", "never counts"),
        ("ceil((d6/2))", "ceil(a/b)"),
        ("floor(-d6/2)", "(-a)/b"),
    ],
)
def test_one_hint_names_the_other_spelling(text, names):
    (hint,) = parse_text(text).hints
    assert names in hint


@pytest.mark.parametrize(
    "text",
    [
        *["3d6>10", "2d6 > 6", "6d6 vs 4", "d20>15", "2d20kh1>15", "d10! > 8", "d10!>8", "d6 d8"],
        *[
            "d6, d10",
            "2d6 d8",
            "4d6!kh3",
            "3*D6+2",
            "2, d6",
            "4d6kh3cs>3",
            "d6!!cs>8",
            "ceil(d6/2)",
        ],
    ],
)
def test_plain_rolls_get_no_hint(text):
    assert parse_text(text).hints == ()


@pytest.mark.parametrize(
    "text",
    ["4d6 d1", "d1,000", "4d6k(2)!", "2×d8", 'd{"a{d2}b", "c"}', 'let x = d4[a]; "a{x}" # b'],
)
def test_an_escape_anywhere_in_the_text_reaches_no_message_hint_or_breakdown(text):
    for place in range(len(text) + 1):
        for escape in ("\x1b", "[\x1b]", "\x9b"):
            try:
                rolled = evaluate(parse_text(text[:place] + escape + text[place:]))
            except DiceError as error:
                shown = [str(error), *error.pointer()]
            else:
                shown = [str(rolled), rolled.markdown(), *rolled.hints]
            assert "".join(shown).isprintable(), shown


def test_whatever_a_hint_advises_or_a_roll_prints_is_accepted():
    texts, advised = Texts(random.Random(3)), 0
    for text in ["7 3d3 < 13", "4d{0..9}d2", "4d6!r1!{h1}", *(texts.plain() for _ in range(1500))]:
        try:
            parsed = parse_text(text)
        except DiceError:
            continue
        again = [
            evaluate(each, random.Random(1)).result for each in (parsed, parse_text(str(parsed)))
        ]
        assert again[0] == again[1], text
        for spelling in re.findall(
            r" write (.*?)(?=; for |; to |$)", "\n".join(parsed.hints), re.M
        ):
            advised += bool(parse_text(spelling))
    assert advised > 80
