"""The pane of earlier rolls, which can be searched, and thrown again as they fell."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual.containers import Horizontal
from textual.widgets import OptionList, Static

from dicehall.dice.text import printable
from dicehall.storage.roll_log import LoggedRoll
from dicehall.tui import palette
from dicehall.tui.arena.entry import Entry
from dicehall.tui.arena.panes import Choices, Pane
from dicehall.tui.keys import Key
from dicehall.tui.line import TypedLine

_WIDEST_COLUMN = 8
"""A longer result shares the first line of its row only with what was typed."""
_MOST_LINES = 16
_LONGEST_FOR_SEVERAL = 120
"""Of the breakdown. A replay shows several rolls better than a paragraph can."""
_COLOURS = {None: palette.GOLD, True: palette.WIN, False: palette.LOSS}


class HistoryPane(Pane):
    DEFAULT_CSS = """
    HistoryPane {
        height: 100%;
        Horizontal { height: 1; display: none; }
        Horizontal Static { width: auto; color: $muted; }
    }
    """

    def __init__(
        self, listing: Callable[[str], list[LoggedRoll]], replay: Callable[[LoggedRoll], None]
    ) -> None:
        self.choices, self._words = Choices(), TypedLine(60)
        self._entry = Entry(self._words, "a name, a roll or a result")
        self._finder = Horizontal(Static("Find: "), self._entry)
        guide = "↑ ↓ choose, then Enter replays · Ctrl-F find"
        super().__init__("history", self._finder, self.choices, guide=guide)
        self._listing, self._replay = listing, replay
        self._rolls: list[LoggedRoll] = []

    @property
    def chosen(self) -> LoggedRoll | None:
        index = self.choices.highlighted
        return self._rolls[index] if self._rolls and index is not None else None

    def find(self) -> None:
        self.search, self._finder.display = self._words, True
        self.fill()

    def reset(self) -> None:
        self._words.show("")
        self.search, self._finder.display, self.choices.highlighted = None, False, None

    def fill(self) -> None:
        """A chosen roll stays chosen as others come."""
        chosen, self._rolls = self.chosen, self._listing(self._words.text)
        self._entry.refresh()
        self._draw()
        if chosen in self._rolls:
            self.choices.highlighted = self._rolls.index(chosen)
        elif self.search:
            self.choices.step(0)

    def on_resize(self) -> None:
        chosen = self.choices.highlighted
        self._draw()
        self.choices.highlighted = chosen

    def keys(self) -> Sequence[Key]:
        if chosen := self.chosen:
            return [Key("enter", "Replay", partial(self._replay, chosen)), *super().keys()]
        return [*[Key("enter", "", lambda: None)] * bool(self.search), *super().keys()]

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
            result = Text(printable(roll.result), f"bold {_COLOURS[roll.success]}")
            heading = Text(printable(roll.heading), palette.BLUE)
            was = "" if roll.was is None else f"{roll.came_from} {printable(roll.was)}: "
            working = Text.assemble((was, palette.BLUE), (printable(roll.breakdown), palette.IVORY))
            if len(roll.result) <= _WIDEST_COLUMN:
                result.pad_left(max(short) - len(roll.result))
                start.append(result).append("  ")
                rest = Text("  ").join(filter(None, (heading, working)))
            else:
                # Words end their breakdown too, and need not be read twice.
                working.remove_suffix(f" -> {result.plain}")
                if "; " in roll.result:
                    working.truncate(_LONGEST_FOR_SEVERAL, overflow="ellipsis")
                rest = Text.assemble(
                    Text("  ").join(filter(None, (heading, result))), "\n", working
                )
            rows.append(self.choices.hanging(start, rest, _MOST_LINES))
        self.choices.show(rows, "Nothing matches." if self._words.text else "No rolls yet.")


def _when(seconds: float) -> str:
    then = time.localtime(seconds)
    return time.strftime("%H:%M" if then[:3] == time.localtime()[:3] else "%d %b", then)
