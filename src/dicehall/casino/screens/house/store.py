"""The exchange and the five items."""

from collections.abc import Sequence
from functools import partial

from dicehall.arena.styles import Style
from dicehall.casino.games.money import (
    CHIP,
    CHIPS_BOUGHT_PER_DOLLAR,
    CHIPS_SOLD_PER_DOLLAR,
    DOLLAR,
    dollars_text,
)
from dicehall.casino.player.items import ITEMS, Item
from dicehall.casino.player.player import RefusedError
from dicehall.casino.screens.house.emblems import WARES
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art import ornaments
from dicehall.casino.screens.kit.art.sign import draw_sign
from dicehall.casino.screens.kit.exchange import ask_to_buy_chips, ask_to_sell_chips
from dicehall.casino.screens.kit.grid import Grid
from dicehall.casino.screens.kit.menu import Entry, Menu
from dicehall.tui import palette


class Store(Menu):
    title = "Store"

    def entries(self) -> Sequence[Entry]:
        return [
            Entry(
                "b",
                "Buy chips",
                self._buy_chips,
                f"  $1  buys {CHIPS_SOLD_PER_DOLLAR} chips",
                WARES["buy"],
            ),
            Entry(
                "s",
                "Sell chips",
                self._sell,
                f"  $1  for every {CHIPS_BOUGHT_PER_DOLLAR} chips",
                WARES["sell"],
            ),
            *(self._entry(str(number), item) for number, item in enumerate(ITEMS, 1)),
        ]

    def draw_heading(self, grid: Grid) -> None:
        draw_sign(grid, self.title, ornament=partial(ornaments.die, style=Style("gold")))

    def _entry(self, key: str, item: Item) -> Entry:
        owned = self.player.owned(item)
        held = "" if not owned else " ✓" if item.permanent else f" ×{owned:,}"
        detail = f"{dollars_text(item.price):>4}  {item.effect}"
        about = f"{dollars_text(item.price)} · {item.effect}"
        return Entry(
            key, f"{item.name + held:18}", partial(self._buy, item), detail, WARES[item.key], about
        )

    def _buy(self, item: Item) -> None:
        try:
            self.player.buy(item)
        except RefusedError as refusal:
            self.message = (str(refusal), palette.LOSS)
        else:
            self.casino.play(sounds.win)
            self.message = (f"{item.name} bought for {dollars_text(item.price)}.", palette.WIN)

    def _buy_chips(self) -> None:
        if self.player.dollars < DOLLAR:
            self.message = ("You have no dollars to exchange.", palette.LOSS)
        else:
            ask_to_buy_chips(self.casino, 1, self._exchanged)

    def _sell(self) -> None:
        rate = CHIPS_BOUGHT_PER_DOLLAR
        if self.player.chips >= rate * CHIP:
            ask_to_sell_chips(self.casino, self._exchanged)
        else:
            self.message = (f"It takes {rate} chips to make a dollar.", palette.LOSS)

    def _exchanged(self) -> None:
        self.message = ("Exchanged.", palette.WIN)
