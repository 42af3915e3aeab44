"""From a typed line to the log. Nothing here waits for physics or odds."""

import random
import re
import threading
import time
from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dicehall.arena.colours import Dyer
from dicehall.arena.pieces import Piece, Place, TooManyToThrow, pieces_of
from dicehall.arena.result import summary
from dicehall.arena.throw import motion_rng, motion_seed
from dicehall.dice import DiceError, Parsed, Roll, evaluate
from dicehall.dice.roll.again import continue_with_places, reroll_with_places
from dicehall.dice.seeds import Seed
from dicehall.dice.syntax.words import folded
from dicehall.dice.text import printable
from dicehall.sitting import counters, turns
from dicehall.sitting.changes import Change, Revised, differences, undone, within_limits
from dicehall.sitting.last import continuation
from dicehall.sitting.lines import COMMAND, assignment_at, hiding_end, roll_start
from dicehall.sitting.memory import Memory, as_logged, state_in
from dicehall.sitting.outcomes import Changed, Outcome, Rethrow, Rolled, Saved
from dicehall.sitting.rulebook import Rulebook, absolute
from dicehall.sitting.table import TableState
from dicehall.storage.roll_log import LoggedRoll, LoggedState, RollLog

_FOR_HOSTS = ("/load", "/unload")
"""They name files."""


class Request(NamedTuple):
    """A typed line, and how it was sent."""

    line: str
    power: float | None = None
    id: str | None = None
    hidden: bool = False
    start: int = 0
    """Where the part begins that is still to be read, after any command's name."""

    @property
    def text(self) -> str:
        return self.line[self.start :]


class Sitting:
    """What the players share. Each seat may have a thread of its own, and so may a listener."""

    def __init__(self, seed: Seed | None, memory: Memory) -> None:
        self.rng = random.Random(seed)
        """Decides the dice, and is used for nothing else."""
        self.motion, self.dyer, self.memory = motion_rng(seed), Dyer(), memory
        self.seats: list[LocalSeat] = []
        self.listeners: list[Callable[[Outcome], None]] = []
        """They hear of every roll and change in the log's order, hidden ones too."""
        self.lock = threading.RLock()
        """Is held while the memory is used and while listeners are told."""
        self.table = memory.table()

    def join(self, rulebook: Rulebook, player: str = "", *, host: bool = True) -> "LocalSeat":
        with self.lock:
            self.seats.append(LocalSeat(self, rulebook, player, host))
            return self.seats[-1]

    def leave(self, seat: "LocalSeat") -> None:
        with self.lock:
            self.seats.remove(seat)

    def refresh(self) -> None:
        """Take up what another process has done to the table."""
        with self.lock:
            if (table := self.memory.table()) != self.table:
                self.announce(Changed(table), None)

    def announce(self, outcome: Outcome, source: "LocalSeat | None") -> None:
        if isinstance(outcome, Changed):
            self.table = outcome.table
        for listener in tuple(self.listeners):
            listener(outcome)
        for seat in tuple(self.seats):  # A listener may remove its seat.
            seat.hear(outcome, is_own=seat is source)


