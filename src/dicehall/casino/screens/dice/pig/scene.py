"""A game of Pig as a picture: the dice and the turn on the cloth, and the race under it."""

from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from dicehall.casino.games.dice.pig import PigRound, Turn
from dicehall.casino.games.dice.pig_dice import Mishap, is_double, mishap, points
from dicehall.casino.games.dice.throws import Pips
from dicehall.casino.screens.dice import noises
from dicehall.casino.screens.dice.lights import SEAT_COLOURS, draw_confetti
from dicehall.casino.screens.dice.pig.track import Lane, draw_track
from dicehall.casino.screens.dice.throwing import draw_toss, takes_tray
from dicehall.casino.screens.dice.timeline import Timeline
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.dice import TUMBLE_SECONDS, die_size
from dicehall.casino.screens.kit.art.felt import draw_felt, printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Grid, Span, fit, wrap
from dicehall.casino.screens.kit.motion import ease_out, progress
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.casino.screens.kit.toss import Tone, Toss
from dicehall.tui import palette


class Step(Enum):
    OPEN = "open"
    ROLL = "roll"
    BANK = "bank"
    BUST = "bust"
    WIPE = "wipe"
    WIN = "win"


_RUN = 0.3
_SECONDS = {
    Step.OPEN: 0.0,
    Step.ROLL: TUMBLE_SECONDS + _RUN,
    Step.BANK: 0.8,
    Step.BUST: 0.8,
    Step.WIPE: 1.6,
    Step.WIN: 2.2,
}
_WORDS = {
    Step.BANK: ("Banked", palette.WIN),
    Step.BUST: ("Bust!", palette.LOSS),
    Step.WIPE: ("Snake eyes!", palette.LOSS),
    Step.WIN: ("Home!", palette.WIN),
}


class Beat(NamedTuple):
    step: Step
    # Counts the turns that came before.
    turn: int
    seat: int
    scores: tuple[int, ...]
    rolls: tuple[Pips, ...] = ()


def _ending(turn: Turn, target: int) -> Step:
    if lost := mishap(turn.rolls[-1]):
        return Step.WIPE if lost is Mishap.WIPE else Step.BUST
    return Step.WIN if turn.after >= target else Step.BANK


def _timeline(played: PigRound) -> Timeline[Beat]:
    return _built(played, len(played.turns), len(played.rolls))


@lru_cache(maxsize=8)
def _built(played: PigRound, turns: int, rolls: int) -> Timeline[Beat]:
    timeline, scores = Timeline[Beat](), [0] * len(played.scores)

    def add(step: Step, number: int, seat: int, rolled: Iterable[Pips] = ()) -> None:
        timeline.add(_SECONDS[step], Beat(step, number, seat, tuple(scores), tuple(rolled)))

    add(Step.OPEN, 0, played.setup.first)
    for number, turn in enumerate(played.turns):
        for count in range(len(turn.rolls)):
            add(Step.ROLL, number, turn.seat, turn.rolls[: count + 1])
        add(_ending(turn, played.setup.target), number, turn.seat, turn.rolls)
        scores[turn.seat] = turn.after
    for count in range(rolls):
        add(Step.ROLL, turns, played.mover, played.rolls[: count + 1])
    return timeline


