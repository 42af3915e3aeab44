"""A sitting played with no screen."""

import asyncio
from contextlib import closing
from random import Random

import numpy as np
import pytest

from dicehall.arena.stage import Tray
from dicehall.dice import DiceError, evaluate, parse_text
from dicehall.dice.roll.again import reroll
from dicehall.dice.syntax.sheets import GAMES_ONLY, FileSheet, Scope, ValueSheet
from dicehall.sitting.memory import Memory
from dicehall.sitting.outcomes import Saved
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.sitting import Sitting
from dicehall.sitting.thrower import simulate

TRAY = Tray.filling(2.0)


@pytest.fixture
def sitting():
    with closing(Memory()) as memory:
        yield Sitting(42, memory)


@pytest.fixture
def seat(sitting):
    return sitting.join(Rulebook(GAMES_ONLY))


def on_disk():
    with closing(Memory()) as other:
        return [roll.breakdown for roll in reversed(other.history())]


def thrown(rolled, tray=TRAY):
    return asyncio.run(simulate(rolled, tray))


def test_a_seed_gives_the_same_dice_whatever_is_previewed_refused_or_replayed(seat):
    texts, rng = ["4d6dl1+2 vs 14", "pbta(1)", "100d6", "3"], Random(42)
    for text, dice in zip(texts, (4, 2, 0, 0), strict=True):
        assert len(seat.preview(text)) == dice and not seat.preview("2d6 +")
        with pytest.raises(DiceError):
            seat.enter("2d6 +")
        (rolled,) = seat.enter(text)
        seat.replay(seat.history()[0])
        assert seat.last is rolled and len(rolled.pieces) == dice
        assert any("Tallied at once" in note for note in rolled.notes) == (text == "100d6")
    assert on_disk() == [str(evaluate(parse_text(text), rng)) for text in texts]


def test_each_seat_has_its_own_names_and_last_roll_and_hears_of_others_once_logged(sitting):
    mira, bob = (
        sitting.join(Rulebook(Scope((ValueSheet((("dex", dex),), "--set"),)))) for dex in "37"
    )
    heard = []
    bob.listener = lambda rolled: heard.append((rolled, on_disk()))
    (hers,), (his,) = mira.enter("d1+dex"), bob.enter("d1+dex")
    mira.replay(mira.history()[0])
    assert (hers.roll.total, his.roll.total, mira.last, bob.last) == (4, 8, hers, his)
    assert heard == [(hers, [str(hers.roll)])]


def test_a_definition_is_saved_for_its_own_seat_alone(sitting, seat, tmp_path):
    own = sitting.join(Rulebook(Scope((FileSheet(str(tmp_path / "own.dice"), True),))))
    assert not own.preview("def zap = 3d1")
    assert own.enter("def zap = 3d1") == [Saved([f"Saved zap in {tmp_path / 'own.dice'}"])]
    assert on_disk() == [] and own.enter("zap")[0].roll.total == 3
    assert own.rulebook.offer("za", 2).rest == "p" and not seat.rulebook.offer("za", 2).rest
    assert [name.name for name in own.rulebook.search("ZAP")] == ["zap"]
    with pytest.raises(DiceError, match="no file"):
        seat.enter("def zap = 1")


@pytest.mark.parametrize("simulated", [True, False])
def test_a_rethrow_leaves_the_other_dice_lying_and_logs_both_results(seat, simulated):
    parsed, rng = parse_text("4d20"), Random(42)
    first = evaluate(parsed, rng)
    second = reroll(parsed, first, {(0, 1)}, rng)
    (rolled,) = seat.enter("4d20")
    before = thrown(rolled) if simulated else None
    (again,) = seat.rethrow([(0, 1), (0, 1)])
    assert again.notes == [f"1 die thrown again. It was {first.total}."]
    assert on_disk() == [str(first), str(second)] and seat.history()[0].was == str(first.total)
    after = thrown(again)
    assert [int(piece.reading) for piece in after.pieces] == [d.value for d in second.terms[0].dice]
    if before:
        lying = [0, 2, 3]
        assert np.allclose(after.motion.poses[0, lying], before.motion.poses[-1, lying], atol=0.02)


@pytest.mark.parametrize("picked", [[], [(0, 2)], [(1, 0)], [(0, 0), (0, -1)]])
def test_only_dice_of_ones_own_last_roll_can_be_thrown_again(sitting, seat, picked):
    seat.enter("2d6")
    for player, dice in ((seat, picked), (sitting.join(seat.rulebook), [(0, 0)])):
        with pytest.raises(DiceError, match="your latest roll"):
            player.rethrow(dice)
    assert len(on_disk()) == 1


def test_every_view_gets_one_throw_and_a_replay_falls_the_same_way(seat):
    (rolled,) = seat.enter("3d8", power=0.9)

    async def two_views():
        return await asyncio.gather(simulate(rolled, TRAY), simulate(rolled, Tray.filling(1.0)))

    one, other = asyncio.run(two_views())
    assert one is other is thrown(rolled) and one.poured
    (replay,) = seat.replay(seat.history()[0])
    assert np.array_equal(thrown(replay).motion.poses, one.motion.poses)
