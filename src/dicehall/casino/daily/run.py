"""One day's run at three tables. It follows from the date and the moves, so only those are saved.

Saved moves are replayed, so the line-up, the seeds and the order of each game's actions must stay.
"""

from collections.abc import Callable, Iterable
from datetime import date
from random import Random
from typing import Any, NamedTuple

from dicehall.casino.games.dice.pig import PigRound, Setup
from dicehall.casino.games.dice.players import Seat, Skill
from dicehall.casino.games.dice.yahtzee import YahtzeeRound
from dicehall.casino.games.money import CHIP
from dicehall.casino.games.registry import GAMES
from dicehall.casino.games.round import Bet, Result, Round

BANKROLL = 500 * CHIP
STAKE = 10 * CHIP
PIG_STAKE, PIG_TARGET = 25 * CHIP, 50
# Perfect play averages 254.59.
YAHTZEE_PAR, YAHTZEE_POINT = 255, CHIP // 2
# Among the moves, the start of the next round. Any other is a place in `Round.actions`.
DEAL = "d"
_SATURDAY = 5


class Leg(NamedTuple):
    """A stay at one table."""

    game: str
    rounds: int
    terms: str
    bet: Callable[[Seat], Bet]
    # From one of the coach's worths to chips, so that the three tables add up.
    chips: Callable[[float], float] = lambda worth: worth
    # What a finished round came to, in the coach's unit.
    worth: Callable[[Any], float] = lambda played: played.net

    def net(self, played: Round[Any]) -> int:
        return round(self.chips(self.worth(played)))


_BLACKJACK = Leg("blackjack", 10, "10 hands from six decks", lambda _: Bet("shoe", STAKE))
_POKER = Leg("video-poker", 6, "6 hands", lambda _: Bet("hand", STAKE))
_PIG = Leg(
    "pig",
    1,
    f"to {PIG_TARGET} against Hard, for {PIG_STAKE // CHIP}",
    lambda seat: Bet("game", 0, Setup((seat, Seat("Ada", Skill.HARD)), PIG_TARGET)),
    lambda chance: PIG_STAKE * (2 * chance - 1),
    lambda played: played.result is Result.WIN,
)
_YAHTZEE = Leg(
    "yahtzee",
    1,
    f"par {YAHTZEE_PAR}, at 2 points a chip",
    lambda seat: Bet("game", 0, (seat,)),
    lambda points: YAHTZEE_POINT * (points - YAHTZEE_PAR),
    lambda played: played.score,
)


def legs_on(day: date) -> tuple[Leg, ...]:
    """The weekend has the longer dice game."""
    return _BLACKJACK, _POKER, _YAHTZEE if day.weekday() >= _SATURDAY else _PIG


class _Dealer(Random):
    """Starts afresh for each turn of Pig and each throw of Yahtzee.

    One player's extra roll then changes none of the later dice that they share with the others.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.played: Round[Any] | None = None
        self._name, self._place = name, ""

    def random(self) -> float:
        played = self.played
        turn = len(played.turns) if isinstance(played, PigRound | YahtzeeRound) else 0
        throw = len(played.throws) if isinstance(played, YahtzeeRound) else 0
        if (place := f"{self._name}/{turn}/{throw}") != self._place:
            self._place = place
            self.seed(place)
        return super().random()


class Run:
    def __init__(self, day: date, name: str, moves: Iterable[str] = ()) -> None:
        """It goes as far through the `moves` as they make sense."""
        self.day, self.name = day, name
        self.moves: list[str] = []
        # The leg of every round that the run has, and the rounds that have been dealt.
        self.plan = [leg for leg in legs_on(day) for _ in range(leg.rounds)]
        self.rounds: list[Round[Any]] = []
        for move in moves:
            if not self.replay(move):
                break

    @property
    def played(self) -> Round[Any]:
        return self.rounds[-1]

    @property
    def leg(self) -> Leg:
        return self.plan[len(self.rounds) - 1]

    @property
    def number(self) -> int:
        """Of the latest round at its table, from 1."""
        return len(self.rounds) - self.plan.index(self.leg)

    @property
    def between_rounds(self) -> bool:
        return not self.rounds or self.played.finished

    @property
    def finished(self) -> bool:
        return len(self.rounds) == len(self.plan) and self.played.finished

    def bankroll(self, *, settled: bool = True) -> int:
        """Unless `settled`, the latest round's stake is still on the table."""
        nets = [
            leg.net(played)
            if played.finished and (settled or played is not self.played)
            else -played.staked
            for leg, played in zip(self.plan, self.rounds, strict=False)
        ]
        return BANKROLL + sum(nets)

    def deal(self) -> None:
        leg = self.plan[len(self.rounds)]
        dealer = _Dealer(f"daily/{self.day}/{len(self.rounds)}")
        dealer.played = GAMES[leg.game].start((leg.bet(Seat(self.name)),), dealer)
        self.rounds.append(dealer.played)
        self.moves.append(DEAL)

    def note(self, action: Any) -> None:
        """Call it just before the round takes the action."""
        self.moves.append(str(self.played.actions().index(action)))

    def action(self, move: str) -> Any:
        """What a saved move means now, or None."""
        actions = self.played.actions() if self.rounds else ()
        return {str(place): action for place, action in enumerate(actions)}.get(move)

    def replay(self, move: str) -> bool:
        """Take a saved move, if it is open."""
        action = self.action(move)
        if move == DEAL and self.between_rounds and not self.finished:
            self.deal()
        # A dice game's passive move concedes it, which a run never does.
        elif action is not None and (self.played.staked or action != self.played.passive()):
            self.note(action)
            self.played.act(action)
        else:
            return False
        return True
