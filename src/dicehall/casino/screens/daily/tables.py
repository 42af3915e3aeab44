"""The usual tables, dealt from the day's run, with no coach and no wallet."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dicehall.casino.daily.run import Run
from dicehall.casino.games.money import counted_chips
from dicehall.casino.games.registry import GAMES
from dicehall.casino.screens.cards.blackjack import BlackjackTable
from dicehall.casino.screens.cards.video_poker import VideoPokerTable
from dicehall.casino.screens.dice.pig.table import PigTable
from dicehall.casino.screens.dice.yahtzee.table import YahtzeeTable
from dicehall.casino.screens.kit.grid import Span
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.casino.screens.kit.playback import Playback
from dicehall.casino.screens.kit.scene import net_colour
from dicehall.casino.screens.kit.table import Table
from dicehall.tui import palette


class Attempt(NamedTuple):
    run: Run
    # Saves the run. Practice has none.
    keep: Callable[[Run], None] | None
    # Called when the player asks for the score.
    done: Callable[[Run], None]


def go_on(casino: Host, attempt: Attempt) -> None:
    """Open the table where the run stands, and deal if it is between rounds."""
    run = attempt.run
    dealing = run.between_rounds
    if dealing:
        run.deal()
    table = _TABLES[run.leg.game](casino, GAMES[run.leg.game])
    table.attempt = attempt
    casino.open(table)
    table.show(from_start=dealing)


class DailyTable(Table[Any]):
    """It goes ahead of a game's own table, and replaces all that would reach the player's books."""

    coached = False
    attempt: Attempt

    def show(self, *, from_start: bool) -> None:
        run = self.attempt.run
        hand = f" · hand {run.number} of {run.leg.rounds}" * (run.leg.rounds > 1)
        self.title = f"Daily {'challenge' if self.attempt.keep else 'practice'}: "
        self.title += self.game.title + hand
        self.playback = Playback(self.scene, run.played)
        if not from_start:
            self.playback.skip()
        self.resume()

    def arrive(self) -> None:
        """Nothing is taken up from the player's own visits."""

    def leave(self) -> None:
        """The run is saved already, and waits as it is."""

    def save(self, played: Any) -> None:
        if self.attempt.keep is not None:
            self.attempt.keep(self.attempt.run)

    def act(self, action: Any) -> None:
        self.attempt.run.note(action)
        super().act(action)

    def bet_keys(self) -> Sequence[Key]:
        run = self.attempt.run
        if run.finished:
            return [Key("space enter", "Your score", self._finish)]
        if run.number < run.leg.rounds:
            return [Key("space", "Deal", self._deal)]
        return [Key("space", f"On to {GAMES[run.plan[len(run.rounds)].game].title}", self._move_on)]

    def betting_keys(self) -> Sequence[Key]:
        return self.bet_keys()

    def back_key(self, label: str = "Back") -> Key:
        if self.attempt.run.finished:
            return Key("q escape", label, self._finish)
        return Key("q escape", "Finish later" if self.attempt.keep else label, self.close)

    def purse(self) -> Sequence[Span]:
        chips = self.attempt.run.bankroll(settled=not self.animating)
        return [("Bankroll ", palette.MUTED), (counted_chips(chips), palette.GOLD)]

    def status(self, width: int) -> Sequence[Span]:
        run, spans = self.attempt.run, super().status(width)
        if self.animating or self.deciding or run.played.staked:
            return spans
        net = run.leg.net(run.played)
        return [*spans, (" · ", palette.MUTED), (counted_chips(net, signed=True), net_colour(net))]

    def _deal(self) -> None:
        self.attempt.run.deal()
        self.show(from_start=True)

    def _move_on(self) -> None:
        self.close()
        go_on(self.casino, self.attempt)

    def _finish(self) -> None:
        self.close()
        self.attempt.done(self.attempt.run)


_TABLES: dict[str, type[DailyTable]] = {
    key: type(f"Daily{table.__name__}", (DailyTable, table), {})
    for key, table in {
        "blackjack": BlackjackTable,
        "video-poker": VideoPokerTable,
        "pig": PigTable,
        "yahtzee": YahtzeeTable,
    }.items()
}
