"""The mixer, and the speaker's thread."""

import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from dicehall.sound import synth
from dicehall.sound.mixer import Mixer
from dicehall.sound.speaker import Speaker
from tests.waiting import wait_until

BEEP = synth.pan(synth.tone(440, 0.3), gain=0.5)


class Recorder:
    latency = 0.0

    def __init__(self):
        self.pull, self.closed, self.opened_on = None, False, []

    def open(self):
        self.opened_on.append(threading.current_thread())
        return self

    def start(self, pull):
        self.pull = pull

    def stop(self):
        self.pull = None

    def close(self):
        self.closed = True


def test_the_mixer_plays_a_clip_unchanged_after_its_delay_or_from_part_way():
    mixer = Mixer()
    mixer.add(BEEP, 0.1)
    heard = np.vstack([mixer.pull(441) for _ in range(50)])
    assert not heard[:4410].any() and np.allclose(heard[4410 : 4410 + len(BEEP)], BEEP)
    assert mixer.idle
    mixer.add(BEEP, -0.1)
    assert np.allclose(mixer.pull(441), BEEP[4410:4851])


def test_no_number_of_clips_makes_the_mix_clip():
    mixer = Mixer()
    for voice in range(80):
        mixer.add(BEEP, voice % 4 / 100)
    assert 0.5 < max(np.abs(mixer.pull(441)).max() for _ in range(40)) < 1


def test_the_output_opens_for_the_first_sound_and_off_the_calling_thread():
    output = Recorder()
    speaker = Speaker(open_output=output.open)
    assert not output.opened_on
    speaker.play(lambda: np.tile(BEEP, (100, 1)))
    wait_until(lambda: output.pull and output.pull(441).any())
    speaker.muted = True
    assert not output.pull(441).any()
    speaker.close()
    assert output.closed and output.opened_on != [threading.current_thread()]


@pytest.mark.parametrize("fault", ["stalls", "will not start again", "was not there"])
def test_sound_comes_back_on_a_new_output_with_no_old_voices(fault, monkeypatch):
    monkeypatch.setattr("dicehall.sound.speaker._RETRY_SECONDS", 0)
    if fault == "will not start again":
        monkeypatch.setattr("dicehall.sound.speaker._LINGER_SECONDS", 0.01)
        monkeypatch.setattr("dicehall.sound.speaker._STALL_SECONDS", 60)
    else:
        monkeypatch.setattr("dicehall.sound.speaker._LINGER_SECONDS", 0.05)
    first, second, opened = Recorder(), Recorder(), []

    def refuse(*_):
        raise OSError("unplugged")

    def open_output():
        opened.append(True)
        return second if len(opened) > 1 else refuse() if fault == "was not there" else first

    speaker = Speaker(open_output=open_output)
    for _ in range(5 if fault == "stalls" else 1):
        speaker.play(np.full((10**6, 2), -0.1, np.float32))
    if fault == "will not start again":
        wait_until(lambda: first.pull and first.pull(441).any())
        speaker.stop()
        wait_until(lambda: first.pull is None)
        first.start = refuse
    else:
        wait_until(lambda: opened and (first.closed or fault == "was not there"))
    speaker.play(np.full((10**6, 2), 0.25, np.float32))
    wait_until(lambda: second.pull and second.pull(441).any())
    assert np.allclose(second.pull(441), 0.25)
    speaker.close()


def test_a_muted_speaker_touches_nothing():
    output, made = Recorder(), []
    speaker = Speaker(muted=True, open_output=output.open)
    speaker.play(lambda: made.append(1))
    speaker.close()
    assert output.opened_on == made == []


def test_the_real_library_pulls_samples():
    from dicehall.sound.device import Device

    asked, device = [], Device(null=True)
    device.start(lambda frames: asked.append(frames) or np.zeros((frames, 2), np.float32))
    wait_until(lambda: sum(asked) > 2000)
    device.stop()
    device.close()
    assert all(frames > 0 for frames in asked)


def test_opening_the_default_output_prints_nothing_whether_or_not_there_is_one():
    script = (
        "import numpy; from dicehall.sound.speaker import Speaker;"
        "s = Speaker(); s.play(numpy.zeros(99, 'float32')); s.close()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_waking_starts_the_output_in_silence():
    output = Recorder()
    speaker = Speaker(open_output=output.open)
    speaker.wake()
    wait_until(lambda: output.pull)
    assert not output.pull(4410).any()
    speaker.close()


@pytest.mark.parametrize(
    ("delay", "silence", "heard_after"),
    [(0.5, 0, 0.4), (0, 0.3, 0.2), (0, 0.05, 0), (0, 0, 0)],
)
def test_a_sound_is_early_by_the_latency_but_keeps_its_attack(
    monkeypatch, delay, silence, heard_after
):
    monkeypatch.setattr("dicehall.sound.speaker.time", SimpleNamespace(monotonic=lambda: 5.0))
    output, beep = Recorder(), BEEP[1:]
    output.latency = 0.1
    speaker = Speaker(open_output=output.open)
    speaker.play(synth.arrange([(silence, beep)]), delay)
    wait_until(lambda: not speaker._mixer.idle)
    start = round(heard_after * synth.RATE)
    assert np.allclose(output.pull(synth.RATE)[start : start + len(beep)], beep)
    speaker.close()
