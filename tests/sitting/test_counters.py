"""Counters: what lines do to them, and where they are kept."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from dicehall.dice import DiceError, evaluate, parse_text
from dicehall.dice.syntax.sheets import GAMES_ONLY
from dicehall.sitting.numbers import identity
from dicehall.sitting.outcomes import Changed, Rolled
from dicehall.sitting.rulebook import Rulebook
from dicehall.storage.database import data_folder
from dicehall.storage.roll_log import log_path


def play(seat, *lines):
    for line in lines:
        seat.enter(line)
    return {each.name: each.value for each in seat.table.counters}


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["gob2 = 7", "GOB2-=2d1 # ouch"], {"gob2": 5}),
        (["slots1 -= 1"], {"slots1": 3}),
        (["mira.hp -= 8", "mira += 3"], {"mira.hp": 43}),
        (
            ["goblin2 -= 3", "goblin2.hp -= 1", "goblin3.hp -= 1"],
            {"goblin2.hp": 3, "goblin3.hp": 6},
        ),
        (["goblin9..10, x -= d1; 2; 3"], {"goblin9.hp": 6, "goblin10.hp": 5, "x": -3}),
        (["ogre -= 5"], {"ogre": -5}),
        (["gold = 5", "gold = gold * 2 + 1"], {"gold": 11}),
        (["a, b = 9", "a, b -= d1; 2d1", "a -= d1; d1"], {"a": 6, "b": 7}),
        (["a = 9", "a -= outcome: 'hit', damage: 4, range: 30"], {"a": 5}),
        (["a = 1", "b = 2", "/drop A"], {"b": 2}),
        (["mira.hp -= 1", "mira.slots1 -= 1", "/drop mira"], {}),
        (["a = 1", "a += 5", "b = 2", "/drop a", "/undo", "/undo", "/undo"], {"a": 1}),
    ],
)
def test_what_lines_leave(master, lines, values):
    assert play(master, *lines) == values


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hp -=", "should follow"),
        ("hp -= 2d6 +", "column 12"),
        ("hp = 'words'", "a number is needed"),
        ("hp = a: 1, b: 2", "which field: a, b"),
        ("a, b = 1; 2; 3", "3 rolls cannot be shared among 2"),
        ("stab -= 1", "stab is a roll"),
        ("a3..1 = 3", "backwards"),
        ("a1..999 = 3", "at most 200"),
        ("if = 3", "keyword"),
        ("x" * 41 + " = 1", "at most 40"),
        ("/undo", "no change"),
        ("/undo 2", "stands alone"),
        ("/drop hp", "not a counter"),
        ("/nxet", "the nearest is /next"),
    ],
)
def test_a_refused_line_changes_and_logs_nothing(master, line, cause):
    with pytest.raises(DiceError, match=cause):
        master.enter(line)
    assert not master.table.counters and not master.history()


def test_counters_read_as_names_even_inside_a_sheet(master):
    play(master, "mira.hp -= 8", "luck = 3")
    texts = "luck", "mira.hp", "mira.heal", "/r d1+2", "/roll d1"
    assert [master.enter(text)[0].roll.total for text in texts] == [3, 40, 41, 3, 1]


def test_a_roll_stays_the_same_roll_until_a_counter_that_it_reads_changes(master):
    def identities():
        return [identity(master.rulebook.parse(text)) for text in ("goblin.stab", "mira.heal")]

    stab, heal = identities()
    play(master, "mira.hp -= 1")
    assert [stab == identities()[0], heal == identities()[1]] == [True, False]


def test_only_an_amount_with_dice_is_a_roll_and_it_uses_the_seed_as_any_roll_does(master):
    (changed,) = master.enter("gob = 30")
    rolled, after = master.enter("gob -= 2d6")
    damage = evaluate(parse_text("2d6"), Random(42)).total
    assert isinstance(changed, Changed) and isinstance(rolled, Rolled)
    assert after.notes == [f"gob: 30 → {30 - damage}."]
    assert [each.typed for each in master.history()] == ["gob -= 2d6"]


def test_two_arenas_on_a_campaign_agree_and_another_campaign_is_apart(open_sitting):
    one, two, other = (
        open_sitting(name).join(Rulebook(GAMES_ONLY)) for name in ("Strahd", " strahd", "Strahd 2")
    )
    heard = []
    one.listener = heard.append
    for seat, line in ((one, "hp = 48"), (two, "hp -= 5"), (one, "hp -= d1"), (two, "hp -= hp/2")):
        seat.enter(line)
    assert one.poll() and not one.poll()
    assert play(one) == play(two) == {"hp": 21} and heard[-1].table == two.table
    assert play(other) == {} and not other.history() and len(two.history()) == 1


@pytest.mark.parametrize(
    "name", ["../../up", "/etc/x", "C:\\x", "CON", "..", "火", "a" * 999, "\0"]
)
def test_a_campaigns_name_is_never_a_path(open_sitting, name):
    open_sitting(name).join(Rulebook(GAMES_ONLY)).enter("hp = 3")
    assert log_path(name).exists() and log_path(name).parents[1] == data_folder() / "campaigns"


def test_undo_takes_back_ones_own_change_and_keeps_anothers(open_sitting):
    sitting = open_sitting()
    ann, ben = (sitting.join(Rulebook(GAMES_ONLY), name) for name in ("ann", "ben"))
    play(ann, "ogre = 50", "ogre -= 7")
    play(ben, "ogre -= 10")
    assert play(ann, "/undo") == {"ogre": 40}


def test_guests_have_their_own_counters_and_cannot_reach_hidden_ones(open_sitting):
    sitting = open_sitting()
    host = sitting.join(Rulebook(GAMES_ONLY))
    ann, ben = (sitting.join(Rulebook(GAMES_ONLY), n, host=False) for n in ("Ann Lee", "Ben"))
    heard = []
    ben.listener = heard.append
    play(host, "/hide ogre.hp = 59", "ogre.hp -= 2", "/hide d1+76")
    assert play(ann, "hp = 10") == {"ann_lee.hp": 10}
    assert play(ben, "hp = 20", "hp -= hp/4") == {"ann_lee.hp": 10, "ben.hp": 15}
    for line in ("ogre.hp", "ogre.hp -= 1", "ogre.hp = 1", "/drop ogre.hp", "/drop ogre"):
        with pytest.raises(DiceError) as refusal:
            ben.enter(line)
        assert "57" not in str(refusal.value)
    assert "ogre" not in repr(heard) and not ben.history() and play(host)["ogre.hp"] == 57


def test_a_request_that_is_sent_twice_is_made_once(master):
    for line, request in (("d6", "a"), ("hp -= 1", "b"), ("hp -= d1", "c")):
        assert master.enter(line, request_id=request) and not master.enter(line, request_id=request)
    assert play(master) == {"hp": 46} and len(master.history()) == 2


@pytest.mark.parametrize("strict", [False, True])
def test_out_of_the_log_counters_start_from_it_and_leave_it_alone(open_sitting, master, strict):
    play(master, "hp = 9")
    unlogged = open_sitting(logged=False, strict=strict).join(Rulebook(GAMES_ONLY))
    assert play(unlogged, "hp -= d1", "hp -= 3", "/undo") == {"hp": 8}
    assert play(open_sitting().join(Rulebook(GAMES_ONLY))) == {"hp": 9} and not master.history()


def test_a_change_to_a_locked_log_is_refused_with_its_roll(master):
    play(master, "hp = 9")
    with closing(sqlite3.connect(log_path(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(DiceError, match="nothing has been changed"):
            master.enter("hp -= d4")
    assert play(master, "hp -= 1") == {"hp": 8} and not master.history()
