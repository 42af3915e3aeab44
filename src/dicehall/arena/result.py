"""A roll's result in words, for the lines under a picture."""

import re

from dicehall.arena.colours import named_in
from dicehall.dice import DiceError, Roll
from dicehall.dice.formatting import is_strike, result_text, strike_phrases
from dicehall.dice.roll.roll import result_lines

_LONGEST_SHOUT = 32
_PLURAL = re.compile(r"(?<=ss)es$|(?<![isu])s$")


def outcome(roll: Roll) -> str:
    """The total, the words, or the leading field. Several rolls have one each."""
    if roll.rolls:
        return ", ".join(map(outcome, roll.rolls))
    return _phrases(roll)[0]


def headline(roll: Roll) -> str:
    """The outcome, in capitals if it is a few words."""
    text = outcome(roll)
    return text.upper() if len(text) <= _LONGEST_SHOUT else text


def other_fields(roll: Roll) -> list[str]:
    return [] if roll.rolls else _phrases(roll)[1:]


def summary(roll: Roll) -> str:
    """The whole result on a line: `15`, or `hit, 11 damage`."""
    return "; ".join(map(summary, roll.rolls)) if roll.rolls else ", ".join(_phrases(roll))


def label_totals(roll: Roll) -> list[str]:
    """A game's labels that only colour its dice have no totals worth telling."""
    return [
        f"{label} {total}"
        for label, total in roll.by_label.items()
        if has_total(roll) or not (named_in(label) == label.casefold() or is_strike(roll.result))
    ]


def has_total(roll: Roll) -> bool:
    return isinstance(roll.result, int) and not isinstance(roll.result, bool)


def amount(roll: Roll) -> int:
    """What a roll gives to a counter: its total, its damage, or its only number."""
    if not isinstance(roll.result, dict):
        if isinstance(roll.result, int):
            return roll.total
        raise DiceError(f"a number is needed, and this gives {summary(roll)[:40]}")
    numbers = number_fields(roll)
    if len(numbers) != 1 and "damage" not in numbers:
        raise DiceError(f"a number is needed; say which field: {', '.join(numbers or roll.result)}")
    return numbers.get("damage", next(iter(numbers.values())))


def number_fields(roll: Roll) -> dict[str, int]:
    fields = roll.result if isinstance(roll.result, dict) else {}
    return {name: value for name, value in fields.items() if type(value) is int}


def working(roll: Roll) -> str:
    """The breakdown on one line, without what the headline says."""
    if roll.rolls:
        return "; ".join(map(working, roll.rolls)) + f" # {roll.comment}" * bool(roll.comment)
    if roll.verdict:
        return str(roll).replace(f": {roll.verdict}", "", 1)
    if has_total(roll):
        return str(roll)
    before, found, after = str(roll).rpartition(f" -> {result_lines(roll)}")
    return before + after if found else after


def _phrases(roll: Roll) -> list[str]:
    if not isinstance(roll.result, dict):
        return [result_text(roll.result) or "blank"]
    if is_strike(roll.result):
        return strike_phrases(roll.result, roll.by_label)
    fields = sorted(roll.result.items(), key=lambda field: field[0] != "outcome")
    return [_phrase(name.replace("_", " "), value) for name, value in fields]


def _phrase(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"no {name}"
    if isinstance(value, int):
        singular = _PLURAL.sub("", re.sub("ies$", "y", name)) or name
        return f"{value} {singular if abs(value) == 1 else name}"
    text = result_text(value, nested=True)
    return text if name == "outcome" and text else f"{name}: {text}"
