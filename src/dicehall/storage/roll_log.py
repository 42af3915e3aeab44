"""The arena's log: every roll with its time, the lines to recall, and the arena's settings."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dicehall.storage.database import Database, Schema, data_folder

SCHEMA = Schema(
    application_id=0x44486C67,  # "DHlg"
    migrations=(
        (
            # The long columns come last, so that a listing need not read them.
            """CREATE TABLE rolls (
                number INTEGER PRIMARY KEY, time REAL NOT NULL, result TEXT NOT NULL,
                success INTEGER, was TEXT, motion INTEGER NOT NULL, power REAL,
                breakdown TEXT NOT NULL, faces TEXT NOT NULL, roll TEXT NOT NULL
            )""",
            "CREATE TABLE lines (place INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE)",
            "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        ),
    ),
    tables=("rolls", "lines", "settings"),
    nimble=True,
)
_LISTED = "time, result, success, was, motion, power, breakdown"
_KINDS = (float, str, int | None, str | None, int, float | None, str, str, str, int)
_LATEST_TIME = 32e9
_PAGE = 200
_MOST_LINES = 200


class LoggedRoll(NamedTuple):
    time: float
    """Seconds since 1970."""
    result: str
    success: bool | None
    was: str | None
    """The result before some of its dice were thrown again."""
    motion: int
    power: float | None
    """With the seed of its `motion`, these repeat the throw. None if there was no cup."""
    breakdown: str
    faces: str = ""
    """As JSON, for each size of die, how often each face came up in this throw."""
    roll: str = ""
    """`Roll.to_json()`. A listing leaves it and `faces` empty."""
    number: int = 0


def log_path() -> Path:
    return data_folder() / "rolls.sqlite"


def faces_text(faces: Mapping[int, Counter[int]]) -> str:
    return json.dumps(faces, separators=(",", ":"))


class RollLog(Database):
    """Any number of processes may have it open. Everything here raises SaveError."""

    def __init__(self, path: Path | None) -> None:
        super().__init__(path, SCHEMA, shared=True)

    def add(self, rolls: Sequence[LoggedRoll]) -> None:
        with self.transaction():
            for roll in rolls:
                columns = f"{_LISTED}, faces, roll"
                self.run(f"INSERT INTO rolls ({columns}) VALUES (?,?,?,?,?,?,?,?,?)", roll[:-1])

    def latest(self, count: int) -> list[LoggedRoll]:
        """A listing, newest first."""
        query = f"SELECT {_LISTED}, '', '', number FROM rolls ORDER BY number DESC LIMIT ?"
        return list(map(self._checked, self.run(query, (count,))))

    def roll_json(self, number: int) -> str:
        rows = self.run("SELECT roll FROM rolls WHERE number = ?", (number,))
        return str(rows[0][0]) if rows else ""

    def rolls(self, since: float, last: int | None, *, whole: bool) -> Iterator[LoggedRoll]:
        """Oldest first, a page at a time. Unless `whole`, each one's `roll` is left empty."""
        before = self.run(
            "SELECT number FROM rolls ORDER BY number DESC LIMIT 1 OFFSET ?", (last or 0,)
        )
        after = before[0][0] if last and before else 0
        query = (
            f"SELECT {_LISTED}, faces, {'roll' if whole else repr('')}, number FROM rolls"
            f" WHERE number > ? AND time >= ? ORDER BY number LIMIT {_PAGE}"
        )
        while page := self.run(query, (after, since)):
            yield from map(self._checked, page)
            after = page[-1][-1]

    def count_faces(self, roll: LoggedRoll, counts: defaultdict[int, Counter[int]]) -> None:
        try:
            for sides, faces in json.loads(roll.faces).items():
                for face, count in faces.items():
                    if not (1 <= int(face) <= int(sides) and count >= 1):
                        raise ValueError
                    counts[int(sides)][int(face)] += int(count)
        except (ValueError, TypeError, AttributeError):
            raise self.damaged(f"the dice of roll {roll.number} make no sense") from None

    def lines(self) -> list[str]:
        """Oldest first."""
        return [str(text) for (text,) in self.run("SELECT text FROM lines ORDER BY place")]

    def add_line(self, text: str) -> None:
        with self.transaction():
            self.run("INSERT OR REPLACE INTO lines (text) VALUES (?)", (text,))
            newest = "SELECT place FROM lines ORDER BY place DESC LIMIT ?"
            self.run(f"DELETE FROM lines WHERE place NOT IN ({newest})", (_MOST_LINES,))

    def settings(self) -> dict[str, str]:
        return dict(self.run("SELECT name, value FROM settings"))

    def set(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def clear(self) -> None:
        """Forget the rolls and the lines, and give their room on the disk back."""
        with self.transaction():
            self.run("DELETE FROM rolls")
            self.run("DELETE FROM lines")
        self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def _checked(self, row: Sequence[Any]) -> LoggedRoll:
        if not (all(map(isinstance, row, _KINDS)) and 0 <= row[0] < _LATEST_TIME):
            raise self.damaged(f"roll {row[-1]} makes no sense")
        time, result, success, *rest = row
        return LoggedRoll(time, result, None if success is None else bool(success), *rest)
