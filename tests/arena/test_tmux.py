"""The arena in a real tmux, whose terminal answers as kitty does."""

import base64
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import zlib

import pytest

if not shutil.which("tmux"):
    pytest.skip("needs tmux", allow_module_level=True)

from tests.arena.terminal import GRAPHICS, Terminal


def last_picture(output):
    """The pixels of the last image that came down the line whole."""
    picture, chunks = None, []
    for keys, payload in GRAPHICS.findall(output):
        chunks = [payload] if b"a=T" in keys else [*chunks, payload]
        if b"m=0" in keys:
            picture = zlib.decompress(base64.b64decode(b"".join(chunks)))
    return picture


@pytest.fixture
def tmux():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        command = ["tmux", "-u", "-S", f"{folder}/socket", "-f", "/dev/null"]
        yield command
        subprocess.run([*command, "kill-server"], capture_output=True)


def test_a_roll_that_lands_in_a_hidden_window_is_pictured_when_that_is_shown(tmux):
    def tell(*words):
        return subprocess.check_output([*tmux, *words], encoding="utf-8")

    first = "import fcntl, os, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
    first += f"os.execvp('tmux', {[*tmux, 'new-session', 'sh']!r})"
    # Over SSH no file is handed over, whose staying unread would show the loss.
    env = {"SSH_TTY": "remote", "TERM": "xterm-256color"}
    with Terminal(kitty=True, drawn=False, first=first, env=env) as terminal:
        terminal.wait_for(lambda: b"[0]" in terminal.output)
        terminal.wait_for(lambda: "kitty" in tell("display", "-p", "#{client_termtype}"))
        tell("set", "-gq", "allow-passthrough", "on")
        tell("send-keys", f"exec {shlex.quote(sys.executable)} -m dicehall --mute", "Enter")
        terminal.wait_for(lambda: last_picture(terminal.output))
        tell("new-window", "sh")
        tell("send-keys", "-t", ":0", "Tab", "Tab", "d20+1000", "Enter")
        terminal.wait_for(lambda: re.search(r"10[0-2][1-9]|10[12]0", tell("capture-pane", "-pt:0")))
        # The dice come to rest, and are painted for nobody.
        until = time.monotonic() + 3
        terminal.wait_for(lambda: time.monotonic() > until)
        empty = last_picture(terminal.output)
        tell("select-window", "-t", ":0")
        terminal.wait_for(lambda: last_picture(terminal.output) != empty)
