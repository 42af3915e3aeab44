"""The syntax tree of a program. `at` is the index in its text that an error points to."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

# A function's words, with `ARGUMENT` in the place of each parameter.
Signature: TypeAlias = tuple[str, ...]
ARGUMENT = "?"


class Number(NamedTuple):
    at: int
    value: int


class Variable(NamedTuple):
    at: int
    name: str


class Unary(NamedTuple):
    at: int
    operator: str
    operand: Expression


class Binary(NamedTuple):
    at: int
    operator: str
    left: Expression
    right: Expression


class Element(NamedTuple):
    """`first..last:repeats` in a sequence."""

    at: int
    first: Expression
    last: Expression | None
    repeats: Expression | None


class Sequence(NamedTuple):
    at: int
    elements: tuple[Element, ...]


class Call(NamedTuple):
    at: int
    signature: Signature
    arguments: tuple[Expression, ...]
    # As they were written, for advice.
    text: str
    argument_texts: tuple[str, ...]


class Text(NamedTuple):
    at: int
    text: str


Expression: TypeAlias = Number | Variable | Unary | Binary | Sequence | Call


class Assignment(NamedTuple):
    at: int
    name: str
    value: Expression


class If(NamedTuple):
    at: int
    condition: Expression
    then: Block
    otherwise: Block


class Loop(NamedTuple):
    at: int
    name: str
    over: Expression
    body: Block


class Result(NamedTuple):
    at: int
    value: Expression


class Definition(NamedTuple):
    """`types` has n, s, d or ? for each of `parameters`."""

    at: int
    signature: Signature
    parameters: tuple[str, ...]
    types: str
    body: Block


class Output(NamedTuple):
    at: int
    value: Expression
    name: Text | None


class Setting(NamedTuple):
    at: int
    name: str
    value: Expression | Text


Statement: TypeAlias = Assignment | If | Loop | Result | Definition | Output | Setting
Block: TypeAlias = tuple[Statement, ...]


def operands(node: Expression) -> tuple[Expression, ...]:
    match node:
        case Unary():
            return (node.operand,)
        case Binary():
            return node.left, node.right
        case Sequence():
            parts = [
                part for each in node.elements for part in (each.first, each.last, each.repeats)
            ]
            return tuple([part for part in parts if part is not None])
        case Call():
            return node.arguments
    return ()
