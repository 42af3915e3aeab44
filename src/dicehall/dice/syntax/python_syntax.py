"""Reading the library's names and calls, as in `(4*D6).kh(3)`. Nothing is ever evaluated."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.nodes import Node, is_constant
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build, methods
from dicehall.dice.syntax.scanner import Scanner

_LITERALS = {"True": True, "False": False, "None": None}

# Reads one argument that is an expression.
Operand = Callable[[], Node]


def read_name(scanner: Scanner, operand: Operand) -> Node | None:
    """A ready-made die or a constructor call, if one stands here."""
    word = scanner.word()
    if word in methods.CONSTRUCTORS:
        return read_call(scanner, operand, methods.CONSTRUCTORS[word])
    if word in methods.NAMED_DICE and scanner.peek(len(word)) not in ("!", "~"):
        scanner.position += len(word)
        return methods.die(methods.NAMED_DICE[word])
    return None


def read_method(scanner: Scanner, operand: Operand, receiver: Node) -> Node:
    if (name := scanner.word()) not in methods.METHODS:
        known = ", ".join(methods.METHODS)
        raise scanner.error(f"{name[:20]} is not a method of dice; they are {known}")
    return read_call(scanner, operand, methods.METHODS[name], receiver)


def read_call(
    scanner: Scanner, operand: Operand, function: Callable[..., Node], *receiver: Node
) -> Node:
    """From the function's name on."""
    start, name = scanner.position, scanner.word()
    scanner.position += len(name)
    scanner.skip_spaces()
    if not scanner.take("("):
        raise scanner.error(f"{name} needs its arguments in brackets, as in {name}(...)")
    positional: list[object] = []
    named: dict[str, object] = {}
    while _continues(scanner, ")", bool(positional or named)):
        at, key = scanner.position, scanner.word()
        if key.isidentifier() and scanner.after(len(key)) == "=":
            if key in named:
                raise scanner.error(f"{key} is given twice", at)
            scanner.position = scanner.text.index("=", at) + 1
            named[key] = _argument(scanner, operand)
        else:
            positional.append(_argument(scanner, operand))
    try:
        return function(*receiver, *positional, **named)
    except TypeError:
        raise scanner.error(f"{name}() does not take these arguments", start) from None
    except DiceError as error:
        raise scanner.error(error.message, start) from None


def _continues(scanner: Scanner, closer: str, after_item: bool) -> bool:
    scanner.skip_spaces()
    separated = not after_item or scanner.take(",")
    scanner.skip_spaces()
    if scanner.take(closer):
        return False
    if scanner.at_end() or not separated:
        raise scanner.error(f"a comma or a {closer} should follow here")
    return True


def _argument(scanner: Scanner, operand: Operand) -> object:
    scanner.skip_spaces()
    if not scanner.take("["):
        return _item(scanner, operand)
    items: list[object] = []
    while _continues(scanner, "]", bool(items)):
        items.append(_item(scanner, operand))
    return items


def _item(scanner: Scanner, operand: Operand) -> object:
    if (word := scanner.word()) in _LITERALS:
        scanner.position += len(word)
        return _LITERALS[word]
    if quote := scanner.take('"', "'"):
        start, end = scanner.position, scanner.text.find(quote, scanner.position)
        if end < 0:
            raise scanner.error("this quote is never closed", start - 1)
        scanner.position = end + 1
        return scanner.original[start:end]
    node = operand()
    return build.constant(node) if is_constant(node) else node
