from collections import Counter
from itertools import combinations, permutations, product
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicehall.casino.games.cards import three_card_poker as three_card
from dicehall.casino.games.cards.deck import DECK, rank
from dicehall.casino.games.cards.video_poker import (
    HOLDS,
    PAYS,
    VideoPoker,
    paying_line,
    rule_of_thumb,
)
from dicehall.casino.games.cards.war import SURRENDER, WAR, War
from dicehall.casino.games.perfect import three_card_poker, video_poker, war
from dicehall.casino.games.perfect.deals import StackedShoe, every_deal, hands_up_to_suits
from dicehall.casino.games.round import Bet
from tests.casino.audit.hands import STAKE, cards, dealt, worths


@pytest.mark.parametrize("hand", ["Ah Kh Qh Jh 9h", "2c 2d Js 10s 9s", "Ac 2c 3d 4h 8s"])
def test_holds_match_drawing_every_card(hand):
    played = dealt(VideoPoker, "hand", hand)
    found = worths(video_poker.advise(played))
    rest = [card for card in DECK if card not in played.dealt]
    assert len(found) == 32
    for hold in [each for each in HOLDS if each.bit_count() >= 2]:
        kept = tuple(card for at, card in enumerate(played.dealt) if hold.keeps(at))
        lines = Counter(paying_line(kept + drawn) for drawn in combinations(rest, 5 - len(kept)))
        paid = sum(PAYS.get(line, 0) * hands for line, hands in lines.items())
        assert found[hold] == pytest.approx(paid / lines.total() / 100 - 1, abs=1e-12)


@settings(max_examples=30)
@given(st.permutations(DECK))
def test_the_32_holds_share_out_every_hand_in_the_deck(deck):
    draws = video_poker.solver_for(PAYS).draws(deck[:5])
    hands = [sum(video_poker.on_line(census, line) for census in draws) for line in PAYS]
    assert hands == [4, 36, 624, 3_744, 5_108, 10_200, 54_912, 123_552, 337_920]


def test_a_flush_is_broken_for_a_royal_only_while_the_royal_pays_enough():
    played = dealt(VideoPoker, "hand", "Ah Kh Qh Jh 9h")
    assert video_poker.advise(played).best.label == "A♥ K♥ Q♥ J♥"
    played.pays = PAYS | {max(PAYS): 5_000}
    assert video_poker.advise(played).best.label == "A♥ K♥ Q♥ J♥ 9♥"


@settings(max_examples=200)
@given(st.lists(st.sampled_from(DECK[24:]), min_size=5, max_size=5, unique=True), st.randoms())
def test_strategies_ignore_order_and_the_names_of_suits(hand, rng):
    """The audit prices one hand for all that differ only so."""
    suits = rng.sample(range(4), 4)
    other = rng.sample([card - card % 4 + suits[card % 4] for card in hand], 5)
    ours, theirs = map(video_poker.solver_for(PAYS).draws, (hand, other))
    assert ours[rule_of_thumb(hand)] == theirs[rule_of_thumb(other)]
    assert ours[video_poker.best_hold(ours)] == theirs[video_poker.best_hold(theirs)]


def test_hands_up_to_suits_cover_every_hand_once():
    covered = Counter()
    for hand, ways in hands_up_to_suits(3):
        renamed = {
            frozenset(card - card % 4 + suits[card % 4] for card in hand)
            for suits in permutations(range(4))
        }
        assert len(renamed) == ways
        covered.update(renamed)
    assert len(covered) == covered.total() == comb(52, 3)


@pytest.mark.parametrize("hand", ["Qc 6d 4h", "As 2s 3s"])
def test_three_card_poker_matches_playing_every_dealer(hand):
    own, nets = cards(hand), []
    for dealer in combinations([card for card in DECK if card not in own], 3):
        shoe = StackedShoe([*own, *dealer])
        played = three_card.ThreeCardRound(
            Bet("ante", STAKE), shoe, shoe.deal, three_card.PAYS, STAKE
        )
        played.act(three_card.PLAY)
        nets.append(played.net / STAKE)
    found = worths(three_card_poker.advise(dealt(three_card.ThreeCardPoker, "ante", hand)))
    assert found == {three_card.PLAY: pytest.approx(sum(nets) / len(nets)), three_card.FOLD: -1}


def test_queen_six_four_is_where_playing_becomes_best():
    for suits in product("cdhs", repeat=2):
        for low, best in (("4", three_card.PLAY), ("3", three_card.FOLD)):
            if suits != ("c", "c"):
                hand = f"Qc 6{suits[0]} {low}{suits[1]} As Ks 2d"
                played = dealt(three_card.ThreeCardPoker, "ante", hand)
                assert three_card_poker.advise(played).best.action is best


@pytest.mark.parametrize("tie", ["2c 2d", "Ah As"])
def test_war_matches_the_closed_form(tie):
    again = (22 * 21 + 12 * 24 * 23) / (310 * 309)
    expected = {WAR: 2 * again + (1 - again) / 2 * (1 - 2), SURRENDER: -0.5}
    assert worths(war.advise(dealt(War, "ante", tie))) == pytest.approx(expected)


def test_every_deal_weighs_runs_of_any_length():
    def until_an_ace(shoe):
        return next((place for place in (1, 2, 3) if rank(shoe.deal()) == 12), 0)

    chances = Counter()
    for place, chance in every_deal(until_an_ace, 1, rank):
        chances[place] += chance
    misses = [48 / 52, 47 / 51, 46 / 50]
    expected = {n + 1: prod(misses[:n]) * (1 - misses[n]) for n in range(3)} | {0: prod(misses)}
    assert chances == pytest.approx(expected)
