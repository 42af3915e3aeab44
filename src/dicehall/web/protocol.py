"""What a table and its clients say to each other: JSON objects over a WebSocket.

Each has a `type`, which is the name of its class here in lower case. docs/protocol.md tells the
order in which they come. A reader ignores the fields and the host's messages that it does not know.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

PROTOCOL = 1
SOCKET_PATH = "socket"
USUAL_PORT = 3423
"""DICE, on a telephone's keys."""

MOST_SEATS = 50
MOST_WATCHERS = 500
ROLLS_A_SECOND = 5
REQUESTS_A_SECOND = 40
MOST_SHEET_BYTES = 200_000
MOST_MESSAGE_BYTES = 1_000_000
LONGEST_NAME = 24
LONGEST_ID = 64
SHORTEST_TOKEN = 22

Code = Literal[
    "version",
    "link",
    "removed",
    "malformed",
    "full",
    "name",
    "forbidden",
    "rate",
    "sheet",
    "roll",
    "log",
    "bug",
]


class Refusal(Exception):
    """Why a request is not carried out. `position` is the index in its line of the fault."""

    def __init__(self, code: Code, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.position = code, message, position


# From a client.


@dataclass(frozen=True, kw_only=True)
class Request:
    id: str = ""
    """Comes back in the `done` or `error` that answers it. A seat never uses one twice."""


@dataclass(frozen=True, kw_only=True)
class Hello(Request):
    protocol: int
    secret: str
    token: str = ""
    """Random text that the client makes up once and keeps. It is the key to its seat."""
    name: str = ""
    """With one, a token that has no seat yet is given one, as by `join`."""
    colour: str = ""
    dice: str = ""
    """One of the casino's sets, which this seat's dice are then drawn in for everyone."""
    after: int | None = None
    """The number of the last entry that it has. Without one, it gets the `recent` ones."""
    recent: int = 50
    veiled: tuple[int, ...] = ()
    """Entries that it holds as veiled, in case they have been revealed since."""
    wants: tuple[str, ...] = ("throws",)
    """`throws`, and `records` for the log's record of each roll in its entry."""


@dataclass(frozen=True, kw_only=True)
class Join(Request):
    """Takes a seat for the token of `hello`."""

    name: str
    colour: str = ""


@dataclass(frozen=True, kw_only=True)
class Enter(Request):
    """Anything that the arena takes. Sent twice with one `id`, it is carried out once."""

    line: str
    power: float | None = None
    dialect: str = "dicehall"


@dataclass(frozen=True, kw_only=True)
class Rethrow(Request):
    number: int
    """The seat's latest roll."""
    places: tuple[tuple[int, int], ...]


@dataclass(frozen=True, kw_only=True)
class Hint(Request):
    """Is answered by `hints`, and then by `odds` unless a later hint has overtaken it."""

    line: str
    cursor: int
    """In code points, as is every position."""
    dialect: str = "dicehall"


@dataclass(frozen=True, kw_only=True)
class Replay(Request):
    """Is answered by a `throw` with this `id`."""

    number: int


@dataclass(frozen=True, kw_only=True)
class Reveal(Request):
    number: int


@dataclass(frozen=True, kw_only=True)
class Sheet(Request):
    """Keeps a sheet with the seat, in place of any of that name. An empty one is taken away."""

    name: str = "sheet.dice"
    """Its ending tells the format. It never names a file on the host."""
    text: str = ""
    base64: str = ""
    """In place of `text`, a file's bytes in whatever encoding they were saved."""


@dataclass(frozen=True, kw_only=True)
class AllSheets(Request):
    """Replaces all of the seat's sheets. Where two have a name, the later wins."""

    sheets: tuple[tuple[str, str], ...]
    """The name and the text of each."""


@dataclass(frozen=True, kw_only=True)
class Log(Request):
    """Is answered by `logged`, with the next page of the log."""

    after: int = 0
    last: int | None = None
    """Start no earlier than this many rolls from the end."""


@dataclass(frozen=True, kw_only=True)
class Remove(Request):
    player: str


@dataclass(frozen=True, kw_only=True)
class Relink(Request):
    """Replaces the players' link. Those who have a seat keep it."""


@dataclass(frozen=True, kw_only=True)
class Ping(Request):
    pass


REQUESTS = {kind.__name__.lower(): kind for kind in Request.__subclasses__()}


# From the host. All text is ready to show, and is never markup.


class You(TypedDict):
    name: str
    colour: str
    """As CSS, like every colour here."""
    host: bool
    last: int | None
    """The entry whose dice this seat may throw again."""


class Welcome(TypedDict):
    """Comes first, and is followed by the table's state, the missed entries and `ready`."""

    type: Literal["welcome"]
    protocol: int
    version: str
    campaign: str
    host: bool
    """Whether the secret was the host's."""
    seeded: bool
    felt: str
    latest: int
    """The number of the newest entry. If `after` was higher, the log has been cleared."""
    colours: dict[str, str]
    """To choose from, by name."""
    limits: dict[str, int]


class Ready(TypedDict):
    """What follows is news."""

    type: Literal["ready"]


class Seated(TypedDict):
    type: Literal["seated"]
    you: You


class Player(TypedDict):
    name: str
    colour: str
    host: bool
    present: bool


class Players(TypedDict):
    type: Literal["players"]
    players: list[Player]
    watchers: int


class Name(TypedDict):
    name: str
    usage: str
    help: str
    parameters: list[str]
    number: bool
    """It stands for a plain number, which is not worth rolling."""
    rest: str
    """What choosing it types at the cursor."""


class SheetText(TypedDict):
    name: str
    text: str


class Sheets(TypedDict):
    """A seat's own, whenever they change."""

    type: Literal["sheets"]
    sheets: list[SheetText]
    rolls: list[Name]


class Result(TypedDict):
    headline: str
    """The total, or the leading words."""
    fields: list[str]
    success: bool | None
    """Whether a stake was met, or an outcome such as a hit is good news."""
    verdict: str
    totals: list[str]
    """Of each label."""
    working: str
    colour: str
    """Of its dice, for one of several rolls; else empty."""


class Entry(TypedDict):
    """A roll. One that comes again with the same `number` has been revealed."""

    type: Literal["entry"]
    number: int
    time: float
    player: str
    colour: str
    hidden: bool
    veiled: bool
    """Hidden from this client, so that nothing below is there."""
    typed: NotRequired[str]
    result: NotRequired[Result]
    parts: NotRequired[list[Result]]
    summary: NotRequired[str]
    shared: NotRequired[list[str]]
    """For several rolls: each one, their sum, and the breakdown of the dice that they share."""
    notes: NotRequired[list[str]]
    dice: NotRequired[bool]
    """Whether it has dice to replay."""
    throw: NotRequired[bool]
    """Whether a `throw` with this number follows, if the connection lasts."""
    record: NotRequired[dict[str, Any]]
    """As in `logged`, for a client that wants `records`."""
    titles: NotRequired[list[str]]
    """Whose each of several rolls is."""


class Thrown(TypedDict):
    type: Literal["throw"]
    number: int
    throw: dict[str, Any] | None
    """As `throws.pack` makes it. None if it had to be left out after all."""
    id: NotRequired[str]


class Counter(TypedDict):
    name: str
    value: int
    full: int
    reading: str
    """Such as 31/48."""
    hidden: bool


class Turn(TypedDict):
    name: str
    initiative: int
    is_copy: bool


class Tracker(TypedDict):
    """Whole, after each change. It follows the entry of any roll that made the change."""

    type: Literal["tracker"]
    counters: list[Counter]
    order: list[Turn]
    turn: int | None
    """An index in `order`."""
    round: int


class Notice(TypedDict):
    """A line for the feed that is no roll, such as a counter's change. It is not kept."""

    type: Literal["notice"]
    player: str
    colour: str
    typed: str
    lines: list[str]


class Link(TypedDict):
    """The players' link, for the host alone."""

    type: Literal["link"]
    link: str
    qr: list[str]
    """Rows of 0 and 1, where 1 is dark, without a margin."""


class Fault(TypedDict):
    message: str
    position: int | None


class Hints(TypedDict):
    type: Literal["hints"]
    id: str
    completions: list[Name]
    about: Name | None
    """What is being completed, or called."""
    parameter: str
    error: Fault | None
    notes: list[str]


class Odds(TypedDict):
    type: Literal["odds"]
    id: str
    odds: list[tuple[str, str]]
    """Such as ("chance", "55%"). Empty if they cannot be worked out."""


class Logged(TypedDict):
    type: Literal["logged"]
    id: str
    rolls: list[dict[str, Any]]
    """Oldest first, and empty at the end."""


class Done(TypedDict):
    type: Literal["done"]
    id: str
    number: int | None
    """Of the last entry that the request made."""
    notes: list[str]
    """For this client alone."""


class Error(TypedDict):
    type: Literal["error"]
    id: str
    code: Code
    message: str
    position: int | None
    final: bool
    """The host now closes the connection, and the client should not try again by itself."""


Message = (
    Welcome
    | Ready
    | Seated
    | Players
    | Sheets
    | Entry
    | Thrown
    | Tracker
    | Notice
    | Link
    | Hints
    | Odds
    | Logged
    | Done
    | Error
)


def encode(message: Message | Request) -> bytes:
    data: object = message
    if isinstance(message, Request):
        data = {"type": type(message).__name__.lower(), **vars(message)}
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")
