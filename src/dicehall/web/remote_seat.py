"""A seat at a table in another process. The host rolls, and what comes of a line is news."""

import random
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from dicehall.arena.colours import Dyer
from dicehall.arena.pieces import Piece, Place, TooManyToThrow, pieces_of
from dicehall.dice import DiceError, Roll, evaluate
from dicehall.sitting.last import leading_last
from dicehall.sitting.lines import COMMAND
from dicehall.sitting.memory import MOST_LISTED
from dicehall.sitting.outcomes import Changed, Outcome, Rolled, Saved
from dicehall.sitting.rulebook import Rulebook, absolute
from dicehall.sitting.sitting import owner_name
from dicehall.sitting.table import Combatant, Counter, TableState, TurnOrder
from dicehall.storage.roll_log import LoggedRoll
from dicehall.web import protocol
from dicehall.web.client import TableClient
from dicehall.web.command_help import table_commands
from dicehall.web.company import Company
from dicehall.web.links import Link, TableError, read_link
from dicehall.web.protocol import Done, Message, Players, Refusal
from dicehall.web.sheet_upload import SheetUpload
from dicehall.web.throws import TRAY, unpack

_MOST_SHOWABLE = 50


class RemoteSeat(Company):
    """The `Seat` and its company in one. Making it raises TableError."""

    def __init__(self, link: Link, name: str, rulebook: Rulebook, dice: str = "") -> None:
        super().__init__()
        self.seat, self.rulebook, self.name = self, rulebook, name
        self.last: Rolled | None = None
        self.listener: Callable[[Outcome], None] | None = None
        self.on_own_roll: Callable[[Rolled], None] = lambda _: None
        self.table = TableState()
        self._link, self._owner, self._dyer = link, "", Dyer()
        self._players = Players(type="players", players=[], watchers=0)
        self._records: dict[int, LoggedRoll] = {}
        """It is replaced and never changed, since the arena's thread reads it."""
        self._polled = self._records
        self._latest: dict[int, Rolled] = {}
        self._awaited: dict[int | str, Rolled] = {}
        """Those whose throw is to come: by number, or for a replay by its request's id."""
        self._has_caught_up = False
        self._upload = SheetUpload()
        self._client = TableClient(link, name, dice=dice, wants=("throws", "records"))
        self._client.hear, self._client.on_trouble = self._hear, self._on_trouble
        self._client.open()
        self.is_seeded = self._client.welcome["seeded"]
        rulebook.commands += table_commands(is_host=self._client.welcome["host"])
        self._has_caught_up, self.close = True, self._client.close

    @property
    def players(self) -> Players:
        return self._players

    @property
    def link(self) -> Link:
        return self._link

    @property
    def trouble(self) -> str:
        return self._client.trouble

    # The seat, on the arena's thread.

    def poll(self) -> bool:
        known, self._polled = self._polled, self._records
        return known is not self._polled

    def preview(self, line: str) -> Sequence[Piece]:
        if self.trouble or self.rulebook.definitions_in(line):
            return ()
        try:
            if leading_last(parsed := self.rulebook.forecast(line)):
                return ()
            return pieces_of(evaluate(parsed, random.Random(0)), self._dyer)
        except (DiceError, TooManyToThrow):
            return ()

    def enter(self, line: str, power: float | None = None) -> Sequence[Outcome]:
        """The player's files are here, so the lines that change them never go to the host."""
        if definitions := self.rulebook.definitions_in(line):
            return [Saved([note for each in definitions for note in self.rulebook.save(each)])]
        if (command := COMMAND.match(line)) and command[1].lower() in ("/load", "/unload"):
            return [self._change_sheets(command[1].lower(), line[command.end() :])]
        if not self.trouble and (sheets := self._upload.request(self.rulebook.sheets, line)):
            self._send(sheets)
        self._send(protocol.Enter(line=line, power=power, dialect=self.rulebook.dialect), line)
        return []

    def rethrow(self, picked: Collection[Place]) -> Sequence[Outcome]:
        if self.last is None:
            raise DiceError("pick among the dice of your latest roll")
        self._send(protocol.Rethrow(number=self.last.number, places=tuple(picked)))
        return []

    def replay(self, logged: LoggedRoll) -> Sequence[Outcome]:
        if not logged.roll:
            raise DiceError(f"roll {logged.number} is hidden")
        when = time.strftime("%d %b %Y at %H:%M", time.localtime(logged.time))
        rolled = self._rolled(logged, [f"A replay of roll {logged.number}, from {when}."])
        if rolled.pieces and not self.trouble:
            self._await(key := f"replay {time.monotonic_ns()}", rolled)
            answer = self._client.send(protocol.Replay(id=key, number=logged.number))
            answer.add_done_callback(lambda _: self._arrive(key))
        return [rolled]

    def history(self, search: str = "") -> list[LoggedRoll]:
        records = self._records
        return [records[n] for n in sorted(records, reverse=True) if records[n].matches(search)]

    def _change_sheets(self, command: str, text: str) -> Saved:
        text = text.strip().strip("\"'")
        if command == "/load" and text:
            return Saved([f"Loaded {', '.join(self.rulebook.load_file(absolute(text)))}."])
        for path in map(Path, self.rulebook.paths):
            if text in (path.stem, path.name):
                self.rulebook.unload_file(absolute(str(path)))
                return Saved([f"Put away {path}."])
        raise DiceError(f"say which sheet, as in {command} mira.dice")

    def _send(self, request: protocol.Request, line: str = "") -> None:
        if self.trouble:  # Kept for later, it might be rolled long after anyone wanted it.
            raise DiceError(self.trouble)
        parsed = None
        with suppress(DiceError):
            parsed = self.rulebook.forecast(line) if line else None

        def answered(answer: Future[Done]) -> None:
            try:
                done = answer.result()
            except (Refusal, TableError) as error:
                position = getattr(error, "position", None)
                self.tell(DiceError(str(error), position, line), is_own=True)
                return
            if rolled := self._latest.get(done["number"] or 0):
                self.last, self.rulebook.last, rolled.parsed = rolled, rolled.roll, parsed
                self.on_own_roll(rolled)
            if done["notes"]:
                self.tell(Saved(done["notes"]), is_own=True)

        self._client.send(request).add_done_callback(answered)

    # The host's messages, on the client's thread.

    def _hear(self, message: Message) -> None:
        if message["type"] == "entry":
            self._hear_entry(message)
        elif message["type"] == "throw":
            key = message.get("id", message["number"])
            if (rolled := self._awaited.get(key)) and message["throw"]:
                rolled.thrown = unpack(message["throw"])
                rolled.pieces = list(rolled.thrown.pieces)
            self._arrive(key)
        elif message["type"] == "tracker":
            self.table = _table_in(message, self.table.number + 1)
            self.rulebook.follow(self.table, self._owner)
            self.tell(Changed(self.table))
        elif message["type"] == "notice":
            changed = Changed(self.table, message["lines"], message["typed"], message["player"])
            self.tell(changed, is_own=message["player"] == self.name)
        elif message["type"] == "players":
            self._players = message
        elif message["type"] == "seated":
            self.name = message["you"]["name"]
            self._owner = "" if message["you"]["host"] else owner_name(self.name)
        elif message["type"] == "link":
            self._link = self._link._replace(secret=read_link(message["link"]).secret)
        elif message["type"] == "welcome" and message["latest"] < max(self._records, default=0):
            self._records = {}

    def _hear_entry(self, entry: protocol.Entry) -> None:
        logged = LoggedRoll._make(entry["record"][name] for name in LoggedRoll._fields)
        is_revealed = logged.number in self._records
        records = self._records | {logged.number: logged}
        self._records = {number: records[number] for number in sorted(records)[-MOST_LISTED:]}
        if not self._has_caught_up:
            return
        if entry["veiled"]:
            self.tell(Saved([f"{logged.player} made a hidden roll."]))
            return
        notes = [*["Revealed."] * is_revealed, *entry["notes"]]
        rolled = self._latest[logged.number] = self._rolled(logged, notes)
        rolled.titles = entry["titles"]
        for number in sorted(self._latest)[:-_MOST_SHOWABLE]:
            del self._latest[number]
        if entry["throw"]:
            self._await(logged.number, rolled)
        self.tell(rolled, is_own=logged.player == self.name and not self.trouble)

    def _rolled(self, logged: LoggedRoll, notes: Sequence[str]) -> Rolled:
        roll = Roll.from_json(logged.roll)
        rolled = Rolled(roll, (), abs(logged.motion), logged.power, tray=TRAY, dyer=self._dyer)
        rolled.notes, rolled.time, rolled.number = notes, logged.time, logged.number
        rolled.typed, rolled.player, rolled.hidden = logged.typed, logged.player, logged.is_secret
        return rolled

    def _await(self, key: int | str, rolled: Rolled) -> None:
        rolled.hold()
        self._awaited[key] = rolled

    def _arrive(self, key: int | str) -> None:
        """Without its throw, the arena works one out from the same seed."""
        if rolled := self._awaited.pop(key, None):
            rolled.release()

    def _on_trouble(self) -> None:
        for key in list(self._awaited):
            self._arrive(key)
        if self._client.is_over:
            self.tell(DiceError(self.trouble), is_own=True)


def _table_in(tracker: protocol.Tracker, number: int) -> TableState:
    counters = (Counter(c["name"], c["value"], c["full"], c["hidden"]) for c in tracker["counters"])
    order = (Combatant(t["name"], t["initiative"], t["is_copy"]) for t in tracker["order"])
    turns = TurnOrder(tuple(order), tracker["turn"] or 0, tracker["round"])
    return TableState(tuple(counters), turns, number)
