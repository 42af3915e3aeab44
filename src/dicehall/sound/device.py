"""The default output, through miniaudio. Imported only when there is something to play."""

import contextlib
import ctypes
import sys
from collections.abc import Callable, Generator

import miniaudio

from dicehall.sound.synth import RATE, Samples

# The callback needs the GIL, and with a shorter period it comes too late when the cores are busy.
_PERIOD_MILLISECONDS = 60

# ALSA and JACK complain on stderr, over the picture. These must live as long as the process.
_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)
_HANDLER_SETTERS = {
    "libasound.so.2": ["snd_lib_error_set_handler"],
    "libjack.so.0": ["jack_set_error_function", "jack_set_info_function"],
}


class Device:
    """Raises OSError if there is no output, or when it goes away."""

    def __init__(self, *, null: bool = False, period: int = _PERIOD_MILLISECONDS) -> None:
        """`null` chooses the backend that consumes samples in real time and plays nothing."""
        _hush_system_libraries()
        backends = [each for each in miniaudio.Backend if (each.name == "NULL") == null]
        with _as_os_error():
            self._device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                nchannels=2,
                sample_rate=RATE,
                buffersize_msec=period,
                backends=[each for each in backends if each.name != "CUSTOM"],
                app_name="dicehall",
            )
        self.backend: str = self._device.backend
        # miniaudio does not report it. This is PulseAudio's, as benchmarks/sound.py measures it.
        self.latency = period / 1000 * 2 / 3

    def start(self, pull: Callable[[int], Samples]) -> None:
        def stream() -> Generator[bytes, int, None]:
            frames = yield b""
            while True:
                frames = yield pull(frames).tobytes()

        samples = stream()
        next(samples)
        with _as_os_error():
            self._device.start(samples)

    def stop(self) -> None:
        with _as_os_error():
            self._device.stop()

    def close(self) -> None:
        self._device.close()


@contextlib.contextmanager
def _as_os_error() -> Generator[None, None, None]:
    try:
        yield
    except miniaudio.MiniaudioError as error:
        raise OSError(f"no audio output: {error}") from error


def _hush_system_libraries() -> None:
    if sys.platform != "linux":
        return
    for library, setters in _HANDLER_SETTERS.items():
        with contextlib.suppress(OSError, AttributeError):
            for setter in setters:
                getattr(ctypes.CDLL(library), setter)(_IGNORE)
