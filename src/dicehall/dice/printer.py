"""A tree as text that parses back to the same tree."""

from __future__ import annotations

from dicehall.dice.methods import NAMED_DICE
from dicehall.dice.points import Point
from dicehall.dice.tree import FATE, ONE, Call, Dice, Negate, Node, Number, Product, Sum

_EXPLODE_METHODS = {"!": "explode", "!!": "compound", "!p": "penetrate"}


def notation(node: Node, letter: str = "d") -> str:
    return Printer(letter).node(node)


class Printer:
    """`counted` makes a lone die `1d6`: after a `*`, `d6` and `D6` would say something else."""

    gap = ""

    def __init__(self, letter: str = "d") -> None:
        self._letter = letter

    def node(self, node: Node, counted: bool = False) -> str:
        match node:
            case Number():
                return f"{node.value}{_label(node.label)}"
            case Dice():
                return self.dice(node, counted)
            case Negate():
                return "-" + self._bracketed(node.operand, (Sum, Negate), counted)
            case Sum():
                return self._sum(node, counted)
            case Product():
                return self._product(node, counted)
            case Call():
                arguments = [self.node(argument, counted) for argument in node.arguments]
                return f"{node.function}({f',{self.gap}'.join(arguments)})"

    def dice(self, dice: Dice, counted: bool) -> str:
        if _needs_python(dice):
            return self.python_dice(dice) + _label(dice.label)
        if dice.quantity == ONE:
            quantity = "1" if counted else ""
        elif isinstance(dice.quantity, Number) and not dice.quantity.label:
            quantity = str(dice.quantity.value)
        else:
            quantity = f"({self.node(dice.quantity, counted)})"
        return f"{quantity}{self._letter}{_faces(dice)}{_modifiers(dice)}{_label(dice.label)}"

    def python_dice(self, dice: Dice, times: str = "*") -> str:
        """A term, less its label, in Python syntax."""
        text, calls = _constructor(dice), _method_calls(dice)
        if dice.quantity == ONE:
            return text + calls
        if not isinstance(dice.quantity, Number) or dice.quantity.label:
            return f"{text}.times({self.node(dice.quantity)}){calls}"
        text = f"{dice.quantity.value}{times}{text}"
        return f"({text}){calls}" if calls else text

    def _sum(self, node: Sum, counted: bool) -> str:
        text = self.node(node.terms[0], counted)
        for term in node.terms[1:]:
            part = self.node(term, counted)
            sign, part = ("-", part[1:]) if isinstance(term, Negate) else ("+", part)
            text += f"{self.gap}{sign}{self.gap}{part}"
        return text

    def _product(self, node: Product, counted: bool) -> str:
        text = self._factor(node.first, counted)
        # The way that the divisions in `text` round, where no bracket yet encloses them.
        open_division = ""
        for operator, factor in node.steps:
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
        if isinstance(node, Dice) and _needs_python(node) and node.quantity != ONE:
            return f"({self.node(node, counted)})"
        return self._bracketed(node, (Sum, Negate, Product), counted)

    def _bracketed(self, node: Node, looser: tuple[type, ...], counted: bool) -> str:
        text = self.node(node, counted)
        return f"({text})" if isinstance(node, looser) else text


def _needs_python(dice: Dice) -> bool:
    return dice.is_wild or (isinstance(dice.faces, range) and not dice.is_numbered)


def _label(label: str) -> str:
    return f"[{label}]" if label else ""


def _faces(dice: Dice) -> str:
    if dice.is_numbered:
        return str(len(dice.faces))
    return "F" if dice.faces == FATE else f"{{{','.join(map(str, dice.faces))}}}"


def _modifiers(dice: Dice) -> str:
    def each(word: str, points: tuple[Point, ...]) -> str:
        return "".join(f"{word}{point}" for point in points)

    return "".join(
        (
            each("r", dice.reroll),
            each("ro", dice.reroll_once),
            "" if dice.floor is None else f"min{dice.floor}",
            "" if dice.ceiling is None else f"max{dice.ceiling}",
            each(dice.explosion, dice.explode_on) or dice.explosion,
            *(f"{rule}{amount}" for rule, amount in dice.keeps),
            each("cs", dice.successes),
            each("f", dice.failures),
        )
    )


def _constructor(dice: Dice) -> str:
    sides = len(dice.faces)
    if dice.is_wild:
        return f"WildDie({sides}{'' if dice.explosion == 'wild' else ', whole_pool=False'})"
    if dice.is_numbered:
        return f"D{sides}" if f"D{sides}" in NAMED_DICE else f"Die({sides})"
    if isinstance(dice.faces, range):
        return f"UniformValue({dice.lowest_face}, {dice.highest_face})"
    return f"Die({list(dice.faces)})"


def _method_calls(dice: Dice) -> str:
    def faces(points: tuple[Point, ...]) -> str:
        return ", ".join(str(p.value) if p.operator == "=" else f'"{p}"' for p in points)

    calls = []
    if dice.reroll:
        calls.append(f"reroll({faces(dice.reroll)})")
    if dice.reroll_once:
        calls.append(f"reroll({faces(dice.reroll_once)}, once=True)")
    if dice.floor is not None or dice.ceiling is not None:
        calls.append(f"clamp({dice.floor}, {dice.ceiling})")
    if dice.explosion in _EXPLODE_METHODS:
        calls.append(f"{_EXPLODE_METHODS[dice.explosion]}({faces(dice.explode_on)})")
    calls += [f"{rule}({amount})" for rule, amount in dice.keeps]
    if dice.successes:
        failures = f", failures=[{faces(dice.failures)}]" if dice.failures else ""
        calls.append(f"count({faces(dice.successes)}{failures})")
    return "".join(f".{call}" for call in calls)
