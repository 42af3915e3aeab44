"""What a sitting decides, as the protocol's plain data. The page words nothing by itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from dicehall.arena.colours import Colour, name_of
from dicehall.arena.result import (
    LOSS,
    WIN,
    headline,
    label_totals,
    other_fields,
    outcome_colours,
    working,
)
from dicehall.dice import Roll
from dicehall.dice.text import printable
from dicehall.sitting.completion import Symbol
from dicehall.sitting.outcomes import Rolled
from dicehall.sitting.rows import rows_of
from dicehall.sitting.table import TableState
from dicehall.storage.roll_log import LoggedRoll
from dicehall.web import protocol
from dicehall.web.protocol import Entry, Name, Result, Tracker, encode
from dicehall.web.roster import Member, css

_LONGEST_TEXT = 2000
_MOST_PARTS = 100
_MOST_FIELDS = 40


def sees(member: Member | None, roll: LoggedRoll) -> bool:
    """The one test of who may know anything of a roll beyond that it was made."""
    return not roll.is_secret or controls(member, roll)


def controls(member: Member | None, roll: LoggedRoll) -> bool:
    """By the seat and not by its name, which another may take after it."""
    seat = (roll.request_id or "").partition(":")[0]
    return member is not None and (member.is_host or member.id == seat)


def record_for(member: Member | None, roll: LoggedRoll) -> dict[str, Any]:
    """A row of the log. For a veiled roll it is built up from nothing, and not stripped down."""
    if not sees(member, roll):
        roll = veiled_record(roll.number, roll.time, roll.player)
    return roll._replace(request_id=None)._asdict()


def veiled_record(number: int, time: float, player: str) -> LoggedRoll:
    return LoggedRoll(
        time=time,
        result="",
        success=None,
        was=None,
        motion=0,
        power=None,
        typed="",
        player=player,
        hidden=True,
        revealed=None,
        request_id=None,
        breakdown="a hidden roll",
        faces="{}",
        number=number,
    )


@dataclass(eq=False)
class Post:
    """A roll as it goes out. Each form of it is encoded once, however many it is sent to."""

    logged: LoggedRoll
    entry: Entry
    rolled: Rolled | None
    """Is kept only if it has dice to show again."""
    _forms: dict[tuple[bool, ...], bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, logged: LoggedRoll, rolled: Rolled, colour: str) -> "Post":
        roll = rolled.roll
        entry: Entry = {
            **_veiled(logged, colour),
            "veiled": False,
            "typed": logged.typed,
            "result": _result(roll, _LONGEST_TEXT, outcome_colours([roll])[0]),
            "parts": [],
            "titles": list(rolled.titles[:_MOST_PARTS]),
            "notes": [_cut(note) for note in rolled.notes],
            "dice": bool(rolled.pieces),
        }
        if roll.rolls:
            _add_rows(entry, rolled)
        return cls(logged, entry, rolled if rolled.pieces else None)

    def revealed(self, logged: LoggedRoll) -> "Post":
        return Post(logged, self.entry | {"hidden": False}, self.rolled)

    def encoded(self, member: Member | None, *, throw: bool, record: bool) -> bytes:
        is_seen = sees(member, self.logged)
        if (form := (is_seen, throw, record)) not in self._forms:
            if is_seen:
                entry = self.entry | {"throw": throw}
            else:
                entry = _veiled(self.logged, self.entry["colour"])
            if record:
                entry["record"] = record_for(member, self.logged)
            self._forms[form] = encode(entry)
        return self._forms[form]


def _veiled(logged: LoggedRoll, colour: str) -> Entry:
    return {
        "type": "entry",
        "number": logged.number,
        "time": logged.time,
        "player": logged.player,
        "colour": colour,
        "hidden": logged.is_secret,
        "veiled": True,
    }


def _add_rows(entry: Entry, rolled: Rolled) -> None:
    table = rows_of(rolled.roll, rolled.pieces, rolled.titles)
    rows = table.rows[:_MOST_PARTS]
    room = _LONGEST_TEXT // len(rows) + 100
    entry["parts"] = [
        _result(part, room, row.colour)
        | {
            "totals": [],
            "working": _cut(row.working, room),
            "colour": "" if row.dye is None else css(name_of(row.dye)),
        }
        for part, row in zip(rolled.roll.rolls, rows, strict=False)
    ]
    entry["summary"] = _cut(table.sum)
    entry["shared"] = [_cut(each.text, room) for each in table.shared[:_MOST_FIELDS]]
    if len(rows) < table.length:
        entry["notes"].append(f"The first {len(rows)} of {table.length:,} rolls are listed.")


def _result(roll: Roll, room: int, news: Colour) -> Result:
    """`news` is the colour that the arena gives its outcome."""

    def listed(texts: Sequence[str]) -> list[str]:
        return [_cut(text, room // 4) for text in texts[:_MOST_FIELDS]]

    return Result(
        headline=_cut(headline(roll), room),
        fields=listed(other_fields(roll)),
        success={WIN: True, LOSS: False}.get(news, roll.success),
        verdict=roll.verdict,
        totals=listed(label_totals(roll)),
        working=_cut(working(roll), room),
        colour="",
    )


def _cut(text: str, room: int = _LONGEST_TEXT) -> str:
    """A breakdown ends with its total, so the middle is what goes."""
    return printable(text if len(text) <= room else f"{text[: room - 23]} … {text[-20:]}")


def tracker(table: TableState) -> Tracker:
    order = table.order
    return Tracker(
        type="tracker",
        counters=[
            protocol.Counter(
                name=c.name, value=c.value, full=c.full, reading=c.reading, hidden=c.hidden
            )
            for c in table.counters
        ],
        order=[
            protocol.Turn(name=each.name, initiative=each.initiative, is_copy=each.is_copy)
            for each in order.combatants
        ],
        turn=order.turn if order.combatants else None,
        round=order.round,
    )


def described(symbol: Symbol, typed: int = 0, *, is_number: bool = False) -> Name:
    """`typed` is how much of the name is there already."""
    return Name(
        name=symbol.name,
        usage=_cut(symbol.usage, 200),
        help=_cut(symbol.help, 200),
        parameters=list(symbol.parameters),
        number=is_number,
        rest=symbol.name[typed:] + symbol.ending,
    )
