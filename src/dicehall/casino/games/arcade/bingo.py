"""75-ball bingo, paid on how soon the first line comes. Cells run 0 to 24, row by row."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from random import Random
from typing import NamedTuple

from dicehall.casino.games.arcade.hopper import draw_distinct
from dicehall.casino.games.game import BetKind, BettingPlan, DrawGame, Room, Rules, Wager
from dicehall.casino.games.money import multiplier_text, times
from dicehall.casino.games.round import Bet, DrawnRound

BALLS = 75
SIDE = 5
FREE = 12
LETTERS = "BINGO"
PER_COLUMN = BALLS // SIDE
LINES = (
    *(tuple(range(row * SIDE, (row + 1) * SIDE)) for row in range(SIDE)),
    *(tuple(range(column, SIDE * SIDE, SIDE)) for column in range(SIDE)),
    (0, 6, 12, 18, 24),
    (4, 8, 12, 16, 20),
)
_LINE_GETTERS = tuple(itemgetter(*line) for line in LINES)

# By the last ball on which the first line earns the prize.
PAYS = {15: 3_000, 20: 1_000, 25: 400, 30: 200, 40: 100}
CALLED = max(PAYS)


class Calling(NamedTuple):
    """Only the turn on which each cell is marked matters, so only that is drawn.

    The numbers on the card and the balls that miss it are filled in when someone looks.
    """

    marked_on: tuple[int, ...]
    first_line: int
    numbering: int
    # At a table of several cards the balls are drawn first, and this is their order.
    balls: tuple[int, ...] = ()

    @classmethod
    def marking(
        cls, marked_on: tuple[int, ...], numbering: int, balls: tuple[int, ...] = ()
    ) -> "Calling":
        first_line = min([max(line(marked_on)) for line in _LINE_GETTERS])
        return cls(marked_on, first_line, numbering, balls)

    def lines(self) -> tuple[tuple[int, ...], ...]:
        """The lines that the ball numbered `first_line` completes."""
        return tuple(
            line for line in LINES if max(self.marked_on[cell] for cell in line) == self.first_line
        )

    def card(self) -> tuple[int, ...]:
        """The number in each cell, and 0 in the free one."""
        if self.balls:
            return tuple(self.balls[turn - 1] if turn else 0 for turn in self.marked_on)
        return tuple(_card(Random(self.numbering)))

    def calls(self) -> tuple[int, ...]:
        """All the balls, in the order that they would come out."""
        if self.balls:
            return self.balls
        card = self.card()
        on_card = dict(zip(self.marked_on, card, strict=True))
        misses = [ball for ball in range(1, BALLS + 1) if ball not in card]
        Random(self.numbering + 1).shuffle(misses)
        return tuple(on_card.get(turn) or misses.pop() for turn in range(1, BALLS + 1))


def _card(rng: Random) -> list[int]:
    card = [0] * SIDE * SIDE
    for column in range(SIDE):
        lowest = column * PER_COLUMN
        card[column::SIDE] = [lowest + each for each in draw_distinct(SIDE, PER_COLUMN, rng)]
    card[FREE] = 0
    return card


def letter(ball: int) -> str:
    return LETTERS[(ball - 1) // PER_COLUMN]


class Bingo(DrawGame[Calling]):
    key = "bingo"
    title = "Bingo"
    room = Room.ARCADE
    blurb = "The sooner your first line, the more it pays"
    dice_arena_key = "bingo"
    kinds = (BetKind("card", "A card"),)
    plans = (BettingPlan("card"),)

    def __init__(self, pays: Mapping[int, int] = PAYS) -> None:
        self.pays = pays

    def draw(self, rng: Random) -> Calling:
        turns = draw_distinct(SIDE * SIDE - 1, BALLS, rng)
        return Calling.marking((*turns[:FREE], 0, *turns[FREE:]), rng.getrandbits(32))

    def play_table(self, wagers: Sequence[Wager], rng: Random) -> list[DrawnRound[Calling]]:
        """One caller, and a card each."""
        balls = tuple(sorted(range(1, BALLS + 1), key=lambda _: rng.random()))
        turns = {ball: turn for turn, ball in enumerate((0, *balls))}
        rounds = []
        for plan, stake, _ in wagers:
            calling = Calling.marking(tuple([turns[ball] for ball in _card(rng)]), 0, balls)
            rounds.append(self.settle((plan.place(stake, rng),), calling))
        return rounds

    def multiplier(self, first_line: int) -> int:
        for last_ball, multiplier in self.pays.items():
            if first_line <= last_ball:
                return multiplier
        return 0

    def pay(self, bet: Bet, outcome: Calling) -> int:
        return times(bet.stake, self.multiplier(outcome.first_line))

    def rules(self) -> Rules:
        return Rules(
            (
                f"You get a card of {SIDE} by {SIDE} with a free centre. Up to {max(self.pays)} "
                f"of the {BALLS} balls are called, and your card is marked for you.",
                f"Any of the {len(LINES)} rows, columns and diagonals is a line. The first line "
                "ends the game, and pays by how few balls it took. The prizes include your stake.",
            ),
            (
                ("First line", "Pays"),
                *((f"By ball {ball}", multiplier_text(pays)) for ball, pays in self.pays.items()),
            ),
        )
