"""The player's one scored try at each day, and the streak that they make."""

import json
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from dicehall.casino.daily.review import Score, review
from dicehall.casino.daily.run import Run, legs_on
from dicehall.casino.games.money import CHIP
from dicehall.casino.player.player import Player

_DAY = timedelta(1)


def today() -> date:
    """By the player's own clock, so that the day does not turn in the middle of an evening."""
    return date.today()


class Day(NamedTuple):
    moves: list[str]
    # For each table, once the run is finished.
    scores: list[Score]


class Days:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.tried: dict[date, Day] = {}
        for text, moves, scores in player.save.run("SELECT date, moves, scores FROM days"):
            # SQLite lets any column hold anything, so a row that makes no sense is passed over.
            with suppress(ValueError, TypeError, OverflowError):
                day = date.fromisoformat(text)
                read = [Score(*map(int, each)) for each in json.loads(scores)]
                if len(read) in (0, len(legs_on(day))) and date.min + _DAY < day < date.max:
                    self.tried[day] = Day(str(moves).split(), read)

    def score(self, day: date) -> Score | None:
        scores = self.tried[day].scores if day in self.tried else []
        return Score.total(scores) if scores else None

    def run(self, day: date) -> Run:
        """As far as it has got."""
        moves = self.tried[day].moves if day in self.tried else ()
        return Run(day, self._player.settings.name, moves)

    def keep(self, run: Run) -> None:
        """Save it before anything is shown, so that a kill takes no move back."""
        player, day = self._player, run.day
        self.tried[day] = kept = Day([*run.moves], review(run).scores if run.finished else [])
        with player.books.saving():
            row = (day.isoformat(), " ".join(kept.moves), json.dumps(kept.scores))
            player.save.run("INSERT OR REPLACE INTO days VALUES (?, ?, ?)", row)
            if (score := self.score(day)) is not None:
                player.achievements.reach(
                    ("daily", 1), ("daily-skill", score.skill // CHIP), ("streak", self.longest())
                )

    def streak(self, day: date) -> int:
        """The finished days in a row up to this one. Until it is finished, it breaks nothing."""
        count, day = 0, day if self.score(day) else day - _DAY
        while self.score(day - count * _DAY):
            count += 1
        return count

    def longest(self) -> int:
        ends = (day for day in self.tried if self.score(day) and not self.score(day + _DAY))
        return max(map(self.streak, ends), default=0)

    def line(self, day: date) -> str:
        """To paste to friends. It gives no card away, and is empty until the day is finished."""
        if (score := self.score(day)) is None:
            return ""
        mistakes = f"{score.mistakes or 'no'} mistake{'s' * (score.mistakes != 1)}"
        return (
            f"dicehall daily {day}: skill {score.skill_text}, {mistakes}, "
            f"luck {round(score.luck / CHIP):+}, streak {self.streak(day)}"
        )
