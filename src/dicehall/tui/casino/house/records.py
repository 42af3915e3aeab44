"""The player's stats and the house ledger."""

from collections.abc import Sequence

from dicehall.games.game import Attraction
from dicehall.games.money import chips_text
from dicehall.games.registry import ATTRACTIONS
from dicehall.player.player import Player
from dicehall.player.stats import GameStats
from dicehall.tui import palette
from dicehall.tui.casino import advice
from dicehall.tui.casino.art.chart import draw_chart
from dicehall.tui.casino.grid import Grid
from dicehall.tui.casino.house.sheet import Cell, Line, Sheet, paragraph, table_lines
from dicehall.tui.casino.scene import net_span


def _played(player: Player) -> list[tuple[Attraction, GameStats]]:
    every = ((game, player.stats(game.key)) for game in ATTRACTIONS.values())
    return [(game, stats) for game, stats in every if any(stats)]


class StatsPage(Sheet):
    title = "Stats"

    def draw(self, grid: Grid) -> None:
        points = self.player.bankroll()
        height = grid.height * 2 // 5 if len(points) > 1 else 0
        if height:
            box = grid.part(0, 0, grid.width, height).middle(min(grid.width - 2, 112), height)
            rounds = points[-1][0]
            title = f"Chips over {rounds:,} round{'' if rounds == 1 else 's'}"
            draw_chart(box.box(title=title).inset(1, 0), points, chips_text)
        super().draw(grid.part(0, height, grid.width, grid.height - height))

    def lines(self, width: int) -> Sequence[Line]:
        player, played = self.player, _played(self.player)
        summary = (
            f"{player.settings.name} · most chips held {chips_text(player.peak_chips)} · "
            f"restakes {player.restakes:,}"
        )
        lines = paragraph(summary, width)
        if not played:
            return [*lines, *paragraph("No rounds played yet.", width, palette.MUTED)]
        record: list[Sequence[Cell]] = [
            ("Game", "Rounds", "Won", "Lost", "Pushed", "Best", "House P/L")
        ]
        luck: list[Sequence[Cell]] = [("Against the odds", "Staked", "Won", "Expected", "Luck")]
        errors: list[Sequence[Cell]] = [("Graded play", "Decisions", "Mistakes", "Their cost")]
        for game, stats in played:
            counts = (f"{n:,}" for n in (stats.rounds, stats.wins, stats.losses, stats.pushes))
            best = f"{stats.best_score:,} pts" if stats.best_score else chips_text(stats.best_win)
            record.append((game.title, *counts, best, net_span(stats.house)))
            expected = advice.expected_net(game, stats)
            if expected is not None and stats.turnover:
                staked, fortune = sum(stats.turnover.values()), stats.net - expected
                # Mistakes are already counted apart, and are not bad luck.
                nets = (stats.net, expected, fortune + stats.mistake_cost)
                luck.append((game.title, chips_text(staked), *map(net_span, nets)))
            if stats.decisions:
                cost = advice.cost_text(game, stats.mistake_cost)
                errors.append((game.title, f"{stats.decisions:,}", f"{stats.mistakes:,}", cost))
        for table in (record, luck, errors):
            lines += table_lines(table, width) if len(table) > 1 else []
        return lines[:-1]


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
        lines = [*paragraph(about, width, palette.MUTED), *table_lines(totals, width)]
        played = [each for each in _played(self.player) if each[1].house or each[1].turnover]
        greatest = max((abs(stats.house) for _, stats in played), default=0) or 1
        tables: list[Sequence[Cell]] = [("Table", "Rounds", "House P/L", "")]
        for game, stats in sorted(played, key=lambda each: -each[1].house):
            net = net_span(stats.house)
            bar = "▇" * -(-abs(stats.house) * (width // 4) // greatest)
            tables.append((game.title, f"{stats.rounds:,}", net, (bar, net[1])))
        return [*lines, *(table_lines(tables, width) if played else [])][:-1]
