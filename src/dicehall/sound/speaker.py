"""Plays clips without ever holding up the caller."""

import queue
import threading
import time
from collections.abc import Callable
from typing import Protocol

from dicehall.sound.mixer import Mixer
from dicehall.sound.synth import Samples

Sound = Samples | Callable[[], Samples]

_LINGER_SECONDS = 1.5


class Output(Protocol):
    def start(self, pull: Callable[[int], Samples]) -> None: ...
    def stop(self) -> None: ...
    def close(self) -> None: ...


def _default_output() -> Output:
    from dicehall.sound.device import Device

    return Device()


class Speaker:
    """The default output: opened by the first sound, stopped when idle, silent if there is none."""

    def __init__(
        self, muted: bool = False, open_output: Callable[[], Output] = _default_output
    ) -> None:
        self._muted = muted
        self._open_output = open_output
        self._mixer = Mixer()
        self._requests: queue.SimpleQueue[tuple[Sound, float, int] | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._gone = False
        self._stops = 0

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = muted
        if muted:
            self.stop()

    def play(self, sound: Sound, delay: float = 0.0) -> None:
        """Play a clip or a mono signal, `delay` seconds from now.

        Pass a function that makes the sound to have it synthesized off the calling thread, and
        only if it will be heard. A sound that is late skips ahead, to stay with the picture.
        """
        if self._muted or self._gone:
            return
        self._requests.put((sound, time.monotonic() + delay, self._stops))
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="speaker", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """Drop everything that is playing or waiting."""
        self._stops += 1
        self._mixer.clear()

    def close(self) -> None:
        self._gone = True
        self.stop()
        if self._thread is not None:
            self._requests.put(None)
            self._thread.join(2.0)

    def _serve(self) -> None:
        try:
            output = self._open_output()
            try:
                self._feed(output)
            finally:
                output.close()
        except (OSError, ImportError):
            self._gone = True

    def _feed(self, output: Output) -> None:
        running = False
        while True:
            try:
                request = self._requests.get(timeout=_LINGER_SECONDS if running else None)
            except queue.Empty:
                if self._mixer.idle:
                    output.stop()
                    running = False
                continue
            if request is None:
                return
            sound, due, stops = request
            if stops != self._stops:
                continue
            clip = sound() if callable(sound) else sound
            if not running:
                output.start(self._mixer.pull)
                running = True
            late = time.monotonic() - due
            if stops == self._stops:
                # Slightly late is better than a click that has lost its attack.
                self._mixer.add(clip, 0.0 if 0 < late < 0.04 else -late)
