"""The operands that rules add: names and calls, fields read, computed terms, and braces."""

from __future__ import annotations

from dicehall.dice.core.constructs import (
    Computed,
    Condition,
    Field,
    Identifier,
    Labelled,
    Lookup,
    Operation,
    Words,
)
from dicehall.dice.core.nodes import ONE, Dice, Node, Number, is_constant
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build, hints, methods
from dicehall.dice.syntax.grammar import Grammar, placed
from dicehall.dice.syntax.rule_terms import RuleTermReader, TermTemplate
from dicehall.dice.syntax.terms import KEEP_WORDS
from dicehall.dice.syntax.words import (
    folded,
    name_fault,
    reads_as_die,
)


class OperandGrammar(Grammar):
    # Where the last name ended, since nothing adds to a name by standing beside it.
    _name_end = -1

    def _new_name(self) -> str:
        scanner = self.scanner
        scanner.skip_spaces()
        scanner.take("@")
        word = scanner.word()
        if fault := name_fault(folded(word)):
            raise scanner.error(fault)
        scanner.position += len(word)
        return folded(word)

    def _labelled_by(self, mark: str) -> str:
        """The name that stands here before a `:` or an `=`, consuming both; else ''."""
        scanner = self.scanner
        scanner.skip_spaces()
        start, word = scanner.position, scanner.word()
        scanner.position += len(word)
        if (
            word
            and not word[0].isdigit()
            and scanner.skip_spaces() == mark
            and not scanner.sees("==")
        ):
            scanner.position += 1
            return folded(word)
        scanner.position = start
        return ""

    def starts_faces(self, ahead: int = 0) -> bool:
        scanner = self.scanner
        if scanner.peek(ahead) not in ("d", "w"):
            return False
        if scanner.peek(ahead + 1) != "f":
            return scanner.peek(ahead + 1) == "(" or super().starts_faces(ahead)
        scanner.position += ahead
        word = scanner.word().lower()
        scanner.position -= ahead
        return reads_as_die(word)

    def starts_term(self, after: int) -> bool:
        # In a file, a stray line must not add itself to the definition above it.
        is_new_line = "\n" in self.scanner.original[after : self.scanner.position]
        return after != self._name_end and not is_new_line and super().starts_term(after)

    def _name(self) -> Node:
        scanner = self.scanner
        name, end = self._new_name(), scanner.position
        if scanner.skip_spaces() != "(":
            scanner.position = end
            return Identifier((), name)
        opened = scanner.position
        scanner.position += 1
        keywords, arguments = [], []
        while scanner.skip_spaces() != ")":
            keywords.append(self._labelled_by("="))
            arguments.append(self.nested(commas_add=False))
            if not scanner.take(","):
                break
        self.close(")", opened)
        return Identifier(tuple(arguments), name, tuple(keywords), True)

    def member(self, node: Node) -> Node | None:
        scanner = self.scanner
        start = scanner.position
        scanner.position += 1
        word = scanner.word()
        scanner.position += len(word)
        is_field = word and not word[0].isdigit() and not word.startswith("__")
        if is_field and not isinstance(node, Dice | Number) and scanner.peek() != "(":
            self._name_end = scanner.position
            return placed(start + 1, Field((node,), folded(word)))
        scanner.position = start
        return super().member(node)

    def term(self, quantity: Node, start: int) -> Node:
        scanner = self.scanner
        pieces, numbers, piece_start = [], [], scanner.position

        def blank() -> None:
            nonlocal piece_start
            pieces.append(scanner.original[piece_start : scanner.position])
            numbers.append(self.bracketed())
            piece_start = scanner.position

        reader = RuleTermReader(scanner, blank, lambda: self.nested(commas_add=True))
        dice = reader.read(quantity, start)
        if reader.rolled_faces:
            return _table(dice, reader.rolled_faces, is_fixed=not numbers, at=start)
        if numbers:
            pieces.append(scanner.original[piece_start : scanner.position])
            template = TermTemplate(("d" + pieces[0][1:], *pieces[1:]))
            if not all(map(is_constant, numbers)):
                return Computed((quantity, *numbers), template)
            try:
                dice = template.fill(tuple(map(build.constant, numbers))).but(quantity=quantity)
            except DiceError as error:
                raise DiceError(error.message) from None
        if dice.steps and not dice.words:
            self.hints += hints.for_term(dice, scanner.since(start), reader.kept_first)
        return dice

    def braces(self, start: int) -> Node:
        node = placed(start, Operation(self.arguments("}"), "{}"))
        self.notation_dice += 1
        return self._pool_modifiers(node, start)

    def _pool_modifiers(self, node: Node, start: int) -> Node:
        scanner = self.scanner
        while word := scanner.take(*KEEP_WORDS):
            amount = self._modifier_number() or Number(1)
            node = placed(start, Operation((node, amount), KEEP_WORDS[word]))
        checks: list[Node] = []
        while word := scanner.take("cs", *("f",) * bool(checks)):
            operator = scanner.comparison()
            if (number := self._modifier_number()) is None:
                raise scanner.error(f"say which totals, as in {scanner.since(start)}>=5")
            checks.append(Condition((number,), operator if operator.strip("=") else "=="))
            if word == "f":
                return Operation((node, *checks), "csf")
        return Operation((node, *checks), "cs") if checks else node

    def _modifier_number(self) -> Node | None:
        if self.scanner.sees("("):
            return self.bracketed()
        value = self.scanner.number()
        return None if value is None else Number(value)

    def labelled(self, node: Node, text: str) -> Node:
        if isinstance(node, Dice | Number) and not node.label:
            return methods.label(node, text)
        return Labelled((node,), methods.words(text, "a label"))


def _table(die: Dice, rolled_faces: dict[str, Words], is_fixed: bool, at: int) -> Node:
    """A die with rolls in its words is a lookup on the face that comes up."""
    if die.quantity != ONE or not is_fixed:
        raise DiceError(
            "only a single, fixed die can have rolls in its words; use repeat or lookup"
        )
    arms: list[Node] = []
    for face in dict.fromkeys(die.words):
        key = Words((), (face,))
        arms += (Condition((key,), "=="), rolled_faces.get(face, key))
    return Lookup((placed(at, die), *arms))
