"""Those at one table play one round."""

from collections import Counter, defaultdict
from random import Random

import pytest

from dicehall.casino.audit.returns import true_return
from dicehall.casino.floor.clock import MINUTE
from dicehall.casino.floor.dealer import Dealer
from dicehall.casino.games.arcade.bingo import LINES
from dicehall.casino.games.registry import FLOOR_GAMES
from tests.casino.floor.nights import night

# What the house dealt, of which a seat that stopped early has seen only the start.
COMMON = {
    "blackjack": lambda played: [tuple(played.dealer.cards)],
    "three-card-poker": lambda played: [played.dealer],
    "war": lambda played: [dealer for _, dealer in played.battles],
    "hi-lo": lambda played: played.cards,
    "bingo": lambda played: [played.outcome.calls()],
}


@pytest.fixture(scope="module")
def tables():
    """By game and table, each round's seats."""
    dealt, settle = defaultdict(lambda: defaultdict(list)), Dealer._settle

    def watched(dealer, rounds):
        dealt[dealer.game.key][dealer.table.number].append(rounds)
        settle(dealer, rounds)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Dealer, "_settle", watched)
        night("full", 20 * MINUTE, seed=2)
    return dealt


@pytest.mark.parametrize("key", [key for key, game in FLOOR_GAMES.items() if not game.machines])
def test_every_seat_faces_the_same_hand_spin_or_draw(tables, key):
    common = COMMON.get(key, lambda played: [played.outcome])
    crowds = [seats for rounds in tables[key].values() for seats in rounds if len(seats) > 1]
    assert len(crowds) > 20
    for seats in crowds:
        longest = max(map(common, seats), key=len)
        assert all(seen == longest[: len(seen)] for seen in map(common, seats))


def test_a_blackjack_table_has_one_set_of_rules_and_deals_no_card_twice(tables):
    rules = set()
    for rounds in tables["blackjack"].values():
        (variant,) = {played.variant for seats in rounds for played in seats}
        rules.add(variant)
        for seats in rounds:
            hands = [seats[0].dealer, *(hand for played in seats for hand in played.hands)]
            assert (
                max(Counter(card for hand in hands for card in hand.cards).values())
                <= variant.decks
            )
    assert len(rules) == 2


def test_bingo_cards_differ_and_are_marked_by_the_one_caller(tables):
    for seats in next(iter(tables["bingo"].values()))[:30]:
        assert len({played.outcome.card() for played in seats}) == len(seats)
        for calling in (played.outcome for played in seats):
            card, called = calling.card(), {0, *calling.calls()[: calling.first_line]}
            assert len(set(card)) == 25
            assert all((ball - 1) // 15 == cell % 5 for cell, ball in enumerate(card) if ball)
            assert any(called.issuperset(card[cell] for cell in line) for line in LINES)


@pytest.mark.parametrize("key", ["blackjack", "three-card-poker", "war", "hi-lo"])
def test_the_last_seat_has_the_odds_of_somebody_playing_alone(key):
    game, rng, rounds = FLOOR_GAMES[key], Random(1), 4000
    plan = game.plans[1]
    nets = [game.play_table([(plan, 100, 1000)] * 6, rng)[-1].net / 100 for _ in range(rounds)]
    error = sum(net * net for net in nets) ** 0.5 / rounds
    assert abs(sum(nets) / rounds + 1 - true_return(key, plan.bet, plan.strategy)) < 3.5 * error
