"""An SQLite file of ours: opened with checks, migrated, and written durably."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from dicehall.storage.drafts import put_in_place
from dicehall.storage.errors import DamagedSaveError, NewerSaveError, explain

# Seconds to wait for another process to finish a write.
_PATIENCE, _NIMBLE_PATIENCE = 5.0, 0.5
_SIDE_FILES = ("journal", "wal", "shm")


class Schema(NamedTuple):
    # Tells this kind of file from any other SQLite database.
    application_id: int
    # Migration `n` takes a file from version `n` to `n + 1`. Never edit one that has shipped.
    migrations: Sequence[Sequence[str]]
    # What the file holds once every migration has run.
    tables: Sequence[str]
    # For a file that only grows and is written while keys wait. Opening does not read all of it,
    # and a write waits for no reader and no disk: it survives a kill, but perhaps not a power cut.
    nimble: bool = False


def data_folder() -> Path:
    """The platform's place for our data. XDG_DATA_HOME overrides it on every platform."""
    if chosen := os.environ.get("XDG_DATA_HOME", "").strip():
        return Path(chosen) / "dicehall"
    from platformdirs import user_data_path

    return user_data_path("dicehall", appauthor=False)


def peek(path: Path, query: str, parameters: Sequence[object] = ()) -> list[Any]:
    """Rows from a file, or none if it cannot be read. It creates and changes nothing."""
    try:
        address = f"{path.absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=0.2)) as database:
            return database.execute(query, parameters).fetchall()
    except (sqlite3.Error, OSError, ValueError):
        return []


