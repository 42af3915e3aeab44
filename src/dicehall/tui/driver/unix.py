"""Textual's Unix driver, made to outlive its terminal."""

import os
import select
import signal
from codecs import getincrementaldecoder
from typing import Any, cast

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from dicehall.tui.driver.encoding import terminal_encoding
from dicehall.tui.driver.paced import PATIENCE, PacedDriver
from dicehall.tui.driver.parser import Parser

_MOST_AT_ONCE = 1 << 17
"""Between writes the thread must wait for the GIL, and on leaving each one counts as progress."""


class InputEnded(Message):
    """The terminal hung up, or standard input reached its end."""


class _Output:
    """The terminal as a file that never raises: a dead writer thread would block the app."""

    def __init__(self) -> None:
        self._descriptor = 1 if os.isatty(1) else 2
        self._encoding = terminal_encoding()
        self.writing = False
        self.sent = 0

    def write(self, text: str) -> None:
        data = memoryview(text.encode(self._encoding, "replace"))
        self.writing = True
        while data:
            try:
                count = os.write(self._descriptor, data[:_MOST_AT_ONCE])
            except BlockingIOError:
                select.select([], [self._descriptor], [])
                continue
            except OSError:
                break
            self.sent += count
            data = data[count:]
        self.writing = False

    def flush(self) -> None:
        """Nothing is buffered."""


class SteadyDriver(PacedDriver, LinuxDriver):
    """Reports the end of input, and survives a hang-up."""

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._output = _Output()
        self._file = cast(Any, self._output)

    @property
    def lagging(self) -> bool:
        return self._output.writing or super().lagging

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._begin_pacing()

    def run_input_thread(self) -> None:
        parser = Parser(self._debug)
        decode = getincrementaldecoder("utf-8")("replace").decode
        while not self.exit_event.is_set() and not self._input_ended:
            if select.select([self.fileno], [], [], 0.1)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except BlockingIOError:
                    continue
                except OSError:
                    data = b""
                if not data:
                    self._input_ended = True
                    self.send_message(InputEnded())
                elif text := decode(data):
                    for event in parser.feed(text):
                        self.process_message(event)
            for event in parser.tick():
                self.process_message(event)

    def disable_input(self) -> None:
        self._await_answers()
        if not self.keeps_input:
            super().disable_input()
        elif self._key_thread is not None and not self.exit_event.is_set():
            # As Textual does, but for its flushing of the terminal's input.
            signal.signal(signal.SIGWINCH, signal.SIG_DFL)
            self._disable_mouse_support()
            self.exit_event.set()
            self._key_thread.join()

    def close(self) -> None:
        writer = self._writer_thread
        if writer is None:
            return
        writer._queue.put(None)
        sent = -1
        while writer.is_alive() and sent != self._output.sent:
            sent = self._output.sent
            writer.join(PATIENCE)
