"""The pane of earlier rolls, any of which can be thrown again as it fell."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual.widgets import OptionList

from dicehall.dice.text import printable
from dicehall.storage.roll_log import LoggedRoll
from dicehall.tui import palette
from dicehall.tui.arena.panes import Choices, Pane
from dicehall.tui.arena.readout import outcome_colour
from dicehall.tui.keys import Key

_WIDEST_COLUMN = 8
"""A longer result has the first line of its row to itself."""
_MOST_LINES = 8


class HistoryPane(Pane):
    DEFAULT_CSS = "HistoryPane { height: 100%; }"

    def __init__(
        self, listing: Callable[[], list[LoggedRoll]], replay: Callable[[LoggedRoll], None]
    ) -> None:
        self.choices = Choices()
        super().__init__("history", self.choices, guide="↑ ↓ choose, then Enter replays")
        self._listing, self._replay = listing, replay
        self._rolls: list[LoggedRoll] = []

    def fill(self) -> None:
        self._rolls = self._listing()
        self._draw()

    def on_resize(self) -> None:
        chosen = self.choices.highlighted
        self._draw()
        self.choices.highlighted = chosen

    def keys(self) -> Sequence[Key]:
        chosen = self.choices.highlighted
        if chosen is None:
            return super().keys()
        return [Key("enter", "Replay", partial(self._replay, self._rolls[chosen])), *super().keys()]

    def step(self, lines: int) -> None:
        self.choices.step(lines)

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        if message.option in self.choices.options:  # Else the list has been filled again since.
            self._replay(self._rolls[message.option_index])

    def _draw(self) -> None:
        times = [_when(roll.time) for roll in self._rolls]
        leads = [f"{when:>{max(map(len, times))}}  " for when in times]
        digits = max((len(str(roll.number)) for roll in self._rolls), default=0)
        short = [len(roll.result) for roll in self._rolls if len(roll.result) <= _WIDEST_COLUMN]
        rows = []
        for lead, roll in zip(leads, self._rolls, strict=True):
            start = Text(f"{lead}{roll.number:>{digits}}.  ", palette.MUTED)
            result = printable(roll.result).rjust(max(short, default=0))
            style = f"bold {outcome_colour(roll.success)}"
            was = "" if roll.was is None else f"rerolled from {printable(roll.was)}: "
            rest = Text.assemble((was, palette.BLUE), (printable(roll.breakdown), palette.IVORY))
            if len(roll.result) <= _WIDEST_COLUMN:
                start.append(f"{result}  ", style)
            else:
                rest = Text.assemble((result, style), "\n", rest)
            rows.append(self.choices.hanging(start, rest, _MOST_LINES))
        self.choices.show(rows, "No rolls yet.")


def _when(seconds: float) -> str:
    then = time.localtime(seconds)
    return time.strftime("%H:%M" if then[:3] == time.localtime()[:3] else "%d %b", then)
