"""A checked expression, ready to roll."""

from __future__ import annotations

from dicehall.dice.core.extent import Measurer, NotPlainError, measure
from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.core.nodes import Node, Stake
from dicehall.dice.core.value import cached
from dicehall.dice.errors import DiceError
from dicehall.dice.roll.evaluator import Compiler
from dicehall.dice.syntax.printer import Printer
from dicehall.dice.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dicehall.dice.roll.evaluator import Program
    from dicehall.dice.roll.outline import Outline
    from dicehall.dice.roll.rule_program import RuleProgram
    from dicehall.dice.syntax.sheets import Scope, Scoping


class Parsed:
    """A tree within the limits, with its comment, and its stake if the target is one number.

    `rule` is None for plain notation. Two are equal when they roll and print alike.
    `typed` is in `dialect`, and `str()` always in our own notation.
    """

    rule: RuleProgram | None = None
    scope: Scope | None = None
    # The names whose values a dialect pasted into the text.
    variables: frozenset[str] = frozenset()
    # The program that also records every node's value. `trace` compiles it on first use.
    traced_program: Program | None = None

    def __init__(
        self,
        tree: Node,
        stake: Stake | None = None,
        comment: str = "",
        scope: Scoping = None,
        limits: Limits = USUAL,
        typed: str | None = None,
        hints: tuple[str, ...] = (),
        dialect: str = "dicehall",
    ) -> None:
        self.tree = tree
        self.stake = stake
        self.comment = comment
        self.limits = limits
        self.typed = typed
        # A hint may quote what was typed.
        self.hints = hints and tuple(map(printable, hints))
        self.dialect = dialect
        try:
            try:
                self.extent = (measure if limits is USUAL else Measurer(limits).measure)(tree)
            except NotPlainError:
                self._check_rules(scope() if callable(scope) else scope)
        except DiceError as error:
            raise error.within(typed) from None

    def _check_rules(self, scope: Scope | None) -> None:
        from dicehall.dice.core.conversions import as_number
        from dicehall.dice.roll.rule_program import RuleProgram

        self.scope = scope
        self.rule = rule = RuleProgram(self.tree, scope, self.limits)
        self.extent = rule.extent
        self.hints = tuple(dict.fromkeys((*self.hints, *map(printable, rule.hints))))
        if self.stake and rule.texts:
            raise DiceError("several rolls cannot share one stake")
        if self.stake:
            as_number(rule.tree, rule.kinds[0])

    @cached
    def program(self) -> Program:
        """Plain notation as a closure."""
        return Compiler().compile(self.tree)

    @cached
    def outline(self) -> Outline:
        """What the breakdowns of all of a plain expression's rolls have in common."""
        from dicehall.dice.roll.outline import Outline

        return Outline(self.tree)

    @property
    def text(self) -> str:
        """The expression as it was typed, or else as it prints."""
        return (self.typed or "").strip() or str(self)

    def annotated(self, comment: str, hints: tuple[str, ...]) -> Parsed:
        """The same roll with another comment and other hints."""
        copy = object.__new__(Parsed)
        vars(copy).update(vars(self), comment=comment, hints=tuple(map(printable, hints)))
        return copy

    def spelled(self, letter: str = "d") -> str:
        printer, tree = Printer(letter), self.tree
        if self.stake is None:
            text = printer.roll(tree)
        else:
            text = f"({printer.node(tree)})" if tree.is_loose else printer.node(tree)
            text += f" {self.stake}"
        return f"{text} # {self.comment}" if self.comment else text

    def __str__(self) -> str:
        return self.spelled()

    def __repr__(self) -> str:
        return f"<Parsed {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parsed) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts())

    def __reduce__(self) -> tuple[object, ...]:
        # The programs are made of closures, which do not pickle.
        return Parsed, (*self._parts(), self.limits, self.typed, self.hints, self.dialect)

    def _parts(self) -> tuple[Node, Stake | None, str, Scope | None]:
        return self.tree, self.stake, self.comment, self.scope
