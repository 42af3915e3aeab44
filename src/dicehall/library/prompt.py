"""The line prompt of `dicehall -i`."""

from __future__ import annotations

import cmd
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from dicehall.dice import DiceError, Parsed, evaluate, parse_text
from dicehall.dice.roll.breakdown import CAPPED
from dicehall.dice.roll.roll import result_lines
from dicehall.dice.syntax.rule_files import source_of
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope, TextSheet

MOST_ROLLS = 10_000

_HELP = """\
3d6+2, (4*D6).kh(3)   roll, in notation or in Python syntax
def sword = d8+3      name a roll, until you leave
(empty line)          roll the last expression again
count 6               roll this many times from now on
expect [EXPR]         range, mean and standard deviation
quit, exit, Ctrl-D    leave"""


class Interaction(cmd.Cmd):
    """Rolls each line that is typed. Run it with `cmdloop()`."""

    prompt = "[dice] "

    def __init__(
        self,
        completekey: str = "tab",
        stdin: IO[str] | None = None,
        stdout: IO[str] | None = None,
        *,
        rng: random.Random | None = None,
    ) -> None:
        super().__init__(completekey, stdin, stdout)
        # input() would ignore the streams that were given.
        self.use_rawinput = stdin is None and stdout is None
        self.count = 1
        self._rng = rng
        self._last: Parsed | None = None
        self._scope: Callable[[], Scope] = lambda: GAMES_ONLY
        self._dialect = "dicehall"

    def preloop(self) -> None:
        self._say("Enter dice, such as 3d6+2 or 3*D6+2. Type help for more.")
        self._show_count()

    def cmdloop(self, intro: object = None) -> None:
        try:
            super().cmdloop(intro)
        except KeyboardInterrupt:
            self._say("")

    def onecmd(self, line: str) -> bool:
        word, _, rest = " ".join(line.lstrip("\ufeff").split()).partition(" ")
        if line.lower().replace(" ", "").startswith("count("):
            self.default(line)
            return False
        if word.lower() in ("count", "expect", "help", "quit", "exit"):
            line = f"{word.lower()} {rest}"
        elif word.startswith("#"):
            return False
        return bool(super().onecmd(line))

    def postcmd(self, stop: bool, line: str) -> bool:
        self._show_count()
        return stop

    def default(self, line: str) -> None:
        """Roll the line as an expression."""
        if not self._define(line) and self._read(line):
            self.emptyline()

    def emptyline(self) -> bool:
        """Roll the last expression again."""
        if self._last is None:
            self._say("Nothing to roll yet; try 3d6.")
            return False
        try:
            for _ in range(self.count):
                whole = evaluate(self._last, self._rng)
                for roll in whole.rolls or [whole]:
                    notes = [note for note in (roll.verdict, CAPPED * roll.capped) if note]
                    text = result_lines(roll)
                    self._say(f"{text} ({'; '.join(notes)})" if notes else text)
        except DiceError as error:
            self._complain(error)
        return False

    def do_count(self, arg: str) -> None:
        """Set how many times each expression is rolled; once if no number is given."""
        digits = arg.strip().replace(",", "") or "1"
        if digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= MOST_ROLLS:
            self.count = int(digits)
        else:
            self._say(f"count takes a whole number from 1 to {MOST_ROLLS:,}")

    def do_expect(self, arg: str) -> None:
        """Show the range, mean and standard deviation of an expression, or of the last one."""
        if not arg.strip() or self._read(arg):
            try:
                from dicehall.library.expectation import expectation

                self._say(expectation(self._last) if self._last else "Say what, as in: expect 3d6")
            except ModuleNotFoundError as error:
                self._say(str(error))
            except DiceError as error:
                self._complain(error)

    def do_help(self, arg: str) -> None:
        """List what can be typed."""
        self._say(_HELP)

    def do_quit(self, arg: str) -> bool:
        """Leave."""
        return True

    do_exit = do_quit

    def do_EOF(self, arg: str) -> bool:
        """Leave at the end of input."""
        self._say("")
        return True

    def _read(self, text: str) -> bool:
        try:
            self._last = parse_text(text, self._scope, dialect=self._dialect)
        except DiceError as error:
            self._complain(error)
            return False
        for hint in self._last.hints:
            with suppress(OSError):
                print(f"hint: {hint}", file=sys.stderr if self.use_rawinput else self.stdout)
        return True

    def _define(self, line: str) -> bool:
        """Keep the definitions on a line that holds nothing else."""
        if not line.lstrip().lower().startswith("def"):
            return False
        try:
            sheet = TextSheet(source_of(line))
            names = list(sheet.entries())
        except DiceError:
            return False
        scope = Scope((sheet, *self._scope().sheets))
        self._scope = lambda: scope
        self._say(f"{', '.join(names)} can now be used")
        return True

    def _complain(self, error: DiceError) -> None:
        self._say("\n  ".join([str(error), *error.pointer()]))

    def _show_count(self) -> None:
        self.prompt = "[dice] " if self.count == 1 else f"[{self.count} rolls] "

    def _say(self, text: str) -> None:
        print(text, file=self.stdout)
