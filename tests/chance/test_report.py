from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicehall import odds
from dicehall.charts.digest import Duel, share_interval
from dicehall.charts.lines import percent, plain
from dicehall.charts.report import chart, report
from dicehall.charts.rolls import RollCharts
from dicehall.charts.rows import fit_rows
from tests.dice.strategies import expressions, joined, maybe, numbers, valid

POOLS = st.sampled_from(["d20", "3d6", "d100", "2d6!", "20d10", "4dF", "d{0,500}"])


def digest(found):
    return found._digests()[0][0]


@settings(max_examples=120)
@given(
    joined(expressions(POOLS, 2), maybe(joined(st.sampled_from([" > ", " < "]), numbers(0, 60)))),
    st.integers(8, 40),
    st.integers(40, 160),
)
def test_rows_cover_every_total_once_and_fit(text, most, width):
    shown = digest(odds(valid(text).text))
    rows, note = fit_rows([shown], most)
    assert len(rows) <= most
    assert all(above.high < below.low for above, below in pairwise(rows))
    assert sum(shown.between(row.low, row.high) for row in rows) == pytest.approx(1)
    assert bool(note) == (len(shown.totals) > most)
    for row in rows:
        if row.is_tail:
            assert shown.between(row.low, row.high) <= 0.0005 + 1e-12
        elif shown.stake:
            assert (shown.stake.margin(row.low) >= 0) == (shown.stake.margin(row.high) >= 0)
    for lines in (
        report([shown], width, most),
        chart(shown, width, most, mark=shown.median),
        RollCharts([[shown]] * 3, compared=True).lines(width, most),
    ):
        assert max(map(len, plain(lines).splitlines())) <= width


def test_a_distribution_prints_as_a_table():
    assert [line.rstrip(" █") for line in str(odds("d4 vs 4")).splitlines()] == [
        "d4 vs 4",
        "range 1 to 4   mean 2.5   stdev 1.118   median 2",
        "chance of 4 or more: 25.00%",
        "total  exactly  at least  at most",
        "    1   25.00%      100%   25.00%",
        "    2   25.00%    75.00%   50.00%",
        "    3   25.00%    50.00%   75.00%",
        "    4   25.00%    25.00%     100%",
    ]


def test_only_the_certain_and_the_impossible_print_as_such():
    shown = digest(odds("1000d6"))
    ends = (shown.at_least(1000), shown.at_least(1001), shown.at_least(6000), shown.at_least(6001))
    assert list(map(percent, ends)) == ["100%", ">99.99%", "<0.01%", "0%"]


def test_a_duel_matches_counting():
    pairs = [(a, b) for a in range(1, 7) for b in range(1, 9)]
    expected = [
        sum(test(a, b) for a, b in pairs) / 48 for test in (int.__gt__, int.__eq__, int.__lt__)
    ]
    assert Duel.between(digest(odds("d6")), digest(odds("d8")))[:3] == pytest.approx(expected)


def test_the_interval_is_wilsons():
    low, high = share_interval(0.3, 200)
    # Its ends are the probabilities from which 0.3 lies 1.96 standard errors away.
    errors = [(0.3 - p) / (p * (1 - p) / 200) ** 0.5 for p in (low, high)]
    assert errors == pytest.approx([1.96, -1.96], abs=1e-4)


def test_a_notebook_gets_a_chart_and_no_markup_from_the_user():
    html = odds("d4 # <script>x</script>")._repr_html_()
    assert html.count("<rect") == 4
    assert "<script>" not in html
