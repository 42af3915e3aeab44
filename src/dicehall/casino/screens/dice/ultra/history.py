"""What is kept of Ultra: each round in the save's journal, and in a plain-text log beside it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from dicehall.casino.games.dice.throws import LETTERS, Backing
from dicehall.casino.games.dice.ultra import (
    DICE,
    ROUNDS,
    SEATS,
    Gambler,
    UltraRound,
    Wager,
    standings,
)
from dicehall.casino.games.money import chips_text
from dicehall.casino.player.player import Player
from dicehall.casino.save import SaveFile

# This topic holds when each sitting began. Sitting 7's rounds are under "ultra/7".
_TOPIC = "ultra"


class Sitting(NamedTuple):
    number: int
    began: str
    rounds: Sequence[UltraRound]

    @property
    def to_house(self) -> int:
        return sum(played.to_house for played in self.rounds)


def log_path(save: SaveFile) -> Path | None:
    return save.path and save.path.with_name("ultra.log")


def beginnings(save: SaveFile) -> list[str]:
    """When each sitting began, from the first."""
    return save.entries(_TOPIC)[::-1]


def read_sitting(save: SaveFile, number: int, began: str) -> Sitting:
    """A round that cannot be read is left out."""
    rounds = (_decoded(text) for text in reversed(save.entries(f"{_TOPIC}/{number}")))
    return Sitting(number, began, [played for played in rounds if played is not None])


class Recorder:
    """Keeps one sitting. The log is a copy, so failing to write it only sets `problem`."""

    def __init__(self, spectator: Player) -> None:
        self._spectator, self._save = spectator, spectator.save
        self.number = len(beginnings(self._save)) + 1
        self.problem = ""
        self._rounds: list[UltraRound] = []

    def add(self, played: UltraRound) -> None:
        now, lines = datetime.now().astimezone().isoformat(" ", "seconds"), []
        with self._spectator.books.saving():
            if not self._rounds:
                self._save.append(_TOPIC, now)
                lines = [f"Sitting {self.number}, {now}"]
            self._save.append(f"{_TOPIC}/{self.number}", json.dumps(played))
            self._spectator.take_ultra_pot(played.to_house)
        self._rounds.append(played)
        self._log([*lines, *_round_lines(played)])
        if played.number == ROUNDS:
            self.close()

    def close(self) -> None:
        rounds, self._rounds = self._rounds, []
        if rounds:
            self._log(_closing_lines(Sitting(self.number, "", rounds)))

    def _log(self, lines: Iterable[str]) -> None:
        if path := log_path(self._save):
            try:
                with path.open("a", encoding="utf-8") as log:
                    log.write("".join(f"{line}\n" for line in lines))
            except OSError as error:
                self.problem = f"Cannot add to {path.name} ({error.strerror}); History has it all"


def outcome_text(played: UltraRound) -> str:
    names, pot = [wager.player.name for wager in played.winners], chips_text(played.pot)
    if not names:
        return f"Nobody calls it: the house takes {pot}"
    if len(names) == 1:
        return f"{names[0]} takes {pot}"
    return f"{', '.join(names[:-1])} and {names[-1]} split {pot}"


def faces_text(played: UltraRound) -> str:
    return " ".join(f"{letter}{face}" for letter, face in zip(LETTERS, played.faces, strict=True))


def departures(played: UltraRound) -> Iterator[str]:
    for seat, newcomer in played.arrivals:
        leaver = played.wagers[seat].after
        yield (
            f"{leaver.name} cashes out {chips_text(leaver.stack)}, and {newcomer.name} sits down "
            f"with {chips_text(newcomer.stack)}"
        )


def _round_lines(played: UltraRound) -> Iterator[str]:
    yield f"  Round {played.number}: {faces_text(played)}"
    for wager in played.wagers:
        stake, won, stack = map(chips_text, (wager.stake, wager.won, wager.after.stack))
        bet = f"{wager.player.name:9} {stake:>5} on {wager.backing}"
        yield f"    {bet}  gets {won:>8}  has {stack:>8}"
    yield from (f"    {line}" for line in (outcome_text(played), *departures(played)))


def _closing_lines(sitting: Sitting) -> Iterator[str]:
    yield (
        f"  Sitting {sitting.number} ends after {len(sitting.rounds)} of {ROUNDS} rounds. "
        f"The house took {chips_text(sitting.to_house)}"
    )
    for player in standings(sitting.rounds):
        yield f"    {player.name:9} {chips_text(player.net, signed=True):>9}"
    yield ""


def _decoded(text: str) -> UltraRound | None:
    def player(fields: Any) -> Gambler:
        name, brought, stack = fields
        return Gambler(str(name), int(brought), int(stack))

    try:
        number, bets, faces, arrivals = json.loads(text)
        wagers = tuple(
            Wager(player(who), Backing(range(DICE).index(die), _face(face)), int(stake), int(won))
            for who, (die, face), stake, won in bets
        )
        seated = tuple((range(SEATS).index(seat), player(who)) for seat, who in arrivals)
        played = UltraRound(int(number), wagers, tuple(map(_face, faces)), seated)
    except (ValueError, TypeError, OverflowError):
        return None
    return played if (len(wagers), len(played.faces)) == (SEATS, DICE) else None


def _face(value: Any) -> int:
    return range(1, 7).index(value) + 1
