"""The tournament director: fills a field from the roster, and plays it down."""

from functools import partial

from dicehall.casino.floor import habits
from dicehall.casino.floor.books import Movement, chips_for
from dicehall.casino.floor.feed import Topic, Weight
from dicehall.casino.floor.patrons import Patron, Place, stranger
from dicehall.casino.floor.pit import Pit
from dicehall.casino.floor.settings import Band
from dicehall.casino.floor.state import Building, RefusedError
from dicehall.casino.floor.tables import affordable
from dicehall.casino.floor.tournament import (
    Runner,
    Terms,
    Tournament,
    least_bet,
    rake_on,
    split_prizes,
    standing,
    survivors,
)
from dicehall.casino.games.money import CHIP, Account, chips_text, counted_chips
from dicehall.casino.games.registry import FLOOR_GAMES

# Somebody who can pay the entry, and the cash that they will bring if they are not in yet.
Entrant = tuple[Patron, int]
# How many strangers are asked for each place that the roster leaves empty.
_STRANGERS_A_PLACE = 2
_NAMES = ("Open", "Classic", "Cup", "Shootout", "Masters", "Challenge", "Trophy")


class Director:
    def __init__(self, building: Building, pit: Pit) -> None:
        self.building = building
        self.pit = pit
        for tournament in self._running():
            self._schedule(tournament)
        building.clock.every(building.settings.tournament_every, self._start_scheduled)

    def start(self, terms: Terms) -> Tournament:
        """The whole field is found before a chip is taken, so a refusal costs nobody anything."""
        self._check(terms)
        rng = self.building.rng
        before = rng.getstate()
        entrants = self._known_entrants(terms)
        entrants += self._new_entrants(terms, terms.field - len(entrants))
        if len(entrants) < terms.field:
            rng.setstate(before)
            raise RefusedError(
                f"Only {len(entrants)} of the {terms.field} runners could be found who can pay "
                f"{counted_chips(terms.entry)}. Nobody was charged. Try a smaller field or a "
                "lower entry."
            )
        return self._begin(terms, entrants)

    def _running(self) -> list[Tournament]:
        return [each for each in self.building.state.tournaments if each.finished is None]

    def _check(self, terms: Terms) -> None:
        settings = self.building.settings
        if not settings.field[0] <= terms.field <= settings.field[1]:
            raise RefusedError("A field is {} to {} runners.".format(*settings.field))
        _check_chips("An entry", terms.entry, settings.entries)
        _check_chips("A starting stack", terms.stack, settings.tournament_stacks)
        if len(self._running()) >= settings.tournaments_at_once:
            raise RefusedError(
                f"{settings.tournaments_at_once} tournaments are running already. "
                "Wait for one to finish."
            )

    def _start_scheduled(self) -> None:
        building = self.building
        settings, tables, rng = building.settings, building.state.tables, building.rng
        if not tables or len(self._running()) >= settings.tournaments_at_once:
            return
        field = habits.somewhere_in(settings.scheduled_field, rng)
        terms = Terms(rng.choice(tables).game, field, settings.entry, settings.tournament_stack)
        entrants = self._known_entrants(terms)
        if len(entrants) >= settings.field[0]:
            self._begin(terms._replace(field=len(entrants)), entrants)
        else:
            text = "A tournament is called off for want of runners"
            building.announce(Weight.NOTABLE, Topic.TOURNAMENT, text)

    def _known_entrants(self, terms: Terms) -> list[Entrant]:
        """Those who are not at a table are asked first, so that the tables stay busy."""
        free = [p for p in self.building.state.patrons if p.place is not Place.TOURNAMENT]
        self.building.rng.shuffle(free)
        free.sort(key=lambda patron: patron.place is Place.TABLE)
        return self._who_can_pay(free, terms.entry, terms.field)

    def _new_entrants(self, terms: Terms, wanted: int) -> list[Entrant]:
        building = self.building
        wanted = min(wanted, building.settings.most_known - len(building.state.patrons))
        strangers = [stranger(building.rng) for _ in range(wanted * _STRANGERS_A_PLACE)]
        return self._who_can_pay(strangers, terms.entry, wanted)

    def _who_can_pay(self, people: list[Patron], entry: int, wanted: int) -> list[Entrant]:
        building = self.building
        entrants: list[Entrant] = []
        for patron in people:
            if len(entrants) == wanted:
                break
            outside = patron.place is Place.HOME
            cash = habits.buy_in(patron, building.settings, building.rng) if outside else 0
            if patron.stack.balance + chips_for(cash) >= entry:
                entrants.append((patron, cash))
        return entrants

    def _begin(self, terms: Terms, entrants: list[Entrant]) -> Tournament:
        building = self.building
        state, settings, now = building.state, building.settings, building.clock.now
        number = state.tournaments_started = state.tournaments_started + 1
        name = f"{FLOOR_GAMES[terms.game].title} {_NAMES[(number - 1) % len(_NAMES)]}"
        entries = terms.entry * terms.field
        rake = rake_on(entries, settings)
        prizes = split_prizes(entries - rake, settings)
        tournament = Tournament(
            number, name, terms, now, Account(name), rake, prizes, [], terms.field
        )
        state.tournaments.append(tournament)
        building.rng.shuffle(entrants)
        for patron, cash in entrants:
            self._enter(tournament, patron, cash)
        state.books.move(Movement.RAKE, tournament.pool, state.books.tray, rake)
        pool = chips_text(sum(prizes))
        self._announce(tournament, f"The {name} begins: {terms.field} play for {pool}", Weight.BIG)
        self._schedule(tournament)
        return tournament

    def _enter(self, tournament: Tournament, patron: Patron, cash: int) -> None:
        terms, door = tournament.terms, self.pit.door
        if not patron.number:
            door.enrol(patron)
        if patron.place is Place.HOME:
            door.admit(patron, cash)
        else:
            self.pit.take(patron)
        self.building.state.books.move(Movement.ENTRY, patron.stack, tournament.pool, terms.entry)
        patron.visit.entries += terms.entry
        patron.place, patron.at = Place.TOURNAMENT, tournament.number
        patron.since = self.building.clock.now
        tournament.runners.append(Runner(patron.number, patron.name, terms.stack))

    def _schedule(self, tournament: Tournament) -> None:
        """Each of its tables is a step of its own, so that a big field never holds up a slice."""
        settings = self.building.settings
        seats = settings.format(FLOOR_GAMES[tournament.terms.game]).seats
        tables = -(-tournament.alive // seats)
        step = partial(self._play_a_table, tournament, seats)
        self.building.clock.after(settings.hand_pace // tables, step)

    def _play_a_table(self, tournament: Tournament, seats: int) -> None:
        end = min(tournament.turn + seats, tournament.alive)
        self._play_a_hand(tournament, range(tournament.turn, end))
        tournament.turn = end % tournament.alive
        if tournament.turn == 0:
            if tournament.hand < self.building.settings.hands_a_round:
                tournament.hand += 1
            else:
                self._end_round(tournament)
        if tournament.finished is None:
            self._schedule(tournament)

    def _play_a_hand(self, tournament: Tournament, places: range) -> None:
        building, runners = self.building, tournament.runners
        game, rng = FLOOR_GAMES[tournament.terms.game], building.rng
        least = least_bet(tournament.terms, tournament.round)
        playing = [at for at in places if affordable(game, runners[at].stack) >= game.least_stake]
        plans, wagers = game.plans_at(tournament.number), []
        for at in playing:
            stack, traits = runners[at].stack, building.patron(runners[at].patron).traits
            wanted = habits.tournament_stake(traits, stack, least) // CHIP * CHIP
            stake = min(wanted, affordable(game, stack), game.greatest_stake)
            wagers.append((habits.choose_plan(traits, plans, rng), stake, stack - stake))
        for at, played in zip(playing, game.play_table(wagers, rng) if wagers else (), strict=True):
            patron, name, stack, hands = runners[at][:4]
            runners[at] = Runner(patron, name, stack + played.net, hands + 1)
        building.state.feed.routine += 1

    def _end_round(self, tournament: Tournament) -> None:
        runners = tournament.runners
        runners.sort(key=standing)
        staying = survivors(tournament.alive)
        for at in reversed(range(staying if staying > 1 else 0, tournament.alive)):
            self._place(tournament, at)
        if staying == 1:
            self._finish(tournament)
            return
        leader = runners[0]
        text = (
            f"{leader.name} leads the last {staying} in the {tournament.name} "
            f"with {chips_text(leader.stack)}"
        )
        self._announce(tournament, text, Weight.NOTABLE)
        tournament.round += 1
        tournament.hand = 1

    def _place(self, tournament: Tournament, at: int) -> None:
        building, runner = self.building, tournament.runners[at]
        patron = building.patron(runner.patron)
        prize = tournament.prizes[at] if at < len(tournament.prizes) else 0
        if prize:
            building.state.books.move(Movement.PRIZE, tournament.pool, patron.stack, prize)
        patron.visit.prizes += prize
        patron.visit.titles += at == 0
        tournament.runners[at] = runner._replace(
            place=at + 1, out_in_round=tournament.round, prize=prize
        )
        tournament.alive = at
        habits.set_limits(patron)
        self.pit.receive(patron)

    def _finish(self, tournament: Tournament) -> None:
        building = self.building
        state, winner = building.state, tournament.runners[0]
        tournament.finished = building.clock.now
        state.tournaments_finished += 1
        text = f"{winner.name} wins the {tournament.name} and {counted_chips(winner.prize)}"
        self._announce(tournament, text, Weight.BIG)
        over = [each for each in state.tournaments if each.finished is not None]
        if len(over) > building.settings.tournaments_kept:
            state.tournaments.remove(over[0])

    def _announce(self, tournament: Tournament, text: str, weight: Weight) -> None:
        self.building.announce(weight, Topic.TOURNAMENT, text, tournament=tournament.number)


def _check_chips(what: str, amount: int, band: Band) -> None:
    if amount % CHIP or not band[0] <= amount <= band[1]:
        least, most = map(chips_text, band)
        raise RefusedError(f"{what} is a whole number of chips from {least} to {most}.")
