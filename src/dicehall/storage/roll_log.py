"""A game's log: its rolls, the states of its table, its sheets, and the arena's settings."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dicehall.storage.campaigns import campaign_folder
from dicehall.storage.database import Database, Schema

_FORMAT_1 = (
    """CREATE TABLE rolls (
        number INTEGER PRIMARY KEY, time REAL NOT NULL, result TEXT NOT NULL,
        success INTEGER, was TEXT, motion INTEGER NOT NULL, power REAL,
        breakdown TEXT NOT NULL, faces TEXT NOT NULL, roll TEXT NOT NULL
    )""",
    "CREATE TABLE lines (place INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
_FORMAT_2 = (
    # The table is made anew so that the long columns stay last, and a listing need not read them.
    "ALTER TABLE rolls RENAME TO earlier_rolls",
    """CREATE TABLE rolls (
        number INTEGER PRIMARY KEY, time REAL NOT NULL, result TEXT NOT NULL,
        success INTEGER, was TEXT, motion INTEGER NOT NULL, power REAL,
        typed TEXT NOT NULL, player TEXT NOT NULL, hidden INTEGER NOT NULL, revealed REAL,
        request_id TEXT, breakdown TEXT NOT NULL, faces TEXT NOT NULL, roll TEXT NOT NULL
    )""",
    """INSERT INTO rolls SELECT number, time, result, success, was, motion, power,
        coalesce(CASE WHEN json_valid(roll) THEN json_extract(roll, '$.expression') END, ''),
        '', 0, NULL, NULL, breakdown, faces, roll FROM earlier_rolls""",
    "DROP TABLE earlier_rolls",
    "CREATE INDEX roll_requests ON rolls (request_id) WHERE request_id IS NOT NULL",
    """CREATE TABLE states (
        number INTEGER PRIMARY KEY, time REAL NOT NULL, typed TEXT NOT NULL, player TEXT NOT NULL,
        request_id TEXT, undoable INTEGER NOT NULL, state TEXT NOT NULL
    )""",
    "CREATE INDEX state_requests ON states (request_id) WHERE request_id IS NOT NULL",
    "CREATE TABLE sheets (place INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE)",
)
SCHEMA = Schema(
    application_id=0x44486C67,  # "DHlg"
    migrations=(_FORMAT_1, _FORMAT_2),
    tables=("rolls", "lines", "settings", "states", "sheets"),
    nimble=True,
)
_LISTED = (
    "time, result, success, was, motion, power, typed, player, hidden, revealed, request_id,"
    " breakdown"
)
_KINDS = (
    *(float, str, int | None, str | None, int, float | None),
    *(str, str, int, float | None, str | None, str, str, str, int),
)
_FACES = re.compile(r" \([^()]*\)")
_RESULT = re.compile(r"(?<![<>])=-?\d+(?=$|vs|<=|#)|:(?:success|failure)[^#]*")
_CONTINUING = re.compile(r"(?i)(?:/hide\s+)?last\b")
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
    typed: str
    player: str
    """Empty for someone who plays alone."""
    hidden: bool
    """It was rolled in secret. That stays true once it is `revealed`."""
    revealed: float | None
    request_id: str | None
    """A client's own name for its request, so that one which is sent twice is rolled once."""
    breakdown: str
    faces: str = ""
    """As JSON, for each size of die, how often each face came up in this throw."""
    roll: str = ""
    """`Roll.to_json()`. A listing leaves it and `faces` empty."""
    number: int = 0

    @property
    def is_secret(self) -> bool:
        return self.hidden and self.revealed is None

    @property
    def heading(self) -> str:
        """Who rolled and what they typed, unless the breakdown says just that."""
        bare, typed = (re.sub(r"\s", "", t) for t in (_FACES.sub("", self.breakdown), self.typed))
        repeats = _RESULT.sub("", bare).casefold() == typed.casefold()
        who = f"{self.player}{' (hidden)' * self.is_secret}: " * bool(self.player)
        return f"{who}{'' if repeats else self.typed}".strip()

    @property
    def came_from(self) -> str:
        """How it came from what it `was`."""
        return "continued from" if _CONTINUING.match(self.typed) else "rerolled from"

    def matches(self, search: str) -> bool:
        text = f"{self.player} {self.typed} {self.result} {self.breakdown}".casefold()
        return all(word in text for word in search.casefold().split())


class LoggedState(NamedTuple):
    """The counters and the turn order, whole, as one line left them."""

    time: float
    typed: str
    player: str
    request_id: str | None
    undoable: bool
    """False once it has been taken back, and for the taking back itself."""
    state: str
    number: int = 0


def log_path(campaign: str = "") -> Path:
    return campaign_folder(campaign) / "rolls.sqlite"


def faces_text(faces: Mapping[int, Counter[int]]) -> str:
    return json.dumps(faces, separators=(",", ":"))


