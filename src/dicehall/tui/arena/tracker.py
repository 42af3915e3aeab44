"""The panel beside the tray: the turn order and the counters."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

from dicehall.dice.text import display_width, printable
from dicehall.sitting.outcomes import Changed
from dicehall.sitting.table import Counter, TableState
from dicehall.tui import palette

_NARROWEST, _WIDEST = 18, 26
_FRAME = 2


class _Line(NamedTuple):
    lead: str
    name: str
    counter: Counter | None = None
    has_turn: bool = False


class Tracker(VerticalScroll, can_focus=False):
    DEFAULT_CSS = """
    Tracker {
        layer: picture; dock: left; display: none; height: 100%; max-width: 40%;
        background: $panel; border: round $line; scrollbar-size-vertical: 0;
        border-title-color: $gold; border-title-style: bold; border-subtitle-color: $muted;
    }
    """

    def __init__(self) -> None:
        self._text = Static()
        super().__init__(self._text)
        self.table = TableState()
        self.held: list[Changed] = []
        """Changes that wait for dice to land."""
        self._changed: set[Counter] = set()
        self._width = 0

    @property
    def held_notes(self) -> list[str]:
        return [note for each in self.held for note in each.notes]

    def release(self) -> bool:
        """Show what is held. False if nothing is."""
        held, self.held = self.held, []
        if held:
            self.show(held[-1].table)
        return bool(held)

    def make_room(self) -> bool:
        """It only grows while it is open, so that the tray keeps its size. True on a change."""
        lines = list(_lines(self.held[-1].table if self.held else self.table))
        needed = max((_length(line) + _FRAME for line in lines), default=0)
        width = min(max(needed, self._width, _NARROWEST), _WIDEST) if lines else 0
        changed, self._width = width != self._width, width
        if changed:
            self.styles.width, self.display = width, bool(width)
        return changed

    def show(self, table: TableState) -> None:
        if table != self.table:
            # As it opens, nothing is news.
            known = self.table.counters or table.counters
            self._changed, self.table = set(table.counters) - set(known), table
        self.make_room()
        self.border_title = f"Round {table.order.round}" if table.order.round else "Counters"
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def page(self, pages: int) -> None:
        self.scroll_to(y=self.scroll_y + pages * (self.size.height - 1), animate=False)

    def _draw(self) -> None:
        lines, height = list(_lines(self.table)), self.size.height
        width = self.size.width or self._width - _FRAME
        self._text.update(Text("\n").join(self._styled(line, width) for line in lines))
        self.border_subtitle = "PgUp PgDn" if len(lines) > height > 0 else ""
        news = [at for at, line in enumerate(lines) if line.counter in self._changed]
        turn = [at for at, line in enumerate(lines) if line.has_turn]
        if wanted := news or turn:
            top = min(max(self.scroll_y, wanted[0] + 2 - height), wanted[0])
            self.call_after_refresh(self.scroll_to, y=top, animate=False, immediate=True)

    def _styled(self, line: _Line, width: int) -> Text:
        counter = line.counter
        reading = counter.reading if counter else ""
        if counter and _length(line) > width:
            reading = str(counter.value)
        is_down = counter is not None and counter.value <= 0 < counter.full
        ink = (
            f"bold {palette.GOLD}" if line.has_turn else palette.MUTED if is_down else palette.IVORY
        )
        text = Text.assemble(
            (line.lead, ink if line.has_turn else palette.MUTED), (printable(line.name), ink)
        )
        text.truncate(max(width - len(reading) - 1, 1), overflow="ellipsis", pad=True)
        if counter:
            is_low = counter.full > 0 and 2 * counter.value <= counter.full
            colour = palette.LOSS if is_down else palette.GOLD if is_low else palette.WIN
            text.append(" ").append(
                reading, f"bold reverse {colour}" if counter in self._changed else colour
            )
        return text


def _lines(table: TableState) -> Iterator[_Line]:
    """Each combatant with their hit points, and then the other counters, by whose they are."""
    order, shown = table.order, set()
    digits = max((len(str(each.initiative)) for each in order.combatants), default=0)
    for each in order.combatants:
        has_turn, counter = each is order.current, table.hit_points(each.name)
        lead = f"{'▸' if has_turn else ' '}{each.initiative:>{digits}} "
        shown.add(counter)
        yield _Line(lead, each.name, counter, has_turn)
    others = [each for each in table.counters if each not in shown]
    if others and order.combatants:
        yield _Line("", "")
    owners = list(dict.fromkeys(each.name.partition(".")[0] for each in others))
    for other in sorted(others, key=lambda each: owners.index(each.name.partition(".")[0])):
        yield _Line(" ", other.name, other)


def _length(line: _Line) -> int:
    """With room for `full/full`, so that the first wound does not widen the panel."""
    counter = line.counter
    reading = max(len(counter.reading), 2 * len(str(counter.full)) + 1) if counter else 0
    return display_width(line.lead + line.name) + 1 + reading
