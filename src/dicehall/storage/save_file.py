"""The SQLite file that holds the player and the floor."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from dicehall.storage.errors import DamagedSaveError, NewerSaveError, explain
from dicehall.storage.schema import APPLICATION_ID, MIGRATIONS, TABLES


def data_folder() -> Path:
    """The platform's place for our data. XDG_DATA_HOME overrides it on every platform."""
    if chosen := os.environ.get("XDG_DATA_HOME", "").strip():
        return Path(chosen) / "dicehall"
    from platformdirs import user_data_path

    return user_data_path("dicehall", appauthor=False)


def save_path() -> Path:
    return data_folder() / "casino.sqlite"


def peek(query: str, parameters: Sequence[object] = ()) -> list[Any]:
    """Rows from the usual save, or none if it cannot be read. It creates and changes nothing."""
    try:
        address = f"{save_path().absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=0.2)) as database:
            return database.execute(query, parameters).fetchall()
    except (sqlite3.Error, OSError, RuntimeError, ValueError):
        return []


class SaveFile:
    """An open save, held by this process alone and safe to use from any of its threads.

    Everything here raises SaveError, and a write that fails leaves the file as it was.
    """

    def __init__(self, path: Path | None) -> None:
        """With no path, the save lives in memory and is lost on closing."""
        self.path = path
        self._mutex = threading.RLock()
        with ExitStack() as opened, self._explained():
            if path is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                opened.enter_context(closing(_hold(path.with_suffix(".lock"))))
            self._database = opened.enter_context(closing(_connect(path or ":memory:", 5.0)))
            self._migrate(self._checked_version())
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._mutex:
            self._opened.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside is saved together or not at all. An inner one joins the outer."""
        with self._mutex:
            if self._database.in_transaction:
                yield
                return
            self.run("BEGIN IMMEDIATE")
            try:
                yield
                self.run("COMMIT")
            finally:
                with self._explained():
                    self._database.rollback()

    def run(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._mutex, self._explained():
            return self._database.execute(statement, parameters).fetchall()

    def read_document(self, name: str) -> str | None:
        rows = self.run("SELECT text FROM documents WHERE name = ?", (name,))
        return str(rows[0][0]) if rows else None

    def write_document(self, name: str, text: str) -> None:
        self.run("INSERT OR REPLACE INTO documents VALUES (?, ?)", (name, text))

    def append(self, topic: str, text: str) -> None:
        """Add an entry to the journal, which only grows."""
        self.run("INSERT INTO journal (topic, text) VALUES (?, ?)", (topic, text))

    def entries(self, topic: str, limit: int = -1, skip: int = 0) -> list[str]:
        """The journal's entries on a topic, newest first."""
        query = "SELECT text FROM journal WHERE topic = ? ORDER BY id DESC LIMIT ? OFFSET ?"
        return [str(text) for (text,) in self.run(query, (topic, limit, skip))]

    def damaged(self, cause: str) -> DamagedSaveError:
        """The error for contents that SQLite accepts but that make no sense."""
        return DamagedSaveError(self.path or Path(), cause)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, OverflowError) as error:
            raise explain(self.path or Path(), error) from error
        except UnicodeDecodeError as error:
            raise self.damaged("it holds garbled text") from error

    def _checked_version(self) -> int:
        ((version,),) = self.run("PRAGMA user_version")
        ((owner,),) = self.run("PRAGMA application_id")
        if not (version or owner or self.run("SELECT 1 FROM sqlite_master")):
            # SQLite takes a file of one byte for an empty one.
            if self.path is not None and self.path.stat().st_size:
                raise self.damaged("it is not a dicehall save")
            return 0
        if owner != APPLICATION_ID or version < 1:
            raise self.damaged("it is not a dicehall save")
        if version > len(MIGRATIONS):
            raise NewerSaveError(self.path or Path(), version, len(MIGRATIONS))
        if self.run("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self.damaged("it fails SQLite's integrity check")
        return int(version)

    def _migrate(self, version: int) -> None:
        self.run("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[version:]:
            for statement in migration:
                self.run(statement)
        # A table that is read only later would otherwise be missed in the middle of a round.
        for table in TABLES:
            self.run(f"SELECT 1 FROM {table} LIMIT 1")
        self.run(f"PRAGMA application_id = {APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")
        # With nothing to migrate this was a trial, to find a read-only disk before any bet.
        self.run("COMMIT" if version < len(MIGRATIONS) else "ROLLBACK")


def _connect(path: Path | str, timeout: float) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)


def _hold(lock: Path) -> sqlite3.Connection:
    """An exclusive lock that every platform drops when the process ends, however it ends.

    It is on a file of its own, so that `peek` can still read the save.
    """
    holder = _connect(lock, 0.3)
    try:
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        holder.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        # The lock file holds nothing, so whatever got into it can go.
        lock.write_bytes(b"")
        return _hold(lock)
    return holder
