"""A round of Ultra as a picture: eight seats round twelve dice, under chasing lights."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from dicehall.arena.styles import Style
from dicehall.casino.games.dice.throws import LETTERS
from dicehall.casino.games.dice.ultra import DICE, ROUNDS, SEATS, UltraRound
from dicehall.casino.games.money import CHIP, chips_text
from dicehall.casino.screens.dice import noises
from dicehall.casino.screens.dice.lights import (
    SEAT_COLOURS,
    draw_bulbs,
    draw_confetti,
)
from dicehall.casino.screens.dice.rack import draw_backers
from dicehall.casino.screens.dice.throwing import draw_toss, takes_tray
from dicehall.casino.screens.dice.ultra.history import departures, outcome_text
from dicehall.casino.screens.dice.ultra.seats import STAGE, Plate, draw_plate, draw_standings
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.dice import die_size
from dicehall.casino.screens.kit.art.felt import printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, Span, mix
from dicehall.casino.screens.kit.motion import between, ease_out, progress
from dicehall.casino.screens.kit.scene import Cue, net_span
from dicehall.casino.screens.kit.toss import Tone, Toss
from dicehall.tui import palette

SPIN_SECONDS = 7.0
FINALE_SECONDS = 2.5
_SHAKE = 1.8
_TO_BET, _FLIGHT, _COUNT, _ADMIRE, _SWAP = 0.2, 0.45, 1.2, 1.8, 2.4
# When the spin begins, when it ends, and when the seats change.
SPIN = SEATS * _TO_BET + _FLIGHT
STOP = SPIN + SPIN_SECONDS
_CHANGE = STOP + _COUNT + _ADMIRE
_ACROSS = DICE // 2

Point = tuple[int, int]


def duration(played: UltraRound) -> float:
    return _CHANGE + _SWAP * bool(played.arrivals)


@lru_cache(maxsize=4)
def _stops(played: UltraRound) -> dict[int, float]:
    """When each die stops: those that nobody backed first, and the one with most on it last."""
    riding = [sum(w.stake for w in played.wagers if w.backing.die == die) for die in range(DICE)]
    time, stops = STOP, {}
    for die in sorted(range(DICE), key=lambda die: -riding[die]):
        stops[die] = time
        time -= 0.3 if riding[die] else 0.1
    return stops


def cues(played: UltraRound) -> Iterator[Cue]:
    yield from ((seat * _TO_BET + _FLIGHT, sounds.chips) for seat in range(SEATS))
    yield SPIN, sounds.whirr
    yield from ((SPIN + half / 2, noises.drum_roll) for half in range(2 * int(SPIN_SECONDS)))
    for die, time in _stops(played).items():
        called = any(wager.backing.die == die for wager in played.winners)
        yield time, sounds.note(12) if called else sounds.knock
    yield STOP + 0.2, sounds.win if played.winners else sounds.thud
    if played.arrivals:
        yield _CHANGE + _SWAP / 2, sounds.push


def status(played: UltraRound, time: float) -> list[Span]:
    if time < SPIN:
        return [(f"Round {played.number}: the table bets", palette.IVORY)]
    if time < STOP:
        left = round(42 * (STOP - time) / SPIN_SECONDS)
        fuse = [("━" * left, palette.GOLD), ("━" * (42 - left), palette.LINE)]
        return [*fuse, (f" {STOP - time:.1f} s", palette.IVORY)]
    if time < _CHANGE or not played.arrivals:
        return [(outcome_text(played), palette.GOLD if played.winners else palette.LOSS)]
    count = len(played.arrivals)
    return [(next(departures(played)) if count == 1 else f"{count} seats change", palette.IVORY)]


def draw_finale(grid: Grid, rounds: Sequence[UltraRound], time: float) -> None:
    draw_standings(_draw_stage(grid, 12 * time), rounds, ease_out(progress(time, 0, 1.2)))
    draw_confetti(grid, progress(time, 0, FINALE_SECONDS))


def draw_round(grid: Grid, played: UltraRound, time: float, *, style: Style) -> None:
    stage = _draw_stage(grid, 6 * time + 24 * SPIN_SECONDS * progress(time, SPIN, SPIN_SECONDS))
    tall = min(max(stage.height // 6, 3), 8)
    between_seats = stage.inset(0, tall)
    sign = 3 if between_seats.height < 22 else 6
    tray = between_seats.part(0, sign, stage.width, between_seats.height - sign)
    if takes_tray(tray, DICE, 1):
        _draw_dice(tray, range(DICE), played, time, style)
        _draw_signs(between_seats.part(0, 0, stage.width, sign), stage.width, sign, played, time)
        pot = stage.width // 2, tall + sign // 2
    else:
        size = die_size(stage.width - _ACROSS, stage.height - 12, _ACROSS, 2)
        row = min(size.height + 1, (stage.height - 4) // 2)
        spare = stage.height - 2 * row
        tall = min(spare // 2, max((spare - 4) * 2 // 5, 3), 9)
        gap = min(spare - 2 * tall, 7)
        middle = stage.middle(_ACROSS * (size.width + size.height // 3), 2 * row + gap)
        for y, dice in (0, range(_ACROSS)), (row + gap, range(_ACROSS, DICE)):
            _draw_dice(
                middle.part(0, y, middle.width, row).without_tray(), dice, played, time, style
            )
        pot = _draw_signs(stage, middle.width, gap, played, time)
    across = SEATS // 2
    width = min(stage.width // across, 44)
    for seat in range(SEATS):
        x = (stage.width - across * width + 1) // 2 + seat % across * width
        y = seat // across * (stage.height - tall)
        draw_plate(stage.part(x, y, width - 1, tall), _plate(played, seat, time))
    for seat, wager in enumerate(played.wagers):
        home = (
            (stage.width + (2 * (seat % across) + 1 - across) * width) // 2,
            tall if seat < across else stage.height - tall - 1,
        )
        _draw_flight(stage, home, pot, progress(time, seat * _TO_BET, _FLIGHT), SEAT_COLOURS[seat])
        for chip in range(8 if wager.won else 0):
            share = progress(time, STOP + chip * (_COUNT - _FLIGHT) / 8, _FLIGHT)
            _draw_flight(stage, pot, home, share, palette.GOLD)


def _draw_stage(grid: Grid, phase: float) -> Grid:
    grid.fill(STAGE)
    draw_bulbs(grid, phase, "#ff8fc0")
    return grid.inset(1, 1)


def _draw_dice(grid: Grid, dice: range, played: UltraRound, time: float, style: Style) -> None:
    placed = [w.backing for seat, w in enumerate(played.wagers) if time >= seat * _TO_BET]
    backed = {backing.die for backing in placed}
    if time < SPIN:
        tones = tuple(Tone.CHOSEN if die in backed else Tone.FADED for die in dice)
        toss = Toss.waiting(LETTERS[dice.start : dice.stop], tones)
    else:
        called = {backing.die: Tone.WON for backing in placed if backing.hits(played.faces)}
        toss = Toss(
            played.faces[dice.start : dice.stop],
            tuple(_stops(played)[die] - SPIN for die in dice),
            tuple(called.get(die, Tone.CHOSEN if die in backed else Tone.FADED) for die in dice),
            DICE * played.number + dice.start,
            lined=True,
            shake=_SHAKE,
        )
    rack = draw_toss(
        grid, toss, max(time - SPIN, 0), style=style, caption=3 if grid.height >= 22 else 1
    )
    for place, die in enumerate(dice):
        draw_backers(rack.caption(place), die, placed, printed(STAGE))


def _draw_signs(stage: Grid, dice: int, gap: int, played: UltraRound, time: float) -> Point:
    """The round and the pot: between the rows of dice, or else beside them. Returns the pot."""
    landed = (w.stake for seat, w in enumerate(played.wagers) if time >= seat * _TO_BET + _FLIGHT)
    pot, ink = chips_text(sum(landed)), printed(STAGE)
    fate, colour = "IN THE POT", palette.GOLD
    if time >= STOP:
        fate, colour = ("WON", palette.WIN) if played.winners else ("TO THE HOUSE", palette.LOSS)
    if gap >= 3:
        strip = stage.middle(dice, gap)
        third = strip.width // 3
        draw_banner(strip.inset(third, 0), pot, colour, 2)
        for x, words in (0, f"ROUND {played.number} OF {ROUNDS}"), (strip.width - third, fate):
            draw_banner(strip.part(x, 0, third, gap), words, ink, int(third >= 60))
        return stage.width // 2, stage.height // 2
    side = (stage.width - dice) // 2
    left = stage.part(0, 0, side, stage.height).middle(side, 5)
    left.centre(0, "ROUND", ink)
    draw_banner(left.inset(0, 1), str(played.number), palette.GOLD, 1)
    left.centre(4, f"of {ROUNDS}", ink)
    right = stage.part(stage.width - side, 0, side, stage.height).middle(side, 5)
    box = right.inset(0, 1).box(colour)
    right.centre(0, "POT", ink)
    box.centre(0, pot, colour, bold=True)
    return stage.width - side // 2 - 1, stage.height // 2 - 1


def _plate(played: UltraRound, seat: int, time: float) -> Plate:
    wager, colour = played.wagers[seat], SEAT_COLOURS[seat]
    if time < seat * _TO_BET:
        return Plate(wager.player, colour)
    stack = wager.player.stack - wager.stake
    paid = progress(time, STOP, _COUNT)
    stack += wager.won if paid == 1 else CHIP * between(0, wager.won // CHIP, paid)
    plate = Plate(wager.player._replace(stack=stack), colour, wager.backing, wager.stake)
    if time >= _CHANGE and (newcomer := dict(played.arrivals).get(seat)):
        share = 2 * progress(time, _CHANGE, _SWAP)
        fade = max(1 - 3 * abs(share - 1), 0)
        if share < 1:
            return Plate(wager.after, colour, news=("cashes out", palette.GOLD), faded=fade)
        return Plate(newcomer, colour, news=("sits down", palette.BLUE), faded=fade)
    if time < _stops(played)[wager.backing.die]:
        return plate
    if not wager.won:
        return plate._replace(news=net_span(-wager.stake))
    words = f"wins {chips_text(wager.won)}" if time >= STOP else "called it!"
    return plate._replace(news=(words, palette.WIN), lit=True)


def _draw_flight(stage: Grid, start: Point, end: Point, share: float, colour: Colour) -> None:
    """A chip on its way."""
    if 0 < share < 1:
        x, y = between(start[0], end[0], share), between(2 * start[1], 2 * end[1], share)
        stage.pixels(x - 1, y, [[colour, palette.IVORY, colour], [mix(colour, STAGE, 0.3)] * 3])
