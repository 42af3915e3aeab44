"""The widget that plays films: keeps time, picks a resolution, and drops frames when it must."""

import asyncio
import math
import threading
import time
from contextlib import aclosing, suppress

from dicehall.arena.picture.painter import Frame, Painter
from dicehall.arena.picture.reel import painted, reel
from dicehall.arena.picture.table import Finish
from dicehall.arena.scene import Film, TrayState, specimen
from dicehall.arena.solids import SIDES
from dicehall.arena.stage import Tray
from dicehall.arena.styles import Style
from dicehall.arena.vectors import Array
from dicehall.tui.canvas import blocks
from dicehall.tui.canvas.colours import Depth
from dicehall.tui.canvas.probe import Graphics, Protocol, Verdict
from dicehall.tui.canvas.widget import Canvas

_FRAME_RATE, _SIXEL_RATE, _LEAST_RATE = 60, 30, 10
_EASING = 0.85

# The most pixels in a picture: moving, moving over SSH, moving over a slow link, and at rest.
_LOCAL_MOTION, _REMOTE_MOTION, _SLOW_MOTION, _STILL = 700_000, 260_000, 40_000, 6_000_000
_SIXEL_MOTION = 2_100_000
"""More, because the terminal does not enlarge sixel smoothly for us."""
_SLOW_BYTES_PER_SECOND = 1_500_000
_MOST_OVERSAMPLED = 1_500_000
_NUMERAL_PER_CELL = 0.8
_POLL_SECONDS = 0.01
_PROMPT_ANSWER = 0.15
"""Seconds for which the first picture waits, to spare most terminals a flash of blocks."""


class Easel:
    """The painters for one tray and size: in blocks, and in pixels quick, rough and fine."""

    def __init__(
        self,
        tray: Tray,
        cells: tuple[int, int],
        cell: tuple[float, float],
        verdict: Verdict,
        style: Style,
        true_colour: bool,
        local_motion: int = _LOCAL_MOTION,
    ) -> None:
        self.key = (tray, cells, cell, verdict)
        sixel = verdict.protocol is Protocol.SIXEL
        self.rate = _SIXEL_RATE if sixel else _FRAME_RATE
        aspect = cells[0] * cell[0] / (cells[1] * cell[1])

        def painter(most_pixels: int, fine: bool) -> Painter:
            shrink = min(1.0, math.sqrt(most_pixels / (math.prod(cells) * math.prod(cell))))
            width, height = (side * shrink for side in cell)
            if verdict.protocol is Protocol.KITTY:  # Its layers are cut along the cells.
                width, height = max(1, round(width)), max(1, round(height))
            size = (max(1, round(cells[0] * width)), max(1, round(cells[1] * height)))
            return Painter(
                tray,
                size,
                aspect=aspect,
                style=style,
                oversample=2 if fine and math.prod(size) < _MOST_OVERSAMPLED else 1,
                least_numeral=_NUMERAL_PER_CELL * height,
                finish=Finish.FULL if verdict.shares_files else Finish.SMOOTH,
            )

        self._baking: threading.Thread | None = None
        size = (cells[0] * blocks.CELL[0], cells[1] * blocks.CELL[1])
        finish = Finish.COARSE if true_colour else Finish.FLAT
        self.blocks = Painter(tray, size, aspect=aspect, style=style, finish=finish)
        self.quick = self.rough = self.fine = self.blocks
        if verdict.protocol is not Protocol.BLOCKS:
            self.fine = painter(_STILL, True)
        if verdict.shares_files:
            self.quick = self.rough = painter(local_motion, False)
        elif self.fine is not self.blocks and not verdict.stills_only:
            self.quick = painter(_SIXEL_MOTION if sixel else _REMOTE_MOTION, False)
            self.rough = self.blocks if sixel else painter(_SLOW_MOTION, False)

    def backdrop(self, painter: Painter) -> Array | None:
        """The finest table there is yet for a painter's frames, or None if they are blocks."""
        if painter is self.blocks:
            return None
        return (self.fine if self.fine_is_ready() else self.quick).table

    def fine_is_ready(self) -> bool:
        """The first call starts on the full-size table, which can take a second, in a thread."""
        if self.fine.camera.size == self.quick.camera.size:
            self.fine.table = self.quick.table
            return True
        if self._baking is None:
            self._baking = threading.Thread(target=lambda: self.fine.table, daemon=True)
            self._baking.start()
        return not self._baking.is_alive()


