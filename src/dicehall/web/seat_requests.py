"""What a seat may ask for. Each of these blocks, and runs on a thread with the seat to itself."""

import secrets
from base64 import b64decode
from collections.abc import Sequence

from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.limits import USUAL
from dicehall.dice.decoding import decoded, is_document
from dicehall.dice.parser import dialect_named
from dicehall.dice.syntax.words import folded
from dicehall.sitting.lines import hiding_end, roll_start
from dicehall.sitting.outcomes import Outcome, Saved
from dicehall.web import protocol
from dicehall.web.commands import add_commands
from dicehall.web.entries import described
from dicehall.web.protocol import Done, Enter, Fault, Hint, Hints, Refusal, Rethrow
from dicehall.web.roster import Member
from dicehall.web.seat_rulebook import SeatRulebook
from dicehall.web.table import Place, Table

_MOST_COMPLETIONS = 30
_LONGEST_LINE = 2 * USUAL.length
"""A roll's own limit, with room for a command before it."""
_FILE_COMMANDS = ("/load", "/unload")


def take_place(table: Table, member: Member) -> Place:
    rulebook = SeatRulebook(member.sheets, lambda texts: table.roster.keep_sheets(member, texts))
    seat = table.sitting.join(rulebook, member.name, host=member.is_host)
    # Not even the host's link may name a file.
    seat.handlers = {k: v for k, v in seat.handlers.items() if k not in _FILE_COMMANDS}
    rulebook.commands = [each for each in rulebook.commands if each.name not in _FILE_COMMANDS]
    add_commands(seat, table, member)
    return Place(seat, rulebook)


def play(table: Table, member: Member, place: Place, request: Enter | Rethrow) -> Done:
    # The log keeps this, so it also tells whose a roll is.
    key = f"{member.id}:{request.id or secrets.token_hex(16)}"
    outcomes: Sequence[Outcome] = ()
    if not table.feed.read(lambda log: log.has_request(member.name, key)):
        place.rate.count()
        if isinstance(request, Enter):
            _read_as(place, request)
            power = None if request.power is None else min(max(request.power, 0.0), 1.0)
            outcomes = place.seat.enter(request.line, power, request_id=key)
        elif place.seat.last and place.seat.last.number == request.number:
            outcomes = place.seat.rethrow(request.places, request_id=key)
        else:
            raise Refusal("forbidden", "only the dice of your own latest roll can be thrown again")
    notes = [note for each in outcomes if isinstance(each, Saved) for note in each.notes]
    return Done(type="done", id=request.id, number=table.feed.number_of(key), notes=notes)


def hints(place: Place, request: Hint) -> tuple[Hints, Parsed | None]:
    _read_as(place, request)
    line, parsed, error = request.line, None, None
    offer = place.rulebook.offer(line, min(max(request.cursor, 0), len(line)))
    try:
        parsed = _roll_in(place, line)
    except DiceError as fault:
        refusal = refusal_of(fault, line)
        error = Fault(message=refusal.message, position=refusal.position)
    typed = len(folded(offer.typed))
    message = Hints(
        type="hints",
        id=request.id,
        completions=[described(each, typed) for each in offer.endings[:_MOST_COMPLETIONS]],
        about=offer.about and described(offer.about, typed),
        parameter=offer.parameter,
        error=error,
        notes=list(parsed.hints) if parsed else [],
    )
    return message, parsed


def load_sheets(place: Place, request: protocol.Sheet | protocol.AllSheets) -> None:
    if isinstance(request, protocol.AllSheets):
        place.rulebook.load_all(dict(request.sheets))
        return
    try:
        data = b64decode(request.base64, validate=True)
    except ValueError:
        raise Refusal("malformed", "the base64 of sheet is not valid") from None
    if is_document(data[:4]):
        raise Refusal("sheet", "this is a document; save it as plain text")
    place.rulebook.load(request.name, decoded(data) if data else request.text)


def refusal_of(error: DiceError, line: str) -> Refusal:
    """A fault in a sheet has its place there, and none in the line."""
    if error.file or error.position is None or error.text != line:
        return Refusal("roll", str(error))
    return Refusal("roll", error.message, error.position)


def _read_as(place: Place, request: Enter | Hint) -> None:
    if len(request.line) > _LONGEST_LINE:
        raise USUAL.refusal("length")
    place.rulebook.dialect = dialect_named(request.dialect)


def _roll_in(place: Place, line: str) -> Parsed | None:
    """None for a line that is no roll, or has none yet."""
    word, start = "".join(line[hiding_end(line) :].lower().split()[:1]), roll_start(line)
    is_command = any(name.startswith(word) for name in place.seat.handlers)
    if is_command or not line[start:].strip() or place.rulebook.definitions_in(line):
        return None
    place.rulebook.parse_within(line, start)  # For the place of a fault in the whole line.
    return place.rulebook.forecast(line)
