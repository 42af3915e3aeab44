"""`last`, as a number and as a roll to add to."""

import pytest

from dicehall.dice import DiceError


def faces(roll):
    return [die.value for term in roll.terms for die in term.dice]


@pytest.mark.parametrize(
    "first",
    [
        "d20+5",
        "4d6!dl1",
        "2d20kh1 vs 15 # why",
        "goblin.stab",
        "d20+1 vs mira.hp adv",
        "2d6+4 crit",
        "let x = d8; x*x",
        "d20 <= mira.hp",
    ],
)
def test_the_earlier_dice_stay_and_the_stake_is_judged_again(master, first):
    for _ in range(10):
        (before,) = master.enter(first)
        master.enter("last + d4")
        (after,) = master.enter("LAST + d6*2 + 1")
        *kept, d4, d6 = faces(after.roll)
        assert kept == faces(before.roll) and len(after.rethrow.stayed) == len(kept) + 1
        assert after.roll.total == before.roll.total + d4 + 2 * d6 + 1
        assert (after.roll.target, after.roll.comment) == (before.roll.target, before.roll.comment)
    newest, middle, _ = master.history()[:3]
    assert (middle.typed, newest.was) == ("last + d4", middle.result)


def test_a_blessing_turns_a_miss_and_a_rolled_target_stays_as_it_fell(master):
    assert master.enter("d1+9 vs 11d1")[0].roll.success is False
    (after,) = master.enter("last + d1")
    assert (after.roll.total, after.roll.target, after.roll.success) == (11, 11, True)
    assert master.enter("last vs 12")[0].roll.verdict == "failure by 1"


@pytest.mark.parametrize("first", ["3d1", "outcome: 'hit', damage: 3d1"])
def test_crit_doubles_only_the_added_dice(master, first):
    master.enter(first)
    (after,) = master.enter("last + 2d1 crit")
    assert [len(term.dice) for term in after.roll.terms] == [3, 4]


def test_dice_are_added_to_a_field(master):
    master.enter("to_hit: d1+20, critical: d1 > 5, damage: 3d1")
    master.enter("last.to_hit + d1")
    (after,) = master.enter("last + 2d1")
    assert after.roll.result == {"to_hit": 22, "critical": False, "damage": 5}


def test_counters_take_it_whole_halved_or_a_row_each(master):
    for line in ("a, b = 50", "damage: 9d1; damage: 4d1", "a, b -= last", "b -= last / 2"):
        master.enter(line)
    assert [each.value for each in master.table.counters] == [41, 40]
    master.enter("a, b += last / 2")
    assert [each.value for each in master.table.counters] == [45, 42]
    assert master.enter("2 * last.damage")[0].roll.total == 26


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("x = 1", "nothing has been rolled"),
        ("d{'a'}", "gave a"),
        ("a: d4, b: 2", "last.a or last.b"),
    ],
)
def test_when_it_is_no_number(master, first, cause):
    master.enter(first)
    with pytest.raises(DiceError, match=cause):
        master.enter("last + d4")


def test_a_players_own_last_hides_it(master):
    for line in ("last = 100", "d1"):
        master.enter(line)
    (rolled,) = master.enter("last + d1")
    assert rolled.roll.total == 101 and rolled.rethrow is None
