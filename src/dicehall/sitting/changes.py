"""A change to the table: read from a line first, and applied to the latest state afterwards."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dicehall.dice import DiceError, Parsed, Roll
from dicehall.dice.syntax.words import folded, name_fault
from dicehall.sitting.table import Counter, TableState

MOST_COUNTERS = 200
MOST_COMBATANTS = 100
LONGEST_NAME = 40
LARGEST = 10**15

Revised = tuple[TableState, list[str]]
"""The new state, and what to say of it."""


class Change(NamedTuple):
    apply: Callable[[TableState, Roll | None], Revised]
    """Is given the roll of `parsed`. It raises DiceError, or has no effect but its result."""
    parsed: Parsed | None = None
    titles: Sequence[str] = ()
    is_secret: bool = False
    """Its roll would tell of a hidden counter."""


def checked_name(written: str) -> str:
    name = folded(written)
    if len(name) > LONGEST_NAME:
        raise DiceError(f"a name here has at most {LONGEST_NAME} characters")
    for part in name.split("."):
        if fault := name_fault(part):
            raise DiceError(fault)
    return name


def within_limits(table: TableState) -> TableState:
    if len(table.counters) > MOST_COUNTERS:
        raise DiceError(f"a table has at most {MOST_COUNTERS} counters; /drop removes one")
    if len(table.order.combatants) > MOST_COMBATANTS:
        raise DiceError(f"a fight has at most {MOST_COMBATANTS} combatants")
    for counter in table.counters:
        if abs(counter.value) > LARGEST:
            raise DiceError(f"{counter.name} would pass {LARGEST:,}, the most for a counter")
    return table


def differences(before: TableState, after: TableState) -> list[Counter]:
    """The counters, of either state, that the other does not have just so."""
    same = set(before.counters) & set(after.counters)
    return [each for each in (*before.counters, *after.counters) if each not in same]


def undone(now: TableState, before: TableState, after: TableState) -> Revised:
    """Take back the step from `before` to `after`, and leave what others have done since."""
    notes = []
    for name in dict.fromkeys(each.name for each in differences(before, after)):
        was, became, current = (table.counter(name) for table in (before, after, now))
        if current == became:
            now = now.with_counters([was]) if was else now.without_counters([name])
        elif became and current:
            start = was.value if was else became.full
            was = current._replace(value=current.value - became.value + start)
            now = now.with_counters([was])
        else:
            notes.append(f"{name} has changed since, and stays.")
            continue
        notes.append(f"{name} is {was.reading} again." if was else f"{name} is gone.")
    if before.order != after.order:
        if now.order != after.order:
            return now, ["The turn order has changed since, and stays.", *notes]
        current_turn = before.order.current
        turn = f"It is {current_turn.name}'s turn." if current_turn else "There is no fight."
        now, notes = now._replace(order=before.order), [turn, *notes]
    return now, notes
