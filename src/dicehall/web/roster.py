"""What a table keeps from week to week beside its log: its links, and its seats with their sheets.

Writes wait for the disk, so the server makes them on other threads.
"""

import secrets
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from hmac import compare_digest
from pathlib import Path

from dicehall.arena.colours import IN_TURN, NAMED
from dicehall.arena.styles import CLASSIC, DICE
from dicehall.dice.text import printable
from dicehall.storage.database import Database, Schema
from dicehall.web.links import TABLE_ID_LENGTH
from dicehall.web.protocol import LONGEST_NAME, MOST_SEATS, SHORTEST_TOKEN, Refusal

SCHEMA = Schema(
    application_id=0x44487462,  # "DHtb"
    migrations=(
        (
            "CREATE TABLE links (role TEXT PRIMARY KEY, secret TEXT NOT NULL)",
            # `token` is a hash, and `secret` is of the link that the seat was taken by.
            """CREATE TABLE seats (
                id TEXT PRIMARY KEY, name TEXT NOT NULL, colour TEXT NOT NULL, dice TEXT NOT NULL,
                token TEXT NOT NULL, secret TEXT NOT NULL
            )""",
            """CREATE TABLE sheets (
                seat TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (seat, name)
            )""",
            "CREATE TABLE removed (token TEXT PRIMARY KEY)",
        ),
    ),
    tables=("links", "seats", "sheets", "removed"),
)

HOST = "host"
_CHOICES = (*IN_TURN, "green", "gold")


def css(colour: str) -> str:
    return "#{:02x}{:02x}{:02x}".format(*NAMED[colour][0])


COLOURS = {name: css(name) for name in _CHOICES}


@dataclass(eq=False)
class Member:
    """The holder of a seat."""

    id: str
    name: str
    colour: str
    dice: str
    token: str
    """Empty for the host, and for a seat that the host has released."""
    secret: str
    sheets: dict[str, str] = field(default_factory=dict)
    """By name, oldest first."""

    @property
    def is_host(self) -> bool:
        return self.id == HOST


