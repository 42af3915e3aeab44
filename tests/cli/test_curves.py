"""The views of odds, joint tables and tables over names, against brute force."""

import csv
import json
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from dicehall import D6, DiceError, Rules, anydice_odds, compare, odds, vary
from dicehall.chance.varying import VariedRolls
from dicehall.charts import showing
from dicehall.charts.curves import charts_of
from dicehall.dice.text import display_width

VIEWS = ["exactly", "at-least", "at-most", "summary"]
HOSTILE = r"<b>*x*_y_|[a](b) `c` \ $1$ &amp; ~~z~~"


def tables_in(markdown):
    """Each table's rows as a reader sees them. Nothing in a cell may have become markup."""
    tables = []
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append([])
        elif token.type == "inline" and token.level > 2:
            assert {child.type for child in token.children} <= {"text"}
            tables[-1][-1].append("".join(child.content for child in token.children))
    return tables


def sums(dice):
    return Counter(map(sum, product(range(1, 7), repeat=dice)))


def test_the_four_views_match_brute_force():
    (chart,) = charts_of([odds(f"{n}d6")._digests()[0] for n in (1, 2, 3)])
    totals = [row.low for row in chart.rows]
    assert totals == list(range(1, 19))
    for dice, series in enumerate(chart.series, 1):
        throws = sorted(sums(dice).elements())
        for shares, holds in (
            (series.exactly, int.__eq__),
            (series.at_least, int.__ge__),
            (series.at_most, int.__le__),
        ):
            assert shares == [sum(holds(t, total) for t in throws) / 6**dice for total in totals]
        quartiles = [throws[-(-len(throws) * q // 4) - 1] for q in (1, 2, 3)]
        assert series.summary[2:7] == (dice, *quartiles, 6 * dice)


@pytest.mark.parametrize(
    ("text", "view", "points"),
    [
        ("d{0,4,5}", "exactly", {0: 1, 1: 0, 3: 0, 4: 1, 5: 1}),
        ("d{0,4,5}", "at-least", {0: 3, 1: 2, 3: 2, 4: 2, 5: 1}),
        ("d{0,4,5}", "at-most", {0: 1, 1: 1, 3: 1, 4: 2, 5: 3}),
        ("d3*10", "exactly", {10: 1, 20: 1, 30: 1}),
    ],
)
def test_a_line_tells_the_truth_about_totals_that_cannot_come_up(text, view, points):
    (chart,) = charts_of(odds(text)._digests())
    assert chart.points(chart.series[0], view) == [(x, y / 3) for x, y in points.items()]


@pytest.mark.parametrize("count", [1, 8, 40])
@pytest.mark.parametrize("style", ["bars", "lines"])
def test_every_series_is_named_and_every_line_fits(count, style):
    family = vary("(n)d6 - 7 vs 3", {"n": range(1, count + 1)})
    for view, width in product(VIEWS, (20, 79)):
        lines = family.view(view, style=style)._showable().lines(width, 24)
        texts = ["".join(text for text, _ in line).rstrip() for line in lines]
        assert width == 20 or max(map(display_width, texts)) <= width
        assert width == 20 or {f"n={n}" for n in family} <= set(" ".join(texts).split())


@pytest.mark.parametrize(
    "rolls",
    [
        ["5"],
        ["5", "5"],
        ["d6", "d6*1000000000"],
        ["d10000", "d2", "-d6"],
        ["d2 == 1", "d6"] * 4,
        ["d6!", "pbta(1)", "ironsworn(1)"] * 3,
        ["d{0:999999, 1000:1}"] * 7,
    ],
)
def test_odd_shapes_are_drawn_in_every_view(rolls):
    compared = compare(*rolls)
    for view, style in product(VIEWS, ("bars", "lines")):
        shown = compared.view(view, style=style)
        assert max(map(display_width, str(shown).splitlines())) <= 80
        assert tables_in(shown.markdown())


def test_bars_follow_the_view(run):
    rows = run("odds", "d4", "--view", "At Least").out.splitlines()[3:]
    assert [row.split()[1] for row in rows] == ["100%", "75.00%", "50.00%", "25.00%"]
    lengths = [len(row.split()[2]) for row in rows]
    assert [round(4 * length / lengths[0]) for length in lengths] == [4, 3, 2, 1]


def test_a_terminal_without_unicode_gets_ascii(run, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "encoding", "ascii", raising=False)
    for view, style in product(VIEWS, ("bars", "lines")):
        out = run("odds", "(n)d6", "--vary", "n=1..8", "--view", view, "--style", style).out
        assert out.isascii() and "n=8" in out


def test_markdown_has_the_figures_and_keeps_text_as_text(run):
    out = run("odds", f"d2 # {HOSTILE}", "--compare", "d3", "--view=at-most", "--markdown").out
    assert tables_in(out) == [
        [
            ["total", HOSTILE, "d3"],
            ["1", "50.00%", "33.33%"],
            ["2", "100%", "66.67%"],
            ["3", "100%", "100%"],
        ]
    ]
    html = MarkdownIt().render(odds(f"d2 # {HOSTILE}").markdown())
    assert html.startswith("<p><strong>&lt;b&gt;*x*_y_|[a](b) `c` \\ $1$ &amp;amp; ~~z~~</strong>")
    table = vary('d{"a|b", "*c*":(n)}', {"n": [1, 3]}).markdown()
    assert tables_in(table)[0][::2] == [["n", "a|b", "*c*"], ["3", "25.00%", "75.00%"]]


def test_a_summary_as_csv(run):
    out = run("odds", "2d6 vs 8 # =sword", "--view", "summary", "--csv").out
    (row,) = csv.DictReader(out.splitlines())
    figures = [row[key] for key in ("name", "mean", "min", "q1", "median", "q3", "max")]
    assert figures == ["'=sword", "7.0", "2", "5", "7", "9", "12"]
    assert float(row["chance"]) == 15 / 36


def test_anydice_outputs_are_named_series_and_a_variable_can_vary(run):
    program = b'loop N over {1..9} { output Nd4 named "[N] dice" }'
    out = run("odds", "--anydice", "-", "--view", "summary", "--markdown", stdin=program).out
    assert [row[:2] for row in tables_in(out)[0][1:]] == [
        [f"{n} dice", f"{2.5 * n:.2f}"] for n in range(1, 10)
    ]
    for program in (b"N: 9\nN: N + 1\noutput Nd4", b"output (N + 1)d4"):
        out = run("odds", "--anydice", "-", "--vary", "N=1..2", "--csv", stdin=program).out
        assert out.splitlines()[1:] == ["1,5.0,true", "2,7.5,true"]
    assert "has no M" in run("odds", "--anydice", "-", "--vary", "M=1", stdin=program).err


def test_compare_names_its_rolls():
    outputs = anydice_odds('output d4 named "dagger"')
    found = compare("2d6 # sword", ("axe", "d12"), {"club": D6}, *outputs, "d8", "d8")
    means = {name: each.mean * 2 for name, each in found.items()}
    assert means == {"sword": 14, "axe": 13, "club": 7, "dagger": 5, "d8": 9, "d8 (6)": 9}
    assert [row[0] for row in tables_in(found.view("summary").markdown())[0][1:]] == list(means)


def test_the_library_prints_what_the_command_does(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "81")
    monkeypatch.setenv("LINES", "24")
    for shown, words in (
        (compare("d4", "d6"), "d4 --compare d6"),
        (vary("d20 vs dc", {"dc": [5, 9]}), "d20 vs dc --vary dc=5,9"),
        (vary("x+1", {"x": ["d4", D6]}).view("at-most"), "x+1 --vary x=d4,D6 --view at-most"),
    ):
        assert run("odds", *words.split()).out == f"{shown}\n"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: compare(), "takes some rolls"),
        (lambda: vary("x", {"x": []}), "no values for x"),
        (lambda: vary("x", {"x": 3}), "a list or a range"),
        (lambda: vary("x", {"x": range(10**12)}), "10,000"),
        (lambda: vary("d6", {"x": [1]}), "does not use the name x"),
        (lambda: vary("6/x", {"x": [1, 0]}), "zero"),
        (lambda: odds("d6").view("most"), "at-least"),
        (lambda: odds("d6").plot("a.bmp"), ".png or .svg"),
    ],
)
def test_the_library_names_what_it_refuses(call, cause):
    with pytest.raises(DiceError, match=cause):
        call()


