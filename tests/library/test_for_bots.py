import asyncio
import json
import os
import pickle
import random
import subprocess
import sys
from fractions import Fraction

import d20
import pytest

from dicehall import D4, D20, DiceError, Limits, Rules, odds, odds_async, parse, roll
from dicehall.library import awaiting

SHEET = Rules(
    "def str = 3\ndef odd = mod(str, 2)\ndef sword = d8+str\ndef attack = d20+str\n"
    "def again = if d2 == 1 then again else 0"
)


def rolled(text):
    return roll(text, rng=random.Random(42))


def test_hints_reach_the_roll_and_its_json():
    hinted = roll(parse("6d6>4"))
    assert "6d6cs>=4" in hinted.hints[0]
    assert json.loads(hinted.to_json())["hints"] == list(hinted.hints)
    assert roll("d6").hints == () and "hints" not in json.loads(roll("d6").to_json())


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        # The d6s fall 6, 1, 1, 6.
        ("2d6[fire] + 3[fire] - d6[cold] + 1", {"fire": 10, "cold": -1}),
        ("(2d6+4)[axe] + d6[fire]", {"axe": 11, "fire": 1}),
        ("(2d6[fire] + 4[cold])/2", {"fire": 3, "cold": 2}),
        ("2*1d6[a]", {"a": 12}),
        ("max(d6[a], d6[b])", {"a": 6}),
        ("abs(-d6[a])", {"a": 6}),
        ("if d6 == 6 then d6[a] else 9[b]", {"a": 1}),
        ("d6[a]; d6[a]", {"a": 7}),
        ("d6", {}),
    ],
)
def test_by_label(text, totals):
    assert rolled(text).by_label == totals


@pytest.mark.parametrize(
    ("text", "face"),
    [
        # The d20s fall 4, 1, 9.
        ("d20+5", 4),
        ("2d20kl1", 1),
        ("3d20kh1", 9),
        ("min(d20, d20)", 1),
        ("d20min10", 4),
        ("max(d20, 10)", 4),
        ("d20r<5", 9),
        ("d20 vs d20", 4),
        ("dnd_attack(5, 15, d8, advantage=-1)", 1),
        ("d12+20", None),
        ("d20dl1", None),
    ],
)
def test_natural(text, face):
    assert rolled(text).natural == face


@pytest.mark.parametrize(
    ("text", "change", "same_as"),
    [
        ("2d6[a]+3 vs 9 # x", lambda die: die.double_dice(), "4d6[a]+3 vs 9 # x"),
        ("(d6+3)/2-d4", lambda die: die.double_dice(), "(2d6+3)/2-2d4"),
        ("3d4kh2", lambda die: die.double_dice(), "3d4kh2+3d4kh2"),
        ("(d2)d4", lambda die: die.double_dice(), "(d2)d4+(d2)d4"),
        ("(str)d4", lambda die: die.double_dice(), "6d4"),
        ("(sword+odd)[a]", lambda die: die.double_dice(), "2d8+4"),
        ("d6 vs d6", lambda die: die.double_dice(), "2d6 vs d6"),
        ("d4+d20+d20 vs 15", lambda die: die.with_advantage(), "d4+2d20kh1+d20 vs 15"),
        ("d20ro1", lambda die: die.with_advantage(2), "3d20ro1kh1"),
        ("d20", lambda die: die.with_advantage(-1), "2d20kl1"),
        ("d20", lambda die: die.with_advantage(0), "d20"),
        ("2d20kh1", lambda die: die.with_advantage(), "2d20kh1"),
        ("3d20kh1", lambda die: die.with_advantage(-1), "d20"),
        ("d20!", lambda die: die.with_advantage(), "max(d20!,d20!)"),
        ("attack vs d20", lambda die: die.with_advantage(), "2d20kh1+3 vs d20"),
        ("let str = 9; attack+str", lambda die: die.with_advantage(), "2d20kh1+12"),
        ("let attack = 1; attack+d20", lambda die: die.with_advantage(), "2d20kh1+1"),
        ("d20 vs 15 # x", lambda die: die + D4 - 1, "d20+d4-1 vs 15 # x"),
        ("d20 <= 5", lambda die: 2 + die, "d20+2 <= 5"),
        ("attack vs 15", lambda die: D4 + die, "d20+d4+3 vs 15"),
        ("let n = d20; n+str vs d20", lambda die: die + 2, "d20+5 vs d20"),
    ],
)
def test_changed_dice_have_the_odds_of_the_roll_written_out(text, change, same_as):
    changed = change(parse(text, rules=SHEET))
    ours, theirs = odds(changed), odds(same_as)
    assert (list(ours.items()), ours.chance) == (list(theirs.items()), theirs.chance)
    assert roll(changed).comment == roll(same_as).comment


