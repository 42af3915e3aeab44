"""A game night in the real program, on a pseudo-terminal."""

import re
import time
from pathlib import Path
from random import Random

import pytest

from dicehall.cli.sheets import own_rules_path
from dicehall.dice import evaluate, parse_text
from dicehall.dice.roll.again import reroll
from dicehall.storage.roll_log import log_path

pytest.importorskip("termios")
from tests.arena.terminal import Terminal
from tests.arena.test_keys import DOWN, F2, F3, F4, RIGHT, UP, arena, expected, line, logged

F6, F7, F8 = "\x1b[17~", "\x1b[18~", "\x1b[19~"


def felt(terminal):
    """Each number on the felt, with its column and row."""
    rows = enumerate(terminal.screen.display[:-5])
    return {int(n[0]): (n.start(), y) for y, row in rows for n in re.finditer(r"\d+", row)}


def test_a_sheet_completes_lists_rolls_and_is_read_again_when_it_changes(tmp_path):
    sheet = tmp_path / "hero.dice"
    sheet.write_text("def str = 4\n# A mighty swing.\ndef sword(ac) = dnd_attack(99, ac, 2d1, str)")
    with arena("--sheet", str(sheet)) as terminal:
        terminal.press("\t\tsw")
        terminal.wait_for(
            lambda: "sword(ac)" in terminal.text and "A mighty swing." in terminal.text
        )
        terminal.press("\t15)\r")
        terminal.wait_for("HIT  6 damage")
        terminal.wait_for("hit 90%")
        assert line(terminal) == "sword(15)"
        sheet.write_text(sheet.read_text().replace("4", "40"))
        terminal.press(f"{RIGHT}\r")
        terminal.wait_for(lambda: len(logged()) == 2)
        terminal.press(F3)
        terminal.wait_for(lambda: "90.00%" in terminal.text and "mean 40" in terminal.text)
        terminal.press(f"{F6}apocalypse\r1\r")
        terminal.wait_for(lambda: line(terminal) == "pbta(1)" and len(logged()) == 3)
        terminal.press("def zap = 3d1 # Bzzt\rzap; 2x d1+1\r")
        terminal.wait_for(lambda: terminal.text.count("2  d1 (1) + 1 = 2") == 2)
        assert "3  zap: 3d1 (1, 1, 1) = 3" in terminal.text
    assert Path(own_rules_path()).read_text() == "def zap = 3d1 # Bzzt\n"


def test_dice_picked_by_mouse_and_key_are_thrown_again_and_the_rest_stay_put():
    parsed, rng = parse_text("4d20"), Random(42)
    first = evaluate(parsed, rng)
    values = [die.value for die in first.terms[0].dice]
    assert values == [4, 1, 9, 8]
    second = reroll(parsed, first, {(0, 1), (0, 2)}, rng)
    with arena() as terminal:
        terminal.press("\t\t4d20\r")
        terminal.wait_for(lambda: sorted(felt(terminal)) == sorted(values))
        before = felt(terminal)
        x, y = before[9]
        terminal.press(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")
        terminal.wait_for("Throw 1 again")
        terminal.press(f"1{RIGHT}  ")
        terminal.wait_for("Throw 2 again")
        terminal.press("\r")
        terminal.wait_for(f"It was {first.total}.")
        again = sorted(die.value for die in second.terms[0].dice)
        terminal.wait_for(lambda: terminal.numbers_on_the_felt() == again)
        assert felt(terminal)[4] == before[4]
        terminal.press(f"{F7} {F7}{F2}")
        terminal.wait_for(f"rerolled from {first.total}: {second}")
    assert logged() == [str(first), str(second)]


def test_history_recall_mode_and_mute_survive_a_kill_and_a_throw_replays_as_it_fell():
    (roll,) = expected("3d20")
    with arena() as terminal:
        terminal.press(f"\t{F4}{F4}3d20\r")
        terminal.wait_for(str(roll))
        terminal.wait_for(lambda: len(felt(terminal)) == 3)
        fell = felt(terminal)
        terminal.process.kill()
    with Terminal() as terminal:
        terminal.wait_for("[Enter] Roll")
        terminal.press(F4)
        terminal.wait_for("Sound is on")
        terminal.press(F4)
        terminal.press(UP + F2)
        terminal.wait_for(lambda: line(terminal) == "3d20" and str(roll) in terminal.text)
        terminal.press(f"{DOWN}\r")
        terminal.wait_for(lambda: "A replay" in terminal.text and felt(terminal) == fell)
        terminal.wait_for(f"Total {roll.total}")
    assert logged() == [str(roll)]


def test_a_click_on_a_row_that_a_key_has_just_taken_away_does_nothing():
    # As if the click had been made on the seventh row, before the search left only one.
    first = (
        "import rich.style, textual.screen\n"
        "textual.screen.Screen.get_style_at = lambda *_: rich.style.Style(meta={'option': 6})"
    )
    with arena(first=first) as terminal:
        terminal.press(f"{F6}apocalypse")
        terminal.wait_for(lambda: "pbta" in terminal.text and "vampire" not in terminal.text)
        terminal.press("\x1b[<0;30;9M\x1b[<0;30;9m")
        terminal.press("\r")
        terminal.wait_for(lambda: line(terminal).startswith("pbta("))
        terminal.press("\x03")
        assert terminal.finish() == 0


def test_a_sheet_that_cannot_be_read_is_told_of_as_the_arena_opens(tmp_path):
    with arena("--sheet", str(tmp_path / "hero.dice")) as terminal:
        terminal.wait_for("cannot read")


def test_the_dialect_comes_from_the_flag_and_changes_with_a_key():
    """Roll20 counts the dice that reach 1, where our own notation stakes their total on it."""
    with arena("--dialect", "roll20") as terminal:
        terminal.press("\t\td1\r/r 3d1>1\r")
        terminal.wait_for(lambda: "Total 3" in terminal.text and "roll20 ❯ /r" in terminal.text)
        assert "success" not in terminal.text
        terminal.press(F8)
        terminal.wait_for("as Foundry reads them")
        terminal.press(f"{F8}{F8}3d1>1\r")
        terminal.wait_for("Total 3  ·  success by 2")


def test_what_a_key_says_outlasts_the_reading_of_what_was_typed_just_before():
    with arena() as terminal:
        terminal.press(f"d4 vs 2{F8}")
        terminal.wait_for("roll20 ❯")
        quiet_until = time.monotonic() + 0.5
        terminal.wait_for(lambda: time.monotonic() > quiet_until)
        terminal.wait_for("as Roll20 reads them", patience=20)


def test_a_damaged_log_is_told_of_once_and_play_goes_on():
    log_path().parent.mkdir(parents=True)
    log_path().write_text("notes" * 99)
    with arena("d1") as terminal:
        terminal.wait_for("Rolls are not being logged")
        terminal.press("\t\td1+1\r")
        terminal.wait_for("Total 2")
        assert "being logged" not in terminal.text
        terminal.press(F2)
        terminal.wait_for("1.  1  d1 (1) = 1")
