"""One client's stay at a table: its hello, and then each of its requests in turn."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from dicehall.dice import DiceError, Parsed
from dicehall.dice.core.limits import USUAL
from dicehall.sitting.gist import main_figures
from dicehall.sitting.memory import LogError
from dicehall.storage.errors import SaveError
from dicehall.version import __version__
from dicehall.web import protocol, seat_requests
from dicehall.web.connection import Connection, RateLimit, error_message
from dicehall.web.entries import record_for, sees
from dicehall.web.feed import MOST_RECENT
from dicehall.web.protocol import Done, Hello, Message, Refusal, Request
from dicehall.web.roster import COLOURS, Member
from dicehall.web.table import Client, Place, Table
from dicehall.web.validation import id_in, read_object, read_request

_HELLO_SECONDS = 10
_MOST_CONNECTIONS_OF_A_SEAT = 8
_LIMITS = {
    "seats": protocol.MOST_SEATS,
    "watchers": protocol.MOST_WATCHERS,
    "rolls_a_second": protocol.ROLLS_A_SECOND,
    "sheet_bytes": protocol.MOST_SHEET_BYTES,
    "name": protocol.LONGEST_NAME,
    "line": USUAL.length,
}

Answer = TypeVar("Answer")


async def visit(table: Table, connection: Connection) -> None:
    incoming, stay, request_id = connection.incoming(), None, ""
    try:
        async with asyncio.timeout(_HELLO_SECONDS):
            data = read_object(await anext(incoming))
        request_id = id_in(data)
        if not isinstance(hello := read_request(data), Hello):
            raise Refusal("link", "the first message must be a hello with the link's secret")
        stay = _Stay(table, Client(connection, hello.secret, hello.token, hello.wants))
        await stay.begin(hello)
        async for text in incoming:
            await stay.answer(text)
    except Refusal as refusal:
        connection.close(refusal, request_id)
    except SaveError as error:
        connection.close(_log_refusal(table, error), request_id)
    except (OSError, StopAsyncIteration):  # Gone, or silent.
        pass
    finally:
        if stay is not None:
            stay.end()


class _Stay:
    def __init__(self, table: Table, client: Client) -> None:
        self._table, self._client, self._send = table, client, client.connection.send
        self._rate = RateLimit(protocol.REQUESTS_A_SECOND, "requests a second")
        self._odds: asyncio.Task[None] | None = None

    async def begin(self, hello: Hello) -> None:
        table, client, roster = self._table, self._client, self._table.roster
        member = roster.admit(hello.secret, hello.token)
        if hello.name or (member and hello.dice):
            seat = hello.secret, hello.token, hello.name, hello.colour, hello.dice
            member = await table.run(roster.seat, *seat)
        own = await self._seated(member) if member else []
        # Nothing is awaited from here until the client is listed, so it misses no news.
        client.member = roster.admit(hello.secret, hello.token)
        self._make_room()
        latest = table.feed.latest
        state: list[Message] = [self._welcome(latest), *own]
        state += [table.link_message()] if client.is_host else []
        state += [table.roll_call, table.tracker_for(client.is_host)]
        table.clients[client] = None
        table.call_the_roll()

        send, with_record = client.connection.send_ahead, "records" in client.wants
        for message in state:
            await send(message)
        for number in sorted(set(hello.veiled))[-MOST_RECENT:]:
            with suppress(Refusal):
                post = await table.feed.post(number)
                if number <= min(hello.after or 0, latest) and sees(client.member, post.logged):
                    await send(post.encoded(client.member, throw=False, record=with_record))
        async for post in table.feed.missed(hello.after, hello.recent, latest):
            await send(post.encoded(client.member, throw=False, record=with_record))
        await send(protocol.Ready(type="ready"))
        client.connection.release()

    def end(self) -> None:
        self._drop_odds()
        self._table.clients.pop(self._client, None)
        self._table.call_the_roll()

    async def answer(self, text: str | bytes) -> None:
        request_id, request = "", None
        try:
            data = read_object(text)
            request_id = id_in(data)
            self._rate.count()
            request = read_request(data)
            done = await self._carry_out(request)
            self._send(done or Done(type="done", id=request_id, number=None, notes=[]))
        except Refusal as refusal:
            self._send(error_message(refusal, request_id))
        except (SaveError, LogError) as error:
            self._send(error_message(_log_refusal(self._table, error), request_id))
        except DiceError as error:
            line = getattr(request, "line", "")
            self._send(error_message(seat_requests.refusal_of(error, line), request_id))
        except Exception:
            # Unanswered, the request would be sent again without end.
            logging.getLogger(__name__).exception("A request has met a bug in dicehall")
            self._send(error_message(Refusal("bug", "this met a bug on the host"), request_id))
        # A flood that is refused at once would otherwise never let the loop turn.
        await asyncio.sleep(0)

    async def _carry_out(self, request: Request) -> Done | None:
        table, client = self._table, self._client
        match request:
            case protocol.Enter() | protocol.Rethrow():
                member = self._member()
                return await self._at_seat(
                    member, lambda place: seat_requests.play(table, member, place, request)
                )
            case protocol.Hint():
                self._drop_odds()
                work = partial(seat_requests.hints, request=request)
                hints, parsed = await self._at_seat(self._member(), work)
                self._send(hints)
                if parsed is not None:
                    self._odds = table.start(self._tell_odds(request.id, parsed))
            case protocol.Sheet() | protocol.AllSheets():
                load = partial(seat_requests.load_sheets, request=request)
                await self._at_seat(self._member(), load)
            case protocol.Join():
                await self._join(request)
            case protocol.Replay():
                await self._replay(request)
            case protocol.Log():
                rolls = await asyncio.to_thread(table.feed.page, request.after, request.last)
                records = [record_for(client.member, roll) for roll in rolls]
                self._send(protocol.Logged(type="logged", id=request.id, rolls=records))
            case protocol.Reveal():
                await table.run(table.reveal, self._member(), request.number)
            case protocol.Remove() | protocol.Relink() if not client.is_host:
                raise Refusal("forbidden", "only the host can do that")
            case protocol.Remove():
                await table.run(table.remove, request.player)
            case protocol.Relink():
                await table.run(table.replace_link)
            case Hello():
                raise Refusal("malformed", "hello comes once, at the start")
        return None

    def _member(self) -> Member:
        if self._client.member is None:
            raise Refusal("forbidden", "only watching: join with a name first")
        return self._client.member

    async def _at_seat(self, member: Member, work: Callable[[Place], Answer]) -> Answer:
        """Any change to its sheets is told to all of the seat's connections."""
        table = self._table
        async with table.turns[member.id]:
            if member.id not in table.roster.members:
                raise Refusal("forbidden", "the host has removed you")
            if (place := table.places.get(member.id)) is None:
                place = await table.run(seat_requests.take_place, table, member)
                table.places[member.id] = place
            if member.is_host:
                place.rulebook.put_ahead_of(table.host_scope())
            texts = place.rulebook.texts
            answer = await table.run(work, place)
            if place.rulebook.texts is not texts:
                table.tell(table.clients_of(member), await table.run(place.rulebook.message))
            return answer

    async def _seated(self, member: Member) -> list[Message]:
        def messages(place: Place) -> list[Message]:
            you = protocol.You(
                name=member.name,
                colour=COLOURS[member.colour],
                host=member.is_host,
                last=place.seat.last.number if place.seat.last else None,
            )
            return [protocol.Seated(type="seated", you=you), place.rulebook.message()]

        return await self._at_seat(member, messages)

    async def _join(self, request: protocol.Join) -> None:
        table, client = self._table, self._client
        seat = client.secret, client.token, request.name, request.colour, ""
        client.member = await table.run(table.roster.seat, *seat)
        for message in await self._seated(client.member):
            self._send(message)
        table.call_the_roll()

    def _make_room(self) -> None:
        alike = self._table.clients_of(self._client.member)
        if self._client.member is None and len(alike) >= protocol.MOST_WATCHERS:
            limit = protocol.MOST_WATCHERS
            raise Refusal("full", f"too many are watching: the limit is {limit} watchers")
        # The oldest is likely to be dead already, from a phone that slept.
        if self._client.member and len(alike) >= (limit := _MOST_CONNECTIONS_OF_A_SEAT):
            reason = f"this seat is open in too many places: the limit is {limit}"
            self._table.send_away(alike[:1], Refusal("full", reason))

    def _welcome(self, latest: int) -> protocol.Welcome:
        return protocol.Welcome(
            type="welcome",
            protocol=protocol.PROTOCOL,
            version=__version__,
            campaign=self._table.sitting.memory.campaign,
            host=self._client.is_host,
            seeded=self._table.is_seeded,
            felt=self._table.felt,
            latest=latest,
            colours=COLOURS,
            limits=_LIMITS,
        )

    async def _replay(self, request: protocol.Replay) -> None:
        feed = self._table.feed
        post = await feed.post(request.number)
        if not sees(self._client.member, post.logged):
            raise Refusal("forbidden", "that roll is hidden")
        if post.rolled is not None and not feed.has_room(post.rolled, viewers=1):
            raise Refusal("rate", "the table is too busy for a replay just now")
        throw = await feed.throw(post.rolled) if post.rolled else None
        self._send(protocol.Thrown(type="throw", number=request.number, throw=throw, id=request.id))

    async def _tell_odds(self, request_id: str, parsed: Parsed) -> None:
        answer = await self._table.odds.answer(parsed)
        figures = [(each.name, each.value) for each in main_figures(answer)] if answer else []
        self._send(protocol.Odds(type="odds", id=request_id, odds=figures))

    def _drop_odds(self) -> None:
        if self._odds is not None:
            self._odds.cancel()


def _log_refusal(table: Table, error: Exception) -> Refusal:
    """Only the host is told the whole of it, which names a folder of theirs."""
    table.on_trouble(str(error))
    cause = "its disk is full" if "disk is full" in str(error) else "it cannot write its files"
    return Refusal("log", f"the host did not do that, since {cause}")