class Roster(Database):
    """Only one process can have it open, so a campaign has one table. Writes raise SaveError."""

    def __init__(self, path: Path | None) -> None:
        super().__init__(path, SCHEMA)
        if path is not None:
            with suppress(OSError):  # Some file systems have no modes.
                path.chmod(0o600)
        self._secrets: dict[str, str] = dict(self.run("SELECT role, secret FROM links"))
        self._removed = {token for (token,) in self.run("SELECT token FROM removed")}
        rows = self.run("SELECT * FROM seats ORDER BY rowid")
        self.members = {row[0]: Member(*row) for row in rows}
        """By id. It is replaced and never changed, so that any thread may read it."""
        for seat, name, text in self.run("SELECT * FROM sheets ORDER BY rowid"):
            if seat in self.members:
                self.members[seat].sheets[name] = text
        if HOST not in self.members:
            table = secrets.token_hex(TABLE_ID_LENGTH // 2)
            with self.transaction():
                self._new_secret(HOST, table)
                self._new_secret("players", table)
                self._keep(Member(HOST, "Host", "gold", CLASSIC.dice, "", ""))

    @property
    def host(self) -> Member:
        return self.members[HOST]

    @property
    def host_secret(self) -> str:
        return self._secrets[HOST]

    @property
    def secret(self) -> str:
        return self._secrets["players"]

    def replace_link(self) -> None:
        self._new_secret("players", self.secret[:TABLE_ID_LENGTH])

    def admit(self, secret: str, token: str) -> Member | None:
        """The seat that these open, or None for a watcher. A seat outlasts the link it came by."""
        if _same(secret, self.host_secret):
            return self.host
        hashed = _hashed(token)
        member = next((each for each in self.members.values() if each.token == hashed), None)
        if hashed in self._removed:
            raise Refusal("removed", "the host has removed you from this table")
        if not (_same(secret, self.secret) or (member and _same(secret, member.secret))):
            raise Refusal("link", "this link is not the table's: ask the host for the latest")
        return member

    def seat(self, secret: str, token: str, name: str, colour: str, dice: str) -> Member:
        with self._mutex:
            if member := self.admit(secret, token):
                if dice and not member.is_host and member.dice != _checked_dice(dice):
                    member.dice = _checked_dice(dice)
                    self._keep(member)
                return member
            if len(token) < SHORTEST_TOKEN:
                raise Refusal("malformed", f"a seat needs a token of {SHORTEST_TOKEN} characters")
            name, colour = _checked_name(name), self._colour(colour)
            earlier = self.named(name)
            if earlier and (earlier.token or earlier.is_host):
                way_out = "" if earlier.is_host else f", or ask the host to /release {earlier.name}"
                raise Refusal("name", f"the name {earlier.name} is taken: choose another{way_out}")
            if not earlier and len(self.members) > MOST_SEATS:
                raise Refusal("full", f"the table is full: the limit is {MOST_SEATS} seats")
            key, sheets = (earlier.id, earlier.sheets) if earlier else (secrets.token_hex(8), {})
            member = Member(key, name, colour, _checked_dice(dice), _hashed(token), secret, sheets)
            self._keep(member)
            return member

    def seat_host(self, name: str, dice: str) -> None:
        name = _checked_name(name) if name else self.host.name
        if self.named(name) not in (None, self.host):
            raise Refusal("name", f"a player has the name {name}: choose another")
        if (name, dice) != (self.host.name, self.host.dice):
            self._keep(Member(HOST, name, "gold", dice, "", "", self.host.sheets))

    def named(self, name: str) -> Member | None:
        return next((m for m in self.members.values() if _folded(m.name) == _folded(name)), None)

    def colour_of(self, name: str) -> str:
        """White for someone who has left."""
        return COLOURS[member.colour if (member := self.named(name)) else "white"]

    def player(self, name: str) -> Member:
        member = self.named(name)
        if member is None or member.is_host:
            raise Refusal("name", f"no player is called {printable(name[:LONGEST_NAME])!r}")
        return member

    def release(self, member: Member) -> None:
        """The next to join by its name takes the seat, with its sheets."""
        self.run("UPDATE seats SET token = '' WHERE id = ?", (member.id,))
        member.token = ""

    def remove(self, member: Member) -> None:
        with self.transaction():
            self.run("INSERT OR IGNORE INTO removed VALUES (?)", (member.token,))
            self.run("DELETE FROM seats WHERE id = ?", (member.id,))
            self.run("DELETE FROM sheets WHERE seat = ?", (member.id,))
        self._removed.add(member.token)
        self.members = {key: each for key, each in self.members.items() if key != member.id}

    def keep_sheets(self, member: Member, sheets: dict[str, str]) -> None:
        with self.transaction():
            self.run("DELETE FROM sheets WHERE seat = ?", (member.id,))
            for name, text in sheets.items():
                self.run("INSERT INTO sheets VALUES (?, ?, ?)", (member.id, name, text))
        member.sheets = sheets

    def _keep(self, member: Member) -> None:
        row = member.id, member.name, member.colour, member.dice, member.token, member.secret
        self.run("INSERT OR REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?)", row)
        self.members = self.members | {member.id: member}

    def _new_secret(self, role: str, table: str) -> None:
        # Letters and digits alone, which no chat cuts off the end of a link.
        secret = table + secrets.token_hex(16)
        self.run("INSERT OR REPLACE INTO links VALUES (?, ?)", (role, secret))
        self._secrets[role] = secret

    def _colour(self, wanted: str) -> str:
        taken = Counter(member.colour for member in self.members.values())
        by_css = {value: name for name, value in COLOURS.items()}
        if wanted and wanted not in COLOURS and wanted not in by_css:
            raise Refusal("name", f"the colours are {', '.join(COLOURS)}")
        return by_css.get(wanted, wanted) or min(COLOURS, key=taken.__getitem__)


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise Refusal("name", f"this name is too long: the limit is {LONGEST_NAME} characters")
    if printable(name) != name or not _folded(name):
        raise Refusal("name", "a name needs some letters, and no control characters")
    return name


def _checked_dice(dice: str) -> str:
    """A set from a later release is not worth a refusal."""
    return dice if dice in DICE else CLASSIC.dice


def _folded(name: str) -> str:
    """Without what would let one name pass for another: case, spaces and unseen characters."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in letters if char.isprintable() and not char.isspace())


def _hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def _same(given: str, secret: str) -> bool:
    return compare_digest(given.encode(), secret.encode())
