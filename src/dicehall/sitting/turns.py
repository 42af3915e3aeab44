"""The turn order: starting a fight, joining and leaving it, and passing the turn."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import count, islice
from typing import NamedTuple

from dicehall.arena.result import amount
from dicehall.dice import DiceError, Roll
from dicehall.dice.syntax.words import folded, unnumbered
from dicehall.sitting.changes import MOST_COMBATANTS, Change, Revised, checked_name
from dicehall.sitting.counters import sheet_number
from dicehall.sitting.rulebook import Rulebook
from dicehall.sitting.table import HIT_POINTS, Combatant, Counter, TableState, TurnOrder

INITIATIVE = "initiative"
_NO_FIGHT = "there is no fight; start one, as in /init mira, bob, 3x goblin"
_ENTRANT = re.compile(r"\s*+(?:(\d{1,4})\s*+(?:[x×]\s*+)?)?([^\W\d]\w*+)\s*+[:=]?(.*)", re.DOTALL)


class _Entrant(NamedTuple):
    name: str
    is_copy: bool
    roll: str
    hit_points: int | None


def initiative(
    text: str, rulebook: Rulebook, table: TableState, owner: str, players: Collection[str]
) -> Change:
    """With an `owner`, the list may be empty, and then names them.

    Hit points from the host's sheets are hidden, but for those of the `players`.
    """
    if not (text.strip() or owner):
        raise DiceError("say who fights, as in /init mira, bob 17, 3x goblin")
    entrants: list[_Entrant] = []
    for item in _items(text.strip() or owner):
        taken = [each.name for each in entrants]
        entrants += _entrants(item, rulebook, {*taken, *table.order.names}, owner)
        if not entrants[-1].is_copy and entrants[-1].name in taken:
            name = entrants[-1].name
            raise DiceError(f"{name} is named twice; two of a kind are 2x {name}")
        if len(entrants) > MOST_COMBATANTS:
            raise DiceError(f"a fight has at most {MOST_COMBATANTS} combatants")
    secret = set() if owner else {each.name for each in entrants} - {*players}
    parsed = rulebook.parse_own("; ".join(each.roll for each in entrants))
    return Change(partial(_joined, entrants, secret), parsed, [each.name for each in entrants])


def _items(text: str) -> Iterator[str]:
    """Cut at each comma that is outside brackets."""
    depth = start = 0
    for mark in re.finditer(r"[][(){},;]|$", text):
        depth += (mark[0] in ("(", "[", "{")) - (mark[0] in (")", "]", "}"))
        if not mark[0] or (mark[0] in ",;" and depth <= 0):
            if item := text[start : mark.start()].strip():
                yield item
            start = mark.end()


def _entrants(item: str, rulebook: Rulebook, taken: Collection[str], owner: str) -> list[_Entrant]:
    found = _ENTRANT.fullmatch(item)
    if found is None or (found[1] and not int(found[1])):
        raise DiceError(f"'{item[:30]}' should be a name, as in mira, bob 17 or 3x goblin d20+2")
    name, roll = checked_name(found[2]), found[3].strip()
    if not roll or roll[0] in "+-" or roll.lower() in ("adv", "dis"):
        kind = unnumbered(name)
        usual = [f"{name}.{INITIATIVE}", f"{kind}.{INITIATIVE}", *[INITIATIVE] * (name == owner)]
        roll = f"{next(filter(rulebook.defines, usual), 'd20')} {roll}".strip()
    try:
        parsed = rulebook.parse_own(roll)
        if parsed.comment or (parsed.rule and parsed.rule.texts):
            raise DiceError("initiative is one roll, with no comment")
    except DiceError as error:
        raise error if error.file else DiceError(f"{name} {roll[:30]}: {error.message}") from None
    hit_points = sheet_number(f"{name}.{HIT_POINTS}", rulebook)
    if not found[1]:
        return [_Entrant(name, False, roll, hit_points)]
    free = (copy for number in count(1) if (copy := f"{name}{number}") not in taken)
    return [_Entrant(copy, True, roll, hit_points) for copy in islice(free, int(found[1]))]


def _joined(
    entrants: Sequence[_Entrant], secret: Collection[str], table: TableState, roll: Roll | None
) -> Revised:
    assert roll is not None
    order, copies = table.order, {each.name for each in table.order.combatants if each.is_copy}
    new = [
        Combatant(each.name, amount(rolled), each.is_copy or each.name in copies)
        for each, rolled in zip(entrants, roll.rolls or [roll], strict=True)
    ]
    names = {each.name for each in new}
    staying = [each for each in order.combatants if each.name not in names]
    # A tie goes to whoever was there first.
    combatants = sorted([*staying, *new], key=lambda each: -each.initiative)
    joined = TurnOrder(tuple(combatants), 0, max(order.round, 1))
    # Until the turn has been passed, those who come late may still go first.
    if order.current and (order.round, order.turn) != (1, 0):
        joined = joined._replace(turn=joined.names.index(order.current.name))
    table = table.with_counters(
        Counter(f"{each.name}.{HIT_POINTS}", each.hit_points, each.hit_points, each.name in secret)
        for each in entrants
        if each.hit_points is not None and not table.hit_points(each.name)
    )
    listed = ", ".join(
        f"{each.name} {each.initiative}" for each in combatants if each.name in names
    )
    return table._replace(order=joined), [_turn(joined), f"Initiative: {listed}."]


def next_turn(table: TableState) -> Revised:
    order, fallen = table.order, []
    if not order.combatants:
        raise DiceError(_NO_FIGHT)
    for _ in order.combatants:
        rounds, turn = divmod(order.turn + 1, len(order.combatants))
        order = order._replace(turn=turn, round=order.round + rounds)
        combatant = order.combatants[turn]
        left = table.hit_points(combatant.name)
        # A counter that began at 0 tallies damage, and says nothing of what is left.
        if not (combatant.is_copy and left and left.value <= 0 < left.full):
            break
        fallen.append(combatant.name)
    notes = [f"Down, and passed over: {', '.join(fallen)}."] * bool(fallen)
    return table._replace(order=order), [_turn(order), *notes]


def leave(text: str, table: TableState) -> Revised:
    if not table.order.combatants:
        raise DiceError(_NO_FIGHT)
    names = _among(text, table.order.names, "in the turn order")
    table = _without(table, names)
    return table, [f"Out of the fight: {', '.join(names)}.", _turn(table.order)]


def drop(text: str, table: TableState, seen: TableState, owner: str) -> Revised:
    """Of the counters, only those that are `seen` can be named."""
    counters = [each.name for each in seen.counters]
    own = {name.removeprefix(f"{owner}."): name for name in counters}
    known = [*counters, *own, *(name.partition(".")[0] for name in counters), *seen.order.names]
    names = [own.get(name, name) for name in _among(text, known, "a counter or a combatant")]
    gone = {*names, *(each.name for name in names for each in seen.counters_of(name))}
    after = _without(table, names).without_counters(gone)
    turn = [_turn(after.order)] * (after.order.current != table.order.current)
    return after, [f"Dropped {', '.join(names)}.", *turn]


def end(table: TableState) -> Revised:
    if not (rounds := table.order.round):
        raise DiceError(_NO_FIGHT)
    return _without(table, table.order.names), [f"The fight is over, in round {rounds}."]


def _without(table: TableState, names: Collection[str]) -> TableState:
    """If the one whose turn it is goes, the turn passes on."""
    order = table.order
    staying = tuple(each for each in order.combatants if each.name not in names)
    copies = [each.name for each in order.combatants if each.is_copy and each.name in names]
    table = table.without_counters({c.name for name in copies for c in table.counters_of(name)})
    if not staying:
        return table._replace(order=TurnOrder())
    earlier = sum(each.name not in names for each in order.combatants[: order.turn])
    rounds, turn = divmod(earlier, len(staying))
    return table._replace(order=TurnOrder(staying, turn, order.round + rounds))


def _among(text: str, known: Sequence[str], what: str) -> list[str]:
    names = list(dict.fromkeys(map(folded, re.findall(r"[^\s,]+", text))))
    if not names:
        raise DiceError(f"say who or what, as in {known[0]}" if known else f"nothing is {what}")
    for name in names:
        if name not in known:
            nearest = "".join(f"; the nearest is {n}" for n in get_close_matches(name, known, 1))
            raise DiceError(f"{name[:30]} is not {what}{nearest}")
    return names


def _turn(order: TurnOrder) -> str:
    current = order.current
    return f"Round {order.round}: {current.name}'s turn." if current else "The fight is over."
