"""The arena's frames, latencies and memory. The whole-process figures need Linux.

Run: python benchmarks/arena.py [frames] [process] [memory] [link]
"""

import asyncio
import os
import random
import statistics
import sys
import time
from collections import deque
from functools import partial
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", COLORTERM="truecolor")
os.environ.pop("NO_COLOR", None)
sys.path.insert(0, str(Path(__file__).parent.parent))

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from benchmarks.processes import cpu_seconds, drain, megabytes, until
from dicehall.arena import scene
from dicehall.arena.picture.painter import Painter
from dicehall.arena.picture.table import Finish
from dicehall.arena.pieces import pieces_of
from dicehall.arena.throw import motion_rng, throw
from dicehall.dice import evaluate, parse_text
from dicehall.tui.app import HallApp
from dicehall.tui.arena import tray
from dicehall.tui.canvas import blocks
from dicehall.tui.canvas.colours import Depth
from dicehall.tui.canvas.probe import Graphics
from tests.arena.terminal import Terminal

POOLS = {10: "2d20+2d12+2d10+2d8+2d6", 60: "12d20+12d12+12d10+12d8+12d6"}
BLOCKS, PIXELS = (120, 40), (120, 30)
CELL = (8, 18)
"""120 by 30 of these cells are 960 by 540 pixels."""


class PlainPicture(Widget):
    """The baseline: the same cells, as a Rich segment each."""

    rows = ()

    def render_line(self, y):
        if y >= len(self.rows):
            return Strip.blank(self.size.width)
        return Strip([Segment(chr(cell >> 49), _style(cell)) for cell in self.rows[y]])


def _style(cell):
    ink, ground = (Color.from_rgb(*(cell >> by & 0xFFFFFF).to_bytes(3)) for by in (24, 0))
    return Style(color=ink, bgcolor=ground)


class Host(HallApp):
    def __init__(self, widget):
        super().__init__()
        self.widget = widget

    def compose(self):
        yield self.widget


class FixedCells(Graphics):
    def cell_size(self):
        return self.cell


def thrown_in(a_tray, dice, seed):
    roll = evaluate(parse_text(POOLS[dice]), random.Random(seed))
    return throw(pieces_of(roll), a_tray, motion_rng(seed), poured=True)


def timed(draw, thrown, every=1):
    """CPU milliseconds for each frame, from the cup's tipping until the last die stops."""
    costs = []
    for frame in range(0, round(thrown.duration * 60), every):
        began = time.thread_time()
        draw(frame / 60)
        costs.append(1000 * (time.thread_time() - began))
    return costs


def clocked(function, seconds):
    def call(*arguments):
        began = time.thread_time()
        result = function(*arguments)
        seconds.append(time.thread_time() - began)
        return result

    return call


async def our_frames(dice, size, graphics):
    view = tray.TrayView(graphics, gold=False)
    sent, costs, painting = [], [], []
    async with Host(view).run_test(size=size) as pilot:
        await pilot.pause(1)
        pilot.app._driver.write = lambda text: sent.append(len(text.encode()))

        view._easel.quick.paint = clocked(view._easel.quick.paint, painting)

        def draw(seconds):
            view.draw(seconds)
            view._kitty and view._kitty.close()

        for seed in range(3):
            thrown = thrown_in(view.tray, dice, seed)
            view.play(partial(scene.thrown, thrown), scene.curtain(thrown))
            costs += timed(draw, thrown)
    return costs, sum(sent) / len(costs), 1000 * sum(painting) / len(costs)


async def plain_frames(dice):
    widget = PlainPicture()
    async with Host(widget).run_test(size=BLOCKS) as pilot:
        size = (BLOCKS[0] * blocks.CELL[0], BLOCKS[1] * blocks.CELL[1])
        thrown = thrown_in(tray.Tray.filling(size[0] / size[1]), dice, 0)
        painter = Painter(thrown.tray, size, finish=Finish.COARSE)
        fitter = blocks.BlockFitter(Depth.TRUE)

        def draw(seconds):
            picture = painter.paint(scene.thrown(thrown, seconds))
            widget.rows = fitter.fit(picture, painter.table, ()).tolist()
            widget.refresh()
            update = pilot.app.screen._compositor.render_full_update()
            update.render_segments(pilot.app.console).encode()

        draw(0)
        return timed(draw, thrown, every=6)


