"""One running table: its round, in the art of the hand-played table, and who is sitting there."""

from collections.abc import Hashable, Sequence
from functools import partial

from dicehall.casino.floor.snapshot import SeatView, Status
from dicehall.casino.games.money import chips_text
from dicehall.casino.screens.floor.link import FloorHost
from dicehall.casino.screens.floor.page import FloorPage
from dicehall.casino.screens.floor.replay import Replay
from dicehall.casino.screens.floor.tables import status_span
from dicehall.casino.screens.floor.words import BRIEF, DOT, brief, net, tier_span
from dicehall.casino.screens.kit.grid import Grid, Span
from dicehall.casino.screens.kit.listing import Cell, Column, Listing
from dicehall.casino.screens.kit.page import FRAME, Key
from dicehall.casino.screens.kit.parts import cut_top, draw_line, draw_note, muted
from dicehall.tui import palette

_LEAST_PICTURE = 14
_ROOMY = 27


class Watch(FloorPage):
    title = "A closed table"

    def __init__(self, casino: FloorHost, number: int) -> None:
        super().__init__(casino)
        self.seats = Listing[SeatView](
            lambda seat: seat.person.number, lambda seat: self.show_person(seat.person.number)
        )
        self.number = number
        self.replay: Replay | None = None
        self.picture = True

    @property
    def subject(self) -> Hashable:
        return Watch, self.number

    def keys(self) -> Sequence[Key]:
        return [
            Key("n right", "Next", partial(self._step, 1)),
            Key("p left", "Previous", partial(self._step, -1)),
            *self.seat_keys(),
        ]

    def seat_keys(self) -> Sequence[Key]:
        picture = Key("a", "All seats" if self.picture else "Picture", self._flip)
        return [
            *self.seats.keys("Person"),
            *[picture] * (not self.small),
            *self.speed_keys(),
            self.back_key(),
        ]

    def move_to(self, number: int) -> None:
        self.number, self.replay, self.seats.held = number, None, None

    def update(self) -> None:
        table = self.night.table(self.number)
        if table is None:
            self.replay = None
            self.seats.show(())
            return
        self.title = table.name
        if self.replay is None:
            self.replay = Replay(self.casino, table, self.night.time, self.live.speed)
        self.replay.follow(table, self.live.speed)
        self.seats.show(self.replay.table.seats)
        self.replay.turn_to(self.seats.selected)

    def pace(self) -> float | None:
        return FRAME if self.replay and self.replay.running else super().pace()

    def tick(self, seconds: float) -> None:
        if self.replay:
            self.replay.tick(seconds)

    def heading(self, replay: Replay, *, roomy: bool) -> list[Span]:
        """The line over the picture, which a small window does without."""
        table = replay.table
        room = "High-limit room" if table.high_limit else "Main floor"
        limits = f"{chips_text(table.least)} to {chips_text(table.greatest)} chips"
        taken = f"{len(table.seats)} of {table.capacity} seats"
        line = [
            (room, palette.IVORY),
            DOT,
            muted(limits),
            DOT,
            muted(taken),
            DOT,
            status_span(table),
        ]
        return line if roomy else []

    def draw_night(self, grid: Grid) -> None:
        replay = self.replay
        if replay is None:
            draw_note(self.draw_status(grid), "That table has closed. N goes to another.")
            return
        picture_shows = self.picture and not self.small
        roomy = grid.height >= _ROOMY or not picture_shows
        if heading := self.heading(replay, roomy=roomy):
            draw_line(grid, 0, heading, self.clock())
            grid = cut_top(grid, 1)[1]
        if picture_shows:
            height = max(grid.height - replay.table.capacity - 2, _LEAST_PICTURE)
            picture, grid = cut_top(grid, min(height, max(grid.width * 2 // 5, 32)))
            replay.draw(picture)
        caption, seats = cut_top(grid, 1)
        caption.fill(palette.PANEL)
        take = replay.table.totals.win - (replay.table.last_take if replay.running else 0)
        speed = [] if roomy else [DOT, (f"{self.live.speed:g}x", palette.GOLD)]
        draw_line(caption, 0, self._caption(replay), [muted("take "), net(take), *speed])
        self.seats.draw(seats, self._columns(replay), "Nobody is sitting here.")

    def _caption(self, replay: Replay) -> list[Span]:
        table, seat = replay.table, self.seats.selected
        spans = [(f"Round {table.totals.rounds:,}", palette.GOLD)]
        if table.status is not Status.PLAYING:
            spans += [DOT, status_span(table)]
        if seat is not None and seat.played is None:
            spans += [DOT, muted(f"{seat.person.name} has just sat down")]
        elif seat is not None and not replay.game.shared:
            spans += [DOT, muted(seat.person.name + "'s machine" * replay.game.machines)]
        if verdict := replay.verdict():
            spans += [DOT, (verdict, palette.IVORY)]
        return spans

    def _columns(self, replay: Replay) -> Sequence[Column[SeatView]]:
        """Until the picture has caught up, nothing in the rows gives the result away."""
        game, hidden = replay.game, replay.running

        def unseen(seat: SeatView) -> int:
            return seat.played.net if hidden and seat.played else 0

        def bet(seat: SeatView) -> Cell:
            if seat.played is None:
                return muted("-")
            placed = seat.played.bets[0]
            stake = chips_text(placed.stake if hidden else seat.played.staked)
            kind = f" on {replay.scene.bet_name(placed)}" if len(game.kinds) > 1 else ""
            return [(stake, palette.GOLD), (kind, palette.IVORY)]

        def result(seat: SeatView) -> Cell:
            return "" if hidden or seat.played is None else net(seat.played.net)

        def stack(seat: SeatView) -> Cell:
            return brief(seat.person.stack - unseen(seat))

        def plays(seat: SeatView) -> Cell:
            return muted(seat.strategy)

        column = Column[SeatView]
        return (
            column("Who", 14, lambda seat: seat.person.name, grows=8),
            column("Kind", 12, lambda seat: muted(seat.person.archetype), optional=2),
            column("Tier", 11, lambda seat: tier_span(seat.person, self.night), optional=3),
            *([column("Plays", 22, plays, grows=10, optional=4)] if game.plans[0].choose else []),
            column("Bet", 14, bet, grows=8),
            column("Result", BRIEF, result, right=True),
            column("Stack", BRIEF, stack, right=True),
            column("Tonight", BRIEF, lambda s: net(s.person.visit.net - unseen(s)), right=True),
            column("Lifetime", BRIEF, lambda s: net(s.person.lifetime.net - unseen(s)), right=True),
            column("Visits", 6, lambda s: f"{s.person.lifetime.visits:,}", right=True, optional=1),
        )

    def _flip(self) -> None:
        self.picture = not self.picture

    def _step(self, direction: int) -> None:
        numbers = [table.number for table in self.night.tables][::direction]
        if numbers:
            beyond = (number for number in numbers if (number - self.number) * direction > 0)
            self.move_to(next(beyond, numbers[0]))
            self.update()
