"""The turn order."""

from random import Random

import pytest

from dicehall.dice import DiceError
from dicehall.sitting.rulebook import Rulebook


def after(seat, *lines):
    """The round, and the order with a star on whoever acts."""
    for line in lines:
        seat.enter(line)
    order = seat.table.order
    return order.round, " ".join("*" * (c is order.current) + c.name for c in order.combatants)


FIGHT = "/init 2x goblin, Bob 12, mira"


@pytest.mark.parametrize(
    ("lines", "round", "order"),
    [
        ([], 1, "*mira bob goblin1 goblin2"),
        (["/next"] * 5, 2, "mira *bob goblin1 goblin2"),
        (["/init owl: 20"], 1, "*owl mira bob goblin1 goblin2"),
        (["/next", "/init owl 20, 1x goblin"], 1, "owl mira *bob goblin1 goblin2 goblin3"),
        (["/next", "/init mira -9"], 1, "*bob goblin1 goblin2 mira"),
        (["/init cat max(d1, 11), goblin2 30"], 1, "*goblin2 mira bob cat goblin1"),
        (["/next", "/leave mira"], 1, "*bob goblin1 goblin2"),
        (["/next", "/leave bob"], 1, "mira *goblin1 goblin2"),
        (["/next"] * 3 + ["/drop goblin2"], 2, "*mira bob goblin1"),
        (["goblin1 -= 7", "mira = 0", *["/next"] * 3], 2, "*mira bob goblin1 goblin2"),
        (["/next", "/next", "/undo"], 1, "mira *bob goblin1 goblin2"),
        (["/next", "/end", "/undo"], 1, "mira *bob goblin1 goblin2"),
        (["/end"], 0, ""),
    ],
)
def test_what_lines_leave(master, lines, round, order):
    assert after(master, FIGHT, *lines) == (round, order)


def test_a_fight_is_one_throw_and_copies_start_fresh_in_the_next(master):
    rolled, changed = master.enter(FIGHT)
    assert rolled.roll.result == (10, 10, 12, 15) and rolled.titles[2] == "bob"
    assert changed.notes[1] == "Initiative: mira 15, bob 12, goblin1 10, goblin2 10."
    with pytest.raises(DiceError, match="say which goblin"):
        master.enter("goblin -= 5")
    after(master, "goblin1, mira -= 5", "/end", FIGHT)
    readings = {each.name: each.reading for each in master.table.counters}
    assert readings == {"mira.hp": "43/48", "goblin1.hp": "7", "goblin2.hp": "7"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/init", "say who fights"),
        ("/init 17", "should be a name"),
        ("/init 0x goblin", "should be a name"),
        ("/init bob, bob", "2x bob"),
        ("/init bob d20+", "bob d20\\+: "),
        ("/init bob 2x d20", "one roll"),
        ("/init bob 'fast'", "a number is needed"),
        ("/init 9999x goblin", "at most 100"),
        ("/next", "no fight"),
        ("/leave bob", "no fight"),
        ("/end", "no fight"),
    ],
)
def test_refusals(master, line, cause):
    with pytest.raises(DiceError, match=cause):
        master.enter(line)
    assert after(master) == (0, "") and not master.history()


def test_players_see_their_own_hit_points_and_not_the_foes(open_sitting, party):
    sitting = open_sitting()
    host, mira = sitting.join(Rulebook(party)), sitting.join(Rulebook(party), "Mira", host=False)
    after(host, FIGHT)
    after(mira, "hp -= 5")
    with pytest.raises(DiceError, match="only the host"):
        mira.enter("goblin1 -= 3")
    assert [(each.name, each.value) for each in mira.table.counters] == [("mira.hp", 43)]


def test_undo_walks_back_through_any_play(master):
    rng, states = Random(1), [master.table]
    lines = ["/next", "/next", "/init 2x goblin d20", "/init mira d20", "/leave mira", "/end"]
    lines += ["/drop goblin1", "goblin2 -= d8", "mira += 1", "gold = d100"]
    for line in rng.choices(lines, k=150):
        try:
            master.enter(line)
        except DiceError:
            continue
        states.append(master.table)
    assert len(states) > 100
    for state in reversed(states[:-1]):
        master.enter("/undo")
        assert (set(master.table.counters), master.table.order) == (
            set(state.counters),
            state.order,
        )
