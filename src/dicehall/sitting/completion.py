"""What can be said about the name under the cursor: how it may end, and how it is called."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dicehall.dice.core.functions import function_help
from dicehall.dice.core.nodes import Number
from dicehall.dice.syntax.printer import notation
from dicehall.dice.syntax.rule_files import Entry
from dicehall.dice.syntax.words import KEYWORDS, folded, reads_as_die
from dicehall.sitting.table import TableState

BUILT_IN = "built in"

_CLOSED_TEXT = re.compile(r""""[^"]*"|'[^']*'|\[[^\]]*\]""")
_WORD_BEFORE = re.compile(r"(?<![\w.)!%}])(@?)([^\W\d]\w*(?:\.\w*)?)$")
_COMMAND_BEFORE = re.compile(r"(?i)\s*+(?:/hide\s++)?(/[a-z]*+)(\s*+)")
_BRACKETS = re.compile(r"([\w.]*)\(|[{},)]")


class Symbol(NamedTuple):
    name: str
    usage: str
    help: str
    parameters: tuple[str, ...] = ()
    ending: str = ""
    """What follows it when it is typed."""
    origin: str = ""


COMMANDS = tuple(
    Symbol(usage.split()[0], usage, help, ending=" " * (" " in usage), origin=BUILT_IN)
    for usage, help in (
        ("/init mira, bob 17, 3x goblin", "Roll initiative: start a fight, or join it"),
        ("/next", "Pass the turn on"),
        ("/leave NAME", "Take someone out of the turn order"),
        ("/end", "End the fight"),
        ("/undo", "Take back a change to a counter or the turn"),
        ("/drop NAME", "Remove a counter, or all of a combatant's"),
        ("/hide LINE", "Keep a roll or a counter from the players"),
        ("/load FILE", "Take names from a sheet or a folder"),
        ("/unload NAME", "Put a sheet away"),
    )
)


class Offer(NamedTuple):
    typed: str = ""
    """The start of a name, just before the cursor."""
    endings: tuple[Symbol, ...] = ()
    about: Symbol | None = None
    parameter: str = ""
    """Of `about`, the one that the cursor is in."""

    @property
    def rest(self) -> str:
        """What accepting it would add: `con` may be whole, and still lead to `concentration`."""
        rests = (each.name[len(folded(self.typed)) :] + each.ending for each in self.endings)
        return next(filter(None, rests), "")


def names_of(entries: Mapping[str, Entry]) -> list[Symbol]:
    """A sheet's rolls, its numbers, the games and the functions. Without help, a rule shows."""
    rolls = [
        Symbol(
            name,
            entry.signature,
            entry.help or notation(entry.definition.body),
            parameters := tuple(parameter.name for parameter in entry.definition.parameters),
            "()" * bool(parameters),
            entry.origin,
        )
        for name, entry in sorted(entries.items(), key=lambda item: _rank(item[1]))
    ]
    hiding = [each.name for each in rolls if each.parameters]
    return rolls + [Symbol(*each, (), "()", BUILT_IN) for each in function_help(hiding).values()]


def table_names(table: TableState) -> list[Symbol]:
    counters = [Symbol(c.name, c.name, f"A counter, at {c.reading}") for c in table.counters]
    return [*(Symbol(name, "", "") for name in table.order.names), *counters]


def command_offer(text: str, cursor: int, commands: Sequence[Symbol]) -> Offer | None:
    """While a command's name is being typed, or has just been."""
    if not (found := _COMMAND_BEFORE.fullmatch(text[:cursor])) or text[cursor:].strip():
        return None
    typed = found[1].lower()
    if found[2]:
        return Offer(about=next((each for each in commands if each.name == typed), None))
    endings = tuple(each for each in commands if each.name.startswith(typed))
    return Offer(typed, endings, endings[0]) if endings else None


def _rank(entry: Entry) -> tuple[bool, bool]:
    return entry.origin == BUILT_IN, isinstance(entry.definition.body, Number)


def in_free_text(before: str) -> bool:
    """Whether the end of this text is in a comment, a label or quotes."""
    return any(mark in _CLOSED_TEXT.sub("", before) for mark in "#[\"'")


def offer_at(text: str, cursor: int, known: Callable[[tuple[str, ...]], list[Symbol]]) -> Offer:
    """`known` reads files for the names with some starts, so it is called only if need be."""
    if in_free_text(text[:cursor]):
        return Offer()
    before = _CLOSED_TEXT.sub('""', text[:cursor])
    called, argument = _open_call(before)
    word = _WORD_BEFORE.search(before[-80:])
    typed = folded(word[2]) if word and len(word[0]) > 1 else ""
    if typed in KEYWORDS or reads_as_die(typed) or re.match(r"\w", text[cursor:]):
        typed = ""
    if not (typed or (called and not reads_as_die(called))):
        return Offer()
    names = known(tuple(filter(None, (typed, called))))
    call = next((each for each in names if each.name == called and each.ending), None)
    parameters = call.parameters if call else ()
    keywords = [Symbol(each, "", "", ending="=") for each in parameters]
    endings = [
        each
        for each in (*names, *keywords)
        if typed and each.name.startswith(typed) and ("." in each.name) == ("." in typed)
    ]
    endings.sort(key=lambda each: (each.name != typed, each.ending == "()"))
    if text[cursor:].startswith("("):
        endings = [each._replace(ending="") for each in endings]
    start = word[2] if word and typed else ""
    if endings and endings[0].usage:
        return Offer(start, tuple(endings), endings[0])
    keyword = re.search(r"(\w+)\s*=(?!=)[^,]*$", before)
    here = folded(keyword[1]) if keyword and folded(keyword[1]) in parameters else ""
    return Offer(start, tuple(endings), call, here or "".join(parameters[argument : argument + 1]))


def _open_call(before: str) -> tuple[str, int]:
    """The innermost name whose bracket is open, and which of its arguments is being typed."""
    stack: list[tuple[str, int]] = []
    for mark in _BRACKETS.finditer(before):
        if mark[0][-1] in "({":
            stack.append((folded(mark[1] or ""), 0))
        elif stack:
            name, argument = stack.pop()
            stack += [(name, argument + 1)] * (mark[0] == ",")
    return next((call for call in reversed(stack) if call[0]), ("", 0))