@pytest.mark.parametrize(
    "text",
    [
        "dnd_attack(a, 10 + b, (b)d4, a)",
        "hit(a) adv",
        "(b)d6 + a crit",
        "d8 + a vs d4 + b",
        "def f(n) = if n <= 0 then a else d2 + f(n - d2); f(b)",
        "let x = d6; given x > b; x * a",
        "let x = d6; best(x, d6 + a - b)",
        "let x = (b)d4; highest(x); count(x > a)",
        "def again = if d6 <= b then a else again + 1; again",
        "count(draw(b, deck(d6)) > a)",
    ],
)
def test_points_that_share_a_compiled_rule_agree_with_each_one_alone(text, monkeypatch):
    rules, read = Rules("def hit(n) = d20 + n + b"), []
    parsed = VariedRolls.parsed
    monkeypatch.setattr(VariedRolls, "parsed", lambda *given: read.append(1) or parsed(*given))
    for (a, b), shared in vary(text, {"a": [-1, 0, 2], "b": [1, 2, 3]}, rules=rules).items():
        alone = odds(text, rules=rules, values={"a": a, "b": b})
        assert shared.exact and shared._digests() == alone._digests()
    assert len(read) == 2


@pytest.mark.parametrize(
    ("text", "heading", "written"),
    [
        ("d20 vs 12 / (3 - n)", "n,chance,exact", 2),
        ('if d2 == 1 then "a" else if 2 / (3 - n) > 1 then "b" else "a"', "n,a,b,exact", 2),
        ('"{d2 + 2 / (3 - n)}"', "", 0),
    ],
)
def test_csv_rows_are_written_once_the_columns_are_known(run, text, heading, written):
    code, out, err = run("odds", text, "--vary", "n=1..3", "--csv")
    assert (code, out.partition("\n")[0], len(out.splitlines()[1:])) == (2, heading, written)
    assert "with n=3" in err


