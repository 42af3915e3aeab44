"""What is found out about a question, as JSON. `page/odds/answer.js` has the types."""

from collections.abc import Iterable
from typing import Any

from dicehall.charts.curves import Chart, Series, charts_of
from dicehall.charts.digest import Digest
from dicehall.charts.report import stake_line
from dicehall.charts.rows import Row
from dicehall.dice import DiceError
from dicehall.dice.text import printable
from dicehall.web.odds_page.messages import MOST_SERIES, MOST_SLIDERS, USUAL_VALUE, Question
from dicehall.web.odds_page.statements import Roll

_MOST_ROWS = 500
_MOST_POINTS = 24_000
"""Of all the series together, which keeps an answer under about 2 MB."""
_LONGEST_NAME = 200
_TOO_MANY = f"only the first {MOST_SERIES} series are drawn"


class Findings:
    def __init__(self, question: Question) -> None:
        self._text, self._family, self._values = (
            question.text,
            question.family,
            dict(question.values),
        )
        self.hints: list[str] = []
        self.free: list[str] = []
        self._faults: dict[int | None, str] = {}
        """By their place in the text."""
        self._rolls: list[list[Digest]] = []
        self._lines: list[int | None] = []
        self._trends: list[dict[str, Any]] = []

    def set_free(self, name: str, values: dict[str, int]) -> bool:
        """Give a name a slider, and its value to `values`. False if that cannot help."""
        if not name or name in values or len({*self.free, name}) > MOST_SLIDERS:
            return False
        self.free += [name] * (name not in self.free)
        if self._family and self._family[0] == name:
            values[name] = self._family[1]
        else:
            values[name] = self._values.get(name, USUAL_VALUE)
        return True

    def family(self, values: dict[str, int]) -> dict[str, dict[str, int]]:
        """The values for each member, by a title such as `n = 3`; empty if there is none."""
        if not (self._family and self._family[0] in values):
            return {}
        name = self._family[0]
        return {f"{name} = {value}": values | {name: value} for value in self.span}

    @property
    def span(self) -> range:
        _, low, high = self._family or ("", 1, 0)
        return range(low, min(high, low + MOST_SERIES) + 1)

    def add_trend(self, name: str, members: list[Digest]) -> None:
        """A stake's chance at each value of the family's name, for the roll that is added next."""
        samples = min((each.samples for each in members if each.samples), default=None)
        chances = [each.chance or 0 for each in members]
        roll = len(self._rolls)
        series = Series(printable(name)[:_LONGEST_NAME], roll, samples, chances, [], [], None, [])
        self._trends.append(series._asdict() | {"goal": "", "stake": None})

    def add(self, rolls: Iterable[list[Digest]], roll: Roll | None = None) -> None:
        line = None if roll is None else self._text.count("\n", 0, roll.statement.start)
        room = MOST_SERIES - sum(map(len, self._rolls))
        for fields in rolls:
            if (room := room - len(fields)) < 0:
                self.hints.append(_TOO_MANY)
                return
            self._rolls.append(fields)
            self._lines.append(line)

    def fault(self, error: DiceError, roll: Roll | None = None, setting: str = "") -> None:
        message, place = error.message, roll.statement.start if roll else None
        if error.file:
            message = str(error)
        elif error.line:
            above = self._text.split("\n")[: error.line - 1]
            place = sum(len(line) + 1 for line in above) + (error.position or 0)
        elif roll:
            place = roll.place(error.position or 0)
        self._faults.setdefault(place, f"with {setting}, {message}" if setting else message)

    def data(self) -> dict[str, object]:
        rows = min(_MOST_ROWS, _MOST_POINTS // max(1, sum(map(len, self._rolls))))
        return {
            "charts": [*self._trend_chart(), *map(self._chart, charts_of(self._rolls, rows))],
            "lines": self._lines,
            "free": self.free,
            "faults": [{"at": at, "message": message} for at, message in self._faults.items()],
            "hints": list(dict.fromkeys(self.hints)),
        }

    def _trend_chart(self) -> list[dict[str, object]]:
        series = [each for each in self._trends if each["roll"] < len(self._rolls)]
        if not (series and self._family):
            return []
        rows = [Row(value, value, str(value))._asdict() for value in self.span]
        chart = {"field": "", "rows": rows, "axis": list(range(len(rows))), "note": ""}
        return [{**chart, "series": series, "against": self._family[0]}]

    def _chart(self, chart: Chart) -> dict[str, object]:
        return {
            "field": chart.field,
            "rows": [row._asdict() for row in chart.rows],
            "axis": list(chart.axis) if chart.is_numeric else [],
            "note": chart.note,
            "series": [self._series(series, chart.field) for series in chart.series],
        }

    def _series(self, series: Series, field: str) -> dict[str, Any]:
        digest = next(each for each in self._rolls[series.roll] if each.field == field)
        goal, stake, summary = stake_line(digest), digest.stake, series.summary
        return series._asdict() | {
            "name": series.name[:_LONGEST_NAME],
            # As text, since a JavaScript number would round a large total.
            "summary": summary
            and {k: v if v is None else str(v) for k, v in summary._asdict().items()},
            "notes": [note for note in series.notes if note != goal],
            "goal": goal.partition(":")[0],
            "stake": stake and {"target": stake.target, "is_over": stake.goal == "over"},
        }
