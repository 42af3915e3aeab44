"""The odds of whatever is being typed."""

from rich.text import Text
from textual.widgets import Static

from dicehall.charts.digest import Digest
from dicehall.charts.lines import decimal
from dicehall.charts.report import chance_text
from dicehall.dice import DiceError, Parsed
from dicehall.dice.text import display_width, printable
from dicehall.sitting.odds_watcher import OddsWatcher
from dicehall.sitting.odds_worker import Answer
from dicehall.tui import palette
from dicehall.tui.arena.state import ArenaState
from dicehall.tui.odds import OddsView

_MOST_TOLD = 6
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
            self._parsed = parsed = self._state.seat.rulebook.parse(text)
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
    """The chance of each stake; or else of each outcome, and the mean of each other field."""
    digests = [part.digest for part in answer.parts]
    stakes = [chance_text(each.chance, each.samples) for each in digests if each.chance is not None]
    if stakes:
        return _told([("chance", ", ".join(stakes[:_MOST_TOLD]))])
    fields = [part.digest for part in answer.parts if part.rolls == answer.parts[0].rolls]
    lead = next((each for each in fields if each.field == "outcome"), fields[0])
    alone = len(fields) == len(digests)
    about = "" if lead.samples is None else "~"
    items = _chances(lead, about) if lead.outcomes else []
    items += [
        (
            2.0 * (each is lead),
            (f"mean {each.field}".rstrip(), about + decimal(round(each.mean, 1))),
        )
        for each in fields
        if not each.outcomes and (each.field or (alone and each.low < each.high))
    ]
    # Means go first, and then the rarest outcomes.
    items = [
        item for item in items if item in sorted(items, key=lambda item: -item[0])[:_MOST_TOLD]
    ]
    while (text := _told([told for _, told in items])).cell_len > room and len(items) > 1:
        items.remove(min(reversed(items), key=lambda item: item[0]))
    text.truncate(room, overflow="ellipsis")
    return text


def _chances(digest: Digest, about: str) -> list[tuple[float, tuple[str, str]]]:
    chances = dict(zip(digest.totals, digest.exactly, strict=True))
    if digest.is_truth:
        return [(1.0, (digest.field or "chance", chance_text(chances.get(1, 0), digest.samples)))]
    likeliest = sorted(sorted(chances, key=lambda total: -chances[total])[:_MOST_TOLD])
    return [
        (
            chances[total],
            (printable(digest.words[total]) or "blank", about + _rounded(chances[total])),
        )
        for total in likeliest
    ]


def _rounded(chance: float) -> str:
    return "<1%" if chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def _told(items: list[tuple[str, str]]) -> Text:
    return Text("  ").join(
        Text.assemble((f"{name} ", palette.MUTED), (figure, f"bold {palette.IVORY}"))
        for name, figure in items
    )
