"""The save's tables. To change them, append a migration; never edit one that has shipped."""

# "DHal", which tells our file from any other SQLite database.
APPLICATION_ID = 0x4448616C

# What a save holds once every migration has run.
TABLES = ("accounts", "tallies", "settings", "bankroll", "documents", "journal")

# Migration `n` takes a save from version `n` to `n + 1`.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE accounts (name TEXT PRIMARY KEY, balance INTEGER NOT NULL)",
        "CREATE TABLE tallies (name TEXT PRIMARY KEY, count INTEGER NOT NULL)",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL)",
        "CREATE TABLE bankroll (round INTEGER PRIMARY KEY, chips INTEGER NOT NULL)",
        "CREATE TABLE documents (name TEXT PRIMARY KEY, text TEXT NOT NULL)",
        "CREATE TABLE journal (id INTEGER PRIMARY KEY, topic TEXT NOT NULL, text TEXT NOT NULL)",
    ),
)