class Database:
    """An open file, safe to use from any thread.

    Everything here raises SaveError, and a write that fails leaves the file as it was.
    """

    def __init__(
        self, path: Path | None, schema: Schema, *, shared: bool = False, read_only: bool = False
    ) -> None:
        """With no path it lives in memory. Unless `shared`, no other process can open it.

        `read_only` needs no room on the disk and no right to write, and migrates only a copy.
        """
        self.path, self._schema = path, schema
        self._mutex = threading.RLock()
        self._lock: sqlite3.Connection | None = None
        patience = _NIMBLE_PATIENCE if schema.nimble else _PATIENCE
        with ExitStack() as opened, self._explained():
            if path is not None and read_only:
                self._open_to_read(path, opened)
            else:
                self._open(path, opened, patience, shared)
            self._opened = opened.pop_all()

    def _open(self, path: Path | None, opened: ExitStack, patience: float, shared: bool) -> None:
        if path is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = _hold(path.with_suffix(".lock"), patience if shared else 0.3)
            opened.enter_context(closing(lock))
            if not path.exists():
                self._create(path)
        self._database = opened.enter_context(closing(_connect(path or ":memory:", patience)))
        self._migrate(self._checked_version() if path else 0)
        if self._schema.nimble:
            self.run("PRAGMA journal_mode = WAL")
            self.run("PRAGMA synchronous = NORMAL")
        if path is not None and shared:
            lock.rollback()
            self._lock = lock

    def _open_to_read(self, path: Path, opened: ExitStack) -> None:
        self._database = opened.enter_context(closing(_reader(path)))
        if (version := self._checked_version()) < len(self._schema.migrations):
            copy = opened.enter_context(closing(_connect(":memory:")))
            self._database.backup(copy)
            self._database = copy
            self._migrate(version)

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
            with self.sole_writer():
                self.run("BEGIN IMMEDIATE")
                try:
                    yield
                    self.run("COMMIT")
                finally:
                    with self._explained():
                        self._database.rollback()

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Every write to a shared file goes inside this, or inside a `transaction`.

        SQLite checkpoints after it has let go of its own write lock. Before 3.51.3, a checkpoint
        that meets another connection's commit can corrupt the file: the "WAL-reset bug".
        """
        with self._mutex:
            if self._lock is None:
                yield
                return
            with self._explained():
                self._lock.execute("BEGIN EXCLUSIVE")
            try:
                yield
            finally:
                self._lock.rollback()

    def run(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._mutex, self._explained():
            return self._database.execute(statement, parameters).fetchall()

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

    def _create(self, path: Path) -> None:
        """A new file appears whole, so that an empty one is known to be damaged."""
        draft = path.with_suffix(".new")
        # A journal left by a file that was moved away would be played back into this one.
        for stale in (
            draft,
            Path(f"{draft}-journal"),
            *(Path(f"{path}-{end}") for end in _SIDE_FILES),
        ):
            stale.unlink(missing_ok=True)
        with closing(_connect(draft)) as self._database:
            self._migrate(0)
        put_in_place(draft, path)

    def _checked_version(self) -> int:
        ((version,),) = self.run("PRAGMA user_version")
        ((owner,),) = self.run("PRAGMA application_id")
        # Only now, after the first read has rolled back any write that a kill cut short.
        if self.path is not None and not self.path.stat().st_size:
            raise self.damaged("it is empty")
        if owner != self._schema.application_id or version < 1:
            raise self.damaged("it is not a dicehall save")
        if version > len(self._schema.migrations):
            raise NewerSaveError(self.path or Path(), version, len(self._schema.migrations))
        if not self._schema.nimble and self.run("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self.damaged("it fails SQLite's integrity check")
        return int(version)

    def _migrate(self, version: int) -> None:
        self.run("BEGIN IMMEDIATE")
        for migration in self._schema.migrations[version:]:
            for statement in migration:
                self.run(statement)
        # A table that is read only later would otherwise be missed in the middle of the work.
        for table in self._schema.tables:
            self.run(f"SELECT 1 FROM {table} LIMIT 1")
        self.run(f"PRAGMA application_id = {self._schema.application_id}")
        self.run(f"PRAGMA user_version = {len(self._schema.migrations)}")
        # With nothing to migrate this was a trial, to find a read-only disk early.
        self.run("COMMIT" if version < len(self._schema.migrations) else "ROLLBACK")


def _connect(path: Path | str, patience: float = _PATIENCE) -> sqlite3.Connection:
    database = sqlite3.connect(
        path, timeout=patience, isolation_level=None, check_same_thread=False
    )
    try:
        # Removing the journal is what commits, and only EXTRA syncs the folder afterwards.
        database.execute("PRAGMA synchronous = EXTRA")
        # On macOS a plain fsync leaves the data in the drive's cache.
        database.execute("PRAGMA fullfsync = ON")
    except BaseException:
        database.close()
        raise
    return database


def _reader(path: Path) -> sqlite3.Connection:
    def opened(options: str) -> sqlite3.Connection:
        address = f"{path.absolute().as_uri()}?{options}"
        database = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        try:
            database.execute("PRAGMA query_only = ON")
            database.execute("PRAGMA user_version")
        except BaseException:
            database.close()
            raise
        return database

    try:
        # Unlike mode=ro, this removes the WAL's side files when it is the last to close.
        return opened("mode=rw")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise
    # The WAL's index could not be made. Only a kill leaves a WAL with anything in it.
    wal = Path(f"{path}-wal")
    return opened(
        "mode=ro&readonly_shm=1" if wal.exists() and wal.stat().st_size else "immutable=1"
    )


@contextmanager
def exclusive(lock: Path) -> Iterator[None]:
    """Only one process at a time is inside this, for each `lock` file. Raises SaveError."""
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        holder = _hold(lock, _PATIENCE)
    except (sqlite3.Error, OSError) as error:
        raise explain(lock, error) from error
    with closing(holder):
        yield


def _hold(lock: Path, timeout: float) -> sqlite3.Connection:
    """An exclusive lock that every platform drops when the process ends, however it ends.

    It is on a file of its own, so that `peek` can still read the other.
    """
    holder = sqlite3.connect(lock, timeout=timeout, isolation_level=None, check_same_thread=False)
    try:
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        holder.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        # The lock file holds nothing, so whatever got into it can go.
        lock.write_bytes(b"")
        return _hold(lock, timeout)
    return holder
