"""The coach's panel: the choices and their worths, the best first."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

from dicehall.casino.games.game import Game
from dicehall.casino.games.perfect.advice import Advice, Choice
from dicehall.casino.screens.kit.coach.measures import MEASURES
from dicehall.casino.screens.kit.dialogs import Dialog
from dicehall.casino.screens.kit.grid import Grid, Span, width_of
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.tui import palette

COACH_KEY = "!"
# At a decision A asks too. Between rounds some tables have a use for it.
COACH_KEYS = f"{COACH_KEY} a"
_OWN_KEYS = ("enter", "up", "down", *COACH_KEYS.split(), "escape", "q")
# The rest scroll into view, so that the cards and dice stay in sight.
_ROWS = 5
PANEL_ROWS = _ROWS + 3
_RED_SUITS = "♥♦"


class CoachedTable(Protocol):
    """What the coach needs of a table."""

    casino: Host
    game: Game[Any]
    remark: Sequence[Span]
    coach_on_top: bool
    coached: bool
    helped: bool

    @property
    def played(self) -> Any: ...

    @property
    def own_move(self) -> bool: ...

    @property
    def deciding(self) -> bool: ...

    def move_keys(self, played: Any) -> Sequence[Key]: ...

    def act(self, action: Any) -> None: ...


class CoachPanel(Dialog):
    """The table's own keys still work, so that advice can be taken or ignored in one press."""

    def __init__(self, table: CoachedTable, advice: Advice) -> None:
        super().__init__(table.casino, f"Coach: {advice.situation}")
        self.table, self.advice = table, advice
        self.measure = MEASURES[advice.unit]
        # Holds that keep equal dice are one choice.
        self.choices = list({each.label: each for each in reversed(advice.choices)}.values())
        self.choices.sort(key=advice.choices.index)
        self.cursor = 0
        self._indent = 2 + max(len(self.measure.worth(each.worth)) for each in self.choices) + 1
        keys = ["".join(f"[{place + 1}]" for place in each.places) for each in self.choices]
        widest = max(len(each.label) for each in self.choices) + 2 * any(keys)
        self._words = [
            f"{each.label:{widest}}{caps:{max(map(len, keys))}}  {self._verdict(each)}"
            for each, caps in zip(self.choices, keys, strict=True)
        ]

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter", "Play it", lambda: self._play(self.choices[self.cursor])),
            Key("down", "Choose", partial(self._move, 1), "↑↓"),
            Key("up", "", partial(self._move, -1)),
            *self._move_keys(),
            Key(f"{COACH_KEYS} escape q", "Close", self.close),
        ]

    def draw(self, grid: Grid) -> None:
        count = len(self.choices)
        top = max(self.cursor + 1 - _ROWS, 0)
        shown = range(top, min(top + _ROWS, count))
        heading = self.measure.heading + ", with perfect play"
        if count > _ROWS:
            heading += f" ({top + 1} to {shown.stop} of {count})"
        words = self._indent + max(map(width_of, self._words))
        width = max(words, len(heading), width_of(self.title))
        if self.table.coach_on_top:
            grid = grid.part(0, 0, grid.width, len(shown) + 3)
        inside = self.panel(grid, width, len(shown) + 1, low=True)
        inside.text(0, 0, heading, palette.MUTED)
        for y, at in enumerate(shown, 1):
            self._draw_choice(inside.part(0, y, width, 1), at)

    def _draw_choice(self, line: Grid, at: int) -> None:
        choice = self.choices[at]
        best = not self.advice.cost(choice)
        if at == self.cursor:
            line.fill(palette.LINE)
            line.text(0, 0, "▶", palette.GOLD)
        ink = palette.GOLD if best else palette.IVORY
        line.right(self._indent - 1, 0, self.measure.worth(choice.worth), ink, bold=best)
        line.text(self._indent, 0, self._words[at], palette.WIN if best else palette.MUTED)
        spans = [(char, palette.LOSS if char in _RED_SUITS else ink) for char in choice.label]
        line.spans(self._indent, 0, spans, bold=best)
        line.on_click(partial(self._play, choice))

    def _verdict(self, choice: Choice) -> str:
        cost = self.advice.cost(choice)
        return f"costs {self.measure.cost(cost)}" if cost else "best"

    def _move_keys(self) -> list[Key]:
        """The table's keys, but for those that the panel needs."""
        keys = []
        for key in self.table.move_keys(self.table.played):
            if names := " ".join(name for name in key.names.split() if name not in _OWN_KEYS):
                keys.append(key._replace(names=names, action=partial(self.finish, key.action)))
        return keys

    def _move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.choices)

    def _play(self, choice: Choice) -> None:
        self.finish(partial(self.table.act, choice.action))
