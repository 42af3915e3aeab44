"""A run's mistakes, one at a time, each on its table as it stood."""

from collections.abc import Sequence
from functools import partial

from dicehall.casino.daily.review import Slip
from dicehall.casino.daily.run import Run
from dicehall.casino.games.money import counted_chips
from dicehall.casino.games.registry import GAMES
from dicehall.casino.screens.kit.grid import Grid, mix
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.parts import cut_top, fit_spans, muted
from dicehall.casino.screens.kit.views import scene_for
from dicehall.tui import palette


class MistakesPage(Page):
    def __init__(self, casino: Host, run: Run, slips: Sequence[Slip]) -> None:
        super().__init__(casino)
        self._run, self._slips = run, slips
        self._show(0)

    def keys(self) -> Sequence[Key]:
        more = self._at + 1 < len(self._slips)
        onward = partial(self._show, self._at + 1) if more else self.close
        return [
            Key("space enter right down", "Next" if more else "Done", onward),
            *[Key("left up", "Previous", partial(self._show, self._at - 1))] * (self._at > 0),
            self.back_key(),
        ]

    def draw(self, grid: Grid) -> None:
        slip, air = self._slips[self._at], int(grid.height >= 30)
        picture, words = cut_top(grid, grid.height - 2 - 2 * air)
        self._scene.draw(picture, self._played, self._scene.duration(self._played))
        words.fill(mix(palette.PANEL, palette.LINE, 0.3))
        cost = (f"That cost {counted_chips(slip.cost)}", palette.GOLD)
        lines = (
            [(slip.situation, palette.IVORY), muted(" · "), cost],
            [(f"✗ You: {slip.played}", palette.LOSS), (f"    ✓ Best: {slip.better}", palette.WIN)],
        )
        for y, line in enumerate(lines, air):
            words.spans(None, y, fit_spans(line, words.width), bold=True)

    def _show(self, at: int) -> None:
        run = Run(self._run.day, self._run.name, self._run.moves[: self._slips[at].after])
        game = GAMES[run.leg.game]
        self._at, self._played = at, run.played
        self._scene = scene_for(game, style=self.player.style)
        hand = f", hand {run.number}" * (run.leg.rounds > 1)
        self.title = f"Mistake {at + 1} of {len(self._slips)}: {game.title}{hand}"
