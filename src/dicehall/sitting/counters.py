"""Lines that keep count, such as `hp = 48` and `gob1, gob2 -= 2d6`."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from dicehall.arena.result import amount
from dicehall.dice import DiceError, Roll, evaluate
from dicehall.sitting.changes import Change, Revised, checked_name
from dicehall.sitting.last import MENTION
from dicehall.sitting.lines import TARGET
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.table import HIT_POINTS, Counter, TableState


class _Target(NamedTuple):
    name: str
    start: int | None
    """A sheet's number for it."""


def change(
    found: re.Match[str], rulebook: Rulebook, table: TableState, owner: str, hide: bool
) -> Change:
    """With an `owner`, a new bare name is theirs: `hp` becomes `mira.hp`."""
    line = found.string
    sign = {"": 0, "+": 1}.get(found[2], -1)
    names = dict.fromkeys(
        checked_name(n) for run in re.findall(TARGET, found[1]) for n in _run(run)
    )
    targets = [_target(name, rulebook, table, owner, sign) for name in names]
    if not line[found.end() :].strip():
        raise DiceError(f"a number or a roll should follow {found[2]}=", len(line), line)
    parsed, last = rulebook.parse_within(line, found.end()), rulebook.last
    assigned = partial(_assigned, targets, sign, hide)
    text = line[found.end() :]
    reads_last = MENTION.search(text.partition("#")[0]) and rulebook.has_last
    if reads_last and last and last.rolls and len(targets) > 1:
        # Each counter has its own row of the last roll, not their sum.
        rows = [evaluate(rulebook.parse(text, row), Random(0)) for row in last.rolls]
        if any(row.terms for row in rows):
            raise DiceError("the rows of the last roll can be shared out, but not with more dice")
        return Change(lambda table, _: assigned(table, rows))
    secret = any(each.hidden and each.name == t.name for each in table.counters for t in targets)
    return Change(lambda table, roll: assigned(table, _parts(roll)), parsed, is_secret=secret)


def _parts(roll: Roll | None) -> Sequence[Roll]:
    assert roll is not None
    return roll.rolls or [roll]


def _run(written: str) -> list[str]:
    if not (run := re.fullmatch(r"(.*?)(\d{1,3})\.\.(\d+)", written)):
        return [written]
    if int(run[2]) > int(run[3]):
        raise DiceError(f"{written} runs backwards")
    return [f"{run[1]}{number}" for number in range(int(run[2]), int(run[3]) + 1)]


def sheet_number(name: str, rulebook: Rulebook) -> int | None:
    """`goblin2.hp` has the number of `goblin.hp`."""
    number = rulebook.number(name)
    return rulebook.number(re.sub(r"_?\d+\.", ".", name)) if number is None else number


def _target(name: str, rulebook: Rulebook, table: TableState, owner: str, sign: int) -> _Target:
    own = f"{owner}.{name}" if owner and "." not in name else name
    if counter := table.counter(own) or table.hit_points(name):
        return _Target(counter.name, None)
    copies = [each for each in table.order.names if re.fullmatch(rf"{re.escape(name)}\d+", each)]
    if copies and name not in table.order.names:
        raise DiceError(f"say which {name}, as in {copies[0]}, or {name}1..{len(copies)} for all")
    if (start := sheet_number(name, rulebook)) is not None:
        return _Target(own, start)
    if rulebook.defines(name):
        if sign:
            raise DiceError(f"{name} is a roll, not a number to start from; first set {name} = 7")
    elif (start := sheet_number(f"{name}.{HIT_POINTS}", rulebook)) is not None:
        return _Target(f"{name}.{HIT_POINTS}", start)
    return _Target(name if name in table.order.names else own, None)


def _assigned(
    targets: list[_Target], sign: int, hide: bool, table: TableState, rolls: Sequence[Roll]
) -> Revised:
    counters, notes = [], []
    for target, number in zip(targets, _amounts(rolls, len(targets)), strict=True):
        # A guest's `ogre` must not become a second counter beside a hidden `ogre.hp`.
        start, known = target.start or 0, table.hit_points(target.name)
        was = known or Counter(target.name, start, start)
        value = was.value + sign * number if sign else number
        full = was.full if sign else max(was.full, value)
        counters.append(Counter(was.name, value, full, was.hidden or hide))
        if known or target.start is not None:
            notes.append(f"{target.name}: {was.value} → {value}.")
        else:
            notes.append(f"{target.name} is {f'new: 0 → {value}' if sign else value}.")
    return table.with_counters(counters), notes


def _amounts(rolls: Sequence[Roll], targets: int) -> list[int]:
    """Several rolls go one to each name, or all to a single name."""
    amounts = list(map(amount, rolls))
    if targets == 1:
        return [sum(amounts)]
    if len(amounts) not in (1, targets):
        raise DiceError(f"{len(amounts)} rolls cannot be shared among {targets} counters")
    return amounts * (targets // len(amounts))
