"""The casino for a pipe or a dumb terminal: each settled screen is printed as plain text."""

import os
import re
import shutil
import signal
import sys
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from dicehall.casino.screens.casino import Casino
from dicehall.casino.screens.glyphs import stand_ins
from dicehall.casino.screens.kit.dialogs import Presumed
from dicehall.casino.screens.kit.page import USUAL

_KEY = re.compile(r"\x1b\[[0-9;]*[A-Za-z~]|\x1bO[A-D]|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(\[[0-9;]*|O)\Z")
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_NAMES = {
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\x08": "backspace",
    "\x1b[H": "home",
    "\x1b[F": "end",
    "\x1b[Z": "shift+tab",
    "\x1b[5~": "pageup",
    "\x1b[6~": "pagedown",
    **{f"\x1b{lead}{letter}": name for letter, name in _ARROWS.items() for lead in "[O"},
}
_ENDINGS = ("\x03", "\x04")
CHUNK = 4096


def read_keys(chunks: Iterable[bytes]) -> Iterator[str]:
    """Keys from bytes as a terminal would send them, up to any Ctrl-C or Ctrl-D."""
    decode = getincrementaldecoder("utf-8-sig")("replace").decode
    held = previous = ""
    for chunk in chunks:
        text = held + decode(chunk)
        unfinished = _UNFINISHED.search(text)
        held = unfinished.group() if unfinished else ""
        # A last Esc is the key itself, unless a full buffer may have cut an arrow in two.
        if len(chunk) == CHUNK and text.endswith("\x1b"):
            held = "\x1b"
        for key in _KEY.findall(text.removesuffix(held)):
            if key in _ENDINGS:
                return
            if (previous, key) != ("\r", "\n") and (key in _NAMES or not key.startswith("\x1b")):
                yield _NAMES.get(key, key)
            previous = key


class _Ended(BaseException):
    """A signal has asked us to leave."""


class _Pipes:
    """Standard input and output. A signal ends a wait on them, and never cuts a key short."""

    def __init__(self) -> None:
        self.signal = 0
        self._waiting = False

    def on_signal(self, number: int, _frame: object) -> None:
        self.signal = number
        if self._waiting:
            raise _Ended

    def chunks(self) -> Iterator[bytes]:
        while sys.stdin is not None:
            with self._wait():
                chunk = os.read(0, CHUNK)
            if not chunk:
                return
            yield chunk

    def show(self, screen: str) -> None:
        encoding = getattr(sys.stdout, "encoding", "utf-8")
        data = f"{screen.translate(stand_ins(encoding))}\n\n".encode(encoding, "replace")
        while data and sys.stdout is not None:
            with self._wait():
                data = data[_write(data) :]

    @contextmanager
    def _wait(self) -> Iterator[None]:
        try:
            self._waiting = True
            if self.signal:
                raise _Ended
            yield
        finally:
            self._waiting = False


def _write(data: bytes) -> int:
    """Past Python's buffer, which a signal would leave half written."""
    if sys.platform == "win32":
        # A console's descriptor takes bytes in its code page, and only Python's own file, UTF-8.
        return getattr(sys.stdout.buffer, "raw", sys.stdout.buffer).write(data)
    return os.write(1, data)


@contextmanager
def _single_keys() -> Iterator[None]:
    """Have a terminal pass on each key as it is pressed, with no echo."""
    if sys.platform == "win32" or not os.isatty(0):
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        yield
    finally:
        # After a hang-up there is no terminal to put back.
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSADRAIN, before)


def run_piped(casino: Casino) -> int:
    """Play until the keys run out, and return the exit status."""
    pipes = _Pipes()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), pipes.on_signal)
    with _single_keys(), suppress(_Ended, BrokenPipeError):
        for screen in settled_screens(casino, read_keys(pipes.chunks())):
            pipes.show(screen)
    return pipes.signal and 128 + pipes.signal


def settled_screens(casino: Casino, keys: Iterable[str]) -> Iterator[str]:
    """The first screen, and another after each key that changes it."""
    columns, lines = shutil.get_terminal_size(USUAL)
    width, height = min(max(columns, USUAL[0]), 500), min(max(lines, USUAL[1]), 200)
    yield (shown := casino.frame(width, height).plain())
    for key in keys:
        casino.press(key)
        if casino.closed:
            return
        casino.floor.key_pressed()
        if (screen := casino.frame(width, height).plain()) != shown:
            yield (shown := screen)
    if isinstance(casino.pages[-1], Presumed):
        yield from islice(settled_screens(casino, "y"), 1, None)
