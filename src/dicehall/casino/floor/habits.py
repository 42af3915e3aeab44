"""How traits become decisions: the stake, the bet, the table, and when to go home."""

from bisect import bisect_right
from collections.abc import Sequence
from random import Random
from typing import Any

from dicehall.casino.floor.archetypes import PROFILES, Traits
from dicehall.casino.floor.patrons import Patron
from dicehall.casino.floor.settings import Band, Settings
from dicehall.casino.games.game import BettingPlan, Game
from dicehall.casino.games.money import CHIP, DOLLAR

# The round amounts that people bet in.
STAKES = (
    5 * CHIP,
    *(step * size * CHIP for size in (1, 10, 100, 1000) for step in (10, 15, 25, 40, 50, 75)),
)
# The share of a buy-in on one bet, at no nerve and at the most.
_STAKE_SHARE = (0.008, 0.07)
_MOST_RUNGS_RAISED = 5
_LADDER_SPREAD = 0.7


def between(band: tuple[float, float], trait: int) -> float:
    low, high = band
    return low + (high - low) * trait / 100


def somewhere_in(band: Band, rng: Random) -> int:
    low, high = band
    return low + int(rng.random() * (high - low + 1))


def buy_in(patron: Patron, settings: Settings, rng: Random) -> int:
    """The cash that they bring to the cage, in whole dollars."""
    low, high = settings.buy_in_dollars
    dollars = round(rng.triangular(low, high, between((low, high), patron.traits.nerve)))
    return dollars * DOLLAR * settings.tier(patron.turnover).buy_in_multiple


def set_limits(patron: Patron) -> None:
    """Size the usual stake and both stopping points to the stack in hand."""
    traits, visit, stack = patron.traits, patron.visit, patron.stack.balance
    usual = stack * between(_STAKE_SHARE, traits.nerve)
    visit.rung = max(0, bisect_right(STAKES, usual) - 1)
    visit.stop_loss = int(stack * max(0.0, between((-0.4, 0.5), traits.discipline)))
    visit.win_goal = int(stack * between((6.0, 1.6), traits.discipline))


def progression(patron: Patron, least: int, greatest: int) -> tuple[int, tuple[int, ...]]:
    """Which way a streak must run for them to raise (1, -1 or 0), and the stake at each length."""
    direction, rung = PROFILES[patron.archetype].raises_on, patron.visit.rung
    reach = round(between((_MOST_RUNGS_RAISED, 0), patron.traits.discipline)) if direction else 0
    stakes = STAKES[rung : rung + reach + 1]
    return direction, tuple([max(least, min(stake, greatest)) for stake in stakes])


def choose_plan(traits: Traits, offered: Sequence[BettingPlan], rng: Random) -> BettingPlan:
    careless = rng.random() * 70 > traits.read
    plans = [plan for plan in offered if plan.careless == careless] or offered
    reach = traits.appetite / 100 + (rng.random() - 0.5) * _LADDER_SPREAD
    return plans[min(len(plans) - 1, max(0, int(reach * len(plans))))]


def rounds_on_a_plan(traits: Traits, rng: Random) -> int:
    return 3 + int(rng.random() * between((8, 40), traits.discipline))


def liking(traits: Traits, game: Game[Any], demand: float, hold: float) -> float:
    """How much a game draws somebody, where 1 is indifference. `hold` is what it has kept."""
    read = traits.read / 100
    crowd = demand ** (1 - 0.7 * read)
    value = 1 - read * max(0.0, min(hold, 0.12)) * 5
    # Somebody with an appetite wants a long ladder of bets to climb.
    ladder = min(len(game.plans), 7) / 7
    return float(crowd * value * (1.25 - abs(ladder - traits.appetite / 100) / 2))


def buys_in_again(patron: Patron, settings: Settings, rng: Random) -> bool:
    tempted = rng.random() * 85 > patron.traits.discipline
    return tempted and patron.visit.rebuys < settings.most_rebuys


def tournament_stake(traits: Traits, stack: int, least: int) -> int:
    return max(least, int(stack * between((0.02, 0.14), traits.nerve)))
