"""`dicehall EXPR`: the arena on a terminal, and a printed result anywhere else."""

import argparse
import atexit
import gc
import os
import random
import sys
from collections.abc import Callable
from functools import partial

from dicehall.cli.arguments import (
    COMMANDS,
    GRAPHICS_CHOICES,
    USAGE_ERROR,
    Parser,
    add_dialect_flag,
    port,
    positive,
)
from dicehall.cli.messages import complain, pass_on_hints, read_expression, report
from dicehall.cli.sheets import add_name_flags, scope_from
from dicehall.cli.streams import is_terminal
from dicehall.dice import DiceError, Parsed, Roll, evaluate, parse_text
from dicehall.dice.roll.roll import result_lines
from dicehall.dice.seeds import Seed, chosen_seed
from dicehall.version import __version__

FAILED_STAKE = 1

_EXAMPLES = """\
examples:
  dicehall                          open the arena
  dicehall 2d20kh1+5 vs 15          throw with advantage against a target
  dicehall -p 3d6                   print the total
  dicehall -v -n 6 4d6dl1           six ability scores, with every die
  dicehall -p d20+4 vs 14 && echo hit
  dicehall - < rolls.txt            one expression a line
  dicehall 8d6 --record fireball.gif
  dicehall odds 2d6+3 --compare d12+3
  dicehall -v 'dnd_attack(7, 15, 2d6, 4)'
  dicehall d20+dex vs 15 --set dex=3

notation:
  3d6+2  d%  4dF  d{0,0,1,2}        dice     4d6kh3  2d20kl1  4d6dl1   keep, drop
  3d6!  d6!!  d6!p  d10!>8          explode  4d6r1  d20ro1  2d6min3    reroll, bound
  12d6cs>=5  6d10cs>=6f1            count    d20 vs 15  'd20 < 10'     stakes
  let x = d6; x*x   def hit = d8+3; hit   if d20 > 10 then "hit" else "miss"

exit codes: 0 rolled, 1 a stake failed under -p or -v, 2 bad input"""


def build_parser() -> Parser:
    commands = "".join(f"\n  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = Parser(
        "dicehall",
        f"Throw dice in a 3D arena, or print the result.\n\ncommands:{commands}",
        _EXAMPLES,
        usage="dicehall [EXPR... | -] [options]\n       dicehall COMMAND [--help]",
    )
    add, mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    mode("-p", "--print", action="store_true", help="print the total and exit")
    mode("-v", "--verbose", action="store_true", help="print every die and exit")
    mode("--json", action="store_true", help="print the roll as JSON and exit")
    mode("--markdown", action="store_true", help="print every die as Markdown and exit")
    mode("-i", "--interactive", action="store_true", help="roll at a line prompt")
    mode("-e", "--expected-value", action="store_true", help="print range, mean and deviation")
    add("-n", "--count", type=positive, metavar="N", help="roll N times, a result a line")
    add("--seed", help="repeat the same dice (default: $DICE_SEED)")
    add("--inline-errors", action="store_true", help="with --json -, answer bad lines in JSON too")
    add_dialect_flag(parser)
    add_name_flags(parser)
    add("--mute", action="store_true", help="start the arena without sound")
    add("--no-log", action="store_true", help="keep this sitting out of the roll log")
    add(
        "--graphics",
        type=str.lower,
        choices=GRAPHICS_CHOICES,
        default="auto",
        help="draw with real pixels or block glyphs (default: auto)",
    )
    add("--record", metavar="FILE", help="write the throw as .gif, or its end as .png")
    _add_table_flags(parser)
    add("--version", action="version", version=f"dicehall {__version__}")
    return parser


def _add_table_flags(parser: Parser) -> None:
    add = parser.add_argument_group("the shared table").add_argument
    add("--share", action="store_true", help="host a table that friends join by a link")
    add("--lan", action="store_true", help="let the local network reach it")
    add("--port", type=port, metavar="N", help="listen here (default: 3423; 0 for any)")
    add("--public-url", metavar="URL", help="the address of its tunnel or proxy")
    add("--table", metavar="LINK", help="join a table")
    add("--name", help="your name there")
    add("--webhook", metavar="URL", help="post rolls to Discord (default: $DICE_WEBHOOK)")