class PigScene(Scene[PigRound]):
    cloth = palette.FELT

    def duration(self, played: PigRound) -> float:
        return _timeline(played).end

    def verdict(self, played: PigRound) -> str:
        seats = played.setup.seats
        if played.winner is None:
            return "The game was conceded"
        best, second = sorted(played.scores, reverse=True)[:2]
        return f"{fit(seats[played.winner].name, 24)} wins, {best} to {second}"

    def cues(self, played: PigRound) -> Iterable[Cue]:
        endings = {Step.BANK: sounds.chips, Step.BUST: noises.oink, Step.WIPE: noises.hiss}
        for start, beat in _timeline(played):
            if beat.step is Step.ROLL:
                yield start, sounds.rattle
                if points(beat.rolls[-1]):
                    yield start + TUMBLE_SECONDS, sounds.note(min(2 * len(beat.rolls), 24) - 7)
            elif beat.step in endings:
                # Just after the start, which the beat before may have come to rest on.
                yield start + 0.01, endings[beat.step]

    def draw(self, grid: Grid, played: PigRound | None, time: float) -> None:
        if played is None:
            draw_toss(draw_felt(grid, self.cloth), Toss.waiting("?"), 0, style=self.style)
            return
        beat, elapsed = _timeline(played).at(time)
        setup = played.setup
        least = 12 if grid.height < 34 else 17
        rows = min(max((grid.height - least) // len(setup.seats), 1), 10)
        felt = grid.height - rows * len(setup.seats)
        cloth = draw_felt(grid.part(0, 0, grid.width, felt), self.cloth)
        size = die_size(cloth.width - 36, cloth.height, setup.dice)
        side = min((cloth.width - size.width * setup.dice - 2) // 2, 44)
        beside_tray = min(max(cloth.width // 5, 20), 36)
        if takes_tray(cloth.inset(beside_tray, 0), setup.dice):
            side = beside_tray
        else:
            cloth = cloth.middle(2 * side + size.width * setup.dice + 16, cloth.height)
        thrown = elapsed if beat.step is Step.ROLL else TUMBLE_SECONDS
        draw_toss(cloth.inset(side, 0), _toss(beat, setup.dice), thrown, style=self.style)
        _draw_log(cloth.part(1, 0, min(side - 2, 28), cloth.height), played, beat, elapsed)
        _draw_turn(cloth.part(cloth.width - side, 0, side, cloth.height), played, beat, elapsed)
        track = grid.part(0, felt, grid.width, grid.height - felt)
        draw_track(track, _lanes(played, beat, elapsed), setup.target)
        if beat.step is Step.WIN:
            draw_confetti(grid, progress(elapsed, 0, _SECONDS[Step.WIN]))


def _toss(beat: Beat, dice: int) -> Toss:
    if not beat.rolls:
        return Toss.waiting("?" * dice)
    faces = beat.rolls[-1]
    lucky = Tone.WON if is_double(faces) else Tone.PLAIN
    tones = tuple(Tone.LOST if face == 1 else lucky for face in faces)
    return Toss(faces, (TUMBLE_SECONDS,) * dice, tones, 50 * beat.turn + len(beat.rolls))


def _shown_rolls(beat: Beat, elapsed: float) -> tuple[Pips, ...]:
    tumbling = beat.step is Step.ROLL and progress(elapsed, 0, TUMBLE_SECONDS) < 1
    return beat.rolls[:-1] if tumbling else beat.rolls


def _is_over(beat: Beat, elapsed: float) -> bool:
    """Whether the turn has ended and passed to the next seat."""
    return beat.step in _WORDS and progress(elapsed, 0, _SECONDS[beat.step]) == 1


def _mover(played: PigRound, beat: Beat, elapsed: float) -> int:
    passed = _is_over(beat, elapsed) and beat.step is not Step.WIN
    return (beat.seat + passed) % len(beat.scores)


def _lanes(played: PigRound, beat: Beat, elapsed: float) -> list[Lane]:
    flag = pig = float(beat.scores[beat.seat])
    if beat.step is Step.ROLL:
        run = progress(elapsed, TUMBLE_SECONDS, _RUN)
        pig += sum(map(points, beat.rolls[:-1])) + run * points(beat.rolls[-1])
    elif beat.rolls:
        after = played.turns[beat.turn].after
        share = ease_out(progress(elapsed, 0, min(_SECONDS[beat.step], 1.2) - 0.2))
        pig += sum(map(points, beat.rolls))
        flag, pig = flag + (after - flag) * share, pig + (after - pig) * share
    mover, seats = _mover(played, beat, elapsed), played.setup.seats
    lanes = [Lane(seats[at], score, score, at == mover) for at, score in enumerate(beat.scores)]
    lanes[beat.seat] = lanes[beat.seat]._replace(flag=flag, pig=pig)
    return lanes


def _draw_turn(grid: Grid, played: PigRound, beat: Beat, elapsed: float) -> None:
    mover, rolls = _mover(played, beat, elapsed), _shown_rolls(beat, elapsed)
    words, ink = _WORDS.get(beat.step, ("at risk", palette.GOLD))
    if mover != beat.seat or beat.step is Step.OPEN:
        rolls, words, ink = (), "to roll", printed()
    grid = grid.middle(grid.width, 15)
    figure = min(grid.height - 5, 9)
    name = fit(played.setup.seats[mover].name, grid.width - 2)
    grid.centre(1, name, SEAT_COLOURS[mover], bold=True)
    draw_banner(grid.part(1, 2, grid.width - 2, figure), str(sum(map(points, rolls))), ink)
    grid.centre(2 + figure, words, ink, bold=True)
    trail = " ".join("+".join(map(str, faces)) for faces in rolls)
    for y, line in enumerate(wrap(trail, grid.width - 2)[-2:], 3 + figure):
        grid.centre(y, line)


def _draw_log(grid: Grid, played: PigRound, beat: Beat, elapsed: float) -> None:
    grid = grid.middle(grid.width, 15)
    grid.text(1, 1, f"FIRST TO {played.setup.target}", printed(), bold=True)
    count = beat.turn + _is_over(beat, elapsed)
    shown = played.turns[max(count - (grid.height - 4), 0) : count]
    for y, turn in enumerate(shown, 3):
        text, ink = _summary(turn, played.setup.target)
        name = fit(played.setup.seats[turn.seat].name, grid.width - 7)
        grid.text(1, y, name, SEAT_COLOURS[turn.seat])
        grid.right(grid.width, y, text, ink, bold=True)


def _summary(turn: Turn, target: int) -> Span:
    step = _ending(turn, target)
    if step in (Step.BUST, Step.WIPE):
        return "bust" if step is Step.BUST else "wiped", palette.LOSS
    return f"+{turn.after - turn.before}", palette.IVORY
