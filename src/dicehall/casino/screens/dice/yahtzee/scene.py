"""A game of Yahtzee as a picture: the card, and five dice on the cloth beside it."""

from collections.abc import Callable, Collection, Iterable
from enum import Enum
from functools import lru_cache, partial
from typing import NamedTuple

from dicehall.casino.games.dice.scorecard import BOXES, Box, Card, is_yahtzee
from dicehall.casino.games.dice.throws import Pips
from dicehall.casino.games.dice.yahtzee import DICE, ROLLS, Throw, YahtzeeRound
from dicehall.casino.screens.dice import noises
from dicehall.casino.screens.dice.lights import SEAT_COLOURS, draw_confetti
from dicehall.casino.screens.dice.throwing import HELD_COLOUR, draw_toss
from dicehall.casino.screens.dice.timeline import Timeline
from dicehall.casino.screens.dice.yahtzee.card import Sheet, card_width, draw_card
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.dice import TUMBLE_SECONDS
from dicehall.casino.screens.kit.art.felt import BLACK, draw_felt, draw_plaque, printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Grid, fit, mix
from dicehall.casino.screens.kit.motion import ease_out, progress
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.casino.screens.kit.toss import LINING_UP, Tone, Toss
from dicehall.tui import palette

CLOTH = "#17496b"
# Rows for two lines of words over two rows of flat dice.
_LEAST_WITH_WORDS = 14
_THROW = TUMBLE_SECONDS + LINING_UP
_PONDER, _WRITE, _CHEER, _COUNT = 0.5, 0.8, 1.8, 1.6


class Step(Enum):
    WAIT = "wait"
    THROW = "throw"
    WRITE = "write"
    CHEER = "cheer"
    COUNT = "count"


class Beat(NamedTuple):
    step: Step
    turn: int
    seat: int
    cards: tuple[Card, ...]
    # Counts the throws of this turn so far, of which `faces` is the last.
    rolls: int = 0
    faces: Pips = ()
    held: Collection[int] = ()


class Hand(NamedTuple):
    """What the person at the keys has picked out, and what a click on a die or a box does."""

    held: Collection[int]
    cursor: Box | None
    toggle: Callable[[int], object] | None
    choose: Callable[[Box], object]
    # Rows at the foot of the picture that the dice must keep out of.
    covered: int = 0


def _timeline(played: YahtzeeRound) -> Timeline[Beat]:
    return _built(played, len(played.turns), len(played.throws))


@lru_cache(maxsize=4)
def _built(played: YahtzeeRound, turns: int, rolls: int) -> Timeline[Beat]:
    timeline, cards = Timeline[Beat](), [Card()] * len(played.seats)

    def add_throws(number: int, seat: int, throws: Iterable[Throw]) -> Beat:
        beat = Beat(Step.WAIT, number, seat, tuple(cards))
        # A bot is seen to pick out its dice; a person has already done so.
        pause = _PONDER if played.seats[seat].skill else 0
        for kept, faces in throws:
            if pause and beat.faces:
                timeline.add(pause, beat._replace(step=Step.WAIT, held=kept))
            beat = beat._replace(step=Step.THROW, rolls=beat.rolls + 1, faces=faces, held=kept)
            timeline.add(_THROW + pause / 2, beat)
            if is_yahtzee(faces):
                timeline.add(_CHEER, beat._replace(step=Step.CHEER))
        return beat

    timeline.add(0, Beat(Step.WAIT, 0, 0, tuple(cards)))
    for number, turn in enumerate(played.turns):
        last = add_throws(number, turn.seat, turn.throws)
        cards[turn.seat] = cards[turn.seat].enter(turn.box, last.faces)
        timeline.add(_WRITE, last._replace(step=Step.WRITE, cards=tuple(cards), held=()))
    add_throws(turns, played.mover, played.throws)
    if cards[-1].complete:
        timeline.add(_COUNT, Beat(Step.COUNT, turns, played.winners[0], tuple(cards)))
    return timeline


