"""A checked expression, ready to roll."""

from __future__ import annotations

from dicehall.dice.evaluator import compile_tree
from dicehall.dice.limits import Survey
from dicehall.dice.printer import notation
from dicehall.dice.tree import Node, Stake


class Parsed:
    """A tree within the limits, with its stake and comment. Two are equal when those three are."""

    __slots__ = ("_text", "comment", "hints", "program", "range", "stake", "tree")

    def __init__(
        self,
        tree: Node,
        stake: Stake | None = None,
        comment: str = "",
        *,
        text: str = "",
        hints: tuple[str, ...] = (),
        positions: dict[int, int] | None = None,
    ) -> None:
        self.range = Survey(tree, positions).range
        self.program = compile_tree(tree)
        self.tree = tree
        self.stake = stake
        self.comment = comment
        self.hints = hints
        self._text = text

    @property
    def text(self) -> str:
        """The expression as it was typed, or else as it prints."""
        return self._text or str(self)

    def ending(self) -> str:
        """The stake and the comment, as they follow the expression."""
        stake = f" {self.stake}" if self.stake else ""
        return f"{stake} # {self.comment}" if self.comment else stake

    def __str__(self) -> str:
        return notation(self.tree) + self.ending()

    def __repr__(self) -> str:
        return f"<Parsed {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parsed) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts())

    def __reduce__(self) -> tuple[object, ...]:
        # The program is made of closures, which do not pickle.
        return Parsed, self._parts(), (None, {"_text": self._text, "hints": self.hints})

    def _parts(self) -> tuple[Node, Stake | None, str]:
        return self.tree, self.stake, self.comment
