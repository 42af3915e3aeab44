"""The lines that only a shared table takes, added to a seat's own."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from dicehall.dice import DiceError
from dicehall.dice.syntax.words import folded
from dicehall.sitting.changes import Revised
from dicehall.sitting.outcomes import Outcome, Saved
from dicehall.sitting.sitting import LocalSeat, Request
from dicehall.sitting.table import TableState
from dicehall.storage.errors import SaveError
from dicehall.storage.roll_log import RollLog
from dicehall.web.command_help import table_commands
from dicehall.web.entries import controls
from dicehall.web.protocol import Refusal
from dicehall.web.roster import Member
from dicehall.web.table import Table

_MOST_SEARCHED = 2000


def add_commands(seat: LocalSeat, table: Table, member: Member) -> None:
    def for_host(action: Callable[[str], str], request: Request) -> Sequence[Outcome]:
        if not member.is_host:
            raise DiceError("only the host can do that")
        return [Saved([action(request.text.strip())])]

    handlers = {
        "/reveal": partial(_reveal, seat, table, member),
        "/remove": partial(for_host, table.remove),
        "/release": partial(for_host, table.release),
        "/newlink": partial(for_host, lambda _: table.replace_link()),
    }
    seat.handlers |= {name: partial(_run, handler) for name, handler in handlers.items()}
    seat.rulebook.commands += table_commands(is_host=member.is_host)


def _run(handler: Callable[[Request], Sequence[Outcome]], request: Request) -> Sequence[Outcome]:
    try:
        return handler(request)
    except (Refusal, SaveError) as error:
        raise DiceError(str(error)) from None


def _reveal(seat: LocalSeat, table: Table, member: Member, request: Request) -> Sequence[Outcome]:
    def latest_hidden(log: RollLog) -> int | None:
        recent = islice(log.listing(), _MOST_SEARCHED)
        own = (r for r in recent if r.player == member.name and controls(member, r))
        return next((roll.number for roll in own if roll.is_secret), None)

    def uncover(state: TableState) -> Revised:
        name = folded(text)
        named = [c for c in state.counters if name in (c.name, c.name.partition(".")[0])]
        if not (member.is_host and (hidden := [each for each in named if each.hidden])):
            raise DiceError("/reveal takes a roll's number or, from the host, a hidden counter")
        notes = [f"{each.name} is {each.reading}." for each in hidden]
        return state.with_counters(each._replace(hidden=False) for each in hidden), notes

    text = request.text.strip()
    if text and not (text.isdecimal() and len(text) < 16):
        return seat.revise(request, uncover)
    number = int(text) if text else table.feed.read(latest_hidden)
    if number is None:
        raise DiceError("you have no hidden roll to reveal")
    table.reveal(member, number)
    return [Saved([f"Everyone can see roll {number}."])]
