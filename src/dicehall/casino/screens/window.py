"""The casino in a terminal. Textual brings keys, the mouse and resizes; we hand it changed rows."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import ne
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from dicehall.casino.screens.casino import Casino
from dicehall.casino.screens.cover import Cover, drawn_over, pin
from dicehall.casino.screens.glyphs import stand_ins
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.grid import Display, Grid
from dicehall.casino.screens.kit.page import FRAME
from dicehall.casino.screens.looks import Look, strip
from dicehall.sound.speaker import Sound, Speaker
from dicehall.tui.app import HallApp
from dicehall.tui.canvas.colours import Depth
from dicehall.tui.canvas.probe import Graphics
from dicehall.tui.driver.encoding import terminal_encoding

if TYPE_CHECKING:
    from dicehall.casino.screens.tray_view import TableTray
    from dicehall.dice import Roll
    from dicehall.tui.arena.state import ArenaState

# After a stall, an animation goes on from about where it was.
_LONGEST_STALL = 0.25
_RETRY = FRAME / 6
# In rows. Below these a die's face cannot be read.
_LEAST_DIE_IN_PIXELS, _LEAST_DIE_IN_BLOCKS = 1.5, 1.9
# With animations off, the screens that only show still play at about this speed.
_FASTEST_THROW = 2.0


def _stretch(cell_width: int, cell_height: int) -> float:
    """Within the shapes that fonts have, since some terminals report nonsense."""
    return min(max(round(cell_height / cell_width / 2, 2), 0.85), 1.35)


def _changes(old: Grid, grid: Grid, y: int) -> list[Region]:
    """What to repaint of a changed row: not its unchanged end, nor the tray's cells."""
    before, after = (zip(g.chars[y], g.inks[y], g.papers[y], strict=True) for g in (old, grid))
    # One cell more takes in all of a double-width character. Textual never skips a row's start.
    end = min(max(compress(count(), map(ne, before, after))) + 2, grid.width)
    for x, top, width, height, _ in grid.gifts:
        if top <= y < top + height and [each[:4] for each in old.gifts] == [
            (x, top, width, height)
        ]:
            return [Region(0, y, x, 1), Region(x + width, y, grid.width - x - width, 1)]
    return [Region(0, y, end, 1)]


class _Due(Message):
    """It is time for the next frame."""


