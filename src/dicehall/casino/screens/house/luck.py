"""How the player's results stand against the odds, over a lifetime or one sitting."""

from collections.abc import Mapping
from typing import NamedTuple

from dicehall.casino.games.money import chips_text, counted_chips, dollars_text
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.player.player import Player
from dicehall.casino.player.stats import GameStats
from dicehall.casino.screens.kit.returns import expected_net

_NAMED = 3


class Reckoning(NamedTuple):
    """The result is `expected - mistakes + luck + other`."""

    staked: int = 0
    expected: int = 0
    mistakes: int = 0
    luck: int = 0
    # What no odds are known for: the Tournament, and whatever was imported.
    other: int = 0


def reckon(games: Mapping[str, GameStats]) -> Reckoning:
    parts = [Reckoning()]
    for key, stats in games.items():
        expected = expected_net(ATTRACTIONS[key], stats)
        if expected is None:
            parts.append(Reckoning(other=-stats.house))
            continue
        # Mistakes are counted apart, and are not bad luck.
        luck, imported = stats.net - expected + stats.mistake_cost, -stats.house - stats.net
        staked = sum(stats.turnover.values())
        parts.append(Reckoning(staked, expected, stats.mistake_cost, luck, imported))
    return Reckoning(*map(sum, zip(*parts, strict=True)))


def farewell(player: Player) -> list[str]:
    """The sitting in a few lines, or none if no round was played."""
    games = {key: stats for key, stats in player.sitting().items() if stats.rounds}
    if not games:
        return []
    titles = [ATTRACTIONS[key].title for key in games]
    tables = ", ".join(titles) if len(titles) <= _NAMED else f"{len(titles)} tables"
    rounds = sum(stats.rounds for stats in games.values())
    heading = f"This sitting: {rounds:,} round{'s' * (rounds > 1)} at {tables}."
    if not any(any(stats.turnover.values()) or stats.net for stats in games.values()):
        return [
            f"{heading} {sum(stats.wins for stats in games.values()):,} won, and nothing staked."
        ]
    result, odds = sum(stats.net for stats in games.values()), reckon(games)
    rows = [("Result", result, "chips")]
    if odds.staked:
        rows.append(("Expected", odds.expected, f"on {counted_chips(odds.staked)} staked"))
        rows += [("Mistakes", -odds.mistakes, "against the coach's play")] * bool(odds.mistakes)
        rows.append(("Luck", odds.luck, ""))
        rows += [("Other", odds.other, "at tables with no known odds")] * bool(odds.other)
    figures = [chips_text(amount, signed=True) for _, amount, _ in rows]
    width = max(map(len, figures))
    return [
        heading,
        *(
            f"  {label:8}  {figure:>{width}} {note}".rstrip()
            for (label, _, note), figure in zip(rows, figures, strict=True)
        ),
        f"The wallet holds {counted_chips(player.chips)} and {dollars_text(player.dollars)}.",
    ]
