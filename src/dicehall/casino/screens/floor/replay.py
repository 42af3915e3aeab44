"""A table's rounds as they are shown. The floor settles each in an instant; this plays it after."""

from typing import Any

from dicehall.casino.floor.clock import SECOND
from dicehall.casino.floor.snapshot import SeatView, TableView
from dicehall.casino.games.registry import FLOOR_GAMES
from dicehall.casino.games.round import DrawnRound, Round
from dicehall.casino.screens.floor.link import FloorHost
from dicehall.casino.screens.kit.grid import Grid
from dicehall.casino.screens.kit.playback import Playback
from dicehall.casino.screens.kit.views import scene_for

# The animation is hurried to fit this share of the time until the next round, within reason.
# On a floor too fast even for that, rounds are passed over.
_SHARE_OF_THE_WAIT = 0.65
_MOST_HURRIED = 3.0
# Real seconds for which a result stays up.
_LINGER = 1.0


class Replay:
    # As it stood in the round that is on show.
    table: TableView
    _playback: Playback[Any] | None
    _own: Round[Any] | None
    # Real seconds from this round to the next.
    _wait: float

    def __init__(self, casino: FloorHost, table: TableView, now: int, speed: float) -> None:
        """It joins the last round as far in as the floor's clock has got."""
        self._casino = casino
        self.game = FLOOR_GAMES[table.game]
        self.scene = scene_for(self.game, style=casino.player.style)
        self._begin(table, speed)
        self._elapsed = (now - (table.last_played or 0)) / SECOND / speed

    @property
    def running(self) -> bool:
        return self._playback is not None and self._playback.running

    @property
    def seen(self) -> bool:
        """The round has been played out, and its result has had time to be read."""
        return not self._casino.animated or (not self.running and self._rested >= _LINGER)

    def follow(self, table: TableView, speed: float) -> None:
        """Move on to the table's latest round, once the one on show has been seen."""
        if table.totals.rounds == self.table.totals.rounds:
            self.table = table
        elif self.seen:
            self._begin(table, speed)

    def turn_to(self, seat: SeatView | None) -> None:
        """Show the round as it went for this seat."""
        own = seat.played if seat else None
        if self._playback is not None and own is self._own:
            return
        self._own, played = own, self._round_for(own)
        self._playback = playback = None if played is None else Playback(self.scene, played)
        if playback is not None:
            hurried = playback.end / (self._wait * _SHARE_OF_THE_WAIT)
            self._rate = max(min(hurried, _MOST_HURRIED), self._casino.speed)
            if self._rate == float("inf") or self._elapsed * self._rate >= playback.end:
                playback.skip()
            else:
                playback.advance(self._elapsed * self._rate, lambda sound: None)

    def tick(self, seconds: float) -> None:
        self._elapsed += seconds
        if self._playback is not None and self._playback.running:
            self._playback.advance(seconds * self._rate, self._casino.play)
        else:
            self._rested += seconds

    def draw(self, grid: Grid) -> None:
        if self._playback is None:
            self.scene.draw(grid.without_tray(), None, 0)
        else:
            self.scene.draw(grid.without_tray(), self._playback.played, self._playback.time)

    def verdict(self) -> str:
        if self._playback is None or self.running:
            return ""
        return self.scene.verdict(self._playback.played)

    def _begin(self, table: TableView, speed: float) -> None:
        self.table = table
        self._playback = self._own = None
        self._elapsed = self._rested = 0.0
        self._rate = 1.0
        self._wait = (
            max((table.next_round or 0) - (table.last_played or 0), SECOND) / SECOND / speed
        )

    def _round_for(self, own: Round[Any] | None) -> Round[Any] | None:
        """Where the outcome is shared, every bet is on the cloth, with this seat's first."""
        if not self.game.shared:
            return own
        rounds = [seat.played for seat in self.table.seats if isinstance(seat.played, DrawnRound)]
        if not rounds:
            return None
        rounds.sort(key=lambda played: played is not own)
        bets = tuple(played.bets[0] for played in rounds)
        return DrawnRound(bets, rounds[0].outcome, tuple(played.returned for played in rounds))
