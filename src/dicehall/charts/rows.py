"""Fitting a distribution's totals into a few rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from dicehall.charts.digest import Digest

NEGLIGIBLE = 0.0005


class Row(NamedTuple):
    low: int
    high: int
    label: str
    is_tail: bool = False


class Rows(NamedTuple):
    rows: list[Row]
    # What was done to fit them, in words; empty if each total has its own row.
    note: str


def fit_rows(digests: Sequence[Digest], most: int) -> Rows:
    """No row straddles the first roll's stake."""
    if names := digests[0].outcomes:
        return _named_rows(digests, names, most)
    first, last = min(d.totals[0] for d in digests), max(d.totals[-1] for d in digests)
    if (totals := _totals_within(digests, first, last, most)) is not None:
        return Rows([Row(total, total, str(total)) for total in totals], "")

    low = min(digest.quantile(NEGLIGIBLE) for digest in digests)
    high = max(digest.quantile(1 - NEGLIGIBLE) for digest in digests)
    stake = digests[0].stake
    edge = None if stake is None else stake.target + (stake.goal == "under")
    room = most - (low > first) - (high < last)
    notes = []
    if (totals := _totals_within(digests, low, high, room)) is not None:
        rows = [Row(total, total, str(total)) for total in totals]
    else:
        anchor = edge if edge is not None else first if low == first else 0
        width = next(w for w in _widths() if (high - anchor) // w - (low - anchor) // w < room)
        starts = range(low - (low - anchor) % width, high + 1, width)
        rows = [_group(max(start, first), min(start + width - 1, last)) for start in starts]
        notes.append(f"totals are grouped in {width:,}s")
    low, high = rows[0].low, rows[-1].high
    if low > first:
        rows.insert(0, Row(first, low - 1, f"<{low}", is_tail=True))
    if high < last:
        rows.append(Row(high + 1, last, f">{high}", is_tail=True))
    if tails := (low > first) + (high < last):
        notes.append(f"{'a tail' if tails == 1 else 'tails'} under {NEGLIGIBLE:.2%} folded")
    return Rows(rows, "; ".join(notes))


def even_rows(digests: Sequence[Digest], most: int) -> list[Row]:
    """Rows of one width with no gaps, for an axis. Thin tails go first, if any totals must."""
    low, high = min(d.totals[0] for d in digests), max(d.totals[-1] for d in digests)
    if high - low >= most:
        low = min(digest.quantile(NEGLIGIBLE) for digest in digests)
        high = max(digest.quantile(1 - NEGLIGIBLE) for digest in digests)
    width = (high - low) // most + 1
    return [_group(start, start + width - 1) for start in range(low, high + 1, width)]


def _named_rows(digests: Sequence[Digest], names: tuple[str, ...], most: int) -> Rows:
    rows = [Row(total, total, name or '""') for total, name in enumerate(names)]
    if len(rows) <= most:
        return Rows(rows, "")
    likeliest = sorted(rows, key=lambda row: -sum(d.between(row.low, row.low) for d in digests))
    return Rows(sorted(likeliest[:most]), f"the {most} likeliest of {len(rows):,} results")


def _totals_within(digests: Sequence[Digest], low: int, high: int, most: int) -> list[int] | None:
    found: set[int] = set()
    for digest in digests:
        start, stop = bisect_left(digest.totals, low), bisect_right(digest.totals, high)
        found.update(digest.totals[start : min(stop, start + most + 1)])
    return sorted(found) if len(found) <= most else None


def _widths() -> Iterator[int]:
    yield from (2, 3, 4, 5)
    for power in count():
        yield from (width * 10**power for width in (10, 15, 20, 25, 30, 40, 50, 75))


def _group(low: int, high: int) -> Row:
    if low == high:
        return Row(low, high, str(low))
    return Row(low, high, f"{low}-{high}" if low >= 0 else f"{low} to {high}")
