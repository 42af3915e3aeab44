"""What a random table adds to a tree. Its rows are an ordinary Lookup."""

from __future__ import annotations

from dicehall.dice.core.constructs import (
    Construct,
    Definition,
    Field,
    Identifier,
    Let,
    ValueRef,
    Words,
    Write,
)
from dicehall.dice.core.kinds import Kind
from dicehall.dice.core.nodes import Dice, Node, Number
from dicehall.dice.core.steps import Unique
from dicehall.dice.errors import DiceError

# A table's parameter. It is a keyword, so it hides none of the user's names.
ROW_NUMBER = "roll"


class Table(Definition):
    """Its one parameter is the number that picks a row, and defaults to the table's dice.

    `rows` is a die with a number from each row, weighted by that row's chance.
    """

    rows: Dice

    def signature(self, write: Write) -> str:
        return self.name

    def different_rows(self, count: Node) -> Dice:
        """A row that has come up already is rolled again, as at the table."""
        if isinstance(count, Number) and count.value > (size := len(self.rows.faces)):
            raise DiceError(f"cannot draw {count.value:,} different rows from a table of {size:,}")
        return self.rows.but(quantity=count, steps=(Unique(),))

    def row_call(self, name: str) -> Identifier:
        return Identifier((Identifier((), ROW_NUMBER),), name, ("",), True)


class Mention(Construct):
    """A name in a cell. It is rolled if it is known, and is otherwise the `text` as written."""

    text: str

    def spell(self, write: Write) -> str:
        return write(self.operands[0])


def first_field(checked: Node, kind: Kind) -> tuple[Node, Kind]:
    """Within words, a row is its first column."""
    while isinstance(kind, tuple):
        name, kind = kind[0]
        checked = Field((checked,), name)
    return checked, kind


def whole_row(checked: Node, kind: Kind, slot: int) -> Node:
    """A row as words, with any further columns in brackets. `slot` is free to hold it."""
    if not isinstance(kind, tuple):
        return checked
    cells = tuple(Field((ValueRef((), "row", slot),), name) for name, _ in kind)
    words = Words(cells, ("", " (", *[", "] * (len(cells) - 2), ")"))
    return Let((checked, words), "row", slot)
