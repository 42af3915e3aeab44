"""`dicehall odds --vary`: the odds at each value of one or two names."""

import argparse
import re
from itertools import product
from math import prod
from pathlib import Path

from dicehall.chance.answers import answers
from dicehall.chance.rules.binding import OddsCache
from dicehall.charts.comparison import MOST_ROLLS
from dicehall.charts.digesting import digests_of
from dicehall.charts.table import Axis, Tabulation, TooManyOutcomesError, table_lines
from dicehall.cli.arguments import USAGE_ERROR
from dicehall.cli.messages import complain, report
from dicehall.cli.odds_data import write_json
from dicehall.cli.painting import show, window
from dicehall.cli.progress import progress_bar
from dicehall.cli.spreadsheet import as_text, csv_writer
from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.syntax.sheets import Scope, ValueSheet
from dicehall.dice.syntax.words import folded

MOST_POINTS = 10_000
_INTEGER = r"[-+]?[0-9]{1,18}"
_RANGE = re.compile(rf"({_INTEGER}) *\.\. *({_INTEGER})(?: *: *([0-9]{{1,18}}))?")


def tabulate(
    texts: list[str], options: argparse.Namespace, scope: Scope, picture: Path | None
) -> int:
    axes = _axes(options.vary)
    points = [
        dict(zip([a.name for a in axes], p, strict=True))
        for p in product(*(a.values for a in axes))
    ]
    table, cache = Tabulation(axes), OddsCache()
    # The bar shares the terminal with nothing, so lines of JSON show their own progress.
    with progress_bar("Working out the odds", shown=not options.json) as progress:
        for done, point in enumerate(points):
            within = Scope((ValueSheet(tuple(point.items()), "--vary"), *scope.sheets))
            try:
                expressions = [parse_text(text, within, dialect=options.dialect) for text in texts]
                if not done:
                    _check(expressions, axes)
                rolls = [
                    each
                    for found in answers(expressions, options.seconds, cache, brief=True)
                    for each in digests_of(found)
                ]
                if picture or not options.json:
                    table.add(rolls)
            except DiceError as error:
                where = ", ".join(f"{name}={value}" for name, value in point.items())
                report(error, f"with {where}" if error.position is not None else "")
                return USAGE_ERROR
            except TooManyOutcomesError as error:
                complain(
                    "{} has too many outcomes for a table: the limit is {}; --json has none".format(
                        *error.args
                    )
                )
                return USAGE_ERROR
            if options.json:
                write_json(rolls, len(texts) > 1, values={n: _typed(v) for n, v in point.items()})
            progress((done + 1) / len(points))
    if picture is not None:
        from dicehall.charts.table_plot import plot_table

        picture.write_bytes(plot_table(table, picture.suffix[1:].lower()))
    if options.csv:
        _write_csv(table, points)
    elif not options.json:
        show(table_lines(table, window()[0]))
    return 0


def _axes(flags: list[str]) -> list[Axis]:
    if len(flags) > 2:
        raise DiceError("--vary can be given at most twice")
    axes = []
    for flag in flags:
        name, _, values = Scanner(flag).cased.partition("=")
        if not name.strip() or not values.strip():
            raise DiceError("--vary needs a name and its values, as in ac=10..25 or die=d6,d8")
        listed = [value for item in _items(values) for value in _values(item)]
        axes.append(Axis(folded(name.strip().removeprefix("@")), tuple(dict.fromkeys(listed))))
    if len({axis.name for axis in axes}) < len(axes):
        raise DiceError(f"--vary names {axes[0].name} twice")
    if prod(len(axis.values) for axis in axes) > MOST_POINTS:
        raise DiceError(f"too many points for --vary: the limit is {MOST_POINTS:,}")
    return axes


def _items(text: str) -> list[str]:
    """Split at the commas that no bracket or quote encloses."""
    items, depth, quoted = [""], 0, False
    for char in text:
        quoted ^= char == '"'
        depth += 0 if quoted else (char in "([{") - (char in ")]}")
        if char == "," and not depth and not quoted:
            items.append("")
        else:
            items[-1] += char
    return [item.strip() for item in items if item.strip()] or [text]


def _values(item: str) -> list[str]:
    if not (found := _RANGE.fullmatch(item)):
        return [item]
    first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
    if not step:
        raise DiceError(f"the step in {item} cannot be 0")
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    return list(map(str, values[: MOST_POINTS + 1]))


def _check(expressions: list[Parsed], axes: list[Axis]) -> None:
    rules = [parsed.rule for parsed in expressions if parsed.rule]
    used = {function.name for rule in rules for function in rule.functions}
    used.update(*(parsed.variables for parsed in expressions))
    for name, _ in axes:
        if name not in used:
            raise DiceError(f"--vary has nothing to change: the roll does not use the name {name}")
    if len(expressions) - len(rules) + sum(len(rule.texts) or 1 for rule in rules) > MOST_ROLLS:
        raise DiceError(f"too many rolls to compare: the limit is {MOST_ROLLS}")
    for hint in dict.fromkeys(hint for parsed in expressions for hint in parsed.hints):
        complain(f"hint: {hint}")


def _typed(value: str) -> int | str:
    return int(value) if re.fullmatch(_INTEGER, value) else value


def _write_csv(table: Tabulation, points: list[dict[str, str]]) -> None:
    measures, writer = table.measures, csv_writer()
    rolls = [f"{expression} " * table.is_lettered for expression in table.expressions]
    titles = [as_text(rolls[measure.roll] + measure.title(lettered=False)) for measure in measures]
    writer.writerow([*(as_text(axis.name) for axis in table.axes), *titles, "exact"])
    for place, (point, figures) in enumerate(zip(points, table.points, strict=True)):
        values = [v if isinstance(v, int) else as_text(v) for v in map(_typed, point.values())]
        exact = "false" if place in table.sampled else "true"
        writer.writerow([*values, *(figures.get(measure, 0.0) for measure in measures), exact])
