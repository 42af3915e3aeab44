"""The coach's panel: every choice and its worth, the best first."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any

from dicehall.games.perfect.advice import Advice, Choice
from dicehall.tui import palette
from dicehall.tui.casino.coach.measures import MEASURES
from dicehall.tui.casino.dialogs import Dialog
from dicehall.tui.casino.grid import Grid, fit, width_of
from dicehall.tui.casino.page import Key, find_key

if TYPE_CHECKING:
    from dicehall.tui.casino.table import Table

COACH_KEY = "a"
# Up to this many choices get a line each, with room to say what they cost.
_FEW = 6
_BORDER = 6
_GAP = 2
_RED_SUITS = "♥♦"


class CoachPanel(Dialog):
    """The table's own keys still work, so that advice can be taken or ignored in one press."""

    def __init__(self, table: "Table[Any]", advice: Advice) -> None:
        super().__init__(table.casino, f"Coach: {advice.situation}")
        self.table, self.advice = table, advice
        self.measure = MEASURES[advice.unit]
        # Holds that keep equal dice are one choice.
        self.choices = list({each.label: each for each in reversed(advice.choices)}.values())
        self.choices.sort(key=advice.choices.index)
        self.cursor = 0
        self._label_width = max(width_of(each.label) for each in self.choices)
        self._worth_width = max(len(self.measure.worth(each.worth)) for each in self.choices)

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter", "Play it", lambda: self._play(self.choices[self.cursor])),
            Key("down", "Choose", partial(self._move, 1), "↑↓"),
            Key("up", "", partial(self._move, -1)),
            *self._move_keys(),
            Key(f"{COACH_KEY} escape q", "Close", self.close),
        ]

    def draw(self, grid: Grid) -> None:
        count = len(self.choices)
        entry = 2 + self._label_width + 2 + self._worth_width
        if count <= _FEW:
            columns, rows = 1, count
            entry += 2 + max(len(self._verdict(each)) for each in self.choices)
        else:
            columns = max(min((grid.width - _BORDER + _GAP) // (entry + _GAP), ceil(count / 8)), 1)
            rows = min(ceil(count / columns), grid.height - 3)
        first = self.cursor // (columns * rows) * columns * rows
        last = min(first + columns * rows, count)
        heading = self.measure.heading + ", with perfect play"
        if columns * rows < count:
            heading += f" ({first + 1} to {last} of {count})"
        width = max(columns * (entry + _GAP) - _GAP, len(heading), width_of(self.title))
        inside = self.panel(grid, width, rows + 1, low=True)
        inside.text(0, 0, heading, palette.MUTED)
        for at in range(first, last):
            column, row = divmod(at - first, rows)
            self._draw_choice(inside.part(column * (entry + _GAP), row + 1, entry, 1), at)

    def _draw_choice(self, line: Grid, at: int) -> None:
        choice = self.choices[at]
        best = not self.advice.cost(choice)
        if at == self.cursor:
            line.fill(palette.LINE)
            line.text(0, 0, "▶", palette.GOLD)
        ink = palette.GOLD if best else palette.IVORY
        label = fit(choice.label, line.width - 2)
        spans = [(char, palette.LOSS if char in _RED_SUITS else ink) for char in label]
        line.spans(2, 0, spans, bold=best)
        end = 2 + self._label_width + 2 + self._worth_width
        line.right(end, 0, self.measure.worth(choice.worth), ink, bold=best)
        if len(self.choices) <= _FEW:
            line.text(end + 2, 0, self._verdict(choice), palette.WIN if best else palette.MUTED)
        line.on_click(partial(self._play, choice))

    def _verdict(self, choice: Choice) -> str:
        cost = self.advice.cost(choice)
        return f"costs {self.measure.cost(cost)}" if cost else "best"

    def _move_keys(self) -> list[Key]:
        """The table's keys, but for those that the panel needs."""
        taken = ("enter", "up", "down", COACH_KEY, "escape", "q")
        keys = self.table.move_keys(self.table.played)
        return [
            key._replace(action=partial(self.finish, key.action))
            for key in keys
            if not any(find_key([key], name) for name in taken)
        ]

    def _move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.choices)

    def _play(self, choice: Choice) -> None:
        self.finish(partial(self.table.act, choice.action))
