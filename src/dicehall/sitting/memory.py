"""What is remembered from one sitting to the next. Trouble with the log never stops play."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from dicehall.arena.result import summary
from dicehall.dice import DiceError, Roll
from dicehall.sitting.outcomes import Rolled
from dicehall.sitting.table import TableState
from dicehall.storage.errors import SaveError, SaveInUseError
from dicehall.storage.roll_log import LoggedRoll, LoggedState, RollLog, faces_text, log_path

MOST_LISTED = 200
_MOST_SEARCHED = 10_000
_LONGEST = 1000

Answer = TypeVar("Answer")


class LogError(DiceError):
    """What was asked for is not done, since it cannot be logged."""


def as_logged(rolled: Rolled, request_id: str | None = None) -> LoggedRoll:
    """Dice that stayed from an earlier roll were counted with that one."""
    roll, rethrow = rolled.roll, rolled.rethrow
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for number, term in enumerate(roll.terms):
        for index, die in enumerate(term.dice if term.faces is None else ()):
            if not (rethrow and (number, index) in rethrow.stayed):
                faces[term.sides].update((*die.rerolled, *die.landed))
    return LoggedRoll(
        time=rolled.time,
        result=_shortened(summary(roll)),
        success=roll.success,
        was=rethrow and _shortened(summary(rethrow.was)),
        motion=rolled.motion,
        power=rolled.power,
        typed=_shortened(rolled.typed or roll.expression),
        player=rolled.player,
        hidden=rolled.hidden,
        revealed=None,
        request_id=request_id,
        breakdown=_shortened(str(roll).replace("\n", "; ")),
        faces=faces_text(faces),
        roll=roll.to_json(),
    )


def state_in(log: RollLog, before: int | None = None) -> TableState:
    number, text = log.state(before)
    try:
        return TableState.from_json(text, number)
    except (ValueError, TypeError, KeyError):
        raise log.damaged(f"state {number} of the table makes no sense") from None


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 80]} … {text[-80:]}"


class Memory:
    """What is not in the log, by choice or by mishap, is kept here until the process ends.

    A `strict` one keeps nothing back: a write that fails raises DiceError.
    """

    def __init__(self, campaign: str = "", *, logged: bool = True, strict: bool = False) -> None:
        self.campaign = campaign
        self._logged, self._strict = logged, strict
        self._log: RollLog | None = None
        self._spare: RollLog | None = None
        """Holds the table once it has changed and cannot be logged."""
        self._table = TableState()
        self._unwritten: deque[LoggedRoll] = deque(maxlen=MOST_LISTED)
        self._trouble: str | None = None
        self._failure = ""
        self._given_up = False
        if strict and not logged:
            sheets, spare = self.sheets(), self._spare_log()
            spare.change_sheets(sheets)
            self.close()
            self._log, self._spare, self._logged = spare, None, True

    @property
    def path(self) -> Path:
        return log_path(self.campaign)

    def take_trouble(self) -> str:
        """What first went wrong with the log. It is told once."""
        trouble = self._trouble or ""
        if trouble:
            self._trouble = ""
        return trouble

    def settings(self) -> dict[str, str]:
        return self.read(RollLog.settings) or {}

    def set(self, name: str, value: str) -> None:
        self.write(lambda log: log.set(name, value))

    def lines(self) -> list[str]:
        return self.read(RollLog.lines) or []

    def add_line(self, line: str) -> None:
        if not self._unwritten:  # A log that has just been found busy is not waited for twice.
            self.write(lambda log: log.add_line(line))

    def sheets(self) -> list[str]:
        return self.read(RollLog.sheets) or []

    def table(self) -> TableState:
        """As it is now, whichever process changed it last."""
        latest = state_in(self._spare) if self._spare else self.read(state_in)
        self._table = latest or self._table
        return self._table

    def record(
        self, roll: LoggedRoll | None, change: Callable[[RollLog], None] | None = None
    ) -> int:
        """Log a roll and change the table, both or neither. Returns the roll's number.

        A roll can wait for a busy log. A change cannot, since another arena may be making one.
        """

        def together(log: RollLog) -> int:
            with log.transaction():
                if change:
                    change(log)
                number = log.add([*self._unwritten, *([roll] if roll else [])])
            self._unwritten.clear()
            return number

        if (number := self.write(together)) is not None:
            return number
        if change and self._logged:
            raise DiceError(self._failure)
        if change:
            with (spare := self._spare_log()).transaction():
                change(spare)
        if roll is None:
            return 0
        self._tell()
        number = self.last_number() + 1
        self._unwritten.append(roll._replace(number=number))
        return number

    def last_number(self) -> int:
        unwritten = self._unwritten[-1].number if self._unwritten else 0
        return max(unwritten, self.read(RollLog.last_number) or 0)

    def history(
        self, search: str = "", is_seen: Callable[[LoggedRoll], bool] = bool
    ) -> list[LoggedRoll]:
        """Newest first, with the rolls of other arenas."""

        def found(written: Iterable[LoggedRoll]) -> list[LoggedRoll]:
            rolls = chain(reversed(self._unwritten), islice(written, _MOST_SEARCHED))
            return list(islice((r for r in rolls if is_seen(r) and r.matches(search)), MOST_LISTED))

        listed = self.read(lambda log: found(log.listing()))
        return found(()) if listed is None else listed

    def roll_of(self, listed: LoggedRoll) -> Roll:
        """Raises DiceError if the log no longer holds it."""
        whole = listed if listed.roll else self.read(lambda log: log.roll(listed.number))
        return Roll.from_json(whole.roll if whole else "")

    def change_sheets(self, added: Sequence[str] = (), removed: Sequence[str] = ()) -> None:
        self.write(lambda log: log.change_sheets(added, removed))

    def close(self) -> None:
        """The log opens again when it is next used."""
        if self._unwritten:
            self.record(None)
        if self._log is not None and self._log.path is not None:
            self._log.close()
            self._log = None

    def read(self, query: Callable[[RollLog], Answer]) -> Answer | None:
        """None if there is no log to read."""
        return self._use(query, create=False)

    def write(self, change: Callable[[RollLog], Answer]) -> Answer | None:
        """None if it was not written."""
        return self._use(change, create=True) if self._logged else None

    def _spare_log(self) -> RollLog:
        if self._spare is None:
            table, self._spare = self.table(), RollLog(None)
            self._spare.add_state(
                LoggedState(0, "", "", None, False, table.to_json(), table.number)
            )
        return self._spare

    def _use(self, work: Callable[[RollLog], Answer], *, create: bool) -> Answer | None:
        try:
            if self._log is None and not self._given_up and (create or self.path.exists()):
                self._log = RollLog(self.path, read_only=not self._logged)
            return None if self._log is None else work(self._log)
        except (SaveError, OSError, RuntimeError) as error:
            self._failure = str(error)
            if self._strict and create:
                raise LogError(self._failure) from None
            # A busy log is tried again with the next roll. Any other is best left alone.
            if not (self._strict or isinstance(error, SaveInUseError)):
                self._given_up, self._logged = True, False
                self._tell()
                if self._log is None:
                    with suppress(SaveError, OSError):
                        self._log = RollLog(self.path, read_only=True)
                        return None if create else work(self._log)
            return None

    def _tell(self) -> None:
        if self._trouble is None and self._failure:
            how = "being logged for now" if self._logged else "being logged, nor counters saved"
            self._trouble = f"Rolls are not {how}. {self._failure}"
