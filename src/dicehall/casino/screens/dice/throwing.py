"""A table's dice: in the arena's tray where they can be read there, and otherwise flat."""

from collections.abc import Sequence

from dicehall.arena.styles import Style
from dicehall.casino.screens.dice.lights import SPIN_RATE, spin_colour, spinning_face
from dicehall.casino.screens.dice.rack import Rack
from dicehall.casino.screens.kit.art.dice import plain_body
from dicehall.casino.screens.kit.grid import Colour, Grid
from dicehall.casino.screens.kit.motion import progress
from dicehall.casino.screens.kit.toss import Tone, Toss, TossFrame
from dicehall.tui import palette

HELD_COLOUR = "#9fd4ff"
_BODIES = {
    Tone.WON: palette.WIN,
    Tone.LOST: palette.LOSS,
    Tone.FADED: palette.MUTED,
    Tone.HELD: HELD_COLOUR,
}
# A tray's width over its height. Past the widest, the end dice are seen from the side.
_NARROWEST, _WIDEST = 1.1, 5.6
# A die's side at most: as a share of the tray's height, and of its place in a row.
_OF_TRAY, _OF_PLACE = 0.28, 0.73


class TrayRow:
    """A tray, with a line under it for captions if need be, and a column for each die."""

    def __init__(self, grid: Grid, count: int, caption: int) -> None:
        self._caption = caption
        rows = min(grid.height - caption, int(grid.down(grid.width) / 2 / _NARROWEST))
        self._grid = grid.middle(grid.across(2 * rows * _WIDEST), rows + caption)
        self.tray = self._grid.part(0, 0, self._grid.width, rows)
        rim = grid.across(rows * 0.2) + self.tray.width // 40
        self._pitch = min((self.tray.width - 2 * rim) // count, grid.across(1.15 * rows))
        self._left = (self.tray.width - count * self._pitch) // 2
        self.columns = tuple(
            (self._left + (place + 0.5) * self._pitch) / max(self.tray.width, 1)
            for place in range(count)
        )
        side = min(_OF_TRAY * rows, _OF_PLACE * self._pitch / grid.stretch / 2)
        self.legible = side >= grid.least_die

    def die(self, place: int) -> Grid:
        return self._grid.part(self._left + place * self._pitch, 0, self._pitch, self._grid.height)

    def caption(self, place: int) -> Grid:
        return self.die(place).part(0, self.tray.height, self._pitch, self._caption)


def takes_tray(grid: Grid, count: int, caption: int = 0) -> bool:
    return TrayRow(grid, count, caption).legible


def draw_toss(
    grid: Grid,
    toss: Toss,
    elapsed: float,
    *,
    style: Style,
    caption: int = 0,
    shapes: Sequence[int] = (),
    bodies: Sequence[Colour | None] = (),
) -> Rack | TrayRow:
    """Returns where each die and its caption are.

    Flat dice stand in rows of one of `shapes`, and `bodies` colours them in place of their tones.
    """
    count = len(toss.faces)
    row = TrayRow(grid, count, caption)
    if row.legible:
        # A sum of floats can stop a hair short of the end, and leave the dice in the air.
        over = progress(elapsed, 0, toss.end) == 1
        row.tray.give(TossFrame(toss, toss.end if over else elapsed, row.columns))
        return row
    rack, frame = Rack(grid, count, shapes or (count,), caption), int(elapsed * SPIN_RATE)
    for place, face in enumerate(toss.faces):
        body = (bodies[place] if bodies else None) or _BODIES.get(toss.tones[place])
        share = progress(elapsed, 0, toss.stops[place])
        if toss.marks:
            rack.draw_unrolled(place, toss.marks[place], body or plain_body(style))
        elif share == 1:
            rack.draw(place, face, style=style, body=body)
        elif toss.shake:
            spinning = spinning_face(frame, 13 * toss.salt + place)
            rack.draw(place, spinning, body=spin_colour(frame, place, style=style))
        else:
            rack.draw(place, face, share, salt=toss.salt, style=style)
    return rack
