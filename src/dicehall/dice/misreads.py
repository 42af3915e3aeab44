"""Asking the dialects about text that may have been meant for another roller."""

from __future__ import annotations

import random
import re
from collections.abc import Callable

from dicehall.dice.core.nodes import Dice, Node, Number, walk
from dicehall.dice.core.term_summary import summary_of
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.parsed import Parsed
from dicehall.dice.roll.roll import evaluate
from dicehall.dice.syntax import hints
from dicehall.dice.syntax.advice import RepairableError, looks_like_a_rule
from dicehall.dice.syntax.printer import notation

# From a text and a dialect to its roll, with no hints or advice from here; None if it is refused.
Read = Callable[[str, str], Parsed | None]

_NAMES = {"roll20": "Roll20", "foundry": "Foundry", "avrae": "Avrae"}
# What only one dialect writes, for text that even it cannot read without more.
_VARIABLES = {"roll20": r"[@?&%]\{", "foundry": r"@\w+\.\w"}
_ANYDICE = (
    r"^\s*(?:\\[^\\]*\\\s*|[A-Z_]+ *:[^#;\"]{1,200}?\s)?([Oo]utput(?![^\W\d]|\s*[:=])|function *:"
    r"|loop +[A-Z_]+ +over|set +\"|\[(?:highest|lowest|middle|explode|count) )"
)
_TRIALS = 24
_MOST_DICE_TRIED = 200


def with_hints(ours: Parsed, read: Read) -> Parsed:
    """A dialect's other meaning takes the place of our own guesses at what was meant."""
    readings = {
        dialect: theirs
        for dialect, theirs in _readings(ours.text, read).items()
        if theirs.comment == ours.comment and _differ(ours, theirs)
    }
    if not readings:
        return ours
    mine = str(ours.annotated("", ()))
    return ours.annotated(ours.comment, (f"this rolls {mine}; {_advice(readings)}",))


def with_advice(error: DiceError, text: str, read: Read) -> DiceError:
    """The refusal, with our own spelling of whatever a dialect makes of the text."""
    if "no single d20" in error.message:
        # Avrae would only pass over the word.
        return error
    if found_at := re.search(_ANYDICE, text):
        message = "this looks like an AnyDice program; run it with dicehall odds --anydice FILE"
        return DiceError(f"{message}, or - to read standard input", found_at.start(1), text)
    readings = {
        dialect: theirs
        for dialect, theirs in _readings(text, read).items()
        if not _only_adds_words(theirs, read)
    }
    is_common = len(readings) == len(_NAMES) and len(set(readings.values())) == 1
    message = error.message
    if readings and not (is_common and "; write " in message):
        fault = error.fault if isinstance(error, RepairableError) else message
        message = f"{fault}; {_advice(readings)}"
    elif found := [dialect for dialect, sign in _VARIABLES.items() if re.search(sign, text)]:
        message += f"; variables like this are {_NAMES[found[0]]}'s, for --dialect {found[0]}"
    return DiceError(message, error.position, error.text, error.file, error.line)


def _readings(text: str, read: Read) -> dict[str, Parsed]:
    """Those that make sense, and that can be said in our notation."""
    found = {dialect: read(text, dialect) for dialect in _NAMES}
    return {
        dialect: theirs
        for dialect, theirs in found.items()
        if theirs
        and not any(hints.STRAY_WORDS in hint for hint in theirs.hints)
        and not any(map(_is_idle, walk(theirs.tree)))
        and read(str(theirs), "dicehall")
    }


def _is_idle(node: Node) -> bool:
    """Whether it is a term that nobody would mean: it keeps no dice, or a modifier never acts."""
    if not isinstance(node, Dice) or (summary := summary_of(node)).is_staged:
        return False
    if isinstance(node.quantity, Number) and summary.keep and not summary.explode:
        start, stop = summary.ranks(node.quantity.value)
        if start == stop:
            return True
    return bool(hints.for_term(node, "", kept_first=False))


def _only_adds_words(theirs: Parsed, read: Read) -> bool:
    """Whether the roll before a dialect's comment is ours too, so that the words are the fault."""
    end = theirs.text.rfind(theirs.comment) if theirs.comment else -1
    if end < 0:
        return False
    ours = read(theirs.text[:end], "dicehall")
    if ours is None:
        return looks_like_a_rule(theirs.comment)
    return hints.is_everyday(ours.text) or not _differ(ours, theirs)


def _differ(ours: Parsed, theirs: Parsed) -> bool:
    if ours.stake:
        # To another roller a stake is a result of 1 or 0, which says the same.
        span = theirs.extent.range
        return not (span and span.low >= 0 and span.high <= 1)
    if ours.tree == theirs.tree:
        return False
    if _terms(ours) != _terms(theirs):
        return True
    if ours.extent.draws > _MOST_DICE_TRIED:
        return False
    # The dice are the same, so the same throws show whether the arithmetic is too.
    try:
        return _results(ours) != _results(theirs)
    except DiceError:
        return False


def _terms(parsed: Parsed) -> list[str]:
    terms = [node for node in walk(parsed.tree) if isinstance(node, Dice)]
    return [notation(_plainly(term)) for term in terms if term.quantity != Number(0)]


def _plainly(term: Dice) -> Dice:
    """Without its label, or a mention of the top face, and with a bare number of dice."""
    top, steps = f"!{term.face_ends[1]}", term.steps
    steps = tuple(s.but(points=()) if s.spelling() == top else s for s in steps)
    quantity = term.quantity if isinstance(term.quantity, Number) else Number(1)
    return Dice(Number(quantity.value), term.faces, steps)


def _results(parsed: Parsed) -> list[object]:
    rng = random.Random(0)
    return [evaluate(parsed, rng).result for _ in range(_TRIALS)]


def _advice(readings: dict[str, Parsed]) -> str:
    dialects: dict[str, list[str]] = {}
    for dialect, theirs in readings.items():
        dialects.setdefault(str(theirs), []).append(dialect)
    return "; ".join(
        f"for the meaning in {_listed(names)} (--dialect {names[0]}) write {spelling}"
        for spelling, names in dialects.items()
    )


def _listed(dialects: list[str]) -> str:
    *others, last = [_NAMES[dialect] for dialect in dialects]
    return f"{', '.join(others)} and {last}" if others else last
