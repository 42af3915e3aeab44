"""A night left to itself: repeatable, bounded, and worth watching."""

from random import Random

import pytest

from dicehall.casino.floor import habits
from dicehall.casino.floor.analytics import BUCKET, NIGHT_MARKS, Analytics, Lookback
from dicehall.casino.floor.archetypes import PROFILES, Archetype, Traits
from dicehall.casino.floor.books import Books, Movement, cash_for, chips_for
from dicehall.casino.floor.clock import HOUR, MINUTE, SECOND, Clock, span_text, time_text
from dicehall.casino.floor.feed import Weight
from dicehall.casino.floor.interest import interest, most_interesting
from dicehall.casino.floor.leaders import Board, leaders
from dicehall.casino.floor.mood import Happening, Occasion
from dicehall.casino.floor.patrons import stranger
from dicehall.casino.floor.presets import PRESETS
from dicehall.casino.floor.reception import Errand
from dicehall.casino.floor.settings import SETTINGS
from dicehall.casino.floor.tables import Win
from dicehall.casino.games.money import CHIP, DOLLAR, Account
from dicehall.casino.games.registry import FLOOR_GAMES
from tests.casino.floor.nights import assert_sound, everything, night


@pytest.fixture(scope="module")
def late():
    return night("quiet", 2 * HOUR + 10 * SECOND).snapshot()


def test_the_clock_runs_things_in_order_and_stops_only_between_instants():
    clock, seen = Clock(), []
    for delay, name in [(20, "c"), (10, "a"), (10, "b"), (31, "d")]:
        clock.after(delay, lambda name=name: seen.append((clock.now, name)))
    clock.run_until(30, lambda: bool(seen))
    assert (seen, clock.now) == ([(10, "a"), (10, "b")], 10)
    clock.run_until(30)
    assert (seen[2:], clock.now) == ([(20, "c")], 30)


def test_times_in_words():
    assert time_text(4 * HOUR + 61 * SECOND) == "00:01:01"
    spans = [0, 59 * SECOND, MINUTE, 200 * SECOND, 8 * HOUR, 90 * MINUTE]
    assert list(map(span_text, spans)) == ["0s", "59s", "1m", "3m 20s", "8h", "1h 30m"]


def test_a_night_is_the_same_in_any_steps_and_however_it_is_watched():
    end, rng = 16 * MINUTE, Random(3)
    watched = night("busy", seed=5)
    while watched.now < end:
        watched.advance(min(rng.choice([1, 40, 900, 20_000]), end - watched.now))
        snapshot = watched.snapshot()
        most_interesting(snapshot)
        leaders(snapshot, rng.choice(list(Board)))
        snapshot.history.period(rng.choice(list(Lookback)))
    assert everything(watched) == everything(night("busy", end, seed=5))
    assert everything(night("quiet", MINUTE, seed=5)) != everything(night("quiet", MINUTE, seed=-5))


def test_a_snapshot_stays_as_it_was_taken():
    floor = night("quiet", 15 * MINUTE + 20 * SECOND)
    snapshot = floor.snapshot()
    # Anything mutable inside would make it unhashable.
    before = hash(snapshot), repr(snapshot)
    floor.advance(2 * MINUTE)
    assert (hash(snapshot), repr(snapshot)) == before


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_lively_from_the_start(preset):
    floor = night(preset, 15 * SECOND)
    for _ in range(4):
        snapshot = floor.snapshot()
        assert sum(bool(table.seats) for table in snapshot.tables) >= 0.65 * len(snapshot.tables)
        floor.advance(5 * MINUTE)
    snapshot = floor.snapshot()
    assert_sound(snapshot)
    assert all(table.totals.rounds for table in snapshot.tables)
    assert snapshot.tournaments_finished == 1
    assert 25 < snapshot.events_published < snapshot.routine_events / 10


def test_people_come_back_and_the_roster_is_bounded(late):
    assert_sound(late)
    assert 60 < len(late.people) <= 120
    assert late.desk.times(Errand.ARRIVED) > 2 * len(late.people)
    assert all(late.desk.times(errand) for errand in Errand)
    assert {person.archetype for person in late.people} == set(Archetype)
    for person in late.people:
        bands = PROFILES[person.archetype].bands
        assert all(a <= trait <= b for trait, (a, b) in zip(person.traits, bands, strict=True))


def test_buy_ins_and_absences_keep_to_their_bands(late):
    left = {}
    for line in late.desk.lines:
        if line.errand.buying:
            top = late.tier(late.person(line.patron)) is SETTINGS.tiers[-1]
            assert 20 * DOLLAR <= line.cash <= (2_400 if top else 200) * DOLLAR
            assert line.time - left.get(line.patron, 0) >= 60 * SECOND
        else:
            left[line.patron] = line.time
            assert line.cash == line.chips // 12
    assert late.desk.biggest_buy_in.cash > 200 * DOLLAR


def test_what_is_kept_is_bounded(late):
    assert len(late.events) == len(late.desk.lines) == 200 < late.events_published
    assert all(event.weight >= Weight.BIG for event in late.big_events)
    assert late.big_events[0].time < late.events[0].time
    assert len(late.history.recent) == 121
    assert len(late.history.night) <= NIGHT_MARKS


