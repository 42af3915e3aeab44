"""The daily challenge, by its keys and against the coach."""

from datetime import date, timedelta
from random import Random
from statistics import mean, stdev

import pytest

from dicehall.casino.daily import days
from dicehall.casino.daily.review import Score, review
from dicehall.casino.daily.run import BANKROLL, Run
from dicehall.casino.games.cards.blackjack import STAND
from dicehall.casino.games.cards.video_poker import HOLDS
from dicehall.casino.games.dice.pig import HOLD, ROLL
from dicehall.casino.games.perfect.advisers import adviser
from dicehall.casino.player.player import Player
from dicehall.casino.screens.daily.tables import DailyTable
from tests.casino.screens.driver import Driver, mash
from tests.casino.screens.house.process import run as run_command

FRIDAY, SATURDAY = date(2026, 12, 25), date(2026, 12, 26)


@pytest.fixture
def clock(monkeypatch):
    def turn_to(day):
        monkeypatch.setattr(days, "today", lambda: day)

    turn_to(FRIDAY)
    return turn_to


def best(run):
    return adviser(run.leg.game).advise(run.played).best.action


def worst(run):
    return adviser(run.leg.game).advise(run.played).choices[-1].action


def played_out(day, choose):
    run = Run(day, "Ann")
    while not run.finished:
        if run.between_rounds:
            run.deal()
        else:
            run.replay(str(run.played.actions().index(choose(run))))
    return run


def finish(driver, choose=best):
    """From a table of the run back to the day's page. Every screen on the way must fit."""
    while isinstance(table := driver.page, DailyTable):
        assert not driver.frame().cut
        table.act(choose(table.attempt.run)) if table.deciding else driver.press("space")
    return driver


@pytest.mark.parametrize("day", [FRIDAY, SATURDAY])
def test_perfect_play_scores_100_and_touches_nothing_else(clock, day):
    clock(day)
    driver = Driver().press("o g q")
    books = driver.player.books
    before = books.balances(), books.tallies("")
    text = finish(driver.press("6 space")).text
    assert f"dicehall daily {day}: skill 100, no mistakes" in text and "streak 1" in text
    assert (books.balances(), books.tallies("")) == before and not driver.player.history.rounds()
    assert driver.press("c").clipboard in text


def test_the_coach_is_silent_even_for_a_player_who_has_grading_on(clock):
    driver = Driver().press("o g q 6 space space")
    table = driver.page
    assert table.deciding and "Coach" not in driver.text
    assert driver.press("! a").page is table and "cost" not in driver.press("s").text


def test_everyone_has_the_same_cards_and_dice_whatever_they_decide():
    def holding_at(points):
        def choose(run):
            if run.leg.game != "pig":
                return STAND if points < 10 and run.leg.game == "blackjack" else best(run)
            return HOLD if run.played.at_risk >= points else ROLL

        return played_out(FRIDAY, choose).rounds

    timid, bold = holding_at(5), holding_at(25)
    assert [each.dealer.cards[:2] for each in timid[:10]] == [e.dealer.cards[:2] for e in bold[:10]]
    assert [each.dealt for each in timid[10:16]] == [each.dealt for each in bold[10:16]]
    turns = list(zip(timid[-1].turns, bold[-1].turns, strict=False))
    assert len(turns) > 3 and any(len(a.rolls) != len(b.rolls) for a, b in turns)
    assert all(a == b for one, two in turns for a, b in zip(one.rolls, two.rolls, strict=False))
    openings = [
        [turn.throws[0].faces for turn in played_out(SATURDAY, choose).played.turns]
        for choose in (best, worst)
    ]
    assert openings[0] == openings[1] and len(set(openings[0])) > 10


def test_mistakes_cost_skill_and_luck_averages_nothing_for_good_and_bad_players():
    def careless(run):
        return HOLDS[0] if run.leg.game == "video-poker" else best(run)

    weekdays = [FRIDAY + timedelta(7 * week) for week in range(16)]
    for choose, skills in (best, (10_000, 10_000)), (careless, (5000, 9000)):
        runs = [played_out(day, choose) for day in weekdays]
        scores = [Score.total(review(run).scores) for run in runs]
        assert [BANKROLL + each.net for each in scores] == [run.bankroll() for run in runs]
        assert skills[0] <= mean(each.skill for each in scores) <= skills[1]
        lucks = [each.luck for each in scores]
        assert abs(mean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (170, 50)])
def test_every_mistake_is_shown_on_its_table(clock, size):
    clock(SATURDAY)
    driver = finish(Driver(size=size).press("6 space"), worst)
    count = days.Days(driver.player).score(SATURDAY).mistakes
    assert not driver.frame().cut and "skill 0," in driver.text
    for number in range(1, count + 1):
        text = driver.press("space").text
        assert f"Mistake {number} of {count}" in text and "Best: " in text
        assert not driver.frame().cut
    assert driver.press("space").page.title == "Daily challenge"


def test_a_run_resumes_after_leaving_or_a_kill_and_no_move_comes_back(clock):
    driver = Driver(animated=True).press("6 space").settle().press("space").settle()
    shown = driver.text
    assert driver.press("q space").text == shown
    moves = driver.press("h").page.attempt.run.moves
    assert driver.page.animating
    assert days.Days(Player(driver.player.save)).run(FRIDAY).moves == moves == ["d", "d", "0"]


def test_there_is_one_scored_try_even_after_practice_or_a_reset(clock):
    driver = finish(Driver().press("6 space"), worst)
    line = days.Days(driver.player).line(FRIDAY)
    assert "Practice" in finish(driver.press("p")).text and line not in driver.text
    assert line in driver.press("q o r y q 6").text
    assert "Flawless" not in [each.title for each in driver.player.achievements.earned()]


def test_a_streak_lasts_until_a_day_is_missed_and_a_run_may_cross_midnight(clock):
    driver = Driver()
    for offset in 0, 1, 2, 4:
        clock(FRIDAY + timedelta(offset))
        driver.press("6 space q q")
        clock(FRIDAY + timedelta(offset + 1))
        finish(driver.press("6 left space")).press("q")
    record = days.Days(driver.player)
    assert [record.streak(FRIDAY + timedelta(n)) for n in range(7)] == [1, 2, 3, 3, 1, 1, 0]
    assert record.longest() == 3
    assert "did not play that day" in driver.press("6 left left").text


@pytest.mark.parametrize(
    "row",
    [
        ("2026-12-25", "d d 9 x", "[]"),
        ("2026-12-25", "", "[]"),
        ("2026-12-25", b"\xff", "[[1]]"),
        ("0001-01-01", "d", str([[0] * 5] * 3)),
        ("soon", "d", "{"),
    ],
)
def test_a_damaged_day_is_played_from_where_it_makes_sense(clock, row):
    driver = Driver()
    driver.player.save.run("INSERT INTO days VALUES (?, ?, ?)", row)
    assert "skill 100" in finish(driver.press("6 space")).text


def test_random_keys_never_reach_the_wallet(clock):
    driver = Driver(animated=True).press("6")
    for _ in mash(driver, Random(1), 400, [(80, 24), (130, 40)], driver.page):
        assert driver.player.chips == 100_000


def test_the_command_opens_it_and_prints_the_line_on_leaving():
    boxes = "".join(f"r{box}" for box in "bcdefghijklmn") * 2
    done = run_command("daily", keys=" " + "s " * 10 + "d " * 6 + "rrh" * 60 + boxes + "q")
    assert done.stdout.splitlines()[-1].startswith("dicehall daily 2")
    assert run_command("daily", "--idle").returncode == 2
    assert "Did you mean daily?" in run_command("dialy").stderr