def frames():
    print("CPU time per frame, drawing and encoding")
    kinds = {
        "blocks 120x40": (BLOCKS, FixedCells(cell=(8, 16))),
        "pixels 960x540": (PIXELS, FixedCells(pixels=True, shares_files=True, cell=CELL)),
        "pixels over SSH": (PIXELS, FixedCells(pixels=True, cell=CELL)),
    }
    for dice, budget in ((10, 60), (60, 30)):
        means, painted = {}, {}
        for name, (size, graphics) in kinds.items():
            costs, sent, painted[name] = asyncio.run(our_frames(dice, size, graphics))
            mean = means[name] = statistics.mean(costs)
            slow = statistics.quantiles(costs, n=20)[-1]
            print(
                f"  {dice} dice, {name:16}{mean:6.1f} ms (95% under {slow:4.1f}) ="
                f" {1000 / mean:3.0f} a second, target {budget}; {sent / 1000:.1f} kB"
            )
        plain = statistics.mean(asyncio.run(plain_frames(dice)))
        ours, shared = means["blocks 120x40"], painted["blocks 120x40"]
        print(
            f"  {dice} dice, segment per cell{plain:6.1f} ms: {plain / ours:.0f} times ours (target"
            f" 20), or {(plain - shared) / (ours - shared):.0f} times without the {shared:.1f} ms"
            " of painting that both do"
        )


def process():
    print("The whole process on a pseudo-terminal of 120x40, with 10 dice")
    receipt = b"\x1b[6n"  # Follows every frame.
    for name, kitty in (("blocks", False), ("pixels", True)):
        launches = []
        for _ in range(5):
            with Terminal(size=BLOCKS, kitty=kitty, drawn=False) as terminal:
                launches.append(until(terminal, b"a=p" if kitty else "▄".encode()))
        with Terminal(size=BLOCKS, kitty=kitty, drawn=False) as terminal:
            until(terminal, receipt)
            terminal.press(f"\t{POOLS[10]}")
            drain(terminal, 1)
            delays = []
            for _ in range(5):
                terminal.press("\r")
                delays.append(1000 * until(terminal, receipt))
                until(terminal, b"Total")
                drain(terminal, 1.2)
            before = cpu_seconds(terminal.process.pid)
            drain(terminal, 5)
            idle = (cpu_seconds(terminal.process.pid) - before) / 5
        print(
            f"  {name}: first frame {statistics.median(launches):.2f} s (target 1);"
            f" Enter to movement {statistics.median(delays):.0f} ms, {delays[0]:.0f} the first time"
            f" (target 100); at rest {idle:.2%} CPU (target 1%)"
        )


def memory():
    print("Resident memory in pixels at 120x40 (target 250 MB, flat)")
    with Terminal(size=BLOCKS, kitty=True, drawn=False) as terminal:
        until(terminal, b"\x1b[6n")
        terminal.press(f"\t\t{POOLS[10]}")
        drain(terminal, 1)
        for throws in range(1, 1001):
            terminal.output.clear()
            terminal.press("\r")
            terminal.wait_for(lambda: b"Total" in terminal.output and b"a=t" in terminal.output)
            if throws in (100, 250, 500, 1000):
                print(f"  after {throws} throws: {megabytes(terminal.process.pid):.0f} MB")
        print(f"  peak: {megabytes(terminal.process.pid, 'VmHWM'):.0f} MB")


def link(bytes_per_second=125_000):
    print("A key's echo in mid-throw over a 1 Mbit/s link that buffers without limit")
    for name, kitty in (("blocks", False), ("pixels", True)):
        env = {"SSH_TTY": "remote"}
        with Terminal(size=BLOCKS, kitty=kitty, env=env, drawn=False) as terminal:
            os.set_blocking(terminal.master, False)
            on_the_way, delays = deque(), []
            _carry(terminal, on_the_way, bytes_per_second, 60, b"insta")
            terminal.press(f"\t{POOLS[10]} #")
            _carry(terminal, on_the_way, bytes_per_second, 5, None)
            for mark in "αβγδεζ":
                terminal.press("\r")
                _carry(terminal, on_the_way, bytes_per_second, 1.0, None)
                terminal.press(mark)
                delays.append(_carry(terminal, on_the_way, bytes_per_second, 60, mark.encode()))
        print(f"  {name}: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")


def _carry(terminal, on_the_way, bytes_per_second, seconds, wanted):
    began = time.monotonic()
    while (now := time.monotonic()) - began < seconds:
        try:
            data = os.read(terminal.master, 2048)
            free = max(now, on_the_way[-1][0]) if on_the_way else now
            on_the_way.append((free + len(data) / bytes_per_second, data))
        except BlockingIOError:
            time.sleep(0.001)
        while on_the_way and on_the_way[0][0] <= now:
            terminal.show(on_the_way.popleft()[1])
            if wanted and wanted in terminal.output[-2100:]:
                return now - began
    return seconds


if __name__ == "__main__":
    parts = {part.__name__: part for part in (frames, process, memory, link)}
    for name in sys.argv[1:] or parts:
        parts[name]()
