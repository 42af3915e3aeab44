"""`--campaign NAME`: the sheets and counters that a game remembers."""

import argparse
from contextlib import closing
from pathlib import Path

from dicehall.cli.messages import complain
from dicehall.dice.syntax.sheets import Sheet
from dicehall.sitting.memory import Memory
from dicehall.sitting.numbers import counter_sheets
from dicehall.sitting.rulebook import absolute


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
