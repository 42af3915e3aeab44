import pytest

from dicehall import DiceError, anydice_odds, roll
from dicehall.anydice import watch
from tests.anydice.programs import refusal

REPAIRS = {
    "Output 3d6": "output 3d6",
    "3d6 + 2": "output 3d6 + 2",
    "Output: 2D8": "output 2d8",
    "output 2dd6": "output 2d6",
    "7D4": "output 7d4",
    "outptu d6": "output d6",
    "output highest 2 of 5d6": "output [highest 2 of 5d6]",
    "output 5d8dl2 + 1": "output [highest 3 of 5d8] + 1",
    "output 3d10 keep lowest": "output [lowest 1 of 3d10]",
    'output legacy "5d6m3"': "output [middle 3 of 5d6]",
    "output 3d8!": "output 3d[explode d8]",
    "output 4df": "output 4d{-1..1}",
    "output max(d4, d8)": "output [highest of d4 and d8]",
    "output 2(d6 + 1)": "output 2*(d6 + 1)",
    "output d8 * 2.5": "output d8 * 5 / 2",
    "output d8 × 2 ≥ 5": "output d8 * 2 >= 5",
    "output d6 == 6": "output d6 = 6",
    "output d6, d8": "output d6 output d8",
    "output [count 5, 6 in 3d6]": "output [count {5, 6} in 3d6]",
    "output d(2, 4, 4)": "output d{2, 4, 4}",
    'output (d6 + 1 named "Go, Team"': 'output (d6 + 1) named "Go, Team"',
    "output [explode d6)": "output [explode d6]",
    "output d6 named “luck”": 'output d6 named "luck"',
    "output d6 named luck": 'output d6 named "luck"',
    'output d6 "luck"': 'output d6 named "luck"',
    "HP = 9;": "HP: 9",
    "hp: 9": "HP: 9",
    "// the plan": "\\ the plan \\",
    "function twice X { return 2 * X }": "function: twice X { result: 2 * X }",
    "output [highest of 2d20]": "[highest 1 of 2d20]",
}


@pytest.mark.parametrize("line", REPAIRS)
def test_the_cure_is_offered_and_works(line):
    error = refusal(f'output 1 named "a"\n\n{line}\noutput 2')
    assert (error.line, error.text) == (3, line)
    assert error.message.endswith(" " + REPAIRS[line])
    anydice_odds(("output " if REPAIRS[line][0] == "[" else "") + REPAIRS[line])


# The caret belongs where ‸ is.
MISTAKES = {
    "output d6 +‸\noutput d8": "a value should follow +",
    "output‸": "as in output 3d6",
    "output d6 ‸\\ note": "comment is never closed",
    "loop N over {1..3} ‸{\noutput N": "this { is never closed",
    "output d6\n‸the end": "a line starts with output",
    "output 7 ‸% 2": "A - A / B * B",
    "if 1 { ‸result: 1 }": "within a function",
    "function: f { X: 1\n‸output [f]": "is a } missing",
    "function: f { result: 1 ‸X: 2 }": "result: ends its block",
    "function: f X:‸q { }": "n for a number",
    "DAMAGE: 2 output ‸DAMGE": "did you mean DAMAGE?",
    "output 4d‸F": "d{-1..1}",
    'output 1 named "[‸N]"': "N has no value",
    "function: f { Y: 1 } X: [f] output ‸Y": "give it one first",
    "output ‸[f] function: f { }": "must come before",
    "output ‸[2d6]": "write (2d6)",
    "output ‸[Highest 1 of 2d6]": "write [highest 1 of 2d6]",
    "output ‸[count 6 of 3d6]": "did you mean [count 6 in 3d6]?",
    "output ‸[lowest of 1 and 2 and 3]": "[lowest of 1 and [lowest of 2 and 3]]",
    "function: hit A vs B { } output ‸[hit 1 vs]": "the nearest is [hit A vs B]",
    "if ‸d20 > 9 { }": "ROLL:n",
    "if ‸{1} { }": "not a sequence",
    "loop N over ‸6 { }": "{1..N}",
    "output {‸1..d4}": "the end of a range must be a number",
    "output d2‸@3d6": "the position before @",
    'set "‸explosion depth" to 3': 'write "explode depth"',
    'set "‸explode depth" to 0': "from 1 up",
    'set "‸position order" to "lowest"': '"lowest first"',
    # Limits
    "output 1\n‸output 10000d10000": "10 seconds and 1 GB",
    "‸output d999999999999": "1 GB",
    "function: f S:s { } ‸output [f 900000d2]": "1 GB",
    "function: f S:s { result: {S} } ‸output [f 60d20]": "1 GB",
    "‸output (d{10^200})d6": "1 GB",
    "‸output {1, 100000}@100000d6": "1 GB",
    "output 10000000‸d6": "too many dice",
    "output {‸1..10^15}": "sequence is too long",
    "S: {1} loop N over {1..99} { S: ‸{S, S} }": "sequence is too long",
    "X: 2 loop N over {1..99} { X: X ‸* X }": "300 digits",
    "output d9 ‸^ 99999999999": "300 digits",
    "‸output 10^19": "10^18",
    "loop N over {1..20000} { ‸output 1 }": "too many outputs",
    "output " + "(" * 200 + "‸" + "(" * 99: "nested too deeply",
    'set "maximum function depth" to 10^9 function: f {result: [f]} ‸output [f]': "too many calls",
}


@pytest.mark.parametrize("marked", MISTAKES, ids=lambda text: text[:60])
def test_mistakes_and_limits(marked):
    error = refusal(marked.replace("‸", ""))
    above = marked.partition("‸")[0].split("\n")
    assert (error.line, error.position) == (len(above), len(above[-1]))
    assert MISTAKES[marked] in error.message


@pytest.mark.parametrize(
    "work",
    [
        "S: {1..9999} loop A over S { loop B over S { loop C over S { } } }",
        "function: f N:n M:n { if N { result: [f N - 1 M * 2] + [f N - 1 M * 2 + 1] } result: M }"
        'set "maximum function depth" to 99 output [f 90 1]',
    ],
)
def test_endless_work_is_stopped(work):
    assert "0.1 seconds" in refusal(work, seconds=0.1).message


def test_memory_is_watched(monkeypatch):
    peaks = iter([0])
    monkeypatch.setattr(watch, "_peak_bytes", lambda: next(peaks, 10**9))
    assert "too much memory" in refusal("S: {1..9999} loop A over S { loop B over S { } }").message


@pytest.mark.parametrize(
    "text", ["output 3d6", "Output [highest 3 of 4d6]", "X: 2 output Xd6", "[explode d6]"]
)
def test_a_program_typed_as_a_roll_is_pointed_to_the_flag(text):
    with pytest.raises(DiceError, match="odds --anydice"):
        roll(text)


def test_a_roll_that_only_mentions_output_is_not():
    assert roll("output: 2").result == {"output": 2}
    with pytest.raises(DiceError) as caught:
        roll("3d6 + # output")
    assert "AnyDice" not in caught.value.message
