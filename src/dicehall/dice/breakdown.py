"""A Roll on one line: `4d6dl1 (6, 4, [1], 3) + 2 = 15 vs 14: success by 1`."""

from __future__ import annotations

from dicehall.dice.parsed import Parsed
from dicehall.dice.pool import Entry, Log
from dicehall.dice.printer import Printer
from dicehall.dice.record import Roll, Term, chains
from dicehall.dice.tree import Dice

CAPPED = "explosions stopped at their cap"


def breakdown(roll: Roll, parsed: Parsed, log: Log) -> str:
    line = f"{_Annotator(roll, log).node(parsed.tree)} = {roll.total}"
    if parsed.stake:
        line += f" {parsed.stake}: {roll.verdict}"
    notes = [f"wild die: {term.wild}" for term in roll.terms if term.wild]
    notes += [CAPPED] if roll.capped else []
    if notes:
        line += f" ({'; '.join(notes)})"
    return f"{line} # {parsed.comment}" if parsed.comment else line


class _Annotator(Printer):
    """Prints each dice term with its dice. Terms print in the order in which they rolled."""

    gap = " "

    def __init__(self, roll: Roll, log: Log) -> None:
        super().__init__()
        self._rolled = zip(roll.terms, log, strict=True)

    def dice(self, dice: Dice, counted: bool) -> str:
        written = super().dice(dice, counted)
        return f"{written} ({', '.join(_dice_texts(*next(self._rolled)))})"


def _dice_texts(term: Term, entry: Entry) -> list[str]:
    pool, _, values, story = entry
    dice, rules = pool.dice, pool.rules
    causes = set(story.causes.values()) if story else set()

    def draw_text(place: int) -> str:
        if story is None:
            return str(values[place])
        face = story.natural[place]
        text = "r".join(map(str, [*story.rerolled.get(place, ()), face]))
        if rules.bound(face) != face:
            text += f"->{rules.bound(face)}"
        if place in causes:
            text += "!"
        return text + "-1" if dice.explosion == "!p" and place in story.causes else text

    texts = []
    for die, places in zip(term.dice, chains(dice, values, story), strict=True):
        text = "+".join(map(draw_text, places))
        if not die.kept:
            text = f"[{text}]"
        elif dice.successes:
            text += {1: "*", 0: "", -1: "f"}[rules.score(die.value)]
        texts.append(text)
    return texts
