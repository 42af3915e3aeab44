"""Choosing how to draw, and leaving the terminal as it was found."""

import re
import signal
import sys
from pathlib import Path

import pytest

termios = pytest.importorskip("termios")
from tests.arena.terminal import GRAPHICS, Terminal  # noqa: E402


def sent(terminal, action):
    commands = (keys for keys, _ in GRAPHICS.findall(terminal.output) if action in keys)
    return [re.search(rb"\bi=(\d+)", keys)[1] for keys in commands]


@pytest.mark.parametrize(
    ("arguments", "options", "medium"),
    [
        ((), {"kitty": True}, b"t=t"),
        ((), {"kitty": True, "env": {"TERM": "xterm-ghostty"}}, b"t=t"),
        ((), {"kitty": True, "env": {"TERM": "xterm", "TERM_PROGRAM": "WezTerm"}}, b"t=t"),
        ((), {"kitty": True, "env": {"TERM": "xterm", "SSH_TTY": "remote"}}, b"o=z"),
        (("--graphics", "kitty"), {}, b"o=z"),
        (("--graphics", "blocks"), {"kitty": True}, None),
        ((), {"kitty": True, "env": {"TMUX": "socket"}}, None),
        ((), {"kitty": True, "env": {"STY": "screen"}}, None),
        ((), {"kitty": True, "answers": False}, None),
        ((), {}, None),
    ],
)
def test_pixels_go_only_where_they_can_be_shown_and_none_is_left(arguments, options, medium):
    with Terminal("d6", "--mute", *arguments, **options) as terminal:
        terminal.wait_for("Total")
        terminal.press("\x03")
        assert terminal.finish() == 0
    images = sent(terminal, b"a=t")
    assert bool(images) == bool(medium) != ("▄" in terminal.output.decode())
    assert sorted(images) == sorted(sent(terminal, b"d=I"))
    assert medium is None or len(sent(terminal, medium)) >= len(images)


@pytest.mark.parametrize(
    ("ending", "status"), [("\x1b", 0), ("\x03", 0), (None, 128 + signal.SIGTERM)]
)
def test_every_way_out_in_mid_throw_restores_the_terminal(ending, status):
    with Terminal("20d6", "--mute", kitty=True) as terminal:
        terminal.wait_for(lambda: len(terminal.files) > 4)
        terminal.press(ending) if ending else terminal.process.terminate()
        assert terminal.finish() == status
        assert termios.tcgetattr(terminal.master) == terminal.modes_before
    output = terminal.output
    assert output.rfind(b"\x1b[?1049l") > output.rfind(b"\x1b[?1049h")
    assert output.rfind(b"\x1b[?25h") > output.rfind(b"\x1b[?25l")
    assert sorted(sent(terminal, b"a=t")) == sorted(sent(terminal, b"d=I"))


def test_a_hang_up_in_mid_throw_ends_the_program():
    with Terminal("20d6", "--mute", kitty=True) as terminal:
        terminal.wait_for(lambda: len(terminal.files) > 4)
        terminal.hang_up()
        assert terminal.finish() in (0, 128 + signal.SIGHUP)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_mute_never_loads_the_audio_library():
    with Terminal("d6", "--mute") as terminal:
        maps = Path(f"/proc/{terminal.process.pid}/maps")
        terminal.wait_for("Total")
        assert "miniaudio" not in maps.read_text()
        terminal.press("\x11\r")
        terminal.wait_for(lambda: "miniaudio" in maps.read_text())


@pytest.mark.parametrize(
    ("env", "absent"),
    [
        ({"NO_COLOR": "1"}, rb"[\[;][34]8;[25];"),
        ({"COLORTERM": ""}, rb"[\[;][34]8;2;"),
        ({"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": ""}, b"Traceback"),
    ],
    ids=["no colour", "256 colours", "the C locale"],
)
def test_plainer_terminals_still_get_readable_dice(env, absent):
    with Terminal("d20+d12", "--seed", "1", "--mute", env=env) as terminal:
        terminal.wait_for("d20 (5) + d12 (10)")
        terminal.wait_for(lambda: terminal.numbers_on_the_felt() == [5, 10])
        assert not re.search(absent, terminal.output)


def test_a_dumb_terminal_gets_the_total():
    with Terminal("d20+d12", "--seed", "1", env={"TERM": "dumb"}) as terminal:
        assert terminal.finish() == 0
        assert terminal.output.split() == [b"15"]


@pytest.mark.parametrize("size", [(1, 1), (20, 5), (300, 8), (30, 90)])
def test_no_size_of_window_is_fatal(size):
    with Terminal("3d6", "--seed", "42", "--mute") as terminal:
        terminal.wait_for("insta")
        terminal.resize(*size)
        terminal.press("\r\r\x13")
        for _ in range(10):
            terminal.read(0.05)
        terminal.resize(80, 24)
        terminal.wait_for("Total")
        terminal.press("\x03")
        assert terminal.finish() == 0
