"""Asks the terminal, before any app starts, whether it can show real pixels."""

import base64
import contextlib
import os
import re
import select
import struct
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

_CAPABLE = re.compile("kitty|ghostty|wezterm", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"\x1b\[\?[\d;]*c")
_LOCAL_WAIT, _REMOTE_WAIT = 0.3, 1.0


@dataclass(frozen=True)
class Graphics:
    """How pictures reach the terminal. The default is block characters."""

    pixels: bool = False
    shares_files: bool = False
    cell: tuple[int, int] = (10, 20)
    """A cell's size in pixels, for when the system does not know it."""

    def cell_size(self) -> tuple[int, int]:
        """A cell's size now: it changes with the font."""
        if sys.platform != "win32":
            import fcntl
            import termios

            with contextlib.suppress(OSError):
                packed = fcntl.ioctl(1, termios.TIOCGWINSZ, bytes(8))
                rows, columns, width, height = struct.unpack("4H", packed)
                if 0 < columns <= width and 0 < rows <= height:
                    return width // columns, height // rows
        return self.cell


def choose_graphics(choice: str, environ: Mapping[str, str] = os.environ) -> Graphics:
    """`choice` is auto, kitty or blocks. Waits a bounded time for a terminal that says nothing."""
    forced = choice == "kitty"
    term = environ.get("TERM", "")
    multiplexed = term.startswith(("tmux", "screen")) or any(
        environ.get(name) for name in ("TMUX", "STY", "ZELLIJ")
    )
    if choice == "blocks" or multiplexed or (environ.get("NO_COLOR") and not forced):
        return Graphics(pixels=forced)
    remote = any(environ.get(name) for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"))
    wait = _REMOTE_WAIT if remote else _LOCAL_WAIT
    named = _CAPABLE.search(term + environ.get("TERM_PROGRAM", "")) or any(
        environ.get(name) for name in ("KITTY_WINDOW_ID", "GHOSTTY_RESOURCES_DIR", "WEZTERM_PANE")
    )
    # Some terminals print a graphics query as text, so only likely ones get it. SSH passes on
    # few variables: there, the terminal is asked for its name.
    if not (forced or named or (remote and _CAPABLE.search(_ask("\x1b[>q", wait)))):
        return Graphics()

    query = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[16t"
    with contextlib.ExitStack() as cleanup:
        if not remote:
            with contextlib.suppress(OSError):
                path = hand_over(bytes(3))
                cleanup.callback(path.unlink, missing_ok=True)
                query += f"\x1b_Gi=32,s=1,v=1,a=q,t=t,f=24;{encoded(path)}\x1b\\"
        answer = _ask(query, wait)
    cell = re.search(r"\x1b\[6;([1-9]\d{0,2});([1-9]\d{0,2})t", answer)
    return Graphics(
        pixels=forced or "i=31;OK" in answer,
        shares_files="i=32;OK" in answer,
        cell=(int(cell[2]), int(cell[1])) if cell else Graphics.cell,
    )


def hand_over(data: bytes | memoryview) -> Path:
    """A private file for the terminal to read and delete; in shared memory where there is some."""
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    # The protocol has the terminal delete only files with these words in their name.
    descriptor, name = tempfile.mkstemp(prefix="dicehall-tty-graphics-protocol-", dir=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
    except OSError:
        Path(name).unlink()
        raise
    return Path(name)


def encoded(path: Path) -> str:
    return base64.b64encode(os.fsencode(path)).decode()


def _ask(query: str, wait: float) -> str:
    """Everything that comes back, up to the answer to a question that every terminal knows."""
    if sys.platform == "win32" or not (os.isatty(0) and os.isatty(1)):
        return ""
    import termios
    import tty

    answer = ""
    with contextlib.suppress(OSError, termios.error):
        before = termios.tcgetattr(0)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            os.write(1, f"{query}\x1b[c".encode())
            deadline = time.monotonic() + wait
            while not _ATTRIBUTES.search(answer):
                left = deadline - time.monotonic()
                if left <= 0 or not select.select([0], [], [], left)[0]:
                    break
                if not (data := os.read(0, 1024)):
                    break
                answer += data.decode("latin-1")
        finally:
            termios.tcsetattr(0, termios.TCSANOW, before)
    return answer
