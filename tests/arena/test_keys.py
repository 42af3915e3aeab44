"""The arena as a player meets it: the real program, on a pseudo-terminal."""

import re
import sqlite3
from contextlib import closing
from random import Random

import pytest

from dicehall.dice import evaluate, parse_text
from dicehall.storage.roll_log import log_path

pytest.importorskip("termios")
from tests.arena.terminal import Terminal

UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
F1, F2, F3, F4, F5 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~"


def arena(*arguments, **options):
    terminal = Terminal("--seed", "42", "--mute", *arguments, **options)
    terminal.wait_for("insta")
    return terminal


def line(terminal):
    typed = next((row for row in terminal.screen.display if "❯" in row), "")
    return re.split(r"\s{3,}", typed.strip(" ❯"))[0]


def logged():
    if not log_path().exists():
        return []
    with closing(sqlite3.connect(log_path())) as log:
        return [text for (text,) in log.execute("SELECT breakdown FROM rolls ORDER BY number")]


def expected(*texts):
    rng = Random(42)
    return [evaluate(parse_text(text), rng) for text in texts]


def test_shake_throw_and_read_the_verdict():
    (roll,) = expected("4d6dl1+2 vs 14")
    with arena() as terminal:
        terminal.press("4d6dl1+2 vs 14\r")
        terminal.wait_for("Enter throws")
        terminal.wait_for("chance 61.65%")
        terminal.press("\r")
        terminal.wait_for(lambda: "Enter throws" not in terminal.text)
        assert "Total" not in terminal.text
        terminal.wait_for(f"Total {roll.total}  ·  {roll.verdict}")
        values = sorted(die.value for die in roll.terms[0].dice)
        terminal.wait_for(lambda: terminal.numbers_on_the_felt() == values)
        terminal.press("\x1b")
        assert terminal.finish() == 0


def test_a_seed_gives_the_same_dice_in_every_mode_and_through_a_resize():
    with arena() as terminal:
        terminal.press("3d20")
        for roll, keys in zip(expected(*["3d20"] * 3), ("\r\r", "\t\r", "\t\r"), strict=True):
            terminal.press(keys)
            terminal.read(0.3)
            terminal.resize(80 + roll.total, 30)
            terminal.wait_for(str(roll))


def test_editing_recall_and_errors():
    with arena() as terminal:
        terminal.press(f"\t\t6{HOME}d{END}+x\x7f2{LEFT}{LEFT}0{RIGHT}1\r")
        terminal.wait_for(str(expected("d60+12")[0]))
        terminal.press(f"{END}\x15d8\r\x15d")
        for key, text in ((UP, "d8"), (UP, "d60+12"), (DOWN, "d8"), (DOWN, "d")):
            terminal.press(key)
            terminal.wait_for(lambda text=text: line(terminal) == text)
        terminal.press("6+%%\r")
        terminal.wait_for("^")
        rows = terminal.screen.display
        at = next(y for y, row in enumerate(rows) if "❯" in row)
        assert rows[at + 1].index("^") == rows[at].index("%")


@pytest.mark.parametrize(
    ("keys", "title", "content"),
    [
        (("?", F1), "Help", "Fate dice"),
        (("\x08", F2), "History", "1.  7  2d6 (6, 1) = 7"),
        (("\x13", F3), "Odds", "16.67%"),
    ],
)
def test_each_pane_opens_on_its_chord_or_function_key_and_esc_closes_it(keys, title, content):
    with arena("2d6") as terminal:
        terminal.wait_for("Total 7")
        for opening, shutting in ((keys[0], keys[1]), (keys[1], "\x1b")):
            terminal.press(opening)
            terminal.wait_for(lambda: f"─ {title} ─" in terminal.text and content in terminal.text)
            terminal.press(shutting)
            terminal.wait_for(lambda: content not in terminal.text)
        assert line(terminal) == "2d6" and terminal.process.poll() is None


def test_a_tall_pane_scrolls_and_mute_toggles():
    with arena() as terminal:
        terminal.press("?")
        terminal.wait_for("Fate dice")
        assert "Visit the casino" not in terminal.text
        terminal.press(DOWN * 18)
        terminal.wait_for("Visit the casino")
        for key, label in (("\x11", "Sound is on"), (F4, "Sound is off")):
            terminal.press(key)
            terminal.wait_for(label)


def test_slow_odds_hold_up_no_key(tmp_path):
    """These odds begin and never end. To begin them in the arena's own process ends that."""
    begun = tmp_path / "begun"
    patch = "import os, time, dicehall.chance.answers as a; a.answer = lambda *_, **__: "
    worker = f"{patch}(open({str(begun)!r}, 'w'), time.sleep(999))"
    worker += "; import dicehall.library.worker as w; w.serve()"
    first = f"{patch}os._exit(1)"
    first += f"; import dicehall.library.worker as w; w.COMMAND = ['-c', {worker!r}]"
    with arena(first=first) as terminal:
        terminal.press("\t\td4 vs 2\x13")
        terminal.wait_for(begun.exists)
        terminal.press("0\r")
        terminal.wait_for(f"Total {expected('d4')[0].total}  ·  failure")
        terminal.wait_for(lambda: line(terminal) == "d4 vs 20" and "Working it" in terminal.text)
        assert "chance" not in terminal.text


