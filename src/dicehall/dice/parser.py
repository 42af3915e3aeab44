"""From text to a checked roll."""

from __future__ import annotations

from functools import cache, lru_cache, partial

from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.parsed import Parsed
from dicehall.dice.syntax.arithmetic import UnreadError
from dicehall.dice.syntax.hints import checked, is_everyday
from dicehall.dice.syntax.reader import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dicehall.dice.syntax.dialects.base import DialectReader
    from dicehall.dice.syntax.sheets import Scope, Scoping

DIALECTS = ("dicehall", "roll20", "foundry", "avrae")


def dialect_named(name: object) -> str:
    """One of DIALECTS, in whatever case it was written."""
    if isinstance(name, str) and name.strip().lower() in DIALECTS:
        return name.strip().lower()
    raise DiceError(f"there is no dialect {ascii(name)[:30]}; they are {', '.join(DIALECTS)}")


@lru_cache(maxsize=1024)
def parse_text(
    text: str, scope: Scoping = None, limits: Limits = USUAL, dialect: str = "dicehall"
) -> Parsed:
    """Read a roll, or raise a DiceError. Without a `scope`, only the built-in games are known."""
    if len(text) > limits.length:
        raise DiceError(limits.refusal("length").message, limits.length, text)
    if (dialect := dialect if dialect in DIALECTS else dialect_named(dialect)) != "dicehall":
        return _in_dialect(text, scope, limits, dialect)
    try:
        parsed = _in_our_own(text, scope, limits)
    except DiceError as error:
        if error.file or error.line:
            raise
        from dicehall.dice.misreads import with_advice
        from dicehall.dice.syntax.advice import with_repair

        if isinstance(fault := error, UnreadError):
            fault = with_repair(error, lambda text: bool(_tried(scope, limits, text, "dicehall")))
        if quoted := _kept_quotes(text, scope, limits):
            fault = DiceError(f"{error.message}; {quoted}", error.position, text)
        raise with_advice(fault, text, partial(_tried, None, limits)).within(text) from None
    if parsed.rule and (quoted := _kept_quotes(text, scope, limits)):
        return parsed.annotated(parsed.comment, (quoted,))
    if parsed.hints:
        works = partial(_tried, scope, limits, dialect="dicehall")
        parsed = parsed.annotated(parsed.comment, tuple(checked(h, works) for h in parsed.hints))
    # Of what rules add, only these can be another roller's too.
    may_be_theirs = parsed.rule is None or any(sign in text for sign in ("{", "[[", "/r", "!="))
    if not may_be_theirs or is_everyday(text):
        return parsed
    from dicehall.dice.misreads import with_hints

    return with_hints(parsed, partial(_tried, None, limits))


def _kept_quotes(text: str, scope: Scoping, limits: Limits) -> str:
    """Advice for a roll that stands in single quotes, which Windows' cmd passes on."""
    text = text.strip()
    if not text.startswith("'"):
        return ""
    bare = text.replace("'", "", 2)
    roll = _tried(scope, limits, bare, "dicehall")
    if not (roll and roll.tree.rolls_dice()):
        return ""
    # The roll is not quoted back, since cmd may have taken part of it, such as "> 15", for a file.
    return "single quotes make words; to roll this leave them out, or in cmd write double ones"


def _tried(scope: Scoping, limits: Limits, text: str, dialect: str) -> Parsed | None:
    """The roll, with no advice looked for; None if it is refused."""
    try:
        if dialect != "dicehall":
            return _in_dialect(text, scope, limits, dialect)
        return _in_our_own(text, scope, limits) if len(text) <= limits.length else None
    except DiceError:
        return None


def _in_our_own(text: str, scope: Scoping, limits: Limits) -> Parsed:
    with deep_stack():
        tree, reader = read(text, limits, partial(_defines_function, scope) if scope else None)
    hints = tuple(dict.fromkeys(reader.hints)) if reader.hints else ()
    return Parsed(tree, reader.stake, reader.comment, scope, limits, text, hints)


def _defines_function(scope: Scope | Callable[[], Scope], name: str) -> bool:
    try:
        found = (scope() if callable(scope) else scope).find(name)
    except DiceError:
        # A faulty sheet must not stop `max(d6, d8)`. A roll that needs the sheet reports it.
        return False
    return bool(found and found[0].parameters)


def _in_dialect(text: str, scope: Scoping, limits: Limits, dialect: str) -> Parsed:
    reader = _reader_of(dialect)(text, scope, limits)
    with deep_stack():
        tree, scope = reader.read(), reader.variables.scope_for_rules()
    parsed = Parsed(tree, None, reader.comment, scope, limits, text, tuple(reader.hints), dialect)
    parsed.variables = frozenset(reader.variables.used)
    return parsed


@cache
def _reader_of(dialect: str) -> type[DialectReader]:
    from importlib import import_module

    reader: type[DialectReader] = import_module(f"dicehall.dice.syntax.dialects.{dialect}").Reader
    return reader
