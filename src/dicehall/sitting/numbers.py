"""Numbers that change during play, as names that a roll can read."""

from dicehall.dice import Parsed
from dicehall.dice.core.constructs import Definition
from dicehall.dice.core.nodes import Node, Source
from dicehall.dice.syntax.rule_files import Entry, read_value
from dicehall.dice.syntax.sheets import ValueSheet
from dicehall.sitting.table import TableState


class LiveSheet(ValueSheet):
    """Its names may have a dot, as in `mira.hp`, and need no checking."""

    def _entry(self, written: str, value: Node | str) -> Entry:
        source = Source(str(value), self.origin, is_one_line=True)
        definition = Definition(written, (), read_value(source))
        return Entry(definition, source, "", f"def {written} = {value}", self.origin)


def counter_sheets(table: TableState, owner: str = "") -> tuple[LiveSheet, ...]:
    """The `owner`'s counters are known without their name too."""
    values, own = {each.name: str(each.value) for each in table.counters}, f"{owner}."
    values |= {name[len(own) :]: n for name, n in values.items() if name.startswith(own)}
    return (LiveSheet(tuple(values.items()), "counters", False),) if values else ()


def identity(parsed: Parsed) -> object:
    """The same for rolls with the same odds, whatever their stakes or the counters they ignore."""
    if parsed.rule is None or parsed.scope is None:
        return parsed.tree
    read = {function.name for function in parsed.rule.functions}
    live = [each for each in parsed.scope.sheets if isinstance(each, LiveSheet)]
    values = tuple(pair for sheet in live for pair in sheet.values if pair[0] in read)
    return parsed.tree, values, tuple(each for each in parsed.scope.sheets if each not in live)
