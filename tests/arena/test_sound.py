"""The rendered waveform against the recorded contacts."""

import numpy as np
import pytest

from dicehall.arena import knocks
from dicehall.arena.motion import Contact, Surface
from dicehall.sound import synth
from dicehall.sound.synth import RATE
from tests.arena.throws import SIXTY, thrown

USUAL = Contact(0.0, Surface.WOOD, 3.0, 0.2, 0.0)


def one(**changes):
    fields = {name: getattr(USUAL, name) for name in USUAL.__slots__}
    return knocks.render([Contact(**fields | changes)])


def pitch(clip):
    power = np.abs(np.fft.rfft(clip.sum(1))) ** 2
    return np.average(np.fft.rfftfreq(len(clip), 1 / RATE), weights=power)


def test_there_is_sound_at_each_contact_and_silence_between():
    _, throw = thrown("2d20", power=1)
    level = np.abs(knocks.render(knocks.throw_contacts(throw))).max(1)
    ringing = np.zeros(len(level), bool)
    assert len(throw.motion.contacts) > 5
    for contact in throw.motion.contacts:
        start = round(contact.time * RATE)
        assert level[start : start + RATE // 200].max() > 0.002
        ringing[start : start + RATE // 9] = True
    assert not ringing.all() and not level[~ringing].any()


def test_loudness_follows_the_impulse():
    soft, usual, hard = (np.abs(one(impulse=impulse)).max() for impulse in (0.5, 3, 12))
    assert 3 * soft < usual < hard / 1.5


def test_a_small_die_rings_higher():
    assert pitch(one(size=0.1)) > 1.5 * pitch(one(size=0.3))


def test_each_surface_has_its_own_timbre():
    order = (Surface.FELT, Surface.WOOD, Surface.TIN, Surface.DIE)
    pitches = np.array([pitch(one(surface=surface)) for surface in order])
    assert (pitches[1:] > 1.2 * pitches[:-1]).all()
    assert len(one(surface=Surface.TIN)) > 5 * len(one(surface=Surface.DIE))


@pytest.mark.parametrize(("across", "louder"), [(-1, 0), (1, 1)])
def test_a_knock_comes_from_its_side_of_the_tray(across, louder):
    levels = np.abs(one(across=across)).max(0)
    assert levels[louder] > 3 * levels[1 - louder]


def test_sixty_dice_never_clip():
    _, throw = thrown(SIXTY, power=1, poured=True)
    assert 0.3 < np.abs(knocks.render(knocks.throw_contacts(throw))).max() < 1


def test_the_cup_rattles_harder_as_the_meter_climbs():
    gentle, hard = (knocks.rattle(3, 0.2, start, 0.25) for start in (0, 0.6))
    assert Surface.TIN in {contact.surface for contact in gentle}
    assert knocks.render(hard).std() > 1.5 * knocks.render(gentle).std() > 0


def test_a_sound_in_parts_has_every_knock_at_its_time():
    times = [0.1, 0.24, 0.25, 0.9]
    contacts = [Contact(time, Surface.DIE, 2.0, 0.2, 0) for time in reversed(times)]
    clip = synth.arrange((start, make()) for start, make in knocks.in_parts(contacts))
    whole = knocks.render(contacts)
    assert abs(len(clip) - len(whole)) <= 1
    for time in times:
        at = round(time * synth.RATE)
        assert np.abs(clip[at : at + 200]).max() > 2 * np.abs(clip[at - 60 : at - 1]).max()
