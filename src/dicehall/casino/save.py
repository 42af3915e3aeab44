"""The file that holds the player and the floor. To change its tables, append a migration."""

from pathlib import Path

from dicehall.storage.database import Database, Schema, data_folder

# "DHal"
APPLICATION_ID = 0x4448616C

TABLES = (
    "accounts",
    "tallies",
    "settings",
    "bankroll",
    "documents",
    "journal",
    "rounds",
    "mistakes",
    "achievements",
    "days",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE accounts (name TEXT PRIMARY KEY, balance INTEGER NOT NULL)",
        "CREATE TABLE tallies (name TEXT PRIMARY KEY, count INTEGER NOT NULL)",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL)",
        "CREATE TABLE bankroll (round INTEGER PRIMARY KEY, chips INTEGER NOT NULL)",
        "CREATE TABLE documents (name TEXT PRIMARY KEY, text TEXT NOT NULL)",
        "CREATE TABLE journal (id INTEGER PRIMARY KEY, topic TEXT NOT NULL, text TEXT NOT NULL)",
    ),
    (
        "CREATE TABLE rounds (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, game TEXT NOT NULL, "
        "bet TEXT NOT NULL, outcome TEXT NOT NULL, staked INTEGER NOT NULL, net INTEGER NOT NULL)",
        "CREATE TABLE mistakes (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, game TEXT NOT NULL, "
        "situation TEXT NOT NULL, played TEXT NOT NULL, better TEXT NOT NULL, "
        "cost INTEGER NOT NULL)",
    ),
    (
        "CREATE TABLE achievements (measure TEXT PRIMARY KEY, best INTEGER NOT NULL)",
        "CREATE TABLE days (date TEXT PRIMARY KEY, moves TEXT NOT NULL, scores TEXT NOT NULL)",
    ),
)


def save_path() -> Path:
    return data_folder() / "casino.sqlite"


class SaveFile(Database):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path, Schema(APPLICATION_ID, MIGRATIONS, TABLES))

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