def test_no_key_waits_for_physics_and_enters_that_pile_up_count_as_one():
    """This throw is never worked out. It can only be abandoned."""
    first = (
        "import time, dicehall.arena.physics as p\np.Simulation._step = lambda _: time.sleep(0.01)"
    )
    with arena(first=first) as terminal:
        terminal.press("\t60d6" + "\r" * 100 + "+1")
        terminal.wait_for(lambda: line(terminal) == "60d6+1")
        assert "Total" not in terminal.text
        terminal.press("\r" * 100)
        terminal.wait_for(lambda: len(logged()) == 2)
        terminal.press("\x03")
        assert terminal.finish() == 0
    assert logged() == [str(roll) for roll in expected("60d6", "60d6+1")]


def test_a_roll_in_the_air_is_in_the_log_but_not_in_the_history():
    first = (
        "import time, dicehall.arena.physics as p\np.Simulation._step = lambda _: time.sleep(0.1)"
    )
    landed, flying = map(str, expected("7+1", "60d6"))
    with arena(first=first) as terminal:
        terminal.press(f"\t7+1\r60d6\r{F2}")
        terminal.wait_for(lambda: "1.  " in terminal.text and "Enter replays" in terminal.text)
        assert logged() == [landed, flying] and "60d6 (" not in terminal.text
        terminal.press("9\r")
        terminal.wait_for("60d6 (")


def test_the_cup_tips_while_the_physics_is_still_being_worked_out(tmp_path):
    tipped = tmp_path / "tipped"
    first = (
        "import time, dicehall.arena.physics as p, dicehall.arena.picture.painter as q\n"
        "p.Simulation._step, frames = lambda _: time.sleep(0.01), q.Painter.frames\n"
        "def watched(painter, states):\n"
        f"    if states[0].cup and states[0].cup.lean > 1.5: open({str(tipped)!r}, 'w').close()\n"
        "    return frames(painter, states)\n"
        "q.Painter.frames = watched"
    )
    with arena(first=first) as terminal:
        terminal.press("3d6\r")
        terminal.wait_for("Throw")
        assert not tipped.exists()
        terminal.press("\r")
        terminal.wait_for(tipped.exists)
        assert "Total" not in terminal.text


def test_a_long_paste_without_brackets_is_not_parsed_key_by_key():
    first = (
        "import atexit, dicehall.tui.arena.forecast as f\n"
        "read, follow = [], f.Forecast.follow\n"
        "f.Forecast.follow = lambda s, text, **k: (read.append(text), follow(s, text, **k))\n"
        "atexit.register(lambda: print('parsed', sum(map(bool, read))))"
    )
    with arena(first=first) as terminal:
        terminal.press("1+" * 400 + "d4 vs 402")
        terminal.wait_for("chance 75.00%")
        terminal.press("\x03")
        assert terminal.finish() == 0
    # Once, unless the machine stalls in the middle of it.
    assert 1 <= int(re.search(rb"parsed (\d+)", terminal.output)[1]) < 20


def test_after_a_throw_the_text_is_selected():
    texts = ["d20+7", "2d6+4", "2d6+4-1", "2d6+4-2", "2d6+4-12", "2d6+4-12 vs 1", "d8"]
    keys = ["d20+7", "2d6+4", "-1", "\x7f2", f"{LEFT}1", " vs 1", "\x1b[200~d8\n\x1b[201~"]
    with arena() as terminal:
        terminal.press("\t\t" + "\r".join(keys) + "\r")
        terminal.wait_for(str(expected(*texts)[-1]))
        terminal.press("\r")
        terminal.wait_for(lambda: len(logged()) == 8)
    assert logged() == [str(roll) for roll in expected(*texts, "d8")]


def test_without_rapier3d_the_dice_are_laid_and_the_arena_says_why():
    with arena("d20+2d12", first="import sys; sys.modules['rapier3d'] = None") as terminal:
        (roll,) = expected("d20+2d12")
        terminal.wait_for(str(roll))
        terminal.wait_for("rapier3d")
        values = sorted(die.value for term in roll.terms for die in term.dice)
        terminal.wait_for(lambda: terminal.numbers_on_the_felt() == values)


def test_a_pool_too_large_to_throw_is_tallied():
    with arena("500d6") as terminal:
        terminal.wait_for(f"Total {expected('500d6')[0].total}")
        terminal.wait_for("at most 60 dice")


def test_markup_and_escapes_in_a_comment_stay_text():
    with arena("d6[@click=app.quit] #[red]x[/]\x1b]0;owned\x07") as terminal:
        terminal.wait_for("Total")
        terminal.press(F2)
        terminal.wait_for(lambda: terminal.text.count("[red]x[/]") == 3)
        assert b"\x1b]0;owned" not in terminal.output


def test_the_way_to_the_casino_and_back_keeps_the_history():
    with arena("2d6") as terminal:
        terminal.wait_for("Total 7")
        terminal.press(F5)
        terminal.wait_for("Good evening")
        terminal.press(F5)
        terminal.wait_for("insta")
        terminal.press(F2)
        terminal.wait_for("1.  7  2d6 (6, 1) = 7")
        terminal.press("\x03")
        assert terminal.finish() == 0


def test_keys_typed_while_crossing_reach_the_casino_in_order():
    with arena() as terminal:
        # With the key that crosses, while no program is reading, and as the casino opens.
        terminal.press(F5 + "onAd")
        terminal.wait_for(lambda: b"\x1b[?1049l" in terminal.output)
        terminal.press("a L\x7fKing\r")
        terminal.wait_for("Ada King")
        assert b"a L" not in terminal.output.split(b"\x1b[?1049h")[1]


def test_ctrl_c_is_not_lost_behind_a_backlog_of_keys_that_cross_to_the_casino():
    with arena() as terminal:
        terminal.press(F5 + "d" * 1500 + "\x03")
        assert terminal.finish(20) == 0
