"""The History screen: the player's rounds, biggest wins and mistakes, and Ultra's sittings."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from dicehall.casino.games.money import chips_text
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.player.history import BIGGEST_WINS, Mistake, PastRound
from dicehall.casino.player.player import Player
from dicehall.casino.screens.dice.ultra.sittings import UltraSittings
from dicehall.casino.screens.kit.coach.coaching import cost_text
from dicehall.casino.screens.kit.grid import Grid, Span
from dicehall.casino.screens.kit.listing import Column, Listing
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.parts import cut_top, draw_line, draw_tabs, muted
from dicehall.casino.screens.kit.scene import net_span
from dicehall.tui import palette

_WIDEST = 170


def _title(past: PastRound | Mistake) -> str:
    return ATTRACTIONS[past.game].title if past.game in ATTRACTIONS else past.game


def _when(past: PastRound | Mistake) -> Span:
    return muted(f"{datetime.fromtimestamp(past.time):%Y-%m-%d %H:%M}" if past.time else "")


def _round_columns(rows: Sequence[PastRound]) -> Sequence[Column[PastRound]]:
    column = Column[PastRound]
    digits = len(chips_text(max((max(row.staked, row.net) for row in rows), default=0) + 99))
    return (
        column("When", 16, _when, optional=2),
        column("Table", 16, _title),
        column("Bet", 12, lambda row: muted(row.bet), grows=20, optional=1),
        column("What happened", 26, attrgetter("outcome"), grows=30),
        column(
            "Stake",
            max(digits, 5),
            lambda row: _if_staked(row, muted(chips_text(row.staked))),
            right=True,
        ),
        column("Result", max(digits + 1, 6), _result, right=True),
    )


def _if_staked(row: PastRound, cell: Span) -> Span:
    return cell if row.staked else muted("")


def _result(row: PastRound) -> Span:
    return net_span(row.net) if row.staked or row.net else muted("")


_MISTAKE_COLUMNS = (
    Column[Mistake]("When", 16, _when, optional=2),
    Column[Mistake]("Table", 16, _title, optional=1),
    Column[Mistake]("Situation", 20, attrgetter("situation"), grows=24),
    Column[Mistake]("You played", 17, lambda row: (row.played, palette.LOSS), grows=8),
    Column[Mistake]("Better", 17, lambda row: (row.better, palette.WIN), grows=8),
    Column[Mistake]("It cost", 15, lambda row: cost_text(row.game, row.cost), right=True, grows=6),
)


def _biggest_wins(player: Player) -> list[PastRound]:
    """With any game's best that only its stats know of: one imported, or from an older save."""
    wins = player.history.biggest_wins()
    least = wins[-1].net if len(wins) == BIGGEST_WINS else 0
    for at, key in enumerate(ATTRACTIONS):
        known = max((win.net for win in wins if win.game == key), default=least)
        if (best := player.stats(key).best_win) > known:
            wins.append(PastRound(-at, 0, key, "", "From before this history began", 0, best))
    return sorted(wins, key=lambda win: -win.net)


class _Tab(NamedTuple):
    title: str
    listing: Listing[Any]
    columns: Sequence[Column[Any]]
    empty: str


def _tab(title: str, rows: Sequence[Any], columns: Sequence[Column[Any]], empty: str) -> _Tab:
    listing = Listing[Any](attrgetter("id"), lambda _: None)
    listing.show(rows)
    return _Tab(title, listing, columns, empty)


class HistoryPage(Page):
    title = "History"

    def __init__(self, casino: Host) -> None:
        super().__init__(casino)
        player = self.player
        rounds, wins = player.history.rounds(), _biggest_wins(player)
        no_mistakes = (
            "No mistakes so far."
            if player.settings.grading
            else "With Grade my play on in Options, each mistake is kept here with the better move."
        )
        self._tabs = (
            _tab(
                "Your rounds",
                rounds,
                _round_columns(rounds),
                "Every round that you play is kept here.",
            ),
            _tab("Biggest wins", wins, _round_columns(wins), "No wins yet."),
            _tab("Mistakes", player.history.mistakes(), _MISTAKE_COLUMNS, no_mistakes),
        )
        self._ultra = UltraSittings(casino)
        # Ultra's is the tab after the last.
        self._at = len(self._tabs) if self._ultra.count and not rounds else 0

    def keys(self) -> Sequence[Key]:
        count = len(self._tabs) + 1
        tabs = [
            Key("tab right l", "Page", partial(self._show, (self._at + 1) % count), f"1-{count}"),
            Key("shift+tab left h", "", partial(self._show, (self._at - 1) % count)),
            *(Key(str(at + 1), "", partial(self._show, at)) for at in range(count)),
        ]
        *ultra, _ = self._ultra.keys()
        if self._at == len(self._tabs):
            return [*tabs, *ultra, self.back_key()]
        # Piped keys were written for a History that held only Ultra.
        hidden = [] if self.casino.animated else [key._replace(label="") for key in ultra]
        return [*tabs, *self._tabs[self._at].listing.keys(), *hidden, self.back_key()]

    def draw(self, grid: Grid) -> None:
        strip, rest = cut_top(grid.middle(_WIDEST, grid.height), 1)
        draw_tabs(strip, [*(tab.title for tab in self._tabs), "Ultra"], self._at, self._show)
        if self._at == len(self._tabs):
            self._ultra.draw(rest)
            return
        tab = self._tabs[self._at]
        box, foot = cut_top(rest, rest.height - 1)
        tab.listing.draw(box.box(), tab.columns, tab.empty)
        if (row := tab.listing.selected) is not None:
            # What a narrow window has no columns for.
            words = [
                _title(row),
                row.bet if isinstance(row, PastRound) else row.situation,
                _when(row)[0],
            ]
            place = f"{tab.listing.at + 1:,} of {len(tab.listing.rows):,}"
            draw_line(foot, 0, [muted(" · ".join(filter(None, words)))], [muted(place)])

    def _show(self, at: int) -> None:
        self._at = at