def test_a_joint_table_matches_brute_force(run):
    text = 'let p = 3d4; top: highest(p), spare: 9d6, kind: if p > 7 then "high" else "low"'
    throws = list(product(range(1, 5), repeat=3))
    pairs = Counter((max(t), "high" if sum(t) > 7 else "low") for t in throws)
    joint = odds(text)["top", "Kind"]
    assert joint.exact and dict(joint.items()) == {k: Fraction(n, 64) for k, n in pairs.items()}
    assert joint.p(1, "high") == 0
    found = json.loads(run("odds", text, "--joint", "top,kind", "--json").out)["distribution"]
    assert {tuple(each["results"]): each["p"] * 64 for each in found} == pairs
    rows = csv.DictReader(run("odds", text, "--joint", "top, kind", "--csv").out.splitlines())
    assert {(int(row["top"]), row["kind"]): float(row["p"]) * 64 for row in rows} == pairs
    (table,) = tables_in(joint.markdown())
    assert table[0] == ["top", "kind high", "kind low", "kind any"]
    assert table[-1] == ["any", "50.00%", "50.00%", "100%"]


def test_a_joint_table_pays_only_for_its_two_fields_and_keeps_a_condition():
    scores = ", ".join(f"s{n}: 4d6kh3" for n in range(6))
    joint = odds(f"def scores = {scores}; scores", seconds=1)["s0", "s5"]
    assert joint.exact and joint.p(18, 3) == Fraction(21, 1296**2)
    rolls = odds("let x = d4; given x > 1; d6; (a: (neg: -x, odd: x == 3), b: x)")
    assert list(rolls[1]["a"]["neg", "odd"].items()) == [
        (pair, Fraction(1, 3)) for pair in ((-4, 0), (-3, 1), (-2, 0))
    ]
    with pytest.raises(KeyError, match=r"there are a\.neg, a\.odd, b"):
        rolls[1]["b", "c"]


@pytest.mark.parametrize(
    ("count", "view", "style"),
    [
        (3, "at-least", "bars"),
        (9, "at-most", "lines"),
        (9, "summary", None),
        (9, "exactly", "bars"),
    ],
)
def test_a_plot_names_every_series(tmp_path, count, view, style):
    names = [f"_{n} 火 $a$<b>" for n in range(count)]
    compared = compare({name: f"d6 + {n}" for n, name in enumerate(names)})
    compared.view(view, style=style).plot(path := tmp_path / "a.svg")
    text = "".join(ElementTree.parse(path).getroot().itertext())
    assert all(name in text for name in names)


def test_a_png_with_missing_glyphs_says_so(run, tmp_path):
    code, _, err = run(
        "odds", 'a: d2, b: d{"火"}', "--joint=a,b", "--plot", str(tmp_path / "a.png")
    )
    assert code == 0 and "has boxes for 火," in err


def test_a_notebook_gets_a_chart_with_or_without_matplotlib(monkeypatch):
    shown = compare(f"d4 # {HOSTILE}", "d6").view("at-least", style="lines")
    with_plot = shown._repr_html_()
    monkeypatch.setattr(showing, "find_spec", lambda name: None)
    without = shown._repr_html_()
    assert "<img" in with_plot and "<pre" in without and "<img" not in without
    for html in (with_plot, without):
        assert "&lt;b&gt;*x*" in html and "<b>*x*" not in html and "83.33%" in html
