"""Telling flags from the words of an expression, which may also start with a minus."""

from __future__ import annotations

import argparse
import os
from collections.abc import Collection
from contextlib import suppress

from dicehall.dice import DiceError
from dicehall.dice.parser import DIALECTS, dialect_named
from dicehall.dice.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

USAGE_ERROR = 2
COMMANDS = {
    "odds": "the exact odds of a roll",
    "translate": "a Roll20, Foundry or Avrae roll in our own notation",
    "rules": "list the games and your own names, or print one's rule",
    "log": "the rolls made in the arena, and how the dice have run",
    "casino": "25 tables, with fictional chips",
    "floor": "simulate a night on the casino floor",
    "audit": "prove each table's return",
    "doctor": "what this terminal can show, and how to get more",
    "completion": "print a completion script for bash, zsh or fish",
}
GRAPHICS_CHOICES = ("auto", "kitty", "sixel", "blocks")
# Flags with a value that users may put before a command's name.
_LEADING_VALUE_FLAGS = (
    *("--seed", "--graphics", "--record", "--count", "-n", "--compare", "--plot"),
    *("--set", "--sheet", "--vary", "--dialect", "--table", "--name", "--campaign"),
    *("--view", "--style", "--joint"),
)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: str, usage: str | None = None):
        super().__init__(
            prog=prog,
            usage=usage,
            description=description,
            epilog=examples,
            # Asking for the terminal's width imports shutil, which is a tenth of a roll's start-up.
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=79),
            # An abbreviation would stop working when a later release adds a flag.
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        self.exit(USAGE_ERROR, f"{self.prog}: {printable(message)}\nSee '{self.prog} --help'.\n")

    def parse_with_words(self, argv: list[str]) -> tuple[argparse.Namespace, list[str]]:
        """The flags, and all that is left in its order."""
        valued = {flag for a in self._actions if a.nargs != 0 for flag in a.option_strings}
        flags, places = _sort_words(argv, valued)
        return self.parse_args(flags), [argv[place] for place in places]


def split_command(argv: list[str]) -> tuple[str, list[str]]:
    """The subcommand, or '' for a roll, and the arguments that it gets."""
    _, places = _sort_words(argv, _LEADING_VALUE_FLAGS)
    if places and (command := argv[places[0]].lower()) in COMMANDS:
        return command, argv[: places[0]] + argv[places[0] + 1 :]
    return "", argv


def add_dialect_flag(parser: argparse.ArgumentParser) -> None:
    def dialect(name: str) -> str:
        try:
            return dialect_named(name)
        except DiceError as error:
            where = " (from DICE_DIALECT)" if name == usual else ""
            raise argparse.ArgumentTypeError(error.message + where) from None

    usual = os.environ.get("DICE_DIALECT", "").strip() or DIALECTS[0]
    about = f"read rolls as {', '.join(DIALECTS[1:])} would (default: $DICE_DIALECT)"
    parser.add_argument(
        "--dialect", type=dialect, choices=DIALECTS, default=usual, metavar="NAME", help=about
    )


def positive(text: str) -> int:
    digits = text.strip().replace(",", "").replace("_", "")
    if not digits.isdecimal() or len(digits) > 18 or int(digits) < 1:
        raise argparse.ArgumentTypeError(f"needs a whole number from 1 up, not {text[:20]!r}")
    return int(digits)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < (number := float(text)) <= 86_400:
            return number
    raise argparse.ArgumentTypeError("give a number above 0, and at most 86400")


def port(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 10 and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"needs a number from 0 to 65535, not {text[:20]!r}")
    return int(text)


def _sort_words(argv: list[str], valued: Collection[str]) -> tuple[list[str], list[int]]:
    flags: list[str] = []
    places: list[int] = []
    remaining = enumerate(argv)
    for place, word in remaining:
        if word == "--":
            places += [later for later, _ in remaining]
        elif not _is_flag(word):
            places.append(place)
        elif word in valued or (not word.startswith("--") and f"-{word[-1]}" in valued):
            value = next(remaining, None)
            # Joined to its flag, a value may start with a minus too.
            joiner = "=" if word.startswith("--") else ""
            flags.append(word if value is None else f"{word}{joiner}{value[1]}")
        else:
            flags.append(word)
    return flags, places


def _is_flag(word: str) -> bool:
    if word.startswith("--"):
        return word[2:3].isalpha()
    if not word.startswith("-") or word[1:2] in ("d", "D", "w", "W") or word.startswith("-PCT"):
        return False
    return word[1:].rstrip("0123456789=").isalpha()
