"""Luck Bet as a picture: the jackpot's sign, eight lettered dice, and a box for each player."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from dicehall.casino.games.dice.luck_bet import (
    DICE,
    SWEEP,
    LuckBetRound,
    Remedy,
    Settlement,
    sweeps,
)
from dicehall.casino.games.dice.throws import LETTERS, Backing, Pips
from dicehall.casino.games.money import chips_text, odds_text, times
from dicehall.casino.games.round import Bet
from dicehall.casino.screens.dice.lights import SEAT_COLOURS, draw_bulbs, draw_confetti
from dicehall.casino.screens.dice.rack import draw_backers
from dicehall.casino.screens.dice.throwing import draw_toss, takes_tray
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.dice import SMALL, draw_die
from dicehall.casino.screens.kit.art.felt import BLACK, draw_chips, draw_felt, draw_plaque, printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, Span, fit, mix
from dicehall.casino.screens.kit.motion import between, progress
from dicehall.casino.screens.kit.scene import Cue, Scene, net_colour
from dicehall.casino.screens.kit.toss import Tone, Toss
from dicehall.tui import palette

_COUNT_UP, _SWEEP = 0.5, 2.2


class Board(NamedTuple):
    """What stands on the table apart from the dice."""

    bets: Sequence[Bet]
    names: Sequence[str]
    jackpot: int
    tallies: Sequence[int] = ()
    # The seat whose bet the keys change.
    cursor: int | None = None
    # Lines for the right of the sign.
    notes: Sequence[Span] = ()
    back: Callable[[int], object] | None = None


class LuckBetScene(Scene[LuckBetRound]):
    cloth = "#6e1a28"
    roll_seconds = 1.9
    names: Sequence[str] = ("Seat 1", "Seat 2", "Seat 3")

    def duration(self, played: LuckBetRound) -> float:
        swept = any(each.swept for each in played.settlements)
        return self._rolled(played) + (_SWEEP if swept else _COUNT_UP) * played.finished

    def verdict(self, played: LuckBetRound) -> str:
        if any(each.swept for each in played.settlements):
            return "The jackpot is swept!"
        hits = sum(each.hit for each in played.settlements)
        if len(played.bets) > 1:
            return ("No hits", "One hit", "Two hits", "Three hits")[hits]
        die = played.bets[0].pick.die
        return f"Die {LETTERS[die]} shows {played.rolls[-1][die]}: {'a hit' if hits else 'a miss'}"

    def bet_name(self, bet: Bet) -> str:
        return str(bet.pick)

    def cues(self, played: LuckBetRound) -> Iterable[Cue]:
        for number in range(len(played.rolls)):
            yield from ((number * self.roll_seconds + at, cue) for at, cue in self.roll_cues())
        if any(each.swept for each in played.settlements):
            yield self._rolled(played), sounds.big_win

    def roll_cues(self) -> Iterable[Cue]:
        return [(0, sounds.rattle), (self.roll_seconds, sounds.knock)]

    def timed(self, toss: Toss) -> Toss:
        """The dice take their places from A to H."""
        return toss._replace(
            stops=tuple(self.roll_seconds - 0.03 * (DICE - 1 - place) for place in range(DICE))
        )

    def draw_left(self, grid: Grid, board: Board, rolling: float | None) -> None:
        """Beside the sign. `rolling` is the seconds into a roll, during one."""
        kind = board.bets[0].kind if board.bets else "die"
        hit = f"{'VIP' if kind == 'vip' else 'A'} hit wins {odds_text(self.game.pays[kind])}"
        ink = printed(self.cloth)
        _draw_lines(grid, [(hit, ink), (f"{SWEEP} alike sweeps", ink), ("the jackpot", ink)])

    def draw(
        self, grid: Grid, played: LuckBetRound | None, time: float, board: Board | None = None
    ) -> None:
        board = board or Board(played.bets if played else (), self.names, 0)
        cloth = draw_felt(grid, self.cloth)
        tall = 22 if cloth.width < 148 and cloth.height >= 32 else 6
        tall = 12 if cloth.width >= 148 and cloth.height >= 24 else tall
        spare = cloth.height - tall
        top, foot = min(spare * 9 // 20, 11), min(spare - spare * 9 // 20, 15)
        slim = min(max(cloth.height // 5, 5), 8), min(max(cloth.height // 4, 5), 10)
        if takes_tray(cloth.part(0, 0, cloth.width, cloth.height - sum(slim)), DICE, 1):
            (top, foot), spare = slim, 0
        head = cloth.part(0, spare // 30, cloth.width, top)
        dice = cloth.part(0, top, cloth.width, cloth.height - top - foot)
        rolling, paying = None, 0.0
        if played is not None:
            if progress(time, 0, self._rolled(played)) < 1:
                rolling = time % self.roll_seconds
            elif played.finished:
                paying = progress(time, self._rolled(played), _COUNT_UP)
            board = board._replace(jackpot=between(played.carried, played.jackpot, paying))
        self._draw_head(head, board, time, rolling)
        self._draw_dice(dice, board, played, time)
        seats = cloth.part(0, cloth.height - foot, cloth.width, foot)
        width = min(seats.width // max(len(board.bets), 2), 50)
        seats = seats.middle(width * len(board.bets), min(foot, 13))
        for seat in range(len(board.bets)):
            box = seats.part(seat * width, 0, width, seats.height)
            settled = played.settlements[seat] if played and paying else None
            self._draw_seat(box, board, seat, settled)
        if played and any(each.swept for each in played.settlements):
            draw_confetti(grid, progress(time, self._rolled(played), _SWEEP))

    def _rolled(self, played: LuckBetRound) -> float:
        return len(played.rolls) * self.roll_seconds

    def _draw_head(self, grid: Grid, board: Board, time: float, rolling: float | None) -> None:
        side = grid.width // 4
        sign = grid.inset(side, 0)
        amount = chips_text(board.jackpot)
        if grid.height < 5:
            draw_plaque(sign, sign.width // 2, grid.height // 2, f"JACKPOT {amount}", palette.GOLD)
        else:
            sign.fill(BLACK)
            draw_bulbs(sign, 18 * time)
            sign.centre(0, " JACKPOT ", palette.GOLD, bold=True)
            draw_banner(sign.inset(2, 1), amount, palette.GOLD)
        self.draw_left(grid.part(1, 0, side - 2, grid.height), board, rolling)
        _draw_lines(grid.part(grid.width - side, 0, side, grid.height), board.notes)

    def _draw_dice(
        self, grid: Grid, board: Board, played: LuckBetRound | None, time: float
    ) -> None:
        calls = [bet.pick for bet in board.bets]
        bodies: list[Colour | None] = []
        if played is None:
            seats = {call.die: SEAT_COLOURS[seat] for seat, call in reversed([*enumerate(calls)])}
            bodies = [seats.get(place) for place in range(DICE)]
            tones = tuple(Tone.CHOSEN if body else Tone.PLAIN for body in bodies)
            toss = Toss.waiting(LETTERS[:DICE], tones)
        else:
            number = min(int(time / self.roll_seconds), len(played.rolls) - 1)
            toss, time = self._toss(played, number, calls), time - number * self.roll_seconds
        caption = 3 if grid.height >= 19 and takes_tray(grid, DICE, 3) else 1
        rack = draw_toss(
            grid, toss, time, style=self.style, caption=caption, shapes=(8, 4), bodies=bodies
        )
        for place in range(DICE):
            draw_backers(rack.caption(place), place, calls, printed(self.cloth))
            if board.back:
                rack.die(place).on_click(partial(board.back, place))

    def _toss(self, played: LuckBetRound, number: int, calls: Sequence[Backing]) -> Toss:
        """Only the first seat has a second roll, and a charm throws only its die."""
        faces = played.rolls[number]
        tones = tuple(_tone(place, faces, calls[:1] if number else calls) for place in range(DICE))
        toss = self.timed(Toss(faces, (), tones, sum(faces) + number, lined=True))
        if number and Remedy.CHARM in played.used:
            stops = tuple(self.roll_seconds * (place == calls[0].die) for place in range(DICE))
            return toss._replace(stops=stops)
        return toss

    def _draw_seat(self, box: Grid, board: Board, seat: int, settled: Settlement | None) -> None:
        bet, colour = board.bets[seat], SEAT_COLOURS[seat]
        chosen = board.cursor in (None, seat)
        edge = colour if chosen else mix(colour, self.cloth, 0.6)
        inside = box.box(edge, mix(self.cloth, palette.NIGHT, 0.45))
        name = fit(board.names[seat], box.width - 8)
        box.centre(0, f" {name} ", *((BLACK, colour) if chosen else (colour,)), bold=True)
        if board.tallies:
            tally = board.tallies[seat]
            words = f" tally {chips_text(tally, signed=True)} "
            box.centre(box.height - 1, words, net_colour(tally))
        if inside.height >= SMALL.height and inside.width >= 34:
            draw_die(
                inside, 1, (inside.height - SMALL.height) // 2, bet.pick.face, SMALL, body=colour
            )
            chips = 12 if inside.width >= 44 else 0
            stack = inside.part(inside.width - chips, 0, chips, inside.height).middle(chips, 7)
            draw_chips(stack, (settled.returned if settled else bet.stake) * bool(chips))
            inside = inside.part(10, 0, inside.width - 10 - chips, inside.height)
        call = f"{chips_text(bet.stake)} on {LETTERS[bet.pick.die]} to show {bet.pick.face}"
        _draw_lines(inside, [(call, palette.IVORY), *self._outcome(bet, settled)], bold=True)

    def _outcome(self, bet: Bet, settled: Settlement | None) -> list[Span]:
        blank = ("", palette.IVORY)
        if settled is None:
            win = times(bet.stake, self.game.pays[bet.kind]) - bet.stake
            return [(f"to win {chips_text(win)}", palette.MUTED), blank]
        net = chips_text(settled.paid - bet.stake, signed=True)
        if settled.hit:
            swept = (f"JACKPOT +{chips_text(settled.swept)}", palette.GOLD)
            return [(f"Hit {net}", palette.WIN), swept if settled.swept else blank]
        raked = (f"{chips_text(settled.raked)} to the jackpot", palette.MUTED)
        return [(f"{'Insured' if settled.paid else 'Miss'} {net}", palette.LOSS), raked]


def _tone(place: int, faces: Pips, calls: Sequence[Backing]) -> Tone:
    if any(sweeps(call, faces) and call.face == faces[place] for call in calls):
        return Tone.WON
    backers = [call for call in calls if call.die == place]
    if not backers:
        return Tone.PLAIN
    return Tone.WON if any(call.hits(faces) for call in backers) else Tone.LOST


def _draw_lines(grid: Grid, lines: Sequence[Span], *, bold: bool = False) -> None:
    lines = lines[: grid.height]
    for y, (text, ink) in enumerate(lines, (grid.height - len(lines) + 1) // 2):
        grid.centre(y, fit(text, grid.width), ink, bold=bold)
