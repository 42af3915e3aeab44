"""Ultra's players: a plate for each seat, and their standings once a sitting is over."""

from collections.abc import Sequence
from typing import NamedTuple

from dicehall.casino.games.dice.throws import LETTERS, Backing
from dicehall.casino.games.dice.ultra import Gambler, UltraRound, standings
from dicehall.casino.games.money import chips_text
from dicehall.casino.screens.dice.tournament.bracket import draw_cup
from dicehall.casino.screens.kit.art.dice import SMALL, draw_die
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, Span, fit, mix
from dicehall.casino.screens.kit.scene import net_colour, net_span
from dicehall.tui import palette

STAGE = "#1c0f2e"
_PLATE = mix(STAGE, palette.IVORY, 0.08)
# From this size up a plate has room for a picture of the call.
_ROOMY = 34, 7


class Plate(NamedTuple):
    player: Gambler
    colour: Colour
    backing: Backing | None = None
    stake: int = 0
    news: Span = ("", palette.MUTED)
    lit: bool = False
    # From 0 to 1, as the player gets up or sits down.
    faded: float = 0.0


def draw_plate(grid: Grid, plate: Plate) -> None:
    def ink(colour: Colour) -> Colour:
        return mix(colour, _PLATE, plate.faded)

    player, backing = plate.player, plate.backing
    grid.fill(mix(_PLATE, palette.WIN, 0.22) if plate.lit else _PLATE)
    head = grid.part(0, 0, grid.width, 1)
    head.fill(ink(plate.colour))
    stack = chips_text(player.stack)
    head.text(1, 0, fit(player.name, head.width - len(stack) - 3), BLACK, bold=True)
    head.right(head.width - 1, 0, stack, BLACK, bold=True)
    body = grid.part(0, 1, grid.width, grid.height - 1)
    if backing and grid.width >= _ROOMY[0] and grid.height >= _ROOMY[1]:
        call = body.part(1, 0, 16, body.height).middle(16, SMALL.height)
        draw_banner(call.part(0, 0, 7, call.height), LETTERS[backing.die], ink(plate.colour), 1)
        draw_die(call, 7, 0, backing.face, SMALL, body=ink(plate.colour))
        body = body.part(17, 0, body.width - 17, body.height)
    bet = f"{chips_text(plate.stake)} on {backing}" if backing else ""
    lines = [(bet, palette.IVORY), plate.news]
    if body.height > 2:
        lines.append((f"{chips_text(player.net, signed=True)} so far", palette.MUTED))
    for y, (text, colour) in enumerate(lines, (body.height - len(lines)) // 2):
        body.centre(y, fit(text, body.width), ink(colour), bold=colour != palette.MUTED)


def draw_standings(grid: Grid, rounds: Sequence[UltraRound], grown: float) -> None:
    """Everyone who played, with bars that are `grown` of their full length."""
    players = standings(rounds)
    side = grid.width * 3 // 10
    _draw_winner(grid.part(1, 0, side, grid.height), players[0])
    table = grid.part(side + 2, 0, grid.width - side - 4, grid.height)
    if len(players) > table.height - 2:
        # The middle of the field is the least of the story.
        half = (table.height - 2) // 2
        places = [*range(half), *range(len(players) - half, len(players))]
    else:
        places = list(range(len(players)))
    pitch = min(max((table.height - 2) // (len(places) + 1), 1), 2)
    table = table.middle(min(table.width, 100), pitch * (len(places) + 1) + 1)
    table.text(4, 0, "FINAL STANDINGS", palette.GOLD, bold=True)
    house = chips_text(sum(played.to_house for played in rounds))
    table.text(4, table.height - 1, f"The house took {house}", palette.GOLD)
    down, up = max(-players[-1].net, 0), max(players[0].net, 1)
    scale = (table.width - 26) / (down + up)
    for row, place in enumerate(places, 1):
        y, player = pitch * row, players[place]
        net, colour = net_span(player.net)
        table.right(3, y, str(place + 1), palette.MUTED)
        table.text(4, y, fit(player.name, 10), bold=True)
        table.right(24, y, net, colour)
        length = round(abs(player.net) * scale * grown)
        start = 25 + round(down * scale) - length * (player.net < 0)
        table.put(start, y, "▇" * length, colour)


def _draw_winner(grid: Grid, winner: Gambler) -> None:
    grid = grid.middle(grid.width, 30)
    cup, name = grid.height * 5 // 9, grid.height // 4
    draw_cup(grid.part(0, 0, grid.width, cup))
    draw_banner(grid.part(0, cup + 1, grid.width, name), winner.name.upper(), palette.GOLD, 2)
    net = chips_text(winner.net, signed=True)
    grid.centre(min(cup + name + 1, grid.height - 1), net, net_colour(winner.net), bold=True)
