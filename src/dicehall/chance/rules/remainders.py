"""Handing a call only the dice of a pool that have not been counted yet.

A rule that walks a pool, value by value, meets very many throws, but few numbers of dice left. If
nothing reads the pool after a call, the call may take the rest of it as a fresh pool, and is then
remembered for every throw that leaves as many dice. It must not ask about the others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dicehall.chance.budget import TooCostlyError
from dicehall.chance.rules.facts import Unpack
from dicehall.chance.rules.lazy_pool import DiceSource, HandKey, Reading
from dicehall.dice.core.constructs import Compare, Condition, If, Invoke, Let, Lookup
from dicehall.dice.core.conversions import result_places
from dicehall.dice.core.nodes import ARITHMETIC, Node, walk
from dicehall.dice.core.pools import Equal, Within

Slots = frozenset[int]


class CountedAlreadyError(TooCostlyError):
    """A call asked about dice that it was not handed."""


class Remainder(NamedTuple):
    """The key of a source that is the rest of a pool, whose dice show none of the `counted`."""

    faces: tuple[tuple[Any, int], ...]
    dice: int
    is_distinct: bool
    counted: frozenset[Any]


def remainder_of(source: DiceSource) -> DiceSource | None:
    """As things stand with its owner. None unless only separate values have been counted."""
    assert source.owner
    cases = source.cases()
    if type(source.key) is HandKey or len(cases) > 1 or len(cases[0][1]) != 1:
        return None
    [group] = cases[0][1]
    faces, dice = dict(group.faces), group.dice
    counted = set(source.key.counted if type(source.key) is Remainder else ())
    for reading in source.owner.readings:
        if source in reading.pool.sources:
            if not _is_count(reading):
                return None
            passing = set(filter(reading.reader, group.faces))  # type: ignore[arg-type]
            if passing & counted:
                return None
            counted |= passing
            dice -= reading.value
    if not (faces := {value: weight for value, weight in faces.items() if value not in counted}):
        return None
    key = Remainder(tuple(faces.items()), dice, group.is_distinct, frozenset(counted))
    return DiceSource(key, lambda: [(1, [group._replace(faces=faces, dice=dice)])])


def check_handed(reading: Reading) -> None:
    for source in reading.pool.sources:
        if type(source.key) is Remainder and (
            not _is_count(reading) or any(map(reading.reader, source.key.counted))  # type: ignore[arg-type]
        ):
            raise CountedAlreadyError


def _is_count(reading: Reading) -> bool:
    return type(reading.pool) is DiceSource and type(reading.reader) in (Equal, Within)


def read_later(
    node: Node, reads: Callable[[Node], Slots], later: Slots = frozenset()
) -> Iterator[tuple[Invoke, Slots | None]]:
    """Each call with the slots that may be read after it, or None if that could be any."""
    children = list(node.children())
    if isinstance(node, Let):
        # Names in a row are bound together, so what the earlier ones are made of is still in use.
        values = []
        while isinstance(node, Let):
            values.append(node.operands[0])
            node = node.operands[1]
        for place, value in enumerate(values):
            others = [node, *values[:place], *values[place + 1 :]]
            yield from read_later(value, reads, later.union(*map(reads, others)))
        yield from read_later(node, reads, later)
    elif isinstance(node, (Compare, Condition, Unpack, *ARITHMETIC)):
        for child in reversed(children):
            yield from read_later(child, reads, later)
            later |= reads(child)
    elif isinstance(node, If | Lookup):
        for place, child in enumerate(children):
            is_last = place in result_places(node)
            yield from read_later(child, reads, later if is_last else later | reads(node))
    else:
        for part in walk(node):
            if isinstance(part, Invoke):
                yield part, later if part is node else None
