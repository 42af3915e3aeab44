"""`dicehall odds`: the distribution of a roll as a chart, as data or as a picture."""

from argparse import ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from dicehall.chance.budget import MAX_SECONDS
from dicehall.charts.curves import Style, View, spelled_out
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.charts.rolls import RollCharts
from dicehall.charts.showing import check_picture
from dicehall.cli.arguments import USAGE_ERROR, Parser, add_dialect_flag, port, seconds
from dicehall.cli.messages import read_expression
from dicehall.cli.odds_output import present_joint, present_rolls
from dicehall.cli.sheets import add_name_flags, scope_from
from dicehall.dice import DiceError

_EXAMPLES = """\
examples:
  dicehall odds 4d6dl1
  dicehall odds 2d20kh1+5 vs 15
  dicehall odds 2d6+3 --compare d12+3 --compare '2d6ro<=2+3'
  dicehall odds '2d6 # sword' --compare 'd12 # axe' --view at-least --style lines
  dicehall odds 'dnd_attack(7, ac, 2d6, 4)' --vary ac=10..25
  dicehall odds '(n)d6' --vary n=1..12 --view summary
  dicehall odds 'dnd_attack(7, 15, 2d6, 4)' --joint damage,outcome
  dicehall odds --browser
  dicehall odds 8d6 --plot fireball.png
  echo 'output [highest 3 of 4d6]' | dicehall odds --anydice -"""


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
    add("--joint", metavar="FIELD,FIELD", help="the odds of two fields together")
    add("--anydice", metavar="FILE", help="run an AnyDice program; - reads standard input")
    for name, kind, about in (
        (
            "view",
            View,
            "exactly, at-least, at-most or summary; with --vary, a curve for each value",
        ),
        ("style", Style, "bars or lines"),
    ):
        choose = partial(_choice, get_args(kind), name)
        add(f"--{name}", type=choose, choices=get_args(kind), metavar=name.upper(), help=about)
    about = "the time to spend on exact odds, or else on a sample (default: 10)"
    add("--seconds", type=seconds, default=MAX_SECONDS, metavar="N", help=about)
    add_dialect_flag(parser)
    add_name_flags(parser)
    form("--json", action="store_true", help="print one JSON object for each roll")
    form("--csv", action="store_true", help="print a row for each total")
    form("--markdown", action="store_true", help="print a table to paste")
    form("--browser", action="store_true", help="open a page with an editor and live charts")
    add("--port", type=port, metavar="N", help="the port for --browser; 0 takes any free one")
    add("--plot", type=Path, metavar="FILE", help="also draw the chart into a .png or .svg file")
    return parser


def _choice(choices: tuple[Any, ...], what: str, text: str) -> Any:
    try:
        return spelled_out(text, choices, what)
    except DiceError as error:
        raise ArgumentTypeError(error.message) from None


def main(argv: list[str]) -> int:
    parser = build_parser()
    options, words = parser.parse_with_words(argv)
    texts = ([" ".join(words)] if words else []) + options.compare
    if problem := _conflict(texts, options):
        parser.error(problem)
    if options.browser:
        from dicehall.cli.odds_browser import browse

        return browse(texts, options)
    if options.plot is not None:
        check_picture(options.plot, "--plot")
    if options.vary:
        from dicehall.cli.odds_table import tabulate

        return tabulate(texts, options)
    if options.anydice is not None:
        from dicehall.cli.anydice import outputs_of, read_program

        outputs = outputs_of(read_program(options.anydice), options.seconds, set())
        return _present(digests_of(outputs), options, compared=True)
    scope = scope_from(options)
    read = [read_expression(text, scope=scope, dialect=options.dialect) for text in texts]
    if len(expressions := [parsed for parsed in read if parsed]) < len(read):
        return USAGE_ERROR
    if options.joint is not None:
        from dicehall.chance.pairs import joint_odds

        if expressions[0].rule and expressions[0].rule.texts:
            parser.error("--joint takes one roll, and this is several")
        fields = options.joint.split(",")
        present_joint(joint_odds(expressions[0], fields, seconds=options.seconds), options)
        return 0

    from dicehall.chance.answers import answers

    found = zip(expressions, answers(expressions, options.seconds), strict=True)
    rolls = [fields for parsed, answer in found for fields in digests_of(answer, parsed.comment)]
    return _present(rolls, options, compared=len(texts) > 1)


def _conflict(texts: list[str], options: Namespace) -> str:
    if options.anydice is not None and (texts or options.set or options.sheet):
        return "--anydice takes a whole program, and no roll, --set or --sheet"
    if options.browser and (options.plot or options.joint is not None):
        return "--browser takes no --plot or --joint"
    if options.port is not None and not options.browser:
        return "--port goes with --browser"
    if not texts and options.anydice is None and not options.browser:
        return "give an expression, such as 4d6dl1"
    others = len(texts) != 1 or options.vary or options.view or options.style
    if options.joint is not None and others:
        return "--joint takes one roll, and no --compare, --vary, --view, --style or --anydice"
    return ""


def _present(rolls: list[list[Digest]], options: Namespace, compared: bool) -> int:
    present_rolls(RollCharts(rolls, options.view or "exactly", options.style, compared), options)
    return 0
