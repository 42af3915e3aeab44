"""Plays clips without ever holding up the caller."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from typing import NamedTuple, Protocol

from dicehall.sound.mixer import Mixer
from dicehall.sound.synth import RATE, Samples, as_clip, noise

Sound = Samples | Callable[[], Samples]


class _Request(NamedTuple):
    sound: Sound
    due: float
    is_timed: bool
    """Whether it must keep to a picture, or else be heard whole as soon as may be."""
    stops: int
    """How many stops came before it."""


_SLACK_SECONDS = 0.04
_LINGER_SECONDS = 1.5
_STALL_SECONDS = 1.0
"""An output that asks for nothing in this time has gone, as when headphones are unplugged."""
_RETRY_SECONDS = 3.0
"""Between attempts to open an output where there was none."""


class Output(Protocol):
    latency: float
    """Seconds from the pulling of a sample until it is heard."""

    def start(self, pull: Callable[[int], Samples]) -> None: ...
    def stop(self) -> None: ...
    def close(self) -> None: ...


def _default_output() -> Output:
    from dicehall.sound.device import Device

    return Device()


@cache
def _silence() -> Samples:
    """Made from noise, which loads numpy's random numbers and its Fourier transform."""
    return 0 * noise(0.01, 100, 1000, decay=1)


class Speaker:
    """The default output: opened when first needed, stopped when idle, silent if there is none.

    One that fails or stalls is closed, and the next sound opens whatever is the default by then.
    """

    def __init__(
        self, muted: bool = False, open_output: Callable[[], Output] = _default_output
    ) -> None:
        self._muted = muted
        self._open_output = open_output
        self._mixer = Mixer()
        self._requests: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._gone = False
        self._stops = 0
        self._pulled_at = self._next_pull = 0.0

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
        only if it will be heard. With a delay, it skips ahead by however late it would be heard,
        to stay with the picture.
        """
        if self._muted or self._gone:
            return
        self._requests.put(_Request(sound, time.monotonic() + delay, delay != 0, self._stops))
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="speaker", daemon=True)
            self._thread.start()

    def wake(self) -> None:
        """A sound is likely soon. The output and the synthesizer both take a while to start."""
        self.play(_silence)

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
        retry_at = 0.0
        request = self._requests.get()
        while request is not None:
            unplayed = None
            if time.monotonic() >= retry_at:
                try:
                    with closing(self._open_output()) as output:
                        unplayed = self._feed(output, request)
                except (OSError, ImportError):
                    retry_at = time.monotonic() + _RETRY_SECONDS
                self._mixer.clear()
            request = None if self._gone else unplayed or self._requests.get()

    def _feed(self, output: Output, request: _Request | None) -> _Request | None:
        """Until closed, or until the output fails. Returns a request to try on another."""
        running = has_run = False
        while not self._gone:
            if running and time.monotonic() - self._pulled_at > _STALL_SECONDS:
                return request
            if request is not None and request.stops == self._stops:
                if not running:
                    try:
                        output.start(self._pull)
                    except OSError:
                        if has_run:  # It went away while it was idle.
                            return request
                        raise
                    self._pulled_at, running, has_run = time.monotonic(), True, True
                self._mix_in(request, output.latency)
            try:
                request = self._requests.get(timeout=_LINGER_SECONDS if running else None)
            except queue.Empty:
                request = None
                if self._mixer.idle and time.monotonic() - self._pulled_at < _STALL_SECONDS:
                    with suppress(OSError):
                        output.stop()
                    running = False
        return None

    def _mix_in(self, request: _Request, latency: float) -> None:
        clip = request.sound() if callable(request.sound) else request.sound
        if request.stops != self._stops:
            return
        now = time.monotonic()
        late = max(now, self._next_pull) + latency - request.due
        if not request.is_timed and len(clip):
            # Slightly late is better than a click that has lost its attack.
            silence, waited = int(as_clip(clip).any(1).argmax()) / RATE, now - request.due
            late = min(late, max(silence, waited if waited > _SLACK_SECONDS else 0))
        self._mixer.add(clip, -late)

    def _pull(self, frames: int) -> Samples:
        self._pulled_at = time.monotonic()
        self._next_pull = self._pulled_at + frames / RATE
        return self._mixer.pull(frames)