class TrayView(Canvas):
    """Fills any region of any screen, and costs nothing between films."""

    frame_rate = _FRAME_RATE
    local_motion = _LOCAL_MOTION
    pause_before_fine = 0.0
    """Seconds. A fine picture holds up the next film, so it can wait to see if one is coming."""

    def __init__(self, graphics: Graphics, style: Style, *, rehearse: bool = True) -> None:
        super().__init__(graphics)
        self._style = style
        self.fixed_tray: Tray | None = None
        """A shared table's, which is the same shape for everyone."""
        self._easel: Easel | None = None
        self._film: Film = lambda _: TrayState(self.tray)
        self._length = 0.0
        self._started = 0.0
        self._rehearsals = [(sides, count) for count in (3, 10) for sides in SIDES if rehearse]

    @property
    def tray(self) -> Tray:
        """The tray that suits the canvas now. A throw keeps its own through a resize."""
        if self.fixed_tray is not None:
            return self.fixed_tray
        width, height = self.graphics.cell_size()
        return Tray.filling(max(self.size.width, 1) * width / (max(self.size.height, 1) * height))

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def play(self, film: Film, length: float, start: float = 0.0) -> None:
        """Show `film(seconds)` from `start`. After `length` it must no longer change."""
        self._film, self._length = film, length
        self._started = time.monotonic() - start
        self.redraw()

    def clear(self) -> None:
        self.play(lambda _: TrayState(self.tray), 0.0)

    def hold(self) -> None:
        """Keep the picture as it is until the next film, and leave the processor to others."""
        self.workers.cancel_node(self)

    def redraw(self) -> None:
        if self.is_running:
            self.run_worker(self._project_until_cut, exclusive=True)  # type: ignore[arg-type]

    def on_mount(self) -> None:
        self._impatient_at = time.monotonic() + _PROMPT_ANSWER

    @property
    def _is_slow(self) -> bool:
        return self.link is not None and self.link.bytes_per_second < _SLOW_BYTES_PER_SECOND

    async def _project_until_cut(self) -> None:
        # A worker would keep the error in a cycle, and with it every frame that was drawn ahead.
        with suppress(asyncio.CancelledError):
            await self._project()

    async def _project(self) -> None:
        if not self.in_view:
            return
        while not self.graphics.settled and time.monotonic() < self._impatient_at:
            await asyncio.sleep(_POLL_SECONDS)
        film, length = self._film, self._length
        tray = film(min(self.elapsed, length)).tray
        cells = self.size.width, self.size.height
        key = (tray, cells, self.graphics.exact_cell(), self.graphics.verdict)
        if self._easel is None or self._easel.key != key:
            self._easel = Easel(*key, self._style, self.depth is Depth.TRUE, self.local_motion)
        easel = self._easel

        # Each change between blocks and pixels repaints the whole table, so a film keeps to one.
        in_blocks = easel.rough is easel.blocks and self.graphics.remote and self._is_slow
        moving = easel.blocks if in_blocks else easel.quick

        rate: float = min(self.frame_rate, _FRAME_RATE if moving is easel.blocks else easel.rate)
        full_rate, encoding = rate, 0.001

        def in_motion() -> Painter:
            return easel.rough if self._is_slow and easel.rough is not easel.blocks else moving

        frames = reel(film, length, lambda: self.elapsed, lambda: (in_motion(), rate))
        async with aclosing(frames):
            async for frame in frames:
                if not await self._becomes_ready(0.5 / rate):
                    if not self.in_view:
                        return
                    # Frames that are only dropped would take the processor from the terminal.
                    rate = max(rate * _EASING, _LEAST_RATE)
                else:
                    began = time.perf_counter()
                    self._show(easel, moving, frame)
                    # Nor is there any use in many more frames than can be encoded.
                    encoding += (time.perf_counter() - began - encoding) / 4
                    rate = max(min(rate / _EASING, full_rate, 1.2 / encoding), _LEAST_RATE)
        pause = self.pause_before_fine if moving not in (easel.fine, easel.blocks) else 0.0
        if not easel.fine_is_ready() or pause:
            await self._show_still(easel, in_motion(), film(length))
            await asyncio.sleep(pause)
            while not easel.fine_is_ready():
                await asyncio.sleep(_POLL_SECONDS)
        await self._show_still(easel, easel.fine, film(length))
        # While nothing moves, build the solids and textures that a throw will need.
        while self._rehearsals:
            await painted(easel.quick, specimen(tray, *self._rehearsals.pop()))

    async def _show_still(self, easel: Easel, painter: Painter, state: TrayState) -> None:
        frame = await painted(painter, state)
        if await self._becomes_ready(math.inf):
            self._show(easel, painter, frame, still=not self._is_slow)

    async def _becomes_ready(self, seconds: float) -> bool:
        began = time.monotonic()
        while self.in_view and not self.ready:
            if (waited := time.monotonic() - began) > seconds:
                return False
            await asyncio.sleep(min(0.002 + waited / 4, 0.1))
        return self.in_view

    def _show(self, easel: Easel, painter: Painter, frame: Frame, still: bool = False) -> None:
        # The layout can change before the event that says so arrives.
        if easel.key[1] == self.size:
            self.show(frame, easel.backdrop(painter), still)
