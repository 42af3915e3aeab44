"""The pane that lists the sheet's rolls, the games and the functions, to search and pick from."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

from rich.text import Text
from textual.containers import Horizontal
from textual.widgets import OptionList, Static

from dicehall.dice.text import printable
from dicehall.sitting.completion import BUILT_IN, Symbol
from dicehall.tui import palette
from dicehall.tui.arena.entry import Entry
from dicehall.tui.arena.panes import Choices, Pane
from dicehall.tui.keys import Key
from dicehall.tui.line import TypedLine

_MOST_LISTED = 300
_WIDEST_NAME = 16


class CataloguePane(Pane):
    DEFAULT_CSS = """
    CataloguePane {
        height: 100%;
        Horizontal { height: 1; }
        Horizontal Static { width: auto; color: $muted; }
        #about { height: 5; border-top: solid $line; }
    }
    """

    def __init__(self, find: Callable[[str], list[Symbol]], pick: Callable[[Symbol], None]) -> None:
        self.search = self._line = TypedLine(60)
        self._entry = Entry(self._line, "type to search")
        self._choices, self._about = Choices(), Static(id="about")
        searching = Horizontal(Static("Find: "), self._entry)
        super().__init__("rolls", searching, self._choices, self._about, guide="↑ ↓ choose")
        self._find, self._pick = find, pick
        self._found: list[Symbol] = []

    def fill(self) -> None:
        self._found = self._find(self._line.text)[:_MOST_LISTED]
        width = min(max((len(each.name) for each in self._found), default=0), _WIDEST_NAME)
        self._choices.show((self._row(each, width) for each in self._found), "Nothing matches.")
        self._entry.refresh()
        self.step(0)

    def on_resize(self) -> None:
        self.fill()

    def keys(self) -> Sequence[Key]:
        return [Key("enter", "Choose", self._choose), *super().keys()]

    def step(self, lines: int) -> None:
        self._choices.step(lines)
        about = Text()
        if (chosen := self._chosen()) is not None:
            about.append(printable(chosen.usage), f"bold {palette.GOLD}")
            about.append(f"  {PurePath(chosen.origin).name}", palette.MUTED)
            about.append(f"\n{printable(chosen.help[:600])}", palette.IVORY)
        self._about.update(about, layout=False)

    def on_option_list_option_selected(self, _: OptionList.OptionSelected) -> None:
        self._choose()

    def _chosen(self) -> Symbol | None:
        index = self._choices.highlighted
        return self._found[index] if self._found and index is not None else None

    def _choose(self) -> None:
        if (chosen := self._chosen()) is not None:
            self._line.show("")
            self._pick(chosen)

    def _row(self, name: Symbol, width: int) -> Text:
        colour = palette.IVORY if name.origin == BUILT_IN else palette.GOLD
        row = Text.assemble(
            (f"{name.name:<{width}}  ", colour), (printable(name.help[:200]), palette.MUTED)
        )
        row.truncate((self._choices.size.width or 76) - 1, overflow="ellipsis")
        return row
