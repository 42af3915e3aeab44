"""Luck Bet Turbo: a three-second spin, and no questions between spins."""

from collections import deque
from collections.abc import Iterable, Sequence

from dicehall.casino.games.dice.luck_bet import DICE, LuckBet, LuckBetRound, Remedy
from dicehall.casino.games.round import Bet
from dicehall.casino.screens.dice.luck_bet.scene import Board, LuckBetScene
from dicehall.casino.screens.dice.luck_bet.table import LuckBetIdle, LuckBetTable
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.grid import Grid, Span, mix
from dicehall.casino.screens.kit.page import FRAME, Host, Key
from dicehall.casino.screens.kit.scene import Cue, net_colour
from dicehall.casino.screens.kit.toss import Toss
from dicehall.tui import palette

_BETWEEN_SPINS = 1.2
_SHAKE = 1.0


class TurboScene(LuckBetScene):
    cloth = "#251a52"
    roll_seconds = 3.0
    # What the last spins came to.
    recent: Sequence[int] = ()

    def roll_cues(self) -> Iterable[Cue]:
        climb = [(step / 4, sounds.note(step - 10)) for step in range(1, 12)]
        return [(0, sounds.whirr), *climb, (self.roll_seconds, sounds.knock)]

    def timed(self, toss: Toss) -> Toss:
        """Flat out, and then all at once."""
        return toss._replace(stops=(self.roll_seconds,) * DICE, shake=_SHAKE)

    def draw_left(self, grid: Grid, board: Board, rolling: float | None) -> None:
        """A rev counter, over the run of results."""
        gauge = grid.middle(min(grid.width, 30), min(grid.height, 8))
        bars, tall = gauge.width // 2, 2 * (gauge.height - 2)
        lit = 0 if rolling is None else bars * rolling / self.roll_seconds + 0.5
        for bar in range(bars):
            hot = palette.WIN if bar < bars * 0.5 else palette.GOLD if bar < bars * 0.75 else ""
            ink = mix(hot or palette.LOSS, self.cloth, 0 if bar < lit else 0.75)
            height = 1 + (tall - 1) * bar // (bars - 1)
            gauge.pixels(2 * bar, 2 + tall - height, [[ink]] * height)
        marks = [("▲ " if net > 0 else "▼ ", net_colour(net)) for net in list(self.recent)[-bars:]]
        gauge.spans(0, gauge.height - 1, marks or [("TURBO", palette.MUTED)], bold=True)


class TurboTable(LuckBetTable):
    scene: TurboScene
    verb = "Spin"

    def __init__(self, casino: Host, game: LuckBet) -> None:
        self.spends_items = False
        super().__init__(casino, game)
        self.scene.recent = self._recent = deque[int](maxlen=15)
        # Seconds until the next spin, while the table runs by itself.
        self._next_spin: float | None = None

    def bet_keys(self) -> Sequence[Key]:
        if self._next_spin is not None:
            return [Key("space", "Stop", self._stop, "Any key")]
        items = "Items off" if self.spends_items else "Use items"
        extra = [Key("n", "Non-stop", self._run), Key("u", items, self._switch_items)]
        return [*super().bet_keys(), *extra]

    def live_keys(self, played: LuckBetRound) -> Sequence[Key]:
        return () if self._next_spin is None else self.bet_keys()

    def press(self, key: str) -> None:
        running = self._next_spin is not None
        self._stop()
        if not running or key.lower() in ("q", "escape"):
            super().press(key)

    def remedies(self) -> set[Remedy]:
        return super().remedies() if self.spends_items else set()

    def start(self, bets: tuple[Bet, ...]) -> LuckBetRound:
        played = super().start(bets)
        while not played.finished:
            played.act(played.actions()[0])
        return played

    def rested(self, played: LuckBetRound) -> None:
        super().rested(played)
        self._recent.append(played.net)

    def notes(self) -> list[Span]:
        return super().notes() if self.spends_items else [("Items are off", palette.MUTED)]

    def pace(self) -> float | None:
        return super().pace() or (self._next_spin and max(self._next_spin, FRAME))

    def tick(self, seconds: float) -> None:
        spinning = self.animating
        super().tick(seconds)
        if self._next_spin is not None and not spinning:
            self._next_spin -= seconds
            if self._next_spin <= 0:
                self._run()

    def _run(self) -> None:
        """Spin, and go on spinning unless the wallet needs attention or no time ever passes."""
        covered = self.player.chips >= sum(place.stake for place in self.places)
        self._next_spin = _BETWEEN_SPINS if covered and self.casino.animated else None
        self.roll()

    def _stop(self) -> None:
        self._next_spin = None

    def _switch_items(self) -> None:
        self.spends_items = not self.spends_items


SCENE, TABLE, IDLE = TurboScene, TurboTable, LuckBetIdle
