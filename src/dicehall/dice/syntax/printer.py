"""A tree as text that parses back to the same tree."""

from __future__ import annotations

from dicehall.dice.core.nodes import FATE, ONE, Call, Dice, Negate, Node, Number, Product, Sum
from dicehall.dice.core.steps import Explode
from dicehall.dice.formatting import quoted
from dicehall.dice.syntax.methods import NAMED_DICE


def notation(node: Node, letter: str = "d") -> str:
    return Printer(letter).node(node)


class Printer:
    """`counted` makes a lone die `1d6`: after a `*`, `d6` and `D6` would say something else."""

    gap = ""
    # `UniformValue(0, 9)` rather than `d{0..9}`.
    prefers_python = True

    def __init__(self, letter: str = "d") -> None:
        self._letter = letter

    def node(self, node: Node, counted: bool = False) -> str:
        if isinstance(node, Number):
            return f"{node.value}{label_text(node.label)}"
        if isinstance(node, Dice):
            return self.dice(node, counted)
        if isinstance(node, Sum):
            return self._sum(node, counted)
        if isinstance(node, Negate):
            return "-" + self._bracketed(node.operand, (Sum, Negate), counted)
        if isinstance(node, Product):
            return self._product(node, counted)
        if isinstance(node, Call):
            arguments = [self._bracketed(argument, (), counted) for argument in node.arguments]
            return f"{node.function}({f',{self.gap}'.join(arguments)})"

        def write(operand: Node, bare: bool = False, alone: bool = False) -> str:
            looser = (Sum, Negate, Product, Dice) if alone else ()
            return (
                self.node(operand, counted) if bare else self._bracketed(operand, looser, counted)
            )

        return node.spell(write)

    def roll(self, node: Node) -> str:
        """A whole roll, at whose end a bare comparison would be a stake."""
        return f"({self.node(node)})" if node.is_comparison else self.node(node)

    def dice(self, dice: Dice, counted: bool) -> str:
        if self._needs_python(dice):
            return self.python_dice(dice) + label_text(dice.label)
        quantity = dice.quantity
        if not isinstance(quantity, Number) or quantity.label:
            written = f"({self.node(quantity, counted)})"
        else:
            written = str(quantity.value) if counted or quantity.value != 1 else ""
        modifiers = "".join([step.spelling() for step in dice.steps])
        return f"{written}{self._letter}{self.faces(dice)}{modifiers}{label_text(dice.label)}"

    def faces(self, dice: Dice) -> str:
        faces = dice.faces
        if isinstance(faces, range):
            return str(len(faces)) if faces.start == 1 else f"{{{faces[0]}..{faces[-1]}}}"
        if faces == FATE and not dice.weights:
            return "F"
        texts = list(map(quoted, dice.words) if dice.words else map(str, faces))
        for place, weight in enumerate(dice.weights):
            texts[place] += f":{weight}" * (weight != 1)
        return f"{{{','.join(texts)}}}"

    def python_dice(self, dice: Dice, times: str = "*") -> str:
        """A term, less its label, in Python syntax."""
        text, calls = _constructor(dice), "".join(s.method_calls() or "" for s in dice.steps)
        if dice.quantity == ONE:
            return text + calls
        if not isinstance(dice.quantity, Number) or dice.quantity.label:
            return f"{text}.times({self._bracketed(dice.quantity, (), False)}){calls}"
        text = f"{dice.quantity.value}{times}{text}"
        return f"({text}){calls}" if calls else text

    def _needs_python(self, dice: Dice) -> bool:
        if isinstance(dice.faces, range) and dice.faces.start != 1:
            return self.prefers_python and has_python_spelling(dice)
        return bool(dice.steps and (explode := dice.step(Explode)) and explode.wild)

    def _sum(self, node: Sum, counted: bool) -> str:
        texts = [self._bracketed(node.terms[0], (), counted)]
        for term in node.terms[1:]:
            part = self._bracketed(term, (), counted)
            texts += ("-", part[1:]) if isinstance(term, Negate) else ("+", part)
        return self.gap.join(texts)

    def _product(self, node: Product, counted: bool) -> str:
        text = self._factor(node.factors[0], counted)
        # The way that the divisions in `text` round, where no bracket yet encloses them.
        open_division = ""
        for operator, factor in node.later():
            if operator != open_division and open_division == "/up":
                text, open_division = f"ceil({text})", ""
            elif operator == "/up" and open_division == "/":
                text = f"({text})"
            if operator != "*":
                open_division = operator
            written = self._factor(factor, counted or operator == "*")
            text += f"{self.gap}{operator[0]}{self.gap}{written}"
        return f"ceil({text})" if open_division == "/up" else text

    def _factor(self, node: Node, counted: bool) -> str:
        if isinstance(node, Dice) and self._needs_python(node) and node.quantity != ONE:
            return f"({self.node(node, counted)})"
        return self._bracketed(node, (Sum, Negate, Product), counted)

    def _bracketed(self, node: Node, looser: tuple[type, ...], counted: bool) -> str:
        text = self.node(node, counted)
        return f"({text})" if node.is_loose or isinstance(node, looser) else text


def has_python_spelling(dice: Dice) -> bool:
    return all(step.method_calls() is not None for step in dice.steps)


def label_text(label: str) -> str:
    return f"[{label}]" if label else ""


def _constructor(dice: Dice) -> str:
    sides = len(dice.faces)
    if (explode := dice.step(Explode)) and explode.wild:
        return f"WildDie({sides}{'' if explode.wild == 'pool' else ', whole_pool=False'})"
    if dice.is_numbered:
        return f"D{sides}" if f"D{sides}" in NAMED_DICE else f"Die({sides})"
    if isinstance(dice.faces, range):
        return "UniformValue({}, {})".format(*dice.face_ends)
    return f"Die({list(dice.faces)})"
