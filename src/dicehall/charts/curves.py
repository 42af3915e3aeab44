"""The four views of some rolls as plain data, which every kind of chart is drawn from."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from dicehall.charts.digest import Digest
from dicehall.charts.report import cap_note, condition_note, sampling_note, stake_line, tail_note
from dicehall.charts.rows import Row, fit_rows
from dicehall.dice.text import printable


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


class Chart(NamedTuple):
    """The rolls that have this `field`, over the same rows. `note` says how those were fitted."""

    field: str
    rows: list[Row]
    note: str
    series: list[Series]

    @property
    def is_numeric(self) -> bool:
        return self.series[0].summary is not None


def charts_of(rolls: Sequence[Sequence[Digest]], most_rows: int = 500) -> list[Chart]:
    """A chart for each field, or just the one. A roll with no results is left out."""
    return [chart_of(group, most_rows) for group in by_field(rolls)]


def chart_of(group: dict[int, Digest], most_rows: int) -> Chart:
    digests = list(group.values())
    rows, note = fit_rows(digests, most_rows)
    series = [_series(roll, digest, rows) for roll, digest in group.items()]
    return Chart(digests[0].field, rows, note, series)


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
