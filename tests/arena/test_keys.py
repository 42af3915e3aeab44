"""The arena as a player meets it: the real program, on a pseudo-terminal."""

import re
from random import Random

import pytest

from dicehall.dice import evaluate, parse_text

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
        for opening, closing in ((keys[0], keys[1]), (keys[1], "\x1b")):
            terminal.press(opening)
            terminal.wait_for(lambda: f"─ {title} ─" in terminal.text and content in terminal.text)
            terminal.press(closing)
            terminal.wait_for(lambda: content not in terminal.text)
        assert line(terminal) == "2d6" and terminal.process.poll() is None


def test_a_tall_pane_scrolls_and_mute_toggles():
    with arena() as terminal:
        terminal.press("?")
        terminal.wait_for("Fate dice")
        assert "Visit the casino" not in terminal.text
        terminal.press(DOWN * 12)
        terminal.wait_for("Visit the casino")
        for key, label in (("\x11", "F4 Mute"), (F4, "F4 Unmute")):
            terminal.press(key)
            terminal.wait_for(label)


def test_slow_odds_hold_up_no_key():
    with arena() as terminal:
        terminal.press("200d1000kh100 vs 5\x13")
        terminal.wait_for("Working it out")
        terminal.press("\x15d4 vs 2")
        terminal.wait_for("chance 75.00%")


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


def test_ctrl_c_is_not_lost_behind_a_backlog_of_keys_that_cross_to_the_casino():
    with arena() as terminal:
        terminal.press(F5 + "d" * 1500 + "\x03")
        assert terminal.finish(20) == 0
