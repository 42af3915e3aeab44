"""`--campaign NAME`: the sheets and counters that a game remembers."""

import argparse
import json
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from dicehall.cli.messages import complain
from dicehall.dice import DiceError, Roll
from dicehall.dice.seeds import Seed
from dicehall.dice.syntax.sheets import Sheet
from dicehall.dice.text import printable
from dicehall.sitting.memory import Memory
from dicehall.sitting.numbers import counter_sheets
from dicehall.sitting.outcomes import Changed, Rolled
from dicehall.sitting.rulebook import Rulebook, absolute
from dicehall.sitting.sitting import Sitting
from dicehall.sitting.table import TableState


def remembered(options: argparse.Namespace) -> tuple[tuple[Sheet, ...], list[str]]:
    """The counters, and the paths of the sheets with those of `--sheet` last.

    A command that can log, and was not told not to, remembers these too.
    """
    given = list(map(absolute, options.sheet))
    with closing(Memory(options.campaign, logged=not getattr(options, "no_log", True))) as memory:
        earlier = [path for path in memory.sheets() if path not in given]
        if found := [path for path in given if Path(path).exists()]:
            memory.change_sheets(found)
        counters = counter_sheets(memory.table())
    for path in (missing := [path for path in earlier if not Path(path).exists()]):
        complain(f"this campaign's sheet {path} is missing; /unload forgets it")
    return counters, [*(path for path in earlier if path not in missing), *given]


def enter(
    line: str, options: argparse.Namespace, seed: Seed | None, show: Callable[[Roll], str]
) -> Roll | None:
    """Do what the arena would with a line, and print what comes of it. Returns its roll."""
    rulebook, roll = Rulebook(options.scope(), options.dialect), None
    with closing(Memory(options.campaign, logged=not options.no_log, strict=True)) as memory:
        seat = Sitting(seed, memory).join(rulebook)
        with suppress(DiceError):
            latest = memory.read(lambda log: log.roll(log.last_number()))
            rulebook.last = memory.roll_of(latest) if latest else None
        outcomes = seat.enter(line)
    for outcome in outcomes:
        if isinstance(outcome, Rolled):
            roll = outcome.roll
            for hint in roll.hints:
                complain(f"hint: {hint}")
            print(show(roll))
        elif options.json:
            table = _as_data(outcome.table) if isinstance(outcome, Changed) else {}
            print(json.dumps({"notes": outcome.notes, **table}))
        else:
            print(*map(printable, outcome.notes), sep="\n")
    return roll


def _as_data(table: TableState) -> dict[str, object]:
    order = table.order
    return {
        "counters": {each.name: each.value for each in table.counters},
        "initiative": {each.name: each.initiative for each in order.combatants},
        "round": order.round,
        "turn": order.current and order.current.name,
    }