class CasinoView(Widget, can_focus=True):
    DEFAULT_CSS = "CasinoView { width: 100%; height: 100%; }"

    def __init__(self, casino: Casino, graphics: Graphics) -> None:
        super().__init__()
        self.casino, self._graphics = casino, graphics
        self.grid = Grid(0, 0)
        self._strips: list[Strip] = []
        self._look = Look.COLOUR
        self._glyphs = stand_ins(terminal_encoding())
        self._timer: asyncio.TimerHandle | None = None
        self._ticked = self._next = time.monotonic()
        self._tray: TableTray | None = None
        self._overlay = Cover(self.render_lines)

    @property
    def shows_tray(self) -> bool:
        return bool(self.grid.gifts)

    def compose(self) -> ComposeResult:
        yield self._overlay

    def render_lines(self, crop: Region) -> list[Strip]:
        strips, blank = self._strips, Strip.blank(crop.width)
        return [
            strips[y].crop_extend(crop.x, crop.right, None) if y < len(strips) else blank
            for y in crop.line_range
        ]

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        if event.key == "ctrl+q":
            self.casino.muted = not self.casino.muted
            self.show()
        elif not event.key.startswith(("left_", "right_")) or event.is_printable:
            self._press(event.character if event.is_printable and event.character else event.key)

    def on_paste(self, event: events.Paste) -> None:
        self.casino.paste(event.text)
        self.show()

    def on_click(self, event: events.Click) -> None:
        self._wake()
        self.casino.click(event.screen_x, event.screen_y)
        self.show()

    def on_mouse_scroll_up(self) -> None:
        self.casino.scroll(down=False)
        self.show()

    def on_mouse_scroll_down(self) -> None:
        self.casino.scroll(down=True)
        self.show()

    def on_resize(self) -> None:
        self._wake()
        self.show()

    def on__due(self) -> None:
        self._timer = None
        now = time.monotonic()
        longest = (self.casino.pace() or 0) + _LONGEST_STALL
        self.casino.tick(min(now - self._ticked, longest))
        self._ticked = now
        if self.casino.pace() == FRAME and isinstance(self.app, HallApp) and self.app.lagging:
            # It may only be the tray's frame going out, so try again well before the next is due.
            self._timer = asyncio.get_running_loop().call_later(_RETRY, self.post_message, _Due())
        else:
            self.show()

    def on_unmount(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def show(self) -> None:
        if self.casino.closed:
            self.app.exit()
            return
        if not self.size.area:  # Not laid out yet. A frame this small would turn keys away.
            return
        look = Look.COLOUR if self.casino.player.settings.colour else Look.GREYS
        look = Look.TWO_TONE if self.app.no_color else look
        coloured = look is Look.COLOUR
        least_die = _LEAST_DIE_IN_PIXELS if self._graphics.pixels else _LEAST_DIE_IN_BLOCKS
        self.casino.display = Display(
            _stretch(*self._graphics.cell_size()),
            coloured,
            least_die if coloured and not self._glyphs else math.inf,
        )
        old, grid = self.grid, self.casino.frame(*self.size)
        self.grid = grid
        if (old.width, old.height, self._look) != (grid.width, grid.height, look):
            self._look = look
            self._strips = [self._strip(y) for y in range(grid.height)]
            self.refresh()
        else:
            for y in range(grid.height):
                before = old.chars[y], old.inks[y], old.papers[y]
                if before != (grid.chars[y], grid.inks[y], grid.papers[y]):
                    self._strips[y] = self._strip(y)
                    self.refresh(*_changes(old, grid, y))
        self._show_tray()
        self._schedule()

    def _show_tray(self) -> None:
        casino, grid, tray = self.casino, self.grid, self._tray
        style = casino.player.style
        if tray is not None and not (grid.gifts and tray.style == style):
            tray.shut()
            tray.remove()
            self._tray = tray = None
            pin(self._overlay, None)
        if not grid.gifts:
            return
        if tray is None:
            # Only the dice tables need the physics and the painter.
            from dicehall.casino.screens.tray_view import TableTray

            self._tray = tray = TableTray(self._graphics, style, casino.play)
            self.mount(tray, before=self._overlay)
        gift = grid.gifts[0]
        pin(tray, Region(*gift[:4]))
        pin(self._overlay, drawn_over(grid, gift))
        self._overlay.refresh()
        moving = casino.pages[-1].pace() == FRAME
        aspect = gift.width / (2 * gift.height * grid.stretch)
        tray.follow(gift.showing, aspect, min(casino.speed, _FASTEST_THROW) * moving)

    def _strip(self, y: int) -> Strip:
        system = self.app.console.color_system
        depth = Depth(system) if system in ("256", "standard") else Depth.TRUE
        return strip(self.grid, y, self._look, depth, self._glyphs)

    def _press(self, key: str) -> None:
        self._wake()
        self.casino.press(key)
        self.show()

    def _wake(self) -> None:
        """Time spent waiting for a key is no part of the animation that the key starts."""
        if self.casino.closed or self.casino.pages[-1].pace() is None:
            self._ticked = time.monotonic()

    def _schedule(self) -> None:
        pace, now = self.casino.pace(), time.monotonic()
        if self._timer is not None:
            if pace is not None and self._next <= now + pace:
                return
            self._timer.cancel()
            self._timer = None
        if pace is not None:
            # Counting from when the last frame was due keeps drawing time out of the frame rate.
            self._next = min(max(self._next + pace, now + pace / 8), now + pace)
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(self._next - now, self.post_message, _Due())


class CasinoApp(HallApp[None]):
    TITLE = "dicehall casino"

    def __init__(
        self,
        casino: Casino,
        graphics: Graphics | None = None,
        arena: Callable[[int], "ArenaState"] | None = None,
        *,
        typed_ahead: Sequence[Message] = (),
    ) -> None:
        """The arena draws with `graphics`, and gets its state from `arena`, given a seed."""
        super().__init__(typed_ahead)
        self.casino = casino
        self._graphics = graphics or Graphics()
        self._new_arena = arena
        self._arena: ArenaState | None = None
        self._speaker = Speaker()
        self._view = CasinoView(casino, self._graphics)
        casino.window = self

    def compose(self) -> ComposeResult:
        yield self._view

    def on_mount(self) -> None:
        self.answered.subscribe(self, lambda _: self._view.show())
        self.interview(self._graphics)

    def play(self, sound: Sound) -> None:
        # The tray's dice make their own noise.
        if not (sound is sounds.rattle and self._view.shows_tray):
            self._speaker.play(sound)

    def open_arena(self, roll: "Roll | None" = None) -> None:
        """Throw a decided roll, or with none let the player type their own."""
        from dicehall.tui.arena.app import screen_for
        from dicehall.tui.arena.screen import ArenaScreen
        from dicehall.tui.arena.state import ArenaState

        casino, speaker, graphics = self.casino, self._speaker, self._graphics
        speaker.muted = casino.muted or not casino.player.settings.sound
        style = casino.player.style
        if roll is None:
            if self._arena is None:
                self._arena = (self._new_arena or ArenaState)(casino.side_stream().getrandbits(64))
            arena: ArenaScreen = screen_for(self._arena)(
                self._arena, speaker=speaker, style=style, graphics=graphics
            )
        else:
            arena = ArenaScreen(roll=roll, speaker=speaker, style=style, graphics=graphics)
        if casino.floor.live is not None:
            arena.status = casino.floor.corner
        self.push_screen(arena, self._back_from_arena)

    def on_roller_screen_left(self) -> None:
        if len(self.screen_stack) > 1:
            self._speaker.stop()
            self.screen.dismiss()

    def _back_from_arena(self, _: object) -> None:
        # The casino decides for itself what to play.
        self._speaker.muted = False

    def before_exit(self) -> None:
        try:
            self.casino.close()
        finally:
            self._speaker.close()
