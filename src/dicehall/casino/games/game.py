"""What a game says about itself, and how it is played with nobody at the keys."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from dicehall.casino.games.money import CHIP
from dicehall.casino.games.round import UNLIMITED, Bet, DrawnRound, OutcomeT, Round

RoundT = TypeVar("RoundT", bound=Round[Any])


class Room(Enum):
    DICE = "Dice tables"
    CARDS = "Card tables"
    WHEELS = "The wheels"
    ARCADE = "The arcade"


class BetKind(NamedTuple):
    # Saves and the audit's output hold the name, so it never changes.
    name: str
    label: str


class BettingPlan(NamedTuple):
    """A way to play unattended: a kind of bet and a named, cheap strategy."""

    bet: str
    strategy: str = "no decisions"
    pick: Callable[[Random], Any] | None = None
    choose: Callable[[Any, Random], Any] | None = None
    # Plays the same bet worse than another plan does, as a beginner might.
    careless: bool = False

    def place(self, stake: int, rng: Random) -> Bet:
        return Bet(self.bet, stake, self.pick(rng) if self.pick else None)

    def play_out(self, played: RoundT, rng: Random) -> RoundT:
        choose = self.choose
        if choose is None:
            played.leave()
        else:
            while not played.finished:
                played.act(choose(played, rng))
        return played


# A plan, its stake, and what is left in the stack for a double or a raise.
Wager = tuple[BettingPlan, int, int]


class Rules(NamedTuple):
    paragraphs: tuple[str, ...]
    # The first row is the heading.
    paytable: tuple[tuple[str, ...], ...] = ()


class Attraction(ABC):
    """Anything with a line in a room's menu."""

    key: str
    title: str
    room: Room
    blurb: str
    # The name that a Dice Arena save files this game's stats under.
    dice_arena_key: str | None = None

    @abstractmethod
    def rules(self) -> Rules:
        """The rules page, with every figure taken from the paytable in use."""


class Game(Attraction, Generic[RoundT]):
    """Stateless, so one instance serves every table and thread."""

    kinds: tuple[BetKind, ...]
    # From the safest to the longest shot.
    plans: tuple[BettingPlan, ...]

    on_floor = True
    # Every bet at a floor table is settled against one outcome. Only a DrawGame can be.
    shared = False
    # On the floor it is a bank of machines, and each seat has one to itself.
    machines = False
    # The most that a round can come to stake, in opening stakes.
    cover = 1
    least_stake = CHIP
    greatest_stake = UNLIMITED

    @abstractmethod
    def start(self, bets: tuple[Bet, ...], rng: Random, spare: int = UNLIMITED) -> RoundT:
        """Open a round. `spare` is what the player holds beyond the bets."""

    def play(self, plan: BettingPlan, stake: int, rng: Random, spare: int = UNLIMITED) -> RoundT:
        """Play a whole round by `plan`."""
        return plan.play_out(self.start((plan.place(stake, rng),), rng, spare), rng)

    def play_table(self, wagers: Sequence[Wager], rng: Random) -> list[RoundT]:
        """A finished round for each seat of a floor table. This is the way of `machines`."""
        return [self.play(plan, stake, rng, spare) for plan, stake, spare in wagers]

    def plans_at(self, table: int) -> Sequence[BettingPlan]:
        """Those that the rules of the floor table with this number allow."""
        return self.plans

    def label(self, kind: str) -> str:
        return next((each.label for each in self.kinds if each.name == kind), kind)


class DrawGame(Game[DrawnRound[OutcomeT]]):
    """A game decided by one draw, which any number of bets can be settled against."""

    @abstractmethod
    def draw(self, rng: Random) -> OutcomeT:
        """An immutable outcome that does not depend on the bets."""

    @abstractmethod
    def pay(self, bet: Bet, outcome: OutcomeT) -> int:
        """What the bet returns, stake included."""

    def outcomes(self) -> Iterable[tuple[OutcomeT, int]] | None:
        """Every outcome with its weight, or None where there are too many to list."""
        return None

    def settle(self, bets: tuple[Bet, ...], outcome: OutcomeT) -> DrawnRound[OutcomeT]:
        return DrawnRound(bets, outcome, tuple([self.pay(bet, outcome) for bet in bets]))

    def start(
        self, bets: tuple[Bet, ...], rng: Random, spare: int = UNLIMITED
    ) -> DrawnRound[OutcomeT]:
        return self.settle(bets, self.draw(rng))

    def play_table(self, wagers: Sequence[Wager], rng: Random) -> list[DrawnRound[OutcomeT]]:
        if not self.shared:
            return super().play_table(wagers, rng)
        outcome = self.draw(rng)
        return [self.settle((plan.place(stake, rng),), outcome) for plan, stake, _ in wagers]


def below(limit: int, rng: Random) -> int:
    """Like `rng.randrange(limit)` in a third of the time, and uniform to one part in 2**53."""
    return int(rng.random() * limit)
