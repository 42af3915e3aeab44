"""Ultra Casino Dice, which plays itself: at its table, or as an idle screen."""

from collections.abc import Iterator

from dicehall.casino.games.dice.ultra import Ultra, UltraRound, sitting
from dicehall.casino.games.game import Attraction
from dicehall.casino.screens.dice.ultra.history import Recorder
from dicehall.casino.screens.dice.ultra.show import Show
from dicehall.casino.screens.dice.ultra.sittings import UltraSittings
from dicehall.casino.screens.kit.grid import Span
from dicehall.casino.screens.kit.page import FRAME, Host, Key
from dicehall.tui import palette

_BETWEEN_SITTINGS = 6.0


class UltraTable(Show):
    def __init__(self, casino: Host, game: Attraction) -> None:
        super().__init__(casino, self._recorded())

    def closing_keys(self) -> list[Key]:
        # Not Space: one hurry too many would sweep the standings away.
        return [
            Key("n", "New sitting", lambda: self.begin(self._recorded())),
            Key("h", "History", self._open_history),
        ]

    def closing_words(self) -> Span:
        if self.recorder.problem:
            return self.recorder.problem, palette.LOSS
        return f"Sitting {self.recorder.number} is over, and is in History", palette.IVORY

    def leave(self) -> None:
        self.recorder.close()

    def _recorded(self) -> Iterator[UltraRound]:
        """Each round is in the save before its first frame."""
        self.recorder: Recorder = Recorder(self.player)
        self.title = f"{Ultra.title}: sitting {self.recorder.number}"
        for played in sitting(self.casino.side_stream()):
            self.recorder.add(played)
            yield played

    def _open_history(self) -> None:
        self.casino.open(UltraSittings(self.casino))


class UltraIdle(Show):
    """One sitting after another, and none of them kept."""

    title = f"{Ultra.title} (idle)"

    def __init__(self, casino: Host, game: Attraction) -> None:
        self._rng = casino.side_stream()
        self._waited = 0.0
        super().__init__(casino, sitting(self._rng))

    def closing_keys(self) -> list[Key]:
        return [Key("space", "New sitting", self._again)]

    def pace(self) -> float | None:
        return super().pace() or (
            max(_BETWEEN_SITTINGS - self._waited, FRAME) if self.over else None
        )

    def tick(self, seconds: float) -> None:
        super().tick(seconds)
        self._waited += seconds * self.over
        if self._waited >= _BETWEEN_SITTINGS:
            self._again()

    def _again(self) -> None:
        self._waited = 0.0
        self.begin(sitting(self._rng))


TABLE, IDLE = UltraTable, UltraIdle
