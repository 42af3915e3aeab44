"""The four views of some rolls as plain data, which every kind of chart is drawn from."""

import re
from array import array
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import gcd
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from dicehall.charts.digest import Digest
from dicehall.charts.report import cap_note, condition_note, sampling_note, stake_line, tail_note
from dicehall.charts.rows import NEGLIGIBLE, Row, fit_rows
from dicehall.dice import DiceError
from dicehall.dice.text import printable

View: TypeAlias = Literal["exactly", "at-least", "at-most", "summary"]
Style: TypeAlias = Literal["bars", "lines"]

_Choice = TypeVar("_Choice", bound=str)

_ALWAYS_DRAWN = 40


class Summary(NamedTuple):
    mean: float
    stdev: float
    low: int
    lower_quartile: int
    median: int
    upper_quartile: int
    high: int
    # Of making the stake, if there is one.
    chance: float | None


class Series(NamedTuple):
    """One roll, with a probability for each row of its chart. `samples` is None when exact.

    `roll` is its place among all the rolls, so that it keeps its colour from chart to chart.
    Words and truths have no order, and so only `exactly`.
    """

    name: str
    roll: int
    samples: int | None
    exactly: list[float]
    at_least: list[float]
    at_most: list[float]
    summary: Summary | None
    notes: list[str]

    def shares(self, view: View) -> list[float]:
        ordered = {"at-least": self.at_least, "at-most": self.at_most}
        return ordered.get(view) or self.exactly


class Chart(NamedTuple):
    """The rolls that have this `field`, over the same rows. `note` says how those were fitted."""

    field: str
    rows: list[Row]
    note: str
    series: list[Series]

    @property
    def is_numeric(self) -> bool:
        return self.series[0].summary is not None

    @property
    def axis(self) -> range:
        """The places of the rows that are worth drawing: not the tails, nor a long, flat end."""
        places = [place for place, row in enumerate(self.rows) if not row.is_tail]
        likely = [
            place
            for place in places
            if any(min(s.at_least[place], s.at_most[place]) > NEGLIGIBLE / 5 for s in self.series)
        ]
        if likely and len(places) > _ALWAYS_DRAWN and len(likely) < 0.85 * len(places):
            places = likely
        return range(places[0], places[-1] + 1)

    @property
    def reach(self) -> tuple[int, int]:
        """The first and the last total on the axis."""
        axis = self.axis
        return self.rows[axis[0]].low, self.rows[axis[-1]].high

    def points(self, series: Series, view: View) -> list[tuple[float, float]]:
        """What a line goes through: a total and a probability, from the roll's least to its most.

        A roll that moves in even steps, such as d6*10, has a point only at each step.
        """
        shares, rows = series.shares(view), self.rows
        places = [place for place in self.axis if series.exactly[place]]
        if any(row.high > row.low and not row.is_tail for row in rows):
            between = range(places[0], places[-1] + 1) if places else ()
            return [(_total(rows[place], view), shares[place]) for place in between]
        points: dict[float, float] = {rows[place].low: shares[place] for place in places}
        gaps = [(rows[a].low, rows[b].low) for a, b in pairwise(places)]
        step = gcd(*(high - low for low, high in gaps)) if view == "exactly" else 1
        for low, high in gaps:
            if high - low > step:
                level = {"at-least": points[high], "at-most": points[low]}.get(view, 0)
                points |= {low + step: level, high - step: level}
        return sorted(points.items())


def _total(row: Row, view: View) -> float:
    return {"at-least": row.low, "at-most": row.high}.get(view, (row.low + row.high) / 2)


def spelled_out(text: object, choices: tuple[_Choice, ...], what: str) -> _Choice:
    """The choice that is meant, in any case, and with a space or an underscore for its hyphen."""
    for choice in choices:
        if re.sub(r"[\s_-]", "", str(text).lower()) == choice.replace("-", ""):
            return choice
    raise DiceError(f"there is no {what} {ascii(text)[:30]}; they are {', '.join(choices)}")


def spelled(view: View) -> str:
    return view.replace("-", " ")


def charts_of(rolls: Sequence[Sequence[Digest]], most_rows: int = 500) -> list[Chart]:
    """A chart for each field, or just the one. A roll with no results is left out."""
    return [chart_of(group, most_rows) for group in by_field(rolls)]


def chart_of(group: dict[int, Digest], most_rows: int = 500) -> Chart:
    return chart_over(group, *fit_rows(list(group.values()), most_rows))


def chart_over(group: dict[int, Digest], rows: list[Row], note: str = "") -> Chart:
    series = [_series(roll, digest, rows) for roll, digest in group.items()]
    return Chart(next(iter(group.values())).field, rows, note, series)


def _series(roll: int, digest: Digest, rows: list[Row]) -> Series:
    ordered = [] if digest.outcomes else rows
    cap = cap_note(digest.capped, digest.uncapped_mean)
    notes = (
        sampling_note(digest),
        cap,
        condition_note(digest),
        tail_note(digest),
        stake_line(digest),
    )
    return Series(
        name=printable(digest.name or digest.expression),
        roll=roll,
        samples=digest.samples,
        exactly=[digest.between(row.low, row.high) for row in rows],
        at_least=[digest.at_least(row.low) for row in ordered],
        at_most=[digest.at_most(row.high) for row in ordered],
        summary=None if digest.outcomes else _summary(digest),
        notes=list(filter(None, notes)),
    )


def _summary(digest: Digest) -> Summary:
    lower, upper = digest.quantile(0.25), digest.quantile(0.75)
    ranks = (digest.low, lower, digest.median, upper, digest.high)
    return Summary(digest.mean, digest.stdev, *ranks, digest.chance)


def by_field(rolls: Sequence[Sequence[Digest]]) -> list[dict[int, Digest]]:
    """The results that can share a chart, each under the index of its roll."""
    groups: dict[tuple[str, bool], dict[int, Digest]] = {}
    for index, fields in enumerate(rolls):
        for digest in fields:
            if digest.totals:
                groups.setdefault((digest.field, bool(digest.words)), {})[index] = digest
    return [_on_one_scale(group) for group in groups.values()]


def _on_one_scale(group: dict[int, Digest]) -> dict[int, Digest]:
    words = tuple(dict.fromkeys(word for digest in group.values() for word in digest.words))
    is_truth = all(digest.is_truth for digest in group.values())
    scaled = {}
    for index, digest in group.items():
        if words:
            chances = dict(zip(digest.words, digest.exactly, strict=True))
            exactly = array("d", [chances.get(word, 0) for word in words])
            below = array("d", [0, *accumulate(exactly)])
            digest = digest._replace(
                totals=array("q", range(len(words))),
                exactly=exactly,
                below=below,
                not_below=array("d", [1 - share for share in below]),
            )
        scaled[index] = digest._replace(words=words, is_truth=is_truth)
    return scaled


def landmarks(curve: list[tuple[float, float]], view: View, turn: int) -> list[tuple[float, float]]:
    """A curve's points, with the best place for its label first. Neighbours take turns."""
    wanted = 1.0 if view == "exactly" else (0.5, 0.7, 0.3, 0.6, 0.4)[turn % 5]
    middle = (curve[0][0] + curve[-1][0]) / 2 if curve else 0
    return sorted(curve, key=lambda point: (abs(point[1] - wanted), abs(point[0] - middle)))
