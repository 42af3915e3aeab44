"""Running a program: it is parsed, compiled to closures, and called."""

import re
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from dicehall.anydice import nodes
from dicehall.anydice.errors import ProgramError
from dicehall.anydice.machine import Machine
from dicehall.anydice.parser import UnexpectedError, parse
from dicehall.anydice.statements import Compiler, Output
from dicehall.anydice.watch import Watch
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError
from dicehall.dice.core.nodes import Source
from dicehall.dice.core.stack import deep_stack


class Run(NamedTuple):
    outputs: list[Output]
    hints: list[str]


def run(
    source: Source, seconds: float = MAX_SECONDS, values: Iterable[tuple[str, int]] = ()
) -> Run:
    """Raises DiceError for a mistake, and for a program that passes the limits.

    Each of the `values` replaces the first assignment to its variable, or else comes first.
    """
    compiler = Compiler(machine := Machine(Watch(seconds)))
    try:
        with machine.watch.budget, deep_stack():
            compiler.block(reduce(_assigned, values, _parsed(source.text)))()
    except ProgramError as error:
        fault = error
    except (TooCostlyError, OverflowError):
        # A price overflows a float if the work is astronomical.
        limits = f"{seconds:g} second{'s' * (seconds != 1)} and 1 GB"
        fault = ProgramError(
            f"too much to work out: the limits are {limits}; try fewer dice or sides"
        )
    except RecursionError:
        fault = ProgramError("too many calls or operations within one another")
    else:
        return Run(compiler.outputs, _hints(compiler))
    finally:
        machine.release()
    raise source.error(fault.message, compiler.at if fault.at is None else fault.at)


def mentions(source: Source, variable: str) -> bool:
    return bool(re.search(rf"(?<![A-Z_]){re.escape(variable)}(?![A-Z_])", source.text))


def _parsed(text: str) -> nodes.Block:
    try:
        return parse(text)
    except UnexpectedError as fault:
        from dicehall.anydice.advice import explained

        raise explained(fault, text) from None


def _assigned(program: nodes.Block, value: tuple[str, int]) -> nodes.Block:
    name, number = value[0], nodes.Number(0, value[1])
    for place, statement in enumerate(program):
        if isinstance(statement, nodes.Assignment) and statement.name == name:
            return (*program[:place], statement._replace(value=number), *program[place + 1 :])
    return (nodes.Assignment(0, name, number), *program)


def _hints(compiler: Compiler) -> list[str]:
    machine, hints = compiler.machine, []
    if not compiler.outputs:
        hints.append("this program shows nothing; add a line such as output 3d6")
    if machine.was_cut_short:
        hints.append(
            'calls past the "maximum function depth" were cut short, and gave the empty die'
        )
    if machine.has_rounded:
        hints.append("the exact fractions grew too long, and were rounded to 385 decimal places")
    if empty := [name for name, odds in compiler.outputs if not odds.totals]:
        others = f" and {len(empty) - 1:,} more" * (len(empty) > 1)
        hints.append(f'the empty die, which has no results, came out of "{empty[0]}"{others}')
    return hints
