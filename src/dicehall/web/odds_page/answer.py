"""From the editor's text to its charts as JSON. All of this runs in a worker process."""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from dicehall.anydice.interpreter import run
from dicehall.chance.answers import answers
from dicehall.chance.odds import Answer
from dicehall.charts.curves import Chart, Series, charts_of
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.charts.report import stake_line
from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.core.nodes import Source
from dicehall.dice.syntax.sheets import Scope, TextSheet, ValueSheet
from dicehall.dice.syntax.words import name_fault
from dicehall.web.odds_page.messages import MOST_SERIES, MOST_SLIDERS, USUAL_VALUE, Question
from dicehall.web.odds_page.statements import Roll, read_program

_MOST_ROWS = 500
_MOST_POINTS = 24_000
"""Of all the series together, which keeps an answer under about 2 MB."""
_LONGEST_NAME = 200
_UNKNOWN = re.compile(r"unknown name '(\w+)'")
_TOO_MANY = f"only the first {MOST_SERIES} series are drawn"


def answer(question: Question, scope: Scope, seconds: float) -> bytes:
    found = _Findings(question.text)
    try:
        if question.language == "anydice":
            outputs, hints = run(Source(question.text), seconds)
            found.hints += hints
            found.add(digests_of(list(outputs[: MOST_SERIES + 1])))
            empty = [name for name, odds in outputs if not odds.totals]
            found.hints += [f"{name} is the empty die, and has no results" for name in empty[:5]]
        else:
            _Rolls(question, scope, found).work_out(seconds)
    except DiceError as error:
        found.fault(error)
    return json.dumps({"type": "answer", "id": question.id} | found.data()).encode()


