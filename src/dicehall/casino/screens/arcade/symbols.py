"""The arcade's fruit, charms and hazards."""

import math

from dicehall.casino.screens.kit.art.felt import BLACK, WHITE
from dicehall.casino.screens.kit.art.lettering import Bitmap, big_bitmap, big_width
from dicehall.casino.screens.kit.art.sprites import Shape, Sprite, block, line, oval, polygon
from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.tui import palette

SCARLET, MAROON = "#e8232f", "#8f1220"
ORANGE, AMBER, YELLOW = "#ff8a1f", "#e39b17", "#ffe03a"
GREEN, DARK_GREEN = "#35c060", "#1d7c3c"
ICE, AZURE, NAVY = "#b8ecff", "#38b2f5", "#1667c4"
PINK, PURPLE = "#ff5fa2", "#9b5cf0"
STEEL, SILVER = "#7d8794", "#c3cad4"
JADE = "#2fe0a8"
FLAMES = (SCARLET, ORANGE, YELLOW, WHITE)
BRIGHTS = (SCARLET, ORANGE, YELLOW, GREEN, AZURE, PURPLE, PINK)


def _star(colour: Colour, points: int, outer: float, inner: float, y: float = 50) -> Shape:
    corners: list[float] = []
    for corner in range(2 * points):
        reach, angle = inner if corner % 2 else outer, math.pi * corner / points
        corners += [50 + reach * math.sin(angle), y - reach * math.cos(angle)]
    return polygon(colour, *corners)


