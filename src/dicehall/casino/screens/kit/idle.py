"""Tables that play themselves. The punters and their chips are made up, and nothing is saved."""

from collections import deque
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

from dicehall.casino.games.game import Attraction, DrawGame, Game
from dicehall.casino.games.money import CHIP, chips_text
from dicehall.casino.games.registry import FLOOR_GAMES
from dicehall.casino.games.round import Bet, Round
from dicehall.casino.screens.kit.art.felt import draw_felt, printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Grid, Span, fit, mix, spans_width
from dicehall.casino.screens.kit.page import FRAME, Host, Key, Page, find_key
from dicehall.casino.screens.kit.playback import Playback
from dicehall.casino.screens.kit.scene import net_span
from dicehall.casino.screens.kit.views import scene_for, view_module
from dicehall.tui import palette

PUNTERS = ("Ada", "Bruno", "Cleo", "Dmitri", "Esme", "Farouk", "Greta", "Hiro", "Imani", "Jules")
_STAKES = (5, 10, 10, 15, 20, 25, 25, 50, 100, 250)
_PAUSE = 2.0
_TITLE_CARD = 2.5
# The tour moves on at the first pause after this long at a table.
_SLOT = 20.0


class Punt(NamedTuple):
    name: str
    bet: Bet
    net: int


def open_idle(casino: Host, game: Attraction | None = None) -> None:
    """One table's idle screen, or the tour of the whole floor."""
    if game is None:
        casino.open(FloorTour(casino))
    else:
        page: Any = getattr(view_module(game), "IDLE", IdleTable)
        casino.open(page(casino, game))


class IdleTable(Page):
    def __init__(self, casino: Host, game: Game[Any]) -> None:
        super().__init__(casino)
        self.rng = casino.side_stream()
        self.results: deque[list[Span]] = deque(maxlen=8)
        self._seat(game)

    def _seat(self, game: Game[Any]) -> None:
        self.game = game
        self.title = f"{game.title} (idle)"
        self.scene = scene_for(game, style=self.player.style)
        self.results.clear()
        self._deal()

    def keys(self) -> Sequence[Key]:
        return [Key("space", "Hurry", self.hurry, "Any key"), self.back_key()]

    def press(self, key: str) -> None:
        found = find_key(self.keys(), key)
        (found.action if found else self.hurry)()

    def hurry(self) -> None:
        if self.playback.running:
            self.playback.skip()
            self._report()
        else:
            self._next()

    def pace(self) -> float | None:
        return FRAME if self.playback.running else max(self.pause, FRAME)

    def tick(self, seconds: float) -> None:
        if self.playback.running:
            # With animations off there would be nothing to watch.
            self.playback.advance(seconds * min(self.casino.speed, 2.0), self.casino.play)
            if not self.playback.running:
                self._report()
        else:
            self.pause -= seconds
            if self.pause <= 0:
                self._next()

    def draw(self, grid: Grid) -> None:
        rows = min(max(grid.height - 32, 2), 5)
        picture = grid.part(0, 0, grid.width, grid.height - rows - 1)
        self.scene.draw(picture, self.playback.played, self.playback.time)
        bets = " · ".join(self._bet_text(punt) for punt in self.punts)
        grid.centre(picture.height, fit(bets, grid.width - 2), palette.GOLD)
        results = list(self.results)[-rows:]
        for y, spans in enumerate(results, picture.height + 1):
            while len(spans) > 1 and spans_width(spans) > grid.width:
                spans = spans[:-2]
            if self.playback.running or y < picture.height + len(results):
                spans = [(text, mix(ink, palette.NIGHT, 0.5)) for text, ink in spans]
            grid.spans(None, y, spans)

    def _bet_text(self, punt: Punt) -> str:
        if not punt.bet.stake:
            return f"{punt.name} is playing"
        staked = f"{punt.name} {chips_text(punt.bet.stake)}"
        many = len(self.game.kinds) > 1
        return f"{staked} on {self.scene.bet_name(punt.bet)}" if many else staked

    def _next(self) -> None:
        self._deal()

    def play_round(self) -> tuple[Round[Any], list[Punt]]:
        """The next round to show, and who has what on it. Draw only from `self.rng`."""
        game, rng = self.game, self.rng
        names = rng.sample(PUNTERS, 3 if game.shared else 1)
        plans = [rng.choice(game.plans) for _ in names]
        played: Round[Any]
        if isinstance(game, DrawGame) and game.shared:
            bets = tuple(plan.place(self._stake(), rng) for plan in plans)
            played = shared = game.settle(bets, game.draw(rng))
            nets = [back - bet.stake for bet, back in zip(bets, shared.returns, strict=True)]
        else:
            played = game.play(plans[0], self._stake(), rng)
            nets = [played.net]
        return played, [Punt(*each) for each in zip(names, played.bets, nets, strict=False)]

    def _deal(self) -> None:
        played, self.punts = self.play_round()
        self.playback = Playback(self.scene, played)
        self.pause = _PAUSE
        if not (self.casino.animated and self.playback.running):
            self.playback.skip()
            self._report()

    def _stake(self) -> int:
        least = self.game.least_stake
        return least and min(max(self.rng.choice(_STAKES) * CHIP, least), self.game.greatest_stake)

    def _report(self) -> None:
        spans = [(self.scene.verdict(self.playback.played), palette.IVORY)]
        for punt in self.punts:
            if punt.bet.stake:
                spans += [(f" · {punt.name} ", palette.MUTED), net_span(punt.net)]
        self.results.append(spans)


class FloorTour(IdleTable):
    """Each of the floor's games in turn, with a title card before it."""

    def __init__(self, casino: Host) -> None:
        self._games = cycle(FLOOR_GAMES.values())
        super().__init__(casino, next(self._games))

    def _seat(self, game: Game[Any]) -> None:
        super()._seat(game)
        self.card, self.watched = _TITLE_CARD, 0.0

    def keys(self) -> Sequence[Key]:
        return [Key("n", "Next table", self._move_on), *super().keys()]

    def hurry(self) -> None:
        if self.card > 0:
            self.card = 0
        else:
            super().hurry()

    def pace(self) -> float | None:
        return max(self.card, FRAME) if self.card > 0 else super().pace()

    def tick(self, seconds: float) -> None:
        if self.card > 0:
            self.card -= seconds
        else:
            self.watched += seconds
            super().tick(seconds)

    def draw(self, grid: Grid) -> None:
        if self.card <= 0:
            super().draw(grid)
            return
        card = draw_felt(grid, palette.DARK_FELT).middle(grid.width - 8, 16)
        place = list(FLOOR_GAMES).index(self.game.key) + 1
        card.centre(1, f"{self.game.room.value} · {place} of {len(FLOOR_GAMES)}", printed())
        draw_banner(card.part(0, 3, card.width, 9), self.game.title.upper(), palette.GOLD)
        card.centre(13, fit(self.game.blurb, card.width))

    def _next(self) -> None:
        if self.watched >= _SLOT or not self.casino.animated:
            self._move_on()
        else:
            super()._next()

    def _move_on(self) -> None:
        self._seat(next(self._games))
