"""The dice room's show: seat colours, spinning dice, chasing bulbs and confetti."""

from dicehall.arena.styles import Style
from dicehall.casino.screens.kit.art.dice import plain_body
from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.casino.screens.kit.motion import scatter
from dicehall.tui import palette

SEAT_COLOURS = (
    palette.BLUE,
    "#ff9f5a",
    palette.VIOLET,
    "#5fe0d0",
    "#ff8fc0",
    "#c8e06a",
    "#9aa8ff",
    "#e8d8a8",
)
# Faces a second, for the tables that spin their dice.
SPIN_RATE = 20


def spinning_face(frame: int, salt: int) -> int:
    """Odd and even faces alternate, so that every frame differs from the last."""
    return 1 + 2 * int(3 * scatter(salt, frame)) + (frame + salt) % 2


def spin_colour(frame: int, place: int, *, style: Style) -> Colour:
    """A band of colour that runs along a row of dice."""
    band = SEAT_COLOURS[(frame - place) // 8 % len(SEAT_COLOURS)]
    return mix(plain_body(style), band, 0.8 - 0.1 * ((frame - place) % 8))


def draw_bulbs(grid: Grid, phase: float, colour: Colour = palette.GOLD) -> None:
    """Round the edge of the grid. They chase as `phase` grows."""
    right, bottom = grid.width - 1, grid.height - 1
    ring = [
        *((x, 0) for x in range(0, right, 2)),
        *((right, y) for y in range(bottom)),
        *((x, bottom) for x in range(right, 0, -2)),
        *((0, y) for y in range(bottom, 0, -1)),
    ]
    dim = mix(colour, palette.NIGHT, 0.6)
    for place, (x, y) in enumerate(ring):
        lit = (place - int(phase)) % 6 < 3
        grid.put(x, y, "●" if lit else "•", colour if lit else dim)


def draw_confetti(grid: Grid, share: float) -> None:
    """A shower that starts above the grid and is gone below it when `share` reaches 1."""
    if not 0 < share < 1:
        return
    for piece in range(min(grid.width * grid.height // 30, 90)):
        fallen = share * (2 + scatter(piece, 1)) - scatter(piece, 2)
        drift = 6 * (scatter(piece, 3) - 0.5) * share
        x, y = round(scatter(piece, 4) * grid.width + drift), round(fallen * 2 * grid.height)
        grid.pixel(x, y, SEAT_COLOURS[piece % len(SEAT_COLOURS)])
