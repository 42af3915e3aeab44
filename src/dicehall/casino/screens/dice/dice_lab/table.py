"""Dice Lab: the one table that takes typed lines."""

import asyncio
import math
from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import cycle
from random import Random

from dicehall.casino.games.dice.lab_bench import Bench, Rolled, Seeded
from dicehall.casino.games.game import Attraction
from dicehall.casino.screens.dice.dice_lab.line import LONGEST, draw_line
from dicehall.casino.screens.dice.dice_lab.plot import PAPER, RULE
from dicehall.casino.screens.dice.dice_lab.views import (
    FEWEST_PANELS,
    Experiment,
    RollView,
    SimulationView,
    draw_welcome,
)
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.grid import Grid, Span, fit, mix, width_of, wrap
from dicehall.casino.screens.kit.page import FRAME, Host, Key, Page, find_key
from dicehall.casino.screens.kit.rules import RulesPage
from dicehall.dice import DiceError
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope
from dicehall.sitting.odds_watcher import OddsWatcher
from dicehall.sitting.odds_worker import Answer, answer_for
from dicehall.sitting.rulebook import Rulebook
from dicehall.tui import palette
from dicehall.tui.line import TypedLine

_NOTEBOOK = 30
_LOOK_FOR_ODDS = 0.1
_DEMONSTRATION = (
    "4d6kh3",
    "sim 2d6 50000",
    "2d20kh1+5 vs 15",
    "sim 4d6kh3 50000",
    "d4+d6+d8+d10+d12",
    "sim 3d6! 30000",
    "4dF+2",
    "sim 2d20kl1 vs 8 40000",
    "10d10cs>=8",
    "dnd_attack(7, 15, 2d6, 4)",
    "sim blades(3) 20000",
    "sim d6*d6 50000",
)
_KEYSTROKE, _ADMIRE = 0.07, 3.0


