"""`dicehall odds`: the distribution of a roll as a chart, as data or as a picture."""

import os
import shutil
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from dicehall.chance.comparison import MOST_ROLLS, comparison
from dicehall.chance.digest import Digest
from dicehall.chance.lines import Line, Role, plain
from dicehall.chance.report import USUAL_ROWS, report
from dicehall.cli.arguments import USAGE_ERROR, Parser
from dicehall.cli.messages import complain, read_expression
from dicehall.cli.odds_data import write_csv, write_json

_EXAMPLES = """\
examples:
  dicehall odds 4d6dl1
  dicehall odds 2d20kh1+5 vs 15
  dicehall odds 2d6+3 --compare d12+3 --compare '2d6ro<=2+3'
  dicehall odds 8d6 --plot fireball.png"""
# The terminal's own colours, which its user has made readable on their background.
_STYLES: dict[Role, str] = {
    "title": "1",
    "muted": "2",
    "bar": "33",
    "hit": "32",
    "miss": "31",
    "rival": "34",
    "third": "35",
}
_ASCII = str.maketrans("█▉▊▋▌▍▎▏±", "#####|||~")
_NARROWEST = 20
_HEADING_LINES = 7


def build_parser() -> Parser:
    parser = Parser(
        "dicehall odds",
        "The exact odds of a roll. One that is too large for that is sampled, and says so.",
        _EXAMPLES,
        usage="dicehall odds EXPR... [--compare EXPR]... [--json | --csv] [--plot FILE]",
    )
    add, form = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--compare", action="append", default=[], metavar="EXPR", help="set a roll beside it")
    form("--json", action="store_true", help="print one JSON object for each roll")
    form("--csv", action="store_true", help="print a row for each total")
    add("--plot", metavar="FILE", help="also draw the chart into a .png or .svg file")
    return parser


def main(argv: list[str]) -> int:
    parser = build_parser()
    options, words = parser.parse_with_words(argv)
    texts = ([" ".join(words)] if words else []) + options.compare
    if not texts:
        parser.error("give an expression, such as 4d6dl1")
    if len(texts) > MOST_ROLLS:
        parser.error(f"too many rolls to compare: the limit is {MOST_ROLLS}")
    picture = None if options.plot is None else Path(options.plot)
    if picture is not None and (problem := _plot_problem(picture)):
        complain(problem)
        return USAGE_ERROR
    rolls = [read_expression(text) for text in texts]
    if None in rolls:
        return USAGE_ERROR

    from dicehall.chance.distribution import digest, distribution_of

    digests = [digest(distribution_of(parsed)) for parsed in rolls if parsed]
    if picture is not None:
        from dicehall.chance.plot import plot

        picture.write_bytes(plot(digests, picture.suffix[1:].lower()))
    if options.json:
        write_json(digests)
    elif options.csv:
        write_csv(digests)
    else:
        _show(digests)
    return 0


def _plot_problem(picture: Path) -> str:
    if picture.suffix.lower() not in (".png", ".svg"):
        return f"{picture}: --plot writes .png or .svg files"
    if not picture.parent.is_dir():
        return f"{picture}: there is no folder {picture.parent}"
    if find_spec("matplotlib") is None:
        return (
            "--plot needs matplotlib: install dicehall with its extra, as in pipx install '.[plot]'"
        )
    return ""


def _show(digests: list[Digest]) -> None:
    columns, height = shutil.get_terminal_size()
    width = max(_NARROWEST, columns - 1)
    rows = max(USUAL_ROWS, height - _HEADING_LINES * len(digests))
    lines = (
        report(digests[0], width, rows) if len(digests) == 1 else comparison(digests, width, rows)
    )
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    text = _painted(lines) if coloured and os.environ.get("TERM") != "dumb" else plain(lines)
    print(text if "utf" in sys.stdout.encoding.lower() else text.translate(_ASCII))


def _painted(lines: Iterable[Line]) -> str:
    return "\n".join(
        "".join(
            f"\x1b[{_STYLES[role]}m{text}\x1b[0m" if role in _STYLES else text
            for text, role in line
        )
        for line in lines
    )
