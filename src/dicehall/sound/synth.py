"""Small building blocks for sounds. A mono signal is (n,) and a clip is (n, 2), float32 at RATE."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

RATE = 44_100
Samples = NDArray[np.float32]


def timeline(seconds: float) -> Samples:
    """The time of each sample."""
    return np.arange(max(1, round(seconds * RATE)), dtype=np.float32) / np.float32(RATE)


def envelope(seconds: float, decay: float, attack: float = 0.001) -> Samples:
    """A quick rise, then a fall by 1/e every `decay` seconds. It ends at zero, without a click."""
    time = timeline(seconds)
    ends = np.minimum(time / attack, (time[-1] - time) / 0.004).clip(0, 1)
    return np.asarray(ends * np.exp(-time / decay), np.float32)


def tone(
    hertz: float, seconds: float, *, decay: float = 0.15, glide_to: float | None = None
) -> Samples:
    """A plucked sine, which may slide to another pitch."""
    time = timeline(seconds)
    slide = 0.0 if glide_to is None else (glide_to - hertz) / (2 * seconds)
    wave = np.sin(2 * np.pi * (hertz + slide * time) * time)
    return (wave * envelope(seconds, decay)).astype(np.float32)


def struck(modes: Sequence[tuple[float, float, float]], seconds: float) -> Samples:
    """An object ringing at its (hertz, level, decay) modes: a bell, a chip, a block of wood."""
    signal = np.zeros_like(timeline(seconds))
    for hertz, level, decay in modes:
        if hertz < RATE / 2:
            signal += np.float32(level) * tone(hertz, seconds, decay=decay)
    return signal


def noise(seconds: float, low: float, high: float, *, decay: float, seed: int = 0) -> Samples:
    """A burst of noise between two frequencies, peaking near 1: a swish, a scrape, a thud."""
    shape = envelope(seconds, decay)
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(len(shape)))
    hertz = np.fft.rfftfreq(len(shape), 1 / RATE) + 1
    band = np.fft.irfft(spectrum / (1 + (low / hertz) ** 4 + (hertz / high) ** 4), len(shape))
    burst: Samples = (band * shape / max(np.abs(band).max(), 1e-9)).astype(np.float32)
    return burst


def pan(signal: Samples, position: float = 0.0, gain: float = 1.0) -> Samples:
    """Place a mono signal between -1 (left) and 1 (right), at constant power."""
    angle = (min(max(position, -1.0), 1.0) + 1) * np.pi / 4
    return np.outer(signal, np.array([gain * np.cos(angle), gain * np.sin(angle)], np.float32))


def arrange(parts: Iterable[tuple[float, Samples]]) -> Samples:
    """One clip from (start in seconds, signal or clip) parts."""
    placed = [(round(start * RATE), as_clip(part)) for start, part in parts]
    clip = np.zeros((max((at + len(part) for at, part in placed), default=0), 2), np.float32)
    for at, part in placed:
        clip[at : at + len(part)] += part
    return clip


def as_clip(sound: Samples) -> Samples:
    """A clip as it is, or a mono signal in the centre."""
    return pan(sound) if sound.ndim == 1 else sound
