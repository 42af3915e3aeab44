"""Dice laid out in rows at the largest size that fits, each tumbling in its own time."""

from collections.abc import Sequence

from dicehall.arena.styles import CLASSIC, Style
from dicehall.casino.games.dice.throws import LETTERS, Backing
from dicehall.casino.screens.dice.lights import SEAT_COLOURS
from dicehall.casino.screens.kit.art.dice import SMALL, die_size, draw_dice, ink_on
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.tui import palette


class Rack:
    """`shapes` are the numbers of dice a row may have, and `caption` the lines under each row."""

    def __init__(self, grid: Grid, count: int, shapes: Sequence[int], caption: int = 0) -> None:
        def fitting(across: int) -> tuple[bool, int]:
            down = -(-count // across)
            width, height = grid.width - (across - 1) // 2, grid.height - caption * down
            fits = SMALL.width * across <= grid.width and SMALL.height * down <= height
            return fits, die_size(width, height, across, down).width

        across = max(shapes, key=fitting)
        down = -(-count // across)
        self.grid = grid
        self.size = size = die_size(grid.width, grid.height - caption * down, across, down)
        gap = min((grid.width - size.width * across) // across, size.height // 3)
        step, pitch = size.width + max(gap, 0), size.height + caption
        top = max((grid.height - pitch * down) // 2, 0)
        self._places = []
        for place in range(count):
            row, column = divmod(place, across)
            width = step * (min(across, count - row * across) - 1) + size.width
            self._places.append(((grid.width - width) // 2 + column * step, top + row * pitch))

    def die(self, place: int) -> Grid:
        return self.grid.part(*self._places[place], *self.size)

    def caption(self, place: int, line: int = 0) -> Grid:
        x, y = self._places[place]
        return self.grid.part(x, y + self.size.height + line, self.size.width, 1)

    def draw_unrolled(self, place: int, mark: str, body: Colour) -> None:
        """A die that waits to be thrown, with a letter or a number in place of its pips."""
        self.draw(place, None, body=body)
        face = self.die(place).inset(1, 1)
        draw_banner(face, mark, mix(body, ink_on(body), 0.45), self.size.height // SMALL.height)

    def draw(
        self,
        place: int,
        value: int | None,
        share: float = 1.0,
        *,
        salt: int = 0,
        style: Style = CLASSIC,
        body: Colour | None = None,
    ) -> None:
        """A die `share` of the way through its tumble."""
        x, y = self._places[place]
        room = self.grid.part(x - 2, y - 1, self.size.width + 4, self.size.height + 2)
        if y == 0:
            room = room.inset(0, 1)
        draw_dice(room, [value], share, salt=salt * 13 + place, style=style, bodies=[body])


def draw_backers(caption: Grid, place: int, calls: Sequence[Backing], ink: str) -> None:
    """A die's letter, and the face that each seat has called on it, in that seat's colour."""
    backers = [(seat, call.face) for seat, call in enumerate(calls) if call.die == place]
    if caption.height >= 3:
        # Faces that have no room to be large are stacked in threes.
        large = caption.width >= 5 * (len(backers) + 1)
        row = caption.middle(5 + (5 * len(backers) if large else 3 * -(-len(backers) // 3)), 3)
        draw_banner(row.part(0, 0, 5, 3), LETTERS[place], palette.IVORY if backers else ink)
        for at, (seat, face) in enumerate(backers):
            if large:
                draw_banner(row.part(5 + 5 * at, 0, 5, 3), str(face), SEAT_COLOURS[seat])
            else:
                row.put(5 + at // 3 * 3, at % 3, f" {face} ", f"bold {BLACK}", SEAT_COLOURS[seat])
        return
    # Faces with no gap between them would read as one number, so a crowd is only dots. Each seat's
    # own plate has its call.
    room = (caption.width - 2) // max(len(backers), 1)
    marks = [
        (f" {face} " if room > 3 or len(backers) == 1 else str(face), SEAT_COLOURS[seat])
        for seat, face in backers
    ]
    dots = room < 2
    width = len(marks) if dots else sum(len(mark) + 1 for mark, _ in marks)
    x = max((caption.width - 1 - width) // 2, 0)
    x = caption.text(x, 0, LETTERS[place], palette.IVORY if backers else ink, bold=True)
    for mark, colour in marks:
        if dots:
            caption.put(x, 0, "●", colour)
        else:
            caption.put(x + 1, 0, mark, f"bold {BLACK}", colour)
        x += 1 if dots else len(mark) + 1
