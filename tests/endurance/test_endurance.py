"""Short forms of the runs in `kills`, `host_kills` and `monkey`."""

from random import Random

import pytest

pytest.importorskip("termios")
from tests.endurance.host_kills import kill_hosts
from tests.endurance.kills import kill_arenas, kill_counters, kill_repeatedly
from tests.endurance.monkey import through_a_terminal, through_the_pages


def test_after_each_kill_both_sets_of_books_balance(tmp_path):
    rounds, bets, _ = kill_repeatedly(4, tmp_path, Random(1))
    assert rounds > 0 and bets > 0


def test_no_kill_loses_a_result_that_an_arena_has_shown(tmp_path):
    assert kill_arenas(2, tmp_path, Random(1)) >= 2


def test_no_kill_parts_a_counter_from_its_rolls(tmp_path):
    assert kill_counters(2, tmp_path, Random(1)) >= 2


def test_random_keys_across_the_casino(tmp_path):
    assert len(through_the_pages(5200, tmp_path, Random(1))) > 45


def test_random_keys_in_a_terminal(tmp_path):
    through_a_terminal(200, tmp_path, Random(1))


def test_no_kill_of_a_host_loses_a_roll_and_the_players_come_back():
    assert kill_hosts(2, Random(1))[0] == 12
