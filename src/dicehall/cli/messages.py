"""What the commands say on standard error."""

from __future__ import annotations

import errno
import sys

from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dicehall.dice.syntax.sheets import Scoping


def complain(message: str) -> None:
    _say(f"dicehall: {printable(message)}")


def report(error: DiceError, where: str = "") -> None:
    complain(f"{where}, {error}" if where else str(error))
    for line in error.pointer():
        _say(f"  {line}")


def read_expression(
    text: str, where: str = "", scope: Scoping = None, dialect: str = "dicehall"
) -> Parsed | None:
    """Parse, passing on any hints. Reports the fault and returns None if there is one."""
    try:
        parsed = parse_text(text, scope, dialect=dialect)
    except DiceError as error:
        report(error, where)
        return None
    pass_on_hints(parsed, where)
    return parsed


def pass_on_hints(parsed: Parsed, where: str = "") -> None:
    for hint in parsed.hints:
        complain(f"{where}: hint: {hint}" if where else f"hint: {hint}")


def hint_at_kept_quotes(arguments: list[str]) -> None:
    if sys.platform == "win32" and any(word.startswith("'") for word in arguments):
        complain("hint: cmd passes single quotes on; put the roll in double ones")


def is_closed_pipe(error: OSError) -> bool:
    """Windows may call writing to one an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def _say(line: str) -> None:
    try:
        print(line, file=sys.stderr)
    except OSError:
        # With nowhere to say it, the result and the exit code still stand.
        return
