"""What is remembered from one sitting to the next. Trouble with the log never stops play."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from typing import TypeVar

from dicehall.arena.pieces import Place
from dicehall.arena.result import summary
from dicehall.dice import Roll
from dicehall.storage.errors import SaveError, SaveInUseError
from dicehall.storage.roll_log import LoggedRoll, RollLog, faces_text, log_path

MOST_LISTED = 200
_LONGEST = 1000

Answer = TypeVar("Answer")


def as_logged(
    roll: Roll,
    when: float,
    *,
    motion: int,
    power: float | None,
    was: Roll | None = None,
    stayed: Collection[Place] = (),
) -> LoggedRoll:
    """For a reroll, `stayed` has the dice that were thrown, and counted, with the roll it `was`."""
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for number, term in enumerate(roll.terms):
        for index, die in enumerate(term.dice if term.faces is None else ()):
            if (number, index) not in stayed:
                faces[term.sides].update((*die.rerolled, *die.landed))
    return LoggedRoll(
        when,
        _shortened(summary(roll)),
        roll.success,
        None if was is None else _shortened(summary(was)),
        motion,
        power,
        _shortened(str(roll).replace("\n", "; ")),
        faces_text(faces),
        roll.to_json(),
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 80]} … {text[-80:]}"


class Memory:
    """Rolls that are not in the log, by choice or by mishap, are kept here for the history."""

    def __init__(self, *, logged: bool = True) -> None:
        self._logged = logged
        self._log: RollLog | None = None
        self._unwritten: deque[LoggedRoll] = deque(maxlen=MOST_LISTED)
        self._trouble: str | None = None
        self._given_up = False

    def take_trouble(self) -> str:
        """What first went wrong with the log. It is told once."""
        trouble = self._trouble or ""
        if trouble:
            self._trouble = ""
        return trouble

    def settings(self) -> dict[str, str]:
        return self._read(RollLog.settings) or {}

    def set(self, name: str, value: str) -> None:
        self._write(lambda log: log.set(name, value))

    def lines(self) -> list[str]:
        return self._read(RollLog.lines) or []

    def add_line(self, line: str) -> None:
        if not self._unwritten:  # A log that has just been found busy is not waited for twice.
            self._write(lambda log: log.add_line(line))

    def record(self, roll: LoggedRoll) -> None:
        self._unwritten.append(roll)
        self._write(self._catch_up)

    def history(self) -> list[LoggedRoll]:
        """Newest first, with the rolls of other arenas."""
        written = self._read(lambda log: log.latest(MOST_LISTED)) or []
        numbered = enumerate(self._unwritten, written[0].number + 1 if written else 1)
        unwritten = [roll._replace(number=number) for number, roll in numbered]
        return [*reversed(unwritten), *written][:MOST_LISTED]

    def roll_of(self, listed: LoggedRoll) -> Roll:
        """Raises DiceError if the log no longer holds it."""
        return Roll.from_json(
            listed.roll or self._read(lambda log: log.roll_json(listed.number)) or ""
        )

    def close(self) -> None:
        if self._unwritten:
            self._write(self._catch_up)
        if self._log is not None:
            self._log.close()
            self._log = None

    def _catch_up(self, log: RollLog) -> None:
        log.add(list(self._unwritten))
        self._unwritten.clear()

    def _read(self, query: Callable[[RollLog], Answer]) -> Answer | None:
        return self._use(query, create=False)

    def _write(self, change: Callable[[RollLog], None]) -> None:
        if self._logged:
            self._use(change, create=True)

    def _use(self, work: Callable[[RollLog], Answer], *, create: bool) -> Answer | None:
        try:
            if self._log is None and not self._given_up and (create or log_path().exists()):
                self._log = RollLog(log_path())
            return None if self._log is None else work(self._log)
        except (SaveError, OSError, RuntimeError) as error:
            # A busy log is tried again with the next roll. Any other is best left alone.
            busy = isinstance(error, SaveInUseError)
            if not busy:
                self._given_up, self._logged = True, False
            if self._trouble is None and (self._unwritten or not busy):
                self._trouble = f"Rolls are not being logged{' for now' * busy}. {error}"
            return None
