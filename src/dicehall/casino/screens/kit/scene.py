"""A game's picture of a round, which its table, its idle screen and the floor all use."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Generic

from dicehall.arena.styles import CLASSIC, Style
from dicehall.casino.games.game import RoundT
from dicehall.casino.games.money import chips_text
from dicehall.casino.games.round import Bet, DrawnRound, Round
from dicehall.casino.screens.kit.grid import Colour, Grid, Span
from dicehall.sound.speaker import Sound
from dicehall.tui import palette

Cue = tuple[float, Sound]


class Scene(ABC, Generic[RoundT]):
    """A round is a timeline, which grows as actions are taken. Nothing here changes a round.

    A picture fills 80 by 20 and upwards well, and stays legible down to 80 by 14.
    """

    def __init__(self, game: Any, *, style: Style = CLASSIC) -> None:
        self.game = game
        self.style = style

    @abstractmethod
    def duration(self, played: RoundT) -> float:
        """Seconds that it takes to show all that has happened so far."""

    @abstractmethod
    def draw(self, grid: Grid, played: RoundT | None, time: float) -> None:
        """The picture `time` seconds in, from 0 to the duration. With no round, the empty table."""

    @abstractmethod
    def verdict(self, played: RoundT) -> str:
        """How a finished round came out, in up to 45 characters and with no money in them."""

    def bet_name(self, bet: Bet) -> str:
        return str(self.game.label(bet.kind))

    def cues(self, played: RoundT) -> Iterable[Cue]:
        """When each sound falls."""
        return ()


def riding_on(played: DrawnRound[Any] | None, kind: str, *, paid: bool) -> tuple[int, int]:
    """The chips on one kind of bet's spot, and what was staked there."""
    bets = [] if played is None else list(zip(played.bets, played.returns, strict=True))
    staked = sum(bet.stake for bet, _ in bets if bet.kind == kind)
    return sum(back for bet, back in bets if bet.kind == kind) if paid else staked, staked


def net_colour(net: int) -> Colour:
    return palette.WIN if net > 0 else palette.LOSS if net < 0 else palette.MUTED


def net_span(net: int) -> Span:
    return chips_text(net, signed=True), net_colour(net)


def payout_spans(played: Round[Any]) -> list[Span]:
    if not played.staked:
        return []
    net = played.net
    words = "You win {}" if net > 0 else "You lose {}" if net < 0 else "Stake back"
    return [(words.format(chips_text(abs(net))), net_colour(net))]
