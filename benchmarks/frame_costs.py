"""Prints the mean CPU seconds to draw and encode a frame, for benchmarks/arena.py."""

import math
import random
import sys
import time

from textual.geometry import Region

from dicehall.arena import scene
from dicehall.arena.picture.painter import Painter
from dicehall.arena.picture.table import Finish
from dicehall.arena.pieces import pieces_of
from dicehall.arena.stage import Tray
from dicehall.arena.throw import motion_rng, throw
from dicehall.dice import evaluate, parse_text
from dicehall.tui.canvas import ansi
from dicehall.tui.canvas.blocks import BlockFitter
from dicehall.tui.canvas.colours import Depth
from dicehall.tui.canvas.kitty import KittyOutput
from dicehall.tui.canvas.output import Layout

KINDS = {"blocks": ((480, 320), Finish.COARSE), "pixels": ((960, 540), Finish.FULL)}
CANVAS = Region(0, 0, 120, 30)
AT_A_TIME = 5
"""As the arena orders them, once it is ahead."""


def costs(kind, text, seeds):
    """CPU seconds and frames, a few frames at a time, from the cup's tipping to the last rest."""
    size, finish = KINDS[kind]
    painter = Painter(Tray.filling(size[0] / size[1]), size, finish=finish)
    fitter, kitty, table, shown = BlockFitter(Depth.TRUE), KittyOutput(True), painter.table, -1
    kitty.arrange(Layout(CANVAS, [CANVAS], CANVAS.size, (8, 18)))
    for seed in seeds:
        pieces = pieces_of(evaluate(parse_text(text), random.Random(seed)))
        thrown = throw(pieces, painter.camera.tray, motion_rng(seed), poured=True)
        times = [frame / 60 for frame in range(round(thrown.duration * 60))]
        for first in range(0, len(times), AT_A_TIME):
            began = time.process_time()
            states = [scene.thrown(thrown, each) for each in times[first : first + AT_A_TIME]]
            for each in painter.frames(states):
                if kind == "pixels":
                    kitty.show(each, table)
                    kitty.take(math.inf)
                    while kitty._unread:
                        kitty._unread.pop()[0].unlink()
                else:
                    cells = fitter.fit(each)
                    ansi.patch(cells, cells != shown, (0, 0), Depth.TRUE)
                    shown = cells
            yield time.process_time() - began, len(states)


if __name__ == "__main__":
    kind, text = sys.argv[1:]
    # Textures are built on first use, which the arena sees to while it is idle.
    list(costs(kind, text, [9]))
    seconds, frames = map(sum, zip(*costs(kind, text, range(3)), strict=True))
    print(seconds / frames)
