"""The nodes of plain notation: dice, numbers and arithmetic. Rules add those in `constructs`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from dicehall.dice.core.steps import Explode, Step
from dicehall.dice.core.value import Value, cached
from dicehall.dice.errors import DiceError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, TypeVar

    StepT = TypeVar("StepT", bound=Step)

FATE = (-1, 0, 1)

Faces = range | tuple[int, ...]


class Source(Value):
    """The text of a rule file. A fault in a built-in one is blamed on the call that reached it."""

    text: str
    file: str = ""
    built_in: bool = False
    is_one_line: bool = False

    def error(self, message: str, position: int) -> DiceError:
        start = self.text.rfind("\n", 0, position) + 1
        line = self.text[start:].partition("\n")[0]
        number = self.text.count("\n", 0, start) + 1
        return DiceError(
            message, position - start, line, self.file, None if self.is_one_line else number
        )


class _Placed:
    """Attributes of a node that are not fields, and so are not compared."""

    # Its place in its source, which is None for the text of the roll itself.
    at: int = -1
    source: Source | None = None
    # Its Extent, kept so that a large tree is not measured again as it grows.
    extent: Any = None
    # A term's TermSummary.
    summary: Any = None


class Node(_Placed, Value):
    # A loose node needs brackets as an operand. A comparison needs them at the end of a roll too,
    # where it would read as a stake.
    is_loose = is_comparison = False
    # An `adv` needs them after a `let`, which it would otherwise take in.
    is_modified = False

    def children(self) -> tuple[Node, ...]:
        """Its operands, in the order in which they roll."""
        return ()

    def over(self, children: Iterable[Node]) -> Self:
        """The same node, in the same place, over other operands."""
        return self._over(tuple(children)).placed_like(self)

    def _over(self, children: tuple[Node, ...]) -> Self:
        return self.but()

    def placed_like(self, other: Node) -> Self:
        self.at, self.source = other.at, other.source
        return self

    def rolls_dice(self) -> bool:
        return any([child.rolls_dice() for child in self.children()])  # noqa: C419

    def stands_for(self) -> Node | None:
        """If this only names or labels another node, that node."""
        return None

    def spell(self, write: Callable[..., str]) -> str:
        """A construct's text. `write(node)` gives an operand's, in brackets where it needs them."""
        raise NotImplementedError

    def blamed(self, error: DiceError | str) -> DiceError:
        """The error with this node's place, unless it has a place already."""
        error = DiceError(error) if isinstance(error, str) else error
        if error.position is not None or self.at < 0:
            return error
        if self.source is None:
            return DiceError(error.message, self.at)
        return error if self.source.built_in else self.source.error(error.message, self.at)

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), {"at": self.at}


class Number(Node):
    value: int
    label: str = ""

    def rolls_dice(self) -> bool:
        return False


class Dice(Node):
    """A term: a pool of like dice, and the steps that are done to it in turn.

    `weights`, if there are any, say how often each face comes up. With `words`, the faces are
    indices into them.
    """

    quantity: Node
    faces: Faces
    steps: tuple[Step, ...] = ()
    label: str = ""
    weights: tuple[int, ...] = ()
    words: tuple[str, ...] = ()

    def children(self) -> tuple[Node, ...]:
        return (self.quantity,)

    def _over(self, children: tuple[Node, ...]) -> Self:
        return self.but(quantity=children[0])

    def rolls_dice(self) -> bool:
        return True

    def step(self, kind: type[StepT]) -> StepT | None:
        """Its first step of this kind."""
        for step in self.steps:
            if isinstance(step, kind):
                return step
        return None

    def without(self, *kinds: type[Step]) -> Self:
        return self.but(steps=tuple(step for step in self.steps if not isinstance(step, kinds)))

    @property
    def is_numbered(self) -> bool:
        """Whether the faces are the usual 1 to N."""
        return isinstance(self.faces, range) and self.faces.start == 1

    @cached
    def face_ends(self) -> tuple[int, int]:
        """The lowest face and the highest."""
        faces = self.faces
        return (faces[0], faces[-1]) if isinstance(faces, range) else (min(faces), max(faces))


class Sum(Node):
    """Two or more terms; a subtracted one is a Negate."""

    terms: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.terms

    def _over(self, children: tuple[Node, ...]) -> Self:
        return type(self)(children)


class Negate(Node):
    operand: Node

    def children(self) -> tuple[Node, ...]:
        return (self.operand,)

    def _over(self, children: tuple[Node, ...]) -> Self:
        return type(self)(children[0])


class Product(Node):
    """Factors, each joined to what stands before it by `*`, `/`, or `/up` which rounds up."""

    factors: tuple[Node, ...]
    operators: tuple[str, ...]

    def children(self) -> tuple[Node, ...]:
        return self.factors

    def _over(self, children: tuple[Node, ...]) -> Self:
        return type(self)(children, self.operators)

    def later(self) -> Iterator[tuple[str, Node]]:
        """Each factor after the first, with its operator."""
        return zip(self.operators, self.factors[1:], strict=True)


class Call(Node):
    """`min`, `max` or `abs`."""

    function: str
    arguments: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.arguments

    def _over(self, children: tuple[Node, ...]) -> Self:
        return type(self)(self.function, children)


ONE = Number(1)
ARITHMETIC = (Sum, Negate, Product, Call)


class Stake(Value):
    """`goal` is "over" or "under", and either includes the target."""

    goal: str
    target: int

    def __str__(self) -> str:
        return f"{self.sign} {self.target}"

    @property
    def sign(self) -> str:
        return "vs" if self.goal == "over" else "<="

    def margin(self, total: int) -> int:
        """How far `total` makes the stake; negative on a miss."""
        return total - self.target if self.goal == "over" else self.target - total


def walk(node: Node) -> Iterator[Node]:
    """Every node of a tree, parents first."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children())


def is_constant(node: Node) -> bool:
    """Whether it is arithmetic on numbers alone."""
    if type(node) is Number:
        return True
    if node.extent is not None and node.extent.expected_dice:
        return False
    return all(isinstance(part, (Number, *ARITHMETIC)) for part in walk(node))


def is_plain(node: Node) -> bool:
    """Whether it is arithmetic on numbers and numbered dice, and so uses no rule."""
    return all(
        not part.words if isinstance(part, Dice) else isinstance(part, (Number, *ARITHMETIC))
        for part in walk(node)
    )


def summands(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Sum) else (node,)


def dice_are_independent(dice: Dice) -> bool:
    # `5 * WildDie(6)` is how a pool with one wild die is spelled.
    return all(
        step.is_per_die or (isinstance(step, Explode) and step.wild and dice.quantity == ONE)
        for step in dice.steps
    )