class _Bar(Sprite):
    """Set out in whole pixels, since thin stripes that are scaled blur into grey."""

    def at(
        self, grid: Grid, height: int, paper: Colour, *, fade: float = 0.0, degrees: int = 0
    ) -> Bitmap:
        width, height = self.width(grid, height), max(height, 1)
        plate, ink = (mix(paper, each, 1 - fade) for each in (BLACK, YELLOW))
        gap = max(height // 16, 1)
        thick = max((height - 2 * gap) // 3, 1)
        bar: list[list[Colour | None]] = [[plate] * width for _ in range(thick)]
        if thick >= 7 and (left := (width - big_width("BAR")) // 2) > 0:
            for y, letters in enumerate(big_bitmap("BAR", ink), (thick - 5) // 2):
                bar[y][left : left + len(letters)] = [each or plate for each in letters]
        clear: list[Colour | None] = [None] * width
        rows = [*bar, *[clear] * gap, *bar, *[clear] * gap, *bar]
        padded = [*[clear] * ((height - len(rows)) // 2), *rows, *[clear] * height]
        return tuple(map(tuple, padded[:height]))


SEVEN = Sprite(
    polygon(MAROON, 16, 8, 94, 8, 94, 28, 70, 60, 62, 100, 30, 100, 40, 62, 62, 33, 16, 33),
    polygon(SCARLET, 8, 0, 86, 0, 86, 22, 62, 54, 54, 92, 24, 92, 34, 56, 58, 25, 8, 25),
)
DIAMOND = Sprite(
    polygon(AZURE, 22, 9, 78, 9, 100, 41, 50, 97, 0, 41),
    polygon(NAVY, 100, 41, 68, 41, 50, 97),
    polygon(ICE, 22, 9, 50, 9, 32, 41, 0, 41),
    polygon(ICE, 50, 9, 78, 9, 68, 41),
)
BAR = _Bar()
BELL = Sprite(
    oval(MAROON, 50, 87, 13),
    oval(AMBER, 50, 8, 9, 8),
    oval(AMBER, 50, 38, 29),
    polygon(AMBER, 21, 38, 79, 38, 82, 60, 98, 76, 98, 83, 2, 83, 2, 76, 18, 60),
    line(YELLOW, 10, 44, 22, 35, 34, 32, 62),
    block("#a96a0c", 2, 75, 98, 83),
)
LEMON = Sprite(
    polygon("#e0b400", 0, 56, 20, 40, 80, 40, 100, 56, 80, 72, 20, 72),
    oval("#e0b400", 50, 57, 42, 34),
    oval(YELLOW, 48, 52, 36, 27),
    oval(WHITE, 35, 42, 9, 5),
    polygon(GREEN, 52, 25, 64, 6, 92, 6, 78, 26),
)
CHERRY = Sprite(
    line(DARK_GREEN, 7, 25, 52, 38, 24, 58, 5, 64, 30, 74, 56),
    polygon(GREEN, 58, 3, 84, 0, 98, 20, 72, 22),
    oval(MAROON, 75, 76, 24),
    oval(SCARLET, 73, 73, 20),
    oval(MAROON, 24, 69, 24),
    oval(SCARLET, 22, 66, 20),
    oval(WHITE, 17, 61, 5),
    oval(WHITE, 67, 68, 5),
)
COIN = Sprite(oval("#a96a0c", 50, 50, 48), oval(YELLOW, 50, 50, 38), block(AMBER, 42, 28, 58, 72))
CLOVER = Sprite(
    line(DARK_GREEN, 9, 50, 45, 50, 78, 60, 100),
    *(oval(GREEN, x, y, 21) for x in (28, 72) for y in (22, 63)),
    oval(DARK_GREEN, 50, 43, 11),
)
HEART = Sprite(
    oval(PINK, 27, 32, 26),
    oval(PINK, 73, 32, 26),
    polygon(PINK, 6, 48, 50, 30, 94, 48, 50, 96),
    oval(WHITE, 24, 26, 7),
)
HORSESHOE = Sprite(
    line(PURPLE, 21, 6, 11, 27, 11, 15, 48, 22, 76, 50, 88, 78, 76, 85, 48, 73, 11, 94, 11),
    *(oval(WHITE, x, y, 4) for x, y in ((16, 48), (84, 48), (28, 78), (72, 78))),
)
STAR = Sprite(_star(ORANGE, 5, 55, 25, 55), _star(YELLOW, 5, 28, 13, 55))
CROWN = Sprite(
    polygon(AMBER, 0, 20, 28, 50, 50, 6, 72, 50, 100, 20, 90, 90, 10, 90),
    block(MAROON, 9, 72, 91, 90),
    oval(SCARLET, 50, 52, 9),
)
GEM = Sprite(
    polygon(JADE, 22, 4, 78, 4, 100, 38, 50, 100, 0, 38),
    polygon("#0f9a76", 100, 38, 62, 38, 50, 100),
    polygon("#d2fff0", 22, 4, 52, 4, 34, 38, 0, 38),
)
BOMB = Sprite(
    line(palette.IVORY, 9, 58, 36, 70, 16, 84, 12),
    oval(BLACK, 46, 61, 39),
    oval(SILVER, 32, 48, 8),
    oval(ORANGE, 86, 14, 14),
    oval(YELLOW, 86, 14, 7),
)
BLAST = Sprite(_star(SCARLET, 9, 50, 28), _star(ORANGE, 7, 38, 20), _star(YELLOW, 5, 22, 13))
# It points to the right, with room behind it for the flame.
_ROCKET = (
    polygon(SCARLET, 24, 26, 36, 28, 50, 42, 50, 58, 36, 72, 24, 74, 32, 50),
    oval(WHITE, 60, 50, 32, 14),
    polygon(SCARLET, 78, 38, 90, 43, 100, 50, 90, 57, 78, 62),
    oval(NAVY, 63, 50, 7),
)
ROCKET = Sprite(*_ROCKET)
ROCKET_FIRING = tuple(
    Sprite(
        polygon(ORANGE, tip, 50, 22, 39, 34, 42, 34, 58, 22, 61),
        polygon(YELLOW, tip + 10, 50, 32, 43, 32, 57),
        *_ROCKET,
    )
    for tip in (0, 10)
)
PARACHUTE = Sprite(
    line(SILVER, 4, 6, 42, 50, 78, 94, 42),
    polygon(GREEN, 2, 42, 10, 18, 30, 3, 70, 3, 90, 18, 98, 42),
    polygon(WHITE, 36, 42, 42, 3, 58, 3, 64, 42),
    block(palette.GOLD, 40, 74, 60, 100),
)