class RollLog(Database):
    """Any number of processes may have it open. Everything here raises SaveError."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        super().__init__(path, SCHEMA, shared=True, read_only=read_only)

    def add(self, rolls: Sequence[LoggedRoll]) -> int:
        """Returns the number of the log's last roll."""
        places = ", ".join("?" * (len(LoggedRoll._fields) - 1))
        with self.transaction():
            for roll in rolls:
                self.run(f"INSERT INTO rolls ({_LISTED}, faces, roll) VALUES ({places})", roll[:-1])
            return self.last_number()

    def last_number(self) -> int:
        return int(self.run("SELECT coalesce(max(number), 0) FROM rolls")[0][0])

    def listing(self) -> Iterator[LoggedRoll]:
        """Newest first, a page at a time."""
        query = (
            f"SELECT {_LISTED}, '', '', number FROM rolls"
            f" WHERE number < ? ORDER BY number DESC LIMIT {_PAGE}"
        )
        before = self.last_number() + 1
        while page := self.run(query, (before,)):
            yield from map(self._checked, page)
            before = page[-1][-1]

    def roll(self, number: int) -> LoggedRoll | None:
        rows = self.run(
            f"SELECT {_LISTED}, faces, roll, number FROM rolls WHERE number = ?", (number,)
        )
        return self._checked(rows[0]) if rows else None

    def reveal(self, number: int, when: float) -> None:
        with self.transaction():
            secret = "hidden AND revealed IS NULL"
            self.run(f"UPDATE rolls SET revealed = ? WHERE number = ? AND {secret}", (when, number))

    def has_request(self, player: str, request_id: str) -> bool:
        query = "SELECT 1 FROM {} WHERE request_id = ? AND player = ?"
        return any(
            self.run(query.format(each), (request_id, player)) for each in ("rolls", "states")
        )

    def shared_numbers(self, count: int, after: int | None = None) -> list[int]:
        """Of rolls made at a shared table: the newest, or else those next `after` one."""
        order = "DESC" if after is None else "ASC"
        query = f"SELECT number FROM rolls WHERE player != '' AND number > ? ORDER BY 1 {order}"
        return [number for (number,) in self.run(f"{query} LIMIT ?", (after or 0, count))]

    def number_of(self, request_id: str) -> int | None:
        """Of the roll that a request made."""
        rows = self.run("SELECT number FROM rolls WHERE request_id = ?", (request_id,))
        return rows[0][0] if rows else None

    def state(self, before: int | None = None) -> tuple[int, str]:
        """The number and the text of the latest state, or of the one `before` another."""
        query = "SELECT number, state FROM states WHERE number < ? ORDER BY number DESC LIMIT 1"
        rows = self.run(query, (2**63 - 1 if before is None else before,))
        return (rows[0][0], str(rows[0][1])) if rows else (0, "")

    def add_state(self, state: LoggedState) -> int:
        """Returns its number."""
        with self.transaction():
            self.run(
                "INSERT INTO states VALUES (?, ?, ?, ?, ?, ?, ?)", (state[-1] or None, *state[:-1])
            )
            return self.state()[0]

    def take_undoable(self, player: str) -> LoggedState | None:
        """The player's latest change that still stands, which is marked as taken back."""
        with self.transaction():
            for number, *rest in self.run(
                "SELECT * FROM states WHERE player = ? AND undoable ORDER BY number DESC LIMIT 1",
                (player,),
            ):
                self.run("UPDATE states SET undoable = 0 WHERE number = ?", (number,))
                return LoggedState._make((*rest, number))
        return None

    def sheets(self) -> list[str]:
        """Paths, in the order in which they were loaded."""
        return [os.fsdecode(path) for (path,) in self.run("SELECT path FROM sheets ORDER BY place")]

    def change_sheets(self, added: Sequence[str] = (), removed: Sequence[str] = ()) -> None:
        with self.transaction():
            for path in added:
                self.run("INSERT OR REPLACE INTO sheets (path) VALUES (?)", (os.fsencode(path),))
            for path in removed:
                self.run("DELETE FROM sheets WHERE path = ?", (os.fsencode(path),))

    def rolls(
        self, since: float = 0, last: int | None = None, *, whole: bool, after: int = 0
    ) -> Iterator[LoggedRoll]:
        """Oldest first, a page at a time. Unless `whole`, each one's `roll` is left empty."""
        before = self.run(
            "SELECT number FROM rolls ORDER BY number DESC LIMIT 1 OFFSET ?", (last or 0,)
        )
        after = max(after, before[0][0] if last and before else 0)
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
        with self.transaction():
            self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def clear(self) -> None:
        """Forget all that was typed, and give its room on the disk back. The table stays."""
        with self.transaction():
            self.run("DELETE FROM rolls")
            self.run("DELETE FROM lines")
            self.run("DELETE FROM states WHERE number < ?", (self.state()[0],))
            self.run("UPDATE states SET typed = '', undoable = 0")
        with self.sole_writer():
            self.run("VACUUM")
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def _checked(self, row: Sequence[Any]) -> LoggedRoll:
        if not (all(map(isinstance, row, _KINDS)) and 0 <= row[0] < _LATEST_TIME):
            raise self.damaged(f"roll {row[-1]} makes no sense")
        roll = LoggedRoll._make(row)
        success = None if roll.success is None else bool(roll.success)
        return roll._replace(success=success, hidden=bool(roll.hidden))
