"""A fight in the real program, on a pseudo-terminal of 80x24."""

import base64
import re
from pathlib import Path

import pytest
from PIL import Image

pytest.importorskip("termios")
from tests.arena.test_keys import DOWN, F2, arena, expected, line, logged

PARTY = str(Path(__file__).parents[2] / "examples" / "party")
F9, F10 = "\x1b[20~", "\x1b[21~"
OMEN = " ".join(f"omen{number}" for number in range(70))


def sees(terminal, pattern):
    terminal.wait_for(lambda: re.search(pattern, terminal.text))


def test_a_fight_is_kept_in_view_and_in_step_with_another_arena():
    with arena("--campaign", "keep", "--sheet", PARTY) as one:
        one.press("\t\t/init mira 20, bob 19, 6x goblin 5\r")
        sees(one, r"▸20 mira +60")
        one.press("let harm = 8d1; 6x dnd_save(99, 15, harm)\r")
        one.wait_for("6 saved, 24 damage")
        assert (
            one.text.count("8d1 (") == 1 and len(re.findall(r" \d  saved  4 damage", one.text)) == 6
        )
        assert "[Enter]" in one.screen.display[-1] and "[Esc]" in one.screen.display[-1]
        # A slash over a selected roll divides it, unless it begins a command.
        one.press("goblin1..6 -= last\r9d1\r/3\r")
        sees(one, r"goblin6 +3/7(?s:.*)❯ 9d1/3")
        one.press(f"/next\r{F2}")
        with arena("--campaign", "keep") as other:
            sees(other, r"▸19 bob")
            other.press("bob -= goblin.str + 5d1 # ouch\r")
            one.wait_for("bob -= goblin.str + 5d1 # ouch")
        one.press("\x06/init")
        one.wait_for("Nothing matches")
        one.press("\x1b")
        sees(one, r"bob +40/44")
        assert line(one) == "/next"


def test_a_counter_waits_for_its_dice():
    (roll,) = expected("3d20")
    with arena() as terminal:
        terminal.press("\togre = 100\rogre -= 3d20\r")
        terminal.wait_for(logged)
        terminal.read(0.1)
        assert "/100" not in terminal.text and "→" not in terminal.text
        terminal.wait_for(f"ogre: 100 → {100 - roll.total}.")
        sees(terminal, rf"ogre +{100 - roll.total}/100")


def test_long_words_are_read_whole_and_a_past_roll_is_copied_and_filmed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (first,) = expected("d4")
    with arena() as terminal:
        terminal.press(f'\t\td4\rd{{"{OMEN}"}}\r')
        terminal.wait_for(lambda: set(OMEN.split()) <= set(terminal.text.split()))
        assert "omen" not in "".join(terminal.screen.display[:8])
        terminal.press(f"{F2}{DOWN}{DOWN}{F9}")
        terminal.wait_for("Copied")
        assert base64.b64encode(first.markdown().encode()) in terminal.output
        terminal.press(F10)
        terminal.wait_for("Saved")
    with Image.open(tmp_path / "roll-1.gif") as film:
        assert film.n_frames > 20
