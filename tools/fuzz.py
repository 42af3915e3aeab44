"""Fuzz a reader with atheris: `python tools/fuzz.py READER [SECONDS]`.

Needs `pip install atheris`. An input that fails, or passes the cap on time or memory, is left in
the current folder as fuzz-READER.input. Its path may be given in place of SECONDS to run it again.
"""

import os
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1]))

with atheris.instrument_imports(
    include=[
        "dicehall.dice",
        "dicehall.chance.rules",
        "dicehall.casino.player",
        "dicehall.web",
        "dicehall.anydice",
    ]
):
    import dicehall.anydice.advice
    import dicehall.chance.rules.chooser
    import dicehall.chance.rules.results
    import dicehall.dice.misreads
    import dicehall.dice.roll.accounts
    import dicehall.dice.syntax.dialects.avrae
    import dicehall.dice.syntax.dialects.foundry
    import dicehall.dice.syntax.dialects.roll20
    import dicehall.dice.syntax.reader
    import dicehall.dice.syntax.tables.entries  # noqa: F401
    from dicehall.anydice.interpreter import run
    from dicehall.casino.player import dice_arena
    from dicehall.casino.player.player import Player
    from dicehall.casino.save import SaveFile
    from dicehall.chance.answers import exact_answer
    from dicehall.chance.budget import TooCostlyError, budget
    from dicehall.dice import DiceError, Roll, evaluate, parse_text
    from dicehall.dice.core.limits import USUAL, Limits
    from dicehall.dice.decoding import decoded
    from dicehall.dice.syntax.rule_files import source_of
    from dicehall.dice.syntax.sheets import Scope, TextSheet, ValueSheet
    from tests.web import fuzzed

