"""The real program on a pseudo-terminal, with pyte as the screen."""

import base64
import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

GRAPHICS = re.compile(rb"\x1b_G([^;\x1b]*)(?:;([^\x1b]*))?\x1b\\")
SIXEL = re.compile(rb"\x1b\[(\d+);(\d+)H(\x1bP0;1q[^\x1b]*\x1b\\)")
_UNKNOWN_TO_PYTE = re.compile(
    rb"\x1b[_P][^\x1b]*\x1b\\|\x1b\[(?:[<>=][\d;]*[uq]|\?\d+\$p|\?[\d;]*S|1[468]t)"
)
_UNFINISHED = re.compile(rb"\x1b(?:[_P][^\x1b]*\x1b?|\[[^a-zA-Z]*)?\Z")
_INHERITED = ("PATH", "HOME", "XDG_", "PYTHON", "LANG", "LC_")
_TAKE_THE_TERMINAL = (
    "import fcntl, runpy, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
    "runpy.run_module('dicehall', run_name='__main__')"
)


class Terminal:
    """`kitty` answers graphics queries, and reads and deletes files as that terminal does.

    Without `answers`, it holds back what it would have said until `start_answering`.
    """

    def __init__(
        self,
        *arguments,
        size=(80, 24),
        env=None,
        kitty=False,
        answers=True,
        drawn=True,
        first="",
        name=None,
        sixel=False,
        cell=(8, 16),
    ):
        """`first` is Python to run in the process before the program."""
        self.master, slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._kitty, self._answers, self._drawn = kitty, answers, drawn
        self._partial, self._cell = b"", cell
        self._name = name or ("kitty(0.41.1)" if kitty else "XTerm(1)")
        self._attributes = b"\x1b[?62;4;22c" if sixel else b"\x1b[?62c"
        self._unanswered = b""
        self.output = bytearray()
        self.files = []
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.master)
        variables = {k: v for k, v in os.environ.items() if k.startswith(_INHERITED)}
        variables |= {"TERM": "xterm-kitty" if kitty else "xterm-256color"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"{first}\n{_TAKE_THE_TERMINAL}", *arguments],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=variables | {"COLORTERM": "truecolor", "PYTHONUTF8": "1"} | (env or {}),
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def numbers_on_the_felt(self):
        return sorted(map(int, re.findall(r"\d+", " ".join(self.screen.display[:-5]))))

    def press(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        size = struct.pack("4H", rows, columns, self._cell[0] * columns, self._cell[1] * rows)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, size)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def read(self, timeout=0.05, most=65536):
        """Take in what has arrived. Returns it, or None once the program has gone."""
        if not select.select([self.master], [], [], timeout)[0]:
            return b""
        try:
            data = os.read(self.master, most)
        except OSError:
            return None
        self.show(data)
        return data or None

    def show(self, data):
        self.output += data
        data = self._partial + data
        unfinished = _UNFINISHED.search(data, max(0, data.rfind(b"\x1b", 0, -1)))
        cut = unfinished.start() if unfinished else len(data)
        data, self._partial = data[:cut], data[cut:]
        if len(self._partial) > 5000:  # Of a long sixel, only where it ends matters here.
            self._partial = self._partial[:2] + self._partial[-1:]
        if self._drawn:
            self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", data))
        if self._answers:
            self._answer(data)
        else:
            self._unanswered += data

    def start_answering(self):
        self._answers = True
        self._answer(self._unanswered)

    def wait_for(self, condition, patience=60):
        """`condition` is text to appear on the screen, or a function."""
        met = condition if callable(condition) else lambda: condition in self.text
        deadline = time.monotonic() + patience
        while not met():
            assert self.read() is not None, f"the program ended:\n{self.text}"
            assert time.monotonic() < deadline, f"never saw {condition}:\n{self.text}"

    def finish(self, patience=60):
        deadline = time.monotonic() + patience
        while self.master is not None and self.read() is not None:
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        return self.process.wait(patience)

    def _answer(self, data):
        for keys, payload in GRAPHICS.findall(data) if self._kitty else ():
            if b"t=t" in keys:
                self.files.append(Path(os.fsdecode(base64.b64decode(payload))))
                self.files[-1].unlink(missing_ok=True)
            if b"a=q" in keys:
                self.press(b"\x1b_G%s;OK\x1b\\" % keys.split(b",")[0])
        if b"\x1b[>q" in data:
            self.press(b"\x1bP>|%s\x1b\\" % self._name.encode())
        self.press(self._attributes * data.count(b"\x1b[c") + b"\x1b[2;1R" * data.count(b"\x1b[6n"))
