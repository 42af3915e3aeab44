"""The sound of a throw, made from its contacts."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from dicehall.arena import cup
from dicehall.arena.motion import Contact, Surface
from dicehall.arena.throw import Throw
from dicehall.sound import synth
from dicehall.sound.synth import Samples

USUAL_SIZE = 0.2
_HARD_IMPULSE = 7.0
_PEAK = 0.9
_PART_SECONDS = 0.25
STEREO_WIDTH = 0.8
VARIANTS = 4

# For a die of the usual size: modes of (hertz, level, decay), then noise (low, high, decay, level).
_VOICES = {
    Surface.DIE: (
        [(2900, 0.34, 0.007), (4350, 0.26, 0.005), (6800, 0.14, 0.003)],
        (2500, 9000, 0.002, 0.4),
    ),
    Surface.FELT: (
        [(170, 0.5, 0.018), (310, 0.24, 0.011), (1150, 0.06, 0.004)],
        (150, 1100, 0.007, 0.36),
    ),
    Surface.WOOD: (
        [(480, 0.46, 0.02), (830, 0.32, 0.013), (1620, 0.2, 0.008)],
        (600, 3600, 0.003, 0.36),
    ),
    Surface.TIN: (
        [(1240, 0.16, 0.055), (2170, 0.18, 0.045), (3390, 0.15, 0.035), (5230, 0.1, 0.025)],
        (2000, 8000, 0.003, 0.34),
    ),
}


def throw_contacts(throw: Throw) -> list[Contact]:
    contacts = list(throw.motion.contacts)
    if throw.poured:  # Each die scrapes the lip on its way out.
        contacts += [
            Contact(float(time), Surface.TIN, 2.0, throw.die_size, -0.9)
            for time, piece in zip(throw.entrances, throw.pieces, strict=True)
            if piece.in_hand
        ]
    return contacts


def in_parts(contacts: Sequence[Contact]) -> list[tuple[float, Callable[[], Samples]]]:
    """When each part of a sound starts, and what makes it. The first is ready much sooner."""
    parts = defaultdict(list)
    for contact in contacts:
        start = contact.time // _PART_SECONDS * _PART_SECONDS
        parts[start].append(replace(contact, time=contact.time - start))
    return [(start, partial(render, parts[start])) for start in sorted(parts)]


def landing_sound(throw: Throw) -> Samples:
    """Dice that are set down at once: a quick patter from where they lie."""
    across = throw.motion.poses[-1, :6, 0] / throw.tray.half_width
    return render(
        [Contact(0.014 * i, Surface.FELT, 5.0, throw.die_size, x) for i, x in enumerate(across)]
    )


def rattle(count: int, size: float, start: float, seconds: float) -> list[Contact]:
    """The contacts in the cup for a stretch of a shake, timed from `start`."""
    rng = np.random.default_rng(round(start * 1000))
    contacts = []
    for stroke in range(round(seconds * cup.STROKES_PER_SECOND)):
        # The dice catch up with the cup each time that it turns back.
        turn = (stroke + 0.5) / cup.STROKES_PER_SECOND
        vigour = 1.2 + 3.5 * cup.power_at(start + turn)
        for die in range(min(count, 9)):
            surface = Surface.DIE if die % 2 else Surface.TIN
            time, across = turn + rng.uniform(-0.02, 0.04), -0.45 + 0.1 * (-1) ** stroke
            contacts.append(Contact(time, surface, vigour * rng.uniform(0.5, 1), size, across))
    return contacts


def render(contacts: Sequence[Contact]) -> Samples:
    """Loudness from the impulse, pitch from the size, timbre from the surface, side from where."""
    clip = synth.arrange(
        (
            contact.time,
            synth.pan(
                knock(contact.surface, round(contact.size, 2), index % VARIANTS),
                STEREO_WIDTH * contact.across,
                loudness(contact),
            ),
        )
        for index, contact in enumerate(contacts)
    )
    clip *= _PEAK / max(float(np.abs(clip).max(initial=0)), _PEAK)
    return clip


def loudness(contact: Contact) -> float:
    return math.tanh(contact.impulse / _HARD_IMPULSE) * math.sqrt(contact.size) * 1.6


def pitch_of(size: float) -> float:
    """As a multiple of the pitch of a die of the usual size."""
    return math.sqrt(USUAL_SIZE / size)


@lru_cache(maxsize=128)
def knock(surface: Surface, size: float, variant: int) -> Samples:
    modes, (low, high, decay, level) = _VOICES[surface]
    pitch = pitch_of(size)
    # No two corners of a die ring quite alike.
    detuned = [
        (hertz * pitch * (1 + 0.035 * np.sin(2.3 * variant + 1.9 * index)), strength, ring)
        for index, (hertz, strength, ring) in enumerate(modes)
    ]
    seconds = 5 * modes[0][2]
    burst = synth.noise(seconds, low * pitch, high * pitch, decay=decay, seed=variant)
    return synth.struck(detuned, seconds) + np.float32(level) * burst