CAPS = ("-timeout=10", "-rss_limit_mb=1024", "-max_len=600")
# A table that names itself goes to the limit, and under atheris the usual one takes too long.
SHALLOW = Limits(depth=100)
NOTATION = (
    "4d6r1!kh3*2+d% vs 14 # hit",
    "max(2d20kl1,ceil(8d6min2/2))-abs(4dF)[luck]",
    "/r [[(1d4)d{0,1,-2}!!>=1cs>=5f1 < 3]]",
    "{3W6e6,6d10ro<3!pdl(1+2)}kh1 − 2×d8",
)
PYTHON = (
    "(4*D6).kh(3)+2*(PCT-D4)",
    "Die([1,2,2],n=3,adj=-1,keep=2).reroll('<2',once=True).label('a').vs(3)",
    "5*WildDie(6,whole_pool=False).dl(1)//UniformValue(2,16)",
    "D6.times(D4).clamp(2,high=5).explode(5).count('>=4',failures=[1]).highest(D8,3).under(4)",
    "D6.compound().lowest(D8.penetrate()).ceil_div(2).comment('x')",
)
RULES = (
    'def f(n) = (n)d6 + d4 crit; let a = d20; (pf2e(1, 9) dis) == "a" and a + f(2) > 9 adv2',
    "let nat = d20; if nat == 20 then 2d8+3 else if nat > 1 and not nat in ..5 then d8 else 0",
    "def f(n, roll x=d4) = if n then f(n-1, x+1) else x; a: f(3), b: (f(x=d6,n=1) >= 3)",
    'lookup(2d6, ..6: "{d4} a", 7: d{"b":2, "{d2} c"}, else: "d"); 3x d20+1 vs d(d4*2)kh(1)',
    "let p = 5d6!o; nth(pool(matched(p), {d4, 2}dl1), 2) + count(without(p, 3d6us) > mod(7, d3))",
    'count(only(repeat(3, d{"a b", ""}) has "a")) * dnd_attack(1, 9, (2d6)[x]).damage',
    "straight(sets(lowest(9d{1..4}, 7), 2)) + vampire(5, 2, 3).successes <= savage(8).total",
)
FORMS = (
    "def f(n) = let x = d6; given x > n and not x in 3d4; x; given f(d4) != 5; f(2); 2x f(1) vs 3",
    "let p = 3d6; best(keep from p: keep + (3-count(keep))d6 >= 14) + worst(d4, 2, 1+d2)",
    "def go(n) = if n then worst(k in 1..n: lowest((n)d3, k) + go(n-k)) else 0; go(3)",
    'def go = let x = d6; best((s: x, t: "stop"), (s: go.s - 1, t: "again")); go',
    "let c = deck(2d{1..4:2, 9}); let a = draw(3, c); count(draw(d2, without(c, a)) not in a)",
    'each(x in draw(2, deck(d{"a":3, "b"})): "{x} {nth(sizes(5d4), 1, 3)}")',
    "let a = 3d6; each(x in beats(a, 2d6): (x not in 2..4) + d(x)) + only(a in {1, d4})",
    "def go(x) = if abs(x) >= 3 or d20 == 1 then x else 1 + go(x + d{-1,1}); go(0)",
)
DIALECTS = {
    "roll20": (
        "/r 4d6ro<2!>5k3sd+1d20cs>19cf1[a]+@{a|max}*?{b|x,1|y,2} hit &{tracker}",
        "{3d20+[[1d4]]}>21f<9+{4d6+2dF}d2+{d6/2,3.5}kh1+round(d%/3)%4**2+5d6mt3>4",
        "&{template:x} {{a=[[(1d4)d[[2d3]]!!>[[d2]]]]}} [[ceil(-d6/d4)+2**1d3 b]]",
    ),
    "foundry": (
        "/r 4d6r1=1x2>5kh3min2+6d6cs>3df1-3d6sf<3+2dcc1+@a.b # hit",
        "[[/gmr {1d8xo,(1d4)d(2d3)rr<2}kl+3d6evenms>1]]{a}",
        "trunc(4df/d3)*clamp(pow(d4,2),1,9)%2",
    ),
    "avrae": (
        "!r 4d6rr1ro<3e6ra>4mi2ma5kh1kl1p3 [a][b] - d%//3%4 *hit*",
        "((1d20>=10)*2d6,(1d4-4)/2.5,(4d6rol1eh1)k>2,(),)ph1p3k<9 != -1/d4",
    ),
}
VALUES = Scope((ValueSheet((("a|max", "3"), ("a.b", "1d4"), ("a", "@{a}")), "values"),))
SHEETS = (
    "# a\ndef a = b(2) + @c\ndef b(n, roll m=d4) =\n  let x = (n)d6; # a\n  x + m\ndef c=3",
    'def a = lookup(d6,\r\n 1..3: "{a} #",\r\n else: pbta(1)); def b = x: 1, y: a\r\n',
)
TABLES = (
    "0# A (2d4)\n|d66|B|c|\n|-|-|-|\n|11-36|**2d6x10** {e}|x|\n|41+|[[a#E|f]]||\n"
    "## E\n1. g\n2. h\n   - i",
    '1sep=;\nA\n\n2d6;B;C\n2 or less;"a;\nb";{a.c}\n3-9;d4+1 c;\n10+;2-Jan\n;;\nD\nd%;E\n01-00;f',
    "2B\tRoll\tB\tRoll\na\t1,3\tb\t2\n\tc",
    "3d6 A\n1-2 - a\n b\n3. c\n4-6: (d4+1)x2\n# B\nC:\n- d\n- {a}\n# E\nName\nf\ng",
)
PROGRAMS = (
    'output [highest 3 of 4d6] + d{1..3:2,-1} named "a"\nloop N over {1..3} {output -Nd4/2^N}',
    "function: f R:s t T:n { if 1@R = T {result: [count {5,6} in R]} else if R > 2 {X: R+0}\n"
    "result: #R * {1,3}@[sort R] } output [f 5d6 t d3] \\ note \\",
    'set "maximum function depth" to 4 set "position order" to "lowest first" D: 2d(d2)d3\n'
    'function: e N:n D:d { if N = 1 {result: N + [e D D]} } output [e d2 D] named "[D]"',
    "output !([explode d4] >= [middle 1 of 3d6]) | [2d4 contains 2] & {1,3}@3d4 != 2@123",
    "output [lowest 2 of 2d4 and {3}] - [absolute [highest of d{} and 2]] * [maximum of 0d0]",
    "Output highest of 2D20, 4d6kh3*1.5 named 'x' // y\nx == (1,2",
)
SAVES = (
    "player.name=Zoë\ncfg.colors=1\necon.chips=1,200\necon.dollars=5\ninv.vip=1\n# note\n",
    "house.balance=-40\r\nhouse.paid=9\r\npig.wins=2\r\npig.best=9\r\nultra.house_pl=7\r\n",
)


def is_plain(text):
    return not any(ord(char) < 32 or 127 <= ord(char) < 160 for char in text)


