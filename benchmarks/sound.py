"""How late a throw's sound is, and how often it drops out, through a PulseAudio null sink.

    python benchmarks/sound.py [THROWS]

Needs pulseaudio and parec. It starts a daemon of its own, on a socket in a temporary folder.
Each throw is a fresh process, which paints on a second thread as the arena does. It synthesizes
a throw's knocks, and plays a rising level in their place, so that each recorded sample says when
it was due. The baseline has a 20 ms period, opens at the first sound, makes that sound whole,
and allows for no latency.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from dicehall.arena import knocks
from dicehall.sound.speaker import Speaker
from dicehall.sound.synth import RATE

SECONDS, LOW, RISE = 2.0, 0.1, 0.5
HEAD_START = 1 / 30
FORMAT = f"format=float32le rate={RATE} channels=2"


def baseline_output():
    from dicehall.sound.device import Device

    device = Device(period=20)
    device.latency = 0.0
    return device


def paint():
    """Python and numpy by turns, for about half of each frame."""
    picture = np.ones((300, 400), np.float32)
    while True:
        until = time.thread_time() + 1 / 120
        while time.thread_time() < until:
            sum(range(20_000))
            np.sqrt(picture)
        time.sleep(1 / 120)


def throw(is_baseline):
    """Prints when the picture's clock stood at 0."""
    level = np.linspace(LOW, LOW + RISE, int(SECONDS * RATE), dtype=np.float32)
    contacts = knocks.rattle(3, knocks.USUAL_SIZE, 0.0, SECONDS)
    parts = [(0, partial(knocks.render, contacts))] if is_baseline else knocks.in_parts(contacts)

    def in_place_of(make, start):
        make()
        return np.column_stack([level, level])[: 0 if start else None]

    speaker = Speaker(open_output=baseline_output) if is_baseline else Speaker()
    if not is_baseline:
        speaker.wake()
    time.sleep(0.8)  # The roll is typed.
    threading.Thread(target=paint, daemon=True).start()
    began = time.monotonic() - HEAD_START
    for start, make in parts:
        speaker.play(partial(in_place_of, make, start), start - HEAD_START)
    time.sleep(SECONDS + 1)
    speaker.close()
    print(began)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def null_sink():
    """Gives the environment in which it is the only output."""
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        homes = ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH")
        env = os.environ | dict.fromkeys(homes, folder) | {"PULSE_SERVER": f"unix:{socket}"}
        for bus in ("SESSION", "SYSTEM"):
            env[f"DBUS_{bus}_BUS_ADDRESS"] = "disabled:"
        command = [
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--enable-memfd=no"),
            *("-L", f"module-null-sink sink_name=null {FORMAT}"),
            *("-L", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"),
        ]
        with running(*command, env=env, stderr=subprocess.DEVNULL):
            for _ in range(200):
                if not socket.exists():
                    time.sleep(0.05)
            yield env


def recorded(env, variant):
    """The seconds until the first sound, the lag behind the picture, and the dropouts."""
    command = ["parec", "-d", "null.monitor", "--latency-msec=10"]
    command += [f"--{option}" for option in FORMAT.split()]
    data, origins = bytearray(), []
    with running(*command, env=env, stdout=subprocess.PIPE) as recorder:

        def record():
            while chunk := recorder.stdout.read1():
                data.extend(chunk)
                origins.append((len(data) // 8, time.monotonic() - len(data) / 8 / RATE))

        reader = threading.Thread(target=record)
        reader.start()
        # An idle sink sleeps for up to two seconds before it takes up a shorter latency.
        for _ in range(100):
            if len(origins) < 20:
                time.sleep(0.05)
        began = float(subprocess.check_output([sys.executable, __file__, variant], env=env))
        recorder.terminate()
        reader.join()
    left = np.frombuffer(data[: len(data) // 8 * 8], np.float32)[::2]
    heard = np.flatnonzero(left >= LOW)
    if not len(heard):
        sys.exit("Nothing was heard, or PulseAudio has stopped.")
    # The chunk that came soonest tells when the recording began.
    origin = min(origin for frames, origin in origins if heard[0] < frames < heard[-1])
    times = origin + heard / RATE - began
    lags = times - (left[heard] - LOW) / RISE * SECONDS
    return times[0] - HEAD_START, float(np.median(lags)), int((np.diff(heard) > 1).sum())


def main(throws):
    print(f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores; {throws} throws each")
    print(f"{'':20}{'first sound':>14}{'lag':>10}{'dropouts':>10}{'at worst':>10}")
    spin = "import time\nend = time.time() + 600\nwhile time.time() < end: pass"
    with null_sink() as env:
        for cores, spinners in (("idle", 0), ("busy", 2 * os.cpu_count())):
            with ExitStack() as stack:
                for _ in range(spinners):
                    stack.enter_context(running(sys.executable, "-c", spin))
                for variant in ("baseline", "dicehall"):
                    runs = [recorded(env, variant) for _ in range(throws)]
                    first, lag, drops = map(statistics.median, zip(*runs, strict=True))
                    figures = f"{first * 1000:11.0f} ms{lag * 1000:7.0f} ms{drops:10.0f}"
                    print(f"{cores}, {variant:14}{figures}{max(r[2] for r in runs):10}", flush=True)


if __name__ == "__main__":
    argument = sys.argv[1] if sys.argv[1:] else "5"
    if argument.isdigit():
        main(int(argument))
    else:
        throw(argument == "baseline")
