"""`dicehall odds --vary`: the odds at each value of one or two names."""

import re
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product
from math import prod
from typing import Any

from dicehall.chance.odds import Answer
from dicehall.chance.varying import MOST_POINTS, VariedRolls, check_grid, check_used, known_words
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.charts.table import Axis, Tabulation, family
from dicehall.cli.arguments import USAGE_ERROR
from dicehall.cli.messages import complain, report
from dicehall.cli.odds_data import write_json
from dicehall.cli.odds_output import present, present_rolls
from dicehall.cli.progress import progress_bar
from dicehall.cli.sheets import scope_from
from dicehall.cli.spreadsheet import as_text, csv_writer
from dicehall.cli.streams import is_terminal
from dicehall.dice import DiceError
from dicehall.dice.syntax.scanner import Scanner
from dicehall.dice.syntax.words import folded

_INTEGER = r"[-+]?[0-9]{1,18}"
_RANGE = re.compile(rf"({_INTEGER}) *\.\. *({_INTEGER})(?: *: *([0-9]{{1,18}}))?")


Values = dict[str, int | str]


class _Rolls:
    """What is varied. It is checked at the first point."""

    def __init__(self, texts: list[str], options: Namespace, axes: list[Axis]) -> None:
        first = next(_points(axes))
        self._varied = VariedRolls(texts, scope_from(options)(), "--vary", options.dialect)
        self._rolls = self._varied.parsed(first)
        check_used(self._rolls, list(first), "--vary")
        for hint in dict.fromkeys(hint for parsed in self._rolls for hint in parsed.hints):
            complain(f"hint: {hint}")
        self._seconds, self._words = options.seconds, known_words(self._rolls)
        self._has_rolls = any(isinstance(_typed(v), str) for axis in axes for v in axis.values)

    def has_all_columns(self, table: Tabulation) -> bool:
        """Whether no later point can add one, as new words would, or a roll of another kind."""
        words, given = self._words, table.words.values()
        return not self._has_rolls and all(words is not None and words <= seen for seen in given)

    def at(self, point: Values) -> list[tuple[Answer, str]]:
        """Each text's odds and its comment."""
        comments = [parsed.comment for parsed in self._rolls]
        return list(zip(self._varied.answers(point, self._seconds), comments, strict=True))


class _Program:
    """The same for AnyDice, whose variables are in capitals and take numbers here."""

    def __init__(self, options: Namespace, axes: list[Axis]) -> None:
        from dicehall.anydice.interpreter import mentions
        from dicehall.cli.anydice import outputs_of, read_program

        source, said = read_program(options.anydice), set[str]()
        for name, values in axes:
            if not mentions(source, name.upper()):
                raise DiceError(f"--vary has nothing to change: the program has no {name.upper()}")
            if not all(isinstance(_typed(value), int) for value in values):
                raise DiceError("with --anydice, --vary takes whole numbers")
        self._run = partial(outputs_of, source, options.seconds, said)

    def has_all_columns(self, table: Tabulation) -> bool:
        """A later point may have more outputs."""
        return False

    def at(self, point: Values) -> list[tuple[Answer, str]]:
        return [(self._run([(name.upper(), int(v)) for name, v in point.items()]), "")]


def tabulate(texts: list[str], options: Namespace) -> int:
    axes = _axes(options.vary)
    size, point = prod(len(axis.values) for axis in axes), next(_points(axes))
    is_family = bool(options.view or options.style)
    # Rows that come to the terminal show their own progress.
    is_watched = not ((options.json or options.csv) and is_terminal(sys.stdout))
    table = Tabulation(axes)
    rows = _CsvRows(table)

    def each_point(subject: _Rolls | _Program) -> Iterator[list[list[Digest]]]:
        nonlocal point
        with progress_bar("Working out the odds", is_watched) as progress:
            for done, point in enumerate(_points(axes), 1):
                found, rolls = subject.at(point), []
                if is_family or options.json:
                    rolls = [roll for answer, name in found for roll in digests_of(answer, name)]
                if not is_family and (options.plot or not options.json):
                    table.add(list(chain.from_iterable(answer for answer, _ in found)))
                if options.json:
                    write_json(rolls, len(texts) > 1, values=point)
                elif options.csv and not is_family and subject.has_all_columns(table):
                    rows.write_new()
                progress(done / size)
                yield rolls

    try:
        points = each_point(_Rolls(texts, options, axes) if texts else _Program(options, axes))
        if is_family:
            curves = family(axes, points, options.view or "exactly", options.style)
        else:
            deque(points, maxlen=0)
    except DiceError as error:
        where = ", ".join(f"{name}={value}" for name, value in point.items())
        report(error, f"with {where}" if error.position is not None else "")
        return USAGE_ERROR
    if is_family:
        (present if options.json else present_rolls)(curves, options)
        return 0
    present(table, options)
    if options.csv:
        rows.write_new()
    return 0


def _points(axes: Sequence[Axis]) -> Iterator[Values]:
    columns = [[(axis.name, _typed(value)) for value in axis.values] for axis in axes]
    return map(dict, product(*columns))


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
    check_grid([axis.name for axis in axes], [len(axis.values) for axis in axes], "--vary")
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


def _typed(value: str) -> int | str:
    return int(value) if re.fullmatch(_INTEGER, value) else value


class _CsvRows:
    def __init__(self, table: Tabulation) -> None:
        self._table, self._points = table, _points(table.axes)
        self._writer: Any = None
        self._written = 0

    def write_new(self) -> None:
        table = self._table
        if self._writer is None:
            self._writer, self._measures = csv_writer(), table.measures
            rolls = [f"{expression} " * table.is_lettered for expression in table.expressions]
            titles = [rolls[m.roll] + m.title(lettered=False) for m in self._measures]
            self._writer.writerow(map(as_text, [*(a.name for a in table.axes), *titles, "exact"]))
        for place, point in zip(range(self._written, table.size), self._points, strict=False):
            values = [v if isinstance(v, int) else as_text(v) for v in point.values()]
            figures = [table.figure(measure, place) for measure in self._measures]
            self._writer.writerow(
                [*values, *figures, "false" if place in table.sampled else "true"]
            )
        self._written = table.size
        sys.stdout.flush()
