"""No archetype bends an outcome: each loses what the auditor says that its bets are worth."""

from collections import defaultdict
from math import sqrt

import pytest

from dicehall.casino.audit.returns import true_return
from dicehall.casino.floor.archetypes import Archetype
from dicehall.casino.floor.clock import HOUR
from dicehall.casino.floor.dealer import Dealer
from dicehall.casino.games.registry import FLOOR_GAMES
from tests.casino.floor.nights import night


@pytest.fixture(scope="module")
def bets():
    """(archetype, game, opening stake, net as the stack felt it, audited return), and the books."""
    placed, settle = [], Dealer._settle

    def watched(dealer, rounds):
        seats, key = dealer.table.seats, dealer.game.key
        stacks = [seat.patron.stack.balance for seat in seats]
        settle(dealer, rounds)
        for seat, played, before in zip(seats, rounds, stacks, strict=True):
            net = seat.patron.stack.balance - before
            price = true_return(key, seat.plan.bet, seat.plan.strategy)
            placed.append((seat.patron.archetype, key, played.bets[0].stake, net, price))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Dealer, "_settle", watched)
        return placed, night("each", 7 * HOUR, seed=8).snapshot().books


def gap_and_error(rows, weigh):
    """How far the realised hold is from the audited one, and the standard error of that."""
    gaps = [(net / stake - (price - 1)) * weigh(stake) for _, _, stake, net, price in rows]
    turnover = sum(weigh(row[2]) for row in rows)
    return sum(gaps) / turnover, sqrt(sum(gap * gap for gap in gaps)) / turnover


def test_the_house_wins_exactly_what_those_bets_lost(bets):
    placed, books = bets
    assert books.gross_win == -sum(row[3] for row in placed)
    assert {row[1] for row in placed} == set(FLOOR_GAMES)


@pytest.mark.parametrize("archetype", Archetype)
def test_realised_hold_converges_on_the_audited_return(bets, archetype):
    rows = [row for row in bets[0] if row[0] is archetype]
    gap, error = gap_and_error(rows, lambda stake: stake)
    assert abs(gap) < 4 * error


@pytest.mark.parametrize("archetype", Archetype)
def test_a_thumb_on_the_scale_would_show(bets, archetype):
    """Bet for bet and without the long shots, the band is a few points wide."""
    by_price = defaultdict(list)
    for row in bets[0]:
        by_price[row[1], row[4]].append(row)
    steady = [rows for rows in by_price.values() if max(r[3] / r[2] for r in rows) <= 12]
    rows = [row for each in steady for row in each if row[0] is archetype]
    gap, error = gap_and_error(rows, lambda stake: 1)
    assert abs(gap) < 4 * error < 0.06


def test_the_auditor_prices_every_plan_that_a_patron_can_choose():
    for key, game in FLOOR_GAMES.items():
        assert all(0.7 < true_return(key, plan.bet, plan.strategy) < 1.01 for plan in game.plans)