class _Findings:
    def __init__(self, text: str) -> None:
        self._text = text
        self.hints: list[str] = []
        self.free: list[str] = []
        self._faults: dict[int | None, str] = {}
        """By their place in the text."""
        self._rolls: list[list[Digest]] = []
        self._lines: list[int | None] = []

    def add(self, rolls: Iterable[list[Digest]], roll: Roll | None = None) -> None:
        line = None if roll is None else self._text.count("\n", 0, roll.statement.start)
        room = MOST_SERIES - sum(map(len, self._rolls))
        for fields in rolls:
            if (room := room - len(fields)) < 0:
                self.hints.append(_TOO_MANY)
                return
            self._rolls.append(fields)
            self._lines.append(line)

    def fault(self, error: DiceError, roll: Roll | None = None, when: str = "") -> None:
        message, place = error.message, roll.statement.start if roll else None
        if error.file:
            message = str(error)
        elif error.line:
            above = self._text.split("\n")[: error.line - 1]
            place = sum(len(line) + 1 for line in above) + (error.position or 0)
        elif roll:
            place = roll.place(error.position or 0)
        self._faults.setdefault(place, when + message)

    def data(self) -> dict[str, object]:
        rows = min(_MOST_ROWS, _MOST_POINTS // max(1, sum(map(len, self._rolls))))
        return {
            "charts": [self._chart(chart) for chart in charts_of(self._rolls, rows)],
            "lines": self._lines,
            "free": self.free,
            "faults": [{"at": at, "message": message} for at, message in self._faults.items()],
            "hints": list(dict.fromkeys(self.hints)),
        }

    def _chart(self, chart: Chart) -> dict[str, object]:
        return {
            "field": chart.field,
            "rows": [row._asdict() for row in chart.rows],
            "note": chart.note,
            "series": [self._series(series, chart.field) for series in chart.series],
        }

    def _series(self, series: Series, field: str) -> dict[str, Any]:
        digest = next(each for each in self._rolls[series.roll] if each.field == field)
        goal, stake, summary = stake_line(digest), digest.stake, series.summary
        return series._asdict() | {
            "name": series.name[:_LONGEST_NAME],
            # As text, since a JavaScript number would round a large total.
            "summary": summary and {k: v if v is None else str(v) for k, v in _items(summary)},
            "notes": [note for note in series.notes if note != goal],
            "goal": goal.partition(":")[0],
            "stake": stake and {"target": stake.target, "is_over": stake.goal == "over"},
        }


def _items(record: Any) -> Iterable[tuple[str, object]]:
    return zip(record._fields, record, strict=True)


class _Case(NamedTuple):
    """A roll at one value of the family's name. It is not `parsed` if it has a fault."""

    roll: Roll
    setting: str
    parsed: Parsed | None


class _Rolls:
    """A line with a fault is left out, and the others are still drawn."""

    def __init__(self, question: Question, scope: Scope, found: _Findings) -> None:
        self._family, self._values, self._found = question.family, dict(question.values), found
        self._program = read_program(question.text)
        sheet = TextSheet(self._program.definitions)
        dict(sheet.entries())  # A fault in a `def` is shown even if nothing calls it.
        self._sheets = (sheet, *scope.sheets)
        self._has_only_definitions = bool(sheet.entries()) and not self._program.rolls

    def work_out(self, seconds: float) -> None:
        found, cases = self._found, list[_Case]()
        if self._has_only_definitions:
            found.hints.append("a def only names a roll: to draw it, call it on a line of its own")
        for roll in self._program.rolls:
            if len(cases) <= MOST_SERIES:
                cases += self._cases(roll)
        cases = cases[: MOST_SERIES + 1]
        results = self._answers(cases, seconds)
        for case in cases:
            result = results.get(case, [])
            # A faulty line keeps its colour, so that the others do not change as it is typed.
            found.add(self._named(case, result) if result else [[]], case.roll)

    def _cases(self, roll: Roll) -> list[_Case]:
        values: dict[str, int] = {}
        first = self._case(roll, values)
        if not (self._family and self._family[0] in values):
            return [first]
        name, low, high = self._family
        span = range(low, min(high, low + MOST_SERIES) + 1)
        return [self._case(roll, values | {name: value}, f"{name} = {value}") for value in span]

    def _case(self, roll: Roll, values: dict[str, int], setting: str = "") -> _Case:
        """Adds the roll's free names to `values`."""
        while True:
            given = ValueSheet(tuple((name, str(v)) for name, v in values.items()), "slider")
            try:
                # Past the parser's cache, which would keep every text that was ever typed.
                parsed = parse_text.__wrapped__(roll.text, Scope((given, *self._sheets)))
            except DiceError as error:
                if (name := self._free_name(error)) and name not in values:
                    is_family = self._family and self._family[0] == name
                    usual = self._family[1] if self._family and is_family else USUAL_VALUE
                    values[name] = usual if is_family else self._values.get(name, usual)
                    continue
                self._found.fault(error, roll, setting and f"with {setting}, ")
                return _Case(roll, setting, None)
            self._found.hints += parsed.hints
            return _Case(roll, setting, parsed)

    def _free_name(self, error: DiceError) -> str:
        """A name that nothing defines gets a slider, unless it is called like a function."""
        unknown, free = _UNKNOWN.match(error.message), self._found.free
        if not unknown or name_fault(name := unknown[1]):
            return ""
        if re.match(r"@?\w+[(.]", error.text[error.position or 0 :]):
            return ""
        if name not in free:
            if len(free) == MOST_SLIDERS:
                return ""
            free.append(name)
        return name

    def _answers(self, cases: list[_Case], seconds: float) -> dict[_Case, Answer]:
        """All share one time limit."""
        left = [case for case in cases if case.parsed]
        try:
            found = answers([case.parsed for case in left if case.parsed], seconds, brief=True)
            return dict(zip(left, found, strict=True))
        except DiceError as error:
            if len(left) == 1:
                setting = left[0].setting
                self._found.fault(error, left[0].roll, setting and f"with {setting}, ")
                return {}
        # The error does not say which roll can fail.
        half = len(left) // 2
        return self._answers(left[:half], seconds / 2) | self._answers(left[half:], seconds / 2)

    def _named(self, case: _Case, result: Answer) -> list[list[Digest]]:
        statement, rolls = case.roll.statement, []
        # A repeated roll is drawn once.
        result = list({id(odds): (text, odds) for text, odds in result}.values())
        name = statement.comment if len(result) > 1 else statement.name
        is_alone = len(self._program.rolls) == len(result) == 1
        for fields in digests_of(result[: MOST_SERIES + 1], name):
            own = fields[0].name or fields[0].expression
            if case.setting:
                own = case.setting if is_alone else f"{own}, {case.setting}"
            rolls.append([digest._replace(name=own) for digest in fields])
        return rolls
