from functools import cache
from itertools import combinations, product
from random import Random
from statistics import fmean

import numpy as np
import pytest

from dicehall.casino.games.dice.players import Seat, Skill
from dicehall.casino.games.dice.scorecard import BOXES, LOWER, UPPER, Box, Card, box_score
from dicehall.casino.games.dice.yahtzee import Keep, Leave, Yahtzee
from dicehall.casino.games.perfect import yahtzee as yahtzee_adviser
from dicehall.casino.games.perfect.solved import yahtzee_solver
from dicehall.casino.games.perfect.solved.yahtzee import adviser, perfect
from dicehall.casino.games.round import Bet, IllegalActionError, Result
from tests.casino.games.dice.loaded import Loaded

ALL_ROLLS = list(product(range(1, 7), repeat=5))
FOURS = (4,) * 5


def card(scores):
    return Card(tuple(scores.get(box) for box in BOXES))


def start(rng, *skills):
    seats = tuple(Seat(f"Seat {at}", skill) for at, skill in enumerate(skills))
    return Yahtzee().start((Bet("game", 0, seats),), rng)


def test_how_many_of_the_7776_rolls_fit_each_lower_box():
    fits = [sum(box_score(box, faces) > 0 for faces in ALL_ROLLS) for box in LOWER]
    assert fits == [1656, 156, 300, 1200, 240, 6, 7776]


def test_the_upper_bonus_comes_at_63():
    nearly = card({Box.SIXES: 30, Box.FIVES: 25, Box.ONES: 4})
    assert nearly.enter(Box.THREES, (3, 1, 1, 1, 1)).total == 62
    assert nearly.enter(Box.FOURS, (4, 1, 1, 1, 1)).total == 63 + 35


def test_a_joker_is_forced_into_its_own_box_then_a_lower_one_then_a_zero():
    assert card({Box.YAHTZEE: 50}).entries(FOURS) == {Box.FOURS: 20}
    lower = card({Box.YAHTZEE: 0, Box.FOURS: 8}).entries(FOURS)
    assert list(lower.values()) == [20, 20, 25, 30, 40, 20]
    rest = card(dict.fromkeys((*LOWER, Box.FOURS), 0)).entries(FOURS)
    assert rest == {box: 0 for box in UPPER if box is not Box.FOURS}


def test_a_first_yahtzee_is_no_joker():
    assert card({Box.FOURS: 8}).entries(FOURS)[Box.FULL_HOUSE] == 0


@pytest.mark.parametrize(("in_the_box", "total"), [(50, 170), (0, 20)])
def test_a_further_yahtzee_earns_100_only_after_a_50(in_the_box, total):
    assert card({Box.YAHTZEE: in_the_box}).enter(Box.FOURS, FOURS).total == total


def test_held_dice_stay_and_there_is_no_fourth_roll():
    played = start(Loaded(6, 2, 6, 3, 1, 5, 6, 4, 6, 6), None, None)
    for keep in ((), (0, 2), (0, 2, 3)):
        played.act(Keep(keep))
    assert [each.faces for each in played.throws[1:]] == [(6, 5, 6, 6, 4), (6,) * 5]
    with pytest.raises(IllegalActionError):
        played.act(Keep())
    played.act(Box.YAHTZEE)
    assert (played.cards[0].total, played.mover, played.actions()) == (
        50,
        1,
        (Keep(), Leave.CONCEDE),
    )


def test_a_game_of_four_ends_with_full_cards_and_a_winner():
    played = start(Random(2), *[Skill.EASY] * 4)
    totals = [each.total for each in played.cards]
    assert len(played.turns) == 52
    assert sum(turn.gained for turn in played.turns) == sum(totals)
    assert (played.result is Result.WIN) == (totals[0] > max(totals[1:]))


def test_perfect_play_averages_the_published_score():
    assert perfect(0)[0, 0] == pytest.approx(254.5877, abs=5e-5)
    assert adviser(Card()).before_rolling == pytest.approx(254.5877, abs=5e-5)


def test_the_shipped_table_is_what_the_solver_makes():
    start = sum(1 << box for box in (0, 1, 3, 6, 7, 9))
    solved = yahtzee_solver.solve(start)
    for filled in range(len(solved)):
        if filled & start == start:
            assert np.abs(perfect(filled) - solved[filled]).max() < 0.002


def test_the_table_agrees_with_a_turn_played_from_it():
    rng = Random(5)
    for _ in range(20):
        held = Card()
        while not held.complete:
            stored = perfect(held.filled)[int(held.earns_extras), min(held.upper, 63)]
            assert adviser(held).before_rolling == pytest.approx(held.total + stored, abs=0.004)
            faces = tuple(rng.choices(rng.sample(range(1, 7), rng.randint(1, 3)), k=5))
            held = held.enter(rng.choice(list(held.entries(faces))), faces)


def test_an_endgame_against_plain_search_over_the_cards_own_rules():
    @cache
    def rolled(held, faces, left):
        best = max(kept(held.enter(box, faces), (), 3) for box in held.entries(faces))
        parts = {part for size in range(5) for part in combinations(faces, size)} if left else ()
        return max([best, *(kept(held, part, left) for part in parts)])

    @cache
    def kept(held, faces, left):
        if held.complete:
            return held.total
        if len(faces) == 5:
            return rolled(held, faces, left - 1)
        return fmean(kept(held, tuple(sorted((*faces, face))), left) for face in range(1, 7))

    scores = dict.fromkeys(BOXES, 0) | {Box.SIXES: 30, Box.FIVES: 20, Box.YAHTZEE: 50}
    held = card(scores | {Box.FOURS: None, Box.LARGE_STRAIGHT: None})
    assert adviser(held).before_rolling == pytest.approx(kept(held, (), 3), abs=0.002)


def test_the_bots_rank_by_skill():
    easy, normal, hard = (
        fmean(start(Random(seed), skill).score for seed in range(60)) for skill in Skill
    )
    assert easy + 30 < normal < hard
    assert hard == pytest.approx(254.6, abs=3 * 60 / 60**0.5)


def test_the_coach_prices_every_action_and_finds_no_fault_with_hard():
    played = start(Random(8), None)
    while not played.finished:
        advice, move = yahtzee_adviser.advise(played), played.bot_move(Skill.HARD)
        assert {each.action for each in advice.choices} == set(played.actions()) - {Leave.CONCEDE}
        assert advice.cost(advice.choice(move)) == 0
        assert max(len(each.label) for each in advice.choices) <= len("Keep a 1, a 2, a 3 and a 4")
        played.act(move)
    assert advice.best.worth == played.score
