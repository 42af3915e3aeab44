"""Adds up the clips that are playing, and keeps the sum from clipping."""

import threading
from dataclasses import dataclass

import numpy as np

from dicehall.sound.synth import RATE, Samples, as_clip

CEILING = 0.95
_KNEE = 0.7
_RECOVERY_PER_SECOND = 2.0


@dataclass
class _Voice:
    clip: Samples
    position: int
    """Samples played so far; negative while the clip waits for its turn."""


class Mixer:
    """Safe to fill from one thread while another pulls."""

    def __init__(self) -> None:
        self._voices: list[_Voice] = []
        self._lock = threading.Lock()
        self._gain = 1.0

    @property
    def idle(self) -> bool:
        return not self._voices

    def add(self, sound: Samples, delay: float = 0.0) -> None:
        """Start a sound after `delay` seconds. A negative delay skips its beginning."""
        with self._lock:
            self._voices.append(_Voice(as_clip(sound), -round(delay * RATE)))

    def clear(self) -> None:
        with self._lock:
            self._voices.clear()

    def pull(self, frames: int) -> Samples:
        """The next stretch of the mix, never beyond CEILING."""
        block = np.zeros((frames, 2), np.float32)
        with self._lock:
            for voice in self._voices:
                part = voice.clip[max(voice.position, 0) : max(voice.position + frames, 0)]
                wait = max(-voice.position, 0)
                block[wait : wait + len(part)] += part
                voice.position += frames
            self._voices = [voice for voice in self._voices if voice.position < len(voice.clip)]
        return self._limit(block)

    def _limit(self, block: Samples) -> Samples:
        peak = float(np.abs(block).max(initial=0.0))
        # Each call into numpy may have to wait for the GIL again, so quiet sound takes few.
        if peak <= _KNEE and self._gain == 1:
            return block
        recovered = self._gain + _RECOVERY_PER_SECOND * len(block) / RATE
        gain = min(1.0, recovered, CEILING / max(peak, 1e-9))
        # A jump in gain would click: duck within a millisecond, recover across the block.
        ramp = len(block) if gain > self._gain else RATE // 1000
        block *= np.interp(np.arange(len(block)), [0, ramp], [self._gain, gain])[:, None]
        self._gain = gain
        # What outruns the ramp is rounded off, not cut.
        room = CEILING - _KNEE
        excess = np.maximum(np.abs(block) - _KNEE, 0)
        block -= np.sign(block) * (excess - room * np.tanh(excess / room))
        return block
