"""The command, with keys piped to it."""

import os
import signal
import subprocess
import sys

import pytest

from dicehall.casino.save import save_path
from dicehall.casino.screens.piped import CHUNK, read_keys
from tests.casino.screens.driver import Driver
from tests.casino.screens.house.process import COMMAND, run, running, saved_player, send


@pytest.mark.parametrize(
    ("chunks", "keys"),
    [
        ([b"b5\r\nh\n\r"], "b 5 enter h enter enter"),
        ([b"\xef\xbb\xbfq"], "q"),
        ([b"\x1b[", b"A\x1bOB\x1b", b"q"], "up down escape q"),
        ([b"x" * (CHUNK - 1) + b"\x1b", b"[C"], "x " * (CHUNK - 1) + "right"),
        ([b"\xc3", b"\xa9\xff"], "é \ufffd"),
        ([b"\x1bq\x7f\x1b[99~\t"], "escape q backspace tab"),
        ([b"a\x03b"], "a"),
    ],
    ids=range(7),
)
def test_bytes_become_keys(chunks, keys):
    assert list(read_keys(chunks)) == keys.split()


def test_piped_keys_play_print_plain_screens_and_save():
    done = run("--seed", 3, keys="22b25\n  ")
    twin = Driver(seed=3).press("2 2 b 2 5 enter space space")
    assert (done.returncode, done.stderr) == (0, "")
    assert f"{twin.text}\n\nThis sitting" in done.stdout and "\x1b" not in done.stdout
    assert saved_player().chips == twin.player.chips
    assert saved_player().stats("baccarat").rounds == 3


def test_a_seed_repeats_a_sitting_from_the_flag_or_the_environment(tmp_path):
    def sitting(name, *flags, **env):
        env["XDG_DATA_HOME"] = str(tmp_path / name)
        return run(*flags, keys="21b\nsq3b\ndqq31r  ", env=env).stdout

    flagged = sitting("a", "--seed", "42", DICE_SEED="1")
    assert flagged == sitting("b", DICE_SEED="42") != sitting("c", "--seed", "43")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["end of input", "SIGINT", "SIGTERM", "SIGHUP"])
def test_every_way_out_settles_the_hand(ending):
    number = getattr(signal, ending, 0)
    with running("blackjack", "--seed", "1") as process:
        send(process, "b\n", until="Your move")
        process.send_signal(number) if number else process.stdin.close()
        assert process.wait(60) == (number and 128 + number)
    player = saved_player()
    assert player.refunds == {} and player.stats("blackjack").rounds == 1


def test_a_reader_that_goes_away_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(COMMAND, input=b"21b\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_ascii_locale_gets_stand_ins_for_the_artwork():
    env = {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    if sys.platform == "win32":  # It has no locale variables.
        env = {"PYTHONIOENCODING": "ascii"}
    text = run("war", "--seed", 1, keys="b\n", env=env).stdout
    assert text.isascii() and "Qd" in text and "You win 10" in text
    assert "?" not in text.replace("[?]", "")


def test_idling_from_the_command_line_makes_no_save():
    assert "Roulette (idle)" in run("--idle", "roulette", keys="  q").stdout
    assert not save_path().parent.exists()


def test_an_unknown_game_is_a_usage_error():
    done = run("blakjack")
    assert done.returncode == 2 and "Did you mean blackjack?" in done.stderr


def test_the_casino_plays_without_any_unix_module():
    script = (
        "import sys, subprocess, asyncio\n"
        "sys.modules.update(dict.fromkeys('termios tty fcntl pty pwd grp resource'.split()))\n"
        "import dicehall.casino.screens.window\n"
        "from dicehall.cli.main import main\n"
        "sys.exit(main(['casino', 'war', '--seed', '1']))"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"b\n", capture_output=True)
    assert done.returncode == 0 and b"You win 10" in done.stdout, done.stderr
