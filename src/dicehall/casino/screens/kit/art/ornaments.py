"""What hangs at the ends of the menus' signs."""

from dicehall.arena.styles import CLASSIC, Style
from dicehall.casino.games.cards.deck import ACE, KING
from dicehall.casino.games.game import Room
from dicehall.casino.screens.kit.art.cards import card_size, draw_card
from dicehall.casino.screens.kit.art.dice import draw_fitted_die, plain_body
from dicehall.casino.screens.kit.art.disc import Disc, Ring
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.art.sign import Ornament
from dicehall.casino.screens.kit.art.sizes import draw_tile
from dicehall.casino.screens.kit.grid import Colour, Grid
from dicehall.tui import palette

_WHEELS = (
    (palette.RED, BLACK) * 6,
    (palette.GOLD, palette.BLUE, palette.VIOLET, palette.WIN) * 3,
)


def die(grid: Grid, side: int, *, style: Style = CLASSIC) -> None:
    draw_fitted_die(grid, (5, 2)[side], plain_body(style))


def card(grid: Grid, side: int) -> None:
    size = card_size(grid, grid.width, grid.height)
    draw_card(grid.middle(*size), 0, 0, (4 * KING + 2, 4 * ACE + 3)[side], size)


def wheel(grid: Grid, side: int) -> None:
    square = grid.square()
    radius = square.height
    hub = radius * (0.5 if radius > 8 else 0.3)

    def ring_at(distance: float) -> Ring:
        if distance > radius - max(1.1, radius / 9):
            return (palette.WOOD,)
        if distance > hub:
            return _WHEELS[side] * (1 + (radius > 14))
        return (palette.WOOD if radius * 0.16 < distance < hub - 1.2 else palette.GOLD,)

    Disc(square, radius).draw(0, ring_at)


def seven(grid: Grid, side: int) -> None:
    size = card_size(grid, grid.width, grid.height)
    draw_banner(draw_tile(grid.middle(*size), 0, 0, size, palette.IVORY), "7", palette.RED)


ROOMS: dict[Room, tuple[Colour, Ornament]] = {
    Room.DICE: ("#6b1f33", die),
    Room.CARDS: (palette.FELT, card),
    Room.WHEELS: ("#1b4678", wheel),
    Room.ARCADE: ("#44296e", seven),
}