class LocalSeat:
    """A `Seat` of a sitting in this process. Only a `host` sees what others have hidden."""

    def __init__(self, sitting: Sitting, rulebook: Rulebook, player: str, host: bool) -> None:
        self._sitting, self.rulebook, self.player, self.host = sitting, rulebook, player, host
        self.last: Rolled | None = None
        self.listener: Callable[[Outcome], None] | None = None
        self.handlers: dict[str, Callable[[Request], Sequence[Outcome]]] = {
            "/init": self._initiative,
            "/next": partial(self._bare, turns.next_turn),
            "/end": partial(self._bare, turns.end),
            "/leave": lambda request: self.revise(request, partial(turns.leave, request.text)),
            "/drop": self._drop,
            "/undo": self._undo,
            "/hide": self._hide,
        }
        """The rulebook's `commands` describe them."""
        if host:
            self.handlers |= {"/load": self._load, "/unload": self._unload}
        else:
            rulebook.commands = [each for each in rulebook.commands if each.name not in _FOR_HOSTS]
        # A guest's counters are kept under their name, so that each can have an `hp`.
        self._owner = "" if host else owner_name(player)
        self._heard_up_to = 0
        self._last_changed_table = False
        rulebook.follow(self.table, self._owner)

    @property
    def table(self) -> TableState:
        return self._seen(self._sitting.table)

    def hear(self, outcome: Outcome, is_own: bool) -> None:
        if isinstance(outcome, Changed):
            self.rulebook.follow(self.table, self._owner)
            outcome = outcome if self.host else outcome.for_players()
        elif isinstance(outcome, Rolled) and outcome.hidden and not self.host:
            return
        if self.listener is not None and not is_own:
            self.listener(outcome)

    def poll(self) -> bool:
        with self._sitting.lock:
            self._sitting.refresh()
            known, self._heard_up_to = self._heard_up_to, self._sitting.memory.last_number()
        return known != self._heard_up_to

    def preview(self, line: str) -> Sequence[Piece]:
        if self.rulebook.definitions_in(line):
            return ()
        try:
            parsed = self.rulebook.parse_within(line, roll_start(line))
            if self._continuation(parsed):  # The cup would sweep its earlier dice away.
                return ()
            return pieces_of(evaluate(parsed, random.Random(0)), self._sitting.dyer)
        except (DiceError, TooManyToThrow):
            return ()

    def enter(
        self, line: str, power: float | None = None, *, request_id: str | None = None
    ) -> Sequence[Outcome]:
        """A request whose id is in the log already has no outcome."""
        if self._is_repeated(request_id):
            return []
        self._sitting.refresh()
        if definitions := self.rulebook.definitions_in(line):
            return [Saved([note for each in definitions for note in self.rulebook.save(each)])]
        return self._read(Request(line, power, request_id))

    def rethrow(
        self, picked: Collection[Place], *, request_id: str | None = None
    ) -> Sequence[Outcome]:
        if self._is_repeated(request_id):
            return []
        last, picked = self.last, set(picked)
        if not (last and last.parsed and picked and picked <= {p.place for p in last.pieces}):
            raise DiceError("pick among the dice of your latest roll")
        roll, stayed = reroll_with_places(last.parsed, last.roll, picked, self._sitting.rng)
        dice = "1 die" if len(picked) == 1 else f"{len(picked)} dice"
        note = f"{dice} thrown again. {self._what_it_was(last)}"
        line = last.roll.expression if self._last_changed_table else last.typed
        request = Request(line, None, request_id, last.hidden)
        rethrow = Rethrow(last.roll, last.thrown, picked, stayed)
        rolled = self._rolled(request, last.parsed, roll, [note], rethrow)
        rolled.titles = last.titles
        return self._publish(request, rolled)

    def replay(self, logged: LoggedRoll) -> Sequence[Outcome]:
        with self._sitting.lock:
            try:
                roll = self._sitting.memory.roll_of(logged)
            except DiceError:
                raise DiceError(f"roll {logged.number} cannot be read from the log") from None
            when = time.strftime("%d %b %Y at %H:%M", time.localtime(logged.time))
            note = f"A replay of roll {logged.number}, from {when}."
            rolled = Rolled(roll, [note], abs(logged.motion), logged.power, dyer=self._sitting.dyer)
        rolled.typed, rolled.player, rolled.number = logged.typed, logged.player, logged.number
        rolled.hidden = logged.is_secret
        return [rolled]

    def history(self, search: str = "") -> list[LoggedRoll]:
        def is_seen(roll: LoggedRoll) -> bool:
            return self.host or not roll.is_secret or roll.player == self.player

        with self._sitting.lock:
            return self._sitting.memory.history(search, is_seen)

    def revise(self, request: Request, apply: Callable[[TableState], Revised]) -> list[Outcome]:
        """Change the table, with no roll. `apply` is given its latest state."""
        return self._publish(request, None, lambda _log, table: apply(table))

    def _seen(self, table: TableState) -> TableState:
        return table if self.host else table.for_players()

    def _is_repeated(self, request_id: str | None) -> bool:
        if request_id is None:
            return False
        with self._sitting.lock:
            memory = self._sitting.memory
            return bool(memory.read(lambda log: log.has_request(self.player, request_id)))

    def _read(self, request: Request) -> Sequence[Outcome]:
        command = COMMAND.match(request.line, request.start)
        if command and (handler := self.handlers.get(command[1].lower())):
            return handler(request._replace(start=command.end()))
        if found := assignment_at(request.line, request.start):
            change = counters.change(found, self.rulebook, self.table, self._owner, request.hidden)
            return self._make(request, change)
        try:
            parsed = self.rulebook.parse_within(request.line, request.start)
        except DiceError as error:
            # Other rollers' commands, such as /r, belong to the notation.
            if command and error.position == command.start(1):
                raise self._unknown(command[1], error) from None
            raise
        if self.last and (longer := self._continuation(parsed)):
            return self._continue(request, self.last, longer)
        roll = evaluate(parsed, self._sitting.rng)
        return self._publish(request, self._rolled(request, parsed, roll, parsed.hints))

    def _continuation(self, parsed: Parsed) -> Parsed | None:
        last = self.last
        if last and last.parsed and parsed.rule and self.rulebook.has_last:
            return continuation(parsed, last.parsed, last.roll)
        return None

    def _continue(self, request: Request, last: Rolled, parsed: Parsed) -> Sequence[Outcome]:
        roll, stayed = continue_with_places(parsed, last.roll, self._sitting.rng)
        request = request._replace(power=None, hidden=request.hidden or last.hidden)
        rethrow = Rethrow(last.roll, last.thrown, (), stayed)
        notes = [self._what_it_was(last)]
        return self._publish(request, self._rolled(request, parsed, roll, notes, rethrow))

    def _what_it_was(self, last: Rolled) -> str:
        counted = " The table keeps that result." * self._last_changed_table
        return f"It was {summary(last.roll)[:200]}.{counted}"

    def _hide(self, request: Request) -> Sequence[Outcome]:
        request = request._replace(hidden=True, start=hiding_end(request.line))
        if not request.text.strip():
            raise DiceError("say what to hide, as in /hide d20+5 or /hide ogre = 59")
        return self._read(request)

    def _load(self, request: Request) -> Sequence[Outcome]:
        if not (path := request.text.strip().strip("\"'")):
            raise DiceError("say which file or folder, as in /load ogre.dice")
        names = self.rulebook.load_file(absolute(path))
        with self._sitting.lock:
            if (memory := self._sitting.memory).campaign:
                memory.change_sheets([absolute(path)])
        return [Saved([f"Loaded {', '.join(names)}."])]

    def _unload(self, request: Request) -> Sequence[Outcome]:
        name = request.text.strip().strip("\"'")
        with self._sitting.lock:
            remembered = (memory := self._sitting.memory).sheets()
            paths = [Path(each) for each in remembered or map(absolute, self.rulebook.paths)]
            found = [str(p) for p in paths if name and name in (p.stem, p.name, str(p))]
            if not found:
                known = ", ".join(each.name for each in paths) or "there are none"
                raise DiceError(f"say which sheet to put away: {known}")
            memory.change_sheets(removed=found)
        for path in found:
            self.rulebook.unload_file(path)
        return [Saved([f"Put away {', '.join(found)}."])]

    def _unknown(self, command: str, error: DiceError) -> DiceError:
        if "--dialect" in error.message:
            return error
        near = get_close_matches(command.lower(), self.handlers, 1)
        advice = f"the nearest is {near[0]}" if near else f"they are {', '.join(self.handlers)}"
        return DiceError(
            f"there is no command {command[:30]}; {advice}", error.position, error.text
        )

    def _initiative(self, request: Request) -> Sequence[Outcome]:
        players = [seat._owner for seat in tuple(self._sitting.seats)]
        change = turns.initiative(request.text, self.rulebook, self.table, self._owner, players)
        return self._make(request, change)

    def _bare(self, apply: Callable[[TableState], Revised], request: Request) -> Sequence[Outcome]:
        _refuse_words(request)
        return self.revise(request, apply)

    def _drop(self, request: Request) -> Sequence[Outcome]:
        return self.revise(
            request, lambda table: turns.drop(request.text, table, self._seen(table), self._owner)
        )

    def _undo(self, request: Request) -> Sequence[Outcome]:
        def apply(log: RollLog, table: TableState) -> Revised:
            if (step := log.take_undoable(self.player)) is None:
                raise DiceError("you have no change to take back")
            before, after = state_in(log, step.number), state_in(log, step.number + 1)
            table, notes = undone(table, before, after)
            return table, [f"Took back: {step.typed[:60]}", *notes]

        _refuse_words(request)
        return self._publish(request, None, apply, undoable=False)

    def _make(self, request: Request, change: Change) -> Sequence[Outcome]:
        """A roll with no dice, such as the 48 of `hp = 48`, is neither thrown nor logged."""
        roll = evaluate(change.parsed, self._sitting.rng) if change.parsed else None
        rolled = None
        if change.parsed and roll and roll.terms:
            rolled = self._rolled(request, change.parsed, roll, change.parsed.hints)
            rolled.titles, rolled.hidden = change.titles, request.hidden or change.is_secret
        return self._publish(request, rolled, lambda _log, table: change.apply(table, roll))

    def _rolled(
        self,
        request: Request,
        parsed: Parsed,
        roll: Roll,
        notes: Sequence[str],
        rethrow: Rethrow | None = None,
    ) -> Rolled:
        sitting = self._sitting
        roll.terms  # noqa: B018 - Explaining a large roll is slow, and needs no lock.
        with sitting.lock:
            motion = motion_seed(sitting.motion)
            rolled = Rolled(roll, notes, motion, request.power, parsed, rethrow, dyer=sitting.dyer)
        rolled.typed, rolled.player, rolled.hidden = _typed(request), self.player, request.hidden
        return rolled

    def _publish(
        self,
        request: Request,
        rolled: Rolled | None,
        apply: Callable[[RollLog, TableState], Revised] | None = None,
        *,
        undoable: bool = True,
    ) -> list[Outcome]:
        """Every roll and change passes through here, and is logged before anyone hears of it."""
        sitting, typed = self._sitting, _typed(request)
        changed: list[Changed] = []

        def change(log: RollLog) -> None:
            assert apply is not None
            before = state_in(log)
            table, notes = apply(log, before)
            secrets = [each for each in differences(before, table) if each.hidden]
            if not self.host and any(each in before.counters for each in secrets):
                raise DiceError("only the host can change that, until they /reveal it")
            text = within_limits(table).to_json()
            state = LoggedState(time.time(), typed, self.player, request.id, undoable, text)
            table = table._replace(number=log.add_state(state))
            # The turn order is everyone's, and so is the news of it unless that names a secret.
            told = " ".join(notes)
            told_of = request.hidden or any(
                before.order == table.order or each.name in told for each in secrets
            )
            changed[:] = [Changed(table, notes, typed, self.player, told_of)]

        logged = as_logged(rolled, request.id) if rolled else None
        with sitting.lock:
            number = sitting.memory.record(logged, apply and change)
            outcomes: list[Outcome] = [*changed]
            if rolled:
                rolled.number, self.last, self.rulebook.last = number, rolled, rolled.roll
                self._last_changed_table = bool(changed)
                outcomes.insert(0, rolled)
            for outcome in outcomes:
                sitting.announce(outcome, self)
        return [o._replace(table=self.table) if isinstance(o, Changed) else o for o in outcomes]


def _typed(request: Request) -> str:
    return printable(request.line.strip())


def _refuse_words(request: Request) -> None:
    if words := request.text.lstrip():
        command = request.line[: request.start].split()[-1]
        raise DiceError(f"{command} stands alone", len(request.line) - len(words), request.line)


def owner_name(player: str) -> str:
    return "_".join(re.findall(r"[^\W\d]\w*", folded(player))) or "player"