class Lab(Page):
    """The bench, the notebook and the line. A subclass says who types."""

    def __init__(self, casino: Host, game: Attraction, rng: Random, scope: Scope) -> None:
        super().__init__(casino)
        self.game, self.title = game, game.title
        self.line = TypedLine(LONGEST)
        self.shown: Experiment | None = None
        # An error, a hint or a confirmation, until the next line is run.
        self.message: Span = ("", palette.MUTED)
        self._bench = Bench(rng, Rulebook(scope).parse)
        # Finished lines and what came of them, and the line that is on the bench.
        self._notebook: deque[tuple[str, Span]] = deque(maxlen=100)
        self._on_bench = ""
        self._lines_run = 0
        self._watcher = OddsWatcher(self._odds_came)

    def run(self, text: str) -> Experiment | None:
        """Returns what the line put on the bench. A refused line stays, to be mended."""
        try:
            result = self._bench.run(text)
        except DiceError as error:
            self._refuse(text, error)
            return None
        self.line.remember(text)
        self.line.show("")
        self._lines_run += 1
        if self.shown is not None and self._on_bench:
            self.shown.age = math.inf
            self._notebook.append((self._on_bench, self.shown.summary()))
        if isinstance(result, Seeded):
            self._on_bench = ""
            self._notebook.append((text, ("set", palette.VIOLET)))
            self.message = ("Seeded: the same lines will now give the same rolls.", palette.VIOLET)
            self.casino.play(sounds.tick)
            return None
        if isinstance(result, Rolled):
            self.shown = RollView(*result, self._lines_run)
        else:
            self.shown = SimulationView(result)
            if not self.casino.animated:
                result.advance(result.wanted)
        self._on_bench, self.message = text, (" ".join(result.parsed.hints), palette.GOLD)
        self.casino.play(sounds.rattle if isinstance(result, Rolled) else sounds.whirr)
        if self.casino.speed == math.inf:
            self.shown.advance(math.inf)
        self._ask_for_odds(self.shown)
        return self.shown

    def pace(self) -> float | None:
        shown = self.shown
        if shown is None:
            return None
        if shown.running:
            return FRAME
        return _LOOK_FOR_ODDS if not (shown.odds or shown.failure) else None

    def tick(self, seconds: float) -> None:
        if self.shown is not None and self.shown.running and seconds:
            self.shown.advance(seconds * self.casino.speed)
            if not self.shown.running:
                self.casino.play(sounds.note(7))

    def leave(self) -> None:
        self._watcher.close()

    def draw(self, grid: Grid) -> None:
        grid.fill(PAPER)
        notebook = _NOTEBOOK if grid.width >= _NOTEBOOK + 106 else 0
        margin = int(grid.height >= 27)
        bench = grid.part(1, margin, grid.width - notebook - 2, grid.height - 2 - margin)
        if self.shown is None:
            draw_welcome(bench, self.run)
        else:
            self.shown.draw(bench, style=self.player.style)
        if notebook:
            self._draw_notebook(grid.part(grid.width - notebook, 0, notebook, grid.height - 1))
        text, ink = self.message
        lines = wrap(text[: 5 * grid.width], grid.width - 2)[:4] if text else []
        for y, line in enumerate(lines, grid.height - 1 - len(lines)):
            grid.part(0, y, grid.width, 1).fill(palette.PANEL)
            grid.text(1, y, line, ink)
        hint = f"Enter repeats {self.line.last[: grid.width]}" if self.line.last else "4d6kh3"
        foot = grid.part(0, grid.height - 1, grid.width, 1)
        draw_line(foot, self.line, hint, faulty=ink == palette.LOSS)

    def _draw_notebook(self, grid: Grid) -> None:
        page = grid.box(RULE, mix(PAPER, palette.NIGHT, 0.4), "Notebook").inset(1, 0)
        entries = list(self._notebook)
        if self.shown is not None and self._on_bench:
            entries.append((self._on_bench, self.shown.summary()))
        if not entries:
            page.text(0, 0, "Each line is noted here.", palette.MUTED)
        for y, (text, (result, ink)) in enumerate(entries[-page.height :]):
            result = fit(result, page.width // 2)
            page.text(0, y, fit(text[: page.width + 1], page.width - width_of(result) - 1))
            page.right(page.width, y, result, ink, bold=True)
            page.part(0, y, page.width, 1).on_click(partial(self.line.show, text))

    def _refuse(self, text: str, error: DiceError) -> None:
        self.line.show(text)
        if error.file:
            self.message = (str(error), palette.LOSS)
        elif error.position is not None and error.text in text:
            self.line.cursor = min(text.rindex(error.text) + error.position, len(text))
            self.message = (f"Column {self.line.cursor + 1}: {error.message}", palette.LOSS)
        else:
            self.message = (error.message[:1].upper() + error.message[1:], palette.LOSS)

    def _ask_for_odds(self, shown: Experiment) -> None:
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            # With no window there are no frames to keep up.
            try:
                shown.take_odds(answer_for(shown.parsed))
            except DiceError as error:
                shown.take_odds(None, error.message)
        else:
            self._watcher.ask(shown.parsed)

    def _odds_came(self, answer: Answer | None) -> None:
        if self.shown is not None:
            self.shown.take_odds(answer, self._watcher.failure)


class LabTable(Lab):
    def __init__(self, casino: Host, game: Attraction) -> None:
        super().__init__(casino, game, casino.rng, casino.scope() if casino.scope else GAMES_ONLY)

    def keys(self) -> Sequence[Key]:
        # On an empty line Q and ? mean the usual, so a name such as quiver needs its @.
        empty, shown = not self.line.text, self.shown
        turning = []
        if shown is not None and len(shown.readings) > FEWEST_PANELS:
            turning = [
                Key("pagedown", "More odds", partial(shown.turn, 1), "PgDn"),
                Key("pageup", "", partial(shown.turn, -1)),
            ]
        return [
            Key("enter", "Run", self._enter),
            Key("tab", "Throw in 3D", self._throw),
            Key("up", "Earlier lines", partial(self.line.recall, 1), "↑↓"),
            Key("down", "", partial(self.line.recall, -1)),
            *turning,
            Key("? f1" if empty else "f1", "Rules", self._open_rules),
            self.back_key("Leave") if empty else Key("escape", "Clear", self._clear),
        ]

    def press(self, key: str) -> None:
        if found := find_key(self.keys(), key):
            found.action()
        elif len(key) == 1 and key.isprintable():
            self._type(key)
        else:
            self.line.edit(key)

    def paste(self, text: str) -> None:
        self._type(text.strip("\r\n"))

    def _type(self, text: str) -> None:
        if not self.line.insert(text):
            self.message = (f"A line holds at most {LONGEST:,} characters.", palette.LOSS)

    def _enter(self) -> None:
        if text := self.line.text.strip() or self.line.last:
            self.run(text)

    def _throw(self) -> None:
        """The line being typed, or else the roll on the bench, or one like the simulation's."""
        window = self.casino.window
        if window is None:
            self.message = ("The arena needs a terminal.", palette.GOLD)
            return
        if text := self.line.text.strip():
            shown = self.run(text)
        elif isinstance(self.shown, SimulationView):
            shown = self.run(self.shown.parsed.text)
        elif (shown := self.shown) is None:
            self.message = ("Type some dice first, such as 4d6kh3.", palette.GOLD)
        if isinstance(shown, RollView):
            shown.advance(math.inf)
            window.open_arena(shown.roll)

    def _clear(self) -> None:
        self.line.show("")
        self.message = ("", palette.MUTED)

    def _open_rules(self) -> None:
        self.casino.open(RulesPage(self.casino, self.game))


class LabIdle(Lab):
    """An unseen hand types one experiment after another."""

    def __init__(self, casino: Host, game: Attraction) -> None:
        super().__init__(casino, game, casino.side_stream(), GAMES_ONLY)
        self.title = f"{game.title} (idle)"
        self._script = cycle(_DEMONSTRATION)
        self._coming, self._wait = next(self._script), 0.0
        self._next()

    def keys(self) -> Sequence[Key]:
        return [Key("space", "Next", self._next, "Any key"), self.back_key()]

    def press(self, key: str) -> None:
        found = find_key(self.keys(), key)
        (found.action if found else self._next)()

    def pace(self) -> float | None:
        return super().pace() or max(self._wait, FRAME)

    def tick(self, seconds: float) -> None:
        super().tick(seconds)
        if self.shown is not None and not self.shown.running:
            self._wait -= seconds
        if self._wait > 0:
            return
        if self.line.text == self._coming:
            self._next()
        else:
            self.line.show(self._coming[: len(self.line.text) + 1])
            self._wait = _KEYSTROKE * (6 if self.line.text == self._coming else 1)

    def _next(self) -> None:
        self.run(self._coming)
        self._coming, self._wait = next(self._script), _ADMIRE


TABLE, IDLE = LabTable, LabIdle
