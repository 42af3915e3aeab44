"""A sitting at the casino: the player, the seeded outcomes, and a stack of pages."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import TYPE_CHECKING
from weakref import WeakSet

from dicehall.casino.player.achievements import Achievement
from dicehall.casino.player.player import Player
from dicehall.casino.player.settings import SPEEDS
from dicehall.casino.screens.floor.link import FloorLink
from dicehall.casino.screens.kit import chrome
from dicehall.casino.screens.kit.folding import MORE, folded
from dicehall.casino.screens.kit.grid import PLAIN_TEXT, Grid, Span
from dicehall.casino.screens.kit.menu import Menu
from dicehall.casino.screens.kit.page import USUAL, Page, Window
from dicehall.dice.seeds import Seed
from dicehall.sound.speaker import Sound
from dicehall.storage.errors import SaveError

if TYPE_CHECKING:
    from dicehall.dice.syntax.sheets import Scope

# The columns that the floor's figures leave to the title.
_TITLE_ROOM = 23
_NEWS_KEYS = 4


class Casino:
    """The pages' `Host`. Whoever shows it calls `press`, `tick` and `frame` until `closed`."""

    def __init__(
        self,
        player: Player,
        seed: Seed | None = None,
        *,
        muted: bool = False,
        animated: bool = True,
        scope: "Callable[[], Scope] | None" = None,
    ) -> None:
        self.player = player
        self.seed = seed
        self.rng = Random(seed)
        self.muted = muted
        self.animated = animated
        self.scope = scope
        self.shows_wallet = True
        self.parting_line = ""
        self.display = PLAIN_TEXT
        self.window: Window | None = None
        self.pages: list[Page] = []
        # Why the casino had to close, if it did.
        self.failure: SaveError | None = None
        self._streams = 0
        # Achievements in the place of one page's title, and for how many more keys they stay.
        self._news: list[Achievement] = []
        self._news_page: Page | None = None
        self._news_keys = 0
        # Whether the bar has more keys than it shows, and whether they have been asked for.
        self._folds = self._unfolded = False
        self._shown = Grid(*USUAL)
        self._seen = WeakSet[Page]()
        self.floor = FloorLink(self, seed)

    @property
    def closed(self) -> bool:
        return not self.pages

    @property
    def speed(self) -> float:
        return SPEEDS[self.player.settings.speed] if self.animated else math.inf

    def side_stream(self) -> Random:
        self._streams += 1
        return Random(None if self.seed is None else f"{self.seed}/{self._streams}")

    def play(self, sound: Sound) -> None:
        if self.window is not None and self.player.settings.sound and not self.muted:
            self.window.play(sound)

    def open(self, page: Page) -> None:
        page.arrive()
        self.pages.append(page)

    def close_page(self, page: Page) -> None:
        while page in self.pages:
            self.pages.pop().leave()

    def close(self) -> None:
        """End any round the passive way and save. It is safe to call twice."""
        while self.pages:
            self._noting_failure(self.pages.pop().leave)
        self._noting_failure(self.floor.close)

    def press(self, key: str) -> None:
        self._news_keys -= 1
        if key == MORE and self._folds:
            self._unfolded = not self._unfolded
        elif self._usable():
            self._unfolded = False
            with self._closing_on_failure():
                self.pages[-1].press(" " if key == "space" else key)
        elif key.lower() in ("q", "escape") and not self.closed and self._can_go_back():
            with self._closing_on_failure():
                self.close_page(self._in_view()[0])

    def paste(self, text: str) -> None:
        if self._usable():
            with self._closing_on_failure():
                self.pages[-1].paste(text)

    def scroll(self, down: bool) -> None:
        if self._usable():
            with self._closing_on_failure():
                self.pages[-1].scroll(down)

    def click(self, x: int, y: int) -> None:
        if self._usable() and (action := self._shown.clicked(x, y)):
            # Until the next frame, these buttons belong to a state that has gone.
            self._shown.forget_clicks()
            with self._closing_on_failure():
                action()

    def pace(self) -> float | None:
        paces = (self.pages[-1].pace(), self.floor.pace()) if self._usable() else ()
        return min((pace for pace in paces if pace is not None), default=None)

    def tick(self, seconds: float) -> None:
        if self._usable():
            with self._closing_on_failure():
                self.pages[-1].tick(seconds)

    def frame(self, width: int, height: int) -> Grid:
        grid = self._shown = Grid(width, height, display=self.display)
        if self.closed:
            return grid
        beneath, *overlays = self._in_view()
        if not self._usable():
            chrome.draw_too_small(grid, beneath.least_window, can_go_back=self._can_go_back())
            return grid
        self._seen.add(beneath)
        small = not self._fits(USUAL)
        chips = self.player.chips - sum(page.withheld() for page in self.pages)
        shows_wallet = self.shows_wallet and (width >= USUAL[0] or isinstance(beneath, Menu))
        wallet = chrome.wallet_spans(chips, self.player.dollars) if shows_wallet else []
        wallet = [*beneath.purse()] or wallet
        rows = (
            2
            if small
            else min(beneath.bar_rows, chrome.key_bar_rows(width, beneath.keys(), wallet))
        )
        for page in (beneath, *overlays):
            grid.forget_clicks()
            (page.draw_small if small else page.draw)(grid.part(0, 1, width, height - 1 - rows))
        self._draw_key_bar(grid, rows, wallet)
        title = beneath.title + " · muted" * (self.muted and self.animated)
        corner = self.floor.corner(width - _TITLE_ROOM)
        chrome.draw_title(grid.part(0, 0, width, 1), title, corner)
        self._draw_news(grid.part(0, 0, width, 1), beneath)
        return grid

    def _draw_news(self, line: Grid, page: Page) -> None:
        """It takes no key of its own, so it never gets in the way of play."""
        waiting = self.player.achievements.news
        if waiting and not page.in_suspense():
            self._news, self._news_page, self._news_keys = waiting.copy(), page, _NEWS_KEYS
            waiting.clear()
        if self._news_keys > 0 and page is self._news_page:
            chrome.draw_news(line, self._news)

    def _draw_key_bar(self, grid: Grid, rows: int, wallet: Sequence[Span]) -> None:
        """Unfolded, it lies over the foot of the page until the next key."""
        every = self.pages[-1].keys()
        keys = folded(grid.width, rows, every, wallet, partial(self.press, MORE))
        self._folds = keys is not every
        keys = every if self._unfolded else keys
        rows = max(rows, chrome.key_bar_rows(grid.width, keys, wallet))
        bar = grid.part(0, grid.height - rows, grid.width, rows)
        bar.on_click(lambda: None)
        chrome.draw_key_bar(bar, keys, wallet, self.press)

    def _usable(self) -> bool:
        """Nobody should bet, or miss a cash-out, at a table they cannot see."""
        return not self.closed and self._fits(self._in_view()[0].least_window)

    def _can_go_back(self) -> bool:
        """From a page that has never fitted, and so has nothing in play."""
        return len(self.pages) > len(view := self._in_view()) and view[0] not in self._seen

    def _fits(self, least: tuple[int, int]) -> bool:
        return self._shown.width >= least[0] and self._shown.height >= least[1]

    def _in_view(self) -> list[Page]:
        """The top page that is no overlay, and those over it."""
        return self.pages[max(at for at, page in enumerate(self.pages) if not page.overlay) :]

    @contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except SaveError as error:
            self.failure = self.failure or error
            self.close()

    def _noting_failure(self, step: Callable[[], None]) -> None:
        try:
            step()
        except SaveError as error:
            self.failure = self.failure or error