class YahtzeeScene(Scene[YahtzeeRound]):
    def duration(self, played: YahtzeeRound) -> float:
        return _timeline(played).end

    def verdict(self, played: YahtzeeRound) -> str:
        winners = played.winners
        if not winners:
            return "The game was conceded"
        top = played.cards[winners[0]].total
        if len(winners) > 1:
            return f"A tie at {top}"
        name = fit(played.seats[winners[0]].name, 24)
        return f"{name} {'wins with' if len(played.seats) > 1 else 'scores'} {top}"

    def cues(self, played: YahtzeeRound) -> Iterable[Cue]:
        heard = {Step.THROW: sounds.rattle, Step.WRITE: noises.pencil, Step.CHEER: sounds.big_win}
        for start, beat in _timeline(played):
            if beat.rolls:
                yield start, heard.get(beat.step, sounds.tick)

    def draw(
        self, grid: Grid, played: YahtzeeRound | None, time: float, hand: Hand | None = None
    ) -> None:
        if played is None:
            draw_felt(grid, CLOTH)
            return
        beat, elapsed = _timeline(played).at(time)
        written = beat.step is Step.WRITE
        done = beat.turn + written
        if written and progress(elapsed, 0, _WRITE) == 1 and not beat.cards[-1].complete:
            beat = Beat(Step.WAIT, done, done % len(played.seats), beat.cards)
        thrown = elapsed if beat.step is Step.THROW else _THROW
        open_ = beat.faces and progress(thrown, 0, _THROW) == 1 and not written
        last = played.turns[done - 1] if done else None
        sheet = Sheet(
            played.seats,
            beat.cards,
            beat.seat,
            beat.cards[beat.seat].entries(beat.faces) if open_ else {},
            last and (last.seat, last.box),
            hand and hand.cursor,
            hand and hand.choose,
        )
        width = card_width(len(played.seats), grid.width)
        cloth, margin = draw_felt(grid, CLOTH), (grid.width - 70) // 30 + (len(played.seats) < 4)
        draw_card(grid.part(2 + margin, 0, width, grid.height), sheet)
        cloth = cloth.part(width + margin, 0, cloth.width - width - margin, cloth.height)
        cloth = cloth.middle(cloth.width, 40)
        if beat.step is Step.COUNT:
            _draw_totals(cloth, played, progress(elapsed, 0, _COUNT))
            return
        covered = hand.covered if hand else 0
        clear = min(cloth.height - 1, grid.height - 1 - covered)
        if covered and clear < _LEAST_WITH_WORDS:
            dice = cloth.part(0, 0, cloth.width, clear)
        else:
            dice = cloth.part(0, 2, cloth.width, clear - 2)
            _draw_words(cloth, played, beat, done)
        self._draw_dice(dice.inset(cloth.width // 45, 0), beat, thrown, hand)
        if beat.step is Step.CHEER:
            draw_confetti(grid, progress(elapsed, 0, _CHEER))

    def _draw_dice(self, grid: Grid, beat: Beat, elapsed: float, hand: Hand | None) -> None:
        held = hand.held if hand else beat.held
        rack = draw_toss(
            grid, _toss(beat, held), elapsed, style=self.style, caption=1, shapes=(5, 3)
        )
        for place in range(DICE if beat.faces else 0):
            kept, caption = place in held, rack.caption(place)
            key = f"{place + 1}" if hand and hand.toggle else ""
            if kept:
                words = f"{key} HELD".strip() if caption.width >= 8 else "HELD"
                draw_plaque(caption, caption.width // 2, 0, words, BLACK, HELD_COLOUR)
            else:
                caption.centre(0, key and f"[{key}]", printed(CLOTH), bold=True)
            if hand and hand.toggle:
                rack.die(place).on_click(partial(hand.toggle, place))


def _toss(beat: Beat, held: Collection[int]) -> Toss:
    if not beat.faces:
        return Toss.waiting("?" * DICE)._replace(aside=True)
    tones = tuple(Tone.HELD if place in held else Tone.PLAIN for place in range(DICE))
    thrown = [beat.step is Step.THROW and place not in beat.held for place in range(DICE)]
    return Toss(
        beat.faces,
        tuple(_THROW * each for each in thrown),
        (Tone.WON,) * DICE if beat.step is Step.CHEER else tones,
        ROLLS * beat.turn + beat.rolls,
        lined=True,
        aside=True,
    )


def _draw_totals(cloth: Grid, played: YahtzeeRound, share: float) -> None:
    """A column for each player, which climbs to their total."""
    top, count = max(*(card.total for card in played.cards), 1), len(played.seats)
    width = min((cloth.width - 2) // count, 28)
    podium = cloth.middle(width * count, cloth.height - 1)
    figure = 6 if width >= 24 and podium.height >= 28 else 3
    for at, (seat, card) in enumerate(zip(played.seats, played.cards, strict=True)):
        column = podium.part(at * width, 0, width, podium.height)
        reached = min(round(top * ease_out(share)), card.total)
        y = column.height - 1 - round((column.height - figure - 3) * reached / top)
        won = share == 1 and at in played.winners and count > 1
        body = mix(SEAT_COLOURS[at], CLOTH, 0.4 * (share == 1 and at not in played.winners))
        column.part(1, y, width - 2, column.height - y).fill(body)
        column.centre(column.height - 1, fit(seat.name, width - 2), BLACK, bold=True)
        ink = palette.GOLD if won else palette.IVORY
        draw_banner(column.part(0, y - figure, width, figure), str(reached), ink)
        column.centre(y - figure - 1, "★ ★ ★" * won, palette.GOLD)


def _draw_words(cloth: Grid, played: YahtzeeRound, beat: Beat, done: int) -> None:
    ink, seats = printed(CLOTH), played.seats
    rolls = " ".join("●" if at < beat.rolls else "○" for at in range(ROLLS))
    name = fit(seats[beat.seat].name, cloth.width - 10)
    cloth.spans(None, 0, [(name, SEAT_COLOURS[beat.seat]), (f"  {rolls}", palette.GOLD)], bold=True)
    if beat.step is Step.CHEER:
        draw_plaque(cloth, cloth.width // 2, 1, "★ YAHTZEE! ★", BLACK, palette.GOLD)
    else:
        cloth.centre(1, f"Round {beat.turn // len(seats) + 1} of {len(BOXES)}", ink)
    if done:
        last = played.turns[done - 1]
        entry = f": {last.box.label} +{last.gained}"
        name = fit(seats[last.seat].name, cloth.width - len(entry))
        cloth.spans(
            None, cloth.height - 1, [(name, SEAT_COLOURS[last.seat]), (entry, palette.IVORY)]
        )