def read_expression(data, scope=None, dialect="dicehall"):
    text = data.decode(errors="surrogateescape")
    try:
        parsed = parse_text(text, scope, dialect=dialect)
    except DiceError as error:
        assert 0 <= error.position <= len(text)
        assert is_plain("".join([str(error), *error.pointer()]))
        return
    roll = roll_and_check(parsed)
    if len(printed := str(parsed)) > USUAL.length // 2 or roll is None:
        return
    again = parse_text(printed)
    assert evaluate(again, random.Random(0)).result == roll.result
    assert parsed.rule or scope or again == parsed


def roll_and_check(parsed):
    try:
        roll = evaluate(parsed, random.Random(0))
    except DiceError as error:
        assert parsed.rule and is_plain(str(error))
        return None
    span = parsed.extent.range
    assert not (span and isinstance(roll.result, int)) or span.low <= roll.total <= span.high
    assert is_plain("".join([*str(roll).splitlines(), roll.to_json(), *parsed.hints]))
    assert Roll.from_json(roll.to_json()) == roll and roll.markdown()
    return roll


def read_rule(data, scope=None, dialect="dicehall"):
    read_expression(data, scope, dialect)
    try:
        parsed = parse_text(data.decode(errors="surrogateescape"), scope, dialect=dialect)
        with budget(0.2):
            exact_answer(parsed)
    except (DiceError, TooCostlyError):
        pass


def read_sheet(data):
    scope = Scope((TextSheet(source_of(decoded(data), "sheet.dice")),))
    try:
        assert all(is_plain(entry.help + entry.signature) for entry in scope.entries().values())
        roll_and_check(parse_text("a", scope))
    except DiceError as error:
        assert is_plain("".join([str(error), *error.pointer()]))


def read_tables(data):
    """The first byte chooses the format."""
    suffix = (".md", ".csv", ".tsv", ".txt")[sum(data[:1]) % 4]
    sheet = TextSheet(source_of(decoded(data[1:]), f"a{suffix}"))
    scope = Scope((sheet,))
    try:
        for name, entry in sheet.entries().items():
            assert is_plain(entry.help + entry.signature)
            for text in (name, f"{name}(d20-5)", f"draw(2, {name})"):
                roll_and_check(parse_text(text, scope, SHALLOW))
    except DiceError as error:
        assert is_plain("".join([str(error), *error.pointer()]))


def read_program(data):
    try:
        outputs, _ = run(source_of(decoded(data)), 0.3)
    except DiceError as error:
        assert error.line and 0 <= error.position <= len(error.text)
        assert is_plain("".join([str(error), *error.pointer()]))
        return
    for _, odds in outputs:
        assert odds.totals == sorted(set(odds.totals))
        assert all(weight > 0 for _, weight in odds.weighted())


def read_save(data):
    path = Path(scratch, "save.conf")
    path.write_bytes(data)
    try:
        old = dice_arena.read_old_save(path)
    except dice_arena.UnreadableFileError as error:
        assert is_plain(str(error))
        return
    assert is_plain("".join([old.summary(), *old.problems]))
    with SaveFile(None) as save:
        player = Player(save)
        for _ in range(2):
            dice_arena.take_over(player, old)
            assert (player.chips, player.dollars) == (old.chips, old.dollars)


TARGETS = {
    "notation": (read_expression, NOTATION),
    "python": (read_expression, PYTHON),
    "rules": (read_rule, RULES),
    "forms": (read_rule, FORMS),
    "sheet": (read_sheet, SHEETS),
    "tables": (read_tables, TABLES),
    "anydice": (read_program, PROGRAMS),
    "import": (read_save, SAVES),
    "table": (fuzzed.send_to_a_table, fuzzed.SAMPLES),
    **{
        name: (partial(read_rule, scope=VALUES, dialect=name), samples)
        for name, samples in DIALECTS.items()
    },
}


def keeping_input(reader, data):
    """Some builds of atheris lack the hook by which libFuzzer would save it."""
    kept = Path(f"fuzz-{reader}.input")
    kept.write_bytes(data)
    TARGETS[reader][0](data)
    kept.unlink()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nThe readers are {', '.join(TARGETS)}.")
    _, samples = TARGETS[sys.argv[1]]
    extent = sys.argv[2] if len(sys.argv) > 2 else "600"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch
        corpus = Path(scratch, "corpus")
        corpus.mkdir()
        for number, sample in enumerate(samples):
            (corpus / str(number)).write_text(sample, encoding="utf-8")
        work = [f"-max_total_time={extent}", str(corpus)] if extent.isdecimal() else [extent]
        atheris.Setup([sys.argv[0], *CAPS, *work], partial(keeping_input, sys.argv[1]))
        atheris.Fuzz()
