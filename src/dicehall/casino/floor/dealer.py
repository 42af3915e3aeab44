"""Runs one table: seats people, deals a round at its pace, and settles it in the books."""

from collections.abc import Callable
from typing import Any

from dicehall.casino.floor import habits
from dicehall.casino.floor.books import Movement
from dicehall.casino.floor.feed import Topic, Weight
from dicehall.casino.floor.patrons import Patron, Place
from dicehall.casino.floor.state import Building
from dicehall.casino.floor.tables import FloorTable, Seat, Win, affordable
from dicehall.casino.games.game import Wager
from dicehall.casino.games.money import chips_text
from dicehall.casino.games.registry import FLOOR_GAMES
from dicehall.casino.games.round import Round

STAKE, PAYOUT = Movement.STAKE, Movement.PAYOUT
# A round takes from this share of the table's pace to as much over it.
_QUICKEST = 0.85


class Dealer:
    def __init__(
        self, building: Building, table: FloorTable, got_up: Callable[[Patron], None]
    ) -> None:
        self.building = building
        self.table = table
        self._got_up = got_up
        settings = building.settings
        self.game = game = FLOOR_GAMES[table.game]
        self.plans = game.plans_at(table.number)
        self.capacity, self.pace = settings.format(game)
        limit = settings.high_limit if table.high_limit else settings.limit
        self.least = max(settings.least_stake, game.least_stake)
        self.greatest = min(limit, game.greatest_stake)
        self.least_stack = self.least * game.cover
        self.game_tally = building.state.analytics.tally(table.game)

    def has_room(self) -> bool:
        return self.table.paused_at is None and len(self.table.seats) < self.capacity

    def seat(self, patron: Patron) -> None:
        building, table = self.building, self.table
        rng = building.rng
        patron.place, patron.at, patron.since = Place.TABLE, table.number, building.clock.now
        table.seats.append(
            Seat(
                patron,
                habits.choose_plan(patron.traits, self.plans, rng),
                *habits.progression(patron, self.least, self.greatest),
                habits.somewhere_in(building.settings.rounds_a_sitting, rng),
                habits.rounds_on_a_plan(patron.traits, rng),
            )
        )
        if table.next_round is None:
            self._schedule(int(self.pace * rng.random() / 2) + 1)

    def release(self, patron: Patron) -> None:
        """Free the seat of somebody who is wanted elsewhere."""
        self.table.seats = [seat for seat in self.table.seats if seat.patron is not patron]

    def clear(self) -> None:
        seats, self.table.seats = self.table.seats, []
        for seat in seats:
            self._got_up(seat.patron)

    def _schedule(self, delay: int) -> None:
        clock = self.building.clock
        self.table.next_round = clock.now + delay
        clock.after(delay, self._turn)

    def _turn(self) -> None:
        building, table = self.building, self.table
        if table.paused_at is None:
            self._deal()
        elif building.clock.now - table.paused_at > building.settings.patience[1]:
            self.clear()
        if table.seats:
            jitter = _QUICKEST + 2 * (1 - _QUICKEST) * building.rng.random()
            self._schedule(int(self.pace * building.effect.pace * jitter))
        else:
            table.next_round = None

    def _deal(self) -> None:
        wagers = self._take_bets()
        if wagers:
            # Every hand is played before a chip moves, so a fault in a game can't unbalance us.
            self._settle(self.game.play_table(wagers, self.building.rng))

    def _take_bets(self) -> list[Wager]:
        """People get up before a round rather than after one, so a watcher sees how it ended."""
        building, game = self.building, self.game
        wagers = []
        for seat in self.table.seats:
            patron = seat.patron
            visit, stack = patron.visit, patron.stack.balance
            seat.rounds_left -= 1
            if (
                seat.rounds_left < 0
                or stack < self.least_stack
                or not visit.stop_loss < stack < visit.win_goal
            ):
                self.release(patron)
                self._got_up(patron)
                continue
            seat.rounds_on_plan -= 1
            if seat.rounds_on_plan < 0:
                seat.plan = habits.choose_plan(patron.traits, self.plans, building.rng)
                seat.rounds_on_plan = habits.rounds_on_a_plan(patron.traits, building.rng)
            run, stakes = visit.streak * seat.raises_on, seat.stakes
            stake = stakes[min(run, len(stakes) - 1)] if run > 0 else stakes[0]
            if stake * game.cover > stack:
                stake = affordable(game, stack)
            wagers.append((seat.plan, stake, stack - stake))
        return wagers

    def _settle(self, rounds: list[Round[Any]]) -> None:
        building, table = self.building, self.table
        state = building.state
        move, tray = state.books.move, state.books.tray
        handle = payouts = 0
        for seat, played in zip(table.seats, rounds, strict=True):
            seat.played = played
            patron = seat.patron
            visit, staked, returned = patron.visit, played.staked, played.returned
            move(STAKE, patron.stack, tray, staked)
            handle += staked
            visit.bets += 1
            visit.staked += staked
            if returned:
                move(PAYOUT, tray, patron.stack, returned)
                payouts += returned
                visit.returned += returned
            if returned > staked:
                visit.streak = visit.streak + 1 if visit.streak > 0 else 1
                if returned - staked > visit.best_win:
                    self._best_win(patron, played)
            elif returned < staked:
                visit.streak = visit.streak - 1 if visit.streak < 0 else -1
        table.last_played, table.pot, table.last_take = building.clock.now, handle, handle - payouts
        table.tally.add_round(len(rounds), handle, payouts)
        self.game_tally.add_round(len(rounds), handle, payouts)
        state.feed.routine += 1

    def _best_win(self, patron: Patron, played: Round[Any]) -> None:
        """Only the best win of a visit so far is news, or the whales would drown the feed."""
        building, table = self.building, self.table
        settings = building.settings
        won = patron.visit.best_win = played.net
        if won >= settings.big_win:
            weight = Weight.HUGE if won >= settings.huge_win else Weight.BIG
            table.last_big_win = Win(building.clock.now, patron.name, won)
        elif won >= settings.long_shot * played.staked:
            weight = Weight.NOTABLE
        else:
            return
        text = (
            f"{patron.name} wins {chips_text(won)} on a bet of {chips_text(played.staked)} "
            f"at {table.name}"
        )
        building.announce(weight, Topic.WIN, text, table=table.number, patron=patron.number)
