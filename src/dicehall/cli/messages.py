"""What the commands say on standard error."""

import sys

from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.text import printable


def complain(message: str) -> None:
    print(f"dicehall: {printable(message)}", file=sys.stderr)


def read_expression(text: str, where: str = "") -> Parsed | None:
    """Parse, passing on any hints. Reports the fault and returns None if there is one."""
    try:
        parsed = parse_text(text)
    except DiceError as error:
        complain(f"{where}, {error}" if where else str(error))
        for line in error.pointer():
            print(f"  {line}", file=sys.stderr)
        return None
    for hint in parsed.hints:
        complain(f"{where}: hint: {hint}" if where else f"hint: {hint}")
    return parsed
