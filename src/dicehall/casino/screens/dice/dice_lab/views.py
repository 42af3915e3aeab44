"""What Dice Lab has on its bench: a welcome, a roll, or a simulation."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial

from dicehall.arena.result import has_total, headline, other_fields, outcome, working
from dicehall.arena.styles import Style
from dicehall.casino.games.dice.lab_bench import Simulation
from dicehall.casino.games.dice.lab_readings import Reading, Readings
from dicehall.casino.screens.dice.dice_lab.panels import draw_roll, draw_simulation
from dicehall.casino.screens.dice.dice_lab.plot import BAR, RULE
from dicehall.casino.screens.dice.dice_lab.tray import draw_tray
from dicehall.casino.screens.kit.art.dice import TUMBLE_SECONDS
from dicehall.casino.screens.kit.art.lettering import big_width, draw_banner, draw_stacked
from dicehall.casino.screens.kit.grid import Colour, Grid, Span, fit, width_of, wrap
from dicehall.casino.screens.kit.motion import progress
from dicehall.charts.digest import Digest
from dicehall.charts.lines import decimal, percent
from dicehall.dice import Parsed, Roll
from dicehall.sitting.odds_worker import Answer
from dicehall.tui import palette

EXAMPLES = (
    ("4d6kh3", "keep the best three"),
    ("2d20kh1+5 vs 15", "a check with advantage"),
    ("d4+d8+d10+d12+d20", "a handful"),
    ("dnd_attack(7, 15, d8)", "a game's own rule"),
    ("sim 2d6 50000", "plot it against the exact curve"),
    ("seed 42", "make the rolls repeatable"),
)
# A simulation is held back to last this long, so that its bars are seen to settle.
_UNFOLDING = 3.0
# The part of each frame that it may use.
_SLICE = 0.012
# The panels that the narrowest window has room for, and the width of each.
FEWEST_PANELS, _PANEL = 3, 25


def draw_welcome(grid: Grid, run: Callable[[str], object]) -> None:
    pitch = 2 if grid.height >= 30 else 1
    tall = pitch * len(EXAMPLES) + 3 - (pitch - 1)
    page = grid.middle(grid.width - 4, tall + 18)
    draw_banner(page.part(0, 0, page.width, page.height - tall), "DICE LAB", palette.BLUE)
    box = page.part(0, page.height - tall, page.width, tall - 1).middle(60, tall)
    inside = box.box(BAR, title="Type a line, such as")
    for at, (line, meaning) in enumerate(EXAMPLES):
        row = inside.part(0, at * pitch, inside.width, 1)
        row.text(2, 0, line, bold=True)
        row.text(25, 0, meaning, palette.MUTED)
        row.on_click(partial(run, line))


class Experiment(ABC):
    def __init__(self, parsed: Parsed, readings: list[Reading]) -> None:
        self.parsed, self.readings = parsed, readings
        self.age = 0.0
        # The odds, which another process works out, or else why there will be none.
        self.odds: dict[tuple[int, str], Digest] = {}
        self.failure = ""
        # The reading in the first panel, where there is no room for all.
        self.first = 0

    @property
    @abstractmethod
    def running(self) -> bool: ...

    @abstractmethod
    def summary(self) -> Span:
        """The result so far, for the notebook."""

    @abstractmethod
    def draw(self, grid: Grid, *, style: Style) -> None: ...

    def advance(self, seconds: float) -> None:
        self.age += seconds

    def take_odds(self, answer: Answer | None, failure: str = "") -> None:
        parts = answer.parts if answer else []
        self.odds = {(roll, p.digest.field): p.digest for p in parts for roll in p.rolls}
        self.failure = failure

    def turn(self, step: int) -> None:
        self.first = (self.first + step) % len(self.readings)

    def _panels(self, grid: Grid) -> Iterator[tuple[Grid, Reading]]:
        """Side by side, each under its title."""
        every = len(self.readings)
        count = min(every, max(grid.width // _PANEL, 1))
        width = (grid.width + 1) // count - 1
        for place in range(count):
            index = (self.first + place) % every
            reading, panel = (
                self.readings[index],
                grid.part(place * (width + 1), 0, width, grid.height),
            )
            if reading.title:
                number = f" {index + 1}/{every:,}" * (count < every)
                title = fit(reading.title[: 2 * width], width - 4 - len(number))
                panel.put(0, 0, "─" * width, RULE)
                panel.centre(0, f" {title}{number} ", bold=True)
                panel = panel.part(0, 1, width, grid.height - 1)
            yield panel, reading

    def _no_odds(self) -> Span:
        words = f"no odds: {self.failure}" if self.failure else "working out the odds…"
        return words, palette.MUTED


class RollView(Experiment):
    def __init__(self, parsed: Parsed, roll: Roll, number: int) -> None:
        readings = Readings(parsed)
        readings.add(roll)
        super().__init__(parsed, readings.listed())
        self.roll, self._number = roll, number
        self._working, self._outcome = working(roll), outcome(roll)
        self._headline = headline(roll)

    @property
    def running(self) -> bool:
        return self.age < TUMBLE_SECONDS

    def summary(self) -> Span:
        inks = {None: palette.GOLD, True: palette.WIN, False: palette.LOSS}
        return (
            ("…", palette.MUTED) if self.running else (self._outcome[:200], inks[self.roll.success])
        )

    def draw(self, grid: Grid, *, style: Style) -> None:
        tall = 6 if grid.height < 27 else 11 if grid.height < 38 else 16
        side = max(grid.width // 4, 21) if has_total(self.roll) else grid.width * 3 // 7
        tray = grid.part(0, 0, grid.width - side, tall)
        draw_tray(tray, self.roll, progress(self.age, 0, TUMBLE_SECONDS), self._number, style=style)
        result = grid.part(grid.width - side, 0, side, tall)
        if self.running:
            draw_banner(result.part(0, 0, side, tall - 1), "?", RULE, 4)
            grid.centre(tall, fit(self.parsed.text[: 2 * grid.width], grid.width), bold=True)
        else:
            self._draw_result(result if has_total(self.roll) else result.part(2, 0, side - 2, tall))
            lines = wrap(self._working[: 3 * grid.width], grid.width)
            for y, line in enumerate(_shortened(lines, 1 + (tall > 6), grid.width), tall):
                grid.centre(y, line, bold=True)
        top = tall + 1 + (tall > 6)
        below = grid.part(0, top, grid.width, grid.height - top)
        if not self.odds:
            words, ink = self._no_odds()
            below.centre(below.height // 2, fit(words, below.width), ink)
            return
        for panel, reading in self._panels(below):
            draw_roll(panel, reading, self.odds[reading.place], landed=not self.running)

    def _draw_result(self, grid: Grid) -> None:
        ink = self.summary()[1]
        phrases = [self.roll.verdict] if self.roll.verdict else other_fields(self.roll)
        under = _packed([fit(p[:200], grid.width) for p in phrases], ", ", width_of, grid.width)
        lines = _shortened(under or [""], 2, grid.width)
        top = grid.part(0, 0, grid.width, grid.height - len(lines))
        _draw_headline(top, self._headline, ink)
        for y, line in enumerate(lines, top.height):
            grid.centre(y, line, ink, bold=True)


class SimulationView(Experiment):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation.parsed, simulation.readings.listed())
        self.simulation = simulation

    @property
    def running(self) -> bool:
        return not self.simulation.finished

    def summary(self) -> Span:
        reading = self.readings[0]
        if not reading.outcomes:
            return f"mean {decimal(round(reading.mean, 2))}", palette.BLUE
        ((name, count),) = reading.outcomes.most_common(1)
        return f"{percent(count / reading.made)} {name[:40]}", palette.BLUE

    def advance(self, seconds: float) -> None:
        super().advance(seconds)
        simulation, deadline = self.simulation, time.monotonic() + _SLICE
        # Each moment multiplies the rolls, because the first hundred change the picture most.
        due = round(simulation.wanted ** progress(self.age, 0, _UNFOLDING))
        while simulation.made < due and self.running:
            simulation.advance(min(simulation.handful, due - simulation.made))
            if time.monotonic() > deadline:
                return

    def draw(self, grid: Grid, *, style: Style) -> None:
        run, roomy = self.simulation, grid.height >= 27
        count = f"{run.made:,} of {run.wanted:,}" if run.made < run.wanted else f"{run.made:,}"
        rolls = f"{count} roll{'s' * (run.wanted > 1)}"
        head = 5 if roomy else 1
        if roomy:
            draw_banner(grid.part(0, 0, grid.width, 3), f"{run.made:,} ROLLS", palette.BLUE)
        title = fit(self.parsed.text[: 2 * grid.width], grid.width - 34)
        grid.text(grid.text(1, head - 1, title, palette.GOLD, bold=True) + 2, head - 1, rolls)
        if run.stopped:
            grid.text(1, head, fit(run.stopped, grid.width - 2), palette.LOSS)
            head += 1
        for panel, reading in self._panels(grid.part(0, head, grid.width, grid.height - head)):
            digest = self.odds.get(reading.place)
            draw_simulation(panel, reading, digest, self.parsed.stake, self._no_odds())


def _draw_headline(grid: Grid, text: str, ink: Colour) -> None:
    """In large letters if they have its characters and there is room, on one line or several."""
    if len(text) < 80 and re.fullmatch(r"[-A-Z0-9][-A-Z0-9 ]*|-?\d+(, -?\d+)+", text):
        between = "  " if "," in text else " "
        lines = _packed(text.replace(",", "").split(), between, big_width, grid.width)
        if 3 * len(lines) <= grid.height and max(map(big_width, lines)) <= grid.width:
            if len(lines) == 1:
                draw_banner(grid, lines[0], ink, 4)
            else:
                draw_stacked(grid, *((line, ink) for line in lines))
            return
    lines = wrap(text[: grid.width * (grid.height + 1)], grid.width - 2)
    lines = _shortened(lines, grid.height, grid.width - 2)
    for y, line in enumerate(lines, (grid.height - len(lines) + 1) // 2):
        grid.centre(y, line, ink, bold=True)


def _packed(words: list[str], between: str, width: Callable[[str], int], most: int) -> list[str]:
    lines = words[:1]
    for word in words[1:]:
        longer = lines[-1] + between + word
        lines[-1:] = [longer] if width(longer) <= most else [lines[-1], word]
    return lines


def _shortened(lines: list[str], most: int, width: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], fit(f"{lines[most - 1]} {lines[most]}", width)]