@pytest.mark.parametrize("text", ["1d20", "1d20+5", "1d20+1d4-2"])
@pytest.mark.parametrize("way", [d20.AdvType.ADV, d20.AdvType.DIS])
def test_advantage_is_what_d20_makes_of_it(text, way):
    theirs = d20.utils.ast_adv_copy(d20.parse(text), way)
    assert parse(text).with_advantage(int(way)) == parse(str(theirs))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: parse("3d20+d6").with_advantage(), "no single d20"),
        (lambda: parse("d6 vs d20").with_advantage(), "no single d20"),
        (lambda: parse("again", rules=SHEET).with_advantage(), "no single d20"),
        (lambda: parse("d20!").with_advantage(10**15), "too many dice"),
        (lambda: parse("pbta(1)").double_dice(), "cannot tell which dice"),
        (lambda: parse("d6; d6").double_dice(), "several rolls"),
        (lambda: D20.vs(3) + D20.vs(4), "staked roll"),
        (lambda: 5 - D20.vs(3), "stake comes last"),
        (lambda: parse("d20 vs d20").vs(3), "one stake"),
        (lambda: Limits(dice=10_001), "from 0 to 10,000"),
        (lambda: Limits(dice=2.5), "whole number"),
        (lambda: Limits(rolls=5), "no limit called rolls"),
        (lambda: roll("d6", limits={"dice": 5}), "takes Limits"),
        (lambda: odds("d6", seconds=0), "above 0"),
        (lambda: odds("d6", seconds=float("nan")), "above 0"),
    ],
)
def test_mistakes_name_their_cause(mistake, cause):
    with pytest.raises(DiceError, match=cause):
        mistake()


def test_a_sheet_that_doubles_at_each_name_is_never_written_out():
    sheet = Rules("def a0 = d6\n" + "".join(f"def a{n + 1} = a{n}+a{n}\n" for n in range(60)))
    with pytest.raises(DiceError, match="limit"):
        parse("a60", rules=sheet).double_dice().roll()


@pytest.mark.parametrize(
    ("limit", "within", "beyond"),
    [
        ({"dice": 5}, "3d6+2d4", "3d6+3d4"),
        ({"dice": 5}, "5x d6", "6x d6"),
        ({"dice": 5}, "def f(n) = (n)d6; f(5)", "def f(n) = (n)d6; f(3)+f(3)"),
        ({"sides": 20}, "d20", "d21"),
        ({"sides": 20}, "let n = 20; d(n)", "let n = 21; d(n)"),
        ({"draws": 50}, "d50r<50", "d51r<51"),
        ({"length": 5}, "d6+10", "d6+100"),
        ({"nesting": 2}, "((d6))", "(((d6)))"),
        ({"value": 100}, "d10*10", "d10*11"),
        ({"value": 100}, "def f(n) = n*n; f(10)", "def f(n) = n*n; f(11)"),
        *(
            (limit, *(f"def f(n) = if n then f(n-1) else 0; f({n})" for n in (3, 150)))
            for limit in ({"steps": 200}, {"depth": 10})
        ),
        ({"words": 3}, '"{d6}ab"', '"{d6}abc"'),
    ],
)
def test_each_limit_holds_for_its_call_alone(limit, within, beyond):
    limits, (most,) = Limits(**limit), limit.values()
    roll(within, limits=limits)
    for _ in range(2):
        with pytest.raises(DiceError, match=f"(limit is|limit of|1 to) {most}"):
            roll(beyond, limits=limits)
        roll(beyond)


def test_limits_reach_a_die_and_whatever_is_made_of_it():
    few = Limits(dice=5)
    for mistake in (
        lambda: roll(6 * D4, limits=few),
        lambda: odds("6d6", limits=few),
        lambda: roll("x+x", values={"x": "3d6"}, limits=few),
        lambda: parse("3d6", limits=few).double_dice(),
        lambda: parse("5d6", limits=few).comment("x") + D4,
    ):
        with pytest.raises(DiceError, match="the limit is 5"):
            mistake()


def test_limits_are_values():
    few = Limits(dice=5, sides=10_000)
    assert {few, Limits(dice=5), pickle.loads(pickle.dumps(few))} == {few} != {Limits()}
    assert repr(few) == "Limits(dice=5)"
    with pytest.raises(AttributeError):
        few.dice = 10**9


def test_less_time_gives_a_sample():
    assert odds("200d20kh100").exact
    assert not odds("200d20kh100", seconds=1e-4).exact


def test_awaited_odds_are_the_same_odds():
    async def both():
        return await asyncio.gather(odds_async("sword vs 9", rules=SHEET), odds_async(attack))

    attack = "dnd_attack(7, 15, 2d6)"
    sword, awaited = asyncio.run(both())
    assert (sword.chance, sword.mean) == (Fraction(3, 8), Fraction(15, 2))
    assert str(awaited) == str(odds(attack))
    assert (awaited["damage"] + 1).max == 25


def test_a_fault_that_the_odds_find_is_raised():
    with pytest.raises(DiceError, match="divide by zero"):
        asyncio.run(odds_async("let x = d6-1; 6/x"))


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen

    def watched(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    awaiting.end_idle()
    monkeypatch.setattr(subprocess, "Popen", watched)
    yield processes
    awaiting.end_idle()


def test_quick_calls_share_a_process_for_as_long_as_it_lives(started, monkeypatch):
    monkeypatch.setattr(awaiting, "_QUICK_SECONDS", 3600)
    assert [asyncio.run(odds_async(text)).max for text in ("d4", "d6")] == [4, 6]
    (process,) = started
    process.kill()
    process.wait()
    assert asyncio.run(odds_async("d8")).max == 8


def test_the_loop_turns_meanwhile_and_cancelling_ends_the_process(started):
    async def cancelled():
        task = asyncio.create_task(odds_async("2000d100kh1000", seconds=3600))
        while not (started or task.done()):
            await asyncio.sleep(0.01)
        assert task.cancel()
        await asyncio.wait([task])

    asyncio.run(cancelled())
    assert started[0].wait(60) != 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_fork_can_await_odds_too():
    script = """
import asyncio, os, sys
from dicehall import odds_async
highest = lambda text: asyncio.run(asyncio.wait_for(odds_async(text), 60)).max
print(highest("d4"), flush=True)
if os.fork():
    os.wait()
print(highest("d6"), flush=True)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"4", b"6", b"6"]
