"""The coach goes through a run, and parts what its decisions cost from its luck."""

from collections.abc import Sequence
from typing import NamedTuple

from dicehall.casino.audit.returns import true_return
from dicehall.casino.daily.run import DEAL, Leg, Run, legs_on
from dicehall.casino.games.money import CHIP
from dicehall.casino.games.perfect.advisers import adviser

# Skill is this less what the mistakes cost.
PERFECT = 100 * CHIP


class Score(NamedTuple):
    """At a table or at all three. `net` is perfect play's average, less `cost`, plus `luck`."""

    decisions: int
    mistakes: int
    cost: int
    luck: int
    net: int

    @classmethod
    def total(cls, scores: Sequence["Score"]) -> "Score":
        return cls(*map(sum, zip(*scores, strict=True)))

    @property
    def skill(self) -> int:
        return max(PERFECT - self.cost, 0)

    @property
    def skill_text(self) -> str:
        """Rounded down, so that only a run with no mistake shows 100."""
        return f"{self.skill // 10 / 10:g}"


class Slip(NamedTuple):
    """A mistake, and how many of the run's moves came before it."""

    after: int
    situation: str
    played: str
    better: str
    cost: int


class Review(NamedTuple):
    # For each table in turn.
    scores: list[Score]
    slips: list[Slip]


def review(finished: Run) -> Review:
    run, legs = Run(finished.day, finished.name), legs_on(finished.day)
    costs: dict[Leg, list[int]] = {leg: [] for leg in legs}
    expected = dict.fromkeys(legs, 0.0)
    slips = []
    for after, move in enumerate(finished.moves):
        if move == DEAL:
            run.deal()
            expected[run.leg] += _expected(run)
            continue
        leg, advice = run.leg, adviser(run.leg.game).advise(run.played)
        choice = advice.choice(run.action(move))
        if choice is not None and len(advice.choices) > 1:
            cost = round(leg.chips(advice.best.worth) - leg.chips(choice.worth))
            costs[leg].append(cost)
            if cost:
                slips.append(Slip(after, advice.situation, choice.label, advice.best.label, cost))
        run.replay(move)

    def score(leg: Leg) -> Score:
        rounds = zip(run.plan, run.rounds, strict=True)
        net, cost = sum(leg.net(played) for its, played in rounds if its is leg), sum(costs[leg])
        luck = net - round(expected[leg]) + cost
        return Score(len(costs[leg]), sum(map(bool, costs[leg])), cost, luck, net)

    return Review(list(map(score, legs)), slips)


def _expected(run: Run) -> float:
    """What perfect play wins from the round just begun, before any card or die is seen."""
    leg, bet = run.leg, run.played.bets[0]
    if bet.stake:
        return bet.stake * (true_return(leg.game, bet.kind) - 1)
    return leg.chips(adviser(leg.game).advise(run.played).best.worth)
