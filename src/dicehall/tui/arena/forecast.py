"""The odds of whatever is being typed."""

from rich.text import Text
from textual.widgets import Static

from dicehall.dice import DiceError, Parsed
from dicehall.dice.text import display_width
from dicehall.sitting.gist import Figure, main_figures
from dicehall.sitting.odds_watcher import OddsWatcher
from dicehall.sitting.odds_worker import Answer
from dicehall.tui import palette
from dicehall.tui.arena.state import ArenaState
from dicehall.tui.odds import OddsView

_MARGINS = 7
"""The cells of the input's row that are neither its text nor this."""


class Forecast(Static):
    """Shows the gist of the odds, and keeps `chart` up to date for a pane to show."""

    DEFAULT_CSS = "Forecast { width: auto; padding-left: 2; }"

    def __init__(self, state: ArenaState) -> None:
        super().__init__()
        self.chart = OddsView()
        self._state = state
        self._watcher = OddsWatcher(self._show)
        self._parsed: Parsed | None = None
        self._fault = ""
        self._charted = False
        self._label = Text()

    def follow(self, text: str, *, charted: bool) -> None:
        """Plain notation is not worked out unless it has a stake or the chart is on show."""
        self._charted = charted
        try:
            self._parsed = parsed = self._state.seat.rulebook.forecast(text)
        except DiceError as error:
            self._parsed = parsed = None
            self._fault = error.message if text.strip() else "Type some dice to see their odds."
        self._watcher.ask(parsed if parsed and (charted or parsed.stake or parsed.rule) else None)

    def on_unmount(self) -> None:
        self._watcher.close()

    def _show(self, answer: Answer | None) -> None:
        width = self.screen.size.width
        room = max(width - _MARGINS - display_width(self._state.line.text), width // 3)
        label = Text() if answer is None else gist(answer, room)
        if label != self._label:
            self._label = label
            self.update(label)
        if not self._charted:
            return
        if self._parsed is None:
            self.chart.show(None, waiting=self._fault)
        else:
            results = self._state.results(self._parsed)
            self.chart.show(answer, results, self._watcher.failure or "Working it out…")


def gist(answer: Answer, room: int) -> Text:
    figures = main_figures(answer)
    while (text := _told(figures)).cell_len > room and len(figures) > 1:
        figures.remove(min(reversed(figures), key=lambda figure: figure.weight))
    text.truncate(room, overflow="ellipsis")
    return text


def _told(figures: list[Figure]) -> Text:
    return Text("  ").join(
        Text.assemble((f"{name} ", palette.MUTED), (figure, f"bold {palette.IVORY}"))
        for name, figure, _ in figures
    )
