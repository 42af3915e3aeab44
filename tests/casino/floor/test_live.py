"""The floor against real time, and on disk."""

import json
import threading
from itertools import count

import pytest

from dicehall.casino.floor.clock import MINUTE, SECOND
from dicehall.casino.floor.live import LiveFloor
from dicehall.casino.floor.saving import UnreadableFloorError
from dicehall.casino.floor.settings import SETTINGS
from dicehall.casino.floor.simulation import Floor
from dicehall.casino.floor.state import RefusedError
from dicehall.casino.floor.tournament import Terms
from dicehall.casino.games.money import CHIP
from dicehall.casino.games.registry import FLOOR_GAMES
from dicehall.casino.save import SaveFile
from tests.casino.floor.nights import assert_sound, everything, night
from tests.waiting import wait_until


class Watch:
    now = 0.0

    def __call__(self):
        return self.now


def let_pass(live, watch, seconds):
    watch.now += seconds
    while live.tick():
        pass


def hurried():
    """Real time that jumps half a second whenever it is read."""
    ticks = count()
    return lambda: next(ticks) / 2


@pytest.mark.parametrize("speed", SETTINGS.speeds)
def test_every_speed_plays_the_same_night(speed):
    floor, watch = night(), Watch()
    live = LiveFloor(floor, print, watch)
    live.set_speed(speed)
    for _ in range(round(60 / speed / 0.5)):
        let_pass(live, watch, 0.5)
        live.snapshot()
    assert everything(floor) == everything(night(span=MINUTE))


def test_a_sleeping_machine_does_not_owe_the_floor_its_night():
    floor, watch = night(), Watch()
    live = LiveFloor(floor, print, watch)
    live.set_speed(10)
    let_pass(live, watch, 8 * 3600)
    assert floor.now == 10 * SECOND
    let_pass(live, watch, -3600)
    let_pass(live, watch, 0.5)
    assert floor.now == 15 * SECOND
    with pytest.raises(RefusedError, match="3x"):
        live.set_speed(3)


def test_the_thread_plays_and_saves_as_it_goes_and_at_the_end():
    saves, floor = [], night()
    live = LiveFloor(floor, saves.append, hurried())
    live.start()
    wait_until(lambda: len(saves) >= 2)
    live.stop()
    assert "floor" not in [thread.name for thread in threading.enumerate()]
    assert Floor.reopen(saves[1]).now > 0
    assert saves[-1] == floor.to_text()


def test_a_fault_in_a_game_stops_the_thread_with_the_books_saved(monkeypatch):
    floor, saves, game, hands = night(span=MINUTE), [], FLOOR_GAMES["blackjack"], count()
    play = game.play_table

    def faulty(*arguments):
        if next(hands) == 1:
            raise RuntimeError("the shoe jammed")
        return play(*arguments)

    monkeypatch.setattr(game, "play_table", faulty)
    live = LiveFloor(floor, saves.append, hurried())
    live.set_speed(10)
    live.start()
    wait_until(lambda: live.trouble.failure)
    assert live.trouble.failure == "the shoe jammed"
    with pytest.raises(RefusedError, match="stopped"):
        live.close_table(1)
    reopened = Floor.reopen(saves[-1], 1)
    assert reopened.now == floor.now > MINUTE
    assert_sound(reopened.snapshot())
    live.stop()


def test_a_failed_write_leaves_the_last_save_whole(tmp_path):
    floor = night(span=MINUTE)
    with SaveFile(tmp_path / "casino.sqlite") as save:
        live = LiveFloor(floor, lambda text: save.write_document("floor", text))
        live.save()
        first = floor.to_text()
        save.run("PRAGMA max_page_count = 1")
        floor.advance(10 * MINUTE)
        live.save()
        assert "disk is full" in live.trouble.save_failure
        assert save.read_document("floor") == first
        save.run("PRAGMA max_page_count = 10000")
        live.save()
        assert live.trouble.save_failure is None
        assert save.read_document("floor") == floor.to_text()


def test_one_night_from_opening_the_doors_to_reopening_from_disk(tmp_path):
    path, watch, floor = tmp_path / "casino.sqlite", Watch(), night("busy")
    with SaveFile(path) as save:
        live = LiveFloor(floor, lambda text: save.write_document("floor", text), watch)
        assert live.snapshot().people == ()
        live.set_speed(10)
        (high,) = live.open_tables("crash", high_limit=True)
        for _ in range(40):
            let_pass(live, watch, 1)
        live.pause_table(1)
        live.close_table(2)
        live.reseed(77)
        number = live.start_tournament(Terms("baccarat", 30, 250 * CHIP, 5_000 * CHIP))
        for _ in range(16):
            let_pass(live, watch, 1)
        before = live.snapshot()
        assert 0 < before.tournament(number).unpaid < sum(before.tournament(number).prizes)
        live.stop()
    with SaveFile(path) as save:
        reopened = Floor.reopen(save.read_document("floor"), 78)
    after = reopened.snapshot()
    for part in ("time", "books", "tournaments", "events", "desk", "history", "happenings"):
        assert getattr(after, part) == getattr(before, part)
    for then, now in zip(before.people, after.people, strict=True):
        assert then._replace(since=0) == now._replace(since=0)
    for then, now in zip(before.tables, after.tables, strict=True):
        assert then._replace(seats=(), next_round=0) == now._replace(seats=(), next_round=0)
        assert {seat.person.name for seat in then.seats} == {seat.person.name for seat in now.seats}
    assert after.table(high).high_limit and after.table(2) is None

    reopened.advance(4 * MINUTE)
    later = reopened.snapshot()
    assert_sound(later)
    assert later.tournament(number).finished and later.tournament(number).unpaid == 0
    assert later.table(1).totals.rounds == before.table(1).totals.rounds
    assert later.table(3).totals.rounds > before.table(3).totals.rounds


def spoiled(change):
    saved = everything(night(span=30 * SECOND))
    change(saved)
    return json.dumps(saved)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(version=2), "newer version"),
        (lambda saved: saved.update(floor=[]), "damaged"),
        (lambda saved: saved["floor"].update(time="late"), "damaged"),
        (lambda saved: saved["floor"]["books"]["tray"].update(balance=1), "do not balance"),
        (lambda saved: saved["floor"]["tables"][0].update(game="craps"), "not played here"),
        (lambda saved: saved["floor"].update(tables=[]), "its tables"),
        (lambda saved: saved["floor"]["patrons"][0].update(place="tournament"), "tournaments"),
    ],
)
def test_a_spoiled_save_is_refused(change, cause):
    with pytest.raises(UnreadableFloorError, match=cause):
        Floor.reopen(spoiled(change))


@pytest.mark.parametrize("text", ["", "{", "[]", "null", "[" * 100_000])
def test_rubbish_is_refused(text):
    with pytest.raises(UnreadableFloorError):
        Floor.reopen(text)
