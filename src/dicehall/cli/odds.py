"""`dicehall odds`: the distribution of a roll as a chart, as data or as a picture."""

from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path

from dicehall.chance.budget import MAX_SECONDS
from dicehall.charts.comparison import MOST_ROLLS, comparison
from dicehall.charts.digest import Digest
from dicehall.charts.report import USUAL_ROWS, reports
from dicehall.cli.arguments import USAGE_ERROR, Parser, add_dialect_flag, seconds
from dicehall.cli.messages import complain, read_expression
from dicehall.cli.odds_data import write_csv, write_json
from dicehall.cli.painting import show, window
from dicehall.cli.sheets import add_name_flags, scope_from

_EXAMPLES = """\
examples:
  dicehall odds 4d6dl1
  dicehall odds 2d20kh1+5 vs 15
  dicehall odds 2d6+3 --compare d12+3 --compare '2d6ro<=2+3'
  dicehall odds 'dnd_attack(7, ac, 2d6, 4)' --vary ac=10..25
  dicehall odds 8d6 --plot fireball.png
  echo 'output [highest 3 of 4d6]' | dicehall odds --anydice -"""
_HEADING_LINES = 7


def build_parser() -> Parser:
    parser = Parser(
        "dicehall odds",
        "The exact odds of a roll. One that is too large for that is sampled, and says so.",
        _EXAMPLES,
        usage="dicehall odds EXPR... [--compare EXPR]... [--vary NAME=VALUES]... [options]\n"
        "       dicehall odds --anydice FILE [options]",
    )
    add, form = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--compare", action="append", default=[], metavar="EXPR", help="set a roll beside it")
    about = "tabulate over some values, such as ac=10..25 or die=d6,d8; twice for a grid"
    add("--vary", action="append", default=[], metavar="NAME=VALUES", help=about)
    add("--anydice", metavar="FILE", help="run an AnyDice program; - reads standard input")
    about = "the time to spend on exact odds, or else on a sample (default: 10)"
    add("--seconds", type=seconds, default=MAX_SECONDS, metavar="N", help=about)
    add_dialect_flag(parser)
    add_name_flags(parser)
    form("--json", action="store_true", help="print one JSON object for each roll")
    form("--csv", action="store_true", help="print a row for each total")
    add("--plot", metavar="FILE", help="also draw the chart into a .png or .svg file")
    return parser


def main(argv: list[str]) -> int:
    parser = build_parser()
    options, words = parser.parse_with_words(argv)
    texts = ([" ".join(words)] if words else []) + options.compare
    if options.anydice is not None and (texts or options.vary or options.set or options.sheet):
        parser.error("--anydice takes a whole program, and no roll, --vary, --set or --sheet")
    if not texts and options.anydice is None:
        parser.error("give an expression, such as 4d6dl1")
    if len(texts) > MOST_ROLLS:
        parser.error(f"too many rolls to compare: the limit is {MOST_ROLLS}")
    picture = None if options.plot is None else Path(options.plot)
    if picture is not None and (problem := _plot_problem(picture)):
        complain(problem)
        return USAGE_ERROR
    if options.anydice is not None:
        from dicehall.cli.anydice import outputs_of

        rolls = outputs_of(options.anydice, options.seconds)
        return _present(rolls, options, picture, compared=1 < len(rolls) <= MOST_ROLLS)
    scope = scope_from(options)
    if options.vary:
        from dicehall.cli.odds_table import tabulate

        return tabulate(texts, options, scope(), picture)
    expressions = [read_expression(text, scope=scope, dialect=options.dialect) for text in texts]
    if None in expressions:
        return USAGE_ERROR
    counted = sum(len(each.rule.texts) or 1 if each.rule else 1 for each in expressions if each)
    compared = len(texts) > 1
    if counted > MOST_ROLLS and (compared or picture):
        parser.error(f"too many rolls to compare: the limit is {MOST_ROLLS}")

    from dicehall.chance.answers import answers
    from dicehall.charts.digesting import digests_of

    found = answers([parsed for parsed in expressions if parsed], options.seconds)
    rolls = [fields for answer in found for fields in digests_of(answer)]
    return _present(rolls, options, picture, compared)


def _present(
    rolls: list[list[Digest]], options: Namespace, picture: Path | None, compared: bool
) -> int:
    # An AnyDice output may have no results at all.
    drawn = [fields for fields in rolls if fields[0].totals]
    if picture is not None and drawn:
        from dicehall.charts.plot import plot

        picture.write_bytes(plot(drawn, picture.suffix[1:].lower()))
    if options.json:
        write_json(rolls, compared and options.anydice is None)
    elif options.csv:
        write_csv(rolls)
    elif drawn:
        _show(drawn, compared and len(drawn) > 1)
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


def _show(rolls: list[list[Digest]], compared: bool) -> None:
    width, height = window()
    rows = max(USUAL_ROWS, height - _HEADING_LINES * len(rolls))
    show((comparison if compared else reports)(rolls, width, rows))
