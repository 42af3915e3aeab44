"""The expression tree.

Nodes are named tuples because importing dataclasses would add a quarter to the command's
start-up. No two kinds of node have the same shape, so tuple equality is structural equality.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from dicehall.dice.points import Point

FATE = (-1, 0, 1)

Faces: TypeAlias = range | tuple[int, ...]
Operator: TypeAlias = Literal["*", "/", "/up"]
KeepRule: TypeAlias = Literal["kh", "kl", "dh", "dl"]
# "wild" rolls the whole pool again on the first die's top face; "wild die" only that die.
Explosion: TypeAlias = Literal["", "!", "!!", "!p", "wild", "wild die"]


class Number(NamedTuple):
    value: int
    label: str = ""


class Keep(NamedTuple):
    rule: KeepRule
    amount: int


class Dice(NamedTuple):
    """A pool of like dice. Its fields stand in the order in which they apply."""

    quantity: Node
    faces: Faces
    reroll: tuple[Point, ...] = ()
    reroll_once: tuple[Point, ...] = ()
    floor: int | None = None
    ceiling: int | None = None
    explosion: Explosion = ""
    explode_on: tuple[Point, ...] = ()
    keeps: tuple[Keep, ...] = ()
    successes: tuple[Point, ...] = ()
    failures: tuple[Point, ...] = ()
    label: str = ""

    @property
    def is_wild(self) -> bool:
        return self.explosion in ("wild", "wild die")

    @property
    def is_numbered(self) -> bool:
        """Whether the faces are the usual 1 to N."""
        return isinstance(self.faces, range) and self.faces.start == 1

    @property
    def lowest_face(self) -> int:
        return self.faces[0] if isinstance(self.faces, range) else min(self.faces)

    @property
    def highest_face(self) -> int:
        return self.faces[-1] if isinstance(self.faces, range) else max(self.faces)


class Sum(NamedTuple):
    """Two or more terms; a subtracted one is a Negate."""

    terms: tuple[Node, ...]


class Negate(NamedTuple):
    operand: Node


class Product(NamedTuple):
    """Multiplications and divisions, applied left to right."""

    first: Node
    steps: tuple[tuple[Operator, Node], ...]


class Call(NamedTuple):
    function: Literal["min", "max", "abs"]
    arguments: tuple[Node, ...]


Node: TypeAlias = Number | Dice | Sum | Negate | Product | Call

ONE = Number(1)


class Stake(NamedTuple):
    goal: Literal["over", "under"]
    target: int

    def __str__(self) -> str:
        return f"{'vs' if self.goal == 'over' else '<='} {self.target}"

    def margin(self, total: int) -> int:
        """How far `total` makes the stake; negative on a miss."""
        return total - self.target if self.goal == "over" else self.target - total


def children(node: Node) -> tuple[Node, ...]:
    """A node's operands, in the order in which they roll."""
    match node:
        case Number():
            return ()
        case Dice():
            return (node.quantity,)
        case Sum():
            return node.terms
        case Negate():
            return (node.operand,)
        case Product():
            return (node.first, *(factor for _, factor in node.steps))
        case Call():
            return node.arguments


def walk(node: Node) -> Iterator[Node]:
    """Every node of a tree, parents first."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Dice) for part in walk(node))


def summands(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Sum) else (node,)