def test_ranges_add_up(late):
    for span, buckets in zip(Lookback, (3, 21, 121), strict=False):
        period = late.history.period(span)
        assert (len(period.buckets), period.end - period.start) == (buckets, span.length + 10_000)
    for span in Lookback:
        period = late.history.period(span)
        assert sum(bucket.handle for bucket in period.buckets) == period.total.handle
        assert sum(totals.payouts for _, totals in period.games) == period.total.payouts
    assert late.history.period(Lookback.NIGHT).total.handle == late.books.handle


def test_a_long_night_folds_its_buckets_and_loses_nothing():
    analytics = Analytics()
    for bucket in range(1, 3_001):
        analytics.tally("keno").add_round(1, bucket, 0)
        analytics.close_bucket(bucket * BUCKET)
    whole = analytics.history(3_000 * BUCKET).period(Lookback.NIGHT)
    assert (whole.bucket, len(whole.buckets)) == (16 * BUCKET, 188)
    assert [bucket.handle for bucket in whole.buckets[:2]] == [sum(range(17)), sum(range(17, 33))]
    assert sum(bucket.handle for bucket in whole.buckets) == sum(range(3_001))


def test_leaderboards_put_the_best_first(late):
    for board, field in zip(Board, ["bought", "net", "visits"], strict=True):
        scores = sorted((getattr(person.lifetime, field) for person in late.people), reverse=True)
        listed = [getattr(record, field) for _, record in leaders(late, board)]
        assert listed == [score for score in scores if score > 0]


def test_a_fresh_big_win_is_the_most_interesting_thing_and_fades(late):
    table = next(table for table in late.tables if table.seats)
    won = table._replace(last_big_win=Win(late.time, "Ada", 20_000 * CHIP))
    assert interest(won, late).reason == "Ada has just won 20,000"
    assert interest(won, late).score > interest(table, late).score
    assert "Ada has" not in interest(won, late._replace(time=late.time + MINUTE)).reason


def test_tiers_go_by_turnover():
    chips = [0, 24_999, 25_000, 149_999, 150_000, 750_000]
    tiers = [SETTINGS.tier(each * CHIP) for each in chips]
    assert [SETTINGS.tiers.index(tier) for tier in tiers] == [0, 0, 1, 1, 2, 3]
    assert [tier.vip for tier in tiers] == [False] * 4 + [True] * 2


def test_the_cage_sells_at_ten_and_buys_at_twelve_rounding_down():
    assert chips_for(20 * DOLLAR) == 200 * CHIP
    assert [cash_for(chips) for chips in (120 * CHIP, 100 * CHIP, 11)] == [1000, 833, 0]


def test_a_win_larger_than_the_tray_is_paid_through_a_fill():
    books, stack = Books.opened(SETTINGS), Account("winner")
    books.move(Movement.PAYOUT, books.tray, stack, 2_000_000 * CHIP)
    assert (stack.balance, books.tray.balance) == (2_000_000 * CHIP, 100_000 * CHIP)
    assert books.reserve.balance == -books.amounts[Movement.FILL] == -1_600_000 * CHIP
    books.redeem_chips(stack)
    books.repay_fills()
    assert (books.reserve.balance, books.tray.balance) == (0, 500_000 * CHIP)


def under(occasion, game=""):
    floor = night("each", 6 * MINUTE, happening_every=10**12, happening_lasts=(0, 0))
    if occasion:
        floor._building.state.room.happenings.append(Happening(occasion, HOUR, game))
    floor.advance(14 * MINUTE)
    return floor.snapshot()


def test_happenings_move_rates_and_costs():
    usual = under(None)
    arrivals = usual.desk.times(Errand.ARRIVED)
    assert under(Occasion.COACH_PARTY).desk.times(Errand.ARRIVED) > arrivals
    assert under(Occasion.QUIET_SPELL).desk.times(Errand.ARRIVED) < arrivals
    short = under(Occasion.SHORT_STAFFED)
    assert short.books.costs > usual.books.costs
    assert short.history.now.total.rounds < usual.history.now.total.rounds
    least = min(usual.tables, key=lambda table: table.utilization)
    assert under(Occasion.CRAZE, least.game).table(least.number).utilization > least.utilization


def test_each_trait_moves_its_decision():
    rng, roulette, blackjack = Random(1), FLOOR_GAMES["roulette"], FLOOR_GAMES["blackjack"]
    low, high = Traits(5, 5, 5, 5), Traits(95, 95, 95, 95)

    def limits(traits, archetype=Archetype.CHASER):
        patron = stranger(rng)
        patron.traits, patron.archetype, patron.stack.balance = traits, archetype, 2_000 * CHIP
        habits.set_limits(patron)
        return patron.visit, habits.progression(patron, 5 * CHIP, 2_500 * CHIP)[1]

    (timid, chased), (bold, level) = limits(low), limits(high)
    assert timid.rung < bold.rung
    assert timid.stop_loss < bold.stop_loss < bold.win_goal < timid.win_goal
    assert len(chased) > len(level) == len(limits(low, Archetype.BEGINNER)[1]) == 1

    def plans(traits, game):
        return [habits.choose_plan(traits, game.plans, rng) for _ in range(100)]

    rungs = [list(map(roulette.plans.index, plans(traits, roulette))) for traits in (low, high)]
    assert max(rungs[0]) < min(rungs[1])
    careless = [sum(plan.careless for plan in plans(traits, blackjack)) for traits in (low, high)]
    assert careless[0] > 80 and careless[1] == 0
    swayed = [
        habits.liking(traits, roulette, 1, 0.1) / habits.liking(traits, roulette, 1, 0)
        for traits in (low, high)
    ]
    assert swayed[1] < swayed[0] < 1
