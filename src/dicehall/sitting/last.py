"""`last`: the latest roll as a number, and as a roll that more dice can be added to."""

import re
from contextlib import suppress

from dicehall.arena.result import amount, amount_field, number_fields, summary
from dicehall.dice import DiceError, Parsed, Roll, parse_text
from dicehall.dice.core.constructs import Define, Given, Let, Staked
from dicehall.dice.core.nodes import Node, Stake
from dicehall.dice.core.rewriting import Modified
from dicehall.dice.syntax.printer import notation
from dicehall.sitting.numbers import LiveSheet

LAST = "last"
MENTION = re.compile(r"(?<![\w.])last(?!\w)", re.IGNORECASE)
_LEADING = re.compile(r"last(?:\.(\w++))?+(?=\s*+(?:[-+*/<>]|vs))")


def last_sheet(roll: Roll) -> LiveSheet:
    """`last` is its amount, and `last.damage` a field. Several rolls are added up."""
    parts, values = roll.rolls or [roll], {}
    fields = list(map(number_fields, parts))
    for name in fields[0]:
        values[f"{LAST}.{name}"] = str(sum(each.get(name, 0) for each in fields))
    with suppress(DiceError):
        values[LAST] = str(sum(map(amount, parts)))
    return LiveSheet(tuple(values.items()), "the last roll", False)


def why_no_number(roll: Roll | None) -> str:
    if roll is None:
        return "nothing has been rolled yet, so there is no last"
    if fields := number_fields(roll.rolls[0] if roll.rolls else roll):
        return f"say which part of the last roll: {' or '.join(f'{LAST}.{f}' for f in fields)}"
    return f"the last roll gave {summary(roll)[:40]}, and no number"


def leading_last(typed: Parsed) -> re.Match[str] | None:
    """Whether it is like `last + d4`. The match is in its `notation`, and has the field, if any."""
    if typed.rule is None or typed.rule.texts:
        return None
    text = f"{notation(typed.tree)} {typed.stake or ''}"
    return _LEADING.match(text) if len(MENTION.findall(text)) == 1 else None


def continuation(typed: Parsed, earlier: Parsed, roll: Roll) -> Parsed | None:
    """For `last + d4`, the `earlier` roll with that added. Its own dice are rolled first."""
    if roll.rolls or not (leading := leading_last(typed)):
        return None
    own, rest = f"({notation(_unstaked(earlier.tree))})", notation(typed.tree)[leading.end() :]
    field = f".{leading[1] or amount_field(roll)}" if isinstance(roll.result, dict) else ""
    if field and not _has_stake(typed):
        # In brackets, a `crit` is about the new dice alone.
        parts = {name: f"{LAST}.{name}" for name in roll.result} | {
            field[1:]: f"({LAST}{field}{rest})"
        }
        text = f"let {LAST} = {own}; {', '.join(f'{name}: {part}' for name, part in parts.items())}"
    elif isinstance(typed.tree, Modified) and not _has_stake(typed):
        text = f"let {LAST} = {own}; ({LAST}{rest})"
    else:
        text = own + field + rest
    # The earlier scope, so that a counter or a sheet which has changed since changes no old die.
    return with_stake_of(roll, typed, parse_text(text, earlier.scope or typed.scope))


def with_stake_of(roll: Roll, typed: Parsed, parsed: Parsed) -> Parsed:
    """The stake carries over with the target that it had, unless a new one was `typed`."""
    stake = typed.stake
    if not _has_stake(typed) and roll.goal and roll.target is not None:
        stake = Stake(roll.goal, roll.target)
    return Parsed(parsed.tree, stake, typed.comment or roll.comment, parsed.scope)


def _has_stake(parsed: Parsed) -> bool:
    return parsed.stake is not None or _unstaked(parsed.tree) != parsed.tree


def _unstaked(node: Node) -> Node:
    if isinstance(node, Staked):
        return node.operands[0]
    if isinstance(node, Let | Define | Given | Modified):
        return node.over([*node.operands[:-1], _unstaked(node.operands[-1])])
    return node
