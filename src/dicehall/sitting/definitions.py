"""Trying a definition out before it is saved."""

import random
from collections.abc import Collection
from typing import NoReturn

from dicehall.dice import DiceError, Parsed, evaluate, parse_text
from dicehall.dice.core.constructs import Deferred, Function, If, Invoke, Logic, Lookup, Repeat
from dicehall.dice.core.forms import Choice, Each
from dicehall.dice.core.nodes import Node
from dicehall.dice.core.stack import deep_stack
from dicehall.dice.syntax.rule_files import Entry
from dicehall.dice.syntax.sheets import Scope

# What kind of argument it takes is known only when it is called.
_ARGUMENTS = ("2", "2d6", '"a"')


def tried(entry: Entry, scope: Scope) -> str:
    """Why it cannot be rolled until some other name is put right, if so. `scope` has it.

    Raises DiceError if it can never roll.
    """
    needed = sum(each.default is None for each in entry.definition.parameters)
    errors = []
    for argument in _ARGUMENTS if needed else _ARGUMENTS[:1]:
        call = entry.name + f"({', '.join([argument] * needed)})" * bool(needed)
        try:
            parsed = parse_text(call, scope)
        except DiceError as error:
            errors.append(error)
        else:
            if fault := _certain_fault(entry.name, parsed, has_arguments=bool(needed)):
                raise _refusal(entry, fault)
            return ""
    first = errors[0]
    if "calls itself" in first.message:
        raise _refusal(entry, first.message)
    if any(each.message != first.message for each in errors):
        return ""
    if first.file or first.message.startswith("unknown"):
        return str(first) if first.file else first.message
    # Parameters of different kinds, such as a pool and a word, fail every trial alike.
    if needed > 1:
        return first.message
    raise _refusal(entry, first.message)


def _refusal(entry: Entry, fault: str) -> DiceError:
    return DiceError(f"{entry.name} is not saved, since it could never roll: {fault}")


def _certain_fault(name: str, parsed: Parsed, has_arguments: bool) -> str:
    assert parsed.rule is not None
    with deep_stack():
        if _never_returns(parsed.rule.tree, (), set()):
            count = "" if has_arguments else f". To keep count, leave out the def: {name} -= 3"
            return f"it calls itself without end{count}"
    if not has_arguments:
        try:
            evaluate(parsed, _NoDice())
        except _NeedsDiceError:
            pass
        except DiceError as error:
            return error.message
    return ""


def _never_returns(node: Node, calling: Collection[Function], returning: set[Function]) -> bool:
    """Whether every way through the node leads into a call that is already being made."""

    def endless(part: Node) -> bool:
        return _never_returns(part, calling, returning)

    parts = list(node.children())
    if isinstance(node, Deferred):
        return False
    if isinstance(node, If):
        return endless(parts[0]) or all(map(endless, parts[1:]))
    if isinstance(node, Lookup):
        return endless(parts[0]) or all(endless(result) for _, result in node.arms())
    if isinstance(node, Logic | Repeat | Each | Choice):
        return endless(parts[0])
    if isinstance(node, Invoke) and (function := node.function) not in returning:
        if function in calling or _never_returns(function.body, (*calling, function), returning):
            return True
        returning.add(function)
    return any(map(endless, parts))


class _NeedsDiceError(Exception):
    pass


class _NoDice(random.Random):
    """A fault that is met before any die is thrown is met every time."""

    def getrandbits(self, k: int, /) -> NoReturn:
        raise _NeedsDiceError
