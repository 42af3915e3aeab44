"""The player's stats and the house ledger."""

from collections.abc import Callable, Sequence

from dicehall.casino.games.money import chips_text
from dicehall.casino.games.registry import ATTRACTIONS, GAMES
from dicehall.casino.player.stats import GameStats
from dicehall.casino.screens.house.luck import reckon
from dicehall.casino.screens.kit.art.chart import draw_chart
from dicehall.casino.screens.kit.coach.coaching import cost_text
from dicehall.casino.screens.kit.grid import Grid
from dicehall.casino.screens.kit.page import Host
from dicehall.casino.screens.kit.parts import cut_top, draw_tiles
from dicehall.casino.screens.kit.scene import net_span
from dicehall.casino.screens.kit.sheet import Cell, Line, Sheet, paragraph, table_lines
from dicehall.tui import palette

_WIDEST = 200
# From this width, one table holds every column.
_ONE_TABLE = 150
_LEAST_CHART = 7


class StatsPage(Sheet):
    """From the player's side, but for the house's own column: a plus is chips won."""

    title = "Stats"

    def __init__(self, casino: Host) -> None:
        super().__init__(casino)
        every = {key: self.player.stats(key) for key in ATTRACTIONS}
        self._games = {key: stats for key, stats in every.items() if any(stats)}
        self._points = self.player.bankroll()

    def draw(self, grid: Grid) -> None:
        if not self._games:
            super().draw(grid)
            return
        page = grid.middle(_WIDEST, grid.height)
        air = int(page.height >= 30)
        tiles, page = cut_top(page, 2 + 2 * air)
        draw_tiles(tiles.inset(0, air), self._headlines())
        lines = self.lines(page.width - 4)
        if len(self._points) > 1:
            least = max(_LEAST_CHART, page.height // 3)
            box, page = cut_top(page, max(least, page.height - len(lines) - 2))
            rounds = self._points[-1][0]
            title = f"Chips over {rounds:,} round{'' if rounds == 1 else 's'}"
            draw_chart(box.inset(1, 0).box(title=title).inset(1, 0), self._points, chips_text)
        self.draw_lines(page, lines)

    def lines(self, width: int) -> Sequence[Line]:
        player = self.player
        summary = (
            f"{player.settings.name} · most chips held {chips_text(player.peak_chips)} · "
            f"restakes {player.restakes:,}"
        )
        lines = paragraph(summary, width)
        if not self._games:
            return [*lines, *paragraph("No rounds played yet.", width, palette.MUTED)]
        tables = [
            (titles, {key: row for key, stats in self._games.items() if (row := cells(key, stats))})
            for titles, cells in _TABLES
        ]
        tables = [(titles, rows) for titles, rows in tables if rows]
        if width >= _ONE_TABLE:
            joined: dict[str, Sequence[Cell]] = {
                key: [
                    cell
                    for titles, rows in tables
                    for cell in rows.get(key, [""] * len(titles[1:]))
                ]
                for key in self._games
            }
            tables = [(("Game", *(each for titles, _ in tables for each in titles[1:])), joined)]
        for titles, rows in tables:
            body = [(ATTRACTIONS[key].title, *row) for key, row in rows.items()]
            lines += table_lines([titles, *body], width, spread=True)
        return lines[:-1]

    def _headlines(self) -> list[tuple[str, str, int]]:
        games, odds = self._games.values(), reckon(self._games)
        results = {
            "Your result": -sum(stats.house for stats in games),
            "Expected": odds.expected,
            **({"Mistakes": -odds.mistakes} if odds.mistakes else {}),
            "Luck": odds.luck,
            **({"Odds unknown": odds.other} if odds.other else {}),
        }
        return [
            ("Rounds", f"{sum(stats.rounds for stats in games):,}", 0),
            *(
                (label, chips_text(amount, signed=True), amount)
                for label, amount in results.items()
            ),
        ]


def _record(key: str, stats: GameStats) -> Sequence[Cell]:
    counts = (f"{n:,}" for n in (stats.rounds, stats.wins, stats.losses, stats.pushes))
    best = f"{stats.best_score:,} pts" if stats.best_score else chips_text(stats.best_win)
    # Unlike `net`, the house's line counts what was imported.
    return (*counts, best, net_span(-stats.house), net_span(stats.house))


def _odds(key: str, stats: GameStats) -> Sequence[Cell]:
    odds = reckon({key: stats})
    cells = (chips_text(odds.staked), net_span(odds.expected), net_span(odds.luck))
    return cells if odds.staked else ()


def _grades(key: str, stats: GameStats) -> Sequence[Cell]:
    cells = (f"{stats.decisions:,}", f"{stats.mistakes:,}", cost_text(key, stats.mistake_cost))
    return cells if stats.decisions else ()


_TABLES: Sequence[tuple[Sequence[str], Callable[[str, GameStats], Sequence[Cell]]]] = (
    (("Game", "Rounds", "Won", "Lost", "Pushed", "Best", "Your P/L", "House P/L"), _record),
    (("Against the odds", "Staked", "Expected", "Luck"), _odds),
    (("Graded play", "Decisions", "Mistakes", "Their cost"), _grades),
)


class LedgerPage(Sheet):
    title = "House ledger"

    def lines(self, width: int) -> Sequence[Line]:
        ledger = self.player.ledger
        about = (
            "The house's side of your own rounds, in chips: it gains exactly what your wallet "
            "loses. The store, restakes, idle screens and the casino floor are not in it."
        )
        totals: list[Sequence[Cell]] = [
            ("Lifetime", "Chips"),
            ("Balance", net_span(ledger.balance)),
            ("Collected", chips_text(ledger.collected)),
            ("Paid", chips_text(ledger.paid)),
            ("Ultra's unwon pots, kept apart", chips_text(ledger.ultra)),
        ]
        lines = [*paragraph(about, min(width, 76), palette.MUTED), *table_lines(totals, width)]
        lined = [(game, self.player.stats(game.key)) for game in GAMES.values() if game.least_stake]
        greatest = max(abs(stats.house) for _, stats in lined) or 1
        tables: list[Sequence[Cell]] = [("Table", "Rounds", "House P/L", "")]
        for game, stats in sorted(lined, key=lambda each: (not any(each[1]), -each[1].house)):
            net = net_span(stats.house)
            bar = "▇" * -(-abs(stats.house) * (width // 4) // greatest)
            ink = palette.IVORY if any(stats) else palette.MUTED
            tables.append(((game.title, ink), (f"{stats.rounds:,}", ink), net, (bar, net[1])))
        return [*lines, *table_lines(tables, width)][:-1]
