"""The table's page in Chromium, on loopback: from a tap to movement, sizes, and script time.

Run: python benchmarks/page.py [TAPS]
"""

import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from itertools import dropwhile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.page.browsers import PHONE, WIDE, Visitor, chromium
from tests.web.hosts import guests, host_process

TEN = "2d20+4d6+2d8+d10+d12"
SIXTY = "10d4+10d6+10d8+10d10+10d12+10d20"
AT_REST = "() => performance.timeOrigin + performance.now() > watched.frames.at(-1).time + 400"


def spread(milliseconds):
    worst = statistics.quantiles(milliseconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(milliseconds):.1f} ms, 95th percentile {worst:.1f} ms"


async def bare_socket(link, count):
    """The baseline: milliseconds from sending a roll to having its throw, with no page."""
    async with guests() as connect:
        guest, times = await connect(link, "Bare"), []
        for _ in range(count + 1):
            began = time.perf_counter()
            await guest.send("enter", line=TEN)
            await guest.next("throw")
            times.append(1000 * (time.perf_counter() - began))
            await asyncio.sleep(0.25)
        return times[1:]


def thrown(roller, screens, line):
    """Taps Roll, and waits until every screen is still again."""
    counts = [screen.page.evaluate("watched.results.length") for screen in screens]
    roller["#line"].fill(line)
    roller.page.wait_for_function("() => !document.querySelector('#odds.stale')", polling=100)
    for screen in screens:
        screen.page.evaluate("watched.frames.length = 0")
    roller["#roll"].tap()
    for screen, count in zip(screens, counts, strict=True):
        screen.page.wait_for_function("n => watched.results.length > n", arg=count, polling=300)
        screen.page.wait_for_function(AT_REST, polling=300)


def flight(frames):
    """From the first that has only some of the ten dice, and so is not of the throw before."""
    return list(dropwhile(lambda frame: len(frame["dice"]) in (0, 10), frames))


def tap_to_movement(roller, screens, count):
    """For each tap, on the slowest screen: to the first frame of the new dice, and the second."""
    delays = []
    for _ in range(count):
        thrown(roller, screens, TEN)
        tapped = roller.watched("taps")[-1]
        frames = [
            [each["time"] - tapped for each in flight(screen.watched("frames"))]
            for screen in screens
        ]
        delays.append([max(times[index] for times in frames) for index in (0, 1)])
    return zip(*delays, strict=True)


def script_times(browser, roller):
    """CPU time from Chromium's own trace, which other work on the machine does not add to."""

    def traced(action):
        browser.start_tracing(page=roller.page, categories=["devtools.timeline"])
        action()
        times = defaultdict(list)
        for event in json.loads(browser.stop_tracing())["traceEvents"]:
            if event["name"] == "FunctionCall" and "tdur" in event:
                called = event["args"]["data"]
                if not called.get("url", "").endswith("mixer.js"):  # It has its own thread.
                    times[called.get("functionName")].append(event["tdur"] / 1000)
        return times

    times = traced(lambda: [thrown(roller, [roller], SIXTY) for _ in range(8)])
    frames = times.pop("watchedFrame")
    print(f"The page's script with 60 dice, over {len(frames)} frames (target 4 ms a frame)")
    print(f"  a frame: {spread(frames)}")
    print(f"  the longest of its other tasks: {max(map(max, times.values())):.0f} ms")
    times = traced(lambda: roller.page.wait_for_timeout(5000))
    spent, drawn = sum(map(sum, times.values())), len(times["watchedFrame"])
    print(f"At rest for 5 s: {drawn} frames and {spent:.1f} ms of script")


def main(count):
    with host_process() as host:
        baseline = asyncio.run(bare_socket(host.link, count))
        with chromium() as browser:
            roller = Visitor(browser, PHONE, motion=True).open(host.link, "Mira")
            other = Visitor(browser, PHONE, motion=True).open(host.link, "Bob")
            wide = Visitor(browser, WIDE, motion=True).open(host.host_link)
            screens = [roller, other, wide]
            thrown(roller, screens, TEN)
            sizes = (
                "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
            )
            visit = max(screen.page.evaluate(sizes) for screen in screens)
            first, second = tap_to_movement(roller, screens, count)
            throws = [len(text) for text in other.received if text.startswith('{"type":"throw"')]
            print(f"A first visit: {visit / 1000:.0f} kB (target 1,000)")
            print(f"A throw of 10 dice: at most {max(throws) / 1000:.1f} kB (target 40)")
            print(
                f"From a tap, {count} times with 10 dice, on the last of 3 screens (target 200 ms)"
            )
            print(f"  to the first frame of the throw: {spread(first)}")
            print(f"  to its second frame: {spread(second)}")
            print(f"  baseline, to the throw on a bare socket: {spread(baseline)}")
            other.context.close()
            wide.context.close()
            script_times(browser, roller)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_DATA_HOME=home, XDG_CONFIG_HOME=home, XDG_CACHE_HOME=home)
        main(int(sys.argv[1]) if sys.argv[1:] else 40)
