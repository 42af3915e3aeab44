"""A roll's result in words, for the lines under a picture."""

import re
from collections.abc import Sequence

from dicehall.arena.colours import Colour, named_in
from dicehall.dice import DiceError, Roll
from dicehall.dice.formatting import result_text
from dicehall.dice.roll.roll import own_phrases, result_lines

NEUTRAL, WIN, LOSS = (240, 192, 90), (111, 220, 140), (255, 123, 107)
_OTHER_COLOURS = ((108, 182, 255), (196, 155, 255), (244, 150, 196))
_GOOD = re.compile(r"(?i)(?:strong |full )?(?:hit|success)|saved|yes")
_BAD = re.compile(r"(?i)(?:\w+ )?(?:miss|failure)|failed|fumble|botch|no")
_NOUN = re.compile(r"(?i)(?:\w+ )?(?:hit|miss|success|failure|critical|fumble|botch)")
_LONGEST_SHOUT = 32
_PLURAL = re.compile(r"(?<=ss)es$|(?<![isu])s$")


def outcome(roll: Roll) -> str:
    """The total, the words, or the leading field. Several rolls have one each."""
    if roll.rolls:
        return ", ".join(map(outcome, roll.rolls))
    return phrases(roll)[0]


def headline(roll: Roll) -> str:
    """The outcome, in capitals if it is a few words."""
    text = outcome(roll)
    return text.upper() if len(text) <= _LONGEST_SHOUT else text


def other_fields(roll: Roll) -> list[str]:
    return [] if roll.rolls else phrases(roll)[1:]


def summary(roll: Roll) -> str:
    """The whole result on a line: `15`, or `hit, 11 damage`."""
    return "; ".join(map(summary, roll.rolls)) if roll.rolls else ", ".join(phrases(roll))


def label_totals(roll: Roll) -> list[str]:
    """A game's labels that only colour its dice have no totals worth telling."""
    return [
        f"{label} {total}"
        for label, total in roll.by_label.items()
        if has_total(roll) or not (named_in(label) == label.casefold() or own_phrases(roll))
    ]


def has_total(roll: Roll) -> bool:
    return isinstance(roll.result, int) and not isinstance(roll.result, bool)


def amount(roll: Roll) -> int:
    """What a roll gives to a counter: its total, its damage, or its only number."""
    if isinstance(roll.result, dict):
        return number_fields(roll)[amount_field(roll)]
    if isinstance(roll.result, int):
        return roll.total
    raise DiceError(f"a number is needed, and this gives {summary(roll)[:40]}")


def amount_field(roll: Roll) -> str:
    numbers = number_fields(roll)
    if len(numbers) != 1 and "damage" not in numbers:
        raise DiceError(f"a number is needed; say which field: {', '.join(numbers or roll.result)}")
    return "damage" if "damage" in numbers else next(iter(numbers))


def outcome_word(roll: Roll) -> str:
    """What kind of result it is, such as "hit" or "failure". Empty for a bare number."""
    if roll.success is not None:
        return "success" if roll.success else "failure"
    leading = roll.result
    if isinstance(leading, dict):
        leading = leading.get("outcome", next(iter(leading.values())))
    return phrases(roll)[0] if isinstance(leading, str | bool) else ""


def outcome_colours(rolls: Sequence[Roll]) -> list[Colour]:
    """Good news is green and bad news red, and other outcomes differ while colours last."""
    words = list(map(outcome_word, rolls))
    colours = {"": NEUTRAL}
    for word in sorted(
        set(words) - {""}, key=lambda word: (not _usual_colour(word), len(word), word)
    ):
        choices = (*filter(None, [_usual_colour(word)]), NEUTRAL, *_OTHER_COLOURS)
        taken = [colour for other, colour in colours.items() if other]
        colours[word] = min(choices, key=taken.count)
    return [colours[word] for word in words]


def _usual_colour(word: str) -> Colour | None:
    return LOSS if _BAD.fullmatch(word) else WIN if _GOOD.fullmatch(word) else None


def counted(count: int, word: str) -> str:
    """`2 hits`, `3 saved`, or `2 × wolves` for a word that is not known to take an s."""
    if _NOUN.fullmatch(word):
        return (
            f"{count} {word}{('es' if word.lower().endswith(('s', 'h')) else 's') * (count != 1)}"
        )
    return f"{count} {word}" if word.endswith("ed") else f"{count} × {word}"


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


def phrases(roll: Roll) -> list[str]:
    """Each field in words, with the outcome first."""
    if not isinstance(roll.result, dict):
        return [result_text(roll.result) or "blank"]
    if own := own_phrases(roll):
        return list(own)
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