def main(argv: list[str]) -> int:
    parser = build_parser()
    options, words = parser.parse_with_words(argv)
    text, seed = " ".join(words), chosen_seed(options.seed)
    from_input, count = words == ["-"], options.count or 1
    is_single = count == 1 and not from_input
    if options.record is not None and (
        not is_single or options.interactive or options.expected_value
    ):
        parser.error("--record takes one roll, so it cannot go with -n, -i, -e or -")
    if options.inline_errors and not (from_input and options.json):
        parser.error("--inline-errors goes with --json -")
    options.scope = scope_from(options)
    wants_arena = not (from_input or options.interactive) and _wants_arena(options)
    company = options.table, options.webhook, options.name, options.port, options.public_url
    is_posted = wants_arena and os.environ.get("DICE_WEBHOOK")
    if options.share or options.lan or is_posted or any(each is not None for each in company):
        from dicehall.cli.table import in_company

        arena = partial(_open_arena, text, options, seed) if wants_arena else None
        return in_company(parser, options, text, seed, arena=arena, show=partial(_show, options))
    if options.interactive:
        return _prompt("" if from_input else text, options, random.Random(seed))
    if wants_arena:
        return _open_arena(text, options, seed)
    if not text.strip():
        parser.error("give an expression to roll, such as 3d6, or - to read them from input")
    # The collection that Python makes as it exits takes a tenth of a printed roll's time.
    atexit.register(gc.freeze)

    if options.campaign.strip() and is_single and not options.expected_value and not options.record:
        from dicehall.cli.campaign import enter

        roll = enter(text, options, seed, _formatter(options))
        return 0 if roll is None else _exit_code(options, roll)
    rng = random.Random(seed)
    if from_input:
        return _roll_lines(options, count, rng)
    parsed = read_expression(text, scope=options.scope, dialect=options.dialect)
    if parsed is None:
        return USAGE_ERROR
    last = _answer(parsed, options, count, rng) if options.record is None else evaluate(parsed, rng)
    if options.record is not None and last is not None:
        from dicehall.cli.record import record

        if code := record(last, options.record, seed=seed):
            return code
        print(_formatter(options)(last))
    return _exit_code(options, last) if is_single and last is not None else 0


def _exit_code(options: argparse.Namespace, roll: Roll) -> int:
    missed = any(each.success is False for each in roll.rolls or [roll])
    return FAILED_STAKE if missed and (options.print or options.verbose) else 0


def _show(options: argparse.Namespace, roll: Roll) -> int:
    print(_formatter(options)(roll))
    return _exit_code(options, roll)


def _open_arena(
    text: str, options: argparse.Namespace, seed: Seed | None, **company: object
) -> int:
    from dicehall.cli.arena import open_arena

    return open_arena(
        text,
        seed=seed,
        mute=options.mute,
        graphics=options.graphics,
        scope=options.scope(),
        dialect=options.dialect,
        logged=not options.no_log,
        campaign=options.campaign,
        **company,
    )


def _wants_arena(options: argparse.Namespace) -> bool:
    printing = options.print or options.verbose or options.json or options.markdown
    if printing or options.expected_value or options.count or options.record is not None:
        return False
    return is_terminal(sys.stdout) and is_terminal(sys.stdin) and os.environ.get("TERM") != "dumb"


def _roll_lines(options: argparse.Namespace, count: int, rng: random.Random) -> int:
    from dicehall.cli.lines import input_lines
    from dicehall.cli.roll_list import each_alone, listed

    def parse(text: str) -> Parsed:
        return parse_text(text, options.scope, dialect=options.dialect)

    code, inline = 0, options.inline_errors
    for number, item in (each_alone if inline else listed)(input_lines(), parse):
        where = f"line {number}"
        try:
            if isinstance(item, DiceError):
                raise item
            if isinstance(item, str):
                complain(f"{where}: {item}")
                continue
            if not inline:
                pass_on_hints(item, where)
            _answer(item, options, count, rng)
        except DiceError as error:
            code = USAGE_ERROR
            if inline:
                print(_error_json(error, number))
            else:
                report(error, where)
        # A program at the other end of the pipe may be waiting for this answer.
        sys.stdout.flush()
    return code


def _error_json(error: DiceError, line: int) -> str:
    import json

    # A fault in a rule file has its place there, and none in the line.
    column = None if error.file or error.position is None else error.position + 1
    message = str(error) if error.file else error.message
    return json.dumps({"error": message, "line": line, "column": column})


def _answer(
    parsed: Parsed, options: argparse.Namespace, count: int, rng: random.Random
) -> Roll | None:
    """Print what was asked about one expression, and return its last roll."""
    if options.expected_value:
        from dicehall.library.expectation import expectation

        print(expectation(parsed))
        return None
    show, write = _formatter(options), sys.stdout.write
    # The other forms say so themselves.
    watch_cap = not (options.verbose or options.json or options.markdown)
    roll = None
    for _ in range(count):
        roll = evaluate(parsed, rng)
        write(show(roll) + "\n")
        if watch_cap and roll.capped:
            from dicehall.dice.roll.breakdown import CAPPED

            complain(f"{parsed.text}: {CAPPED}")
            watch_cap = False
    return roll


def _formatter(options: argparse.Namespace) -> Callable[[Roll], str]:
    if options.json:
        return Roll.to_json
    if options.markdown:
        return Roll.markdown
    return str if options.verbose else result_lines


def _prompt(text: str, options: argparse.Namespace, rng: random.Random) -> int:
    from dicehall.library.prompt import Interaction

    prompt = Interaction(rng=rng)
    prompt.count, prompt._scope = options.count or 1, options.scope
    prompt._dialect = options.dialect
    if text.strip():
        prompt.cmdqueue.append(text)
    prompt.cmdloop()
    return 0
